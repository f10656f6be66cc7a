//! Where one can walk in a level, and what changes that: for games that know nothing of wires.

use crate::content::{Cue, Traits};
use crate::grid::Pos;
use crate::level::{ItemSource, Level};
use crate::proof::{self, Fault};
use crate::reach::{Circuit, Deed, Means, Solution, Use};
use serde::Serialize;
use std::collections::BTreeMap;

/// A level's gates and openers. An id is a place in one of these lists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Routes {
    /// The cells that can become walkable.
    pub gates: Vec<Gate>,
    /// What changes where one can walk, in an order in which all can be used.
    pub openers: Vec<Opener>,
}

/// Cells that become walkable once some openers are used. Two ways to open one place are two gates.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Gate {
    /// Its place in [`Routes::gates`].
    pub id: usize,
    /// What it is a part of.
    pub role: GateRole,
    /// The cells that open.
    pub cells: Vec<Pos>,
    /// The ids of the openers that must all be used.
    pub needs: Vec<usize>,
    /// A cell that cannot be reached while the gates that name it are shut.
    pub behind: Option<Pos>,
    /// Its machine, as a place in [`Level::machines`].
    pub machine: Option<usize>,
    /// The zone that it shuts.
    pub zone: Option<usize>,
    /// Cells from which it opens at a push.
    pub far_side: Vec<Pos>,
    /// Whether the cells stay as they are, and a tool only carries the player over them.
    pub passing: bool,
}

/// What a gate is a part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum GateRole {
    /// The level's plot of zones.
    Scenario,
    /// A machine.
    Machine,
}

/// Something that the player does, and that changes where they can walk.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Opener {
    /// Its place in [`Routes::openers`].
    pub id: usize,
    /// What is done.
    pub kind: OpenerKind,
    /// Where it is.
    pub at: Pos,
    /// Where to stand to use it.
    pub from: Pos,
    /// The ids of the openers that must be used first.
    pub needs: Vec<usize>,
    /// The cells that it may make unwalkable for good.
    pub blocks: Vec<Pos>,
    /// A safe cell that the player gets to afterwards.
    pub retreat: Pos,
    /// Its machine, as a place in [`Level::machines`].
    pub machine: Option<usize>,
    /// The item that is taken, as a place in [`Level::items`].
    pub item: Option<usize>,
}

/// How an opener is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OpenerKind {
    /// A key is picked up.
    Key,
    /// A lever is pulled, or a plate trodden on.
    Switch,
    /// Some guards are defeated.
    Guards,
    /// Something is thrown at it.
    Throw,
    /// A tool is picked up or used.
    Tool,
    /// A key is turned, in a lock that does more than open itself.
    Lock,
    /// It is found by searching.
    Search,
    /// A prize is lifted.
    Prize,
    /// A trap is sprung.
    Trap,
    /// A guardian is led onto a plate.
    Lure,
}

impl Level {
    /// Its gates and openers. They come from the proof, so only a level that was changed has a fault.
    pub fn routes(&self) -> Result<Routes, Fault> {
        Ok(routes(self, &proof::solve(self)?))
    }
}

pub(super) fn routes(level: &Level, solution: &Solution) -> Routes {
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
    Routes { gates: gates(level, circuit, &ids), openers: openers.collect() }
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

fn gates(level: &Level, circuit: &Circuit, ids: &[Option<usize>]) -> Vec<Gate> {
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
            role: if machine.is_some() { GateRole::Machine } else { GateRole::Scenario },
            cells: outcome.opens.to_vec(),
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

fn kind(level: &Level, means: Means, used: &Use) -> OpenerKind {
    match means {
        Means::Take(item) if level.is_key(item) => OpenerKind::Key,
        Means::Take(item) if level.items[item].source == ItemSource::Prop => OpenerKind::Tool,
        Means::Take(_) => OpenerKind::Prize,
        Means::Unlock { .. } => OpenerKind::Lock,
        Means::Burn { .. } | Means::Cross { .. } => OpenerKind::Tool,
        Means::Cue(_) if used.with.is_some() => OpenerKind::Throw,
        Means::Cue(Cue::Entered | Cue::Pressed) if level.terrain.is(used.at, Traits::TRAP) => {
            OpenerKind::Trap
        }
        Means::Cue(Cue::Defeated) => OpenerKind::Guards,
        Means::Cue(Cue::Weighed) => OpenerKind::Lure,
        Means::Cue(Cue::Found) => OpenerKind::Search,
        Means::Cue(_) => OpenerKind::Switch,
    }
}
