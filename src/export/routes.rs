//! A level's gates and openers, for scripts that know nothing of wires.

use crate::content::{Cue, Traits};
use crate::grid::Pos;
use crate::level::Level;
use crate::reach::{Deed, Means, Solution, Use};
use serde::Serialize;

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
    let uses: Vec<_> = solution
        .deeds
        .iter()
        .filter_map(|deed| if let Deed::Use(used) = deed { Some(used) } else { None })
        .collect();
    // A lock that only opens itself is no opener of its own: having the key is enough.
    let stands_for = |used: &Use| {
        let row = &circuit.openers[used.opener];
        let is_plain = circuit
            .outcomes_of(used.opener)
            .all(|outcome| outcome.opens == row.cells && outcome.blocks.is_empty());
        used.with
            .filter(|_| is_plain && matches!(row.means, Means::Unlock { .. }))
            .unwrap_or(used.opener)
    };
    let changes_ways = |used: &Use| {
        circuit
            .outcomes_of(used.opener)
            .any(|outcome| !outcome.opens.is_empty() || !outcome.blocks.is_empty())
    };
    let is_needed = |used: &Use| {
        uses.iter().any(|other| other.with == Some(used.opener) && changes_ways(other))
    };
    let listed: Vec<_> = uses
        .iter()
        .filter(|used| stands_for(used) == used.opener && (changes_ways(used) || is_needed(used)))
        .collect();
    let id = |opener: usize| {
        let opener = stands_for(uses.iter().find(|used| used.opener == opener)?);
        listed.iter().position(|used| used.opener == opener)
    };

    let openers = listed.iter().enumerate().map(|(nth, used)| Opener {
        id: nth,
        kind: kind(level, circuit.openers[used.opener].means, used),
        at: used.at,
        from: used.from,
        needs: used.with.and_then(id).into_iter().collect(),
        blocks: circuit
            .outcomes_of(used.opener)
            .flat_map(|outcome| outcome.blocks.iter().copied())
            .collect(),
        retreat: used.retreat,
        machine: circuit.openers[used.opener].machine,
        item: match circuit.openers[used.opener].means {
            Means::Take(item) => Some(item),
            _ => None,
        },
    });
    let opening = circuit.outcomes.iter().filter(|outcome| !outcome.opens.is_empty());
    let opening = opening.filter_map(|outcome| {
        Some((outcome, outcome.needs.iter().map(|&need| id(need)).collect::<Option<Vec<_>>>()?))
    });
    let gates = opening.enumerate().map(|(id, (outcome, needs))| {
        let machine = circuit.openers[outcome.needs[0]].machine;
        let lock = level.locks.iter().find(|lock| outcome.opens_any(&lock.cells));
        let behind = lock.filter(|lock| lock.holds_alone).map(|lock| lock.behind);
        let (zone, far_side) =
            lock.map(|lock| (lock.zone, lock.far_side.clone())).unwrap_or_default();
        let role = if machine.is_some() { "machine" } else { "scenario" };
        Gate {
            id,
            role,
            cells: &outcome.opens,
            needs,
            behind,
            zone,
            far_side,
            machine,
            passing: circuit.is_passing(outcome),
        }
    });
    (gates.collect(), openers.collect())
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
