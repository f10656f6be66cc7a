//! A run as a plot: its levels are the places, its stairs and pits the ways, and its tokens are kept.

use super::{Outline, StairsKind, Stairway};
use crate::content::{Address, Id, ItemKind, Mechanic, Tables};
use crate::search::{Puzzle, Transition};

/// The most tokens that a pack's gates may need, with its goal.
pub(in crate::content) const MOST_TOKENS: usize = 64;

/// One thing that a player does in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RunMove {
    /// Takes some stairs, to a level.
    Climb(StairsKind, Address),
    /// Falls past a gate, to a level.
    Fall(Address),
    /// Takes a token.
    Take(Id<ItemKind>),
}

/// Where the player is, and what they have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct RunState {
    /// A place in [`RunPuzzle::levels`].
    level: usize,
    /// A bit for each of [`RunPuzzle::tokens`].
    held: u64,
    has_been_to_the_bottom: bool,
}

pub(super) struct RunPuzzle<'a> {
    pub tables: &'a Tables,
    /// The first level first.
    pub levels: Vec<RunLevel>,
    /// Those that matter.
    tokens: &'a [Id<ItemKind>],
    /// Whether every step can be gone back on. Nothing is then lost by leaving a token where it lies,
    /// and the search takes each at once.
    is_reversible: bool,
}

pub(super) struct RunLevel {
    pub address: Address,
    /// Each with the place of the level that it leads to.
    pub stairways: Vec<(Stairway, usize)>,
    pub tokens: Vec<Id<ItemKind>>,
}

impl<'a> RunPuzzle<'a> {
    pub fn new(tables: &'a Tables, outline: &Outline, tokens: &'a [Id<ItemKind>]) -> RunPuzzle<'a> {
        let level_of = |address| {
            let with_place = |stairway: Stairway| {
                let place = outline.addresses().position(|other| other == stairway.to)?;
                Some((stairway, place))
            };
            let stairways = outline.stairways(tables, address).into_iter().filter_map(with_place);
            let mut own = outline.tokens_at(tables, address);
            own.retain(|token| tokens.contains(token));
            RunLevel { address, stairways: stairways.collect(), tokens: own }
        };
        let levels: Vec<_> = outline.addresses().map(level_of).collect();
        let has_way_up =
            |level: &RunLevel| level.stairways.iter().any(|(way, _)| way.kind == StairsKind::Up);
        let mut stairways = levels.iter().flat_map(|level| &level.stairways);
        let is_reversible = levels[1..].iter().all(has_way_up)
            && !stairways.any(|(way, _)| can_fall_past(tables, way));
        RunPuzzle { tables, levels, tokens, is_reversible }
    }

    pub fn start(&self) -> RunState {
        self.arrival(RunState::default(), 0)
    }

    pub fn level(&self, state: &RunState) -> &RunLevel {
        &self.levels[state.level]
    }

    fn bit(&self, token: Id<ItemKind>) -> u64 {
        self.tokens.iter().position(|&own| own == token).map_or(0, |place| 1 << place)
    }

    pub fn holds(&self, state: &RunState, token: Id<ItemKind>) -> bool {
        state.held & self.bit(token) != 0
    }

    pub fn is_open(&self, state: &RunState, stairway: &Stairway) -> bool {
        stairway.gates.iter().all(|gate| gate.is_met(|token| self.holds(state, token)))
    }

    /// Whether the player has the goal. If no row gives one, it is taken to lie at the bottom.
    pub fn has_goal(&self, state: &RunState) -> bool {
        match self.tables.pack.goal {
            Some(goal) if self.bit(goal) != 0 => self.holds(state, goal),
            Some(_) | None => state.has_been_to_the_bottom,
        }
    }

    pub fn is_won(&self, state: &RunState) -> bool {
        self.has_goal(state) && (self.tables.pack.goal.is_none() || state.level == 0)
    }

    fn arrival(&self, before: RunState, level: usize) -> RunState {
        let RunLevel { address, tokens, .. } = &self.levels[level];
        let mut state = RunState { level, ..before };
        state.has_been_to_the_bottom |= *address == self.tables.pack.last_depth().into();
        if self.is_reversible {
            state.held = tokens.iter().fold(state.held, |held, &token| held | self.bit(token));
        }
        state
    }
}

fn can_fall_past(tables: &Tables, stairway: &Stairway) -> bool {
    !stairway.gates.is_empty()
        && stairway.gates.iter().all(|gate| gate.pits)
        && tables.pack.supports(Mechanic::Falling)
}

impl Puzzle for RunPuzzle<'_> {
    type State = RunState;
    type Move = RunMove;

    /// Where the stairs down are open, a fall leads only where they do.
    fn moves(&self, state: &RunState, found: &mut Vec<Transition<RunState, RunMove>>) {
        let level = self.level(state);
        for &token in level.tokens.iter().filter(|&&token| !self.holds(state, token)) {
            let to = RunState { held: state.held | self.bit(token), ..*state };
            found.push(Transition { by: RunMove::Take(token), to, is_sure: true });
        }
        for (stairway, place) in &level.stairways {
            let to = self.arrival(*state, *place);
            if self.is_open(state, stairway) {
                found.push(Transition {
                    by: RunMove::Climb(stairway.kind, stairway.to),
                    to,
                    is_sure: true,
                });
            } else if can_fall_past(self.tables, stairway) {
                found.push(Transition { by: RunMove::Fall(stairway.to), to, is_sure: false });
            }
        }
    }
}
