//! A dungeon with a layout or a stage of one's own.

use super::{Built, Dungeon, Error};
use crate::content::Address;
use crate::level::Level;
use crate::mapgen::{Extension, Observer};
use crate::sim::{Game, LevelSource};
use serde::{Deserialize, Serialize};

/// A dungeon whose levels are built with an [`Extension`]. It can be saved if that can.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Extended<E> {
    /// The dungeon, whose plan it keeps to.
    pub dungeon: Dungeon,
    /// The layout or the stage.
    pub extension: E,
}

impl Dungeon {
    /// The same run, with a layout or a stage of your own.
    pub fn extended<E: Extension>(self, extension: E) -> Extended<E> {
        Extended { dungeon: self, extension }
    }
}

impl<E: Extension> Extended<E> {
    /// Builds and proves one level of the trunk.
    pub fn level(&self, depth: u8) -> Result<Level, Error> {
        self.level_at(depth.into())
    }

    /// As [`Extended::level`], for a level of the trunk or of any branch.
    pub fn level_at(&self, address: Address) -> Result<Level, Error> {
        Ok(self.watch_at(address, &mut |_, _| ())?.level)
    }

    /// As [`Extended::level_at`], telling an observer of each step.
    pub fn watch_at(&self, address: Address, observer: Observer) -> Result<Built, Error> {
        self.dungeon.build(address, Some(&self.extension), observer)
    }

    /// A game that starts at the first stairs.
    pub fn play(self) -> Result<Game<Extended<E>>, Error> {
        let first = self.level(1)?;
        Ok(Game::new(self, first))
    }
}

impl<E: Extension> LevelSource for Extended<E> {
    type Error = Error;

    fn level(&self, depth: u8) -> Result<Option<Level>, Error> {
        LevelSource::level_at(self, depth.into())
    }

    fn level_at(&self, address: Address) -> Result<Option<Level>, Error> {
        let is_in_the_run = self.dungeon.outline().contains(address);
        is_in_the_run.then(|| Extended::level_at(self, address)).transpose()
    }
}
