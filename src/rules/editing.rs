//! The terrain, as a game with its own rules asks about it and changes it.

use super::fire_reach;
use crate::content::{Id, Layer, Tile, Traits};
use crate::grid::Pos;
use crate::level::{Cell, Level};

impl Cell {
    /// Whether someone on foot can stand in it: it is not solid, deep, a pit or harmful. A door, stairs
    /// and a trap are all walkable.
    #[inline]
    pub fn is_walkable(&self) -> bool {
        !self.traits().intersects(Traits::NO_FOOTING.difference(Traits::TRAP))
    }

    /// Whether sight passes through it.
    #[inline]
    pub fn is_transparent(&self) -> bool {
        !self.traits().contains(Traits::OPAQUE)
    }
}

impl Level {
    /// Lays a tile in its layer. Ground clears the liquid and the surface that were there, and liquid
    /// clears the surface. `proof::prove` says whether the level still keeps its
    /// guarantees.
    ///
    /// # Panics
    /// If the cell is off the map.
    pub fn lay(&mut self, pos: Pos, tile: Id<Tile>) {
        let cell = self.terrain.cell(pos).with(self.content(), tile);
        self.terrain.set(pos, cell);
    }

    /// Takes the tile out of one layer. For the ground, that lays the profile's floor.
    ///
    /// # Panics
    /// If the cell is off the map.
    pub fn clear(&mut self, pos: Pos, layer: Layer) {
        if layer == Layer::Ground {
            self.lay(pos, self.content()[self.profile].tiles.floor);
        } else {
            let cell = self.terrain.cell(pos).without(self.content(), layer);
            self.terrain.set(pos, cell);
        }
    }

    /// The cells that a fire which is lit at `sparks` is sure to burn. Puzzles count on just these.
    pub fn sure_to_burn(&self, sparks: &[Pos]) -> Vec<Pos> {
        fire_reach((&self.terrain).into(), sparks).must_burn.list()
    }
}
