//! Zones, made backwards by peeling the sector graph from the down stairs toward the up.

use super::sectors::Graph;
use crate::content::Scenario;
use crate::plan::Scale;
use crate::rng::Rng;

/// A group of more sectors than this is taken to be joined to the start, without looking further.
const FURTHEST_LOOK: usize = 100;

/// How many sectors are looked at for one choice.
const MOST_LOOKS: usize = 24;

/// For each sector, its zone. Zone 0 is the start, and the rest are opened in order.
pub(super) fn peel(
    graph: &Graph,
    rules: &Scenario,
    depth: u8,
    scale: Scale,
    rng: &mut Rng,
) -> Vec<usize> {
    let mut peeler = Peeler::new(graph);
    let mut down = graph.down.filter(|&down| down != graph.up && peeler.left[down]);
    if let Some(exit) = down.filter(|_| rules.exit_switch) {
        peeler.take(exit);
        peeler.close_zone();
        down = graph.neighbours[exit]
            .iter()
            .copied()
            .find(|&next| next != graph.up && peeler.left[next]);
    }
    let least = scale.count(rules.least_area.at(depth), rng) as usize;
    for _ in 0..rules.zones.roll(depth, rng) {
        let Some(first) =
            down.take().or_else(|| peeler.choose((0..graph.sizes.len()).collect(), rng))
        else {
            break;
        };
        let before = peeler.area_left;
        peeler.take(first);
        while before - peeler.area_left < least || rng.chance(rules.grow.at(depth)) {
            // The start is a place too.
            let has_room = |&sector: &usize| peeler.area_left >= least + graph.sizes[sector];
            let beside = peeler.frontier.iter().copied().filter(has_room).collect();
            let Some(next) = peeler.choose(beside, rng) else { break };
            peeler.take(next);
        }
        peeler.close_zone();
        if peeler.area_left < least + least / 2 {
            break;
        }
    }
    peeler.peeled.iter().map(|peeled| peeled.map_or(0, |nth| peeler.zone - nth)).collect()
}

struct Peeler<'a> {
    graph: &'a Graph,
    left: Vec<bool>,
    area_left: usize,
    /// For each sector that is gone, how many zones went before it.
    peeled: Vec<Option<usize>>,
    zone: usize,
    /// The sectors left that are beside the zone being peeled.
    frontier: Vec<usize>,
    /// For each sector, the last search that met it; and the number of searches so far.
    met: Vec<usize>,
    searches: usize,
}

impl Peeler<'_> {
    fn new(graph: &Graph) -> Peeler<'_> {
        let count = graph.sizes.len();
        // What no cut leads to is no part of any zone.
        let (mut left, mut stack, mut area_left) = (vec![false; count], vec![graph.up], 0);
        while let Some(sector) = stack.pop() {
            if !std::mem::replace(&mut left[sector], true) {
                area_left += graph.sizes[sector];
                stack.extend(&graph.neighbours[sector]);
            }
        }
        Peeler {
            graph,
            left,
            area_left,
            peeled: vec![None; count],
            zone: 0,
            frontier: Vec::new(),
            met: vec![0; count],
            searches: 0,
        }
    }

    fn close_zone(&mut self) {
        self.zone += 1;
        self.frontier.clear();
    }

    /// The sectors that are joined to the start only through one.
    fn hanging_on(&mut self, gone: usize) -> Vec<usize> {
        let (graph, earlier, mut found) = (self.graph, self.searches, Vec::with_capacity(32));
        for &side in &graph.neighbours[gone] {
            if !self.left[side] || self.met[side] > earlier {
                continue;
            }
            self.searches += 1;
            self.met[side] = self.searches;
            let (first, mut next, mut is_joined) = (found.len(), found.len(), false);
            found.push(side);
            while let Some(&sector) = found.get(next).filter(|_| !is_joined) {
                next += 1;
                is_joined = sector == graph.up || found.len() - first > FURTHEST_LOOK;
                for &other in graph.neighbours[sector]
                    .iter()
                    .filter(|&&other| other != gone && self.left[other])
                {
                    if self.met[other] <= earlier {
                        self.met[other] = self.searches;
                        found.push(other);
                    }
                    // A search that ran to its end left nothing to meet, so this one was joined.
                    is_joined |= self.met[other] != self.searches;
                }
            }
            if is_joined {
                found.truncate(first);
            }
        }
        found
    }

    /// One of some sectors, with the fewest links left. If one can go without splitting the rest,
    /// secret rooms apart, it is one of those.
    fn choose(&mut self, mut sectors: Vec<usize>, rng: &mut Rng) -> Option<usize> {
        let graph = self.graph;
        let is_room = |sector: usize| self.left[sector] && !graph.is_secret[sector];
        sectors.retain(|&sector| sector != graph.up && is_room(sector));
        sectors.sort_by_cached_key(|&sector| {
            (graph.neighbours[sector].iter().filter(|&&other| is_room(other)).count(), rng.bits())
        });
        let mut least_lost = None;
        for sector in sectors.into_iter().take(MOST_LOOKS) {
            let rooms =
                self.hanging_on(sector).into_iter().filter(|&other| !graph.is_secret[other]);
            let lost: usize = rooms.map(|other| graph.sizes[other]).sum();
            if lost == 0 {
                return Some(sector);
            }
            least_lost = least_lost.into_iter().chain([(lost, sector)]).min();
        }
        least_lost.filter(|&(lost, _)| 3 * lost < self.area_left).map(|(_, sector)| sector)
    }

    /// Puts a sector in the zone, with all that hangs only on it.
    fn take(&mut self, sector: usize) {
        for gone in self.hanging_on(sector).into_iter().chain([sector]) {
            (self.left[gone], self.peeled[gone]) = (false, Some(self.zone));
            self.area_left -= self.graph.sizes[gone];
        }
        self.frontier
            .retain(|other| self.left[*other] && !self.graph.neighbours[sector].contains(other));
        self.frontier
            .extend(self.graph.neighbours[sector].iter().filter(|&&other| self.left[other]));
    }
}
