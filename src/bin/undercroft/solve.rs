//! `undercroft solve`.

use crate::console::{self, Visible};
use crate::selection::{Defaults, Selection};
use crate::sweep::{Progress, Sweep};
use crate::{Failure, output, scorecard};
use clap::Args;
use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;
use undercroft::{Dungeon, Fault, Level};

#[derive(Args)]
#[command(after_help = "Without --seed and --depth, it solves depth 1 of a random seed.")]
pub struct Solve {
    /// Levels as JSON or TMX, in place of seeds
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    sweep: Sweep,
}

impl Solve {
    pub fn run(&self) -> Result<(), Failure> {
        let Some(file) = self.files.first() else { return self.solve_seeds() };
        self.selection.refuse_beside(file)?;
        let scorecard = scorecard::of_files(&self.files, |file, level| {
            let mut text = describe(level, level.seed)?;
            if self.files.len() > 1 {
                text = format!("{}: {text}", console::path_in_line(file));
            }
            Ok(Some(text))
        })?;
        scorecard.verdict()
    }

    fn solve_seeds(&self) -> Result<(), Failure> {
        let levels = self.selection.open(Defaults::OneLevel)?;
        let solve =
            |dungeon: &Dungeon, depth| Ok(describe(&dungeon.level(depth)?, dungeon.share_code())?);
        output::print(|out| {
            let mut out = Visible(out);
            self.sweep.by_levels(&levels, Progress::Hidden, solve, |done| {
                Ok(writeln!(out, "{}", done.outcome?)?)
            })
        })
    }
}

/// A heading, and a numbered line for each step of the walkthrough.
fn describe(level: &Level, seed: impl Display) -> Result<String, Fault> {
    let mut text = format!("Seed {seed}, depth {}, from the stairs at {}\n", level.depth, level.up);
    for (step, number) in level.walkthrough()?.into_iter().zip(1..) {
        text += &format!("{number:3}. {}", step.text);
        if let Some(machine) = level.machine_at(step.at) {
            text += &format!("  ({})", level.content()[level.machines[machine].kind].key());
        }
        text.push('\n');
    }
    Ok(text)
}
