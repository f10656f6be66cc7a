//! What follows from a designer's edits: wires, locks and machines keep up with what was moved.

use super::markers::Marker;
use crate::content::{Content, Cue, InputError};
use crate::export::error::refuse;
use crate::grid::{By, Mask, Pos};
use crate::level::{
    Act, Item, ItemId, ItemSource, Level, LevelPlot, Lock, MachineId, Monster, MonsterId, OneWay,
    Stored, Trigger, Wire, WireId, WithIds,
};
use crate::rules;
use std::collections::{BTreeMap, BTreeSet};

const KEEP_TOGETHER: &str = "keep them together";

/// Where some cells, or what stood on them, went.
type MovedCells = BTreeMap<Pos, Pos>;

/// What the object layers hold now.
pub(super) struct Edits {
    pub items: Vec<Placed<Item>>,
    monsters: Vec<Placed<Monster>>,
    /// Of the cells of gates and openers.
    moved_cells: MovedCells,
    /// Where the openers of items went, by the old ids of those items.
    moved_openers: BTreeMap<ItemId, Pos>,
}

/// An item or a monster.
pub(super) struct Placed<T> {
    pub thing: T,
    /// Its place in its list when it was exported; none if it is new.
    pub old_id: Option<usize>,
}

/// The exported level with the edits made to it.
pub(super) fn apply(
    mut edits: Edits,
    mut level: Stored,
    content: &Content,
) -> Result<Level, InputError> {
    let moved_monsters = edits.moved_monsters(&level);
    let is_moved = |lock: &Lock| lock.cells.iter().any(|pos| edits.moved_cells.contains_key(pos));
    let moved_locks: Vec<_> =
        (0..level.locks.len()).filter(|&nth| is_moved(&level.locks[nth])).collect();

    edits.take_items_along(&level, &moved_monsters, content)?;
    move_wires_and_locks(&mut level, &edits.moved_cells, &moved_monsters);
    move_one_ways(&mut level, &edits);
    move_plot(&mut level, &edits);
    replace_monsters(&mut level, &edits);
    renumber_keys(&mut level, &edits.items, content)?;
    replace_items(&mut level, &edits.items);
    drop_idle_wires(&mut level);

    let mut level = level.restore(content)?;
    level.hand_out_items(ItemId(0), MonsterId(0));
    for item in &mut level.items {
        if item.source == ItemSource::Carried && item.carrier.is_none() {
            item.source = ItemSource::Even;
        }
    }
    for lock in moved_locks {
        find_far_side(&mut level, lock);
    }
    Ok(level)
}

impl Edits {
    pub fn new(items: Vec<Placed<Item>>, monsters: Vec<Placed<Monster>>) -> Edits {
        Edits { items, monsters, moved_cells: MovedCells::new(), moved_openers: BTreeMap::new() }
    }

    /// Notes that a gate or an opener was moved by `offset`.
    pub fn move_marker(&mut self, marker: &Marker, offset: Pos) -> Result<(), InputError> {
        if offset == Pos::ZERO {
            return Ok(());
        }
        for &from in &marker.cells {
            let to = from + offset;
            if let Some(other) = self.moved_cells.insert(from, to)
                && other != to
            {
                let title = marker.title();
                let cause = format!(
                    "{title} was moved to {to}, and another object of that cell to {other}"
                );
                return refuse(cause, KEEP_TOGETHER);
            }
            if let Some(item) = marker.item {
                self.moved_openers.insert(item, to);
            }
        }
        Ok(())
    }

    pub fn moved(&self, pos: Pos) -> Pos {
        self.moved_cells.get(&pos).copied().unwrap_or(pos)
    }

    fn moved_monsters(&self, level: &Stored) -> MovedCells {
        let old_and_new =
            |placed: &Placed<Monster>| Some((level.monsters[placed.old_id?].at, placed.thing.at));
        self.monsters.iter().filter_map(old_and_new).collect()
    }

    /// An item that was not moved itself goes with its opener, or with the monster that carries it.
    fn take_items_along(
        &mut self,
        level: &Stored,
        moved_monsters: &MovedCells,
        content: &Content,
    ) -> Result<(), InputError> {
        let carriers = level.monsters.iter().filter(|monster| content[monster.kind].carries);
        let carrier_cells: BTreeSet<_> = carriers.map(|monster| monster.at).collect();
        for Placed { thing: item, old_id } in &mut self.items {
            let Some(old_id) = *old_id else { continue };
            let old_cell = level.items[old_id].item.at;
            let is_held = item.source == ItemSource::Carried || item.machine.is_some();
            match self.moved_openers.get(&ItemId(old_id)) {
                Some(&opener) if item.at == old_cell || item.at == opener => item.at = opener,
                Some(opener) => {
                    let name = content[item.goods.kind].key();
                    let cause =
                        format!("`{name}` was moved to {}, and its opener to {opener}", item.at);
                    return refuse(cause, KEEP_TOGETHER);
                }
                None if item.at == old_cell && is_held && carrier_cells.contains(&old_cell) => {
                    item.at = moved_monsters.get(&old_cell).copied().unwrap_or(old_cell);
                }
                None => {}
            }
        }
        Ok(())
    }
}

/// A machine gains the cells that its wires come to use.
fn move_wires_and_locks(level: &mut Stored, moved_cells: &MovedCells, moved_monsters: &MovedCells) {
    for wire in &mut level.wiring {
        let mut gained = Vec::new();
        if let Trigger::On { cells, .. } | Trigger::Key { cells, .. } | Trigger::Use { cells, .. } =
            &mut wire.trigger
        {
            gained.extend(move_all(cells, moved_cells));
        }
        for act in &mut wire.acts {
            gained.extend(match act {
                Act::Change { cells, .. } => {
                    move_all(cells.iter_mut().map(|(pos, _)| pos), moved_cells)
                }
                Act::Cage { cells, .. } | Act::Gas { cells, .. } | Act::Ignite(cells) => {
                    move_all(cells, moved_cells)
                }
                Act::Wake(cells) | Act::March(cells) => move_all(cells, moved_monsters),
                Act::Say(_) | Act::Effect(_) => Vec::new(),
            });
        }
        if let Some(machine) = wire.machine {
            level.machines[machine.0].cells.extend(gained);
        }
    }
    for lock in &mut level.locks {
        move_all(&mut lock.cells, moved_cells);
        move_all(&mut lock.other_ways, moved_cells);
    }
}

/// A one-way keeps its direction.
fn move_one_ways(level: &mut Stored, edits: &Edits) {
    for way in &mut level.one_ways {
        let offset = edits.moved(way.at) - way.at;
        *way = OneWay { at: way.at + offset, from: way.from + offset, to: way.to + offset };
    }
}

/// The plot goes on naming the cells of its gates, levers and keys.
fn move_plot(level: &mut Stored, edits: &Edits) {
    let Some(plot) = &mut level.plot else { return };
    for way in &mut plot.ways {
        move_all(&mut way.cells, &edits.moved_cells);
    }
    let props = edits.items.iter().filter(|placed| placed.thing.source == ItemSource::Prop);
    let old_and_new =
        |placed: &Placed<Item>| Some((level.items[placed.old_id?].item.at, placed.thing.at));
    let moved_props: MovedCells = props.filter_map(old_and_new).collect();
    for token in &mut plot.tokens {
        token.at = moved_props.get(&token.at).copied().unwrap_or(edits.moved(token.at));
    }
}

/// Moves those of some cells that have a move, and gives their new places.
fn move_all<'a>(cells: impl IntoIterator<Item = &'a mut Pos>, moves: &MovedCells) -> Vec<Pos> {
    let mut moved = Vec::new();
    for pos in cells {
        if let Some(&to) = moves.get(pos)
            && to != *pos
        {
            *pos = to;
            moved.push(to);
        }
    }
    moved
}

/// Whether something of a machine's is now outside it.
fn has_left(level: &Stored, machine: Option<MachineId>, at: Pos) -> bool {
    let machine = machine.and_then(|id| level.machines.get(id.0));
    machine.is_some_and(|machine| !machine.cells.contains(&at))
}

fn replace_monsters(level: &mut Stored, edits: &Edits) {
    level.monsters.clear();
    for &Placed { thing: mut monster, .. } in &edits.monsters {
        monster.post = monster.post.map(|post| edits.moved(post));
        if has_left(level, monster.machine, monster.at) {
            monster.machine = None;
        }
        level.monsters.push(monster);
    }
}

/// Has each lock name its key by the id that it has among `items`.
fn renumber_keys(
    level: &mut Stored,
    items: &[Placed<Item>],
    content: &Content,
) -> Result<(), InputError> {
    let old_and_new =
        |(id, placed): (usize, &Placed<Item>)| Some((ItemId(placed.old_id?), ItemId(id)));
    let new_ids: BTreeMap<_, _> = items.iter().enumerate().filter_map(old_and_new).collect();
    for wire in &mut level.wiring {
        let (keys, cells) = match &mut wire.trigger {
            Trigger::Key { key, cells } => (std::slice::from_mut(key), cells),
            Trigger::Use { items, cells, .. } => (items.as_mut_slice(), cells),
            Trigger::On { .. }
            | Trigger::Every { .. }
            | Trigger::After { .. }
            | Trigger::All { .. } => continue,
        };
        for key in keys {
            let Some(&new_id) = new_ids.get(key) else {
                let old = level.items[key.0].item;
                let name = content[old.goods.kind].key();
                return refuse(
                    format!(
                        "`{name}` was deleted from {}, and the lock at {} needs it",
                        old.at, cells[0]
                    ),
                    format!("put it back, or give another item its `number`, {key}"),
                );
            };
            *key = new_id;
        }
    }
    Ok(())
}

fn replace_items(level: &mut Stored, items: &[Placed<Item>]) {
    // A group to choose from is named by its first item.
    let mut firsts = BTreeMap::new();
    level.items.clear();
    for (id, &Placed { thing: mut item, .. }) in items.iter().enumerate() {
        if has_left(level, item.machine, item.at) {
            item.machine = None;
            item.choice = None;
        }
        if let Some(group) = item.choice {
            item.choice = Some(*firsts.entry(group).or_insert(ItemId(id)));
        }
        level.items.push(item.into());
    }
}

/// Takes out the wires that wait for an item to be lifted where none lies, and those that wait on
/// them.
fn drop_idle_wires(level: &mut Stored) {
    let item_cells: BTreeSet<_> = level.items.iter().map(|stored| stored.item.at).collect();
    let mut new_ids: Vec<Option<WireId>> = Vec::new();
    for wire in std::mem::take(&mut level.wiring) {
        if let Some(trigger) = renumbered(wire.trigger, &new_ids, &item_cells) {
            new_ids.push(Some(level.wiring.next_id()));
            level.wiring.push(Wire { trigger, ..wire });
        } else {
            new_ids.push(None);
        }
    }
    for lock in &mut level.locks {
        lock.wire = lock.wire.and_then(|wire| new_ids[wire.0]);
    }
    for Wire { logic, .. } in &mut level.wiring {
        for wires in [&mut logic.if_fired, &mut logic.unless, &mut logic.resets] {
            *wires = wires.iter().filter_map(|wire| new_ids[wire.0]).collect();
        }
    }
}

/// A trigger with the new ids of the wires that it waits on; none if it can no longer fire.
fn renumbered(
    trigger: Trigger,
    new_ids: &[Option<WireId>],
    item_cells: &BTreeSet<Pos>,
) -> Option<Trigger> {
    match trigger {
        Trigger::On { cue: Cue::TakenFrom | Cue::ReturnedTo, ref cells } => {
            cells.iter().any(|pos| item_cells.contains(pos)).then_some(trigger)
        }
        Trigger::On { .. } | Trigger::Key { .. } | Trigger::Use { .. } | Trigger::Every { .. } => {
            Some(trigger)
        }
        Trigger::After { wire, turns } => Some(Trigger::After { wire: new_ids[wire.0]?, turns }),
        Trigger::All { wires } => {
            let wires = wires.iter().map(|wire| new_ids[wire.0]).collect::<Option<_>>()?;
            Some(Trigger::All { wires })
        }
    }
}

/// Finds the far side of the `nth` lock, which was moved. If it has none, the proof will say so.
fn find_far_side(level: &mut Level, nth: usize) {
    let lock = &level.locks[nth];
    let mut open = rules::passable(&level.terrain);
    // The gates of a peeled chain open in turn. Those of a written plot may open in any order.
    let is_written = level.plot.as_ref().is_some_and(|plot| plot.name != LevelPlot::PEELED);
    let may_be_open = |other: &&Lock| is_written || lock.zone.is_none() || other.zone < lock.zone;
    open.extend(
        level.locks.iter().filter(may_be_open).flat_map(|other| other.cells.iter().copied()),
    );
    open.extend(level.one_ways.iter().map(|way| way.at));
    open -= &Mask::of(level.size(), lock.cells.iter().chain(&lock.other_ways).copied());
    let cut_off = &open - &open.flood_from(level.up.beside(), By::Sides);
    let beside = lock.cells.iter().flat_map(|pos| pos.beside());
    let (far_side, near_side): (Vec<_>, Vec<_>) =
        beside.filter(|&pos| open.has(pos)).partition(|&pos| cut_off.has(pos));

    let Some(&first) = far_side.first() else { return };
    let lock = &mut level.locks[nth];
    if !cut_off.has(lock.behind) {
        lock.behind = first;
    }
    if lock.before.is_some_and(|before| cut_off.has(before) || lock.cells.contains(&before)) {
        lock.before = near_side.first().copied();
    }
    if !lock.far_side.is_empty() {
        lock.far_side = far_side;
    }
}
