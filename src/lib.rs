#![doc = include_str!("../README.md")]

pub mod bot;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod content;
mod dungeon;
pub mod export;
pub mod grid;
pub mod level;
pub mod look;
pub mod mapgen;
pub mod plan;
pub mod proof;
pub mod reach;
#[cfg(feature = "cli")]
mod report;
pub mod rng;
pub mod rules;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod run;
pub mod sim;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod viewer;

pub use content::{Content, Source};
pub use dungeon::{Built, DUNGEON_VERSION, Dungeon, Error, Setback, ShareCode};
pub use level::Level;
pub use plan::Options;
