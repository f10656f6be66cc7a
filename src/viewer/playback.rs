//! Watching a run.

use super::panels::{self, HelpColumn};
use super::scene_view::SceneView;
use super::screen::{ACCENT, BRIGHT, FAINT, Screen, Words};
use super::{App, Key, beat, key, sentence, status};
use crate::grid::{Pos, Size};
use crate::look::Palette;
use crate::run::{ReplayCursor, RunError};
use std::time::Duration;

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
}

#[derive(PartialEq)]
enum Mode {
    Watch,
    Help,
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
        }
    }

    fn handle(&mut self, key: Key) -> Result<(), RunError> {
        match (&mut self.mode, key) {
            (Mode::Quit, _) | (_, Key::Hover(_)) => {}
            (_, Key::Interrupt) => self.mode = Mode::Quit,
            (Mode::Watch, _) => self.act(key)?,
            (Mode::Help, _) | (Mode::Typing(..), Key::Escape) => self.mode = Mode::Watch,
            (Mode::Typing(jump, typed), Key::Enter) => {
                let jump = *jump;
                let number = typed.trim().parse::<u32>();
                self.mode = Mode::Watch;
                match (jump, number) {
                    (Jump::ToTurn, Ok(turn)) => self.replay.go_to_turn(turn)?,
                    (Jump::ToDepth, Ok(depth)) => {
                        self.go_to_depth(depth.try_into().unwrap_or(u8::MAX))?;
                    }
                    (_, Err(_)) => self.replay.scene.say("That is not a number."),
                }
            }
            (Mode::Typing(_, typed), _) => key.edit(typed),
        }
        Ok(())
    }

    /// Acts on a key that is pressed while watching.
    fn act(&mut self, key: Key) -> Result<(), RunError> {
        let depth = self.replay.scene.floor.level.depth;
        match key {
            Key::Char(' ') => self.is_paused = !self.is_paused,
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
            Key::Char('?') => self.mode = Mode::Help,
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

    /// Goes some steps on, and pauses at the end of the run.
    fn advance(&mut self, steps: u64) -> Result<(), RunError> {
        for _ in 0..steps {
            let has_more = self.replay.advance()?;
            self.is_paused = !has_more;
        }
        Ok(())
    }

    fn pause_at_error(&mut self, error: &RunError) {
        self.is_paused = true;
        self.replay.scene.say(sentence(&error.to_string()));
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
        self.read = self.replay.scene.told;
        if let Err(error) = self.handle(key) {
            self.pause_at_error(&error);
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
        let is_new_beat = beat(now) != beat(self.now);
        self.now = now;
        if self.is_paused || self.mode != Mode::Watch {
            self.stepped_at = now;
            return is_new_beat;
        }
        let waited = (now - self.stepped_at).min(LONGEST_WAIT);
        let steps_due = (waited * SPEEDS[self.speed]).as_secs();
        if steps_due == 0 {
            return is_new_beat;
        }
        self.stepped_at = now;
        self.read = self.replay.scene.told;
        if let Err(error) = self.advance(steps_due) {
            self.pause_at_error(&error);
        }
        true
    }

    fn draw(&mut self, size: Size, palette: Palette) -> Screen {
        let scene = &self.replay.scene;
        let view = SceneView {
            scene,
            focus: scene.here(),
            cursor: None,
            read: self.read,
            question: self.question(),
            status: self.status(),
            beat: beat(self.now),
        };
        let (mut screen, _) = view.draw(size, palette);
        if self.mode == Mode::Help {
            panels::draw_help(&mut screen, help());
        } else if let Some(ending) = &scene.ending {
            let footer = "Left steps back, 0 starts again, and q quits.";
            panels::draw_ending(&mut screen, scene, ending, &[], footer);
        }
        screen
    }

    fn has_quit(&self) -> bool {
        self.mode == Mode::Quit
    }

    fn close(&mut self) -> String {
        format!("That was seed {}", self.replay.run.code)
    }
}

fn help() -> [HelpColumn; 2] {
    let watching = vec![
        ("Space", "pause, or go on"),
        ("+ -", "faster, slower"),
        ("→ l", "one step on"),
        ("← h", "one step back"),
        ("q", "quit"),
    ];
    let jumping = vec![
        ("t", "to a turn"),
        ("d", "to a depth"),
        ("> <", "a depth down, or up"),
        ("0 $", "to the start, or the end"),
    ];
    [
        HelpColumn { heading: "Watching", lines: watching },
        HelpColumn { heading: "Jumping", lines: jumping },
    ]
}
