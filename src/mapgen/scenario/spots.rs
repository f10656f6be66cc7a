//! Choosing the cell in a place for an item, a switch or a horde.

use super::graph::{Place, Spot};
use crate::content::{CellClass, Id, LockKind, Scenario, Traits};
use crate::grid::{Around, By, Mask, Picker, Pos, Rect};
use crate::level::Origin;
use crate::mapgen::Build;
use crate::rng::Rng;
use crate::rules;

pub(super) struct SpotFinder<'f, 'a> {
    pub build: &'f Build<'a>,
    pub rules: &'a Scenario,
}

/// Where a switch can go.
#[derive(Clone, Copy)]
pub(super) struct SwitchSite {
    pub at: Pos,
    /// The cell that it is worked from.
    pub footing: Pos,
}

impl SwitchSite {
    pub fn build(self, build: &mut Build, look: Id<LockKind>) {
        build.put(self.at, build.content[look].switch, Origin::Scenario);
        build.claims.walls.insert(self.at);
        build.claims.footing.insert(self.footing);
    }
}

impl SpotFinder<'_, '_> {
    /// A cell of some ground that nothing has a claim on, and out of corridors if it can be.
    pub fn free_cell(&self, ground: &Mask, spot: Spot, rng: &mut Rng) -> Option<Pos> {
        let floor = self.free_floor(ground);
        let roomy = floor.select_among(&floor, |cell| !cell.is_neck());
        self.choose(if roomy.is_empty() { floor } else { roomy }, ground, spot, rng)
    }

    /// A wall of a place that nobody elsewhere can reach; or else a cell of its open floor.
    pub fn switch_site(&self, place: &Place, spot: Spot, rng: &mut Rng) -> Option<SwitchSite> {
        let level = &self.build.level;
        let terrain = &level.terrain;
        let floor = self.free_floor(&place.ground);
        let mut rock = rules::cells_of_class(terrain, CellClass::Wall);
        rock -= &self.build.claims.all(floor.rect());
        rock.clear_border();
        let facing = floor.select_among(&rock, Around::any_beside);
        let out_of_reach_of = |cells: &Mask| cells.select_among(&facing, |cell| !cell.any_beside());
        let elsewhere =
            (terrain.lacking(Traits::SOLID) | terrain.mask(Traits::MAY_OPEN)) - &place.ground;
        let mut sites = out_of_reach_of(&elsewhere);
        if sites.is_empty()
            && let Some(sectors) = &level.sectors
            && let Some(later_zone) = place.later_zone
        {
            // A room amid others shares every wall.
            let later = sectors.regions.union(|sector| sectors.list[sector].zone >= later_zone);
            sites = out_of_reach_of(&(elsewhere - &later));
        }
        if sites.is_empty() {
            sites = floor.select_among(&floor, Around::all_around);
        }
        let at = self.choose(sites, &place.ground, spot, rng)?;
        let footing = at.beside().into_iter().find(|&pos| floor.has(pos))?;
        Some(SwitchSite { at, footing })
    }

    /// The part of a place that is near enough to its spot for a machine.
    pub fn machine_ground(&self, place: &Place) -> Mask {
        match place.spot {
            Spot::FarFrom(_) => place.ground.clone(),
            Spot::Near(anchor) | Spot::InViewOf(anchor) => {
                let radius = self.rules.fitting.machine_within.at(self.build.depth);
                within(&place.ground, anchor, radius)
            }
        }
    }

    /// The part of some ground that nothing has a claim on.
    fn free_floor(&self, ground: &Mask) -> Mask {
        let terrain = &self.build.level.terrain;
        ground
            - &self.build.claims.all(ground.rect())
            - &terrain.having(Traits::UNSAFE | Traits::FIXTURE)
            - &terrain.mask(Traits::STAIRS).widened()
    }

    /// The one of some cells, on or beside some ground, that best suits a spot.
    fn choose(&self, cells: Mask, ground: &Mask, spot: Spot, rng: &mut Rng) -> Option<Pos> {
        let (anchor, avoided) = match spot {
            Spot::FarFrom(avoided) => return self.far_cell(cells, avoided, rng),
            Spot::Near(anchor) => (anchor, Some([anchor; 2])),
            Spot::InViewOf(anchor) => (anchor, None),
        };
        let radius = self.rules.fitting.opener_within.at(self.build.depth);
        let near = within(ground, anchor, radius).widened() & &cells;
        match avoided {
            Some(avoided) if !near.is_empty() => self.far_cell(near, avoided, rng),
            _ => {
                let cells = if near.is_empty() { cells } else { near };
                cells.nearest(anchor)
            }
        }
    }

    /// Of a few of some cells, the one furthest from two others.
    fn far_cell(&self, cells: Mask, avoided: [Pos; 2], rng: &mut Rng) -> Option<Pos> {
        let distance =
            |pos: &Pos| avoided.map(|other| pos.distance_squared(other)).into_iter().min();
        let mut cells = Picker::new(cells);
        let choices = self.rules.opener_choices.at(self.build.depth);
        (0..choices).filter_map(|_| cells.pick(rng)).max_by_key(distance)
    }
}

/// The ground that can be walked to from a cell without leaving the square round it.
fn within(ground: &Mask, anchor: Pos, radius: i32) -> Mask {
    let mut square = ground.like([]);
    square.insert_rect(Rect::around(anchor, radius).within(ground.rect()));
    let starts = anchor.beside().into_iter().chain([anchor]);
    (square & ground).flood_from(starts, By::Sides)
}
