//! The one stored form of a level, for exports and saves alike. Rows go by name, so it is written
//! and read inside [`Content::naming`].

use super::*;
use crate::content::{Category, Layer, MachineKind, SiteKind, Tile};
use crate::grid::Rect;
use serde::{Deserialize, Deserializer, Serializer, de};
use std::collections::BTreeMap;

/// A level as it is stored. `docs/formats.md` describes each field.
#[derive(Serialize, Deserialize)]
pub(crate) struct Stored {
    pub seed: String,
    pub depth: u8,
    pub width: i32,
    pub height: i32,
    pub profile: Id<Profile>,
    pub up: Pos,
    pub down: Option<Pos>,
    pub items: Vec<StoredItem>,
    pub monsters: Vec<Monster>,
    pub machines: Vec<StoredMachine>,
    pub sectors: Vec<StoredSector>,
    pub wiring: Vec<Wire>,
    pub locks: Vec<Lock>,
    #[serde(flatten)]
    pub tiles: Stacks,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredItem {
    #[serde(skip_deserializing)]
    pub id: usize,
    #[serde(flatten)]
    pub item: Item,
    #[serde(skip_deserializing)]
    pub category: Option<Id<Category>>,
    /// Where to stand to take it, for an export to fill in.
    #[serde(skip_deserializing)]
    pub from: Option<Pos>,
}

impl From<Item> for StoredItem {
    /// With only what is read back.
    fn from(item: Item) -> StoredItem {
        StoredItem { id: 0, item, category: None, from: None }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredMachine {
    #[serde(skip_deserializing)]
    id: usize,
    name: Id<MachineKind>,
    kind: SiteKind,
    parent: Option<MachineId>,
    pub cells: Vec<Pos>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredSector {
    #[serde(skip_deserializing)]
    id: usize,
    pub zone: ZoneId,
    pub secret: bool,
    #[serde(skip_deserializing)]
    pub outline: Vec<Pos>,
    /// Its cells, as `[x, y, length]` along rows.
    runs: Vec<[i32; 3]>,
}

/// The tiles of a cell, by layer.
pub(crate) type Stack = BTreeMap<Layer, Id<Tile>>;

/// A map as the different stacks of tiles on it, and rows of places in that list.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Stacks {
    pub stacks: Vec<Stack>,
    pub cells: Vec<Vec<u32>>,
}

impl Stacks {
    /// From the tiles of each cell. A cell with none gets an empty stack.
    pub fn of(size: Size, cell: impl Fn(Pos) -> Option<Cell>) -> Stacks {
        let (mut known, mut last) = (Vec::<Option<Cell>>::new(), 0);
        let mut number = |pos| {
            let cell = cell(pos);
            if known.get(last) != Some(&cell) {
                last = known.iter().position(|other| *other == cell).unwrap_or(known.len());
                known.extend((last == known.len()).then_some(cell));
            }
            last as u32
        };
        let rows =
            (0..size.height).map(|y| (0..size.width).map(|x| number(Pos::new(x, y))).collect());
        let cells = rows.collect();
        Stacks {
            stacks: known
                .iter()
                .map(|cell| cell.map(|cell| cell.stack()).unwrap_or_default())
                .collect(),
            cells,
        }
    }

    /// The cells again, if the rows are of this size.
    pub fn restore(&self, content: &Content, size: Size) -> Result<Grid<Option<Cell>>, String> {
        let is_full = |row: &Vec<u32>| row.len() == size.width as usize;
        if self.cells.len() != size.height as usize || !self.cells.iter().all(is_full) {
            return Err(format!("`cells` is not {size}"));
        }
        let kinds = self.stacks.iter().map(|stack| Cell::of_stack(content, stack));
        let kinds = kinds.collect::<Result<Vec<_>, _>>()?;
        let number = |pos: Pos| self.cells[pos.y as usize][pos.x as usize] as usize;
        match size.rect().cells().find(|&pos| number(pos) >= kinds.len()) {
            Some(pos) => Err(format!("the cell at {pos} names no stack")),
            None => Ok(Grid::from_fn(size, |pos| kinds[number(pos)])),
        }
    }
}

impl From<&Level> for Stored {
    fn from(level: &Level) -> Stored {
        let content = level.content();
        let item = |(id, &item): (usize, &Item)| StoredItem {
            id,
            item,
            category: Some(content[item.goods.kind].category),
            from: None,
        };
        let machine = |(id, machine): (usize, &Machine)| StoredMachine {
            id,
            name: machine.kind,
            kind: content[machine.kind].site,
            parent: machine.parent,
            cells: machine.cells.cells().collect(),
        };
        Stored {
            seed: level.seed.to_string(),
            depth: level.depth,
            width: level.size().width,
            height: level.size().height,
            profile: level.profile,
            up: level.up,
            down: level.down,
            items: level.items.iter().enumerate().map(item).collect(),
            monsters: level.monsters.clone(),
            machines: level.machines.iter().enumerate().map(machine).collect(),
            sectors: level.sectors.as_ref().map(Sectors::stored).unwrap_or_default(),
            wiring: level.wires.clone(),
            locks: level.locks.clone(),
            tiles: Stacks::of(level.size(), |pos| Some(*level.terrain.cell(pos))),
        }
    }
}

impl Sectors {
    fn restore(size: Size, stored: &[StoredSector]) -> Result<Sectors, String> {
        let rect = |&[x, y, len]: &[i32; 3]| Rect::new(Pos::new(x, y), Size::new(len, 1));
        let rects = stored.iter().map(|sector| sector.runs.iter().map(rect).collect());
        let regions = Regions::of_rects(size, rects);
        if let Some(id) = regions.sizes().iter().position(|&cells| cells == 0) {
            return Err(format!("sector {id} has no cell of its own"));
        }
        let list = stored.iter().map(|sector| Sector { zone: sector.zone, secret: sector.secret });
        Ok(Sectors { regions, list: list.collect() })
    }

    fn stored(&self) -> Vec<StoredSector> {
        let sectors = self.list.iter().zip(self.regions.outlines()).enumerate();
        let mut sectors: Vec<_> = sectors
            .map(|(id, (&Sector { zone, secret }, outline))| StoredSector {
                id,
                zone,
                secret,
                outline,
                runs: Vec::new(),
            })
            .collect();
        self.regions.split(self.regions.cells(), |strip, sector| {
            sectors[sector]
                .runs
                .extend(strip.spans().map(|span| [span.start.x, span.start.y, span.len]));
        });
        sectors.iter_mut().for_each(StoredSector::tidy);
        sectors
    }
}

impl StoredSector {
    /// Makes the same cells give the same runs and outline, however their region was put together.
    fn tidy(&mut self) {
        let first = self.outline.iter().enumerate().min_by_key(|(_, pos)| (pos.y, pos.x));
        let first = first.map_or(0, |(nth, _)| nth);
        self.outline.rotate_left(first);
        self.runs.sort_unstable_by_key(|&[x, y, _]| (y, x));
        self.runs.dedup_by(|&mut [x, y, len], [start, row, total]| {
            let touches = (*start + *total, *row) == (x, y);
            if touches {
                *total += len;
            }
            touches
        });
    }
}

impl Stored {
    /// The level, if all that it names is there: no cell is off the map, and no id past its list.
    pub fn restore(self, content: &Content) -> Result<Level, String> {
        self.check()?;
        let size = Size::new(self.width, self.height);
        let cells = self.tiles.restore(content, size)?;
        let mut terrain = Terrain::new(content, size, content[self.profile].tiles.wall);
        for pos in size.rect().cells() {
            terrain.set(pos, cells[pos].ok_or_else(|| format!("the cell at {pos} has no ground"))?);
        }
        let machine = |machine: &StoredMachine| {
            let bounds = Rect::bounding(machine.cells.iter().copied());
            let cells = Mask::over(bounds.unwrap_or(Rect::around(self.up, 0)))
                .like(machine.cells.iter().copied());
            Machine { kind: machine.name, parent: machine.parent, cells }
        };
        let sectors = Sectors::restore(size, &self.sectors)?;
        let mut level = Level {
            seed: self.seed.trim().parse().map_err(|_| "`seed` is not a number")?,
            depth: self.depth,
            profile: self.profile,
            terrain,
            up: self.up,
            down: self.down,
            items: self.items.iter().map(|item| item.item).collect(),
            machines: self.machines.iter().map(machine).collect(),
            monsters: self.monsters,
            wires: self.wiring,
            locks: self.locks,
            sectors: Some(sectors).filter(|sectors| !sectors.list.is_empty()),
        };
        // A file need not name its carriers, since each stands on its item.
        if level.items.iter().all(|item| item.carrier.is_none()) {
            level.hand_out_items(ItemId(0), MonsterId(0));
        }
        Ok(level)
    }

    /// Whether all but the tiles is in range.
    pub fn check(&self) -> Result<(), String> {
        const LEAST: i32 = 3;
        let sides = LEAST..=Size::LONGEST;
        if !sides.contains(&self.width) || !sides.contains(&self.height) || self.depth == 0 {
            return Err(format!(
                "a map is {LEAST} to {} cells each way, at depth 1 or more",
                Size::LONGEST
            ));
        }
        self.check_cells(Size::new(self.width, self.height))?;
        self.check_ids()
    }

    fn check_cells(&self, size: Size) -> Result<(), String> {
        let monsters =
            self.monsters.iter().flat_map(|monster| monster.post.into_iter().chain([monster.at]));
        let wires = self.wiring.iter().flat_map(Wire::cells);
        let locks = self
            .locks
            .iter()
            .flat_map(|lock| lock.cells.iter().chain(&lock.far_side).chain([&lock.behind]));
        let machines = self.machines.iter().flat_map(|machine| &machine.cells);
        let runs = self.sectors.iter().flat_map(|sector| &sector.runs);
        let ends = runs.flat_map(|&[x, y, len]| {
            [Pos::new(x, y), Pos::new(x.saturating_add(len.max(1) - 1), y)]
        });
        let items = self.items.iter().map(|item| item.item.at);
        let mut all = items
            .chain(monsters)
            .chain(wires)
            .chain(locks.chain(machines).copied())
            .chain(ends)
            .chain([self.up])
            .chain(self.down);
        all.find(|&pos| !size.contains(pos))
            .map_or(Ok(()), |pos| Err(format!("{pos} is off the map")))
    }

    fn check_ids(&self) -> Result<(), String> {
        const MOST: usize = 100_000;
        let check = |list: &str, count: usize, ids: &mut dyn Iterator<Item = usize>| match ids.max()
        {
            Some(id) if id >= count => Err(format!("there is no {list} {id}")),
            _ if count > MOST => Err(format!("a level holds at most {MOST} of each thing")),
            _ => Ok(()),
        };
        let (items, wires) = (|| self.items.iter().map(|item| item.item), &self.wiring);
        let owners =
            items().map(|item| item.machine).chain(self.monsters.iter().map(|it| it.machine));
        let owners = owners
            .chain(wires.iter().map(|wire| wire.machine))
            .chain(self.machines.iter().map(|it| it.parent));
        check("machine", self.machines.len(), &mut owners.flatten().map(|id| id.0))?;
        let keys = wires.iter().filter_map(|wire| wire.trigger.key());
        check(
            "item",
            self.items.len(),
            &mut keys.chain(items().filter_map(|item| item.choice)).map(|id| id.0),
        )?;
        check("wire", wires.len(), &mut self.locks.iter().filter_map(|lock| Some(lock.wire?.0)))?;
        check(
            "zone",
            self.locks.len() + 1,
            &mut self.locks.iter().filter_map(|lock| Some(lock.zone?.0)),
        )?;
        for (id, wire) in wires.iter().enumerate() {
            check("earlier wire", id, &mut wire.trigger.causes().iter().map(|id| id.0))?;
            if !wire.is_sound() {
                return Err(format!("wire {id} has no cause, or a number out of range"));
            }
        }
        let is_sound =
            |item: Item| item.goods.quantity > 0 && item.goods.enchantment.unsigned_abs() < 1000;
        items().find(|&item| !is_sound(item)).map_or(Ok(()), |item| {
            Err(format!("the item at {} has a number out of range", item.at))
        })
    }
}

impl Serialize for Level {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::from(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Level {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Level, D::Error> {
        let content = Content::in_force().map_err(de::Error::custom)?;
        Stored::deserialize(deserializer)?.restore(&content).map_err(de::Error::custom)
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.stack().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Cell {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Cell, D::Error> {
        let content = Content::in_force().map_err(de::Error::custom)?;
        let cell = Cell::of_stack(&content, &Stack::deserialize(deserializer)?);
        cell.and_then(|cell| cell.ok_or("a cell has no ground".into())).map_err(de::Error::custom)
    }
}

impl Cell {
    pub(crate) fn stack(&self) -> Stack {
        Layer::ALL.into_iter().filter_map(|layer| Some((layer, self.tile(layer)?))).collect()
    }

    /// None if the stack has no ground.
    fn of_stack(content: &Content, stack: &Stack) -> Result<Option<Cell>, String> {
        if let Some((layer, &tile)) =
            stack.iter().find(|&(&layer, &tile)| content[tile].layer != layer)
        {
            let (name, own) = (content[tile].key(), content[tile].layer.word());
            return Err(format!(
                "tile `{name}` belongs in the {own} layer, not in the {} layer",
                layer.word()
            ));
        }
        let tiles: Vec<_> = stack.values().copied().collect();
        Ok(stack.contains_key(&Layer::Ground).then(|| Cell::of(content, &tiles)))
    }
}
