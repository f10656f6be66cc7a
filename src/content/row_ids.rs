//! How a level that is read from a file keeps the ids of the content that it was made from.
//!
//! A file carries only the rows that its level needs. If those were numbered afresh, a level's only
//! monster would get id 0, and `content[monster.kind]` would be the pack's first monster. So each
//! row keeps its id, and the tables of such a level have gaps.

use super::tree::MOST_ROWS;
use super::{AnyId, Content, Source, Tables};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

/// The [index](super::Id::index) of some rows, by the word of their table and by name.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct RowIds<'a>(BTreeMap<Cow<'a, str>, BTreeMap<Cow<'a, str>, u16>>);

/// All whole content that is loaded. Runs, and the levels of version 0.1, have no ids: only the
/// digest to find this by.
static LOADED: Mutex<Vec<Weak<Tables>>> = Mutex::new(Vec::new());

impl<'a> RowIds<'a> {
    /// Of some rows. Those whose true ids are not known are left out.
    pub(super) fn of(content: &'a Content, rows: &[AnyId]) -> RowIds<'a> {
        let mut tables = BTreeMap::new();
        for rows in rows.chunk_by(|a, b| a.kind == b.kind) {
            let known = rows.iter().filter(|row| usize::from(row.index) < MOST_ROWS);
            let indexes = known.map(|&row| (content.info(row).key().into(), row.index));
            tables.insert(rows[0].word().into(), indexes.collect());
        }
        RowIds(tables)
    }

    /// Of the tables named by `words`, which some definitions hold whole.
    pub(super) fn of_whole_tables(
        definitions: &'a serde_json::Value,
        words: &[&'a str],
    ) -> RowIds<'a> {
        let mut tables = BTreeMap::new();
        for &word in words {
            let rows = definitions[word].as_object().into_iter().flatten();
            let mut names: Vec<_> = rows.map(|(name, _)| Cow::from(name)).collect();
            names.sort_unstable();
            tables.insert(word.into(), names.into_iter().zip(0..=u16::MAX).collect());
        }
        RowIds(tables)
    }

    /// The index for each of a table's `names`, which are in order. If any is not known, all are put
    /// past the end of every table, so that no other content takes them for rows of its own.
    pub(super) fn indexes(&self, word: &str, names: &[String]) -> Vec<u16> {
        let index_of = |name: &String| self.0.get(word)?.get(name.as_str()).copied();
        let known: Option<Vec<u16>> = names.iter().map(index_of).collect();
        if let Some(known) = known
            && known.is_sorted_by(|a, b| a < b)
            && known.iter().all(|&index| usize::from(index) < MOST_ROWS)
        {
            return known;
        }
        let first = MOST_ROWS.min(usize::from(u16::MAX) - names.len());
        (first..first + names.len()).map(|index| index as u16).collect()
    }
}

impl Content {
    /// Whole content, which [`Content::with_digest`] finds for as long as it is in use.
    pub(super) fn registered(tables: Tables) -> Content {
        let tables = Arc::new(tables);
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        loaded.retain(|other| other.strong_count() > 0);
        loaded.push(Arc::downgrade(&tables));
        Content(tables)
    }

    /// The content with a digest, if it is in use or is a built-in pack.
    pub(crate) fn with_digest(digest: u64) -> Option<Content> {
        static BUILT_IN: LazyLock<Vec<Content>> = LazyLock::new(|| {
            Source::builtin_names().filter_map(|name| Content::builtin(name).ok()).collect()
        });
        let is_it = |content: &Content| content.digest() == digest;
        let loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let in_use = loaded.iter().filter_map(Weak::upgrade).map(Content).find(is_it);
        in_use.or_else(|| BUILT_IN.iter().find(|content| is_it(content)).cloned())
    }
}
