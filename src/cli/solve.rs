//! `undercroft solve`.

use super::selection::{Selection, Unsaid};
use super::sweep::Sweep;
use super::{Failure, files, output};
use crate::proof::Step;
use crate::{Dungeon, Level};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = "Without --seed and --depth, it solves depth 1 of a random seed.")]
pub struct Solve {
    /// A level as JSON or TMX, in place of seeds
    file: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    sweep: Sweep,
}

impl Solve {
    pub fn run(&self) -> Result<(), Failure> {
        output::print(|out| {
            let mut print = |text: Result<String, String>| {
                Ok(writeln!(out, "{}", text.map_err(Failure::Found)?)?)
            };
            if let Some(file) = &self.file {
                self.selection.yield_to(file)?;
                return files::levels(file)?.try_for_each(|level| {
                    level.and_then(|level| print(describe(&level, level.seed)))
                });
            }
            let work = |dungeon: &Dungeon, depth| {
                describe(
                    &dungeon.level(depth).map_err(|error| error.to_string())?,
                    dungeon.share_code(),
                )
            };
            self.sweep.run(&self.selection.open(Unsaid::OneLevel)?, false, work, |done| {
                print(done.outcome)
            })
        })
    }
}

fn describe(level: &Level, seed: impl std::fmt::Display) -> Result<String, String> {
    let steps = level.walkthrough().map_err(|fault| fault.to_string())?.into_iter().zip(1..);
    let line = |(step, number): (Step, u32)| {
        let machine = level.machine_at(step.at).map(|id| &level.content()[level.machines[id].kind]);
        let owner = machine.map(|row| format!("  ({})", row.key())).unwrap_or_default();
        format!("{number:3}. {}{owner}\n", step.text)
    };
    let steps: String = steps.map(line).collect();
    Ok(format!("Seed {seed}, depth {}, from the stairs at {}\n{steps}", level.depth, level.up))
}
