//! Binding each way of a plot to a link, by backtracking, cheapest first.
//!
//! A place claims the nodes that its legs cross, and claims may not overlap. Costs are in steps.

mod choices;

use super::casting::Casting;
use super::links::{Link, LinkMap, Nodes, Port};
use super::reach::Reach;
use super::territory::Territory;
use super::wishes::{FIRST_LEG, PortId, Sight, Sum, Terms, Wishes};
use crate::content::{PlaceId, PlotKind, WayId};
use crate::grid::Pos;
use crate::mapgen::scenario::Setting;
use crate::mapgen::{Cause, Reason};
use crate::rng::Rng;
use choices::OpenSum;

/// How many links are tried for a way before an earlier one is bound anew. The first way tries all.
const BRANCHES: usize = 3;
/// The most legs that are measured from one end of a way.
const MOST_LEGS: usize = 3;
/// The effort that a check on the cells counts as, where listing one way's links is 1.
const CHECK_EFFORT: i32 = 3;

/// Which wishes must be met. The others only add to the cost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rigour {
    AllWishes,
    WrittenWishes,
}

/// Finds a binding that holds up on the cells, within the profile's `effort` for each way.
pub(super) fn search(
    setting: &Setting,
    map: &LinkMap,
    casting: &Casting,
    wishes: &Wishes,
    rigour: Rigour,
    rng: &mut Rng,
) -> Result<Territory, Reason> {
    let ways = casting.plot.ways.len();
    let mut binding = Binding {
        links: vec![None; ways],
        claims: [0; PlotKind::MOST_PLACES],
        lengths: vec![0; FIRST_LEG + wishes.legs.len()],
        known: 0,
    };
    binding.claims[PlaceId::START.0] = map.bundles[map.stairs[0].node];
    binding.claims[PlaceId::GOAL.0] = map.bundles[map.stairs[1].node];
    let mut search = Search {
        setting,
        map,
        casting,
        wishes,
        rigour,
        rng,
        binding,
        effort: setting.rules.fitting.effort.at(setting.build.depth) * ways as i32,
        choices: Vec::with_capacity(64),
        reaches: Vec::with_capacity(4),
        passing: None,
        in_sight: setting.rules.fitting.in_sight.at(setting.build.depth),
        sums: Vec::with_capacity(8),
        furthest_failure: (0, Cause::NoSite.into()),
    };
    search.bind(0).ok_or(search.furthest_failure.1)
}

/// The links that ways have been given so far.
pub(super) struct Binding {
    /// For each way, its link, from its `from` end.
    pub links: Vec<Option<Link>>,
    /// For each place.
    pub claims: [Nodes; PlotKind::MOST_PLACES],
    /// For each term. Only those that are `known` count.
    lengths: Vec<i32>,
    known: Terms,
}

/// A link that a way could be bound to.
#[derive(Clone, Copy)]
struct Choice<'m> {
    cost: i32,
    link: &'m Link,
    /// The nodes at its two ends, in a form that is quick to compare.
    ends: [u8; 2],
    /// What the place at each end would claim.
    claims: [Nodes; 2],
    /// The length of each leg of the step.
    lengths: [i32; 2 * MOST_LEGS],
}

/// The way in hand, and the legs that binding it would measure.
struct Step {
    way: WayId,
    places: [PlaceId; 2],
    /// The legs from its `from` end, and then from its `to` end. Each has the reach of the same place
    /// in [`Search::reaches`].
    legs: [Leg; 2 * MOST_LEGS],
    leg_count: usize,
    /// For each end, the nodes that its mouth may be in.
    nodes: [Nodes; 2],
    /// For each end, the cells that its node should have, if it is the first of a place with contents.
    areas: [usize; 2],
    /// The wish of a sight that it completes, if there is one.
    sight: Option<OpenSight>,
}

/// What must pass in sight of what.
#[derive(Clone, Copy)]
enum OpenSight {
    /// A leg of the step must pass a cell.
    OfCell { leg: usize, seen: Pos },
    /// A leg that is bound, and whose reach is [`Search::passing`], must pass one end of the way.
    OfEnd { leg_end: Port, end: usize },
}

#[derive(Clone, Copy, Default)]
struct Leg {
    /// None if it only holds its place together.
    term: Terms,
    end: usize,
}

struct Search<'s, 'b, 'a> {
    setting: &'s Setting<'b, 'a>,
    map: &'s LinkMap,
    casting: &'s Casting<'s>,
    wishes: &'s Wishes,
    rigour: Rigour,
    rng: &'s mut Rng,
    binding: Binding,
    effort: i32,
    /// A stack, with the untried choices of each way that is bound.
    choices: Vec<Choice<'s>>,
    reaches: Vec<Reach>,
    passing: Option<Box<Reach>>,
    /// How near a leg must pass to be in sight.
    in_sight: i32,
    sums: Vec<OpenSum>,
    /// The most ways that were bound when something failed, and what that was.
    furthest_failure: (usize, Reason),
}

impl<'s> Search<'s, '_, '_> {
    /// Binds the `nth` way of the order, and all after it.
    fn bind(&mut self, nth: usize) -> Option<Territory> {
        let Some(&way) = self.wishes.order.get(nth) else {
            self.effort -= CHECK_EFFORT;
            let outcome = Territory::of(self.setting, self.map, self.casting, &self.binding);
            return outcome.map_err(|reason| self.fail(nth, reason)).ok();
        };
        self.effort -= 1;
        let step = self.step(way);
        let first = self.choices.len();
        self.list_choices(&step);
        if self.choices.len() == first {
            self.fail(nth, Reason::Way(way, Cause::NoLink));
        }
        let claims = self.binding.claims;
        let known = self.binding.known;
        for _ in 0..if nth == 0 { usize::MAX } else { BRANCHES } {
            let Some(choice) = self.take_cheapest(&step, first) else { break };
            self.apply(&step, &choice);
            if let Some(territory) = self.bind(nth + 1) {
                return Some(territory);
            }
            self.binding.links[way.0] = None;
            self.binding.claims = claims;
            self.binding.known = known;
            if self.effort <= 0 {
                break;
            }
        }
        self.choices.truncate(first);
        None
    }

    fn fail(&mut self, bound: usize, reason: Reason) {
        if bound >= self.furthest_failure.0 {
            self.furthest_failure = (bound, reason);
        }
    }

    /// Takes the cheapest choice from `first` on that leaves the later ways a chance, and drops the
    /// others between the same two nodes.
    fn take_cheapest(&mut self, step: &Step, first: usize) -> Option<Choice<'s>> {
        loop {
            let cheapest = *self.choices[first..].iter().min_by_key(|choice| choice.cost)?;
            for nth in (first..self.choices.len()).rev() {
                if self.choices[nth].ends == cheapest.ends {
                    self.choices.swap_remove(nth);
                }
            }
            if self.leaves_a_chance(step, &cheapest) {
                return Some(cheapest);
            }
        }
    }

    /// Whether, after a choice, the places of each unbound way could still spread to meet at a link.
    fn leaves_a_chance(&self, step: &Step, choice: &Choice) -> bool {
        let mut claims = self.binding.claims;
        for (place, claim) in step.places.iter().zip(choice.claims) {
            claims[place.0] |= claim;
        }
        let free = !claims.iter().fold(0, |all, claim| all | claim);
        let ways = self.casting.plot.ways_with_ids();
        let mut unbound =
            ways.filter(|&(id, _)| id != step.way && self.binding.links[id.0].is_none());
        unbound.all(|(_, way)| {
            let [one, other] = [way.from, way.to].map(|place| claims[place.0]);
            if one | other == 0 {
                return true;
            }
            let beside = self.map.linked_to(self.map.flood(one.max(other), free));
            match one.min(other) {
                0 => beside & free != 0,
                rest => beside & rest != 0 || beside & self.map.flood(rest, free) != 0,
            }
        })
    }

    fn apply(&mut self, step: &Step, choice: &Choice) {
        let binding = &mut self.binding;
        binding.links[step.way.0] = Some(*choice.link);
        binding.lengths[step.way.0] = choice.link.cut.length() + 1;
        binding.known |= 1 << step.way.0;
        for (place, claim) in step.places.iter().zip(choice.claims) {
            binding.claims[place.0] |= claim;
        }
        for (leg, length) in step.legs[..step.leg_count].iter().zip(choice.lengths) {
            if leg.term != 0 {
                binding.lengths[leg.term.trailing_zeros() as usize] = length;
                binding.known |= leg.term;
            }
        }
    }

    fn port(&self, id: PortId) -> Option<Port> {
        match id.way() {
            Some((way, end)) => self.binding.links[way.0].as_ref().map(|link| link.ports[end]),
            None => Some(self.map.stairs[id.0]),
        }
    }

    /// Any port that a place has so far.
    fn any_port(&self, place: PlaceId) -> Option<Port> {
        if let Some(&stairs) = self.map.stairs.get(place.0) {
            return Some(stairs);
        }
        let mut ways = self.casting.plot.ways.iter().zip(&self.binding.links);
        ways.find_map(|(way, link)| {
            let end = [way.from, way.to].iter().position(|&end| end == place)?;
            Some(link.as_ref()?.ports[end])
        })
    }

    /// Finds the legs that lead from a way's two ends to ports that are bound, and the reach of each.
    fn step(&mut self, way: WayId) -> Step {
        let row = &self.casting.plot[way];
        let taken = self.binding.claims.iter().fold(0, |all, claim| all | claim);
        let free = !taken & Nodes::MAX >> (Nodes::BITS as usize - self.map.count());
        let places = [row.from, row.to];
        let mut step = Step {
            way,
            places,
            legs: Default::default(),
            leg_count: 0,
            nodes: [0; 2],
            areas: [0; 2],
            sight: None,
        };
        for (end, own) in PortId::ends(way).into_iter().enumerate() {
            step.nodes[end] = free | self.binding.claims[places[end].0];
            let allowed = step.nodes[end];
            let first = step.leg_count;
            for (nth, &[one, other]) in self.wishes.legs.iter().enumerate() {
                if (one == own || other == own)
                    && step.leg_count < first + MOST_LEGS
                    && let Some(start) = self.port(if one == own { other } else { one })
                {
                    self.add_leg(
                        &mut step,
                        Leg { term: 1 << (FIRST_LEG + nth), end },
                        start,
                        allowed,
                    );
                }
            }
            if step.leg_count == first
                && let Some(start) = self.any_port(places[end])
            {
                self.add_leg(&mut step, Leg { term: 0, end }, start, allowed);
            }
            if step.leg_count == first && self.casting.has_contents(places[end]) {
                step.areas[end] = Territory::least_area(self.setting, self.casting, places[end]);
            }
        }
        step.sight = self.wishes.sights.iter().find_map(|sight| self.open_sight(&step, sight));
        step
    }

    /// A wish for a sight, if a step binds the last of its ports.
    fn open_sight(&mut self, step: &Step, sight: &Sight) -> Option<OpenSight> {
        let mut legs = step.legs[..step.leg_count].iter();
        if let Some(leg) = legs.position(|leg| leg.term & sight.leg != 0) {
            return Some(OpenSight::OfCell { leg, seen: self.port(sight.port)?.at });
        }
        let (_, end) = sight.port.way().filter(|&(way, _)| way == step.way)?;
        let ports = self.wishes.legs.get(sight.leg.trailing_zeros() as usize - FIRST_LEG)?;
        let [start, leg_end] = [self.port(ports[0])?, self.port(ports[1])?];
        let reach = self.passing.get_or_insert_with(|| Box::new(Reach::new()));
        reach.spread(self.map, start, self.binding.claims[step.places[end].0], i32::MAX);
        (reach.nodes & 1 << leg_end.node != 0).then_some(OpenSight::OfEnd { leg_end, end })
    }

    /// What the known terms of a sum come to.
    fn known_part(&self, sum: &Sum) -> i32 {
        let mut terms = sum.terms & self.binding.known;
        let mut total = 0;
        while terms != 0 {
            total += self.binding.lengths[terms.trailing_zeros() as usize];
            terms &= terms - 1;
        }
        total
    }

    fn must_meet(&self, sum: &Sum) -> bool {
        sum.is_written || self.rigour == Rigour::AllWishes
    }

    fn add_leg(&mut self, step: &mut Step, leg: Leg, start: Port, allowed: Nodes) {
        if self.reaches.len() == step.leg_count {
            self.reaches.push(Reach::new());
        }
        let sums = self.wishes.sums.iter().filter(|sum| sum.terms & leg.term != 0);
        let limits =
            sums.filter(|sum| self.must_meet(sum)).map(|sum| sum.most - self.known_part(sum));
        let most = limits.min().unwrap_or(i32::MAX);
        let reach = &mut self.reaches[step.leg_count];
        reach.spread(self.map, start, allowed, most);
        step.nodes[leg.end] &= reach.nodes;
        step.legs[step.leg_count] = leg;
        step.leg_count += 1;
    }
}
