//! How creatures step: toward someone, away, at random, or as guardians.

use super::{Creature, Mood, Scene, Who};
use crate::content::{Behaviour, Content, Cue, Layer, Movement, Quality, Traits};
use crate::grid::{Grid, Pos, Rect};
use crate::rules;

/// How far from the player a creature can find its way to them.
pub(super) const SCENT: i32 = 30;

/// For each way of moving, once it is asked for: the steps to the player.
#[derive(Default)]
pub(super) struct Scent([Option<Grid<Option<u32>>>; 3]);

impl Scene {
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

    pub(super) fn approach(&mut self, id: u32, whom: Who, content: &Content, scent: &mut Scent) {
        if let Some((steps, now)) = self.distances(id, whom, content, scent)
            && let Some((_, to)) = steps.into_iter().min().filter(|&(distance, _)| distance < now)
        {
            self.walk(Who::Creature(id), to);
        }
    }

    /// Says whether there was anywhere further off to go.
    pub(super) fn back_away(
        &mut self,
        id: u32,
        whom: Who,
        content: &Content,
        scent: &mut Scent,
    ) -> bool {
        let further = self.distances(id, whom, content, scent).and_then(|(steps, now)| {
            steps.into_iter().max().filter(|&(distance, _)| distance > now)
        });
        further.map(|(_, to)| self.walk(Who::Creature(id), to)).is_some()
    }

    /// Keeps on its way, and turns at a wall or on a whim.
    pub(super) fn wander(&mut self, id: u32, content: &Content) {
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
    pub(super) fn stagger(&mut self, id: u32, content: &Content) {
        let Some(at) = self
            .floor
            .crowd
            .get(id)
            .map(|it| it.body.at)
            .filter(|_| !self.free_steps(id, content).is_empty())
        else {
            return;
        };
        let (terrain, to) = (&self.floor.level.terrain, at.any_around(&mut self.rng));
        if self.can_blunder(at, to) {
            self.floor.is_disturbed |= terrain.is(to, Traits::UNSAFE);
            self.walk(Who::Creature(id), to);
        }
    }

    /// Has the guardians that began on some cells each take a step, or strike.
    pub(super) fn march(&mut self, homes: &[Pos]) {
        let is_called = |it: &&Creature| {
            homes.contains(&it.monster.at)
                && it.mood != Mood::Dormant
                && it.is_guardian(self.content())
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
            } else if self.make_way(to, at) {
                self.floor.crowd.relocate(id, to);
                self.cue(Cue::Weighed, to, Some(Who::Creature(id)));
            }
        }
    }

    /// Clears a cell for a guardian, by moving whoever is there to the cell that it leaves. Otherwise an
    /// ally at the player's heel would spoil its puzzle.
    fn make_way(&mut self, cell: Pos, aside: Pos) -> bool {
        let Some(other) = self.floor.crowd.at(cell) else { return true };
        let gives_way = !other.is_fixed(self.content()) && !other.is_guardian(self.content());
        if gives_way {
            self.floor.crowd.relocate(other.id, aside);
        }
        gives_way
    }
}
