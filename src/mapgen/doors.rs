//! Doors, in some of the doorways.

use super::Build;
use super::layout::Floorplan;
use crate::content::Doors;
use crate::grid::Pos;
use crate::level::{Level, Origin};
use crate::rng::{Rng, Seed};
use crate::rules;

pub(super) fn hang(build: &mut Build, seed: Seed, floorplan: &Floorplan) {
    if let Some(doors) = &build.profile.doors {
        hang_in(&mut build.level, doors, &floorplan.doorways, &mut seed.rng());
    }
}

/// Gives each doorway its chance of a door, unless another door is next to it.
pub(super) fn hang_in(level: &mut Level, doors: &Doors, doorways: &[Pos], rng: &mut Rng) {
    let chance = doors.chance.at(level.depth);
    for &doorway in doorways {
        if rng.chance(chance) && rules::is_clear_of_doors(&level.terrain, doorway) {
            level.terrain.put(doorway, &[doors.tile], Origin::Door);
        }
    }
}
