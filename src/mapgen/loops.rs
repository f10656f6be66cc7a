//! Loops: a wall is opened where the floors on its two sides are a long walk apart.

use super::{Build, Reason};
use crate::content::CellClass;
use crate::grid::{Dir, Rect};
use crate::level::Origin;
use crate::rng::Seed;
use crate::rules;

/// Cells this near along one wall are much the same walk apart, so one of them is tried for all.
const STRETCH: i32 = 3;

pub(super) fn open_loops(build: &mut Build, seed: Seed) -> Result<(), Reason> {
    let Some(loops) = &build.profile.loops else { return Ok(()) };
    let mut floor = rules::safe_ground(&build.level.terrain);
    let rock = rules::cells_of_class(&build.level.terrain, CellClass::Wall) - &build.claims.walls;
    let mut thin = floor.select_among(&rock, |cell| cell.is_gap());
    let mut walls = thin.list();
    let rng = &mut seed.rng();
    while let Some(wall) = rng.take(&mut walls) {
        if !thin.has(wall) {
            continue;
        }
        let through = if floor.has(wall + Dir::East) { Dir::East } else { Dir::South };
        let [left, right] = through.sides();
        thin.remove_rect(Rect::spanning(wall + left * STRETCH, wall + right * STRETCH));
        if !floor.joins_within(
            wall + through,
            wall + through.opposite(),
            loops.apart.at(build.depth),
        ) {
            floor.insert(wall);
            thin.remove_rect(Rect::around(wall, 1));
            build.dig(wall, Origin::Loop);
            build.doorways.push(wall);
            build.placed(Origin::Loop);
        }
    }
    Ok(())
}
