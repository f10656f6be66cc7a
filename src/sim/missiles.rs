//! Things that are thrown, and effects that are shot along a line.

use super::agenda::EffectContext;
use super::{CommandResult, CreatureEvent, ItemEvent, Refusal, Scene, Who};
use crate::content::{Cue, Effect, Quality, Traits};
use crate::grid::Pos;
use crate::rules;

/// How a missile flies.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flight {
    /// It strikes the first creature in its way.
    Straight,
    /// It passes over creatures, so that none can spoil a puzzle's throw.
    Lobbed,
}

/// Where a missile or a bolt ends.
struct Impact {
    /// The cell that it strikes.
    strikes: Pos,
    /// The last open cell that it reaches.
    lands: Pos,
    victim: Option<Who>,
}

impl Scene {
    pub(super) fn throw(&mut self, slot: usize, target: Pos) -> CommandResult {
        let content = self.content().clone();
        let held = self.player.pack[slot];
        if held.is_pledged && !content[held.goods.kind].thrown.is_empty() {
            return self.refuse(Refusal::Pledged(self.label(&held)));
        }
        if let Some(refusal) = self.hold_of_curse(slot) {
            return self.refuse(refusal);
        }
        let thing = self.player.draw_one(&content, slot);
        let kind = &content[thing.goods.kind];
        let is_weapon = kind.damage.is_some();
        let flight = if thing.is_prop && !is_weapon { Flight::Lobbed } else { Flight::Straight };
        let impact = self.fly(self.here(), target, content.player.throw_range.0, flight);
        self.tell_of_item(&thing, ItemEvent::Thrown);
        if is_weapon && let Some(victim) = impact.victim {
            self.strike(Who::Player, victim, Some(thing.goods));
        } else if self.is_solid(impact.strikes) && !self.floor.hides_something(impact.strikes) {
            self.cue(Cue::Bumped, impact.strikes, None);
        }
        if kind.thrown.is_empty() {
            self.put_down(thing, impact.lands);
        } else {
            self.learn_kind(&thing);
            let at = self.cell_affected_by(&impact);
            let context = EffectContext::new(Some(Who::Player), impact.victim, at, &kind.name());
            self.set_off(&kind.thrown, context);
        }
        CommandResult::Done
    }

    /// Sends effects along a line, to fall on the first creature in it or else where it ends.
    pub(super) fn shoot(
        &mut self,
        effects: &[Effect],
        target: Pos,
        range: i32,
        context: EffectContext,
    ) {
        let impact = self.fly(context.at, target, range, Flight::Straight);
        if let Some(victim) = impact.victim
            && self.has_quality(victim, Quality::Reflecting)
        {
            self.tell_of(victim, CreatureEvent::Reflected);
            self.set_off(effects, EffectContext { by: Some(victim), on: context.by, ..context });
        } else {
            let at = self.cell_affected_by(&impact);
            self.set_off(effects, EffectContext { on: impact.victim, at, ..context });
        }
    }

    /// Whether a shot from one cell would get to another, past walls and creatures.
    pub(crate) fn has_clear_shot(&self, from: Pos, to: Pos, range: i32) -> bool {
        let mut line = rules::line(&self.floor.level.terrain, from, to, range);
        from.steps_to(to) <= range
            && line.find(|&pos| pos == to || self.who_is_at(pos).is_some()) == Some(to)
    }

    /// What strikes something that burns takes effect there, and not in front of it.
    fn cell_affected_by(&self, impact: &Impact) -> Pos {
        let strikes_fuel = self.floor.level.terrain.is(impact.strikes, Traits::FUEL);
        if strikes_fuel { impact.strikes } else { impact.lands }
    }

    /// Follows a line, and leaves its trail.
    fn fly(&mut self, from: Pos, target: Pos, range: i32, flight: Flight) -> Impact {
        let terrain = &self.floor.level.terrain;
        let mut impact = Impact { strikes: from, lands: from, victim: None };
        for pos in rules::line(terrain, from, target, range) {
            impact.strikes = pos;
            if !terrain.is(pos, Traits::STOPS_MISSILES) {
                impact.lands = pos;
                self.trails.push(pos);
            }
            if flight == Flight::Straight && self.who_is_at(pos).is_some() {
                impact.victim = self.who_is_at(pos);
                break;
            }
        }
        impact
    }
}
