//! The viewer: it reads its own keys and draws into its own grid, so it needs no screen. A
//! presenter shows that grid in a terminal or a window.
//!
//! ```
//! use undercroft::look::Palette;
//! use undercroft::viewer::{App, FULL_SIZE, Inspector, Key};
//! use undercroft::{Content, Dungeon};
//!
//! let mut app = Inspector::new(Dungeon::new(&Content::builtin("dungeon")?, 42), 3, None);
//! app.press(Key::Char('<'));
//! for row in app.draw(FULL_SIZE, Palette::Plain).cells().rows() {
//!     println!("{}", Palette::Plain.line(row));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod describe;
mod first_screen;
mod inspect;
mod key;
mod levels;
mod listing;
mod map;
mod menu;
mod motion;
mod pack;
mod panels;
mod panes;
mod play;
mod playback;
mod scene_view;
mod screen;
#[cfg(test)]
mod screen_tests;
mod sidebar;
mod status;
mod story;
#[cfg(test)]
mod tests;

pub use first_screen::{FirstScreen, Host, HostError, SavedRun};
pub use inspect::Inspector;
pub use key::Key;
pub use panes::{FULL_SIZE, SMALLEST_SIZE};
pub use play::{Play, RunStore};
pub use playback::Playback;
pub use screen::Screen;

use crate::content::Problems;
use crate::grid::Size;
use crate::look::Palette;
use crate::run::World;
use std::time::Duration;

/// What a presenter shows: play, playback or the inspector.
pub trait App {
    /// Acts on a key.
    fn press(&mut self, key: Key);
    /// Adds pasted text to the line that is being typed, if there is one. It never acts as keys.
    fn paste(&mut self, text: &str);
    /// Lets time pass, up to `now` since the start. Says whether the screen may have changed.
    fn tick(&mut self, now: Duration) -> bool;
    /// Draws a screen of `size` cells. Where the palette has no colours, more is said in glyphs.
    fn draw(&mut self, size: Size, palette: Palette) -> Screen;
    /// Whether the user has asked to leave.
    fn has_quit(&self) -> bool;
    /// Saves what must be kept, and gives a last message for the terminal.
    fn close(&mut self) -> String;
}

/// Gives the world again, or what is wrong with its files, whenever one of those has been saved.
pub type Reload = Box<dyn FnMut() -> Option<Result<World, ReloadError>>>;

/// Why the files of a world, as they were last saved, give none. It prints as a compiler would.
#[derive(Debug, thiserror::Error)]
pub enum ReloadError {
    /// The tables have mistakes.
    #[error(transparent)]
    Content(#[from] Problems),
    /// Anything else, such as a level that cannot be built.
    #[error("error: {0}")]
    Other(Box<dyn std::error::Error>),
}

/// What a row or a button of a panel stands for, in play or in playback.
#[derive(Clone, Copy, PartialEq)]
enum Choice {
    /// A key, as if no panel were open.
    Key(Key),
    /// Something to be done with the item in a place of the pack.
    Item(pack::Verb, usize),
    /// Somewhere to travel to.
    Go(levels::Place),
    /// The first screen.
    Leave,
}

/// How many beats have passed. Water and flame shimmer to them.
fn beat(now: Duration) -> u32 {
    const BEAT: Duration = Duration::from_millis(250);
    (now.as_millis() / BEAT.as_millis()) as u32
}

/// With a capital and a full stop.
fn sentence(text: &str) -> String {
    crate::sim::capitalized(text) + "."
}
