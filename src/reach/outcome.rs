//! What some deeds finally do to the terrain.

use super::{DeedId, Scope};
use crate::content::{Content, Id, Property, Tile, Traits};
use crate::grid::{Mask, Pos, Rect};
use crate::level::{Act, Cell, Level};
use crate::rules::{self, FireReach, Toll, is_open_ground};

/// All that happens once each of some deeds has been done.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// Those deeds.
    pub needs: Vec<DeedId>,
    /// The cells that must become walkable.
    pub opens: Vec<Pos>,
    /// The turns until the last of those has opened, and all that waits on this has been told.
    pub delay: u32,
    /// The cells that may become unwalkable for good, or stop being stands.
    pub blocks: Vec<Pos>,
    /// The bridges that its fire may burn.
    pub(super) scorches: Vec<Pos>,
    /// Cells that open or shut for a time, or that end as a secret door or a bridge that can burn.
    pub(super) fleeting: Vec<Pos>,
    /// Cells that end up fit to swim in, or as traps.
    pub(super) wades: Vec<Pos>,
    /// Cells that end up as pits.
    pub(super) pits: Vec<Pos>,
    pub(super) toll: Toll,
    changes: Vec<CellChange>,
}

/// What happens to which cell, and when.
#[derive(Clone, Copy, Debug)]
pub(super) struct CellChange {
    pub at: Pos,
    pub turn: u32,
    pub kind: ChangeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ChangeKind {
    Lay(Id<Tile>),
    Burn,
}

impl ChangeKind {
    /// A cell once this has happened to it.
    pub fn applied(self, content: &Content, cell: Cell) -> Cell {
        match self {
            ChangeKind::Lay(tile) => rules::laid(content, cell, tile),
            ChangeKind::Burn => rules::burnt(content, cell),
        }
    }
}

/// Adds the changes that an act must make, if its wire fires on `turn`. Gives the bridges that it may
/// burn, on which nothing is counted.
pub(super) fn add_changes(
    changes: &mut Vec<CellChange>,
    level: &Level,
    window: Rect,
    act: &Act,
    turn: u32,
) -> Vec<Pos> {
    match act {
        Act::Change { tile, cells } => {
            let kind = ChangeKind::Lay(*tile);
            changes.extend(cells.iter().map(|&(at, delay)| CellChange {
                at,
                turn: turn + delay,
                kind,
            }));
        }
        Act::Ignite(sparks) => {
            let fire = rules::fire_reach(level.terrain.view(window), sparks);
            let bridges = frail_bridges_in_reach(level, &fire);
            let burn = |at| CellChange { at, turn, kind: ChangeKind::Burn };
            changes.extend((fire.must_burn - &bridges).cells().map(burn));
            return bridges.list();
        }
        // A cage covers only prizes, and gas passes.
        Act::Cage { .. } | Act::Gas { .. } => {}
        // These change no cell: see `Wire::is_sound`.
        Act::Say(_) | Act::Wake(_) | Act::March(_) | Act::Effect(_) => {}
    }
    Vec::new()
}

impl Outcome {
    pub(super) fn needing(needs: Vec<DeedId>) -> Outcome {
        Outcome { needs, ..Outcome::default() }
    }

    /// Notes what an act does, if its wire fires on `turn`.
    pub(super) fn add(&mut self, level: &Level, scope: Scope, act: &Act, turn: u32) {
        self.toll.add_act(level, act, turn);
        let bridges = add_changes(&mut self.changes, level, scope.window, act, turn);
        self.scorches.extend(bridges);
    }

    /// The cells that it may make unwalkable for good.
    pub fn lost_cells(&self) -> impl Iterator<Item = Pos> {
        self.blocks.iter().chain(&self.scorches).copied()
    }

    /// Whether it may matter when it comes, or that it comes at all. If not, it only ever helps.
    pub(super) fn takes_away(&self) -> bool {
        !self.blocks.is_empty() || !self.fleeting.is_empty()
    }

    /// Plays each cell's changes in order, and notes how it ends.
    pub(super) fn settle(&mut self, level: &Level) {
        let mut changes = std::mem::take(&mut self.changes);
        changes.sort_by_key(|change| (change.at.x, change.at.y, change.turn));
        for of_one_cell in changes.chunk_by(|a, b| a.at == b.at) {
            self.settle_cell(level, of_one_cell);
        }
        self.changes = changes;
    }

    fn settle_cell(&mut self, level: &Level, changes: &[CellChange]) {
        let content = level.content();
        let at = changes[0].at;
        let last = changes[changes.len() - 1];
        let mut cell = *level.terrain.cell(at);
        let before = cell.traits();
        let mut is_ever_otherwise = false;
        for change in changes {
            cell = change.kind.applied(content, cell);
            let traits = cell.traits();
            is_ever_otherwise |= is_open_ground(traits) != is_open_ground(before)
                || (before - traits).contains(Traits::SOLID) && !is_open_ground(before);
        }
        let after = cell.traits();
        let is_as_before = is_open_ground(after) == is_open_ground(before)
            && (is_open_ground(after)
                || after.contains(Traits::SOLID)
                || !before.contains(Traits::SOLID));
        let is_worse_ground = is_open_ground(after) && (after - before).intersects(Traits::UNSAFE);
        if (is_ever_otherwise && is_as_before) || is_worse_ground {
            self.fleeting.push(at);
        }
        if is_open_ground(after) {
            if !is_open_ground(before) && !is_worse_ground {
                self.opens.push(at);
                self.delay = self.delay.max(last.turn);
            }
            return;
        }
        // A walkable tile that could not be laid now may be, once another outcome has opened the cell.
        let lays_walkable = changes.iter().all(|change| {
            matches!(change.kind, ChangeKind::Lay(tile) if is_open_ground(content[tile].traits))
        });
        let stays_a_stand = cell.tiles().any(|tile| content[tile].is(Property::Stand))
            && level.terrain.has_property(at, Property::Stand);
        if !lays_walkable && !stays_a_stand {
            self.blocks.push(at);
        }
        if !after.intersects(Traits::SOLID | Traits::HAZARD) {
            self.wades.push(at);
        }
        if rules::is_pit(content, &cell) {
            self.pits.push(at);
        }
    }

    /// A cell once all its changes are over.
    pub fn final_cell(&self, level: &Level, pos: Pos) -> Cell {
        let changes = self.changes.iter().filter(|change| change.at == pos);
        let before = *level.terrain.cell(pos);
        changes.fold(before, |cell, change| change.kind.applied(level.content(), cell))
    }

    /// The turn on which a fire that must get to one of some cells is lit.
    pub(super) fn turn_of_burning(&self, cells: &[Pos]) -> Option<u32> {
        let burns =
            |change: &&CellChange| change.kind == ChangeKind::Burn && cells.contains(&change.at);
        self.changes.iter().find(burns).map(|change| change.turn)
    }

    /// Whether it must burn any cell.
    pub(super) fn burns(&self) -> bool {
        self.changes.iter().any(|change| change.kind == ChangeKind::Burn)
    }

    /// The cells that it lays tiles on.
    pub(super) fn laid_cells(&self) -> impl Iterator<Item = Pos> {
        self.changes.iter().filter(|change| change.kind != ChangeKind::Burn).map(|change| change.at)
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
