//! Secret doors: each door is hidden by chance, except the fewest that keep a plain way between the
//! stairs.

use super::Build;
use super::chambers::Chambers;
use crate::content::Traits;
use crate::grid::{By, Mask};
use crate::level::{Level, Origin};
use crate::rng::Seed;
use crate::rules;

pub(super) fn hide(build: &mut Build, seed: Seed) {
    let Some(secret) = build.profile.secret_doors() else { return };
    let rng = &mut seed.rng();
    let chance = secret.chance.at(build.depth);
    let doors = build.level.terrain.mask(Traits::DOOR);
    let mut hidden = doors.filter(|door| !build.claims.owned.has(door) && rng.chance(chance));
    if !hidden.is_empty() {
        spare_the_way_down(&build.level, &mut hidden);
    }
    for door in hidden.cells() {
        build.put(door, secret.tile, Origin::Door);
    }
}

fn spare_the_way_down(level: &Level, hidden: &mut Mask) {
    let Some(down) = level.down else { return };
    let ground = rules::safe_ground(&level.terrain);
    let walked = (&ground - hidden).flood_from(level.up.beside(), By::Sides);
    if walked.is_beside(down) {
        return;
    }
    let chambers = Chambers::new(&ground, hidden);
    let routes = chambers.routes_from(level.up, |_| 1);
    for door in chambers.doors_on_route(&routes, down) {
        hidden.remove(door);
    }
}
