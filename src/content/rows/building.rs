//! The parameters of the built layouts and of the scenario.

use super::{ItemKind, Length, Role, Tile};
use crate::content::{Amount, Id, Number, Percent};
use crate::grid::Size;
use schemars::JsonSchema;
use serde::Deserialize;

/// The BSP layout.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bsp {
    /// No split leaves less than this, walls included.
    pub least_leaf: Size,
    /// The chance that a leaf which could be split only once more is left whole.
    #[serde(default)]
    pub unsplit: Percent,
    /// The chance that a room fills its leaf.
    pub filled: Percent,
    /// Otherwise, each of its sides as a percentage of the leaf's.
    pub shrunk: Amount<1, 100>,
}

/// The growth layout.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Growth {
    /// How many rectangles make the outline.
    pub wings: Amount<1, 50>,
    /// The columns of each.
    pub wing_width: Length,
    /// The rows of each.
    pub wing_height: Length,
    /// One room is sown for this many cells of the outline.
    pub room_area: Number<9, 10_000>,
}

/// How the sectors of a built layout are joined.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Links {
    /// The chance that a link outside the spanning tree is put back.
    pub restored: Percent,
    /// The chance that a link is an open passage, which merges its sectors.
    pub passages: Percent,
    /// How many of the smallest dead ends are secret rooms, if the profile has secret doors.
    pub secret_rooms: Amount<1, 50>,
    /// The chance that a door is two or three cells wide.
    pub wide_doors: Percent,
    /// The width of a window.
    pub window_width: Amount<1, 20>,
    /// The least wall between two openings.
    pub pier: Number<1, 50>,
    /// After a wall's first door, the chance of a window at each step, over and over.
    pub windows: Vec<Percent>,
}

/// The scenario stage.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    /// How many zones there are to unlock, as far as the level has sectors for them.
    pub zones: Amount<0, 1000>,
    /// A zone takes in neighbours until it has this many cells.
    pub least_area: Number<0, 10_000>,
    /// After that, the chance of one more, again and again.
    #[serde(default)]
    pub grow: Number<0, 95>,
    /// The locks that zones are given.
    pub locks: Vec<Id<LockKind>>,
    /// How many zones open with a key. None with a wide gate does.
    pub keys: Amount<0, 1000>,
    /// The machines that may guard a key.
    pub hand_to: Option<Role>,
    /// The chance that one does.
    #[serde(default)]
    pub handed: Percent,
    /// The chance that a zone with no key is opened by defeating guards, and not by a switch.
    #[serde(default)]
    pub guarded: Percent,
    /// Whether a switch in the last zone opens a gate before the down stairs.
    #[serde(default)]
    pub exit_switch: bool,
    /// The lock of that gate, in place of one of `locks`.
    pub exit_lock: Option<Id<LockKind>>,
    /// The lock of wide doors within a zone. Without it they stand open.
    pub bulkhead: Option<Id<LockKind>>,
    /// How many windows are put in thin walls between zones.
    #[serde(default)]
    pub windows: Amount<0, 100>,
}

/// `[lock.NAME]`: gates and openers that share a name and a colour.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LockKind {
    /// The key.
    pub key: Id<ItemKind>,
    /// The gate that the key opens.
    pub door: Id<Tile>,
    /// The switch.
    pub switch: Id<Tile>,
    /// The switch, once it is worked.
    pub thrown: Id<Tile>,
    /// The gate that the switch opens.
    pub gate: Id<Tile>,
}
