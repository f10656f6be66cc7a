//! A level as a map for the Tiled editor, and back. `docs/formats.md` says what may be edited.
//!
//! Tiles, items and monsters are the map's own. All that Tiled has no way to show travels in the
//! map's `record` property, an [`Original`], and reading lays the designer's edits over that.
//!
//! Reading goes from `xml` to `map`, which knows Tiled's format and nothing of levels, to `read` and
//! `objects`, which find what was edited, to `edits`, which works out what follows from that.

mod edits;
mod map;
mod markers;
mod objects;
mod properties;
mod read;
mod stairs;
mod tileset;
mod write;
mod xml;

pub use read::read_tmx;
pub use tileset::tileset;
pub use write::tmx;

use super::picture::CELL;
use crate::content::RowIds;
use crate::level::Stored;
use markers::Marker;
use serde::{Deserialize, Serialize};

/// The property that ties an object to its place in the [`Original`].
const NUMBER: &str = "number";
/// The fields of an item or a monster that its object shows by its picture and its place.
const SHOWN_FIELDS: &[&str] = &["kind", "at", "carrier"];

/// The level as it was exported, without its tiles. An edit is what differs from this.
#[derive(Serialize, Deserialize)]
struct Original<'a> {
    level: Stored,
    #[serde(rename = "marks")]
    markers: Vec<Marker>,
    /// These are read on their own, since the rest cannot be read without them.
    #[serde(skip_deserializing)]
    row_ids: RowIds<'a>,
}

/// A layer of objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ObjectLayer {
    Sectors,
    Machines,
    Gates,
    Openers,
    Items,
    Monsters,
}

impl ObjectLayer {
    /// Lowest first, so that a click finds what is most often moved.
    const ALL: [ObjectLayer; 6] = [
        ObjectLayer::Sectors,
        ObjectLayer::Machines,
        ObjectLayer::Gates,
        ObjectLayer::Openers,
        ObjectLayer::Items,
        ObjectLayer::Monsters,
    ];

    /// Its name in the map.
    fn word(self) -> &'static str {
        match self {
            ObjectLayer::Sectors => "sectors",
            ObjectLayer::Machines => "machines",
            ObjectLayer::Gates => "gates",
            ObjectLayer::Openers => "openers",
            ObjectLayer::Items => "items",
            ObjectLayer::Monsters => "monsters",
        }
    }

    /// What one of its objects is called.
    fn singular(self) -> &'static str {
        self.word().trim_end_matches('s')
    }

    /// Whether its objects only show what the generator built.
    fn is_fixed(self) -> bool {
        matches!(self, ObjectLayer::Sectors | ObjectLayer::Machines)
    }
}
