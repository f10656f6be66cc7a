//! Machines as they were built, and the wires that join their causes to their effects.

use crate::content::{Cue, Id, MachineKind, State, Text, Tile};
use crate::grid::{Mask, Pos};

/// A machine in its place. Its id is its place in the level's list.
#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    /// Its row.
    pub kind: Id<MachineKind>,
    /// The machine that sent for it.
    pub parent: Option<usize>,
    /// Its cells, which no other machine has.
    pub cells: Mask,
}

/// A rule, with its parts turned into cells and its dice rolled.
#[derive(Clone, Debug, PartialEq)]
pub struct Wire {
    /// The machine that it belongs to.
    pub machine: Option<usize>,
    /// What fires it.
    pub trigger: Trigger,
    /// What it does.
    pub acts: Vec<Act>,
    /// Whether it fires every time, and not just the first.
    pub repeats: bool,
}

/// What fires a wire. Other wires are named by their places in the level's list.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Trigger {
    /// A cue at any of some cells.
    On { cue: Cue, cells: Vec<Pos> },
    /// One item, used on any of some cells.
    Key { key: usize, cells: Vec<Pos> },
    /// Some turns after an earlier wire.
    After { wire: usize, turns: u32 },
    /// Once each of some earlier wires has fired.
    All { wires: Vec<usize> },
}

impl Trigger {
    /// Where it is set off; nowhere, if it waits on other wires.
    pub fn cells(&self) -> &[Pos] {
        match self {
            Trigger::On { cells, .. } | Trigger::Key { cells, .. } => cells,
            Trigger::After { .. } | Trigger::All { .. } => &[],
        }
    }
}

/// An effect, aimed at cells.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Act {
    Say(Text),
    /// Lays a tile on each cell, after its own number of turns.
    Change {
        tile: Id<Tile>,
        cells: Vec<(Pos, u32)>,
    },
    /// Lays a tile on those of the cells that still hold an item.
    Cage {
        tile: Id<Tile>,
        cells: Vec<Pos>,
    },
    Ignite(Vec<Pos>),
    Gas {
        tile: Id<Tile>,
        volume: i32,
        cells: Vec<Pos>,
    },
    Wake(Vec<Pos>),
    Harm(i32),
    Heal(i32),
    Give {
        state: Id<State>,
        turns: i32,
    },
    /// To a safe cell at least this far away.
    Teleport(i32),
}

impl Act {
    /// The tile that it makes.
    pub fn tile(&self) -> Option<Id<Tile>> {
        match *self {
            Act::Change { tile, .. } | Act::Cage { tile, .. } | Act::Gas { tile, .. } => Some(tile),
            _ => None,
        }
    }

    /// The cells that it works on directly.
    pub fn cells(&self) -> impl Iterator<Item = Pos> {
        let (timed, plain): (&[_], &[_]) = match self {
            Act::Change { cells, .. } => (cells, &[]),
            Act::Cage { cells, .. }
            | Act::Ignite(cells)
            | Act::Gas { cells, .. }
            | Act::Wake(cells) => (&[], cells),
            _ => (&[], &[]),
        };
        timed.iter().map(|&(pos, _)| pos).chain(plain.iter().copied())
    }
}

/// A promise that one cell cannot be reached while some others are shut.
#[derive(Clone, Debug, PartialEq)]
pub struct Lock {
    /// The cells that shut it in.
    pub cells: Vec<Pos>,
    /// The cell.
    pub behind: Pos,
    /// The zone that it shuts, if it is the scenario's.
    pub zone: Option<usize>,
    /// Whether it holds even with the gates of later zones open.
    pub holds_alone: bool,
    /// Cells from which it opens at a push.
    pub far_side: Vec<Pos>,
    /// Its wire, whose last act such a push performs.
    pub wire: Option<usize>,
}

impl Lock {
    /// A lock of no zone, which opens only by its opener.
    pub fn new(cells: Vec<Pos>, behind: Pos) -> Lock {
        Lock { cells, behind, zone: None, holds_alone: true, far_side: Vec::new(), wire: None }
    }
}
