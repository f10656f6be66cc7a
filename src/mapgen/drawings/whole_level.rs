//! The layout stage of a profile that is one whole drawing or file. All that is laid here is claimed,
//! but for idle ground, so the stages that follow change nothing else.

use super::stairs::wall_up;
use crate::content::{Id, MachineKind, Traits};
use crate::grid::{By, Mask};
use crate::level::{Level, Origin, Wire};
use crate::mapgen::layout::Floorplan;
use crate::mapgen::machines::{District, MachineBuilder, Request};
use crate::mapgen::{Build, Cause, Reason};
use crate::rng::Seed;

pub(in crate::mapgen) fn lay_whole_level(
    build: &mut Build,
    seed: Seed,
) -> Result<Floorplan, Reason> {
    match build.profile.drawing {
        Some(kind) => draw(build, kind, seed)?,
        None => restore(build)?,
    }
    let level = &build.level;
    let mut ways = level.terrain.lacking(Traits::SOLID) | level.terrain.mask(Traits::MAY_OPEN);
    ways.extend(
        level.wires.iter().flat_map(Wire::cells).chain(level.one_ways.iter().map(|way| way.at)),
    );
    let sealed = !ways.flood_from([level.up], By::Sides);
    build.claims.owned |= &sealed;
    build.claims.walls |= &sealed;
    Ok(Floorplan { has_necks: true, ..Floorplan::new(Mask::new(level.size())) })
}

fn draw(build: &mut Build, kind: Id<MachineKind>, seed: Seed) -> Result<(), Reason> {
    let vault = build.page.vaults.iter().find(|vault| vault.machine == kind);
    let request =
        Request { prizes: vault.map_or(&[], |vault| &vault.prizes), ..Request::default() };
    let district = &mut District::of(build.level.size().rect());
    let no_gates = Mask::new(build.level.size());
    let outcome =
        MachineBuilder::new(build, district, &no_gates).build(kind, request, &mut seed.rng());
    outcome.map(drop).map_err(|reason| Reason::Vault(kind, reason.cause()))
}

fn restore(build: &mut Build) -> Result<(), Cause> {
    let stored = Level::of_profile(build.content, build.page.profile).map_err(|_| Cause::NoRoom)?;
    let level = &mut build.level;
    level.terrain = stored.terrain;
    level.items = stored.items;
    level.monsters = stored.monsters;
    level.machines = stored.machines;
    level.wires = stored.wires;
    level.locks = stored.locks;
    level.one_ways = stored.one_ways;
    level.sectors = stored.sectors;
    level.plot = stored.plot;
    level.up = stored.up;

    // The run says anew which branches leave from here, and what shuts the stairs.
    for stairs in stored.links.side_stairs {
        build.dig(stairs.at, Origin::Stairs);
    }
    if let Some(down) = stored.down.filter(|_| !stored.links.gates.is_empty()) {
        build.put(down, build.profile.tiles.down, Origin::Stairs);
    }
    match (build.page.down, stored.down) {
        (Some(_), None) => return Err(Cause::NoStairs),
        (Some(_), Some(down)) => build.level.down = Some(down),
        (None, Some(down)) => {
            wall_up(build, down);
        }
        (None, None) => {}
    }
    claim_all_but_idle_ground(build, build.level.machine_cells());
    Ok(())
}

/// Makes the level's claims `kept`, and all but the safe ground that nothing stands on or is wired to.
/// That is left for loot, falls and other machines.
pub(in crate::mapgen) fn claim_all_but_idle_ground(build: &mut Build, mut kept: Mask) {
    let level = &build.level;
    let mut in_use = kept.like(level.wires.iter().flat_map(Wire::cells));
    in_use.extend(
        level.items.iter().map(|item| item.at).chain(level.monsters.iter().map(|it| it.at)),
    );
    kept |= &(level.terrain.having(Traits::UNSAFE | Traits::DOOR) | &in_use);
    build.claims.footing = (in_use & level.terrain.mask(Traits::SOLID)).widened() - &kept;
    build.claims.walls = kept.clone();
    build.claims.owned = kept;
}
