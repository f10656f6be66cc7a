//! How a spread runs outward from one cell.

use super::is_site;
use crate::content::Spread;
use crate::grid::{Mask, Pos, Rect};
use crate::level::Terrain;
use crate::rng::Rng;

/// Rolls the cells that a spread covers from `start`, keeping to those that are `allowed`. They are
/// connected, and come as a shape with the place of its top left corner.
pub(crate) fn pour(
    terrain: &Terrain,
    spread: &Spread,
    depth: u8,
    start: Pos,
    allowed: impl Fn(Pos) -> bool,
    rng: &mut Rng,
) -> Option<(Mask, Pos)> {
    let (chance, falloff) = (spread.chance.at(depth), spread.falloff.at(depth));
    let reach = Rect::around(start, (chance + falloff - 1) / falloff).within(terrain.interior());
    let admits = |pos| {
        let traits = terrain.traits(pos);
        spread.over.iter().any(|&site| is_site(traits, site)) && allowed(pos)
    };
    if !reach.contains(start) || !admits(start) {
        return None;
    }
    Some((Mask::seep(reach, start, [chance, falloff], admits, rng), reach.min))
}
