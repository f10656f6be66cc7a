//! Watching a run.

use super::menu::{Answer, Menu};
use super::motion::Motion;
use super::pack::{self, Verb};
use super::panels::{self, HelpColumn};
use super::scene_view::{Pointing, SceneView};
use super::screen::{ACCENT, BRIGHT, FAINT, Screen, Target, Words};
use super::sidebar::Buttons;
use super::{App, Choice, Key, beat, describe, key, levels, listing, sentence, status, story};
use crate::content::Address;
use crate::grid::{Pos, Size};
use crate::look::Palette;
use crate::run::{ReplayCursor, RunError};
use std::time::Duration;

const BUTTONS: Buttons = &[('p', "pause"), ('i', "pack"), ('+', "faster"), ('-', "slower")];
/// In steps a second.
const SPEEDS: [u32; 8] = [1, 3, 8, 20, 60, 200, 600, 2000];
const FIRST_SPEED: usize = 2;
const UP: Pos = Pos::new(0, -1);
const DOWN: Pos = Pos::new(0, 1);

/// Plays a run back, with keys to pause, step and jump.
pub struct Playback {
    replay: ReplayCursor,
    /// An index into [`SPEEDS`].
    speed: usize,
    is_paused: bool,
    /// When the last step was due.
    stepped_at: Duration,
    now: Duration,
    /// How many messages had been told before the last step or key.
    read: u64,
    mode: Mode,
    /// Whether the whole map is shown, and not just what the player knew.
    is_revealed: bool,
    /// The cell under the mouse.
    hover: Option<Pos>,
    pointing: Pointing,
    motion: Motion,
}

enum Mode {
    Watch,
    Menu(Menu<Choice>),
    /// Looking at a cell.
    Look(Pos),
    /// Typing the number of the place to jump to.
    Typing(Jump, String),
    Quit,
}

#[derive(Clone, Copy, PartialEq)]
enum Jump {
    ToTurn,
    ToDepth,
}

impl Playback {
    /// Starts playing from wherever the run stands.
    pub fn new(replay: ReplayCursor) -> Playback {
        Playback {
            replay,
            speed: FIRST_SPEED,
            is_paused: false,
            stepped_at: Duration::ZERO,
            now: Duration::ZERO,
            read: 0,
            mode: Mode::Watch,
            is_revealed: false,
            hover: None,
            pointing: Pointing::default(),
            motion: Motion::default(),
        }
    }

    /// Gives a key to the mode that is in force. Unless that mode says otherwise, the key ends it.
    fn handle(&mut self, key: Key) -> Result<(), RunError> {
        let scene = &self.replay.scene;
        match (std::mem::replace(&mut self.mode, Mode::Watch), key) {
            (Mode::Quit, _) | (_, Key::Interrupt) => self.mode = Mode::Quit,
            (Mode::Menu(mut menu), _) => match menu.press(key) {
                Answer::Pending => self.mode = Mode::Menu(menu),
                Answer::Chosen(Choice::Key(key)) => self.act(key)?,
                Answer::Chosen(Choice::Item(_, slot)) => {
                    self.mode = Mode::Menu(pack::page(scene, slot))
                }
                Answer::Chosen(Choice::Go(place)) => self.go_to_level(place.level)?,
                Answer::Chosen(Choice::Leave) | Answer::Closed => {}
            },
            (mode, Key::Hover(spot)) => {
                self.hover = self.pointing.cell_at(spot, scene);
                self.mode = mode;
            }
            (Mode::Watch | Mode::Look(_), Key::Click(spot)) => {
                match self.pointing.target_at(spot) {
                    Some(Target::Key(key)) => self.act(key)?,
                    _ => {
                        self.mode =
                            self.pointing.cell_at(spot, scene).map_or(Mode::Watch, Mode::Look)
                    }
                }
            }
            (Mode::Watch, _) => self.act(key)?,
            (Mode::Look(_) | Mode::Typing(..), Key::Escape) => {}
            (Mode::Look(at), _) => {
                let is_opened = matches!(key, Key::Char('i') | Key::Enter);
                self.mode = match describe::card_at(scene, at).filter(|_| is_opened) {
                    Some(card) => Mode::Menu(card.page()),
                    None => Mode::Look(listing::moved_cursor(scene, at, key)),
                };
            }
            (Mode::Typing(jump, typed), Key::Enter) => self.jump(jump, &typed)?,
            (Mode::Typing(jump, mut typed), _) => {
                key.edit(&mut typed);
                self.mode = Mode::Typing(jump, typed);
            }
        }
        Ok(())
    }

    fn jump(&mut self, jump: Jump, typed: &str) -> Result<(), RunError> {
        match (jump, typed.trim().parse::<u32>()) {
            (Jump::ToTurn, Ok(turn)) => self.replay.go_to_turn(turn)?,
            (Jump::ToDepth, Ok(depth)) => self.go_to_depth(depth.try_into().unwrap_or(u8::MAX))?,
            (_, Err(_)) => self.replay.scene.say("That is not a number."),
        }
        Ok(())
    }

    /// Does something that may move through the run, and then shows what came of it.
    fn moving(&mut self, action: impl FnOnce(&mut Playback) -> Result<(), RunError>) {
        let step = self.replay.step;
        self.read = self.replay.scene.told;
        if let Err(error) = action(self).and_then(|()| self.arrive_from(step)) {
            self.is_paused = true;
            self.replay.scene.say(sentence(&error.to_string()));
        }
    }

    fn arrive_from(&mut self, step: u32) -> Result<(), RunError> {
        if self.replay.step == step {
            return Ok(());
        }
        self.hover = None;
        self.replay.scene.player.is_all_seeing |= self.is_revealed;
        self.motion = Motion::of(&self.replay.scene, self.read, self.now);
        if self.replay.scene.ending.is_some() {
            self.is_paused = true;
            self.tell_story()?;
        }
        Ok(())
    }

    fn tell_story(&mut self) -> Result<(), RunError> {
        let mut menu = story::story(&self.replay.game()?);
        for (key, label) in [('h', "step back"), ('0', "start again"), ('q', "quit")] {
            menu.add_button(Key::Char(key), label, Choice::Key(Key::Char(key)));
        }
        self.mode = Mode::Menu(menu);
        Ok(())
    }

    /// Acts on a key that is pressed while watching.
    fn act(&mut self, key: Key) -> Result<(), RunError> {
        let scene = &self.replay.scene;
        let depth = scene.floor.level.depth;
        match key {
            Key::Char(' ' | 'p') => self.is_paused = !self.is_paused,
            Key::Char('+' | '=') | Key::Arrow(UP) => {
                self.speed = (self.speed + 1).min(SPEEDS.len() - 1);
            }
            Key::Char('-') | Key::Arrow(DOWN) => self.speed = self.speed.saturating_sub(1),
            Key::Char('t') => self.mode = Mode::Typing(Jump::ToTurn, String::new()),
            Key::Char('d') => self.mode = Mode::Typing(Jump::ToDepth, String::new()),
            Key::Char('>' | ']') => self.go_to_depth(depth.saturating_add(1))?,
            Key::Char('<' | '[') => self.go_to_depth(depth.saturating_sub(1))?,
            Key::Char('0') => self.replay.go_to_step(0)?,
            Key::Char('$') => self.replay.go_to_step(u32::MAX)?,
            Key::Char('?') => self.mode = Mode::Menu(panels::help(help(), Choice::Key)),
            Key::Char(';' | '/') | Key::Enter => self.mode = Mode::Look(scene.here()),
            Key::Tab | Key::BackTab => self.mode = Mode::Look(listing::first_cell(scene)),
            Key::Char('i') => self.mode = Mode::Menu(pack::list(scene, Verb::Look)),
            Key::Char('c') => self.mode = Mode::Menu(describe::player(scene).page()),
            Key::Char('\\') => self.mode = Mode::Menu(pack::discoveries(scene)),
            Key::Char('M') => self.mode = Mode::Menu(panels::messages(scene)),
            Key::Char('m') => {
                self.mode =
                    Mode::Menu(levels::levels(&self.replay.game()?, "Where the player has been"));
            }
            Key::Char('s') => self.tell_story()?,
            Key::Char('r') => {
                self.is_revealed = !scene.player.is_all_seeing;
                self.replay.scene.player.is_all_seeing = self.is_revealed;
            }
            Key::Char('q' | 'Q') => self.mode = Mode::Quit,
            _ => {
                // Any key that walks right steps on, and any that walks left steps back.
                if let Some(step) = key.step()
                    && step.x != 0
                {
                    self.is_paused = true;
                    self.replay.go_to_step(self.replay.step.saturating_add_signed(step.x))?;
                }
            }
        }
        Ok(())
    }

    fn go_to_depth(&mut self, depth: u8) -> Result<(), RunError> {
        let is_reached = self.replay.go_to_depth(depth)?;
        if !is_reached {
            self.replay.scene.say(format!("This run never reaches depth {depth}."));
        }
        Ok(())
    }

    /// Goes back to the first arrival on a level, unless it is the one shown.
    fn go_to_level(&mut self, level: Address) -> Result<(), RunError> {
        if level != self.replay.scene.address() {
            self.replay.go_to_level(level)?;
        }
        Ok(())
    }

    /// Goes some steps on, and pauses at the end of the run.
    fn advance(&mut self, steps: u64) -> Result<(), RunError> {
        for _ in 0..steps {
            let has_more = self.replay.advance()?;
            self.is_paused = !has_more;
        }
        Ok(())
    }

    fn status(&self) -> Words {
        let turn = format!("{} of {}", self.replay.scene.turn, self.replay.last_turn());
        let pace = if self.is_paused {
            "  paused".into()
        } else {
            format!("  {} a second", SPEEDS[self.speed])
        };
        let mut words = vec![("  turn ".into(), FAINT), (turn, BRIGHT), (pace, ACCENT)];
        words.extend(status::seed(self.replay.run.code));
        words
    }

    fn question(&self) -> Option<String> {
        if let Mode::Look(at) = self.mode {
            return Some(format!("{at}  Tab: the next thing. Esc: back."));
        }
        let Mode::Typing(jump, typed) = &self.mode else { return None };
        let noun = match jump {
            Jump::ToTurn => "turn",
            Jump::ToDepth => "depth",
        };
        Some(format!("Go to {noun}, then Enter: {typed}_"))
    }
}

impl App for Playback {
    fn press(&mut self, key: Key) {
        if !matches!(key, Key::Hover(_)) {
            self.hover = None;
        }
        let read = self.read;
        self.moving(|playback| playback.handle(key));
        // The mouse, in passing, leaves the news as it is.
        if matches!(key, Key::Hover(_)) {
            self.read = read;
        }
    }

    fn paste(&mut self, text: &str) {
        if let Mode::Typing(_, typed) = &mut self.mode {
            key::paste_into(typed, text);
        }
    }

    fn tick(&mut self, now: Duration) -> bool {
        /// After a stall, no more time than this is made up.
        const LONGEST_WAIT: Duration = Duration::from_secs(1);
        let has_changed = beat(now) != beat(self.now) || self.motion.lasts_past(self.now);
        self.now = now;
        if self.is_paused || !matches!(self.mode, Mode::Watch) {
            self.stepped_at = now;
            return has_changed;
        }
        let waited = now.saturating_sub(self.stepped_at).min(LONGEST_WAIT);
        let steps_due = (waited * SPEEDS[self.speed]).as_secs();
        if steps_due == 0 {
            return has_changed;
        }
        self.stepped_at = now;
        self.moving(|playback| playback.advance(steps_due));
        true
    }

    fn draw(&mut self, size: Size, palette: Palette) -> Screen {
        let scene = &self.replay.scene;
        let looked_at = if let Mode::Look(at) = self.mode { Some(at) } else { None };
        let view = SceneView {
            scene,
            focus: looked_at.unwrap_or(scene.here()),
            cursor: self.hover.or(looked_at),
            shows_cards: !matches!(self.mode, Mode::Menu(_)),
            marks: self.motion.marks(self.now).collect(),
            read: self.read,
            question: self.question(),
            status: self.status(),
            buttons: BUTTONS,
            beat: beat(self.now),
        };
        let (mut screen, pointing) = view.draw(size, palette);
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
        format!("That was seed {}", self.replay.run.code)
    }
}

fn help() -> [HelpColumn; 2] {
    let watching = vec![
        ("p Space", "pause, or go on"),
        ("+ -", "faster, slower"),
        ("→ l", "one step on"),
        ("← h", "one step back"),
        ("t", "go to a turn"),
        ("d", "go to a depth"),
        ("> <", "a depth down, or up"),
        ("0 $", "the start, or the end"),
        ("q", "quit"),
    ];
    let looking = vec![
        ("; /", "look; or point the mouse"),
        ("Tab", "look at the next thing"),
        ("i", "the pack"),
        ("c", "the player's figures"),
        ("\\", "the kinds that are learnt"),
        ("r", "the whole map, or not"),
        ("m", "levels, stairs and gates"),
        ("s", "the story so far"),
        ("M", "earlier messages"),
    ];
    [
        HelpColumn { heading: "Watching", lines: watching },
        HelpColumn { heading: "Looking", lines: looking },
    ]
}
