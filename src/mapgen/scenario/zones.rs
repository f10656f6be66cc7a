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
        let branch = peeler.branch(exit);
        peeler.take(branch);
        peeler.close_zone();
        down = graph
            .neighbours(exit)
            .iter()
            .copied()
            .find(|&next| next != graph.up && peeler.left[next]);
    }
    let least = scale.count(rules.least_area.at(depth), rng) as usize;
    for _ in 0..rules.zones.roll(depth, rng) {
        let first = down.take().map(|down| peeler.branch(down));
        let Some(first) = first.or_else(|| peeler.choose((0..graph.sizes.len()).collect(), rng))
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

/// A sector, and those that are joined to the start only through it.
struct Branch {
    sector: usize,
    hanging: Vec<usize>,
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
                stack.extend(graph.neighbours(sector));
            }
        }
        Peeler {
            graph,
            left,
            area_left,
            peeled: vec![None; count],
            zone: 0,
            frontier: Vec::with_capacity(16),
            met: vec![0; count],
            searches: 0,
        }
    }

    fn close_zone(&mut self) {
        self.zone += 1;
        self.frontier.clear();
    }

    fn branch(&mut self, gone: usize) -> Branch {
        let (graph, earlier, mut found) = (self.graph, self.searches, Vec::new());
        let (sides, mut is_start_found) = (graph.neighbours(gone), false);
        for (nth, &side) in sides.iter().enumerate() {
            let is_new = |side: usize| self.left[side] && self.met[side] <= earlier;
            // The start lies on some side, so the last need not be searched for it.
            let is_last = || !sides[nth..].iter().any(|&other| other != side && is_new(other));
            if !is_new(side) || !is_start_found && is_last() {
                continue;
            }
            found.reserve(32);
            self.searches += 1;
            self.met[side] = self.searches;
            let (first, mut next, mut is_joined) = (found.len(), found.len(), false);
            found.push(side);
            while let Some(&sector) = found.get(next).filter(|_| !is_joined) {
                next += 1;
                is_joined = sector == graph.up || found.len() - first > FURTHEST_LOOK;
                for &other in graph
                    .neighbours(sector)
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
                is_start_found = true;
            }
        }
        Branch { sector: gone, hanging: found }
    }

    /// One of some sectors, with the fewest links left. If one can go without splitting the rest,
    /// secret rooms apart, it is one of those.
    fn choose(&mut self, mut sectors: Vec<usize>, rng: &mut Rng) -> Option<Branch> {
        let graph = self.graph;
        let is_room = |sector: usize| self.left[sector] && !graph.is_secret[sector];
        sectors.retain(|&sector| sector != graph.up && is_room(sector));
        // The links, a roll and the sector, as one number.
        let mut rank = |sector: usize| {
            let links = graph.neighbours(sector).iter().filter(|&&other| is_room(other)).count();
            (links as u64) << 48 | u64::from(rng.bits() >> 8) << 24 | sector as u64
        };
        let mut ranks: Vec<_> = sectors.into_iter().map(&mut rank).collect();
        ranks.sort_unstable();
        let mut least_lost: Option<(usize, Branch)> = None;
        for sector in ranks.into_iter().take(MOST_LOOKS).map(|rank| rank as usize & 0xff_ffff) {
            let branch = self.branch(sector);
            let rooms = branch.hanging.iter().filter(|&&other| !graph.is_secret[other]);
            let lost: usize = rooms.map(|&other| graph.sizes[other]).sum();
            if lost == 0 {
                return Some(branch);
            }
            if least_lost.as_ref().is_none_or(|&(least, _)| lost < least) {
                least_lost = Some((lost, branch));
            }
        }
        least_lost.filter(|&(lost, _)| 3 * lost < self.area_left).map(|(_, branch)| branch)
    }

    /// Puts a branch in the zone.
    fn take(&mut self, Branch { sector, hanging }: Branch) {
        for gone in hanging.into_iter().chain([sector]) {
            (self.left[gone], self.peeled[gone]) = (false, Some(self.zone));
            self.area_left -= self.graph.sizes[gone];
        }
        self.frontier
            .retain(|other| self.left[*other] && !self.graph.neighbours(sector).contains(other));
        self.frontier
            .extend(self.graph.neighbours(sector).iter().filter(|&&other| self.left[other]));
    }
}
