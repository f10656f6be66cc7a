//! The order in which a part tries the cells that suit it.

use crate::content::{Part, Place};
use crate::grid::Pos;
use crate::rng::Rng;
use std::collections::BinaryHeap;

/// Cells that are yet to be tried.
pub(super) struct Queue {
    cells: Vec<Pos>,
    /// For a part that is to be near or far from others: each cell's merit, above its place in the
    /// list. Few cells are tried, so they are not sorted.
    ranks: Option<BinaryHeap<i64>>,
}

impl Queue {
    /// `places` are the cells of the machine's earlier parts.
    pub fn new(cells: Vec<Pos>, part: &Part, places: &[Vec<Pos>], rng: &mut Rng) -> Queue {
        let ranks = part.near.or(part.far_from).map(|_| {
            let of = |place: Option<Place>| place.map_or(&[][..], |place| &places[place.0]);
            let (near, far) = (of(part.near), of(part.far_from));
            // In quarters of a cell, blurred by two cells so that machines differ.
            let mut merit = |pos| quarters(pos, far) - quarters(pos, near) + rng.between(0, 8);
            cells.iter().zip(0..).map(|(&pos, nth)| i64::from(merit(pos)) << 32 | nth).collect()
        });
        Queue { cells, ranks }
    }

    /// The best cell left, or any if none is better.
    pub fn next(&mut self, rng: &mut Rng) -> Option<Pos> {
        match &mut self.ranks {
            Some(ranks) => Some(self.cells[ranks.pop()? as u32 as usize]),
            None => rng.take(&mut self.cells),
        }
    }
}

/// How far the nearest of some cells is, in quarters of a cell.
#[inline]
fn quarters(pos: Pos, cells: &[Pos]) -> i32 {
    let nearest = cells.iter().map(|&other| pos.distance_squared(other)).min();
    nearest.map_or(0, |squared| (squared * 16).isqrt())
}
