//! Zones, made backwards by peeling the sector graph from the down stairs toward the up.

use super::sectors::Graph;
use crate::content::Scenario;
use crate::plan::Scale;
use crate::rng::Rng;

/// For each sector, its zone. Zone 0 is the start, and the rest are opened in order.
pub(super) fn peel(
    graph: &Graph,
    rules: &Scenario,
    depth: u8,
    scale: Scale,
    rng: &mut Rng,
) -> Vec<usize> {
    let mut peeler = Peeler {
        graph,
        left: vec![true; graph.sizes.len()],
        peeled: vec![None; graph.sizes.len()],
        zone: 0,
        area: 0,
    };
    // What no cut leads to is no part of any zone.
    peeler.left = peeler.joined_without(usize::MAX);
    let mut down = graph.down.filter(|&down| down != graph.up && peeler.left[down]);
    if let Some(exit) = down.filter(|_| rules.exit_switch) {
        peeler.take(exit);
        peeler.zone += 1;
        down = graph.neighbours[exit]
            .iter()
            .copied()
            .find(|&next| next != graph.up && peeler.left[next]);
    }
    let least = scale.count(rules.least_area.at(depth), rng) as usize;
    for _ in 0..rules.zones.roll(depth, rng) {
        let Some(first) = down.take().or_else(|| peeler.choose(|_| true, rng)) else { break };
        peeler.area = 0;
        peeler.take(first);
        while peeler.area < least || rng.chance(rules.grow.at(depth)) {
            let is_beside = |sector: usize| {
                graph.neighbours[sector]
                    .iter()
                    .any(|&other| peeler.peeled[other] == Some(peeler.zone))
            };
            // The start is a place too.
            let has_room = |sector: usize| peeler.area_left() >= least + graph.sizes[sector];
            let Some(next) = peeler.choose(|sector| is_beside(sector) && has_room(sector), rng)
            else {
                break;
            };
            peeler.take(next);
        }
        peeler.zone += 1;
        if peeler.area_left() < least + least / 2 {
            break;
        }
    }
    peeler.peeled.iter().map(|peeled| peeled.map_or(0, |nth| peeler.zone - nth)).collect()
}

struct Peeler<'a> {
    graph: &'a Graph,
    left: Vec<bool>,
    /// For each sector that is gone, how many zones went before it.
    peeled: Vec<Option<usize>>,
    zone: usize,
    /// The area of the zone being peeled.
    area: usize,
}

impl Peeler<'_> {
    /// The sectors that would still be joined to the start.
    fn joined_without(&self, gone: usize) -> Vec<bool> {
        let (mut joined, mut stack) = (vec![false; self.left.len()], vec![self.graph.up]);
        while let Some(sector) = stack.pop() {
            if sector != gone && self.left[sector] && !std::mem::replace(&mut joined[sector], true)
            {
                stack.extend(&self.graph.neighbours[sector]);
            }
        }
        joined
    }

    fn area_left(&self) -> usize {
        self.graph
            .sizes
            .iter()
            .zip(&self.left)
            .filter(|(_, left)| **left)
            .map(|(size, _)| size)
            .sum()
    }

    /// A sector that passes `test`, with the fewest links left. If one can go without splitting the
    /// rest, secret rooms apart, it is one of those.
    fn choose(&self, test: impl Fn(usize) -> bool, rng: &mut Rng) -> Option<usize> {
        let graph = self.graph;
        let is_room = |sector: usize| self.left[sector] && !graph.is_secret[sector];
        let links = |sector: usize| {
            graph.neighbours[sector].iter().filter(|&&other| is_room(other)).count()
        };
        let candidates = (0..self.left.len())
            .filter(|&sector| sector != graph.up && is_room(sector) && test(sector));
        let mut candidates: Vec<_> =
            candidates.map(|sector| (links(sector), rng.bits(), sector)).collect();
        candidates.sort_unstable();
        let cut_off = |&(links, _, sector): &(usize, u32, usize)| {
            let joined = (links > 1).then(|| self.joined_without(sector));
            let lost = (0..self.left.len()).filter(|&other| {
                other != sector
                    && is_room(other)
                    && joined.as_ref().is_some_and(|joined| !joined[other])
            });
            lost.map(|other| graph.sizes[other]).sum::<usize>()
        };
        let whole = candidates.iter().find(|candidate| cut_off(candidate) == 0);
        let least_lost = || {
            candidates
                .iter()
                .min_by_key(|candidate| cut_off(candidate))
                .filter(|best| 3 * cut_off(best) < self.area_left())
        };
        whole.or_else(least_lost).map(|&(.., sector)| sector)
    }

    /// Puts a sector in the zone, with all that hangs only on it.
    fn take(&mut self, sector: usize) {
        let joined = self.joined_without(sector);
        for gone in (0..joined.len()).filter(|&other| self.left[other] && !joined[other]) {
            self.peeled[gone] = Some(self.zone);
            self.area += self.graph.sizes[gone];
        }
        self.left = joined;
    }
}
