//! `undercroft catalog`.

use super::Failure;
use super::output::{self, Output};
use super::selection::{Selection, Unsaid};
use super::sweep::Sweep;
use crate::Dungeon;
use crate::report::catalog;
use clap::{Args, ValueEnum};
use std::error::Error;
use std::io::IsTerminal;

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
    /// The same, in Brogue's columns and three more
    Csv,
}

impl Catalog {
    pub fn run(&self) -> Result<(), Failure> {
        let levels = self.selection.open(Unsaid::OneRun)?;
        let format = output::format(self.format, self.output.path.as_deref())?;
        let list = |dungeon: &Dungeon, depth| {
            list(dungeon, depth, format, depth == *levels.depths.start())
                .map_err(|why| why.to_string())
        };
        if self.output.path.is_some() || format != Format::Text {
            self.selection.announce(&levels);
        }
        let is_quiet = self.output.path.is_some() || !std::io::stdout().is_terminal();
        self.output.write(|out| {
            if format == Format::Csv {
                out.write_all(catalog::CSV_HEAD.as_bytes())?;
            }
            self.sweep.run(&levels, is_quiet, list, |done| {
                Ok(out.write_all(&done.outcome.map_err(Failure::Found)?)?)
            })
        })
    }
}

fn list(
    dungeon: &Dungeon,
    depth: u8,
    format: Format,
    is_first: bool,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let (level, seed, mut bytes) =
        (dungeon.level(depth)?, dungeon.seed().to_string(), Vec::with_capacity(2048));
    match format {
        Format::Text => {
            if is_first {
                bytes.extend(format!("Seed {}\n", dungeon.share_code()).bytes());
            }
            bytes.extend(catalog::text(&level).bytes());
        }
        Format::Json => {
            for entry in catalog::entries(&level, &seed) {
                serde_json::to_writer(&mut bytes, &entry)?;
                bytes.push(b'\n');
            }
        }
        Format::Csv => {
            let mut out = csv::WriterBuilder::new()
                .has_headers(false)
                .buffer_capacity(2048)
                .from_writer(&mut bytes);
            for entry in catalog::entries(&level, &seed) {
                out.serialize(entry.for_spreadsheet())?;
            }
        }
    }
    Ok(bytes)
}
