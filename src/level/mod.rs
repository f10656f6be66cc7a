//! A level as plain data: its terrain, and what stands on it.

mod cell;
#[cfg(test)]
pub(crate) mod sketch;
mod stored;
mod terrain;
mod wiring;

pub use cell::{Cell, Origin};
pub(crate) use stored::{Stacks, Stored};
pub use terrain::Terrain;
pub(crate) use terrain::View;
pub use wiring::{Act, Lock, Machine, Trigger, Wire};

use crate::content::{
    Content, Horde, Id, ItemKind, MonsterKind, Mutation, Profile, Property, Tile,
};
use crate::grid::{Grid, Mask, Pos, Regions, Size};
use serde::{Deserialize, Serialize};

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
    /// Its machines.
    pub machines: Vec<Machine>,
    /// What sets off what.
    pub wires: Vec<Wire>,
    /// What its gates promise to keep shut in.
    pub locks: Vec<Lock>,
    /// Its sectors, as they were before machines were built; none until that stage.
    pub sectors: Option<Sectors>,
}

/// The floor, cut at its doorways and necks.
#[derive(Clone, Debug, PartialEq)]
pub struct Sectors {
    /// The cells of each.
    pub regions: Regions,
    /// What is known of each.
    pub list: Vec<Sector>,
}

/// One sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sector {
    /// Its zone: 0 for the start, and then in the order that they are opened.
    pub zone: usize,
    /// Whether only secret doors lead to it.
    pub secret: bool,
}

impl Level {
    /// A level with nothing on its terrain.
    pub(crate) fn bare(seed: u64, depth: u8, profile: Id<Profile>, terrain: Terrain) -> Level {
        let (items, monsters, machines, wires, locks, sectors) = Default::default();
        Level {
            seed,
            depth,
            profile,
            terrain,
            up: Pos::ZERO,
            down: None,
            items,
            monsters,
            machines,
            wires,
            locks,
            sectors,
        }
    }

    /// The zone of a cell, if it is in a sector.
    pub fn zone_at(&self, pos: Pos) -> Option<usize> {
        let sectors = self.sectors.as_ref()?;
        Some(sectors.list[sectors.regions.at(pos)?].zone)
    }

    /// The machine that owns a cell.
    pub(crate) fn machine_at(&self, pos: Pos) -> Option<usize> {
        self.machines.iter().position(|machine| machine.cells.has(pos))
    }

    /// Whether some lock takes the item with this id.
    pub fn is_key(&self, item: usize) -> bool {
        self.wires.iter().any(|wire| wire.trigger.key() == Some(item))
    }

    /// The monster that starts with the item of this id.
    pub fn carrier(&self, item: usize) -> Option<usize> {
        let item = &self.items[item];
        let is_held = item.source == ItemSource::Carried || item.machine.is_some();
        let holds = |monster: &Monster| {
            monster.at == item.at && !monster.dormant && self.content()[monster.kind].carries
        };
        is_held.then(|| self.monsters.iter().position(holds)).flatten()
    }

    /// What a tile passes for until it is found. Plain wall or floor is taken to mean this level's own.
    pub(crate) fn guise(&self, tile: Id<Tile>) -> Id<Tile> {
        let (content, own) = (self.content(), &self.content()[self.profile].tiles);
        match content[tile].disguise {
            Some(plain) if content[plain].is(Property::Plain) => {
                if content[plain].is(Property::Solid) { own.wall } else { own.floor }
            }
            other => other.unwrap_or(tile),
        }
    }

    /// The cells that belong to machines.
    #[doc(hidden)]
    pub fn machine_cells(&self) -> Mask {
        let mut all = Mask::new(self.size());
        self.machines.iter().for_each(|machine| all.absorb(&machine.cells));
        all
    }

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Goods {
    /// What it is.
    pub kind: Id<ItemKind>,
    /// How many.
    pub quantity: i32,
    /// Its enchantment; 0 for none.
    pub enchantment: i32,
}

impl Goods {
    /// One of a kind, with no enchantment.
    pub(crate) fn one(kind: Id<ItemKind>) -> Goods {
        Goods { kind, quantity: 1, enchantment: 0 }
    }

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    /// What it is.
    #[serde(flatten)]
    pub goods: Goods,
    /// Its cell, or that of the monster that carries it.
    pub at: Pos,
    /// How it came to be there.
    pub source: ItemSource,
    /// The group, named by its first item, of which only one may be held.
    pub choice: Option<usize>,
    /// The machine that holds it.
    pub machine: Option<usize>,
}

impl Item {
    /// An item that no machine holds.
    pub(crate) fn loose(goods: Goods, at: Pos, source: ItemSource) -> Item {
        Item { goods, at, source, choice: None, machine: None }
    }
}

/// How an item's place is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ItemSource {
    /// By tickets, which favour hidden places.
    Lottery,
    /// Anywhere that needs no secret door.
    Even,
    /// A monster carries it.
    Carried,
    /// It is a machine's prize.
    Reward,
    /// It is a key or a tool that a machine made, and not loot.
    Prop,
}

/// A monster in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Monster {
    /// What it is.
    pub kind: Id<MonsterKind>,
    /// Its cell.
    pub at: Pos,
    /// The number of its horde on this level.
    pub horde: Option<usize>,
    /// The row that its horde was drawn from.
    pub horde_kind: Option<Id<Horde>>,
    /// Whether it is a prisoner, and becomes an ally when it is freed.
    pub captive: bool,
    /// Whether it lies hidden until it is woken.
    pub dormant: bool,
    /// The cell that it guards, with the rest of its horde.
    pub post: Option<Pos>,
    /// The machine that placed it.
    pub machine: Option<usize>,
    /// Its mutation.
    pub mutation: Option<Id<Mutation>>,
}

impl Monster {
    /// A monster of no horde or machine.
    pub(crate) fn lone(kind: Id<MonsterKind>, at: Pos) -> Monster {
        let (horde, horde_kind, captive, dormant, post, machine, mutation) = Default::default();
        Monster { kind, at, horde, horde_kind, captive, dormant, post, machine, mutation }
    }

    /// What players call it, mutation included.
    pub fn name(&self, content: &Content) -> String {
        let kind = content[self.kind].name();
        match self.mutation {
            Some(mutation) => format!("{} {kind}", content[mutation].name()),
            None => kind,
        }
    }
}
