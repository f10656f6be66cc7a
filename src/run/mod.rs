//! Run files: a game as it is played, stored so that it resumes and plays back whatever becomes of
//! the pack's files or of the rules. `docs/runs.md` describes the format.

mod reader;
mod record;
mod recorder;
mod reel;
#[cfg(test)]
mod tests;

pub use reader::{RunFile, Verdict};
pub use record::is_run_file;
pub use recorder::Recorder;
pub use reel::Reel;

use crate::content::Problems;
use crate::plan::Page;
use crate::sim::{Command, Frame, Game, LevelSource};
use crate::{Content, Dungeon, Level, Options, ShareCode};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What a run is played in.
#[derive(Clone)]
pub enum World {
    Dungeon(Arc<Dungeon>),
    /// One level, from a file.
    Level(Arc<Level>),
}

impl From<Dungeon> for World {
    fn from(dungeon: Dungeon) -> World {
        World::Dungeon(Arc::new(dungeon))
    }
}

impl LevelSource for World {
    type Error = crate::Error;
    fn level(&self, depth: u8) -> Result<Option<Level>, crate::Error> {
        match self {
            World::Dungeon(dungeon) => LevelSource::level(&**dungeon, depth),
            World::Level(level) => Ok((depth == level.depth).then(|| (**level).clone())),
        }
    }
}

impl World {
    pub fn content(&self) -> &Content {
        match self {
            World::Dungeon(dungeon) => dungeon.content(),
            World::Level(level) => level.content(),
        }
    }

    /// A level from a file may have been edited, so its code has no tail.
    pub fn share_code(&self) -> ShareCode {
        match self {
            World::Dungeon(dungeon) => dungeon.share_code(),
            World::Level(level) => ShareCode { seed: level.seed, tail: None },
        }
    }

    /// The same world with another seed, and its plan drawn afresh. One level stays as it is.
    pub fn with_seed(&self, seed: u64) -> World {
        match self {
            World::Dungeon(dungeon) => dungeon.with_seed(seed).into(),
            level => level.clone(),
        }
    }

    /// A new game at a depth; for one level, at its own.
    pub fn start(self, depth: u8) -> Result<Game<World>, crate::Error> {
        let first = match &self {
            World::Dungeon(dungeon) => dungeon.level(depth)?,
            World::Level(level) => (**level).clone(),
        };
        Ok(Game::new(self, first))
    }
}

/// How a run file begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Terms {
    /// Whether the designer's keys are off, now and whenever it is resumed.
    pub is_strict: bool,
    /// Whether the game is other than its world began it.
    pub is_cut: bool,
}

/// Why a run file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("it is not a run file")]
    Foreign,
    #[error("it is in run format {0}, which is newer than this version reads")]
    Newer(u32),
    #[error("it is damaged at byte {at}: {why}")]
    Damaged { at: usize, why: String },
    #[error("another game is writing it")]
    Busy,
    #[error("the content in it is refused:\n{0}")]
    Content(#[from] Problems),
    #[error("{0}")]
    Level(#[from] crate::Error),
}

impl RunError {
    /// Whether a new file was refused because there is one of its name.
    pub fn is_name_taken(&self) -> bool {
        matches!(self, RunError::Io(error) if error.kind() == std::io::ErrorKind::AlreadyExists)
    }
}

/// The first record. `start` names rows, so it is read only once `definitions` have been.
#[derive(Serialize, Deserialize)]
struct Head<D, S> {
    dungeon_version: u32,
    /// The share code, as it was when the run began.
    code: String,
    content: u64,
    /// The depth that the run began at.
    depth: u8,
    #[serde(default)]
    strict: bool,
    definitions: D,
    #[serde(flatten)]
    start: S,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Start {
    Dungeon { options: Options, plan: Vec<Page> },
    Level(Box<Level>),
}

/// A scene, with the depths of the other floors that had been visited.
#[derive(Serialize, Deserialize)]
struct Snapshot<S> {
    scene: S,
    left: Vec<u8>,
}

type Step = (Command, Frame);
