//! A solution as steps for people to read and for the game to replay.

use crate::content::{Cue, Traits};
use crate::grid::Pos;
use crate::level::Level;
use crate::reach::{Deed, Fault, Means, Solution, Use};
use crate::rules;
use serde::Serialize;

/// One step of a walkthrough.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Step {
    /// What is done.
    pub action: Action,
    /// To which cell.
    pub at: Pos,
    /// From which cell.
    pub from: Pos,
    /// The id of the item that is taken or used.
    pub item: Option<usize>,
    /// The same, in words.
    pub text: String,
}

/// What a step does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Action {
    Take,
    /// Puts an item back where it was, and takes it again.
    Return,
    Search,
    Unlock,
    Pull,
    /// Steps on a cell.
    Tread,
    /// Defeats the guards of a cell, and stands on it.
    Fight,
    /// Leads a guardian onto a cell.
    Lure,
    Throw,
    Apply,
    /// Gets away from what was just set off.
    Retreat,
    /// Takes the stairs down; at the last depth, those up.
    Leave,
}

impl Level {
    /// The steps that lead through it, or the fault that leaves it with none.
    pub fn walkthrough(&self) -> Result<Vec<Step>, Fault> {
        Ok(walkthrough(self, &super::solve(self)?))
    }
}

/// The steps that get every key and prize, one from each choose-one vault, and then reach the stairs.
pub fn walkthrough(level: &Level, solution: &Solution) -> Vec<Step> {
    let mut steps = Vec::new();
    for deed in &solution.deeds {
        match *deed {
            Deed::Take { item, from } => steps.push(take(level, item, from)),
            Deed::Search { door, from } => steps.push(search(level, door, from)),
            Deed::Use(used) if used.helps => {
                let is_hidden = level.terrain.is_disguised(used.at);
                let mut step = using(level, solution, &used);
                let outcomes = solution.circuit.outcomes_of(used.opener);
                if let Some(turns @ 2..) = outcomes.map(|outcome| outcome.delay).max() {
                    step.text += &format!(" What that sets off takes {turns} turns.");
                }
                steps.extend(
                    (is_hidden && step.action == Action::Pull)
                        .then(|| search(level, used.at, used.from)),
                );
                steps.push(step);
                if used.retreat != used.from {
                    let text = format!("Get back to {} at once.", used.retreat);
                    steps.push(Step {
                        action: Action::Retreat,
                        at: used.retreat,
                        from: used.retreat,
                        item: None,
                        text,
                    });
                }
            }
            Deed::Use(_) => {}
        }
    }
    let at = level.down.unwrap_or(level.up);
    let from = rules::landing(&level.terrain, at).unwrap_or(at);
    steps.push(Step {
        action: Action::Leave,
        at,
        from,
        item: None,
        text: format!("Take the {}.", place(level, at)),
    });
    steps
}

/// "lever at [3, 4]".
fn place(level: &Level, at: Pos) -> String {
    let tile = level.terrain.cell(at).top();
    format!("{} at {at}", level.content()[tile].name())
}

fn take(level: &Level, id: usize, from: Pos) -> Step {
    let (item, content) = (&level.items[id], level.content());
    let (name, at) = (item.goods.name(content), item.at);
    let source = if let Some(carrier) = level.carrier(id) {
        format!("from the {} at {at}, by force", level.monsters[carrier].name(content))
    } else if level.terrain.is(at, Traits::FIXTURE) {
        format!("from the {}", place(level, at))
    } else {
        format!("at {at}")
    };
    let others = level
        .items
        .iter()
        .filter(|other| other.choice.is_some() && other.choice == item.choice && other.at != at);
    let others: Vec<_> = others.map(|other| other.goods.name(content)).collect();
    let choice = if others.is_empty() {
        String::new()
    } else {
        format!(", or else one of: {}", others.join(", "))
    };
    Step {
        action: Action::Take,
        at,
        from,
        item: Some(id),
        text: format!("Take the {name} {source}{choice}."),
    }
}

fn search(level: &Level, at: Pos, from: Pos) -> Step {
    Step {
        action: Action::Search,
        at,
        from,
        item: None,
        text: format!("Search at {from} to find the {}.", place(level, at)),
    }
}

fn using(level: &Level, solution: &Solution, used: &Use) -> Step {
    let (Use { at, from, .. }, openers) = (*used, &solution.circuit.openers);
    let mut item = used.with.and_then(|tool| {
        if let Means::Take(item) = openers[tool].means { Some(item) } else { None }
    });
    let (name, place) = (
        item.map(|item| level.items[item].goods.name(level.content())).unwrap_or_default(),
        place(level, at),
    );
    let (action, text) = match openers[used.opener].means {
        Means::Take(item) => return take(level, item, from),
        Means::Unlock { .. } => (Action::Unlock, format!("Use the {name} on the {place}.")),
        Means::Cross { .. } => {
            (Action::Apply, format!("Use the {name} at {from}, and cross the {place}."))
        }
        _ if item.is_some() => {
            (Action::Throw, format!("From {from}, throw the {name} at the {place}."))
        }
        Means::Cue(Cue::Bumped) => (Action::Pull, format!("Work the {place}.")),
        Means::Cue(Cue::Defeated) => (Action::Fight, format!("Defeat the guards at {at}.")),
        Means::Cue(Cue::Weighed) => (Action::Lure, format!("Lead the guardian onto the {place}.")),
        Means::Cue(Cue::Found) => return search(level, at, from),
        Means::Cue(Cue::ReturnedTo) => {
            item = level.items.iter().position(|item| item.at == at);
            (Action::Return, format!("Put back what you took from the {place}, and take it again."))
        }
        Means::Cue(_) | Means::Burn { .. } => (Action::Tread, format!("Step on the {place}.")),
    };
    Step { action, at, from, item, text }
}
