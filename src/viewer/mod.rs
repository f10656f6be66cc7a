//! The viewer: it reads its own keys and draws into its own grid, so it needs no screen. A
//! presenter shows that grid in a terminal or a window.

mod draw;
mod keys;
mod panels;
mod prompt;
mod screen;
pub mod terminal;
#[cfg(test)]
mod tests;
#[cfg(feature = "window")]
pub mod window;

use crate::grid::Pos;
use crate::sim::{Command, Game, Route, Scene};
use crate::{Dungeon, Error, ShareCode};
use keys::{Action, Key, Verb};

/// What the keys are doing.
#[derive(Debug, PartialEq)]
enum Mode {
    Play,
    Help,
    /// Typing a seed.
    Seed(String),
    /// Choosing an item.
    Pack(Verb),
    /// Aiming a throw.
    Aim {
        slot: usize,
        target: Pos,
    },
    /// Asking before a perilous step.
    Confirm(Pos),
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
        let welcome = format!(
            "Welcome to {}. Walk with the arrow keys, and press ? for the rest.",
            dungeon.content().pack.title
        );
        let mut viewer =
            Viewer { game: Game::new(dungeon, depth)?, mode: Mode::Play, revealed: false, read: 0 };
        viewer.say(welcome);
        Ok(viewer)
    }

    fn scene(&self) -> &Scene {
        self.game.scene()
    }

    fn say(&mut self, message: impl Into<String>) {
        self.game.scene_mut().say(message);
    }

    pub fn share_code(&self) -> ShareCode {
        self.game.source().share_code()
    }

    fn has_quit(&self) -> bool {
        self.mode == Mode::Quit
    }

    fn press(&mut self, key: Key) {
        self.read = self.scene().messages.len();
        let outcome = match (std::mem::replace(&mut self.mode, Mode::Play), key) {
            (Mode::Quit, _) | (_, Key::Interrupt) => self.act(Action::Quit),
            (Mode::Help, _) => Ok(()),
            (Mode::Seed(typed), _) => self.type_seed(typed, key),
            (Mode::Pack(verb), _) => self.choose_item(verb, key),
            (Mode::Aim { slot, target }, _) => self.aim(slot, target, key),
            (Mode::Confirm(step), Key::Enter) => self.game.play(Command::Step(step)),
            (Mode::Confirm(_), _) => Ok(()),
            (Mode::Play, _) => keys::action(key).map_or(Ok(()), |action| self.act(action)),
        };
        if let Err(error) = outcome {
            self.say(sentence(&error.to_string()));
        }
    }

    fn act(&mut self, action: Action) -> Result<(), Error> {
        let seed = self.share_code().seed;
        match action {
            Action::Play(Command::Step(step)) => self.step(step)?,
            Action::Choose(verb) => self.mode = Mode::Pack(verb),
            Action::Unharm => self.game.scene_mut().player.is_unharmed ^= true,
            Action::Play(command) => self.game.play(command)?,
            Action::Travel { down } => self.travel(down)?,
            Action::Reveal => self.revealed = !self.revealed,
            Action::Depth(step) => {
                self.game.change_depth(self.game.depth().saturating_add_signed(step))?
            }
            Action::Seed(step) => self.restart(seed.wrapping_add_signed(step))?,
            Action::AskSeed => self.mode = Mode::Seed(String::new()),
            Action::ShowSeed => {
                let (code, origin) = (self.share_code(), self.scene().content().origin());
                self.say(format!("Seed {code}, from {origin}."));
            }
            Action::Help => self.mode = Mode::Help,
            Action::Quit => self.mode = Mode::Quit,
        }
        Ok(())
    }

    /// Walks to stairs and takes them, unless something happens on the way.
    fn travel(&mut self, down: bool) -> Result<(), Error> {
        let floor = &self.scene().floor;
        let stairs = if down { floor.level.down } else { Some(floor.level.up) };
        let Some(stairs) = stairs.filter(|&at| self.revealed || floor.memory[at].is_some()) else {
            self.say("You have not found those stairs.");
            return Ok(());
        };
        let how = Route { known_only: !self.revealed, ..Route::default() };
        let Some(mut path) = self.scene().route(how, |pos| pos == stairs) else {
            self.say("You know of no safe way there.");
            return Ok(());
        };
        while let Some(next) = path.pop().filter(|_| self.scene().messages.len() == self.read) {
            self.game.play(Command::Step(next - self.scene().player.at))?;
            if self.scene().floor.is_restless() {
                break;
            }
        }
        Ok(())
    }

    fn restart(&mut self, seed: u64) -> Result<(), Error> {
        self.game = Game::new(self.game.source().with_seed(seed), self.game.depth())?;
        self.say(format!("This is seed {}.", self.share_code()));
        self.read = 0;
        Ok(())
    }
}

/// With a capital and a full stop.
fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
