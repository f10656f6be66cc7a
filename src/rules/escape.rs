//! The ways out of a pocket, for someone who cannot walk to the stairs: swimming, treading on traps,
//! and jumping down a pit.

use crate::content::{Content, Mechanic, PackSettings, Property, Traits};
use crate::grid::{Flood, Mask};
use crate::level::{Cell, View};

/// Whether someone who steps into a cell falls to the depth below. Its traits cannot tell: a pool that
/// does harm, and may burn away to a pit, has those of a pit.
pub(crate) fn is_pit(content: &Content, cell: &Cell) -> bool {
    cell.traits().contains(Traits::FALLS)
        && cell.tiles().any(|tile| content[tile].is(Property::Pit))
}

/// The cells of which [`is_pit`] holds.
pub(crate) fn pits(view: View) -> Mask {
    let terrain = view.terrain();
    let falls = view.having(Traits::FALLS);
    if falls.is_empty() {
        return falls;
    }
    let hazards = falls & &view.having(Traits::HAZARD);
    // Most levels have one kind, and cells are compared faster than their tiles are looked up.
    let is_pit = |cell: &Cell| is_pit(terrain.content(), cell);
    let usual = hazards.first().map(|pos| terrain.cell(pos)).filter(|cell| is_pit(cell));
    hazards.filter(|pos| Some(terrain.cell(pos)) == usual || is_pit(terrain.cell(pos)))
}

/// What no route counts on, but someone who is cut off may cross.
pub(crate) fn crossed_in_need(pack: &PackSettings) -> Traits {
    if pack.supports(Mechanic::Swimming) { Traits::TRAP | Traits::DEEP } else { Traits::TRAP }
}

/// The cells by which someone who is cut off can get away.
pub(crate) struct WaysOut {
    /// Those that can be walked, swum or risked.
    pub passable: Mask,
    /// Those that can be jumped down.
    pub pits: Mask,
}

impl WaysOut {
    /// The ways out as the terrain now is, for someone who can walk on `ground`.
    pub fn new(view: View, pack: &PackSettings, ground: &Mask) -> WaysOut {
        let hazards = view.having(Traits::HAZARD);
        WaysOut {
            passable: (view.having(crossed_in_need(pack)) - &hazards) | ground,
            pits: pits(view),
        }
    }

    /// Every cell from which one gets to `safety`, or to a pit.
    pub fn escapable(&self, pack: &PackSettings, safety: &Mask) -> Mask {
        let exits = if pack.supports(Mechanic::Falling) {
            self.pits.widened() | safety
        } else {
            safety.clone()
        };
        Flood::beyond(exits & &self.passable, &self.passable).into_reached()
    }
}
