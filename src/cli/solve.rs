//! `undercroft solve`.

use super::selection::{Selection, Unsaid};
use super::sweep::Sweep;
use super::{Failure, output};
use crate::{Dungeon, proof};
use clap::Args;

#[derive(Args)]
pub struct Solve {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    sweep: Sweep,
}

impl Solve {
    pub fn run(&self) -> Result<(), Failure> {
        let levels = self.selection.open(Unsaid::OneLevel)?;
        output::write_to(None, false, |out| {
            self.sweep.run(&levels, false, describe, |done| {
                Ok(writeln!(out, "{}", done.outcome.map_err(Failure::Found)?)?)
            })
        })
    }
}

fn describe(dungeon: &Dungeon, depth: u8) -> Result<String, String> {
    let level = dungeon.level(depth).map_err(|error| error.to_string())?;
    let solution = proof::solve(&level).map_err(|fault| fault.to_string())?;
    let steps = proof::walkthrough(&level, &solution).into_iter().zip(1..);
    let steps: String =
        steps.map(|(step, number)| format!("{number:3}. {}\n", step.text)).collect();
    Ok(format!(
        "Seed {}, depth {depth}, from the stairs at {}\n{steps}",
        dungeon.share_code(),
        level.up
    ))
}
