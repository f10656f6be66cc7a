//! What makes a fit a good one, as wishes about the lengths of the plot's walk.
//!
//! The walk passes *ports*: the stairs, and the two mouths of each way. A *leg* is its stretch within
//! one place, from port to port. Every wish is a limit on a sum of legs and ways, or asks that a leg
//! pass in sight of a port. In the key cycle:
//!
//! ```text
//!   up --1-- a|a --2-- b|b --3-- c|c --4-- d|d --5-- down      a: start to hall     d: the gate
//!     start      hall     crypt      hall      goal            b: hall to crypt     c: the shortcut
//! ```
//!
//! Leg 2 passes in sight of the gate; b + 3 + c is a long arc; leg 4 is old ground, and so is short.

use crate::content::{PlaceId, PlotKind, PlotMove, TokenId, Way, WayId};
use crate::mapgen::scenario::Setting;

/// One end of a way, or some stairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PortId(pub usize);

impl PortId {
    pub const UP: PortId = PortId(0);
    pub const DOWN: PortId = PortId(1);

    /// The ports at the `from` and the `to` end of a way.
    pub fn ends(way: WayId) -> [PortId; 2] {
        [PortId(2 + 2 * way.0), PortId(3 + 2 * way.0)]
    }

    /// Its way, and which end of that it is; none for stairs.
    pub fn way(self) -> Option<(WayId, usize)> {
        let number = self.0.checked_sub(2)?;
        Some((WayId(number / 2), number % 2))
    }

    /// The port that a way has in one of its places.
    fn of(plot: &PlotKind, way: WayId, place: PlaceId) -> PortId {
        PortId::ends(way)[usize::from(plot[way].from != place)]
    }
}

/// A set of lengths: the low bits are for ways, and the rest for legs.
pub(super) type Terms = u128;

/// The place among the terms of the first leg.
pub(super) const FIRST_LEG: usize = PlotKind::MOST_WAYS;

/// A wish about a sum of lengths.
#[derive(Clone, Copy)]
pub(super) struct Sum {
    pub terms: Terms,
    pub least: i32,
    pub most: i32,
    /// What each of its steps costs, so that shorter is better within those limits.
    pub step_cost: i32,
    /// Whether the row asks for it, and not the profile.
    pub is_written: bool,
}

/// A wish that a leg pass within sight of a port.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub leg: Terms,
    pub port: PortId,
}

pub(super) struct Wishes {
    pub legs: Vec<[PortId; 2]>,
    pub sums: Vec<Sum>,
    pub sights: Vec<Sight>,
    /// The order in which ways are bound.
    pub order: Vec<WayId>,
    visits: Vec<Visit>,
}

/// One stay of the walk in a place.
#[derive(Clone, Copy)]
struct Visit {
    place: PlaceId,
    entry: PortId,
    exit: PortId,
    /// A bit for each token that is taken or flipped.
    tokens: u32,
}

const ANY: Sum = Sum { terms: 0, least: 0, most: i32::MAX, step_cost: 0, is_written: false };

impl Wishes {
    pub fn of(setting: &Setting, plot: &PlotKind) -> Wishes {
        let mut wishes = Wishes {
            legs: Vec::with_capacity(16),
            sums: Vec::with_capacity(16),
            sights: Vec::new(),
            order: Vec::with_capacity(plot.ways.len()),
            visits: visits(plot),
        };
        for nth in 0..wishes.visits.len() {
            wishes.wish_for_visit(setting, nth);
            wishes.wish_for_gate_after(setting, plot, nth);
        }
        for (id, way) in plot.ways_with_ids() {
            if way.window {
                wishes.wish_for_window(setting, plot, id);
            }
            wishes.wish_for_steps(plot, id);
        }
        wishes.order_ways(plot);
        wishes
    }

    /// The places in the order that the walk first comes to them.
    pub fn places_walked(&self) -> impl Iterator<Item = PlaceId> {
        self.visits.iter().map(|visit| visit.place)
    }

    /// The port by which a place's contents belong: where the walk leaves once it has taken them.
    pub fn anchor(&self, plot: &PlotKind, place: PlaceId) -> PortId {
        let mut visits = self.visits.iter().filter(|visit| visit.place == place);
        let taking = visits.clone().find(|visit| visit.tokens != 0);
        match taking.or_else(|| visits.next()) {
            Some(visit) => visit.exit,
            None => port_by(plot, place, None, |way| way.to),
        }
    }

    /// Ground that is trodden again is short, and the arc that leads back to it is long.
    fn wish_for_visit(&mut self, setting: &Setting, nth: usize) {
        let fitting = &setting.rules.fitting;
        let depth = setting.build.depth;
        let visit = self.visits[nth];
        let terms = self.leg(visit.entry, visit.exit);
        let earlier = self.visits[..nth].iter().rposition(|other| other.place == visit.place);
        let Some(earlier) = earlier else { return };
        self.sums.push(Sum { terms, most: fitting.retrodden.at(depth), step_cost: 2, ..ANY });
        if self.visits[earlier].exit != visit.entry {
            let terms = self.walk_between(earlier, nth);
            let least = fitting.shortest_arc.at(depth);
            self.sums.push(Sum { terms, least, most: fitting.longest_arc.at(depth), ..ANY });
        }
    }

    /// If a visit ends at a gate: the way back from its opener is short, and the first gate is seen
    /// before its opener is found.
    fn wish_for_gate_after(&mut self, setting: &Setting, plot: &PlotKind, nth: usize) {
        let Visit { place, exit: gate, .. } = self.visits[nth];
        let Some((way, _)) = gate.way() else { return };
        let needed = plot[way].tokens().fold(0, |all, token| all | token_bit(token));
        let before = &self.visits[..=nth];
        let Some(taking) = before.iter().rposition(|visit| visit.tokens & needed != 0) else {
            return;
        };
        let is_gate = |visit: &Visit| visit.exit.way().is_some_and(|(way, _)| plot[way].is_gated());
        let is_first_gate = !before[..nth].iter().any(is_gate);
        let is_next = !before[taking..nth].iter().any(is_gate);
        let first_visit = before[..taking].iter().find(|visit| visit.place == place).copied();
        if is_next && taking < nth {
            let terms = self.walk_between(taking, nth) | self.leg(self.visits[nth].entry, gate);
            let most = setting.rules.fitting.way_back.at(setting.build.depth);
            self.sums.push(Sum { terms, most, step_cost: 1, ..ANY });
        }
        if let Some(visit) = first_visit.filter(|_| is_first_gate) {
            self.wish_to_pass(visit, gate, 1);
        }
    }

    /// A window is passed on the way, and is near what it shows.
    fn wish_for_window(&mut self, setting: &Setting, plot: &PlotKind, way: WayId) {
        let [eye, view] = PortId::ends(way);
        let terms = self.leg(view, self.anchor(plot, plot[way].to));
        let most = setting.rules.fitting.in_view.at(setting.build.depth);
        self.sums.push(Sum { terms, most, step_cost: 1, ..ANY });
        if let Some(&visit) = self.visits.iter().find(|visit| visit.place == plot[way].from) {
            self.wish_to_pass(visit, eye, 0);
        }
    }

    /// A visit passes in sight of a port. That is the likelier, the nearer its exit is to the port.
    fn wish_to_pass(&mut self, visit: Visit, port: PortId, step_cost: i32) {
        let leg = self.leg(visit.entry, visit.exit);
        self.sights.push(Sight { leg, port });
        let terms = self.leg(port, visit.exit);
        self.sums.push(Sum { terms, step_cost, ..ANY });
    }

    /// A way's `steps` run from where one of its places is entered to where the other is left.
    fn wish_for_steps(&mut self, plot: &PlotKind, id: WayId) {
        let way = &plot[id];
        let Some(steps) = way.steps else { return };
        let [near, far] = PortId::ends(id);
        let crossing = self.visits.windows(2).find(|pair| [near, far].contains(&pair[0].exit));
        let legs = match crossing {
            Some(&[before, after]) => [[before.entry, before.exit], [after.entry, after.exit]],
            _ => [
                [port_by(plot, way.from, Some(id), |way| way.to), near],
                [far, port_by(plot, way.to, Some(id), |way| way.from)],
            ],
        };
        let terms =
            legs.iter().fold(1 << id.0, |terms, &[one, other]| terms | self.leg(one, other));
        let most = steps.most.map_or(i32::MAX, i32::from);
        self.sums.push(Sum { terms, least: steps.least.into(), most, is_written: true, ..ANY });
    }

    /// The ways and legs from the end of one visit to the beginning of a later one.
    fn walk_between(&mut self, earlier: usize, later: usize) -> Terms {
        let mut terms = 0;
        for nth in earlier..later {
            let Visit { entry, exit, .. } = self.visits[nth];
            if nth > earlier {
                terms |= self.leg(entry, exit);
            }
            if let Some((way, _)) = exit.way() {
                terms |= 1 << way.0;
            }
        }
        terms
    }

    /// The term of the leg between two ports of a place. There is none from a port to itself, and
    /// none once the terms have run out.
    fn leg(&mut self, one: PortId, other: PortId) -> Terms {
        let ports = [one.min(other), one.max(other)];
        let nth = self.legs.iter().position(|&leg| leg == ports).unwrap_or(self.legs.len());
        if one == other || FIRST_LEG + nth >= Terms::BITS as usize {
            return 0;
        }
        if nth == self.legs.len() {
            self.legs.push(ports);
        }
        1 << (FIRST_LEG + nth)
    }

    /// The ways of the walk, backward, since its end has the tightest wishes. An arc that leads back
    /// to a place is taken forward, which fits a third more often.
    fn walked_ways(&self) -> Vec<WayId> {
        let mut ways = Vec::with_capacity(self.visits.len());
        let mut end = self.visits.len() - 1;
        while end > 0 {
            let is_same = |visit: &Visit| visit.place == self.visits[end].place;
            let begin = self.visits[..end].iter().rposition(is_same).unwrap_or(end - 1);
            let exits = self.visits[begin..end].iter().filter_map(|visit| visit.exit.way());
            ways.extend(exits.map(|(way, _)| way));
            end = begin;
        }
        ways
    }

    /// The ways of the walk come first, with each window as soon as what it shows has a place. Of the
    /// rest, those that close a cycle come first.
    fn order_ways(&mut self, plot: &PlotKind) {
        let mut placed = vec![PlaceId::START, PlaceId::GOAL];
        let walked = self.walked_ways();
        while self.order.len() < plot.ways.len() {
            let is_bound =
                |port: PortId| port.way().is_none_or(|(way, _)| self.order.contains(&way));
            let unbound = plot.ways_with_ids().filter(|(id, _)| !self.order.contains(id));
            let ends_placed =
                |way: &Way| [way.from, way.to].iter().filter(|end| placed.contains(end)).count();
            let mut windows = unbound.clone().filter(|(_, way)| way.window);
            let window = windows.find(|(_, way)| is_bound(self.anchor(plot, way.to)));
            let on_walk = walked.iter().copied().find(|way| !self.order.contains(way));
            let off_walk = || unbound.min_by_key(|(_, way)| 2 - ends_placed(way)).map(|(id, _)| id);
            let Some(next) = window.map(|(id, _)| id).or(on_walk).or_else(off_walk) else { break };
            placed.extend([plot[next].from, plot[next].to]);
            self.order.push(next);
        }
    }
}

fn token_bit(token: TokenId) -> u32 {
    1 << (token.0 % 32)
}

/// The port of a place's stairs; or else that of a way other than `except`, and if it can be one
/// whose `end` the place is.
fn port_by(
    plot: &PlotKind,
    place: PlaceId,
    except: Option<WayId>,
    end: fn(&Way) -> PlaceId,
) -> PortId {
    match place {
        PlaceId::START => return PortId::UP,
        PlaceId::GOAL => return PortId::DOWN,
        _ => {}
    }
    let ways = plot.ways_with_ids().filter(|(_, way)| way.other_end(place).is_some());
    let best = ways.min_by_key(|&(id, way)| (way.window, Some(id) == except, end(way) != place));
    best.map_or(PortId::UP, |(id, _)| PortId::of(plot, id, place))
}

/// The plot's walk, place by place.
fn visits(plot: &PlotKind) -> Vec<Visit> {
    let arrive = |place, entry| Visit { place, entry, exit: PortId::DOWN, tokens: 0 };
    let mut visits = Vec::with_capacity(8);
    let mut visit = arrive(PlaceId::START, PortId::UP);
    let mut held = 0;
    let mut crossed = Vec::with_capacity(8);
    for &step in plot.walk() {
        match step {
            PlotMove::Take(token) | PlotMove::Flip(token) => {
                visit.tokens |= token_bit(token);
                held ^= token_bit(token);
            }
            PlotMove::Cross { way, to } => {
                let way = fresh_way(plot, way, visit.place, &crossed, held);
                crossed.push(way);
                visit.exit = PortId::of(plot, way, visit.place);
                visits.push(visit);
                visit = arrive(to, PortId::of(plot, way, to));
            }
            PlotMove::Unlock(_) | PlotMove::TurnUp(_) => {}
        }
    }
    visits.push(visit);
    visits
}

/// A walk that goes back the way it came takes, if there is one, a sure way beside it that is new.
/// `held` has a bit for each token that is had or is on.
fn fresh_way(plot: &PlotKind, way: WayId, from: PlaceId, crossed: &[WayId], held: u32) -> WayId {
    if !crossed.contains(&way) {
        return way;
    }
    let is_fresh = |&(id, other): &(WayId, &Way)| {
        let is_held = |&token: &TokenId| held & token_bit(token) != 0;
        let is_open = other.needs.iter().all(is_held) && !other.unless.iter().any(is_held);
        let is_sure = is_open && !(other.hidden || other.danger || other.window);
        let leads_from_here = other.from == from || !(other.shortcut || other.one_way);
        other.other_end(from) == plot[way].other_end(from)
            && is_sure
            && leads_from_here
            && !crossed.contains(&id)
    };
    plot.ways_with_ids().find(is_fresh).map_or(way, |(id, _)| id)
}
