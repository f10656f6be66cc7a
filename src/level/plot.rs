//! A level's plot as it was built: places, the ways between them, and the tokens that open those.
//!
//! It describes the level, and plays no part in the game or the proof, which read wires and locks.
//! Its parts go by name, so that a stored level needs no row to explain it.

use crate::content::TokenKind;
use crate::grid::Pos;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A plot in its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LevelPlot {
    /// The name of its row, or [`LevelPlot::PEELED`].
    pub name: String,
    /// Its places, `start` first.
    pub places: Vec<LevelPlace>,
    /// Its ways. Those of a row are in the row's order.
    pub ways: Vec<LevelWay>,
    /// Its tokens, once for each place that gives one.
    #[serde(default)]
    pub tokens: Vec<LevelToken>,
}

/// A part of a level that has no gate of the plot in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LevelPlace {
    /// What the plot calls it.
    pub name: String,
    /// Its sectors, as places in [`Sectors::list`](super::Sectors::list).
    pub sectors: Vec<usize>,
}

/// What joins two places.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LevelWay {
    /// The name of the place at one end.
    pub from: String,
    /// That of the place at the other.
    pub to: String,
    /// The cells of its gate, ledge, secret door or window, in that order of choice; with none of
    /// those, the cells where it leaves `from`.
    pub cells: Vec<Pos>,
    /// The cells that were dug for it, from `from` on. An opening that was there already has none.
    pub tunnel: Vec<Pos>,
    /// The names of the tokens that must be had, and of the toggles that must be on.
    pub needs: Vec<String>,
    /// The names of the toggles that must be off.
    pub unless: Vec<String>,
    /// Whether it can never be taken from `to`.
    pub one_way: bool,
    /// Whether it is shut until it is opened from `from`.
    pub shortcut: bool,
    /// Whether it must be searched for.
    pub hidden: bool,
    /// Whether it leads through a hazard or a hard fight.
    pub danger: bool,
    /// Whether it is no way at all, but a view of `to` from `from`.
    pub window: bool,
}

/// A token, where it is had.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LevelToken {
    /// What the plot calls it.
    pub name: String,
    /// What it turned out to be.
    pub is: TokenKind,
    /// The name of the place that gives it.
    pub place: String,
    /// The cell of its item, its lever, or its guards' post.
    pub at: Pos,
    /// Whether a machine or a horde was set to guard it. Guards are their own.
    pub guarded: bool,
}

impl LevelPlot {
    /// The name of a plot that was made by peeling the level's sectors, and is no row.
    pub const PEELED: &'static str = "peeled";

    /// The place that holds a sector.
    pub fn place_of(&self, sector: usize) -> Option<&LevelPlace> {
        self.places.iter().find(|place| place.sectors.contains(&sector))
    }

    /// Every cell that it names.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Pos> {
        let ways = self.ways.iter().flat_map(|way| way.cells.iter().chain(&way.tunnel));
        ways.copied().chain(self.tokens.iter().map(|token| token.at))
    }

    /// Every sector that it names.
    pub(crate) fn sectors(&self) -> impl Iterator<Item = usize> {
        self.places.iter().flat_map(|place| &place.sectors).copied()
    }
}
