//! The floor as a graph: chambers, and the doors between them.

use crate::grid::{By, Mask, Pos, Regions};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub(super) struct Chambers {
    pub regions: Regions,
    /// Each way through a door.
    links: Vec<Link>,
    /// For each chamber, the last link that leaves it.
    exits: Vec<Option<u32>>,
}

struct Link {
    from: u32,
    to: u32,
    door: Pos,
    /// The link before it that leaves the same chamber.
    before: Option<u32>,
}

/// The cheapest way from one chamber to each of the others.
pub(super) struct Tolls<'a> {
    chambers: &'a Chambers,
    /// For each chamber that can be reached: its cost, and the link that led there.
    best: Vec<Option<(u64, Option<usize>)>>,
}

impl Chambers {
    /// Parts `ground` at its `doors`.
    pub fn new(ground: &Mask, doors: &Mask) -> Chambers {
        let regions = (ground - doors).regions(By::Sides);
        let (mut links, mut exits) = (Vec::with_capacity(32), vec![None; regions.count()]);
        for door in doors.cells() {
            let (mut sides, mut count) = ([0; 4], 0);
            for from in door.beside().into_iter().filter_map(|pos| regions.at(pos)) {
                for &to in sides[..count].iter().filter(|&&to| to != from) {
                    for (from, to) in [(from, to), (to, from)] {
                        let before = exits[from].replace(links.len() as u32);
                        links.push(Link { from: from as u32, to: to as u32, door, before });
                    }
                }
                (sides[count], count) = (from, count + 1);
            }
        }
        Chambers { regions, links, exits }
    }

    /// The cheapest routes from the chamber before `stairs`, where each door takes a `toll`.
    pub fn tolls(&self, stairs: Pos, toll: impl Fn(Pos) -> u64) -> Tolls<'_> {
        let mut best = vec![None; self.regions.count()];
        let mut queue = BinaryHeap::with_capacity(16);
        if let Some(start) = self.before(stairs) {
            best[start] = Some((0, None));
            queue.push(Reverse((0, start)));
        }
        while let Some(Reverse((so_far, chamber))) = queue.pop() {
            let mut exit = self.exits[chamber];
            while let Some(link) = exit.map(|link| link as usize) {
                let Link { to, door, before, .. } = self.links[link];
                let (to, cost) = (to as usize, so_far + toll(door));
                if best[to].is_none_or(|(known, _)| cost < known) {
                    best[to] = Some((cost, Some(link)));
                    queue.push(Reverse((cost, to)));
                }
                exit = before;
            }
        }
        Tolls { chambers: self, best }
    }

    fn before(&self, stairs: Pos) -> Option<usize> {
        stairs.beside().into_iter().find_map(|pos| self.regions.at(pos))
    }
}

impl Tolls<'_> {
    /// The tolls on the way to a chamber, if it can be reached.
    pub fn cost(&self, chamber: usize) -> Option<u64> {
        Some(self.best[chamber]?.0)
    }

    /// The doors on the way to other stairs, last first.
    pub fn doors_to(&self, stairs: Pos) -> impl Iterator<Item = Pos> {
        let into = |chamber: usize| Some(&self.chambers.links[self.best[chamber]?.1?]);
        let last = self.chambers.before(stairs).and_then(into);
        std::iter::successors(last, move |link| into(link.from as usize)).map(|link| link.door)
    }
}
