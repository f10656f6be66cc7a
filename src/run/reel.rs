//! A run played back from its snapshots and frames, with no rule consulted.

use super::record::{Kind, Record};
use super::{RunError, RunFile};
use crate::sim::{Frame, Game, Scene};
use std::collections::VecDeque;

/// A place in a run.
pub struct Reel {
    pub run: RunFile,
    pub scene: Scene,
    /// How many steps are behind.
    pub step: u32,
    /// The frames to come, of the record before `next_record`.
    frames: VecDeque<Frame>,
    next_record: usize,
}

impl Reel {
    /// At the start of a run.
    pub fn new(run: RunFile) -> Result<Reel, RunError> {
        let first =
            run.records.iter().position(Record::is_snapshot).expect("a file with none is refused");
        let (scene, _) = run.scene_in(&run.records[first])?;
        let mut reel = Reel { run, scene, step: 0, frames: VecDeque::new(), next_record: 0 };
        reel.load(first)?;
        Ok(reel)
    }

    fn load(&mut self, snapshot: usize) -> Result<(), RunError> {
        let record = &self.run.records[snapshot];
        // Going through a game gives the scene its sight.
        self.scene = Game::resume((), self.run.scene_in(record)?.0, []).scene().clone();
        (self.step, self.next_record) = (record.label.step, snapshot + 1);
        self.frames.clear();
        Ok(())
    }

    /// Goes one step on. Says whether there was one.
    pub fn advance(&mut self) -> Result<bool, RunError> {
        while self.frames.is_empty() {
            let Some(record) = self.run.records.get(self.next_record) else { return Ok(false) };
            match record.label.kind {
                Kind::Cut => return self.load(self.next_record).map(|()| true),
                Kind::Steps => {
                    self.frames =
                        self.run.steps_in(record)?.into_iter().map(|(_, frame)| frame).collect()
                }
                _ => {}
            }
            self.next_record += 1;
        }
        let (frame, records) =
            (self.frames.pop_front().expect("it is not empty"), &self.run.records);
        // A snapshot stands for the frame before it, which may lead to another level.
        let next =
            (self.next_record..records.len()).find(|&nth| records[nth].label.kind != Kind::Floor);
        match next.filter(|&nth| self.frames.is_empty() && records[nth].label.kind == Kind::Scene) {
            Some(snapshot) => self.load(snapshot)?,
            None if frame.show(&mut self.scene) => self.step += 1,
            None => {
                let damage = records[self.next_record - 1].damaged("a frame is not sound");
                return self.rewind(|_| false).and(Err(damage));
            }
        }
        Ok(true)
    }

    /// Goes to the last snapshot that passes a test, or else to the first.
    fn rewind(&mut self, is_early: impl Fn(&Record) -> bool) -> Result<(), RunError> {
        let snapshots =
            || self.run.records.iter().enumerate().filter(|(_, record)| record.is_snapshot());
        let found =
            snapshots().take_while(|(_, record)| is_early(record)).last().or(snapshots().next());
        self.load(found.expect("a file with none is refused").0)
    }

    pub fn go_to_step(&mut self, step: u32) -> Result<(), RunError> {
        self.rewind(|record| record.label.step <= step)?;
        while self.step < step && self.advance()? {}
        Ok(())
    }

    pub fn go_to_turn(&mut self, turn: u32) -> Result<(), RunError> {
        self.rewind(|record| record.label.turn <= turn)?;
        while self.scene.turn < turn && self.advance()? {}
        Ok(())
    }

    /// Goes to the first arrival at a depth. Says whether there is one.
    pub fn go_to_depth(&mut self, depth: u8) -> Result<bool, RunError> {
        let arrival = self
            .run
            .records
            .iter()
            .position(|record| record.is_snapshot() && record.label.depth == depth);
        Ok(arrival.map(|snapshot| self.load(snapshot)).transpose()?.is_some())
    }

    /// The last turn of the run.
    pub fn last_turn(&self) -> u32 {
        self.run.records.last().map_or(0, |record| record.label.turn)
    }
}
