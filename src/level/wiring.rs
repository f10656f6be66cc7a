//! Machines as they were built, and the wires that join their causes to their effects.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use super::{ItemId, MachineId, WireId, ZoneId};
use crate::content::{Cue, Effect, Id, MachineKind, Text, Tile};
use crate::grid::{Mask, Pos};
use schemars::JsonSchema;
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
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
    /// How it depends on other wires, and they on it.
    #[serde(flatten)]
    pub logic: Logic,
}

/// A wire's bearing on other wires. All the wires of one cue are judged before any of them fires.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Logic {
    /// It fires only if all of these have fired.
    #[serde(default, rename = "if", skip_serializing_if = "Vec::is_empty")]
    pub if_fired: Vec<WireId>,
    /// It fires only if none of these has.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unless: Vec<WireId>,
    /// Once it fires, these count as not having fired.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resets: Vec<WireId>,
}

impl Logic {
    /// Whether it names no wire.
    pub fn is_empty(&self) -> bool {
        self.if_fired.is_empty() && self.unless.is_empty() && self.resets.is_empty()
    }

    /// Every wire that it names.
    pub(crate) fn wires(&self) -> impl Iterator<Item = WireId> {
        self.if_fired.iter().chain(&self.unless).chain(&self.resets).copied()
    }
}

impl Wire {
    /// A wire that fires once, whatever others do.
    pub fn new(machine: Option<MachineId>, trigger: Trigger, acts: Vec<Act>) -> Wire {
        Wire { machine, trigger, acts, repeats: false, logic: Logic::default() }
    }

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
        let can_fire = match &self.trigger {
            Trigger::After { turns, .. } => *turns <= LONGEST_WAIT,
            Trigger::Every { turns, .. } => (1..=LONGEST_WAIT).contains(turns),
            Trigger::Use { items, .. } => !items.is_empty(),
            Trigger::On { .. } | Trigger::Key { .. } | Trigger::All { .. } => true,
        };
        has_cause && can_fire && self.acts.iter().all(is_sound)
    }
}

/// What fires a wire.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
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
    /// Any one of some items, used on any of some cells.
    Use {
        /// The items.
        items: Vec<ItemId>,
        /// The cells.
        cells: Vec<Pos>,
        /// Whether the item is a tool that the player keeps, and not a key that is spent.
        is_kept: bool,
    },
    /// The level's clock.
    Every {
        /// The turns from one firing to the next.
        turns: u32,
        /// Where its effects fall.
        at: Pos,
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
    /// The items that set it off, any one of them.
    pub(crate) fn keys(&self) -> &[ItemId] {
        match self {
            Trigger::Key { key, .. } => std::slice::from_ref(key),
            Trigger::Use { items, .. } => items,
            Trigger::On { .. }
            | Trigger::Every { .. }
            | Trigger::After { .. }
            | Trigger::All { .. } => &[],
        }
    }

    /// Whether the item that sets it off stays with the player.
    pub(crate) fn keeps_its_key(&self) -> bool {
        matches!(self, Trigger::Use { is_kept: true, .. })
    }

    /// The cue that sets it off.
    pub(crate) fn cue(&self) -> Option<Cue> {
        if let Trigger::On { cue, .. } = *self { Some(cue) } else { None }
    }

    /// Whether walking onto one of its cells sets it off.
    pub(crate) fn is_underfoot(&self) -> bool {
        self.cue().is_some_and(|cue| cue.account().is_underfoot)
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
            Trigger::On { .. }
            | Trigger::Key { .. }
            | Trigger::Use { .. }
            | Trigger::Every { .. } => &[],
        }
    }

    /// Where it is set off; nowhere, if it waits on other wires.
    pub fn cells(&self) -> &[Pos] {
        match self {
            Trigger::On { cells, .. } | Trigger::Key { cells, .. } | Trigger::Use { cells, .. } => {
                cells
            }
            Trigger::Every { at, .. } => std::slice::from_ref(at),
            Trigger::After { .. } | Trigger::All { .. } => &[],
        }
    }
}

/// An effect, aimed at cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Lock {
    /// The cells that shut it in.
    pub cells: Vec<Pos>,
    /// The cell.
    pub behind: Pos,
    /// The zone that it shuts, if it is the scenario's.
    pub zone: Option<ZoneId>,
    /// Whether it holds even with the gates of later zones open.
    pub holds_alone: bool,
    /// For a gate in a cycle, the cell before it. Its promise is then that this cannot be reached from
    /// `behind` while it and the `other_ways` are shut.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<Pos>,
    /// For a gate in a cycle, the cells of the plot's other ways into what lies behind it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_ways: Vec<Pos>,
    /// Cells from which it opens at a push.
    pub far_side: Vec<Pos>,
    /// Its wire, whose last act such a push performs.
    pub wire: Option<WireId>,
}

impl Lock {
    /// A gate that is listed only for the sake of its far side. Nothing lies behind it but itself.
    pub(crate) fn without_promise(cells: Vec<Pos>) -> Lock {
        let behind = cells[0];
        Lock { holds_alone: false, ..Lock::new(cells, behind) }
    }

    /// Whether anything is said to lie behind it.
    pub(crate) fn makes_a_promise(&self) -> bool {
        !self.cells.contains(&self.behind)
    }

    /// A lock of no zone, which opens only by its opener.
    pub(crate) fn new(cells: Vec<Pos>, behind: Pos) -> Lock {
        Lock {
            cells,
            behind,
            zone: None,
            holds_alone: true,
            before: None,
            other_ways: Vec::new(),
            far_side: Vec::new(),
            wire: None,
        }
    }
}

/// A solid cell that can be passed in one direction: a ledge, or a valve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct OneWay {
    /// The cell.
    pub at: Pos,
    /// The cell from which it is walked into. From any other, it is a wall.
    pub from: Pos,
    /// Where that carries the player.
    pub to: Pos,
}
