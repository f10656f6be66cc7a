//! A player made of rules of thumb. It gives only a player's commands and goes by what it has seen,
//! except that it takes the solutions of puzzles from the walkthrough.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod care;
#[cfg(test)]
#[rustfmt::skip]
mod tests;
mod visit;

use crate::sim::{Command, Game, LevelSource, RouteOptions};
use visit::Visit;

/// It has stalled once it has given this many commands for each cell of one level.
const MOST_COMMANDS_PER_CELL: usize = 10;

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

impl Bot {
    /// What to do now.
    pub fn command<S: LevelSource>(&mut self, game: &Game<S>) -> Result<Command, Halt> {
        let scene = game.scene();
        let level = &scene.floor.level;
        let visit = match self.visit.take() {
            Some(visit) if visit.level == level.address() => visit,
            Some(_) | None => self.arrive(game)?,
        };
        let visit = self.visit.insert(visit);
        visit.commands += 1;
        if visit.commands > MOST_COMMANDS_PER_CELL * level.size().area() {
            return Err(Halt::Stalled);
        }
        if let Some(command) = visit.fight(scene).or_else(|| care::look_after(scene)) {
            return Ok(command);
        }

        let has_goal = scene.player.has_goal(scene.content());
        let is_going_up = has_goal || self.goal_depth.is_some_and(|goal| level.depth > goal);
        let needs_goal = !has_goal && self.goal_depth == Some(level.depth);
        // The way out may lead through a gate that it has not yet seen open, so it keeps looking.
        let has_work = needs_goal || visit.way_out.is_none() || visit.is_due_to_look();
        if !is_going_up
            && has_work
            && let Some(command) = visit.work(scene)
        {
            visit.way_out = None;
            return Ok(command);
        }
        let stairs = if is_going_up { level.up } else { level.down.ok_or(Halt::Bottom)? };
        let way_out = visit.way_out.get_or_insert_default();
        if !needs_goal && let Some(step) = way_out.toward(scene, RouteOptions::KNOWN, stairs) {
            return Ok(step);
        }
        Ok(visit.try_everything(scene))
    }

    /// Reads the walkthrough of the level that it has come to.
    fn arrive<S: LevelSource>(&mut self, game: &Game<S>) -> Result<Visit, Halt> {
        let Ok(Some(level)) = game.source().level_at(game.address()) else {
            return Err(Halt::NoLevel);
        };
        let steps = level.walkthrough().map_err(|_| Halt::NoLevel)?;
        let goal = level.content().pack.goal;
        if level.items.iter().any(|item| Some(item.goods.kind) == goal) {
            self.goal_depth.get_or_insert(level.depth);
        }
        Ok(Visit::new(level.address(), steps))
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
