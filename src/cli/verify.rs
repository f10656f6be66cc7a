//! `undercroft verify`.

use super::Failure;
use super::selection::{Selection, Unsaid};
use super::sweep::Sweep;
use crate::{Built, Dungeon, Setback, proof};
use clap::Args;
use std::io::{self, Write};

#[derive(Args)]
#[command(after_help = "Without --seeds and --depth, it proves every depth of seeds 1-100.")]
pub struct Verify {
    #[command(flatten)]
    selection: Selection,
    /// Also play each walkthrough, move by move, in the game
    #[arg(long)]
    play: bool,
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
        let mut levels = self.selection.open(Unsaid::Sample)?;
        levels.options += if self.play { " --play" } else { "" };
        let (mut out, mut faults, mut retries) = (io::stdout(), 0, Vec::<Retries>::new());
        let build = |dungeon: &Dungeon, depth| {
            let Built { level, setbacks } =
                dungeon.watch(depth, &mut |_, _| ()).map_err(|error| error.to_string())?;
            if self.play {
                let solution = proof::solve(&level).map_err(|fault| fault.to_string())?;
                proof::replay(&level, &proof::walkthrough(&level, &solution))
                    .map_err(|mishap| mishap.to_string())?;
            }
            Ok(setbacks)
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
            let why = example.describe(levels.first.content());
            writeln!(
                out,
                "built again {}, as at seed {seed}, depth {depth}: {why}",
                plural(*count, "time")
            )?;
        }
        let rejected =
            retries.iter().filter(|retries| matches!(retries.example, Setback::Proof(_)));
        let rejected = plural(rejected.map(|retries| retries.count).sum(), "attempt");
        let proved = plural(levels.count() - faults, "level");
        let played = if self.play { " and played" } else { "" };
        writeln!(
            out,
            "{proved} proved{played}, {}; the proof rejected {rejected}",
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
