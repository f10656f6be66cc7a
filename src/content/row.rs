//! One row: reading it, and what rows of every kind have.

use super::Text;
use super::names::{self, AnyId};
use super::node::Bare;
use super::problem::Report;
use super::reader::{Entries, Mistake};
use super::syntax::{Fields, Span};
use super::tree::{RawRow, title};
use crate::rng::{Rng, Seed};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserialize, DeserializeOwned};
use serde_json::Value as Json;
use serde_json::value::RawValue;
use std::ops::Deref;
use std::sync::OnceLock;

/// The fields that a row of any kind may have.
const COMMON: &[&str] = &["about", "extra", "like"];

/// What a row has, whatever its kind.
#[derive(Debug)]
pub struct Head {
    name: String,
    seed: Seed,
    /// Zero for a table of settings that was left out.
    pub(super) digest: u64,
    /// Its definition as JSON text; and that text checked, or parsed, once it is asked for.
    written: Box<str>,
    raw: OnceLock<Box<RawValue>>,
    definition: OnceLock<Box<Json>>,
    pub(super) span: Span,
    /// The rows that it names.
    pub(super) uses: Vec<AnyId>,
}

/// One row: its name, its fields and its definition.
#[derive(Debug)]
pub struct Row<T> {
    pub(super) head: Head,
    pub(super) fields: T,
}

impl Head {
    /// Of the row that has just been read.
    fn new(word: &str, name: &str, raw: &RawRow) -> Head {
        let (seed, is_absent) =
            (Seed(0).named(word).named(name), name.is_empty() && raw.fields.0.is_empty());
        Head {
            name: name.to_owned(),
            seed,
            digest: if is_absent { 0 } else { raw.fields.digest(seed, false).0 },
            written: json(&raw.fields),
            raw: OnceLock::new(),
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

    /// As [`Head::definition`], to be copied into other JSON.
    pub(super) fn raw(&self) -> &RawValue {
        self.raw.get_or_init(|| serde_json::from_str(&self.written).expect("it is JSON"))
    }

    /// The row as written, after `like` and patches.
    pub fn definition(&self) -> &Json {
        self.definition.get_or_init(|| serde_json::from_str(&self.written).expect("it is JSON"))
    }
}

fn json(fields: &Fields) -> Box<str> {
    let mut bytes = Vec::with_capacity(1024);
    serde_json::to_writer(&mut bytes, &Bare(fields)).expect("every key is text");
    str::from_utf8(&bytes).expect("JSON is text").into()
}

impl<T> Row<T> {
    /// The row's name in its table.
    pub fn key(&self) -> &str {
        &self.head.name
    }

    /// What it has in common with rows of other kinds.
    pub(crate) fn head(&self) -> &Head {
        &self.head
    }

    /// The row as written, after `like` and patches.
    pub fn definition(&self) -> &Json {
        self.head.definition()
    }

    /// The row's `extra` table, which the engine only passes on.
    pub fn extra(&self) -> Option<&Json> {
        self.definition().get("extra")
    }

    /// The row's own stream under `parent`.
    #[inline]
    pub(crate) fn rng(&self, parent: Seed) -> Rng {
        parent.nth(self.head.seed.0).rng()
    }

    /// What to call the row: `name`, or else its key with spaces.
    pub(super) fn name_or_key(&self, name: &Option<Text>) -> String {
        let name = name.as_ref().filter(|name| !name.is_empty());
        name.map_or_else(|| self.key().replace('_', " "), |name| name.to_string())
    }
}

impl<T: DeserializeOwned> Row<T> {
    /// Reads a row. Serde stops at a row's first mistake, so each is taken out to find the next.
    pub(super) fn read(
        word: &str,
        name: &str,
        raw: &RawRow,
        report: &mut Report,
    ) -> Option<Row<T>> {
        const MOST_MISTAKES: usize = 8;
        if raw.is_broken {
            return None;
        }
        names::enter_row(word, raw);
        let mut mistake = match Row::read_fields(&raw.fields) {
            Ok(fields) => return Some(Row { head: Head::new(word, name, raw), fields }),
            Err(mistake) => mistake,
        };
        let mut fields = raw.fields.clone();
        for _ in 0..MOST_MISTAKES {
            let Mistake { cause, mend, span, .. } = mistake;
            let span = span.unwrap_or(raw.span.clone());
            report.add_in(&title(word, name), raw.models, Some(span.clone()), &cause, &mend);
            match fields.remove_at(&span).then(|| Row::<T>::read_fields(&fields)) {
                // What is now missing may be what was taken out.
                Some(Err(next)) if !next.is_lack => mistake = next,
                _ => break,
            }
        }
        None
    }

    fn read_fields(fields: &Fields) -> Result<T, Mistake> {
        fields.get("about").map(Text::deserialize).transpose()?;
        fields.get("extra").map(serde_json::Map::deserialize).transpose()?;
        T::deserialize(MapAccessDeserializer::new(Entries::new(&fields.0, COMMON)))
    }
}

impl<T> Deref for Row<T> {
    type Target = T;
    #[inline]
    fn deref(&self) -> &T {
        &self.fields
    }
}
