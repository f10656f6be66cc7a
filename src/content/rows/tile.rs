//! Tiles: what a cell is made of.

use crate::content::{Bounded, Color, Curve, Glyph, Id, Light, Table, Text};
use serde::Deserialize;

/// `[tile.NAME]`: one kind of terrain.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tile {
    /// What players call it. The default is the row's name, with spaces.
    pub name: Option<Text>,
    /// What a player senses there.
    #[serde(default)]
    pub text: Text,
    /// Which of a cell's four layers it lies in.
    #[serde(default)]
    pub layer: Layer,
    /// How it is drawn. Without one, the layer beneath shows.
    pub glyph: Option<Glyph>,
    /// The glyph's colour.
    pub color: Option<Curve<Color>>,
    /// The colour behind the glyph. Without one, that of the layer beneath shows.
    pub back: Option<Curve<Color>>,
    /// By what percentage its shade differs from cell to cell.
    #[serde(default)]
    pub mottle: Bounded<0, 100>,
    /// The light that it gives.
    pub light: Option<Light>,
    /// How it meets bodies and sight.
    #[serde(default)]
    pub is: Vec<Property>,
    /// The tile that it passes for until it is found.
    pub disguise: Option<Id<Tile>>,
    /// The tile that it becomes when it is found.
    pub found: Option<Id<Tile>>,
    /// All that follows from the fields above.
    #[serde(skip)]
    pub traits: Traits,
}

/// The layers of a cell, lowest first.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    /// Floors, walls, doors and all else that is built. Every cell has one.
    #[default]
    Ground,
    /// Water, lava, chasms, and the bridges over them.
    Liquid,
    /// What grows or lies on top.
    Surface,
    /// What hangs in the air.
    Gas,
}

impl Layer {
    /// Lowest first.
    pub const ALL: [Layer; 4] = [Layer::Ground, Layer::Liquid, Layer::Surface, Layer::Gas];

    /// Its word in TOML and JSON.
    pub fn word(self) -> &'static str {
        ["ground", "liquid", "surface", "gas"][self as usize]
    }
}

/// A word in a tile's `is` list.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Property {
    /// Bare floor or wall, which later stages may build over.
    Plain,
    /// Stops bodies.
    Solid,
    /// Stops sight and light.
    Opaque,
    /// A door: it opens for whoever walks in.
    Door,
    /// Stairs.
    Stairs,
    /// Must be swum.
    Deep,
    /// Has no floor.
    Pit,
    /// Hurts whoever stands there.
    Harmful,
    /// Springs on whoever stands there.
    Trap,
    /// A bridge that can burn.
    Frail,
}

bitflags::bitflags! {
    /// What the rules need to know of a tile. A cell has the traits of all its layers.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u16 {
        /// Stops bodies.
        const SOLID = 1;
        /// Stops sight and light.
        const OPAQUE = 1 << 1;
        /// Ground that is not plain, and so is not built over.
        const FIXTURE = 1 << 2;
        /// Has a liquid layer.
        const WET = 1 << 3;
        /// Has a surface layer.
        const COVERED = 1 << 4;
        /// A door.
        const DOOR = 1 << 5;
        /// Solid until it is found.
        const SECRET = 1 << 6;
        /// Stairs.
        const STAIRS = 1 << 7;
        /// Must be swum.
        const DEEP = 1 << 8;
        /// A pit, or harmful.
        const HAZARD = 1 << 9;
        /// A trap.
        const TRAP = 1 << 10;
        /// A bridge that can burn.
        const FRAIL = 1 << 11;
    }
}

impl Tile {
    /// Whether its `is` list has the word.
    pub fn is(&self, property: Property) -> bool {
        self.is.contains(&property)
    }

    pub(in crate::content) fn implied(&self, tiles: &Table<Tile>) -> Traits {
        let opens = self.found.is_some_and(|found| !tiles[found].is(Property::Solid));
        let tests = [
            (Traits::SOLID, self.is(Property::Solid)),
            (Traits::OPAQUE, self.is(Property::Opaque)),
            (Traits::FIXTURE, self.layer == Layer::Ground && !self.is(Property::Plain)),
            (Traits::WET, self.layer == Layer::Liquid),
            (Traits::COVERED, self.layer == Layer::Surface),
            (Traits::DOOR, self.is(Property::Door)),
            (Traits::SECRET, self.is(Property::Solid) && self.disguise.is_some() && opens),
            (Traits::STAIRS, self.is(Property::Stairs)),
            (Traits::DEEP, self.is(Property::Deep)),
            (Traits::HAZARD, self.is(Property::Pit) || self.is(Property::Harmful)),
            (Traits::TRAP, self.is(Property::Trap)),
            (Traits::FRAIL, self.is(Property::Frail)),
        ];
        tests.into_iter().filter_map(|(flag, holds)| holds.then_some(flag)).collect()
    }
}

impl Traits {
    /// What makes a cell unfit to stand on.
    pub const NO_FOOTING: Traits =
        Traits::SOLID.union(Traits::DEEP).union(Traits::HAZARD).union(Traits::TRAP);

    /// What keeps a cell off the way between the stairs.
    pub const UNSAFE: Traits = Traits::NO_FOOTING.union(Traits::FRAIL).union(Traits::STAIRS);
}
