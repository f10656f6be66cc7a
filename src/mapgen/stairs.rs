//! Stairs: each in a recess as near its planned spot as it can get, by a short passage if need be.
//!
//! ```text
//!   ###         ######
//!   #>.         #>....
//!   ###         ######
//!   a recess    and one with a passage of three
//! ```

use super::{Build, Cause, Reason};
use crate::content::{CellClass, Id, Tile, Traits};
use crate::grid::{Dir, Pos, Rect};
use crate::level::{Origin, Terrain};
use crate::rng::Seed;

pub(super) fn place_stairs(build: &mut Build, _: Seed) -> Result<(), Reason> {
    let (tiles, page) = (&build.profile.tiles, build.page);
    build.level.up = place(build, page.up, tiles.up, 0)?.at;
    if let Some(spot) = page.down {
        // An exit gate needs a cell of its own, and one behind it to arrive on.
        let has_gate = build.profile.wants_exit_switch();
        let Recess { at, facing, passage } =
            place(build, spot, tiles.down, if has_gate { 2 } else { 0 })?;
        build.level.down = Some(at);
        build.exit_passage = has_gate.then_some(at + facing * passage);
    }
    Ok(())
}

struct Recess {
    at: Pos,
    facing: Dir,
    passage: i32,
}

fn place(build: &mut Build, spot: Pos, stairs: Id<Tile>, shortest: i32) -> Result<Recess, Cause> {
    let (terrain, longest) =
        (&build.level.terrain, build.profile.stairs.passage.at(build.depth).max(shortest));
    let is_allowed = |recess: &Recess| {
        let line = Rect::spanning(recess.at, recess.at + recess.facing * (recess.passage + 1));
        recess.passage >= shortest
            && line.cells().all(|pos| !build.secret_rooms.has(pos) && !build.claims.walls.has(pos))
    };
    let best_at = |radius| {
        let mut best: Option<Recess> = None;
        let merit = |recess: &Recess| (recess.at.distance_squared(spot), recess.passage);
        for at in Rect::ring(spot, radius).filter(|&pos| is_rock(terrain, pos)) {
            for facing in Dir::ALL {
                let is_better =
                    |new: &Recess| best.as_ref().is_none_or(|old| merit(new) < merit(old));
                if let Some(new) =
                    recess(terrain, at, facing, longest).filter(is_better).filter(is_allowed)
                {
                    best = Some(new);
                }
            }
        }
        best
    };
    let furthest = terrain.size().width.max(terrain.size().height);
    let Recess { at, facing, passage } = (0..furthest).find_map(best_at).ok_or(Cause::NoSite)?;
    (1..=passage).for_each(|steps| build.dig(at + facing * steps, Origin::Stairs));
    build.put(at, stairs, Origin::Stairs);
    build.placed(Origin::Stairs);
    Ok(Recess { at, facing, passage })
}

fn is_rock(terrain: &Terrain, pos: Pos) -> bool {
    terrain.interior().contains(pos)
        && crate::rules::is_of_class(terrain.traits(pos), CellClass::Wall)
}

fn recess(terrain: &Terrain, at: Pos, facing: Dir, longest: i32) -> Option<Recess> {
    let (solid, [left, right]) = (terrain.mask(Traits::SOLID), facing.sides());
    // Most lines never leave the rock, so their ends are looked for first.
    let dug = (1..=longest + 1).find(|&steps| !solid.has(at + facing * steps))?;
    let is_walled = |pos: Pos| solid.has(pos + left) && solid.has(pos + right);
    let back = at + facing.opposite();
    let mut line = (0..dug).map(|steps| at + facing * steps);
    let is_sound = !terrain.is(at + facing * dug, Traits::UNSAFE | Traits::FIXTURE)
        && solid.has(back)
        && is_walled(back)
        && line.all(|pos| is_rock(terrain, pos) && is_walled(pos));
    is_sound.then_some(Recess { at, facing, passage: dug - 1 })
}
