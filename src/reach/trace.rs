//! Following a level's wires and props to their deeds and outcomes.

use super::circuit::OutcomeId;
use super::outcome::{frail_bridges_in_reach, is_walkable};
use super::{Circuit, DeedId, Fault, Means, Scope, traps};
use crate::content::{Cue, Id, State, TerrainChange, Traits};
use crate::grid::Pos;
use crate::level::{ItemId, ItemSource, Level, MachineId, Trigger, Wire, WireId};
use crate::rules;

impl Circuit {
    /// The circuit of all that is in `scope`.
    pub fn trace(level: &Level, scope: Scope) -> Result<Circuit, Fault> {
        let wires = &level.wires[scope.wires..];
        let most_deeds = wires.len() + level.items.len() - scope.items;
        let mut tracer = Tracer {
            level,
            scope,
            circuit: Circuit::with_capacity(most_deeds, wires.len()),
            firings: Vec::with_capacity(wires.len()),
        };
        for (id, item) in scope.items_of(level) {
            if item.source == ItemSource::Prop {
                tracer.add_prop(id);
            }
        }
        for wire in wires {
            tracer.add_wire(wire);
        }
        let mut circuit = tracer.circuit;
        for outcome in &mut circuit.outcomes {
            outcome.settle(level)?;
        }
        circuit.forget_idle_blocks(level);
        for (wire, firing) in wires.iter().zip(tracer.firings) {
            traps::check_reach(level, scope, &circuit, wire, &circuit.outcomes[firing.outcome])?;
        }
        Ok(circuit)
    }

    /// A cell that was never walkable, and that nothing opens, cannot be blocked.
    fn forget_idle_blocks(&mut self, level: &Level) {
        if self.blocks().next().is_none() {
            return;
        }
        let opened: Vec<_> =
            self.lasting_outcomes().flat_map(|outcome| outcome.opens.iter().copied()).collect();
        let is_ever_walkable =
            |pos| is_walkable(level.terrain.traits(pos)) || opened.contains(&pos);
        for outcome in &mut self.outcomes {
            outcome.blocks.retain(|&pos| is_ever_walkable(pos));
        }
    }
}

/// The outcome that a wire is part of, and when it fires: in turns after the last deed that the
/// outcome needs.
#[derive(Clone, Copy)]
struct Firing {
    outcome: OutcomeId,
    turn: u32,
}

struct Tracer<'a> {
    level: &'a Level,
    scope: Scope,
    circuit: Circuit,
    /// One for each wire so far.
    firings: Vec<Firing>,
}

impl Tracer<'_> {
    fn add_wire(&mut self, wire: &Wire) {
        let firing = match &wire.trigger {
            Trigger::On { cue, cells } => self.firing_on_cue(*cue, cells, wire.machine),
            Trigger::Key { key, cells } => {
                let key = self.taking(*key);
                let outcome = self.outcome_of(Means::Unlock { key }, cells, wire.machine);
                Firing { outcome, turn: 0 }
            }
            Trigger::Use { items, cells, .. } => {
                let key = self.taking(items[0]);
                let outcome = self.outcome_of(Means::Unlock { key }, cells, wire.machine);
                Firing { outcome, turn: 0 }
            }
            Trigger::Every { at, .. } => self.firing_on_cue(Cue::Burned, &[*at], wire.machine),
            Trigger::After { wire: cause, .. } => {
                self.firing_after_causes(&wire.trigger, self.firing(*cause).outcome)
            }
            Trigger::All { wires: causes } => {
                let outcome = self.joint_outcome(causes);
                self.firing_after_causes(&wire.trigger, outcome)
            }
        };
        self.firings.push(firing);
        for act in &wire.acts {
            self.circuit.outcomes[firing.outcome].add(self.level, self.scope, act, firing.turn);
        }
    }

    fn firing(&self, wire: WireId) -> Firing {
        self.firings[wire.0 - self.scope.wires]
    }

    /// The outcome that needs all that some wires need.
    fn joint_outcome(&mut self, causes: &[WireId]) -> OutcomeId {
        let mut needs = Vec::new();
        for &cause in causes {
            let Firing { outcome, turn } = self.firing(cause);
            let outcome = &mut self.circuit.outcomes[outcome];
            outcome.delay = outcome.delay.max(turn);
            needs.extend(&outcome.needs);
        }
        needs.sort_unstable();
        needs.dedup();
        self.circuit.outcome(needs)
    }

    /// The soonest that a wire which waits on others can fire. Any of the outcome's deeds may be
    /// the last to be done, and a cause that does not need that one may have fired long before.
    fn firing_after_causes(&self, trigger: &Trigger, outcome: OutcomeId) -> Firing {
        let outcomes = &self.circuit.outcomes;
        let turn_if_last = |last: &DeedId| {
            rules::firing_turn(trigger, |cause| {
                let cause = self.firing(cause);
                Some(if outcomes[cause.outcome].needs.contains(last) { cause.turn } else { 0 })
            })
        };
        let turn = outcomes[outcome].needs.iter().filter_map(turn_if_last).min();
        Firing { outcome, turn: turn.unwrap_or(0) }
    }

    fn firing_on_cue(&mut self, cue: Cue, cells: &[Pos], machine: Option<MachineId>) -> Firing {
        let by_another_deed = match cue {
            Cue::TakenFrom => self.firing_on_lifting(cells),
            Cue::Burned => self.firing_on_sure_fire(cells),
            Cue::Entered
            | Cue::Pressed
            | Cue::Bumped
            | Cue::ReturnedTo
            | Cue::Unlocked
            | Cue::Found
            | Cue::Defeated
            | Cue::Weighed => None,
        };
        by_another_deed.unwrap_or_else(|| Firing {
            outcome: self.outcome_of(Means::Cue(cue), cells, machine),
            turn: 0,
        })
    }

    /// None if no item lies on the cells.
    fn firing_on_lifting(&mut self, cells: &[Pos]) -> Option<Firing> {
        let mut lying =
            self.scope.items_of(self.level).filter(|(_, item)| cells.contains(&item.at));
        let (first, _) = lying.next()?;
        let lifting = self.taking(first);
        self.circuit.waiting_items.extend(lying.map(|(other, _)| (other, lifting)));
        Some(Firing { outcome: self.circuit.outcome(vec![lifting]), turn: 0 })
    }

    /// A fire that must get to the cells sets their wire off as surely as another wire would.
    fn firing_on_sure_fire(&self, cells: &[Pos]) -> Option<Firing> {
        self.circuit.outcomes.iter().enumerate().find_map(|(id, outcome)| {
            Some(Firing { outcome: OutcomeId(id), turn: outcome.turn_of_burning(cells)? })
        })
    }

    fn taking(&mut self, id: ItemId) -> DeedId {
        let item = &self.level.items[id];
        self.circuit.deed(Means::Take(id), &[item.at], item.machine)
    }

    fn outcome_of(&mut self, means: Means, cells: &[Pos], machine: Option<MachineId>) -> OutcomeId {
        let deed = self.circuit.deed(means, cells, machine);
        self.circuit.outcome(vec![deed])
    }

    /// Adds the taking of a prop, and whatever it can do for its machine.
    fn add_prop(&mut self, id: ItemId) {
        let tool = self.taking(id);
        let Some(machine) = self.machine_served_by(id) else { return };
        let kind = &self.level.content()[self.level.items[id].goods.kind];
        // Only what is sure to happen counts, so nothing inside a `maybe` or a `burst`.
        let thrown = || kind.thrown.iter().map(|effect| effect.account().terrain);
        if thrown().any(|change| change == TerrainChange::Ignites)
            && let Some(outcome) = self.add_burning(tool, machine)
            && thrown().any(|change| change == TerrainChange::IgnitesBeside)
        {
            self.add_splash(outcome);
        }
        for effect in &kind.applied {
            if let Some((state, turns)) = effect.account().gives {
                self.add_crossing(tool, machine, state, turns);
            }
        }
    }

    /// The machine that holds a prop; or for one that was handed on, the machine that made it.
    fn machine_served_by(&self, id: ItemId) -> Option<MachineId> {
        let item = &self.level.items[id];
        let holder = &self.level.machines[item.machine?];
        let row = &self.level.content()[holder.kind];
        let was_handed_on = row.receives.is_some() && !row.makes(item.goods.kind);
        if was_handed_on { holder.parent.or(item.machine) } else { item.machine }
    }

    /// The throwing of a tool at a machine's solid fuel, or at its fuse. None if it has neither.
    fn add_burning(&mut self, tool: DeedId, machine: MachineId) -> Option<OutcomeId> {
        let level = self.level;
        let wires = &level.wires[self.scope.wires..];
        let is_fuse = |pos| wires.iter().any(|wire| wire.trigger.is_cued(Cue::Burned, pos));
        let targets = level.machines[machine].cells.filter(|pos| {
            level.terrain.is(pos, Traits::FUEL)
                && (level.terrain.is(pos, Traits::SOLID) || is_fuse(pos))
        });
        let first = targets.first()?;
        let targets = targets.flood(first).list();
        let outcome = self.outcome_of(Means::Burn { tool }, &targets, Some(machine));
        self.circuit.outcomes[outcome].ignite(level, self.scope, &[first], 0);
        Some(outcome)
    }

    /// Where a splash lands is not known, so nothing is relied on, and any bridge near it may go.
    fn add_splash(&mut self, outcome: OutcomeId) {
        let throw = &self.circuit.deeds[self.circuit.outcomes[outcome].needs[0]];
        let sparks: Vec<_> = throw.cells.iter().flat_map(|pos| pos.beside()).collect();
        let fire = rules::fire_reach(self.level.terrain.view(self.scope.window), &sparks);
        let bridges = frail_bridges_in_reach(self.level, &fire);
        self.circuit.outcomes[outcome].blocks.extend(bridges.cells());
    }

    /// The crossing of those of a machine's hazards that a state carries one over.
    fn add_crossing(&mut self, tool: DeedId, machine: MachineId, state: Id<State>, turns: i32) {
        let content = self.level.content();
        let is_crossed = |&pos: &Pos| {
            let cell = self.level.terrain.cell(pos);
            cell.traits().intersects(Traits::HAZARD | Traits::DEEP)
                && rules::carries_over(content, cell, |quality| content[state].is(quality))
        };
        let crossed: Vec<_> =
            self.level.machines[machine].cells.cells().filter(is_crossed).collect();
        if !crossed.is_empty() {
            let outcome = self.outcome_of(Means::Cross { tool, turns }, &crossed, Some(machine));
            self.circuit.outcomes[outcome].opens = crossed;
        }
    }
}
