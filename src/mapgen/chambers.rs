//! The floor as a graph: chambers, and the doors between them.

use crate::grid::{Mask, Pos, Regions};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub(super) struct Chambers {
    pub regions: Regions,
    /// Each way through a door, as (from, to, door), in order.
    links: Vec<(usize, usize, Pos)>,
}

/// The cheapest way from one chamber to each of the others.
pub(super) struct Routes<'a> {
    chambers: &'a Chambers,
    /// For each chamber that can be reached: its cost, and the link that led there.
    best: Vec<Option<(u64, Option<usize>)>>,
}

impl Chambers {
    /// Parts `ground` at its `doors`.
    pub fn new(ground: &Mask, doors: &Mask) -> Chambers {
        let regions = (ground - doors).regions(false);
        let mut links = Vec::with_capacity(32);
        for door in doors.cells() {
            let sides = door.beside().map(|pos| regions.at(pos));
            for from in sides.into_iter().flatten() {
                let others = sides.into_iter().flatten().filter(|&to| to != from);
                links.extend(others.map(|to| (from, to, door)));
            }
        }
        links.sort_unstable();
        Chambers { regions, links }
    }

    /// The cheapest routes from the chamber before `stairs`, where each door takes a `toll`.
    pub fn routes(&self, stairs: Pos, toll: impl Fn(Pos) -> u64) -> Routes<'_> {
        let mut best = vec![None; self.regions.count()];
        let mut queue: BinaryHeap<_> =
            self.before(stairs).map(|at| Reverse((0, at, None))).into_iter().collect();
        while let Some(Reverse((cost, chamber, link))) = queue.pop() {
            if best[chamber].is_none() {
                best[chamber] = Some((cost, link));
                let first = self.links.partition_point(|&(from, ..)| from < chamber);
                let exits = self.links.iter().enumerate().skip(first);
                for (link, &(_, to, door)) in exits.take_while(|(_, link)| link.0 == chamber) {
                    if best[to].is_none() {
                        queue.push(Reverse((cost + toll(door), to, Some(link))));
                    }
                }
            }
        }
        Routes { chambers: self, best }
    }

    fn before(&self, stairs: Pos) -> Option<usize> {
        stairs.beside().into_iter().find_map(|pos| self.regions.at(pos))
    }
}

impl Routes<'_> {
    /// The tolls on the way to a chamber, if it can be reached.
    pub fn cost(&self, chamber: usize) -> Option<u64> {
        Some(self.best[chamber]?.0)
    }

    /// The doors on the way to other stairs, last first.
    pub fn doors_to(&self, stairs: Pos) -> impl Iterator<Item = Pos> {
        let into = |chamber: usize| Some(self.chambers.links[self.best[chamber]?.1?]);
        let last = self.chambers.before(stairs).and_then(into);
        std::iter::successors(last, move |&(from, ..)| into(from)).map(|(.., door)| door)
    }
}
