#![doc = include_str!("../docs/library.md")]

pub mod content;
mod dungeon;
pub mod export;
pub mod level;
pub mod proof;
pub mod sim;

// The engine's workings. They are public for the tests, the benchmarks and the command, and may
// change in any release.
#[doc(hidden)]
pub mod bot;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod grid;
#[doc(hidden)]
pub mod look;
#[doc(hidden)]
pub mod mapgen;
#[doc(hidden)]
pub mod plan;
#[doc(hidden)]
pub mod reach;
#[cfg(feature = "cli")]
mod report;
#[doc(hidden)]
pub mod rng;
#[doc(hidden)]
pub mod rules;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod run;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod viewer;

#[doc(inline)]
pub use {
    content::{Content, Problem, Problems, Source},
    dungeon::{Built, DUNGEON_VERSION, Dungeon, Error, Setback, ShareCode},
    export::{Gate, GateRole, Opener, OpenerKind, ReadError, Routes},
    grid::{Mask, Pos, Rect, Size},
    level::Level,
    plan::Options,
    proof::Fault,
    rules::Footing,
    sim::{Command, Ending, Game, Scene},
};

/// Has the README's code run as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
