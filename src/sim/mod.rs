//! The game: a player walking the levels of one dungeon, turn by turn.

mod floor;
#[cfg(test)]
mod tests;

pub use floor::Floor;

use crate::content::{Content, Traits};
use crate::grid::{Pos, Rect};
use crate::level::Level;
use crate::rng::{Rng, Seed};
use crate::rules::{self, Footing};
use std::collections::BTreeMap;

/// Where a game gets its levels.
pub trait LevelSource {
    /// Why there may be no level.
    type Error;
    /// The level at a depth, as it starts.
    fn level(&self, depth: u8) -> Result<Level, Self::Error>;
}

/// One thing that the player does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Steps by one of [`Pos::STEPS`].
    Step(Pos),
    /// Looks for hidden things nearby.
    Search,
    /// Lets a turn pass.
    Rest,
}

/// A run in progress.
pub struct Game<S> {
    source: S,
    floor: Floor,
    /// The other levels visited, as they were left.
    left: BTreeMap<u8, Floor>,
    player: Pos,
    turn: u32,
    messages: Vec<(u32, String)>,
    rng: Rng,
}

impl<S: LevelSource> Game<S> {
    /// Starts at the up stairs of a depth.
    pub fn new(source: S, depth: u8) -> Result<Game<S>, S::Error> {
        let floor = Floor::new(source.level(depth)?);
        let (player, rng) = (floor.level.up, Seed(floor.level.seed).named("game").rng());
        let mut game = Game {
            source,
            floor,
            left: BTreeMap::new(),
            player,
            turn: 0,
            messages: Vec::new(),
            rng,
        };
        game.arrive(player);
        Ok(game)
    }

    /// Carries out a command. One that cannot be done takes no turn.
    pub fn play(&mut self, command: Command) -> Result<(), S::Error> {
        let takes_turn = match command {
            Command::Step(step) => self.step(self.player + step)?,
            Command::Search => {
                let radius = self.content().player.search_radius.at(self.depth());
                if !self.search(radius, 100) {
                    self.say("You search, and find nothing.");
                }
                true
            }
            Command::Rest => true,
        };
        if takes_turn {
            self.search(1, self.content().player.notice.at(self.depth()));
            self.floor.look_from(self.player);
            self.turn += 1;
        }
        Ok(())
    }

    /// Goes to another depth, to arrive by the stairs that lead there from this one.
    pub fn change_depth(&mut self, depth: u8) -> Result<(), S::Error> {
        let from = self.depth();
        if depth != from {
            let floor = match self.left.remove(&depth) {
                Some(floor) => floor,
                None => Floor::new(self.source.level(depth)?),
            };
            self.left.insert(from, std::mem::replace(&mut self.floor, floor));
        }
        let level = &self.floor.level;
        self.arrive(level.down.filter(|_| depth < from).unwrap_or(level.up));
        Ok(())
    }

    fn step(&mut self, to: Pos) -> Result<bool, S::Error> {
        let (level, depth) = (&self.floor.level, self.depth());
        if self.player.steps_to(to) != 1 || !rules::can_step(&level.terrain, self.player, to) {
            return Ok(false);
        }
        match Footing::of(level.terrain.traits(to)) {
            Footing::Stairs if to == level.up && depth == 1 => {
                self.say("The way out is barred from the far side.")
            }
            Footing::Stairs => {
                let (way, depth) =
                    if to == level.up { ("up", depth - 1) } else { ("down", depth + 1) };
                self.change_depth(depth)?;
                self.say(format!("You climb {way} to depth {depth}."));
                return Ok(true);
            }
            Footing::Hazard => {
                self.say(format!("You keep back from the {}.", self.floor.top_tile(to).name()))
            }
            _ => {
                self.floor.swap_monster(to, self.player);
                self.player = to;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Finds, each by chance, the hidden things in view within `radius`. Says whether it found any.
    fn search(&mut self, radius: i32, chance: i32) -> bool {
        self.floor.look_from(self.player);
        let mut any = false;
        for pos in Rect::around(self.player, radius).cells() {
            if self.floor.in_view.has(pos)
                && self.floor.hides_something(pos)
                && self.rng.chance(chance)
            {
                let name = self.floor.find(pos);
                self.say(format!("You find something: {name}."));
                any = true;
            }
        }
        any
    }
}

impl<S> Game<S> {
    /// Where its levels come from.
    pub fn source(&self) -> &S {
        &self.source
    }

    /// The level that the player is on, and what they know of it.
    pub fn floor(&self) -> &Floor {
        &self.floor
    }

    /// The tables that it runs on.
    pub fn content(&self) -> &Content {
        self.floor.level.content()
    }

    /// The player's depth.
    pub fn depth(&self) -> u8 {
        self.floor.level.depth
    }

    /// The player's cell.
    pub fn player(&self) -> Pos {
        self.player
    }

    /// How many turns have passed.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// All that the player has been told, with the turn of each, oldest first.
    pub fn messages(&self) -> &[(u32, String)] {
        &self.messages
    }

    /// Tells the player something.
    pub fn say(&mut self, message: impl Into<String>) {
        self.messages.push((self.turn, message.into()));
    }

    /// The next step toward a cell, over safe ground that the player knows; or over any, if they
    /// are `all_knowing`.
    pub fn step_toward(&self, goal: Pos, all_knowing: bool) -> Option<Pos> {
        let terrain = &self.floor.level.terrain;
        let mut ground = terrain.lacking(Traits::UNSAFE - Traits::FRAIL);
        if !all_knowing {
            ground &= &self.floor.known();
        }
        let distances = rules::walking_distances(terrain, &ground, goal);
        let steps = Pos::STEPS
            .into_iter()
            .filter(|&step| rules::can_step(terrain, self.player, self.player + step));
        let ways = steps.filter_map(|step| Some((distances[self.player + step]?, step)));
        ways.min_by_key(|&(distance, _)| distance).map(|(_, step)| step)
    }

    fn arrive(&mut self, stairs: Pos) {
        let landing = rules::landing(&self.floor.level.terrain, stairs).unwrap_or(stairs);
        self.floor.make_room(landing);
        self.player = landing;
        self.floor.look_from(landing);
    }
}
