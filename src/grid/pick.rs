//! Drawing cells from a mask at random.

use super::{Mask, Pos, Strip};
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
    pub fn pick(&self, rng: &mut Rng) -> Option<Pos> {
        self.pick_with(&mut Vec::new(), rng)
    }

    /// Those of the four cells beside `pos` that are in the mask, each by chance.
    #[inline]
    pub fn some_beside(
        &self,
        pos: Pos,
        percent: i32,
        rng: &mut Rng,
    ) -> impl Iterator<Item = Pos> + use<> {
        let (words, at, x) = (self.words(), self.word_of(pos), pos.x & 31);
        let west = (words[at] << 1 | words[at - 1] >> 31) >> x;
        let east = (words[at] >> 1 | words[at + 1] << 31) >> x;
        let sides = [words[at - self.stride] >> x, east, words[at + self.stride] >> x, west];
        // One byte of a roll for each side.
        let (rolls, odds) = (rng.bits().to_le_bytes(), percent * 256 / 100);
        let bit = |side: usize| (sides[side] & u32::from(i32::from(rolls[side]) < odds)) << side;
        let chosen = Strip { origin: Pos::ZERO, bits: bit(0) | bit(1) | bit(2) | bit(3) };
        chosen.cells().map(move |side| pos + Pos::STEPS[side.x as usize & 3])
    }

    fn pick_with(&self, totals: &mut Vec<u32>, rng: &mut Rng) -> Option<Pos> {
        const DARTS: usize = 12;
        if totals.is_empty() {
            let mut darts = (0..DARTS).map(|_| self.rect().pick(rng));
            if let Some(hit) = darts.find(|&pos| self.has(pos)) {
                return Some(hit);
            }
            let mut total = 0;
            totals.extend(self.words().iter().map(|word| {
                total += word.count_ones();
                total
            }));
        }
        let nth = rng.below(*totals.last()? as usize) as u32;
        let at = totals.partition_point(|&total| total <= nth);
        let word = *self.words().get(at)?;
        let rest = (totals[at - 1]..nth).fold(word, |word, _| word & (word - 1));
        Some(self.pos_of(at, rest.trailing_zeros()))
    }
}
