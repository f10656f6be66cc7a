//! Going through the cells of a mask, in reading order.

use super::lanes::occupied;
use super::{Mask, Pos, Strip};

impl Mask {
    /// The cells that pass a test.
    #[inline]
    #[doc(hidden)]
    pub fn filter(&self, mut test: impl FnMut(Pos) -> bool) -> Mask {
        let mut kept = self.like([]);
        for strip in self.strips() {
            let bit = |pos: Pos| u32::from(test(pos)) << (pos.x & 31);
            kept.toggle(Strip { bits: strip.cells().map(bit).sum(), ..strip });
        }
        kept
    }

    /// The first cell in reading order.
    #[doc(hidden)]
    pub fn first(&self) -> Option<Pos> {
        self.strips().next()?.first()
    }

    /// The cells, in reading order.
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = Pos> + '_ {
        let (mut strips, mut strip) = (self.strips(), Strip { origin: Pos::ZERO, bits: 0 });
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
        self.cells().for_each(|pos| cells.push(pos));
        cells
    }

    /// The cells as strips, in reading order.
    #[inline]
    pub(crate) fn strips(&self) -> impl Iterator<Item = Strip> + '_ {
        self.occupied().map(|(at, bits)| Strip { origin: self.pos_of(at, 0), bits })
    }

    /// Each word that has a cell, with its place.
    #[inline]
    pub(super) fn occupied(&self) -> impl Iterator<Item = (usize, u32)> + '_ {
        occupied(self.words())
    }
}
