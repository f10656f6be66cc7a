//! The order in which a part tries the cells that suit it.

use crate::grid::Pos;
use crate::rng::Rng;
use std::collections::BinaryHeap;

/// Distances are counted in this many parts of a cell.
const PARTS: i32 = 4;

/// Cells that are yet to be tried.
pub(super) struct CellQueue {
    cells: Vec<Pos>,
    /// If some are better than others: each cell's merit, and its place in `cells`. Few cells are
    /// tried, so they are not sorted.
    ranks: Option<BinaryHeap<(i32, u32)>>,
}

impl CellQueue {
    /// Cells in any order.
    pub fn shuffled(cells: Vec<Pos>) -> CellQueue {
        CellQueue { cells, ranks: None }
    }

    /// First those that are nearest to `near` and furthest from `far`, give or take `blur` cells, so
    /// that machines differ.
    pub fn ranked(
        cells: Vec<Pos>,
        near: &[Pos],
        far: &[Pos],
        blur: i32,
        rng: &mut Rng,
    ) -> CellQueue {
        let mut merit =
            |pos| distance(pos, far) - distance(pos, near) + rng.between(0, blur * PARTS);
        let ranks = cells.iter().map(|&pos| merit(pos)).zip(0..).collect();
        CellQueue { cells, ranks: Some(ranks) }
    }

    /// The best cell left, or any if none is better.
    pub fn next(&mut self, rng: &mut Rng) -> Option<Pos> {
        match &mut self.ranks {
            Some(ranks) => ranks.pop().map(|(_, nth)| self.cells[nth as usize]),
            None => rng.take(&mut self.cells),
        }
    }
}

/// How far the nearest of some cells is, in [`PARTS`] of a cell; 0 if there are none.
#[inline]
fn distance(pos: Pos, cells: &[Pos]) -> i32 {
    let nearest = cells.iter().map(|&other| pos.distance_squared(other)).min();
    nearest.map_or(0, |squared| (squared * PARTS * PARTS).isqrt())
}
