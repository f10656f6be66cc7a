//! The stored form of a map's tiles.

use crate::content::{Content, Id, InputError, Layer, Tile};
use crate::grid::{Grid, Pos, Size};
use crate::level::Cell;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::collections::BTreeMap;
use std::fmt::Display;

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
    pub fn of(size: Size, cell_at: impl Fn(Pos) -> Option<Cell>) -> Stacks {
        let mut stacks = Vec::new();
        let mut places = BTreeMap::new();
        let mut place_of = |cell: Option<Cell>| {
            *places.entry(cell.map(|cell| cell.layers).unwrap_or_default()).or_insert_with(|| {
                stacks.push(cell.map(|cell| cell.stack()).unwrap_or_default());
                stacks.len() as u32 - 1
            })
        };
        let mut cells = Vec::new();
        for y in 0..size.height {
            let mut row = Vec::with_capacity(size.width as usize);
            let mut before = None;
            for x in 0..size.width {
                let cell = cell_at(Pos::new(x, y));
                // Most cells are like the one before, and need no search.
                let place = match row.last() {
                    Some(&place) if cell == before => place,
                    _ => place_of(cell),
                };
                row.push(place);
                before = cell;
            }
            cells.push(row);
        }
        Stacks { stacks, cells }
    }

    /// The cells again, if the rows are of this size.
    pub fn restore(&self, content: &Content, size: Size) -> Result<Grid<Option<Cell>>, InputError> {
        let is_full = |row: &Vec<u32>| row.len() == size.width as usize;
        if self.cells.len() != size.height as usize || !self.cells.iter().all(is_full) {
            let mend = "give it `height` rows of `width` numbers";
            return Err(InputError::new(format!("`cells` is not {size}"), mend));
        }
        let stacks = self.stacks.iter().map(|stack| Cell::of_stack(content, stack));
        let stacks = stacks.collect::<Result<Vec<_>, _>>()?;
        let place_at = |pos: Pos| self.cells[pos.y as usize][pos.x as usize] as usize;
        if let Some(pos) = size.rect().cells().find(|&pos| place_at(pos) >= stacks.len()) {
            let cause = format!("the cell at {pos} names no stack");
            return Err(InputError::new(cause, "give it a place in `stacks`, from 0"));
        }
        Ok(Grid::from_fn(size, |pos| stacks[place_at(pos)]))
    }
}

impl Cell {
    fn stack(&self) -> Stack {
        Layer::ALL.into_iter().filter_map(|layer| Some((layer, self.tile(layer)?))).collect()
    }

    /// None if the stack has no ground.
    fn of_stack(content: &Content, stack: &Stack) -> Result<Option<Cell>, InputError> {
        for (&layer, &tile) in stack {
            let tile = &content[tile];
            if tile.layer != layer {
                let cause = format!("tile `{}` is in the {} layer", tile.key(), layer.word());
                let mend = format!("it belongs in the {} layer", tile.layer.word());
                return Err(InputError::new(cause, mend));
            }
        }
        let tiles: Vec<_> = stack.values().copied().collect();
        Ok(stack.contains_key(&Layer::Ground).then(|| Cell::of(content, &tiles)))
    }
}

pub(super) fn no_ground(cell: impl Display) -> InputError {
    InputError::new(format!("{cell} has no ground"), "give its stack a `ground` tile")
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.stack().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Cell {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Cell, D::Error> {
        let content = Content::in_force().map_err(de::Error::custom)?;
        let stack = Stack::deserialize(deserializer)?;
        let cell = Cell::of_stack(&content, &stack).map_err(de::Error::custom)?;
        cell.ok_or_else(|| de::Error::custom(no_ground("a cell")))
    }
}
