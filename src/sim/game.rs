//! A run: the scene in play, the floors that were left, and the way from one depth to another.

use super::{Command, CommandResult, Ending, Floor, GameEvent, Scene, Thing, Who};
use crate::level::Level;
use crate::rng::Seed;
use std::collections::BTreeMap;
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

/// A run in progress. A clone is a game of its own.
#[derive(Clone)]
pub struct Game<S> {
    source: S,
    /// The other levels visited, as they were left.
    left: BTreeMap<u8, Arc<Floor>>,
    pub(super) scene: Scene,
}

impl<S: LevelSource> Game<S> {
    /// Starts at the up stairs of `first`. Other depths come from `source`.
    pub fn new(source: S, first: Level) -> Game<S> {
        Game { source, left: BTreeMap::new(), scene: Scene::new(first) }
    }

    /// Carries out a command, and lets the world take its turn. Says whether it could be done; if
    /// not, nothing has changed but the messages.
    pub fn play(&mut self, command: Command) -> Result<bool, S::Error> {
        let scene = &mut self.scene;
        scene.trails.clear();
        scene.blasts.clear();
        scene.rng = Seed(scene.floor.level.seed).nth(scene.turn.into()).rng();
        if let Command::Cheat(cheat) = command {
            return self.cheat(cheat);
        }
        match scene.obey(command) {
            CommandResult::Refused => return Ok(false),
            CommandResult::Done => {}
            CommandResult::Climbed(depth) => self.climb(depth)?,
        }
        if self.scene.ending.is_none() {
            self.scene.run_world();
        }
        if self.scene.ending.is_none() && self.scene.is_over_a_pit(Who::Player) {
            self.fall()?;
        }
        self.scene.end_turn();
        Ok(true)
    }

    fn climb(&mut self, depth: u8) -> Result<(), S::Error> {
        let from = self.depth();
        if depth == 0 {
            self.scene.tell(GameEvent::Escaped);
            self.scene.ending = Some(Ending::Won);
        } else if let Some(floor) = self.floor_at(depth)? {
            let allies = self.scene.gather_allies();
            self.enter(floor);
            self.scene.arrive_from(from);
            self.scene.bring(allies);
            let event = if depth < from {
                GameEvent::ClimbedUp(depth)
            } else {
                GameEvent::ClimbedDown(depth)
            };
            self.scene.tell(event);
        } else {
            self.scene.leave();
        }
        Ok(())
    }

    fn fall(&mut self) -> Result<(), S::Error> {
        let from = self.scene.here();
        let map_above = self.scene.floor.level.size().rect();
        match self.floor_at(self.depth().saturating_add(1))? {
            Some(floor) => {
                self.enter(floor);
                let map = self.scene.floor.level.size().rect();
                self.scene.land_from_a_fall(map_above.scale_to(map, from));
            }
            None => self.scene.leave(),
        }
        Ok(())
    }

    /// The floor of another depth, as it was left or as it starts.
    pub(super) fn floor_at(&mut self, depth: u8) -> Result<Option<Floor>, S::Error> {
        Ok(match self.left.remove(&depth) {
            Some(floor) => Some(Arc::unwrap_or_clone(floor)),
            None if depth == self.depth() => None,
            None => self.source.level(depth)?.map(Floor::new),
        })
    }

    pub(super) fn enter(&mut self, floor: Floor) {
        self.scene.player.deepest = self.scene.player.deepest.max(floor.level.depth);
        let old = std::mem::replace(&mut self.scene.floor, floor);
        self.left.insert(old.level.depth, Arc::new(old));
        self.recall_vital_items();
    }

    /// Brings this depth's vital items from any other where they were left. They are put on the
    /// stairs, which are out of reach, and so come back to the player as the turn ends.
    fn recall_vital_items(&mut self) {
        let content = self.scene.content().clone();
        let depth = self.depth();
        let is_wanted = |thing: &Thing| thing.id_at(depth).is_some() && thing.is_vital(&content);
        for floor in self.left.values_mut() {
            if !floor.things.iter().any(|(_, thing)| is_wanted(thing)) {
                continue;
            }
            let things = &mut Arc::make_mut(floor).things;
            for (_, thing) in things.extract_if(.., |(_, thing)| is_wanted(thing)) {
                self.scene.floor.add_thing(self.scene.floor.level.up, thing);
            }
        }
    }
}

impl<S> Game<S> {
    /// Goes on from a scene that was stored, with the other floors that had been visited.
    #[cfg(feature = "viewer")]
    pub(crate) fn resume(
        source: S,
        mut scene: Scene,
        left: impl IntoIterator<Item = Arc<Floor>>,
    ) -> Game<S> {
        scene.look();
        let mut game = Game { source, left: BTreeMap::new(), scene };
        game.set_floors_left(left);
        game
    }

    /// Replaces the other floors that the player has been on.
    pub(super) fn set_floors_left(&mut self, floors: impl IntoIterator<Item = Arc<Floor>>) {
        self.left = floors.into_iter().map(|floor| (floor.level.depth, floor)).collect();
        self.left.remove(&self.depth());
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
    pub(crate) fn floors_left(&self) -> impl Iterator<Item = &Arc<Floor>> {
        self.left.values()
    }

    /// The player's depth.
    pub fn depth(&self) -> u8 {
        self.scene.floor.level.depth
    }
}
