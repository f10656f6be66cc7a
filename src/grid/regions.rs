//! The connected parts of a mask, numbered so that a cell's part can be looked up.

use super::drain::{Drain, Piece};
use super::{By, Dir, Grid, Mask, Pos, Rect, Size, Strip};

impl Mask {
    /// Numbers the connected parts.
    pub(crate) fn regions(&self, by: By) -> Regions {
        let (mut regions, mut left, mut drain) = (Regions::new(self), self.clone(), Drain::new());
        while let Some(part) = drain.next_part(&mut left, by) {
            regions.add(part.iter().copied(), regions.count);
            regions.count += 1;
        }
        regions
    }
}

/// The connected parts of a mask, numbered from 0 in reading order.
#[derive(Clone, Debug, PartialEq)]
pub struct Regions {
    cells: Mask,
    /// For each word of the mask, the last of its pieces.
    heads: Vec<u32>,
    /// The first ends each chain.
    pieces: Vec<Part>,
    count: usize,
}

/// The cells that one region has in one word, or some of them.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Part {
    word: u32,
    bits: u32,
    region: u32,
    /// The word's piece before this one.
    before: u32,
}

impl Regions {
    fn new(cells: &Mask) -> Regions {
        let mut pieces = Vec::with_capacity(cells.words().len() * 2);
        pieces.push(Part { word: 0, bits: u32::MAX, region: 0, before: 0 });
        Regions { cells: cells.clone(), heads: vec![0; cells.words().len()], pieces, count: 0 }
    }

    /// Regions that are each made of some rectangles. A cell goes to the first that has it.
    pub(crate) fn of_rects(size: Size, regions: impl Iterator<Item = Vec<Rect>>) -> Regions {
        let mut all = Regions::new(&Mask::new(size));
        for rects in regions {
            for rect in rects.into_iter().filter(|rect| rect.size().area() > 0) {
                all.assign(&!all.cells.crop(rect), rect.min, all.count);
            }
            all.count += 1;
        }
        all
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The number of cells in each.
    pub(crate) fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.count];
        self.pieces[1..]
            .iter()
            .for_each(|part| sizes[part.region as usize] += part.bits.count_ones() as usize);
        sizes
    }

    /// The cells of the regions that pass a test.
    #[doc(hidden)]
    pub fn union(&self, test: impl Fn(usize) -> bool) -> Mask {
        let mut all = self.cells.like([]);
        let (words, parts) = (all.words_mut(), self.pieces[1..].iter());
        for part in parts.filter(|part| test(part.region as usize)) {
            words[part.word as usize] |= part.bits;
        }
        all
    }

    /// Sets each cell of `mask` that lies in a region to the `value` of that region, and gives the
    /// sum in each row. The grid and the mask are of the regions' size, and no two regions overlap.
    #[inline]
    pub(crate) fn fill(
        &self,
        mask: &Mask,
        grid: &mut Grid<u32>,
        value: impl Fn(usize) -> u32,
    ) -> Vec<u64> {
        let (mut sums, words) = (vec![0; grid.size().height as usize], mask.words());
        for part in &self.pieces[1..] {
            let (word, value) = (part.word as usize, value(part.region as usize));
            let strip = Strip { origin: mask.pos_of(word, 0), bits: part.bits & words[word] };
            grid.fill(strip, value);
            sums[strip.origin.y as usize] += u64::from(value) * u64::from(strip.bits.count_ones());
        }
        sums
    }

    /// For each region, the corners of the rectilinear polygon round it, clockwise. A corner is named
    /// by the cell below and to the right of it.
    pub(crate) fn outlines(&self) -> Vec<Vec<Pos>> {
        let mut starts = vec![None; self.count];
        self.split(&self.cells, |strip, region| starts[region] = starts[region].or(strip.first()));
        let trace = |(region, start): (usize, Option<Pos>)| {
            let (mut corners, mut at, mut way) =
                (Vec::from_iter(start), start? + Dir::East, Dir::East);
            // The cell ahead on the right of a corner, for each way of going.
            let is_inside = |at: Pos, way: Dir| {
                self.at(at
                    + [Pos::new(0, -1), Pos::ZERO, Pos::new(-1, 0), Pos::new(-1, -1)][way as usize])
                    == Some(region)
            };
            while Some(at) != start {
                let [right, left] = way.sides();
                let next = [left, way].into_iter().find(|&way| is_inside(at, way)).unwrap_or(right);
                corners.extend((next != way).then_some(at));
                (at, way) = (at + next, next);
            }
            Some(corners)
        };
        starts.into_iter().enumerate().filter_map(trace).collect()
    }

    /// All their cells.
    pub(crate) fn cells(&self) -> &Mask {
        &self.cells
    }

    /// The region that holds a cell.
    #[inline]
    pub fn at(&self, pos: Pos) -> Option<usize> {
        if !self.cells.has(pos) {
            return None;
        }
        let mut piece = self.pieces[self.heads[self.cells.word_of(pos)] as usize];
        while piece.bits >> (pos.x & 31) & 1 == 0 {
            piece = self.pieces[piece.before as usize];
        }
        Some(piece.region as usize)
    }

    /// The cells of `mask` that lie in a region, a strip at a time, with that region.
    #[inline]
    pub(crate) fn split(&self, mask: &Mask, mut visit: impl FnMut(Strip, usize)) {
        mask.strips().for_each(|strip| self.split_word(strip.origin, strip.bits, &mut visit));
    }

    #[inline]
    fn split_word(&self, origin: Pos, bits: u32, visit: &mut impl FnMut(Strip, usize)) {
        let word = self.cells.word_of(origin);
        let (mut left, mut next) = (bits & self.cells.words()[word], self.heads[word]);
        while left != 0 {
            let Part { bits, region, before, .. } = self.pieces[next as usize];
            if left & bits != 0 {
                visit(Strip { origin, bits: left & bits }, region as usize);
            }
            (left, next) = (left & !bits, before);
        }
    }

    /// Gives the cells of `shape`, with its corner at `at`, to a region.
    pub(super) fn assign(&mut self, shape: &Mask, at: Pos, region: usize) {
        self.cells.stamp(shape, at);
        for word in shape.strips().flat_map(|strip| strip.moved(at).aligned()) {
            if word.bits != 0 {
                let piece = (self.cells.word_of(word.origin) as u32, word.bits);
                self.add([piece].into_iter(), region);
            }
        }
    }

    #[inline]
    fn add(&mut self, pieces: impl ExactSizeIterator<Item = Piece>, region: usize) {
        let (first, heads) = (self.pieces.len(), &mut self.heads[..]);
        self.pieces.extend(pieces.enumerate().map(|(nth, (at, bits))| {
            let before = std::mem::replace(&mut heads[at as usize], (first + nth) as u32);
            Part { word: at, bits, region: region as u32, before }
        }));
    }
}
