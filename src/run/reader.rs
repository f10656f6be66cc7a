//! Reading a run file: to resume it, or to run its commands again.

use super::record::{self, Kind, Record};
use super::{Head, RunError, Snapshot, Start, Step, World};
use crate::sim::{Ending, Floor, Frame, Game, Scene};
use crate::{Content, Dungeon, ShareCode};
use serde::de::IgnoredAny;
use std::path::Path;

/// A run file, read and checked.
pub struct RunFile {
    bytes: Vec<u8>,
    pub(super) records: Vec<Record>,
    pub world: World,
    pub dungeon_version: u32,
    /// The share code, as it was when the run began.
    pub code: ShareCode,
    pub(super) is_strict: bool,
    first_depth: u8,
}

/// What came of running a file's commands again.
pub struct Verdict {
    /// The first turn that came out otherwise than the file says.
    pub differs_at: Option<u32>,
    /// Whether a designer's powers were used.
    pub is_marked: bool,
    pub ending: Option<Ending>,
    pub score: i64,
    pub turns: u32,
    pub deepest: u8,
}

impl RunFile {
    pub fn read(path: &Path) -> Result<RunFile, RunError> {
        RunFile::of(std::fs::read(path)?, &path.display().to_string())
    }

    /// `origin` stands for the file in messages.
    pub fn of(bytes: Vec<u8>, origin: &str) -> Result<RunFile, RunError> {
        #[derive(serde::Deserialize)]
        struct Form {
            level: Option<IgnoredAny>,
        }
        let records = record::index(&bytes)?;
        let first = records.first().filter(|first| {
            first.label.kind == Kind::Head && records.iter().any(Record::is_snapshot)
        });
        let first = first.ok_or(RunError::Damaged {
            at: bytes.len(),
            why: "it ends before the run begins".into(),
        })?;
        let text = first.unpack(&bytes)?;
        let head: Head<serde_json::Value, Form> =
            serde_json::from_slice(&text).map_err(|why| first.damaged(why))?;
        let code: ShareCode = head.code.parse().map_err(|why| first.damaged(why))?;
        let content = match head.start.level {
            Some(_) => Content::restore_for_play(origin, &head.definitions, head.content)?,
            None => Content::restore(origin, &head.definitions)?,
        };
        let start = content.naming(|| serde_json::from_slice::<Head<IgnoredAny, Start>>(&text));
        let world = match start.map_err(|why| first.damaged(why))?.start {
            Start::Level(level) => World::Level(level.into()),
            Start::Dungeon { .. } if head.start.level.is_some() => {
                return Err(first.damaged("it has both a level and a plan"));
            }
            Start::Dungeon { options, plan } => {
                let dungeon =
                    Dungeon::with_options(&content, code.seed, &options)?.with_pages(plan);
                World::from(dungeon.ok_or_else(|| first.damaged("its plan is not whole"))?)
            }
        };
        Ok(RunFile {
            world,
            dungeon_version: head.dungeon_version,
            code,
            is_strict: head.strict,
            first_depth: head.depth,
            bytes,
            records,
        })
    }

    /// How many commands and cuts it holds.
    pub fn steps(&self) -> u32 {
        self.whole_records().last().map_or(0, |record| record.label.step)
    }

    /// The length of the file without a torn tail.
    pub(super) fn sound_bytes(&self) -> usize {
        self.whole_records().last().map_or(0, |record| record.packed.end)
    }

    /// Floors count only with the snapshot that follows them.
    fn whole_records(&self) -> &[Record] {
        &self.records[..self
            .records
            .iter()
            .rposition(|record| record.label.kind != Kind::Floor)
            .map_or(0, |last| last + 1)]
    }

    pub(super) fn steps_in(&self, record: &Record) -> Result<Vec<Step>, RunError> {
        self.world.content().naming(|| record.read(&self.bytes))
    }

    /// The scene of a snapshot, with the depths of the floors that go with it.
    pub(super) fn scene_in(&self, record: &Record) -> Result<(Scene, Vec<u8>), RunError> {
        let Snapshot::<Scene> { scene, left } =
            self.world.content().naming(|| record.read(&self.bytes))?;
        if scene.is_sound() {
            Ok((scene, left))
        } else {
            Err(record.damaged("a snapshot is not sound"))
        }
    }

    /// The game as of the snapshot that is the `nth` record.
    fn game_at(&self, nth: usize) -> Result<Game<World>, RunError> {
        let (scene, left) = self.scene_in(&self.records[nth])?;
        let floor = |depth: u8| {
            let record = self.records[..nth]
                .iter()
                .rfind(|record| (record.label.kind, record.label.depth) == (Kind::Floor, depth));
            let record = record
                .ok_or_else(|| self.records[nth].damaged(format!("depth {depth} is missing")))?;
            let floor: Floor = self.world.content().naming(|| record.read(&self.bytes))?;
            if floor.is_sound() { Ok(floor) } else { Err(record.damaged("a floor is not sound")) }
        };
        Ok(Game::resume(
            self.world.clone(),
            scene,
            left.into_iter().map(floor).collect::<Result<Vec<_>, _>>()?,
        ))
    }

    /// The game at its last snapshot, and on through the commands after that for as long as they come
    /// out as they did. Says whether they all did.
    pub fn resume(&self) -> Result<(Game<World>, bool), RunError> {
        let last = self
            .records
            .iter()
            .rposition(Record::is_snapshot)
            .expect("a file with none is refused");
        let mut game = self.game_at(last)?;
        for record in self.records[last..].iter().filter(|record| record.label.kind == Kind::Steps)
        {
            let before = game.clone();
            if self.run_again(&mut game, record)?.is_some() {
                return Ok((before, false));
            }
        }
        Ok((game, true))
    }

    /// Runs every command again, from the seed and the content alone.
    pub fn verify(&self) -> Result<Verdict, RunError> {
        let world = self.world.with_seed(self.code.seed);
        let (mut game, mut is_cut, mut differs_at) = (world.start(self.first_depth)?, false, None);
        for (nth, record) in self.records.iter().enumerate() {
            match record.label.kind {
                Kind::Steps => differs_at = self.run_again(&mut game, record)?,
                Kind::Cut => (game, is_cut) = (self.game_at(nth)?, true),
                _ => {}
            }
            if differs_at.is_some() {
                break;
            }
        }
        let scene = game.scene();
        let is_marked = is_cut || scene.player.is_marked;
        Ok(Verdict {
            differs_at,
            is_marked,
            ending: scene.ending.clone(),
            score: scene.score(),
            turns: scene.turn,
            deepest: scene.player.deepest,
        })
    }

    /// Gives the first turn that differs.
    fn run_again(&self, game: &mut Game<World>, record: &Record) -> Result<Option<u32>, RunError> {
        let mut shadow = game.scene().clone();
        for (command, stored) in self.steps_in(record)? {
            let is_done = game.play(command)?;
            let frame = Frame::between(&shadow, game.scene());
            if !is_done || !frame.agrees_with(&stored) {
                return Ok(Some(stored.turn));
            } else if shadow.floor.level.depth == game.depth() {
                frame.apply(&mut shadow);
            } else {
                shadow = game.scene().clone();
            }
        }
        Ok(None)
    }
}
