//! What is yet to happen on a level, turn by turn.

use super::Who;
use crate::content::{Id, Tile};
use crate::grid::Pos;
use crate::level::{Act, Level, WireId};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Tasks, by the turn of the level's clock on which they are due.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Agenda(BTreeMap<u32, Vec<Task>>);

/// Something that is yet to happen. Nearly all are `Lay`, so the others keep their bulk in boxes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Task {
    Wire(WireId, Box<EffectContext>),
    Act(Box<Act>, Box<EffectContext>),
    Lay(Pos, Id<Tile>),
    /// As `Lay`, for a loose effect, which the cell may resist.
    LayLoosely(Pos, Id<Tile>),
    /// All that a wire set going is over, and its trigger answers again.
    Ready(WireId),
}

/// Who and what is behind an effect.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct EffectContext {
    /// Its cause, if that is someone.
    pub by: Option<Who>,
    /// Its subject.
    pub on: Option<Who>,
    /// Where it falls.
    pub at: Pos,
    /// Where it comes from, if its cause is nobody or is gone.
    pub source: Pos,
    /// The percentage of their written amounts that its effects have.
    pub force: i32,
    /// What a death is put down to.
    pub blame: Arc<str>,
    /// The place in the player's pack of the item that it is for.
    pub chosen: Option<usize>,
    /// Whether it comes of the clock, and so is news only to someone who sees it.
    #[serde(default)]
    pub is_routine: bool,
    /// Whether it is that of an item, a creature or a tile, and not of a wire.
    #[serde(default)]
    pub is_loose: bool,
}

impl EffectContext {
    pub fn new(by: Option<Who>, on: Option<Who>, at: Pos, blame: &str) -> EffectContext {
        EffectContext {
            by,
            on,
            at,
            source: at,
            force: 100,
            blame: blame.into(),
            chosen: None,
            is_routine: false,
            is_loose: false,
        }
    }
}

impl Agenda {
    pub fn add(&mut self, turn: u32, task: Task) {
        self.0.entry(turn).or_default().push(task);
    }

    /// Whether just this task is due on that turn already.
    pub fn has(&self, turn: u32, task: &Task) -> bool {
        self.0.get(&turn).is_some_and(|tasks| tasks.contains(task))
    }

    /// Whether what a wire set going is still under way.
    pub fn is_busy(&self, wire: WireId) -> bool {
        self.iter().any(|(_, task)| *task == Task::Ready(wire))
    }

    /// Whether any wire is due, or still at work, that does not go by the clock.
    pub fn has_more_than_routine(&self) -> bool {
        self.iter().any(|(_, task)| match task {
            Task::Wire(_, context) | Task::Act(_, context) => !context.is_routine,
            Task::Ready(_) => true,
            Task::Lay(..) | Task::LayLoosely(..) => false,
        })
    }

    /// Takes out all that is due on a turn; none if nothing is.
    pub fn take(&mut self, turn: u32) -> Option<Vec<Task>> {
        self.0.remove(&turn)
    }

    /// Each task with its turn, soonest first.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Task)> {
        self.0.iter().flat_map(|(&turn, tasks)| tasks.iter().map(move |task| (turn, task)))
    }

    pub fn len(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a stored agenda is of this level, and has nothing overdue.
    pub fn is_sound(&self, level: &Level, clock: u32) -> bool {
        let size = level.size();
        let is_sound = |task: &Task| match task {
            Task::Wire(wire, context) => wire.0 < level.wires.len() && size.contains(context.at),
            Task::Act(act, context) => {
                act.cells().chain([context.at]).all(|pos| size.contains(pos))
            }
            Task::Lay(pos, _) | Task::LayLoosely(pos, _) => size.contains(*pos),
            Task::Ready(wire) => wire.0 < level.wires.len(),
        };
        self.0.keys().all(|&turn| turn >= clock) && self.iter().all(|(_, task)| is_sound(task))
    }
}
