//! `undercroft solve`.

use crate::console::{self, Visible};
use crate::selection::{Defaults, Selection};
use crate::sweep::{AnyError, Progress, Sweep};
use crate::{Failure, output, scorecard};
use clap::{Args, ValueEnum};
use serde_json::json;
use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;
use undercroft::content::Addresses;
use undercroft::report::way_down::{Measure, WayDown, WayDownError};
use undercroft::{Dungeon, Fault, Level, export, journey, proof};

#[derive(Args)]
#[command(
    after_help = "Without --seed and --depth, it solves depth 1 of a random seed. With --depth all, it gives the walkthrough of the whole run."
)]
pub struct Solve {
    /// Levels as JSON or TMX, in place of seeds
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// How to write it
    #[arg(long, ignore_case = true, default_value = "text")]
    format: Format,
    #[command(flatten)]
    sweep: Sweep,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// The walkthrough, which gets every key and prize
    Text,
    /// The shortest way down, as one object a line
    Json,
    /// The whole run as a Graphviz graph: its levels, stairs and tokens
    Dot,
}

impl Solve {
    pub fn run(&self) -> Result<(), Failure> {
        let Some(file) = self.files.first() else { return self.solve_seeds() };
        self.selection.refuse_beside(file)?;
        if self.format == Format::Dot {
            let failure = Failure::usage("this graph is of a run, and a file holds one level");
            return Err(failure.with_mend("give a --seed"));
        }
        let scorecard = scorecard::of_files(&self.files, |file, level| {
            if self.format == Format::Json {
                proof::prove(level)?;
                return Ok(Some(way_down_json(level)?));
            }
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
        let is_whole = self.format == Format::Dot
            || (self.format == Format::Text && levels.depths == Addresses::All);
        let levels = if is_whole { levels.once_a_run() } else { levels };
        let solve = |dungeon: &Dungeon, address| match self.format {
            Format::Text if is_whole => describe_run(dungeon),
            Format::Text => Ok(describe(&dungeon.level_at(address)?, dungeon.share_code())?),
            Format::Json => way_down_json(&dungeon.level_at(address)?),
            Format::Dot => Ok(export::run_dot(dungeon)),
        };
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
    let depth = level.address().text(level.content());
    let mut text = format!("Seed {seed}, depth {depth}, from the stairs at {}\n", level.up);
    for (step, number) in level.walkthrough()?.into_iter().zip(1..) {
        text += &format!("{number:3}. {}", step.text);
        if let Some(machine) = level.machine_at(step.at) {
            text += &format!("  ({})", level.content()[level.machines[machine].kind].key());
        }
        text.push('\n');
    }
    Ok(text)
}

/// A heading for each stay on a level, and a numbered line for each step.
fn describe_run(dungeon: &Dungeon) -> Result<String, AnyError> {
    let mut text = format!("Seed {}, the whole run\n", dungeon.share_code());
    let mut numbers = 1..;
    for leg in journey::walkthrough(dungeon)? {
        text += &format!("Depth {}\n", leg.level.text(dungeon.content()));
        for (step, number) in leg.steps.iter().zip(&mut numbers) {
            text += &format!("{number:4}. {}\n", step.text);
        }
    }
    Ok(text)
}

/// The shortest way down, and its measures. A last depth may have none.
fn way_down_json(level: &Level) -> Result<String, AnyError> {
    let way = match WayDown::of(level) {
        Ok(way) => Some(way),
        Err(WayDownError::NoEnd | WayDownError::NoWay) if level.down.is_none() => None,
        Err(error) => return Err(error.into()),
    };
    let mut object = json!({
        "seed": level.seed.to_string(),
        "branch": level.address().branch.map(|branch| level.content()[branch].key()),
        "depth": level.address().depth,
        "plot": level.plot.as_ref().map(|plot| &plot.name),
        "steps": way.as_ref().map(WayDown::steps),
    });
    for measure in Measure::ALL.iter().filter(|&&measure| measure != Measure::Steps) {
        let figure = way.as_ref().and_then(|way| measure.of(&way.measures));
        object[measure.name()] = json!(figure.map(|figure| (figure * 100.0).round() / 100.0));
    }
    object["route"] = json!(way.map(|way| way.route).unwrap_or_default());
    Ok(object.to_string())
}
