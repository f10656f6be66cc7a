//! Content: TOML text in, [`Content`] or [`Problems`] out.
//!
//! `source` reads files, `syntax` parses them, `tree` lays mods over the pack, `names` turns names into
//! ids, `rows` says what each kind of row holds, and `check` looks at what one row asks of another.

mod appearance;
mod check;
mod mechanics;
mod names;
mod node;
mod number;
mod problem;
mod reader;
mod review;
mod row;
mod rows;
mod schema;
mod source;
mod stock;
mod stored;
mod syntax;
mod table;
mod tables;
mod tree;

pub use appearance::{Color, Glyph, Light, Text};
pub use names::{AnyId, Id, Kind};
pub use number::{Amount, Bounded, Curve, Depths, Dice, Number, Percent, Weight};
pub use problem::{Problem, Problems, Severity};
pub(crate) use problem::{nearest, suggestion};
pub use review::Remark;
pub(crate) use row::Head;
pub use row::Row;
pub use rows::*;
#[doc(hidden)]
pub use schema::{reference, schema};
pub use source::Source;
pub(crate) use stock::Stock;
pub(crate) use stored::Definitions;
pub(crate) use table::Weighted;
pub use table::{Table, Weights};
pub use tables::Tables;

use check::Extent;
use problem::Report;
use std::ops::Deref;
use std::sync::Arc;
use tables::{KINDS, SETTINGS};
use tree::Tree;

/// The format of packs and mods that this version reads.
pub const PACK_FORMAT: u32 = 1;

/// A pack with its mods applied, checked and ready to build from. Clones share one copy, and may
/// go to other threads.
#[derive(Clone, Debug)]
pub struct Content(Arc<Tables>);

impl Content {
    /// Loads a pack that comes with the library, such as `"dungeon"`.
    pub fn builtin(name: &str) -> Result<Content, Problems> {
        Content::load(&Source::builtin(name)?, &[])
    }

    /// Loads a pack, and lays mods over it in order.
    pub fn load(pack: &Source, mods: &[Source]) -> Result<Content, Problems> {
        Content::load_to(Extent::Whole, pack, mods, None)
    }

    fn load_to(
        extent: Extent,
        pack: &Source,
        mods: &[Source],
        digest: Option<u64>,
    ) -> Result<Content, Problems> {
        let sources: Vec<_> = std::iter::once(pack).chain(mods).cloned().collect();
        let mut report = Report::new(sources.iter());
        let mut tree = Tree::merge(sources.iter(), &mut report);
        // A file that does not parse would make every name in it look misspelt elsewhere.
        let mut tables = if tree.is_torn { None } else { Tables::read(&tree, &mut report) };
        let mut extent = extent;
        if let Some(partial) = tables.take_if(|tables| tables.rows().count() < tree.row_count()) {
            // The rows that owe nothing to a broken one can still be checked against each other.
            tree.keep_sound(&partial);
            tables = Tables::read(&tree, &mut Report::new(sources.iter()));
            extent = extent.min(Extent::Fragment);
        }
        let tables = tables.filter(|tables| tables.rows().count() == tree.row_count());
        let tables = tables.map(|mut tables| {
            tables.derive();
            check::check(&tables, &tree, extent, &mut report);
            tables
        });
        report.verdict()?;
        let mut tables = tables.expect("a row that cannot be read is reported");
        tables.leave_out_unsupported();
        tables.digest = digest.unwrap_or_else(|| tables.digest_rows());
        tables.sources = sources.clone();
        Ok(Content(Arc::new(tables)))
    }
}

impl Deref for Content {
    type Target = Tables;
    fn deref(&self) -> &Tables {
        &self.0
    }
}
