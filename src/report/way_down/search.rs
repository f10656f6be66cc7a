//! The fewest steps to the end, over cells and states of progress. Only the watched cells are ever
//! shut: any other that some wire opens is taken to be open.

use super::deeds::{Access, Deed, Progress, Workings};
use super::{Walk, WayDownError};
use crate::content::Cue;
use crate::grid::{Grid, Mask, Pos, Rect, Size};
use crate::level::{OneWay, Wire, WireId, WithIds};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// How many cells the searches of one level may visit, in all.
pub(super) fn most_work(size: Size) -> usize {
    const MOST_FLOODS: usize = 20_000;
    const MOST_CELLS: usize = 400_000_000;
    MOST_FLOODS.saturating_mul(size.area()).min(MOST_CELLS)
}

/// A gate whose switch is beside it, and can be worked from either side.
#[derive(Clone, Copy)]
pub(super) struct Bulkhead {
    wire: WireId,
    /// The most steps that it can add to a walk, to open it on the way through.
    toll: usize,
}

/// A state of progress, with the cells that nobody has yet reached in it.
struct Layer {
    progress: Progress,
    unreached: Mask,
}

/// Where a stretch of plain walking begins, and what led there.
#[derive(Clone, Copy)]
struct Leg {
    layer: usize,
    start: Pos,
    /// The leg before, the cell where that ended, and how this one follows from it.
    before: Option<(usize, Pos, Link)>,
}

#[derive(Clone, Copy)]
enum Link {
    Deed(Deed),
    OneWay(OneWay),
}

/// Someone who has come to do a deed.
struct Visit {
    steps: usize,
    bulkheads_opened: Vec<Bulkhead>,
}

/// One search. It goes a step at a time through all its layers, so the first to arrive is the best.
pub(super) struct Search<'a> {
    workings: &'a Workings<'a>,
    watched: &'a BTreeSet<Pos>,
    work_left: &'a mut usize,
    /// Where one can walk before anything is done.
    ground: Mask,
    /// What can be done from each cell.
    links: BTreeMap<Pos, Vec<Link>>,
    linked_cells: Mask,
    bulkheads: Vec<Bulkhead>,
    layers: Vec<Layer>,
    layer_ids: BTreeMap<Progress, usize>,
    legs: Vec<Leg>,
    /// By cell, and by progress without the bulkheads.
    visits: BTreeMap<(Pos, Progress), Vec<Visit>>,
    steps: usize,
    /// The cells reached in just that many steps, each with its leg.
    frontier: Vec<(Pos, usize)>,
    /// The legs that begin beyond a one-way, by the step on which they do.
    landings: BTreeMap<usize, Vec<Leg>>,
}

impl<'a> Search<'a> {
    /// Adds to `watched` the cells that those in it hang on.
    pub fn new(
        workings: &'a Workings,
        watched: &'a mut BTreeSet<Pos>,
        work_left: &'a mut usize,
    ) -> Search<'a> {
        let level = workings.level;
        let bearing = workings.bearing_on(watched.iter().copied());
        watched.extend(&bearing.cells);
        let bulkheads: Vec<_> =
            bearing.wires.iter().filter_map(|&wire| Bulkhead::of(workings, wire)).collect();
        watched.extend(bulkheads.iter().flat_map(|bulkhead| workings.opened_by(bulkhead.wire)));
        let mut ground = workings.ground.clone();
        for (wire, _) in level.wires.with_ids() {
            ground.extend(workings.opened_by(wire).filter(|pos| !watched.contains(pos)));
        }
        let mut links: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &deed in &bearing.deeds {
            for stance in workings.stances(deed) {
                links.entry(stance).or_default().push(Link::Deed(deed));
            }
        }
        for &way in &level.one_ways {
            links.entry(way.from).or_default().push(Link::OneWay(way));
        }
        let on_the_map = links.keys().copied().filter(|&pos| level.size().contains(pos));
        Search {
            workings,
            watched,
            work_left,
            ground,
            linked_cells: Mask::of(level.size(), on_the_map),
            links,
            bulkheads,
            layers: Vec::new(),
            layer_ids: BTreeMap::new(),
            legs: Vec::new(),
            visits: BTreeMap::new(),
            steps: 0,
            frontier: Vec::new(),
            landings: BTreeMap::new(),
        }
    }

    pub fn run(mut self) -> Result<Walk, WayDownError> {
        let layer = self.layer_of(Progress::default())?;
        self.begin(Leg { layer, start: self.workings.level.up, before: None });
        let mut behind = Vec::new();
        loop {
            for leg in self.landings.remove(&self.steps).unwrap_or_default() {
                self.begin(leg);
            }
            // A deed takes no step, so the frontier grows as it is gone through.
            let mut nth = 0;
            while let Some(&(pos, leg)) = self.frontier.get(nth) {
                if pos == self.workings.end {
                    return Ok(self.walk_to(pos, leg));
                }
                if self.linked_cells.has(pos) {
                    self.follow_links(pos, leg)?;
                }
                nth += 1;
            }
            if self.frontier.is_empty() && self.landings.is_empty() {
                return Err(WayDownError::NoWay);
            }
            self.spend(self.frontier.len())?;
            std::mem::swap(&mut self.frontier, &mut behind);
            for (pos, leg) in behind.drain(..) {
                let unreached = &mut self.layers[self.legs[leg].layer].unreached;
                for next in pos.beside() {
                    if unreached.has(next) {
                        unreached.remove(next);
                        self.frontier.push((next, leg));
                    }
                }
            }
            self.steps += 1;
        }
    }

    fn spend(&mut self, work: usize) -> Result<(), WayDownError> {
        *self.work_left = self.work_left.checked_sub(work).ok_or(WayDownError::TooManyGates)?;
        Ok(())
    }

    fn begin(&mut self, leg: Leg) {
        let unreached = &mut self.layers[leg.layer].unreached;
        if unreached.has(leg.start) {
            unreached.remove(leg.start);
            self.frontier.push((leg.start, self.legs.len()));
            self.legs.push(leg);
        }
    }

    fn follow_links(&mut self, pos: Pos, leg: usize) -> Result<(), WayDownError> {
        let layer = self.legs[leg].layer;
        if self.is_outdone(pos, layer)? {
            return Ok(());
        }
        for link in self.links[&pos].clone() {
            let before = Some((leg, pos, link));
            match link {
                Link::OneWay(way) => {
                    let landing = self.landings.entry(self.steps + cells_through(way).len());
                    landing.or_default().push(Leg { layer, start: way.to, before });
                }
                Link::Deed(deed)
                    if self.workings.can_do(deed, pos, &self.layers[layer].progress) =>
                {
                    let mut progress = self.layers[layer].progress.clone();
                    self.workings.perform(deed, &mut progress);
                    let layer = self.layer_of(progress)?;
                    self.begin(Leg { layer, start: pos, before });
                }
                Link::Deed(_) => {}
            }
        }
        Ok(())
    }

    /// Whether another has been here with the same progress, bulkheads aside, and so much sooner
    /// that they could open those as they came to them. Else every set of bulkheads is searched.
    fn is_outdone(&mut self, pos: Pos, layer: usize) -> Result<bool, WayDownError> {
        if self.bulkheads.is_empty() {
            return Ok(false);
        }
        let mut progress = self.layers[layer].progress.clone();
        let mut bulkheads_opened = Vec::new();
        for &bulkhead in &self.bulkheads {
            if progress.fired.remove(&bulkhead.wire) {
                bulkheads_opened.push(bulkhead);
                for cell in self.workings.opened_by(bulkhead.wire) {
                    progress.changed.remove(&cell);
                }
            }
        }
        let visits = self.visits.entry((pos, progress)).or_default();
        let is_as_good = |earlier: &Visit| {
            let has_opened = |wire| earlier.bulkheads_opened.iter().any(|own| own.wire == wire);
            let still_shut = bulkheads_opened.iter().filter(|own| !has_opened(own.wire));
            earlier.steps + still_shut.map(|own| own.toll).sum::<usize>() <= self.steps
        };
        let is_outdone = visits.iter().any(is_as_good);
        let work = visits.len() * self.bulkheads.len();
        if !is_outdone {
            visits.push(Visit { steps: self.steps, bulkheads_opened });
        }
        self.spend(work)?;
        Ok(is_outdone)
    }

    fn layer_of(&mut self, progress: Progress) -> Result<usize, WayDownError> {
        if let Some(&known) = self.layer_ids.get(&progress) {
            return Ok(known);
        }
        // This bounds the memory that layers take, too.
        self.spend(self.workings.level.size().area() / 4)?;
        self.layer_ids.insert(progress.clone(), self.layers.len());
        self.layers.push(Layer { unreached: self.ground_after(&progress), progress });
        Ok(self.layers.len() - 1)
    }

    fn ground_after(&self, progress: &Progress) -> Mask {
        let mut ground = self.ground.clone();
        for (&pos, &access) in progress.changed.iter().filter(|(pos, _)| self.watched.contains(pos))
        {
            if access == Access::Walk {
                ground.insert(pos);
            } else if pos != self.workings.end {
                ground.remove(pos);
            }
        }
        ground
    }

    /// The walk whose last leg ends at a cell.
    fn walk_to(&self, end: Pos, last: usize) -> Walk {
        let mut stretches = vec![(last, end, None)];
        while let Some((leg, stop, link)) = stretches.last().and_then(|it| self.legs[it.0].before) {
            stretches.push((leg, stop, Some(link)));
        }
        let mut walk = Walk { route: vec![self.workings.level.up], deeds: Vec::new() };
        for (leg, stop, link) in stretches.into_iter().rev() {
            let Leg { layer, start, .. } = self.legs[leg];
            let ground = self.ground_after(&self.layers[layer].progress);
            walk.route.extend(shortest_path(ground, start, stop));
            match link {
                Some(Link::Deed(deed)) => walk.deeds.push((walk.route.len() - 1, deed)),
                Some(Link::OneWay(way)) => walk.route.extend(cells_through(way)),
                None => {}
            }
        }
        walk
    }
}

impl Bulkhead {
    /// The bulkhead that a wire opens, if that is all that it does and it alone does it.
    pub fn of(workings: &Workings, id: WireId) -> Option<Bulkhead> {
        let level = workings.level;
        let wire = &level.wires[id];
        let &[switch] = wire.trigger.cells() else { return None };
        let gate = workings.opened_by(id);
        let window = Rect::bounding(gate.clone().chain([switch]))?.grown(1);
        let is_entangled = |other: &Wire| {
            other.trigger.causes().contains(&id) || other.logic.wires().any(|named| named == id)
        };
        if wire.trigger.cue() != Some(Cue::Bumped)
            || !gate.clone().any(|pos| switch.beside().contains(&pos))
            || gate.clone().any(|pos| workings.changers(pos) != [id])
            || !wire.logic.is_empty()
            || level.wires.iter().any(is_entangled)
        {
            return None;
        }
        let mut ground = workings.ground.window(window.within(level.size().rect()));
        let mut approaches: Vec<_> =
            gate.flat_map(Pos::beside).filter(|&pos| ground.has(pos)).collect();
        ground.remove(workings.end);
        let stances = ground.like(switch.beside().into_iter().filter(|&pos| ground.has(pos)));
        for (steps, wave) in ground.waves(&stances).enumerate() {
            approaches.retain(|&pos| !wave.has(pos));
            if approaches.is_empty() {
                return Some(Bulkhead { wire: id, toll: 2 * steps });
            }
        }
        None
    }
}

/// The cells that a one-way carries the player through, up to the one where they land.
fn cells_through(way: OneWay) -> Vec<Pos> {
    let onward = |&pos: &Pos| {
        let rest = way.to - pos;
        let step =
            if rest.x == 0 { Pos::new(0, rest.y.signum()) } else { Pos::new(rest.x.signum(), 0) };
        (pos != way.to).then_some(pos + step)
    };
    std::iter::successors(Some(way.at), onward).collect()
}

/// The cells of a shortest walk after `from`, up to `to`.
fn shortest_path(mut unreached: Mask, from: Pos, to: Pos) -> Vec<Pos> {
    let mut toward_end = Grid::new(unreached.size(), to);
    let mut queue = VecDeque::from([to]);
    unreached.remove(to);
    while let Some(pos) = queue.pop_front().filter(|&pos| pos != from) {
        for next in pos.beside() {
            if unreached.has(next) {
                unreached.remove(next);
                toward_end[next] = pos;
                queue.push_back(next);
            }
        }
    }
    std::iter::successors(Some(from), |&pos| (pos != to).then(|| toward_end[pos])).skip(1).collect()
}
