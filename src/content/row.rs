//! One row: reading it, and what rows of every kind have.

use super::Text;
use super::names::{self, AnyId};
use super::problem::{HINT, Report, Span, nearest};
use super::tree::{RawRow, remove_at, title};
use crate::rng::{Rng, Seed};
use serde::de::{Deserialize, DeserializeOwned, IntoDeserializer};
use serde_json::Value as Json;
use serde_json::value::RawValue;
use std::ops::Deref;
use std::sync::OnceLock;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// What a row has, whatever its kind.
#[derive(Debug)]
pub struct Head {
    name: String,
    seed: Seed,
    definition: Json,
    written: OnceLock<Box<RawValue>>,
    pub(super) span: Span,
    /// The rows that it names.
    pub(super) uses: Vec<AnyId>,
}

/// One row: its fields, and its [`Head`].
#[derive(Debug)]
pub struct Row<T> {
    pub(super) head: Head,
    pub(super) fields: T,
}

impl Head {
    /// The row's name in its table.
    pub fn key(&self) -> &str {
        &self.name
    }

    /// Its note for designers; empty if it has none.
    pub fn about(&self) -> Text {
        self.definition.get("about").and_then(Json::as_str).unwrap_or_default().into()
    }

    /// Its definition as JSON text.
    pub(super) fn written(&self) -> &RawValue {
        let write = || serde_json::value::to_raw_value(&self.definition).expect("it is JSON");
        self.written.get_or_init(write)
    }

    /// Zero for a table of settings that was left out.
    pub(super) fn digest(&self) -> u64 {
        let is_absent = self.name.is_empty() && self.definition == serde_json::json!({});
        if is_absent { 0 } else { digest(self.seed, &self.definition, false).0 }
    }
}

impl<T> Row<T> {
    /// The row's name in its table.
    pub fn key(&self) -> &str {
        &self.head.name
    }

    /// What it has in common with rows of other kinds.
    pub fn head(&self) -> &Head {
        &self.head
    }

    /// The row as written, after `like` and patches.
    pub fn definition(&self) -> &Json {
        &self.head.definition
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
        name.as_ref().map_or_else(|| self.key().replace('_', " "), |name| name.to_string())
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
        names::enter_row(word, raw);
        let mut error = match Row::read_fields(word, name, &raw.span, &raw.fields) {
            Ok(row) => return Some(row),
            Err(error) => error,
        };
        let mut fields = raw.fields.clone();
        for _ in 0..MOST_MISTAKES {
            let (message, hint) = explain(error.message());
            let span = error.span().unwrap_or(raw.span.clone());
            report.add(span.clone(), format!("in {}: {message}", title(word, name)), hint);
            if !remove_at(&mut fields, &span) {
                break;
            }
            match Row::<T>::read_fields(word, name, &raw.span, &fields) {
                // What is now missing may be what was taken out.
                Err(next) if !is_lack(next.message()) => error = next,
                _ => break,
            }
        }
        None
    }

    fn read_fields(
        word: &str,
        name: &str,
        span: &Span,
        fields: &DeTable,
    ) -> Result<Row<T>, toml::de::Error> {
        let reader =
            |fields| Spanned::new(span.clone(), DeValue::Table(fields)).into_deserializer();
        let definition = Json::deserialize(reader(fields.clone()))?;
        let mut fields = fields.clone();
        if let Some(about) = fields.remove("about") {
            Text::deserialize(about.into_deserializer())?;
        }
        if let Some(extra) = fields.remove("extra") {
            let extra = serde_json::Map::deserialize(extra.into_deserializer())?;
            if extra.values().any(has_null) {
                let why = format!("JSON cannot hold `nan` or `inf`{HINT}put it in quotes");
                return Err(serde::de::Error::custom(why));
            }
        }
        let fields = T::deserialize(reader(fields))?;
        let head = Head {
            name: name.to_owned(),
            seed: Seed(0).named(word).named(name),
            definition,
            written: OnceLock::new(),
            span: span.clone(),
            uses: names::rows_named(),
        };
        Ok(Row { head, fields })
    }
}

impl<T> Deref for Row<T> {
    type Target = T;
    #[inline]
    fn deref(&self) -> &T {
        &self.fields
    }
}

fn has_null(value: &Json) -> bool {
    match value {
        Json::Object(fields) => fields.values().any(has_null),
        Json::Array(values) => values.iter().any(has_null),
        plain => plain.is_null(),
    }
}

fn is_lack(message: &str) -> bool {
    ["missing field", "wanted exactly", "invalid length", "a curve needs"]
        .iter()
        .any(|start| message.starts_with(start))
}

/// Splits serde's message into cause and mend, and finds the near miss in its list of words.
fn explain(message: &str) -> (String, Option<String>) {
    if let Some((cause, hint)) = message.split_once(HINT) {
        return (cause.to_owned(), Some(hint.to_owned()));
    }
    let given = message.split('`').nth(1).unwrap_or_default();
    let lists = [", expected ", ", available keys: "];
    match lists.iter().find_map(|list| message.split_once(list)) {
        Some((cause, known)) if cause.starts_with("unknown ") => {
            let hint = nearest(given, known.split('`').skip(1).step_by(2));
            let cause = cause.replacen("variant", "word", 1);
            (cause, hint.or_else(|| Some(format!("expected {known}"))))
        }
        Some((cause, known)) if cause.starts_with("unexpected keys in table: ") => {
            let given = cause.rsplit(' ').next().unwrap_or_default();
            let hint = nearest(given, known.split(", "));
            (format!("unknown field `{given}`"), hint.or(Some(format!("expected one of: {known}"))))
        }
        Some((cause, wanted)) => {
            let wanted = match wanted {
                "a sequence" => "a list in brackets",
                "a boolean" => "`true` or `false`, without quotes",
                _ if wanted.starts_with("struct ") || wanted == "a map" => "a table in braces",
                _ => wanted,
            };
            (
                cause.replacen("invalid type: ", "did not expect ", 1),
                Some(format!("write {wanted}")),
            )
        }
        None if message.starts_with("missing field") => {
            (message.to_owned(), Some(format!("add `{given} = …`")))
        }
        None if message.starts_with("wanted exactly") => (
            "one word belongs here, with its value".to_owned(),
            Some("give each its own braces: `[{ a = … }, { b = … }]`".to_owned()),
        ),
        None => (message.to_owned(), None),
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
