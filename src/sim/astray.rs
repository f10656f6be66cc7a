//! A player who leaves the ground that the proof follows, and cannot get back, is carried back.
//!
//! The proof answers for someone on foot, on safe ground, who steps in four directions. Whoever
//! flies, swims, wades, leaps or is shoved may end anywhere, so the game keeps note of them until
//! they have rejoined that ground. On a usual turn there is no note, and nothing to work out.

use super::agenda::Task;
use super::{GameEvent, Scene, Who};
use crate::content::{Mechanic, Quality, Traits};
use crate::grid::{By, Mask, Pos};
use crate::level::Wire;
use crate::rules;
use serde::{Deserialize, Serialize};

/// How many turns a player who is cut off is left to find a way of their own.
const TURNS_ASTRAY: u32 = 20;
/// Terrain that never stops changing is waited on for no longer than this.
const MOST_TURNS_ASTRAY: u32 = 10 * TURNS_ASTRAY;

/// The note that is kept of a player who has left proven ground.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Excursion {
    /// The cell where they left it.
    pub from: Pos,
    /// How many wires had fired by then.
    firings: u32,
    /// The turn on which they were last off it, or were last found to have a way out.
    since: u32,
    /// Whether they have been told that they are cut off.
    is_told: bool,
}

impl Scene {
    /// Whether the player has left proven ground, and can neither walk nor swim back. If they wait,
    /// they are carried back.
    pub fn is_astray(&self) -> bool {
        self.excursion.is_some_and(|excursion| !self.has_way_out(excursion))
    }

    /// Notes that the player is leaving proven ground, or is still off it.
    pub(super) fn stray(&mut self) {
        let first =
            Excursion { from: self.here(), firings: self.floor.firings, since: 0, is_told: false };
        self.excursion = Some(Excursion { since: self.turn, ..self.excursion.unwrap_or(first) });
    }

    /// Notes a step that the player is about to take, if the proof knows of none like it.
    pub(super) fn note_step(&mut self, to: Pos) {
        let from = self.here();
        let corners = [Pos::new(from.x, to.y), Pos::new(to.x, from.y)];
        let is_proven = |pos| self.floor.is_proven(pos);
        if !is_proven(from) || !is_proven(to) || !corners.into_iter().any(is_proven) {
            self.stray();
        }
    }

    /// At the end of a turn: forgets an excursion that is over, or ends one that leads nowhere.
    pub(super) fn watch_excursion(&mut self) {
        let flies = self.has_quality(Who::Player, Quality::Flying);
        if self.excursion.is_some_and(|excursion| flies || excursion.since == self.turn) {
            self.end_excursion_if_back();
        }
        let has_lost_footing = self.excursion.is_none() && !self.floor.is_proven(self.here());
        if flies || has_lost_footing {
            self.stray();
        }
        let Some(excursion) = self.excursion else { return };
        if self.player.body.is_carried(self.content()) || !self.has_footing() {
            return;
        }
        let turns = self.turn.saturating_sub(excursion.since);
        let is_due = turns >= MOST_TURNS_ASTRAY || (turns >= TURNS_ASTRAY && !self.is_unstable());
        let has_just_stopped = turns == 1 && !excursion.is_told;
        if !is_due && !has_just_stopped {
            return;
        }
        if self.has_way_out(excursion) {
            let since = if is_due { self.turn } else { excursion.since };
            self.excursion = Some(Excursion { since, ..excursion });
        } else if is_due {
            self.place_player(self.nearest_haven(self.here()));
            self.tell(GameEvent::CarriedBack);
        } else {
            self.excursion = Some(Excursion { is_told: true, ..excursion });
            self.tell(GameEvent::CutOff);
        }
    }

    /// Proven ground, and the bridges that have not burnt. The proof answers for what lies beyond those.
    pub(super) fn ground_and_bridges(&self) -> Mask {
        let terrain = &self.floor.level.terrain;
        let bridges = terrain.mask(Traits::FRAIL) - &terrain.having(Traits::NO_FOOTING);
        self.floor.proven_ground() | &bridges
    }

    /// Forgets the excursion if the player is on proven ground that joins what they left.
    pub(super) fn end_excursion_if_back(&mut self) {
        let Some(excursion) = self.excursion else { return };
        if !self.floor.is_proven(self.here()) {
            return;
        }
        let mut ground = self.ground_and_bridges();
        // A machine's search follows a swimmer to each shore of its own water.
        if let Some(machine) = self.floor.level.machine_at(self.here()) {
            let cells = &self.floor.level.machines[machine].cells;
            ground.absorb(&(self.swimmable().window(cells.rect()) & cells));
        }
        if self.leads_back(&ground.flood(self.here()), excursion) {
            self.excursion = None;
            self.floor.is_disturbed = true;
        }
    }

    /// The deep water that the player can swim in.
    fn swimmable(&self) -> Mask {
        let terrain = &self.floor.level.terrain;
        if self.content().pack.supports(Mechanic::Swimming) {
            terrain.mask(Traits::DEEP) - terrain.mask(Traits::HAZARD)
        } else {
            Mask::new(terrain.size())
        }
    }

    /// Whether some cells take in a place from which the proof holds. Once a wire has fired, the cell
    /// that was left may be such a place no longer.
    fn leads_back(&self, reached: &Mask, excursion: Excursion) -> bool {
        let is_as_it_was = excursion.firings == self.floor.firings;
        self.floor.level.stairs().any(|stairs| reached.is_beside(stairs))
            || (is_as_it_was && reached.has(excursion.from) && self.floor.is_proven(excursion.from))
            || (reached.has(excursion.from) && self.has_landing(reached))
    }

    /// Whether a one-way lands among some cells. No machine can cut that place off, so the proof holds
    /// there for whoever came in on foot, unless a toggle or a shared key has been used meanwhile.
    fn has_landing(&self, reached: &Mask) -> bool {
        let level = &self.floor.level;
        let only_opens = |wire: &Wire| wire.logic.is_empty() && wire.trigger.keys().len() <= 1;
        level.one_ways.iter().any(|way| reached.has(way.to))
            && level.wires.iter().filter(|wire| wire.machine.is_none()).all(only_opens)
    }

    /// Whether the player can walk or swim back, or to a pit.
    fn has_way_out(&self, excursion: Excursion) -> bool {
        let level = &self.floor.level;
        let pack = &self.content().pack;
        let mut ground = rules::open_ground(&level.terrain) - level.terrain.mask(Traits::SOLID);
        ground |= &self.swimmable();
        ground.insert(self.here());
        let reached = ground.flood_from([self.here()], By::Sides);
        let can_fall = level.down.is_some() && pack.supports(Mechanic::Falling);
        let pits = rules::pits((&level.terrain).into());
        self.leads_back(&reached, excursion) || (can_fall && reached.meets(&pits.widened()))
    }

    /// Whether the player can stay where they are. Deep water will do.
    fn has_footing(&self) -> bool {
        let cell = self.floor.level.terrain.cell(self.here());
        let has = |quality| self.has_quality(Who::Player, quality);
        !cell.traits().contains(Traits::HAZARD) || rules::carries_over(self.content(), cell, has)
    }

    /// Whether a way may yet open, by a tile that a wire is about to lay or by a fire.
    fn is_unstable(&self) -> bool {
        !self.floor.fires.is_empty()
            || self.floor.agenda.iter().any(|(_, task)| matches!(task, Task::Lay(..)))
    }
}
