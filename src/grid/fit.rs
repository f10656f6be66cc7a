//! Sliding a shape over a mask to find where it fits.

use super::buffer::Buffer;
use super::lanes::{LANES, Lanes, load, occupied, update, whole_lanes};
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
        let corners = self.corners.words().get(start..start + whole_lanes(len))?;
        let (mut left, down) = (Buffer::stale(corners.len()), Dir::South * top);
        let left = left.words_mut();
        if !sift(left, |at| load(corners, at), [(anchors, handle + down), (mask, near + down)]) {
            return None;
        }
        let mut corners = Vec::with_capacity(64);
        for (at, bits) in occupied(left) {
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
    pub(crate) fn holds(&self, shape: &Mask, at: Pos) -> bool {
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
        word_spans(rect.min.x..rect.end.x).any(|(x, bits)| {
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
        let len = whole_lanes(rows as usize * self.stride);
        let mut corners = Buffer::stale(len + LANES);
        let words = corners.words_mut();
        // A few cells of the shape rule out most places, many words at a time.
        let [a, b, c, d] = shape.extremes()?;
        let any = sift(
            &mut words[..len],
            |_| Lanes::splat(u32::MAX),
            [(self, a), (self, b), (self, c), (self, d)],
        );
        words[rows as usize * self.stride..][..LANES].fill(0);
        words[len..][..LANES].fill(0);
        any.then_some(Fitting { mask: self, shape, rows, corners })
    }

    /// The first cell met by coming in from one `side` of the grid along the row or column of
    /// `through`, unless a cell in the line on either hand is met sooner.
    pub(crate) fn landfall(&self, side: Dir, through: Pos) -> Option<Pos> {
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

/// Sets `out`, rows of whole lanes, to those of some `cells` that lie in each mask once moved by its
/// offset, and says whether there are any. An offset that leaves the grid only lets too many through.
#[inline(always)]
fn sift<const N: usize>(
    out: &mut [u32],
    cells: impl Fn(usize) -> Lanes,
    probes: [(&Mask, Pos); N],
) -> bool {
    let mut rows = [None; N];
    for (rows, (mask, offset)) in rows.iter_mut().zip(probes) {
        let words =
            mask.words().get(mask.word_of(offset)..).and_then(|rest| rest.get(..out.len() + 1));
        *rows = words.map(|words| (words, (offset.x & 31) as u32));
    }
    let mut any = Lanes::splat(0);
    update(out, |at, _| {
        let left = rows.iter().flatten().fold(cells(at), |left, &(words, shift)| {
            left & (load(words, at) >> shift | (load(words, at + 1) << 1_u32) << (31 - shift))
        });
        any |= left;
        left
    });
    any != Lanes::splat(0)
}
