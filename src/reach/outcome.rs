//! What some deeds finally do to the terrain.

use super::{DeedId, Fault, FaultKind, Scope};
use crate::content::{Id, Tile, Traits};
use crate::grid::{Mask, Pos};
use crate::level::{Act, Level};
use crate::rules::{self, FireReach};

/// All that happens once each of some deeds has been done.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// Those deeds.
    pub needs: Vec<DeedId>,
    /// The cells that must become walkable.
    pub opens: Vec<Pos>,
    /// The turns until the last of those has opened, and all that waits on this has been told.
    pub delay: u32,
    /// The cells that may become unwalkable for good.
    pub blocks: Vec<Pos>,
    /// Cells that end up fit to swim in, or as traps.
    pub(super) wades: Vec<Pos>,
    /// Cells that end up as pits.
    pub(super) pits: Vec<Pos>,
    /// Cells that cannot be walked or swum from some turn on, if only for a while.
    pub(super) deadlines: Vec<(Pos, u32)>,
    changes: Vec<CellChange>,
}

/// What happens to which cell, and when.
#[derive(Clone, Copy, Debug)]
struct CellChange {
    at: Pos,
    turn: u32,
    kind: ChangeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ChangeKind {
    Lay(Id<Tile>),
    Burn,
}

impl Outcome {
    pub(super) fn needing(needs: Vec<DeedId>) -> Outcome {
        Outcome { needs, ..Outcome::default() }
    }

    /// Notes what an act does to the terrain, if its wire fires on `turn`.
    pub(super) fn add(&mut self, level: &Level, scope: Scope, act: &Act, turn: u32) {
        match act {
            Act::Change { tile, cells } => {
                let kind = ChangeKind::Lay(*tile);
                let change =
                    |&(at, delay): &(Pos, u32)| CellChange { at, turn: turn + delay, kind };
                self.changes.extend(cells.iter().map(change));
            }
            Act::Ignite(sparks) => self.ignite(level, scope, sparks, turn),
            // A cage covers only prizes, and gas passes.
            Act::Cage { .. } | Act::Gas { .. } => {}
            // These change no cell: see `Wire::is_sound`.
            Act::Say(_) | Act::Wake(_) | Act::March(_) | Act::Effect(_) => {}
        }
    }

    /// Notes a fire that is lit on `turn`.
    pub(super) fn ignite(&mut self, level: &Level, scope: Scope, sparks: &[Pos], turn: u32) {
        let fire = rules::fire_reach(level.terrain.view(scope.window), sparks);
        let burn = |at| CellChange { at, turn, kind: ChangeKind::Burn };
        self.changes.extend(fire.must_burn.cells().map(burn));
        self.blocks.extend((frail_bridges_in_reach(level, &fire) - &fire.must_burn).cells());
    }

    /// Plays each cell's changes in order, and notes how it ends.
    pub(super) fn settle(&mut self, level: &Level) -> Result<(), Fault> {
        let mut changes = std::mem::take(&mut self.changes);
        changes.sort_by_key(|change| (change.at.x, change.at.y, change.turn));
        for of_one_cell in changes.chunk_by(|a, b| a.at == b.at) {
            self.settle_cell(level, of_one_cell)?;
        }
        self.changes = changes;
        Ok(())
    }

    fn settle_cell(&mut self, level: &Level, changes: &[CellChange]) -> Result<(), Fault> {
        let content = level.content();
        let at = changes[0].at;
        let last = changes[changes.len() - 1];
        let mut cell = *level.terrain.cell(at);
        let before = cell.traits();
        let mut was_ever_open = false;
        for change in changes {
            cell = match change.kind {
                ChangeKind::Lay(tile) => rules::laid(content, cell, tile),
                ChangeKind::Burn => rules::burnt(content, cell),
            };
            was_ever_open |= !cell.traits().contains(Traits::SOLID);
            if cell.traits().intersects(Traits::SOLID | Traits::HAZARD) {
                self.deadlines.push((at, change.turn));
            }
        }
        let after = cell.traits();
        let shuts_again = was_ever_open && (before & after).contains(Traits::SOLID);
        if shuts_again {
            return Err(FaultKind::Stranded.at(at));
        }
        if after.contains(Traits::FALLS) && level.down.is_none() {
            return Err(FaultKind::NothingBelow.at(at));
        }

        if is_walkable(after) {
            if !is_walkable(before) {
                self.opens.push(at);
                self.delay = self.delay.max(last.turn);
            }
            return Ok(());
        }
        // A walkable tile that could not be laid now may be, once another outcome has opened the cell.
        let lays_walkable =
            matches!(last.kind, ChangeKind::Lay(tile) if is_walkable(content[tile].traits));
        if !lays_walkable {
            self.blocks.push(at);
        }
        if !after.intersects(Traits::SOLID | Traits::HAZARD) {
            self.wades.push(at);
        }
        if rules::is_pit(after) {
            self.pits.push(at);
        }
        Ok(())
    }

    /// The turn on which a fire that must get to one of some cells is lit.
    pub(super) fn turn_of_burning(&self, cells: &[Pos]) -> Option<u32> {
        let burns =
            |change: &&CellChange| change.kind == ChangeKind::Burn && cells.contains(&change.at);
        self.changes.iter().find(burns).map(|change| change.turn)
    }

    /// Whether fire is all that it changes the terrain by.
    pub(super) fn only_burns(&self) -> bool {
        self.changes.iter().all(|change| change.kind == ChangeKind::Burn)
    }

    /// Whether it lays a tile on a cell, or burns it.
    pub(super) fn changes(&self, pos: Pos) -> bool {
        self.changes.iter().any(|change| change.at == pos)
    }
}

/// The bridges that a fire may burn.
pub(super) fn frail_bridges_in_reach(level: &Level, fire: &FireReach) -> Mask {
    fire.may_burn.filter(|pos| level.terrain.is(pos, Traits::FRAIL))
}

/// As [`rules::open_ground`], for one cell.
pub(super) fn is_walkable(traits: Traits) -> bool {
    !traits.intersects(Traits::UNSAFE - Traits::FRAIL) || traits.contains(Traits::SECRET)
}
