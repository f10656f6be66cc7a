//! Finding the player a way, as the level is now and is about to be.

use super::Scene;
use crate::content::{Cue, Property, Traits};
use crate::grid::{Grid, Pos};
use crate::level::Trigger;
use crate::rules;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// What a way may go through.
#[derive(Clone, Copy, Debug, Default)]
pub struct Route {
    /// Whether it keeps to cells that the player has seen.
    pub known_only: bool,
    /// Whether speed is all: it swims, and goes through fumes, as readily as it walks.
    pub hurried: bool,
}

/// What it costs to pass a cell that is better left alone, in steps.
const DETOUR: u32 = 25;

impl Scene {
    /// The cheapest way to any `goal` cell, last step first. It meets no hazard or trap, and no cell
    /// that will have changed for the worse by then. Only its end may be stairs.
    pub fn route(&self, how: Route, goal: impl Fn(Pos) -> bool) -> Option<Vec<Pos>> {
        let (content, level) = (&self.content, &self.floor.level);
        let mut lasts = Grid::new(level.size(), u32::MAX);
        for (pos, tile, turns) in self.coming_changes() {
            if content[tile].traits.intersects(Traits::SOLID | Traits::HAZARD) {
                lasts[pos] = lasts[pos].min(turns);
            }
        }
        let mut armed = self.floor.found.like([]);
        for (wire, _) in level.wires.iter().zip(&self.floor.fired).filter(|(_, fired)| !**fired) {
            if let Trigger::On { cue: Cue::Entered | Cue::Pressed, cells } = &wire.trigger {
                armed.extend(cells.iter().copied());
            }
        }
        let flies = self.player.flies(content);
        let carrying = self.player.states.iter().filter(|(state, _)| content[**state].carries());
        let borne_for = carrying.map(|(_, &turns)| turns as u32).min().unwrap_or(0);
        for pos in level.terrain.mask(Traits::HAZARD).cells() {
            lasts[pos] = lasts[pos].min(borne_for.saturating_sub(1));
        }
        let cost = |pos: Pos| {
            let traits = level.terrain.traits(pos);
            let is_borne = || {
                level.terrain.cell(pos).tiles().map(|tile| &content[tile]).all(|tile| {
                    !tile.traits.contains(Traits::HAZARD)
                        || if tile.is(Property::Pit) {
                            flies
                        } else {
                            self.player.harm_from(content, tile) <= 0
                        }
                })
            };
            let is_barred = traits.intersects(Traits::TRAP | Traits::STAIRS) && !goal(pos)
                || traits.contains(Traits::HAZARD) && !is_borne();
            let is_unpleasant =
                traits.intersects(Traits::FUMES | Traits::DEEP | Traits::HAZARD) || armed.has(pos);
            (!is_barred && (!how.known_only || self.floor.memory[pos].is_some()))
                .then_some(if is_unpleasant && !how.hurried { DETOUR } else { 1 })
        };

        let start = self.player.at;
        let mut came_from = Grid::new(level.size(), None);
        let mut queue = BinaryHeap::from([Reverse((0, 0, start, start))]);
        while let Some(Reverse((spent, steps, pos, from))) = queue.pop() {
            if came_from[pos].is_some() {
                continue;
            }
            came_from[pos] = Some(from);
            if goal(pos) {
                return Some(
                    std::iter::successors(Some(pos), |&pos| came_from[pos])
                        .take_while(|&pos| pos != start)
                        .collect(),
                );
            }
            for to in pos.around() {
                if rules::can_step(&level.terrain, pos, to)
                    && came_from[to].is_none()
                    && steps < lasts[to]
                {
                    queue.extend(cost(to).map(|cost| Reverse((spent + cost, steps + 1, to, pos))));
                }
            }
        }
        None
    }
}
