//! Doors in some openings; and, once the stairs stand, secret doors in place of some of those.

use super::chambers::Chambers;
use super::{Build, Reason};
use crate::content::Traits;
use crate::grid::{By, Pos};
use crate::level::Origin;
use crate::rng::{Rng, Seed};
use crate::rules;

pub(super) fn hang_doors(build: &mut Build, seed: Seed) -> Result<(), Reason> {
    hang(build, &mut seed.rng());
    Ok(())
}

pub(super) fn hang(build: &mut Build, rng: &mut Rng) {
    let Some(doors) = &build.profile.doors else { return };
    let terrain = &mut build.level.terrain;
    for &doorway in &build.doorways {
        if rng.chance(doors.chance.at(build.depth)) && rules::is_clear_of_doors(terrain, doorway) {
            terrain.put(doorway, &[doors.tile], Origin::Door);
        }
    }
}

/// Each door is hidden by chance, except the fewest that keep a plain way between the stairs.
pub(super) fn hide_doors(build: &mut Build, seed: Seed) -> Result<(), Reason> {
    let doors = build.profile.doors.as_ref();
    let Some(secret) = doors.and_then(|doors| doors.secret.as_ref()) else { return Ok(()) };
    let (rng, level) = (&mut seed.rng(), &build.level);
    let doors = level.terrain.mask(Traits::DOOR);
    let mut hidden = doors.filter(|_| rng.chance(secret.chance.at(build.depth)));
    let ground = rules::safe_ground(&level.terrain);
    let is_hidden = |down: &Pos| {
        let walked = (&ground - &hidden).flood_from(level.up.beside(), By::Sides);
        !walked.is_beside(*down)
    };
    if let Some(down) = level.down.filter(|down| !hidden.is_empty() && is_hidden(down)) {
        let chambers = Chambers::new(&ground, &hidden);
        chambers.tolls(level.up, |_| 1).doors_to(down).for_each(|door| hidden.remove(door));
    }
    for door in hidden.cells() {
        build.put(door, secret.tile, Origin::Door);
    }
    Ok(())
}
