//! Digging a room for a machine that has found no dead end.

use super::site::Site;
use crate::content::{CellClass, SiteKind, Traits};
use crate::grid::{Dir, Mask, Picker, Pos, Rect, Size, Stencil};
use crate::level::Origin;
use crate::mapgen::{Build, Cause};
use crate::rng::Rng;
use crate::rules;

/// How many places are tried.
const TRIES: usize = 60;

/// Builds a walled room over whatever is there, wherever that parts nothing and it can have a door.
pub(super) fn dig(
    build: &mut Build,
    origin: Origin,
    off_limits: &Mask,
    size: usize,
    rng: &mut Rng,
) -> Result<Site, Cause> {
    let percent = build.profile.machines.dug_height.roll(build.depth, rng) as usize;
    let height = (percent * size / 100).isqrt().max(2);
    let floor_size = Size::new(size.div_ceil(height) as i32, height as i32);
    let block = !Mask::new(floor_size.rect().grown(1).size());
    let mut place = best_place(build, &block, off_limits, rng).ok_or(Cause::NoRoom)?;
    let (threshold, out) = rng.take(&mut place.doors).ok_or(Cause::NoRoom)?;

    let mut cells = off_limits.like([]);
    cells.insert_rect(place.walls.grown(-1));
    let tiles = &build.profile.tiles;
    build.level.terrain.paint(&block, place.walls.min, &[tiles.wall], origin);
    build.level.terrain.paint(&cells, Pos::ZERO, &[tiles.floor], origin);
    build.dig(threshold + out, origin);
    Ok(Site {
        kind: SiteKind::Room,
        cells,
        entrance: threshold + out,
        threshold,
        size,
        drawn: None,
    })
}

/// Where a room could be dug.
struct Placement {
    /// Its floor and its walls.
    walls: Rect,
    /// Each cell of its floor that could have a door beside it, and on which side.
    doors: Vec<(Pos, Dir)>,
    /// How many cells of safe ground it would cover.
    buried: usize,
}

/// Of a few places for a block, the one that buries the least floor.
fn best_place(build: &Build, block: &Mask, off_limits: &Mask, rng: &mut Rng) -> Option<Placement> {
    let window = off_limits.rect();
    let view = build.level.terrain.view(window);
    let stencil = Stencil::new(block);
    let safe = rules::safe_ground(view);
    let allowed = !(view.having(Traits::THRESHOLD).with_rim() | off_limits);
    let doorsteps = rules::cells_of_class(view, CellClass::Floor) - off_limits;
    let placement_at = |corner: Pos| {
        let walls = Rect::new(corner, block.size());
        if !allowed.holds_rect(walls) || !stencil.spares(&safe.crop(stencil.window(corner))) {
            return None;
        }
        let doors = doors(walls.grown(-1), &doorsteps);
        if doors.is_empty() {
            return None;
        }
        Some(Placement { walls, doors, buried: safe.crop(walls).count() })
    };
    let choices = build.profile.machines.dig_choices.at(build.depth) as usize;
    let mut steps = Picker::new(doorsteps.clone());
    let corners =
        (0..TRIES).filter_map(|_| Some(corner_beside(steps.pick(rng)?, block.size(), rng)));
    corners.filter_map(placement_at).take(choices).min_by_key(|place| place.buried)
}

/// The corner of a block that has a cell against the outside of one of its walls.
fn corner_beside(cell: Pos, size: Size, rng: &mut Rng) -> Pos {
    let out = Dir::ALL[rng.below(Dir::ALL.len())];
    let inside = size.rect().grown(-1).edge(out).pick(rng);
    cell - (inside + out * 2)
}

/// The cells at the edge of a floor that have one of some doorsteps just beyond the wall.
fn doors(floor: Rect, doorsteps: &Mask) -> Vec<(Pos, Dir)> {
    let mut doors = Vec::new();
    for out in Dir::ALL {
        let cells = floor.edge(out).cells().filter(|&pos| doorsteps.has(pos + out * 2));
        doors.extend(cells.map(|pos| (pos, out)));
    }
    doors
}
