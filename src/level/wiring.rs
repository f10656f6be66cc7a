//! Machines as they were built, and the wires that join their causes to their effects.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use super::{ItemId, MachineId, WireId, ZoneId};
use crate::content::{Cue, Effect, Id, MachineKind, Text, Tile};
use crate::grid::{Mask, Pos};
use serde::{Deserialize, Serialize};

/// A machine in its place.
#[derive(Clone, Debug)]
pub struct Machine {
    /// Its row.
    pub kind: Id<MachineKind>,
    /// The machine that sent for it.
    pub parent: Option<MachineId>,
    /// Its cells, which no other machine has.
    pub cells: Mask,
}

/// A rule, with its parts turned into cells and its dice rolled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wire {
    /// The machine that it belongs to.
    pub machine: Option<MachineId>,
    /// What fires it.
    #[serde(rename = "when")]
    pub trigger: Trigger,
    /// What it does.
    #[serde(rename = "then")]
    pub acts: Vec<Act>,
    /// Whether it fires every time, and not just the first.
    pub repeats: bool,
}

impl Wire {
    /// The cells where it is set off, and those that it works on.
    pub fn cells(&self) -> impl Iterator<Item = Pos> {
        self.trigger.cells().iter().copied().chain(self.acts.iter().flat_map(Act::cells))
    }

    /// Whether it is one that a machine could have made.
    pub(crate) fn is_sound(&self) -> bool {
        const LONGEST_WAIT: u32 = 10_000;
        let is_sound = |act: &Act| match act {
            Act::Change { cells, .. } => {
                cells.iter().all(|&(_, turns)| turns <= 100 * LONGEST_WAIT)
            }
            Act::Gas { volume, .. } => (0..=100_000).contains(volume),
            // The proof must be able to see every cell that a wire changes.
            Act::Effect(effect) => !effect.touches_cells(),
            Act::Say(_) | Act::Cage { .. } | Act::Ignite(_) | Act::Wake(_) | Act::March(_) => true,
        };
        let has_cause = !self.trigger.cells().is_empty() || !self.trigger.causes().is_empty();
        let is_late = matches!(self.trigger, Trigger::After { turns, .. } if turns > LONGEST_WAIT);
        has_cause && !is_late && self.acts.iter().all(is_sound)
    }
}

/// What fires a wire.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    /// A cue at any of some cells.
    On {
        /// The cue.
        cue: Cue,
        /// The cells.
        cells: Vec<Pos>,
    },
    /// One item, used on any of some cells.
    Key {
        /// The item.
        key: ItemId,
        /// The cells.
        cells: Vec<Pos>,
    },
    /// Some turns after an earlier wire.
    After {
        /// The wire.
        wire: WireId,
        /// How many turns.
        turns: u32,
    },
    /// Once each of some earlier wires has fired.
    All {
        /// The wires.
        wires: Vec<WireId>,
    },
}

impl Trigger {
    /// The item that sets it off.
    pub(crate) fn key(&self) -> Option<ItemId> {
        if let Trigger::Key { key, .. } = *self { Some(key) } else { None }
    }

    /// Whether this cue at this cell sets it off.
    pub(crate) fn is_cued(&self, cue: Cue, at: Pos) -> bool {
        matches!(self, Trigger::On { cue: own, cells } if *own == cue && cells.contains(&at))
    }

    /// The wires that it waits on.
    pub(crate) fn causes(&self) -> &[WireId] {
        match self {
            Trigger::After { wire, .. } => std::slice::from_ref(wire),
            Trigger::All { wires } => wires,
            Trigger::On { .. } | Trigger::Key { .. } => &[],
        }
    }

    /// Where it is set off; nowhere, if it waits on other wires.
    pub fn cells(&self) -> &[Pos] {
        match self {
            Trigger::On { cells, .. } | Trigger::Key { cells, .. } => cells,
            Trigger::After { .. } | Trigger::All { .. } => &[],
        }
    }
}

/// An effect, aimed at cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    /// Tells the player.
    Say(Text),
    /// Lays a tile on each cell, after its own number of turns.
    Change {
        /// The tile.
        tile: Id<Tile>,
        /// Each cell, with its turns.
        cells: Vec<(Pos, u32)>,
    },
    /// Lays a tile on those of the cells that still hold an item.
    Cage {
        /// The tile.
        tile: Id<Tile>,
        /// The cells.
        cells: Vec<Pos>,
    },
    /// Sets these cells alight.
    Ignite(Vec<Pos>),
    /// Lets out a gas.
    Gas {
        /// The gas.
        tile: Id<Tile>,
        /// About how many cells it could fill, from each vent.
        volume: i32,
        /// The vents.
        cells: Vec<Pos>,
    },
    /// Brings out or rouses the monsters that began on these cells.
    Wake(Vec<Pos>),
    /// Moves the guardians that began on these cells.
    March(Vec<Pos>),
    /// An effect on creatures, whose dice are rolled when it happens.
    Effect(Effect),
}

impl Act {
    /// The tile that it makes.
    pub fn tile(&self) -> Option<Id<Tile>> {
        match *self {
            Act::Change { tile, .. } | Act::Cage { tile, .. } | Act::Gas { tile, .. } => Some(tile),
            Act::Say(_) | Act::Ignite(_) | Act::Wake(_) | Act::March(_) | Act::Effect(_) => None,
        }
    }

    /// The cells that it works on directly.
    pub fn cells(&self) -> impl Iterator<Item = Pos> {
        let (timed, plain): (&[_], &[_]) = match self {
            Act::Change { cells, .. } => (cells, &[]),
            Act::Cage { cells, .. }
            | Act::Ignite(cells)
            | Act::Gas { cells, .. }
            | Act::Wake(cells)
            | Act::March(cells) => (&[], cells),
            Act::Say(_) | Act::Effect(_) => (&[], &[]),
        };
        timed.iter().map(|&(pos, _)| pos).chain(plain.iter().copied())
    }
}

/// A promise that one cell cannot be reached while some others are shut.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lock {
    /// The cells that shut it in.
    pub cells: Vec<Pos>,
    /// The cell.
    pub behind: Pos,
    /// The zone that it shuts, if it is the scenario's.
    pub zone: Option<ZoneId>,
    /// Whether it holds even with the gates of later zones open.
    pub holds_alone: bool,
    /// Cells from which it opens at a push.
    pub far_side: Vec<Pos>,
    /// Its wire, whose last act such a push performs.
    pub wire: Option<WireId>,
}

impl Lock {
    /// A lock of no zone, which opens only by its opener.
    pub(crate) fn new(cells: Vec<Pos>, behind: Pos) -> Lock {
        Lock { cells, behind, zone: None, holds_alone: true, far_side: Vec::new(), wire: None }
    }
}
