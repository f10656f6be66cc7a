//! A value for every cell.

use super::lanes::{LANES, Lanes, update};
use super::{Pos, Size, Span, Strip};
use std::ops::{Index, IndexMut};

/// A value for every cell, indexed by [`Pos`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    size: Size,
    values: Vec<T>,
}

impl<T> Grid<T> {
    /// A grid with `value` everywhere.
    pub(crate) fn new(size: Size, value: T) -> Grid<T>
    where
        T: Clone,
    {
        // Copying what is there goes many bytes at a time, whatever the fields of a value.
        let mut values = Vec::with_capacity(size.area());
        values.resize(size.area().min(16), value);
        while values.len() < size.area() {
            values.extend_from_within(..values.len().min(size.area() - values.len()));
        }
        Grid { size, values }
    }

    /// A grid of what `value` gives for each cell.
    pub(crate) fn from_fn(size: Size, value: impl FnMut(Pos) -> T) -> Grid<T> {
        let mut values = Vec::with_capacity(size.area());
        values.extend(size.rect().cells().map(value));
        Grid { size, values }
    }

    /// The grid's width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The value of a cell, if the grid has that cell.
    #[inline]
    pub fn get(&self, pos: Pos) -> Option<&T> {
        self.size.contains(pos).then(|| &self[pos])
    }

    /// As [`Grid::get`], to change the value.
    #[inline]
    pub(crate) fn get_mut(&mut self, pos: Pos) -> Option<&mut T> {
        self.size.contains(pos).then(|| &mut self[pos])
    }

    /// The rows, top first.
    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.values.chunks(self.size.width.max(1) as usize)
    }

    /// The values under a span of cells.
    #[inline]
    pub(crate) fn span_mut(&mut self, span: Span) -> &mut [T] {
        let start = self.offset(span.start);
        &mut self.values[start..start + span.len as usize]
    }

    /// Sets each cell of a strip that passes `test` to `value`. Gives those cells, and the rest.
    #[inline]
    pub(crate) fn replace(
        &mut self,
        strip: Strip,
        test: impl Fn(&T) -> bool,
        value: T,
    ) -> [Strip; 2]
    where
        T: Copy,
    {
        let start = strip.origin.y * self.size.width + strip.origin.x;
        let mut left = strip.bits;
        let mut rest = 0;
        while left != 0 {
            let x = left.trailing_zeros();
            let cell = &mut self.values[(start + x as i32) as usize];
            if test(cell) {
                *cell = value;
            } else {
                rest |= 1 << x;
            }
            // Clears the lowest set bit.
            left &= left - 1;
        }
        [strip.bits ^ rest, rest].map(|bits| Strip { bits, ..strip })
    }

    #[inline]
    fn offset(&self, pos: Pos) -> usize {
        debug_assert!(self.size.contains(pos), "{pos} is outside {}", self.size);
        (pos.y * self.size.width + pos.x) as usize
    }
}

impl<T> Index<Pos> for Grid<T> {
    type Output = T;
    #[inline]
    fn index(&self, pos: Pos) -> &T {
        &self.values[self.offset(pos)]
    }
}

impl<T> IndexMut<Pos> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, pos: Pos) -> &mut T {
        let offset = self.offset(pos);
        &mut self.values[offset]
    }
}

impl Grid<u32> {
    /// Sets the cells of a strip that starts on the grid.
    #[inline]
    pub(super) fn fill(&mut self, strip: Strip, value: u32) {
        let start = self.offset(strip.origin);
        let Some(values) = self.values[start..].first_chunk_mut::<32>() else {
            for pos in strip.cells() {
                self[pos] = value;
            }
            return;
        };
        // Every cell is written, whether it changes or not, which takes no branch.
        let first_bits = Lanes::from(std::array::from_fn::<_, LANES, _>(|lane| 1_u32 << lane));
        update(values, |at, old| {
            let own_bits = first_bits << at as u32;
            let is_in = (Lanes::splat(strip.bits) & own_bits).simd_eq(own_bits);
            is_in & Lanes::splat(value) | !is_in & old
        });
    }
}
