//! What a run is played in: a whole dungeon, or one level.

use crate::content::{Address, Outline};
use crate::sim::{Game, LevelSource};
use crate::{Content, Dungeon, Error, Level, ShareCode};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What a run is played in. Clones share one copy.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum World {
    /// Every level of one seed.
    Dungeon(Arc<Dungeon>),
    /// One level, such as one from a file.
    Level(Arc<Level>),
}

impl World {
    /// A new game at a level. A world of one level starts there, whatever is asked for.
    pub fn start(self, address: impl Into<Address>) -> Result<Game<World>, Error> {
        let first = match &self {
            World::Dungeon(dungeon) => dungeon.level_at(address.into())?,
            World::Level(level) => Level::clone(level),
        };
        Ok(Game::new(self, first))
    }

    /// A new game at the [counterpart](Dungeon::counterpart) of a level of another world.
    pub fn start_near(self, address: Address, other: &Content) -> Result<Game<World>, Error> {
        let own = match &self {
            World::Dungeon(dungeon) => dungeon.counterpart(address, other),
            World::Level(level) => level.address(),
        };
        self.start(own)
    }

    /// The tables that it is played by.
    pub fn content(&self) -> &Content {
        match self {
            World::Dungeon(dungeon) => dungeon.content(),
            World::Level(level) => level.content(),
        }
    }

    /// Its share code. A level from a file may have been edited, so its code has no tail.
    pub fn share_code(&self) -> ShareCode {
        match self {
            World::Dungeon(dungeon) => dungeon.share_code(),
            World::Level(level) => ShareCode { seed: level.seed, tail: None },
        }
    }

    /// The same world with another seed, and its plan drawn afresh. One level stays as it is.
    pub fn with_seed(&self, seed: u64) -> World {
        match self {
            World::Dungeon(dungeon) => World::from(dungeon.with_seed(seed)),
            World::Level(_) => self.clone(),
        }
    }
}

impl From<Dungeon> for World {
    fn from(dungeon: Dungeon) -> World {
        World::Dungeon(Arc::new(dungeon))
    }
}

impl From<Level> for World {
    fn from(level: Level) -> World {
        World::Level(Arc::new(level))
    }
}

impl LevelSource for World {
    type Error = Error;

    fn level(&self, depth: u8) -> Result<Option<Level>, Error> {
        self.level_at(depth.into())
    }

    fn level_at(&self, address: Address) -> Result<Option<Level>, Error> {
        match self {
            World::Dungeon(dungeon) => LevelSource::level_at(&**dungeon, address),
            World::Level(level) if level.address() == address => Ok(Some(Level::clone(level))),
            World::Level(_) => Ok(None),
        }
    }

    fn outline(&self) -> Option<&Outline> {
        match self {
            World::Dungeon(dungeon) => Some(Dungeon::outline(dungeon)),
            World::Level(_) => None,
        }
    }
}
