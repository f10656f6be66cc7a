//! Whether taking a shape out of a mask would part it, judged from the shape's rim.
//!
//! A mask's Euler number is its parts less its holes, and is a sum over corners, so a change to it
//! can be counted under the shape alone. A connected shape that touches `k` separate gaps makes
//! them one, which is `k - 1` fewer holes. Any rise beyond that is a new part.

use super::{Mask, Pos, Rect, Regions};

impl Mask {
    /// Whether the cells beside a connected `shape` at `at` can still reach each other along its
    /// rim once it is taken out. A longer way round is not looked for; [`Land`] does that.
    pub fn can_spare(&self, shape: &Mask, at: Pos) -> bool {
        let cut = Cut::new(self, shape, at);
        cut.rise == i32::from(!cut.gaps().is_empty()) - 1
    }

    /// Parts, joined by sides, less holes, joined by corners too.
    fn euler_number(&self) -> i32 {
        let (words, stride, len) = (self.words(), self.stride, self.body().len());
        let (above, row) = (&words[..len + 1], &words[stride..][..len + 1]);
        (0..len).fold(0, |sum, at| {
            let west = |row: &[u32]| row[at + 1] << 1 | row[at] >> 31;
            let (here, w, n, nw) = (row[at + 1], west(row), above[at + 1], west(above));
            sum + (here & !w & !n).count_ones() as i32 - (here & w & n & !nw).count_ones() as i32
        })
    }
}

/// A mask as it is round a shape that might be taken out of it.
struct Cut {
    window: Rect,
    before: Mask,
    shape: Mask,
    /// What taking the shape out adds to the Euler number.
    rise: i32,
}

impl Cut {
    fn new(mask: &Mask, shape: &Mask, at: Pos) -> Cut {
        let window = Rect::new(at, shape.size()).grown(1);
        let before = mask.crop(window);
        let shape = shape.crop(shape.size().rect().grown(1));
        let rise = (&before - &shape).euler_number() - before.euler_number();
        Cut { window, before, shape, rise }
    }

    /// The cells under or round the shape that are already out of the mask.
    fn gaps(&self) -> Mask {
        self.shape.with_rim() - &self.before
    }
}

/// A connected mask that does not reach its grid's edge, from which shapes are taken only while it
/// stays connected. A try costs the same on any size of grid.
pub struct Land {
    cells: Mask,
    /// The gaps that the land surrounds, or once did.
    holes: Mask,
    regions: Regions,
    /// For each hole, the one it has merged into; the last entry is the outside.
    merged: Vec<usize>,
}

impl Land {
    /// Land made of these cells.
    pub fn new(cells: Mask) -> Land {
        let gaps = !cells.clone();
        let holes = &gaps - &gaps.flood_from([Pos::ZERO], true);
        let regions = holes.regions(true);
        let merged = (0..=regions.count()).collect();
        Land { cells, holes, regions, merged }
    }

    /// Takes out a connected `shape` at `at`, if it covers some land and leaves the rest whole.
    pub fn take(&mut self, shape: &Mask, at: Pos) -> bool {
        let cut = Cut::new(&self.cells, shape, at);
        if cut.rise >= self.merged.len() as i32 || !cut.before.meets(&cut.shape) {
            return false;
        }
        let (gaps, outside) = (cut.gaps(), self.regions.count());
        let holes = self.holes.crop(cut.window) & &gaps;
        let mut touched = Vec::with_capacity(8);
        if holes != gaps {
            touched.push(outside);
        }
        for run in holes.runs() {
            let hole = self.regions.at(run.start + cut.window.min);
            let root = self.root(hole.unwrap_or(outside));
            if !touched.contains(&root) {
                touched.push(root);
            }
        }
        if cut.rise != touched.len() as i32 - 1 {
            return false;
        }
        self.cells.erase(shape, at);
        self.merge(&touched, shape, at);
        true
    }

    fn root(&self, mut hole: usize) -> usize {
        while self.merged[hole] != hole {
            hole = self.merged[hole];
        }
        hole
    }

    /// Makes one gap of `shape` and the gaps that it touches.
    fn merge(&mut self, touched: &[usize], shape: &Mask, at: Pos) {
        let outside = self.regions.count();
        let root = match touched {
            _ if touched.contains(&outside) => outside,
            [first, ..] => *first,
            [] => self.merged.len(),
        };
        if touched.is_empty() {
            self.merged.push(root);
        }
        touched.iter().for_each(|&gap| self.merged[gap] = root);
        if root != outside {
            self.holes.stamp(shape, at);
            for mut run in shape.runs() {
                run.start = run.start + at;
                self.regions.assign(run, root);
            }
        }
    }
}
