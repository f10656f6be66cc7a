//! The cells of a level, with one write path that keeps a mask for each trait up to date.

use super::cell::{Cell, Layers, Origin, Stroke};
use crate::content::{Content, Id, Layer, Property, Tile, Traits};
use crate::grid::{Grid, Mask, Pos, Rect, Size, Strip};
use std::fmt;

const TRAITS: usize = Traits::all().bits().count_ones() as usize;

/// Traits that are so often asked for together that the cells with any of them have a mask too.
const COMMON: Traits = Traits::UNSAFE.difference(Traits::FRAIL);

/// A map of cells.
#[derive(Clone)]
pub struct Terrain {
    content: Content,
    cells: Grid<Cell>,
    /// One for each trait, and then one for [`COMMON`].
    masks: [Mask; TRAITS + 1],
    every_cell: Mask,
    /// While it is kept: cells that were alike, and what they were, for each write.
    journal: Option<Vec<(Strip, Cell)>>,
}

impl Terrain {
    /// A map of one ground tile.
    pub(crate) fn new(content: &Content, size: Size, ground: Id<Tile>) -> Terrain {
        let traits = content[ground].traits;
        let cell = Cell { layers: Layers::of(ground, Layer::Ground), traits, origin: Origin::Rock };
        let every_cell = !Mask::new(size);
        let masks = std::array::from_fn(|bit| match masks_holding(traits) >> bit & 1 {
            0 => Mask::new(size),
            _ => every_cell.clone(),
        });
        Terrain {
            content: content.clone(),
            cells: Grid::new(size, cell),
            masks,
            every_cell,
            journal: None,
        }
    }

    /// The tables that its tiles come from.
    pub(crate) fn content(&self) -> &Content {
        &self.content
    }

    /// Its width and height.
    #[inline]
    pub fn size(&self) -> Size {
        self.cells.size()
    }

    /// All but the border.
    pub(crate) fn interior(&self) -> Rect {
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

    /// The rows of cells, top first.
    pub fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.rows()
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

    /// Whether any tile of a cell has a property.
    pub(crate) fn has_property(&self, pos: Pos, property: Property) -> bool {
        self.cell(pos).tiles().any(|tile| self.content[tile].is(property))
    }

    /// Whether any tile of a cell passes for another until it is found.
    pub(crate) fn is_disguised(&self, pos: Pos) -> bool {
        self.cell(pos).tiles().any(|tile| self.content[tile].disguise.is_some())
    }

    /// The cells that have one trait. For several, see [`Terrain::having`].
    #[inline]
    pub fn mask(&self, one: Traits) -> &Mask {
        debug_assert!(one.bits().is_power_of_two());
        &self.masks[one.bits().trailing_zeros() as usize]
    }

    /// The cells that have any of `traits`.
    pub fn having(&self, traits: Traits) -> Mask {
        let mut masks = self.masks_of(traits);
        match (masks.next(), masks.next()) {
            (Some(first), Some(second)) => masks.fold(first | second, |all, mask| all | mask),
            (first, _) => first.map_or_else(|| Mask::new(self.size()), Mask::clone),
        }
    }

    /// The cells that have none of `traits`.
    pub fn lacking(&self, traits: Traits) -> Mask {
        let mut masks = self.masks_of(traits);
        let Some(first) = masks.next() else { return self.every_cell.clone() };
        masks.fold(&self.every_cell - first, |rest, mask| rest - mask)
    }

    /// The fewest masks that together hold the cells with any of `traits`.
    #[inline]
    fn masks_of(&self, traits: Traits) -> impl Iterator<Item = &Mask> {
        let common = traits.contains(COMMON);
        let rest = if common { traits - COMMON } else { traits };
        bits(u64::from(rest.bits()) | u64::from(common) << TRAITS).map(|bit| &self.masks[bit])
    }

    /// A part of the map, for work whose cost must not grow with the whole.
    pub(crate) fn view(&self, window: Rect) -> View<'_> {
        View { terrain: self, window: window.within(self.size().rect()) }
    }

    /// As [`Terrain::lacking`], cropped to a rectangle.
    pub(crate) fn lacking_in(&self, rect: Rect, traits: Traits) -> Mask {
        let mut part = Mask::of_rect(rect.size(), self.size().rect().moved(-rect.min));
        for mask in self.masks_of(traits) {
            part.erase(mask, -rect.min);
        }
        part
    }

    /// The cells that hold a tile.
    pub(crate) fn holding(&self, tile: Id<Tile>) -> Mask {
        let Tile { traits, layer, .. } = *self.content[tile];
        let masks = bits(traits.bits().into()).map(|bit| &self.masks[bit]);
        let likely = masks.fold(self.every_cell.clone(), |all, mask| all & mask);
        likely.filter(|pos| self.cells[pos].tile(layer) == Some(tile))
    }

    /// Lays tiles on one cell, in order. Ground clears the liquid and surface that were there, and
    /// liquid clears the surface.
    pub(crate) fn put(&mut self, pos: Pos, tiles: &[Id<Tile>], origin: Origin) {
        self.write(std::iter::once(pos.into()), &Stroke::new(&self.content, tiles, origin));
    }

    /// Replaces a cell whole.
    pub(crate) fn set(&mut self, pos: Pos, cell: Cell) {
        self.restore(pos.into(), cell);
    }

    /// A moment to roll back to. Writes are journalled from now until [`Terrain::commit`].
    pub(crate) fn checkpoint(&mut self) -> usize {
        self.journal.get_or_insert_with(|| Vec::with_capacity(128)).len()
    }

    /// Undoes every write since a checkpoint.
    pub(crate) fn roll_back(&mut self, checkpoint: usize) {
        let mut journal = self.journal.take().unwrap_or_default();
        for (strip, old) in journal.drain(checkpoint..).rev() {
            self.restore(strip, old);
        }
        self.journal = Some(journal);
    }

    /// Forgets all checkpoints.
    pub(crate) fn commit(&mut self) {
        self.journal = None;
    }

    fn restore(&mut self, strip: Strip, cell: Cell) {
        self.write(
            std::iter::once(strip),
            &Stroke { kept: 0, laid: cell.layers, origin: cell.origin },
        );
    }

    /// As [`Terrain::put`], on every cell of `shape` with its top left corner at `at`.
    pub(crate) fn paint(&mut self, shape: &Mask, at: Pos, tiles: &[Id<Tile>], origin: Origin) {
        self.write(
            shape.strips().map(|strip| strip.moved(at)),
            &Stroke::new(&self.content, tiles, origin),
        );
    }

    #[inline]
    fn write(&mut self, strips: impl Iterator<Item = Strip>, stroke: &Stroke) {
        let Terrain { content, cells, masks, journal, .. } = self;
        // Most cells under one stroke are alike, so the last result is kept.
        let mut last: Option<(Layers, Cell, u64)> = None;
        for mut strip in strips {
            while let Some(old) = strip.first().map(|pos| cells[pos]) {
                let (_, new, changed) = match last {
                    Some(last) if last.0 == old.layers => last,
                    _ => {
                        let new = stroke.over(old.layers, content);
                        let changed = masks_holding(old.traits) ^ masks_holding(new.traits);
                        *last.insert((old.layers, new, changed))
                    }
                };
                let [alike, rest] = cells.replace(strip, |cell| cell.layers == old.layers, new);
                Mask::toggle_each(masks, changed, alike);
                if let Some(journal) = journal {
                    journal.push((alike, old));
                }
                strip = rest;
            }
        }
    }
}

/// A window on a map. Its masks keep the map's positions.
#[derive(Clone, Copy)]
pub struct View<'a> {
    terrain: &'a Terrain,
    window: Rect,
}

impl<'a> From<&'a Terrain> for View<'a> {
    fn from(terrain: &'a Terrain) -> View<'a> {
        terrain.view(terrain.size().rect())
    }
}

impl<'a> View<'a> {
    /// The whole map that it is a window on.
    pub fn terrain(self) -> &'a Terrain {
        self.terrain
    }

    /// The cells that have any of `traits`.
    pub fn having(self, traits: Traits) -> Mask {
        if self.is_whole() {
            return self.terrain.having(traits);
        }
        let mut all = Mask::over(self.window);
        for mask in self.terrain.masks_of(traits) {
            all.absorb(mask);
        }
        all
    }

    /// The cells that have none of `traits`.
    pub fn lacking(self, traits: Traits) -> Mask {
        if self.is_whole() { self.terrain.lacking(traits) } else { !self.having(traits) }
    }

    fn is_whole(self) -> bool {
        self.window == self.terrain.size().rect()
    }
}

/// A bit for each of a map's masks that holds a cell with these traits.
#[inline]
fn masks_holding(traits: Traits) -> u64 {
    u64::from(traits.bits()) | u64::from(traits.intersects(COMMON)) << TRAITS
}

/// The places of the set bits.
#[inline]
fn bits(mut left: u64) -> impl Iterator<Item = usize> {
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
