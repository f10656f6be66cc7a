//! Preparing a site: clearing, draining, reshaping and walling it, or razing it to run a layout inside.

use super::site::Site;
use crate::content::{Id, Layer, MachineKind, Preparation, Profile, SiteKind, Traits};
use crate::grid::{Mask, Pos};
use crate::level::Origin;
use crate::mapgen::layout::{self, Area};
use crate::mapgen::{Build, Cause, doors};
use crate::rng::Rng;

pub(super) fn prepare(
    build: &mut Build,
    kind: Id<MachineKind>,
    site: &mut Site,
    rng: &mut Rng,
) -> Result<(), Cause> {
    let row = &build.content[kind];
    let tiles = &build.profile.tiles;
    let origin = Origin::Machine(kind);
    for step in &row.prepare {
        let view = build.level.terrain.view(site.cells.rect());
        let (cells, tile) = match step {
            Preparation::Clear => (clear_liquids(build, site), tiles.floor),
            Preparation::Drain => (view.having(Traits::WET) & &site.cells, tiles.floor),
            Preparation::RoundOut => (round_out(build, site), tiles.floor),
            Preparation::Enlarge => (enlarge(build, site), tiles.floor),
            Preparation::WallIn => {
                let may_open = view.having(Traits::MAY_OPEN) - &view.having(Traits::SECRET);
                (site.walls() - &(view.having(Traits::SOLID) - &may_open), tiles.wall)
            }
            Preparation::Harden => {
                let plain = view.having(Traits::SOLID) - &view.having(Traits::FIXTURE);
                (site.walls() & &plain, row.walls.or(tiles.hard_wall).unwrap_or(tiles.wall))
            }
        };
        build.level.terrain.paint(&cells, Pos::ZERO, &[tile], origin);
    }
    if site.kind == SiteKind::Room && site.cells.count() < row.size.least() as usize {
        return Err(Cause::NoSite);
    }
    match row.rebuild {
        Some(profile) => rebuild(build, &build.content[profile], site, origin, rng),
        None => Ok(()),
    }
}

/// Takes away what lies on the site's liquids. Gives the dry cells that have something on them.
fn clear_liquids(build: &mut Build, site: &Site) -> Mask {
    let window = site.cells.rect();
    let terrain = &mut build.level.terrain;
    let cluttered = terrain.view(window).having(Traits::COVERED | Traits::FIXTURE) & &site.cells;
    for pos in (&cluttered & &terrain.view(window).having(Traits::WET)).cells() {
        terrain.set(pos, terrain.cell(pos).without(build.content, Layer::Surface));
    }
    cluttered - &terrain.view(window).having(Traits::WET)
}

/// The rock that a room can take without touching anything outside it, or its own doorway.
fn spare_rock(build: &Build, site: &Site) -> Mask {
    let window = site.cells.rect();
    let view = build.level.terrain.view(window);
    let outside = (view.lacking(Traits::SOLID) | &view.having(Traits::MAY_OPEN)) - &site.cells;
    let mut rock = view.having(Traits::SOLID)
        - &(outside | &build.claims.owned.window(window)).with_rim()
        - &build.claims.walls.window(window);
    rock.clear_border();
    rock
}

/// Adds to a room the walls that jut into it, and gives those.
fn round_out(build: &Build, site: &mut Site) -> Mask {
    let siting = &build.profile.machines;
    let rock = spare_rock(build, site);
    let before = site.cells.clone();
    for _ in 0..siting.rounding.at(build.depth) {
        let hemmed_in = site.cells.clone().smoothed(1, siting.jutting.at(build.depth), 0);
        let jutting = hemmed_in & &rock & &site.cells.widened();
        site.cells |= &jutting;
    }
    &site.cells - &before
}

/// Adds rock to a room until it has the size that it was meant to, and gives that rock.
fn enlarge(build: &Build, site: &mut Site) -> Mask {
    let rock = spare_rock(build, site);
    let before = site.cells.clone();
    for wave in rock.waves(&site.cells.widened()) {
        if site.cells.count() >= site.size {
            break;
        }
        site.cells |= &wave;
    }
    &site.cells - &before
}

/// Fills the site with rock, and lays out another profile's rooms in it from the entrance.
fn rebuild<'a>(
    build: &mut Build<'a>,
    profile: &'a Profile,
    site: &Site,
    origin: Origin,
    rng: &mut Rng,
) -> Result<(), Cause> {
    let window = site.cells.rect();
    let terrain = &mut build.level.terrain;
    let plain = terrain.view(window).lacking(Traits::FIXTURE);
    terrain.paint(&(site.walls() & &plain | &site.cells), Pos::ZERO, &[profile.tiles.wall], origin);
    terrain.put(site.threshold, &[profile.tiles.floor], origin);

    let area = Area::Site { cells: &site.cells, start: site.threshold, origin };
    let mut floorplan = layout::lay_out(build, profile, area, rng);
    if let Some(doors) = &profile.doors {
        floorplan.doorways.retain(|doorway| doorway.steps_to(site.threshold) > 1);
        doors::hang_in(&mut build.level, doors, &floorplan.doorways, rng);
    }
    // Too little floor is a cupboard at the end of a passage.
    let least_percent = build.profile.machines.rebuilt_floor.at(build.depth) as usize;
    let floor = build.level.terrain.view(window).lacking(Traits::SOLID) & &site.cells;
    if floorplan.rooms.is_empty() || floor.count() * 100 < site.cells.count() * least_percent {
        return Err(Cause::NoRoom);
    }
    Ok(())
}
