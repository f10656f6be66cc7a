//! Plots: the shape of a level, as places joined by ways.
//!
//! `plot_reader.rs` has the form in which they are written, and the comments for the reference.

use super::plot_reader::WrittenPlot;
use super::{LockKind, Loot, Role};
use crate::content::hints::nearest_name;
use crate::content::plot_proof::{PlotFault, PlotProof};
use crate::content::{Depths, Id, Steps, Text, Themes, Weight};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::Index;
use std::sync::OnceLock;

/// `[plot.NAME]`: the shape of a level, as places joined by ways. `start` and `goal` hold the stairs.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(from = "WrittenPlot")]
#[schemars(with = "WrittenPlot")]
pub struct PlotKind {
    /// Where it occurs.
    pub depth: Depths,
    /// The profiles that list one of these words draw it. The default is the pack's `theme`.
    pub theme: Themes,
    /// Whether a run has it once at most.
    pub unique: bool,
    /// Its share among the plots there.
    pub weight: Weight,
    /// Whether it is in the plan, and so is built whatever search that takes.
    pub required: bool,
    /// `start`, `goal`, and then the rest in the order that ways name them.
    pub places: Vec<PlotPlace>,
    /// In the order written.
    pub ways: Vec<Way>,
    /// In the order that ways name them.
    pub tokens: Vec<Token>,
    /// Once it is asked for.
    pub(in crate::content) proof: OnceLock<Result<PlotProof, PlotFault>>,
}

/// A part of a level that can be walked all over, with no gate in it.
#[derive(Debug)]
pub struct PlotPlace {
    /// What the plot calls it.
    pub name: Text,
    /// The tokens that can be had here. A shared key is listed once for each copy.
    pub gives: Vec<TokenId>,
    /// The machine that must be here. It guards what the place gives.
    pub machine: Option<Role>,
    /// The horde that must be here.
    pub horde: Option<Role>,
    /// The bag from which a prize must lie here.
    pub loot: Option<Id<Loot>>,
}

/// What joins two places.
#[derive(Debug)]
pub struct Way {
    /// One end.
    pub from: PlaceId,
    /// The other.
    pub to: PlaceId,
    /// Tokens that must be had, and toggles that must be on.
    pub needs: Vec<TokenId>,
    /// Toggles that must be off.
    pub unless: Vec<TokenId>,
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
    /// How long the walk is.
    pub steps: Option<Steps>,
}

/// Something that a place gives and a way needs.
#[derive(Debug)]
pub struct Token {
    /// What the plot calls it.
    pub name: Text,
    /// What it is. None leaves the builder to choose a key, a switch or guards.
    pub is: Option<TokenKind>,
    /// The look of it and its gates.
    pub lock: Option<Id<LockKind>>,
}

/// What a token is.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, Serialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum TokenKind {
    /// An item that unlocks its own doors.
    Key,
    /// A lever that opens its gates for good.
    Switch,
    /// Monsters whose defeat opens its gates.
    Guards,
    /// Counted keys: any one opens any door that needs it, and is spent.
    SharedKey,
    /// A lever that works both ways, again and again. It starts off.
    Toggle,
    /// An item that is kept, and that crosses a gap.
    Tool,
}

impl TokenKind {
    /// Whether it is something to carry.
    pub fn is_item(self) -> bool {
        matches!(self, TokenKind::Key | TokenKind::SharedKey | TokenKind::Tool)
    }
}

/// Defines the id of one of a plot's lists, with which the plot can be indexed.
macro_rules! plot_id {
    ($(#[$doc:meta])* $Id:ident, $Element:ident, $list:ident, $with_ids:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $Id(pub usize);

        impl Index<$Id> for PlotKind {
            type Output = $Element;
            fn index(&self, id: $Id) -> &$Element {
                &self.$list[id.0]
            }
        }

        impl PlotKind {
            #[doc = concat!("Each of its ", stringify!($list), ", with its id.")]
            pub fn $with_ids(&self) -> impl Iterator<Item = ($Id, &$Element)> + Clone {
                self.$list.iter().enumerate().map(|(nth, element)| ($Id(nth), element))
            }
        }
    };
}

plot_id! {
    /// One of a plot's places.
    PlaceId, PlotPlace, places, places_with_ids
}
plot_id! {
    /// One of a plot's ways.
    WayId, Way, ways, ways_with_ids
}
plot_id! {
    /// One of a plot's tokens.
    TokenId, Token, tokens, tokens_with_ids
}

impl PlaceId {
    /// The place of the stairs up.
    pub const START: PlaceId = PlaceId(0);
    /// The place of the stairs down.
    pub const GOAL: PlaceId = PlaceId(1);
}

impl PlotKind {
    /// The most places in a plot.
    pub const MOST_PLACES: usize = 16;
    /// The most ways.
    pub const MOST_WAYS: usize = 32;
    /// The most tokens that its places give in all, with each copy of a shared key counted.
    pub const MOST_GIFTS: usize = 16;

    /// The places that give a token, once for each copy.
    pub fn givers(&self, token: TokenId) -> impl Iterator<Item = PlaceId> + Clone {
        self.places_with_ids().flat_map(move |(id, place)| {
            place.gives.iter().filter(move |&&given| given == token).map(move |_| id)
        })
    }

    /// The name of another place that may be a slip for this one's. Short names such as `a` and `b` are
    /// all near each other, and so are numbered ones, so those are no slips.
    pub(crate) fn place_spelt_like(&self, place: PlaceId) -> Option<&str> {
        const SHORTEST: usize = 4;
        let name = &*self[place].name;
        if name.ends_with(|last: char| last.is_ascii_digit()) {
            return None;
        }
        let others = self.places.iter().map(|other| &*other.name).filter(|&other| other != name);
        nearest_name(name, others).filter(|twin| name.len().max(twin.len()) >= SHORTEST)
    }

    /// The shared key that is spent on a way's door, if it has such a door.
    pub(crate) fn shared_key_of(&self, way: WayId) -> Option<TokenId> {
        self[way].tokens().find(|&token| self[token].is == Some(TokenKind::SharedKey))
    }

    /// The roles of the machines that its places must hold.
    pub(crate) fn machine_roles(&self) -> impl Iterator<Item = &Role> + Clone {
        self.places.iter().filter_map(|place| place.machine.as_ref())
    }

    /// The roles of the hordes that its places must hold.
    pub(crate) fn horde_roles(&self) -> impl Iterator<Item = &Role> + Clone {
        self.places.iter().filter_map(|place| place.horde.as_ref())
    }
}

impl Way {
    /// The tokens that it hangs on: those that it `needs`, and those under `unless`.
    pub fn tokens(&self) -> impl Iterator<Item = TokenId> + Clone {
        self.needs.iter().chain(&self.unless).copied()
    }

    /// Whether a token opens or shuts it.
    pub fn is_gated(&self) -> bool {
        self.tokens().next().is_some()
    }

    /// The end that is not `place`; none if `place` is neither.
    pub fn other_end(&self, place: PlaceId) -> Option<PlaceId> {
        if place == self.from {
            Some(self.to)
        } else if place == self.to {
            Some(self.from)
        } else {
            None
        }
    }
}
