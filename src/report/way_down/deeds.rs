//! What a player on the way down can do, and what that does to the ground.
//!
//! Waiting takes no steps, so all that follows from a deed comes at once. A change that opens a cell
//! always counts. One that shuts it counts if it is solid and instant, as a gate is; the proof has
//! seen to it that a flood or a slow door can be outrun.

use crate::content::{Cue, Property, Traits};
use crate::grid::{Mask, Pos, Rect};
use crate::level::{Act, Cell, ItemId, Level, Trigger, Wire, WireId, WithIds};
use crate::rules;
use std::collections::{BTreeMap, BTreeSet};

/// One thing that a player does, standing still.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Deed {
    Take(ItemId),
    /// Makes a cue happen at a cell: works a lever, treads on a plate, defeats guards.
    Cue(Cue, Pos),
    /// Uses an item that a wire waits for.
    Unlock(WireId),
    /// Pushes open, from its far side, the gate of a wire.
    Push(WireId),
}

/// All that has been done.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Progress {
    pub fired: BTreeSet<WireId>,
    taken: BTreeSet<ItemId>,
    spent: BTreeSet<ItemId>,
    /// The cells that are not as they were at first.
    pub changed: BTreeMap<Pos, Access>,
}

/// What a player can do at a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    Walk,
    /// Take from it, standing beside it.
    Reach,
    None,
}

/// A level's wires, as they bear on walking.
pub(super) struct Workings<'a> {
    pub level: &'a Level,
    pub end: Pos,
    /// Where one can walk at first, with the two ends.
    pub ground: Mask,
    /// For each wire, what it makes of each cell that it changes.
    changes: Vec<Vec<(Pos, Access)>>,
    /// For each cell, the wires that change it.
    changers: BTreeMap<Pos, Vec<WireId>>,
}

/// The deeds that may change some cells, and the wires and cells that those hang on.
#[derive(Default)]
pub(super) struct Bearing {
    pub wires: BTreeSet<WireId>,
    pub deeds: BTreeSet<Deed>,
    pub cells: BTreeSet<Pos>,
}

impl<'a> Workings<'a> {
    pub fn of(level: &'a Level, end: Pos) -> Workings<'a> {
        let mut ground = rules::safe_ground(&level.terrain);
        ground.extend([level.up, end]);
        let mut changes = Vec::with_capacity(level.wires.len());
        let mut changers: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (id, wire) in level.wires.with_ids() {
            let own: Vec<_> =
                wire.acts.iter().flat_map(|act| changes_of(level, wire, act)).collect();
            for &(pos, access) in &own {
                if access != first_access(level, pos) || !wire.logic.is_empty() {
                    changers.entry(pos).or_default().push(id);
                }
            }
            changes.push(own);
        }
        // A wire that puts a cell back as it was bears on it too.
        for (id, _) in level.wires.with_ids() {
            for (pos, _) in &changes[id.0] {
                if let Some(wires) = changers.get_mut(pos)
                    && !wires.contains(&id)
                {
                    wires.push(id);
                }
            }
        }
        Workings { level, end, ground, changes, changers }
    }

    /// The cells that a wire makes walkable, and that were not at first.
    pub fn opened_by(&self, wire: WireId) -> impl Iterator<Item = Pos> + Clone {
        let opened = self.changes[wire.0].iter().filter(|(_, access)| *access == Access::Walk);
        opened.map(|&(pos, _)| pos).filter(|&pos| !self.ground.has(pos))
    }

    pub fn changers(&self, pos: Pos) -> &[WireId] {
        self.changers.get(&pos).map_or(&[], Vec::as_slice)
    }

    fn access(&self, progress: &Progress, pos: Pos) -> Access {
        progress.changed.get(&pos).copied().unwrap_or_else(|| first_access(self.level, pos))
    }

    pub fn is_open(&self, progress: &Progress, pos: Pos) -> bool {
        pos == self.level.up || pos == self.end || self.access(progress, pos) == Access::Walk
    }

    /// Whether a cell is one that a one-way carries the player through.
    pub fn is_in_one_way(&self, pos: Pos) -> bool {
        self.level
            .one_ways
            .iter()
            .any(|way| pos != way.to && Rect::spanning(way.at, way.to).contains(pos))
    }

    /// All that bears on some cells, however indirectly.
    pub fn bearing_on(&self, cells: impl IntoIterator<Item = Pos>) -> Bearing {
        let mut bearing = Bearing::default();
        let mut pending = Vec::new();
        for pos in cells {
            self.add_cell(pos, &mut bearing, &mut pending);
        }
        while let Some(id) = pending.pop() {
            if bearing.wires.insert(id) {
                self.add_wire(id, &mut bearing, &mut pending);
            }
        }
        bearing
    }

    fn add_cell(&self, pos: Pos, bearing: &mut Bearing, pending: &mut Vec<WireId>) {
        if bearing.cells.insert(pos) {
            pending.extend(self.changers(pos));
        }
    }

    fn add_item(&self, item: ItemId, bearing: &mut Bearing, pending: &mut Vec<WireId>) {
        bearing.deeds.insert(Deed::Take(item));
        self.add_cell(self.level.items[item].at, bearing, pending);
    }

    fn add_wire(&self, id: WireId, bearing: &mut Bearing, pending: &mut Vec<WireId>) {
        let level = self.level;
        let wire = &level.wires[id];
        pending.extend(wire.trigger.causes().iter().copied().chain(wire.logic.wires()));
        let resetters =
            level.wires.with_ids().filter(|(_, other)| other.logic.resets.contains(&id));
        pending.extend(resetters.map(|(other, _)| other));
        if level.locks.iter().any(|lock| lock.wire == Some(id) && !lock.far_side.is_empty()) {
            bearing.deeds.insert(Deed::Push(id));
        }
        for &key in wire.trigger.keys() {
            bearing.deeds.insert(Deed::Unlock(id));
            self.add_item(key, bearing, pending);
        }
        let Trigger::On { cue, cells } = &wire.trigger else { return };
        match cue {
            Cue::Bumped | Cue::Entered | Cue::Pressed | Cue::Defeated | Cue::ReturnedTo => {
                bearing.deeds.extend(cells.iter().map(|&at| Deed::Cue(*cue, at)));
            }
            Cue::TakenFrom => {
                for (item, _) in level.items.with_ids().filter(|(_, item)| cells.contains(&item.at))
                {
                    self.add_item(item, bearing, pending);
                }
            }
            Cue::Unlocked | Cue::Burned => {
                pending.extend(cells.iter().flat_map(|&pos| self.changers(pos)));
            }
            // No sure way counts on a search or a guardian.
            Cue::Found | Cue::Weighed => {}
        }
    }

    /// The cells from which a deed may be done, at some time.
    pub fn stances(&self, deed: Deed) -> Vec<Pos> {
        let level = self.level;
        match deed {
            Deed::Take(item) => {
                level.items[item].at.beside().into_iter().chain([level.items[item].at]).collect()
            }
            Deed::Cue(Cue::ReturnedTo, at) => at.beside().into_iter().chain([at]).collect(),
            Deed::Cue(Cue::Bumped, at) => at.beside().into(),
            Deed::Cue(_, at) => vec![at],
            Deed::Unlock(wire) => {
                level.wires[wire].trigger.cells().iter().flat_map(|pos| pos.beside()).collect()
            }
            Deed::Push(wire) => {
                let locks = level.locks.iter().filter(|lock| lock.wire == Some(wire));
                locks.flat_map(|lock| lock.far_side.iter().copied()).collect()
            }
        }
    }

    /// Whether a deed can be done now from one of its [stances](Workings::stances).
    pub fn can_do(&self, deed: Deed, from: Pos, progress: &Progress) -> bool {
        let level = self.level;
        let is_at_hand = |at: Pos| at == from || self.access(progress, at) == Access::Reach;
        match deed {
            Deed::Take(item) => !progress.taken.contains(&item) && is_at_hand(level.items[item].at),
            Deed::Cue(Cue::ReturnedTo, at) => {
                is_at_hand(at) && progress.taken.iter().any(|&item| level.items[item].at == at)
            }
            Deed::Cue(Cue::Bumped, at) => {
                !self.is_open(progress, at) && !level.terrain.is_disguised(at)
            }
            Deed::Cue(..) => true,
            Deed::Unlock(wire) => {
                let cells = level.wires[wire].trigger.cells();
                let is_keyhole =
                    |&at: &Pos| from.beside().contains(&at) && !self.is_open(progress, at);
                !progress.fired.contains(&wire)
                    && self.can_fire(wire, progress)
                    && self.key_for(wire, progress).is_some()
                    && cells.iter().any(is_keyhole)
            }
            Deed::Push(wire) => self.opened_by(wire).any(|pos| !self.is_open(progress, pos)),
        }
    }

    fn key_for(&self, wire: WireId, progress: &Progress) -> Option<ItemId> {
        let mut keys = self.level.wires[wire].trigger.keys().iter().copied();
        keys.find(|key| progress.taken.contains(key) && !progress.spent.contains(key))
    }

    fn can_fire(&self, id: WireId, progress: &Progress) -> bool {
        rules::can_fire(&self.level.wires[id], id, |other| progress.fired.contains(&other))
    }

    /// Does a deed, and all that follows from it.
    pub fn perform(&self, deed: Deed, progress: &mut Progress) {
        let level = self.level;
        match deed {
            Deed::Take(item) => {
                progress.taken.insert(item);
                self.cue(Cue::TakenFrom, level.items[item].at, progress);
            }
            Deed::Cue(cue, at) => self.cue(cue, at, progress),
            Deed::Unlock(wire) => {
                let trigger = &level.wires[wire].trigger;
                if !trigger.keeps_its_key() {
                    progress.spent.extend(self.key_for(wire, progress));
                }
                self.fire(vec![wire], progress);
                self.cue(Cue::Unlocked, trigger.cells()[0], progress);
            }
            Deed::Push(wire) => {
                let wire = &level.wires[wire];
                for (pos, access) in
                    wire.acts.last().into_iter().flat_map(|act| changes_of(level, wire, act))
                {
                    self.change(pos, access, progress);
                }
            }
        }
    }

    fn cue(&self, cue: Cue, at: Pos, progress: &mut Progress) {
        let cued = self.level.wires.with_ids().filter(|(_, wire)| wire.trigger.is_cued(cue, at));
        let tripped = cued.map(|(id, _)| id).filter(|&id| self.can_fire(id, progress)).collect();
        self.fire(tripped, progress);
    }

    /// Fires some wires, and then those that wait on them. A wire waits only on earlier ones.
    fn fire(&self, mut fired_now: Vec<WireId>, progress: &mut Progress) {
        for &id in &fired_now {
            self.fire_one(id, progress);
        }
        let Some(first) = fired_now.first().copied() else { return };
        for (id, wire) in self.level.wires.with_ids().skip(first.0 + 1) {
            let causes = wire.trigger.causes();
            let is_alight = |&pos: &Pos| self.changers(pos).iter().any(|by| fired_now.contains(by));
            let is_due = if wire.trigger.cue() == Some(Cue::Burned) {
                wire.trigger.cells().iter().any(is_alight)
            } else {
                causes.iter().any(|cause| fired_now.contains(cause))
                    && causes.iter().all(|cause| progress.fired.contains(cause))
            };
            if is_due && self.can_fire(id, progress) {
                self.fire_one(id, progress);
                fired_now.push(id);
            }
        }
    }

    fn fire_one(&self, id: WireId, progress: &mut Progress) {
        progress.fired.insert(id);
        for reset in &self.level.wires[id].logic.resets {
            progress.fired.remove(reset);
        }
        for &(pos, access) in &self.changes[id.0] {
            self.change(pos, access, progress);
        }
    }

    fn change(&self, pos: Pos, access: Access, progress: &mut Progress) {
        if access == first_access(self.level, pos) {
            progress.changed.remove(&pos);
        } else {
            progress.changed.insert(pos, access);
        }
    }
}

/// What an act makes of the cells that it opens or shuts.
fn changes_of(level: &Level, wire: &Wire, act: &Act) -> Vec<(Pos, Access)> {
    let content = level.content();
    let is_late = matches!(wire.trigger, Trigger::After { turns: 1.., .. } | Trigger::Every { .. });
    let mut changes = Vec::new();
    match act {
        Act::Change { tile, cells } => {
            for &(pos, delay) in cells {
                let after = rules::laid(content, *level.terrain.cell(pos), *tile);
                let access = access_to(level, after);
                let is_gate = !is_late && delay == 0 && after.traits().contains(Traits::SOLID);
                if is_gate || access != Access::None {
                    changes.push((pos, access));
                }
            }
        }
        Act::Ignite(sparks) => {
            let machine = wire.machine.and_then(|machine| level.machines[machine].cells.bounds());
            let window = machine
                .map_or(level.size().rect(), |bounds| bounds.grown(1).within(level.size().rect()));
            for pos in rules::fire_reach(level.terrain.view(window), sparks).must_burn.cells() {
                let access = access_to(level, rules::burnt(content, *level.terrain.cell(pos)));
                if access != Access::None {
                    changes.push((pos, access));
                }
            }
        }
        Act::Say(_)
        | Act::Cage { .. }
        | Act::Gas { .. }
        | Act::Wake(_)
        | Act::March(_)
        | Act::Effect(_) => {}
    }
    changes
}

fn first_access(level: &Level, pos: Pos) -> Access {
    access_to(level, *level.terrain.cell(pos))
}

fn access_to(level: &Level, cell: Cell) -> Access {
    if !cell.traits().intersects(Traits::UNSAFE) {
        Access::Walk
    } else if cell.tiles().any(|tile| level.content()[tile].is(Property::Stand)) {
        Access::Reach
    } else {
        Access::None
    }
}
