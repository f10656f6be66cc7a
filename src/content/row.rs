//! One row: reading it, and what rows of every kind have.

use super::input::printable_json;
use super::node::Bare;
use super::problem::{Entry, ProblemLog};
use super::reader::{Entries, FieldError};
use super::syntax::{Fields, Span};
use super::tree::{RawRow, title};
use super::{AnyId, Id, Text, names};
use crate::rng::{Rng, Seed};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserialize, DeserializeOwned};
use serde_json::Value as Json;
use serde_json::value::RawValue;
use std::ops::Deref;
use std::sync::OnceLock;

/// The fields that a row of any kind may have.
const COMMON_FIELDS: &[&str] = &["about", "extra", "like"];

/// One row: its name, its fields and its definition.
#[derive(Debug)]
pub struct Row<T> {
    pub(super) id: Id<T>,
    pub(super) info: RowInfo,
    pub(super) fields: T,
}

/// What a row has, whatever its kind.
#[derive(Debug)]
pub struct RowInfo {
    name: String,
    seed: Seed,
    /// Zero for a table of settings that was left out.
    pub(super) digest: u64,
    /// Its definition as JSON text.
    json: Box<str>,
    /// That text, made printable once it is asked for.
    raw_definition: OnceLock<Box<RawValue>>,
    /// That text, parsed once it is asked for.
    definition: OnceLock<Box<Json>>,
    pub(super) span: Span,
    /// The rows that it names.
    pub(super) uses: Vec<AnyId>,
}

impl<T> Row<T> {
    /// The row's name in its table.
    pub fn key(&self) -> &str {
        &self.info.name
    }

    /// What it has in common with rows of other kinds.
    pub fn info(&self) -> &RowInfo {
        &self.info
    }

    /// The row as written, after `like` and patches.
    pub fn definition(&self) -> &Json {
        self.info.definition()
    }

    /// The row's `extra` field, which the engine only passes on. What JSON has no value for comes
    /// as text: a date, `inf`, `nan`, or a number too large for 64 bits.
    pub fn extra(&self) -> Option<&Json> {
        self.definition().get("extra")
    }

    /// The row's own stream under `parent`.
    #[inline]
    pub(crate) fn rng(&self, parent: Seed) -> Rng {
        parent.nth(self.info.seed.0).rng()
    }

    /// What to call the row: `name`, or else its key with spaces.
    pub(super) fn name_or_key(&self, name: &Option<Text>) -> String {
        match name {
            Some(name) if !name.is_empty() => name.to_string(),
            _ => self.key().replace('_', " "),
        }
    }
}

impl<T: DeserializeOwned> Row<T> {
    /// Reads a row, or logs what is wrong with it.
    pub(super) fn read(
        word: &str,
        name: &str,
        id: Id<T>,
        raw: &RawRow,
        log: &mut ProblemLog,
    ) -> Option<Row<T>> {
        if raw.is_broken {
            return None;
        }
        names::enter_row(word, raw);
        let first_error = match read_fields(&raw.fields) {
            Ok(fields) => return Some(Row { id, info: RowInfo::new(word, name, raw), fields }),
            Err(error) => error,
        };
        for FieldError { error, span, hint, .. } in all_errors::<T>(raw, first_error) {
            let entry = Entry::new(span.or(Some(raw.span.clone())), error.cause(), error.mend());
            let entry = Entry { hint: hint.map(|hint| *hint), ..entry };
            log.add_entry(entry.in_row(title(word, name), raw.models));
        }
        None
    }
}

fn read_fields<T: DeserializeOwned>(fields: &Fields) -> Result<T, FieldError> {
    if let Some(about) = fields.get("about") {
        Text::deserialize(about)?;
    }
    T::deserialize(MapAccessDeserializer::new(Entries::new(&fields.0, COMMON_FIELDS)))
}

/// Serde stops at a row's first error, so each wrong value is taken out to find the next.
fn all_errors<T: DeserializeOwned>(raw: &RawRow, first: FieldError) -> Vec<FieldError> {
    const MOST_ERRORS: usize = 8;
    let mut fields = raw.fields.clone();
    let next_error = |last: &FieldError| {
        if !fields.remove_at(last.span.as_ref()?) {
            return None;
        }
        // What is now missing may be what was taken out.
        read_fields::<T>(&fields).err().filter(|next| !next.is_lack)
    };
    std::iter::successors(Some(first), next_error).take(MOST_ERRORS).collect()
}

impl<T> Deref for Row<T> {
    type Target = T;
    #[inline]
    fn deref(&self) -> &T {
        &self.fields
    }
}

impl RowInfo {
    /// Of the row that has just been read.
    fn new(word: &str, name: &str, raw: &RawRow) -> RowInfo {
        let seed = Seed(0).named(word).named(name);
        let is_left_out = name.is_empty() && raw.fields.0.is_empty();
        RowInfo {
            name: name.to_owned(),
            seed,
            digest: if is_left_out { 0 } else { raw.fields.digest(seed).0 },
            json: as_json(&raw.fields),
            raw_definition: OnceLock::new(),
            definition: OnceLock::new(),
            span: raw.span.clone(),
            uses: names::rows_named(),
        }
    }

    /// The row's name in its table.
    pub fn key(&self) -> &str {
        &self.name
    }

    /// Its note for designers; empty if it has none.
    pub fn about(&self) -> Text {
        self.definition().get("about").and_then(Json::as_str).unwrap_or_default().into()
    }

    /// The row as written, after `like` and patches.
    pub fn definition(&self) -> &Json {
        self.definition.get_or_init(|| serde_json::from_str(&self.json).expect("it is JSON"))
    }

    /// As [`RowInfo::definition`], to be copied into other JSON.
    pub(super) fn raw_definition(&self) -> &RawValue {
        self.raw_definition.get_or_init(|| {
            RawValue::from_string(printable_json(self.json.to_string())).expect("it is JSON")
        })
    }
}

fn as_json(fields: &Fields) -> Box<str> {
    let mut bytes = Vec::with_capacity(1024);
    serde_json::to_writer(&mut bytes, &Bare(fields)).expect("every key is text");
    str::from_utf8(&bytes).expect("JSON is text").into()
}
