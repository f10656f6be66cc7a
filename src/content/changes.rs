//! Which rows are a user's own work, and which rows others lead to.

use super::stored::closure;
use super::{AnyId, Content, Source};
use std::collections::BTreeSet;

impl Content {
    /// The rows that its mods add or change. With no mod, those that no built-in pack has as they are.
    pub(crate) fn changed_rows(&self) -> Vec<AnyId> {
        let pack_alone = match self.sources() {
            [pack, _, ..] => Content::load_tables(pack, &[]).ok(),
            _ => None,
        };
        let built_in = Source::builtin_names().filter_map(|name| Content::builtin(name).ok());
        let originals: Box<dyn Iterator<Item = Content>> = match pack_alone {
            Some(pack) => Box::new(std::iter::once(pack)),
            None => Box::new(built_in),
        };
        let mut changed: Vec<_> = self.rows().collect();
        for original in originals {
            let known: BTreeSet<_> = original.rows().map(|row| original.fingerprint(row)).collect();
            changed.retain(|&row| !known.contains(&self.fingerprint(row)));
            if changed.is_empty() {
                break;
            }
        }
        changed
    }

    fn fingerprint(&self, row: AnyId) -> (&'static str, &str, u64) {
        let info = self.info(row);
        (row.word(), info.key(), info.digest)
    }

    /// Some rows, and all that they name, however indirectly.
    pub(crate) fn rows_named_by(&self, rows: impl IntoIterator<Item = AnyId>) -> BTreeSet<AnyId> {
        closure(rows, |row| self.info(row).uses.iter().copied())
    }
}
