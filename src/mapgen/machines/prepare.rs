//! Preparing a site: clearing, draining, reshaping and walling it, or razing it to run a layout inside.

use super::site::Site;
use crate::content::{Id, Layer, Layout, MachineKind, Preparation, Profile, SiteKind, Traits};
use crate::grid::{Mask, Pos};
use crate::level::Origin;
use crate::mapgen::{Build, Cause, accretion, building, doors};
use crate::rng::Rng;

pub(super) fn prepare(
    build: &mut Build,
    kind: Id<MachineKind>,
    site: &mut Site,
    rng: &mut Rng,
) -> Result<(), Cause> {
    let (row, tiles, origin) = (&build.content[kind], &build.profile.tiles, Origin::Machine(kind));
    for step in &row.prepare {
        let view = build.level.terrain.view(site.cells.rect());
        let (cells, tile) = match step {
            Preparation::Clear => {
                let cluttered = view.having(Traits::COVERED | Traits::FIXTURE) & &site.cells;
                for pos in (&cluttered & &view.having(Traits::WET)).cells() {
                    let terrain = &mut build.level.terrain;
                    terrain.set(pos, terrain.cell(pos).without(build.content, Layer::Surface));
                }
                (
                    cluttered - &build.level.terrain.view(site.cells.rect()).having(Traits::WET),
                    tiles.floor,
                )
            }
            Preparation::Drain => (view.having(Traits::WET) & &site.cells, tiles.floor),
            Preparation::RoundOut => (round_out(build, site), tiles.floor),
            Preparation::Enlarge => (enlarge(build, site), tiles.floor),
            Preparation::WallIn => (walls(site) - &view.having(Traits::SOLID), tiles.wall),
            Preparation::Harden => {
                let plain = view.having(Traits::SOLID) - &view.having(Traits::FIXTURE);
                (walls(site) & &plain, row.walls.or(tiles.hard_wall).unwrap_or(tiles.wall))
            }
        };
        build.level.terrain.paint(&cells, Pos::ZERO, &[tile], origin);
    }
    if site.kind == SiteKind::Room && site.cells.count() < row.size.least() as usize {
        return Err(Cause::NoSite);
    }
    row.rebuild.map_or(Ok(()), |profile| rebuild(build, &build.content[profile], site, origin, rng))
}

/// The cells round a room, but for its entrance.
pub(super) fn walls(site: &Site) -> Mask {
    let mut walls = site.cells.with_rim() - &site.cells;
    walls.remove(site.entrance);
    walls
}

/// The rock that a room can take without touching anything outside it, or its own doorway.
fn spare_rock(build: &Build, site: &Site) -> Mask {
    let (window, view) = (site.cells.rect(), build.level.terrain.view(site.cells.rect()));
    let outside = (view.lacking(Traits::SOLID) | &view.having(Traits::SECRET)) - &site.cells;
    let mut rock = view.having(Traits::SOLID)
        - &(outside | &build.claims.owned.window(window)).with_rim()
        - &build.claims.walls.window(window);
    rock.clear_border();
    rock
}

fn round_out(build: &Build, site: &mut Site) -> Mask {
    let (rock, before) = (spare_rock(build, site), site.cells.clone());
    for _ in 0..4 {
        // A wall with the room on five sides or more juts into it.
        let jutting = site.cells.clone().smoothed(1, 5, 0) & &rock & &site.cells.widened();
        site.cells |= &jutting;
    }
    &site.cells - &before
}

fn enlarge(build: &Build, site: &mut Site) -> Mask {
    let (rock, before) = (spare_rock(build, site), site.cells.clone());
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
    site: &mut Site,
    origin: Origin,
    rng: &mut Rng,
) -> Result<(), Cause> {
    let (terrain, tiles) = (&mut build.level.terrain, &profile.tiles);
    let plain = terrain.view(site.cells.rect()).lacking(Traits::FIXTURE);
    terrain.paint(&(walls(site) & &plain | &site.cells), Pos::ZERO, &[tiles.wall], origin);
    terrain.put(site.threshold, &[tiles.floor], origin);
    let outer = std::mem::replace(&mut build.profile, profile);
    let doorways = std::mem::take(&mut build.doorways);
    let laid_out = match profile.layout {
        Layout::Accretion => {
            accretion::accrete_within(build, &site.cells, site.threshold, origin, rng);
            Ok(())
        }
        Layout::Bsp | Layout::Growth => {
            building::lay_out_within(build, &site.cells, site.threshold, origin, rng)
        }
    };
    build.doorways.retain(|doorway| doorway.steps_to(site.threshold) > 1);
    doors::hang(build, rng);
    (build.profile, build.doorways) = (outer, doorways);
    laid_out?;
    let floor = build.level.terrain.view(site.cells.rect()).lacking(Traits::SOLID) & &site.cells;
    // Less than this is a cupboard at the end of a passage.
    if floor.count() * 5 < site.cells.count() * 2 { Err(Cause::NoRoom) } else { Ok(()) }
}
