//! Recording the game that is being played, and handing the bytes to whoever keeps them.

use crate::run::{Recorder, Strictness, World};
use crate::sim::{Game, Scene};
use std::io;

/// Where the runs of a [`Play`](super::Play) are kept: in files, say, or in a browser's storage.
///
/// Every call is given the whole run, so a store that has failed loses nothing if a later call
/// succeeds.
pub trait RunStore {
    /// Brings the stored copy of the current run up to date. It is called every few commands.
    fn write(&mut self, run: &Recorder) -> io::Result<()>;

    /// As [`RunStore::write`], and makes sure that the copy is whole and will last.
    fn save(&mut self, run: &Recorder) -> io::Result<()> {
        self.write(run)
    }

    /// Saves the current run for the last time. The next call is of another run.
    fn finish(&mut self, run: Recorder) -> io::Result<()>;

    /// Where the current run is kept, for the player to read. None until it has been written.
    fn place(&self) -> Option<String>;

    /// What to tell the player on leaving, such as how to go on from `scene`.
    fn farewell(&self, scene: &Scene) -> Option<String>;
}

/// The run that is being recorded, and how its storing has gone.
pub(super) struct Recording {
    store: Box<dyn RunStore>,
    state: RecordingState,
    /// How many of the run's bytes the store has been offered.
    offered: usize,
    /// Why the store's last call failed, if it did.
    failure: Option<io::Error>,
    /// What the player has yet to be told about the storing.
    notices: Vec<String>,
}

enum RecordingState {
    /// Nothing has been played yet, and the game is as its world began it.
    Fresh(Strictness),
    /// Nothing has been played yet, and the game was put in its state by a designer's power.
    Altered(Strictness),
    Begun(Box<Recorder>),
}

impl Recording {
    pub fn new(
        store: Box<dyn RunStore>,
        recorder: Option<Recorder>,
        strictness: Strictness,
    ) -> Recording {
        let state = match recorder {
            Some(recorder) => RecordingState::Begun(Box::new(recorder)),
            None => RecordingState::Fresh(strictness),
        };
        Recording { store, state, offered: 0, failure: None, notices: Vec::new() }
    }

    /// Starts the run, unless it has begun. Call it before a command changes the game.
    pub fn begin(&mut self, game: &Game<World>) {
        let recorder = match self.state {
            RecordingState::Fresh(strictness) => Recorder::new(game, strictness),
            RecordingState::Altered(Strictness::Relaxed) => Recorder::marked(game),
            RecordingState::Altered(strictness) => {
                let mut recorder = Recorder::new(game, strictness);
                recorder.cut(game);
                recorder
            }
            RecordingState::Begun(_) => return,
        };
        self.state = RecordingState::Begun(Box::new(recorder));
    }

    pub fn has_begun(&self) -> bool {
        matches!(self.state, RecordingState::Begun(_))
    }

    /// Notes something in a run that has begun, and stores whatever bytes that adds.
    pub fn note(&mut self, note: impl FnOnce(&mut Recorder)) {
        let RecordingState::Begun(recorder) = &mut self.state else { return };
        note(recorder);
        if recorder.bytes().len() > self.offered {
            self.offer(|store, run| store.write(run));
        }
    }

    /// Notes that the game has been put in a state that no command led to.
    pub fn note_change(&mut self, game: &Game<World>) {
        if let RecordingState::Fresh(strictness) = self.state {
            self.state = RecordingState::Altered(strictness);
        }
        self.note(|recorder| recorder.cut(game));
    }

    /// Stores a run that has begun, so that it resumes just as `game` stands.
    pub fn save(&mut self, game: &Game<World>) {
        let RecordingState::Begun(recorder) = &mut self.state else { return };
        recorder.snapshot(game);
        self.offer(|store, run| store.save(run));
    }

    /// Leaves the run of `old` as it stands, to record `new` as a run of its own.
    pub fn switch(&mut self, old: &Game<World>, new: &Game<World>) {
        let is_altered = new.scene().player.is_marked;
        let next = if is_altered {
            RecordingState::Altered(Strictness::Relaxed)
        } else {
            RecordingState::Fresh(Strictness::Relaxed)
        };
        if let RecordingState::Begun(mut recorder) = std::mem::replace(&mut self.state, next) {
            recorder.snapshot(old);
            let outcome = self.store.finish(*recorder);
            self.report(outcome);
        }
        self.offered = 0;
    }

    fn offer(&mut self, call: fn(&mut dyn RunStore, &Recorder) -> io::Result<()>) {
        let RecordingState::Begun(recorder) = &self.state else { return };
        let old_place = self.store.place();
        let outcome = call(&mut *self.store, recorder);
        self.offered = recorder.bytes().len();
        self.report(outcome);
        if let (Some(old), Some(new)) = (old_place, self.store.place())
            && old != new
        {
            self.notices.push(format!("{old} was replaced, so this run goes on in {new}"));
        }
    }

    fn report(&mut self, outcome: io::Result<()>) {
        match &outcome {
            Err(cause) if self.failure.is_none() => {
                self.notices.push(format!("This run is NOT being saved: {cause}. S tries again."));
            }
            Ok(()) if self.failure.is_some() => {
                self.notices.push("This run is being saved again, with nothing lost.".into());
            }
            _ => {}
        }
        self.failure = outcome.err();
    }

    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    pub fn failure(&self) -> Option<&io::Error> {
        self.failure.as_ref()
    }

    /// Where the run is kept, unless the copy there is behind.
    pub fn place(&self) -> Option<String> {
        if self.failure.is_some() { None } else { self.store.place() }
    }

    /// What to tell the player on leaving.
    pub fn farewell(&self, scene: &Scene) -> Option<String> {
        if self.failure.is_some() {
            return Some("The run could not be saved.".into());
        }
        self.store.farewell(scene)
    }
}
