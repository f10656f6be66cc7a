//! Connected parts of a mask, found by a stack of words.

use super::mask::{first_run, low_bits};
use super::{Grid, Mask, Pos, Run};

/// Drains connected cells out of a mask, and keeps its stack from one part to the next.
struct Drain {
    left: Mask,
    stack: Vec<(u32, u32)>,
    /// No cell is left in the words before this one.
    scanned: usize,
}

impl Drain {
    fn new(left: Mask) -> Drain {
        let (stack, scanned) = (vec![(0, 0); 64], 0);
        Drain { left, stack, scanned }
    }

    /// Drains the part of the first cell left. False once no cell is.
    fn next_part(&mut self, corners: bool, visit: impl FnMut(usize, u32)) -> bool {
        let rest = &self.left.words()[self.scanned..];
        let Some(skipped) = rest.iter().position(|&word| word != 0) else {
            return false;
        };
        let bit = 1 << rest[skipped].trailing_zeros();
        self.scanned += skipped;
        self.part(self.scanned, bit, corners, visit);
        true
    }

    /// Drains all that is joined to `seeds` in word `at`, by `corners` too if asked, and gives it
    /// to `visit` word by word.
    #[inline]
    fn part(&mut self, at: usize, seeds: u32, corners: bool, mut visit: impl FnMut(usize, u32)) {
        let stride = self.left.stride;
        let (words, stack) = (self.left.words_mut(), &mut self.stack);
        stack[0] = (at as u32, seeds & words[at]);
        let mut len = usize::from(stack[0].1 != 0);
        while len > 0 {
            len -= 1;
            let (at, seeds) = (stack[len].0 as usize, stack[len].1);
            let filled = fill_runs(seeds, words[at] | seeds);
            // Seeds leave the mask as they are stacked, so that no cell is stacked twice.
            words[at] &= !filled;
            visit(at, filled);
            if stack.len() < len + 8 {
                stack.resize(len * 2 + 8, (0, 0));
            }
            let mut spill = |to: usize, bits: u32| {
                let bits = bits & words[to];
                words[to] ^= bits;
                stack[len] = (to as u32, bits);
                len += usize::from(bits != 0);
            };
            let wide = if corners { filled | filled << 1 | filled >> 1 } else { filled };
            spill(at - stride, wide);
            spill(at + stride, wide);
            spill(at - 1, filled << 31);
            spill(at + 1, filled >> 31);
            if corners {
                for row in [at - stride, at + stride] {
                    spill(row - 1, filled << 31);
                    spill(row + 1, filled >> 31);
                }
            }
        }
    }
}

/// The runs of set bits in `open` that hold one of `seeds`.
#[inline]
fn fill_runs(seeds: u32, open: u32) -> u32 {
    // Adding carries a seed up to the top of its run; doubling shifts take it down.
    let up = (open.wrapping_add(seeds) ^ open) & open;
    let (mut down, mut through) = (seeds, open);
    for shift in [1, 2, 4, 8, 16] {
        down |= down >> shift & through;
        through &= through >> shift;
    }
    up | down
}

impl Mask {
    /// The cells that straight steps over the mask reach from `start`.
    pub fn flood(&self, start: Pos) -> Mask {
        self.flood_from([start], false)
    }

    /// The cells reached from any of `starts`, by diagonal steps too if `corners` is set.
    #[inline]
    pub fn flood_from(&self, starts: impl IntoIterator<Item = Pos>, corners: bool) -> Mask {
        let mut drain = Drain::new(self.clone());
        for start in starts.into_iter().filter(|&start| self.has(start)) {
            drain.part(self.word_of(start), 1 << (start.x & 31), corners, |_, _| ());
        }
        self - &drain.left
    }

    /// Whether straight steps join all the cells.
    pub fn is_connected(&self) -> bool {
        self.first().is_none_or(|start| self.flood(start) == *self)
    }

    /// The connected part with the most cells; the first in reading order, of equals.
    pub fn largest_part(self) -> Mask {
        let mut left = self.count() as u32;
        let mut drain = Drain::new(self);
        let mut words = Vec::with_capacity(drain.left.words().len() * 2);
        let (mut best, mut most) = (0..0, 0);
        while left > most {
            let (start, mut count) = (words.len(), 0);
            drain.next_part(false, |at, bits| {
                words.push((at, bits));
                count += bits.count_ones();
            });
            left -= count;
            if count > most {
                (best, most) = (start..words.len(), count);
            }
        }
        let mut part = drain.left;
        let out = part.words_mut();
        out.fill(0);
        words[best].iter().for_each(|&(at, bits)| out[at] |= bits);
        part
    }

    /// Numbers the connected parts, joined by `corners` too if asked.
    #[inline]
    pub fn regions(&self, corners: bool) -> Regions {
        let mut regions = Regions { labels: Grid::new(self.size(), 0), count: 0 };
        let mut drain = Drain::new(self.clone());
        while drain.next_part(corners, |at, mut bits| {
            let origin = self.pos_of(at, 0);
            while bits != 0 {
                let (x, len) = first_run(bits);
                bits &= !(low_bits(len as i32) << x);
                let (start, len) = (origin + Pos::new(x as i32, 0), len as i32);
                regions.assign(Run { start, len }, regions.count);
            }
        }) {
            regions.count += 1;
        }
        regions
    }
}

/// The connected parts of a mask, numbered from 0 in reading order.
#[derive(Clone, Debug)]
pub struct Regions {
    /// One more than the region's number; 0 outside the mask.
    labels: Grid<u32>,
    count: usize,
}

impl Regions {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The region that holds a cell.
    #[inline]
    pub fn at(&self, pos: Pos) -> Option<usize> {
        (*self.labels.get(pos)? as usize).checked_sub(1)
    }

    #[inline]
    pub(super) fn assign(&mut self, run: Run, region: usize) {
        self.labels.run_mut(run).fill(region as u32 + 1);
    }
}
