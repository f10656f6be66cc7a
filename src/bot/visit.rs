//! What the bot does on one level: explore, try what there is to be done, and with no way on try
//! it all again in other orders.

use super::WAYS;
use super::care;
use super::errands::{self, Errand};
use crate::content::Traits;
use crate::grid::Pos;
use crate::rng::Seed;
use crate::rules;
use crate::sim::{Command, Deed, OneWays, RouteOptions, Scene, Walk, first_step, shelter};
use std::collections::BTreeSet;

/// How many commands pass before it looks again for more to do.
const LOOK_AGAIN: usize = 12;
/// For how many turns it waits to see what comes of a deed, with nothing else to do.
const PATIENCE: u32 = 12;
/// For how many steps it runs from a stand that has answered to the lifting of its item.
const FLIGHT: u32 = 14;
/// How many commands any one errand is worth.
const LONGEST_ERRAND: usize = 400;
/// How many commands it spends on going after guards and thieves, until it finds no way on.
const LONGEST_HUNT: usize = 200;
/// With no way on: how many times over it tries each errand, before it searches the walls.
const RETRIES: usize = 4;
/// After so many such rounds it would rather jump into a pit.
const ROUNDS_BEFORE_A_JUMP: usize = 2;

/// What the bot keeps in mind on one level.
#[derive(Default)]
pub(super) struct Visit {
    pub commands: usize,
    /// Its way while it explores or runs an errand.
    walk: Walk,
    /// Its way to the stairs.
    way_out: Walk,
    /// The command before which there is no use in looking for more to do.
    idle_until: usize,
    /// What it has set out to do, and the command at which it gives that up.
    errand: Option<(Errand, usize)>,
    /// The cells that are left of a walk that leads a guardian, last first.
    dance: Vec<Pos>,
    /// The errands that it has tried.
    tried: BTreeSet<(Pos, Pos, u8)>,
    /// The commands that it has spent on guards and thieves.
    hunted: usize,
    /// The turn until which its last deed may yet have some result.
    expects_until: u32,
    /// If its last command lifted something: how many messages there had been.
    lifted_at: Option<u64>,
    /// The turn until which it runs.
    runs_until: u32,
    /// The ends of passages that it has searched.
    dead_ends: BTreeSet<Pos>,
    /// How many times it has tried everything.
    rounds: usize,
    /// How many errands it has tried again in this round.
    retries: usize,
    /// Where it has searched in this round.
    searched: Vec<Pos>,
}

impl Visit {
    /// How many times over it has spent what a level is worth, which is less than one meal lasts. Such
    /// a level has something on it that undoes the exploring, or that breeds foes.
    pub fn overtime(&self, scene: &Scene) -> usize {
        self.commands / (2 * scene.floor.level.size().area() / 3)
    }

    /// What cannot wait: to run from what it has just set off, or to go on leading a guardian.
    pub fn hurry(&mut self, scene: &Scene) -> Option<Command> {
        // One message says that it was taken. Any more are the machine's.
        if self.lifted_at.take().is_some_and(|told| scene.told > told + 1) {
            self.runs_until = scene.turn + FLIGHT;
        }
        if scene.turn < self.runs_until && scene.floor.is_restless() {
            let hurried = RouteOptions { hurried: true, ..WAYS };
            let stairs = scene.floor.level.up;
            let path = scene.route(hurried, |pos| pos.steps_to(stairs) == 1);
            if let Some(step) = path.and_then(|path| first_step(scene, &path)) {
                return Some(step);
            }
        }
        self.runs_until = 0;
        let next = self.dance.pop().filter(|next| next.beside().contains(&scene.here()));
        if next.is_none() {
            self.dance.clear();
        }
        Some(Command::Step(next? - scene.here()))
    }

    /// Explores, and with nothing left to see does each thing once that there is to do.
    pub fn work(&mut self, scene: &Scene) -> Option<Command> {
        if self.commands < self.idle_until || self.overtime(scene) > 0 {
            return None;
        }
        let command = self.run_errand(scene).or_else(|| self.explore(scene, WAYS));
        let command = command.or_else(|| self.start_untried(scene, errands::usual(scene)));
        let command = command.or_else(|| self.wait_and_see(scene));
        if command.is_none() {
            self.idle_until = self.commands + LOOK_AGAIN;
        }
        command
    }

    /// A step toward some stairs; none if it knows of no way.
    pub fn leave_by(&mut self, scene: &Scene, stairs: Pos) -> Option<Command> {
        scene.floor.known(stairs)?;
        let any_way = RouteOptions { one_ways: OneWays::All, ..WAYS };
        self.way_out.toward(scene, any_way, stairs)
    }

    fn explore(&mut self, scene: &Scene, options: RouteOptions) -> Option<Command> {
        if let Some(step) = self.walk.resume(scene) {
            return Some(step);
        }
        if let Some(search) = self.search_dead_end(scene) {
            return Some(search);
        }
        let path = scene.explore(options, |_, thing| care::wants(scene, thing))?;
        self.walk.along(scene, path)
    }

    /// A passage that leads nowhere is worth one search.
    fn search_dead_end(&mut self, scene: &Scene) -> Option<Command> {
        let is_solid = |&pos: &Pos| is_known_as(scene, pos, Traits::SOLID);
        let walls = scene.here().around().into_iter().filter(is_solid).count();
        (walls >= 7 && self.dead_ends.insert(scene.here())).then_some(Command::Search)
    }

    fn wait_and_see(&mut self, scene: &Scene) -> Option<Command> {
        (scene.turn < self.expects_until).then(|| shelter(scene, WAYS))
    }

    /// Sets out on the first of some errands that it has not tried, and can get to.
    fn start_untried(&mut self, scene: &Scene, errands: Vec<Errand>) -> Option<Command> {
        errands.into_iter().find_map(|errand| {
            let is_new = match errand.deed() {
                Some(Deed::Fight) => self.hunted < LONGEST_HUNT,
                Some(_) | None => !self.tried.contains(&errand.key()),
            };
            if is_new { self.start(scene, errand) } else { None }
        })
    }

    fn start(&mut self, scene: &Scene, errand: Errand) -> Option<Command> {
        self.walk = Walk::default();
        self.errand = Some((errand, self.commands + LONGEST_ERRAND));
        let command = self.run_errand(scene);
        // A quarry moves, so it is looked for afresh at each step.
        if errand.deed() == Some(Deed::Fight) {
            self.hunted += 1;
            self.errand = None;
            self.walk = Walk::default();
        }
        command
    }

    /// Goes on with its errand, if it has one that can still be done.
    fn run_errand(&mut self, scene: &Scene) -> Option<Command> {
        let (errand, deadline) = self.errand.take()?;
        if errand.is_done_from(scene, scene.here()) {
            self.tried.insert(errand.key());
            if errand.deed() == Some(Deed::Lift) {
                self.lifted_at = Some(scene.told);
            } else if errand.deed() != Some(Deed::Fight) {
                self.expects_until = scene.turn + PATIENCE;
            }
            self.idle_until = 0;
            return errand.command(scene, &mut self.dance);
        }
        if self.commands >= deadline {
            self.tried.insert(errand.key());
            return None;
        }
        let step = self.walk.resume(scene).or_else(|| {
            self.walk.along(scene, scene.route(WAYS, |pos| errand.is_done_from(scene, pos))?)
        })?;
        self.errand = Some((errand, deadline));
        Some(step)
    }

    /// With no way on: tries all that it has not, then all that it has in any order, and then
    /// searches the walls. `stairs` are those that it would take, if it is ready to leave.
    pub fn try_everything(&mut self, scene: &Scene, stairs: Option<Pos>) -> Command {
        let is_searching = !self.searched.is_empty();
        let mut command = self.run_errand(scene).or_else(|| self.explore(scene, WAYS));
        if command.is_none() {
            command = self.start_untried(scene, errands::all(scene));
        }
        if command.is_none() && !is_searching {
            command = self.wait_and_see(scene);
            command = command.or_else(|| self.take_risks(scene, stairs));
            command = command.or_else(|| self.retry(scene));
        }
        command.unwrap_or_else(|| self.search_walls(scene))
    }

    /// Flounders out of a hazard; crosses traps, to the stairs or to the unknown; and after long enough, jumps into a pit.
    fn take_risks(&mut self, scene: &Scene, stairs: Option<Pos>) -> Option<Command> {
        if is_known_as(scene, scene.here(), Traits::HAZARD) {
            let any_way = scene.here().any_around(&mut Seed(self.commands as u64).rng());
            return Some(Command::Step(any_way - scene.here()));
        }
        if scene.is_astray() {
            return Some(Command::Rest);
        }
        let reckless = RouteOptions { reckless: true, one_ways: OneWays::All, ..WAYS };
        if let Some(path) = scene.route(reckless, |pos| Some(pos) == stairs) {
            return first_step(scene, &path);
        }
        if let Some(step) = self.explore(scene, reckless) {
            return Some(step);
        }
        if self.rounds < ROUNDS_BEFORE_A_JUMP {
            return None;
        }
        let is_pit = |&pos: &Pos| {
            scene.floor.known(pos).is_some()
                && rules::is_pit(scene.content(), scene.floor.level.terrain.cell(pos))
        };
        let pit_beside = |pos: Pos| pos.beside().into_iter().find(is_pit);
        match pit_beside(scene.here()) {
            Some(pit) => Some(Command::Step(pit - scene.here())),
            None => first_step(scene, &scene.route(WAYS, |pos| pit_beside(pos).is_some())?),
        }
    }

    /// Any errand once more, since levers may work both ways, or only in some order.
    fn retry(&mut self, scene: &Scene) -> Option<Command> {
        let mut errands = errands::all(scene);
        errands.retain(|errand| errand.deed() != Some(Deed::Fight));
        errands.retain(|errand| self.rounds > 0 || !matches!(errand, Errand::Push { .. }));
        let most = RETRIES * errands.len() * (self.rounds + 1);
        let rng = &mut Seed(self.commands as u64).rng();
        while self.retries < most {
            self.retries += 1;
            if let Some(command) = self.start(scene, rng.take(&mut errands)?) {
                return Some(command);
            }
        }
        None
    }

    /// Searches along the walls, and so also sees what has changed. That ends a round.
    fn search_walls(&mut self, scene: &Scene) -> Command {
        let radius = scene.content().player.search_radius.at(scene.floor.level.depth);
        let is_unsearched = |pos: Pos| {
            !is_known_as(scene, pos, Traits::UNSAFE)
                && pos.beside().into_iter().any(|side| is_known_as(scene, side, Traits::SOLID))
                && self.searched.iter().all(|at| at.steps_to(pos) > radius * 3 / 4)
        };
        match scene.route(WAYS, is_unsearched) {
            Some(path) if !path.is_empty() => {
                return self.walk.along(scene, path).unwrap_or(Command::Rest);
            }
            Some(_) => self.searched.push(scene.here()),
            None => {
                self.searched.clear();
                self.rounds += 1;
                self.retries = 0;
                self.hunted = 0;
            }
        }
        Command::Search
    }
}

/// Whether the bot takes a cell to have any of some traits.
fn is_known_as(scene: &Scene, pos: Pos, any: Traits) -> bool {
    scene.floor.known(pos).is_some_and(|traits| traits.intersects(any))
}
