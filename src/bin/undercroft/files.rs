//! Levels that the user names by file.

use crate::Failure;
use crate::console::path_in_line;
use std::fmt::Display;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use undercroft::Level;
use undercroft::export::{self, ReadError};

/// The level of a TMX file, or those of a JSON file, one after another.
pub fn levels(path: &Path) -> Result<impl Iterator<Item = Result<Level, Failure>>, Failure> {
    let levels = export::read_levels(&path_in_line(path), BufReader::new(open(path)?));
    Ok(levels.map(|level| level.map_err(|error| explain(path, error))))
}

pub fn open(path: &Path) -> Result<File, Failure> {
    File::open(path).map_err(|error| Failure::usage(cannot_read(path, error)))
}

pub fn unreadable(path: &Path, why: impl Display) -> Failure {
    Failure::found(cannot_read(path, why))
}

fn explain(path: &Path, error: ReadError) -> Failure {
    match error {
        ReadError::Content(problems) => Failure::Content(problems),
        ReadError::Level(error) => unreadable(path, error.cause()).with_mend(error.mend()),
        ReadError::Format(_) => unreadable(path, error),
    }
}

fn cannot_read(path: &Path, why: impl Display) -> String {
    format!("cannot read `{}`: {why}", path_in_line(path))
}
