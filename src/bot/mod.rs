//! A player made of rules of thumb. It gives only a player's commands, and goes by what the game shows
//! a player: the cells that it has seen, the leads that are listed, and items as far as it knows them.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod care;
mod errands;
mod fight;
#[cfg(test)]
#[rustfmt::skip]
mod tests;
mod visit;
mod way;

use crate::content::Address;
use crate::level::Level;
use crate::sim::{Command, Game, LevelSource, OneWays, RouteOptions};
use fight::Fights;
use visit::Visit;
use way::Way;

/// It has stalled once it has given this many commands for each cell of one level.
const MOST_COMMANDS_PER_CELL: usize = 10;
/// The ways that it takes: those that it has seen, and can come back by.
const WAYS: RouteOptions = RouteOptions { one_ways: OneWays::Reversible, ..RouteOptions::KNOWN };

/// The bot's mind.
#[derive(Default)]
pub struct Bot {
    /// The level that it was last on.
    level: Option<Address>,
    visit: Visit,
    fights: Fights,
    /// Where the goal lies, once it has got that far.
    goal_level: Option<Address>,
    /// Whether it means to see the last depth before it turns back, and has yet to.
    delves: bool,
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
    /// A level could not be built.
    #[error("a level could not be had")]
    NoLevel,
}

impl Bot {
    /// A bot that goes on past the goal to the last depth, and only then turns back.
    pub fn delving() -> Bot {
        Bot { delves: true, ..Bot::default() }
    }

    /// What to do now.
    pub fn command<S: LevelSource>(&mut self, game: &Game<S>) -> Result<Command, Halt> {
        let scene = game.scene();
        let level = &scene.floor.level;
        if self.level != Some(level.address()) {
            self.arrive(level);
        }
        let visit = &mut self.visit;
        visit.commands += 1;
        if visit.commands > MOST_COMMANDS_PER_CELL * level.size().area() {
            return Err(Halt::Stalled);
        }
        let urgent = visit.hurry(scene).or_else(|| self.fights.fight(scene, visit.overtime(scene)));
        if let Some(command) = urgent.or_else(|| care::look_after(scene)) {
            return Ok(command);
        }

        let here = level.address();
        let has_goal = scene.player.has_goal(scene.content());
        let is_past_goal = !has_goal
            && self.goal_level.is_some_and(|goal| goal.branch == here.branch && here > goal);
        let is_going_up = is_past_goal || (has_goal && !self.delves);
        if !is_going_up && let Some(command) = visit.work(scene) {
            return Ok(command);
        }
        if !has_goal && self.goal_level == Some(here) {
            return Ok(visit.try_everything(scene, None));
        }
        self.delves &= level.down.is_some();
        let is_done = is_going_up || (has_goal && !self.delves);
        let stairs = match way::onward(game, is_done) {
            Way::Stairs(stairs) => stairs,
            Way::Shut => return Ok(visit.try_everything(scene, None)),
            Way::Bottom => return Err(Halt::Bottom),
        };
        Ok(visit
            .leave_by(scene, stairs)
            .unwrap_or_else(|| visit.try_everything(scene, Some(stairs))))
    }

    /// Like a player who has read the manual, it knows at which depth the goal is, though not where.
    fn arrive(&mut self, level: &Level) {
        self.level = Some(level.address());
        self.visit = Visit::default();
        self.fights = Fights::default();
        let goal = level.content().pack.goal;
        if level.items.iter().any(|item| Some(item.goods.kind) == goal) {
            self.goal_level.get_or_insert(level.address());
        }
    }

    /// Has a new bot play until the run ends. `watch` is shown each command that is carried out.
    pub fn play<S: LevelSource>(
        game: &mut Game<S>,
        watch: impl FnMut(&Game<S>, Command),
    ) -> Result<(), Halt> {
        Bot::default().play_on(game, watch)
    }

    /// As [`Bot::play`], by this bot.
    pub fn play_on<S: LevelSource>(
        &mut self,
        game: &mut Game<S>,
        mut watch: impl FnMut(&Game<S>, Command),
    ) -> Result<(), Halt> {
        while game.scene().ending.is_none() {
            // What cannot be done now may be once a turn has passed.
            for command in [self.command(game)?, Command::Rest] {
                if game.play(command).map_err(|_| Halt::NoLevel)? {
                    watch(game, command);
                    break;
                }
            }
        }
        Ok(())
    }
}
