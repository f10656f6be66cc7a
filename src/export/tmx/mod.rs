//! A level as a map for the Tiled editor, and back. `docs/formats.md` says what may be edited.
//!
//! Tiles, items and monsters are the map's own. All that Tiled has no way to show travels in a
//! [`Record`], and reading lays the designer's edits over that.

mod edits;
mod marks;
mod objects;
mod properties;
mod read;
mod sheet;
mod write;
mod xml;

pub use read::read_tmx;
pub use sheet::tileset;
pub use write::tmx;

use super::picture::CELL;
use crate::level::Stored;
use marks::Mark;
use serde::{Deserialize, Serialize};

/// The level as it was exported, without its tiles. An edit is what differs from this.
#[derive(Serialize, Deserialize)]
struct Record {
    level: Stored,
    marks: Vec<Mark>,
}

/// A layer of objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Group {
    Sectors,
    Machines,
    Gates,
    Openers,
    Items,
    Monsters,
}

impl Group {
    /// Lowest first, so that a click finds what is most often moved.
    const ALL: [Group; 6] = [
        Group::Sectors,
        Group::Machines,
        Group::Gates,
        Group::Openers,
        Group::Items,
        Group::Monsters,
    ];

    /// The name of its layer.
    fn word(self) -> &'static str {
        ["sectors", "machines", "gates", "openers", "items", "monsters"][self as usize]
    }

    /// What one of its objects is called.
    fn singular(self) -> &'static str {
        self.word().trim_end_matches('s')
    }

    /// Whether its objects only show what the generator built.
    fn is_fixed(self) -> bool {
        matches!(self, Group::Sectors | Group::Machines)
    }
}

/// The property that ties an object to its place in the record.
const NUMBER: &str = "number";
