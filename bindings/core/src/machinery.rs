//! A level's wires, for a game with its own rules.

use crate::Result;
use crate::words::{self, written};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use undercroft::level::ItemId;
use undercroft::sim::{Doer, Happening, What};
use undercroft::{Level, Pos};

/// [`undercroft::Machinery`], with cues and tiles by name. Each call gives a list of happenings.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Machinery(undercroft::Machinery);

impl Machinery {
    /// The level as it starts.
    pub fn new(level: &Level) -> Machinery {
        Machinery(undercroft::Machinery::new(level.clone()))
    }

    /// The level as it now is.
    pub fn level(&self) -> &Level {
        self.0.level()
    }

    /// How many turns have ended.
    pub fn turn(&self) -> u32 {
        self.0.turn()
    }

    /// Whether anything that has been set off is yet to happen.
    pub fn is_busy(&self) -> bool {
        self.0.is_busy()
    }

    /// Something happens at a cell.
    pub fn cue(&mut self, cue: &str, at: [i32; 2], by_player: bool) -> Result<Value> {
        let cue = words::read("cue", &cue.into())?;
        self.act_at(at, |machinery, at| machinery.cue(cue, at, doer(by_player)))
    }

    /// All that would come of a cue, now and later. Nothing changes.
    pub fn foresee(&self, cue: &str, at: [i32; 2], by_player: bool) -> Result<Value> {
        let cue = words::read("cue", &cue.into())?;
        Ok(self.report(&self.0.foresee(cue, self.cell(at)?, doer(by_player))))
    }

    /// Someone steps into a cell on foot.
    pub fn step_on(&mut self, at: [i32; 2], by_player: bool) -> Result<Value> {
        self.act_at(at, |machinery, at| machinery.step_on(at, doer(by_player)))
    }

    /// The player walks into a solid cell: a lever, or a gate from its far side.
    pub fn bump(&mut self, at: [i32; 2], from: [i32; 2]) -> Result<Value> {
        let from = self.cell(from)?;
        self.act_at(at, |machinery, at| machinery.bump(at, from))
    }

    /// The ids of the items, any one of which would now unlock a cell.
    pub fn keys_for(&self, at: [i32; 2]) -> Result<Vec<usize>> {
        Ok(self.0.keys_for(self.cell(at)?).into_iter().map(|key| key.0).collect())
    }

    /// The player uses an item, named by its id, on a cell.
    pub fn unlock(&mut self, key: usize, at: [i32; 2]) -> Result<Value> {
        self.act_at(at, |machinery, at| machinery.unlock(ItemId(key), at))
    }

    /// Fire consumes a cell.
    pub fn burn(&mut self, at: [i32; 2]) -> Result<Value> {
        self.act_at(at, |machinery, at| machinery.burn(at))
    }

    /// Lays a tile in its layer.
    pub fn lay(&mut self, at: [i32; 2], tile: &str) -> Result<Value> {
        let tile = self.level().content().tiles.find(tile)?;
        self.act_at(at, |machinery, at| machinery.lay(at, tile))
    }

    /// Ends some turns.
    pub fn advance(&mut self, turns: u16) -> Value {
        let happenings: Vec<_> = (0..turns).flat_map(|_| self.0.end_turn()).collect();
        self.report(&happenings)
    }

    fn cell(&self, at: [i32; 2]) -> Result<Pos> {
        words::cell(self.level(), at)
    }

    fn act_at(
        &mut self,
        at: [i32; 2],
        act: impl FnOnce(&mut undercroft::Machinery, Pos) -> Vec<Happening>,
    ) -> Result<Value> {
        let at = self.cell(at)?;
        let happenings = act(&mut self.0, at);
        Ok(self.report(&happenings))
    }

    /// A change also says what the grids now have for its cell.
    fn report(&self, happenings: &[Happening]) -> Value {
        let report = |happening: &Happening| {
            let mut value = written(self.level().content(), happening);
            if let What::Changed { cell, .. } = happening.what {
                value["walkable"] = cell.is_walkable().into();
                value["transparent"] = cell.is_transparent().into();
            }
            value
        };
        happenings.iter().map(report).collect()
    }
}

fn doer(by_player: bool) -> Doer {
    if by_player { Doer::Player } else { Doer::Other }
}
