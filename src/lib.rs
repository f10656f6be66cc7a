#![doc = include_str!("../docs/library.md")]
// Some of the engine is there for the command alone. What nothing uses shows in a build with that.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

pub mod bot;
pub mod content;
pub mod export;
pub mod level;
pub mod look;
pub mod mapgen;
pub mod proof;
#[cfg(feature = "report")]
pub mod report;
#[cfg(feature = "viewer")]
pub mod run;
pub mod sim;
#[cfg(feature = "viewer")]
pub mod viewer;

mod dungeon;
mod grid;
mod plan;
mod reach;
mod rng;
mod rules;

#[doc(inline)]
pub use {
    content::{Content, Problem, Problems, Source},
    dungeon::{Built, DUNGEON_VERSION, Dungeon, Error, Setback, ShareCode},
    export::{Gate, GateId, GateRole, Opener, OpenerId, OpenerKind, ReadError, Routes},
    grid::{Grid, Mask, Pos, Rect, Regions, Size, SizeError},
    level::Level,
    plan::Options,
    proof::Fault,
    rules::Footing,
    sim::{Command, Ending, Game, Scene},
};

/// What this package's own command, tests and benchmarks need besides. Like all that is hidden, it
/// may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::bot::Bot;
    pub use crate::grid::By;
    pub use crate::rng::{Rng, Seed};
    pub use crate::rules::{landing, walking_distances};
}

/// Has the README's code run as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
