//! The viewer: it reads its own keys and draws into its own grid, so it needs no screen. A
//! presenter shows that grid in a terminal or a window.

mod draw;
mod keys;
mod screen;
pub mod terminal;
#[cfg(test)]
mod tests;
#[cfg(feature = "window")]
pub mod window;

use crate::sim::{Command, Game};
use crate::{Dungeon, Error, ShareCode};
use keys::{Action, Key};

/// What the keys are doing.
#[derive(Debug, PartialEq)]
enum Mode {
    Play,
    Help,
    /// Typing a seed.
    Seed(String),
    Quit,
}

pub struct Viewer {
    game: Game<Dungeon>,
    mode: Mode,
    /// Whether the whole map is shown.
    revealed: bool,
    /// How many messages there were before the last key.
    read: usize,
}

impl Viewer {
    pub fn new(dungeon: Dungeon, depth: u8) -> Result<Viewer, Error> {
        let mut game = Game::new(dungeon, depth)?;
        let title = &game.content().pack.title;
        game.say(format!(
            "Welcome to {title}. Walk with the arrow keys, and press ? for the rest."
        ));
        Ok(Viewer { game, mode: Mode::Play, revealed: false, read: 0 })
    }

    pub fn share_code(&self) -> ShareCode {
        self.game.source().share_code()
    }

    fn has_quit(&self) -> bool {
        self.mode == Mode::Quit
    }

    fn press(&mut self, key: Key) {
        self.read = self.game.messages().len();
        let outcome = match (std::mem::replace(&mut self.mode, Mode::Play), key) {
            (Mode::Quit, _) | (_, Key::Interrupt) => self.act(Action::Quit),
            (Mode::Help, _) => Ok(()),
            (Mode::Seed(typed), _) => self.type_seed(typed, key),
            (Mode::Play, _) => keys::action(key).map_or(Ok(()), |action| self.act(action)),
        };
        if let Err(error) = outcome {
            self.game.say(sentence(&error.to_string()));
        }
    }

    fn act(&mut self, action: Action) -> Result<(), Error> {
        let seed = self.share_code().seed;
        match action {
            Action::Play(command) => self.game.play(command)?,
            Action::Travel { down } => self.travel(down)?,
            Action::Reveal => self.revealed = !self.revealed,
            Action::Depth(step) => {
                self.game.change_depth(self.game.depth().saturating_add_signed(step))?
            }
            Action::Seed(step) => self.restart(seed.wrapping_add_signed(step))?,
            Action::AskSeed => self.mode = Mode::Seed(String::new()),
            Action::ShowSeed => {
                let (code, origin) = (self.share_code(), self.game.content().origin());
                self.game.say(format!("Seed {code}, from {origin}."));
            }
            Action::Help => self.mode = Mode::Help,
            Action::Quit => self.mode = Mode::Quit,
        }
        Ok(())
    }

    /// Walks to stairs and takes them, unless something happens on the way.
    fn travel(&mut self, down: bool) -> Result<(), Error> {
        let floor = self.game.floor();
        let stairs = if down { floor.level.down } else { Some(floor.level.up) };
        let Some(stairs) = stairs.filter(|&at| self.revealed || floor.memory[at].is_some()) else {
            self.game.say("You have not found those stairs.");
            return Ok(());
        };
        while self.game.messages().len() == self.read {
            match self.game.step_toward(stairs, self.revealed) {
                Some(step) => self.game.play(Command::Step(step))?,
                None => self.game.say("You know of no safe way there."),
            }
        }
        Ok(())
    }

    fn type_seed(&mut self, mut typed: String, key: Key) -> Result<(), Error> {
        const LONGEST_CODE: usize = 27;
        match key {
            Key::Escape => return Ok(()),
            Key::Enter => {
                match typed.parse::<ShareCode>().and_then(|code| code.agree(self.share_code())) {
                    Ok(seed) => self.restart(seed)?,
                    Err(why) => self.game.say(sentence(&why)),
                }
                return Ok(());
            }
            Key::Backspace => drop(typed.pop()),
            Key::Char(c) if typed.len() < LONGEST_CODE => typed.push(c),
            _ => {}
        }
        self.mode = Mode::Seed(typed);
        Ok(())
    }

    fn restart(&mut self, seed: u64) -> Result<(), Error> {
        self.game = Game::new(self.game.source().with_seed(seed), self.game.depth())?;
        self.game.say(format!("This is seed {}.", self.share_code()));
        self.read = 0;
        Ok(())
    }
}

/// With a capital and a full stop.
fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
