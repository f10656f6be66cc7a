//! Drawing cells from a mask at random.

use super::{Mask, Pos};
use crate::rng::Rng;

/// Draws cells from a mask, each as likely as the next, at a cost that does not grow with the grid.
pub struct Picker {
    mask: Mask,
    /// The number of cells up to the end of each word; counted only once darts have missed.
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

    fn pick_with(&self, totals: &mut Vec<u32>, rng: &mut Rng) -> Option<Pos> {
        const DARTS: usize = 24;
        if totals.is_empty() {
            let body = self.body();
            let mut darts = (0..DARTS).map(|_| rng.below(body.len() * 32));
            if let Some(hit) = darts.find(|&bit| body[bit / 32] >> (bit % 32) & 1 == 1) {
                return Some(self.pos_of(self.body_range().start + hit / 32, hit as u32 % 32));
            }
            // Counted apart from the running sum, so that many words are counted at once.
            totals.extend(self.words().iter().map(|word| word.count_ones()));
            let mut total = 0;
            for count in totals.iter_mut() {
                total += *count;
                *count = total;
            }
        }
        let nth = rng.below(*totals.last()? as usize) as u32;
        let at = totals.partition_point(|&total| total <= nth);
        let word = *self.words().get(at)?;
        let rest = (totals[at - 1]..nth).fold(word, |word, _| word & (word - 1));
        Some(self.pos_of(at, rest.trailing_zeros()))
    }
}
