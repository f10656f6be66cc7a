//! What is about to happen on a level, for whoever must keep out of its way.

use super::agenda::Task;
use super::{Floor, Scene};
use crate::content::{
    Combinator, CreatureEffect, Cue, Effect, Harm, Id, Property, Quality, Tile, Traits,
};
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

impl Floor {
    /// Whether the player has seen a plate, a glyph or the like in a cell, which a step sets off.
    pub(crate) fn shows_a_trigger(&self, pos: Pos) -> bool {
        self.wires_at(pos)
            .iter()
            .any(|&id| self.level.wires[id].trigger.is_underfoot() && self.can_fire(id))
            && self.known(pos).is_some_and(|traits| traits.contains(Traits::FIXTURE))
            && !self.hides_something(pos)
    }
}

impl Scene {
    /// Whether the player has seen a trigger in a cell, and a step onto it would harm, hold or move
    /// them.
    pub(crate) fn is_known_menace(&self, pos: Pos) -> bool {
        let floor = &self.floor;
        if !floor.shows_a_trigger(pos) {
            return false;
        }
        let is_afloat = self.player.body.is(self.content(), Quality::Flying);
        floor.triggers().menaces.iter().any(|(id, cells)| {
            let trigger = &floor.level.wires[*id].trigger;
            let is_tripped = trigger.is_cued(Cue::Entered, pos)
                || (trigger.is_cued(Cue::Pressed, pos) && !is_afloat);
            cells.has(pos) && is_tripped && floor.can_fire(*id)
        })
    }

    /// The pit that the player would be flung into, if they now stepped to a cell from what they
    /// have set off.
    pub(crate) fn pit_beyond(&self, to: Pos) -> Option<Pos> {
        let here = self.here();
        if self.player.body.is(self.content(), Quality::Flying) {
            return None;
        }
        let push = self.coming_acts().find_map(|(act, _, at)| {
            let Act::Effect(Effect::OnCreatures(CreatureEffect::Shove(cells))) = act else {
                return None;
            };
            (at == here && cells.0 > 0).then_some(cells.0)
        })?;
        let terrain = &self.floor.level.terrain;
        let step = to - here;
        let line = (1..=push).map(|cells| to + step * cells);
        let mut open = line.take_while(|&pos| rules::can_step(terrain, pos - step, pos));
        open.find(|&pos| terrain.has_property(pos, Property::Pit))
    }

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
