//! Playing: the game, its recording, and what each key does to them.

mod designer;
mod draw;
mod explore;
mod input;
mod journey;
pub(super) mod keys;
mod lookout;
mod pack;
mod prompt;
mod recording;
mod reload;
#[cfg(test)]
pub(super) mod tests;
mod travel;
#[cfg(test)]
mod travel_tests;

pub use recording::RunStore;

use super::levels::Place;
use super::menu::Menu;
use super::motion::Motion;
use super::scene_view::Pointing;
use super::{App, Choice, Key, Reload, Screen, sentence, sidebar};
use crate::content::AnyId;
use crate::grid::{Pos, Size};
use crate::look::Palette;
use crate::proof::Guide;
use crate::run::{Recorder, Strictness, World};
use crate::sim::{Command, Game, Lead, Scene};
use keys::{KeyAction, Question};
use recording::Recording;
use std::collections::VecDeque;
use std::time::Duration;
use travel::Visit;

/// After this long with no key, the commands that were held back are stored.
const PAUSE: Duration = Duration::from_millis(500);

/// The game, as an [`App`].
pub struct Play {
    game: Game<World>,
    recording: Recording,
    strictness: Strictness,
    /// The game before each of the last keys, latest first.
    history: VecDeque<Game<World>>,
    reload: Option<Reload>,
    /// The game before a reload, until the player acts. Each reload starts from it, so one that is
    /// taken back costs nothing.
    last_played: Option<Game<World>>,
    /// Whether the files, as they were last saved, do not load.
    has_broken_files: bool,
    mode: Mode,
    /// How many messages there were before the last key.
    read: u64,
    /// The cell under the mouse.
    hover: Option<Pos>,
    pointing: Pointing,
    visit: Visit,
    /// Where the last journey was bound, if it was cut short.
    bound_for: Option<Place>,
    motion: Motion,
    /// Whether the cells from which the player can be noticed are tinted.
    shows_stealth: bool,
    /// Whether there is a first screen to go back to when the run is over.
    has_first_screen: bool,
    now: Duration,
    last_key: Duration,
}

/// What the keys are doing.
enum Mode {
    Play,
    Menu(Menu<Choice>),
    /// Choosing a cell.
    Cursor(Purpose, Pos),
    Typing(Question, String),
    /// Asking before a perilous command.
    Confirm(String, Command),
    /// Exploring has come to something that can be done.
    Offer(Lead),
    /// Asking before leaving a run that could not be saved.
    ConfirmQuit,
    Following(Guide),
    Quit,
    /// The player has gone back to the first screen.
    Left,
}

/// What a cell is being chosen for.
#[derive(Clone, Copy)]
enum Purpose {
    Look,
    /// To throw the item in a slot of the pack at.
    Throw(usize),
    Zap(usize),
    Teleport,
    Place(AnyId),
}

impl Play {
    /// Starts a run. The store hears of it at the first command.
    pub fn new(game: Game<World>, strictness: Strictness, store: Box<dyn RunStore>) -> Play {
        Play::start(game, strictness, Recording::new(store, None, strictness))
    }

    /// Goes on with a run that `recorder` has recorded so far.
    pub fn resume(game: Game<World>, recorder: Recorder, store: Box<dyn RunStore>) -> Play {
        let strictness = recorder.strictness();
        Play::start(game, strictness, Recording::new(store, Some(recorder), strictness))
    }

    /// Turns the designer's keys off from now on. A run that was begun with them on is still not
    /// recorded as strict.
    pub fn without_designers_keys(self) -> Play {
        Play { strictness: Strictness::Strict, reload: None, ..self }
    }

    /// Gives a player who starts below the first depth what they would have found on the way there.
    pub fn with_head_start(mut self) -> Play {
        self.give_head_start();
        self
    }

    /// When the run is over, offers to go back to a first screen.
    pub(super) fn with_first_screen(mut self) -> Play {
        self.has_first_screen = true;
        if self.scene().ending.is_some() {
            self.tell_story();
        }
        self
    }

    /// Whether the player has gone back to the first screen.
    pub(super) fn has_left(&self) -> bool {
        matches!(self.mode, Mode::Left)
    }

    /// Takes up each world that `reload` gives, unless the run is strict.
    pub fn with_reload(mut self, reload: Reload) -> Play {
        if !self.is_strict() {
            self.reload = Some(reload);
        }
        self
    }

    fn start(game: Game<World>, strictness: Strictness, recording: Recording) -> Play {
        let scene = game.scene();
        let welcome = welcome(scene);
        let mut play = Play {
            mode: Mode::Play,
            read: scene.told.saturating_sub(1),
            game,
            recording,
            strictness,
            history: VecDeque::new(),
            reload: None,
            last_played: None,
            has_broken_files: false,
            hover: None,
            pointing: Pointing::default(),
            visit: Visit::default(),
            bound_for: None,
            motion: Motion::default(),
            shows_stealth: false,
            has_first_screen: false,
            now: Duration::ZERO,
            last_key: Duration::ZERO,
        };
        if play.scene().ending.is_some() {
            play.tell_story();
        } else {
            play.say(welcome);
        }
        play
    }

    /// The game as it stands.
    pub fn game(&self) -> &Game<World> {
        &self.game
    }

    fn scene(&self) -> &Scene {
        self.game.scene()
    }

    fn is_strict(&self) -> bool {
        self.strictness == Strictness::Strict
    }

    fn say(&mut self, message: impl Into<String>) {
        self.game.scene_mut().say(message.into());
    }

    /// Carries out a command, and records it. Says whether it could be done.
    fn obey(&mut self, command: Command) -> bool {
        if let Some(offer) = self.scene().offer(command) {
            let question = format!("Buy the {}?", offer.label.name(self.scene().content()));
            self.mode = Mode::Confirm(question, Command::Buy(offer.at));
            return false;
        }
        self.recording.begin(&self.game);
        let was_over = self.scene().ending.is_some();
        let was_badly_hurt = sidebar::is_badly_hurt(&self.scene().player.body);
        let told = self.scene().told;
        let level = self.game.address();
        let is_done = match self.game.play(command) {
            Ok(is_done) => is_done,
            Err(error) => {
                self.say(sentence(&error.to_string()));
                false
            }
        };
        if is_done {
            self.last_played = None;
            self.recording.note(|recorder| recorder.record(command, &self.game));
            self.motion = Motion::of(self.scene(), told, self.now);
        }
        if self.game.address() != level {
            self.visit = Visit::default();
        }
        if !was_over && self.scene().ending.is_some() {
            self.recording.save(&self.game);
            self.tell_story();
        } else if !was_badly_hurt && sidebar::is_badly_hurt(&self.scene().player.body) {
            self.say("You are badly hurt!");
        }
        is_done
    }

    /// Leaves the run as it stands, for another game.
    fn switch_to(&mut self, game: Game<World>) {
        self.recording.switch(&self.game, &game);
        self.game = game;
        self.read = 0;
        self.hover = None;
        self.visit = Visit::default();
        self.bound_for = None;
        self.history.clear();
        self.last_played = None;
    }

    fn save_now(&mut self) {
        self.recording.begin(&self.game);
        self.recording.save(&self.game);
        self.say_notices();
        match self.recording.failure() {
            Some(cause) => self.say(format!("NOT saved: {cause}.")),
            None => self.say(self.whereabouts().join(" ")),
        }
    }

    fn quit(&mut self) {
        self.save_before_leaving();
        let is_saved = self.recording.failure().is_none();
        self.mode = if is_saved { Mode::Quit } else { Mode::ConfirmQuit };
    }

    fn save_before_leaving(&mut self) {
        // A run that a reload carried over has turns behind it, though it has not begun.
        if self.scene().turn > 0 || self.recording.failure().is_some() {
            self.recording.begin(&self.game);
        }
        self.recording.save(&self.game);
    }

    /// Tells the player what has become of the storing of the run.
    fn say_notices(&mut self) {
        for notice in self.recording.take_notices() {
            self.say(notice);
        }
    }

    /// The seed, and where the run is kept.
    fn whereabouts(&self) -> Vec<String> {
        let code = self.game.source().share_code();
        let mut lines = vec![format!("Seed {code}, from {}.", self.scene().content().origin())];
        if let Some(place) = self.recording.place() {
            lines.push(format!("Saved in {place}"));
        }
        lines
    }

    /// The cell of the map that is drawn at a spot on the screen.
    fn cell_at(&self, spot: Pos) -> Option<Pos> {
        self.pointing.cell_at(spot, self.scene())
    }
}

fn welcome(scene: &Scene) -> String {
    if scene.turn > 0 {
        return "Welcome back.".into();
    }
    let content = scene.content();
    let errand = match content.pack.goal {
        Some(goal) => format!(" Bring back the {}.", content[goal].name()),
        None => String::new(),
    };
    format!("Welcome to {}.{errand} ? for help.", content.pack.title)
}

impl App for Play {
    fn press(&mut self, key: Key) {
        if let Key::Hover(_) | Key::Wheel(_) = key {
            match (&mut self.mode, key) {
                (Mode::Menu(menu), _) => {
                    menu.press(key);
                }
                (_, Key::Hover(spot)) => self.hover = self.cell_at(spot),
                _ => {}
            }
            return;
        }
        self.motion = Motion::default();
        self.visit.footsteps.clear();
        self.read = self.scene().told;
        self.hover = None;
        self.last_key = self.now;
        let can_be_undone = !self.is_strict() && keys::designers(key) != Some(KeyAction::Undo);
        let before = can_be_undone.then(|| self.game.clone());
        self.dispatch(key);
        if let Some(before) = before {
            self.remember(before);
        }
        self.say_notices();
    }

    fn paste(&mut self, text: &str) {
        if let Mode::Typing(_, typed) = &mut self.mode {
            super::key::paste_into(typed, text);
        }
    }

    fn tick(&mut self, now: Duration) -> bool {
        let is_new_beat = super::beat(self.now) != super::beat(now);
        let is_moving = self.motion.lasts_past(self.now);
        self.now = now;
        if now > self.last_key + PAUSE {
            self.recording.note(Recorder::flush);
        }
        let has_reloaded = self.reload_if_saved();
        let has_followed = self.follow_walkthrough();
        self.say_notices();
        is_new_beat || is_moving || has_reloaded || has_followed
    }

    fn draw(&mut self, size: Size, palette: Palette) -> Screen {
        let (mut screen, pointing) = self.picture(size, palette);
        self.pointing = pointing;
        if let Mode::Menu(menu) = &mut self.mode {
            menu.draw(&mut screen);
        }
        screen
    }

    fn has_quit(&self) -> bool {
        matches!(self.mode, Mode::Quit)
    }

    fn close(&mut self) -> String {
        self.save_before_leaving();
        let mut lines = vec![format!("That was seed {}", self.game.source().share_code())];
        lines.extend(self.recording.farewell(self.scene()));
        lines.join("\n")
    }
}
