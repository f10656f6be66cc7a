//! How a spread runs outward from one cell.

use super::is_of_class;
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
    let chance = spread.chance.at(depth);
    let falloff = spread.falloff.at(depth);
    let reach = Rect::around(start, (chance + falloff - 1) / falloff).within(terrain.interior());
    let admits = |pos| {
        let traits = terrain.traits(pos);
        spread.over.iter().any(|&class| is_of_class(traits, class)) && allowed(pos)
    };
    if !reach.contains(start) || !admits(start) {
        return None;
    }
    Some((Mask::grow_patch(reach, start, [chance, falloff], admits, rng), reach.min))
}

/// As [`pour`]; but from a wall or an altar, it runs out onto the floor beside it.
pub(crate) fn pour_near(
    terrain: &Terrain,
    spread: &Spread,
    depth: u8,
    source: Pos,
    allowed: impl Fn(Pos) -> bool,
    rng: &mut Rng,
) -> Option<(Mask, Pos)> {
    let mut starts = [source].into_iter().chain(source.beside());
    starts.find_map(|start| pour(terrain, spread, depth, start, &allowed, rng))
}
