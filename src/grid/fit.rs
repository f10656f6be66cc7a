//! Sliding a shape over a mask to find where it fits.

use super::lanes::{LANES, is_clear, load, whole_lanes};
use super::mask::{window, word_spans};
use super::{Mask, Pos, Rect, Strip};
use crate::rng::Rng;

impl Mask {
    /// Whether every cell of `shape` is in the mask, with the shape's top left corner at `at`.
    pub fn holds(&self, shape: &Mask, at: Pos) -> bool {
        let rect = Rect::new(at, shape.size());
        rect.within(self.size().rect()) == rect
            && word_spans(0..shape.size().width).all(|(x, _)| {
                let rows = shape.body()[x as usize / 32..].iter().step_by(shape.stride);
                let top = self.word_of(at + Pos::new(x, 0));
                let missed = rows.enumerate().fold(0, |missed, (y, row)| {
                    missed | row & !window(self.words(), top + y * self.stride, at.x & 31)
                });
                missed == 0
            })
    }

    /// Whether every cell of a rectangle is in the mask.
    pub fn holds_rect(&self, rect: Rect) -> bool {
        rect.within(self.rect()) == rect && !self.any_word(rect, |word, bits| word & bits != bits)
    }

    /// Whether any cell of a rectangle is in the mask.
    pub fn meets_rect(&self, rect: Rect) -> bool {
        self.any_word(rect.within(self.rect()), |word, bits| word & bits != 0)
    }

    /// Whether any word under a rectangle on the grid passes `test`, given the rectangle's bits in it.
    #[inline]
    fn any_word(&self, rect: Rect, test: impl Fn(u32, u32) -> bool) -> bool {
        let words = self.words();
        word_spans(rect.min.x..rect.end.x).any(|(x, bits)| {
            let top = self.word_of(Pos::new(x, rect.min.y));
            (0..rect.size().height as usize).any(|row| test(words[top + row * self.stride], bits))
        })
    }

    /// Any place where the mask holds `shape` while `handle`, an offset from the shape's corner,
    /// lies on one of `anchors`. Gives the place of that corner. No row of the shape may be empty.
    pub fn fit(&self, shape: &Mask, handle: Pos, anchors: &Mask, rng: &mut Rng) -> Option<Pos> {
        if !self.size().holds(shape.size()) {
            return None;
        }
        // Only these rows of anchors keep the shape on the grid.
        let top = handle.y.max(0);
        let bottom =
            (self.size().height - shape.size().height + handle.y + 1).min(self.size().height);
        let start = self.word_of(Pos::new(0, top));
        let len = whole_lanes((bottom - top).max(0) as usize * self.stride);

        // A few cells of the shape rule out most anchors, many words at a time. An offset that
        // leaves the grid sideways wraps into another row, and only lets too many through.
        let (words, anchors) = (self.words(), anchors.words().get(start..start + len)?);
        let probes = shape.extremes()?.map(|cell| {
            let Pos { x, y } = cell - handle;
            let from = start.wrapping_add_signed((y * self.stride as i32 + (x >> 5)) as isize);
            (words.get(from..).and_then(|rest| rest.get(..=len)), (x & 31) as u32)
        });
        let mut corners = Vec::with_capacity(64);
        for at in (0..len).step_by(LANES) {
            let mut left = load(anchors, at);
            for (words, shift) in probes {
                if let Some(words) = words {
                    left &=
                        load(words, at) >> shift | (load(words, at + 1) << 1_u32) << (31 - shift);
                }
            }
            if !is_clear(left) {
                for (bits, at) in
                    left.to_array().into_iter().zip(start + at..).filter(|&(bits, _)| bits != 0)
                {
                    corners.extend(Strip { origin: self.pos_of(at, 0) - handle, bits }.cells());
                }
            }
        }
        std::iter::from_fn(|| rng.take(&mut corners)).find(|&corner| self.holds(shape, corner))
    }

    /// A cell at each end of the middle row, and one each of the top and bottom rows.
    fn extremes(&self) -> Option<[Pos; 4]> {
        let (last, body, stride) = (self.size().height as usize - 1, self.body(), self.stride);
        let row = move |y: usize| body[y * stride..][..stride].iter().zip(0..stride as u32);
        let cell = |x: u32, y: usize| Pos::new(x as i32, y as i32);
        let left = |y| {
            row(y)
                .find(|(word, _)| **word != 0)
                .map(|(word, at)| cell(at * 32 + word.trailing_zeros(), y))
        };
        let right = |y| {
            row(y).rfind(|(word, _)| **word != 0).map(|(word, at)| cell(at * 32 + word.ilog2(), y))
        };
        Some([left(last / 2)?, right(last / 2)?, left(0)?, right(last)?])
    }
}
