//! The world's side of a turn, and what terrain and time do to everyone.

use super::body::share_of_turn;
use super::{CreatureEvent, CreatureId, GameEvent, Scene, Ward, Who};
use crate::content::{Content, Cue, Id, Layer, Moment, Movement, Property, Quality, State, Tile};
use crate::grid::Pos;

/// A creature further than this from the player, and too far to move, neither heals nor comes to
/// harm. So a turn takes no longer on a huge map.
const RANGE_OF_UPKEEP: i32 = 100;
/// However many states add to it, the player notices hidden things no further off.
const MOST_AWARENESS: i32 = 30;

impl Scene {
    /// Fire burns, gas drifts, what is due happens, and the creatures move.
    pub(super) fn run_world(&mut self) {
        self.burn();
        self.drift();
        self.floor.keep_time();
        self.resolve();
        self.look();
        self.admit_wanderers();
        self.move_creatures();
        let content = self.content().clone();
        let range = self.range_of_moves().max(RANGE_OF_UPKEEP);
        for id in self.floor.crowd.ids_near(self.here(), range) {
            self.keep_up_creature(id, &content);
        }
        self.resolve();
        self.settle_occupants();
    }

    fn keep_up_creature(&mut self, id: CreatureId, content: &Content) {
        let who = Who::Creature(id);
        let Some(creature) = self.floor.crowd.get_mut(id) else { return };
        // One that must be beaten, and cannot be drawn off or outrun, can at least be worn down.
        let must_wear_down = creature.body.is_hurt()
            && creature.is_needed(content)
            && creature.monster.never_moves(content);
        if !must_wear_down {
            creature.body.heal_with_time(content, creature.kind(content).heals_in.0, self.turn);
        }
        if creature.mind.fades.is_some_and(|fades| fades <= self.turn) {
            self.tell_of(who, CreatureEvent::Faded);
            self.take_away(id);
        } else if self.is_over_a_pit(who) {
            self.tell_of(who, CreatureEvent::Dropped);
            self.take_away(id);
        } else {
            self.endure(who, content);
        }
    }

    /// The player's own upkeep, which ends the turn.
    pub(super) fn end_turn(&mut self) {
        let content = self.content().clone();
        if self.ending.is_none() {
            self.endure(Who::Player, &content);
            self.hunger(&content);
            self.finish_trials();
            self.wear_out_curses();
            self.recharge();
            self.look();
            let awareness = self.player.body.bonus(&content, |state| state.awareness.0);
            self.search(1 + awareness.min(MOST_AWARENESS), content.player.notice.at(self.depth()));
            self.resolve();
            self.watch_excursion();
            self.settle_occupants();
        }
        self.look();
        self.turn += 1;
        self.floor.clock += 1;
    }

    fn hunger(&mut self, content: &Content) {
        let was_hungry = self.player.is_hungry(content);
        let was_starving = self.player.is_starving(content);
        let pace = self.player.body.scaled(content, 100, |state| state.hunger.0);
        self.feed(-share_of_turn(pace, 100, self.turn));
        let is_starving = self.player.is_starving(content);
        if !is_starving {
            self.player.body.heal_with_time(content, content.player.heals_in.0, self.turn);
        } else if self.turn.is_multiple_of(content.hunger.starves_every.0 as u32) {
            self.hurt(Who::Player, 1, None, "hunger");
        }
        if is_starving && !was_starving {
            self.tell(GameEvent::Starving);
        } else if !was_hungry && self.player.is_hungry(content) {
            self.tell(GameEvent::Hungry);
        }
    }

    /// The tiles that someone is in, and their states, have their way with them.
    fn endure(&mut self, who: Who, content: &Content) {
        let Some(at) = self.place_of(who) else { return };
        for tile in self.floor.level.terrain.cell(at).tiles() {
            self.endure_tile(who, tile, content);
        }
        let Some(body) = self.body(who) else { return };
        for (state, times) in body.all_states().collect::<Vec<_>>() {
            let harm = content[state].harm.at(self.depth()) * times;
            self.suffer(who, harm, || content[state].name());
            let ends = self.body(who).and_then(|body| body.states.get(&state));
            if ends.is_some_and(|&ends| ends <= self.turn + 1) {
                self.end_state(who, state);
            }
        }
    }

    fn endure_tile(&mut self, who: Who, id: Id<Tile>, content: &Content) {
        let tile = &content[id];
        if tile.harm.0 == 0 && tile.gives.is_none() {
            return;
        }
        let is_flown_over = tile.layer != Layer::Gas && self.flies(who);
        if is_flown_over || !self.body(who).is_some_and(|body| body.is_touched_by(content, tile)) {
            return;
        }
        if let Some(given) = &tile.gives {
            let turns = given.turns.roll(self.depth(), &mut self.rng);
            self.give(who, given.state, turns + 1);
        }
        if who == Who::Player && tile.harm.0 > 0 && self.player.ward != Ward::Harm {
            self.tell(GameEvent::HurtBy(id));
        }
        self.suffer(who, tile.harm.0, || tile.name());
    }

    /// A state runs out, or is cured.
    pub(super) fn end_state(&mut self, who: Who, state: Id<State>) {
        let Some(body) = self.body_mut(who) else { return };
        let has_ended = body.states.remove(&state).is_some();
        if has_ended && who == Who::Player && !self.content()[state].ends.is_empty() {
            self.tell(GameEvent::StateEnded(state));
        }
    }

    /// Harm, or below zero healing.
    fn suffer(&mut self, who: Who, harm: i32, blame: impl Fn() -> String) {
        if harm > 0 {
            self.hurt(who, harm, None, &blame());
        } else if harm < 0
            && let Some(body) = self.body_mut(who)
        {
            body.heal(-harm);
        }
    }

    fn flies(&self, who: Who) -> bool {
        match self.creature(who) {
            Some(creature) => creature.moves(self.content()) == Movement::Flies,
            None => self.has_quality(who, Quality::Flying),
        }
    }

    pub(super) fn is_over_a_pit(&self, who: Who) -> bool {
        let level = &self.floor.level;
        level.down.is_some()
            && self.place_of(who).is_some_and(|at| level.terrain.has_property(at, Property::Pit))
            && !self.flies(who)
    }

    /// One step, on purpose or not.
    pub(super) fn walk(&mut self, who: Who, to: Pos) {
        if let Some(from) = self.place_of(who) {
            self.arrive(who, to);
            self.react(who, Moment::Step, None, from);
        }
    }

    /// Moves someone to a cell, and tells the cell. Whoever was there takes their place.
    pub(super) fn arrive(&mut self, who: Who, to: Pos) {
        let Some(from) = self.place_of(who) else { return };
        if let Some(other) = self.who_is_at(to) {
            self.relocate(other, from);
        }
        self.relocate(who, to);
        self.cue(Cue::Entered, to, Some(who));
        if !self.flies(who) {
            self.cue(Cue::Pressed, to, Some(who));
        }
    }

    fn relocate(&mut self, who: Who, to: Pos) {
        match who {
            Who::Player => self.player.body.at = to,
            Who::Creature(id) => self.floor.crowd.relocate(id, to),
        }
    }
}
