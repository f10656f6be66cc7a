//! What creatures do with their turns.

use super::movement::{SCENT, Scent};
use super::wires::Occasion;
use super::{Creature, Mood, Scene, Side, Ward, Who};
use crate::content::{Behaviour, Content, Quality, Target};
use crate::grid::Pos;
use crate::rules;

/// How near a creature that keeps away lets its foe come, and how far an ally lets the player go.
const ARMS_LENGTH: i32 = 2;

impl Scene {
    /// Gives each creature near enough to matter the moves that its speed has earned.
    pub(super) fn move_creatures(&mut self) {
        const MOST_MOVES: i32 = 6;
        let (content, mut scent) = (self.content().clone(), Scent::default());
        let pace = self.player.body.scaled(&content, 100, |state| state.speed.0).max(1);
        let range = content.player.sight.at(self.depth()).max(SCENT);
        let is_up = |it: &&Creature| {
            it.mood != Mood::Dormant
                && it.side != Side::Captive
                && it.body.at.steps_to(self.here()) <= range
        };
        for id in self.floor.crowd.iter().filter(is_up).map(|it| it.id).collect::<Vec<_>>() {
            let Some(creature) = self.floor.crowd.get_mut(id) else { continue };
            let mut speed =
                creature
                    .body
                    .scaled(&content, creature.kind(&content).speed.0, |state| state.speed.0);
            if creature.mood == Mood::Fleeing
                && (creature.mind.has_stolen || creature.is_needed(&content))
            {
                speed = speed.min(100) * content.combat.laden_speed.0 / 100;
            }
            let energy = i32::from(creature.mind.energy) + speed.min(100 * MOST_MOVES) * 100 / pace;
            creature.mind.energy = (energy % 100) as u16;
            for _ in 0..(energy / 100).min(MOST_MOVES) {
                self.perceive(id, &content);
                self.act(id, &content, &mut scent);
                self.resolve();
            }
        }
    }

    /// Notices the player or loses them, and takes fright or heart.
    fn perceive(&mut self, id: u32, content: &Content) {
        let (here, turn, depth, body) = (self.here(), self.turn, self.depth(), &self.player.body);
        let Some(creature) = self.floor.crowd.get_mut(id).filter(|it| it.side == Side::Wild) else {
            return;
        };
        let (kind, distance) = (creature.kind(content), creature.body.at.steps_to(here));
        let is_in_line = self.floor.sight.is_in_line(creature.body.at)
            && (distance <= 1 || !body.is(content, Quality::Unseen));
        let limit = creature.body.sight_limit(content, depth);
        let sees = is_in_line && limit.is_none_or(|limit| distance <= limit);
        let notices = match creature.mood {
            _ if !sees => false,
            Mood::Hunting | Mood::Fleeing => true,
            _ if kind.does(Behaviour::Lurks) => distance <= 1,
            mood => {
                let range =
                    content.combat.noticed_within.0 - body.bonus(content, |state| state.stealth.0);
                let chance = if mood == Mood::Asleep {
                    &content.combat.sleeper_notices
                } else {
                    &content.combat.watcher_notices
                };
                distance <= range.max(1) && self.rng.chance(chance.at(depth))
            }
        };
        if notices {
            creature.mind.scented = turn;
        }
        let is_aware = notices || matches!(creature.mood, Mood::Hunting | Mood::Fleeing);
        let is_beaten = i64::from(creature.body.health) * 100
            < i64::from(creature.body.full) * i64::from(content.combat.flight_below.0);
        let has_prize = creature.mind.has_stolen || creature.pack.iter().any(|thing| thing.is_prop);
        let runs =
            kind.does(Behaviour::Flees) && (is_beaten || has_prize) || creature.mind.has_stolen;
        creature.mood = match is_aware {
            false => creature.mood,
            true if turn.saturating_sub(creature.mind.scented)
                > content.combat.pursuit.0 as u32 =>
            {
                Mood::Unaware
            }
            true if runs || creature.body.is(content, Quality::Afraid) => Mood::Fleeing,
            true => Mood::Hunting,
        };
    }

    fn act(&mut self, id: u32, content: &Content, scent: &mut Scent) {
        let Some(creature) = self.floor.crowd.get(id).filter(|_| self.ending.is_none()) else {
            return;
        };
        let (kind, at, mood, is_ally) =
            (creature.kind(content), creature.body.at, creature.mood, creature.side == Side::Ally);
        if mood == Mood::Asleep
            || kind.does(Behaviour::Marches)
            || creature.body.is(content, Quality::Stunned)
        {
            return;
        }
        let strays = creature.body.is(content, Quality::Confused) && self.rng.chance(50);
        let foe = self.foe_of(id, content);
        if strays {
            return self.stagger(id, content);
        }
        let Some((foe, foe_at)) = foe else {
            if is_ally && at.steps_to(self.here()) > ARMS_LENGTH {
                self.approach(id, Who::Player, content, scent);
            } else if kind.does(Behaviour::Wanders) && !is_ally {
                self.wander(id, content);
            }
            return;
        };
        let shies = mood == Mood::Fleeing
            || kind.does(Behaviour::KeepsAway) && at.steps_to(foe_at) <= ARMS_LENGTH;
        if mood != Mood::Fleeing && self.cast(id, foe, foe_at, content)
            || shies && self.back_away(id, foe, content, scent)
        {
        } else if rules::can_reach(&self.floor.level.terrain, at, foe_at) {
            self.strike(Who::Creature(id), foe, None);
        } else if kind.does(Behaviour::Flits) && self.rng.chance(33) {
            self.wander(id, content);
        } else if !shies && (is_ally || kind.does(Behaviour::Hunts)) {
            let is_placed = kind.does(Behaviour::KeepsAway)
                && kind.casts.iter().any(|cast| self.has_clear_shot(at, foe_at, cast.range.0));
            if !is_placed {
                self.approach(id, foe, content, scent);
            }
        }
    }

    /// Whom a creature is set on, and where they are.
    fn foe_of(&self, id: u32, content: &Content) -> Option<(Who, Pos)> {
        let creature = self.floor.crowd.get(id)?;
        let (at, place) =
            (creature.body.at, |other: &Creature| (Who::Creature(other.id), other.body.at));
        if creature.side == Side::Ally {
            let is_threat = |it: &&Creature| {
                it.is_foe(content)
                    && it.mood == Mood::Hunting
                    && self.floor.sight.is_in_line(it.body.at)
                    && !it.kind(content).does(Behaviour::Wallows)
            };
            return self
                .floor
                .crowd
                .iter()
                .filter(is_threat)
                .min_by_key(|it| it.body.at.distance_squared(at))
                .map(place);
        } else if !matches!(creature.mood, Mood::Hunting | Mood::Fleeing) {
            return None;
        }
        let mut allies = at
            .around()
            .into_iter()
            .filter_map(|pos| self.floor.crowd.at(pos))
            .filter(|it| it.side == Side::Ally);
        allies
            .next()
            .filter(|_| at.steps_to(self.here()) > 1)
            .map(place)
            .or(Some((Who::Player, self.here())))
    }

    /// Uses the first cast that is ready and has a target. Says whether there was one.
    fn cast(&mut self, id: u32, foe: Who, foe_at: Pos, content: &Content) -> bool {
        let Some(creature) =
            self.floor.crowd.get(id).filter(|_| self.player.ward != Ward::Monsters)
        else {
            return false;
        };
        let at = creature.body.at;
        let sees_foe =
            foe != Who::Player || creature.mind.scented == self.turn || creature.side == Side::Ally;
        let casts = creature.kind(content).casts.iter().enumerate();
        let mut ready = casts.filter(|(nth, _)| {
            sees_foe && creature.mind.ready.get(nth).is_none_or(|&turn| turn <= self.turn)
        });
        let Some((nth, cast, target)) = ready.find_map(|(nth, cast)| {
            let is_hurt = |it: &&Creature| {
                it.id != id
                    && it.side == creature.side
                    && it.body.health < it.body.full
                    && self.has_clear_shot(at, it.body.at, cast.range.0)
            };
            let target = match cast.at {
                Target::Foe => self.has_clear_shot(at, foe_at, cast.range.0).then_some(foe_at),
                Target::Itself => (at.steps_to(foe_at) <= cast.range.0).then_some(at),
                Target::Friend => self
                    .floor
                    .crowd
                    .iter()
                    .filter(is_hurt)
                    .min_by_key(|it| it.body.health * 100 / it.body.full)
                    .map(|it| it.body.at),
            };
            Some((nth, cast, target?))
        }) else {
            return false;
        };
        let (who, turn) = (Who::Creature(id), self.turn);
        if let Some(it) = self.floor.crowd.get_mut(id) {
            it.mind.ready.insert(nth, turn + cast.every.0 as u32);
        }
        if self.floor.sight.is_in_line(at) {
            self.say(format!("{} {}.", super::capitalized(&self.name(who)), cast.does));
        }
        let occasion = Occasion::new(Some(who), Some(who), at, &self.blame(who));
        match cast.at {
            Target::Itself => self.set_off(&cast.then, occasion),
            _ => self.shoot(&cast.then, target, cast.range.0, occasion),
        }
        true
    }
}
