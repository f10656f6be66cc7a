//! A set of cells, one bit each.
//!
//! Rows are padded to whole words with at least one spare bit, and a guard row lies above and
//! below. Spare bits and guards are always clear, so a cell's neighbours are a shift or a fixed
//! number of words away, with no test for the edge:
//!
//! ```text
//!   0 | 0 0 0 |      guard word, guard row
//!     | a b c·|      row 0: x = 0 is the lowest bit of a; · is spare
//!     | d e f·|      row 1
//!     | 0 0 0 | 0    guard row, guard word
//! ```

use super::{Pos, Rect, Size};
use crate::rng::Rng;
use bitvec::vec::BitVec;
use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not, Range, Sub, SubAssign};

/// A set of the cells of a grid. Combine masks of one size with `&`, `|`, `-` and `!`.
pub struct Mask {
    size: Size,
    /// Words in a row.
    pub(super) stride: usize,
    bits: BitVec<u32>,
}

/// Cells side by side in one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// The leftmost cell.
    pub start: Pos,
    /// How many cells.
    pub len: i32,
}

impl From<Pos> for Run {
    fn from(start: Pos) -> Run {
        Run { start, len: 1 }
    }
}

impl Mask {
    /// No cells.
    pub fn new(size: Size) -> Mask {
        let stride = size.width as usize / 32 + 1;
        let bits = BitVec::from_vec(vec![0; stride * (size.height as usize + 2) + 2]);
        Mask { size, stride, bits }
    }

    /// The given cells, as far as they lie on the grid.
    pub fn of(size: Size, cells: impl IntoIterator<Item = Pos>) -> Mask {
        let mut mask = Mask::new(size);
        cells.into_iter().for_each(|pos| mask.insert(pos));
        mask
    }

    /// The cells of a rectangle, as far as they lie on the grid.
    pub fn of_rect(size: Size, rect: Rect) -> Mask {
        let mut mask = Mask::new(size);
        mask.insert_rect(rect);
        mask
    }

    /// Each cell by chance.
    pub fn noise(size: Size, percent: i32, rng: &mut Rng) -> Mask {
        let mut mask = Mask::new(size);
        mask.body_mut().fill_with(|| rng.bits_at(percent));
        mask.clear_spare();
        mask
    }

    /// The size of the grid.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// False for a cell off the grid.
    #[inline]
    pub fn has(&self, pos: Pos) -> bool {
        self.size.contains(pos) && self.words()[self.word_of(pos)] >> (pos.x & 31) & 1 == 1
    }

    /// Adds a cell, if it is on the grid.
    #[inline]
    pub fn insert(&mut self, pos: Pos) {
        if self.size.contains(pos) {
            self.edit_run(pos.into(), |word, bits| word | bits);
        }
    }

    /// Takes a cell away.
    #[inline]
    pub fn remove(&mut self, pos: Pos) {
        if self.size.contains(pos) {
            self.edit_run(pos.into(), |word, bits| word & !bits);
        }
    }

    /// Adds the cells of a run that are out, and takes away those that are in.
    #[inline]
    pub fn toggle(&mut self, run: Run) {
        self.edit_run(run, |word, bits| word ^ bits);
    }

    /// Adds a rectangle, as far as it is on the grid.
    pub fn insert_rect(&mut self, rect: Rect) {
        self.edit_rect(rect, |word, bits| word | bits);
    }

    /// Takes a rectangle away.
    pub fn remove_rect(&mut self, rect: Rect) {
        self.edit_rect(rect, |word, bits| word & !bits);
    }

    /// Takes away the cells on the grid's edge.
    pub fn clear_border(&mut self) {
        let Rect { min, end } = self.size.rect();
        let last = end - Pos::new(1, 1);
        for corner in [Pos::new(min.x, last.y), Pos::new(last.x, min.y)] {
            self.remove_rect(Rect::spanning(min, corner));
            self.remove_rect(Rect::spanning(corner, last));
        }
    }

    /// Adds a disc, as far as it is on the grid.
    pub fn insert_disc(&mut self, center: Pos, radius: i32) {
        let mut half = radius;
        for dy in 0..=radius {
            // The `+ radius` rounds off the single cell that would stick out on each side.
            while half * half + dy * dy > radius * radius + radius - radius.min(1) {
                half -= 1;
            }
            for y in [-dy, dy] {
                let row = Rect::new(center + Pos::new(-half, y), Size::new(2 * half + 1, 1));
                self.insert_rect(row);
            }
        }
    }

    /// The number of cells.
    pub fn count(&self) -> usize {
        self.body().iter().map(|word| word.count_ones()).sum::<u32>() as usize
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.body().iter().fold(0, |any, word| any | word) == 0
    }

    /// Whether the two share a cell.
    pub fn meets(&self, other: &Mask) -> bool {
        let pairs = self.body().iter().zip(other.body());
        pairs.fold(0, |any, (a, b)| any | a & b) != 0
    }

    /// The first cell in reading order.
    pub fn first(&self) -> Option<Pos> {
        self.cells().next()
    }

    /// The cells, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Pos> + '_ {
        self.pieces(|bits| (bits.trailing_zeros(), 1)).map(|run| run.start)
    }

    /// The cells as runs, in reading order. A long run may come in several parts.
    pub fn runs(&self) -> impl Iterator<Item = Run> + '_ {
        self.pieces(first_run)
    }

    /// The least rectangle that holds every cell.
    pub fn bounds(&self) -> Option<Rect> {
        let body = self.body();
        let top = body.iter().position(|&word| word != 0)? / self.stride;
        let bottom = body.iter().rposition(|&word| word != 0)? / self.stride;
        let (mut left, mut right) = (u32::MAX, 0);
        for column in 0..self.stride {
            let words = body[column..].iter().step_by(self.stride);
            let any = words.fold(0, |any, word| any | word);
            if any != 0 {
                left = left.min(column as u32 * 32 + any.trailing_zeros());
                right = column as u32 * 32 + any.ilog2();
            }
        }
        let corner = |x, y| Pos::new(x as i32, y as i32);
        Some(Rect::spanning(corner(left, top), corner(right, bottom)))
    }

    /// The cells under `rect`, as a mask of its size. The rectangle may reach off the grid.
    pub fn crop(&self, rect: Rect) -> Mask {
        let mut part = Mask::new(rect.size());
        part.stamp(self, -rect.min);
        part
    }

    /// The mask on the least grid that holds its cells; none if it has no cell.
    pub fn trimmed(&self) -> Option<Mask> {
        Some(self.crop(self.bounds()?))
    }

    /// Adds the cells of `shape`, with its top left corner at `at`.
    pub fn stamp(&mut self, shape: &Mask, at: Pos) {
        self.blend(shape, at, |word, bits| word | bits);
    }

    /// Takes away the cells of `shape`, with its top left corner at `at`.
    pub fn erase(&mut self, shape: &Mask, at: Pos) {
        self.blend(shape, at, |word, bits| word & !bits);
    }

    /// Sets each word under `shape` to `mix` of itself and the shape's bits over it.
    #[inline]
    pub(super) fn blend(&mut self, shape: &Mask, at: Pos, mix: impl Fn(u32, u32) -> u32) {
        let shared = Rect::new(at, shape.size).within(self.size.rect());
        let (from_stride, to_stride) = (shape.stride, self.stride);
        for (x, inside) in word_spans(shared.min.x..shared.end.x) {
            let source = Pos::new(x, shared.min.y) - at;
            let (mut from, shift) = (shape.word_of(source), source.x & 31);
            let mut to = self.word_of(Pos::new(x, shared.min.y));
            let (words, from_words) = (self.words_mut(), shape.words());
            for _ in shared.min.y..shared.end.y {
                words[to] = mix(words[to], window(from_words, from, shift) & inside);
                (from, to) = (from + from_stride, to + to_stride);
            }
        }
    }

    #[inline]
    fn edit_run(&mut self, run: Run, mix: impl Fn(u32, u32) -> u32) {
        let (x, at) = (run.start.x & 31, self.word_of(run.start));
        if x + run.len <= 32 {
            let word = &mut self.words_mut()[at];
            *word = mix(*word, low_bits(run.len) << x);
        } else {
            self.edit_rect(Rect::new(run.start, Size::new(run.len, 1)), mix);
        }
    }

    #[inline]
    pub(super) fn edit_rect(&mut self, rect: Rect, mix: impl Fn(u32, u32) -> u32) {
        let (rect, stride) = (rect.within(self.size.rect()), self.stride);
        for (x, bits) in word_spans(rect.min.x..rect.end.x) {
            let mut at = self.word_of(Pos::new(x, rect.min.y));
            let words = self.words_mut();
            for _ in rect.min.y..rect.end.y {
                words[at] = mix(words[at], bits);
                at += stride;
            }
        }
    }

    /// Walks the set bits, taking from each word the piece that `next` gives as (start, length).
    #[inline]
    fn pieces(&self, next: impl Fn(u32) -> (u32, u32)) -> impl Iterator<Item = Run> {
        let (mut words, row_bits) = (self.body().iter(), self.stride as i32 * 32);
        let (mut bits, mut origin) = (0, Pos::new(-32, 0));
        std::iter::from_fn(move || {
            while bits == 0 {
                bits = *words.next()?;
                origin.x += 32;
                if origin.x == row_bits {
                    origin = Pos::new(0, origin.y + 1);
                }
            }
            let (x, len) = next(bits);
            bits &= !(low_bits(len as i32) << x);
            let (start, len) = (origin + Pos::new(x as i32, 0), len as i32);
            Some(Run { start, len })
        })
    }

    #[inline]
    pub(super) fn words(&self) -> &[u32] {
        self.bits.as_raw_slice()
    }

    #[inline]
    pub(super) fn words_mut(&mut self) -> &mut [u32] {
        self.bits.as_raw_mut_slice()
    }

    /// Where the rows lie among the words.
    #[inline]
    pub(super) fn body_range(&self) -> Range<usize> {
        self.stride + 1..self.stride * (self.size.height as usize + 1) + 1
    }

    #[inline]
    pub(super) fn body(&self) -> &[u32] {
        &self.words()[self.body_range()]
    }

    #[inline]
    pub(super) fn body_mut(&mut self) -> &mut [u32] {
        let range = self.body_range();
        &mut self.words_mut()[range]
    }

    #[inline]
    pub(super) fn word_of(&self, pos: Pos) -> usize {
        ((pos.y + 1) * self.stride as i32 + 1 + (pos.x >> 5)) as usize
    }

    #[inline]
    pub(super) fn pos_of(&self, word: usize, bit: u32) -> Pos {
        let (word, stride) = (word as u32 - 1, self.stride as u32);
        Pos::new((word % stride * 32 + bit) as i32, (word / stride) as i32 - 1)
    }

    /// Clears the bits past the end of each row.
    pub(super) fn clear_spare(&mut self) {
        let (keep, stride) = (low_bits(self.size.width & 31), self.stride);
        let body = self.body_mut();
        let mut last = stride - 1;
        while let Some(word) = body.get_mut(last) {
            *word &= keep;
            last += stride;
        }
    }
}

/// The lowest `count` bits, for 0 to 32.
#[inline]
pub(super) fn low_bits(count: i32) -> u32 {
    ((1_u64 << count) - 1) as u32
}

/// The start and length of the lowest run of set bits.
#[inline]
pub(super) fn first_run(bits: u32) -> (u32, u32) {
    let start = bits.trailing_zeros();
    (start, (bits >> start).trailing_ones())
}

/// The 32 bits that begin `shift` bits into word `at`.
#[inline]
pub(super) fn window(words: &[u32], at: usize, shift: i32) -> u32 {
    let pair = &words[at..at + 2];
    ((u64::from(pair[1]) << 32 | u64::from(pair[0])) >> shift) as u32
}

/// For each word that `columns` reach into: the column of its lowest bit, and their bits in it.
#[inline]
pub(super) fn word_spans(columns: Range<i32>) -> impl Iterator<Item = (i32, u32)> {
    let Range { start, end } = columns;
    let words = if start < end { start >> 5..(end + 31) >> 5 } else { 0..0 };
    words.map(move |word| {
        let x = word * 32;
        (x, low_bits((end - x).min(32)) & !low_bits((start - x).max(0)))
    })
}

macro_rules! set_operator {
    ($Op:ident $op:ident, $Assign:ident $assign:ident, $mix:expr) => {
        impl $Assign<&Mask> for Mask {
            #[inline]
            fn $assign(&mut self, other: &Mask) {
                assert_eq!(self.size, other.size);
                let mix: fn(u32, u32) -> u32 = $mix;
                for (a, b) in self.words_mut().iter_mut().zip(other.words()) {
                    *a = mix(*a, *b);
                }
            }
        }
        impl $Op<&Mask> for Mask {
            type Output = Mask;
            fn $op(mut self, other: &Mask) -> Mask {
                self.$assign(other);
                self
            }
        }
        impl $Op<&Mask> for &Mask {
            type Output = Mask;
            fn $op(self, other: &Mask) -> Mask {
                self.clone().$op(other)
            }
        }
    };
}
set_operator!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
set_operator!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
set_operator!(Sub sub, SubAssign sub_assign, |a, b| a & !b);

impl Not for Mask {
    type Output = Mask;
    fn not(mut self) -> Mask {
        self.body_mut().iter_mut().for_each(|word| *word = !*word);
        self.clear_spare();
        self
    }
}

// BitVec's own `clone` and `eq` go through its bit-level machinery, and are far slower.
impl Clone for Mask {
    fn clone(&self) -> Mask {
        let bits = BitVec::from_vec(self.words().to_vec());
        Mask { bits, ..*self }
    }
}

impl PartialEq for Mask {
    fn eq(&self, other: &Mask) -> bool {
        self.size == other.size && self.words() == other.words()
    }
}

impl Eq for Mask {}

impl fmt::Debug for Mask {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.size.rect().cells().try_for_each(|pos| {
            let line = if pos.x == 0 { "\n" } else { "" };
            write!(f, "{line}{}", if self.has(pos) { '#' } else { '.' })
        })
    }
}
