//! Tables of rows, and the typed ids that stand for their names.

use super::problem::{Report, nearest};
use super::tree::{RawRow, Tree, title};
use super::{Depths, KINDS, MachineKind, Place, Text, Weight};
use crate::rng::{Odds, Rng, Seed};
use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, IntoDeserializer};
use serde_json::Value as Json;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::num::NonZeroU16;
use std::ops::{Deref, Index};
use std::sync::OnceLock;
use std::{cmp, fmt};
use toml::Spanned;
use toml::de::DeValue;

/// A type of row.
pub trait Kind: DeserializeOwned {
    /// Its word in TOML: `tile` for `[tile.grass]`.
    const WORD: &str;
}

/// Names one row of a table. Ids follow the order of the names, so moving a row changes nothing.
pub struct Id<T>(NonZeroU16, PhantomData<fn() -> T>);

impl<T> Id<T> {
    pub(crate) fn new(index: usize) -> Id<T> {
        Id(NonZeroU16::MIN.saturating_add(index as u16), PhantomData)
    }

    /// The row's place in its table, from 0.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0.get()) - 1
    }
}

// Derives would ask the same of `T`.
impl<T> Copy for Id<T> {}
impl<T> Clone for Id<T> {
    fn clone(&self) -> Id<T> {
        *self
    }
}
impl<T> Eq for Id<T> {}
impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Id<T>) -> bool {
        self.0 == other.0
    }
}
impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Id<T>) -> cmp::Ordering {
        self.0.cmp(&other.0)
    }
}
impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Id<T>) -> Option<cmp::Ordering> {
        Some(self.cmp(other))
    }
}
impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{}", self.index())
    }
}

thread_local! {
    static NAMES: RefCell<BTreeMap<&'static str, Vec<String>>> = RefCell::default();
}

/// While this lives, ids can be read from names on this thread. Serde has no other way to hand
/// context to a derived impl, and without it each row type would need a twin that holds strings.
pub(super) struct Names;

impl Names {
    pub fn of(tree: &Tree) -> Names {
        let names = |&word| (word, tree.table(word).keys().cloned().collect());
        NAMES.set(KINDS.iter().map(names).collect());
        Names
    }

    /// Sets the names that only one row knows.
    fn enter(word: &str, row: &RawRow) {
        let keys = |field| {
            let table = row.fields.get(field).and_then(|value| value.get_ref().as_table());
            table.into_iter().flat_map(|table| table.keys().map(|key| key.get_ref().to_string()))
        };
        let given = if word == MachineKind::WORD { &Place::GIVEN[..] } else { &["here"] };
        let parts = given.iter().map(|&name| name.to_owned()).chain(keys("parts")).collect();
        NAMES.with_borrow_mut(|names| {
            names.extend([("part", parts), ("rule", keys("rules").collect())])
        });
    }
}

impl Drop for Names {
    fn drop(&mut self) {
        NAMES.take();
    }
}

impl<'de, T: Kind> Deserialize<'de> for Id<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Id<T>, D::Error> {
        let find = |names: &[String], name: &str| {
            names.binary_search_by(|known| known.as_str().cmp(name)).ok()
        };
        read_name(deserializer, T::WORD, find).map(Id::new)
    }
}

/// Reads one of the names that the row being read gives to its own parts or rules.
pub(super) fn local_name<'de, D: Deserializer<'de>>(
    deserializer: D,
    word: &str,
) -> Result<usize, D::Error> {
    read_name(deserializer, word, |names, name| names.iter().position(|known| known == name))
}

fn read_name<'de, D: Deserializer<'de>>(
    deserializer: D,
    word: &str,
    find: impl FnOnce(&[String], &str) -> Option<usize>,
) -> Result<usize, D::Error> {
    super::number::from_text(deserializer, "a name in quotes", |name| {
        NAMES.with_borrow(|names| {
            let names = names.get(word).map_or(&[][..], Vec::as_slice);
            find(names, name).ok_or_else(|| {
                let hint = nearest(name, names.iter().map(String::as_str));
                let all =
                    || (names.len() < 12).then(|| format!("expected one of: {}", names.join(", ")));
                format!(
                    "there is no {word} named `{name}`{HINT}{}",
                    hint.or_else(all).unwrap_or_default()
                )
            })
        })
    })
}

/// Parts a message from its hint on their way through serde, which carries one string.
pub(super) const HINT: &str = "\n= ";

/// One row: its fields, and what every row has.
#[derive(Debug)]
pub struct Row<T> {
    name: String,
    seed: Seed,
    definition: Json,
    fields: T,
}

impl<T> Row<T> {
    /// The row's name in its table.
    pub fn key(&self) -> &str {
        &self.name
    }

    /// The row as written, after `like` and patches.
    pub fn definition(&self) -> &Json {
        &self.definition
    }

    /// The row's `extra` table, which the engine only passes on.
    pub fn extra(&self) -> Option<&Json> {
        self.definition.get("extra")
    }

    /// The row's own stream under `parent`.
    pub(crate) fn rng(&self, parent: Seed) -> Rng {
        parent.nth(self.seed.0).rng()
    }

    /// What to call the row: `name`, or else its key with spaces.
    pub(super) fn name_or_key(&self, name: &Option<Text>) -> String {
        name.as_ref().map_or_else(|| self.name.replace('_', " "), |name| name.to_string())
    }

    pub(super) fn digest(&self) -> u64 {
        digest(self.seed, &self.definition, false).0
    }
}

impl<T: DeserializeOwned> Row<T> {
    pub(super) fn read_setting(word: &str, tree: &Tree, report: &mut Report) -> Option<Row<T>> {
        let row = tree.table(word).get("");
        if row.is_none() {
            report.add(None, format!("the pack has no `[{word}]` table"), None);
        }
        Row::read(word, "", row?, report)
    }

    fn read(word: &str, name: &str, raw: &RawRow, report: &mut Report) -> Option<Row<T>> {
        Names::enter(word, raw);
        let as_value = |fields| Spanned::new(raw.span.clone(), DeValue::Table(fields));
        let read = || {
            let definition = Json::deserialize(as_value(raw.fields.clone()).into_deserializer())?;
            let mut fields = raw.fields.clone();
            if let Some(about) = fields.remove("about") {
                Text::deserialize(about.into_deserializer())?;
            }
            if let Some(extra) = fields.remove("extra") {
                serde_json::Map::deserialize(extra.into_deserializer())?;
            }
            let fields = T::deserialize(as_value(fields).into_deserializer())?;
            let seed = Seed(0).named(word).named(name);
            Ok(Row { name: name.to_owned(), seed, definition, fields })
        };
        let complain = |error: toml::de::Error| {
            let (message, hint) = explain(error.message());
            let span = error.span().unwrap_or(raw.span.clone());
            report.add(span, format!("in {}: {message}", title(word, name)), hint);
        };
        read().map_err(complain).ok()
    }
}

/// Splits serde's message into cause and hint, and finds the near miss in its list of words.
fn explain(message: &str) -> (String, Option<String>) {
    if let Some((cause, hint)) = message.split_once(HINT) {
        return (cause.to_owned(), Some(hint.to_owned()).filter(|hint| !hint.is_empty()));
    }
    match message.split_once(", expected ") {
        Some((cause, known)) if cause.starts_with("unknown ") => {
            let given = cause.split('`').nth(1).unwrap_or_default();
            let hint = nearest(given, known.split('`').skip(1).step_by(2));
            let cause = cause.replacen("variant", "word", 1);
            (cause, hint.or_else(|| Some(format!("expected {known}"))))
        }
        _ => (message.to_owned(), None),
    }
}

/// Folds a value into `seed`. The order of a table's keys counts only where it is `ordered`.
fn digest(seed: Seed, value: &Json, ordered: bool) -> Seed {
    match value {
        Json::Object(fields) => {
            let field = |(key, value): (&String, _)| {
                digest(Seed(0).named(key), value, matches!(key.as_str(), "parts" | "rules")).0
            };
            match ordered {
                true => fields.iter().map(field).fold(seed.nth(1), Seed::nth),
                false => seed.nth(2).nth(fields.iter().map(field).fold(0, u64::wrapping_add)),
            }
        }
        Json::Array(values) => {
            values.iter().fold(seed.nth(3), |seed, value| digest(seed, value, false)).nth(4)
        }
        // A number in quotes means what it does without them.
        Json::String(text) => seed.named(text),
        plain => seed.named(&plain.to_string()),
    }
}

impl<T> Deref for Row<T> {
    type Target = T;
    #[inline]
    fn deref(&self) -> &T {
        &self.fields
    }
}

/// The rows of one kind, in the order of their names.
#[derive(Debug)]
pub struct Table<T> {
    rows: Vec<Row<T>>,
    /// For each depth, once asked for: the rows that can be drawn.
    odds: Vec<OnceLock<Odds<Id<T>>>>,
}

impl<T> Table<T> {
    /// Every row, with its id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Id<T>, &Row<T>)> + Clone {
        self.rows.iter().enumerate().map(|(index, row)| (Id::new(index), row))
    }

    /// The row with this name.
    pub fn id(&self, name: &str) -> Option<Id<T>> {
        self.rows.binary_search_by(|row| row.key().cmp(name)).ok().map(Id::new)
    }

    pub(super) fn row_mut(&mut self, id: Id<T>) -> &mut T {
        &mut self.rows[id.index()].fields
    }

    pub(super) fn rows_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.rows.iter_mut().map(|row| &mut row.fields)
    }

    /// Zero if there are no rows.
    pub(super) fn digest(&self) -> u64 {
        self.rows.iter().map(Row::digest).fold(Seed(0), Seed::nth).0
    }
}

impl<T: Kind> Table<T> {
    /// As [`Table::id`], for a name that someone typed: the error suggests a near one.
    pub fn find(&self, name: &str) -> Result<Id<T>, String> {
        self.id(name).ok_or_else(|| {
            let hint =
                nearest(name, self.rows.iter().map(Row::key)).map(|hint| format!("; {hint}"));
            format!("there is no {} named `{name}`{}", T::WORD, hint.unwrap_or_default())
        })
    }

    pub(super) fn read(tree: &Tree, report: &mut Report) -> Option<Table<T>> {
        let read = |(name, raw): (&String, _)| match report.is_full() {
            true => None,
            false => Row::read(T::WORD, name, raw, report),
        };
        let rows: Vec<_> = tree.table(T::WORD).iter().map(read).collect();
        let odds = (0..=u8::MAX).map(|_| OnceLock::new()).collect();
        Some(Table { rows: rows.into_iter().collect::<Option<_>>()?, odds })
    }
}

impl<T> Index<Id<T>> for Table<T> {
    type Output = Row<T>;
    #[inline]
    fn index(&self, id: Id<T>) -> &Row<T> {
        &self.rows[id.index()]
    }
}

/// A type of row that is drawn by weight and depth.
pub trait Weighted {
    /// The row's `depth` and `weight`.
    fn odds(&self) -> (Depths, &Weight);

    /// Its weight at a depth; 0 outside its range.
    fn weight_at(&self, depth: u8) -> i32 {
        let (depths, weight) = self.odds();
        if depths.contains(depth) { weight.at(depth) } else { 0 }
    }
}

impl<T: Weighted> Table<T> {
    /// One row, by its weight at `depth`.
    pub(crate) fn draw(&self, depth: u8, rng: &mut Rng) -> Option<Id<T>> {
        let weights = || Odds::new(self.iter().map(|(id, row)| (id, row.weight_at(depth))));
        self.odds[usize::from(depth)].get_or_init(weights).draw(rng)
    }
}

/// Rows with a weight for each, written `{ name = 3, other = { 1 = 0, 26 = 5 } }`.
#[derive(Debug)]
pub struct Weights<T>(Vec<(Id<T>, Weight)>);

impl<T> Weights<T> {
    /// Each row, with its weight at `depth`.
    pub fn at(&self, depth: u8) -> impl Iterator<Item = (Id<T>, i32)> + Clone {
        self.0.iter().map(move |(id, weight)| (*id, weight.at(depth)))
    }

    /// One row, by its weight at `depth`.
    pub(crate) fn draw(&self, depth: u8, rng: &mut Rng) -> Option<Id<T>> {
        rng.weighted(self.at(depth))
    }
}

impl<T> Default for Weights<T> {
    fn default() -> Weights<T> {
        Weights(Vec::new())
    }
}

impl<'de, T: Kind> de::Deserialize<'de> for Weights<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Weights<T>, D::Error> {
        Ok(Weights(BTreeMap::deserialize(deserializer)?.into_iter().collect()))
    }
}
