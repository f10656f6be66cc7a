//! What can be seen from a cell, and how light falls.

use crate::content::{Content, Light, Traits};
use crate::grid::{Mask, Pos, Rect, cast_sight};
use crate::level::Terrain;

/// The cells in view of `eye`, within `radius`, as a mask of the whole map. Sight is symmetric.
pub fn view(terrain: &Terrain, eye: Pos, radius: i32) -> Mask {
    let mut seen = Mask::new(terrain.size());
    cast_sight(terrain.mask(Traits::OPAQUE), eye, radius, |pos| seen.insert(pos));
    seen
}

/// As [`view`], as a window round what is seen, so that its cost does not grow with the map.
pub fn view_window(terrain: &Terrain, eye: Pos, radius: i32) -> Mask {
    let mut seen = Vec::with_capacity(256);
    cast_sight(terrain.mask(Traits::OPAQUE), eye, radius, |pos| seen.push(pos));
    let bounds = Rect::bounding(seen.iter().copied()).unwrap_or(Rect::around(eye, 0));
    let mut view = Mask::over(bounds.within(terrain.size().rect()));
    view.extend(seen);
    view
}

/// Calls `add` once for each cell that a light at `source` reaches, with the red, green and blue
/// that it gets.
pub fn light(terrain: &Terrain, source: Pos, light: Light, mut add: impl FnMut(Pos, [i32; 3])) {
    let radius = light.radius.0;
    let corner = source - Pos::new(radius, radius);
    let mut lit = Mask::new(Rect::around(source, radius).size());
    shine(terrain, source, light, |pos| lit.insert(pos - corner));
    // Distances are in sixteenths of a cell, and the light fades with the square of what is left.
    let edge = (radius + 1) * 16;
    for pos in lit.cells().map(|pos| pos + corner) {
        let left = edge - (pos.distance_squared(source) * 256).isqrt();
        add(pos, light.color.0.map(|full| i32::from(full) * left * left / (edge * edge)));
    }
}

/// Calls `visit` for each cell that a light at `source` reaches, and for some of them twice.
pub fn shine(terrain: &Terrain, source: Pos, light: Light, visit: impl FnMut(Pos)) {
    cast_sight(terrain.mask(Traits::OPAQUE), source, light.radius.0, visit);
}

/// How far the brightest tile shines.
pub fn reach_of_lamps(content: &Content) -> i32 {
    content.tiles.iter().filter_map(|(_, tile)| Some(tile.light?.radius.0)).max().unwrap_or(0)
}

/// The tiles that give light which may fall in `window`, each with its cell.
pub fn lamps(terrain: &Terrain, window: Rect) -> impl Iterator<Item = (Pos, Light)> {
    let content = terrain.content();
    let cells = window.grown(reach_of_lamps(content)).within(terrain.size().rect()).cells();
    cells.flat_map(move |pos| {
        terrain.cell(pos).tiles().filter_map(move |tile| Some((pos, content[tile].light?)))
    })
}

/// The cells that could ever be seen: all but the rock behind the walls.
pub fn exposed(terrain: &Terrain) -> Mask {
    (!(terrain.mask(Traits::SOLID) & terrain.mask(Traits::OPAQUE))).with_rim()
}

/// Whether a blow can pass from one cell to another: they touch, and not round a solid corner.
pub fn can_reach(terrain: &Terrain, from: Pos, to: Pos) -> bool {
    let corners = [Pos::new(from.x, to.y), Pos::new(to.x, from.y)];
    let is_straight = from.x == to.x || from.y == to.y;
    from.steps_to(to) == 1
        && (is_straight || !corners.into_iter().any(|pos| terrain.is(pos, Traits::SOLID)))
}

/// The cells of a straight line toward `target`, for at most `range` steps. It ends with the first
/// that stops a missile: something solid, a shut door, or stairs.
pub fn line(terrain: &Terrain, from: Pos, target: Pos, range: i32) -> impl Iterator<Item = Pos> {
    let way = target - from;
    let steps = from.steps_to(target);
    // The part of `full` that is covered by some step, rounded to the nearest cell.
    let along = move |full: i32, step: i32| (2 * full * step + steps * full.signum()) / (2 * steps);
    let mut last = from;
    let mut is_stopped = false;
    (1..=steps.min(range)).map_while(move |step| {
        if is_stopped {
            return None;
        }
        let next = from + Pos::new(along(way.x, step), along(way.y, step));
        let is_pinched = terrain.is(Pos::new(last.x, next.y), Traits::SOLID)
            && terrain.is(Pos::new(next.x, last.y), Traits::SOLID);
        is_stopped = terrain.is(next, Traits::STOPS_MISSILES);
        last = next;
        (is_stopped || !is_pinched).then_some(next)
    })
}

/// Whether an item that the player throws at `target` gets there, with no creature in the way.
pub fn has_clear_throw(terrain: &Terrain, from: Pos, target: Pos) -> bool {
    line(terrain, from, target, terrain.content().player.throw_range.0).last() == Some(target)
}
