//! The game: a player in the levels of one dungeon, turn by turn.

mod actions;
mod body;
mod cheats;
mod combat;
mod creature;
mod effects;
mod elements;
mod floor;
mod frame;
mod items;
mod mind;
mod player;
mod rescue;
mod route;
mod senses;
#[cfg(test)]
#[rustfmt::skip]
mod tests;
mod turn;
mod wires;

pub use body::Body;
pub use cheats::Cheat;
pub use creature::{Creature, Crowd, Mood, Side};
pub use floor::{Floor, Thing};
pub use frame::Frame;
pub use player::{Player, Ward};
pub use route::Route;

use crate::content::{Content, Traits};
use crate::grid::Pos;
use crate::level::Level;
use crate::rng::{Rng, Seed};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};
use std::convert::Infallible;
use std::sync::Arc;

/// Where a game gets its levels.
pub trait LevelSource {
    /// Why a level could not be had.
    type Error;
    /// The level at a depth, as it starts. With none, to go there is to leave the game.
    fn level(&self, depth: u8) -> Result<Option<Level>, Self::Error>;
}

/// One level, played alone.
impl LevelSource for Level {
    type Error = Infallible;
    fn level(&self, depth: u8) -> Result<Option<Level>, Infallible> {
        Ok((depth == self.depth).then(|| self.clone()))
    }
}

/// One thing that the player does. An item is named by its place in [`Player::pack`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Steps by one of [`Pos::STEPS`]. Into a creature or something solid, this strikes, frees,
    /// pulls, unlocks, takes or puts back.
    Step(Pos),
    /// Looks for hidden things nearby.
    Search,
    /// Lets a turn pass.
    Rest,
    /// Picks up what lies underfoot.
    Take,
    /// Puts an item down.
    Drop(usize),
    /// Eats, drinks, reads or otherwise uses an item.
    Apply(usize),
    /// Uses the first item on the second.
    ApplyTo(usize, usize),
    /// Puts an item on, or takes it off.
    Equip(usize),
    /// Throws an item at a cell.
    Throw(usize, Pos),
    /// Aims an item's power at a cell.
    Zap(usize, Pos),
    /// Something that only a designer may do. It takes no time, and marks the run.
    Cheat(Cheat),
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The player was killed, by this.
    Died(String),
    /// The player got out with the goal.
    Won,
    /// The player went where the game has no level.
    Left,
}

/// A run in progress. A clone is a game of its own.
#[derive(Clone)]
pub struct Game<S> {
    source: S,
    /// The other levels visited, as they were left.
    left: BTreeMap<u8, Arc<Floor>>,
    scene: Scene,
}

/// The player on one level: all that a turn can change.
#[derive(Clone, Serialize, Deserialize)]
pub struct Scene {
    /// The level, and what the player knows of it.
    pub floor: Floor,
    /// The player.
    pub player: Player,
    /// How many turns have passed.
    pub turn: u32,
    /// The last things that the player was told, oldest first.
    pub messages: VecDeque<Arc<str>>,
    /// How many there have been in all.
    pub told: u64,
    /// How the run ended, once it has.
    pub ending: Option<Ending>,
    /// The cells that missiles and bolts passed through on the last turn.
    #[serde(skip)]
    pub trails: Vec<Pos>,
    /// Drawn afresh for each turn, so that a saved game needs no state for it.
    #[serde(skip, default = "unseeded")]
    rng: Rng,
}

fn unseeded() -> Rng {
    Seed(0).rng()
}

/// The player, or a creature by its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Who {
    Player,
    Creature(u32),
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
    /// Starts at the up stairs of `first`. Other depths come from `source`.
    pub fn new(source: S, first: Level) -> Game<S> {
        let (player, up) = (Player::new(first.content(), first.up, first.depth), first.up);
        let (turn, messages, told, ending, trails) = Default::default();
        let mut scene = Scene {
            floor: Floor::new(first),
            player,
            turn,
            messages,
            told,
            ending,
            trails,
            rng: unseeded(),
        };
        scene.arrive_by(up);
        Game { source, left: BTreeMap::new(), scene }
    }

    /// Carries out a command, and lets the world take its turn. Says whether it could be done; if
    /// not, nothing has changed but the messages.
    pub fn play(&mut self, command: Command) -> Result<bool, S::Error> {
        let scene = &mut self.scene;
        scene.trails.clear();
        scene.rng = Seed(scene.floor.level.seed).nth(scene.turn.into()).rng();
        if let Command::Cheat(cheat) = command {
            return self.cheat(cheat);
        }
        match if scene.ending.is_some() { Deed::Refused } else { scene.obey(command) } {
            Deed::Refused => return Ok(false),
            Deed::Done => {}
            Deed::Climbed(depth) => self.climb(depth)?,
        }
        if self.scene.ending.is_none() {
            self.scene.live();
        }
        if self.scene.ending.is_none() && self.scene.is_over_a_pit(Who::Player) {
            let over = self.scene.player.body.at;
            if self.swap_floor(self.depth().saturating_add(1))? {
                self.scene.land_from_a_fall(over);
            }
        }
        self.scene.end_turn();
        Ok(true)
    }

    fn climb(&mut self, depth: u8) -> Result<(), S::Error> {
        let from = self.depth();
        if depth == 0 {
            self.scene.say("You climb out into the daylight.");
            self.scene.ending = Some(Ending::Won);
        } else if let Some(floor) = self.floor_at(depth)? {
            let allies = self.scene.gather_allies();
            self.enter(floor);
            self.scene.arrive_from(from);
            self.scene.bring(allies);
            self.scene.say(format!(
                "You climb {} to depth {depth}.",
                if depth < from { "up" } else { "down" }
            ));
        } else {
            self.scene.leave();
        }
        Ok(())
    }

    /// Says whether there is such a depth. If not, the run is over.
    fn swap_floor(&mut self, depth: u8) -> Result<bool, S::Error> {
        match self.floor_at(depth)? {
            Some(floor) => self.enter(floor),
            None => self.scene.leave(),
        }
        Ok(self.scene.ending.is_none())
    }

    fn floor_at(&mut self, depth: u8) -> Result<Option<Floor>, S::Error> {
        Ok(match self.left.remove(&depth) {
            Some(floor) => Some(Arc::unwrap_or_clone(floor)),
            None if depth == self.depth() => None,
            None => self.source.level(depth)?.map(Floor::new),
        })
    }

    fn enter(&mut self, floor: Floor) {
        self.scene.player.deepest = self.scene.player.deepest.max(floor.level.depth);
        self.left.insert(self.depth(), Arc::new(std::mem::replace(&mut self.scene.floor, floor)));
    }
}

impl<S> Game<S> {
    /// Goes on from a scene that was stored, with the other floors that had been visited.
    pub fn resume(source: S, mut scene: Scene, left: impl IntoIterator<Item = Floor>) -> Game<S> {
        scene.look();
        let left = left.into_iter().filter(|floor| floor.level.depth != scene.floor.level.depth);
        let left = left.map(|floor| (floor.level.depth, Arc::new(floor))).collect();
        Game { source, left, scene }
    }

    /// Where its levels come from.
    pub fn source(&self) -> &S {
        &self.source
    }

    /// The player, and the level that they are on.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// As [`Game::scene`], for a host game or a test to change it.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// The other floors that the player has been on.
    pub fn floors_left(&self) -> impl Iterator<Item = &Floor> {
        self.left.values().map(|floor| &**floor)
    }

    /// The player's depth.
    pub fn depth(&self) -> u8 {
        self.scene.floor.level.depth
    }
}

impl Scene {
    /// The tables that the game runs on.
    pub fn content(&self) -> &Content {
        self.floor.level.content()
    }

    /// The player's cell.
    pub fn here(&self) -> Pos {
        self.player.body.at
    }

    /// Tells the player something.
    pub fn say(&mut self, message: impl Into<Arc<str>>) {
        const KEPT: usize = 100;
        if self.messages.len() >= KEPT {
            self.messages.pop_front();
        }
        self.messages.push_back(message.into());
        self.told += 1;
    }

    /// What the player has been told since [`Scene::told`] stood at `told`.
    pub fn news(&self, told: u64) -> impl Iterator<Item = &Arc<str>> {
        let fresh = self.told.saturating_sub(told).min(self.messages.len() as u64);
        self.messages.iter().skip(self.messages.len() - fresh as usize)
    }

    /// What the run is worth so far.
    pub fn score(&self) -> i64 {
        let (content, player) = (self.content(), &self.player);
        let treasure = player
            .pack
            .iter()
            .map(|thing| (content[thing.goods.kind].value.0, thing.goods.quantity));
        let deeds = [
            (content.score.depth.0, player.deepest.into()),
            (content.score.kill.0, player.kills),
            (content.score.victory.0, (self.ending == Some(Ending::Won)).into()),
        ];
        treasure.chain(deeds).map(|(each, count)| i64::from(each) * i64::from(count)).sum()
    }

    /// Whether all that a stored scene names is there, so that it can be played.
    pub fn is_sound(&self) -> bool {
        let size = self.floor.level.size();
        self.floor.is_sound()
            && self.player.body.is_sound(size)
            && self.player.pack.iter().all(Thing::is_sound)
    }

    fn leave(&mut self) {
        self.say("You leave the level.");
        self.ending = Some(Ending::Left);
    }

    fn depth(&self) -> u8 {
        self.floor.level.depth
    }

    fn is_solid(&self, pos: Pos) -> bool {
        self.floor.level.terrain.is(pos, Traits::SOLID)
    }

    fn body(&self, who: Who) -> Option<&Body> {
        match who {
            Who::Player => Some(&self.player.body),
            Who::Creature(id) => self.floor.crowd.get(id).map(|creature| &creature.body),
        }
    }

    /// Anything of a body but its place may be changed through this.
    fn body_mut(&mut self, who: Who) -> Option<&mut Body> {
        match who {
            Who::Player => Some(&mut self.player.body),
            Who::Creature(id) => self.floor.crowd.get_mut(id).map(|creature| &mut creature.body),
        }
    }

    fn who_is_at(&self, pos: Pos) -> Option<Who> {
        let creature = || self.floor.crowd.at(pos).map(|creature| Who::Creature(creature.id));
        (pos == self.here()).then_some(Who::Player).or_else(creature)
    }
}

/// With a capital at its start.
pub(crate) fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
