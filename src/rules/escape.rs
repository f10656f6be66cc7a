//! The ways out of a pocket, for someone who cannot walk to the stairs: swimming, treading on traps,
//! and jumping down a pit.

use crate::content::{Mechanic, PackSettings, Traits};
use crate::grid::{Flood, Mask};
use crate::level::View;

/// The traits that every pit has.
const PIT: Traits = Traits::FALLS.union(Traits::HAZARD);

/// Whether someone who steps into a cell with these traits falls to the depth below.
pub(crate) fn is_pit(traits: Traits) -> bool {
    traits.contains(PIT)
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
            pits: view.having(Traits::FALLS) & &hazards,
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
