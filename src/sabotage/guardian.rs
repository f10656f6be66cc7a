//! Leading a guardian onto a plate.

use super::playthrough::Playthrough;
use super::ways::Ways;
use crate::content::Traits;
use crate::grid::{Mask, Pos};
use crate::level::Act;
use crate::rules;
use crate::sim::{Command, Creature};
use std::collections::{BTreeMap, VecDeque};

/// Other creatures get in the way, so the dance is worked out afresh up to this many times.
const MOST_DANCES: usize = 6;
const MOST_POSITIONS: usize = 60_000;

/// Where the player is, and where the guardian is.
type Position = (Pos, Pos);

impl Playthrough {
    /// A guardian of the machine that a plate belongs to, and that machine's cells.
    pub fn guardian_of(&self, plate: Pos) -> Option<(&Creature, &Mask)> {
        let machine = self.level().machine_at(plate)?;
        let is_its =
            |it: &&Creature| it.monster.machine == Some(machine) && it.is_guardian(self.content());
        Some((self.floor().crowd.iter().find(is_its)?, &self.level().machines[machine].cells))
    }

    pub fn lead_guardian(&mut self, plate: Pos, ways: Option<&Ways>) {
        let Some((guardian, cells)) = self.guardian_of(plate) else { return };
        let id = guardian.id;
        let cells = cells.clone();
        if !self.go(ways, &|pos| cells.has(pos)) {
            return;
        }
        for _ in 0..MOST_DANCES {
            self.wait_for_wits();
            let Some(guardian) = self.floor().crowd.get(id) else { return };
            let Some(dance) = self.dance(guardian, &cells, plate) else { return };
            for (to, expected) in dance.into_iter().rev() {
                self.command(Command::Step(to - self.here()));
                let guardian = self.floor().crowd.get(id).map(|guardian| guardian.body.at);
                if guardian == Some(plate) {
                    return;
                }
                if (self.here(), guardian) != (expected.0, Some(expected.1)) {
                    break;
                }
            }
        }
    }

    /// The cells to step to, last first, each with where that should leave the two.
    fn dance(&self, guardian: &Creature, cells: &Mask, plate: Pos) -> Option<Vec<(Pos, Position)>> {
        let start = (self.here(), guardian.body.at);
        let mut came_from = BTreeMap::from([(start, None)]);
        let mut queue = VecDeque::from([start]);
        while let Some(mut now) = queue.pop_front() {
            if now.1 == plate {
                let mut dance = Vec::new();
                while let Some((before, to)) = came_from[&now] {
                    dance.push((to, now));
                    now = before;
                }
                return Some(dance);
            }
            for to in now.0.around() {
                if let Some(next) = self.after_step(now, to, guardian.monster.at, cells)
                    && came_from.len() < MOST_POSITIONS
                    && !came_from.contains_key(&next)
                {
                    came_from.insert(next, Some((now, to)));
                    queue.push_back(next);
                }
            }
        }
        None
    }

    fn after_step(&self, now: Position, to: Pos, home: Pos, cells: &Mask) -> Option<Position> {
        let (player, guardian) = now;
        let terrain = self.terrain();
        let is_near = cells.has(to) || to.around().into_iter().any(|pos| cells.has(pos));
        if !is_near || terrain.is(to, Traits::UNSAFE) || !rules::can_step(terrain, player, to) {
            return None;
        }
        if to == guardian {
            return (player != home && guardian != home).then_some((player, home));
        }
        let wires = self.floor().wires_at(to).iter().map(|&id| &self.level().wires[id]);
        let mut acts = wires.filter(|wire| wire.repeats).flat_map(|wire| &wire.acts);
        let is_called = acts.any(|act| matches!(act, Act::March(homes) if homes.contains(&home)));
        Some((to, if is_called { rules::march(terrain, cells, guardian, to) } else { guardian }))
    }
}
