//! A level as one JSON object. `docs/formats.md` describes each field.

use super::error::refuse;
use super::routes::{Gate, Opener, Routes, routes};
use super::stamp::{CarriedRows, Stamp, check_format, content_at_hand, rows_used};
use super::{ReadError, without_bom};
use crate::content::{AnyId, Definitions, InputError, Layout, RowIds};
use crate::grid::{Mask, Pos};
use crate::level::{Cell, ItemSource, Level, Stored};
use crate::proof::{self, Fault, Step};
use crate::rules::Footing;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// In `walk`, a shut gate.
const GATE: char = 'G';

/// The tables that a game reads as it is played. The others only say how levels are built.
const TABLES_OF_PLAY: [&str; 8] =
    ["tile", "spread", "category", "item", "monster", "mutation", "rune", "state"];

/// Which rows go with a level's JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct JsonOptions {
    /// Whether it has `definitions` and `row_ids`, as it does by default. Without them it is about half
    /// as long, and can be read back only if its content is loaded or built in.
    pub definitions: bool,
    /// Whether it has `rows`: those that a game reads, [resolved](crate::Content::resolved).
    pub resolved: bool,
}

impl Default for JsonOptions {
    fn default() -> JsonOptions {
        JsonOptions { definitions: true, resolved: false }
    }
}

/// Values by the word of their table, and then by the name of their row.
type ByRow<'a, T> = BTreeMap<&'a str, BTreeMap<&'a str, T>>;

/// One level of an Undercroft dungeon. A position is `[x, y]` from the top left, and an id is a place
/// in its list.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "Undercroft level")]
struct Document<'a> {
    #[serde(flatten)]
    stamp: Stamp,
    /// The algorithm that dug its rooms.
    layout: Layout,
    /// A string for each row, with a character for each cell: what it is to someone on foot.
    #[schemars(inner(pattern(r"^[#WGS.=+<>~!^]+$")))]
    walk: Vec<String>,
    /// As `walk`, with `#` where sight is stopped and `.` elsewhere.
    #[schemars(inner(pattern(r"^[#.]+$")))]
    sight: Vec<String>,
    /// The cells that can become walkable.
    gates: Vec<Gate>,
    /// What changes where one can walk, in an order in which all can be used.
    openers: Vec<Opener>,
    /// The steps that get every key and prize, and then leave.
    walkthrough: Vec<Step>,
    #[serde(flatten)]
    level: Stored,
    /// By table and name, the rows that a game reads: with every field, and at this level's depth.
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<ByRow<'a, Value>>,
    /// By table and name, the place that each row of `definitions` has in the whole pack.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<ByRow<u16>>")]
    row_ids: Option<RowIds<'a>>,
    /// The pack's settings, and each row that the level uses, as they were written.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<ByRow<Value>>")]
    definitions: Option<Definitions<'a>>,
}

/// A JSON Schema for what [`json()`] and [`json_with`] write.
pub fn json_schema() -> Value {
    let generator = SchemaSettings::draft07().for_serialize().into_generator();
    generator.into_root_schema_for::<Document>().to_value()
}

/// The level on one line, with no line break at its end. Only a sound level has the walkthrough
/// that goes in it.
pub fn json(level: &Level) -> Result<String, Fault> {
    write(level, JsonOptions::default(), |_| None)
}

/// As [`json()`], with more rows or fewer.
pub fn json_with(level: &Level, options: JsonOptions) -> Result<String, Fault> {
    write(level, options, |rows| options.resolved.then(|| resolved(level, rows)))
}

/// Resolving needs the whole schema. It is handed in so that a program which never asks for it is
/// linked without that, and is a megabyte smaller.
fn write<'a>(
    level: &'a Level,
    options: JsonOptions,
    resolve: impl FnOnce(&[AnyId]) -> Option<ByRow<'a, Value>>,
) -> Result<String, Fault> {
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
        sight: sight(level),
        gates,
        openers,
        walkthrough: proof::walkthrough(level, &solution),
        level: stored,
        rows: resolve(definitions.rows()),
        row_ids: options.definitions.then(|| definitions.ids()),
        definitions: options.definitions.then_some(definitions),
    };
    Ok(content.naming(|| serde_json::to_string(&document)).expect("every key is a string"))
}

fn resolved<'a>(level: &'a Level, rows: &[AnyId]) -> ByRow<'a, Value> {
    let content = level.content();
    let mut tables = ByRow::from_iter(TABLES_OF_PLAY.map(|word| (word, BTreeMap::new())));
    for &row in rows {
        if let Some(table) = tables.get_mut(row.word()) {
            table.insert(content.info(row).key(), content.resolved(row, level.depth));
        }
    }
    tables
}

fn sight(level: &Level) -> Vec<String> {
    let sign = |cell: &Cell| if cell.is_transparent() { '.' } else { '#' };
    level.terrain.rows().map(|row| row.iter().map(sign).collect()).collect()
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
    definitions: Option<&'a RawValue>,
}

impl<'a> JsonText<'a> {
    pub fn read_level(&self, origin: &str) -> Result<Level, ReadError> {
        check_format(self.format()?)?;
        let outline: Outline = self.parse()?;
        let content = match outline.definitions {
            Some(definitions) => {
                let rows = CarriedRows {
                    digest: &outline.content,
                    definitions: definitions.get(),
                    ids: outline.row_ids,
                    whole_tables: &[],
                };
                rows.restore(origin)?
            }
            None => content_at_hand(&outline.content)?,
        };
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
