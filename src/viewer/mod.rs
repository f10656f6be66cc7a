//! The viewer: it reads its own keys and draws into its own grid, so it needs no screen. A
//! presenter shows that grid in a terminal or a window.

mod inspect;
mod map;
mod panels;
mod play;
mod playback;
mod screen;
mod sidebar;
mod tableau;
pub mod terminal;
#[cfg(test)]
mod tests;
#[cfg(feature = "window")]
pub mod window;

pub use inspect::Inspector;
pub use play::{Archive, Play};
pub use playback::Playback;
pub use screen::Screen;

use crate::grid::{Pos, Size};
use crate::run::World;
use std::time::Duration;

/// Something that the user does, from either presenter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
    /// An arrow, or a key that stands for a diagonal.
    Arrow(Pos),
    /// The same, with Shift.
    Dash(Pos),
    Enter,
    Tab,
    Backspace,
    Escape,
    /// The mouse has moved to a cell of the screen.
    Hover(Pos),
    Click(Pos),
    /// Ctrl-C, a signal, or the window's close button.
    Interrupt,
}

impl Key {
    /// The step that a key stands for.
    fn step(self) -> Option<Pos> {
        const KEYS: [&str; 8] = ["k8", "l6", "j2", "h4", "u9", "n3", "b1", "y7"];
        match self {
            Key::Arrow(step) => Some(step),
            Key::Char(c) => {
                KEYS.iter().position(|keys| keys.contains(c)).map(|nth| Pos::STEPS[nth])
            }
            _ => None,
        }
    }

    /// The step that a key with Shift stands for.
    fn dash(self) -> Option<Pos> {
        match self {
            Key::Dash(step) => Some(step),
            Key::Char(c) if c.is_ascii_uppercase() => Key::Char(c.to_ascii_lowercase()).step(),
            _ => None,
        }
    }

    /// How far a key moves a cursor: one cell, or with Shift several.
    fn stride(self) -> Option<Pos> {
        self.step().or(self.dash().map(|step| step * 5))
    }

    /// Adds to or takes from a line that is being typed.
    fn edit(self, typed: &mut String) {
        const LONGEST: usize = 70;
        match self {
            Key::Backspace => drop(typed.pop()),
            Key::Char(c) if typed.len() < LONGEST => typed.push(c),
            _ => {}
        }
    }
}

/// What a presenter shows.
pub trait App {
    fn press(&mut self, key: Key);
    /// Lets time pass, up to `now` since the start. Says whether the screen may have changed.
    fn tick(&mut self, now: Duration) -> bool;
    /// With no colours, more is said in glyphs.
    fn draw(&mut self, size: Size, has_color: bool) -> Screen;
    fn has_quit(&self) -> bool;
    /// Puts away what must be kept, and gives a last word for the terminal.
    fn close(&mut self) -> String;
}

/// Gives the world again, or what is wrong with its files, whenever one of those has been saved.
pub type Reload = Box<dyn FnMut() -> Option<Result<World, String>>>;

/// The beat that water and flame shimmer to.
fn beat(now: Duration) -> u32 {
    (now.as_millis() / 250) as u32
}

/// With a capital and a full stop.
fn sentence(text: &str) -> String {
    crate::sim::capitalized(text) + "."
}
