//! Which wires a cue sets off, and when their acts fall due. This needs no player, so both the game
//! and [`Machinery`](super::Machinery) run on it.

use super::agenda::{EffectContext, Task};
use super::{Floor, Who};
use crate::content::{Cue, Effect, Id, Tile};
use crate::grid::Pos;
use crate::level::{Act, ItemId, Trigger, WireId, WithIds};
use crate::rng::Rng;
use crate::rules::{self, Aim};

/// Tiles can be written to set each other off without end. One turn follows a chain of them this
/// far, and each link does at most this many tasks for each cell of the map.
const LONGEST_CHAIN: usize = 64;
const MOST_TASKS_DUE_PER_CELL: usize = 16;
/// With this many tasks waiting for each cell of the map, a late change is left out, unless it is
/// of a wire's first firing: the proof counts on those alone.
const MOST_TASKS_WAITING_PER_CELL: usize = 64;

/// The tasks of one moment: those that are due, then those that these set off, and so on.
#[derive(Default)]
pub(super) struct Chain {
    links: usize,
}

impl Chain {
    /// Takes out what is due now; none once nothing is, or the chain has grown too long.
    pub fn next_link(&mut self, floor: &mut Floor) -> Option<Vec<Task>> {
        let mut tasks = floor.agenda.take(floor.clock)?;
        tasks.truncate(MOST_TASKS_DUE_PER_CELL * floor.level.size().area());
        self.links += 1;
        (self.links <= LONGEST_CHAIN).then_some(tasks)
    }
}

impl Floor {
    /// Tells the tiles and the wires of a cell that something happened there, and to whom. Says
    /// whether any answered.
    pub(super) fn cue(&mut self, cue: Cue, at: Pos, on: Option<Who>, rng: &mut Rng) -> bool {
        let mut is_answered = false;
        // A machine counts on the player being where its trigger is, unless that is a plate.
        if cue != Cue::Entered || on == Some(Who::Player) {
            is_answered = self.trip_wires(at, on, |trigger| trigger.is_cued(cue, at));
        }
        for tile in self.level.terrain.cell(at).tiles() {
            if self.level.content()[tile].on.contains_key(&cue) {
                let content = self.level.content().clone();
                let context = EffectContext::new(None, on, at, &content[tile].name());
                self.set_off(&content[tile].on[&cue], context, rng);
                is_answered = true;
            }
        }
        is_answered
    }

    /// Sets off the wires that go by the clock.
    pub(super) fn keep_time(&mut self) {
        for id in self.clockwork().to_vec() {
            if let Trigger::Every { turns, at } = self.level.wires[id].trigger
                && (self.clock + 1).is_multiple_of(turns)
                && self.can_fire(id)
            {
                let context = EffectContext::new(None, None, at, "trap");
                let context = EffectContext { is_routine: true, ..context };
                self.schedule(0, Task::Wire(id, Box::new(context)));
            }
        }
    }

    /// The player turns a key in a cell.
    pub(super) fn unlock(&mut self, key: ItemId, at: Pos, rng: &mut Rng) {
        self.trip_wires(at, Some(Who::Player), |trigger| trigger.keys().contains(&key));
        self.cue(Cue::Unlocked, at, Some(Who::Player), rng);
    }

    /// Opens what a gate's wire opens, and leaves its opener as it is.
    pub(super) fn open_gate(&mut self, wire: WireId, from: Pos) {
        if let Some(act) = self.level.wires[wire].acts.last().cloned() {
            self.schedule_act(act, &EffectContext::new(None, None, from, ""));
        }
    }

    /// Sets off the effects of a tile, an item or a creature.
    pub(super) fn set_off(&mut self, effects: &[Effect], context: EffectContext, rng: &mut Rng) {
        let context = EffectContext { is_loose: true, ..context };
        for effect in effects {
            let level = &self.level;
            let aim = Aim {
                terrain: &level.terrain,
                depth: level.depth,
                places: &[vec![context.at]],
                trigger: context.at,
                allowed: &|pos| level.terrain.interior().contains(pos),
            };
            let act = aim.act(effect, rng);
            if self.has_room_for(&act) {
                self.schedule_act(act, &context);
            }
        }
    }

    /// Has a tile laid on each of some cells, after its own number of turns.
    pub(super) fn schedule_change(
        &mut self,
        tile: Id<Tile>,
        cells: Vec<(Pos, u32)>,
        context: &EffectContext,
    ) {
        let lay = if context.is_loose { Task::LayLoosely } else { Task::Lay };
        for (pos, delay) in cells {
            self.schedule(delay, lay(pos, tile));
        }
    }

    /// Has a tile laid on those of some cells that still hold an item.
    pub(super) fn schedule_cage(&mut self, tile: Id<Tile>, cells: Vec<Pos>) {
        for pos in cells {
            if self.thing_at(pos).is_some() {
                self.schedule(0, Task::Lay(pos, tile));
            }
        }
    }

    fn has_room_for(&self, act: &Act) -> bool {
        let is_late =
            matches!(act, Act::Change { cells, .. } if cells.iter().any(|&(_, delay)| delay > 0));
        !is_late || self.agenda.len() < MOST_TASKS_WAITING_PER_CELL * self.level.size().area()
    }

    fn schedule(&mut self, delay: u32, task: Task) {
        self.agenda.add(self.clock.saturating_add(delay), task);
    }

    fn schedule_act(&mut self, act: Act, context: &EffectContext) {
        self.schedule(0, Task::Act(Box::new(act), Box::new(context.clone())));
    }

    /// Schedules those of a cell's wires that can fire and that `is_tripped`. Says whether there were
    /// any.
    fn trip_wires(
        &mut self,
        at: Pos,
        on: Option<Who>,
        is_tripped: impl Fn(&Trigger) -> bool,
    ) -> bool {
        let mut tripped = self.wires_at(at).to_vec();
        tripped.retain(|&id| is_tripped(&self.level.wires[id].trigger));
        if tripped.iter().any(|&id| self.agenda.is_busy(id)) {
            return false;
        }
        tripped.retain(|&id| {
            self.can_fire(id) && (on == Some(Who::Player) || !rules::takes_a_hand(&self.level, id))
        });
        let context = EffectContext::new(None, on, at, "trap");
        for &wire in &tripped {
            let busy = rules::busy_turns(&self.level, wire);
            if busy > 0 {
                self.schedule(busy, Task::Ready(wire));
            }
            self.schedule(0, Task::Wire(wire, Box::new(context.clone())));
        }
        !tripped.is_empty()
    }

    /// Schedules what a wire that is due does. Says whether it fired after all.
    pub(super) fn fire(&mut self, id: WireId, context: &EffectContext) -> bool {
        let wire = &self.level.wires[id];
        let is_repeat = self.has_fired(id);
        // The logic of a wire that something tripped was judged then.
        let is_judged = wire.trigger.causes().is_empty();
        let fires = if is_judged { wire.repeats || !is_repeat } else { self.can_fire(id) };
        if !fires {
            return false;
        }
        self.fired[id.0] = true;
        self.firings = self.firings.wrapping_add(1);
        for other in &wire.logic.resets {
            self.fired[other.0] = false;
        }
        for act in self.level.wires[id].acts.clone() {
            if !is_repeat || self.has_room_for(&act) {
                self.schedule_act(act, context);
            }
        }
        self.schedule_wires_after(id, context);
        true
    }

    /// Schedules the wires that were waiting only on one that has just fired.
    fn schedule_wires_after(&mut self, cause: WireId, context: &EffectContext) {
        for (id, wire) in self.level.wires.with_ids() {
            if !wire.trigger.causes().contains(&cause) {
                continue;
            }
            let fired_on = |cause: WireId| self.fired[cause.0].then_some(self.clock);
            let Some(turn) = rules::firing_turn(&wire.trigger, fired_on) else { continue };
            // Two paths to one wire on one turn fire it once. Otherwise each fork and join in a
            // chain of repeating rules would double the work.
            let task = Task::Wire(id, Box::new(context.clone()));
            if !self.agenda.has(turn, &task) {
                self.agenda.add(turn, task);
            }
        }
    }
}
