//! How a run stands, in brief, for a list of runs.

use super::{ReplayCursor, RunError, RunFile};
use crate::sim::Ending;
use serde::{Deserialize, Serialize};

/// How a run stands, as its file says. Only [`RunFile::verify`] shows that to be true.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// The title of its pack.
    pub title: String,
    /// Its share code.
    pub code: String,
    /// How it ended, if it has.
    pub ending: Option<Ending>,
    /// What it is worth.
    pub score: i64,
    /// How many turns it has taken.
    pub turns: u32,
    /// The deepest level that it has reached.
    pub deepest: u8,
    /// Whether a designer's powers were used.
    pub is_marked: bool,
}

impl RunFile {
    /// How the run stands at the end of the file. No command is run again.
    pub fn into_summary(self) -> Result<Summary, RunError> {
        let mut cursor = ReplayCursor::new(self)?;
        cursor.go_to_step(u32::MAX)?;
        let scene = &cursor.scene;
        Ok(Summary {
            title: scene.content().pack.title.to_string(),
            code: cursor.run.code.to_string(),
            ending: scene.ending.clone(),
            score: scene.score(),
            turns: scene.turn,
            deepest: scene.player.deepest,
            is_marked: scene.player.is_marked,
        })
    }
}
