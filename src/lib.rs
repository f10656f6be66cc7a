#![doc = include_str!("../docs/library.md")]
// Some of the engine is there for the command alone. What nothing uses shows in a build with that.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

pub mod content;
pub mod export;
pub mod level;
pub mod mapgen;
pub mod proof;
pub mod sim;

mod bot;
#[cfg(feature = "cli")]
mod cli;
mod dungeon;
mod grid;
mod look;
mod plan;
mod reach;
#[cfg(feature = "cli")]
mod report;
mod rng;
mod rules;
#[cfg(feature = "cli")]
#[allow(missing_docs)]
mod run;
#[cfg(feature = "cli")]
#[allow(missing_docs)]
mod viewer;

#[doc(inline)]
pub use {
    content::{Content, Problem, Problems, Source},
    dungeon::{Built, DUNGEON_VERSION, Dungeon, Error, Setback, ShareCode},
    export::{Gate, GateId, GateRole, Opener, OpenerId, OpenerKind, ReadError, Routes},
    grid::{Grid, Mask, Pos, Rect, Regions, Size},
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
    pub use crate::bot::{Bot, Halt};
    pub use crate::grid::By;
    pub use crate::look::Palette;
    pub use crate::rng::{Rng, Seed};
    pub use crate::rules::{landing, walking_distances};
    #[cfg(feature = "cli")]
    pub use crate::{
        cli::main,
        run::{Recorder, ReplayCursor, RunFile, Strictness, World},
        viewer::{App, Key, Play, RunStore},
    };
}

/// Has the README's code run as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
