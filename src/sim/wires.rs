//! Triggers firing, and their effects coming to pass.

use super::agenda::{EffectContext, Task};
use super::{GameEvent, Mood, Scene, Who};
use crate::content::{Cue, Effect, Id, Tile};
use crate::grid::Pos;
use crate::level::{Act, ItemId, Trigger, Wire, WireId, WithIds};
use crate::rules::{self, Aim};

/// Tiles can be written to set each other off without end. One turn follows a chain of them this
/// far, and each link does at most this many tasks for each cell of the map.
const LONGEST_CHAIN: usize = 64;
const MOST_TASKS_DUE_PER_CELL: usize = 16;
/// With this many tasks waiting for each cell of the map, a late change is left out, unless it is
/// of a wire's first firing: the proof counts on those alone.
const MOST_TASKS_WAITING_PER_CELL: usize = 64;

impl Scene {
    /// Tells the tiles and the wires of a cell that something happened there, and to whom. Says
    /// whether any answered.
    pub(super) fn cue(&mut self, cue: Cue, at: Pos, on: Option<Who>) -> bool {
        let mut is_answered = false;
        // A machine counts on the player being where its trigger is, unless that is a plate.
        if cue != Cue::Entered || on == Some(Who::Player) {
            is_answered = self.trip_wires(at, on, |trigger| trigger.is_cued(cue, at));
        }
        for tile in self.floor.level.terrain.cell(at).tiles() {
            if self.content()[tile].on.contains_key(&cue) {
                let content = self.content().clone();
                let context = EffectContext::new(None, on, at, &content[tile].name());
                self.set_off(&content[tile].on[&cue], context);
                is_answered = true;
            }
        }
        let is_witnessed = on == Some(Who::Player) || self.floor.sight.has(at);
        if is_answered
            && cue.account().is_underfoot
            && is_witnessed
            && self.floor.hides_something(at)
        {
            self.floor.found.insert(at);
        }
        is_answered
    }

    /// Whether a cell has any wire, or a tile that answers a cue.
    pub(super) fn may_answer(&self, cue: Cue, at: Pos) -> bool {
        let mut tiles = self.floor.level.terrain.cell(at).tiles();
        !self.floor.wires_at(at).is_empty()
            || tiles.any(|tile| self.content()[tile].on.contains_key(&cue))
    }

    /// An item in the player's pack that sets a wire off, and its place there.
    pub(crate) fn key_for(&self, wire: &Wire) -> Option<(ItemId, usize)> {
        let mut keys = wire.trigger.keys().iter();
        keys.find_map(|&key| Some((key, self.player.holding(self.depth(), key)?)))
    }

    /// Sets off the wires that go by the clock.
    pub(super) fn keep_time(&mut self) {
        for id in self.floor.clockwork().to_vec() {
            if let Trigger::Every { turns, at } = self.floor.level.wires[id].trigger
                && (self.floor.clock + 1).is_multiple_of(turns)
                && self.floor.can_fire(id)
            {
                let context = EffectContext::new(None, None, at, "trap");
                let context = EffectContext { is_routine: true, ..context };
                self.schedule(0, Task::Wire(id, Box::new(context)));
            }
        }
    }

    pub(super) fn unlock(&mut self, key: ItemId, at: Pos) {
        self.trip_wires(at, Some(Who::Player), |trigger| trigger.keys().contains(&key));
        self.cue(Cue::Unlocked, at, Some(Who::Player));
    }

    /// Opens what a gate's wire opens, and leaves its opener as it is.
    pub(super) fn open_gate(&mut self, wire: WireId) {
        if let Some(act) = self.floor.level.wires[wire].acts.last().cloned() {
            self.schedule_act(act, &EffectContext::new(None, None, self.here(), ""));
        }
    }

    /// Sets off the effects of a tile, an item or a creature.
    pub(super) fn set_off(&mut self, effects: &[Effect], context: EffectContext) {
        let context = EffectContext { is_loose: true, ..context };
        for effect in effects {
            let level = &self.floor.level;
            let aim = Aim {
                terrain: &level.terrain,
                depth: level.depth,
                places: &[vec![context.at]],
                trigger: context.at,
                allowed: &|pos| level.terrain.interior().contains(pos),
            };
            let act = aim.act(effect, &mut self.rng);
            if self.has_room_for(&act) {
                self.schedule_act(act, &context);
            }
        }
    }

    /// Does all that is due, and all that follows from it at once.
    pub(super) fn resolve(&mut self) {
        for _ in 0..LONGEST_CHAIN {
            let Some(mut tasks) = self.floor.agenda.take(self.floor.clock) else { return };
            tasks.truncate(MOST_TASKS_DUE_PER_CELL * self.floor.level.size().area());
            for task in tasks {
                match task {
                    Task::Wire(wire, context) => self.fire(wire, &context),
                    Task::Act(act, context) => self.perform(*act, &context),
                    Task::Lay(pos, tile) => self.floor.lay(pos, tile),
                    Task::LayLoosely(pos, tile) => self.lay_loosely(pos, tile),
                    Task::Ready(_) => {}
                }
            }
        }
        self.floor.agenda.take(self.floor.clock);
    }

    fn has_room_for(&self, act: &Act) -> bool {
        let is_late =
            matches!(act, Act::Change { cells, .. } if cells.iter().any(|&(_, delay)| delay > 0));
        !is_late
            || self.floor.agenda.len()
                < MOST_TASKS_WAITING_PER_CELL * self.floor.level.size().area()
    }

    fn schedule(&mut self, delay: u32, task: Task) {
        self.floor.agenda.add(self.floor.clock.saturating_add(delay), task);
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
        let floor = &self.floor;
        let mut tripped = floor.wires_at(at).to_vec();
        tripped.retain(|&id| is_tripped(&floor.level.wires[id].trigger));
        if tripped.iter().any(|&id| floor.agenda.is_busy(id)) {
            return false;
        }
        tripped.retain(|&id| {
            floor.can_fire(id)
                && (on == Some(Who::Player) || !rules::takes_a_hand(&floor.level, id))
        });
        let context = EffectContext::new(None, on, at, "trap");
        for &wire in &tripped {
            let busy = rules::busy_turns(&self.floor.level, wire);
            if busy > 0 {
                self.schedule(busy, Task::Ready(wire));
            }
            self.schedule(0, Task::Wire(wire, Box::new(context.clone())));
        }
        !tripped.is_empty()
    }

    fn fire(&mut self, id: WireId, context: &EffectContext) {
        let wire = &self.floor.level.wires[id];
        let is_repeat = self.floor.has_fired(id);
        // The logic of a wire that something tripped was judged then.
        let is_judged = wire.trigger.causes().is_empty();
        let fires = if is_judged { wire.repeats || !is_repeat } else { self.floor.can_fire(id) };
        if !fires {
            return;
        }
        self.floor.fired[id.0] = true;
        self.floor.firings = self.floor.firings.wrapping_add(1);
        for other in &wire.logic.resets {
            self.floor.fired[other.0] = false;
        }
        for act in self.floor.level.wires[id].acts.clone() {
            if !is_repeat || self.has_room_for(&act) {
                self.schedule_act(act, context);
            }
        }
        self.renew_pledges(id);
        self.schedule_wires_after(id, context);
    }

    /// Schedules the wires that were waiting only on one that has just fired.
    fn schedule_wires_after(&mut self, cause: WireId, context: &EffectContext) {
        let floor = &mut self.floor;
        for (id, wire) in floor.level.wires.with_ids() {
            if !wire.trigger.causes().contains(&cause) {
                continue;
            }
            let fired_on = |cause: WireId| floor.fired[cause.0].then_some(floor.clock);
            let Some(turn) = rules::firing_turn(&wire.trigger, fired_on) else { continue };
            // Two paths to one wire on one turn fire it once. Otherwise each fork and join in a
            // chain of repeating rules would double the work.
            let task = Task::Wire(id, Box::new(context.clone()));
            if !floor.agenda.has(turn, &task) {
                floor.agenda.add(turn, task);
            }
        }
    }

    fn perform(&mut self, act: Act, context: &EffectContext) {
        match act {
            Act::Say(text) => self.say_if_witnessed(&text, context),
            Act::Change { tile, cells } => {
                let lay = if context.is_loose { Task::LayLoosely } else { Task::Lay };
                for (pos, delay) in cells {
                    self.schedule(delay, lay(pos, tile));
                }
            }
            Act::Cage { tile, cells } => self.cage(tile, cells),
            Act::Ignite(cells) => {
                for pos in cells {
                    self.ignite(pos);
                }
            }
            Act::Gas { tile, volume, cells } => {
                for pos in cells {
                    self.vent(pos, tile, volume);
                }
            }
            Act::Wake(cells) => self.wake(&cells),
            Act::March(homes) => self.march(&homes),
            Act::Effect(effect) => self.apply_effect(&effect, context),
        }
    }

    /// Tells the player of what they had a part in or can see, and of what nobody had a part in.
    pub(super) fn say_if_witnessed(&mut self, text: &str, context: &EffectContext) {
        let involves_player = context.by == Some(Who::Player) || context.on == Some(Who::Player);
        let involves_nobody = context.by.is_none() && context.on.is_none() && !context.is_routine;
        if involves_player || involves_nobody || self.floor.sight.has(context.at) {
            self.say(text);
        }
    }

    fn cage(&mut self, tile: Id<Tile>, cells: Vec<Pos>) {
        for pos in cells {
            if self.floor.thing_at(pos).is_some() {
                self.schedule(0, Task::Lay(pos, tile));
            }
        }
        self.tell(GameEvent::PrizesCaged);
    }

    /// Brings out the dormant monsters of some cells, and rouses any others that began there.
    fn wake(&mut self, cells: &[Pos]) {
        for id in self.floor.crowd.ids_where(|creature| cells.contains(&creature.monster.at)) {
            if let Some(creature) = self.floor.crowd.get(id)
                && creature.mood == Mood::Dormant
            {
                let mut woken = creature.clone();
                if self.who_is_at(woken.body.at).is_some() {
                    woken.body.at = self.nearest_haven(woken.body.at);
                }
                woken.mood = Mood::Unaware;
                self.floor.crowd.put(woken);
            }
            self.provoke(Who::Creature(id));
        }
        self.floor.is_disturbed = true;
    }
}
