//! Lakes: blobs that may drown floor, but must not part what stays dry.

use super::layout::Floorplan;
use super::{Build, Event, shapes};
use crate::content::{CellClass, Id, Lake, Lakes, Traits};
use crate::grid::{Land, Mask, Pos, Rect, Size, Stencil};
use crate::level::Origin;
use crate::rng::{Rng, Seed};
use crate::rules;
use std::collections::BTreeMap;

pub(super) fn fill(build: &mut Build, seed: Seed, floorplan: &Floorplan) {
    let Some(lakes) = &build.profile.lakes else { return };
    if build.repertoire.lakes.is_empty() {
        return;
    }
    let blobs = place_blobs(build, lakes, &floorplan.secret_rooms, &mut seed.rng());
    let liquids = choose_liquids(build, lakes, &blobs, &mut seed.named("liquids").rng());
    for (&lake, cells) in &liquids {
        for blob in &blobs {
            if blob.lies_in(cells) {
                build.tell(Event::Placed(Origin::Lake(lake)));
            }
        }
    }
    for (&lake, cells) in &liquids {
        let tiles = [build.profile.tiles.floor, build.content[lake].tile];
        build.level.terrain.paint(cells, Pos::ZERO, &tiles, Origin::Lake(lake));
    }
    for (lake, cells) in liquids {
        add_wreath(build, lake, cells);
    }
}

/// A blob that has found a place.
struct Blob {
    shape: Mask,
    corner: Pos,
}

impl Blob {
    /// A blob is connected, so any one of its cells tells.
    fn lies_in(&self, lakes: &Mask) -> bool {
        self.shape.first().is_some_and(|pos| lakes.has(pos + self.corner))
    }
}

fn place_blobs(build: &mut Build, lakes: &Lakes, secret_rooms: &Mask, rng: &mut Rng) -> Vec<Blob> {
    let depth = build.depth;
    let inside = build.bounds().grown(-1);
    let stair_shore = lakes.stair_shore.at(depth);
    let mut land = Land::new(rules::open_ground(&build.level.terrain));
    // Secret rooms stay dry, and stay secret. The rock of drawings stays whole.
    let kept = secret_rooms | &build.claims.walls;
    let allowed = (!kept.is_empty()).then(|| !kept.widened());
    let count = lakes.blobs.at(depth);
    let mut blobs = Vec::new();
    for nth in 0..count {
        let grid = grid_of(lakes, nth, count).within(inside.size());
        for _ in 0..build.scale.count(1, rng) {
            let shape = shapes::blob(&lakes.automaton, depth, grid, rng);
            let Some(shape) = shape.trimmed() else { continue };
            let stencil = Stencil::new(&shape);
            let may_lie_at = |&corner: &Pos| {
                let drowns = |spot: Pos| shape.meets_rect(Rect::around(spot - corner, stair_shore));
                !build.level.stairs().any(drowns)
                    && allowed.as_ref().is_none_or(|allowed| allowed.holds(&shape, corner))
            };
            let corners = (0..lakes.tries.at(depth)).map(|_| inside.pick_corner(shape.size(), rng));
            let place = corners.filter(may_lie_at).find(|&corner| land.take(&stencil, corner));
            match place {
                Some(corner) => blobs.push(Blob { shape, corner }),
                None => build.tell(Event::LakeRejected),
            }
        }
    }
    blobs
}

/// The grid of the `nth` of `count` blobs. They shrink evenly from the largest to the smallest.
fn grid_of(lakes: &Lakes, nth: i32, count: i32) -> Size {
    let side = |large: i32, small: i32| large + (small - large) * nth / (count - 1).max(1);
    let Lakes { largest, smallest, .. } = lakes;
    Size::new(side(largest.width, smallest.width), side(largest.height, smallest.height))
}

/// The cells of each liquid. Blobs that meet, or nearly do, share one.
fn choose_liquids(
    build: &Build,
    lakes: &Lakes,
    blobs: &[Blob],
    rng: &mut Rng,
) -> BTreeMap<Id<Lake>, Mask> {
    let mut all = Mask::new(build.level.size());
    for blob in blobs {
        all.stamp(&blob.shape, blob.corner);
    }
    let mut basins = all.clone();
    for _ in 0..lakes.share_within.at(build.depth) / 2 {
        basins = basins.with_rim();
    }
    let falls = |lake: &Lake| build.content[lake.tile].traits.contains(Traits::FALLS);
    let weights = build.repertoire.lakes.iter().copied();
    let weights = weights.filter(|&(id, _)| !(build.is_last_depth() && falls(&build.content[id])));
    let mut liquids = basins.group_parts(|| rng.weighted(weights.clone()));
    for cells in liquids.values_mut() {
        *cells &= &all;
    }
    liquids
}

fn add_wreath(build: &mut Build, lake: Id<Lake>, cells: Mask) {
    let Some(wreath) = &build.content[lake].wreath else { return };
    let terrain = &mut build.level.terrain;
    let mut band = cells;
    for step in 0..wreath.width.at(build.depth) {
        // Growing by sides and by corners in turn keeps the band round.
        band = if step % 2 == 0 { band.widened() } else { band.with_rim() };
        band -= terrain.mask(Traits::SOLID);
    }
    let shore = band & &rules::cells_of_class(&*terrain, CellClass::Floor);
    terrain.paint(&shore, Pos::ZERO, &[wreath.tile], Origin::Lake(lake));
}
