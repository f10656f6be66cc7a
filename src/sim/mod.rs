//! The game: a player in the levels of one dungeon, turn by turn.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod actions;
mod agenda;
mod allies;
mod arrival;
mod astray;
mod atlas;
mod body;
mod carry_over;
mod cheats;
mod combat;
mod creature;
mod crowd;
#[cfg(test)]
#[rustfmt::skip]
mod cue_tests;
mod curses;
mod effects;
mod elements;
mod event;
mod floor;
mod forecast;
mod frame;
mod game;
#[cfg(test)]
#[rustfmt::skip]
mod holding_tests;
mod items;
mod lamplight;
mod leads;
mod letters;
mod lore;
mod machinery;
mod mind;
mod missiles;
mod movement;
mod outfit;
mod player;
mod rescue;
mod resistance;
mod route;
mod scene;
mod senses;
mod stairs;
mod stealth;
mod swap;
#[cfg(test)]
#[rustfmt::skip]
mod tests;
#[cfg(test)]
#[rustfmt::skip]
mod tactics_tests;
mod thing;
mod trade;
mod triggers;
mod turn;
mod walk;
mod wanderers;
mod wires;
mod wiring;
mod words;

pub use actions::Command;
pub use allies::Fallen;
pub use atlas::{Asks, KnownStairs, ShutGate};
pub use body::Body;
pub use carry_over::LeftBehind;
pub use cheats::Cheat;
pub use combat::Odds;
pub use creature::{Creature, CreatureId, Mood, Side};
pub use crowd::Crowd;
pub use event::{Actor, BlowResult, CreatureEvent, GameEvent, ItemEvent, Refusal};
pub use floor::Floor;
pub use frame::Frame;
pub use game::{Game, LevelSource};
pub use items::Use;
pub use leads::{Deed, Lead};
pub use lore::{Discovery, Learning, Lore};
pub use machinery::{Doer, Happening, Machinery, What};
pub use player::{Player, Ward};
pub use route::{Knows, OneWays, RouteOptions};
pub use scene::{Ending, Scene};
pub use senses::Sight;
pub use thing::{ChargesLeft, Thing};
pub use trade::Offer;
pub(crate) use walk::{Walk, first_step, parry, shelter};
pub use words::Message;
#[cfg(feature = "viewer")]
pub(crate) use words::capitalized;

use actions::CommandResult;
use scene::Who;
