//! Following a level's wires and props to their deeds and outcomes.

use super::circuit::OutcomeId;
use super::outcome::frail_bridges_in_reach;
use super::{Circuit, DeedId, Fault, FaultKind, Means, Outcome, Scope, safety, traps};
use crate::content::{Cue, Id, Property, State, TerrainChange, Tile, Traits};
use crate::grid::Pos;
use crate::level::{
    Act, Item, ItemId, ItemSource, Level, MachineId, Trigger, Wire, WireId, WithIds,
};
use crate::rules::{self, is_open_ground};

impl Circuit {
    /// The circuit of all that is in `scope`.
    pub fn trace(level: &Level, scope: Scope) -> Result<Circuit, Fault> {
        safety::check_falls(level, scope)?;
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
            } else if is_a_deed_to_take(level, item) {
                tracer.taking(id);
            }
        }
        for (id, _) in scope.wires_of(level) {
            tracer.add_wire(id)?;
        }
        let mut circuit = tracer.circuit;
        for outcome in &mut circuit.outcomes {
            outcome.settle(level);
        }
        circuit.forget_idle_blocks(level);
        FaultKind::OpenerAtRisk.unless(circuit.first_spoiled_fuse(level))?;
        for (wire, firing) in wires.iter().zip(tracer.firings) {
            if let Some(Firing { outcome, .. }) = firing {
                traps::check_reach(level, scope, &circuit, wire, &circuit.outcomes[outcome])?;
            }
        }
        Ok(circuit)
    }

    /// A cell of fuel that a fire must pass to open something, and that a wire lays a tile on. Only the
    /// fire's own outcome may do that, to what the fire was lit for.
    fn first_spoiled_fuse(&self, level: &Level) -> Option<Pos> {
        for (id, fire) in
            self.outcomes.with_ids().filter(|(_, it)| !it.opens.is_empty() && it.burns())
        {
            let is_its_end = |pos| {
                let mut triggers = level.wires.iter().map(|wire| &wire.trigger);
                level.terrain.is(pos, Traits::SOLID)
                    || triggers.any(|it| it.is_cued(Cue::Burned, pos))
            };
            for (other, outcome) in self.outcomes.with_ids() {
                let mut on_fuel =
                    outcome.laid_cells().filter(|&pos| fire.turn_of_burning(&[pos]).is_some());
                if let Some(pos) = on_fuel.find(|&pos| other != id || !is_its_end(pos)) {
                    return Some(pos);
                }
            }
        }
        None
    }

    /// A cell that was never walkable, and that nothing opens, cannot be blocked.
    fn forget_idle_blocks(&mut self, level: &Level) {
        if self.outcomes.iter().all(|outcome| outcome.blocks.is_empty()) {
            return;
        }
        let opened: Vec<_> =
            self.lasting_outcomes().flat_map(|outcome| outcome.opens.iter().copied()).collect();
        let is_ever_walkable = |pos| {
            is_open_ground(level.terrain.traits(pos))
                || level.terrain.has_property(pos, Property::Stand)
                || opened.contains(&pos)
        };
        for outcome in &mut self.outcomes {
            outcome.blocks.retain(|&pos| is_ever_walkable(pos));
        }
    }
}

/// Whether the taking of a piece of loot must be followed: it is the goal, or its cell answers.
fn is_a_deed_to_take(level: &Level, item: &Item) -> bool {
    let content = level.content();
    let answers = |tile: Id<Tile>| content[tile].on.contains_key(&Cue::TakenFrom);
    content[item.goods.kind].vital
        || (item.machine.is_some() && level.terrain.cell(item.at).tiles().any(answers))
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
    /// One for each wire so far; none for one that goes by the clock, since no deed is behind it.
    firings: Vec<Option<Firing>>,
}

impl Tracer<'_> {
    fn add_wire(&mut self, id: WireId) -> Result<(), Fault> {
        let level = self.level;
        let wire = &level.wires[id];
        let is_foreign = |cause: &WireId| level.wires[*cause].machine != wire.machine;
        if wire.trigger.causes().iter().any(is_foreign) {
            return Err(FaultKind::Trespass.at(wire.cells().next().unwrap_or(level.up)));
        }
        self.add_menace(id)?;
        let mut firing = self.firing_of(id);
        if let Some(firing) = &mut firing {
            self.add_conditions(wire, firing);
        }
        self.firings.push(firing);
        let Some(Firing { outcome, turn }) = firing else { return Ok(()) };
        let outcome = &mut self.circuit.outcomes[outcome];
        if wire.logic.resets.is_empty() {
            for act in &wire.acts {
                outcome.add(level, self.scope, act, turn);
            }
            return Ok(());
        }
        // A wire that undoes others is kept apart, so that it does not hide what they open.
        let mut undoing = Outcome::needing(outcome.needs.clone());
        for act in &wire.acts {
            undoing.add(level, self.scope, act, turn);
        }
        self.circuit.add_outcome(undoing);
        Ok(())
    }

    fn firing_of(&mut self, id: WireId) -> Option<Firing> {
        let wire = &self.level.wires[id];
        Some(match &wire.trigger {
            Trigger::On { cue, cells } => self.firing_on_cue(*cue, cells, wire.machine),
            Trigger::Key { cells, .. } | Trigger::Use { cells, .. } => {
                for &key in wire.trigger.keys() {
                    self.taking(key);
                }
                let means = Means::Unlock { wire: self.first_with_trigger_of(id) };
                Firing { outcome: self.outcome_of(means, cells, wire.machine), turn: 0 }
            }
            Trigger::Every { .. } => return None,
            Trigger::After { wire: cause, .. } => {
                self.firing_after_causes(&wire.trigger, self.firing(*cause)?.outcome)
            }
            Trigger::All { wires: causes } => {
                let outcome = self.joint_outcome(
                    causes.iter().map(|&cause| self.firing(cause)).collect::<Option<_>>()?,
                );
                self.firing_after_causes(&wire.trigger, outcome)
            }
        })
    }

    /// One turn of a key fires every wire with the same trigger. The first stands for them all.
    fn first_with_trigger_of(&self, id: WireId) -> WireId {
        let wires = &self.level.wires;
        let locks = self.circuit.deeds.iter().rev().filter_map(|deed| deed.means.lock());
        let mut kin = locks.take_while(|&other| wires[other].machine == wires[id].machine);
        kin.find(|&other| wires[other].trigger == wires[id].trigger).unwrap_or(id)
    }

    /// Moves a firing to the outcome that also needs the earlier wires which must have fired.
    fn add_conditions(&mut self, wire: &Wire, firing: &mut Firing) {
        let earlier = wire.logic.if_fired.iter().filter_map(|&other| self.firing(other));
        let mut all: Vec<_> = earlier.map(|other| Firing { turn: 0, ..other }).collect();
        if !all.is_empty() {
            all.push(Firing { turn: 0, ..*firing });
            firing.outcome = self.joint_outcome(all);
        }
    }

    /// Notes the cells that a wire makes into a trap for good. With conditions, it is its group that
    /// knows when they are one.
    fn add_menace(&mut self, id: WireId) -> Result<(), Fault> {
        let level = self.level;
        let wire = &level.wires[id];
        let is_unconditional = wire.logic.if_fired.is_empty() && wire.logic.unless.is_empty();
        let alternates = !wire.logic.resets.is_empty() && !wire.trigger.is_underfoot();
        if is_unconditional || alternates {
            self.circuit.menaced.extend(rules::menace(level, id));
        }
        let Trigger::Every { turns, at } = wire.trigger else { return Ok(()) };
        self.circuit.menaced.extend(rules::shifting_cells(level, id));
        // Gas is not kept to any cells, and to be held again before one can move is to be stuck.
        let toll = rules::toll_of(level, id);
        let every = turns.max(1) as i32;
        if toll.hold >= every || toll.harm_of_lasting_gas(every) >= level.content().player.health.0
        {
            return Err(FaultKind::Lethal.at(at));
        }
        Ok(())
    }

    /// None for a wire that goes by the clock, or that is yet to be traced.
    fn firing(&self, wire: WireId) -> Option<Firing> {
        *self.firings.get(wire.0.checked_sub(self.scope.wires)?)?
    }

    /// The outcome that needs all that some firings need.
    fn joint_outcome(&mut self, causes: Vec<Firing>) -> OutcomeId {
        let mut needs = Vec::new();
        for Firing { outcome, turn } in causes {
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
                let cause = self.firing(cause)?;
                Some(if outcomes[cause.outcome].needs.contains(last) { cause.turn } else { 0 })
            })
        };
        let turn = outcomes[outcome].needs.iter().filter_map(turn_if_last).min();
        Firing { outcome, turn: turn.unwrap_or(0) }
    }

    fn firing_on_cue(&mut self, cue: Cue, cells: &[Pos], machine: Option<MachineId>) -> Firing {
        let by_another_deed = match cue {
            Cue::TakenFrom => self.firing_on_lifting(cells),
            Cue::Burned => self.firing_on_sure_fire(cells, machine),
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

    /// A fire of its own machine that must get to the cells sets their wire off as surely as another
    /// wire would.
    fn firing_on_sure_fire(&self, cells: &[Pos], machine: Option<MachineId>) -> Option<Firing> {
        let Circuit { outcomes, deeds, .. } = &self.circuit;
        let mut own = outcomes.with_ids().filter(|(_, it)| deeds[it.needs[0]].machine == machine);
        own.find_map(|(id, outcome)| {
            Some(Firing { outcome: id, turn: outcome.turn_of_burning(cells)? })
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
        // The game will not let it be used up.
        if rules::is_pledged(self.level, id) {
            return;
        }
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
        self.circuit.outcomes[outcome].add(level, self.scope, &Act::Ignite(vec![first]), 0);
        Some(outcome)
    }

    /// Where a splash lands is not known, so nothing is relied on, and any bridge near it may go.
    fn add_splash(&mut self, outcome: OutcomeId) {
        let throw = &self.circuit.deeds[self.circuit.outcomes[outcome].needs[0]];
        let sparks: Vec<_> = throw.cells.iter().flat_map(|pos| pos.beside()).collect();
        let fire = rules::fire_reach(self.level.terrain.view(self.scope.window), &sparks);
        let bridges = frail_bridges_in_reach(self.level, &fire);
        self.circuit.outcomes[outcome].scorches.extend(bridges.cells());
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
