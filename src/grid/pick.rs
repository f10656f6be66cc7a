//! Drawing cells from a mask at random.

use super::{Mask, Pos};
use crate::rng::Rng;

/// Draws cells from a mask, each as likely as the next, at a cost that does not grow with the grid.
pub struct Picker {
    mask: Mask,
    /// The number of cells up to the end of each word. It is empty until guessing has failed.
    totals: Vec<u32>,
}

impl Picker {
    /// Draws from these cells.
    pub fn new(mask: Mask) -> Picker {
        Picker { mask, totals: Vec::new() }
    }

    /// The cells that it draws from.
    pub fn mask(&self) -> &Mask {
        &self.mask
    }

    /// Any cell. It may be drawn again.
    pub fn pick(&mut self, rng: &mut Rng) -> Option<Pos> {
        self.mask.pick_with(&mut self.totals, rng)
    }

    /// A cell that passes `test`, if one turns up in a few draws.
    pub fn find(&mut self, rng: &mut Rng, mut test: impl FnMut(Pos) -> bool) -> Option<Pos> {
        const DRAWS: usize = 24;
        std::iter::from_fn(|| self.pick(rng)).take(DRAWS).find(|&pos| test(pos))
    }
}

impl Mask {
    /// Any one cell, each as likely as the next.
    pub(crate) fn pick(&self, rng: &mut Rng) -> Option<Pos> {
        self.pick_with(&mut Vec::new(), rng)
    }

    /// Guessing is quickest where cells are many. Once it fails, they are counted into `totals`.
    fn pick_with(&self, totals: &mut Vec<u32>, rng: &mut Rng) -> Option<Pos> {
        if totals.is_empty() {
            if let Some(pos) = self.guess_cell(rng) {
                return Some(pos);
            }
            self.count_running_totals(totals);
        }
        let nth = rng.below(*totals.last()? as usize) as u32;
        let at = totals.partition_point(|&total| total <= nth);
        let mut word = *self.words().get(at)?;
        for _ in totals[at - 1]..nth {
            // Clears the lowest set bit.
            word &= word - 1;
        }
        Some(self.pos_of(at, word.trailing_zeros()))
    }

    /// Tries a few bits at random.
    #[inline]
    fn guess_cell(&self, rng: &mut Rng) -> Option<Pos> {
        const GUESSES: usize = 24;
        let body = self.body();
        for _ in 0..GUESSES {
            let bit = rng.below(body.len() * 32);
            if body[bit / 32] >> (bit % 32) & 1 == 1 {
                return Some(self.pos_of(self.body_range().start + bit / 32, bit as u32 % 32));
            }
        }
        None
    }

    #[inline]
    fn count_running_totals(&self, totals: &mut Vec<u32>) {
        // Counted apart from the running sum, so that many words are counted at once.
        totals.extend(self.words().iter().map(|word| word.count_ones()));
        let mut total = 0;
        for count in totals.iter_mut() {
            total += *count;
            *count = total;
        }
    }
}
