//! Lakes: blobs that may drown floor, but must not part what stays dry.

use super::{Build, Event, Reason, shapes};
use crate::content::{CellClass, Id, Lake, Lakes, Traits, Weighted};
use crate::grid::{Land, Mask, Pos, Rect, Size, Stencil};
use crate::level::Origin;
use crate::rng::{Rng, Seed};
use crate::rules;
use std::collections::BTreeMap;

/// Lakes keep this far from the planned stair spots.
const STAIR_SHORE: i32 = 1;

pub(super) fn fill_lakes(build: &mut Build, seed: Seed) -> Result<(), Reason> {
    let Some(lakes) = &build.profile.lakes else { return Ok(()) };
    let blobs = place_blobs(build, lakes, &mut seed.rng());
    let filled = choose_liquids(build, lakes, &blobs, &mut seed.named("liquids").rng());
    for (&lake, cells) in &filled {
        let tiles = [build.profile.tiles.floor, build.content[lake].tile];
        build.level.terrain.paint(cells, Pos::ZERO, &tiles, Origin::Lake(lake));
    }
    for (lake, cells) in filled {
        add_wreath(build, lake, cells);
    }
    Ok(())
}

/// Each blob that found a place, with the place of its corner.
fn place_blobs(build: &mut Build, lakes: &Lakes, rng: &mut Rng) -> Vec<(Mask, Pos)> {
    let (inside, depth, level) = (build.level.terrain.interior(), build.depth, &build.level);
    let mut land = Land::new(rules::open_ground(&level.terrain));
    // Secret rooms stay dry, and stay secret.
    let dry = (!build.secret_rooms.is_empty()).then(|| !build.secret_rooms.with_rim().widened());
    let spots: Vec<_> = level.stairs().collect();
    let (count, mut placed) = (lakes.blobs.at(depth), Vec::new());
    for nth in 0..count {
        let side = |large: i32, small: i32| large + (small - large) * nth / (count - 1).max(1);
        let Lakes { largest, smallest, .. } = lakes;
        let grid =
            Size::new(side(largest.width, smallest.width), side(largest.height, smallest.height));
        for _ in 0..build.scale.count(1, rng) {
            let blob = shapes::blob(&lakes.automaton, depth, grid.within(inside.size()), rng);
            let Some(blob) = blob.trimmed() else { continue };
            let stencil = Stencil::new(&blob);
            let mut places =
                (0..lakes.tries.at(depth)).map(|_| inside.pick_corner(blob.size(), rng));
            let covers = |spot: Pos| blob.meets_rect(Rect::around(spot, STAIR_SHORE));
            match places.find(|&at| {
                !spots.iter().any(|&spot| covers(spot - at))
                    && dry.as_ref().is_none_or(|dry| dry.holds(&blob, at))
                    && land.take(&stencil, at)
            }) {
                Some(at) => placed.push((blob, at)),
                None => build.tell(Event::LakeRejected),
            }
        }
    }
    placed
}

/// The cells of each liquid. Blobs that meet, or nearly do, share one.
fn choose_liquids(
    build: &mut Build,
    lakes: &Lakes,
    blobs: &[(Mask, Pos)],
    rng: &mut Rng,
) -> BTreeMap<Id<Lake>, Mask> {
    let size = build.level.size();
    let mut all = Mask::new(size);
    blobs.iter().for_each(|(blob, at)| all.stamp(blob, *at));
    let reach = lakes.share_within.at(build.depth) / 2;
    let basins = (0..reach).fold(all.clone(), |all, _| all.with_rim());
    // Nothing falls from the last depth.
    let (content, is_last) = (build.content, build.level.down.is_none());
    let lakes = content
        .lakes
        .iter()
        .filter(|(_, lake)| !(is_last && content[lake.tile].traits.contains(Traits::FALLS)));
    let mut filled = basins
        .deal(|| rng.weighted(lakes.clone().map(|(id, lake)| (id, lake.weight_at(build.depth)))));
    for (&lake, cells) in &mut filled {
        *cells &= &all;
        let own =
            blobs.iter().filter(|(blob, at)| blob.first().is_some_and(|pos| cells.has(pos + *at)));
        own.for_each(|_| build.placed(Origin::Lake(lake)));
    }
    filled
}

fn add_wreath(build: &mut Build, lake: Id<Lake>, cells: Mask) {
    let Some(wreath) = &build.content[lake].wreath else { return };
    let terrain = &mut build.level.terrain;
    // Growing by sides and by corners in turn keeps the band round.
    let band = (0..wreath.width.at(build.depth)).fold(cells, |band, step| {
        (if step % 2 == 0 { band.widened() } else { band.with_rim() }) - terrain.mask(Traits::SOLID)
    });
    let shore = band & &rules::cells_of_class(&*terrain, CellClass::Floor);
    terrain.paint(&shore, Pos::ZERO, &[wreath.tile], Origin::Lake(lake));
}
