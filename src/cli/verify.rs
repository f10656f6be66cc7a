//! `undercroft verify`.

use super::Failure;
use super::selection::{Selection, Unsaid};
use super::sweep::Sweep;
use crate::{Dungeon, Setback};
use clap::Args;
use std::io::{self, Write};

#[derive(Args)]
#[command(after_help = "Without --seeds and --depth, it proves every depth of seeds 1-100.")]
pub struct Verify {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    sweep: Sweep,
}

/// Attempts that were thrown away for one cause, and the first level that had one.
struct Retries {
    example: Setback,
    seed: u64,
    depth: u8,
    count: u64,
}

impl Verify {
    pub fn run(&self) -> Result<(), Failure> {
        let levels = self.selection.open(Unsaid::Sample)?;
        let (mut out, mut faults, mut retries) = (io::stdout(), 0, Vec::<Retries>::new());
        let build = |dungeon: &Dungeon, depth| {
            dungeon
                .watch(depth, &mut |_, _| ())
                .map(|built| built.setbacks)
                .map_err(|error| error.to_string())
        };
        self.sweep.run(&levels, true, build, |done| {
            let setbacks = done.outcome.or_else(|fault| {
                faults += 1;
                writeln!(out, "fault: {fault}").map(|()| Vec::new())
            });
            for example in setbacks? {
                match retries.iter_mut().find(|known| known.example.is_like(&example)) {
                    Some(known) => known.count += 1,
                    None => retries.push(Retries {
                        example,
                        seed: done.seed,
                        depth: done.depth,
                        count: 1,
                    }),
                }
            }
            Ok(())
        })?;
        for Retries { example, seed, depth, count } in &retries {
            writeln!(
                out,
                "built again {}, as at seed {seed}, depth {depth}: {example}",
                plural(*count, "time")
            )?;
        }
        let rejected =
            retries.iter().filter(|retries| matches!(retries.example, Setback::Proof(_)));
        let rejected = plural(rejected.map(|retries| retries.count).sum(), "attempt");
        let proved = plural(levels.count() - faults, "level");
        writeln!(
            out,
            "{proved} proved, {}; the proof rejected {rejected}",
            plural(faults, "fault")
        )?;
        match faults {
            0 => Ok(()),
            _ => Err(Failure::Found(format!("{} failed", plural(faults, "level")))),
        }
    }
}

fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
