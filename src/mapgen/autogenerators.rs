//! Autogenerators: grass, traps, torches and other local features, scattered by their rows.

use super::{Build, Cause, Reason};
use crate::content::{Autogenerator, CellClass, Content, Id, Tile, Traits};
use crate::grid::{Around, Mask, Picker, Pos, Stencil};
use crate::level::{Origin, Terrain};
use crate::rng::{Rng, Seed};
use crate::rules;

pub(super) fn scatter_features(build: &mut Build, seed: Seed) -> Result<(), Reason> {
    let (content, depth) = (build.content, build.depth);
    // Nothing falls from the last depth.
    let is_last = build.level.down.is_none();
    let falls = |row: &Autogenerator| {
        let mut tiles = content.poured(row.spread).chain(row.tile);
        is_last && tiles.any(|tile| content[tile].traits.contains(Traits::FALLS))
    };
    let mut ways = build.level.terrain.having(Traits::THRESHOLD);
    build.wide_doorways.iter().for_each(|&cells| ways.insert_rect(cells));
    ways.extend(build.exit_passage);
    let thresholds = ways.widened();
    let mut rows = Vec::with_capacity(content.autogenerators.iter().len());
    rows.extend(content.autogenerators.iter().filter_map(|(id, row)| {
        let is_due = row.depth.contains(depth) && row.machine.is_none() && !falls(row);
        is_due.then_some((row.order.0, id))
    }));
    rows.sort_by_key(|&(order, _)| order);
    let mut shared = [None, None];
    for (_, id) in rows {
        let row = &content[id];
        let rng = &mut row.rng(seed);
        let count = count(build, row, rng);
        if count > 0 {
            // Floor and wall only ever shrink, so rows share one list of each, and check what they draw.
            let is_shared =
                row.within.is_none() && matches!(row.on, CellClass::Floor | CellClass::Wall);
            let (mut own, list) = (None, || Picker::new(sites(&build.level.terrain, row)));
            let sites = if is_shared {
                &mut shared[usize::from(row.on == CellClass::Wall)]
            } else {
                &mut own
            };
            let sites = sites.get_or_insert_with(list);
            let origin = Origin::Autogenerator(id);
            for _ in 0..count {
                let mut feature = Feature {
                    content,
                    terrain: &mut build.level.terrain,
                    thresholds: &thresholds,
                    origin,
                };
                let outcome = feature.place(row, sites, depth, rng);
                build.report(origin, outcome);
            }
        }
    }
    Ok(())
}

/// How many of a row's features a level gets.
pub(super) fn count(build: &Build, row: &Autogenerator, rng: &mut Rng) -> i32 {
    let lots = 0..build.scale.count(1, rng);
    lots.map(|_| {
        if rng.chance(row.chance.at(build.depth)) { row.count.roll(build.depth, rng) } else { 0 }
    })
    .sum()
}

fn sites(terrain: &Terrain, row: &Autogenerator) -> Mask {
    let mut sites = rules::cells_of_class(terrain, row.on);
    if row.on == CellClass::Wall {
        sites &= &terrain.lacking(Traits::SOLID | Traits::FIXTURE).widened();
    }
    row.within.into_iter().fold(sites, |sites, tile| sites & &terrain.holding(tile))
}

/// One feature on its way into the level.
struct Feature<'a> {
    content: &'a Content,
    terrain: &'a mut Terrain,
    /// Doors, stairs and bridges, with the cells beside them: nothing may block these.
    thresholds: &'a Mask,
    origin: Origin,
}

impl Feature<'_> {
    fn place(
        &mut self,
        row: &Autogenerator,
        sites: &mut Picker,
        depth: u8,
        rng: &mut Rng,
    ) -> Result<(), Cause> {
        let content = self.content;
        let start = sites.find(rng, |pos| self.suits(row, pos)).ok_or(Cause::NoSite)?;
        for (nth, spread) in content.chain(row.spread).enumerate() {
            let blocks = content[spread.tile].blocks();
            let allowed = |pos| !(blocks && self.thresholds.has(pos));
            let poured = rules::pour(self.terrain, spread, depth, start, allowed, rng);
            match poured.filter(|(shape, at)| !blocks || self.can_spare(shape, *at)) {
                Some((shape, at)) => self.terrain.paint(&shape, at, &[spread.tile], self.origin),
                None if nth == 0 => return Err(Cause::BlocksTheWay),
                None => break,
            }
        }
        // The spreads may have changed the cell, or what lies round it.
        let fits = |&tile: &Id<Tile>| {
            !self.terrain.is(start, Traits::UNSAFE) && self.can_take(tile, start)
        };
        if let Some(tile) = row.tile.filter(|tile| row.spread.is_none() || fits(tile)) {
            self.terrain.put(start, &[tile], self.origin);
        }
        Ok(())
    }

    fn suits(&self, row: &Autogenerator, pos: Pos) -> bool {
        rules::is_of_class(self.terrain.traits(pos), row.on)
            && row.tile.is_none_or(|tile| self.can_take(tile, pos))
    }

    /// Whether a tile on one cell leaves every way open.
    fn can_take(&self, tile: Id<Tile>, pos: Pos) -> bool {
        let is_safe = |pos| !self.terrain.is(pos, Traits::UNSAFE);
        !self.content[tile].blocks()
            || !self.thresholds.has(pos) && (!is_safe(pos) || !Around::of(pos, is_safe).is_neck())
    }

    fn can_spare(&self, shape: &Mask, at: Pos) -> bool {
        let stencil = Stencil::new(shape);
        stencil.spares(&self.terrain.lacking_in(stencil.window(at), Traits::UNSAFE))
    }
}
