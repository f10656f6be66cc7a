//! A plot that has its cells, and is yet to be given its openers and its wires.

use crate::content::{Id, LockKind, PlaceId, PlotKind, Role, TokenId, TokenKind};
use crate::grid::{Mask, Pos};
use crate::level::{LevelPlot, Lock, ZoneId};

/// What a written plot and a peeled chain both come down to.
pub(super) struct PlotGraph<'a> {
    /// The row of a written plot.
    pub row: Option<Id<PlotKind>>,
    /// The zone of each sector.
    pub zones: Vec<ZoneId>,
    pub places: Vec<Place<'a>>,
    pub tokens: Vec<Token>,
    pub gates: Vec<Gate>,
    /// What the level is to keep of it, but for the tokens.
    pub description: LevelPlot,
}

/// A place, and what must be put in it.
pub(super) struct Place<'a> {
    /// Its safe ground, all of which can be walked to with no gate opened.
    pub ground: Mask,
    pub spot: Spot,
    pub gives: Vec<TokenId>,
    pub machine: Option<&'a Role>,
    pub horde: Option<&'a Role>,
    /// The place in the page's loot of an item that must lie here.
    pub prize: Option<usize>,
    /// Whether play can shut it off for good.
    pub can_be_lost: bool,
    /// The first zone that nobody enters without having been here. Its walls may hold a switch too.
    pub later_zone: Option<ZoneId>,
}

/// Where in a place its contents go.
#[derive(Clone, Copy)]
pub(super) enum Spot {
    /// As far as may be from two cells.
    FarFrom([Pos; 2]),
    /// A few steps from a cell: the one by which the player is to leave.
    Near(Pos),
    /// Right before a cell, and out in the open, so as to show through the window behind it.
    InViewOf(Pos),
}

/// A token, as it is meant to be built.
pub(super) struct Token {
    pub name: String,
    /// What it is, as far as there is room for that.
    pub kind: TokenKind,
    /// Whether a key or a switch will do as well.
    pub may_differ: bool,
    pub look: Id<LockKind>,
    /// Where a switch may go if its own place has no room for one, best first.
    pub spare_places: Vec<PlaceId>,
}

/// Cells that open and shut together.
pub(super) struct Gate {
    /// Its cells and its promise. It has no wire yet.
    pub lock: Lock,
    /// Tokens that must be had, and toggles that must be on.
    pub needs: Vec<TokenId>,
    /// Toggles that must be off.
    pub unless: Vec<TokenId>,
    /// For a shortcut, what opens it.
    pub winch: Option<Winch>,
    /// Whether it is more than a cell wide anywhere, and so has no keyhole.
    pub is_wide: bool,
}

/// The switch that opens a shortcut.
#[derive(Clone, Copy)]
pub(super) struct Winch {
    pub place: PlaceId,
    /// The cell before the gate, in that place.
    pub near: Pos,
    pub look: Id<LockKind>,
}

impl Place<'_> {
    /// A place with nothing in it.
    pub fn empty(ground: Mask, spot: Spot) -> Self {
        Place {
            ground,
            spot,
            gives: Vec::new(),
            machine: None,
            horde: None,
            prize: None,
            can_be_lost: false,
            later_zone: None,
        }
    }
}

impl Gate {
    /// A gate that one token opens.
    pub fn plain(lock: Lock, token: TokenId) -> Gate {
        Gate { lock, needs: vec![token], unless: Vec::new(), winch: None, is_wide: false }
    }

    /// Whether a token opens or shuts it.
    pub fn hangs_on(&self, token: TokenId) -> bool {
        self.needs.contains(&token) || self.unless.contains(&token)
    }

    /// How many tokens and winches it hangs on.
    pub fn conditions(&self) -> usize {
        self.needs.len() + self.unless.len() + usize::from(self.winch.is_some())
    }
}

impl PlotGraph<'_> {
    /// The gates that a token opens or shuts.
    pub fn gates_of(&self, token: TokenId) -> impl Iterator<Item = &Gate> + Clone {
        self.gates.iter().filter(move |gate| gate.hangs_on(token))
    }
}
