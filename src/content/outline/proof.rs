//! The proof of every run that the tables can give. A run is sound if each of its levels can be reached
//! by stairs, and if from every state that play can reach, stairs lead to the end of the game.
//!
//! Most rows bear on no gate, and most depths of a range are alike to the gates round them. Only what
//! can change the verdict is varied.

use super::choice::{self, BranchSet};
use super::fault::{self, RunFault};
use super::puzzle::{MOST_TOKENS, RunMove, RunPuzzle, RunState};
use super::{Outline, Question};
use crate::content::{AnyId, Branch, DepthRow, Id, ItemKind, Tables, WayBack};
use crate::search::{StateGraph, StateId, TooManyStates};
use std::collections::BTreeSet;

/// The most states that the searches of one pack may look at, in all.
pub(super) const MOST_STATES: usize = 500_000;
pub(super) const FIRST_STATE: StateId = StateId(0);

pub(super) type RunGraph = StateGraph<RunState, RunMove>;

/// Only for tables whose branches are within the limits, and are not on each other in a circle.
pub(in crate::content) fn prove(tables: &Tables) -> Result<(), RunFault> {
    let tokens = tokens_that_matter(tables);
    if tokens.len() > MOST_TOKENS {
        return Err(fault::too_many_tokens(MOST_TOKENS));
    }
    let mut prover = Prover { tables, rows: Vec::new(), tokens, states_left: MOST_STATES };
    prover.rows = prover.rows_that_matter();
    if prover.rows.is_empty() {
        return Ok(());
    }
    let matter: BranchSet = prover.rows.iter().filter_map(|row| row.id.typed()).collect();
    let mut sets = Vec::from_iter(choice::all(tables, matter, MOST_STATES)?);
    // A branch that waits for a token of its own is in no run. With every branch there, that shows.
    let possible = choice::all_at_once(tables).shared_with(matter);
    if possible.ids().any(|id| !sets.iter().any(|set| set.has(id))) {
        sets.push(possible);
    }
    sets.into_iter().try_for_each(|branches| prover.prove_every_layout(branches))
}

/// Those that some gate needs, and the goal if a row gives it.
fn tokens_that_matter(tables: &Tables) -> Vec<Id<ItemKind>> {
    let of_branches = tables.branches.iter().flat_map(|(_, row)| &row.needs.0);
    let of_depths = tables.depth_rows.iter().flat_map(|(_, row)| &row.needs.0);
    let goal = tables.pack.goal.filter(|&goal| tables.is_token(goal));
    Vec::from_iter(BTreeSet::from_iter(of_branches.chain(of_depths).copied().chain(goal)))
}

struct Prover<'a> {
    tables: &'a Tables,
    rows: Vec<RowThatMatters>,
    tokens: Vec<Id<ItemKind>>,
    states_left: usize,
}

/// A row that shuts a way or opens one, or a branch that has such a row on it.
struct RowThatMatters {
    id: AnyId,
    on: Option<Id<Branch>>,
    /// The depths where it may be.
    depths: BTreeSet<u8>,
    /// Whether it stands between one depth and the next.
    bars_the_way: bool,
}

impl Prover<'_> {
    fn rows_that_matter(&self) -> Vec<RowThatMatters> {
        let tables = self.tables;
        let opens = |gives: &[Id<ItemKind>]| gives.iter().any(|token| self.tokens.contains(token));
        let has_one_way = tables.branches.iter().any(|(_, row)| row.one_way)
            || tables.depth_rows.iter().any(|(_, row)| row.one_way);
        let matters = |row: &DepthRow| {
            row.bars_the_way()
                || opens(&row.gives.0)
                || (has_one_way && row.way_back == WayBack::Portal)
        };
        let mut rows = Vec::new();
        for (id, row) in tables.depth_rows.iter().filter(|(_, row)| matters(row)) {
            let most = tables.most_depths(row.on);
            let least = row.on.map_or(most, |on| tables[on].depths.least() as u8);
            let may_be_at = |&depth: &u8| row.may_be_at(depth, depth.max(least));
            let depths = (1..=most).filter(may_be_at).collect();
            rows.push(RowThatMatters {
                id: id.into(),
                on: row.on,
                depths,
                bars_the_way: row.bars_the_way(),
            });
        }
        let bearing = tables
            .branches
            .iter()
            .filter(|(_, row)| row.one_way || !row.needs.0.is_empty() || opens(&row.gives.0));
        let own = bearing.map(|(id, _)| id).chain(rows.iter().filter_map(|row| row.on));
        let with_hosts = own.flat_map(|id| std::iter::successors(Some(id), |&id| tables[id].on));
        for id in with_hosts.collect::<BranchSet>().ids() {
            let Branch { on, from, .. } = *tables[id];
            let depths =
                (1..=tables.most_depths(on)).filter(|&depth| from.contains(depth)).collect();
            rows.push(RowThatMatters { id: id.into(), on, depths, bars_the_way: false });
        }
        rows
    }

    /// Counts through the answers that differ, as an odometer does.
    fn prove_every_layout(&mut self, branches: BranchSet) -> Result<(), RunFault> {
        let mut picks: Vec<usize> = Vec::new();
        loop {
            let mut counts = Vec::new();
            let outline = Outline::lay_out(self.tables, branches, |question, answers| {
                let answers = self.answers_that_differ(question, answers);
                let pick = picks.get(counts.len()).copied().unwrap_or(0);
                counts.push(answers.len());
                answers[pick]
            });
            self.prove_outline(&outline)?;
            picks.resize(counts.len(), 0);
            let Some(last) = (0..picks.len()).rfind(|&nth| picks[nth] + 1 < counts[nth]) else {
                return Ok(());
            };
            picks.truncate(last + 1);
            picks[last] += 1;
        }
    }

    /// The first answer, and each that the proof could tell from the one before it.
    fn answers_that_differ(&self, question: Question, answers: &[u8]) -> Vec<u8> {
        let differs = |before: u8, answer: u8| match question {
            Question::Depths(branch) => self.rows.iter().any(|row| row.on == Some(branch)),
            Question::Place(id, on) => {
                let Some(own) = self.rows.iter().find(|row| row.id == id) else { return false };
                let mut others = self.rows.iter().filter(|row| row.id != id && row.on == on);
                // On a branch that may be short, a row may stand in at any depth.
                let is_near = |other: &RowThatMatters| {
                    on.is_some() || other.depths.range(before..=answer).next().is_some()
                };
                others.any(|other| (own.bars_the_way || other.bars_the_way) && is_near(other))
            }
        };
        let later = answers.windows(2).filter(|pair| differs(pair[0], pair[1])).map(|pair| pair[1]);
        answers.iter().copied().take(1).chain(later).collect()
    }

    fn prove_outline(&mut self, outline: &Outline) -> Result<(), RunFault> {
        let puzzle = RunPuzzle::new(self.tables, outline, &self.tokens);
        let graph = RunGraph::explore(&puzzle, [puzzle.start()], self.states_left)?;
        self.states_left =
            self.states_left.checked_sub(graph.states().len()).ok_or(TooManyStates)?;

        let on_foot = graph.reached_from(FIRST_STATE, |edge| edge.is_sure);
        let reached: BTreeSet<_> =
            on_foot.iter().map(|&id| puzzle.level(graph.state(id)).address).collect();
        let explainer = fault::Explainer { outline, puzzle: &puzzle, graph: &graph };
        if reached.len() < puzzle.levels.len() {
            return Err(explainer.out_of_reach(&reached));
        }
        let can_win = graph.gather(|_, state| puzzle.is_won(state), |edge| edge.is_sure);
        match graph.states().find(|(id, _)| !can_win[id.0]) {
            Some((dead_end, _)) => Err(explainer.dead_end(dead_end)),
            None => Ok(()),
        }
    }
}
