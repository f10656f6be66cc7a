//! Finding the player a way, as the level is now and is about to be.

use super::{Creature, Mood, Scene, Side, Thing};
use crate::content::{Quality, Traits};
use crate::grid::{Grid, Mask, Pos};
use crate::level::{OneWay, Wire};
use crate::rules;
use std::collections::{BTreeMap, VecDeque};

/// What it costs to pass a cell that is better left alone, in steps.
const DETOUR: u32 = 25;
/// One for what a cell may set off, and one for what it is like to be in.
const MOST_DETOURS: usize = 2;
/// What a step may cost beyond itself: no detour, one, two, or any detour at all.
const SURCHARGES: [u32; MOST_DETOURS + 2] = [0, DETOUR, 2 * DETOUR, 4000];

/// What a way may go through.
#[derive(Clone, Copy, Debug, Default)]
pub struct RouteOptions {
    /// What it goes by. On what the player has seen, it may cross a hidden trap.
    pub knows: Knows,
    /// Whether speed is all: it swims, and goes through fumes, as readily as it walks.
    pub hurried: bool,
    /// Whether it may cross all that someone who is cut off may, traps included.
    pub reckless: bool,
    /// Whether it keeps off hazards that a potion would carry it over, but perhaps not back.
    pub grounded: bool,
    /// Which of the one-ways that it knows of it may pass.
    pub one_ways: OneWays,
}

/// Some of a level's one-ways.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OneWays {
    /// Not one.
    #[default]
    None,
    /// Those that can be passed back again, as where two tunnels cross.
    Reversible,
    /// Every one.
    All,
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

impl RouteOptions {
    /// With care, by what the player has seen.
    pub const KNOWN: RouteOptions = RouteOptions {
        knows: Knows::Seen,
        hurried: false,
        reckless: false,
        grounded: false,
        one_ways: OneWays::None,
    };
}

/// A cell that the search has got to.
struct Reached {
    cost: u32,
    /// How many were found before it.
    order: u32,
    steps: u32,
    at: Pos,
}

/// The cells that are yet to be gone on from, by how many detours their last step cost. Each queue is in
/// the order of cost already, so there is no need of a heap, which took a third of a search's time.
#[derive(Default)]
struct Frontier([VecDeque<Reached>; SURCHARGES.len()]);

impl Frontier {
    /// The cheapest, and of those the earliest found.
    fn take(&mut self) -> Option<Reached> {
        let rank = |cell: &Reached| (cell.cost, cell.order);
        let queues = self.0.iter_mut().filter_map(|queue| Some((rank(queue.front()?), queue)));
        let (_, queue) = queues.min_by_key(|&(rank, _)| rank)?;
        queue.pop_front()
    }
}

/// What a search knows of a cell.
#[derive(Clone, Copy, PartialEq)]
enum CellState {
    NotYet,
    /// No way may enter it, or it is the start.
    Never,
    /// It was entered by this one of [`Pos::STEPS`]. Entering a cell costs the same from any side, so
    /// the first way to it is the cheapest.
    By(u8),
    /// It was come to through a one-way, by one of these steps into it and then so many more.
    Through(u8, u8),
}

impl Scene {
    /// The cheapest way to any `goal` cell, last step first. It meets no hazard or trap, and no cell
    /// that will have changed for the worse by then. Only its end may be stairs.
    pub fn route(&self, options: RouteOptions, goal: impl Fn(Pos) -> bool) -> Option<Vec<Pos>> {
        let (visits, end) = self.fan_out(options, &goal, &goal);
        Some(way_back(&visits, end?))
    }

    /// Visits the cells that can be got to, the cheapest first, until one `is_last`. Stairs and traps
    /// are entered only if they are a `goal`.
    fn fan_out(
        &self,
        options: RouteOptions,
        goal: impl Fn(Pos) -> bool,
        mut is_last: impl FnMut(Pos) -> bool,
    ) -> (Grid<CellState>, Option<Pos>) {
        let terrain = &self.floor.level.terrain;
        let costs = StepCosts::new(self, options);
        let mut visits = Grid::new(terrain.size(), CellState::NotYet);
        visits[self.here()] = CellState::Never;
        let mut frontier = Frontier::default();
        frontier.0[0].push_back(Reached { cost: 0, order: 0, steps: 0, at: self.here() });
        let mut order = 0;
        while let Some(cell) = frontier.take() {
            if is_last(cell.at) {
                return (visits, Some(cell.at));
            }
            for (nth, step) in (0..).zip(Pos::STEPS) {
                let to = cell.at + step;
                let Some(visit @ CellState::NotYet) = visits.get_mut(to) else { continue };
                let Some(traits) = costs.traits_if_open(to, &goal) else {
                    *visit = CellState::Never;
                    continue;
                };
                if costs.is_in_time(to, traits, cell.steps) && rules::can_step(terrain, cell.at, to)
                {
                    *visit = CellState::By(nth);
                    order += 1;
                    let is_kept_off = costs.kept_off.has(to) && !goal(to);
                    let detours =
                        if is_kept_off { MOST_DETOURS + 1 } else { costs.detours(to, traits) };
                    let cost = cell.cost.saturating_add(1 + SURCHARGES[detours]);
                    frontier.0[detours].push_back(Reached {
                        cost,
                        order,
                        steps: cell.steps + 1,
                        at: to,
                    });
                }
            }
            for (state, to) in costs.one_ways_from(cell.at) {
                if visits[to] == CellState::NotYet {
                    visits[to] = state;
                    order += 1;
                    let cost = cell.cost.saturating_add(1);
                    frontier.0[0].push_back(Reached { cost, order, steps: cell.steps + 1, at: to });
                }
            }
        }
        (visits, None)
    }

    /// Visits the cells that the player could walk to, the nearest first, until one `is_last`.
    pub(super) fn survey(&self, options: RouteOptions, is_last: impl FnMut(Pos) -> bool) {
        self.fan_out(options, |_| false, is_last);
    }

    /// The way to the nearest item that is worth a detour, or cell that borders on the unseen.
    pub(crate) fn explore(
        &self,
        options: RouteOptions,
        is_wanted: impl Fn(Pos, &Thing) -> bool,
    ) -> Option<Vec<Pos>> {
        const NO_LOOKOUT: Traits =
            Traits::STAIRS.union(Traits::TRAP).union(Traits::DEEP).union(Traits::HAZARD);
        let floor = &self.floor;
        let mut wanted = Vec::new();
        for (at, thing) in &floor.things {
            if thing.is_known && thing.is_loose_at(*at) && is_wanted(*at, thing) {
                wanted.push(*at);
            }
        }
        let is_frontier = |pos: Pos| {
            pos.beside().into_iter().any(|side| !floor.is_explored(side))
                && floor.known(pos).is_some_and(|traits| !traits.intersects(NO_LOOKOUT))
        };
        let options = RouteOptions { grounded: true, ..options };
        self.route(options, |pos| pos != self.here() && (wanted.contains(&pos) || is_frontier(pos)))
    }
}

/// The cells from `end` back to the start, which is left out.
fn way_back(visits: &Grid<CellState>, end: Pos) -> Vec<Pos> {
    let mut way = Vec::new();
    let mut pos = end;
    loop {
        let (step, carried) = match visits[pos] {
            CellState::By(step) => (step, 0),
            CellState::Through(step, carried) => (step, carried),
            CellState::NotYet | CellState::Never => return way,
        };
        let step = Pos::STEPS[usize::from(step)];
        if carried > 0 {
            way.push(pos);
            pos = pos - step * carried.into();
        }
        way.push(pos);
        pos = pos - step;
    }
}

/// What each cell costs to enter, for one search.
struct StepCosts<'a> {
    scene: &'a Scene,
    options: RouteOptions,
    /// What is entered only as the goal.
    shunned: Traits,
    /// The cells that are taken as they really are, though the rest is not.
    puzzles: Option<Mask>,
    /// The cells that are about to turn solid or hazardous, each with the turns that it has left.
    deadlines: BTreeMap<Pos, u32>,
    threatened: Mask,
    /// The wired cells that are crossed only if there is no other way.
    kept_off: Mask,
    /// The cells that the player can see to be wired against them.
    menaces: Vec<Pos>,
    /// The first steps after which the player would be flung into a pit.
    brinks: Vec<Pos>,
    /// Where turrets and guardians began, and where the player knows a creature to be that leaves them
    /// alone. What moves is met and dealt with: to go round it is to dance
    /// with it for ever.
    posts: Mask,
}

impl<'a> StepCosts<'a> {
    fn new(scene: &'a Scene, options: RouteOptions) -> StepCosts<'a> {
        let content = scene.content();
        let floor = &scene.floor;
        let mut shunned = Traits::STAIRS | Traits::TRAP;
        if options.reckless {
            shunned -= rules::crossed_in_need(&content.pack);
        }
        let puzzles = (options.knows == Knows::Puzzles).then(|| {
            let mut cells = floor.level.machine_cells();
            cells.extend(floor.level.wires.iter().flat_map(Wire::cells));
            cells
        });
        let mut deadlines = BTreeMap::new();
        for change in scene.coming_changes().chain(scene.changes_of_due_wires()) {
            if content[change.tile].traits.intersects(Traits::SOLID | Traits::HAZARD) {
                let turns = deadlines.entry(change.at).or_insert(change.turns);
                *turns = change.turns.min(*turns);
            }
        }
        let is_known = |&at: &Pos| options.knows != Knows::Seen || floor.memory[at].is_some();
        let present = || floor.crowd.iter().filter(|it| it.mood != Mood::Dormant);
        let fixed = present().filter(|it| it.is_fixed(content)).map(|it| it.monster.at);
        let is_let_be = |it: &&Creature| {
            let is_idling = it.mood == Mood::Unaware && it.body.at.steps_to(scene.here()) == 1;
            let is_still = it.mood == Mood::Asleep || it.side == Side::Captive || is_idling;
            options.knows == Knows::Seen && it.side != Side::Ally && is_still
        };
        let let_be = present().filter(is_let_be).map(|it| it.body.at);
        let posts = Mask::of(floor.level.size(), fixed.chain(let_be).filter(is_known));
        let knows_wires = options.knows != Knows::Seen;
        let mut kept_off = floor.cells_to_keep_off();
        let mut menaces = Vec::new();
        let mut brinks = Vec::new();
        if !knows_wires {
            kept_off = kept_off.filter(|pos| floor.shows_a_trigger(pos));
        }
        if !knows_wires && !options.reckless {
            menaces.extend(kept_off.cells().filter(|&pos| scene.is_known_menace(pos)));
            brinks.extend(
                scene.here().around().into_iter().filter(|&to| scene.pit_beyond(to).is_some()),
            );
        }
        StepCosts {
            scene,
            options,
            shunned,
            puzzles,
            deadlines,
            threatened: scene.coming_harm(),
            kept_off,
            menaces,
            brinks,
            posts,
        }
    }

    /// What a cell is taken to be like; none if it is unknown, or may never be entered.
    fn traits_if_open(&self, pos: Pos, goal: impl Fn(Pos) -> bool) -> Option<Traits> {
        let traits = self.believed(pos)?;
        let is_barred = traits.contains(Traits::SOLID)
            || (traits.intersects(self.shunned) && !goal(pos))
            || self.menaces.contains(&pos);
        if is_barred { None } else { Some(traits) }
    }

    /// For each one-way that may be passed from a cell: how it is passed, and where that lands.
    fn one_ways_from(&self, from: Pos) -> impl Iterator<Item = (CellState, Pos)> {
        let all = &self.scene.floor.level.one_ways;
        let is_allowed = move |way: &OneWay| match self.options.one_ways {
            OneWays::None => false,
            OneWays::Reversible => all.iter().any(|back| back.from == way.to && back.to == from),
            OneWays::All => true,
        };
        let is_known_and_safe = |way: &OneWay| {
            self.believed(way.at).is_some()
                && self.believed(way.to).is_some_and(|traits| !traits.intersects(Traits::UNSAFE))
        };
        let own = all
            .iter()
            .filter(move |way| way.from == from && is_allowed(way) && is_known_and_safe(way));
        own.filter_map(move |way| {
            let carried = way.at.steps_to(way.to);
            let is_straight =
                |step: Pos| from + step == way.at && way.at + step * carried == way.to;
            let (nth, _) = (0..).zip(Pos::STEPS).find(|&(_, step)| is_straight(step))?;
            Some((CellState::Through(nth, carried.try_into().ok()?), way.to))
        })
    }

    /// Whether a cell can still be entered after so many `steps`.
    fn is_in_time(&self, pos: Pos, traits: Traits, steps: u32) -> bool {
        (!traits.contains(Traits::HAZARD) || self.is_carried_over(pos, steps))
            && self.deadlines.get(&pos).is_none_or(|&turns| steps < turns)
            && (steps > 0 || !self.brinks.contains(&pos))
    }

    /// How many detours it is worth to keep out of a cell.
    fn detours(&self, pos: Pos, traits: Traits) -> usize {
        let sets_off = self.posts.has(pos) || self.avoids_trigger(pos);
        let is_unpleasant =
            traits.intersects(Traits::FUMES | Traits::NO_FOOTING) || self.threatened.has(pos);
        usize::from(sets_off) + usize::from(is_unpleasant && !self.options.hurried)
    }

    /// The traits that a cell is taken to have; none if nothing is known of it.
    fn believed(&self, pos: Pos) -> Option<Traits> {
        let floor = &self.scene.floor;
        let is_puzzle = self.puzzles.as_ref().is_some_and(|cells| cells.has(pos));
        if self.options.knows == Knows::All || is_puzzle {
            Some(floor.level.terrain.traits(pos))
        } else {
            floor.known(pos)
        }
    }

    /// Whether the player will still be spared from a cell's hazard after so many `steps`.
    fn is_carried_over(&self, pos: Pos, steps: u32) -> bool {
        let Scene { player, floor, turn, .. } = self.scene;
        let content = self.scene.content();
        // Gear is no reason to cross a hazard, but whoever has strayed into one may wade out by it.
        let is_astray = floor.level.terrain.is(player.body.at, Traits::HAZARD);
        let will_have = |quality: Quality| match player.body.keeps_until(content, quality) {
            Some(ends) => turn + 1 + steps < ends && (is_astray || !self.options.grounded),
            None => is_astray && player.body.is(content, quality),
        };
        rules::carries_over(content, floor.level.terrain.cell(pos), will_have)
    }

    /// Whether a step there would set off a wire that the player knows of, and has time to go round.
    fn avoids_trigger(&self, pos: Pos) -> bool {
        let floor = &self.scene.floor;
        !self.options.hurried
            && floor.armed_wires_at(pos).any(|wire| wire.trigger.is_underfoot())
            && (self.options.knows != Knows::Seen || floor.shows_a_trigger(pos))
    }
}
