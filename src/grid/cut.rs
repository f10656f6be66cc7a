//! Whether taking a shape out of a mask would part it, judged from the shape's rim.
//!
//! A mask's Euler number is its parts less its holes, and is a sum over corners, so a change to it
//! can be counted under the shape alone. A connected shape that touches `k` separate gaps makes
//! them one, which is `k - 1` fewer holes. Any rise beyond that is a new part.

use super::lanes::{LANES, Lanes, count_three, load};
use super::{By, Groups, Mask, Pos, Rect, Regions};

/// A connected shape, made ready to be tried in many places.
pub struct Stencil {
    /// The shape, with a margin of one.
    shape: Mask,
    with_rim: Mask,
}

impl Stencil {
    /// A stencil of a connected shape.
    pub fn new(shape: &Mask) -> Stencil {
        let shape = shape.crop(shape.size().rect().grown(1));
        Stencil { with_rim: shape.with_rim(), shape }
    }

    /// The cells under it, margin included, when the shape's corner is at `at`.
    pub fn window(&self, at: Pos) -> Rect {
        Rect::new(at - Pos::new(1, 1), self.shape.size())
    }

    /// Whether the cells beside the shape can still reach each other along its rim once it is taken
    /// out of `under`, a crop of its window. A longer way round is not looked for; [`Land`] does that.
    pub fn spares(&self, under: &Mask) -> bool {
        // A shape that touches no gap makes a new hole. One that touches a single gap only widens it.
        let touches_a_gap = !(&self.with_rim - under).is_empty();
        self.rise(under) == if touches_a_gap { 0 } else { -1 }
    }

    /// What taking the shape out of `under` adds to the Euler number.
    fn rise(&self, under: &Mask) -> i32 {
        let stride = under.stride;
        let len = under.lanes().len();
        let old = two_rows(under.words(), stride, len);
        let cut = two_rows(self.shape.words(), stride, len);
        // The cells that are the top left of an outer corner, and those that face an inner one.
        let corners = |[nw, n, w, here]: [Lanes; 4]| (here & !w & !n, here & w & n & !nw);
        let mut total = Lanes::splat(0);
        for at in (0..len).step_by(LANES) {
            let block = |word: &dyn Fn(usize, usize) -> Lanes| {
                let n = word(0, at + 1);
                let here = word(1, at + 1);
                let carry =
                    |row| if stride > 1 { word(row, at) >> 31_u32 } else { Lanes::splat(0) };
                [n << 1_u32 | carry(0), n, here << 1_u32 | carry(1), here]
            };
            let (outer, inner) = corners(block(&|row, at| load(old[row], at)));
            let (new_outer, new_inner) =
                corners(block(&|row, at| load(old[row], at) & !load(cut[row], at)));
            // No cell is both an outer corner before and an inner one after. Those two count against
            // the rise, so their absence is counted, and a whole mask is taken off at the end.
            total += count_three([new_outer, inner, !(outer | new_inner)]);
        }
        total.to_array().iter().sum::<u32>() as i32 - 32 * len as i32
    }
}

/// The words of the row above each row, and of that row; each from one word early.
#[inline(always)]
fn two_rows(words: &[u32], stride: usize, len: usize) -> [&[u32]; 2] {
    [&words[..len + 1], &words[stride..][..len + 1]]
}

/// A connected mask that does not reach its grid's edge, from which shapes are taken only while it
/// stays connected. A try costs the same on any size of grid.
pub struct Land {
    cells: Mask,
    /// The gaps that the land surrounds, or once did.
    holes: Regions,
    /// Which holes have merged. The outside is numbered next after the first holes.
    merged: Groups,
    /// The gaps that the last shape touched.
    touched: Vec<usize>,
}

impl Land {
    /// Land made of these cells.
    pub fn new(cells: Mask) -> Land {
        let gaps = !cells.clone();
        let holes = (&gaps - &gaps.flood_from([Pos::ZERO], By::Corners)).regions(By::Corners);
        let merged = Groups::new(holes.count() + 1);
        Land { cells, holes, merged, touched: Vec::new() }
    }

    /// Takes out a shape at `at`, if it covers some land and leaves the rest whole.
    pub fn take(&mut self, stencil: &Stencil, at: Pos) -> bool {
        let window = stencil.window(at);
        let under = self.cells.crop(window);
        if !under.meets(&stencil.shape) {
            return false;
        }
        let rise = stencil.rise(&under);
        if rise >= self.merged.things() as i32 {
            return false;
        }
        let holes = self.holes.cells().crop(window) & &stencil.with_rim;
        let outside = self.holes.count();
        // Each hole that is touched has a first cell here, and few other cells look like one.
        let firsts = holes.select_among(&holes, |cell| !(cell.w | cell.nw | cell.n | cell.ne));
        if rise > 0 && firsts.cells().nth(rise as usize - 1).is_none() {
            return false;
        }
        let mut touched = std::mem::take(&mut self.touched);
        touched.clear();
        if holes != &stencil.with_rim - &under {
            touched.push(outside);
        }
        for hole in firsts.cells().filter_map(|pos| self.holes.at(pos + window.min)) {
            let root = self.merged.find(hole);
            if !touched.contains(&root) {
                touched.push(root);
            }
        }
        let is_whole = rise == touched.len() as i32 - 1;
        if is_whole {
            self.cells.erase(&stencil.shape, window.min);
            self.merge(&touched, &stencil.shape, window.min);
        }
        self.touched = touched;
        is_whole
    }

    /// Makes one gap of `shape` and the gaps that it touches.
    fn merge(&mut self, touched: &[usize], shape: &Mask, at: Pos) {
        let outside = self.holes.count();
        let root = if touched.contains(&outside) {
            outside
        } else {
            touched.first().copied().unwrap_or_else(|| self.merged.add())
        };
        for &gap in touched {
            self.merged.merge(gap, root);
        }
        if root != outside {
            self.holes.assign(shape, at, root);
        }
    }
}
