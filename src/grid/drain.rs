//! The one flood fill. It takes connected cells out of a mask, which so drains away, and keeps a
//! record of them.
//!
//! It works in strokes. A stroke fills the spans of cells in one word, steps to the word above or
//! below, and goes on until it meets nothing. Cells that it passes in other directions start strokes
//! of their own later:
//!
//! ```text
//!   ..111......      the first stroke goes down from the top row;
//!   ..111..22..      the second goes up from where the first passed it
//!   ..1111111..
//! ```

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

/// Some cells in one word of a mask.
#[derive(Clone, Copy, Default)]
pub(super) struct Piece {
    /// The index of the word.
    pub word: u32,
    pub bits: u32,
}

/// A stroke that is yet to be made.
#[derive(Clone, Copy, Default)]
struct Stroke {
    start: Piece,
    /// The number of words from each row to its next; negative if it goes up.
    step: i32,
}

/// A stroke may branch from a word into any of those round it, but the one ahead.
const MOST_BRANCHES: usize = 7;

thread_local! {
    /// The lists of the last fill, to save the next one allocating them.
    static SPARE: Cell<(Vec<Stroke>, Vec<Piece>)> = const { Cell::new((Vec::new(), Vec::new())) };
}

/// A flood fill in progress. Its lists are longer than their counts, so that the inner loop can
/// write an entry first and then count it or not, with no branch.
pub(super) struct Drain {
    strokes: Vec<Stroke>,
    stroke_count: usize,
    /// The record of what was drained.
    pieces: Vec<Piece>,
    piece_count: usize,
    /// No cell is left in the words before this one.
    scanned: usize,
}

impl Drain {
    pub fn new() -> Drain {
        let (strokes, pieces) = SPARE.try_with(Cell::take).unwrap_or_default();
        Drain { strokes, stroke_count: 0, pieces, piece_count: 0, scanned: 0 }
    }

    /// All that was drained, in order. No cell comes twice.
    pub fn drained(&self) -> &[Piece] {
        &self.pieces[..self.piece_count]
    }

    /// Marks those cells of word `at` that are both in `bits` and `left` as places to drain from.
    #[inline]
    pub fn start_from(&mut self, left: &mut Mask, at: usize, bits: u32) {
        let word = left.bits.word_mut(at);
        let bits = bits & *word;
        if bits != 0 {
            *word ^= bits;
            make_room(&mut self.strokes, self.stroke_count + 1);
            let start = Piece { word: at as u32, bits };
            self.strokes[self.stroke_count] = Stroke { start, step: left.stride as i32 };
            self.stroke_count += 1;
        }
    }

    /// As [`Drain::start_from`], for one cell.
    pub fn start_from_cell(&mut self, left: &mut Mask, pos: Pos) {
        if left.has(pos) {
            self.start_from(left, left.word_of(pos), 1 << (pos.x & 31));
        }
    }

    /// Drains the connected part of the first cell left, and gives it; none once no cell is.
    pub fn next_part(&mut self, left: &mut Mask, by: By) -> Option<&[Piece]> {
        self.scanned += left.words()[self.scanned..].iter().position(|&word| word != 0)?;
        let word = left.words()[self.scanned];
        let lowest_bit = word & word.wrapping_neg();
        self.start_from(left, self.scanned, lowest_bit);
        Some(self.fill(left, by))
    }

    /// Drains all that is joined to the starts, and gives it.
    pub fn fill(&mut self, left: &mut Mask, by: By) -> &[Piece] {
        let first = self.piece_count;
        let rows = left.size().height as usize;
        match by {
            By::Corners => self.make_strokes::<true>(left.words_mut(), rows),
            By::Sides => self.make_strokes::<false>(left.words_mut(), rows),
        }
        &self.pieces[first..self.piece_count]
    }

    /// Compiled once for each way of touching. The counts and lists are copied to locals, so that a
    /// stroke goes from row to row in registers.
    #[inline(never)]
    fn make_strokes<const CORNERS: bool>(&mut self, words: &mut [u32], rows: usize) {
        let mut stroke_count = self.stroke_count;
        let mut piece_count = self.piece_count;
        while stroke_count > 0 {
            make_room(&mut self.strokes, stroke_count + MOST_BRANCHES * rows);
            make_room(&mut self.pieces, piece_count + rows);
            let strokes = &mut self.strokes[..];
            let pieces = &mut self.pieces[..];
            stroke_count -= 1;
            let Stroke { start, step } = strokes[stroke_count];
            let mut at = start.word as usize;
            let mut entered = start.bits;
            // Starts leave the mask as they are found, so that no cell is drained twice.
            let mut open = words[at] | entered;
            while entered != 0 {
                let filled = fill_spans(entered, open);
                words[at] = open & !filled;
                pieces[piece_count] = Piece { word: at as u32, bits: filled };
                piece_count += 1;

                let behind = at.wrapping_add_signed(-(step as isize));
                let ahead = at.wrapping_add_signed(step as isize);
                // The bits that the filled cells touch: in the next row, and in the words to each side.
                let touched = if CORNERS { filled | filled << 1 | filled >> 1 } else { filled };
                let west = filled << 31;
                let east = filled >> 31;
                let sides = |row: usize| west & words[row - 1] | east & words[row + 1];
                let met_at_sides =
                    if CORNERS { sides(behind) | sides(at) | sides(ahead) } else { sides(at) };

                let mut branch = |to: usize, bits: u32, step: i32| {
                    let bits = bits & words[to];
                    words[to] ^= bits;
                    strokes[stroke_count] = Stroke { start: Piece { word: to as u32, bits }, step };
                    stroke_count += usize::from(bits != 0);
                };
                branch(behind, touched, -step);
                if met_at_sides != 0 {
                    branch(at - 1, west, step);
                    branch(at + 1, east, step);
                    if CORNERS {
                        branch(behind - 1, west, -step);
                        branch(behind + 1, east, -step);
                        branch(ahead - 1, west, step);
                        branch(ahead + 1, east, step);
                    }
                }
                at = ahead;
                open = words[ahead];
                entered = touched & open;
            }
        }
        self.stroke_count = 0;
        self.piece_count = piece_count;
    }
}

impl Drop for Drain {
    fn drop(&mut self) {
        let lists = (std::mem::take(&mut self.strokes), std::mem::take(&mut self.pieces));
        // While the thread ends there is nowhere to keep them, and they are simply freed.
        SPARE.try_with(|spare| spare.set(lists)).ok();
    }
}

/// Makes a list at least `len` long.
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

/// The spans of set bits in `open` that hold one of `starts`.
#[inline]
fn fill_spans(starts: u32, open: u32) -> u32 {
    // Adding carries a start up to the top of its span; doubling shifts take it down.
    let up = (open.wrapping_add(starts) ^ open) & open;
    let mut down = starts;
    let mut passable = open;
    for shift in [1, 2, 4, 8, 16] {
        down |= down >> shift & passable;
        passable &= passable >> shift;
    }
    up | down
}

impl Mask {
    /// Adds pieces of a mask of the same window.
    pub(super) fn add_pieces(&mut self, pieces: &[Piece]) {
        let words = self.words_mut();
        for piece in pieces {
            words[piece.word as usize] |= piece.bits;
        }
    }
}
