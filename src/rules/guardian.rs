//! How guardians move, and the search for a walk that leads one onto a plate.

use super::can_step;
use crate::content::Traits;
use crate::grid::{Mask, Pos};
use crate::level::{Act, Level, MachineId, Terrain};
use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BinaryHeap};

/// Where a guardian steps on its way to the player. It keeps to its machine's `cells`, and does not
/// think: behind a pillar it stays. Beside the player it stays too, and strikes.
pub fn march(terrain: &Terrain, cells: &Mask, guardian: Pos, player: Pos) -> Pos {
    if guardian.steps_to(player) <= 1 {
        return guardian;
    }
    let way = player - guardian;
    let across = Pos::new(way.x.signum(), 0);
    let down = Pos::new(0, way.y.signum());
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
    steps.into_iter().map(|step| guardian + step).find(is_free).unwrap_or(guardian)
}

/// Where the player and the guardian stand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    player: Pos,
    guardian: Pos,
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
    pub fn of(level: &'a Level, machine: MachineId) -> Option<Lure<'a>> {
        let lone_guardian = |act: &Act| {
            let Act::March(homes) = act else { return None };
            (homes.len() == 1).then(|| homes[0])
        };
        let mut wires =
            level.wires.iter().filter(|wire| wire.machine == Some(machine) && wire.repeats);
        let (home, wire) =
            wires.find_map(|wire| Some((wire.acts.iter().find_map(lone_guardian)?, wire)))?;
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
        let start = Position { player, guardian };
        // For each position: the one before it, and the cell that was stepped to.
        let mut came_from = BTreeMap::from([(start, None)]);
        let mut queue = BinaryHeap::from([Reverse((0, 0, start))]);
        while came_from.len() < most {
            let Reverse((_, steps, now)) = queue.pop()?;
            if now.guardian == plate {
                let trail = std::iter::successors(came_from[&now], |(before, _)| came_from[before]);
                return Some(trail.map(|(_, to)| to).collect());
            }
            for to in now.player.beside() {
                if let Some(next) = self.after_step(now, to)
                    && let Entry::Vacant(entry) = came_from.entry(next)
                {
                    entry.insert(Some((now, to)));
                    // Positions with both near the plate are tried first, the guardian above all.
                    let left = 4 * next.guardian.steps_to(plate) + 2 * next.player.steps_to(plate);
                    queue.push(Reverse((steps + left, steps + 1, next)));
                }
            }
        }
        None
    }

    /// Where a step of the player's leaves the two; none if it cannot be taken, or does nothing.
    fn after_step(&self, now: Position, to: Pos) -> Option<Position> {
        if !self.ground.has(to) || self.terrain.is(to, Traits::UNSAFE) {
            return None;
        }
        if to == now.guardian {
            let is_home_free = now.player != self.home && now.guardian != self.home;
            return is_home_free.then_some(Position { guardian: self.home, ..now });
        }
        let guardian = if self.glyphs.has(to) {
            march(self.terrain, self.cells, now.guardian, to)
        } else {
            now.guardian
        };
        Some(Position { player: to, guardian })
    }
}
