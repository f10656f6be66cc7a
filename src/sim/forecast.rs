//! What is about to happen on a level, for whoever must keep out of its way.

use super::Scene;
use super::agenda::Task;
use crate::content::{Combinator, Cue, Effect, Harm, Id, Tile};
use crate::grid::{Mask, Pos};
use crate::level::Act;
use crate::rules;

/// A tile that is about to be laid.
pub(crate) struct ComingChange {
    pub at: Pos,
    pub tile: Id<Tile>,
    /// For how many more turns the cell stays as it is.
    pub turns: u32,
}

impl Scene {
    /// Soonest first.
    pub(crate) fn coming_changes(&self) -> impl Iterator<Item = ComingChange> {
        self.floor.agenda.iter().filter_map(|(turn, task)| {
            let (Task::Lay(at, tile) | Task::LayLoosely(at, tile)) = *task else { return None };
            Some(ComingChange { at, tile, turns: turn - self.floor.clock })
        })
    }

    /// The acts of the wires that are due, and of all that may follow them. Each comes with the turns
    /// until then, and the cell where it was set off.
    fn coming_acts(&self) -> impl Iterator<Item = (&Act, u32, Pos)> {
        let floor = &self.floor;
        let due = floor.agenda.iter().filter_map(|(turn, task)| {
            let Task::Wire(wire, context) = task else { return None };
            floor.can_fire(*wire).then_some((*wire, turn - floor.clock, context.at))
        });
        due.flat_map(move |(wire, turns, at)| {
            let wires = rules::consequences(&floor.level, wire).into_iter();
            wires.flat_map(move |it| {
                floor.level.wires[it.wire].acts.iter().map(move |act| (act, turns + it.turn, at))
            })
        })
    }

    /// The tiles that wires which have yet to fire will lay.
    pub(super) fn changes_of_due_wires(&self) -> Vec<ComingChange> {
        let mut changes = Vec::new();
        for (act, turns, _) in self.coming_acts() {
            if let Act::Change { tile, cells } = act {
                changes.extend(cells.iter().map(|&(at, delay)| ComingChange {
                    at,
                    tile: *tile,
                    turns: turns + delay,
                }));
            }
        }
        changes
    }

    /// Whether any tile is about to be laid.
    pub(crate) fn is_shifting(&self) -> bool {
        self.coming_changes().next().is_some()
    }

    /// The cells that may soon be harmed: by the sparks and blasts of wires that are due, and by the
    /// blasts of tiles that a fire can reach.
    pub(super) fn coming_harm(&self) -> Mask {
        let level = &self.floor.level;
        let mut harmed = Mask::new(level.size());
        let mut sparks = Vec::new();
        for (act, _, at) in self.coming_acts() {
            match act {
                Act::Ignite(cells) => sparks.extend(cells),
                Act::Effect(effect) => self.add_blast(&mut harmed, effect, at),
                // Gas comes slowly enough to be seen and avoided, and so do monsters.
                Act::Gas { .. } | Act::Wake(_) | Act::March(_) => {}
                Act::Say(_) | Act::Change { .. } | Act::Cage { .. } => {}
            }
        }
        harmed.extend(sparks.iter().copied());
        sparks.extend(self.floor.fires.keys());
        if !sparks.is_empty() {
            self.add_blasts_of_fuel(&mut harmed, &sparks);
        }
        harmed
    }

    fn add_blasts_of_fuel(&self, harmed: &mut Mask, sparks: &[Pos]) {
        let terrain = &self.floor.level.terrain;
        let fuel = rules::fire_reach(terrain.into(), sparks).may_burn;
        for at in fuel.cells().filter(|at| !self.floor.fires.contains_key(at)) {
            for tile in terrain.cell(at).tiles() {
                for effect in self.content()[tile].on.get(&Cue::Burned).into_iter().flatten() {
                    self.add_blast(harmed, effect, at);
                }
            }
        }
    }

    /// Adds the cells that an effect reaches, if it is a burst that wounds.
    fn add_blast(&self, harmed: &mut Mask, effect: &Effect, at: Pos) {
        if let Effect::Combinator(Combinator::Burst { radius, .. }) = effect
            && effect.may(|account| account.harm == Harm::Wounds)
        {
            harmed.absorb(&rules::view_window(&self.floor.level.terrain, at, radius.0));
        }
    }
}
