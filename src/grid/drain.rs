//! The one flood fill: it drains connected cells out of a mask, a stroke up or down at a time.

use super::{Mask, Pos};
use std::cell::Cell;

/// How cells must touch to be joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum By {
    /// Along a side.
    Sides,
    /// Along a side, or at a corner.
    Corners,
}

/// Some cells of a mask: the place of their word, and their bits in it.
pub(super) type Piece = (u32, u32);

thread_local! {
    static SPARE: Cell<Lists> = const { Cell::new((Vec::new(), Vec::new())) };
}

/// Where a stroke is to begin: a piece, and the number of words from each row to its next.
type Start = (Piece, i32);
type Lists = (Vec<Start>, Vec<Piece>);

/// The strokes that wait, and the record of what was drained. Both lists are longer than their counts.
pub(super) struct Drain {
    starts: Vec<Start>,
    waiting: usize,
    pieces: Vec<Piece>,
    done: usize,
    /// No cell is left in the words before this one.
    scanned: usize,
}

impl Drain {
    pub fn new() -> Drain {
        let (starts, pieces) = SPARE.try_with(Cell::take).unwrap_or_default();
        Drain { starts, waiting: 0, pieces, done: 0, scanned: 0 }
    }

    /// All that was drained, in order. No cell comes twice.
    pub fn drained(&self) -> &[Piece] {
        &self.pieces[..self.done]
    }

    /// Marks those of some cells that are `left` as places to drain from.
    #[inline]
    pub fn seed(&mut self, left: &mut Mask, at: usize, bits: u32) {
        let word = left.bits.word_mut(at);
        let bits = bits & *word;
        if bits != 0 {
            *word ^= bits;
            make_room(&mut self.starts, self.waiting + 1);
            self.starts[self.waiting] = ((at as u32, bits), left.stride as i32);
            self.waiting += 1;
        }
    }

    /// As [`Drain::seed`], for one cell.
    pub fn seed_cell(&mut self, left: &mut Mask, pos: Pos) {
        if left.has(pos) {
            self.seed(left, left.word_of(pos), 1 << (pos.x & 31));
        }
    }

    /// Drains the part of the first cell left, and gives it; none once no cell is.
    pub fn next_part(&mut self, left: &mut Mask, by: By) -> Option<&[Piece]> {
        self.scanned += left.words()[self.scanned..].iter().position(|&word| word != 0)?;
        let word = left.words()[self.scanned];
        self.seed(left, self.scanned, word & word.wrapping_neg());
        Some(self.run(left, by))
    }

    /// Drains all that is joined to the seeds, and gives it.
    pub fn run(&mut self, left: &mut Mask, by: By) -> &[Piece] {
        let (first, rows) = (self.done, left.size().height as usize);
        match by {
            By::Corners => self.follow::<true>(left.words_mut(), rows),
            By::Sides => self.follow::<false>(left.words_mut(), rows),
        }
        &self.pieces[first..self.done]
    }

    /// A stroke goes on from row to row in registers, and leaves its branches for later.
    #[inline(never)]
    fn follow<const CORNERS: bool>(&mut self, words: &mut [u32], rows: usize) {
        let (mut waiting, mut done) = (self.waiting, self.done);
        while waiting > 0 {
            make_room(&mut self.starts, waiting + MOST_BRANCHES * rows);
            make_room(&mut self.pieces, done + rows);
            let (starts, pieces) = (&mut self.starts[..], &mut self.pieces[..]);
            waiting -= 1;
            let ((at, mut seeds), step) = starts[waiting];
            let (mut at, ahead) = (at as usize, step as isize);
            // Seeds leave the mask as they are found, so that no cell is drained twice.
            let mut open = words[at] | seeds;
            while seeds != 0 {
                let filled = fill_runs(seeds, open);
                words[at] = open & !filled;
                pieces[done] = (at as u32, filled);
                done += 1;
                let (behind, next) =
                    (at.wrapping_add_signed(-ahead), at.wrapping_add_signed(ahead));
                let wide = if CORNERS { filled | filled << 1 | filled >> 1 } else { filled };
                let (west, east) = (filled << 31, filled >> 31);
                let sides = |row: usize| west & words[row - 1] | east & words[row + 1];
                let beside =
                    if CORNERS { sides(behind) | sides(at) | sides(next) } else { sides(at) };
                let mut branch = |to: usize, bits: u32, step: i32| {
                    let bits = bits & words[to];
                    words[to] ^= bits;
                    starts[waiting] = ((to as u32, bits), step);
                    waiting += usize::from(bits != 0);
                };
                branch(behind, wide, -step);
                if beside != 0 {
                    branch(at - 1, west, step);
                    branch(at + 1, east, step);
                    if CORNERS {
                        branch(behind - 1, west, -step);
                        branch(behind + 1, east, -step);
                        branch(next - 1, west, step);
                        branch(next + 1, east, step);
                    }
                }
                (at, open) = (next, words[next]);
                seeds = wide & open;
            }
        }
        (self.waiting, self.done) = (0, done);
    }
}

impl Drop for Drain {
    fn drop(&mut self) {
        let lists = (std::mem::take(&mut self.starts), std::mem::take(&mut self.pieces));
        let _ = SPARE.try_with(|spare| spare.set(lists));
    }
}

/// A stroke may branch from a word into any of those round it, but the one ahead.
const MOST_BRANCHES: usize = 7;

#[inline]
fn make_room<T: Copy + Default>(list: &mut Vec<T>, len: usize) {
    #[cold]
    fn lengthen<T: Copy + Default>(list: &mut Vec<T>, len: usize) {
        list.resize(len * 2, T::default());
    }
    if list.len() < len {
        lengthen(list, len);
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
    /// Adds pieces of a mask of the same window.
    pub(super) fn add_pieces(&mut self, pieces: &[Piece]) {
        let words = self.words_mut();
        pieces.iter().for_each(|&(at, bits)| words[at as usize] |= bits);
    }
}
