//! Content: TOML text in, [`Content`] or [`Problems`] out.
//!
//! `load` has the steps. `source` and `folder` read files, `syntax` parses them, `tree` lays mods
//! over the pack, `reader` and `names` turn values into the types in `rows`, and `check` looks at
//! what one row asks of another.

mod address;
mod appearance;
#[cfg(feature = "report")]
mod changes;
mod check;
mod checkout;
mod curve;
mod depth_odds;
mod depths;
mod drawing;
mod figure;
mod folder;
mod goal;
mod hints;
mod id;
mod input;
mod legend;
mod like;
mod load;
mod mechanics;
mod names;
mod node;
mod number;
mod outline;
mod plot_proof;
mod problem;
mod reader;
mod reference;
mod repertoire;
mod resolved;
mod review;
mod review_guards;
mod review_profiles;
mod review_themes;
mod row;
mod row_ids;
mod rows;
mod schema;
mod set_pieces;
mod source;
mod stored;
mod syntax;
mod table;
mod tables;
mod themes;
mod tokens;
mod tree;
mod whole_levels;

pub use address::{Address, Addresses};
pub use appearance::{Color, Glyph, Light, Text};
pub use curve::Curve;
pub(crate) use depth_odds::DepthOdds;
pub use depths::Depths;
pub use drawing::{Drawing, Mark};
pub(crate) use figure::{Figure, Figures, Join};
pub(crate) use folder::read_named_file;
pub use hints::{nearest, suggestion};
pub use id::{AnyId, Id, Kind};
pub(crate) use input::refuse_utf16;
pub use input::{InputError, printable, spelt_out};
#[cfg(feature = "tmx")]
pub(crate) use input::{decode_utf8, printable_json};
pub(crate) use legend::Legend;
pub use legend::Shuffle;
pub use number::{Amount, Bounded, Dice, Number, Percent, Steps, Weight};
pub use outline::{Outline, PlacedBranch, StairsKind, Stairway};
pub use plot_proof::PlotMove;
pub use problem::{Problem, Problems, Severity};
pub use reference::reference;
pub(crate) use repertoire::Repertoire;
pub use review::Remark;
pub use row::{Row, RowInfo};
pub(crate) use row_ids::RowIds;
pub use rows::*;
pub use schema::schema;
pub(crate) use set_pieces::{DepthNeeds, OnceInEveryRun, SetPiece};
pub use source::Source;
pub use stored::Definitions;
pub(crate) use table::Weighted;
pub use table::{Table, Weights};
pub use tables::Tables;
pub use themes::Themes;

use check::Extent;
use std::ops::Deref;
use std::sync::Arc;
use tables::{KINDS, SETTINGS};

/// The format of packs and mods that this version reads.
pub const PACK_FORMAT: u32 = 1;

/// A pack with its mods applied, checked and ready to build from. Clones share one copy, and may
/// go to other threads.
#[derive(Clone, Debug)]
pub struct Content(Arc<Tables>);

impl Content {
    /// Loads a pack that comes with the library, such as `"dungeon"`.
    pub fn builtin(name: &str) -> Result<Content, Problems> {
        Content::load_tables(&Source::builtin(name)?, &[])
    }

    /// As [`Content::load`], but it reads no level that a profile names as its `file`.
    pub(crate) fn load_tables(pack: &Source, mods: &[Source]) -> Result<Content, Problems> {
        let sources: Vec<_> = std::iter::once(pack).chain(mods).cloned().collect();
        Ok(Content::registered(load::load(&sources, Extent::Whole, None)?))
    }

    /// Warnings of files that look meant to be read and were not, such as `lakes.toml.txt`.
    pub fn warnings(&self) -> Option<Problems> {
        Problems::of(self.sources.iter().flat_map(Source::warnings).collect(), Vec::new())
    }
}

impl Deref for Content {
    type Target = Tables;
    fn deref(&self) -> &Tables {
        &self.0
    }
}
