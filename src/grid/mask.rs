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
//!
//! More clear words follow, so that every loop can take [`LANES`] words at a time and none need
//! deal with a remainder.

use super::buffer::Buffer;
use super::lanes::{LANES, Lanes, Noise, update, whole_lanes};
use super::{Pos, Rect, Size, Strip};
use crate::rng::Rng;
use std::fmt;
use std::ops::Range;

/// A set of the cells of a grid, or of a window on one. Combine masks of one window with `&`, `|`, `-` and `!`.
pub struct Mask {
    /// The top left cell. Its column starts a word, so a cell has the same bit in any mask.
    origin: Pos,
    size: Size,
    /// The number of words in a row.
    pub(super) stride: usize,
    pub(super) bits: Buffer,
}

impl Mask {
    /// No cells, on a grid of some size.
    pub fn new(size: Size) -> Mask {
        Mask::over(size.rect())
    }

    /// No cells, on a window that holds `rect`. It may start further to the left.
    pub(crate) fn over(rect: Rect) -> Mask {
        let origin = Pos::new(rect.min.x & !31, rect.min.y);
        let size = Rect { min: origin, ..rect }.size();
        let stride = size.width as usize / 32 + 1;
        let rows_with_guards = size.height as usize + 2;
        let len = whole_lanes(stride * rows_with_guards + 2 + LANES);
        let mut bits = Buffer::recycled(len);
        bits.words_mut().fill(0);
        Mask { origin, size, stride, bits }
    }

    /// The given cells, as far as they lie on the grid.
    pub(crate) fn of(size: Size, cells: impl IntoIterator<Item = Pos>) -> Mask {
        let mut mask = Mask::new(size);
        mask.extend(cells);
        mask
    }

    /// Some other cells, on the same window.
    pub(crate) fn like(&self, cells: impl IntoIterator<Item = Pos>) -> Mask {
        let mut mask = self.stale();
        mask.words_mut().fill(0);
        mask.extend(cells);
        mask
    }

    /// Its cells on a window that holds `rect`.
    pub(crate) fn window(&self, rect: Rect) -> Mask {
        if rect == self.rect() {
            return self.clone();
        }
        let mut part = Mask::over(rect);
        part.stamp(self, Pos::ZERO);
        part
    }

    /// The cells of a rectangle, as far as they lie on the grid.
    pub(crate) fn of_rect(size: Size, rect: Rect) -> Mask {
        let mut mask = Mask::new(size);
        mask.insert_rect(rect);
        mask
    }

    /// Each cell by chance.
    pub(crate) fn noise(size: Size, percent: i32, rng: &mut Rng) -> Mask {
        let mut mask = Mask::new(size);
        let mut noise = Noise::new(percent, rng);
        update(mask.lanes_mut(), |_, _| noise.next());
        mask.clear_spare();
        mask
    }

    /// The size of the grid.
    #[inline]
    pub(crate) fn size(&self) -> Size {
        self.size
    }

    /// The grid, or the window on it.
    #[inline]
    pub(crate) fn rect(&self) -> Rect {
        Rect::new(self.origin, self.size)
    }

    /// Whether any of the four cells beside `pos` is in.
    pub fn is_beside(&self, pos: Pos) -> bool {
        Pos::STEPS[..4].iter().any(|&step| self.has(pos + step))
    }

    /// False for a cell off the grid.
    #[inline]
    pub fn has(&self, pos: Pos) -> bool {
        self.size.contains(pos - self.origin)
            && self.bits.word(self.word_of(pos)) >> (pos.x & 31) & 1 == 1
    }

    /// Adds a cell, if it is on the grid.
    #[inline]
    pub(crate) fn insert(&mut self, pos: Pos) {
        if self.size.contains(pos - self.origin) {
            let at = self.word_of(pos);
            *self.bits.word_mut(at) |= 1 << (pos.x & 31);
        }
    }

    /// Takes a cell away.
    #[inline]
    pub fn remove(&mut self, pos: Pos) {
        if self.size.contains(pos - self.origin) {
            let at = self.word_of(pos);
            *self.bits.word_mut(at) &= !(1 << (pos.x & 31));
        }
    }

    /// Adds the cells of a strip that are out, and takes away those that are in. All must be on
    /// the grid.
    #[inline]
    pub(crate) fn toggle(&mut self, strip: Strip) {
        Mask::toggle_each(std::slice::from_mut(self), 1, strip);
    }

    /// As [`Mask::toggle`], in some masks of one window: one for each set bit of `chosen`.
    #[inline]
    pub(crate) fn toggle_each(masks: &mut [Mask], mut chosen: u64, strip: Strip) {
        let at = masks[0].word_of(strip.origin);
        let [low, high] = strip.aligned();
        while chosen != 0 {
            let pair = &mut masks[chosen.trailing_zeros() as usize].words_mut()[at..at + 2];
            pair[0] ^= low.bits;
            pair[1] ^= high.bits;
            // Clears the lowest set bit.
            chosen &= chosen - 1;
        }
    }

    /// Takes away the cells on the grid's edge.
    pub(crate) fn clear_border(&mut self) {
        let last_column = self.size.width - 1;
        let stride = self.stride;
        let mut rows = self.body_mut().chunks_exact_mut(stride);
        if let Some(top) = rows.next() {
            top.fill(0);
        }
        if let Some(bottom) = rows.next_back() {
            bottom.fill(0);
        }
        for row in rows {
            row[0] &= !1;
            row[last_column as usize / 32] &= !(1 << (last_column & 31));
        }
    }

    /// A disc, on the least grid that holds it.
    pub(crate) fn disc(radius: i32) -> Mask {
        let mut disc = Mask::new(Rect::around(Pos::ZERO, radius).size());
        let middle = Pos::new(radius, radius);
        // The `+ radius` rounds off the single cell that would stick out on each side.
        let farthest_squared = radius * radius + radius - radius.min(1);
        let is_out = |dx: i32, dy: i32| dx * dx + dy * dy > farthest_squared;
        // It is made of one rectangle for each width that its rows have.
        let mut half_width = radius;
        for dy in 0..=radius {
            while is_out(half_width, dy) {
                half_width -= 1;
            }
            if dy == radius || is_out(half_width, dy + 1) {
                let corner = Pos::new(half_width, dy);
                disc.insert_rect(Rect::spanning(middle - corner, middle + corner));
            }
        }
        disc
    }

    /// The number of cells.
    pub fn count(&self) -> usize {
        self.lanes().iter().map(|word| word.count_ones()).sum::<u32>() as usize
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        // With no early way out, many words are taken at once.
        self.lanes().iter().fold(0, |any, word| any | word) == 0
    }

    /// Whether the two share a cell.
    pub fn meets(&self, other: &Mask) -> bool {
        // With no early way out, many words are taken at once.
        let pairs = self.words().iter().zip(other.words());
        pairs.fold(0, |any, (a, b)| any | a & b) != 0
    }

    /// The least rectangle that holds every cell.
    pub fn bounds(&self) -> Option<Rect> {
        let body = self.body();
        let top = body.iter().position(|&word| word != 0)? / self.stride;
        let bottom = body.iter().rposition(|&word| word != 0)? / self.stride;
        let mut left = u32::MAX;
        let mut right = 0;
        for column in 0..self.stride {
            let words = body[column..].iter().step_by(self.stride);
            let any = words.fold(0, |any, word| any | word);
            if any != 0 {
                left = left.min(column as u32 * 32 + any.trailing_zeros());
                right = column as u32 * 32 + any.ilog2();
            }
        }
        let corner = |x, y| Pos::new(x as i32, y as i32);
        Some(Rect::spanning(corner(left, top), corner(right, bottom)).moved(self.origin))
    }

    /// A mask of the same window, whose every word must yet be written.
    #[inline]
    pub(super) fn stale(&self) -> Mask {
        Mask { bits: Buffer::recycled(self.bits.len()), ..*self }
    }

    /// A mask of the same window, whose [`Mask::lanes`] must yet be written.
    pub(super) fn with_stale_body(&self) -> Mask {
        let mut mask = self.stale();
        let words = mask.words_mut();
        if self.stride < LANES {
            // Fills of a fixed length need no loop. These cover the guards, and some of the body.
            let tail = words.len() - 2 * LANES;
            words[..LANES].fill(0);
            words[tail..][..2 * LANES].fill(0);
            words[self.body_range().end..][..LANES].fill(0);
        } else {
            words[..=self.stride].fill(0);
            words[self.body_range().end..].fill(0);
        }
        mask
    }

    #[inline]
    pub(super) fn shares_window(&self, other: &Mask) -> bool {
        self.origin == other.origin && self.size == other.size
    }

    /// All the words, guards included.
    #[inline(always)]
    pub(super) fn words(&self) -> &[u32] {
        self.bits.words()
    }

    #[inline(always)]
    pub(super) fn words_mut(&mut self) -> &mut [u32] {
        self.bits.words_mut()
    }

    /// Where the rows lie among the words.
    #[inline]
    pub(super) fn body_range(&self) -> Range<usize> {
        self.stride + 1..self.stride * (self.size.height as usize + 1) + 1
    }

    /// The words of the rows, with no guards.
    #[inline]
    pub(super) fn body(&self) -> &[u32] {
        &self.words()[self.body_range()]
    }

    /// The rows, and enough clear words after them to fill the last lanes.
    #[inline]
    pub(super) fn lanes(&self) -> &[u32] {
        &self.words()[self.stride + 1..][..whole_lanes(self.body_range().len())]
    }

    /// As [`Mask::lanes`]. After writing, call [`Mask::clear_spare`].
    #[inline]
    pub(super) fn lanes_mut(&mut self) -> &mut [u32] {
        let body = self.body_range();
        &mut self.words_mut()[body.start..][..whole_lanes(body.len())]
    }

    #[inline]
    pub(super) fn body_mut(&mut self) -> &mut [u32] {
        let range = self.body_range();
        &mut self.words_mut()[range]
    }

    /// The index of the word that holds a cell.
    #[inline]
    pub(super) fn word_of(&self, pos: Pos) -> usize {
        let Pos { x, y } = pos - self.origin;
        ((y + 1) * self.stride as i32 + 1 + (x >> 5)) as usize
    }

    /// The cell that one bit of a word stands for.
    #[inline]
    pub(super) fn pos_of(&self, word: usize, bit: u32) -> Pos {
        // Division is quicker in 32 bits.
        let past_guard = word as u32 - 1;
        let stride = self.stride as u32;
        let x = (past_guard % stride * 32 + bit) as i32;
        let y = (past_guard / stride) as i32 - 1;
        self.origin + Pos::new(x, y)
    }

    /// Clears the bits past the end of each row, and the words past the last.
    #[inline]
    pub(super) fn clear_spare(&mut self) {
        let in_use = low_bits(self.size.width & 31);
        let stride = self.stride;
        let body_end = self.body_range().end;
        if stride == 1 {
            update(self.lanes_mut(), |_, own| own & Lanes::splat(in_use));
        } else {
            for row in self.body_mut().chunks_exact_mut(stride) {
                row[stride - 1] &= in_use;
            }
        }
        self.words_mut()[body_end..][..LANES].fill(0);
    }
}

/// The lowest `count` bits, for 0 to 32.
#[inline]
pub(super) fn low_bits(count: i32) -> u32 {
    ((1_u64 << count) - 1) as u32
}

/// The 32 bits that begin `shift` bits into word `at`.
#[inline]
pub(super) fn bits_from(words: &[u32], at: usize, shift: i32) -> u32 {
    // Asked this way, the bounds take one test.
    assert!(at < words.len().saturating_sub(1));
    ((u64::from(words[at + 1]) << 32 | u64::from(words[at])) >> shift) as u32
}

/// For each word that `columns` reach into: the column of its lowest bit, and their bits in it.
#[inline]
pub(super) fn words_across(columns: Range<i32>) -> impl Iterator<Item = (i32, u32)> {
    let Range { mut start, end } = columns;
    std::iter::from_fn(move || {
        if start >= end {
            return None;
        }
        let word_start = start & !31;
        let word_end = word_start + 32;
        let from_start = u32::MAX << (start & 31);
        let up_to_end = u32::MAX >> (word_end - end).max(0);
        start = word_end;
        Some((word_start, from_start & up_to_end))
    })
}

impl Extend<Pos> for Mask {
    fn extend<T: IntoIterator<Item = Pos>>(&mut self, cells: T) {
        // Chained and flattened iterators run quicker under `for_each` than in a `for` loop.
        cells.into_iter().for_each(|pos| self.insert(pos));
    }
}

impl Clone for Mask {
    fn clone(&self) -> Mask {
        let mut copy = self.stale();
        copy.words_mut().copy_from_slice(self.words());
        copy
    }
}

impl PartialEq for Mask {
    fn eq(&self, other: &Mask) -> bool {
        self.shares_window(other) && self.words() == other.words()
    }
}

impl Eq for Mask {}

impl fmt::Debug for Mask {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for pos in self.rect().cells() {
            if pos.x == self.origin.x {
                writeln!(f)?;
            }
            f.write_str(if self.has(pos) { "#" } else { "." })?;
        }
        Ok(())
    }
}
