//! Where a level lies in its run, and where each of its stairs leads.

use super::{Item, Level};
use crate::content::{Address, Content, Id, ItemKind, StairGate, StairsKind, Tile};
use crate::grid::Pos;

/// How a level is joined to others, beyond lying between the depths above and below it on the trunk.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Links {
    /// Its address, if it is in a branch.
    pub in_branch: Option<Address>,
    /// Where its stairs up lead.
    pub way_up: WayUp,
    /// What keeps its stairs down shut.
    pub gates: Vec<StairGate>,
    /// Its other stairs.
    pub side_stairs: Vec<SideStairs>,
    /// The tokens that the run counts on finding here.
    pub gives: Vec<Id<ItemKind>>,
}

/// Where some stairs up lead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WayUp {
    /// To the depth above; from the first, out of the dungeon.
    #[default]
    Above,
    /// Out of a branch, to the level of its entrance.
    To(Address),
    /// Nowhere: they have closed behind the player.
    Closed,
}

/// The entrance of a branch, or a portal.
#[derive(Clone, Debug, PartialEq)]
pub struct SideStairs {
    /// Its cell.
    pub at: Pos,
    /// Which of the two it is.
    pub kind: StairsKind,
    /// Where it leads.
    pub to: Address,
    /// Its tile, once it is open.
    pub tile: Id<Tile>,
    /// What keeps it shut.
    pub gates: Vec<StairGate>,
}

/// Any one of a level's stairs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exit<'a> {
    /// Its cell.
    pub at: Pos,
    /// What it is for.
    pub kind: StairsKind,
    /// Where it leads; none for the first stairs of a run, and for any that have closed.
    pub to: Option<Address>,
    /// Its tile, once it is open.
    pub tile: Id<Tile>,
    /// What keeps it shut. Each of these must be met.
    pub gates: &'a [StairGate],
}

impl Exit<'_> {
    /// Whether it is more than plain stairs up or down.
    pub fn is_remarkable(&self) -> bool {
        !self.gates.is_empty() || matches!(self.kind, StairsKind::Entrance | StairsKind::Portal)
    }

    /// Where it leads, and what it needs: "to warren:1, needs sun key".
    pub fn words(&self, content: &Content) -> String {
        let mut words =
            self.to.map_or("to no level".into(), |to| format!("to {}", to.text(content)));
        for gate in self.gates {
            words += &format!(", needs {}", gate.words(|token| content[token].name()));
        }
        words
    }
}

impl Level {
    /// Which level of its run it is.
    pub fn address(&self) -> Address {
        self.links.in_branch.unwrap_or(self.depth.into())
    }

    /// All its stairs: up, down, and then any entrances and portal.
    pub fn exits(&self) -> impl Iterator<Item = Exit<'_>> + Clone {
        let address = self.address();
        let tiles = &self.content()[self.profile].tiles;
        let above = match self.links.way_up {
            WayUp::Above => (address.depth > 1).then(|| address.with_depth(address.depth - 1)),
            WayUp::To(entrance) => Some(entrance),
            WayUp::Closed => None,
        };
        let up = Exit { at: self.up, kind: StairsKind::Up, to: above, tile: tiles.up, gates: &[] };
        let down = self.down.map(|at| Exit {
            at,
            kind: StairsKind::Down,
            to: Some(address.below()),
            tile: tiles.down,
            gates: &self.links.gates,
        });
        let others = self.links.side_stairs.iter().map(|stairs| Exit {
            at: stairs.at,
            kind: stairs.kind,
            to: Some(stairs.to),
            tile: stairs.tile,
            gates: &stairs.gates,
        });
        std::iter::once(up).chain(down).chain(others)
    }

    /// The stairs in a cell.
    pub fn exit_at(&self, pos: Pos) -> Option<Exit<'_>> {
        self.exits().find(|exit| exit.at == pos)
    }

    /// The cells of its entrances and its portal.
    pub(crate) fn side_stairs(&self) -> impl Iterator<Item = Pos> + Clone {
        self.links.side_stairs.iter().map(|stairs| stairs.at)
    }

    /// The stairs that it is left by when all is done: those down, or else its portal, or those up.
    pub fn way_on(&self) -> Pos {
        let portal = self.links.side_stairs.iter().find(|stairs| stairs.kind == StairsKind::Portal);
        self.down.or(portal.map(|portal| portal.at)).unwrap_or(self.up)
    }

    /// Whether a fall ends on the level below. While a gate forbids that, it ends on this one.
    pub fn pits_lead_down(&self) -> bool {
        self.links.gates.iter().all(|gate| gate.pits)
    }

    /// Whether the run cannot do without an item: the goal, or a token that this level gives.
    pub(crate) fn is_needed(&self, item: &Item) -> bool {
        let kind = item.goods.kind;
        Some(kind) == self.content().pack.goal || self.links.gives.contains(&kind)
    }
}
