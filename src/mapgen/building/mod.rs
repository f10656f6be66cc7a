//! The layouts that look built, BSP and growth, and the steps from their sectors to a level.
//!
//! A sector's area includes the wall along its right and bottom, so neighbours share one wall:
//!
//! ```text
//!   aaabbbb       ..#...#
//!   aaabbbb  ->   ..#...#
//!   aaabbbb       #######
//! ```

mod bsp;
mod growth;
mod links;
mod openings;
#[cfg(test)]
#[rustfmt::skip]
mod tests;

use super::{Build, Cause, Reason};
use crate::content::Layout;
use crate::grid::{Flood, Mask, Pos, Rect};
use crate::level::Origin;
use crate::rng::{Rng, Seed};

pub(super) fn lay_out(build: &mut Build, seed: Seed) -> Result<(), Reason> {
    // One more row and column of rock all round leaves room for stairs in the outer wall.
    let mut area = Mask::new(build.level.size());
    area.insert_rect(Rect { min: Pos::new(2, 2), end: area.rect().end - Pos::new(1, 1) });
    let mut floor = floors(build, &area, false, &mut seed.rng());
    let reserve = 1 + i32::from(build.profile.wants_exit_switch());
    floor.remove_rect(Rect::around(build.level.up, 1));
    if let Some(spot) = build.level.down {
        floor.remove_rect(Rect::around(spot, reserve));
    }
    Ok(links::connect(build, floor, None, &mut seed.named("links").rng())?)
}

/// Lays out rooms in the rock of a machine's site, and digs to them from its one cell of floor.
pub(super) fn lay_out_within(
    build: &mut Build,
    site: &Mask,
    start: Pos,
    origin: Origin,
    rng: &mut Rng,
) -> Result<(), Cause> {
    let area = site.select(|cell| cell.here | cell.w | cell.n | cell.nw);
    let floor = floors(build, &area, true, rng) & site;
    links::connect(build, floor, Some(origin), rng)?;
    let rooms = crate::rules::safe_ground(build.level.terrain.view(site.rect())) & site;
    let path = site.path(&site.like([start]), &rooms.largest_part()).ok_or(Cause::NoRoom)?;
    for pos in path {
        build.dig(pos, origin);
    }
    Ok(())
}

/// The floors of all sectors in an area. If `is_outline`, growth fills the whole of it.
fn floors(build: &Build, area: &Mask, is_outline: bool, rng: &mut Rng) -> Mask {
    let (profile, checked) = (build.profile, "the loader checks that a layout has its table");
    let sectors = match profile.layout {
        Layout::Bsp => bsp::sectors(area, profile.bsp.as_ref().expect(checked), build.depth, rng),
        _ => growth::sectors(build, area, is_outline, profile.growth.as_ref().expect(checked), rng),
    };
    let mut floor = area.like([]);
    for sector in keep_whole_blocks(sectors, area) {
        floor.absorb(&sector.select(|cell| cell.here & cell.e & cell.s & cell.se));
    }
    floor
}

/// The 3 x 3 rule: a sector keeps only the cells that lie in such a block of its own. The others go
/// to a neighbour that can take them, or to nobody.
fn keep_whole_blocks(mut sectors: Vec<Mask>, area: &Mask) -> Vec<Mask> {
    let in_blocks = |cells: &Mask| cells.select(|cell| cell.here & cell.all_around()).with_rim();
    let mut offcuts = area.like([]);
    for sector in &mut sectors {
        let kept = in_blocks(sector);
        offcuts.absorb(&(&*sector - &kept));
        *sector = kept;
    }
    sectors.retain(|sector| !sector.is_empty());
    for sector in &mut sectors {
        let window = sector.rect().grown(2).within(area.rect());
        let near = offcuts.window(window);
        if !near.is_empty() {
            let own = sector.window(window);
            let blocks = in_blocks(&(near | &own));
            *sector = Flood::beyond(own, &blocks).into_reached();
            offcuts.erase(sector, Pos::ZERO);
        }
    }
    sectors
}

/// A sector of some rectangles, on a window that just holds them.
fn sector_of(rects: &[Rect]) -> Mask {
    let mut sector = Mask::over(
        rects.iter().copied().reduce(Rect::joined).unwrap_or(Rect::around(Pos::ZERO, 0)),
    );
    rects.iter().for_each(|&rect| sector.insert_rect(rect));
    sector
}
