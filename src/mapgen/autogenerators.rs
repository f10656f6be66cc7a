//! Autogenerators: grass, traps, torches and other local features, scattered by their rows.

use super::layout::Floorplan;
use super::{Build, Cause};
use crate::content::{Autogenerator, CellClass, Content, Id, Tile, Traits};
use crate::grid::{Around, Mask, Picker, Pos, Rect, Stencil};
use crate::level::{Origin, Terrain};
use crate::rng::{Rng, Seed};
use crate::rules;

pub(super) fn scatter(
    build: &mut Build,
    seed: Seed,
    floorplan: &Floorplan,
    exit_gate: Option<Pos>,
) {
    let content = build.content;
    let thresholds =
        thresholds(build.level.terrain.having(Traits::THRESHOLD), floorplan, exit_gate)
            | &build.claims.footing;
    // Floor and wall only ever shrink, so rows share one list of each, and check what they draw.
    let mut floor_cells = None;
    let mut wall_cells = None;
    for &id in &build.repertoire.autogenerators {
        let row = &content[id];
        if !is_due(build, row) {
            continue;
        }
        let rng = &mut row.rng(seed);
        let count = count(build, row, rng);
        if count == 0 {
            continue;
        }
        let mut own_cells = None;
        let cells = match (row.on, row.within) {
            (CellClass::Floor, None) => &mut floor_cells,
            (CellClass::Wall, None) => &mut wall_cells,
            _ => &mut own_cells,
        };
        let cells = cells.get_or_insert_with(|| {
            Picker::new(cells_for(&build.level.terrain, row) - &build.claims.owned)
        });
        let origin = Origin::Autogenerator(id);
        for _ in 0..count {
            let terrain = &mut build.level.terrain;
            let mut feature = Feature {
                content,
                terrain,
                thresholds: &thresholds,
                drawn: &build.claims.owned,
                origin,
            };
            let outcome = feature.place(row, cells, build.depth, rng);
            build.report(origin, outcome);
        }
    }
}

/// How many of a row's features a level gets.
pub(super) fn count(build: &Build, row: &Autogenerator, rng: &mut Rng) -> i32 {
    let roll = |rng: &mut Rng| {
        if rng.chance(row.chance.at(build.depth)) { row.count.roll(build.depth, rng) } else { 0 }
    };
    // A small map gets fewer of each row, and not fewer rows.
    if build.scale.is_small() {
        let usual = roll(rng);
        return build.scale.count(usual, rng);
    }
    (0..build.scale.count(1, rng)).map(|_| roll(rng)).sum()
}

/// Whether this stage places a row. Nothing falls from the last depth.
fn is_due(build: &Build, row: &Autogenerator) -> bool {
    let content = build.content;
    let falls = || {
        let mut tiles = content.poured(row.spread).chain(row.tile);
        tiles.any(|tile| content[tile].traits.contains(Traits::FALLS))
    };
    row.machine.is_none() && !(build.is_last_depth() && falls())
}

/// Some `ways`, such as doors, stairs and bridges, and the places of gates, with the cells beside them.
pub(super) fn thresholds(mut ways: Mask, floorplan: &Floorplan, exit_gate: Option<Pos>) -> Mask {
    for &doorway in &floorplan.wide_doorways {
        ways.insert_rect(doorway);
    }
    ways.extend(exit_gate);
    ways.widened()
}

/// The cells that a row chooses from.
fn cells_for(terrain: &Terrain, row: &Autogenerator) -> Mask {
    let mut cells = rules::cells_of_class(terrain, row.on);
    if row.on == CellClass::Wall {
        cells &= &terrain.lacking(Traits::SOLID | Traits::FIXTURE).widened();
    }
    if let Some(tile) = row.within {
        cells &= &terrain.holding(tile);
    }
    cells
}

/// One feature on its way into the level.
struct Feature<'a> {
    content: &'a Content,
    terrain: &'a mut Terrain,
    /// The cells that nothing may block.
    thresholds: &'a Mask,
    /// The cells of a drawn level that must stay as they are.
    drawn: &'a Mask,
    origin: Origin,
}

impl Feature<'_> {
    fn place(
        &mut self,
        row: &Autogenerator,
        cells: &mut Picker,
        depth: u8,
        rng: &mut Rng,
    ) -> Result<(), Cause> {
        let content = self.content;
        let start = cells.find(rng, |pos| self.suits(row, pos)).ok_or(Cause::NoSite)?;
        for (nth, spread) in content.spread_chain(row.spread).enumerate() {
            let blocks = content[spread.tile].blocks();
            let allowed = |pos| !(self.drawn.has(pos) || blocks && self.thresholds.has(pos));
            let poured = rules::pour(self.terrain, spread, depth, start, allowed, rng);
            match poured.filter(|(shape, at)| !blocks || self.can_spare(shape, *at)) {
                Some((shape, at)) => self.paint(&shape, at, spread.tile),
                None if nth == 0 => return Err(Cause::BlocksTheWay),
                None => break,
            }
        }
        let Some(tile) = row.tile else { return Ok(()) };
        // The spreads may have changed the cell, or what lies round it.
        let still_fits = || !self.terrain.is(start, Traits::UNSAFE) && self.can_take(tile, start);
        if row.spread.is_none() || still_fits() {
            self.terrain.put(start, &[tile], self.origin);
        }
        Ok(())
    }

    fn paint(&mut self, shape: &Mask, at: Pos, tile: Id<Tile>) {
        if !self.content[tile].traits.contains(Traits::MAY_OPEN) {
            self.terrain.paint(shape, at, &[tile], self.origin);
            return;
        }
        for pos in shape.cells().map(|pos| pos + at) {
            if !self.joins_anything(tile, pos) {
                self.terrain.put(pos, &[tile], self.origin);
            }
        }
    }

    /// Whether a tile that may open would, in a wall, give a way through it or past a door.
    fn joins_anything(&self, tile: Id<Tile>, pos: Pos) -> bool {
        let terrain = &*self.terrain;
        let is_wall = |pos| terrain.is(pos, Traits::SOLID) && !terrain.is(pos, Traits::MAY_OPEN);
        if !self.content[tile].traits.contains(Traits::MAY_OPEN) || !is_wall(pos) {
            return false;
        }
        let ring = Rect::ring(pos, 1).filter(|&cell| !is_wall(cell));
        let mut open = Mask::over(Rect::around(pos, 1));
        open.extend(ring);
        let is_one_side = open.first().is_none_or(|first| open.flood(first) == open);
        let is_by_a_way = pos.around().into_iter().any(|cell| self.thresholds.has(cell));
        !terrain.interior().contains(pos) || !is_one_side || is_by_a_way
    }

    fn suits(&self, row: &Autogenerator, pos: Pos) -> bool {
        rules::is_of_class(self.terrain.traits(pos), row.on)
            && row.tile.is_none_or(|tile| self.can_take(tile, pos))
    }

    /// Whether a tile on one cell leaves every way open.
    fn can_take(&self, tile: Id<Tile>, pos: Pos) -> bool {
        let is_safe = |pos| !self.terrain.is(pos, Traits::UNSAFE);
        let is_a_way =
            || self.thresholds.has(pos) || (is_safe(pos) && Around::of(pos, is_safe).is_neck());
        !self.content[tile].blocks() || !(is_a_way() || self.joins_anything(tile, pos))
    }

    fn can_spare(&self, shape: &Mask, at: Pos) -> bool {
        let stencil = Stencil::new(shape);
        stencil.spares(&self.terrain.lacking_in(stencil.window(at), Traits::UNSAFE))
    }
}
