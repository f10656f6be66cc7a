//! How guardians move, and the search for a walk that leads one onto a plate.

use super::can_step;
use crate::content::Traits;
use crate::grid::{Mask, Pos};
use crate::level::{Act, Level, Terrain};
use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BinaryHeap};

/// Where a guardian steps on its way to the player. It keeps to its machine's `cells`, and does not
/// think: behind a pillar it stays. Beside the player it stays too, and strikes.
pub fn march(terrain: &Terrain, cells: &Mask, guardian: Pos, player: Pos) -> Pos {
    let way = player - guardian;
    let (across, down) = (Pos::new(way.x.signum(), 0), Pos::new(0, way.y.signum()));
    let steps = if way.x.abs() >= way.y.abs() {
        [across + down, across, down]
    } else {
        [across + down, down, across]
    };
    let is_free = |&to: &Pos| {
        cells.has(to)
            && !terrain.is(to, Traits::UNSAFE | Traits::DOOR)
            && can_step(terrain, guardian, to)
    };
    let mut cells =
        steps.into_iter().map(|step| guardian + step).filter(|_| guardian.steps_to(player) > 1);
    cells.find(is_free).unwrap_or(guardian)
}

/// One machine's guardian, and the cells that set it marching.
pub struct Lure<'a> {
    terrain: &'a Terrain,
    cells: &'a Mask,
    /// Where the player may step.
    ground: Mask,
    glyphs: Mask,
    /// Where the guardian began, and where a blow sends it back to.
    pub home: Pos,
}

impl<'a> Lure<'a> {
    /// None unless the machine has just one guardian, and a rule that moves it again and again.
    pub fn of(level: &'a Level, machine: usize) -> Option<Lure<'a>> {
        let mut wires =
            level.wires.iter().filter(|wire| wire.machine == Some(machine) && wire.repeats);
        let (home, wire) = wires.find_map(|wire| {
            wire.acts.iter().find_map(|act| match act {
                Act::March(homes) if homes.len() == 1 => Some((homes[0], wire)),
                _ => None,
            })
        })?;
        let cells = &level.machines[machine].cells;
        let glyphs = cells.like(wire.trigger.cells().iter().copied());
        Some(Lure { terrain: &level.terrain, cells, ground: cells.clone(), glyphs, home })
    }

    /// With the player free to step just outside the machine, as they may have to once the guardian
    /// has strayed from where it began.
    pub fn with_rim(self) -> Lure<'a> {
        let ground = self.cells.window(self.terrain.size().rect()).with_rim();
        Lure { ground, ..self }
    }

    /// The cells to step to, last first, that bring the guardian onto `plate`. A step into the
    /// guardian is a blow. At most `most` positions are looked at.
    pub fn walk(&self, player: Pos, guardian: Pos, plate: Pos, most: usize) -> Option<Vec<Pos>> {
        let start = (player, guardian);
        let (mut came_from, mut queue) =
            (BTreeMap::from([(start, None)]), BinaryHeap::from([Reverse((0, 0, start))]));
        while let Some(Reverse((_, steps, now @ (player, guardian)))) =
            queue.pop().filter(|_| came_from.len() < most)
        {
            if guardian == plate {
                let trail = std::iter::successors(came_from[&now], |(before, _)| came_from[before]);
                return Some(trail.map(|(_, to)| to).collect());
            }
            for to in player.beside() {
                let next = match to {
                    _ if !self.ground.has(to) || self.terrain.is(to, Traits::UNSAFE) => continue,
                    _ if to == guardian && (player == self.home || guardian == self.home) => {
                        continue;
                    }
                    _ if to == guardian => (player, self.home),
                    _ if self.glyphs.has(to) => (to, march(self.terrain, self.cells, guardian, to)),
                    _ => (to, guardian),
                };
                if let Entry::Vacant(entry) = came_from.entry(next) {
                    entry.insert(Some((now, to)));
                    let promise = steps + 4 * next.1.steps_to(plate) + 2 * next.0.steps_to(plate);
                    queue.push(Reverse((promise, steps + 1, next)));
                }
            }
        }
        None
    }
}
