//! Why a run is unsound, in words: the path that goes wrong, and the row that is most to blame.

use super::proof::{FIRST_STATE, MOST_STATES, RunGraph};
use super::puzzle::{RunMove, RunPuzzle};
use super::{Outline, StairsKind, Stairway};
use crate::content::{Address, AnyId, DepthRow, Id, ItemKind, Tables};
use crate::search::{StateId, TooManyStates};
use std::collections::BTreeSet;

/// Why the runs of some tables are refused.
pub(in crate::content) struct RunFault {
    /// None if it is no one row's fault.
    pub row: Option<AnyId>,
    pub field: &'static str,
    pub cause: String,
    pub mend: String,
}

impl From<TooManyStates> for RunFault {
    fn from(_: TooManyStates) -> RunFault {
        RunFault {
            row: None,
            field: "",
            cause: format!("the proof of its runs would take over {MOST_STATES} states"),
            mend: "use fewer tokens and one-ways, or ranges of depths that overlap less".into(),
        }
    }
}

pub(super) fn too_many_tokens(most: usize) -> RunFault {
    let cause = format!("its branches and depths need over {most} tokens");
    RunFault { row: None, field: "", cause, mend: "use fewer".into() }
}

pub(super) struct Explainer<'a> {
    pub outline: &'a Outline,
    pub puzzle: &'a RunPuzzle<'a>,
    pub graph: &'a RunGraph,
}

impl Explainer<'_> {
    fn tables(&self) -> &Tables {
        self.puzzle.tables
    }

    /// Speaks of the first stairs that lead from a level that is `reached` to one that is not.
    pub fn out_of_reach(&self, reached: &BTreeSet<Address>) -> RunFault {
        let (from, stairway) =
            self.first_stairs_out_of(reached).expect("every level has stairs to it");
        let is_there = |id| self.puzzle.level(self.graph.state(id)).address == from;
        let path =
            self.graph.path([FIRST_STATE], |edge| edge.is_sure, is_there).unwrap_or_default();
        let mut told = self.describe(&path.iter().map(|edge| edge.by).collect::<Vec<_>>());
        told.push(self.shut_stairs(from, stairway));

        let mut needs = stairway.gates.iter().flat_map(|gate| &gate.needs).copied();
        let is_lost =
            |&token: &Id<ItemKind>| !self.places_of(token).any(|place| reached.contains(&place));
        let (why, mend) = match needs
            .find(is_lost)
            .map(|token| (self.token(token), self.places_of(token).next()))
        {
            Some((token, Some(place))) => (
                format!("{token} lies out of reach, on {}", self.place(place)),
                format!("give {token} before its gate"),
            ),
            Some((token, None)) => (
                format!("a run may have nothing that gives {token}"),
                format!("give {token} in a row that every run has, or need less"),
            ),
            None => ("no player can have all of that at once".into(), "need less".into()),
        };
        let cause = format!(
            "{} can never be reached: {}; {why}",
            self.place(stairway.to),
            told.join(", and ")
        );
        RunFault { row: self.gate_row(from, stairway), field: "needs", cause, mend }
    }

    /// The moves to a state are the fewest, so the last is the one that does the harm.
    pub fn dead_end(&self, end: StateId) -> RunFault {
        let moves = self.graph.moves_to(end);
        let onward = self.graph.reached_from(end, |edge| edge.is_sure);
        let states = || onward.iter().map(|&id| self.graph.state(id));
        let in_reach: BTreeSet<_> =
            states().map(|state| self.puzzle.level(state).address).collect();
        let has_goal = states().any(|state| self.puzzle.has_goal(state));
        let is_lost =
            |&token: &Id<ItemKind>| !states().any(|state| self.puzzle.holds(state, token));

        let shut = self.first_stairs_out_of(&in_reach).filter(|_| !has_goal);
        let needs =
            shut.iter().flat_map(|(_, stairway)| &stairway.gates).flat_map(|gate| &gate.needs);
        let goal = self.tables().pack.goal.filter(|_| !has_goal);
        let lost = needs.copied().chain(goal).find(is_lost);
        let left = lost.and_then(|token| Some((self.token(token), self.places_of(token).next()?)));
        let outcome = match (shut, goal) {
            (Some((from, stairway)), _) => self.shut_stairs(from, stairway),
            (None, Some(goal)) => format!("{} cannot be had", self.token(goal)),
            (None, None) if self.tables().pack.goal.is_some() => {
                "no way leads back to depth 1".into()
            }
            (None, None) => "no way leads to the last depth".into(),
        };
        let mut told = self.describe(&moves);
        told.extend(
            left.iter()
                .map(|(token, place)| format!("with {token} left on {}", self.place(*place))),
        );

        let Some((row, field)) = self.harmful_row(&moves) else {
            let cause = format!("a run may be past winning from its start: {outcome}");
            return match (goal, self.tables().depth_rows.iter().find(|(_, row)| row.one_way)) {
                (None, Some((row, _))) => RunFault {
                    row: Some(row.into()),
                    field: "one_way",
                    cause,
                    mend: ADD_A_PORTAL.into(),
                },
                _ => RunFault {
                    row: None,
                    field: "goal",
                    cause,
                    mend: "give it in a row that every run has".into(),
                },
            };
        };
        let mend = match (field, &left) {
            ("pits", _) => "take `pits` out, or the `one_way` that bars the climb back".into(),
            (_, Some((token, _))) => {
                format!("have these stairs need {token}, or take `one_way` out")
            }
            (_, None) => ADD_A_PORTAL.into(),
        };
        let cause = format!("it can strand a player: {}, and {outcome}", told.join(", "));
        RunFault { row: Some(row), field, cause, mend }
    }

    /// The row and the field that let the last of some moves be made, and not be gone back on.
    fn harmful_row(&self, moves: &[RunMove]) -> Option<(AnyId, &'static str)> {
        let row_above = |to: Address, test: fn(&DepthRow) -> bool| {
            let mut rows = self.outline.depth_rows_at(to.with_depth(to.depth - 1));
            rows.find(|&row| test(&self.tables()[row])).map(AnyId::from)
        };
        match *moves.last()? {
            RunMove::Fall(to) => Some((row_above(to, |row| row.pits)?, "pits")),
            RunMove::Climb(StairsKind::Down, to) => {
                Some((row_above(to, |row| row.one_way)?, "one_way"))
            }
            RunMove::Climb(_, to) => Some((to.branch?.into(), "one_way")),
            RunMove::Take(_) => None,
        }
    }

    fn first_stairs_out_of(&self, levels: &BTreeSet<Address>) -> Option<(Address, &Stairway)> {
        let own = self.puzzle.levels.iter().filter(|level| levels.contains(&level.address));
        let mut stairways =
            own.flat_map(|level| level.stairways.iter().map(|(way, _)| (level.address, way)));
        stairways.find(|(_, stairway)| !levels.contains(&stairway.to))
    }

    fn gate_row(&self, from: Address, stairway: &Stairway) -> Option<AnyId> {
        if stairway.kind == StairsKind::Entrance {
            return stairway.to.branch.map(AnyId::from);
        }
        let mut rows = self.outline.depth_rows_at(from);
        rows.find(|&row| !self.tables()[row].needs.0.is_empty()).map(AnyId::from)
    }

    fn places_of(&self, token: Id<ItemKind>) -> impl Iterator<Item = Address> {
        let levels = self.puzzle.levels.iter();
        levels.filter(move |level| level.tokens.contains(&token)).map(|level| level.address)
    }

    fn shut_stairs(&self, from: Address, stairway: &Stairway) -> String {
        let needs: Vec<_> =
            stairway.gates.iter().map(|gate| gate.words(|token| self.token(token))).collect();
        format!(
            "the stairs from {} to {} need {}",
            self.place(from),
            self.place(stairway.to),
            needs.join(", and ")
        )
    }

    /// Some moves, with each flight of stairs told as one.
    fn describe(&self, moves: &[RunMove]) -> Vec<String> {
        let is_one_flight = |one: &RunMove, next: &RunMove| matches!((one, next), (RunMove::Climb(kind, _), RunMove::Climb(next_kind, _)) if kind == next_kind);
        let words = |&made: &RunMove| match made {
            RunMove::Climb(StairsKind::Down, to) => format!("go down to {}", self.place(to)),
            RunMove::Climb(StairsKind::Up, to) => format!("climb to {}", self.place(to)),
            RunMove::Climb(StairsKind::Entrance, to) => format!("enter {}", self.place(to)),
            RunMove::Climb(StairsKind::Portal, to) => {
                format!("take the portal to {}", self.place(to))
            }
            RunMove::Fall(to) => format!("fall past the gate to {}", self.place(to)),
            RunMove::Take(token) => format!("take {}", self.token(token)),
        };
        moves.chunk_by(is_one_flight).filter_map(<[_]>::last).map(words).collect()
    }

    fn place(&self, address: Address) -> String {
        let text = address.text(self.tables());
        if address.branch.is_some() { format!("`{text}`") } else { format!("depth {text}") }
    }

    fn token(&self, token: Id<ItemKind>) -> String {
        format!("`{}`", self.tables()[token].key())
    }
}

const ADD_A_PORTAL: &str = "write `way_back = \"portal\"` further on, or take `one_way` out";
