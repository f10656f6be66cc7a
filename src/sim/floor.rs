//! One level as it is being played, with what the player knows of it.

use crate::content::{Row, Tile, Traits};
use crate::grid::{Grid, Mask, Pos, Rect};
use crate::level::{Cell, Level, Origin};
use crate::rules;

/// A level in play.
pub struct Floor {
    /// The level as it now is.
    pub level: Level,
    /// What the player sees now.
    pub in_view: Mask,
    /// Each cell as the player last saw it.
    pub memory: Grid<Option<Cell>>,
    /// The cells whose disguises the player has seen through.
    pub found: Mask,
}

impl Floor {
    pub(super) fn new(level: Level) -> Floor {
        let size = level.size();
        Floor {
            level,
            in_view: Mask::new(size),
            memory: Grid::new(size, None),
            found: Mask::new(size),
        }
    }

    /// The cells that the player has seen.
    pub fn known(&self) -> Mask {
        let size = self.level.size();
        Mask::of(size, size.rect().cells().filter(|&pos| self.memory[pos].is_some()))
    }

    /// The uppermost tile of a cell, as the player takes it to be.
    pub fn top_tile(&self, pos: Pos) -> &Row<Tile> {
        let content = self.level.content();
        let tile = self.level.terrain.cell(pos).tiles().next_back().expect("every cell has ground");
        &content[content[tile].disguise.filter(|_| !self.found.has(pos)).unwrap_or(tile)]
    }

    pub(super) fn look_from(&mut self, eye: Pos) {
        let sight = self.level.content().player.sight.at(self.level.depth);
        self.in_view = rules::view(&self.level.terrain, eye, sight);
        for pos in self.in_view.cells() {
            self.memory[pos] = Some(*self.level.terrain.cell(pos));
        }
    }

    pub(super) fn hides_something(&self, pos: Pos) -> bool {
        let content = self.level.content();
        !self.found.has(pos)
            && self.level.terrain.cell(pos).tiles().any(|tile| content[tile].disguise.is_some())
    }

    /// Sees through a cell's disguise, and names what was hidden.
    pub(super) fn find(&mut self, pos: Pos) -> String {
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

    /// Moves any monster at `from` to `to`, with what it carries.
    pub(super) fn swap_monster(&mut self, from: Pos, to: Pos) {
        for monster in self.level.monsters.iter_mut().filter(|monster| monster.at == from) {
            monster.at = to;
            let carried = self
                .level
                .items
                .iter_mut()
                .filter(|item| item.source == crate::level::ItemSource::Carried);
            carried.filter(|item| item.at == from).for_each(|item| item.at = to);
        }
    }

    /// Moves any monster at `pos` to the nearest free cell.
    pub(super) fn make_room(&mut self, pos: Pos) {
        let level = &self.level;
        let is_free = |&pos: &Pos| {
            !level.terrain.is(pos, Traits::UNSAFE)
                && level.monsters.iter().all(|monster| monster.at != pos)
        };
        let mut near = (1..level.size().width).flat_map(|radius| Rect::ring(pos, radius));
        if let Some(free) = near.find(is_free) {
            self.swap_monster(pos, free);
        }
    }
}
