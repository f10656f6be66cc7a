//! Making the bytes of a run file as the game goes.

use super::record::{self, Label, RecordKind};
use super::{Head, RunFile, Snapshot, Start, Step, Strictness, World};
use crate::content::Address;
use crate::sim::{Command, Floor, Frame, Game, Scene};
use crate::{DUNGEON_VERSION, Level, ShareCode};
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

/// The most commands that are held back, and so lost if the process is killed.
const STEPS_IN_A_RECORD: usize = 25;
/// The most commands between two snapshots.
const STEPS_TO_A_SNAPSHOT: u32 = 500;

/// Makes the bytes of one run file.
///
/// The bytes only ever grow, and are a whole run file after every call. So a stored copy is kept up
/// to date by appending, and one that was lost can be written again from the start.
pub struct Recorder {
    bytes: Vec<u8>,
    code: ShareCode,
    strictness: Strictness,
    /// The scene as the frames so far leave it.
    shadow: Scene,
    /// The steps that are not yet in `bytes`.
    held: Vec<Step>,
    /// How many steps there have been: in all, and at the last snapshot.
    steps: u32,
    steps_at_snapshot: u32,
    /// For each level, the floor that was last written, and the byte where. A game never changes a
    /// floor that it has left, so one at the same place in memory need not be written again.
    written_floors: BTreeMap<Address, (Weak<Floor>, usize)>,
}

impl Recorder {
    /// Starts to record a game that is as its world began it.
    pub fn new(game: &Game<World>, strictness: Strictness) -> Recorder {
        let mut recorder = Recorder::with_head(game, strictness);
        recorder.write_snapshot(RecordKind::Scene, game);
        recorder
    }

    /// Starts to record a game in any state. The run is marked.
    pub fn marked(game: &Game<World>) -> Recorder {
        let mut recorder = Recorder::with_head(game, Strictness::Relaxed);
        recorder.cut(game);
        recorder
    }

    fn with_head(game: &Game<World>, strictness: Strictness) -> Recorder {
        let world = game.source();
        let content = world.content();
        let start = match world {
            World::Dungeon(dungeon) => Start::Dungeon {
                options: *dungeon.options(),
                plan: dungeon.plan().pages().cloned().collect(),
            },
            World::Level(level) => Start::Level(Box::new(Level::clone(level))),
        };
        let head = Head {
            dungeon_version: DUNGEON_VERSION,
            code: world.share_code().to_string(),
            content: content.digest(),
            depth: game.address(),
            strict: strictness == Strictness::Strict,
            definitions: content.definitions(),
            start,
        };
        let mut bytes = record::first_line();
        content
            .naming(|| record::write(&mut bytes, label(RecordKind::Head, game.scene(), 0), &head));
        Recorder {
            bytes,
            code: world.share_code(),
            strictness,
            shadow: game.scene().clone(),
            held: Vec::new(),
            steps: 0,
            steps_at_snapshot: 0,
            written_floors: BTreeMap::new(),
        }
    }

    /// Goes on from the good records of a file. `game` is as of the last of its snapshots.
    pub(super) fn continuing(run: &RunFile, snapshot: usize, game: &Game<World>) -> Recorder {
        let last = run.last_record();
        // Those of the trunk are found by their depth, wherever they are. The rest are written again.
        let floors = game.floors_left().filter(|floor| floor.level.address().branch.is_none());
        let floors = floors.map(|floor| (floor.level.address(), (Arc::downgrade(floor), 0)));
        Recorder {
            bytes: run.bytes[..last.packed.end].to_vec(),
            code: run.code,
            strictness: run.strictness,
            shadow: game.scene().clone(),
            held: Vec::new(),
            steps: last.label.step,
            steps_at_snapshot: run.records[snapshot].label.step,
            written_floors: floors.collect(),
        }
    }

    /// Notes that the game has gone through the steps which follow that snapshot.
    pub(super) fn catch_up(&mut self, game: &Game<World>) {
        let has_changed_level = self.shadow.address() != game.address();
        self.shadow = game.scene().clone();
        // Playback needs a snapshot of each new level, and this one was lost.
        if has_changed_level {
            self.write_snapshot(RecordKind::Scene, game);
        }
    }

    /// The run file so far. Up to 25 commands are held back, until [`Recorder::flush`].
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The share code, as it was when the run began.
    pub fn code(&self) -> ShareCode {
        self.code
    }

    /// Whether the run was begun with the designer's keys off.
    pub fn strictness(&self) -> Strictness {
        self.strictness
    }

    /// Notes a command that was just carried out.
    pub fn record(&mut self, command: Command, game: &Game<World>) {
        let has_changed_level = self.shadow.address() != game.address();
        let frame = follow(&mut self.shadow, game.scene());
        self.held.push((command, frame));
        self.steps += 1;
        if has_changed_level || self.steps - self.steps_at_snapshot >= STEPS_TO_A_SNAPSHOT {
            self.write_snapshot(RecordKind::Scene, game);
        } else if self.held.len() >= STEPS_IN_A_RECORD {
            self.flush();
        }
    }

    /// Notes that the game was put in a state that no command led to. This marks the run.
    pub fn cut(&mut self, game: &Game<World>) {
        self.flush();
        self.shadow = game.scene().clone();
        self.steps += 1;
        self.write_snapshot(RecordKind::Cut, game);
    }

    /// Adds the commands that were held back.
    pub fn flush(&mut self) {
        if self.held.is_empty() {
            return;
        }
        let label = label(RecordKind::Steps, &self.shadow, self.steps);
        self.shadow.content().naming(|| record::write(&mut self.bytes, label, &self.held));
        self.held.clear();
    }

    /// Ends the bytes in a snapshot, so that the run resumes with no command run again.
    pub fn snapshot(&mut self, game: &Game<World>) {
        if self.steps_at_snapshot != self.steps {
            self.write_snapshot(RecordKind::Scene, game);
        }
    }

    fn write_snapshot(&mut self, kind: RecordKind, game: &Game<World>) {
        self.flush();
        let scene = game.scene();
        scene.content().naming(|| {
            let mut snapshot = Snapshot { scene, left: Vec::new(), in_branches: Vec::new() };
            for floor in game.floors_left() {
                let byte = self.write_floor(floor, scene);
                match floor.level.address() {
                    Address { branch: None, depth } => snapshot.left.push(depth),
                    Address { branch: Some(_), .. } => snapshot.in_branches.push(byte),
                }
            }
            record::write(&mut self.bytes, label(kind, scene, self.steps), &snapshot);
        });
        self.steps_at_snapshot = self.steps;
    }

    /// Adds a floor, unless it is the one last written for its level. Gives the byte where it begins.
    fn write_floor(&mut self, floor: &Arc<Floor>, scene: &Scene) -> usize {
        let address = floor.level.address();
        if let Some((last, byte)) = self.written_floors.get(&address)
            && last.as_ptr() == Arc::as_ptr(floor)
        {
            return *byte;
        }
        let byte = self.bytes.len();
        self.written_floors.insert(address, (Arc::downgrade(floor), byte));
        let label =
            Label { depth: trunk_depth(address), ..label(RecordKind::Floor, scene, self.steps) };
        record::write(&mut self.bytes, label, &**floor);
        byte
    }
}

/// Brings a copy of a scene up to date, as far as frames show, and gives the frame that did it.
pub(super) fn follow(shadow: &mut Scene, scene: &Scene) -> Frame {
    let frame = Frame::between(shadow, scene);
    if shadow.address() == scene.address() {
        frame.apply(shadow);
        shadow.told = scene.told;
    } else {
        *shadow = scene.clone();
    }
    frame
}

fn label(kind: RecordKind, scene: &Scene, step: u32) -> Label {
    Label { kind, depth: trunk_depth(scene.address()), step, turn: scene.turn }
}

fn trunk_depth(address: Address) -> u8 {
    if address.branch.is_none() { address.depth } else { 0 }
}
