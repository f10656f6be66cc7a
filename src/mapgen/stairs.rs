//! Stairs: each in a recess as near its planned spot as it can get, by a short passage if need be.
//! The recess is in a wall, and never in a pillar.
//!
//! ```text
//!   ###         ######
//!   #>.         #>....
//!   ###         ######
//!   a recess    and one with a passage of three
//! ```

use super::drawings::Stairs;
use super::layout::Floorplan;
use super::{Build, Cause, Event, Reason};
use crate::content::{CellClass, Id, Tile, Traits};
use crate::grid::{Dir, Mask, Pos, Rect};
use crate::level::{Origin, Terrain};
use crate::rules;

/// An exit gate needs a cell of passage to stand in, and one behind it to arrive on.
const GATED_PASSAGE: i32 = 2;
/// Rock that ends within this many cells of a recess on every side is no wall.
const LARGEST_PILLAR: i32 = 7;

/// Gives the cell where the passage to the down stairs begins, if an exit gate is to stand there.
pub(super) fn place(build: &mut Build, floorplan: &Floorplan) -> Result<Option<Pos>, Reason> {
    if build.profile.is_whole_level() {
        return Ok(None);
    }
    let tiles = &build.profile.tiles;
    let spot = build.drawings.spot_for(Stairs::UP).unwrap_or(build.page.up);
    let up = nearest_recess(build, spot, 0, &floorplan.secret_rooms)?;
    up.dig(build, tiles.up);
    build.level.up = up.at;

    let Some(spot) = build.page.down else { return Ok(None) };
    let by_a_drawing = build.drawings.spot_for(Stairs::DOWN);
    let spot = by_a_drawing.unwrap_or(spot);
    let has_gate = build.profile.wants_exit_switch() && by_a_drawing.is_none();
    let shortest = if has_gate { GATED_PASSAGE } else { 0 };
    let down = nearest_recess(build, spot, shortest, &floorplan.secret_rooms)?;
    down.dig(build, tiles.down);
    build.level.down = Some(down.at);
    Ok(has_gate.then_some(down.at + down.facing * down.passage))
}

/// The recess nearest to a spot, with a passage of at least `shortest` cells.
fn nearest_recess(
    build: &Build,
    spot: Pos,
    shortest: i32,
    secret_rooms: &Mask,
) -> Result<Recess, Cause> {
    let terrain = &build.level.terrain;
    let longest = build.profile.stairs.passage.at(build.depth).max(shortest);
    let is_allowed = |recess: &Recess| {
        let line = Rect::spanning(recess.at, recess.at + recess.facing * (recess.passage + 1));
        recess.passage >= shortest
            && line.cells().all(|pos| !secret_rooms.has(pos) && !build.claims.walls.has(pos))
            && is_in_a_wall(terrain, recess.at)
    };
    let cost = |recess: &Recess| (recess.at.distance_squared(spot), recess.passage);
    // Only a cell with rock on both hands and all along its back is worth a look.
    let solid = terrain.mask(Traits::SOLID);
    let backed = solid.select(|cell| {
        let north_or_south = cell.nw & cell.n & cell.ne | cell.sw & cell.s & cell.se;
        let west_or_east = cell.nw & cell.w & cell.sw | cell.ne & cell.e & cell.se;
        cell.here & (cell.w & cell.e & north_or_south | cell.n & cell.s & west_or_east)
    });
    for radius in 0..terrain.size().width.max(terrain.size().height) {
        let mut best: Option<Recess> = None;
        for at in Rect::ring(spot, radius).filter(|&pos| backed.has(pos) && is_rock(terrain, pos)) {
            for facing in Dir::ALL {
                if let Some(recess) = Recess::at(terrain, at, facing, longest)
                    && best.as_ref().is_none_or(|best| cost(&recess) < cost(best))
                    && is_allowed(&recess)
                {
                    best = Some(recess);
                }
            }
        }
        if let Some(best) = best {
            return Ok(best);
        }
    }
    Err(Cause::NoSite)
}

pub(super) struct Recess {
    at: Pos,
    facing: Dir,
    /// How many cells are dug between it and the floor.
    passage: i32,
}

impl Recess {
    /// A recess in a cell, if a passage of at most `longest` leads from it to safe ground.
    pub fn at(terrain: &Terrain, at: Pos, facing: Dir, longest: i32) -> Option<Recess> {
        let solid = terrain.mask(Traits::SOLID);
        let [left, right] = facing.sides();
        let is_walled = |pos: Pos| solid.has(pos + left) && solid.has(pos + right);
        let back = at + facing.opposite();
        if !(solid.has(back) && is_walled(back)) {
            return None;
        }
        // Most lines never leave the rock, so their ends are looked for first.
        let to_floor = (1..=longest + 1).find(|&steps| !solid.has(at + facing * steps))?;
        let mut line = (0..to_floor).map(|steps| at + facing * steps);
        let is_sound = !terrain.is(at + facing * to_floor, Traits::UNSAFE | Traits::FIXTURE)
            && line.all(|pos| is_rock(terrain, pos) && is_walled(pos));
        is_sound.then_some(Recess { at, facing, passage: to_floor - 1 })
    }

    fn dig(&self, build: &mut Build, stairs: Id<Tile>) {
        for steps in 1..=self.passage {
            build.dig(self.at + self.facing * steps, Origin::Stairs);
        }
        build.put(self.at, stairs, Origin::Stairs);
        build.tell(Event::Placed(Origin::Stairs));
    }
}

/// Whether a cell's rock is part of a wall that runs on, and not a pillar that could be walked round.
fn is_in_a_wall(terrain: &Terrain, at: Pos) -> bool {
    let is_solid = |pos| terrain.is(pos, Traits::SOLID);
    let runs_on = |way: Dir| (1..=LARGEST_PILLAR).all(|steps| is_solid(at + way * steps));
    if Dir::ALL.into_iter().any(runs_on) {
        return true;
    }
    let near = Rect::around(at, LARGEST_PILLAR).within(terrain.size().rect());
    let mut rock = terrain.mask(Traits::SOLID).crop(near).flood(at - near.min);
    let count = rock.count();
    rock.clear_border();
    rock.count() < count
}

fn is_rock(terrain: &Terrain, pos: Pos) -> bool {
    terrain.interior().contains(pos) && rules::is_of_class(terrain.traits(pos), CellClass::Wall)
}
