//! The game: a player walking the levels of one dungeon, turn by turn.

mod actions;
mod elements;
mod floor;
mod player;
mod rescue;
mod route;
#[cfg(test)]
#[rustfmt::skip]
mod tests;
mod wires;

pub use floor::{Floor, Thing};
pub use player::Player;
pub use route::Route;

use crate::content::{Content, Property, Traits};
use crate::grid::Pos;
use crate::level::Level;
use crate::rng::{Rng, Seed};
use std::collections::BTreeMap;
use std::convert::Infallible;

/// Where a game gets its levels.
pub trait LevelSource {
    /// Why there may be no level.
    type Error;
    /// The level at a depth, as it starts.
    fn level(&self, depth: u8) -> Result<Level, Self::Error>;
}

/// One level, played alone: its stairs lead to copies of it.
impl LevelSource for Level {
    type Error = Infallible;
    fn level(&self, depth: u8) -> Result<Level, Infallible> {
        Ok(Level { depth, ..self.clone() })
    }
}

/// One thing that the player does. An item is named by its place in [`Player::pack`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Steps by one of [`Pos::STEPS`]. Into something solid, this pulls, unlocks, takes or puts back.
    Step(Pos),
    /// Looks for hidden things nearby.
    Search,
    /// Lets a turn pass.
    Rest,
    /// Picks up what lies underfoot.
    Take,
    /// Puts an item down.
    Drop(usize),
    /// Drinks, reads or otherwise uses an item.
    Apply(usize),
    /// Throws an item at a cell.
    Throw(usize, Pos),
}

/// A run in progress.
pub struct Game<S> {
    source: S,
    /// The other levels visited, as they were left.
    left: BTreeMap<u8, Floor>,
    scene: Scene,
}

/// The player on one level: all that a turn can change.
pub struct Scene {
    /// The level, and what the player knows of it.
    pub floor: Floor,
    /// The player.
    pub player: Player,
    /// How many turns have passed.
    pub turn: u32,
    /// All that the player has been told, oldest first.
    pub messages: Vec<String>,
    content: Content,
    rng: Rng,
}

/// How a command ended.
enum Deed {
    /// It could not be done, and took no time.
    Refused,
    Done,
    /// The player took the stairs to this depth.
    Climbed(u8),
}

impl<S: LevelSource> Game<S> {
    /// Starts at the up stairs of a depth.
    pub fn new(source: S, depth: u8) -> Result<Game<S>, S::Error> {
        let level = source.level(depth)?;
        let (content, rng) = (level.content().clone(), Seed(level.seed).named("game").rng());
        let player = Player::new(&content, level.up);
        let mut scene =
            Scene { floor: Floor::new(level), player, turn: 0, messages: Vec::new(), content, rng };
        scene.arrive_by(scene.floor.level.up);
        Ok(Game { source, left: BTreeMap::new(), scene })
    }

    /// Carries out a command, and lets the world take its turn. The dead do nothing.
    pub fn play(&mut self, command: Command) -> Result<(), S::Error> {
        match if self.scene.player.is_dead() { Deed::Refused } else { self.scene.obey(command) } {
            Deed::Refused => return Ok(()),
            Deed::Done => {}
            Deed::Climbed(depth) => {
                let way = if depth < self.depth() { "up" } else { "down" };
                self.change_depth(depth)?;
                self.scene.say(format!("You climb {way} to depth {depth}."));
            }
        }
        self.scene.live();
        if self.scene.is_over_a_pit() {
            let over = self.scene.player.at;
            self.swap_floor(self.depth() + 1)?;
            self.scene.land_from_a_fall(over);
        }
        self.scene.end_turn();
        Ok(())
    }

    /// Goes to another depth, to arrive by the stairs that lead there from this one.
    pub fn change_depth(&mut self, depth: u8) -> Result<(), S::Error> {
        let from = self.depth();
        self.swap_floor(depth)?;
        let level = &self.scene.floor.level;
        self.scene.arrive_by(level.down.filter(|_| depth < from).unwrap_or(level.up));
        Ok(())
    }

    fn swap_floor(&mut self, depth: u8) -> Result<(), S::Error> {
        if depth != self.depth() {
            let floor = match self.left.remove(&depth) {
                Some(floor) => floor,
                None => Floor::new(self.source.level(depth)?),
            };
            self.left.insert(self.depth(), std::mem::replace(&mut self.scene.floor, floor));
        }
        Ok(())
    }
}

impl<S> Game<S> {
    /// Where its levels come from.
    pub fn source(&self) -> &S {
        &self.source
    }

    /// The player, and the level that they are on.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// As [`Game::scene`], for a designer or a test to change it.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// The player's depth.
    pub fn depth(&self) -> u8 {
        self.scene.floor.level.depth
    }
}

impl Scene {
    /// The tables that the game runs on.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// Tells the player something.
    pub fn say(&mut self, message: impl Into<String>) {
        self.messages.push(message.into());
    }

    fn is_over_a_pit(&self) -> bool {
        let is_pit = self.floor.level.terrain.has_property(self.player.at, Property::Pit);
        is_pit && !self.player.flies(&self.content) && self.floor.level.down.is_some()
    }

    /// The terrain and the player's states have their way with them.
    fn end_turn(&mut self) {
        let (content, depth) = (self.content.clone(), self.floor.level.depth);
        for tile in self.floor.level.terrain.cell(self.player.at).tiles().map(|tile| &content[tile])
        {
            match self.player.harm_from(&content, tile) {
                harm @ 1.. => self.hurt(harm, &format!("the {}", tile.name())),
                healing => self.player.heal(&content, -healing),
            }
        }
        for (state, left) in std::mem::take(&mut self.player.states) {
            self.hurt(content[state].harm.at(depth), &format!("being {}", content[state].name()));
            match left - 1 {
                0 => self.end_state(state),
                left => drop(self.player.states.insert(state, left)),
            }
        }
        self.turn += 1;
        if self.turn.is_multiple_of((content.player.heals_in.0 / content.player.health.0) as u32) {
            self.player.heal(&content, 1);
        }
        self.search(1, content.player.notice.at(depth));
    }

    fn hurt(&mut self, harm: i32, cause: &str) {
        if harm > 0 && !self.player.is_unharmed && !self.player.is_dead() {
            self.player.health -= harm;
            match self.player.is_dead() {
                true => {
                    self.say(format!("You die of {cause}, at depth {}.", self.floor.level.depth))
                }
                false => self.say(format!("You are hurt by {cause}.")),
            }
        }
    }

    fn look(&mut self) {
        self.floor
            .look_from(self.player.at, self.player.sight(&self.content, self.floor.level.depth));
    }

    fn is_solid(&self, pos: Pos) -> bool {
        self.floor.level.terrain.is(pos, Traits::SOLID)
    }
}
