//! Rows as JSON, for exported levels and run files to carry, and content made from that again.

use super::check::Extent;
use super::problem::Problem;
use super::{AnyId, Content, Head, Problems, Source};
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::collections::BTreeSet;

/// Merged rows, laid out as a pack would hold them. Serde writes them; [`Content::restore`] and
/// [`Content::restore_for_play`] read them back.
pub struct Definitions<'a> {
    content: &'a Content,
    rows: Vec<AnyId>,
}

impl Content {
    /// Every row.
    #[doc(hidden)]
    pub fn definitions(&self) -> Definitions<'_> {
        Definitions { content: self, rows: self.rows().collect() }
    }

    /// The settings and some rows, with every row that those name in turn.
    pub(crate) fn definitions_of(&self, rows: impl IntoIterator<Item = AnyId>) -> Definitions<'_> {
        let named = self.settings().into_iter().flat_map(|(_, head)| &head.uses).copied();
        let rows =
            closure(rows.into_iter().chain(named), |row| self.head(row).uses.iter().copied());
        Definitions { content: self, rows: rows.into_iter().collect() }
    }

    /// Whole content, from [`Content::definitions`]. `origin` stands for it in messages.
    #[doc(hidden)]
    pub fn restore(origin: &str, definitions: &serde_json::Value) -> Result<Content, Problems> {
        Content::load_to(Extent::Whole, &source(origin, definitions)?, &[], None)
    }

    /// Content that a level can be played with, though none can be built from it. It keeps the
    /// `digest` of the content that it was taken from.
    pub(crate) fn restore_for_play(
        origin: &str,
        definitions: &serde_json::Value,
        digest: u64,
    ) -> Result<Content, Problems> {
        Content::load_to(Extent::Play, &source(origin, definitions)?, &[], Some(digest))
    }
}

/// Some rows, and all that they lead to.
pub(super) fn closure<I: IntoIterator<Item = AnyId>>(
    roots: impl IntoIterator<Item = AnyId>,
    next: impl Fn(AnyId) -> I,
) -> BTreeSet<AnyId> {
    let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(roots));
    while let Some(row) = pending.pop() {
        if found.insert(row) {
            pending.extend(next(row));
        }
    }
    found
}

fn source(origin: &str, definitions: &serde_json::Value) -> Result<Source, Problems> {
    let failed = |why: String| {
        Problem::new(
            format!("the rows in {origin} cannot be read: {why}"),
            "write the file again from its pack",
        )
    };
    let table: toml::Table = serde::Deserialize::deserialize(definitions)
        .map_err(|why: serde_json::Error| failed(why.to_string()))?;
    let text = toml::to_string(&table).map_err(|why| failed(why.to_string()))?;
    Ok(Source::from_text(origin, &text))
}

impl Serialize for Definitions<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Rows<'a>(&'a Content, &'a [AnyId]);
        impl Serialize for Rows<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let heads = self.1.iter().map(|&row| self.0.head(row));
                serializer.collect_map(heads.map(|head: &Head| (head.key(), head.raw())))
            }
        }
        let mut map = serializer.serialize_map(None)?;
        for (word, head) in self.content.settings() {
            map.serialize_entry(word, head.raw())?;
        }
        for rows in self.rows.chunk_by(|a, b| a.kind == b.kind) {
            map.serialize_entry(rows[0].word(), &Rows(self.content, rows))?;
        }
        map.end()
    }
}
