//! Finding the player a way, as the level is now and is about to be.

use super::body::touches;
use super::{Mood, Scene};
use crate::content::{Cue, Traits};
use crate::grid::{Grid, Pos};
use crate::level::{Trigger, Wire};
use crate::rules;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// What a way may go through.
#[derive(Clone, Copy, Debug, Default)]
pub struct Route {
    /// What it goes by. On what the player has seen, it may cross a hidden trap.
    pub knows: Knows,
    /// Whether speed is all: it swims, and goes through fumes, as readily as it walks.
    pub hurried: bool,
    /// Whether it may cross traps, where there is no other way.
    pub reckless: bool,
    /// Whether it keeps off hazards that a potion would carry it over, but perhaps not back.
    pub grounded: bool,
}

/// How much of a level is taken as it really is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Knows {
    /// Only what the player has seen, as they last saw it.
    Seen,
    /// That, and the cells of machines and gates: the solutions of puzzles.
    Puzzles,
    /// All of it.
    #[default]
    All,
}

impl Route {
    /// With care, by what the player has seen.
    pub const KNOWN: Route =
        Route { knows: Knows::Seen, hurried: false, reckless: false, grounded: false };
}

/// What it costs to pass a cell that is better left alone, in steps.
const DETOUR: u32 = 25;

impl Scene {
    /// The cheapest way to any `goal` cell, last step first. It meets no hazard or trap, and no cell
    /// that will have changed for the worse by then. Only its end may be stairs.
    #[doc(hidden)]
    pub fn route(&self, how: Route, goal: impl Fn(Pos) -> bool) -> Option<Vec<Pos>> {
        let (content, floor, start) = (self.content(), &self.floor, self.here());
        let terrain = &floor.level.terrain;
        let mut deadlines = BTreeMap::new();
        for (pos, tile, turns) in self.coming_changes() {
            if content[tile].traits.intersects(Traits::SOLID | Traits::HAZARD) {
                deadlines.entry(pos).or_insert(turns);
            }
        }
        let (body, is_astray) = (&self.player.body, terrain.is(start, Traits::HAZARD));
        // Gear is no reason to cross a hazard, but whoever has strayed into one may wade out by it.
        let keeps = |quality, steps: u32| match body.keeps_until(content, quality) {
            Some(ends) => self.turn + 1 + steps < ends && (is_astray || !how.grounded),
            None => is_astray && body.is(content, quality),
        };
        let threatened = self.coming_harm();
        let tolls = self.tolls(how);
        let shunned = if how.reckless { Traits::STAIRS } else { Traits::STAIRS | Traits::TRAP };
        let puzzles = (how.knows == Knows::Puzzles).then(|| {
            let mut cells = floor.level.machine_cells();
            cells.extend(floor.level.wires.iter().flat_map(Wire::cells));
            cells
        });
        let is_true =
            |pos| how.knows == Knows::All || puzzles.as_ref().is_some_and(|cells| cells.has(pos));
        let cost = |pos: Pos, steps: u32| {
            let traits = if is_true(pos) { terrain.traits(pos) } else { floor.known(pos)? };
            let is_borne = || {
                let mut tiles = terrain.cell(pos).tiles().map(|tile| &content[tile]);
                tiles.all(|tile| {
                    !tile.traits.contains(Traits::HAZARD)
                        || !touches(tile, |quality| keeps(quality, steps))
                })
            };
            let is_barred = traits.contains(Traits::SOLID)
                || traits.intersects(shunned) && !goal(pos)
                || traits.contains(Traits::HAZARD) && !is_borne()
                || deadlines.get(&pos).is_some_and(|&turns| steps >= turns);
            let is_unpleasant = !how.hurried
                && (traits.intersects(Traits::FUMES | Traits::NO_FOOTING) || threatened.has(pos));
            (!is_barred)
                .then(|| 1 + tolls.get(&pos).unwrap_or(&0) + if is_unpleasant { DETOUR } else { 0 })
        };

        // Entering a cell costs the same from any side, so the first way to it is the cheapest.
        let mut came_from = Grid::new(terrain.size(), None);
        let mut queue = BinaryHeap::from([Reverse((0, 0, 0, start))]);
        let mut order = 0u32;
        came_from[start] = Some(Pos::ZERO);
        while let Some(Reverse((spent, _, steps, pos))) = queue.pop() {
            if goal(pos) {
                let trail = std::iter::successors(Some(pos), |&pos| came_from[pos]);
                return Some(trail.take_while(|&pos| pos != start).collect());
            }
            for to in pos.around() {
                if came_from.get(to) == Some(&None)
                    && let Some(cost) = cost(to, steps)
                    && rules::can_step(terrain, pos, to)
                {
                    (came_from[to], order) = (Some(pos), order + 1);
                    queue.push(Reverse((spent + cost, order, steps + 1, to)));
                }
            }
        }
        None
    }

    /// What it costs to pass triggers, and the posts of turrets and guardians.
    fn tolls(&self, how: Route) -> BTreeMap<Pos, u32> {
        let (content, floor, mut tolls) = (self.content(), &self.floor, BTreeMap::new());
        for wire in floor.armed_wires().filter(|_| !how.hurried && how.knows != Knows::Seen) {
            if let Trigger::On { cue: Cue::Entered | Cue::Pressed, cells } = &wire.trigger {
                tolls.extend(cells.iter().map(|&pos| (pos, DETOUR)));
            }
        }
        // What moves is met and dealt with. To go round it is to dance with it for ever.
        let posts = floor
            .crowd
            .iter()
            .filter(|it| it.is_fixed(content) && it.mood != Mood::Dormant)
            .map(|it| it.monster.at);
        tolls.extend(
            posts
                .filter(|&at| how.knows != Knows::Seen || floor.memory[at].is_some())
                .map(|at| (at, DETOUR)),
        );
        tolls
    }

    /// The way to the nearest item that is worth a detour, or cell that borders on the unseen.
    pub(crate) fn explore(
        &self,
        how: Route,
        is_wanted: impl Fn(Pos, &super::Thing) -> bool,
    ) -> Option<Vec<Pos>> {
        let floor = &self.floor;
        let wanted = floor.things.iter().filter(|(at, thing)| {
            thing.is_known && !thing.is_cast_off && thing.home != Some(*at) && is_wanted(*at, thing)
        });
        let wanted: Vec<_> = wanted.map(|&(at, _)| at).collect();
        let is_frontier = |pos: Pos| {
            pos.beside().into_iter().any(|side| floor.memory.get(side) == Some(&None))
                && floor.known(pos).is_some_and(|traits| {
                    !traits
                        .intersects(Traits::STAIRS | Traits::TRAP | Traits::DEEP | Traits::HAZARD)
                })
        };
        let how = Route { grounded: true, ..how };
        self.route(how, |pos| pos != self.here() && (wanted.contains(&pos) || is_frontier(pos)))
    }
}
