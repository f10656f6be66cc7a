//! What is laid on a map: rooms, lakes, spreads and the autogenerators that scatter them.

use super::{Role, Tile, usual_weight};
use crate::content::{Amount, Bounded, Depths, Drawing, Id, Number, Percent, Themes, Weight};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A length in cells.
pub type Length = Amount<1, 200>;

/// `[room.NAME]`: one kind of room for accretion.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Room {
    /// How its floor is drawn.
    pub shape: Shape,
    /// Its floor, in place of the profile's.
    pub floor: Option<Id<Tile>>,
}

/// The ways to draw a room.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub enum Shape {
    /// A rectangle.
    Box {
        /// Columns.
        width: Length,
        /// Rows.
        height: Length,
    },
    /// One rectangle laid across another.
    Cross {
        /// The first one's columns.
        width: Length,
        /// The first one's rows.
        height: Length,
        /// The second one's columns.
        bar_width: Length,
        /// The second one's rows.
        bar_height: Length,
        /// Whether the two share a centre.
        #[serde(default)]
        centered: bool,
    },
    /// A disc, or with a hole a ring.
    Disc {
        /// Cells from the centre to the edge.
        radius: Amount<1, 100>,
        /// The radius of the rock left in the middle. It shrinks to leave a way round.
        hole: Option<Amount<0, 100>>,
    },
    /// Small discs, each centred on the edge of those before.
    Lumps {
        /// How many discs.
        count: Amount<1, 100>,
        /// The radius of each.
        radius: Amount<1, 20>,
    },
    /// The largest blob that an automaton leaves on a grid.
    Cave {
        /// The grid's columns.
        width: Length,
        /// The grid's rows.
        height: Length,
        /// The least part of the grid that the blob must fill, as a percentage.
        least: Percent,
        /// The automaton.
        automaton: Automaton,
    },
    /// A drawing in `.` and `#`, which is turned and mirrored.
    Map(Drawing),
}

/// A cellular automaton that turns noise into blobs.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Automaton {
    /// The percentage of cells that start as floor.
    pub fill: Percent,
    /// How many times the grid is smoothed.
    pub rounds: Number<0, 50>,
    /// Wall with at least this many floor neighbours, of eight, turns to floor.
    pub birth: Number<0, 9>,
    /// Floor with fewer than this many turns to wall.
    pub survival: Number<0, 9>,
}

/// `[lake.NAME]`: what a lake may be filled with.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Lake {
    /// The liquid.
    pub tile: Id<Tile>,
    /// A band of safe liquid round it.
    pub wreath: Option<Wreath>,
    /// The tile of the bridges that may cross it.
    pub bridge: Option<Id<Tile>>,
    /// Where it occurs.
    #[serde(default)]
    pub depth: Depths,
    /// The profiles that list one of these words draw it. The default is the pack's `theme`.
    #[serde(default)]
    pub theme: Themes,
    /// Its share among the lakes there.
    #[serde(default = "usual_weight")]
    pub weight: Weight,
}

/// The shore of a lake.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wreath {
    /// What it is made of.
    pub tile: Id<Tile>,
    /// How many cells wide it is.
    pub width: Number<0, 10>,
}

/// `[spread.NAME]`: a tile poured from one cell, like paint on an uneven floor.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Spread {
    /// What is poured.
    pub tile: Id<Tile>,
    /// The chance to reach each next cell at the first step. Over 100, the first steps are sure.
    pub chance: Number<0, 1000>,
    /// What the chance loses at each step.
    pub falloff: Number<1, 1000>,
    /// The cells that it can run over.
    #[serde(default = "CellClass::floor_alone")]
    pub over: Vec<CellClass>,
    /// A second spread, poured from the same cell.
    pub then: Option<Id<Spread>>,
}

impl Spread {
    /// The most spreads that may follow one.
    pub(crate) const LONGEST_CHAIN: usize = 16;
}

/// A class of cells that something can be put on.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, Serialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum CellClass {
    /// Plain, dry floor.
    #[default]
    Floor,
    /// Plain wall.
    Wall,
    /// Liquid that is safe to walk in.
    Shallows,
    /// Liquid that must be swum.
    Deep,
}

impl CellClass {
    fn floor_alone() -> Vec<CellClass> {
        vec![CellClass::Floor]
    }
}

/// `[autogenerator.NAME]`: a local feature, scattered over each level in its range.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Autogenerator {
    /// A tile to put on the chosen cell.
    pub tile: Option<Id<Tile>>,
    /// A spread to pour from the chosen cell, before any `tile`.
    pub spread: Option<Id<Spread>>,
    /// In place of those, a machine. It is built in the machines stage, and finds its own site.
    pub machine: Option<Role>,
    /// The cells to choose from. A wall must face open floor.
    #[serde(default)]
    pub on: CellClass,
    /// A tile that the chosen cell must have.
    pub within: Option<Id<Tile>>,
    /// Where it occurs.
    #[serde(default)]
    pub depth: Depths,
    /// The profiles that list one of these words draw it. The default is the pack's `theme`.
    #[serde(default)]
    pub theme: Themes,
    /// The chance that a level has any.
    #[serde(default = "Percent::fixed::<100>")]
    pub chance: Percent,
    /// How many a level then has.
    #[serde(default = "Amount::<0, 200>::fixed::<1>")]
    pub count: Amount<0, 200>,
    /// Rows with a lower number are placed first, and so lie beneath.
    #[serde(default)]
    pub order: Bounded<-1000, 1000>,
}
