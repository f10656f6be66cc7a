//! The game: a player in the levels of one dungeon, turn by turn.

mod actions;
mod body;
mod carry_over;
mod cheats;
mod combat;
mod creature;
mod effects;
mod elements;
mod floor;
mod frame;
mod game;
mod items;
mod mind;
mod movement;
mod player;
mod rescue;
mod route;
mod scene;
mod senses;
#[cfg(test)]
#[rustfmt::skip]
mod tests;
mod thing;
mod turn;
mod walk;
mod wires;

pub use actions::Command;
pub use body::Body;
pub use carry_over::LeftBehind;
pub use cheats::Cheat;
pub use creature::{Creature, Crowd, Mood, Side};
pub use floor::Floor;
pub(crate) use frame::Frame;
pub use game::{Game, LevelSource};
pub use player::{Player, Ward};
pub(crate) use route::{Knows, Route};
pub use scene::{Ending, Scene};
pub use senses::Sight;
pub(crate) use senses::capitalized;
pub use thing::Thing;
pub(crate) use walk::{Walk, first_step, parry, shelter};

use actions::Upshot;
use scene::Who;
