//! The layouts that look built, BSP and growth. Each shares out an area among its rooms as lots, and
//! the steps from those to a floorplan are the same.
//!
//! A lot includes the wall along its right and bottom, so neighbours share one wall:
//!
//! ```text
//!   aaabbbb       ..#...#
//!   aaabbbb  ->   ..#...#
//!   aaabbbb       #######
//! ```

pub(super) mod bsp;
pub(super) mod growth;
mod links;
mod openings;
#[cfg(test)]
#[rustfmt::skip]
mod tests;

use super::{Area, Canvas, Floorplan};
use crate::content::Links;
use crate::grid::{Dir, Flood, Mask, Pos, Rect};
use crate::level::Origin;
use crate::rng::Rng;
use crate::rules;

/// The cells that are to be shared out as lots.
fn area_to_share(canvas: &Canvas) -> Mask {
    match canvas.area {
        Area::Map { bounds, .. } => {
            // One more row and column of rock all round leaves room for stairs in the outer wall.
            let size = canvas.build.level.size();
            let inside = Rect { min: Pos::new(2, 2), end: size.rect().end - Pos::new(1, 1) };
            let lots = Rect { min: bounds.min + Pos::new(1, 1), end: bounds.end };
            let area = Mask::of_rect(size, inside.within(lots));
            // A drawing's rock serves the rooms beside it as their wall.
            area - &canvas.build.claims.walls.select(|cell| cell.here & cell.w & cell.n & cell.nw)
        }
        Area::Site { cells, .. } => cells.select(|cell| cell.here | cell.w | cell.n | cell.nw),
    }
}

/// Digs a room in each lot of an area, and joins them.
fn build_on_lots(
    canvas: &mut Canvas,
    area: &Mask,
    lots: Vec<Mask>,
    links: &Links,
    rng: &mut Rng,
) -> Floorplan {
    let mut floor = area.like([]);
    for lot in keep_whole_blocks(lots, area) {
        floor.absorb(&lot.select(|cell| cell.here & cell.e & cell.s & cell.se));
    }
    match canvas.area {
        Area::Map { seed, .. } => {
            keep_rock_for_stairs(&mut floor, canvas.build.level.up, 1);
            if let Some(spot) = canvas.build.level.down {
                let rock = if canvas.profile.wants_exit_switch() { 2 } else { 1 };
                keep_rock_for_stairs(&mut floor, spot, rock);
            }
            links::connect(canvas, &floor, links, &mut seed.named("links").rng())
        }
        Area::Site { cells, start, .. } => {
            let mut floorplan = links::connect(canvas, &(floor & cells), links, rng);
            let ground = rules::safe_ground(canvas.build.level.terrain.view(cells.rect())) & cells;
            let Some(path) = cells.path(&cells.like([start]), &ground.largest_part()) else {
                floorplan.rooms = cells.like([]);
                return floorplan;
            };
            for pos in path {
                canvas.dig(pos, Origin::Building);
            }
            floorplan
        }
    }
}

/// Takes a block out of the floor, for stairs to be cut into: at their spot, or else as near it as
/// stands against a wall.
fn keep_rock_for_stairs(floor: &mut Mask, spot: Pos, radius: i32) {
    let steps_to_wall = |way: Dir| (0..).take_while(|&steps| floor.has(spot + way * steps)).count();
    let nearest = Dir::ALL.into_iter().min_by_key(|&way| steps_to_wall(way));
    let Some(way) = nearest else { return };
    // The wall itself serves as the back of the block.
    let slide = (steps_to_wall(way) as i32 - radius).max(0);
    floor.remove_rect(Rect::around(spot + way * slide, radius));
}

/// The 3 x 3 rule: a lot keeps only the cells that lie in such a block of its own. The others go to a
/// neighbour that can take them, or to nobody.
fn keep_whole_blocks(mut lots: Vec<Mask>, area: &Mask) -> Vec<Mask> {
    let in_blocks = |cells: &Mask| cells.select(|cell| cell.here & cell.all_around()).with_rim();
    let mut offcuts = area.like([]);
    for lot in &mut lots {
        let kept = in_blocks(lot);
        offcuts.absorb(&(&*lot - &kept));
        *lot = kept;
    }
    lots.retain(|lot| !lot.is_empty());
    for lot in &mut lots {
        let window = lot.rect().grown(2).within(area.rect());
        let near = offcuts.window(window);
        if !near.is_empty() {
            let own = lot.window(window);
            let blocks = in_blocks(&(near | &own));
            *lot = Flood::beyond(own, &blocks).into_reached();
            offcuts.erase(lot, Pos::ZERO);
        }
    }
    lots
}

/// A lot of some rectangles, on a window that just holds them.
fn lot_of(rects: &[Rect]) -> Mask {
    let bounds = rects.iter().copied().reduce(Rect::joined);
    let mut lot = Mask::over(bounds.unwrap_or(Rect::around(Pos::ZERO, 0)));
    for &rect in rects {
        lot.insert_rect(rect);
    }
    lot
}
