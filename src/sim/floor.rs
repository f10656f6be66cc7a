//! One level as it is being played, with what the player knows of it.

use super::senses::Sight;
use super::wires::Task;
use super::{Creature, Crowd, Thing};
use crate::content::{Content, Id, Row, Tile, Traits};
use crate::grid::{Grid, Pos, Size};
use crate::level::{Cell, ItemSource, Level, Lock, Origin, Stacks, Wire};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::collections::{BTreeMap, BTreeSet};

/// A level in play.
#[derive(Clone, Serialize, Deserialize)]
pub struct Floor {
    /// The level as it now is; but its lists of items and monsters stay as they started.
    pub level: Level,
    /// The items that lie about now.
    pub things: Vec<(Pos, Thing)>,
    /// The creatures.
    pub crowd: Crowd,
    /// What the player sees now.
    #[serde(skip)]
    pub sight: Sight,
    /// Each cell as the player last saw it.
    #[serde(serialize_with = "write_memory", deserialize_with = "read_memory")]
    pub memory: Grid<Option<Cell>>,
    /// The cells whose disguises the player has seen through.
    pub found: BTreeSet<Pos>,
    /// For each wire, whether it has fired.
    pub fired: Vec<bool>,
    /// How many times the whole map has been revealed.
    pub(super) mapped: u32,
    /// The turns that have passed on this level.
    pub(super) clock: u32,
    /// What is yet to happen, by the turn on which it does.
    pub(super) pending: BTreeMap<u32, Vec<Task>>,
    /// Burning cells, each with the turns that it has left.
    #[serde(serialize_with = "write_pairs", deserialize_with = "read_pairs")]
    pub(super) fires: BTreeMap<Pos, i32>,
    /// Gas, and how much of it.
    #[serde(serialize_with = "write_pairs", deserialize_with = "read_pairs")]
    pub(super) gas: BTreeMap<Pos, (Id<Tile>, i32)>,
    /// Whether anything has moved or changed that could put an item or a guard out of reach.
    pub(super) is_disturbed: bool,
}

impl Floor {
    pub(super) fn new(level: Level) -> Floor {
        let content = level.content();
        let mut creatures: Vec<_> =
            level.monsters.iter().map(|&monster| Creature::new(content, monster)).collect();
        let mut things = Vec::new();
        for (id, item) in level.items.iter().enumerate() {
            let (origin, is_prop) = (Some((level.depth, id)), item.source == ItemSource::Prop);
            let thing = Thing { origin, is_prop, ..Thing::new(item.goods) };
            match level.carrier(id) {
                Some(carrier) => creatures[carrier].pack.push(thing),
                None => {
                    things.push((item.at, Thing { home: item.machine.map(|_| item.at), ..thing }))
                }
            }
        }
        let mut crowd = Crowd::default();
        for creature in creatures {
            crowd.add(creature);
        }
        Floor {
            things,
            crowd,
            sight: Sight::default(),
            memory: Grid::new(level.size(), None),
            found: BTreeSet::new(),
            fired: vec![false; level.wires.len()],
            mapped: 0,
            clock: 0,
            pending: BTreeMap::new(),
            fires: BTreeMap::new(),
            gas: BTreeMap::new(),
            is_disturbed: false,
            level,
        }
    }

    /// Whether anything is burning, drifting or about to happen.
    #[doc(hidden)]
    pub fn is_restless(&self) -> bool {
        !(self.pending.is_empty() && self.fires.is_empty() && self.gas.is_empty())
    }

    /// The uppermost tile of a cell, as the player takes it to be.
    pub fn top_tile(&self, pos: Pos) -> &Row<Tile> {
        &self.level.content()[self.seeming(pos, self.level.terrain.cell(pos).top())]
    }

    /// The tile that the player takes one at `pos` for.
    pub fn seeming(&self, pos: Pos, tile: Id<Tile>) -> Id<Tile> {
        Some(self.level.guise(tile))
            .filter(|&guise| guise == tile || !self.found.contains(&pos))
            .unwrap_or(tile)
    }

    /// The traits that the player takes a cell to have, if they have ever seen it.
    #[inline]
    pub(crate) fn known(&self, pos: Pos) -> Option<Traits> {
        let cell = match self.sight.has(pos) {
            true => *self.level.terrain.cell(pos),
            false => (*self.memory.get(pos)?)?,
        };
        let content = self.level.content();
        Some(match cell.traits().intersects(Traits::FIXTURE | Traits::TRAP) {
            true => cell.tiles().map(|tile| content[self.seeming(pos, tile)].traits).collect(),
            false => cell.traits(),
        })
    }

    /// Whether a cell passes for something that it is not.
    pub(crate) fn hides_something(&self, pos: Pos) -> bool {
        self.level.terrain.is_disguised(pos) && !self.found.contains(&pos)
    }

    /// The uppermost item in a cell.
    pub fn thing_at(&self, pos: Pos) -> Option<&Thing> {
        self.things.iter().rev().find(|(at, _)| *at == pos).map(|(_, thing)| thing)
    }

    /// The wires that have yet to fire.
    pub(crate) fn armed_wires(&self) -> impl Iterator<Item = &Wire> {
        self.level.wires.iter().zip(&self.fired).filter(|(_, fired)| !**fired).map(|(wire, _)| wire)
    }

    /// Whether one of those is set off at a cell.
    pub(crate) fn is_armed(&self, pos: Pos) -> bool {
        self.armed_wires().any(|wire| wire.trigger.cells().contains(&pos))
    }

    /// Sees through a cell's disguise, and names what was hidden.
    pub(super) fn unmask(&mut self, pos: Pos) -> String {
        let (content, mut name) = (self.level.content().clone(), String::new());
        self.found.insert(pos);
        for tile in self.level.terrain.cell(pos).tiles().map(|tile| &content[tile]) {
            if tile.disguise.is_some() {
                name = tile.name();
                self.level.terrain.put(pos, tile.found.as_slice(), Origin::Play);
            }
        }
        self.memory[pos] = Some(*self.level.terrain.cell(pos));
        self.sight.forget();
        name
    }

    /// Replaces a cell, and notes what that may have changed.
    pub(super) fn set(&mut self, pos: Pos, cell: Cell) {
        let old = *self.level.terrain.cell(pos);
        if old != cell {
            self.is_disturbed |= (old.traits() ^ cell.traits()).intersects(Traits::UNSAFE);
            self.sight.note_change(self.level.content(), &old, &cell);
            self.level.terrain.set(pos, cell);
            // The player is told when a zone's gate opens, wherever they are.
            let is_gate = |lock: &Lock| lock.zone.is_some() && lock.cells.contains(&pos);
            if (old.traits() - cell.traits()).contains(Traits::SOLID)
                && self.level.locks.iter().any(is_gate)
            {
                self.memory[pos] = self.memory[pos].and(Some(cell));
            }
        }
    }

    /// Whether all that a stored floor names is there.
    pub(crate) fn is_sound(&self) -> bool {
        let (size, inside) = (self.level.size(), self.level.terrain.interior());
        let is_sound = |it: &Creature| {
            it.body.is_sound(size)
                && it.monster.post.iter().chain([&it.monster.at]).all(|&pos| size.contains(pos))
                && it.pack.iter().all(Thing::is_sound)
                && it.monster.machine.is_none_or(|machine| machine < self.level.machines.len())
        };
        self.memory.size() == size
            && self.fired.len() == self.level.wires.len()
            && self.clock < u32::MAX / 2
            && self.things.iter().all(|(at, thing)| size.contains(*at) && thing.is_sound())
            && self.crowd.iter().all(is_sound)
            && self.fires.keys().chain(self.gas.keys()).all(|&pos| inside.contains(pos))
            && self.pending.iter().all(|(&turn, tasks)| {
                turn >= self.clock && tasks.iter().all(|task| task.is_sound(&self.level))
            })
    }
}

fn write_memory<S: Serializer>(memory: &Grid<Option<Cell>>, out: S) -> Result<S::Ok, S::Error> {
    Stacks::of(memory.size(), |pos| memory[pos]).serialize(out)
}

fn read_memory<'de, D: Deserializer<'de>>(input: D) -> Result<Grid<Option<Cell>>, D::Error> {
    let (stacks, content) =
        (Stacks::deserialize(input)?, Content::in_force().map_err(de::Error::custom)?);
    let size =
        Size::new(stacks.cells.first().map_or(0, Vec::len) as i32, stacks.cells.len() as i32);
    stacks.restore(&content, size).map_err(de::Error::custom)
}

// JSON has only strings for keys.
fn write_pairs<S: Serializer, T: Serialize>(
    map: &BTreeMap<Pos, T>,
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_seq(map)
}

fn read_pairs<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    input: D,
) -> Result<BTreeMap<Pos, T>, D::Error> {
    Ok(Vec::deserialize(input)?.into_iter().collect())
}
