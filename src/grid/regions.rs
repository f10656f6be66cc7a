//! The connected parts of a mask, numbered so that a cell's part can be looked up.

use super::drain::{Drain, Piece};
use super::{By, Dir, Grid, Mask, Pos, Rect, Size, Strip};

impl Mask {
    /// Numbers the connected parts.
    pub(crate) fn regions(&self, by: By) -> Regions {
        let mut regions = Regions::new(self);
        let mut left = self.clone();
        let mut drain = Drain::new();
        while let Some(part) = drain.next_part(&mut left, by) {
            regions.add(part, regions.count);
            regions.count += 1;
        }
        regions
    }
}

/// The connected parts of a mask, numbered from 0 in reading order.
#[derive(Clone, Debug, PartialEq)]
pub struct Regions {
    cells: Mask,
    /// For each word of the mask, the index of the last of its links.
    heads: Vec<u32>,
    /// A chain for each word. The first link is of no word, and ends every chain.
    links: Vec<Link>,
    count: usize,
}

/// The cells that one region has in one word, or some of them.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Link {
    word: u32,
    bits: u32,
    region: u32,
    /// The index of the word's link before this one.
    before: u32,
}

impl Regions {
    fn new(cells: &Mask) -> Regions {
        let mut links = Vec::with_capacity(cells.words().len() * 2);
        links.push(Link { word: 0, bits: u32::MAX, region: 0, before: 0 });
        Regions { cells: cells.clone(), heads: vec![0; cells.words().len()], links, count: 0 }
    }

    /// Regions that are each made of some rectangles. A cell goes to the first that has it.
    pub(crate) fn of_rects(size: Size, regions: impl Iterator<Item = Vec<Rect>>) -> Regions {
        let mut all = Regions::new(&Mask::new(size));
        for rects in regions {
            for rect in rects.into_iter().filter(|rect| rect.size().area() > 0) {
                let unclaimed = !all.cells.crop(rect);
                all.assign(&unclaimed, rect.min, all.count);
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
        for link in &self.links[1..] {
            sizes[link.region as usize] += link.bits.count_ones() as usize;
        }
        sizes
    }

    /// The cells of the regions that pass a test.
    pub fn union(&self, test: impl Fn(usize) -> bool) -> Mask {
        let mut all = self.cells.like([]);
        let words = all.words_mut();
        for link in &self.links[1..] {
            if test(link.region as usize) {
                words[link.word as usize] |= link.bits;
            }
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
        let words = mask.words();
        let mut sums = vec![0; grid.size().height as usize];
        for link in &self.links[1..] {
            let word = link.word as usize;
            let value = value(link.region as usize);
            let strip = Strip { origin: mask.pos_of(word, 0), bits: link.bits & words[word] };
            grid.fill(strip, value);
            sums[strip.origin.y as usize] += u64::from(value) * u64::from(strip.bits.count_ones());
        }
        sums
    }

    /// For each region, the corners of the rectilinear polygon round it, clockwise. A corner is named
    /// by the cell below and to the right of it.
    pub(crate) fn outlines(&self) -> Vec<Vec<Pos>> {
        let mut first_cells = vec![None; self.count];
        self.split(&self.cells, |strip, region| {
            // The strips of one word come newest first, and not from the left.
            let both = first_cells[region].into_iter().chain(strip.first());
            first_cells[region] = both.min_by_key(|pos: &Pos| (pos.y, pos.x));
        });
        let first_cells = first_cells.into_iter().enumerate();
        first_cells.filter_map(|(region, first)| Some(self.outline(region, first?))).collect()
    }

    /// Walks round a region from the corner of its first cell, with the region on the right hand.
    fn outline(&self, region: usize, start: Pos) -> Vec<Pos> {
        let is_inside_ahead_right = |corner: Pos, way: Dir| {
            let offset = match way {
                Dir::North => Pos::new(0, -1),
                Dir::East => Pos::ZERO,
                Dir::South => Pos::new(-1, 0),
                Dir::West => Pos::new(-1, -1),
            };
            self.at(corner + offset) == Some(region)
        };
        let mut corners = vec![start];
        let mut way = Dir::East;
        let mut at = start + way;
        while at != start {
            let [right, left] = way.sides();
            if is_inside_ahead_right(at, left) {
                corners.push(at);
                way = left;
            } else if !is_inside_ahead_right(at, way) {
                corners.push(at);
                way = right;
            }
            at = at + way;
        }
        corners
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
        let mut link = self.links[self.heads[self.cells.word_of(pos)] as usize];
        while link.bits >> (pos.x & 31) & 1 == 0 {
            link = self.links[link.before as usize];
        }
        Some(link.region as usize)
    }

    /// The cells of `mask` that lie in a region, a strip at a time, with that region.
    #[inline]
    pub(crate) fn split(&self, mask: &Mask, mut visit: impl FnMut(Strip, usize)) {
        for Strip { origin, bits } in mask.strips() {
            let word = self.cells.word_of(origin);
            let mut left = bits & self.cells.words()[word];
            let mut next = self.heads[word];
            while left != 0 {
                let link = self.links[next as usize];
                if left & link.bits != 0 {
                    visit(Strip { origin, bits: left & link.bits }, link.region as usize);
                }
                left &= !link.bits;
                next = link.before;
            }
        }
    }

    /// Gives the cells of `shape`, with its corner at `at`, to a region.
    pub(crate) fn assign(&mut self, shape: &Mask, at: Pos, region: usize) {
        self.cells.stamp(shape, at);
        for strip in shape.strips() {
            for Strip { origin, bits } in strip.moved(at).aligned() {
                if bits != 0 {
                    let word = self.cells.word_of(origin) as u32;
                    self.add(&[Piece { word, bits }], region);
                }
            }
        }
    }

    /// Puts each piece at the head of its word's chain.
    #[inline]
    fn add(&mut self, pieces: &[Piece], region: usize) {
        let first = self.links.len();
        let heads = &mut self.heads[..];
        // One `extend` makes room for them all at once, where each `push` would test for it.
        self.links.extend(pieces.iter().enumerate().map(|(nth, &Piece { word, bits })| {
            let before = std::mem::replace(&mut heads[word as usize], (first + nth) as u32);
            Link { word, bits, region: region as u32, before }
        }));
    }
}
