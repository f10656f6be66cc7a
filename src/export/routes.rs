//! Where one can walk in a level, and what changes that: for games that know nothing of wires.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use crate::content::{Cue, Traits};
use crate::grid::Pos;
use crate::level::{ItemId, ItemSource, Level, MachineId, WithIds, ZoneId, id_type};
use crate::proof::{self, Fault, Step};
use crate::reach::{Circuit, DeedId, DoneDeed, Means, Move, Solution};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

id_type! {
    /// A place in [`Routes::gates`].
    GateId in Gate
}
id_type! {
    /// A place in [`Routes::openers`].
    OpenerId in Opener
}

/// A level's gates and openers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Routes {
    /// The cells that can become walkable.
    pub gates: Vec<Gate>,
    /// What changes where one can walk, in an order in which all can be used.
    pub openers: Vec<Opener>,
}

/// Cells that become walkable once some openers are used. Two ways to open one place are two gates.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Gate {
    /// Its place in [`Routes::gates`].
    pub id: GateId,
    /// What it is a part of.
    pub role: GateRole,
    /// The cells that open.
    pub cells: Vec<Pos>,
    /// The openers that must all be used.
    pub needs: Vec<OpenerId>,
    /// A cell that cannot be reached while the gates that name it are shut.
    pub behind: Option<Pos>,
    /// Its machine.
    pub machine: Option<MachineId>,
    /// The zone that it shuts.
    pub zone: Option<ZoneId>,
    /// Cells from which it opens at a push.
    pub far_side: Vec<Pos>,
    /// Whether the cells stay as they are, and a tool only carries the player over them.
    pub passing: bool,
    /// What the player does to open it, as steps of the walkthrough.
    pub how: Vec<Step>,
    /// The turns from the last of those steps until it is open.
    pub turns: u32,
    /// For each of its cells, the name of the uppermost tile once it is open.
    pub becomes: Vec<String>,
}

/// What a gate is a part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GateRole {
    /// The level's plot of zones.
    Scenario,
    /// A machine.
    Machine,
}

/// Something that the player does, and that changes where they can walk.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Opener {
    /// Its place in [`Routes::openers`].
    pub id: OpenerId,
    /// What is done.
    pub kind: OpenerKind,
    /// Where it is.
    pub at: Pos,
    /// Where to stand to use it.
    pub from: Pos,
    /// The openers that must be used first.
    pub needs: Vec<OpenerId>,
    /// The cells that it may make unwalkable for good.
    pub blocks: Vec<Pos>,
    /// A safe cell that the player gets to afterwards.
    pub retreat: Pos,
    /// Its machine.
    pub machine: Option<MachineId>,
    /// The item that is taken.
    pub item: Option<ItemId>,
}

/// How an opener is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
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
    let mut openers = Vec::new();
    // For each deed, the opener that stands for it.
    let mut ids = BTreeMap::new();
    for done in deeds_that_matter(solution) {
        let key = done.with.and_then(|key| ids.get(&key).copied());
        if is_plain_lock(circuit, done.deed) {
            // A lock that only opens itself is no opener of its own: having the key is enough.
            ids.extend(key.map(|key| (done.deed, key)));
            continue;
        }
        let id = openers.next_id();
        let deed = &circuit.deeds[done.deed];
        let outcomes = circuit.outcomes_of(done.deed);
        ids.insert(done.deed, id);
        openers.push(Opener {
            id,
            kind: kind(level, deed.means, done),
            at: done.at,
            from: done.from,
            needs: Vec::from_iter(key),
            blocks: outcomes.flat_map(|outcome| outcome.lost_cells()).collect(),
            retreat: done.retreat,
            machine: deed.machine,
            item: deed.means.taken(),
        });
    }
    Routes { gates: gates(level, solution, &ids), openers }
}

/// The deeds that change where one can walk, and those that take the items for them, in order.
fn deeds_that_matter(solution: &Solution) -> Vec<DoneDeed> {
    let circuit = &solution.circuit;
    let mut all = Vec::new();
    let mut seen = BTreeSet::new();
    let mut matter = BTreeSet::new();
    for made in &solution.moves {
        let Move::Do(done) = *made else { continue };
        // A lever that works both ways may be worked again, and is one opener.
        if seen.insert(done.deed) {
            all.push(done);
        }
        if circuit.may_open(done.deed) || circuit.may_block(done.deed) {
            matter.insert(done.deed);
            matter.extend(done.with);
        }
    }
    all.retain(|done: &DoneDeed| matter.contains(&done.deed));
    all
}

fn is_plain_lock(circuit: &Circuit, id: DeedId) -> bool {
    let deed = &circuit.deeds[id];
    let mut outcomes = circuit.outcomes_of(id);
    matches!(deed.means, Means::Unlock { .. })
        && outcomes.all(|outcome| outcome.opens == deed.cells && outcome.blocks.is_empty())
}

fn gates(level: &Level, solution: &Solution, ids: &BTreeMap<DeedId, OpenerId>) -> Vec<Gate> {
    let circuit = &solution.circuit;
    // For each deed, when it is first done, and how.
    let mut first_done = BTreeMap::new();
    for (nth, made) in solution.moves.iter().enumerate() {
        if let Move::Do(done) = *made {
            first_done.entry(done.deed).or_insert((nth, done));
        }
    }
    // For each cell, the place of the first lock that has it.
    let mut locks = BTreeMap::new();
    for (nth, lock) in level.locks.iter().enumerate() {
        for &pos in &lock.cells {
            locks.entry(pos).or_insert(nth);
        }
    }
    let mut gates = Vec::new();
    for outcome in circuit.outcomes.iter().filter(|outcome| !outcome.opens.is_empty()) {
        let needs = outcome.needs.iter().map(|deed| ids.get(deed).copied());
        let Some(needs) = needs.collect() else { continue };
        let machine = circuit.deeds[outcome.needs[0]].machine;
        let first_lock = outcome.opens.iter().filter_map(|pos| locks.get(pos)).min();
        let lock = first_lock.map(|&nth| &level.locks[nth]);
        let mut deeds: Vec<_> = outcome.needs.iter().filter_map(|it| first_done.get(it)).collect();
        deeds.sort_by_key(|(nth, _)| nth);
        let tile_at = |&pos| level.content()[outcome.final_cell(level, pos).top()].key().to_owned();
        gates.push(Gate {
            id: gates.next_id(),
            role: if machine.is_some() { GateRole::Machine } else { GateRole::Scenario },
            cells: outcome.opens.clone(),
            needs,
            behind: lock.filter(|lock| lock.holds_alone).map(|lock| lock.behind),
            zone: lock.and_then(|lock| lock.zone),
            far_side: lock.map(|lock| lock.far_side.clone()).unwrap_or_default(),
            machine,
            passing: circuit.is_passing(outcome),
            how: deeds.iter().map(|&&(_, done)| proof::step_of(level, circuit, done)).collect(),
            turns: outcome.delay,
            becomes: outcome.opens.iter().map(tile_at).collect(),
        });
    }
    gates
}

fn kind(level: &Level, means: Means, done: DoneDeed) -> OpenerKind {
    match means {
        Means::Take(item) if level.is_key(item) => OpenerKind::Key,
        Means::Take(item) if level.items[item].source == ItemSource::Prop => OpenerKind::Tool,
        Means::Take(_) => OpenerKind::Prize,
        Means::Unlock { .. } | Means::Cue(Cue::Unlocked) => OpenerKind::Lock,
        Means::Burn { .. } | Means::Cross { .. } => OpenerKind::Tool,
        Means::Cue(_) if done.with.is_some() => OpenerKind::Throw,
        Means::Cue(Cue::Entered | Cue::Pressed) if level.terrain.is(done.at, Traits::TRAP) => {
            OpenerKind::Trap
        }
        Means::Cue(Cue::Defeated) => OpenerKind::Guards,
        Means::Cue(Cue::Weighed) => OpenerKind::Lure,
        Means::Cue(Cue::Found) => OpenerKind::Search,
        Means::Cue(
            Cue::Entered
            | Cue::Pressed
            | Cue::Bumped
            | Cue::TakenFrom
            | Cue::ReturnedTo
            | Cue::Burned,
        ) => OpenerKind::Switch,
    }
}
