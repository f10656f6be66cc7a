//! Levels that the user names by file.

use super::Failure;
use crate::Level;
use crate::export::{self, ReadError};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

/// The largest map takes about a tenth of this.
const MOST_BYTES: u64 = 256 << 20;

pub fn open(path: &Path) -> Result<File, Failure> {
    File::open(path)
        .map_err(|error| Failure::Usage(format!("cannot read `{}`: {error}", path.display())))
}

pub fn unreadable(path: &Path, why: impl std::fmt::Display) -> Failure {
    Failure::Found(format!("cannot read `{}`: {why}", path.display()))
}

/// The level of a TMX file, or those of a JSON file, one after another.
pub fn levels(
    path: &Path,
) -> Result<Box<dyn Iterator<Item = Result<Level, Failure>> + '_>, Failure> {
    let (mut file, origin) = (BufReader::new(open(path)?), path.display().to_string());
    let failed = move |error: ReadError| match error {
        ReadError::Content(problems) => Failure::Content(problems),
        other => unreadable(path, other),
    };
    if file.fill_buf().map_err(|error| unreadable(path, error))?.starts_with("\u{feff}".as_bytes())
    {
        file.consume(3);
    }
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("tmx")) {
        let mut text = String::new();
        if file
            .take(MOST_BYTES)
            .read_to_string(&mut text)
            .map_err(|error| unreadable(path, error))? as u64
            == MOST_BYTES
        {
            return Err(unreadable(
                path,
                format!("a map may take {} MB at most", MOST_BYTES >> 20),
            ));
        }
        return Ok(Box::new(std::iter::once(export::read_tmx(&origin, &text).map_err(failed))));
    }
    let mut objects = serde_json::Deserializer::from_reader(file)
        .into_iter::<Box<serde_json::value::RawValue>>()
        .peekable();
    if objects.peek().is_none() {
        return Err(unreadable(path, "it is empty"));
    }
    Ok(Box::new(objects.map(move |object| {
        let object = object.map_err(|error| {
            unreadable(path, format!("it is not a level as JSON, or named `.tmx`: {error}"))
        })?;
        export::read_json(&origin, object.get()).map_err(failed)
    })))
}
