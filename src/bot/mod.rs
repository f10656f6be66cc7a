//! A player made of rules of thumb. It gives only a player's commands and goes by what it has seen,
//! except that it takes the solutions of puzzles from the walkthrough.

mod care;
#[cfg(test)]
#[rustfmt::skip]
mod tests;

use crate::content::Traits;
use crate::grid::Pos;
use crate::proof::{Action, Guide, Step};
use crate::rules;
use crate::sim::{Command, Game, LevelSource, Mood, Route, Scene, Walk, first_step};
use std::collections::{BTreeMap, BTreeSet};

/// The bot's mind.
#[derive(Default)]
pub struct Bot {
    visit: Option<Visit>,
    /// Where the goal was seen to lie.
    goal_depth: Option<u8>,
}

/// Why the bot has stopped before the run has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    /// It is at the bottom of a dungeon that has no goal.
    #[error("there is nowhere further to go")]
    Bottom,
    /// It can find nothing more to try.
    #[error("the bot has stalled")]
    Stalled,
    /// A level could not be built or solved.
    #[error("a level could not be had")]
    NoLevel,
}

/// What the bot keeps in mind on one level.
#[derive(Default)]
struct Visit {
    depth: u8,
    /// The level's walkthrough, without the leaving.
    steps: Vec<Step>,
    guide: Guide,
    /// Its way while it explores.
    walk: Walk,
    /// Its way to the stairs, once it has found nothing more to do.
    way_out: Option<Walk>,
    commands: usize,
    /// The command before which there is no use in looking for more to explore.
    explored_until: usize,
    /// The gates and levers that it has tried, each with the cell that it tried from.
    tried: BTreeSet<(Pos, Pos)>,
    /// Where it has searched for want of a way on.
    searched: Vec<Pos>,
    /// The turns that it has spent on each foe.
    fought: BTreeMap<u32, u32>,
}

impl Bot {
    /// What to do now.
    pub fn command<S: LevelSource>(&mut self, game: &Game<S>) -> Result<Command, Halt> {
        let (scene, depth) = (game.scene(), game.depth());
        let (content, level) = (scene.content(), &scene.floor.level);
        if self.visit.as_ref().is_none_or(|visit| visit.depth != depth) {
            let fresh = game.source().level(depth).ok().flatten().ok_or(Halt::NoLevel)?;
            let mut steps = fresh.walkthrough().map_err(|_| Halt::NoLevel)?;
            steps.retain(|step| step.action != Action::Leave);
            let has_goal =
                fresh.items.iter().any(|item| Some(item.goods.kind) == content.pack.goal);
            self.goal_depth = self.goal_depth.or(has_goal.then_some(depth));
            let guide = Guide::new(steps.clone(), Route::KNOWN);
            self.visit = Some(Visit { depth, steps, guide, ..Visit::default() });
        }
        let visit = self.visit.as_mut().expect("it was just made");
        visit.commands += 1;
        if visit.commands > 10 * level.size().area() {
            return Err(Halt::Stalled);
        } else if let Some(command) = visit.fight(scene).or_else(|| care::look_after(scene)) {
            return Ok(command);
        }
        let has_goal = scene.player.has_goal(content);
        let is_leaving = has_goal || self.goal_depth.is_some_and(|goal| depth > goal);
        let needs_goal = !has_goal && self.goal_depth == Some(depth);
        // The way out may lead through a gate that it has not yet seen open, so it keeps looking.
        let is_due = visit.way_out.is_none() || visit.commands >= visit.explored_until;
        if !is_leaving
            && (needs_goal || is_due)
            && let Some(command) = visit.work(scene)
        {
            visit.way_out = None;
            return Ok(command);
        }
        let stairs = if is_leaving { level.up } else { level.down.ok_or(Halt::Bottom)? };
        let way_out = visit.way_out.get_or_insert_default();
        let way = (!needs_goal).then(|| way_out.toward(scene, Route::KNOWN, stairs)).flatten();
        Ok(way.unwrap_or_else(|| visit.try_everything(scene)))
    }

    /// Plays until the run ends. `watch` is shown each command that is carried out.
    pub fn play<S: LevelSource>(
        game: &mut Game<S>,
        mut watch: impl FnMut(&Game<S>, Command),
    ) -> Result<(), Halt> {
        let mut bot = Bot::default();
        while game.scene().ending.is_none() {
            // What cannot be done now may be once a turn has passed.
            for command in [bot.command(game)?, Command::Rest] {
                if game.play(command).map_err(|_| Halt::NoLevel)? {
                    watch(game, command);
                    break;
                }
            }
        }
        Ok(())
    }
}

impl Visit {
    /// Explores, and with nothing left to see follows the walkthrough.
    fn work(&mut self, scene: &Scene) -> Option<Command> {
        const LOOK_AGAIN: usize = 12;
        let (steps, nth) = self.guide.progress();
        let is_borne = scene.player.body.is_borne(scene.content());
        let is_urgent = steps.get(nth).is_some_and(|step| {
            is_borne || scene.floor.is_restless() || step.action == Action::Retreat
        });
        let (has_time, mut has_looked) = (self.overtime(scene) == 0, false);
        loop {
            if !is_urgent && has_time && self.commands >= self.explored_until {
                if let Some(command) = self.explore(scene) {
                    return Some(command);
                }
                (self.explored_until, has_looked) = (self.commands + LOOK_AGAIN, true);
            }
            match self.guide.next(scene) {
                Ok(Some(command)) => return Some(command),
                _ if !has_looked && has_time && !is_urgent => self.explored_until = 0,
                Ok(None) => return None,
                Err(_) => match (!has_looked).then(|| self.explore(scene)).flatten() {
                    Some(command) => return Some(command),
                    None => self.guide.skip(),
                },
            }
        }
    }

    /// How many times over it has spent what a level is worth, which is less than one meal lasts. Such
    /// a level has something on it that undoes the exploring, or that breeds foes.
    fn overtime(&self, scene: &Scene) -> usize {
        self.commands / (2 * scene.floor.level.size().area() / 3)
    }

    fn explore(&mut self, scene: &Scene) -> Option<Command> {
        let path = || scene.explore(Route::KNOWN, |_, thing| care::wants(scene, thing));
        self.walk.resume(scene).or_else(|| self.walk.along(scene, path()?))
    }

    /// With no way on: looks round, pushes at every gate and lever, and searches the walls.
    fn try_everything(&mut self, scene: &Scene) -> Command {
        let (floor, here) = (&scene.floor, scene.here());
        if let Some(command) = self.break_out(scene) {
            return command;
        }
        let is_untried = |from: Pos, at: Pos| {
            floor.known(at).is_some_and(|traits| traits.contains(Traits::SOLID | Traits::FIXTURE))
                && !self.tried.contains(&(from, at))
                && (floor.is_armed(at)
                    || floor.level.locks.iter().any(|lock| lock.cells.contains(&at)))
        };
        let target = |from: Pos| from.beside().into_iter().find(|&at| is_untried(from, at));
        if let Some(at) = target(here) {
            self.tried.insert((here, at));
            return Command::Step(at - here);
        }
        let path = scene.route(Route::KNOWN, |pos| target(pos).is_some());
        let push = path.and_then(|path| first_step(scene, &path));
        let next = push.or_else(|| self.explore(scene)).or_else(|| self.work(scene));
        next.unwrap_or_else(|| self.comb(scene))
    }

    /// Searches along the walls. Before each round of that, it tries the gates and the walkthrough again.
    fn comb(&mut self, scene: &Scene) -> Command {
        let floor = &scene.floor;
        let radius = scene.content().player.search_radius.at(self.depth);
        let is = |pos, any| floor.known(pos).is_some_and(|traits: Traits| traits.intersects(any));
        let is_unsearched = |pos: Pos| {
            !is(pos, Traits::UNSAFE)
                && pos.beside().into_iter().any(|side| is(side, Traits::SOLID))
                && self.searched.iter().all(|at| at.steps_to(pos) > radius / 2)
        };
        let path = self.searched.first().and_then(|_| scene.route(Route::KNOWN, is_unsearched));
        if let Some(step) = path.as_ref().and_then(|path| first_step(scene, path)) {
            return step;
        } else if path.is_none() {
            self.guide = Guide::new(self.steps.clone(), Route::KNOWN);
            (self.tried, self.searched) = Default::default();
        }
        self.searched.push(scene.here());
        Command::Search
    }

    /// Cut off from both stairs: treads on the traps that hem it in, or else jumps down a pit.
    fn break_out(&mut self, scene: &Scene) -> Option<Command> {
        let (floor, here) = (&scene.floor, scene.here());
        let is_stairs =
            |pos| floor.known(pos).is_some_and(|traits| traits.contains(Traits::STAIRS));
        let is_pit = |&pos: &Pos| {
            floor.known(pos).is_some_and(|traits| traits.contains(Traits::FALLS | Traits::HAZARD))
        };
        let pit_by = |pos: Pos| pos.beside().into_iter().find(is_pit);
        if scene.route(Route::KNOWN, is_stairs).is_some() {
            return None;
        } else if let Some(path) = scene.route(Route { reckless: true, ..Route::KNOWN }, is_stairs)
        {
            return first_step(scene, &path);
        }
        self.explore(scene).or_else(|| match pit_by(here) {
            Some(pit) => Some(Command::Step(pit - here)),
            None => first_step(scene, &scene.route(Route::KNOWN, |pos| pit_by(pos).is_some())?),
        })
    }

    /// Deals with the nearest foe that is worth the trouble.
    fn fight(&mut self, scene: &Scene) -> Option<Command> {
        const NEAR: usize = 7;
        /// How many blows any one foe is worth, and how many of those a turn of chasing counts for.
        const MOST_EFFORT: u32 = 300;
        const CHASE: u32 = 8;
        let (here, terrain) = (scene.here(), &scene.floor.level.terrain);
        let foes = scene.foes_in_view();
        if let Some(command) = care::last_resort(scene, &foes) {
            return Some(command);
        }
        let is_fleeing_fire = terrain.is(here, Traits::FUMES | Traits::HAZARD)
            || scene.coming_changes().next().is_some();
        // As time runs on it stops chasing, and then strikes only what is in its way.
        let (may_chase, may_fight) = (self.overtime(scene) < 1, self.overtime(scene) < 2);
        for foe in foes.into_iter().filter(|_| may_fight && !is_fleeing_fire) {
            let (at, effort) = (foe.body.at, self.fought.entry(foe.id).or_default());
            if *effort > MOST_EFFORT {
                continue;
            } else if rules::can_reach(terrain, here, at) {
                *effort += 1;
                return Some(care::zap(scene, foe).unwrap_or(Command::Step(at - here)));
            } else if may_chase && foe.mood == Mood::Hunting && at.steps_to(here) <= NEAR as i32 {
                *effort += CHASE;
                let is_short = |path: &Vec<Pos>| {
                    path.len() <= NEAR
                        && path.iter().all(|&pos| {
                            !terrain.is(pos, Traits::DEEP | Traits::FUMES | Traits::HAZARD)
                        })
                };
                let step = || {
                    first_step(scene, &scene.route(Route::KNOWN, |pos| pos == at).filter(is_short)?)
                };
                if let Some(command) = care::zap(scene, foe).or_else(step) {
                    return Some(command);
                }
            }
        }
        None
    }
}
