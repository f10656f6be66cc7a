//! The one stored form of a level, for exports and saves alike. Rows go by name, so it is written
//! and read inside [`Content::naming`].

mod check;
mod exits;
mod sectors;
mod stacks;

pub(crate) use stacks::Stacks;

use super::*;
use crate::content::{Branch, Category, InputError, ItemKind, MachineKind, SiteKind};
use crate::grid::Rect;
use exits::StoredExit;
use schemars::JsonSchema;
use sectors::StoredSector;
use serde::{Deserialize, Serialize};
use stacks::Stack;

/// A level as it is stored. `docs/formats.md` describes each field.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Stored {
    pub seed: String,
    #[serde(default)]
    pub branch: Option<Id<Branch>>,
    pub depth: u8,
    pub width: i32,
    pub height: i32,
    pub profile: Id<Profile>,
    #[serde(default)]
    difficulty: Option<u8>,
    pub up: Pos,
    pub down: Option<Pos>,
    #[serde(default)]
    pub exits: Vec<StoredExit>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    gives: Vec<Id<ItemKind>>,
    pub items: Vec<StoredItem>,
    pub monsters: Vec<Monster>,
    pub machines: Vec<StoredMachine>,
    pub sectors: Vec<StoredSector>,
    #[serde(default)]
    pub plot: Option<LevelPlot>,
    pub wiring: Vec<Wire>,
    pub locks: Vec<Lock>,
    #[serde(default)]
    pub one_ways: Vec<OneWay>,
    // The two fields of `Stacks`. To flatten that, serde would first copy all else in the file.
    pub stacks: Vec<Stack>,
    cells: Vec<Vec<u32>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct StoredItem {
    #[serde(skip_deserializing)]
    pub id: ItemId,
    #[serde(flatten)]
    pub item: Item,
    #[serde(skip_deserializing)]
    #[schemars(with = "Id<Category>")]
    pub category: Option<Id<Category>>,
    /// Where to stand to take it, for an export to fill in.
    #[serde(skip_deserializing)]
    pub from: Option<Pos>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct StoredMachine {
    #[serde(skip_deserializing)]
    id: MachineId,
    name: Id<MachineKind>,
    kind: SiteKind,
    parent: Option<MachineId>,
    pub cells: Vec<Pos>,
}

impl From<&Level> for Stored {
    fn from(level: &Level) -> Stored {
        let content = level.content();
        let items = level.items.with_ids().map(|(id, &item)| StoredItem {
            id,
            item,
            category: Some(content[item.goods.kind].category),
            from: None,
        });
        let machines = level.machines.with_ids().map(|(id, machine)| StoredMachine {
            id,
            name: machine.kind,
            kind: content[machine.kind].site,
            parent: machine.parent,
            cells: machine.cells.cells().collect(),
        });
        let tiles = Stacks::of(level.size(), |pos| Some(*level.terrain.cell(pos)));
        Stored {
            seed: level.seed.to_string(),
            branch: level.address().branch,
            depth: level.address().depth,
            difficulty: Some(level.depth),
            width: level.size().width,
            height: level.size().height,
            profile: level.profile,
            up: level.up,
            down: level.down,
            exits: StoredExit::all(level),
            gives: level.links.gives.clone(),
            items: items.collect(),
            monsters: level.monsters.clone(),
            machines: machines.collect(),
            sectors: level.sectors.as_ref().map(Sectors::stored).unwrap_or_default(),
            plot: level.plot.clone(),
            wiring: level.wires.clone(),
            locks: level.locks.clone(),
            one_ways: level.one_ways.clone(),
            stacks: tiles.stacks,
            cells: tiles.cells,
        }
    }
}

impl Stored {
    /// The level, if all that it names is there: no cell is off the map, and no id past its list.
    pub fn restore(self, content: &Content) -> Result<Level, InputError> {
        self.check()?;
        let size = self.size();
        let depth = self.depth_in_effect();
        let links = self.links()?;
        let cells = Stacks { stacks: self.stacks, cells: self.cells }.restore(content, size)?;
        let mut terrain = Terrain::new(content, size, content[self.profile].tiles.wall);
        for pos in size.rect().cells() {
            let no_ground = || stacks::no_ground(format_args!("the cell at {pos}"));
            terrain.set(pos, cells[pos].ok_or_else(no_ground)?);
        }
        let Ok(seed) = self.seed.trim().parse() else {
            return Err(InputError::new("`seed` is not a number", "write it as digits, in quotes"));
        };
        let mut level = Level {
            seed,
            depth,
            links,
            profile: self.profile,
            terrain,
            up: self.up,
            down: self.down,
            items: self.items.iter().map(|stored| stored.item).collect(),
            machines: self.machines.iter().map(StoredMachine::restore).collect(),
            monsters: self.monsters,
            wires: self.wiring,
            locks: self.locks,
            one_ways: self.one_ways,
            sectors: Sectors::restore(size, &self.sectors)?,
            plot: self.plot,
        };
        // A file need not name its carriers, since each stands on its item.
        if level.items.iter().all(|item| item.carrier.is_none()) {
            level.hand_out_items(ItemId(0), MonsterId(0));
        }
        Ok(level)
    }

    pub fn size(&self) -> Size {
        Size::new(self.width, self.height)
    }

    #[cfg(feature = "tmx")]
    pub fn set_tiles(&mut self, tiles: Stacks) {
        self.stacks = tiles.stacks;
        self.cells = tiles.cells;
    }
}

impl From<Item> for StoredItem {
    /// With only what is read back.
    fn from(item: Item) -> StoredItem {
        StoredItem { id: ItemId(0), item, category: None, from: None }
    }
}

impl StoredMachine {
    fn bounds(&self) -> Rect {
        Rect::bounding(self.cells.iter().copied()).unwrap_or(Rect::around(Pos::ZERO, 0))
    }

    fn restore(&self) -> Machine {
        let cells = Mask::over(self.bounds()).like(self.cells.iter().copied());
        Machine { kind: self.name, parent: self.parent, cells }
    }
}

/// Machines with the same cells are equal, whatever part of the map their masks cover.
impl PartialEq for Machine {
    fn eq(&self, other: &Machine) -> bool {
        let Machine { kind, parent, cells } = self;
        *kind == other.kind && *parent == other.parent && cells.cells().eq(other.cells.cells())
    }
}

impl Level {
    /// The level that a profile has from its `file`.
    pub(crate) fn of_profile(content: &Content, profile: Id<Profile>) -> Result<Level, InputError> {
        let text = content[profile].stored.as_deref().unwrap_or_default();
        let level: Level = content.naming(|| serde_json::from_str(text)).map_err(|why| {
            let why = why.to_string();
            let cause = why.split(" at line ").next().unwrap_or_default();
            InputError::new(cause, "load the mods that the level was made with")
        })?;
        if Some(level.size()) != content[profile].size {
            return Err(InputError::new(
                "the level is not of the profile's size",
                "take `stored` out",
            ));
        }
        Ok(level)
    }
}
