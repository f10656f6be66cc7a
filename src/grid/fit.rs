//! Sliding a shape over a mask to find where it fits.

use super::buffer::Buffer;
use super::lanes::{LANES, Lanes, load, occupied, update, whole_lanes};
use super::mask::{bits_from, words_across};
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
        let top = (-handle.y).max(0);
        let bottom = self.rows.min(mask.size().height - handle.y);
        let first_word = top as usize * mask.stride;
        let word_count = whole_lanes((bottom - top).max(0) as usize * mask.stride);
        let corners = self.corners.words().get(first_word..first_word + word_count)?;

        let mut likely = Buffer::recycled(word_count);
        let likely = likely.words_mut();
        let down = Dir::South * top;
        let probes = [(anchors, handle + down), (mask, near + down)];
        let any_are_likely = sift(likely, |at| load(corners, at), probes);
        if !any_are_likely {
            return None;
        }
        let mut untried = Vec::with_capacity(64);
        for (at, bits) in occupied(likely) {
            let origin = mask.pos_of(mask.body_range().start + first_word + at, 0);
            for corner in (Strip { origin, bits }).cells() {
                untried.push(corner);
            }
        }
        while let Some(corner) = rng.take(&mut untried) {
            if anchors.has(corner + handle) && mask.holds(shape, corner) {
                return Some(corner);
            }
        }
        None
    }
}

impl Mask {
    /// Whether every cell of `shape` is in the mask, with the shape's top left corner at `at`.
    pub(crate) fn holds(&self, shape: &Mask, at: Pos) -> bool {
        let rect = Rect::new(at, shape.size());
        if rect.within(self.size().rect()) != rect {
            return false;
        }
        let words = self.words();
        for (x, _) in words_across(0..shape.size().width) {
            // A whole column of words is taken before the one test, which is quicker than a test each.
            let column = &shape.body()[x as usize / 32..];
            let mut in_shape = 0;
            let mut in_mask = self.word_of(at + Pos::new(x, 0));
            let mut missing = 0;
            while let Some(bits) = column.get(in_shape) {
                missing |= bits & !bits_from(words, in_mask, at.x & 31);
                in_shape += shape.stride;
                in_mask += self.stride;
            }
            if missing != 0 {
                return false;
            }
        }
        true
    }

    /// Whether every cell of a rectangle is in the mask.
    pub(crate) fn holds_rect(&self, rect: Rect) -> bool {
        rect.within(self.rect()) == rect && !self.any_word(rect, |word, bits| word & bits != bits)
    }

    /// Whether any cell of a rectangle is in the mask.
    pub(crate) fn meets_rect(&self, rect: Rect) -> bool {
        self.any_word(rect.within(self.rect()), |word, bits| word & bits != 0)
    }

    /// Whether any word under a rectangle on the grid passes `test`, given the rectangle's bits in it.
    #[inline]
    fn any_word(&self, rect: Rect, test: impl Fn(u32, u32) -> bool) -> bool {
        let words = self.words();
        words_across(rect.min.x..rect.end.x).any(|(x, bits)| {
            let top = self.word_of(Pos::new(x, rect.min.y));
            (0..rect.size().height as usize).any(|row| test(words[top + row * self.stride], bits))
        })
    }

    /// Where the mask may hold `shape`; none if it surely does not. No row of the shape may be empty.
    pub(crate) fn fitting<'a>(&'a self, shape: &'a Mask) -> Option<Fitting<'a>> {
        if !self.size().holds(shape.size()) {
            return None;
        }
        let rows = self.size().height - shape.size().height + 1;
        let rows_end = rows as usize * self.stride;
        let lanes_end = whole_lanes(rows_end);
        let mut corners = Buffer::recycled(lanes_end + LANES);
        let words = corners.words_mut();
        // A few cells of the shape rule out most places, many words at a time.
        let [a, b, c, d] = shape.extremes()?;
        let probes = [(self, a), (self, b), (self, c), (self, d)];
        let any_are_left = sift(&mut words[..lanes_end], |_| Lanes::splat(u32::MAX), probes);
        // Two fills of a fixed length, which overlap, clear all that follows the rows.
        words[rows_end..][..LANES].fill(0);
        words[lanes_end..][..LANES].fill(0);
        any_are_left.then_some(Fitting { mask: self, shape, rows, corners })
    }

    /// The first cell met by coming in from one `side` of the grid along the row or column of
    /// `through`, unless a cell in the line on either hand is met sooner.
    pub(crate) fn first_cell_from(&self, side: Dir, through: Pos) -> Option<Pos> {
        let pos = if side.is_across() {
            Pos::new(self.first_column_met(side, through.y)?, through.y)
        } else {
            Pos::new(through.x, self.first_row_met(side, through.x)?)
        };
        self.has(pos).then_some(pos)
    }

    /// The first column, from the west or the east, with a cell in row `y` or one next to it.
    #[inline]
    fn first_column_met(&self, side: Dir, y: i32) -> Option<i32> {
        let words = self.words();
        let stride = self.stride;
        let left = self.rect().min.x;
        let row_start = self.word_of(Pos::new(left, y));
        // The three rows' bits in one column of words, with the column of the lowest, if any is set.
        let band = |nth: usize| {
            let at = row_start + nth;
            let bits = words[at - stride] | words[at] | words[at + stride];
            (bits != 0).then_some((nth as u32 * 32, bits))
        };
        let offset = if side == Dir::West {
            let (x, bits) = (0..stride).find_map(band)?;
            x + bits.trailing_zeros()
        } else {
            let (x, bits) = (0..stride).rev().find_map(band)?;
            x + bits.ilog2()
        };
        Some(left + offset as i32)
    }

    /// The first row, from the north or the south, with a cell in column `x` or one next to it.
    #[inline]
    fn first_row_met(&self, side: Dir, x: i32) -> Option<i32> {
        let words = self.words();
        let is_met = |&y: &i32| {
            let west = Pos::new(x - 1, y);
            bits_from(words, self.word_of(west), west.x & 31) & 0b111 != 0
        };
        let mut rows = self.rect().min.y..self.rect().end.y;
        if side == Dir::North { rows.find(is_met) } else { rows.rfind(is_met) }
    }

    /// A cell at each end of the middle row, and one each of the top and bottom rows.
    fn extremes(&self) -> Option<[Pos; 4]> {
        let body = self.body();
        let stride = self.stride;
        let row = move |y: usize| body[y * stride..][..stride].iter().zip(0..stride as u32);
        let leftmost = |y| {
            let (word, nth) = row(y).find(|(word, _)| **word != 0)?;
            Some(Pos::new((nth * 32 + word.trailing_zeros()) as i32, y as i32))
        };
        let rightmost = |y| {
            let (word, nth) = row(y).rfind(|(word, _)| **word != 0)?;
            Some(Pos::new((nth * 32 + word.ilog2()) as i32, y as i32))
        };
        let bottom = self.size().height as usize - 1;
        Some([leftmost(bottom / 2)?, rightmost(bottom / 2)?, leftmost(0)?, rightmost(bottom)?])
    }
}

/// Sets `out`, rows of whole lanes, to those of some `cells` that lie in each mask once moved by its
/// offset, and says whether there are any. An offset that leaves the grid only lets too many through.
#[inline(always)]
fn sift<const N: usize>(
    out: &mut [u32],
    cells: impl Fn(usize) -> Lanes,
    probes: [(&Mask, Pos); N],
) -> bool {
    // For each probe: the words of its mask from its offset on, and how far to shift them.
    let mut sources = [None; N];
    for (source, (mask, offset)) in sources.iter_mut().zip(probes) {
        let from_offset = mask.words().get(mask.word_of(offset)..);
        let words = from_offset.and_then(|words| words.get(..out.len() + 1));
        *source = words.map(|words| (words, (offset.x & 31) as u32));
    }
    let mut any = Lanes::splat(0);
    update(out, |at, _| {
        let left = sources.iter().flatten().fold(cells(at), |left, &(words, shift)| {
            // The next word is shifted in two steps, since one of 32 bits would do nothing.
            let moved = load(words, at) >> shift | (load(words, at + 1) << 1_u32) << (31 - shift);
            left & moved
        });
        any |= left;
        left
    });
    any != Lanes::splat(0)
}
