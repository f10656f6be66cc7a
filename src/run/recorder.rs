//! Writing a run file as the game goes.

use super::record::{self, Kind, Label};
use super::{Head, RunError, RunFile, Snapshot, Start, Step, Terms, World};
use crate::DUNGEON_VERSION;
use crate::sim::{Command, Floor, Frame, Game, Scene};
use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

/// The most commands that are held back, and so lost if the process is killed.
const STEPS_IN_A_RECORD: usize = 25;
/// The most commands between two snapshots.
const STEPS_TO_A_SNAPSHOT: u32 = 500;

/// Adds to one run file, which it holds locked.
pub struct Recorder {
    file: File,
    path: PathBuf,
    pub is_strict: bool,
    /// The scene as the frames so far leave it.
    shadow: Scene,
    steps: Vec<Step>,
    step: u32,
    last_snapshot: u32,
}

impl Recorder {
    /// Starts a file, unless there is one at `path`.
    pub fn create(path: &Path, game: &Game<World>, terms: Terms) -> Result<Recorder, RunError> {
        let (world, content) = (game.source(), game.source().content());
        let start = match world {
            World::Dungeon(dungeon) => Start::Dungeon {
                options: *dungeon.options(),
                plan: dungeon.plan().pages().cloned().collect(),
            },
            World::Level(level) => Start::Level(Box::new((**level).clone())),
        };
        let (code, definitions) = (world.share_code().to_string(), content.definitions());
        let head = Head {
            dungeon_version: DUNGEON_VERSION,
            code,
            content: content.digest(),
            depth: game.depth(),
            strict: terms.is_strict,
            definitions,
            start,
        };
        let (mut bytes, step) = (record::first_line(), u32::from(terms.is_cut));
        content.naming(|| record::write(&mut bytes, label(Kind::Head, game.scene(), 0), &head));
        write_snapshot(
            &mut bytes,
            if terms.is_cut { Kind::Cut } else { Kind::Scene },
            step,
            game,
            |_| true,
        );

        // It gets its name only once it can be opened.
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut draft = tempfile::NamedTempFile::new_in(folder.unwrap_or(Path::new(".")))
            .map_err(|error| io::Error::from(error.kind()))?;
        lock(draft.as_file())?;
        draft.write_all(&bytes)?;
        let file = draft.persist_noclobber(path).map_err(|error| error.error)?;
        Ok(Recorder {
            file,
            path: path.into(),
            is_strict: terms.is_strict,
            shadow: game.scene().clone(),
            steps: Vec::new(),
            step,
            last_snapshot: step,
        })
    }

    /// Opens a file to go on with. Nothing in it is changed unless it can be resumed.
    pub fn resume(path: &Path) -> Result<(Recorder, Game<World>), RunError> {
        let (mut file, mut bytes) =
            (OpenOptions::new().read(true).write(true).open(path)?, Vec::new());
        lock(&file)?;
        file.read_to_end(&mut bytes)?;
        let run = RunFile::of(bytes, &path.display().to_string())?;
        let (mut game, is_whole) = run.resume()?;
        file.set_len(run.sound_bytes() as u64)?;
        file.seek(io::SeekFrom::End(0))?;
        if run.dungeon_version != DUNGEON_VERSION {
            game.scene_mut().say(
                "Another version began this run. \
                Its loot is kept, but maps not yet visited will differ.",
            );
        }
        let (shadow, step) = (game.scene().clone(), run.steps());
        let mut recorder = Recorder {
            file,
            path: path.into(),
            is_strict: run.is_strict,
            shadow,
            steps: Vec::new(),
            step,
            last_snapshot: 0,
        };
        if !is_whole {
            game.scene_mut()
                .say("The last turns did not come out the same by these rules, and were left out.");
            recorder.cut(&game)?;
        }
        Ok((recorder, game))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Notes a command that was just carried out.
    pub fn record(&mut self, command: Command, game: &Game<World>) -> io::Result<()> {
        let (frame, from) =
            (Frame::between(&self.shadow, game.scene()), self.shadow.floor.level.depth);
        match from == game.depth() {
            true => frame.apply(&mut self.shadow),
            false => self.shadow = game.scene().clone(),
        }
        self.shadow.told = game.scene().told;
        self.steps.push((command, frame));
        self.step += 1;
        if from != game.depth() || self.step - self.last_snapshot >= STEPS_TO_A_SNAPSHOT {
            self.snapshot(Kind::Scene, game, |floor| floor.level.depth == from)
        } else if self.steps.len() >= STEPS_IN_A_RECORD {
            self.flush()
        } else {
            Ok(())
        }
    }

    /// Notes that the game was put in a state that no command led to.
    pub fn cut(&mut self, game: &Game<World>) -> io::Result<()> {
        self.flush()?;
        (self.shadow, self.step) = (game.scene().clone(), self.step + 1);
        self.snapshot(Kind::Cut, game, |_| true)
    }

    /// Writes the commands that were held back.
    pub fn flush(&mut self) -> io::Result<()> {
        let bytes = self.held_steps();
        self.file.write_all(&bytes)
    }

    /// Leaves the file so that it resumes with no command run again, and waits for the disk.
    pub fn save(&mut self, game: &Game<World>) -> io::Result<()> {
        if self.last_snapshot != self.step {
            self.snapshot(Kind::Scene, game, |_| false)?;
        }
        self.file.sync_data()
    }

    fn held_steps(&mut self) -> Vec<u8> {
        let (mut bytes, steps) = (Vec::new(), std::mem::take(&mut self.steps));
        if !steps.is_empty() {
            self.shadow.content().naming(|| {
                record::write(&mut bytes, label(Kind::Steps, &self.shadow, self.step), &steps)
            });
        }
        bytes
    }

    fn snapshot(
        &mut self,
        kind: Kind,
        game: &Game<World>,
        is_new: impl Fn(&Floor) -> bool,
    ) -> io::Result<()> {
        let mut bytes = self.held_steps();
        // After a resume it is not known which floors the file lacks.
        let is_first = self.last_snapshot == 0;
        write_snapshot(&mut bytes, kind, self.step, game, |floor| is_first || is_new(floor));
        self.last_snapshot = self.step;
        self.file.write_all(&bytes)
    }
}

fn label(kind: Kind, scene: &Scene, step: u32) -> Label {
    Label { kind, depth: scene.floor.level.depth, step, turn: scene.turn }
}

fn write_snapshot(
    bytes: &mut Vec<u8>,
    kind: Kind,
    step: u32,
    game: &Game<World>,
    is_new: impl Fn(&Floor) -> bool,
) {
    let scene = game.scene();
    scene.content().naming(|| {
        for floor in game.floors_left().filter(|floor| is_new(floor)) {
            record::write(
                bytes,
                Label { depth: floor.level.depth, ..label(Kind::Floor, scene, step) },
                floor,
            );
        }
        let left = game.floors_left().map(|floor| floor.level.depth).collect();
        record::write(bytes, label(kind, scene, step), &Snapshot { scene, left });
    });
}

fn lock(file: &File) -> Result<(), RunError> {
    file.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => RunError::Busy,
        TryLockError::Error(error) => error.into(),
    })
}
