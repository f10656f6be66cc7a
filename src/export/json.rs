//! A level as one JSON object. `docs/formats.md` describes each field.

use super::error::refuse;
use super::routes::{Gate, Opener, Routes, routes};
use super::stamp::{CarriedRows, Stamp, check_format, rows_used};
use super::{ReadError, without_bom};
use crate::content::{Definitions, InputError, Layout, RowIds};
use crate::grid::{Mask, Pos};
use crate::level::{ItemSource, Level, Stored};
use crate::proof::{self, Fault, Step};
use crate::rules::Footing;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// In `walk`, a shut gate.
const GATE: char = 'G';

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    stamp: Stamp,
    layout: Layout,
    walk: Vec<String>,
    gates: Vec<Gate>,
    openers: Vec<Opener>,
    walkthrough: Vec<Step>,
    #[serde(flatten)]
    level: Stored,
    row_ids: RowIds<'a>,
    definitions: Definitions<'a>,
}

/// The level on one line, with no line break at its end. Only a sound level has the walkthrough
/// that goes in it.
pub fn json(level: &Level) -> Result<String, Fault> {
    let content = level.content();
    let solution = proof::solve(level)?;
    let Routes { gates, openers } = routes(level, &solution);
    let mut stored = Stored::from(level);
    for (item, &from) in stored.items.iter_mut().zip(&solution.stances) {
        if item.item.source != ItemSource::Carried {
            item.from = Some(from);
        }
    }
    let definitions = content.definitions_of(rows_used(level, &stored));
    let document = Document {
        stamp: Stamp::of(level),
        layout: content[level.profile].layout,
        walk: walk(level, &gates),
        gates,
        openers,
        walkthrough: proof::walkthrough(level, &solution),
        level: stored,
        row_ids: definitions.ids(),
        definitions,
    };
    Ok(content.naming(|| serde_json::to_string(&document)).expect("every key is a string"))
}

/// A level from its JSON. `origin` stands for the file in messages. The level is not proved.
///
/// Its [content](Level::content) is the rows that the file carries. They keep their ids, so these
/// name the same rows in the content that the level was made from, and the level is equal to the
/// one that was written.
///
/// Version 0.1 wrote no ids. For its files that holds if the content is a built-in pack, or is
/// loaded before the file is read. Otherwise the ids are good in the level's own content alone, and
/// any other panics when it is indexed with one.
pub fn read_json(origin: &str, text: &str) -> Result<Level, ReadError> {
    JsonText { text: without_bom(text), line: 1, column: 1 }.read_level(origin)
}

/// Some JSON, and where in its file it starts.
pub(super) struct JsonText<'a> {
    pub text: &'a str,
    pub line: usize,
    pub column: usize,
}

/// The fields that say what kind of file it is.
#[derive(Deserialize)]
struct Identity {
    format: Option<u32>,
    /// Tiled's own JSON has these.
    tilesets: Option<IgnoredAny>,
}

/// The fields that can be read before the rows are known.
#[derive(Deserialize)]
struct Outline<'a> {
    content: String,
    walk: Vec<String>,
    row_ids: Option<RowIds<'a>>,
    #[serde(borrow)]
    definitions: &'a RawValue,
}

impl<'a> JsonText<'a> {
    pub fn read_level(&self, origin: &str) -> Result<Level, ReadError> {
        check_format(self.format()?)?;
        let outline: Outline = self.parse()?;
        let rows = CarriedRows {
            digest: &outline.content,
            definitions: outline.definitions.get(),
            ids: outline.row_ids,
            whole_tables: &[],
        };
        let content = rows.restore(origin)?;
        let stored: Stored = content.naming(|| self.parse())?;
        let level = stored.restore(&content)?;
        check_walk(&level, &outline.walk)?;
        Ok(level)
    }

    fn format(&self) -> Result<u32, InputError> {
        const MEND: &str = "give it one that `undercroft generate --format json` wrote";
        if !self.text.trim_start().starts_with('{') {
            return refuse("it is not a level, which is one JSON object", MEND);
        }
        match self.parse()? {
            Identity { format: Some(format), .. } => Ok(format),
            Identity { tilesets: Some(_), .. } => refuse(
                "it is a map in Tiled's JSON format (.tmj)",
                "in Tiled, save it as a TMX map (.tmx)",
            ),
            _ => refuse("it is JSON, but not a level: it has no `format`", MEND),
        }
    }

    fn parse<T: Deserialize<'a>>(&self) -> Result<T, InputError> {
        serde_json::from_str(self.text).map_err(|error| explain(&error, self.line, self.column))
    }
}

/// An error in JSON that starts at a line and column of its file, with its place in that file.
pub(super) fn explain(error: &serde_json::Error, line: usize, column: usize) -> InputError {
    if error.is_eof() {
        return InputError::new("the file ends in the middle of a level", "export it again");
    }
    // The error gives its message only with its own place at the end.
    let own_place = format!(" at line {} column {}", error.line(), error.column());
    let message = error.to_string();
    let message = message.strip_suffix(&own_place).unwrap_or(&message);
    let column = if error.line() <= 1 { column + error.column() - 1 } else { error.column() };
    let line = line + error.line().saturating_sub(1);
    let cause = format!("at line {line}, column {column}, {message}");
    InputError::new(cause, "mend it there, or export the level again")
}

/// `walk` is the first thing that someone would edit, and nothing is built from it.
fn check_walk(level: &Level, given: &[String]) -> Result<(), InputError> {
    for y in 0..level.size().height {
        let mut signs = given.get(y as usize).map_or("", String::as_str).chars();
        for pos in (0..level.size().width).map(|x| Pos::new(x, y)) {
            let sign = signs.next();
            if sign != Some(GATE) && sign != Some(walk_sign(level, pos)) {
                let cause = format!("`walk` and `cells` differ at {pos}");
                return refuse(cause, "a level is built from `cells`, so change both");
            }
        }
    }
    Ok(())
}

fn walk(level: &Level, gates: &[Gate]) -> Vec<String> {
    let size = level.size();
    let shut = gates.iter().filter(|gate| !gate.passing).flat_map(|gate| &gate.cells);
    let shut = Mask::of(size, shut.copied());
    let sign = |pos| if shut.has(pos) { GATE } else { walk_sign(level, pos) };
    (0..size.height).map(|y| (0..size.width).map(|x| sign(Pos::new(x, y))).collect()).collect()
}

fn walk_sign(level: &Level, pos: Pos) -> char {
    match level.footing(pos) {
        Footing::Wall => '#',
        Footing::Window => 'W',
        Footing::SecretDoor => 'S',
        Footing::Hazard => '!',
        Footing::Deep => '~',
        Footing::Trap => '^',
        Footing::FrailBridge => '=',
        Footing::Stairs if pos == level.up => '<',
        Footing::Stairs => '>',
        Footing::Door => '+',
        Footing::Ground => '.',
    }
}
