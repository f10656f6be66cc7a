//! Watching a run.

use super::screen::{ACCENT, BRIGHT, FAINT, Screen};
use super::tableau::{Tableau, provenance};
use super::{App, Key, panels, sentence};
use crate::grid::{Pos, Size};
use crate::run::{Reel, RunError};
use std::time::Duration;

/// In steps a second.
const SPEEDS: [u32; 8] = [1, 3, 8, 20, 60, 200, 600, 2000];

pub struct Playback {
    reel: Reel,
    speed: usize,
    is_paused: bool,
    /// When the last step was due.
    stepped: Duration,
    now: Duration,
    read: u64,
    mode: Mode,
}

#[derive(PartialEq)]
enum Mode {
    Watch,
    Help,
    /// Typing a number: of a depth, or else of a turn.
    Typing {
        is_depth: bool,
        typed: String,
    },
    Quit,
}

impl Playback {
    pub fn new(reel: Reel) -> Playback {
        Playback {
            reel,
            speed: 2,
            is_paused: false,
            stepped: Duration::ZERO,
            now: Duration::ZERO,
            read: 0,
            mode: Mode::Watch,
        }
    }

    fn take(&mut self, key: Key) -> Result<(), RunError> {
        match (std::mem::replace(&mut self.mode, Mode::Watch), key) {
            (Mode::Quit, _) | (_, Key::Interrupt) => self.mode = Mode::Quit,
            (mode, Key::Hover(_)) => self.mode = mode,
            (Mode::Watch, _) => self.act(key)?,
            (Mode::Help, _) | (_, Key::Escape) => {}
            (Mode::Typing { is_depth, typed }, Key::Enter) => match typed.trim().parse::<u32>() {
                Ok(depth) if is_depth => self.go_to_depth(depth.try_into().unwrap_or(u8::MAX))?,
                Ok(turn) => self.reel.go_to_turn(turn)?,
                Err(_) => self.reel.scene.say("That is not a number."),
            },
            (Mode::Typing { is_depth, mut typed }, _) => {
                key.edit(&mut typed);
                self.mode = Mode::Typing { is_depth, typed };
            }
        }
        Ok(())
    }

    fn act(&mut self, key: Key) -> Result<(), RunError> {
        let (step, depth) = (self.reel.step, self.reel.scene.floor.level.depth);
        match (key, key.step().map(|step| step.x)) {
            (Key::Char(' '), _) => self.is_paused ^= true,
            (Key::Char('+' | '='), _) | (Key::Arrow(Pos { x: 0, y: -1 }), _) => {
                self.speed = (self.speed + 1).min(SPEEDS.len() - 1)
            }
            (Key::Char('-'), _) | (Key::Arrow(Pos { x: 0, y: 1 }), _) => {
                self.speed = self.speed.saturating_sub(1)
            }
            (Key::Char(c @ ('t' | 'd')), _) => {
                self.mode = Mode::Typing { is_depth: c == 'd', typed: String::new() }
            }
            (Key::Char('>' | ']'), _) => self.go_to_depth(depth.saturating_add(1))?,
            (Key::Char('<' | '['), _) => self.go_to_depth(depth.saturating_sub(1))?,
            (Key::Char('0'), _) => self.reel.go_to_step(0)?,
            (Key::Char('$'), _) => self.reel.go_to_step(u32::MAX)?,
            (Key::Char('?'), _) => self.mode = Mode::Help,
            (Key::Char('q' | 'Q'), _) => self.mode = Mode::Quit,
            (_, Some(way @ (1 | -1))) => {
                self.is_paused = true;
                self.reel.go_to_step(step.saturating_add_signed(way))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn go_to_depth(&mut self, depth: u8) -> Result<(), RunError> {
        if !self.reel.go_to_depth(depth)? {
            self.reel.scene.say(format!("This run never reaches depth {depth}."));
        }
        Ok(())
    }

    fn report(&mut self, outcome: Result<(), RunError>) {
        if let Err(error) = outcome {
            self.is_paused = true;
            self.reel.scene.say(sentence(&error.to_string()));
        }
    }
}

impl App for Playback {
    fn press(&mut self, key: Key) {
        self.read = self.reel.scene.told;
        let outcome = self.take(key);
        self.report(outcome);
    }

    fn tick(&mut self, now: Duration) -> bool {
        let is_beat = super::beat(std::mem::replace(&mut self.now, now)) != super::beat(now);
        let due = ((now - self.stepped).min(Duration::from_secs(1)) * SPEEDS[self.speed]).as_secs();
        if self.is_paused || self.mode != Mode::Watch {
            self.stepped = now;
        } else if due > 0 {
            (self.stepped, self.read) = (now, self.reel.scene.told);
            let outcome = (0..due)
                .try_for_each(|_| self.reel.advance().map(|has_more| self.is_paused = !has_more));
            self.report(outcome);
            return true;
        }
        is_beat
    }

    fn draw(&mut self, size: Size, has_color: bool) -> Screen {
        let scene = &self.reel.scene;
        let pace = if self.is_paused {
            "  paused".into()
        } else {
            format!("  {} a second", SPEEDS[self.speed])
        };
        let mut status = vec![
            ("  turn ".into(), FAINT),
            (format!("{} of {}", scene.turn, self.reel.last_turn()), BRIGHT),
            (pace, ACCENT),
        ];
        status.extend(provenance(self.reel.run.code, "").into_iter().take(2));
        let question = match &self.mode {
            Mode::Typing { is_depth, typed } => Some(format!(
                "Go to {}, then Enter: {typed}_",
                if *is_depth { "depth" } else { "turn" }
            )),
            _ => None,
        };
        let tableau = Tableau {
            scene,
            focus: scene.here(),
            cursor: None,
            read: self.read,
            question,
            status,
            beat: super::beat(self.now),
        };
        let (mut screen, _) = tableau.draw(size, has_color);
        if self.mode == Mode::Help {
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
            panels::draw_help(&mut screen, [("Watching", watching), ("Jumping", jumping)]);
        } else if let Some(ending) = &scene.ending {
            panels::draw_ending(
                &mut screen,
                scene,
                ending,
                &[],
                "Left steps back, 0 starts again, and q quits.",
            );
        }
        screen
    }

    fn has_quit(&self) -> bool {
        self.mode == Mode::Quit
    }

    fn close(&mut self) -> String {
        format!("That was seed {}", self.reel.run.code)
    }
}
