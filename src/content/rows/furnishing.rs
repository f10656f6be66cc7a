//! Furnishings: what a room is for, and so what stands in it.

use super::{Tile, usual_weight};
use crate::content::{Amount, Bounded, Depths, Id, Percent, Themes, Weight};
use schemars::JsonSchema;
use serde::Deserialize;

/// `[furnishing.NAME]`: what a room is for, such as a barracks or a chapel. A profile's `furnished`
/// says how many of its rooms draw one.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Furnishing {
    /// Where it occurs.
    #[serde(default)]
    pub depth: Depths,
    /// The profiles that list one of these words draw it. The default is the pack's `theme`.
    #[serde(default)]
    pub theme: Themes,
    /// Its share among those that suit a room. Each use on a level makes it rarer there.
    #[serde(default = "usual_weight")]
    pub weight: Weight,
    /// The number of floor cells in a room that it suits. The default is any.
    pub size: Option<Amount<1, 100_000>>,
    /// What it furnishes.
    #[serde(default)]
    pub site: Furnished,
    /// What is laid, in order.
    pub pieces: Vec<Piece>,
}

/// What a furnishing is for.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, serde::Serialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Furnished {
    /// One room.
    #[default]
    Room,
    /// All the floor of a level that is under three cells wide.
    Corridors,
    /// The gallery of a mirrored layout.
    Gallery,
}

/// One kind of thing in a furnished room. What would block a way is left out.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    /// What it is.
    pub tile: Id<Tile>,
    /// Where it goes.
    #[serde(default)]
    pub at: Pattern,
    /// It takes only each so many of those cells, or of those rows, counted from the room's middle.
    #[serde(default = "Bounded::<1, 20>::of::<1>")]
    pub every: Bounded<1, 20>,
    /// The chance that each cell gets one.
    #[serde(default = "Percent::fixed::<100>")]
    pub chance: Percent,
    /// In place of that, how many of the cells do.
    pub count: Option<Amount<0, 200>>,
}

/// Some cells of a room. Its length is the longer of its two sides.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, serde::Serialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    /// All its floor.
    #[default]
    Floor,
    /// The floor along its walls.
    Edge,
    /// The floor in its corners.
    Corners,
    /// All its floor but the edge.
    Inside,
    /// The floor one step in from the edge.
    Ring,
    /// The floor within that ring.
    Heart,
    /// Its one middle cell.
    Middle,
    /// The line down the middle of its length, short of the edge.
    Aisle,
    /// The cell at the end of that line which is further from the middle of the map.
    Head,
    /// Lines across it, but for the aisle and the edge.
    Rows,
    /// Where the lines of a lattice cross, short of the edge.
    Grid,
    /// In the walls themselves.
    Walls,
}
