//! The parameters of the built layouts and of the scenario.

use super::{Fitting, ItemKind, Length, Role, Tile, WayForms};
use crate::content::{Amount, Id, Number, Percent};
use crate::grid::{Pos, Rect, Size};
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
    /// No side shrinks to less than this, one wall included.
    #[serde(default = "Number::<3, 50>::fixed::<4>")]
    pub least_side: Number<3, 50>,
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
    /// The columns and the rows that a wing must share with an earlier one.
    #[serde(default = "Number::<1, 50>::fixed::<4>")]
    pub wing_overlap: Number<1, 50>,
    /// Of this many places for a wing, it takes the one that adds most to the outline.
    #[serde(default = "Number::<1, 8>::fixed::<4>")]
    pub wing_choices: Number<1, 8>,
    /// No room is sown within this many cells of the centre of another.
    #[serde(default = "Number::<2, 50>::fixed::<4>")]
    pub rooms_apart: Number<2, 50>,
    /// On a large map, the cells on each side of the middle line of the galleries that join districts.
    #[serde(default = "Number::<2, 10>::fixed::<2>")]
    pub gallery_margin: Number<2, 10>,
}

/// A layout that is run on part of the map, and mirrored. Later stages are not.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Symmetry {
    /// Which parts of the map are alike.
    pub mirror: Mirror,
    /// The width of a gallery between the halves. With none, rooms that meet there become one.
    #[serde(default)]
    pub gallery: Number<0, 9>,
    /// The chance that a room beside the gallery, or beside its own image, opens onto that. One
    /// always does.
    #[serde(default = "Percent::fixed::<100>")]
    pub joined: Percent,
}

/// A way to mirror a map.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Mirror {
    /// Its right half is the image of its left.
    LeftRight,
    /// Its bottom half is the image of its top.
    TopBottom,
    /// Its four quarters are alike.
    Both,
}

impl Mirror {
    /// The cell across from one, on a map of some size.
    pub(crate) fn image(self, pos: Pos, size: Size) -> Pos {
        let x = if self == Mirror::TopBottom { pos.x } else { size.width - 1 - pos.x };
        let y = if self == Mirror::LeftRight { pos.y } else { size.height - 1 - pos.y };
        Pos::new(x, y)
    }

    /// Of a cell and its images, the one nearest to the top left.
    pub(crate) fn fold(self, pos: Pos, size: Size) -> Pos {
        let image = self.image(pos, size);
        Pos::new(pos.x.min(image.x), pos.y.min(image.y))
    }

    /// The same for a rectangle.
    pub(crate) fn fold_rect(self, rect: Rect, size: Size) -> Rect {
        let image = self.image(rect.end - Pos::new(1, 1), size);
        let x = if self == Mirror::TopBottom { rect.min.x } else { rect.min.x.min(image.x) };
        let y = if self == Mirror::LeftRight { rect.min.y } else { rect.min.y.min(image.y) };
        Rect::new(Pos::new(x, y), rect.size())
    }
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
    /// The chance that a door is a wide one.
    pub wide_doors: Percent,
    /// The width of such a door.
    #[serde(default = "Amount::<2, 5>::between::<2, 3>")]
    pub wide_door_width: Amount<2, 5>,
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
    /// The chance that a level draws a written plot.
    #[serde(default = "Percent::fixed::<100>")]
    pub plotted: Percent,
    /// The chance that a level is peeled into zones, if it drew no written plot or none fitted.
    /// Otherwise it goes without. A level with an `exit_switch` never does.
    #[serde(default = "Percent::fixed::<100>")]
    pub peeled: Percent,
    /// What the ways of a written plot are made of. Left out, it has its defaults.
    #[serde(default)]
    pub ways: WayForms,
    /// How a written plot is fitted. Left out, it has its defaults.
    #[serde(default)]
    pub fitting: Fitting,
    /// How many zones a peeled level has to unlock, as far as the level has sectors for them.
    #[serde(default = "Amount::<0, 1000>::fixed::<2>")]
    pub zones: Amount<0, 1000>,
    /// A zone takes in neighbours until it has this many cells.
    #[serde(default = "Number::<0, 10_000>::fixed::<100>")]
    pub least_area: Number<0, 10_000>,
    /// After that, the chance of one more, again and again.
    #[serde(default)]
    pub grow: Number<0, 95>,
    /// The locks that zones are given.
    pub locks: Vec<Id<LockKind>>,
    /// How many zones open with a key. None with a wide gate does.
    #[serde(default = "Amount::<0, 1000>::fixed::<1>")]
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
    /// In caves, a gate may stand in a neck of up to this many cells.
    #[serde(default = "Number::<0, 5>::fixed::<3>")]
    pub widest_neck: Number<0, 5>,
    /// The fewest cells between such a neck and the next. Nearer ones make slivers of sectors.
    #[serde(default = "Number::<1, 20>::fixed::<4>")]
    pub necks_apart: Number<1, 20>,
    /// No further zone is made once the rest of the level is under this percentage of `least_area`.
    #[serde(default = "Number::<0, 1000>::fixed::<150>")]
    pub least_rest: Number<0, 1000>,
    /// A sector is taken for a zone only if what it cuts off is under one part in this many of the rest.
    #[serde(default = "Number::<1, 20>::fixed::<3>")]
    pub cut_off_parts: Number<1, 20>,
    /// The fewest cells of new ground on which an opener may be put.
    #[serde(default = "Number::<1, 200>::fixed::<3>")]
    pub least_ground: Number<1, 200>,
    /// Of this many cells, an opener takes the one furthest from its gate and from the stairs.
    #[serde(default = "Number::<1, 50>::fixed::<4>")]
    pub opener_choices: Number<1, 50>,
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
