//! Sliding a shape over a mask to find where it fits.

use super::mask::{window, word_spans};
use super::{Mask, Pos, Rect};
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

    /// Any place where the mask holds `shape` while `handle`, an offset from the shape's corner,
    /// lies on one of `anchors`. Gives the place of that corner.
    pub fn fit(&self, shape: &Mask, handle: Pos, anchors: &Mask, rng: &mut Rng) -> Option<Pos> {
        // A few cells of the shape rule out most anchors, a whole grid at a time.
        let mut anchors = anchors.clone();
        for probe in shape.extremes() {
            if !anchors.sift(self, probe - handle) {
                return None;
            }
        }
        let mut corners: Vec<_> = anchors.cells().map(|anchor| anchor - handle).collect();
        std::iter::from_fn(|| rng.take(&mut corners)).find(|&corner| self.holds(shape, corner))
    }

    /// The first and last cells of the top, bottom and middle rows.
    fn extremes(&self) -> impl Iterator<Item = Pos> {
        let last = self.size().height as usize - 1;
        let ends = move |y: usize| {
            let row = &self.body()[y * self.stride..][..self.stride];
            let left = row.iter().position(|&word| word != 0)?;
            let right = row.iter().rposition(|&word| word != 0)?;
            let left = left as u32 * 32 + row[left].trailing_zeros();
            let right = right as u32 * 32 + row[right].ilog2();
            Some([left, right].map(|x| Pos::new(x as i32, y as i32)))
        };
        [last / 2, 0, last].into_iter().filter_map(ends).flatten()
    }

    /// Drops the cells that are not `offset` short of a cell of `other`, and says if any is left.
    /// An offset that leaves the grid sideways wraps into another row, so a few too many may stay.
    fn sift(&mut self, other: &Mask, offset: Pos) -> bool {
        let jump = (offset.y * self.stride as i32 + (offset.x >> 5)) as isize;
        let (shift, len) = (offset.x & 31, self.words().len() as isize);
        let start = (-jump).clamp(0, len);
        let end = (len - 1 - jump).clamp(start, len);
        let words = self.words_mut();
        words[..start as usize].fill(0);
        words[end as usize..].fill(0);
        let Some(from) = other.words().get((start + jump) as usize..=(end + jump) as usize) else {
            return false;
        };
        let pairs = from.iter().zip(&from[1..]);
        let mut any = 0;
        for (word, (low, high)) in words[start as usize..end as usize].iter_mut().zip(pairs) {
            *word &= low >> shift | (high << 1) << (31 - shift);
            any |= *word;
        }
        any != 0
    }
}
