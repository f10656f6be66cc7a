//! A level's gates and openers, for scripts that know nothing of wires.

use crate::content::{Cue, Traits};
use crate::grid::Pos;
use crate::level::Level;
use crate::reach::{Circuit, Deed, Means, Solution, Use};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub(super) struct Gate<'a> {
    pub id: usize,
    pub role: &'static str,
    pub cells: &'a [Pos],
    pub needs: Vec<usize>,
    behind: Option<Pos>,
    pub machine: Option<usize>,
    /// The zone that it shuts.
    pub zone: Option<usize>,
    /// Cells from which it opens at a push.
    far_side: Vec<Pos>,
    /// Whether the cells stay as they are, and a tool only carries the player over them.
    pub passing: bool,
}

#[derive(Serialize)]
pub(super) struct Opener {
    pub id: usize,
    pub kind: &'static str,
    pub at: Pos,
    pub from: Pos,
    pub needs: Vec<usize>,
    blocks: Vec<Pos>,
    retreat: Pos,
    pub machine: Option<usize>,
    /// The id of the item, if it is had by taking one.
    pub item: Option<usize>,
}

pub(super) fn routes<'a>(level: &Level, solution: &'a Solution) -> (Vec<Gate<'a>>, Vec<Opener>) {
    let circuit = &solution.circuit;
    let (listed, ids) = list(solution);
    let openers = listed.iter().enumerate().map(|(id, used)| {
        let opener = &circuit.openers[used.opener];
        let outcomes = circuit.outcomes_of(used.opener);
        Opener {
            id,
            kind: kind(level, opener.means, used),
            at: used.at,
            from: used.from,
            needs: used.with.and_then(|tool| ids[tool]).into_iter().collect(),
            blocks: outcomes.flat_map(|outcome| outcome.blocks.iter().copied()).collect(),
            retreat: used.retreat,
            machine: opener.machine,
            item: if let Means::Take(item) = opener.means { Some(item) } else { None },
        }
    });
    (gates(level, circuit, &ids), openers.collect())
}

/// The uses that are worth listing; and for each opener of the circuit, the place in that list of
/// the use that stands for it.
fn list(solution: &Solution) -> (Vec<&Use>, Vec<Option<usize>>) {
    let circuit = &solution.circuit;
    let uses = (solution.deeds.iter())
        .filter_map(|deed| if let Deed::Use(used) = deed { Some(used) } else { None });
    // A lock that only opens itself is no opener of its own: having the key is enough.
    let key_of = |used: &Use| {
        let row = &circuit.openers[used.opener];
        let is_plain = circuit
            .outcomes_of(used.opener)
            .all(|outcome| outcome.opens == row.cells && outcome.blocks.is_empty());
        used.with.filter(|_| is_plain && matches!(row.means, Means::Unlock { .. }))
    };
    let changes_ways = |used: &&Use| {
        circuit
            .outcomes_of(used.opener)
            .any(|outcome| !outcome.opens.is_empty() || !outcome.blocks.is_empty())
    };
    let mut matters = vec![false; circuit.openers.len()];
    for used in uses.clone().filter(changes_ways) {
        used.with.into_iter().chain([used.opener]).for_each(|opener| matters[opener] = true);
    }
    let (mut listed, mut ids) = (Vec::new(), vec![None; circuit.openers.len()]);
    for used in uses.filter(|used| matters[used.opener]) {
        ids[used.opener] = match key_of(used) {
            Some(key) => ids[key],
            None => {
                listed.push(used);
                Some(listed.len() - 1)
            }
        };
    }
    (listed, ids)
}

fn gates<'a>(level: &Level, circuit: &'a Circuit, ids: &[Option<usize>]) -> Vec<Gate<'a>> {
    // Backwards, so that a cell is left with the first lock that has it.
    let locks: BTreeMap<_, _> = (level.locks.iter().enumerate().rev())
        .flat_map(|(id, lock)| lock.cells.iter().map(move |pos| (pos, id)))
        .collect();
    let opening = circuit.outcomes.iter().filter(|outcome| !outcome.opens.is_empty());
    let opening = opening.filter_map(|outcome| {
        Some((outcome, outcome.needs.iter().map(|&need| ids[need]).collect::<Option<Vec<_>>>()?))
    });
    let gates = opening.enumerate().map(|(id, (outcome, needs))| {
        let machine = circuit.openers[outcome.needs[0]].machine;
        let lock = outcome.opens.iter().filter_map(|pos| locks.get(pos)).min();
        let lock = lock.map(|&lock| &level.locks[lock]);
        Gate {
            id,
            role: if machine.is_some() { "machine" } else { "scenario" },
            cells: &outcome.opens,
            needs,
            behind: lock.filter(|lock| lock.holds_alone).map(|lock| lock.behind),
            zone: lock.and_then(|lock| lock.zone),
            far_side: lock.map(|lock| lock.far_side.clone()).unwrap_or_default(),
            machine,
            passing: circuit.is_passing(outcome),
        }
    });
    gates.collect()
}

fn kind(level: &Level, means: Means, used: &Use) -> &'static str {
    match means {
        Means::Take(item) if level.is_key(item) => "key",
        Means::Take(item) if level.items[item].source == crate::level::ItemSource::Prop => "tool",
        Means::Take(_) => "prize",
        Means::Unlock { .. } => "lock",
        Means::Burn { .. } | Means::Cross { .. } => "tool",
        Means::Cue(_) if used.with.is_some() => "throw",
        Means::Cue(Cue::Entered | Cue::Pressed) if level.terrain.is(used.at, Traits::TRAP) => {
            "trap"
        }
        Means::Cue(Cue::Defeated) => "guards",
        Means::Cue(Cue::Weighed) => "lure",
        Means::Cue(Cue::Found) => "search",
        Means::Cue(_) => "switch",
    }
}
