//! The proof of a plot, on its bare graph. It needs no map, so it is made at load.
//!
//! A plot is sound if every place can be reached in some order, and if from every state that play
//! can reach, sure ways lead to both stairs. Play includes turning up at either stairs with whatever
//! has been done so far, as after a fall and a climb from below.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod fault;
mod puzzle;

pub(super) use fault::PlotFault;
pub use puzzle::PlotMove;

use super::{PlaceId, PlotKind, WayId};
use crate::search::{Edge, StateGraph, StateId, TooManyStates};
use puzzle::{PlotPuzzle, PlotState};

/// The most states that the searches of one plot may look at, in all.
const MOST_STATES: usize = 250_000;
/// The player at the start, with nothing done.
const FIRST_STATE: StateId = StateId(0);

type PlotGraph = StateGraph<PlotState, PlotMove>;

/// What the proof of a sound plot leaves for the builder.
#[derive(Debug)]
pub(super) struct PlotProof {
    /// For each way.
    far_sides: Vec<Option<PlaceId>>,
    walk: Vec<PlotMove>,
    /// The places that some way leads to from every state.
    never_lost: PlaceSet,
}

impl PlotKind {
    /// The end of a way from which its gate opens at a push: one that no sure way leads to from the
    /// start, but through this gate; or one where whoever climbs in from below would be shut in.
    pub fn far_side(&self, way: WayId) -> Option<PlaceId> {
        self.proof().as_ref().ok()?.far_sides[way.0]
    }

    /// The fewest sure moves from the start to the goal.
    pub fn walk(&self) -> &[PlotMove] {
        self.proof().as_ref().map_or(&[], |proof| &proof.walk)
    }

    /// Whether play can come to a state from which no way leads to a place any more.
    pub fn can_be_lost(&self, place: PlaceId) -> bool {
        self.proof().as_ref().is_ok_and(|proof| !proof.never_lost.has(place))
    }

    /// Only for a plot that is within the limits, and whose tokens are all given.
    pub(super) fn proof(&self) -> &Result<PlotProof, PlotFault> {
        self.proof.get_or_init(|| Prover { plot: self, states_left: MOST_STATES }.prove())
    }
}

struct Prover<'a> {
    plot: &'a PlotKind,
    states_left: usize,
}

impl Prover<'_> {
    fn prove(mut self) -> Result<PlotProof, PlotFault> {
        let plot = self.plot;
        let mut far_sides = Vec::with_capacity(plot.ways.len());
        for (way, _) in plot.ways_with_ids() {
            far_sides.push(self.far_side(way)?);
        }
        let mut graph = self.explore(&PlotPuzzle::whole(plot, &far_sides))?;
        let reached = places_in_reach(&graph, is_walked)[FIRST_STATE.0];
        if plot.places_with_ids().any(|(place, _)| !reached.has(place)) {
            return Err(PlotFault::OutOfReach { reached });
        }

        if let Some(way) = door_never_unlocked(plot, &graph) {
            return Err(PlotFault::NeverUnlocked(way));
        }

        while let Some(fault) = dead_end(&graph) {
            let more = if fault.is_met_on_foot() {
                Vec::new()
            } else {
                ways_back(plot, &graph, &far_sides)
            };
            if more.is_empty() {
                return Err(fault);
            }
            for (way, side) in more {
                far_sides[way.0] = Some(side);
            }
            graph = self.explore(&PlotPuzzle::whole(plot, &far_sides))?;
        }

        let is_at_goal = |id| graph.state(id).place() == PlaceId::GOAL;
        let walk = graph.path([FIRST_STATE], |edge| edge.is_sure, is_at_goal);
        let walk = walk.into_iter().flatten().map(|edge| edge.by).collect();
        let in_reach = places_in_reach(&graph, is_walked);
        let never_lost = in_reach.into_iter().fold(reached, PlaceSet::shared_with);
        Ok(PlotProof { far_sides, walk, never_lost })
    }

    /// If sure ways lead to neither end, as behind a secret door, all ways count.
    fn far_side(&mut self, id: WayId) -> Result<Option<PlaceId>, TooManyStates> {
        let way = &self.plot[id];
        if !way.is_gated() || way.one_way {
            return Ok(None);
        }
        let graph = self.explore(&PlotPuzzle::without(self.plot, id))?;
        let mut reached = places_in_reach(&graph, |edge| edge.is_sure)[FIRST_STATE.0];
        if !reached.has(way.from) && !reached.has(way.to) {
            reached = places_in_reach(&graph, is_walked)[FIRST_STATE.0];
        }
        Ok(match (reached.has(way.from), reached.has(way.to)) {
            (true, false) => Some(way.to),
            (false, true) => Some(way.from),
            (true, true) | (false, false) => None,
        })
    }

    fn explore(&mut self, puzzle: &PlotPuzzle) -> Result<PlotGraph, TooManyStates> {
        let graph = StateGraph::explore(puzzle, [PlotState::default()], self.states_left)?;
        self.states_left -= graph.states().len();
        Ok(graph)
    }
}

fn is_walked(edge: &Edge<PlotMove>) -> bool {
    !matches!(edge.by, PlotMove::TurnUp(_))
}

/// For each state, the places that `allowed` moves lead to.
fn places_in_reach(graph: &PlotGraph, allowed: impl Fn(&Edge<PlotMove>) -> bool) -> Vec<PlaceSet> {
    graph.gather(|_, state| PlaceSet::of(state.place()), allowed)
}

/// A door that nobody on foot can come to with its shared key, and with all else that it needs.
fn door_never_unlocked(plot: &PlotKind, graph: &PlotGraph) -> Option<WayId> {
    let mut doors: Vec<_> = plot.ways_with_ids().map(|(id, _)| id).collect();
    doors.retain(|&way| plot.shared_key_of(way).is_some());
    if !doors.is_empty() {
        for edge in graph
            .reached_from(FIRST_STATE, is_walked)
            .into_iter()
            .flat_map(|id| graph.edges_from(id))
        {
            doors.retain(|&way| edge.by != PlotMove::Unlock(way));
        }
    }
    doors.first().copied()
}

/// Further far sides, for a player who turns up and is shut in, as behind two locked doors side by
/// side. A push must give nothing to one who came on foot: they can always walk round already.
fn ways_back(
    plot: &PlotKind,
    graph: &PlotGraph,
    far_sides: &[Option<PlaceId>],
) -> Vec<(WayId, PlaceId)> {
    let in_reach = places_in_reach(graph, |edge| edge.is_sure);
    let is_shut_in = |place: PlaceId| {
        graph
            .states()
            .any(|(id, state)| state.place() == place && lost_stairs(in_reach[id.0]).is_some())
    };
    let a_walk_away =
        places_in_reach(graph, |edge| edge.is_sure && matches!(edge.by, PlotMove::Cross { .. }));
    let on_foot = graph.reached_from(FIRST_STATE, is_walked);
    let can_walk_round = |from: PlaceId, to: PlaceId| {
        let mut there = on_foot.iter().filter(|&&id| graph.state(id).place() == from);
        there.all(|id| a_walk_away[id.0].has(to))
    };
    let mut found = Vec::new();
    for (id, way) in plot.ways_with_ids() {
        if way.is_gated() && !way.one_way && far_sides[id.0].is_none() {
            let mut ends = [(way.to, way.from), (way.from, way.to)].into_iter();
            let ends = ends.find(|&(far, near)| is_shut_in(far) && can_walk_round(far, near));
            found.extend(ends.map(|(far, _)| (id, far)));
        }
    }
    found
}

/// The place of any stairs that are not among those in reach.
fn lost_stairs(in_reach: PlaceSet) -> Option<PlaceId> {
    [PlaceId::GOAL, PlaceId::START].into_iter().find(|&stairs| !in_reach.has(stairs))
}

/// The fewest moves after which one of the stairs is out of reach: on foot, if there are such.
fn dead_end(graph: &PlotGraph) -> Option<PlotFault> {
    let in_reach = places_in_reach(graph, |edge| edge.is_sure);
    let is_dead = |id: StateId| lost_stairs(in_reach[id.0]).is_some();
    let (nearest, _) = graph.states().find(|&(id, _)| is_dead(id))?;
    let (moves, end) = match graph.path([FIRST_STATE], is_walked, is_dead) {
        Some(path) => {
            let end = path.last().map_or(FIRST_STATE, |edge| edge.to);
            (path.iter().map(|edge| edge.by).collect(), end)
        }
        None => (graph.moves_to(nearest), nearest),
    };
    Some(PlotFault::DeadEnd { moves, lost: lost_stairs(in_reach[end.0])? })
}

/// Some of a plot's places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PlaceSet(u32);

impl PlaceSet {
    fn of(place: PlaceId) -> PlaceSet {
        PlaceSet(1 << place.0)
    }

    fn shared_with(self, other: PlaceSet) -> PlaceSet {
        PlaceSet(self.0 & other.0)
    }

    fn has(self, place: PlaceId) -> bool {
        self.0 & PlaceSet::of(place).0 != 0
    }
}

impl std::ops::BitOr for PlaceSet {
    type Output = PlaceSet;
    fn bitor(self, other: PlaceSet) -> PlaceSet {
        PlaceSet(self.0 | other.0)
    }
}
