//! A run: the scene in play, the floors that were left, and the way from one depth to another.

use super::{Command, CommandResult, Ending, Floor, GameEvent, Scene, Thing, Who};
use crate::content::{Address, Outline, StairsKind};
use crate::grid::Pos;
use crate::level::Level;
use crate::rng::Seed;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::Arc;

/// Where a game gets its levels.
pub trait LevelSource {
    /// Why a level could not be had.
    type Error;
    /// The level at a depth of the trunk, as it starts. With none, to go there is to leave the game.
    fn level(&self, depth: u8) -> Result<Option<Level>, Self::Error>;

    /// As [`LevelSource::level`], for any level. Only a source that has branches need write it.
    fn level_at(&self, address: Address) -> Result<Option<Level>, Self::Error> {
        if address.branch.is_some() { Ok(None) } else { self.level(address.depth) }
    }

    /// The outline of the run, if there is one. The bot finds its way through branches by it.
    fn outline(&self) -> Option<&Outline> {
        None
    }
}

/// One level, played alone.
impl LevelSource for Level {
    type Error = Infallible;
    fn level(&self, depth: u8) -> Result<Option<Level>, Infallible> {
        self.level_at(depth.into())
    }

    fn level_at(&self, address: Address) -> Result<Option<Level>, Infallible> {
        Ok((address == self.address()).then(|| self.clone()))
    }
}

/// A run in progress. A clone is a game of its own.
#[derive(Clone)]
pub struct Game<S> {
    source: S,
    /// The other levels visited, as they were left.
    left: BTreeMap<Address, Arc<Floor>>,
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
            CommandResult::Climbed(stairs) => self.climb(stairs)?,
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

    fn climb(&mut self, stairs: Pos) -> Result<(), S::Error> {
        let from = self.address();
        let exit = self.scene.floor.level.exit_at(stairs);
        let Some((kind, to)) = exit.and_then(|exit| Some((exit.kind, exit.to?))) else {
            self.scene.tell(GameEvent::Escaped);
            self.scene.ending = Some(Ending::Won);
            return Ok(());
        };
        let Some(floor) = self.floor_at(to)? else {
            self.scene.leave();
            return Ok(());
        };
        let allies = self.scene.gather_allies();
        self.enter(floor);
        // The trunk's portal leads to where the run began.
        if kind == StairsKind::Portal && from.branch.is_none() {
            self.scene.arrive_by(self.scene.floor.level.up);
        } else {
            self.scene.arrive_from(from);
        }
        self.scene.bring(allies);
        self.scene.tell_of_arrival(kind);
        Ok(())
    }

    fn fall(&mut self) -> Result<(), S::Error> {
        let from = self.scene.here();
        if !self.scene.floor.level.pits_lead_down() {
            self.scene.land(from, GameEvent::ClimbedOut);
            return Ok(());
        }
        let map_above = self.scene.floor.level.size().rect();
        match self.floor_at(self.address().below())? {
            Some(floor) => {
                self.enter(floor);
                let map = self.scene.floor.level.size().rect();
                self.scene.land_from_a_fall(map_above.scale_to(map, from));
            }
            None => self.scene.leave(),
        }
        Ok(())
    }

    /// The floor of another level, as it was left or as it starts.
    pub(super) fn floor_at(&mut self, address: Address) -> Result<Option<Floor>, S::Error> {
        Ok(match self.left.remove(&address) {
            Some(floor) => Some(Arc::unwrap_or_clone(floor)),
            None if address == self.address() => None,
            None => self.source.level_at(address)?.map(Floor::new),
        })
    }

    pub(super) fn enter(&mut self, floor: Floor) {
        if let Address { branch: None, depth } = floor.level.address() {
            self.scene.player.deepest = self.scene.player.deepest.max(depth);
        }
        let mut old = std::mem::replace(&mut self.scene.floor, floor);
        for token in old.give_up_tokens() {
            self.bring_back(token);
        }
        self.left.insert(old.level.address(), Arc::new(old));
        self.recall_vital_items();
    }

    /// Brings this level's vital items from any other where they were left.
    fn recall_vital_items(&mut self) {
        let content = self.scene.content().clone();
        let address = self.address();
        let is_wanted = |thing: &Thing| thing.id_at(address).is_some() && thing.is_vital(&content);
        let mut recalled = Vec::new();
        for floor in self.left.values_mut() {
            if floor.things.iter().any(|(_, thing)| is_wanted(thing)) {
                let things = &mut Arc::make_mut(floor).things;
                recalled.extend(things.extract_if(.., |(_, thing)| is_wanted(thing)));
            }
        }
        for (_, thing) in recalled {
            self.bring_back(thing);
        }
    }

    /// Puts a vital thing on the stairs. Those are out of reach, so it comes to the player as the turn
    /// ends.
    fn bring_back(&mut self, thing: Thing) {
        self.scene.floor.add_thing(self.scene.floor.level.up, thing);
    }
}

impl<S> Game<S> {
    /// Goes on from a scene that was stored, with the other floors that had been visited.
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
        self.left = floors.into_iter().map(|floor| (floor.level.address(), floor)).collect();
        self.left.remove(&self.address());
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

    /// Which level the player is on.
    pub fn address(&self) -> Address {
        self.scene.address()
    }

    /// The player's depth. In a branch, this is how hard the level is.
    pub fn depth(&self) -> u8 {
        self.scene.floor.level.depth
    }
}
