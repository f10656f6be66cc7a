//! Reading a run file, and taking up its game again.

use super::record::{self, Index, Record, RecordKind};
use super::{Damage, Head, Recorder, RunError, Snapshot, Start, Step, Strictness, World};
use crate::content::Address;
use crate::sim::{Floor, Game, Scene};
use crate::{Content, DUNGEON_VERSION, Dungeon, ShareCode};
use serde::de::{DeserializeOwned, IgnoredAny};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A run file, read and checked.
pub struct RunFile {
    /// What the run is played in, made from the rows in the file.
    pub world: World,
    /// The version of the generator that began the run.
    pub dungeon_version: u32,
    /// The share code, as it was when the run began.
    pub code: ShareCode,
    /// Whether the run was begun with the designer's keys off.
    pub strictness: Strictness,
    /// Damage at the end of the file, such as a power cut leaves. All before it is good.
    pub damage: Option<Damage>,
    pub(super) first_level: Address,
    pub(super) bytes: Vec<u8>,
    /// The head, at least one snapshot, and whatever else the file holds.
    pub(super) records: Vec<Record>,
}

/// A stored run, taken up again.
pub struct Resumed {
    /// The game, where it was left.
    pub game: Game<World>,
    /// A recorder whose bytes begin with all that was good of the file.
    pub recorder: Recorder,
}

/// The floors of the snapshot that was last read, by the numbers of their records. Snapshots in a row
/// mostly share their floors.
pub(super) type FloorCache = BTreeMap<usize, Arc<Floor>>;

/// As much of a [`Start`] as can be read before the content is.
#[derive(serde::Deserialize)]
struct StartKind {
    level: Option<IgnoredAny>,
}

impl RunFile {
    /// Reads the bytes of a run file. `origin` stands for the file in messages.
    pub fn read(bytes: Vec<u8>, origin: &str) -> Result<RunFile, RunError> {
        let Index { mut records, damage } = record::index(&bytes)?;
        // Floors count only with the snapshot that follows them.
        while records.last().is_some_and(|last| last.label.kind == RecordKind::Floor) {
            records.pop();
        }
        let has_head = records.first().is_some_and(|first| first.label.kind == RecordKind::Head);
        if !has_head || !records.iter().any(Record::is_snapshot) {
            let cause = "it ends before the run begins".into();
            return Err(damage.unwrap_or(Damage { at: bytes.len(), cause }).into());
        }

        let first = &records[0];
        let json = first.unpack(&bytes)?;
        let head: Head<serde_json::Value, StartKind, IgnoredAny> =
            serde_json::from_slice(&json).map_err(|cause| first.damaged(cause))?;
        let code: ShareCode = head.code.parse().map_err(|cause| first.damaged(cause))?;
        let content = match head.start.level {
            Some(_) => {
                Content::restore_for_play(origin, &head.definitions, head.content, None, &[])?
            }
            None => Content::restore(origin, &head.definitions)?,
        };
        let named =
            content.naming(|| serde_json::from_slice::<Head<IgnoredAny, Start, Address>>(&json));
        let named = named.map_err(|cause| first.damaged(cause))?;
        let world = match named.start {
            Start::Level(level) => World::from(*level),
            Start::Dungeon { .. } if head.start.level.is_some() => {
                return Err(first.damaged("it has both a level and a plan"));
            }
            Start::Dungeon { options, plan } => {
                let dungeon = Dungeon::with_options(&content, code.seed, &options)?;
                let planned = dungeon.with_pages(plan);
                World::from(planned.ok_or_else(|| first.damaged("its plan is not whole"))?)
            }
        };
        Ok(RunFile {
            world,
            dungeon_version: head.dungeon_version,
            code,
            strictness: if head.strict { Strictness::Strict } else { Strictness::Relaxed },
            damage,
            first_level: named.depth,
            bytes,
            records,
        })
    }

    /// Takes up the game at its last snapshot, and goes on through the commands after that for as
    /// long as they come out as they did. If some do not, the player is told and the run is marked.
    pub fn resume(&self) -> Result<Resumed, RunError> {
        let last = self.snapshots().next_back().expect("a file with none is refused");
        let mut game = self.game_at(last, &mut FloorCache::new())?;
        let mut recorder = Recorder::continuing(self, last, &game);
        let has_kept_all = self.catch_up(&mut game, last)?;
        if self.dungeon_version != DUNGEON_VERSION {
            game.scene_mut().say(
                "Another version began this run. \
                Its loot is kept, but maps not yet visited will differ.",
            );
        }
        if has_kept_all {
            recorder.catch_up(&game);
        } else {
            game.scene_mut()
                .say("The last turns did not come out the same by these rules, and were left out.");
            recorder.cut(&game);
        }
        Ok(Resumed { game, recorder })
    }

    /// What to tell a player who has resumed the run as `game`, if the end of the file is damaged.
    pub fn damage_notice(&self, game: &Game<World>) -> Option<String> {
        self.damage.as_ref()?;
        let turn = game.scene().turn;
        Some(format!("The end of this file was damaged, so the run goes on from turn {turn}."))
    }

    /// Runs the commands after a snapshot, up to the first record that differs. Says whether none
    /// did.
    fn catch_up(&self, game: &mut Game<World>, snapshot: usize) -> Result<bool, RunError> {
        for record in &self.records[snapshot..] {
            if record.label.kind != RecordKind::Steps {
                continue;
            }
            let before = game.clone();
            if self.run_again(game, record)?.is_some() {
                *game = before;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Runs the commands of a record, and gives the first turn that differs from its frame.
    pub(super) fn run_again(
        &self,
        game: &mut Game<World>,
        record: &Record,
    ) -> Result<Option<u32>, RunError> {
        let mut shadow = game.scene().clone();
        for (command, stored) in self.steps_in(record)? {
            let is_done = game.play(command)?;
            let frame = super::recorder::follow(&mut shadow, game.scene());
            if !is_done || !frame.agrees_with(&stored) {
                return Ok(Some(stored.turn));
            }
        }
        Ok(None)
    }

    /// The numbers of the records that are snapshots.
    pub(super) fn snapshots(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.records.len()).filter(|&nth| self.records[nth].is_snapshot())
    }

    pub(super) fn last_record(&self) -> &Record {
        self.records.last().expect("a file with none is refused")
    }

    /// The game as of a snapshot.
    pub(super) fn game_at(
        &self,
        snapshot: usize,
        cache: &mut FloorCache,
    ) -> Result<Game<World>, RunError> {
        let Snapshot { scene, left, in_branches } = self.snapshot_in(&self.records[snapshot])?;
        let last_floor = |is_it: &dyn Fn(&Record) -> bool| {
            let mut earlier = self.records[..snapshot].iter();
            earlier.rposition(|record| record.label.kind == RecordKind::Floor && is_it(record))
        };
        let of_trunk = left.iter().map(|&depth| last_floor(&|record| record.label.depth == depth));
        let of_branches =
            in_branches.iter().map(|&byte| last_floor(&|record| record.start() == byte));
        let mut floors = FloorCache::new();
        for nth in of_trunk.chain(of_branches) {
            let nth = nth.ok_or_else(|| self.records[snapshot].damaged("a floor is missing"))?;
            let floor = match cache.get(&nth) {
                Some(floor) => floor.clone(),
                None => Arc::new(self.floor_in(&self.records[nth])?),
            };
            floors.insert(nth, floor);
        }
        *cache = floors;
        Ok(Game::resume(self.world.clone(), scene, cache.values().cloned()))
    }

    fn floor_in(&self, record: &Record) -> Result<Floor, RunError> {
        let floor: Floor = self.value_in(record)?;
        if !floor.is_sound() {
            return Err(record.damaged("a floor is not sound"));
        }
        Ok(floor)
    }

    pub(super) fn snapshot_in(&self, record: &Record) -> Result<Snapshot<Scene>, RunError> {
        let snapshot: Snapshot<Scene> = self.value_in(record)?;
        if !snapshot.scene.is_sound() {
            return Err(record.damaged("a snapshot is not sound"));
        }
        Ok(snapshot)
    }

    pub(super) fn steps_in(&self, record: &Record) -> Result<Vec<Step>, RunError> {
        self.value_in(record)
    }

    fn value_in<T: DeserializeOwned>(&self, record: &Record) -> Result<T, RunError> {
        self.world.content().naming(|| record.read(&self.bytes))
    }
}
