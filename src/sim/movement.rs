//! How creatures step: toward someone, away, at random, or as guardians.

use super::mind::Foe;
use super::{Creature, CreatureId, Mood, Scene, Who};
use crate::content::{Behaviour, Content, Cue, Layer, Movement, Quality, Traits};
use crate::grid::{Pos, Rect};
use crate::level::{Cell, MachineId};
use crate::rules::{self, DistanceSearch};

/// For each way of moving, once it is asked for: the steps to the player.
#[derive(Default)]
pub(super) struct Scent([Option<DistanceSearch>; 3]);

/// How far a cell is from someone. Steps count first; as the crow flies breaks ties, and is all there
/// is with no way to walk.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Remoteness {
    steps: u32,
    squared: i32,
}

impl Scene {
    /// The step that brings a creature nearest to someone, if any brings it nearer.
    pub(super) fn step_toward(
        &self,
        creature: &Creature,
        foe: Foe,
        scent: &mut Scent,
    ) -> Option<Pos> {
        let (now, steps) = self.rank_steps(creature, foe, scent)?;
        let (nearest, to) = steps.into_iter().min()?;
        (nearest < now).then_some(to)
    }

    /// The step that takes a creature furthest from someone, if any takes it further.
    pub(super) fn step_away(
        &self,
        creature: &Creature,
        foe: Foe,
        scent: &mut Scent,
    ) -> Option<Pos> {
        let (now, steps) = self.rank_steps(creature, foe, scent)?;
        let (furthest, to) = steps.into_iter().max()?;
        (furthest > now).then_some(to)
    }

    /// How far a creature is from someone, and how far each of its free steps is. None with no step.
    fn rank_steps(
        &self,
        creature: &Creature,
        foe: Foe,
        scent: &mut Scent,
    ) -> Option<(Remoteness, Vec<(Remoteness, Pos)>)> {
        let steps = self.free_steps(creature);
        if steps.is_empty() {
            return None;
        }
        let mut trail = (foe.who == Who::Player).then(|| self.trail(self.gait(creature), scent));
        let mut remoteness = |pos: Pos| Remoteness {
            steps: trail.as_mut().and_then(|trail| trail.steps_to(pos)).unwrap_or(u32::MAX),
            squared: pos.distance_squared(foe.at),
        };
        let ranked = steps.into_iter().map(|pos| (remoteness(pos), pos)).collect();
        Some((remoteness(creature.body.at), ranked))
    }

    fn trail<'a>(&self, gait: Movement, scent: &'a mut Scent) -> &'a mut DistanceSearch {
        scent.0[gait as usize].get_or_insert_with(|| {
            let terrain = &self.floor.level.terrain;
            let near = terrain.view(Rect::around(self.here(), self.content().combat.scent.0));
            DistanceSearch::new(terrain, near.lacking(gait.barred()), self.here())
        })
    }

    /// The cells that a creature would be willing to step to.
    fn free_steps(&self, creature: &Creature) -> Vec<Pos> {
        let content = self.content();
        if creature.is_fixed(content) || creature.body.is(content, Quality::Rooted) {
            return Vec::new();
        }
        let terrain = &self.floor.level.terrain;
        let at = creature.body.at;
        let barred = self.gait(creature).barred();
        let stings = |pos| {
            let gas = terrain.cell(pos).tile(Layer::Gas);
            terrain.is(pos, Traits::FUMES)
                && gas.is_some_and(|gas| creature.body.is_touched_by(content, &content[gas]))
        };
        let wallows = creature.kind(content).does(Behaviour::Wallows);
        // The player can follow it there on foot, and in four directions.
        let is_bound = creature.is_needed(content) && self.floor.is_proven(at);
        let can_be_followed = |to: Pos| {
            let corners = [Pos::new(at.x, to.y), Pos::new(to.x, at.y)];
            self.floor.is_proven(to) && corners.into_iter().any(|pos| self.floor.is_proven(pos))
        };
        let is_free = |&to: &Pos| {
            !terrain.is(to, barred)
                && rules::can_step(terrain, at, to)
                && self.who_is_at(to).is_none()
                && (!is_bound || can_be_followed(to))
                && (!stings(to) || stings(at))
                && (!wallows || is_same_liquid(terrain.cell(at), terrain.cell(to)))
        };
        at.around().into_iter().filter(is_free).collect()
    }

    /// How it gets about. One that is needed keeps over the ground, even if it flies. A walker that finds itself in deep water swims for the shore.
    fn gait(&self, creature: &Creature) -> Movement {
        let content = self.content();
        let moves =
            if creature.is_needed(content) { Movement::Walks } else { creature.moves(content) };
        let is_afloat = self.floor.level.terrain.is(creature.body.at, Traits::DEEP);
        if moves == Movement::Walks && is_afloat { Movement::Swims } else { moves }
    }

    /// Rolls whether someone's next step goes astray.
    pub(super) fn staggers(&mut self, who: Who) -> bool {
        let chance = self.content().combat.stagger_chance.0;
        self.has_quality(who, Quality::Confused) && self.rng.chance(chance)
    }

    /// Steps any way at all: over an edge if that is where it leads, unless it is needed.
    pub(super) fn stagger(&mut self, id: CreatureId) {
        let Some(creature) = self.floor.crowd.get(id) else { return };
        if self.free_steps(creature).is_empty() {
            return;
        }
        let at = creature.body.at;
        let to = at.any_around(&mut self.rng);
        let is_needed = creature.is_needed(self.content());
        let would_be_lost = is_needed && self.floor.level.terrain.is(to, Traits::HAZARD);
        if self.can_blunder(at, to) && !would_be_lost {
            self.floor.is_disturbed |= is_needed;
            self.walk(Who::Creature(id), to);
        }
    }

    /// Keeps on its way, and turns at a wall or on a whim.
    pub(super) fn wander(&mut self, id: CreatureId, content: &Content) {
        let Some(creature) = self.floor.crowd.get(id) else { return };
        let mut steps = self.free_steps(creature);
        let at = creature.body.at;
        let ahead = at + creature.mind.heading;
        let keeps_on = steps.contains(&ahead) && !self.rng.chance(content.combat.turn_chance.0);
        let to = if keeps_on { Some(ahead) } else { self.rng.take(&mut steps) };
        if let Some(to) = to
            && let Some(creature) = self.floor.crowd.get_mut(id)
        {
            creature.mind.heading = to - at;
            self.walk(Who::Creature(id), to);
        }
    }

    /// Has the guardians that began on some cells each take a step, or strike.
    pub(super) fn march(&mut self, homes: &[Pos]) {
        let is_called = |it: &Creature| {
            homes.contains(&it.monster.at)
                && it.mood != Mood::Dormant
                && it.is_guardian(self.content())
        };
        for id in self.floor.crowd.ids_where(is_called) {
            if let Some(guardian) = self.floor.crowd.get(id)
                && let Some(machine) = guardian.monster.machine
            {
                self.march_one(id, guardian.body.at, machine);
            }
        }
    }

    fn march_one(&mut self, id: CreatureId, at: Pos, machine: MachineId) {
        if at.steps_to(self.here()) == 1 {
            self.strike(Who::Creature(id), Who::Player, None);
            return;
        }
        let level = &self.floor.level;
        let to = rules::march(&level.terrain, &level.machines[machine].cells, at, self.here());
        // Whoever is there trades places with it, or an ally at the player's heel would spoil its puzzle.
        if let Some(other) = self.floor.crowd.at(to) {
            if other.is_fixed(self.content()) {
                return;
            }
            self.floor.crowd.relocate(other.id, at);
        }
        self.floor.crowd.relocate(id, to);
        self.cue(Cue::Weighed, to, Some(Who::Creature(id)));
    }
}

/// Any two deep liquids count as one.
fn is_same_liquid(a: &Cell, b: &Cell) -> bool {
    match (a.traits().contains(Traits::DEEP), b.traits().contains(Traits::DEEP)) {
        (true, true) => true,
        (false, false) => a.tile(Layer::Liquid) == b.tile(Layer::Liquid),
        (true, false) | (false, true) => false,
    }
}
