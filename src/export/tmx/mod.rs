//! A level as a map for the Tiled editor, and back. `docs/formats.md` says what may be edited.
//!
//! Tiles, items and monsters are the map's own. All that Tiled has no way to show travels in the
//! map's `record` property, an [`Original`], and reading lays the designer's edits over that.
//!
//! Reading goes from `xml` to `map`, which knows Tiled's format and nothing of levels, to `read` and
//! `objects`, which find what was edited, to `edits`, which works out what follows from that.

mod art;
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

pub use art::Art;
pub use read::read_tmx;
pub use tileset::{tileset, tileset_with};
pub use write::{tmx, tmx_with};

use super::picture::CELL;
use crate::content::{InputError, RowIds};
use crate::grid::Size;
use crate::level::Stored;
use markers::Marker;
use serde::{Deserialize, Serialize};

/// The property that ties an object to its place in the [`Original`].
const NUMBER: &str = "number";
/// The fields of an item or a monster that its object shows by its picture and its place.
const SHOWN_FIELDS: &[&str] = &["kind", "at", "carrier"];

/// No cell is wider or taller, in pixels.
const LONGEST_TILE_SIDE: i32 = 256;

/// How a map looks: the pixels of a cell, and any tileset of your own. The default is glyphs of 9 by 14.
pub struct TmxStyle {
    tile_size: Size,
    art: Option<Art>,
}

impl Default for TmxStyle {
    fn default() -> TmxStyle {
        TmxStyle { tile_size: CELL, art: None }
    }
}

impl TmxStyle {
    /// With no `tile_size`, a cell is as large as a picture of the `art`. A row that this has no
    /// picture of is drawn as its glyph.
    pub fn new(tile_size: Option<Size>, art: Option<Art>) -> Result<TmxStyle, InputError> {
        let tile_size = tile_size.or(art.as_ref().map(Art::tile_size)).unwrap_or(CELL);
        Ok(TmxStyle { tile_size: checked_tile_size(tile_size)?, art })
    }

    /// The pixels of a cell.
    pub fn tile_size(&self) -> Size {
        self.tile_size
    }
}

fn checked_tile_size(size: Size) -> Result<Size, InputError> {
    let sides = 1..=LONGEST_TILE_SIDE;
    if !sides.contains(&size.width) || !sides.contains(&size.height) {
        let mend = format!("make it 1 to {LONGEST_TILE_SIDE} pixels each way");
        return Err(InputError::new(format!("a tile is {size}"), mend));
    }
    Ok(size)
}

/// The level as it was exported, without its tiles. An edit is what differs from this.
#[derive(Serialize, Deserialize)]
struct Original<'a> {
    level: Stored,
    #[serde(rename = "marks")]
    markers: Vec<Marker>,
    #[serde(default = "glyph_size")]
    tile_size: Size,
    /// These are read on their own, since the rest cannot be read without them.
    #[serde(skip_deserializing)]
    row_ids: RowIds<'a>,
}

fn glyph_size() -> Size {
    CELL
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
