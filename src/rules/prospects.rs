//! What the game keeps safe for the player, and so what the proof may count on: the props that must
//! be put back, and the cells by which a vital item may yet be reached.

use super::{carries_over, is_open_ground, open_ground};
use crate::content::{Content, Cue, Id, State, Traits};
use crate::grid::Mask;
use crate::level::{Act, Cell, ItemId, ItemSource, Level, MachineId};

/// Whether an item is a prop that must be put back, in a family of machines that holds a vital
/// item or stairs. Until the wires of its cell have answered that, the game lets nothing happen to it.
pub(crate) fn is_pledged(level: &Level, item: ItemId) -> bool {
    let item = &level.items[item];
    let Some(machine) = item.machine else { return false };
    let is_awaited =
        || level.wires.iter().any(|wire| wire.trigger.is_cued(Cue::ReturnedTo, item.at));
    let holds_a_vital_item = || {
        let vital = level.items.iter().filter(|other| level.content()[other.goods.kind].vital);
        vital.filter_map(|other| other.machine).any(|other| are_kin(level, machine, other))
    };
    let holds_stairs = || {
        let mut owners = level.exits().filter_map(|exit| level.machine_at(exit.at));
        owners.any(|other| are_kin(level, machine, other))
    };
    item.source == ItemSource::Prop && is_awaited() && (holds_a_vital_item() || holds_stairs())
}

/// Whether two machines are of one family: one that nothing sent for, and all that it led to.
pub(crate) fn are_kin(level: &Level, one: MachineId, other: MachineId) -> bool {
    let eldest = |machine: MachineId| {
        let line = std::iter::successors(Some(machine), |&id| level.machines[id].parent);
        // In a level that has been edited, parents may run in a circle.
        line.take(level.machines.len()).last()
    };
    eldest(one) == eldest(other)
}

/// Every cell that can be walked now, and every cell that may ever open: by a wire, a fire, a search
/// or a key, as a hazard that a prop carries one over, or as a one-way. A vital item that lies where
/// it was made comes back only once it is cut off from the stairs even over these.
pub(crate) fn prospects(level: &Level) -> Mask {
    openings(level) | &open_ground(&level.terrain)
}

/// Those of the [`prospects`] that do not depend on what can be walked now.
pub(crate) fn openings(level: &Level) -> Mask {
    let content = level.content();
    let terrain = &level.terrain;
    let mut cells = terrain.mask(Traits::FUEL) & terrain.mask(Traits::SOLID);
    cells.extend(level.locks.iter().flat_map(|lock| lock.cells.iter().copied()));
    cells.extend(level.one_ways.iter().map(|way| way.at));
    let crossings = crossings(level);
    for crossing in &crossings {
        let site = level.machines[crossing.machine].cells.cells();
        cells.extend(site.filter(|&pos| crossing.passes(content, terrain.cell(pos))));
    }
    for wire in &level.wires {
        for act in &wire.acts {
            let Act::Change { tile, .. } = act else { continue };
            let laid = Cell::of(content, &[*tile]);
            let is_crossed = |crossing: &Crossing| {
                wire.machine == Some(crossing.machine) && crossing.passes(content, &laid)
            };
            let opens = is_open_ground(laid.traits())
                || laid.traits().contains(Traits::SOLID | Traits::FUEL)
                || crossings.iter().any(is_crossed);
            if opens {
                cells.extend(act.cells());
            }
        }
    }
    cells
}

/// A machine, and a state that a prop of its family puts the player in.
struct Crossing {
    machine: MachineId,
    state: Id<State>,
}

impl Crossing {
    /// Whether a cell is a hazard or deep, and the state carries one over it.
    fn passes(&self, content: &Content, cell: &Cell) -> bool {
        cell.traits().intersects(Traits::HAZARD | Traits::DEEP)
            && !cell.traits().contains(Traits::SOLID)
            && carries_over(content, cell, |quality| content[self.state].is(quality))
    }
}

fn crossings(level: &Level) -> Vec<Crossing> {
    let content = level.content();
    let mut crossings = Vec::new();
    for prop in level.items.iter().filter(|item| item.source == ItemSource::Prop) {
        let Some(holder) = prop.machine else { continue };
        let applied = &content[prop.goods.kind].applied;
        let given = applied.iter().filter_map(|effect| effect.account().gives);
        for (state, _) in given.filter(|&(state, _)| content[state].carries()) {
            let machines = (0..level.machines.len()).map(MachineId);
            let family = machines.filter(|&machine| are_kin(level, holder, machine));
            crossings.extend(family.map(|machine| Crossing { machine, state }));
        }
    }
    crossings
}
