//! A level's fields are open to change. Before anything else is asked of one, every cell that it
//! names must be on the map, and every id in its list.

use super::{Fault, FaultKind};
use crate::grid::Pos;
use crate::level::{ItemId, Level, MachineId, WithIds};

pub(super) fn check(level: &Level) -> Result<(), Fault> {
    FaultKind::OffTheMap.unless(cells_named(level).find(|&pos| !level.size().contains(pos)))?;
    FaultKind::UnknownId.unless(first_unknown_id(level))?;
    let unsound = level.wires.iter().find(|wire| !wire.is_sound());
    FaultKind::UnsoundWire.unless(unsound.map(|wire| wire.cells().next().unwrap_or(level.up)))
}

fn cells_named(level: &Level) -> impl Iterator<Item = Pos> {
    let items = level.items.iter().map(|item| item.at);
    let monsters = level.monsters.iter().flat_map(|it| it.post.into_iter().chain([it.at]));
    let wires = level.wires.iter().flat_map(|wire| wire.cells());
    let locks = level.locks.iter();
    let locks =
        locks.flat_map(|lock| lock.cells.iter().chain(&lock.far_side).chain([&lock.behind]));
    level.stairs().chain(items).chain(monsters).chain(wires).chain(locks.copied())
}

/// The cell of the first thing that names an item, a machine or a wire that is not there. A wire's
/// causes come before it, and so does a machine's parent.
fn first_unknown_id(level: &Level) -> Option<Pos> {
    let lacks_item = |id: Option<ItemId>| id.is_some_and(|id| id.0 >= level.items.len());
    let lacks_machine = |id: Option<MachineId>| id.is_some_and(|id| id.0 >= level.machines.len());
    for (id, wire) in level.wires.with_ids() {
        let lacks_cause = wire.trigger.causes().iter().any(|&cause| cause >= id);
        if lacks_item(wire.trigger.key()) || lacks_machine(wire.machine) || lacks_cause {
            return Some(wire.cells().next().unwrap_or(level.up));
        }
    }
    for item in &level.items {
        if lacks_item(item.choice) || lacks_machine(item.machine) {
            return Some(item.at);
        }
    }
    for monster in &level.monsters {
        if lacks_machine(monster.machine) {
            return Some(monster.at);
        }
    }
    for (id, machine) in level.machines.with_ids() {
        if machine.parent.is_some_and(|parent| parent >= id) {
            return Some(machine.cells.first().unwrap_or(level.up));
        }
    }
    let mut locks = level.locks.iter();
    let unwired = locks.find(|lock| lock.wire.is_some_and(|wire| wire.0 >= level.wires.len()));
    unwired.map(|lock| lock.behind)
}
