//! The one flood fill: it drains connected cells out of a mask, by a queue of words.

use super::buffer::BLOCK;
use super::{Mask, Pos};
use std::cell::Cell;

/// Some cells of a mask: the place of their word, and their bits in it.
pub(super) type Piece = (u32, u32);

thread_local! {
    static SPARE: Cell<Vec<Piece>> = const { Cell::new(Vec::new()) };
}

/// The queue, which is also the record of what was drained.
pub(super) struct Drain {
    queue: Vec<Piece>,
    /// The pieces before `done` have been followed, and those from there to `len` wait.
    done: usize,
    len: usize,
    /// No cell is left in the words before this one.
    scanned: usize,
}

impl Drain {
    pub fn new() -> Drain {
        let queue = SPARE.try_with(Cell::take).unwrap_or_default();
        Drain { queue, done: 0, len: 0, scanned: 0 }
    }

    /// All that was drained, in order. No cell comes twice.
    pub fn drained(&self) -> &[Piece] {
        &self.queue[..self.done]
    }

    /// Queues those of some cells that are `left`.
    #[inline]
    pub fn seed(&mut self, left: &mut Mask, at: usize, bits: u32) {
        let word = &mut left.words_mut()[at];
        let bits = bits & *word;
        if bits != 0 {
            *word ^= bits;
            if self.queue.len() == self.len {
                lengthen(&mut self.queue);
            }
            self.queue[self.len] = (at as u32, bits);
            self.len += 1;
        }
    }

    /// Queues a cell, if it is `left`.
    pub fn seed_cell(&mut self, left: &mut Mask, pos: Pos) {
        if left.has(pos) {
            self.seed(left, left.word_of(pos), 1 << (pos.x & 31));
        }
    }

    /// Drains the part of the first cell left, and gives it; none once no cell is.
    pub fn next_part(&mut self, left: &mut Mask, corners: bool) -> Option<&[Piece]> {
        self.scanned += left.words()[self.scanned..].iter().position(|&word| word != 0)?;
        let word = left.words()[self.scanned];
        self.seed(left, self.scanned, word & word.wrapping_neg());
        Some(self.run(left, corners))
    }

    /// Drains all that is joined to the queued cells, by `corners` too if asked, and gives it.
    pub fn run(&mut self, left: &mut Mask, corners: bool) -> &[Piece] {
        let start = self.done;
        while self.done < self.len {
            if self.queue.len() < self.len + MOST_SPILLS {
                lengthen(&mut self.queue);
            }
            let (stride, queue, waiting) =
                (left.stride, &mut self.queue[..], (self.done, self.len));
            (self.done, self.len) = match (left.bits.block_mut(), corners) {
                (Some(block), true) => follow::<true>(block, stride, queue, waiting),
                (Some(block), false) => follow::<false>(block, stride, queue, waiting),
                (None, true) => follow::<true>(left.words_mut(), stride, queue, waiting),
                (None, false) => follow::<false>(left.words_mut(), stride, queue, waiting),
            };
        }
        &self.queue[start..self.done]
    }
}

impl Drop for Drain {
    fn drop(&mut self) {
        let _ = SPARE.try_with(|spare| spare.set(std::mem::take(&mut self.queue)));
    }
}

/// A piece spills into its own word and the eight round it.
const MOST_SPILLS: usize = 9;

/// The words of a mask.
trait Words {
    fn at(&mut self, at: usize) -> &mut u32;
}

impl Words for [u32] {
    #[inline(always)]
    fn at(&mut self, at: usize) -> &mut u32 {
        &mut self[at]
    }
}

impl Words for [u32; BLOCK] {
    /// The remainder changes nothing, and spares a test of the bounds.
    #[inline(always)]
    fn at(&mut self, at: usize) -> &mut u32 {
        &mut self[at % BLOCK]
    }
}

#[cold]
fn lengthen(queue: &mut Vec<Piece>) {
    queue.resize(queue.len() * 2 + 256, (0, 0));
}

/// Follows waiting pieces until there are none or the queue is full. Gives the new `done` and `len`.
#[inline(never)]
fn follow<const CORNERS: bool>(
    words: &mut (impl Words + ?Sized),
    stride: usize,
    queue: &mut [Piece],
    (mut done, mut len): (usize, usize),
) -> (usize, usize) {
    while let Some((queued, free)) = queue.split_at_mut_checked(len)
        && let Some(free) = free.first_chunk_mut::<MOST_SPILLS>()
        && let Some((at, seeds)) = queued.get_mut(done)
    {
        // Seeds leave the mask as they are queued, so that no cell is queued twice.
        let (at, open) = (*at as usize, *words.at(*at as usize) | *seeds);
        let run = lowest_run(*seeds, open);
        *words.at(at) &= !run;
        free[0] = (at as u32, std::mem::replace(seeds, run) & !run);
        let mut spills = usize::from(free[0].1 != 0);
        let (west, east) = (run << 31, run >> 31);
        let beside = if CORNERS { 0 } else { west & *words.at(at - 1) | east & *words.at(at + 1) };
        let mut spill = |to: usize, bits: u32| {
            let bits = bits & *words.at(to);
            *words.at(to) ^= bits;
            free[spills] = (to as u32, bits);
            spills += usize::from(bits != 0);
        };
        let wide = if CORNERS { run | run << 1 | run >> 1 } else { run };
        spill(at - stride, wide);
        spill(at + stride, wide);
        // The words to either side are seldom reached, and so are worth a test.
        if beside != 0 {
            spill(at - 1, west);
            spill(at + 1, east);
        }
        for (side, bits) in [(at - 1, west), (at + 1, east)] {
            if CORNERS && bits != 0 {
                spill(side - stride, bits);
                spill(side, bits);
                spill(side + stride, bits);
            }
        }
        (done, len) = (done + 1, len + spills);
    }
    (done, len)
}

/// The run of set bits in `open` that holds the lowest of `seeds`.
#[inline]
fn lowest_run(seeds: u32, open: u32) -> u32 {
    let gaps_below = !open & !seeds & seeds.wrapping_sub(1);
    let start = 1 << (gaps_below << 1 | 1).ilog2();
    // Adding its first bit carries through the run, and clears it.
    open & !open.wrapping_add(start)
}

impl Mask {
    /// Adds pieces of a mask of the same window.
    pub(super) fn add_pieces(&mut self, pieces: &[Piece]) {
        let words = self.words_mut();
        pieces.iter().for_each(|&(at, bits)| words[at as usize] |= bits);
    }
}
