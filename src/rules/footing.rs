//! Who can stand where, and which steps can be taken.

use crate::content::{CellClass, Traits};
use crate::grid::{Grid, Mask, Pos, Rect};
use crate::level::{Level, Terrain, View};
use std::collections::VecDeque;

/// What a cell is to someone on foot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footing {
    /// Solid.
    Wall,
    /// Solid, but see-through.
    Window,
    /// Solid until it is found.
    SecretDoor,
    /// Lava, a chasm, or any other hazard.
    Hazard,
    /// Must be swum.
    Deep,
    /// A trap.
    Trap,
    /// A bridge that can burn.
    FrailBridge,
    /// Stairs. Walking in uses them.
    Stairs,
    /// A door.
    Door,
    /// Safe ground.
    Ground,
}

impl Footing {
    /// The footing that these traits give; the worst of them decides.
    pub(crate) fn of(traits: Traits) -> Footing {
        const WORST_FIRST: [(Traits, Footing); 9] = [
            (Traits::SECRET, Footing::SecretDoor),
            (Traits::SOLID.union(Traits::OPAQUE), Footing::Wall),
            (Traits::SOLID, Footing::Window),
            (Traits::HAZARD, Footing::Hazard),
            (Traits::DEEP, Footing::Deep),
            (Traits::TRAP, Footing::Trap),
            (Traits::FRAIL, Footing::FrailBridge),
            (Traits::STAIRS, Footing::Stairs),
            (Traits::DOOR, Footing::Door),
        ];
        let worst = WORST_FIRST.into_iter().find(|&(needs, _)| traits.contains(needs));
        worst.map_or(Footing::Ground, |(_, footing)| footing)
    }
}

impl Level {
    /// What a cell is to someone on foot. A shut gate is whatever its tile is: most often a wall.
    pub fn footing(&self, pos: Pos) -> Footing {
        Footing::of(self.terrain.traits(pos))
    }
}

/// Where the way between the stairs may run: safe ground and doors.
pub(crate) fn safe_ground<'a>(terrain: impl Into<View<'a>>) -> Mask {
    terrain.into().lacking(Traits::UNSAFE)
}

/// Where a thorough player gets on foot: safe ground, and also secret doors and frail bridges.
pub(crate) fn open_ground<'a>(terrain: impl Into<View<'a>>) -> Mask {
    let view = terrain.into();
    view.lacking(Traits::UNSAFE - Traits::FRAIL) | &view.having(Traits::SECRET)
}

/// As [`open_ground`], for one cell.
pub(crate) fn is_open_ground(traits: Traits) -> bool {
    !traits.intersects(Traits::UNSAFE - Traits::FRAIL) || traits.contains(Traits::SECRET)
}

/// Where anyone can get who searches, swims, steps on traps, and has every tile open that may.
/// Locks must hold against this, and against [`wadeable`](super::wadeable) hazards.
pub(crate) fn passable<'a>(terrain: impl Into<View<'a>>) -> Mask {
    let view = terrain.into();
    view.lacking(Traits::BARRIER) | &view.having(Traits::MAY_OPEN)
}

/// Whether a door in a cell would touch no other.
pub(crate) fn is_clear_of_doors(terrain: &Terrain, pos: Pos) -> bool {
    !pos.around().iter().any(|&pos| terrain.is(pos, Traits::DOOR | Traits::SECRET))
}

/// The cell in front of stairs, where someone who came by them stands.
pub fn landing(terrain: &Terrain, stairs: Pos) -> Option<Pos> {
    stairs.beside().into_iter().find(|&pos| !terrain.is(pos, Traits::UNSAFE))
}

/// Whether a body fits between two cells that touch: no diagonal step passes a solid corner.
pub fn can_step(terrain: &Terrain, from: Pos, to: Pos) -> bool {
    !cells_passed(from, to).into_iter().any(|pos| terrain.is(pos, Traits::SOLID))
}

/// The cell that a step ends on, and the corners that it passes.
fn cells_passed(from: Pos, to: Pos) -> [Pos; 3] {
    [to, Pos::new(from.x, to.y), Pos::new(to.x, from.y)]
}

/// The number of the game's steps from one cell to each other.
pub struct Distances {
    /// The top left of the part of the map that they are known for.
    corner: Pos,
    steps: Grid<Option<u32>>,
}

impl Distances {
    /// The steps to a cell; none if there is no way.
    pub fn to(&self, pos: Pos) -> Option<u32> {
        *self.steps.get(pos - self.corner)?
    }
}

/// The distances from `start`, going only through cells of `ground`.
pub fn walking_distances(terrain: &Terrain, ground: &Mask, start: Pos) -> Distances {
    let mut search = DistanceSearch::new(terrain, ground.clone(), start);
    while search.go_on() {}
    search.found
}

/// Works out [`walking_distances`] only as far as they are asked for.
pub(crate) struct DistanceSearch {
    found: Distances,
    ground: Mask,
    /// As they were at the start, like the ground.
    solid: Mask,
    /// The cells to go on from, each with its distance.
    queue: VecDeque<(Pos, u32)>,
}

impl DistanceSearch {
    pub fn new(terrain: &Terrain, ground: Mask, start: Pos) -> DistanceSearch {
        let bounds = ground.rect().joined(Rect::around(start, 0));
        let mut found = Distances { corner: bounds.min, steps: Grid::new(bounds.size(), None) };
        found.steps[start - bounds.min] = Some(0);
        let solid = terrain.mask(Traits::SOLID).window(bounds);
        DistanceSearch { found, ground, solid, queue: VecDeque::from([(start, 0)]) }
    }

    /// The steps to a cell; none if there is no way.
    pub fn steps_to(&mut self, pos: Pos) -> Option<u32> {
        loop {
            let steps = self.found.to(pos);
            if steps.is_some() || !self.ground.has(pos) || !self.go_on() {
                return steps;
            }
        }
    }

    /// Takes the steps that lead on from one more cell. Says whether any cell was left.
    fn go_on(&mut self) -> bool {
        let Some((from, taken)) = self.queue.pop_front() else { return false };
        let Distances { corner, steps } = &mut self.found;
        for step in Pos::STEPS {
            let to = from + step;
            let is_straight = step.x == 0 || step.y == 0;
            if self.ground.has(to)
                && steps[to - *corner].is_none()
                && (is_straight || !cells_passed(from, to).iter().any(|&pos| self.solid.has(pos)))
            {
                steps[to - *corner] = Some(taken + 1);
                self.queue.push_back((to, taken + 1));
            }
        }
        true
    }
}

/// The traits that a class of cells needs, and those that rule a cell out.
fn class_traits(class: CellClass) -> (Traits, Traits) {
    let (needed, barred) = match class {
        CellClass::Floor => (Traits::empty(), Traits::UNSAFE | Traits::WET),
        CellClass::Wall => (Traits::SOLID, Traits::empty()),
        CellClass::Shallows => (Traits::WET, Traits::UNSAFE),
        CellClass::Deep => (Traits::DEEP, Traits::HAZARD),
    };
    (needed, barred | Traits::FIXTURE)
}

/// Whether a cell with these traits is of the class.
#[inline]
pub(crate) fn is_of_class(traits: Traits, class: CellClass) -> bool {
    let (needed, barred) = class_traits(class);
    traits & (needed | barred) == needed
}

/// Every cell of a class.
pub(crate) fn cells_of_class<'a>(terrain: impl Into<View<'a>>, class: CellClass) -> Mask {
    let view = terrain.into();
    let (needed, barred) = class_traits(class);
    let cells = view.lacking(barred);
    if needed.is_empty() { cells } else { cells & &view.having(needed) }
}
