//! Playing: the game, its run file, and what each key does to them.

mod archive;
mod designer;
mod draw;
pub(super) mod keys;
mod prompt;
mod travel;

pub use archive::Archive;

use super::map::Camera;
use super::{App, Key, Reload, Screen, sentence};
use crate::grid::{Pos, Size};
use crate::look::Palette;
use crate::proof::Guide;
use crate::run::{Recorder, Terms, World};
use crate::sim::{Command, Game, Scene};
use keys::{Action, Question, Verb};
use std::collections::VecDeque;
use std::time::Duration;

/// What the keys are doing.
enum Mode {
    Play,
    Help,
    /// Reading messages, this many lines back.
    Messages(usize),
    /// Choosing an item.
    Pack(Verb),
    /// Reading about one.
    Item(usize),
    /// Choosing a cell.
    Cursor(Purpose, Pos),
    Typing(Question, String),
    /// Asking before a perilous step.
    Confirm(Pos),
    Walkthrough(Guide),
    Following(Guide),
    /// Showing how the run ended.
    Ending,
    /// Showing why the files were not loaded.
    Broken(String),
    Quit,
}

/// What a cell is being chosen for.
#[derive(Clone, Copy)]
enum Purpose {
    Look,
    Throw(usize),
    Zap(usize),
    Teleport,
    Place(crate::content::AnyId),
}

pub struct Play {
    game: Game<World>,
    archive: Archive,
    /// None until there is something to record.
    recorder: Option<Recorder>,
    /// How the next run file would begin.
    terms: Terms,
    /// Whether a run file could not be written. Play then goes on without one.
    is_unsaved: bool,
    /// The game before each of the last keys.
    history: VecDeque<Game<World>>,
    reload: Option<Reload>,
    /// Whether the files on disk do not load.
    is_stale: bool,
    mode: Mode,
    /// How many messages there were before the last key.
    read: u64,
    hover: Option<Pos>,
    camera: Option<Camera>,
    now: Duration,
    last_key: Duration,
}

impl Play {
    /// With a `recorder`, the game goes on in its file.
    pub fn new(
        game: Game<World>,
        recorder: Option<Recorder>,
        archive: Archive,
        is_strict: bool,
        reload: Option<Reload>,
    ) -> Play {
        let (read, is_new) = (game.scene().told.saturating_sub(1), game.scene().turn == 0);
        let mode = if game.scene().ending.is_some() { Mode::Ending } else { Mode::Play };
        let is_strict = is_strict || recorder.as_ref().is_some_and(|recorder| recorder.is_strict);
        let mut play = Play {
            game,
            archive,
            recorder,
            terms: Terms { is_strict, is_cut: false },
            is_unsaved: false,
            history: VecDeque::new(),
            reload,
            is_stale: false,
            mode,
            read,
            hover: None,
            camera: None,
            now: Duration::ZERO,
            last_key: Duration::ZERO,
        };
        let pack = &play.scene().content().pack;
        let goal = pack
            .goal
            .map(|goal| format!(" Bring back the {}.", play.scene().content()[goal].name()))
            .unwrap_or_default();
        play.say(if is_new {
            format!("Welcome to {}.{goal} ? for help.", pack.title)
        } else {
            "Welcome back.".into()
        });
        play
    }

    fn scene(&self) -> &Scene {
        self.game.scene()
    }

    fn say(&mut self, message: impl Into<String>) {
        self.game.scene_mut().say(message.into());
    }

    /// Carries out a command, and records it. Says whether it could be done.
    fn obey(&mut self, command: Command) -> bool {
        self.open_record();
        let was_over = self.scene().ending.is_some();
        let is_done = self.game.play(command).unwrap_or_else(|error| {
            self.say(sentence(&error.to_string()));
            false
        });
        if is_done {
            self.write(|recorder, game| recorder.record(command, game));
        }
        if !was_over && self.scene().ending.is_some() {
            self.write(Recorder::save);
            self.mode = Mode::Ending;
        }
        is_done
    }

    fn open_record(&mut self) {
        if self.recorder.is_none() && !self.is_unsaved {
            match self.archive.start(&self.game, self.terms) {
                Ok(recorder) => self.recorder = Some(recorder),
                Err(why) => self.lose_record(&why.to_string()),
            }
        }
    }

    fn write(&mut self, write: impl FnOnce(&mut Recorder, &Game<World>) -> std::io::Result<()>) {
        if let Some(Err(why)) = self.recorder.as_mut().map(|recorder| write(recorder, &self.game)) {
            self.lose_record(&why.to_string());
        }
    }

    fn lose_record(&mut self, why: &str) {
        (self.recorder, self.is_unsaved) = (None, true);
        self.say(format!("This run is NOT being saved: {why}. S tries again."));
    }

    /// Leaves the run file as it is, for another game.
    fn switch_to(&mut self, game: Game<World>, is_cut: bool) {
        self.write(Recorder::save);
        (self.game, self.recorder, self.terms.is_cut, self.read, self.hover) =
            (game, None, is_cut, 0, None);
        self.history.clear();
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Play(Command::Step(step)) => self.step(step),
            Action::Play(command) => _ = self.obey(command),
            Action::Stairs { down } => self.go_to_stairs(down),
            Action::Explore | Action::Recover if crate::sim::parry(self.scene()).is_some() => {
                self.say("Not with a foe upon you.")
            }
            Action::Explore => self.explore(),
            Action::Recover => self.recover(),
            Action::Look => self.aim(Purpose::Look),
            Action::Choose(verb) => self.mode = Mode::Pack(verb),
            Action::Messages => self.mode = Mode::Messages(0),
            Action::ShowSeed => self.say(self.whereabouts().join(" ")),
            Action::Help => self.mode = Mode::Help,
            Action::Save => {
                // A file that failed has a gap, so the run goes on in a new one.
                self.terms.is_cut |= std::mem::take(&mut self.is_unsaved);
                self.open_record();
                self.write(Recorder::save);
                self.say(self.whereabouts().join(" "));
            }
            Action::Quit => self.mode = Mode::Quit,
            Action::Teleport => self.aim(Purpose::Teleport),
            Action::Ask(question) => self.mode = Mode::Typing(question, String::new()),
            Action::Depth(step) => self.jump(self.game.depth().saturating_add_signed(step)),
            Action::Seed(step) => {
                self.restart(self.game.source().share_code().seed.wrapping_add_signed(step))
            }
            Action::Undo => self.undo(),
            Action::ShowWalkthrough => self.consult(Mode::Walkthrough),
            Action::FollowWalkthrough => self.consult(Mode::Following),
        }
    }

    /// The seed, and the run file if there is one.
    fn whereabouts(&self) -> Vec<String> {
        let seed = format!(
            "Seed {}, from {}.",
            self.game.source().share_code(),
            self.scene().content().origin()
        );
        [seed]
            .into_iter()
            .chain(
                self.recorder
                    .as_ref()
                    .map(|recorder| format!("Saved in {}", recorder.path().display())),
            )
            .collect()
    }

    fn press_in_play(&mut self, key: Key) {
        match (key, keys::players(key), keys::designers(key)) {
            (Key::Click(spot), ..) => {
                if let Some(pos) = self.cell_at(spot) {
                    self.travel(pos);
                }
            }
            (Key::Char('q'), ..) => self.say("A capital Q saves and quits."),
            (_, Some(action), _) => self.act(action),
            (.., Some(_)) if self.terms.is_strict => {
                self.say("The designer's keys are off in a strict game.")
            }
            (.., Some(action)) => self.act(action),
            _ => {
                if let Some(step) = key.run_step() {
                    self.run(step);
                }
            }
        }
    }

    fn cell_at(&self, spot: Pos) -> Option<Pos> {
        self.camera?.cell_at(spot, self.scene().floor.level.size())
    }
}

impl App for Play {
    fn press(&mut self, key: Key) {
        if let Key::Hover(spot) = key {
            self.hover = self.cell_at(spot);
            return;
        }
        (self.read, self.hover, self.last_key) = (self.scene().told, None, self.now);
        let before = (!self.terms.is_strict && keys::designers(key) != Some(Action::Undo))
            .then(|| self.game.clone());
        match (std::mem::replace(&mut self.mode, Mode::Play), key) {
            (Mode::Quit, _) | (_, Key::Interrupt) => self.mode = Mode::Quit,
            (Mode::Play, _) => self.press_in_play(key),
            (Mode::Ending, Key::Char('Q' | 'R' | '}' | '-' | 'F')) => self.press_in_play(key),
            (Mode::Ending, _) if key != Key::Escape => self.mode = Mode::Ending,
            (Mode::Messages(back), _) => self.scroll(back, key),
            (Mode::Pack(verb), _) => self.choose_item(verb, key),
            (Mode::Item(slot), _) => self.use_item(slot, key),
            (Mode::Cursor(purpose, at), _) => self.move_cursor(purpose, at, key),
            (Mode::Typing(question, typed), _) => self.answer(question, typed, key),
            (Mode::Confirm(step), Key::Enter) => _ = self.obey(Command::Step(step)),
            (Mode::Walkthrough(guide), Key::Char('W')) => self.mode = Mode::Following(guide),
            _ => {}
        }
        if let Some(before) = before {
            self.remember(before);
        }
    }

    fn paste(&mut self, text: &str) {
        if let Mode::Typing(_, typed) = &mut self.mode {
            super::key::paste_into(typed, text);
        }
    }

    fn tick(&mut self, now: Duration) -> bool {
        const PAUSE: Duration = Duration::from_millis(500);
        let is_beat = super::beat(std::mem::replace(&mut self.now, now)) != super::beat(now);
        if now > self.last_key + PAUSE {
            self.write(|recorder, _| recorder.flush());
        }
        let news = self.reload.as_mut().and_then(|reload| reload());
        let is_reloaded = news.map(|world| self.take_up(world)).is_some();
        self.follow() || is_reloaded || is_beat
    }

    fn draw(&mut self, size: Size, palette: Palette) -> Screen {
        let (screen, camera) = self.picture(size, palette);
        self.camera = Some(camera);
        screen
    }

    fn has_quit(&self) -> bool {
        matches!(self.mode, Mode::Quit)
    }

    fn close(&mut self) -> String {
        // A run that was carried over by a reload has no file until its next command.
        if self.scene().turn > 0 {
            self.open_record();
        }
        self.write(Recorder::save);
        let saved = self.recorder.as_ref().map(|recorder| {
            let verb = if self.scene().ending.is_some() {
                "To watch it: undercroft replay"
            } else {
                "To go on: undercroft play"
            };
            format!(
                "\n{verb} {}",
                shlex::try_quote(&recorder.path().to_string_lossy()).unwrap_or_default()
            )
        });
        let lost = if self.is_unsaved { "\nThe run could not be saved." } else { "" };
        format!(
            "That was seed {}{}{lost}",
            self.game.source().share_code(),
            saved.unwrap_or_default()
        )
    }
}
