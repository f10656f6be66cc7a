//! `undercroft catalog`.

use crate::output::{Destination, Output};
use crate::selection::{Defaults, Selection};
use crate::sweep::{AnyError, Progress, Sweep};
use crate::{Failure, console};
use clap::{Args, ValueEnum};
use std::io::{self, IsTerminal};
use undercroft::report::catalog;
use undercroft::{Dungeon, Level};

/// Enough for the records of most levels.
const USUAL_BYTES: usize = 2048;

#[derive(Args)]
#[command(after_help = "Without --seeds and --depth, it lists every depth of a random seed.")]
pub struct Catalog {
    #[command(flatten)]
    selection: Selection,
    /// How to write it [default: by the ending of -o, or else text]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    sweep: Sweep,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// A list for each depth
    Text,
    /// One object for each item, machine and captive
    Json,
    /// The same, in Brogue's columns and a few more
    Csv,
}

impl Catalog {
    pub fn run(&self) -> Result<(), Failure> {
        let levels = self.selection.open(Defaults::OneRun)?;
        let format = self.output.format(self.format)?;
        let is_printed = self.output.destination() == Destination::StandardOutput;
        // Text that is printed shows its own seed.
        if format != Format::Text || !is_printed {
            self.selection.announce(&levels);
        }
        let is_on_terminal = is_printed && io::stdout().is_terminal();
        let progress = if is_on_terminal { Progress::Hidden } else { Progress::Shown };
        let list = |dungeon: &Dungeon, address| {
            let level = dungeon.level_at(address)?;
            match format {
                Format::Text => {
                    let mut text = console::visible(&catalog::text(&level)).into_owned();
                    if levels.of_run(dungeon).next() == Some(address) {
                        text = format!("Seed {}\n{text}", dungeon.share_code());
                    }
                    Ok(text.into_bytes())
                }
                Format::Json => json(&level),
                Format::Csv => csv(&level),
            }
        };
        self.output.write(|out| {
            if format == Format::Csv {
                out.write_all(catalog::CSV_HEAD.as_bytes())?;
            }
            self.sweep.by_levels(&levels, progress, list, |done| Ok(out.write_all(&done.outcome?)?))
        })
    }
}

fn json(level: &Level) -> Result<Vec<u8>, AnyError> {
    let mut bytes = Vec::with_capacity(USUAL_BYTES);
    for entry in catalog::entries(level, &level.seed.to_string()) {
        serde_json::to_writer(&mut bytes, &entry)?;
        bytes.push(b'\n');
    }
    Ok(bytes)
}

fn csv(level: &Level) -> Result<Vec<u8>, AnyError> {
    let mut out = csv::WriterBuilder::new()
        .has_headers(false)
        .buffer_capacity(USUAL_BYTES)
        .from_writer(Vec::with_capacity(USUAL_BYTES));
    for entry in catalog::entries(level, &level.seed.to_string()) {
        out.serialize(entry.for_spreadsheet())?;
    }
    Ok(out.into_inner().map_err(|error| error.into_error())?)
}
