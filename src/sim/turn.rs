//! The world's side of a turn, and what terrain and time do to everyone.

use super::body::share_of_turn;
use super::{Mood, Scene, Who};
use crate::content::{Content, Cue, Moment, Movement, Property, Quality};
use crate::grid::Pos;

impl Scene {
    /// Fire burns, gas drifts, what is due happens, and the creatures move.
    pub(super) fn live(&mut self) {
        self.burn();
        self.drift();
        self.resolve();
        self.look();
        self.move_creatures();
        let content = self.content().clone();
        let about = self.floor.crowd.iter().filter(|creature| creature.mood != Mood::Dormant);
        for id in about.map(|creature| creature.id).collect::<Vec<_>>() {
            self.age_creature(id, &content);
        }
        self.resolve();
        if std::mem::take(&mut self.floor.is_disturbed) {
            self.settle_occupants();
        }
    }

    fn age_creature(&mut self, id: u32, content: &Content) {
        let (who, turn) = (Who::Creature(id), self.turn);
        let Some(creature) = self.floor.crowd.get_mut(id) else { return };
        creature.body.mend(content, creature.kind(content).heals_in.0, turn);
        if creature.mind.fades.is_some_and(|fades| fades <= turn) {
            self.tell_of(who, ["", "fades"], " away");
            self.take_away(id);
        } else if self.is_over_a_pit(who) {
            self.tell_of(who, ["", "drops"], " out of sight");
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
            self.recharge();
            self.look();
            let radius = 1 + self.player.body.bonus(&content, |state| state.awareness.0).min(30);
            self.search(radius, content.player.notice.at(self.depth()));
            self.resolve();
        }
        self.look();
        self.turn += 1;
        self.floor.clock += 1;
    }

    fn hunger(&mut self, content: &Content) {
        let (was_hungry, had_any) = (self.player.is_hungry(content), self.player.nutrition > 0);
        self.feed(-share_of_turn(
            self.player.body.scaled(content, 100, |state| state.hunger.0),
            100,
            self.turn,
        ));
        if self.player.nutrition > 0 || content.hunger.full.0 == 0 {
            self.player.body.mend(content, content.player.heals_in.0, self.turn);
        } else if self.turn.is_multiple_of(content.hunger.starves_every.0 as u32) {
            self.hurt(Who::Player, 1, None, "hunger");
        }
        if had_any && self.player.nutrition == 0 {
            self.say("You are starving.");
        } else if !was_hungry && self.player.is_hungry(content) {
            self.say("You are hungry.");
        }
    }

    /// The tiles that someone is in, and their states, have their way with them.
    fn endure(&mut self, who: Who, content: &Content) {
        let (Some(at), depth) = (self.body(who).map(|body| body.at), self.depth()) else { return };
        for tile in self.floor.level.terrain.cell(at).tiles().map(|tile| &content[tile]) {
            let is_active = tile.harm.0 != 0 || tile.gives.is_some();
            if is_active
                && self.body(who).is_some_and(|body| body.is_touched_by(content, tile))
                && !(tile.layer != crate::content::Layer::Gas && self.has_wings(who))
            {
                if let Some(whiff) = &tile.gives {
                    let turns = whiff.turns.roll(depth, &mut self.rng);
                    self.give(who, whiff.state, turns + 1);
                }
                if who == Who::Player && tile.harm.0 > 0 && self.player.ward != super::Ward::Harm {
                    self.say(format!("The {} hurts you.", tile.name()));
                }
                self.suffer(who, tile.harm.0, || tile.name());
            }
        }
        let states: Vec<_> =
            self.body(who).into_iter().flat_map(|body| body.all_states()).collect();
        for (state, times) in states {
            self.suffer(who, content[state].harm.at(depth) * times, || content[state].name());
            if self
                .body(who)
                .and_then(|body| body.states.get(&state))
                .is_some_and(|&ends| ends <= self.turn + 1)
            {
                self.end_state(who, state);
            }
        }
    }

    /// Harm, or below zero healing.
    fn suffer(&mut self, who: Who, harm: i32, blame: impl Fn() -> String) {
        match harm {
            0 => {}
            1.. => self.hurt(who, harm, None, &blame()),
            _ => {
                if let Some(body) = self.body_mut(who) {
                    body.heal(-harm);
                }
            }
        }
    }

    fn has_wings(&self, who: Who) -> bool {
        match who {
            Who::Player => self.player.body.is(self.content(), Quality::Flying),
            Who::Creature(id) => self
                .floor
                .crowd
                .get(id)
                .is_some_and(|it| it.moves(self.content()) == Movement::Flies),
        }
    }

    pub(super) fn is_over_a_pit(&self, who: Who) -> bool {
        let level = &self.floor.level;
        self.body(who).is_some_and(|body| level.terrain.has_property(body.at, Property::Pit))
            && !self.has_wings(who)
            && level.down.is_some()
    }

    /// One step, on purpose or not.
    pub(super) fn walk(&mut self, who: Who, to: Pos) {
        if let Some(from) = self.body(who).map(|body| body.at) {
            self.arrive(who, to);
            self.react(who, Moment::Step, None, from);
        }
    }

    /// Moves someone to a cell, and tells the cell. Whoever was there takes their place.
    pub(super) fn arrive(&mut self, who: Who, to: Pos) {
        let (Some(from), other) = (self.body(who).map(|body| body.at), self.who_is_at(to)) else {
            return;
        };
        for (who, to) in other.map(|other| (other, from)).into_iter().chain([(who, to)]) {
            match who {
                Who::Player => self.player.body.at = to,
                Who::Creature(id) => self.floor.crowd.relocate(id, to),
            }
        }
        self.cue(Cue::Entered, to, Some(who));
        if !self.has_wings(who) {
            self.cue(Cue::Pressed, to, Some(who));
        }
    }
}
