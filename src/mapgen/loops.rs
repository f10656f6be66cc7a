//! Loops: a wall is opened where the floors on its two sides are a long walk apart.

use super::layout::Floorplan;
use super::{Build, Event};
use crate::content::CellClass;
use crate::grid::{Dir, Rect};
use crate::level::Origin;
use crate::rng::Seed;
use crate::rules;

/// Gives the floorplan back, with the new doorways in it.
pub(super) fn open(build: &mut Build, seed: Seed, mut floorplan: Floorplan) -> Floorplan {
    let Some(loops) = &build.profile.loops else { return floorplan };
    let rng = &mut seed.rng();
    let apart = loops.apart.at(build.depth);
    let stretch = loops.stretch.at(build.depth);
    let mut floor = rules::safe_ground(&build.level.terrain);
    let rock = rules::cells_of_class(&build.level.terrain, CellClass::Wall) - &build.claims.walls;
    let mut untried = floor.select_among(&rock, |cell| cell.is_gap());
    let mut walls = untried.list();
    while let Some(wall) = rng.take(&mut walls) {
        if !untried.has(wall) {
            continue;
        }
        let through = if floor.has(wall + Dir::East) { Dir::East } else { Dir::South };
        let [left, right] = through.sides();
        untried.remove_rect(Rect::spanning(wall + left * stretch, wall + right * stretch));
        if floor.joins_within(wall + through, wall + through.opposite(), apart) {
            continue;
        }
        floor.insert(wall);
        untried.remove_rect(Rect::around(wall, 1));
        build.dig(wall, Origin::Loop);
        floorplan.doorways.push(wall);
        build.tell(Event::Placed(Origin::Loop));
    }
    floorplan
}
