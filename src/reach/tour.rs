//! The order in which a large map is worked through. Taken in the order that they were built, its
//! machines would have the player cross the map for each. Taken as one walk round it meets them, no
//! corridor is walked much more than twice, and the walkthrough grows with the map's area.

use super::Circuit;
use crate::content::Traits;
use crate::grid::{Grid, Pos};
use crate::level::{Level, MachineId, WithIds};
use crate::rules;
use std::cmp::Reverse;

/// A map needs no tour unless it is more than this many times the pack's usual area.
const LARGE: usize = 2;

/// One call on a tour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stop {
    /// A machine, with that of its door: a potion that gets one in must last for the way out.
    Machine(MachineId),
    /// Something of no machine's, such as a gate between zones.
    Cell(Pos),
}

impl Stop {
    /// The stop of something at a cell, and perhaps of a machine.
    pub fn of(level: &Level, machine: Option<MachineId>, pos: Pos) -> Stop {
        machine.map_or(Stop::Cell(pos), |id| Stop::Machine(level.guarded_by(id)))
    }

    /// The stop of the machine that first sent for this one's, through any others.
    fn first_sender(self, level: &Level) -> Stop {
        let Stop::Machine(id) = self else { return self };
        let senders = std::iter::successors(Some(id), |&id| level.machines[id].parent);
        Stop::Machine(senders.last().unwrap_or(id))
    }
}

pub(super) fn is_needed(level: &Level) -> bool {
    level.size().area() > LARGE * level.content().pack.size.area()
}

/// The stop of each deed and prize, in the order of a walk from the up stairs. A machine waits until
/// the walk has passed all that it sent for, since those hold its keys and tools.
pub(super) fn stops(level: &Level, circuit: &Circuit) -> Vec<Stop> {
    let mut stops = Vec::new();
    for deed in &circuit.deeds {
        stops.push(Stop::of(level, deed.machine, deed.cells[0]));
    }
    for prize in level.items.iter().filter(|item| item.machine.is_some()) {
        stops.push(Stop::of(level, prize.machine, prize.at));
    }
    stops.sort_unstable();
    stops.dedup();

    let walk = walk_round(level, circuit);
    let first_beside = |pos: Pos| pos.around().into_iter().filter_map(|it| *walk.get(it)?).min();
    let mut machine_places = Vec::new();
    for machine in &level.machines {
        machine_places.push(machine.cells.cells().filter_map(first_beside).min());
    }
    // A machine's id is above that of its sender.
    for (id, machine) in level.machines.with_ids().rev() {
        if let Some(sender) = machine.parent {
            machine_places[sender.0] = machine_places[sender.0].max(machine_places[id.0]);
        }
    }
    stops.sort_by_cached_key(|&stop| match stop {
        Stop::Machine(id) => (machine_places[id.0], Reverse(stop)),
        Stop::Cell(pos) => (first_beside(pos), Reverse(stop)),
    });
    stops
}

/// Those of some stops that open the gates between zones, or hold their keys.
pub(super) fn on_the_way_down(level: &Level, circuit: &Circuit, stops: &[Stop]) -> Vec<Stop> {
    let mut needed = Vec::new();
    for deed in circuit.deeds.iter().filter(|deed| deed.machine.is_none()) {
        needed.push(Stop::Cell(deed.cells[0]));
        for &key in deed.means.lock().map_or(&[][..], |wire| level.wires[wire].trigger.keys()) {
            let key = &level.items[key];
            needed.push(Stop::of(level, key.machine, key.at).first_sender(level));
        }
    }
    stops.iter().copied().filter(|stop| needed.contains(&stop.first_sender(level))).collect()
}

/// Numbers the cells, with every door open, as a walk meets them that follows each branch to its end
/// before it takes the next.
fn walk_round(level: &Level, circuit: &Circuit) -> Grid<Option<u32>> {
    let terrain = &level.terrain;
    let mut ground = rules::open_ground(terrain) | terrain.mask(Traits::TRAP);
    ground.extend(circuit.outcomes.iter().flat_map(|outcome| outcome.opens.iter().copied()));
    let distances = rules::walking_distances(terrain, &ground, level.up);

    let mut numbers = Grid::new(level.size(), None);
    let mut count = 0;
    let mut pending = vec![level.up];
    while let Some(pos) = pending.pop() {
        if numbers[pos].is_some() {
            continue;
        }
        numbers[pos] = Some(count);
        count += 1;
        let onward = distances.to(pos).map(|steps| steps + 1);
        pending.extend(pos.around().into_iter().filter(|&next| distances.to(next) == onward));
    }
    numbers
}
