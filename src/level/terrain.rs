//! The cells of a level, with one write path that keeps a mask for each trait up to date.

use crate::content::{Autogenerator, Content, Id, Lake, Layer, Room, Tile, Traits};
use crate::grid::{Grid, Mask, Pos, Rect, Run, Size};
use std::fmt;

const TRAITS: usize = Traits::all().bits().count_ones() as usize;

/// One cell: a tile in each layer that has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    layers: [Option<Id<Tile>>; 4],
    traits: Traits,
    origin: Origin,
}

/// The stage, and the row if there is one, that last changed a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Nothing has.
    Rock,
    /// A room, its hallway or its doorway.
    Room(Id<Room>),
    /// An opening that makes a loop.
    Loop,
    /// A door, secret or not.
    Door,
    /// A lake, or its wreath.
    Lake(Id<Lake>),
    /// The clean-up.
    CleanUp,
    /// A bridge over a lake.
    Bridge(Id<Lake>),
    /// Stairs, or the passage to them.
    Stairs,
    /// An autogenerator.
    Autogenerator(Id<Autogenerator>),
    /// Something that happened in the game.
    Play,
}

impl Cell {
    /// The tile in one layer. Every cell has ground.
    #[inline]
    pub fn tile(&self, layer: Layer) -> Option<Id<Tile>> {
        self.layers[layer as usize]
    }

    /// Its tiles, lowest first.
    pub fn tiles(&self) -> impl DoubleEndedIterator<Item = Id<Tile>> + use<> {
        self.layers.into_iter().flatten()
    }

    /// Whether the tile is in it.
    #[inline]
    pub fn has(&self, tile: Id<Tile>) -> bool {
        self.layers.contains(&Some(tile))
    }

    /// The traits of all its tiles.
    #[inline]
    pub fn traits(&self) -> Traits {
        self.traits
    }

    /// What last changed it.
    pub fn origin(&self) -> Origin {
        self.origin
    }
}

/// What a write does to any cell.
struct Stroke {
    /// For each layer: none to keep it, or its new content.
    layers: [Option<Option<Id<Tile>>>; 4],
    origin: Origin,
}

/// A map of cells.
#[derive(Clone)]
pub struct Terrain {
    content: Content,
    cells: Grid<Cell>,
    masks: [Mask; TRAITS],
}

impl Terrain {
    /// A map of one ground tile.
    pub(crate) fn new(content: &Content, size: Size, ground: Id<Tile>) -> Terrain {
        let traits = content[ground].traits;
        let cell = Cell { layers: [Some(ground), None, None, None], traits, origin: Origin::Rock };
        let masks = std::array::from_fn(|bit| match traits.bits() >> bit & 1 {
            0 => Mask::new(size),
            _ => !Mask::new(size),
        });
        Terrain { content: content.clone(), cells: Grid::new(size, cell), masks }
    }

    /// The tables that its tiles come from.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// Its width and height.
    #[inline]
    pub fn size(&self) -> Size {
        self.cells.size()
    }

    /// All but the border.
    pub fn interior(&self) -> Rect {
        self.size().rect().grown(-1)
    }

    /// One cell.
    ///
    /// # Panics
    /// If the cell is off the map.
    #[inline]
    pub fn cell(&self, pos: Pos) -> &Cell {
        self.cells.get(pos).expect("the cell is on the map")
    }

    /// Whether a cell has any of `traits`. Off the map, all is solid and opaque.
    #[inline]
    pub fn is(&self, pos: Pos, traits: Traits) -> bool {
        self.traits(pos).intersects(traits)
    }

    /// The traits of a cell. Off the map, all is solid and opaque.
    #[inline]
    pub fn traits(&self, pos: Pos) -> Traits {
        self.cells.get(pos).map_or(Traits::SOLID | Traits::OPAQUE, |cell| cell.traits)
    }

    /// The cells that have one trait.
    #[inline]
    pub fn mask(&self, one: Traits) -> &Mask {
        debug_assert!(one.bits().is_power_of_two());
        &self.masks[one.bits().trailing_zeros() as usize]
    }

    /// The cells that have any of `traits`.
    pub fn having(&self, traits: Traits) -> Mask {
        let mut masks = bits(traits).map(|bit| &self.masks[bit]);
        let first = masks.next().map_or_else(|| Mask::new(self.size()), Mask::clone);
        masks.fold(first, |all, mask| all | mask)
    }

    /// The cells that have none of `traits`.
    pub fn lacking(&self, traits: Traits) -> Mask {
        !self.having(traits)
    }

    /// As [`Terrain::lacking`], cropped to a rectangle.
    pub(crate) fn lacking_in(&self, rect: Rect, traits: Traits) -> Mask {
        let mut part = Mask::of_rect(rect.size(), self.size().rect().moved(-rect.min));
        bits(traits).for_each(|bit| part.erase(&self.masks[bit], -rect.min));
        part
    }

    /// The cells that hold a tile.
    pub fn holding(&self, tile: Id<Tile>) -> Mask {
        let everywhere = !Mask::new(self.size());
        let likely =
            bits(self.content[tile].traits).fold(everywhere, |all, bit| all & &self.masks[bit]);
        Mask::of(self.size(), likely.cells().filter(|&pos| self.cells[pos].has(tile)))
    }

    /// Lays tiles on one cell, in order. Ground clears the liquid and surface that were there, and
    /// liquid clears the surface.
    pub(crate) fn put(&mut self, pos: Pos, tiles: &[Id<Tile>], origin: Origin) {
        self.write(std::iter::once(pos.into()), &self.stroke(tiles, origin));
    }

    /// As [`Terrain::put`], on every cell of `shape` with its top left corner at `at`.
    pub(crate) fn paint(&mut self, shape: &Mask, at: Pos, tiles: &[Id<Tile>], origin: Origin) {
        let runs = shape.runs().map(|run| Run { start: run.start + at, ..run });
        self.write(runs, &self.stroke(tiles, origin));
    }

    fn stroke(&self, tiles: &[Id<Tile>], origin: Origin) -> Stroke {
        let mut layers = [None; 4];
        for &tile in tiles {
            let layer = self.content[tile].layer as usize;
            layers[layer.min(Layer::Gas as usize)..Layer::Gas as usize].fill(Some(None));
            layers[layer] = Some(Some(tile));
        }
        Stroke { layers, origin }
    }

    #[inline]
    fn write(&mut self, runs: impl Iterator<Item = Run>, stroke: &Stroke) {
        let Terrain { content, cells, masks } = self;
        let apply = |old: [Option<Id<Tile>>; 4]| {
            let layers = [0, 1, 2, 3].map(|at| stroke.layers[at].unwrap_or(old[at]));
            let traits = layers.iter().flatten().map(|&tile| content[tile].traits).collect();
            Cell { layers, traits, origin: stroke.origin }
        };
        // Most cells under one stroke are alike, so the last result is kept.
        let mut last: Option<([Option<Id<Tile>>; 4], Cell)> = None;
        for Run { mut start, len } in runs {
            let mut rest = cells.run_mut(Run { start, len });
            while let Some(&old) = rest.first() {
                let new = match last {
                    Some((layers, new)) if layers == old.layers => new,
                    _ => last.insert((old.layers, apply(old.layers))).1,
                };
                let mut len = 0;
                for cell in rest.iter_mut().take_while(|cell| cell.layers == old.layers) {
                    (*cell, len) = (new, len + 1);
                }
                bits(old.traits ^ new.traits).for_each(|bit| masks[bit].toggle(Run { start, len }));
                start.x += len;
                rest = &mut rest[len as usize..];
            }
        }
    }
}

/// The places of the set bits.
#[inline]
fn bits(traits: Traits) -> impl Iterator<Item = usize> {
    let mut left = traits.bits();
    std::iter::from_fn(move || {
        let bit = (left != 0).then(|| left.trailing_zeros() as usize);
        left &= left.wrapping_sub(1);
        bit
    })
}

impl PartialEq for Terrain {
    fn eq(&self, other: &Terrain) -> bool {
        self.content.digest() == other.content.digest() && self.cells == other.cells
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.mask(Traits::SOLID).fmt(f)
    }
}
