//! Cues: the things that happen at a cell, and that tiles and machines can answer.

use super::Mechanic;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Something that happens at a cell.
#[derive(
    Clone, Copy, Debug, Deserialize, JsonSchema, Serialize, PartialEq, Eq, PartialOrd, Ord,
)]
#[cfg_attr(test, derive(strum::VariantArray))]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    /// A creature comes in, on foot or not.
    Entered,
    /// A creature steps on it, or an item lands on it.
    Pressed,
    /// A creature walks into it while it is solid, or a thrown item strikes it.
    Bumped,
    /// An item is lifted from it.
    TakenFrom,
    /// The item that was lifted is put back.
    ReturnedTo,
    /// Its key is used on it.
    Unlocked,
    /// It catches fire.
    Burned,
    /// A search sees through its disguise.
    Found,
    /// The last of the guards posted there is gone.
    Defeated,
    /// A guardian steps on it.
    Weighed,
}

/// All that the loader, the proof and the game need to know of a cue.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CueAccount {
    /// Whether walking onto the cell is enough to make it happen.
    pub is_underfoot: bool,
    /// Whether it is done to a lever, a plate or the like, which must therefore outlast other effects.
    pub needs_its_tile: bool,
    /// Whether it may never come about, with nothing lost.
    pub is_incidental: bool,
    /// Whether the player can make it happen as often as they like, with nothing in hand.
    pub comes_again: bool,
    /// What a host game must have for a machine's rule to wait on it.
    pub mechanic: Mechanic,
}

impl Cue {
    /// The one account of each cue.
    pub(crate) fn account(self) -> CueAccount {
        let needing = |mechanic| CueAccount {
            is_underfoot: false,
            needs_its_tile: false,
            is_incidental: false,
            comes_again: false,
            mechanic,
        };
        match self {
            Cue::Entered => {
                CueAccount { is_underfoot: true, comes_again: true, ..needing(Mechanic::Switches) }
            }
            Cue::Pressed => CueAccount {
                is_underfoot: true,
                needs_its_tile: true,
                comes_again: true,
                ..needing(Mechanic::Switches)
            },
            Cue::Bumped => CueAccount {
                comes_again: true,
                needs_its_tile: true,
                ..needing(Mechanic::Switches)
            },
            Cue::TakenFrom | Cue::ReturnedTo => needing(Mechanic::Traps),
            Cue::Unlocked => CueAccount { needs_its_tile: true, ..needing(Mechanic::Keys) },
            Cue::Burned => CueAccount { is_incidental: true, ..needing(Mechanic::Fire) },
            Cue::Found => CueAccount { needs_its_tile: true, ..needing(Mechanic::Searching) },
            Cue::Defeated | Cue::Weighed => needing(Mechanic::Creatures),
        }
    }
}
