//! The search over states that proves runs, plots, machines and the gates of a level.
//!
//! 1. Go forward from each arrival, by every move, and list the states that can be reached.
//! 2. Go backward from the goal, by sure moves only.
//! 3. A state in the first list and not in the second is a dead end, and the moves to it say why.

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use std::collections::{BTreeSet, VecDeque};
use std::hash::Hash;
use std::ops::Range;

/// Anything with states, and moves between them.
pub(crate) trait Puzzle {
    type State: Clone + Eq + Hash;
    type Move: Copy;

    /// Adds all that can happen in a state, whether the player wants it or not.
    fn moves(&self, state: &Self::State, found: &mut Vec<Transition<Self::State, Self::Move>>);
}

/// A move, and the state that it leads to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transition<S, M> {
    pub by: M,
    pub to: S,
    /// Whether the player can always make it. One that is not may happen, and is never counted on.
    pub is_sure: bool,
}

/// One state of a [`StateGraph`]. The arrivals come first, and then those fewest moves away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StateId(pub usize);

/// A puzzle has more states than the search may look at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TooManyStates;

/// A move between two states of a graph.
pub(crate) type Edge<M> = Transition<StateId, M>;

/// Every state that play can reach, and every move between them.
#[derive(Clone, Debug)]
pub(crate) struct StateGraph<S, M> {
    states: IndexSet<S, FixedState>,
    edges: Vec<Edge<M>>,
    /// For each state, where its own are among `edges`.
    spans: Vec<Range<usize>>,
    arrivals: usize,
}

impl<S: Clone + Eq + Hash, M: Copy> StateGraph<S, M> {
    /// Goes forward from some arrivals.
    pub fn explore(
        puzzle: &impl Puzzle<State = S, Move = M>,
        arrivals: impl IntoIterator<Item = S>,
        most_states: usize,
    ) -> Result<Self, TooManyStates> {
        let mut states = IndexSet::with_capacity_and_hasher(16, FixedState::default());
        states.extend(arrivals);
        let mut graph = StateGraph {
            arrivals: states.len(),
            states,
            edges: Vec::with_capacity(32),
            spans: Vec::with_capacity(16),
        };
        let mut found = Vec::with_capacity(8);
        while let Some(state) = graph.states.get_index(graph.spans.len()) {
            puzzle.moves(state, &mut found);
            let first = graph.edges.len();
            for Transition { by, to, is_sure } in found.drain(..) {
                let (to, _) = graph.states.insert_full(to);
                graph.edges.push(Edge { by, to: StateId(to), is_sure });
            }
            graph.spans.push(first..graph.edges.len());
            if graph.states.len() > most_states {
                return Err(TooManyStates);
            }
        }
        Ok(graph)
    }

    /// Each state, with its id.
    pub fn states(&self) -> impl ExactSizeIterator<Item = (StateId, &S)> + Clone {
        self.states.iter().enumerate().map(|(id, state)| (StateId(id), state))
    }

    pub fn state(&self, id: StateId) -> &S {
        &self.states[id.0]
    }

    pub fn edges_from(&self, id: StateId) -> &[Edge<M>] {
        &self.edges[self.spans[id.0].clone()]
    }

    /// Goes backward: for each state, the union of what is `found` in it and in all that `allowed` moves lead to.
    pub fn gather<T: Copy + PartialEq + std::ops::BitOr<Output = T>>(
        &self,
        found: impl Fn(StateId, &S) -> T,
        allowed: impl Fn(&Edge<M>) -> bool,
    ) -> Vec<T> {
        let mut all: Vec<T> = self.states().map(|(id, state)| found(id, state)).collect();
        // Most moves lead to a later state, so a few passes from the last settle it.
        loop {
            let mut is_settled = true;
            for id in (0..all.len()).rev() {
                let onward = self.edges_from(StateId(id)).iter().filter(|edge| allowed(edge));
                let union = onward.fold(all[id], |union, edge| union | all[edge.to.0]);
                is_settled &= union == all[id];
                all[id] = union;
            }
            if is_settled {
                return all;
            }
        }
    }

    /// The states that `allowed` moves lead to from one, with itself.
    pub fn reached_from(
        &self,
        start: StateId,
        allowed: impl Fn(&Edge<M>) -> bool,
    ) -> BTreeSet<StateId> {
        let mut found = BTreeSet::new();
        let mut pending = vec![start];
        while let Some(id) = pending.pop() {
            if found.insert(id) {
                let onward = self.edges_from(id).iter().filter(|edge| allowed(edge));
                pending.extend(onward.map(|edge| edge.to));
            }
        }
        found
    }

    /// The fewest moves from an arrival to a state.
    pub fn moves_to(&self, end: StateId) -> Vec<M> {
        let arrivals = (0..self.arrivals).map(StateId);
        let path = self.path(arrivals, |_| true, |id| id == end).unwrap_or_default();
        path.into_iter().map(|edge| edge.by).collect()
    }

    /// The fewest `allowed` moves from any of some states to one that `is_end`.
    pub fn path(
        &self,
        starts: impl IntoIterator<Item = StateId>,
        allowed: impl Fn(&Edge<M>) -> bool,
        mut is_end: impl FnMut(StateId) -> bool,
    ) -> Option<Vec<Edge<M>>> {
        let mut is_met = vec![false; self.states.len()];
        let mut came_by: Vec<Option<(StateId, Edge<M>)>> = vec![None; self.states.len()];
        let mut queue = VecDeque::from_iter(starts);
        for start in &queue {
            is_met[start.0] = true;
        }
        while let Some(id) = queue.pop_front() {
            if is_end(id) {
                let trail = std::iter::successors(came_by[id.0], |(from, _)| came_by[from.0]);
                let mut path: Vec<_> = trail.map(|(_, edge)| edge).collect();
                path.reverse();
                return Some(path);
            }
            for edge in self.edges_from(id) {
                if !is_met[edge.to.0] && allowed(edge) {
                    is_met[edge.to.0] = true;
                    came_by[edge.to.0] = Some((id, *edge));
                    queue.push_back(edge.to);
                }
            }
        }
        None
    }
}

/// The fewest moves from one place to another that `is_end`, where nothing changes but the place.
/// `moves_from` gives each move with where it leads. Of ways that are as short, the earliest listed wins.
pub(crate) fn fewest_moves<P: Copy + Eq + Hash, M: Copy>(
    start: P,
    moves_from: impl Fn(P) -> Vec<(M, P)>,
    is_end: impl Fn(P) -> bool,
) -> Option<Vec<M>> {
    let graph = StateGraph::explore(&Places(&moves_from), [start], usize::MAX).ok()?;
    let path = graph.path([StateId(0)], |_| true, |id| is_end(*graph.state(id)))?;
    Some(path.into_iter().map(|edge| edge.by).collect())
}

struct Places<'a, P, M>(&'a dyn Fn(P) -> Vec<(M, P)>);

impl<P: Copy + Eq + Hash, M: Copy> Puzzle for Places<'_, P, M> {
    type State = P;
    type Move = M;

    fn moves(&self, &place: &P, found: &mut Vec<Transition<P, M>>) {
        found.extend(self.0(place).into_iter().map(|(by, to)| Transition {
            by,
            to,
            is_sure: true,
        }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Moves as (from, to, whether it is sure). Each is named by where it ends.
    struct Arrows(&'static [(u8, u8, bool)]);

    impl Puzzle for Arrows {
        type State = u8;
        type Move = u8;

        fn moves(&self, state: &u8, found: &mut Vec<Transition<u8, u8>>) {
            let own = self.0.iter().filter(|arrow| arrow.0 == *state);
            found.extend(own.map(|&(_, to, is_sure)| Transition { by: to, to, is_sure }));
        }
    }

    const FORK: Arrows =
        Arrows(&[(0, 1, true), (1, 9, true), (0, 2, false), (2, 3, true), (3, 9, false)]);

    #[test]
    fn a_move_that_is_not_sure_may_be_made_and_is_never_counted_on() {
        let graph = StateGraph::explore(&FORK, [0], 10).unwrap();
        let is_live = graph.gather(|_, &state| state == 9, |edge| edge.is_sure);
        let dead_ends = graph.states().filter(|(id, _)| !is_live[id.0]);
        let paths: Vec<_> = dead_ends.map(|(id, _)| graph.moves_to(id)).collect();
        assert_eq!(paths, [vec![2], vec![2, 3]]);
    }

    #[test]
    fn the_search_is_bounded() {
        assert_eq!(StateGraph::explore(&FORK, [0], 4).err(), Some(TooManyStates));
    }
}
