//! Connected parts of a mask, found by a stack of words.

use super::{Dir, Mask, Pos, Rect, Size, Strip};
use std::collections::BTreeMap;

/// Drains connected cells out of a mask, and keeps its stack from one part to the next.
struct Drain {
    left: Mask,
    stack: Vec<(u32, u32)>,
    /// No cell is left in the words before this one.
    scanned: usize,
}

impl Drain {
    fn new(left: Mask) -> Drain {
        Drain { left, stack: vec![(1, 0); 64], scanned: 0 }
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
        self.part_while(at, seeds, corners, |at, bits| {
            visit(at, bits);
            true
        });
    }

    /// As [`Drain::part`], for as long as `visit` says to go on. Says whether it got to the end.
    #[inline]
    fn part_while(
        &mut self,
        at: usize,
        seeds: u32,
        corners: bool,
        mut visit: impl FnMut(usize, u32) -> bool,
    ) -> bool {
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
            if !visit(at, filled) {
                return false;
            }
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
            if filled & (1 | 1 << 31) != 0 {
                let rows = [at, at - stride, at + stride];
                for &row in &rows[..if corners { 3 } else { 1 }] {
                    spill(row - 1, filled << 31);
                    spill(row + 1, filled >> 31);
                }
            }
        }
        true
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

    /// How many cells straight steps reach from `start`, unless they reach `stop` or over `most`.
    pub fn flood_short_of(&self, start: Pos, stop: Pos, most: usize) -> Option<usize> {
        let (mut drain, mut count) = (Drain::new(self.clone()), 0);
        let (stop_word, stop_bit) = (self.word_of(stop), 1 << (stop.x & 31));
        let is_whole =
            drain.part_while(self.word_of(start), 1 << (start.x & 31), false, |at, bits| {
                count += bits.count_ones() as usize;
                count <= most && (at != stop_word || bits & stop_bit == 0)
            });
        is_whole.then_some(count)
    }

    /// The cells of each wave that spreads from `starts` by straight steps over the mask, the
    /// first wave being those of `starts` that are in it.
    pub fn waves(&self, starts: &Mask) -> impl Iterator<Item = Mask> + use<> {
        let mut dry = self.clone();
        let next = move |wave: &Mask| {
            dry -= wave;
            Some(wave.widened() & &dry)
        };
        std::iter::successors(Some(starts & self), next).take_while(|wave| !wave.is_empty())
    }

    /// A shortest walk of straight steps over the mask, from a cell of `to` back to one of `from`.
    pub fn path(&self, from: &Mask, to: &Mask) -> Option<Vec<Pos>> {
        let mut waves = Vec::new();
        let mut at = self.waves(from).find_map(|wave| {
            let end = (&wave & to).first();
            waves.push(wave);
            end
        })?;
        let mut path = vec![at];
        for wave in waves.iter().rev().skip(1) {
            at = at.beside().into_iter().find(|&pos| wave.has(pos))?;
            path.push(at);
        }
        Some(path)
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

    /// Deals the connected parts, joined by corners too, into heaps. `choose` names the heap of
    /// each part, or none.
    pub fn deal<K: Ord>(self, mut choose: impl FnMut() -> Option<K>) -> BTreeMap<K, Mask> {
        let (rect, mut heaps, mut words) = (self.rect(), BTreeMap::new(), Vec::with_capacity(64));
        let mut drain = Drain::new(self);
        while drain.next_part(true, |at, bits| words.push((at, bits))) {
            if let Some(key) = choose() {
                let heap = heaps.entry(key).or_insert_with(|| Mask::over(rect)).words_mut();
                words.iter().for_each(|&(at, bits)| heap[at] |= bits);
            }
            words.clear();
        }
        heaps
    }

    /// Numbers the connected parts, joined by `corners` too if asked.
    #[inline]
    pub fn regions(&self, corners: bool) -> Regions {
        let mut regions = Regions::new(self);
        let mut drain = Drain::new(self.clone());
        while drain.next_part(corners, |at, bits| regions.add(at, bits, regions.count)) {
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
    /// Some bits of a word, their region, and the word's piece before. The first ends each chain.
    pieces: Vec<[u32; 3]>,
    count: usize,
}

impl Regions {
    fn new(cells: &Mask) -> Regions {
        let mut pieces = Vec::with_capacity(cells.words().len() * 3);
        pieces.push([u32::MAX, 0, 0]);
        Regions { cells: cells.clone(), heads: vec![0; cells.words().len()], pieces, count: 0 }
    }

    /// Regions that are each made of some rectangles. A cell goes to the first that has it.
    pub fn of_rects(size: Size, regions: impl Iterator<Item = Vec<Rect>>) -> Regions {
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
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.count];
        self.pieces[1..]
            .iter()
            .for_each(|&[bits, region, _]| sizes[region as usize] += bits.count_ones() as usize);
        sizes
    }

    /// The cells of the regions that pass a test.
    pub fn union(&self, test: impl Fn(usize) -> bool) -> Mask {
        let mut all = self.cells.like([]);
        self.split(&self.cells, |strip, region| {
            if test(region) {
                all.toggle(strip)
            }
        });
        all
    }

    /// For each region, the corners of the rectilinear polygon round it, clockwise. A corner is named
    /// by the cell below and to the right of it.
    pub fn outlines(&self) -> Vec<Vec<Pos>> {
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
    pub fn cells(&self) -> &Mask {
        &self.cells
    }

    /// The region that holds a cell.
    #[inline]
    pub fn at(&self, pos: Pos) -> Option<usize> {
        if !self.cells.has(pos) {
            return None;
        }
        let mut piece = self.pieces[self.heads[self.cells.word_of(pos)] as usize];
        while piece[0] >> (pos.x & 31) & 1 == 0 {
            piece = self.pieces[piece[2] as usize];
        }
        Some(piece[1] as usize)
    }

    /// The cells of `mask` that lie in a region, a strip at a time, with that region.
    #[inline]
    pub fn split(&self, mask: &Mask, mut visit: impl FnMut(Strip, usize)) {
        mask.strips().for_each(|strip| self.split_word(strip.origin, strip.bits, &mut visit));
    }

    /// As [`Regions::split`], for a shape with its corner at `at`.
    pub(super) fn split_shape(&self, shape: &Mask, at: Pos, mut visit: impl FnMut(Strip, usize)) {
        let words = shape.strips().flat_map(|strip| strip.moved(at).aligned());
        words
            .filter(|word| word.bits != 0)
            .for_each(|word| self.split_word(word.origin, word.bits, &mut visit));
    }

    #[inline]
    fn split_word(&self, origin: Pos, bits: u32, visit: &mut impl FnMut(Strip, usize)) {
        let word = self.cells.word_of(origin);
        let (mut left, mut next) = (bits & self.cells.words()[word], self.heads[word]);
        while left != 0 {
            let [bits, region, before] = self.pieces[next as usize];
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
            self.add(self.cells.word_of(word.origin), word.bits, region);
        }
    }

    #[inline]
    fn add(&mut self, word: usize, bits: u32, region: usize) {
        let before = std::mem::replace(&mut self.heads[word], self.pieces.len() as u32);
        self.pieces.push([bits, region as u32, before]);
    }
}
