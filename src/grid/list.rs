//! Going through the cells of a mask, in reading order.

use super::lanes::occupied;
use super::{Mask, Pos, Strip};

impl Mask {
    /// The cells that pass a test.
    #[inline]
    pub fn filter(&self, mut test: impl FnMut(Pos) -> bool) -> Mask {
        let mut kept = self.like([]);
        for strip in self.strips() {
            let mut bits = 0;
            for pos in strip.cells() {
                bits |= u32::from(test(pos)) << (pos.x & 31);
            }
            kept.toggle(Strip { bits, ..strip });
        }
        kept
    }

    /// The first cell in reading order.
    pub fn first(&self) -> Option<Pos> {
        self.strips().next()?.first()
    }

    /// The cell nearest to another, as the crow flies; the first in reading order, of equals.
    pub(crate) fn nearest(&self, to: Pos) -> Option<Pos> {
        self.cells().min_by_key(|pos| pos.distance_squared(to))
    }

    /// The cells, in reading order.
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = Pos> + '_ {
        // `flat_map` would say the same, but makes slower `for` loops.
        let mut strips = self.strips();
        let mut strip = Strip { origin: Pos::ZERO, bits: 0 };
        std::iter::from_fn(move || {
            if strip.bits == 0 {
                strip = strips.next()?;
            }
            strip.pop()
        })
    }

    /// As [`Mask::cells`], in a list.
    pub(crate) fn list(&self) -> Vec<Pos> {
        let mut cells = Vec::with_capacity(128);
        for pos in self.cells() {
            cells.push(pos);
        }
        cells
    }

    /// The cells as strips, in reading order.
    #[inline]
    pub(crate) fn strips(&self) -> impl Iterator<Item = Strip> + '_ {
        self.occupied().map(|(at, bits)| Strip { origin: self.pos_of(at, 0), bits })
    }

    /// Each word that has a cell, with its index.
    #[inline]
    pub(super) fn occupied(&self) -> impl Iterator<Item = (usize, u32)> + '_ {
        occupied(self.words())
    }
}
