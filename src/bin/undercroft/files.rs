//! Levels that the user names by file.

use crate::Failure;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use undercroft::Level;
use undercroft::export::{self, ReadError};

/// The largest map takes about a tenth of this.
const MOST_BYTES: u64 = 256 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub fn open(path: &Path) -> Result<File, Failure> {
    File::open(path)
        .map_err(|error| Failure::usage(format!("cannot read `{}`: {error}", path.display())))
}

pub fn unreadable(path: &Path, why: impl std::fmt::Display) -> Failure {
    Failure::found(format!("cannot read `{}`: {why}", path.display()))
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
    let start = file.fill_buf().map_err(|error| unreadable(path, error))?;
    let mark = if start.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    let is_map = start[mark..].trim_ascii_start().starts_with(b"<");
    file.consume(mark);
    if is_map {
        let mut text = String::new();
        file.take(MOST_BYTES).read_to_string(&mut text).map_err(|error| unreadable(path, error))?;
        if text.len() as u64 == MOST_BYTES {
            let why = format!("a map may take {} MB at most", MOST_BYTES >> 20);
            return Err(unreadable(path, why));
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
            unreadable(path, format!("it is not a level as JSON or TMX: {error}"))
        })?;
        export::read_json(&origin, object.get()).map_err(failed)
    })))
}
