//! Pieces of one row, as masks give them out.

use super::{Pos, Rect, Size};

/// Cells side by side in one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The leftmost cell.
    pub start: Pos,
    /// How many cells.
    pub len: i32,
}

impl Span {
    /// The same cells, as a rectangle.
    pub fn rect(self) -> Rect {
        Rect::new(self.start, Size::new(self.len, 1))
    }
}

/// Any of the 32 cells in a row from `origin`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strip {
    pub(super) origin: Pos,
    pub(super) bits: u32,
}

impl From<Pos> for Strip {
    fn from(origin: Pos) -> Strip {
        Strip { origin, bits: 1 }
    }
}

impl Strip {
    /// The same cells, `offset` away.
    #[inline]
    pub fn moved(self, offset: Pos) -> Strip {
        Strip { origin: self.origin + offset, ..self }
    }

    /// The same cells, as two strips that each start a word.
    #[inline]
    pub(super) fn aligned(self) -> [Strip; 2] {
        let Pos { x, y } = self.origin;
        let bits = u64::from(self.bits) << (x & 31);
        let low = Strip { origin: Pos::new(x & !31, y), bits: bits as u32 };
        let high = Strip { origin: Pos::new((x & !31) + 32, y), bits: (bits >> 32) as u32 };
        [low, high]
    }

    /// Its leftmost cell.
    #[inline]
    pub fn first(self) -> Option<Pos> {
        self.cells().next()
    }

    /// Its cells, from the left.
    #[inline]
    pub fn cells(mut self) -> impl Iterator<Item = Pos> {
        std::iter::from_fn(move || self.pop())
    }

    /// Takes away its leftmost cell.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<Pos> {
        if self.bits == 0 {
            return None;
        }
        let x = self.bits.trailing_zeros() as i32;
        // Clears the lowest set bit.
        self.bits &= self.bits - 1;
        Some(self.origin + Pos::new(x, 0))
    }

    /// Its spans, from the left.
    #[inline]
    pub fn spans(mut self) -> impl Iterator<Item = Span> {
        std::iter::from_fn(move || {
            if self.bits == 0 {
                return None;
            }
            let x = self.bits.trailing_zeros();
            let len = (self.bits >> x).trailing_ones() as i32;
            // Adding the lowest bit carries through its span, and clears it.
            self.bits &= self.bits.wrapping_add(1 << x);
            Some(Span { start: self.origin + Pos::new(x as i32, 0), len })
        })
    }
}
