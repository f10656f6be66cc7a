//! What the bot does on one level: fight, explore, follow the walkthrough, and when all that fails
//! try whatever is left.

use super::care;
use crate::content::{Address, Traits};
use crate::grid::Pos;
use crate::proof::{Action, Guide, Step};
use crate::rules;
use crate::sim::{Command, Creature, CreatureId, Mood, RouteOptions, Scene, Walk, first_step};
use std::collections::{BTreeMap, BTreeSet};

/// How many commands pass before it looks again for more to explore.
const LOOK_AGAIN: usize = 12;
/// How many steps it will go to meet a foe.
const LONGEST_CHASE: usize = 7;
/// How many blows any one foe is worth, and how many of those a turn of chasing counts for.
const MOST_EFFORT: u32 = 300;
const EFFORT_OF_CHASING: u32 = 8;

/// What the bot keeps in mind on one level.
#[derive(Default)]
pub(super) struct Visit {
    pub level: Address,
    /// The level's walkthrough, without the leaving.
    steps: Vec<Step>,
    guide: Guide,
    /// Its way while it explores.
    walk: Walk,
    /// Its way to the stairs, once it has found nothing more to do.
    pub way_out: Option<Walk>,
    pub commands: usize,
    /// The command before which there is no use in looking for more to explore.
    explored_until: usize,
    /// The gates and levers that it has tried, each with the cell that it tried from.
    tried: BTreeSet<(Pos, Pos)>,
    /// Where it has searched for want of a way on.
    searched: Vec<Pos>,
    /// The effort that it has spent on each foe.
    fought: BTreeMap<CreatureId, u32>,
}

impl Visit {
    pub fn new(level: Address, mut steps: Vec<Step>) -> Visit {
        steps.retain(|step| step.action != Action::Leave);
        let guide = Guide::new(steps.clone(), RouteOptions::KNOWN);
        Visit { level, steps, guide, ..Visit::default() }
    }

    /// Whether it is time to look for more to explore.
    pub fn is_due_to_look(&self) -> bool {
        self.commands >= self.explored_until
    }

    /// Explores, and with nothing left to see follows the walkthrough.
    pub fn work(&mut self, scene: &Scene) -> Option<Command> {
        let (steps, nth) = self.guide.progress();
        let is_urgent = steps.get(nth).is_some_and(|step| {
            step.action == Action::Retreat
                || scene.floor.is_restless()
                || scene.player.body.is_carried(scene.content())
        });
        let may_explore = !is_urgent && self.overtime(scene) == 0;
        let mut has_looked = false;
        loop {
            if may_explore && self.is_due_to_look() {
                if let Some(command) = self.explore(scene) {
                    return Some(command);
                }
                self.explored_until = self.commands + LOOK_AGAIN;
                has_looked = true;
            }
            let advice = self.guide.next(scene);
            if let Ok(Some(command)) = advice {
                return Some(command);
            }
            if may_explore && !has_looked {
                self.explored_until = 0;
                continue;
            }
            if advice.is_ok() {
                return None;
            }
            if !has_looked && let Some(command) = self.explore(scene) {
                return Some(command);
            }
            self.guide.skip();
        }
    }

    /// How many times over it has spent what a level is worth, which is less than one meal lasts. Such
    /// a level has something on it that undoes the exploring, or that breeds foes.
    fn overtime(&self, scene: &Scene) -> usize {
        self.commands / (2 * scene.floor.level.size().area() / 3)
    }

    fn explore(&mut self, scene: &Scene) -> Option<Command> {
        if let Some(step) = self.walk.resume(scene) {
            return Some(step);
        }
        let path = scene.explore(RouteOptions::KNOWN, |_, thing| care::wants(scene, thing))?;
        self.walk.along(scene, path)
    }

    /// With no way on: gets out of any pocket, pushes at every gate and lever, looks round, and
    /// searches the walls.
    pub fn try_everything(&mut self, scene: &Scene) -> Command {
        let ideas = [Visit::break_out, Visit::push_at_gates, Visit::explore, Visit::work];
        let command = ideas.into_iter().find_map(|idea| idea(self, scene));
        command.unwrap_or_else(|| self.search_walls(scene))
    }

    /// Cut off from both stairs: takes one of the ways out that the proof counts on.
    fn break_out(&mut self, scene: &Scene) -> Option<Command> {
        let floor = &scene.floor;
        let is_stairs =
            |pos| floor.known(pos).is_some_and(|traits| traits.contains(Traits::STAIRS));
        if scene.route(RouteOptions::KNOWN, is_stairs).is_some() {
            return None;
        }
        let reckless = RouteOptions { reckless: true, ..RouteOptions::KNOWN };
        if let Some(path) = scene.route(reckless, is_stairs) {
            return first_step(scene, &path);
        }
        if let Some(step) = self.explore(scene) {
            return Some(step);
        }
        let is_pit = |&pos: &Pos| {
            floor.known(pos).is_some()
                && rules::is_pit(scene.content(), floor.level.terrain.cell(pos))
        };
        let pit_beside = |pos: Pos| pos.beside().into_iter().find(is_pit);
        match pit_beside(scene.here()) {
            Some(pit) => Some(Command::Step(pit - scene.here())),
            None => step_toward(scene, |pos| pit_beside(pos).is_some()),
        }
    }

    fn push_at_gates(&mut self, scene: &Scene) -> Option<Command> {
        let floor = &scene.floor;
        let is_untried = |from: Pos, at: Pos| {
            let is_gate = || floor.level.locks.iter().any(|lock| lock.cells.contains(&at));
            floor.known(at).is_some_and(|traits| traits.contains(Traits::SOLID | Traits::FIXTURE))
                && !self.tried.contains(&(from, at))
                && (floor.is_armed(at) || is_gate())
        };
        let target = |from: Pos| from.beside().into_iter().find(|&at| is_untried(from, at));
        let here = scene.here();
        let Some(at) = target(here) else { return step_toward(scene, |pos| target(pos).is_some()) };
        self.tried.insert((here, at));
        Some(Command::Step(at - here))
    }

    /// Searches along the walls. Before each round of that, it tries the gates and the walkthrough again.
    fn search_walls(&mut self, scene: &Scene) -> Command {
        let radius = scene.content().player.search_radius.at(scene.floor.level.depth);
        let is = |pos, any| scene.floor.known(pos).is_some_and(|it: Traits| it.intersects(any));
        let is_unsearched = |pos: Pos| {
            !is(pos, Traits::UNSAFE)
                && pos.beside().into_iter().any(|side| is(side, Traits::SOLID))
                && self.searched.iter().all(|at| at.steps_to(pos) > radius / 2)
        };
        let is_in_a_round = !self.searched.is_empty();
        if is_in_a_round && let Some(path) = scene.route(RouteOptions::KNOWN, is_unsearched) {
            if let Some(step) = first_step(scene, &path) {
                return step;
            }
        } else {
            self.guide = Guide::new(self.steps.clone(), RouteOptions::KNOWN);
            self.tried.clear();
            self.searched.clear();
        }
        self.searched.push(scene.here());
        Command::Search
    }

    /// Deals with the nearest foe that is worth the trouble.
    pub fn fight(&mut self, scene: &Scene) -> Option<Command> {
        let foes = scene.foes_in_view();
        if let Some(command) = care::last_resort(scene, &foes) {
            return Some(command);
        }
        let terrain = &scene.floor.level.terrain;
        let must_move_on =
            terrain.is(scene.here(), Traits::FUMES | Traits::HAZARD) || scene.is_shifting();
        // As time runs on it stops chasing, and then strikes only what is in its way.
        if must_move_on || self.overtime(scene) >= 2 {
            return None;
        }
        foes.into_iter().find_map(|foe| self.engage(scene, foe))
    }

    fn engage(&mut self, scene: &Scene, foe: &Creature) -> Option<Command> {
        let here = scene.here();
        let at = foe.body.at;
        let terrain = &scene.floor.level.terrain;
        let may_chase = self.overtime(scene) == 0;
        let effort = self.fought.entry(foe.id).or_default();
        if *effort > MOST_EFFORT {
            return None;
        }
        if rules::can_reach(terrain, here, at) {
            *effort += 1;
            return Some(care::zap(scene, foe).unwrap_or(Command::Step(at - here)));
        }
        if !may_chase || foe.mood != Mood::Hunting || at.steps_to(here) > LONGEST_CHASE as i32 {
            return None;
        }
        *effort += EFFORT_OF_CHASING;
        if let Some(zap) = care::zap(scene, foe) {
            return Some(zap);
        }
        let path = scene.route(RouteOptions::KNOWN, |pos| pos == at)?;
        let is_risky = |&pos: &Pos| terrain.is(pos, Traits::DEEP | Traits::FUMES | Traits::HAZARD);
        if path.len() > LONGEST_CHASE || path.iter().any(is_risky) {
            return None;
        }
        first_step(scene, &path)
    }
}

fn step_toward(scene: &Scene, goal: impl Fn(Pos) -> bool) -> Option<Command> {
    first_step(scene, &scene.route(RouteOptions::KNOWN, goal)?)
}
