//! Checking a run by playing its commands again.

use super::reader::FloorCache;
use super::record::RecordKind;
use super::{RunError, RunFile};
use crate::sim::Ending;

/// What came of running a file's commands again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The first turn that came out otherwise than the file says. The other fields are as of then.
    pub differs_at: Option<u32>,
    /// Whether a designer's powers were used.
    pub is_marked: bool,
    /// How the run ended, if it has.
    pub ending: Option<Ending>,
    /// What the run is worth.
    pub score: i64,
    /// How many turns it took.
    pub turns: u32,
    /// The deepest level that it reached.
    pub deepest: u8,
}

impl RunFile {
    /// Runs every command again, from the seed and the content alone. A file with
    /// [`RunFile::damage`] is refused, since the end of its run is not known.
    pub fn verify(&self) -> Result<Verdict, RunError> {
        if let Some(damage) = &self.damage {
            return Err(damage.clone().into());
        }
        let mut game = self.world.with_seed(self.code.seed).start(self.first_level)?;
        let mut floors = FloorCache::new();
        let mut has_cut = false;
        let mut differs_at = None;
        for (nth, record) in self.records.iter().enumerate() {
            match record.label.kind {
                RecordKind::Steps => differs_at = self.run_again(&mut game, record)?,
                RecordKind::Cut => {
                    game = self.game_at(nth, &mut floors)?;
                    has_cut = true;
                }
                RecordKind::Head | RecordKind::Scene | RecordKind::Floor => {}
            }
            if differs_at.is_some() {
                break;
            }
        }
        let scene = game.scene();
        Ok(Verdict {
            differs_at,
            is_marked: has_cut || scene.player.is_marked,
            ending: scene.ending.clone(),
            score: scene.score(),
            turns: scene.turn,
            deepest: scene.player.deepest,
        })
    }
}
