//! The clean-up: mends the flaws that rooms and lakes leave where they meet.

use super::{Build, Reason};
use crate::content::{Layer, Traits};
use crate::grid::{Dir, Pos};
use crate::level::Origin;
use crate::rng::{Rng, Seed};

pub(super) fn clean_up(build: &mut Build, seed: Seed) -> Result<(), Reason> {
    // Each mend only takes a wall away, so this ends.
    let rng = &mut seed.rng();
    while drown_thin_walls(build) | open_diagonals(build, rng) {}
    remove_stray_doors(build);
    Ok(())
}

/// The second clean-up, after machines. Like the first, it leaves all claimed cells alone.
pub(super) fn clean_up_again(build: &mut Build, seed: Seed) -> Result<(), Reason> {
    open_diagonals(build, &mut seed.rng());
    remove_stray_doors(build);
    Ok(())
}

/// Makes `wall` like the open cell `model`, short of any door.
fn open_like(build: &mut Build, wall: Pos, model: Pos) {
    build.dig(wall, Origin::CleanUp);
    if let Some(liquid) = build.level.terrain.cell(model).tile(Layer::Liquid) {
        build.put(wall, liquid, Origin::CleanUp);
    }
}

/// Removes each wall that has the same impassable liquid on both sides.
fn drown_thin_walls(build: &mut Build) -> bool {
    let terrain = &build.level.terrain;
    let lakes = terrain.having(Traits::DEEP | Traits::HAZARD);
    let between =
        lakes.select(|cell| cell.w & cell.e | cell.n & cell.s) & terrain.mask(Traits::SOLID);
    let mut changed = false;
    for wall in between.cells() {
        let liquid =
            |pos| build.level.terrain.cell(pos).tile(Layer::Liquid).filter(|_| lakes.has(pos));
        let same = |&dir: &Dir| {
            liquid(wall + dir).is_some() && liquid(wall + dir) == liquid(wall + dir.opposite())
        };
        if let Some(dir) = [Dir::East, Dir::South].into_iter().find(same) {
            open_like(build, wall, wall + dir);
            changed = true;
        }
    }
    changed
}

/// Removes one of two walls that meet only at a corner:
///
/// ```text
///   .#      ..
///   #.  ->  #.
/// ```
fn open_diagonals(build: &mut Build, rng: &mut Rng) -> bool {
    let solid = build.level.terrain.mask(Traits::SOLID);
    let checkered = solid.select(|c| (c.here ^ c.e) & (c.here ^ c.s) & !(c.here ^ c.se));
    let mut changed = false;
    for corner in checkered.cells() {
        let block = [corner, corner + Dir::East, corner + Pos::new(1, 1), corner + Dir::South];
        let is_wall = block.map(|pos| build.level.terrain.is(pos, Traits::SOLID));
        if is_wall == [true, false, true, false] || is_wall == [false, true, false, true] {
            let wall = usize::from(is_wall[1]) + 2 * rng.below(2);
            let is_plain =
                !build.level.terrain.is(block[(wall + 1) % 4], Traits::TRAP | Traits::FRAIL);
            if is_plain && is_loose(build, block[wall]) {
                open_like(build, block[wall], block[(wall + 1) % 4]);
                changed = true;
            }
        }
    }
    changed
}

/// Whether a wall is plain, and nothing depends on it.
fn is_loose(build: &Build, wall: Pos) -> bool {
    let (terrain, claims) = (&build.level.terrain, &build.claims);
    let mut zones = wall.around().into_iter().filter_map(|pos| build.level.zone_at(pos));
    if zones.next().is_some_and(|first| zones.any(|zone| zone != first)) {
        return false;
    }
    let is_needed =
        |pos: Pos| terrain.is(pos, Traits::SECRET | Traits::STAIRS) || claims.owned.has(pos);
    !terrain.is(wall, Traits::FIXTURE)
        && !claims.walls.has(wall)
        && !claims.owned.has(wall)
        && !wall.around().into_iter().any(is_needed)
}

/// Removes each door that lacks a wall on either hand, or safe ground before and behind it.
fn remove_stray_doors(build: &mut Build) {
    let terrain = &build.level.terrain;
    let is_hung = |door: Pos| {
        [Dir::East, Dir::South].into_iter().any(|through| {
            through.sides().iter().all(|&side| terrain.is(door + side, Traits::SOLID))
                && [through, through.opposite()]
                    .iter()
                    .all(|&way| !terrain.is(door + way, Traits::UNSAFE))
        })
    };
    let strays: Vec<_> = terrain
        .mask(Traits::DOOR)
        .cells()
        .filter(|&door| !is_hung(door) && !build.claims.owned.has(door))
        .collect();
    for door in strays {
        build.dig(door, Origin::CleanUp);
    }
}
