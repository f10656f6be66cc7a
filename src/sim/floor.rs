//! One level as it is being played, with what the player knows of it.

use super::wires::Task;
use crate::content::{Id, Row, Tile, Traits};
use crate::grid::{Grid, Mask, Pos};
use crate::level::{Cell, Goods, ItemSource, Level, Origin};
use crate::rules;
use std::collections::BTreeMap;

/// A level in play.
pub struct Floor {
    /// The level as it now is; but its list of items stays as it started.
    pub level: Level,
    /// The items that lie about now.
    pub things: Vec<(Pos, Thing)>,
    /// What the player sees now.
    pub in_view: Mask,
    /// Each cell as the player last saw it.
    pub memory: Grid<Option<Cell>>,
    /// The cells whose disguises the player has seen through.
    pub found: Mask,
    /// For each wire, whether it has fired.
    pub fired: Vec<bool>,
    /// The turns that have passed on this level.
    pub(super) clock: u32,
    /// What is yet to happen, by the turn on which it does.
    pub(super) pending: BTreeMap<u32, Vec<Task>>,
    /// Burning cells, each with the turns that it has left.
    pub(super) fires: BTreeMap<Pos, i32>,
    /// Gas, and how much of it.
    pub(super) gas: BTreeMap<Pos, (Id<Tile>, i32)>,
    /// Whether anything has moved or changed that could put an item out of reach.
    pub(super) is_disturbed: bool,
}

/// An item in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thing {
    /// What it is.
    pub goods: Goods,
    /// The depth that it comes from, and its id there.
    pub id: (u8, usize),
    /// The cell in which a machine held it.
    pub home: Option<Pos>,
}

impl Floor {
    pub(super) fn new(level: Level) -> Floor {
        let loose =
            level.items.iter().enumerate().filter(|(_, item)| item.source != ItemSource::Carried);
        let things = loose.map(|(id, item)| {
            (
                item.at,
                Thing {
                    goods: item.goods,
                    id: (level.depth, id),
                    home: item.machine.map(|_| item.at),
                },
            )
        });
        let (size, (pending, fires, gas)) = (level.size(), Default::default());
        Floor {
            things: things.collect(),
            in_view: Mask::new(size),
            memory: Grid::new(size, None),
            found: Mask::new(size),
            fired: vec![false; level.wires.len()],
            clock: 0,
            pending,
            fires,
            gas,
            is_disturbed: false,
            level,
        }
    }

    /// Whether anything is burning, drifting or about to happen.
    pub fn is_restless(&self) -> bool {
        !(self.pending.is_empty() && self.fires.is_empty() && self.gas.is_empty())
    }

    /// The uppermost tile of a cell, as the player takes it to be.
    pub fn top_tile(&self, pos: Pos) -> &Row<Tile> {
        let content = self.level.content();
        let tile = self.level.terrain.cell(pos).top();
        &content[content[tile].disguise.filter(|_| !self.found.has(pos)).unwrap_or(tile)]
    }

    /// Whether a cell passes for something that it is not.
    pub fn hides_something(&self, pos: Pos) -> bool {
        !self.found.has(pos) && self.level.terrain.is_disguised(pos)
    }

    /// The uppermost item in a cell.
    pub fn thing_at(&self, pos: Pos) -> Option<&Thing> {
        self.things.iter().rev().find(|(at, _)| *at == pos).map(|(_, thing)| thing)
    }

    pub(super) fn look_from(&mut self, eye: Pos, sight: i32) {
        self.in_view = rules::view(&self.level.terrain, eye, sight);
        for pos in self.in_view.cells() {
            let cell = *self.level.terrain.cell(pos);
            self.memory[pos] = Some(cell.without(self.level.content(), crate::content::Layer::Gas));
        }
    }

    /// Sees through a cell's disguise, and names what was hidden.
    pub(super) fn unmask(&mut self, pos: Pos) -> String {
        let content = self.level.content().clone();
        let mut name = String::new();
        self.found.insert(pos);
        for tile in self.level.terrain.cell(pos).tiles().map(|tile| &content[tile]) {
            if tile.disguise.is_some() {
                name = tile.name();
                self.level.terrain.put(pos, tile.found.as_slice(), Origin::Play);
            }
        }
        name
    }

    /// Replaces a cell, and notes if that changes where one can walk.
    pub(super) fn set(&mut self, pos: Pos, cell: Cell) {
        self.is_disturbed |=
            (self.level.terrain.traits(pos) ^ cell.traits()).intersects(Traits::UNSAFE);
        self.level.terrain.set(pos, cell);
    }

    /// Moves any waking monster at `from` to `to`.
    pub(super) fn move_monster(&mut self, from: Pos, to: Pos) {
        let monsters = self.level.monsters.iter_mut();
        monsters
            .filter(|monster| monster.at == from && !monster.dormant)
            .for_each(|monster| monster.at = to);
    }
}
