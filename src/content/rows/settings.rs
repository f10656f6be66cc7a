//! The tables that stand once in a pack.

use super::Tile;
use crate::content::{Amount, Bounded, Color, Glyph, Id, Light, Number, Percent, Text};
use crate::grid::Size;
use serde::Deserialize;

/// `[pack]`: what the pack is, and how large.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PackSettings {
    /// What players call it.
    pub title: Text,
    /// How many levels deep it goes.
    pub depths: Bounded<1, 255>,
    /// The usual size of a map. Counts in the other tables are for a map of this size.
    pub size: Size,
    /// The smallest map that its rooms and machines fit.
    pub least_size: Size,
    /// The tile that shows where something burns. Without one there is no fire.
    pub flame: Option<Id<Tile>>,
}

impl PackSettings {
    /// The deepest level.
    pub fn last_depth(&self) -> u8 {
        self.depths.0 as u8
    }
}

/// `[plan]`: what is settled for a whole run before any map is made.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlanSettings {
    /// The least distance between a level's two stairs, as a percentage of the map's width.
    pub stairs_apart: Number<0, 50>,
    /// The least nutrition that a run holds by each depth.
    #[serde(default)]
    pub food_floor: Number<0, 1_000_000>,
}

/// `[player]`: who walks the dungeon.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlayerSettings {
    /// How the player is drawn.
    pub glyph: Glyph,
    /// The glyph's colour.
    pub color: Color,
    /// The light that the player carries.
    pub light: Light,
    /// How many cells away the player can see.
    pub sight: Number<1, 200>,
    /// How many cells away a search finds hidden things.
    pub search_radius: Number<1, 30>,
    /// The chance each turn to notice a hidden thing in the next cell.
    pub notice: Percent,
    /// How much harm the player can take.
    pub health: Bounded<1, 100_000>,
    /// The turns that it takes to heal one point.
    pub heals_every: Bounded<1, 10_000>,
    /// The harm of falling one depth.
    pub fall_harm: Amount<0, 1000>,
    /// How many cells the player can throw.
    pub throw_range: Bounded<1, 50>,
}
