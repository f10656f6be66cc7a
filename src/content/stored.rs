//! Rows as JSON, for exported levels and run files to carry, and content made from that again.

use super::check::Extent;
use super::load::load;
use super::{AnyId, Content, InputError, Problems, RowIds, Source};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value as Json;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Merged rows, laid out as a pack would hold them. Serde writes them, and [`Content::restore`]
/// reads them back.
pub struct Definitions<'a> {
    content: &'a Content,
    rows: Vec<AnyId>,
}

impl<'a> Definitions<'a> {
    pub(crate) fn ids(&self) -> RowIds<'a> {
        RowIds::of(self.content, &self.rows)
    }

    pub(crate) fn content(&self) -> &'a Content {
        self.content
    }

    pub(crate) fn rows(&self) -> &[AnyId] {
        &self.rows
    }

    /// Whether they are every row of a pack, and so enough to build levels from.
    pub(crate) fn are_whole(&self) -> bool {
        let content = self.content;
        self.rows.len() == content.row_count() && content.digest_rows() == content.digest()
    }
}

impl Content {
    /// Every row, to be written with serde.
    pub fn definitions(&self) -> Definitions<'_> {
        Definitions { content: self, rows: self.rows().collect() }
    }

    /// The settings and some rows, with every row that those name in turn.
    pub(crate) fn definitions_of(&self, rows: impl IntoIterator<Item = AnyId>) -> Definitions<'_> {
        let named = self.settings().into_iter().flat_map(|(_, info)| &info.uses).copied();
        let roots = rows.into_iter().chain(named);
        let rows = closure(roots, |row| self.info(row).uses.iter().copied());
        Definitions { content: self, rows: rows.into_iter().collect() }
    }

    /// Whole content, from [`Content::definitions`]. `origin` stands for it in messages.
    pub fn restore(origin: &str, definitions: &Json) -> Result<Content, Problems> {
        let tables = load(&[as_source(origin, definitions)?], Extent::Stored, None)?;
        Ok(Content::registered(tables))
    }

    /// Content that a level can be played with, though none can be built from it. It keeps the
    /// `digest` of the content that it was taken from, and the ids that its rows had there. If the
    /// file has no `ids` and that content is not at hand, only those of its `whole_tables` are known.
    pub(crate) fn restore_for_play(
        origin: &str,
        definitions: &Json,
        digest: u64,
        ids: Option<RowIds>,
        whole_tables: &[&str],
    ) -> Result<Content, Problems> {
        let original = if ids.is_none() { Content::with_digest(digest) } else { None };
        let ids = match (ids, &original) {
            (Some(ids), _) => ids,
            (None, Some(original)) => original.definitions().ids(),
            (None, None) => RowIds::of_whole_tables(definitions, whole_tables),
        };
        let mut tables = load(&[as_source(origin, definitions)?], Extent::Play, Some(&ids))?;
        tables.digest = digest;
        Ok(Content(Arc::new(tables)))
    }
}

/// Some rows, and all that they lead to.
pub(super) fn closure<I: IntoIterator<Item = AnyId>>(
    roots: impl IntoIterator<Item = AnyId>,
    next: impl Fn(AnyId) -> I,
) -> BTreeSet<AnyId> {
    let mut found = BTreeSet::new();
    let mut pending = Vec::from_iter(roots);
    while let Some(row) = pending.pop() {
        if found.insert(row) {
            pending.extend(next(row));
        }
    }
    found
}

/// Definitions as TOML, a row to a line. Rows go in braces, since headers would move their tables
/// behind their other values, and the order of some keys counts in the digest.
fn as_source(origin: &str, definitions: &Json) -> Result<Source, InputError> {
    let unreadable = |why: &str| {
        let cause = format!("the rows in {origin} cannot be read: {why}");
        InputError::new(cause, "write the file again from its pack")
    };
    let mut text = String::new();
    let mut values_at_the_top = String::new();
    for (word, table) in definitions.as_object().ok_or_else(|| unreadable("they are no object"))? {
        let Some(rows) = table.as_object() else {
            values_at_the_top +=
                &toml_line(word, table).map_err(|why| unreadable(&why.to_string()))?;
            continue;
        };
        text += &format!("[{}]\n", quoted_key(word));
        for (name, row) in rows {
            text +=
                &toml_line(name, row).map_err(|why| unreadable(&format!("in `{name}`, {why}")))?;
        }
    }
    Ok(Source::from_text(origin, &(values_at_the_top + &text)))
}

fn toml_line(key: &str, value: &Json) -> Result<String, toml::ser::Error> {
    let mut line = quoted_key(key) + " = ";
    value.serialize(toml::ser::ValueSerializer::new(&mut line))?;
    Ok(line + "\n")
}

/// TOML reads a key in JSON's quotes.
fn quoted_key(key: &str) -> String {
    Json::from(key).to_string()
}

impl Serialize for Definitions<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for (word, info) in self.content.settings() {
            map.serialize_entry(word, info.raw_definition())?;
        }
        for rows in self.rows.chunk_by(|a, b| a.kind == b.kind) {
            map.serialize_entry(rows[0].word(), &OneTable { content: self.content, rows })?;
        }
        map.end()
    }
}

struct OneTable<'a> {
    content: &'a Content,
    rows: &'a [AnyId],
}

impl Serialize for OneTable<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rows = self.rows.iter().map(|&row| self.content.info(row));
        serializer.collect_map(rows.map(|info| (info.key(), info.raw_definition())))
    }
}
