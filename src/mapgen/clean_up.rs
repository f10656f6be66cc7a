//! The clean-up: mends the flaws that rooms, lakes and machines leave where they meet. It leaves all
//! claimed cells alone.

use super::Build;
use crate::content::{Layer, Traits};
use crate::grid::{Dir, Pos};
use crate::level::{Level, Origin, Terrain};
use crate::rng::{Rng, Seed};

pub(super) fn after_lakes(build: &mut Build, seed: Seed) {
    let rng = &mut seed.rng();
    // Each mend only takes a wall away, so this ends.
    loop {
        let drowned = drown_thin_walls(build);
        let opened = open_diagonals(build, rng);
        if drowned + opened == 0 {
            break;
        }
    }
    remove_stray_doors(build);
}

pub(super) fn after_machines(build: &mut Build, seed: Seed) {
    open_diagonals(build, &mut seed.rng());
    remove_stray_doors(build);
}

/// Makes `wall` like the open cell `model`, short of any door.
fn open_like(build: &mut Build, wall: Pos, model: Pos) {
    build.dig(wall, Origin::CleanUp);
    if let Some(liquid) = build.level.terrain.cell(model).tile(Layer::Liquid) {
        build.put(wall, liquid, Origin::CleanUp);
    }
}

/// Removes each wall that has the same impassable liquid on both sides, and says how many.
fn drown_thin_walls(build: &mut Build) -> usize {
    let terrain = &build.level.terrain;
    let lakes = terrain.having(Traits::DEEP | Traits::HAZARD);
    let between_lakes = lakes.select(|cell| cell.w & cell.e | cell.n & cell.s);
    let walls = between_lakes & terrain.mask(Traits::SOLID);
    let walls = walls - &build.claims.owned;
    let mut count = 0;
    for wall in walls.cells() {
        let liquid = |side: Pos| {
            if lakes.has(side) { build.level.terrain.cell(side).tile(Layer::Liquid) } else { None }
        };
        let parts_one_liquid = |&way: &Dir| {
            liquid(wall + way).is_some() && liquid(wall + way) == liquid(wall + way.opposite())
        };
        if let Some(way) = [Dir::East, Dir::South].into_iter().find(parts_one_liquid) {
            open_like(build, wall, wall + way);
            count += 1;
        }
    }
    count
}

/// Removes one of each two walls that meet only at a corner, and says how many:
///
/// ```text
///   .#      ..
///   #.  ->  #.
/// ```
fn open_diagonals(build: &mut Build, rng: &mut Rng) -> usize {
    let solid = build.level.terrain.mask(Traits::SOLID);
    let checkered =
        solid.select(|cell| (cell.here ^ cell.e) & (cell.here ^ cell.s) & !(cell.here ^ cell.se));
    let mut count = 0;
    for corner in checkered.cells() {
        // Clockwise. An earlier mend may have changed the block.
        let block = [corner, corner + Dir::East, corner + Pos::new(1, 1), corner + Dir::South];
        let first_wall = match block.map(|pos| build.level.terrain.is(pos, Traits::SOLID)) {
            [true, false, true, false] => 0,
            [false, true, false, true] => 1,
            _ => continue,
        };
        let chosen = first_wall + 2 * rng.below(2);
        let wall = block[chosen];
        let model = block[(chosen + 1) % 4];
        if !build.level.terrain.is(model, Traits::TRAP | Traits::FRAIL) && is_loose(build, wall) {
            open_like(build, wall, model);
            count += 1;
        }
    }
    count
}

/// Whether a wall is plain, and nothing depends on it.
fn is_loose(build: &Build, wall: Pos) -> bool {
    let terrain = &build.level.terrain;
    let claims = &build.claims;
    let leans_on_it =
        |pos: Pos| terrain.is(pos, Traits::MAY_OPEN | Traits::STAIRS) || claims.owned.has(pos);
    !parts_zones(&build.level, wall)
        && !terrain.is(wall, Traits::FIXTURE)
        && !claims.walls.has(wall)
        && !claims.owned.has(wall)
        && !wall.around().into_iter().any(leans_on_it)
}

fn parts_zones(level: &Level, wall: Pos) -> bool {
    let mut zones = wall.around().into_iter().filter_map(|pos| level.zone_at(pos));
    zones.next().is_some_and(|first| zones.any(|zone| zone != first))
}

fn remove_stray_doors(build: &mut Build) {
    let terrain = &build.level.terrain;
    let is_stray = |&door: &Pos| !is_hung(terrain, door) && !build.claims.owned.has(door);
    let strays: Vec<_> = terrain.mask(Traits::DOOR).cells().filter(is_stray).collect();
    for door in strays {
        build.dig(door, Origin::CleanUp);
    }
}

/// Whether a door has a wall on either hand, and safe ground before and behind it.
fn is_hung(terrain: &Terrain, door: Pos) -> bool {
    [Dir::East, Dir::South].into_iter().any(|through| {
        through.sides().iter().all(|&side| terrain.is(door + side, Traits::SOLID))
            && !terrain.is(door + through, Traits::UNSAFE)
            && !terrain.is(door + through.opposite(), Traits::UNSAFE)
    })
}
