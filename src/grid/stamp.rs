//! Copying shapes and rectangles onto masks, at any offset.

use super::mask::{bits_from, words_across};
use super::{Mask, Pos, Rect};

impl Mask {
    /// The cells under `rect`, as a mask of its size. The rectangle may reach off the grid.
    pub(crate) fn crop(&self, rect: Rect) -> Mask {
        let mut part = Mask::new(rect.size());
        part.stamp(self, -rect.min);
        part
    }

    /// Adds the cells of a mask of any window.
    #[inline]
    pub(crate) fn absorb(&mut self, other: &Mask) {
        if self.shares_window(other) {
            *self |= other;
        } else {
            self.stamp(other, Pos::ZERO);
        }
    }

    /// The mask on the least grid that holds its cells; none if it has no cell.
    pub(crate) fn trimmed(&self) -> Option<Mask> {
        Some(self.crop(self.bounds()?))
    }

    /// Adds the cells of `shape`, moved by `at`.
    pub(crate) fn stamp(&mut self, shape: &Mask, at: Pos) {
        self.blend(shape, at, |word, bits| word | bits);
    }

    /// Takes away the cells of `shape`, moved by `at`.
    pub(crate) fn erase(&mut self, shape: &Mask, at: Pos) {
        self.blend(shape, at, |word, bits| word & !bits);
    }

    /// Adds a rectangle, as far as it is on the grid.
    pub(crate) fn insert_rect(&mut self, rect: Rect) {
        self.edit_rect(rect, |word, bits| word | bits);
    }

    /// Takes a rectangle away.
    pub(crate) fn remove_rect(&mut self, rect: Rect) {
        self.edit_rect(rect, |word, bits| word & !bits);
    }

    /// Sets each word under `shape` to `mix` of itself and the shape's bits over it. It goes down one
    /// column of words at a time, since all of a column has the same edges.
    #[inline]
    pub(super) fn blend(&mut self, shape: &Mask, at: Pos, mix: impl Fn(u32, u32) -> u32) {
        let shared = shape.rect().moved(at).within(self.rect());
        if shared.min.y >= shared.end.y {
            return;
        }
        let source_corner = Pos::new(shared.min.x & !31, shared.min.y) - at;
        let source_stride = shape.stride;
        let source_words = shape.words();
        let shift = source_corner.x & 31;
        let source_top = shape.word_of(source_corner);

        let stride = self.stride;
        let column_len = (shared.end.y - shared.min.y - 1) as usize * stride + 1;
        let top = self.word_of(shared.min);
        let words = self.words_mut();
        for (nth, (_, inside)) in words_across(shared.min.x..shared.end.x).enumerate() {
            // Stepping with `get_mut` makes one test serve for the bounds and for the loop's end.
            let column = &mut words[top + nth..top + nth + column_len];
            let mut to = 0;
            let mut from = source_top + nth;
            while let Some(word) = column.get_mut(to) {
                *word = mix(*word, bits_from(source_words, from, shift) & inside);
                from += source_stride;
                to += stride;
            }
        }
    }

    /// As [`Mask::blend`], for a rectangle.
    #[inline]
    pub(super) fn edit_rect(&mut self, rect: Rect, mix: impl Fn(u32, u32) -> u32) {
        let rect = rect.within(self.rect());
        if rect.min.y >= rect.end.y {
            return;
        }
        let stride = self.stride;
        let column_len = (rect.end.y - rect.min.y - 1) as usize * stride + 1;
        let top = self.word_of(rect.min);
        let words = self.words_mut();
        for (nth, (_, inside)) in words_across(rect.min.x..rect.end.x).enumerate() {
            let column = &mut words[top + nth..top + nth + column_len];
            let mut at = 0;
            while let Some(word) = column.get_mut(at) {
                *word = mix(*word, inside);
                at += stride;
            }
        }
    }
}
