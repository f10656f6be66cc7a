//! `undercroft verify`.

use super::Failure;
use super::selection::{Selection, Unsaid};
use super::sweep::Sweep;
use crate::report::plural;
use crate::{Built, Dungeon, Level, Setback, proof};
use clap::Args;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(after_help = "Without --seeds and --depth, it proves every depth of seeds 1-100.")]
pub struct Verify {
    /// A level as JSON or TMX, in place of seeds
    file: Option<PathBuf>,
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
    fn check_file(&self, file: &Path) -> Result<(), Failure> {
        let (mut out, mut count, mut faults) = (io::stdout(), 0, 0);
        for level in super::files::levels(file)? {
            let level = level?;
            count += 1;
            if let Err(fault) = if self.play {
                play(&level)
            } else {
                proof::prove(&level).map_err(|fault| fault.to_string())
            } {
                faults += 1;
                writeln!(out, "fault: seed {}, depth {}: {fault}", level.seed, level.depth)?;
            }
        }
        writeln!(out, "{}", self.verdict(count, faults))?;
        failed(faults)
    }

    fn verdict(&self, levels: u64, faults: u64) -> String {
        let played = if self.play { " and played" } else { "" };
        format!("{} proved{played}, {}", plural(levels - faults, "level"), plural(faults, "fault"))
    }

    pub fn run(&self) -> Result<(), Failure> {
        if let Some(file) = &self.file {
            return self.selection.yield_to(file).and_then(|()| self.check_file(file));
        }
        let mut levels = self.selection.open(Unsaid::Sample)?;
        levels.options += if self.play { " --play" } else { "" };
        let (mut out, mut faults, mut retries) = (io::stdout(), 0, Vec::<Retries>::new());
        let build = |dungeon: &Dungeon, depth| {
            let Built { level, setbacks } =
                dungeon.watch(depth, &mut |_, _| ()).map_err(|error| error.to_string())?;
            if self.play {
                play(&level)?;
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
        if !retries.is_empty() {
            writeln!(out, "Attempts that were thrown away and built again, which are not faults:")?;
        }
        for Retries { example, seed, depth, count } in &retries {
            let why = example.describe(levels.first.content());
            writeln!(out, "  {count}, as at seed {seed}, depth {depth}: {why}")?;
        }
        let rejected =
            retries.iter().filter(|retries| matches!(retries.example, Setback::Proof(_)));
        let rejected = plural(rejected.map(|retries| retries.count).sum(), "attempt");
        writeln!(out, "{}; the proof rejected {rejected}", self.verdict(levels.count(), faults))?;
        failed(faults)
    }
}

fn failed(faults: u64) -> Result<(), Failure> {
    match faults {
        0 => Ok(()),
        _ => Err(Failure::Found(format!("{} failed", plural(faults, "level")))),
    }
}

fn play(level: &Level) -> Result<(), String> {
    let steps = level.walkthrough().map_err(|fault| fault.to_string())?;
    proof::replay(level, &steps).map_err(|mishap| mishap.to_string())
}
