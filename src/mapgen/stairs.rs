//! Stairs: each in a recess as near its planned spot as it can get, by a short passage if need be.
//!
//! ```text
//!   ###         ######
//!   #>.         #>....
//!   ###         ######
//!   a recess    and one with a passage of three
//! ```

use super::{Build, Cause, Reason};
use crate::content::{Id, Site, Tile, Traits};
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
        let walls = Rect::ring(spot, radius).filter(|&pos| is_rock(terrain, pos));
        let recesses =
            walls.flat_map(|at| Dir::ALL.map(|facing| recess(terrain, at, facing, longest)));
        recesses
            .flatten()
            .filter(is_allowed)
            .min_by_key(|recess| (recess.at.distance_squared(spot), recess.passage))
    };
    let furthest = terrain.size().width.max(terrain.size().height);
    let Recess { at, facing, passage } = (0..furthest).find_map(best_at).ok_or(Cause::NoSite)?;
    (1..=passage).for_each(|steps| build.dig(at + facing * steps, Origin::Stairs));
    build.put(at, stairs, Origin::Stairs);
    build.placed(Origin::Stairs);
    Ok(Recess { at, facing, passage })
}

fn is_rock(terrain: &Terrain, pos: Pos) -> bool {
    terrain.interior().contains(pos) && crate::rules::is_site(terrain.traits(pos), Site::Wall)
}

fn recess(terrain: &Terrain, at: Pos, facing: Dir, longest: i32) -> Option<Recess> {
    let is_walled =
        |pos: Pos| facing.sides().iter().all(|&side| terrain.is(pos + side, Traits::SOLID));
    let back = at + facing.opposite();
    if !(terrain.is(back, Traits::SOLID) && is_walled(back)) {
        return None;
    }
    let line = (0..=longest).map(|steps| at + facing * steps);
    let dug = line.take_while(|&pos| is_rock(terrain, pos) && is_walled(pos)).count() as i32;
    let is_reached = !terrain.is(at + facing * dug, Traits::UNSAFE | Traits::FIXTURE);
    (dug > 0 && is_reached).then_some(Recess { at, facing, passage: dug - 1 })
}
