//! Finding the wires that must be searched together: those of one machine, or those of the level's
//! own gates, if any of them can take something away.

use crate::content::{Cue, Traits};
use crate::grid::{Mask, Pos, Rect};
use crate::level::{Act, ItemId, Level, Lock, MachineId, OneWay, Trigger, Wire, WireId, WithIds};
use crate::reach::{Circuit, DeedId, Fault, FaultKind, Means, Scope};
use crate::rules;
use std::collections::BTreeSet;

/// How much ground round a machine is looked at with it.
const MARGIN: i32 = 3;

/// What one group is made of.
pub(super) struct Unit {
    /// None for the level's own gates.
    pub machine: Option<MachineId>,
    /// A cell to name it by.
    pub at: Pos,
    pub window: Rect,
    /// In order.
    pub wires: Vec<WireId>,
    pub deeds: Vec<DeedId>,
    /// The takings of its keys that lie elsewhere, each with the cell that leads there. With none, any
    /// arrival does.
    pub fetched: Vec<(DeedId, Option<Pos>)>,
    /// The places in the level's list of its locks that open at a push.
    pub locks: Vec<usize>,
    pub one_ways: Vec<OneWay>,
}

/// What other wires make of the cells in a unit's window.
pub(super) struct Surroundings {
    /// Those that may be open or shut.
    pub unsure: Mask,
    /// Those that can be counted on all the same.
    pub sure: Mask,
    /// Those that matter to others, so that the way to them must be kept.
    pub of_note: Mask,
}

impl Unit {
    /// The units of a scope that can take something away. That of the level's own gates is last.
    pub fn all(level: &Level, circuit: &Circuit, scope: Scope) -> Vec<Unit> {
        let owners = risky_owners(level, circuit, scope);
        let machines =
            owners.iter().flatten().map(|&id| Unit::of_machine(level, circuit, scope, id));
        let gates = owners.contains(&None).then(|| Unit::of_gates(level, circuit, scope));
        machines.chain(gates).collect()
    }

    fn of_machine(level: &Level, circuit: &Circuit, scope: Scope, id: MachineId) -> Unit {
        let cells = &level.machines[id].cells;
        let window = cells.bounds().unwrap_or(cells.rect()).grown(MARGIN).within(scope.window);
        let wires = scope.wires_of(level).filter(|(_, wire)| wire.machine == Some(id));
        let deeds = circuit.deeds.with_ids().filter(|(_, deed)| deed.machine == Some(id));
        let mut unit = Unit::new(Some(id), window, wires.map(|(id, _)| id).collect());
        unit.at = cells.first().unwrap_or(window.min);
        unit.deeds = deeds.map(|(id, _)| id).collect();
        unit.fetched = unit.foreign_keys(level, circuit).map(|deed| (deed, None)).collect();
        unit
    }

    fn of_gates(level: &Level, circuit: &Circuit, scope: Scope) -> Unit {
        let is_own = |wire: &Wire| wire.machine.is_none() && free_gate(level, wire).is_none();
        let wires = scope.wires_of(level).filter(|(_, wire)| is_own(wire));
        let mut unit = Unit::new(None, scope.window, wires.map(|(id, _)| id).collect());
        unit.at = level.up;
        for (id, deed) in circuit.deeds.with_ids() {
            let mut wires = unit.wires.iter().map(|&wire| &level.wires[wire]);
            // A key that only lies there is fetched, like one that a machine guards.
            if deed.machine.is_none() && wires.any(|wire| deed.trips(&wire.trigger)) {
                unit.deeds.push(id);
            }
        }
        let is_pushed = |nth: &usize| {
            let lock = &level.locks[*nth];
            !lock.far_side.is_empty() && lock.wire.is_some_and(|wire| unit.rule_of(wire).is_some())
        };
        unit.locks = (scope.locks..level.locks.len()).filter(is_pushed).collect();
        unit.one_ways.clone_from(&level.one_ways);
        let at = |deed: DeedId| (deed, Some(circuit.deeds[deed].cells[0]));
        unit.fetched = unit.foreign_keys(level, circuit).map(at).collect();
        unit
    }

    fn new(machine: Option<MachineId>, window: Rect, wires: Vec<WireId>) -> Unit {
        Unit {
            machine,
            at: window.min,
            window,
            wires,
            deeds: Vec::new(),
            fetched: Vec::new(),
            locks: Vec::new(),
            one_ways: Vec::new(),
        }
    }

    /// The takings of the keys of its locks, where those are not among its own deeds.
    fn foreign_keys(
        &self,
        level: &Level,
        circuit: &Circuit,
    ) -> impl Iterator<Item = DeedId> + use<> {
        let keys = self.wires.iter().flat_map(|&wire| level.wires[wire].trigger.keys());
        let takings = keys.filter_map(|&key| circuit.taking(key));
        takings.filter(|deed| !self.deeds.contains(deed)).collect::<BTreeSet<_>>().into_iter()
    }

    /// The place of a wire among its rules.
    pub fn rule_of(&self, wire: WireId) -> Option<usize> {
        self.wires.binary_search(&wire).ok()
    }

    pub fn has_logic(&self, level: &Level) -> bool {
        self.wires.iter().any(|&wire| !level.wires[wire].logic.is_empty())
    }

    /// What the rest of the circuit makes of its window. `changing` is all that any wire may open,
    /// block or menace, and `of_note` every cell that any deed is done at.
    pub fn surroundings(&self, level: &Level, changing: &Mask, of_note: &Mask) -> Surroundings {
        let mut around = Surroundings {
            unsure: changing.window(self.window),
            sure: Mask::over(self.window),
            of_note: Mask::over(self.window),
        };
        if let Some(machine) = self.machine {
            let others = (of_note.window(self.window) | &around.unsure)
                - &level.machines[machine].cells.window(self.window);
            around.of_note = others.widened();
        } else {
            around
                .sure
                .extend(level.wires.iter().filter_map(|wire| free_gate(level, wire)).flatten());
            // A drawing opens the gate before its stairs itself, and from behind that gives to a push.
            let is_drawn =
                |lock: &&Lock| lock.wire.is_some_and(|it| level.wires[it].machine.is_some());
            around.sure.extend(
                level.locks.iter().filter(is_drawn).flat_map(|lock| lock.cells.iter().copied()),
            );
        }
        around
    }

    /// Takes as sure ground all that must be opened to fetch the keys of the level's gates, or the goal.
    /// Gives, for each of those items, the cells of its machines' deeds.
    pub fn open_the_way_to(
        &self,
        level: &Level,
        circuit: &Circuit,
        item: ItemId,
        around: &mut Surroundings,
    ) -> Vec<Pos> {
        let Some(machine) = level.items[item].machine else { return vec![level.items[item].at] };
        let is_kin =
            |other: Option<MachineId>| other.is_some_and(|it| rules::are_kin(level, machine, it));
        let mut cells = Vec::new();
        for (id, deed) in circuit.deeds.with_ids().filter(|(_, deed)| is_kin(deed.machine)) {
            for outcome in circuit.outcomes_of(id).filter(|outcome| !circuit.is_passing(outcome)) {
                let safe =
                    outcome.blocks.iter().filter(|&&pos| !level.terrain.is(pos, Traits::UNSAFE));
                around.sure.extend(outcome.opens.iter().chain(safe).copied());
            }
            if circuit.may_open(id) || matches!(deed.means, Means::Take(_)) {
                cells.push(deed.cells[0]);
            }
        }
        cells
    }
}

/// The machines with a deed that can take something away; and none, if the level's own gates have one.
fn risky_owners(level: &Level, circuit: &Circuit, scope: Scope) -> BTreeSet<Option<MachineId>> {
    let mut owners = BTreeSet::new();
    for outcome in circuit.outcomes.iter().filter(|outcome| outcome.takes_away()) {
        owners.insert(circuit.deeds[outcome.needs[0]].machine);
    }
    let wires = &level.wires[scope.wires..];
    for wire in wires {
        let spends_a_shared_key = matches!(wire.trigger, Trigger::Use { is_kept: false, .. });
        if !wire.logic.is_empty() || spends_a_shared_key {
            owners.insert(wire.machine);
        }
    }
    if has_a_key_for_two_gates(level, circuit) || (scope.is_whole && !level.one_ways.is_empty()) {
        owners.insert(None);
    }
    owners
}

/// Whether a key that is spent fits more than one of the level's own gates.
fn has_a_key_for_two_gates(level: &Level, circuit: &Circuit) -> bool {
    let own = circuit.deeds.iter().filter(|deed| deed.machine.is_none());
    let triggers = own.filter_map(|deed| Some(&level.wires[deed.means.lock()?].trigger));
    let mut keys = triggers.filter(|it| !it.keeps_its_key()).map(|it| it.keys()[0]);
    while let Some(key) = keys.next() {
        if keys.clone().any(|other| other == key) {
            return true;
        }
    }
    false
}

/// The cells of a gate whose switch stands right beside it, and can be worked from either face.
fn free_gate<'a>(level: &Level, wire: &'a Wire) -> Option<impl Iterator<Item = Pos> + use<'a>> {
    let (&[switch], Some(opening @ Act::Change { tile, cells })) =
        (wire.trigger.cells(), wire.acts.last())
    else {
        return None;
    };
    let is_plain =
        wire.machine.is_none() && wire.logic.is_empty() && wire.trigger.cue() == Some(Cue::Bumped);
    let &(gate, _) = cells.iter().find(|(pos, _)| switch.beside().contains(pos))?;
    let across = Pos::new(gate.y - switch.y, gate.x - switch.x);
    let faces = [switch + across, switch - across, gate + across, gate - across];
    let is_free = is_plain
        && !level.content()[*tile].blocks()
        && faces.into_iter().all(|pos| !level.terrain.is(pos, Traits::UNSAFE));
    is_free.then(|| opening.cells())
}

/// The cell in front of some stairs.
pub(super) fn landing_of(level: &Level, stairs: Pos) -> Result<Pos, Fault> {
    rules::landing(&level.terrain, stairs).ok_or(FaultKind::NoWayThrough.at(stairs))
}
