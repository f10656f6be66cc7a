//! Zones, made backwards by peeling the sector graph from the down stairs toward the up.

use super::sectors::SectorMap;
use crate::content::Scenario;
use crate::level::ZoneId;
use crate::plan::Scale;
use crate::rng::Rng;

/// A group of more sectors than this is taken to be joined to the start, without looking further.
const FURTHEST_LOOK: usize = 100;

/// How many sectors are looked at for one choice.
const MOST_LOOKS: usize = 24;

/// For each sector, its zone. Zone 0 is the start, and the rest are opened in order.
pub(super) fn peel(
    sectors: &SectorMap,
    rules: &Scenario,
    depth: u8,
    scale: Scale,
    rng: &mut Rng,
) -> Vec<ZoneId> {
    let mut peeler = Peeler::new(sectors, rules.cut_off_parts.at(depth) as usize);
    let mut goal = sectors.down.filter(|&down| peeler.can_take(down));
    if rules.exit_switch
        && let Some(exit) = goal
    {
        let branch = peeler.branch(exit);
        peeler.take(branch);
        peeler.close_zone();
        goal = sectors.graph.neighbours(exit).find(|&next| peeler.can_take(next));
    }
    let least_area = scale.count(rules.least_area.at(depth), rng) as usize;
    let least_rest = least_area * rules.least_rest.at(depth) as usize / 100;
    for _ in 0..rules.zones.roll(depth, rng) {
        let first = match goal.take() {
            Some(goal) => Some(peeler.branch(goal)),
            None => peeler.choose(peeler.rank(0..sectors.count(), rng)),
        };
        let Some(first) = first else { break };
        peeler.peel_zone(first, least_area, rules.grow.at(depth), rng);
        if peeler.area_left < least_rest {
            break;
        }
    }
    peeler.zones()
}

/// A sector, and those that are joined to the start only through it.
struct Branch {
    sector: usize,
    hanging: Vec<usize>,
}

/// A sector that might be taken. The least is looked at first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    links: u32,
    roll: u32,
    sector: usize,
}

struct Peeler<'a> {
    sectors: &'a SectorMap,
    /// A sector may be taken if it cuts off less than one part in this many of what is left.
    cut_off_parts: usize,
    is_left: Vec<bool>,
    area_left: usize,
    /// For each sector that is gone, how many zones went before it.
    peeled_after: Vec<Option<usize>>,
    zones_peeled: usize,
    /// The sectors left that are beside the zone being peeled.
    frontier: Vec<usize>,
    /// For each sector, the last search that met it; and the number of searches so far.
    met_by: Vec<usize>,
    searches: usize,
}

impl Peeler<'_> {
    fn new(sectors: &SectorMap, cut_off_parts: usize) -> Peeler<'_> {
        // What no cut leads to is no part of any zone.
        let mut is_left = vec![false; sectors.count()];
        let mut area_left = 0;
        let mut pending = vec![sectors.up];
        while let Some(sector) = pending.pop() {
            if !is_left[sector] {
                is_left[sector] = true;
                area_left += sectors.sizes[sector];
                pending.extend(sectors.graph.neighbours(sector));
            }
        }
        Peeler {
            sectors,
            cut_off_parts,
            is_left,
            area_left,
            peeled_after: vec![None; sectors.count()],
            zones_peeled: 0,
            frontier: Vec::with_capacity(16),
            met_by: vec![0; sectors.count()],
            searches: 0,
        }
    }

    /// The zone of each sector: the last to be peeled is the first to be opened.
    fn zones(&self) -> Vec<ZoneId> {
        let zone = |after: &Option<usize>| ZoneId(after.map_or(0, |nth| self.zones_peeled - nth));
        self.peeled_after.iter().map(zone).collect()
    }

    fn can_take(&self, sector: usize) -> bool {
        sector != self.sectors.up && self.is_left[sector]
    }

    /// Makes a zone of a branch and of neighbours: until it is large enough, and then by `chance`.
    fn peel_zone(&mut self, first: Branch, least_area: usize, chance: i32, rng: &mut Rng) {
        let area_before = self.area_left;
        self.take(first);
        while area_before - self.area_left < least_area || rng.chance(chance) {
            // The start needs its least area too.
            let can_spare =
                |&sector: &usize| self.area_left >= least_area + self.sectors.sizes[sector];
            let candidates = self.rank(self.frontier.iter().copied().filter(can_spare), rng);
            let Some(next) = self.choose(candidates) else { break };
            self.take(next);
        }
        self.close_zone();
    }

    fn close_zone(&mut self) {
        self.zones_peeled += 1;
        self.frontier.clear();
    }

    /// Those of some sectors that may be taken, in a random order but with the fewest links first.
    fn rank(&self, sectors: impl Iterator<Item = usize>, rng: &mut Rng) -> Vec<Candidate> {
        let is_plain = |sector: usize| self.is_left[sector] && !self.sectors.is_secret[sector];
        let mut candidates = Vec::with_capacity(16);
        for sector in sectors.filter(|&sector| sector != self.sectors.up && is_plain(sector)) {
            let links = self.sectors.graph.neighbours(sector).filter(|&other| is_plain(other));
            candidates.push(Candidate {
                links: links.count() as u32,
                roll: rng.bits() >> 8,
                sector,
            });
        }
        candidates.sort_unstable();
        candidates
    }

    /// The first candidate that can go without splitting the rest, secret rooms apart; or else the
    /// one that cuts off least, if that is little enough.
    fn choose(&mut self, candidates: Vec<Candidate>) -> Option<Branch> {
        let sectors = self.sectors;
        let mut best: Option<(usize, Branch)> = None;
        for candidate in candidates.into_iter().take(MOST_LOOKS) {
            let branch = self.branch(candidate.sector);
            let plain = branch.hanging.iter().filter(|&&other| !sectors.is_secret[other]);
            let cut_off: usize = plain.map(|&other| sectors.sizes[other]).sum();
            if cut_off == 0 {
                return Some(branch);
            }
            if best.as_ref().is_none_or(|&(least, _)| cut_off < least) {
                best = Some((cut_off, branch));
            }
        }
        let (cut_off, branch) = best?;
        (self.cut_off_parts * cut_off < self.area_left).then_some(branch)
    }

    /// Finds what hangs on a sector, by a search from each of its sides that has not been met yet.
    fn branch(&mut self, sector: usize) -> Branch {
        let sides = self.sectors.graph.neighbours(sector);
        let searches_before = self.searches;
        let mut hanging = Vec::new();
        let mut is_start_found = false;
        for (nth, side) in sides.clone().enumerate() {
            let is_new = |side: usize| self.is_left[side] && self.met_by[side] <= searches_before;
            // The start lies on some side, so the last need not be searched for it.
            let is_last = || !sides.clone().skip(nth).any(|other| other != side && is_new(other));
            if !is_new(side) || !is_start_found && is_last() {
                continue;
            }
            let count_before = hanging.len();
            if self.search(side, sector, searches_before, &mut hanging) == ZoneSide::JoinedToStart {
                hanging.truncate(count_before);
                is_start_found = true;
            }
        }
        Branch { sector, hanging }
    }

    /// Adds to `found` what can be reached from `side` without passing `gone`, until it is clear whether
    /// that includes the start. The searches after `searches_before` were from other sides of `gone`.
    fn search(
        &mut self,
        side: usize,
        gone: usize,
        searches_before: usize,
        found: &mut Vec<usize>,
    ) -> ZoneSide {
        self.searches += 1;
        self.met_by[side] = self.searches;
        let first = found.len();
        found.reserve(32);
        found.push(side);
        let mut next = first;
        while let Some(&sector) = found.get(next) {
            next += 1;
            let mut is_joined = sector == self.sectors.up || found.len() - first > FURTHEST_LOOK;
            for other in self.sectors.graph.neighbours(sector) {
                if other == gone || !self.is_left[other] {
                    continue;
                }
                if self.met_by[other] <= searches_before {
                    self.met_by[other] = self.searches;
                    found.push(other);
                }
                // A search that ran to its end left nothing to meet, so the one met here was joined.
                is_joined |= self.met_by[other] != self.searches;
            }
            if is_joined {
                return ZoneSide::JoinedToStart;
            }
        }
        ZoneSide::Hanging
    }

    /// Puts a branch in the zone.
    fn take(&mut self, Branch { sector, hanging }: Branch) {
        for gone in hanging.into_iter().chain([sector]) {
            self.is_left[gone] = false;
            self.peeled_after[gone] = Some(self.zones_peeled);
            self.area_left -= self.sectors.sizes[gone];
        }
        let neighbours = self.sectors.graph.neighbours(sector);
        let is_neighbour = |other: usize| neighbours.clone().any(|next| next == other);
        self.frontier.retain(|&other| self.is_left[other] && !is_neighbour(other));
        self.frontier.extend(neighbours.filter(|&other| self.is_left[other]));
    }
}

/// What lies on one side of a sector.
#[derive(PartialEq, Eq)]
enum ZoneSide {
    JoinedToStart,
    Hanging,
}
