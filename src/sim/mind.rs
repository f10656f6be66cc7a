//! What creatures do with their turns.

use super::wires::Occasion;
use super::{Creature, Mood, Scene, Side, Ward, Who};
use crate::content::{Behaviour, Content, Cue, Layer, Movement, Quality, Target, Traits};
use crate::grid::{Grid, Pos, Rect};
use crate::rules;

/// How far from the player a creature can find its way to them.
const SCENT: i32 = 30;
/// How near a creature that keeps away lets its foe come, and how far an ally lets the player go.
const ARMS_LENGTH: i32 = 2;

/// For each way of moving, once it is asked for: the steps to the player.
#[derive(Default)]
struct Scent([Option<Grid<Option<u32>>>; 3]);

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
        let limit = creature
            .body
            .all_states()
            .filter_map(|(state, _)| content[state].sight.as_ref())
            .map(|sight| sight.at(depth))
            .min();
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
        } else if at.steps_to(foe_at) == 1
            && rules::can_reach(&self.floor.level.terrain, at, foe_at)
        {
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
        self.floor
            .crowd
            .get_mut(id)
            .into_iter()
            .for_each(|it| _ = it.mind.ready.insert(nth, turn + cast.every.0 as u32));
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

    /// The cells that a creature would be willing to step to.
    fn free_steps(&self, id: u32, content: &Content) -> Vec<Pos> {
        let Some(creature) = self
            .floor
            .crowd
            .get(id)
            .filter(|it| !it.is_fixed(content) && !it.body.is(content, Quality::Rooted))
        else {
            return Vec::new();
        };
        let (terrain, at) = (&self.floor.level.terrain, creature.body.at);
        let barred = self.gait(creature, content).barred();
        let liquid = |pos| {
            (
                terrain.is(pos, Traits::DEEP),
                terrain.cell(pos).tile(Layer::Liquid).filter(|_| !terrain.is(pos, Traits::DEEP)),
            )
        };
        let stings = |pos| {
            let gas = terrain
                .is(pos, Traits::FUMES)
                .then(|| terrain.cell(pos).tile(Layer::Gas))
                .flatten();
            gas.is_some_and(|gas| creature.body.is_touched_by(content, &content[gas]))
        };
        let wallows = creature.kind(content).does(Behaviour::Wallows);
        let is_free = |&to: &Pos| {
            !terrain.is(to, barred)
                && rules::can_step(terrain, at, to)
                && self.who_is_at(to).is_none()
                && (!stings(to) || stings(at))
                && (!wallows || liquid(to) == liquid(at))
        };
        at.around().into_iter().filter(is_free).collect()
    }

    /// How it gets about. A walker that finds itself in deep water swims for the shore.
    fn gait(&self, creature: &Creature, content: &Content) -> Movement {
        match creature.moves(content) {
            Movement::Walks if self.floor.level.terrain.is(creature.body.at, Traits::DEEP) => {
                Movement::Swims
            }
            moves => moves,
        }
    }

    /// A creature's free steps and its own cell, each with how far it is from someone.
    fn distances(
        &self,
        id: u32,
        from: Who,
        content: &Content,
        scent: &mut Scent,
    ) -> Option<(Vec<(i32, Pos)>, i32)> {
        let (creature, goal) = (self.floor.crowd.get(id)?, self.body(from)?.at);
        let (terrain, gait, steps) =
            (&self.floor.level.terrain, self.gait(creature, content), self.free_steps(id, content));
        let trail = (from == Who::Player && !steps.is_empty()).then(|| {
            &*scent.0[gait as usize].get_or_insert_with(|| {
                let ground = terrain.view(Rect::around(goal, SCENT)).lacking(gait.barred());
                rules::walking_distances(terrain, &ground, goal)
            })
        });
        // Steps count first; as the crow flies breaks ties, and is all there is with no way to walk.
        let distance = |pos: Pos| {
            let walk = trail.and_then(|trail| trail[pos]).unwrap_or(1 << 14) as i32;
            walk << 16 | pos.distance_squared(goal).min(0xffff)
        };
        Some((
            steps.into_iter().map(|pos| (distance(pos), pos)).collect(),
            distance(creature.body.at),
        ))
    }

    fn approach(&mut self, id: u32, whom: Who, content: &Content, scent: &mut Scent) {
        if let Some((steps, now)) = self.distances(id, whom, content, scent)
            && let Some((_, to)) = steps.into_iter().min().filter(|&(distance, _)| distance < now)
        {
            self.walk(Who::Creature(id), to);
        }
    }

    /// Says whether there was anywhere further off to go.
    fn back_away(&mut self, id: u32, whom: Who, content: &Content, scent: &mut Scent) -> bool {
        let further = self.distances(id, whom, content, scent).and_then(|(steps, now)| {
            steps.into_iter().max().filter(|&(distance, _)| distance > now)
        });
        further.map(|(_, to)| self.walk(Who::Creature(id), to)).is_some()
    }

    /// Keeps on its way, and turns at a wall or on a whim.
    fn wander(&mut self, id: u32, content: &Content) {
        const WHIM: i32 = 10;
        let mut steps = self.free_steps(id, content);
        let Some(creature) = self.floor.crowd.get_mut(id) else { return };
        let ahead = Some(creature.body.at + creature.mind.heading)
            .filter(|ahead| steps.contains(ahead) && !self.rng.chance(WHIM));
        if let Some(to) = ahead.or_else(|| self.rng.take(&mut steps)) {
            creature.mind.heading = to - creature.body.at;
            self.walk(Who::Creature(id), to);
        }
    }

    /// Steps any way at all, over an edge if that is where it leads.
    fn stagger(&mut self, id: u32, content: &Content) {
        let Some(at) = self
            .floor
            .crowd
            .get(id)
            .map(|it| it.body.at)
            .filter(|_| !self.free_steps(id, content).is_empty())
        else {
            return;
        };
        let (terrain, to) =
            (&self.floor.level.terrain, at + Pos::STEPS[self.rng.below(Pos::STEPS.len())]);
        if rules::can_step(terrain, at, to)
            && !terrain.is(to, Traits::STAIRS)
            && self.who_is_at(to).is_none()
        {
            self.floor.is_disturbed |= terrain.is(to, Traits::UNSAFE);
            self.walk(Who::Creature(id), to);
        }
    }

    /// Has the guardians that began on some cells each take a step, or strike.
    pub(super) fn march(&mut self, homes: &[Pos]) {
        let is_called = |it: &&Creature| {
            homes.contains(&it.monster.at)
                && it.mood != Mood::Dormant
                && it.kind(self.content()).does(Behaviour::Marches)
        };
        let guardians: Vec<_> = self
            .floor
            .crowd
            .iter()
            .filter(is_called)
            .filter_map(|it| Some((it.id, it.body.at, it.monster.machine?)))
            .collect();
        for (id, at, machine) in guardians {
            let level = &self.floor.level;
            let to = rules::march(&level.terrain, &level.machines[machine].cells, at, self.here());
            if at.steps_to(self.here()) == 1 {
                self.strike(Who::Creature(id), Who::Player, None);
            } else if self.who_is_at(to).is_none() {
                self.floor.crowd.relocate(id, to);
                self.cue(Cue::Weighed, to, Some(Who::Creature(id)));
            }
        }
    }
}
