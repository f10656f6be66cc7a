//! A level as plain data: its terrain, and what stands on it.

mod cell;
mod exits;
mod ids;
mod integrity;
mod items;
mod plot;
#[cfg(test)]
pub(crate) mod sketch;
mod stored;
mod terrain;
mod wiring;

pub use cell::{Cell, Origin};
pub use exits::{Exit, Links, SideStairs, WayUp};
pub(crate) use ids::id_type;
pub use ids::{HasId, HordeId, ItemId, MachineId, MonsterId, WireId, WithIds, ZoneId};
pub(crate) use integrity::Gap;
pub use items::{Aura, Goods, Item, ItemLabel, ItemSource, KeyTag, Veil};
pub use plot::{LevelPlace, LevelPlot, LevelToken, LevelWay};
pub(crate) use stored::{Stacks, Stored};
pub use terrain::Terrain;
pub(crate) use terrain::View;
pub use wiring::{Act, Lock, Logic, Machine, OneWay, Trigger, Wire};

use crate::content::{
    Content, Horde, Id, MonsterKind, Mutation, Profile, Property, SiteKind, Tile,
};
use crate::grid::{Mask, Pos, Regions, Size};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One depth of a dungeon, as it starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// The master seed of its dungeon.
    pub seed: u64,
    /// How hard it is: the depth at which its rows are drawn and its curves read. On the trunk, that
    /// is its depth. [`Level::address`] tells it from other levels.
    pub depth: u8,
    /// The profile that it was built by.
    pub profile: Id<Profile>,
    /// Its cells.
    pub terrain: Terrain,
    /// The stairs up.
    pub up: Pos,
    /// The stairs down; none at the last depth.
    pub down: Option<Pos>,
    /// Its branch, its other stairs, and what they need.
    pub links: Links,
    /// Its items.
    pub items: Vec<Item>,
    /// Its monsters.
    pub monsters: Vec<Monster>,
    /// Its machines.
    pub machines: Vec<Machine>,
    /// What sets off what.
    pub wires: Vec<Wire>,
    /// What its gates promise to keep shut in.
    pub locks: Vec<Lock>,
    /// The cells that can be passed in one direction.
    pub one_ways: Vec<OneWay>,
    /// Its sectors, as they were before machines were built; none until that stage.
    pub sectors: Option<Sectors>,
    /// Its plot, if it has one.
    pub plot: Option<LevelPlot>,
}

/// The floor, cut at its doorways and necks.
#[derive(Clone, Debug)]
pub struct Sectors {
    /// The cells of each.
    pub regions: Regions,
    /// What is known of each.
    pub list: Vec<Sector>,
}

/// One sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sector {
    /// Its zone.
    pub zone: ZoneId,
    /// Whether only secret doors lead to it.
    pub secret: bool,
}

impl Level {
    /// A level with nothing on its terrain.
    pub(crate) fn bare(seed: u64, depth: u8, profile: Id<Profile>, terrain: Terrain) -> Level {
        Level {
            seed,
            depth,
            profile,
            terrain,
            up: Pos::ZERO,
            down: None,
            links: Links::default(),
            items: Vec::new(),
            monsters: Vec::new(),
            machines: Vec::new(),
            wires: Vec::new(),
            locks: Vec::new(),
            one_ways: Vec::new(),
            sectors: None,
            plot: None,
        }
    }

    /// The zone of a cell, if it is in a sector.
    pub fn zone_at(&self, pos: Pos) -> Option<ZoneId> {
        let sectors = self.sectors.as_ref()?;
        Some(sectors.list[sectors.regions.at(pos)?].zone)
    }

    /// Whether a gate opens when it is walked into from a cell. No key is then turned in it.
    pub(crate) fn gives_to_a_push(&self, gate: Pos, from: Pos) -> bool {
        self.locks.iter().any(|lock| lock.far_side.contains(&from) && lock.cells.contains(&gate))
    }

    /// The machine that owns a cell.
    pub fn machine_at(&self, pos: Pos) -> Option<MachineId> {
        self.machines.find_id(|machine| machine.cells.has(pos))
    }

    /// What a tile passes for until it is found. Plain wall or floor is taken to mean this level's own.
    pub(crate) fn guise(&self, tile: Id<Tile>) -> Id<Tile> {
        let content = self.content();
        let own = &content[self.profile].tiles;
        match content[tile].disguise {
            None => tile,
            Some(guise) if !content[guise].is(Property::Plain) => guise,
            Some(guise) if content[guise].is(Property::Solid) => own.wall,
            Some(_) => own.floor,
        }
    }

    /// The cells that belong to machines.
    pub fn machine_cells(&self) -> Mask {
        let mut all = Mask::new(self.size());
        for machine in &self.machines {
            all.absorb(&machine.cells);
        }
        all
    }

    /// For the machine of a door, that of its room; for any other, itself.
    pub(crate) fn guarded_by(&self, id: MachineId) -> MachineId {
        let machine = &self.machines[id];
        match machine.parent {
            Some(room) if self.content()[machine.kind].site == SiteKind::Door => room,
            Some(_) | None => id,
        }
    }

    /// Whether a cell is part of a drawing, or the door of one.
    pub(crate) fn is_drawn(&self, pos: Pos) -> bool {
        let machine = self.machine_at(pos).map(|id| &self.machines[self.guarded_by(id)]);
        machine.is_some_and(|machine| self.content()[machine.kind].map.is_some())
    }

    /// The tables that its ids point into.
    pub fn content(&self) -> &Content {
        self.terrain.content()
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        self.terrain.size()
    }

    /// The stairs up, then any stairs down. [`Level::exits`] has those of branches too.
    pub fn stairs(&self) -> impl Iterator<Item = Pos> + use<> {
        std::iter::once(self.up).chain(self.down)
    }
}

/// A monster in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Monster {
    /// What it is.
    pub kind: Id<MonsterKind>,
    /// Its cell.
    pub at: Pos,
    /// The group that it was placed with.
    pub horde: Option<HordeId>,
    /// The row that its horde was drawn from.
    pub horde_kind: Option<Id<Horde>>,
    /// Whether it is a prisoner, and becomes an ally when it is freed.
    pub captive: bool,
    /// Whether it lies hidden until it is woken.
    pub dormant: bool,
    /// The cell that it guards, with the rest of its horde.
    pub post: Option<Pos>,
    /// The machine that placed it.
    pub machine: Option<MachineId>,
    /// Its mutation.
    pub mutation: Option<Id<Mutation>>,
}

impl Monster {
    /// A monster of no horde or machine.
    pub(crate) fn lone(kind: Id<MonsterKind>, at: Pos) -> Monster {
        Monster {
            kind,
            at,
            horde: None,
            horde_kind: None,
            captive: false,
            dormant: false,
            post: None,
            machine: None,
            mutation: None,
        }
    }

    /// Whether it stays where it is put, by its kind or its mutation.
    pub(crate) fn never_moves(&self, content: &Content) -> bool {
        let mut given = self.mutation.iter().flat_map(|&mutation| &content[mutation].states);
        content[self.kind].never_moves(content) || given.any(|&state| content[state].holds_fast())
    }

    /// What players call it, mutation included.
    pub fn name(&self, content: &Content) -> String {
        monster_name(content, self.kind, self.mutation)
    }
}

/// What players call a kind of monster with a mutation.
pub(crate) fn monster_name(
    content: &Content,
    kind: Id<MonsterKind>,
    mutation: Option<Id<Mutation>>,
) -> String {
    let kind = content[kind].name();
    match mutation {
        Some(mutation) => format!("{} {kind}", content[mutation].name()),
        None => kind,
    }
}
