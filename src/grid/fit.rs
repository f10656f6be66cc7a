//! Sliding a shape over a mask to find where it fits.

use super::buffer::Buffer;
use super::lanes::{LANES, Lanes, occupied, whole_lanes};
use super::mask::{window, word_spans};
use super::{Dir, Mask, Pos, Rect, Strip};
use crate::rng::Rng;

/// The places where a mask may hold a shape.
pub struct Fitting<'a> {
    mask: &'a Mask,
    shape: &'a Mask,
    /// How many rows keep the shape on the grid.
    rows: i32,
    /// Places for the shape's top left corner, in rows like the mask's: all that fit, and a few more.
    corners: Buffer,
}

impl Fitting<'_> {
    /// Any place that fits while `handle`, an offset from the shape's corner, lies on one of
    /// `anchors`. Gives the place of that corner. `near` is a cell of the shape, and the nearer it
    /// is to the handle the fewer places are tried in full.
    pub fn pick(&self, handle: Pos, near: Pos, anchors: &Mask, rng: &mut Rng) -> Option<Pos> {
        let Fitting { mask, shape, .. } = *self;
        // Only these rows keep the handle on the grid.
        let (top, bottom) = ((-handle.y).max(0), self.rows.min(mask.size().height - handle.y));
        let (start, len) =
            (top as usize * mask.stride, (bottom - top).max(0) as usize * mask.stride);
        let mut left = Buffer::stale(whole_lanes(len));
        let left = left.words_mut();
        left.copy_from_slice(self.corners.words().get(start..start + left.len())?);
        anchors.sift(left, handle + Dir::South * top);
        mask.sift(left, near + Dir::South * top);
        let mut corners = Vec::new();
        for (at, bits) in occupied(left) {
            if corners.is_empty() {
                corners = Vec::with_capacity(64);
            }
            let strip =
                Strip { origin: mask.pos_of(mask.body_range().start + start + at, 0), bits };
            strip.cells().for_each(|corner| corners.push(corner));
        }
        let fits = |&corner: &Pos| anchors.has(corner + handle) && mask.holds(shape, corner);
        std::iter::from_fn(|| rng.take(&mut corners)).find(fits)
    }
}

impl Mask {
    /// Whether every cell of `shape` is in the mask, with the shape's top left corner at `at`.
    pub fn holds(&self, shape: &Mask, at: Pos) -> bool {
        let rect = Rect::new(at, shape.size());
        rect.within(self.size().rect()) == rect
            && word_spans(0..shape.size().width).all(|(x, _)| {
                let (words, rows) = (self.words(), &shape.body()[x as usize / 32..]);
                let (mut under, mut row, mut missed) = (self.word_of(at + Pos::new(x, 0)), 0, 0);
                while let Some(bits) = rows.get(row) {
                    missed |= bits & !window(words, under, at.x & 31);
                    (under, row) = (under + self.stride, row + shape.stride);
                }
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

    /// Where the mask may hold `shape`; none if it surely does not. No row of the shape may be empty.
    pub fn fitting<'a>(&'a self, shape: &'a Mask) -> Option<Fitting<'a>> {
        if !self.size().holds(shape.size()) {
            return None;
        }
        let rows = self.size().height - shape.size().height + 1;
        let len = whole_lanes(rows as usize * self.stride);
        let mut corners = Buffer::stale(len + LANES);
        let words = corners.words_mut();
        words.fill(u32::MAX);
        // A few cells of the shape rule out most places, many words at a time.
        for cell in shape.extremes()? {
            self.sift(&mut words[..len], cell);
        }
        words[rows as usize * self.stride..].fill(0);
        let any = words.iter().fold(0, |any, word| any | word);
        (any != 0).then_some(Fitting { mask: self, shape, rows, corners })
    }

    /// Keeps those `cells`, laid out as its own rows are, that lie in the mask once moved by `offset`.
    /// An offset that leaves the grid sideways wraps into another row, and only lets too many through.
    #[inline]
    fn sift(&self, cells: &mut [u32], offset: Pos) {
        let words =
            self.words().get(self.word_of(offset)..).and_then(|rest| rest.get(..=cells.len()));
        let (Some(words), shift) = (words, (offset.x & 31) as u32) else { return };
        let pairs = words.as_chunks::<LANES>().0.iter().zip(words[1..].as_chunks::<LANES>().0);
        for (own, (&low, &high)) in cells.as_chunks_mut::<LANES>().0.iter_mut().zip(pairs) {
            let moved = Lanes::from(low) >> shift | (Lanes::from(high) << 1_u32) << (31 - shift);
            *own = (Lanes::from(*own) & moved).to_array();
        }
    }

    /// The first cell met by coming in from one `side` of the grid along the row or column of
    /// `through`, unless a cell in the line on either hand is met sooner.
    pub fn landfall(&self, side: Dir, through: Pos) -> Option<Pos> {
        let (words, stride, rect) = (self.words(), self.stride, self.rect());
        let pos = if side.is_across() {
            let start = self.word_of(Pos::new(rect.min.x, through.y));
            let band = |nth: usize| {
                let bits =
                    words[start + nth - stride] | words[start + nth] | words[start + nth + stride];
                (bits != 0).then_some((nth as u32 * 32, bits))
            };
            let x = match side {
                Dir::West => (0..stride).find_map(band).map(|(x, bits)| x + bits.trailing_zeros()),
                _ => (0..stride).rev().find_map(band).map(|(x, bits)| x + bits.ilog2()),
            };
            Pos::new(rect.min.x + x? as i32, through.y)
        } else {
            let is_met = |&y: &i32| {
                let west = Pos::new(through.x - 1, y);
                window(words, self.word_of(west), west.x & 31) & 0b111 != 0
            };
            let mut rows = rect.min.y..rect.end.y;
            Pos::new(
                through.x,
                if side == Dir::North { rows.find(is_met) } else { rows.rfind(is_met) }?,
            )
        };
        self.has(pos).then_some(pos)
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
