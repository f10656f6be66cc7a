#![doc = include_str!("../docs/library.md")]

pub mod bot;
pub mod content;
pub mod export;
pub mod journey;
pub mod level;
pub mod look;
pub mod mapgen;
pub mod plan;
pub mod proof;
#[cfg(feature = "report")]
pub mod report;
#[cfg(feature = "viewer")]
pub mod run;
pub mod sabotage;
pub mod sim;
#[cfg(feature = "viewer")]
pub mod viewer;

mod dungeon;
mod grid;
mod reach;
mod rng;
mod rules;
mod search;

#[doc(inline)]
pub use {
    content::{Address, Content, Problem, Problems, Source},
    dungeon::{
        Built, DUNGEON_VERSION, Dungeon, Error, Extended, FailedAttempt, ShareCode, ShareCodeError,
    },
    export::{
        Gate, GateId, GateRole, Opener, OpenerId, OpenerKind, ReadError, Routes, WithContent,
    },
    grid::{By, Dir, Grid, Mask, Pos, Rect, Regions, Size, SizeError},
    level::Level,
    plan::{OptionNames, Options},
    proof::Fault,
    rng::{Rng, Seed},
    rules::{Distances, Footing, landing, walking_distances},
    sim::{Command, Ending, Game, Machinery, Scene},
};

/// Has the README's code run as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
