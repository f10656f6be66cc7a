//! A level as plain data: its terrain, and what stands on it.

#[cfg(test)]
pub(crate) mod sketch;
mod terrain;

pub use terrain::{Cell, Origin, Terrain};

use crate::content::{Content, Horde, Id, ItemKind, MonsterKind, Mutation, Profile};
use crate::grid::{Pos, Size};
use serde::Serialize;

/// One depth of a dungeon, as it starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// The master seed of its dungeon.
    pub seed: u64,
    /// Its depth, from 1.
    pub depth: u8,
    /// The profile that it was built by.
    pub profile: Id<Profile>,
    /// Its cells.
    pub terrain: Terrain,
    /// The stairs up.
    pub up: Pos,
    /// The stairs down; none at the last depth.
    pub down: Option<Pos>,
    /// Its items. An item's id is its place here.
    pub items: Vec<Item>,
    /// Its monsters.
    pub monsters: Vec<Monster>,
}

impl Level {
    /// The tables that its ids point into.
    pub fn content(&self) -> &Content {
        self.terrain.content()
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        self.terrain.size()
    }

    /// The stairs up, then any stairs down.
    pub fn stairs(&self) -> impl Iterator<Item = Pos> + use<> {
        std::iter::once(self.up).chain(self.down)
    }
}

/// Some of one kind of item, wherever it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goods {
    /// What it is.
    pub kind: Id<ItemKind>,
    /// How many.
    pub quantity: i32,
    /// Its enchantment; 0 for none.
    pub enchantment: i32,
}

impl Goods {
    /// What players call it: "+2 sword", "dart (12)".
    pub fn name(&self, content: &Content) -> String {
        let mut name = content[self.kind].name();
        if self.enchantment != 0 {
            name = format!("{:+} {name}", self.enchantment);
        }
        if self.quantity > 1 {
            name = format!("{name} ({})", self.quantity);
        }
        name
    }
}

/// An item in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    /// What it is.
    pub goods: Goods,
    /// Its cell, or that of the monster that carries it.
    pub at: Pos,
    /// How it came to be there.
    pub source: ItemSource,
}

/// How an item's place is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ItemSource {
    /// By tickets, which favour hidden places.
    Lottery,
    /// Anywhere that needs no secret door.
    Even,
    /// A monster carries it.
    Carried,
}

/// A monster in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Monster {
    /// What it is.
    pub kind: Id<MonsterKind>,
    /// Its cell.
    pub at: Pos,
    /// The number of its horde on this level.
    pub horde: usize,
    /// The row that its horde was drawn from.
    pub horde_kind: Id<Horde>,
    /// Its mutation.
    pub mutation: Option<Id<Mutation>>,
}

impl Monster {
    /// What players call it, mutation included.
    pub fn name(&self, content: &Content) -> String {
        let kind = content[self.kind].name();
        match self.mutation {
            Some(mutation) => format!("{} {kind}", content[mutation].name()),
            None => kind,
        }
    }
}
