//! Run files: a game as it is played, stored so that it resumes and plays back whatever becomes of
//! the pack's files or of the rules. `docs/runs.md` describes the format.
//!
//! A [`Recorder`] makes the bytes, and a [`RunFile`] reads them. Where they are kept is up to the
//! caller.
//!
//! ```
//! use undercroft::run::{Recorder, RunFile, Strictness, World};
//! use undercroft::{Command, Content, Dungeon};
//!
//! let mut game = World::from(Dungeon::new(&Content::builtin("dungeon")?, 42)).start(1)?;
//! let mut recorder = Recorder::new(&game, Strictness::Strict);
//! if game.play(Command::Rest)? {
//!     recorder.record(Command::Rest, &game);
//! }
//! recorder.snapshot(&game);
//!
//! let run = RunFile::read(recorder.bytes().to_vec(), "my run")?;
//! assert_eq!(run.verify()?.differs_at, None);
//! assert_eq!(run.resume()?.game.scene().turn, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cursor;
mod reader;
mod record;
mod recorder;
mod summary;
#[cfg(test)]
mod tests;
mod verdict;
mod world;

pub use cursor::ReplayCursor;
pub use reader::{Resumed, RunFile};
pub use record::is_run_file;
pub use recorder::Recorder;
pub use summary::Summary;
pub use verdict::Verdict;
pub use world::World;

use crate::Options;
use crate::content::Problems;
use crate::level::Level;
use crate::plan::Page;
use crate::sim::{Command, Frame};
use serde::{Deserialize, Serialize};

/// Whether the designer's keys and live reload may be used in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// They may. To use one marks the run.
    Relaxed,
    /// They are off, now and whenever the run is resumed.
    Strict,
}

/// Why a run file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// The bytes do not begin as a run file does.
    #[error("it is not a run file")]
    Foreign,
    /// It is in this format, which only a later version reads.
    #[error("it is in run format {0}, which is newer than this version reads")]
    Newer(u32),
    /// Some of its bytes are wrong.
    #[error(transparent)]
    Damaged(#[from] Damage),
    /// The rows in it do not load.
    #[error("the content in it is refused:\n{0}")]
    Content(#[from] Problems),
    /// A level that it needs cannot be built.
    #[error("{0}")]
    Level(#[from] crate::Error),
}

/// What is wrong with the bytes of a run file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is damaged at byte {at}: {cause}")]
pub struct Damage {
    /// Where the damaged record starts.
    pub at: usize,
    /// What is wrong with it.
    pub cause: String,
}

/// The first record. `start` names rows, so it is read only once `definitions` have been.
#[derive(Serialize, Deserialize)]
struct Head<D, S, A> {
    dungeon_version: u32,
    /// The share code, as it was when the run began.
    code: String,
    /// The digest of the content.
    content: u64,
    /// The level that the run began at, as text; a number in format 1. It may name a row.
    depth: A,
    #[serde(default)]
    strict: bool,
    definitions: D,
    #[serde(flatten)]
    start: S,
}

/// The stored form of a [`World`].
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Start {
    Dungeon { options: Options, plan: Vec<Page> },
    Level(Box<Level>),
}

/// A scene, with the other floors that had been visited.
#[derive(Serialize, Deserialize)]
struct Snapshot<S> {
    scene: S,
    /// The depths of the trunk's.
    left: Vec<u8>,
    /// For each of a branch, the byte at which its record begins.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    in_branches: Vec<usize>,
}

/// A command, and what it changed.
type Step = (Command, Frame);
