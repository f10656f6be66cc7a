//! A solution as steps for people to read and for the game to replay.

use crate::content::{Cue, Traits};
use crate::grid::Pos;
use crate::level::{ItemId, Level, WithIds};
use crate::reach::{Circuit, DoneDeed, Fault, Means, Move, Solution};
use crate::rules;
use schemars::JsonSchema;
use serde::Serialize;

/// One step of a walkthrough.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Step {
    /// What is done.
    pub action: Action,
    /// To which cell.
    pub at: Pos,
    /// From which cell.
    pub from: Pos,
    /// The item that is taken or used.
    pub item: Option<ItemId>,
    /// The same, in words.
    pub text: String,
}

/// What a step does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Takes an item.
    Take,
    /// Puts an item back where it was, and takes it again.
    Return,
    /// Searches for something hidden.
    Search,
    /// Uses a key.
    Unlock,
    /// Walks into a lever, or the like.
    Pull,
    /// Steps on a cell.
    Tread,
    /// Defeats the guards of a cell, and stands on it.
    Fight,
    /// Leads a guardian onto a cell.
    Lure,
    /// Throws an item at a cell.
    Throw,
    /// Applies an item, to cross a hazard.
    Apply,
    /// Goes through a cell that cannot be passed the other way.
    Pass,
    /// Gets away from what was just set off.
    Retreat,
    /// Takes the stairs down; on a last level, its portal or the stairs up.
    Leave,
}

impl Level {
    /// The steps that lead through it, or the fault that leaves it with none.
    pub fn walkthrough(&self) -> Result<Vec<Step>, Fault> {
        Ok(walkthrough(self, &super::solve(self)?))
    }
}

/// The steps that get every key and prize, one from each choose-one vault, and then reach the stairs.
/// They buy nothing.
pub fn walkthrough(level: &Level, solution: &Solution) -> Vec<Step> {
    let mut steps = Vec::new();
    for made in &solution.moves {
        match *made {
            Move::Take { item, .. } if level.items[item].goods.price > 0 => {}
            Move::Take { item, from } => steps.push(take(level, item, from)),
            Move::Search { door, from } => steps.push(search(level, door, from)),
            Move::Do(done) if done.helps => add_deed(&mut steps, level, &solution.circuit, done),
            Move::Do(_) => {}
            Move::Push { gate, from } => {
                let text = format!("From {from}, push the {} open.", place(level, gate));
                steps.push(Step { action: Action::Pull, at: gate, from, item: None, text });
            }
            Move::Pass { at, from, to } => {
                let text = format!("From {from}, pass the {} to {to}.", place(level, at));
                steps.push(Step { action: Action::Pass, at, from, item: None, text });
            }
        }
    }
    let at = level.way_on();
    let from = rules::landing(&level.terrain, at).unwrap_or(at);
    let text = format!("Take the {}.", place(level, at));
    steps.push(Step { action: Action::Leave, at, from, item: None, text });
    steps
}

/// Adds a deed, with any search before it and any retreat after.
fn add_deed(steps: &mut Vec<Step>, level: &Level, circuit: &Circuit, done: DoneDeed) {
    let mut step = step_of(level, circuit, done);
    let delay = circuit.outcomes_of(done.deed).map(|outcome| outcome.delay).max();
    if let Some(turns @ 2..) = delay {
        step.text += &format!(" What that sets off takes {turns} turns.");
    }
    if step.action == Action::Pull && level.terrain.is_disguised(done.at) {
        steps.push(search(level, done.at, done.from));
    }
    steps.push(step);
    if done.retreat != done.from {
        let at = done.retreat;
        let text = format!("Get to {at} at once.");
        steps.push(Step { action: Action::Retreat, at, from: at, item: None, text });
    }
}

/// A deed as one step.
pub fn step_of(level: &Level, circuit: &Circuit, done: DoneDeed) -> Step {
    let DoneDeed { at, from, .. } = done;
    let item = done.with.and_then(|tool| circuit.deeds[tool].means.taken());
    let tool = item.map(|item| name(level, item)).unwrap_or_default();
    let place = place(level, at);
    let step = |action, text| Step { action, at, from, item, text };
    let throw = || step(Action::Throw, format!("From {from}, throw the {tool} at the {place}."));
    match circuit.deeds[done.deed].means {
        Means::Take(item) => take(level, item, from),
        Means::Unlock { .. } => step(Action::Unlock, format!("Use the {tool} on the {place}.")),
        Means::Cross { .. } => {
            step(Action::Apply, format!("Use the {tool} at {from}, and cross the {place}."))
        }
        Means::Burn { .. } => throw(),
        Means::Cue(_) if item.is_some() => throw(),
        Means::Cue(Cue::Bumped) => step(Action::Pull, format!("Work the {place}.")),
        Means::Cue(Cue::Defeated) => step(Action::Fight, format!("Defeat the guards at {at}.")),
        Means::Cue(Cue::Weighed) => {
            step(Action::Lure, format!("Lead the guardian onto the {place}."))
        }
        Means::Cue(Cue::Found) => search(level, at, from),
        Means::Cue(Cue::ReturnedTo) => {
            let text = format!("Put back what you took from the {place}, and take it again.");
            Step { item: level.items.find_id(|item| item.at == at), ..step(Action::Return, text) }
        }
        // The last three come of other deeds, and are never done for their own sake.
        Means::Cue(Cue::Entered | Cue::Pressed | Cue::TakenFrom | Cue::Unlocked | Cue::Burned) => {
            step(Action::Tread, format!("Step on the {place}."))
        }
    }
}

fn take(level: &Level, id: ItemId, from: Pos) -> Step {
    let content = level.content();
    let item = &level.items[id];
    let at = item.at;
    let mut text = format!("Take the {} ", name(level, id));
    text += &if let Some(carrier) = level.carrier(id) {
        format!("from the {} at {at}, by force", level.monsters[carrier].name(content))
    } else if level.terrain.is(at, Traits::FIXTURE) {
        format!("from the {}", place(level, at))
    } else {
        format!("at {at}")
    };
    if item.choice.is_some() {
        let others =
            level.items.iter().filter(|other| other.choice == item.choice && other.at != at);
        let others: Vec<_> = others.map(|other| other.goods.name(content)).collect();
        if !others.is_empty() {
            text += &format!(", or else one of: {}", others.join(", "));
        }
    }
    Step { action: Action::Take, at, from, item: Some(id), text: text + "." }
}

fn search(level: &Level, at: Pos, from: Pos) -> Step {
    let text = format!("Search at {from} to find the {}.", place(level, at));
    Step { action: Action::Search, at, from, item: None, text }
}

fn name(level: &Level, item: ItemId) -> String {
    level.label(item).name(level.content())
}

/// "lever at [3, 4]".
fn place(level: &Level, at: Pos) -> String {
    let tile = level.terrain.cell(at).top();
    format!("{} at {at}", level.content()[tile].name())
}
