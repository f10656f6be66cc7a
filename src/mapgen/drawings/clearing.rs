//! After the layout: the rock that is set aside is whole, and the level is joined round it.

use crate::content::Traits;
use crate::grid::{Mask, Pos};
use crate::level::Origin;
use crate::mapgen::layout::Floorplan;
use crate::mapgen::{Build, Cause};
use crate::rules;

/// A piece of floor with fewer cells than this is filled in, and not joined.
const LEAST_PIECE: usize = 12;

pub(in crate::mapgen) fn clear(build: &mut Build, floorplan: &mut Floorplan) -> Result<(), Cause> {
    if build.drawings.reserves.is_empty() {
        return Ok(());
    }
    let mut rock = Mask::new(build.level.size());
    for reserve in &build.drawings.reserves {
        rock.insert_rect(reserve.rock);
    }
    rock &= &build.level.terrain.lacking(Traits::SOLID);
    fill(build, floorplan, &rock);
    join_pieces(build, floorplan)
}

/// Joins each piece of floor to the largest by a passage, or else fills it in.
pub(in crate::mapgen) fn join_pieces(
    build: &mut Build,
    floorplan: &mut Floorplan,
) -> Result<(), Cause> {
    let ground = rules::open_ground(&build.level.terrain);
    let mut joined = ground.clone().largest_part();
    let mut apart = &ground - &joined;
    while let Some(start) = apart.first() {
        let piece = apart.flood(start);
        let mut diggable = !build.claims.walls.clone();
        diggable.clear_border();
        match diggable.path(&piece, &joined).filter(|_| piece.count() >= LEAST_PIECE) {
            Some(path) => dig(build, floorplan, &path),
            None => fill(build, floorplan, &piece),
        }
        joined =
            rules::open_ground(&build.level.terrain).flood(joined.first().ok_or(Cause::NoRoom)?);
        apart -= &(piece | &joined);
    }
    if joined.is_empty() { Err(Cause::NoRoom) } else { Ok(()) }
}

fn fill(build: &mut Build, floorplan: &mut Floorplan, cells: &Mask) {
    if cells.is_empty() {
        return;
    }
    build.level.terrain.paint(cells, Pos::ZERO, &[build.profile.tiles.wall], Origin::Rock);
    floorplan.rooms -= cells;
    floorplan.secret_rooms -= cells;
    floorplan.doorways.retain(|&doorway| !cells.has(doorway) && !cells.is_beside(doorway));
    floorplan.wide_doorways.retain(|doorway| !cells.meets_rect(doorway.grown(1)));
}

/// Digs a passage, with a doorway at one end.
fn dig(build: &mut Build, floorplan: &mut Floorplan, path: &[Pos]) {
    let terrain = &build.level.terrain;
    let rock: Vec<_> = path.iter().copied().filter(|&pos| terrain.is(pos, Traits::SOLID)).collect();
    for &pos in &rock {
        build.dig(pos, Origin::Loop);
    }
    floorplan.doorways.extend(rock.first());
    floorplan.rooms.extend(rock.into_iter().skip(1));
}
