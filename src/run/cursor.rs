//! A run played back from its snapshots and frames, with no rule consulted.

use super::reader::FloorCache;
use super::record::{Label, RecordKind};
use super::{RunError, RunFile, World};
use crate::content::Address;
use crate::sim::{Frame, Game, Scene};
use std::collections::VecDeque;

/// A place in a run, which can be moved to any step of it.
pub struct ReplayCursor {
    /// The run.
    pub run: RunFile,
    /// The scene at this place. It is fit to show, and not to play.
    pub scene: Scene,
    /// How many steps are behind.
    pub step: u32,
    /// The frames to come, of the record before `next_record`.
    frames: VecDeque<Frame>,
    next_record: usize,
}

impl ReplayCursor {
    /// At the start of a run.
    pub fn new(run: RunFile) -> Result<ReplayCursor, RunError> {
        let first = run.snapshots().next().expect("a file with none is refused");
        Ok(ReplayCursor {
            scene: scene_at(&run, first)?,
            step: run.records[first].label.step,
            frames: VecDeque::new(),
            next_record: first + 1,
            run,
        })
    }

    /// Goes one step on. Says whether there was one.
    pub fn advance(&mut self) -> Result<bool, RunError> {
        loop {
            if let Some(frame) = self.frames.pop_front() {
                self.show(&frame)?;
                return Ok(true);
            }
            let Some(record) = self.run.records.get(self.next_record) else { return Ok(false) };
            match record.label.kind {
                RecordKind::Cut => {
                    self.go_to_snapshot(self.next_record)?;
                    return Ok(true);
                }
                RecordKind::Steps => {
                    let steps = self.run.steps_in(record)?;
                    self.frames = steps.into_iter().map(|(_, frame)| frame).collect();
                }
                RecordKind::Head | RecordKind::Scene | RecordKind::Floor => {}
            }
            self.next_record += 1;
        }
    }

    fn show(&mut self, frame: &Frame) -> Result<(), RunError> {
        // A snapshot stands for the frame before it, which may lead to another level.
        if let Some(snapshot) = self.snapshot_due() {
            return self.go_to_snapshot(snapshot);
        }
        if !frame.show(&mut self.scene) {
            let damage = self.run.records[self.next_record - 1].damaged("a frame is not sound");
            self.go_to_step(0)?;
            return Err(damage);
        }
        self.step += 1;
        Ok(())
    }

    /// The snapshot that comes next, if no frame comes before it.
    fn snapshot_due(&self) -> Option<usize> {
        if !self.frames.is_empty() {
            return None;
        }
        let records = &self.run.records;
        let mut later = self.next_record..records.len();
        let next = later.find(|&nth| records[nth].label.kind != RecordKind::Floor)?;
        (records[next].label.kind == RecordKind::Scene).then_some(next)
    }

    /// Goes to where so many steps are behind, or to the end.
    pub fn go_to_step(&mut self, step: u32) -> Result<(), RunError> {
        self.go_to_last_snapshot(|label| label.step <= step)?;
        while self.step < step {
            if !self.advance()? {
                break;
            }
        }
        Ok(())
    }

    /// Goes to a turn, or to the end.
    pub fn go_to_turn(&mut self, turn: u32) -> Result<(), RunError> {
        self.go_to_last_snapshot(|label| label.turn <= turn)?;
        while self.scene.turn < turn {
            if !self.advance()? {
                break;
            }
        }
        Ok(())
    }

    /// Goes to the first arrival at a depth of the trunk. Says whether there is one.
    pub fn go_to_depth(&mut self, depth: u8) -> Result<bool, RunError> {
        let arrival =
            self.run.snapshots().find(|&nth| self.run.records[nth].label.depth == depth.max(1));
        let Some(arrival) = arrival else { return Ok(false) };
        self.go_to_snapshot(arrival)?;
        Ok(true)
    }

    /// Goes to the first arrival on any level. Says whether there is one.
    pub fn go_to_level(&mut self, level: Address) -> Result<bool, RunError> {
        if level.branch.is_none() {
            return self.go_to_depth(level.depth);
        }
        // A record's label does not say which branch it is of.
        for nth in Vec::from_iter(self.run.snapshots()) {
            let record = &self.run.records[nth];
            if record.label.depth == 0 && self.run.snapshot_in(record)?.scene.address() == level {
                self.go_to_snapshot(nth)?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The scene at this place, with the other floors as they had been left. It is fit to show, and
    /// not to play.
    pub fn game(&self) -> Result<Game<World>, RunError> {
        let earlier = self.run.snapshots().take_while(|&nth| nth < self.next_record);
        let snapshot = earlier.last().expect("a cursor starts after a snapshot");
        let mut game = self.run.game_at(snapshot, &mut FloorCache::new())?;
        game.scene_mut().clone_from(&self.scene);
        Ok(game)
    }

    /// The last turn of the run.
    pub fn last_turn(&self) -> u32 {
        self.run.last_record().label.turn
    }

    /// Goes to the last snapshot that is early enough, or else to the first.
    fn go_to_last_snapshot(&mut self, is_early: impl Fn(Label) -> bool) -> Result<(), RunError> {
        let run = &self.run;
        let first = run.snapshots().next().expect("a file with none is refused");
        let early = run.snapshots().take_while(|&nth| is_early(run.records[nth].label));
        self.go_to_snapshot(early.last().unwrap_or(first))
    }

    fn go_to_snapshot(&mut self, snapshot: usize) -> Result<(), RunError> {
        self.scene = scene_at(&self.run, snapshot)?;
        self.step = self.run.records[snapshot].label.step;
        self.next_record = snapshot + 1;
        self.frames.clear();
        Ok(())
    }
}

fn scene_at(run: &RunFile, snapshot: usize) -> Result<Scene, RunError> {
    let stored = run.snapshot_in(&run.records[snapshot])?.scene;
    // Going through a game gives the scene its sight.
    Ok(Game::resume((), stored, []).scene().clone())
}
