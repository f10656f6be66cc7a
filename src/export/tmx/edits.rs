//! What follows from a designer's edits: wires, locks and machines keep up with what was moved.

use super::marks::Mark;
use crate::content::{Content, Cue};
use crate::grid::{By, Mask, Pos};
use crate::level::{
    Act, Item, ItemId, ItemSource, Level, MachineId, Monster, MonsterId, Stored, Trigger, Wire,
    WireId, WithIds, ZoneId,
};
use crate::rules;
use std::collections::{BTreeMap, BTreeSet};

/// What the object layers hold now.
pub(super) struct Edits {
    pub items: Vec<Placed<Item>>,
    pub monsters: Vec<Placed<Monster>>,
    /// Where the cells of moved gates and openers went.
    pub moves: BTreeMap<Pos, Pos>,
    /// Where items went, by their old ids, whose openers were moved.
    pub taken_along: BTreeMap<usize, Pos>,
}

/// An item or a monster.
pub(super) struct Placed<T> {
    pub thing: T,
    /// Its id when it was exported; none if it is new.
    pub was: Option<usize>,
}

impl Edits {
    /// Notes that a gate or an opener was moved by `offset`.
    pub fn follow(&mut self, mark: &Mark, offset: Pos) -> Result<(), String> {
        for &from in mark.cells.iter().filter(|_| offset != Pos::ZERO) {
            let to = from + offset;
            if let Some(other) = self.moves.insert(from, to).filter(|&other| other != to) {
                return Err(format!(
                    "{} was moved to {to}, and another object of that cell to {other}; keep them \
                     together",
                    mark.title()
                ));
            }
            self.taken_along.extend(mark.item.map(|item| (item, to)));
        }
        Ok(())
    }

    pub fn moved(&self, pos: Pos) -> Pos {
        self.moves.get(&pos).copied().unwrap_or(pos)
    }
}

pub(super) fn apply(
    mut edits: Edits,
    mut level: Stored,
    content: &Content,
) -> Result<Level, String> {
    let walked: BTreeMap<_, _> = (edits.monsters.iter())
        .filter_map(|placed| Some((level.monsters[placed.was?].at, placed.thing.at)))
        .collect();
    carry_items(&mut edits, &level, &walked, content)?;
    let moved_locks: Vec<_> = (0..level.locks.len())
        .filter(|&id| level.locks[id].cells.iter().any(|pos| edits.moves.contains_key(pos)))
        .collect();
    move_cells(&mut level, &edits, &walked);
    for monster in edits.monsters.iter_mut().map(|placed| &mut placed.thing) {
        monster.post = monster.post.map(|post| edits.moves.get(&post).copied().unwrap_or(post));
        monster.machine.take_if(|&mut machine| has_left(&level, machine, monster.at));
    }
    level.monsters = edits.monsters.iter().map(|placed| placed.thing).collect();
    replace_items(&mut level, &edits.items, content)?;

    let mut level = level.restore(content)?;
    level.hand_out_items(ItemId(0), MonsterId(0));
    for item in &mut level.items {
        if item.source == ItemSource::Carried && item.carrier.is_none() {
            item.source = ItemSource::Even;
        }
    }
    for lock in moved_locks {
        refit(&mut level, lock);
    }
    Ok(level)
}

/// An item that was not moved itself goes with its opener, or with the monster that carries it.
fn carry_items(
    edits: &mut Edits,
    level: &Stored,
    walked: &BTreeMap<Pos, Pos>,
    content: &Content,
) -> Result<(), String> {
    for Placed { thing: item, was } in &mut edits.items {
        let Some(id) = *was else { continue };
        let (old, opener) = (level.items[id].item.at, edits.taken_along.get(&id));
        let is_held = item.source == ItemSource::Carried || item.machine.is_some();
        let carries = |it: &Monster| is_held && it.at == old && content[it.kind].carries;
        if item.at == old {
            let carrier = walked.get(&old).filter(|_| level.monsters.iter().any(carries));
            item.at = *opener.or(carrier).unwrap_or(&old);
        } else if let Some(opener) = opener.filter(|&&opener| opener != item.at) {
            return Err(format!(
                "`{}` was moved to {}, and its opener to {opener}; keep them together",
                content[item.goods.kind].key(),
                item.at
            ));
        }
    }
    Ok(())
}

/// Moves cells in wires and locks. A machine gains the cells that its wires come to use.
fn move_cells(level: &mut Stored, edits: &Edits, walked: &BTreeMap<Pos, Pos>) {
    for wire in &mut level.wiring {
        let mut gained = Vec::new();
        let mut shift = |pos: &mut Pos, moves: &BTreeMap<Pos, Pos>| {
            if let Some(&to) = moves.get(pos).filter(|&to| to != pos) {
                *pos = to;
                gained.push(to);
            }
        };
        if let Trigger::On { cells, .. } | Trigger::Key { cells, .. } = &mut wire.trigger {
            cells.iter_mut().for_each(|pos| shift(pos, &edits.moves));
        }
        for act in &mut wire.acts {
            match act {
                Act::Change { cells, .. } => {
                    cells.iter_mut().for_each(|(pos, _)| shift(pos, &edits.moves))
                }
                Act::Cage { cells, .. } | Act::Gas { cells, .. } | Act::Ignite(cells) => {
                    cells.iter_mut().for_each(|pos| shift(pos, &edits.moves))
                }
                Act::Wake(cells) | Act::March(cells) => {
                    cells.iter_mut().for_each(|pos| shift(pos, walked))
                }
                Act::Say(_) | Act::Effect(_) => {}
            }
        }
        if let Some(machine) = wire.machine {
            level.machines[machine.0].cells.extend(gained);
        }
    }
    let locks = level.locks.iter_mut().flat_map(|lock| &mut lock.cells);
    locks.for_each(|pos| *pos = edits.moved(*pos));
}

fn has_left(level: &Stored, machine: MachineId, at: Pos) -> bool {
    level.machines.get(machine.0).is_some_and(|machine| !machine.cells.contains(&at))
}

/// Puts the items in place of the old ones, and renumbers all that names an item.
fn replace_items(
    level: &mut Stored,
    placed: &[Placed<Item>],
    content: &Content,
) -> Result<(), String> {
    let ids: BTreeMap<_, _> = placed
        .iter()
        .enumerate()
        .filter_map(|(id, placed)| Some((ItemId(placed.was?), ItemId(id))))
        .collect();
    for wire in &mut level.wiring {
        let Trigger::Key { key, cells } = &mut wire.trigger else { continue };
        let old = level.items[key.0].item;
        *key = *ids.get(key).ok_or_else(|| {
            format!(
                "`{}` was deleted from {}, and the lock at {} needs it; put it back, or give \
                 another item its `number`, {key}",
                content[old.goods.kind].key(),
                old.at,
                cells[0]
            )
        })?;
    }
    let (mut firsts, mut items) = (BTreeMap::new(), Vec::new());
    for (id, &Placed { thing: mut item, .. }) in placed.iter().enumerate() {
        if item.machine.is_some_and(|machine| has_left(level, machine, item.at)) {
            (item.machine, item.choice) = (None, None);
        }
        item.choice = item.choice.map(|group| *firsts.entry(group).or_insert(ItemId(id)));
        items.push(item.into());
    }
    level.items = items;
    drop_idle_wires(level);
    Ok(())
}

/// Takes out the wires that wait for an item to be lifted where none lies, and those that wait on
/// them.
fn drop_idle_wires(level: &mut Stored) {
    let stocked: BTreeSet<_> = level.items.iter().map(|item| item.item.at).collect();
    let (mut ids, mut kept): (Vec<Option<WireId>>, Vec<Wire>) = Default::default();
    for mut wire in std::mem::take(&mut level.wiring) {
        let renumber = |cause: &mut WireId| ids[cause.0].map(|id| *cause = id).is_some();
        let can_fire = match &mut wire.trigger {
            Trigger::On { cue: Cue::TakenFrom | Cue::ReturnedTo, cells } => {
                cells.iter().any(|pos| stocked.contains(pos))
            }
            Trigger::After { wire, .. } => renumber(wire),
            Trigger::All { wires } => wires.iter_mut().all(renumber),
            Trigger::On { .. } | Trigger::Key { .. } => true,
        };
        ids.push(can_fire.then_some(kept.next_id()));
        kept.extend(can_fire.then_some(wire));
    }
    level.wiring = kept;
    level.locks.iter_mut().for_each(|lock| lock.wire = lock.wire.and_then(|wire| ids[wire.0]));
}

/// Finds the far side of a gate that was moved. If it has none, the proof will say so.
fn refit(level: &mut Level, id: usize) {
    let (terrain, lock) = (&level.terrain, &level.locks[id]);
    let mut open = rules::passable(terrain);
    let is_earlier = |zone: Option<ZoneId>| lock.zone.is_none() || zone < lock.zone;
    let earlier = level.locks.iter().filter(|other| is_earlier(other.zone));
    open.extend(earlier.flat_map(|other| other.cells.iter().copied()));
    open -= &Mask::of(level.size(), lock.cells.iter().copied());
    let far = &open - &open.flood_from(level.up.beside(), By::Sides);
    let beside = lock.cells.iter().flat_map(|pos| pos.beside());
    let far_side: Vec<_> = beside.filter(|&pos| far.has(pos)).collect();
    let (lock, Some(&first)) = (&mut level.locks[id], far_side.first()) else { return };
    if !far.has(lock.behind) {
        lock.behind = first;
    }
    if !lock.far_side.is_empty() {
        lock.far_side = far_side;
    }
}
