//! Choosing the cells of one part.

use super::parts::Draft;
use super::prepare::walls;
use super::queue::Queue;
use super::works::Order;
use crate::content::{Effect, Mount, Part, Place, SiteKind, TerrainChange, Traits};
use crate::grid::{Around, Mask, Pos, Rect, Stencil, cast_sight};
use crate::mapgen::{Build, Cause};
use crate::rng::Rng;
use crate::rules;

impl Draft<'_> {
    pub(super) fn choose_cells(
        &mut self,
        build: &Build,
        nth: usize,
        order: &Order,
        rng: &mut Rng,
    ) -> Result<Vec<Pos>, Cause> {
        let part = &self.row.parts[nth];
        if let Some(place) = part.at {
            return Ok(self.places[place.0].clone());
        } else if let Some(ends) = part.between {
            return self.path(build, part, ends, rng);
        } else if part.fill || part.around.is_some() {
            return self.area(build, nth, order, rng);
        }
        let (count, least) = if part.loot.is_some() {
            let prizes = order.prizes.iter().filter(|(own, _)| *own == nth).count();
            (prizes, prizes)
        } else {
            (part.count.roll(build.depth, rng) as usize, part.fewest() as usize)
        };
        let cells = self.scatter(build, nth, order, count, rng);
        if cells.len() < least.min(count) { Err(Cause::NoCell) } else { Ok(cells) }
    }

    /// The cells that a part might go on, before any is chosen.
    fn candidates(&self, build: &Build, nth: usize, order: &Order) -> Mask {
        let part = &self.row.parts[nth];
        let (window, terrain) = (self.site.cells.rect(), &build.level.terrain);
        let view = terrain.view(window);
        let mut floor = view.lacking(Traits::UNSAFE | Traits::DOOR) - &self.taken;
        if part.anywhere {
            floor = floor
                - &build.claims.owned.window(window)
                - &self.site.cells
                - &view.having(Traits::FIXTURE);
            floor.remove(self.site.entrance);
            floor.clear_border();
            if let Some(zone) = order.zone {
                floor &= &zone.window(window);
            }
        } else {
            floor &= &self.site.cells;
        }
        let mut cells = match part.on {
            Mount::Floor if part.fill && !blocks(build, part) => floor,
            Mount::Floor => (0..part.clearance.0).fold(floor - &self.footing, |cells, _| {
                cells.select_among(&cells, Around::all_around)
            }),
            Mount::Wall => {
                let rock = view.having(Traits::SOLID)
                    - &(view.having(Traits::FIXTURE) - &self.own_walls(build));
                let mut cells = floor.widened() & &rock;
                cells = cells
                    - &build.claims.all(window)
                    - &self.taken
                    - &view.having(Traits::DOOR | Traits::SECRET | Traits::STAIRS).with_rim();
                cells.remove_rect(Rect::around(self.site.entrance, 1));
                cells.clear_border();
                // A wall that will open must open on nothing but the site.
                if self.is_opened(build, nth) {
                    cells -= &((view.lacking(Traits::SOLID)
                        | &view.having(Traits::SECRET)
                        | &build.claims.owned.window(window))
                        - &self.site.cells)
                        .with_rim();
                }
                cells
            }
        };
        if !part.corridors {
            cells -=
                &rules::safe_ground(view).select_among(&cells, |cell| cell.here & cell.is_neck());
        }
        if let Some(&eye) = part.in_view_of.and_then(|place| self.places[place.0].first()) {
            let (mut seen, reach) = (cells.like([]), build.content.player.sight.at(build.depth));
            cast_sight(terrain.mask(Traits::OPAQUE), eye, reach, |pos| seen.insert(pos));
            cells &= &seen;
        }
        cells
    }

    /// The walls that the machine itself has hardened.
    fn own_walls(&self, build: &Build) -> Mask {
        let is_own = |pos| build.level.terrain.cell(pos).origin() == self.origin;
        if self.site.kind == SiteKind::Room {
            walls(&self.site).filter(is_own)
        } else {
            self.taken.like([])
        }
    }

    fn is_opened(&self, build: &Build, nth: usize) -> bool {
        let opens = |effect: &Effect| {
            matches!(effect.account().terrain, TerrainChange::Lays { tile, part, .. }
                if part == Place::of_part(nth) && !build.content[tile].traits.contains(Traits::SOLID))
        };
        let tile = self.row.parts[nth].tile.map(|tile| &build.content[tile]);
        self.row.rules.values().flat_map(|rule| &rule.then).any(opens)
            || tile.is_some_and(|tile| {
                tile.opens_to.is_some() || tile.traits.intersects(Traits::FUEL | Traits::SECRET)
            })
    }

    /// Up to `count` separate cells.
    fn scatter(
        &mut self,
        build: &Build,
        nth: usize,
        order: &Order,
        count: usize,
        rng: &mut Rng,
    ) -> Vec<Pos> {
        let part = &self.row.parts[nth];
        let mut left =
            Queue::new(self.candidates(build, nth, order).list(), part, &self.places, rng);
        let (terrain, mut cells) = (&build.level.terrain, Vec::<Pos>::with_capacity(count));
        let (blocks, is_handled) = (blocks(build, part), self.is_handled(nth));
        // What is to be fenced in needs a way round the fence.
        let is_fenced = self
            .row
            .parts
            .values()
            .any(|other| other.seals && other.around == Some(Place::of_part(nth)));
        let fence = is_fenced.then(|| {
            (
                Stencil::new(&Mask::disc(1).with_rim()),
                rules::safe_ground(terrain.view(self.taken.rect())),
            )
        });
        while cells.len() < count {
            let Some(pos) = left.next(rng) else { break };
            let is_open =
                |pos| !(terrain.is(pos, Traits::UNSAFE) || blocks && cells.contains(&pos));
            let is_crowded = cells.iter().any(|other| other.steps_to(pos) < part.spacing.0);
            if is_crowded
                || blocks
                    && is_open(pos)
                    && (self.footing.has(pos) || Around::of(pos, is_open).is_neck())
            {
                continue;
            }
            if fence.as_ref().is_some_and(|(fence, safe)| {
                !fence.spares(&safe.crop(fence.window(pos - Pos::new(1, 1))))
            }) {
                continue;
            }
            // What is to be taken or pulled keeps a cell to do that from.
            if is_handled && (!is_fenced || !blocks) {
                let is_own = |pos: Pos| {
                    part.anywhere != self.site.cells.has(pos) && !build.claims.owned.has(pos)
                };
                let is_solid = blocks || part.on == Mount::Wall;
                let stand = if is_solid {
                    pos.beside().into_iter().find(|&side| is_open(side) && is_own(side))
                } else {
                    Some(pos)
                };
                let Some(stand) = stand else { continue };
                self.footing.insert(stand);
            }
            cells.push(pos);
        }
        cells
    }

    /// Whether a player must get to the part.
    fn is_handled(&self, nth: usize) -> bool {
        let part = &self.row.parts[nth];
        self.row.listens_at(Place::of_part(nth))
            || part.item.is_some()
            || part.loot.is_some()
            || part.holds.is_some()
            || part.has_creatures()
            || part.opens_with.is_some()
    }

    /// All that is left, or all that touches an earlier part.
    fn area(
        &self,
        build: &Build,
        nth: usize,
        order: &Order,
        rng: &mut Rng,
    ) -> Result<Vec<Pos>, Cause> {
        let part = &self.row.parts[nth];
        let mut area = self.candidates(build, nth, order);
        if let Some(place) = part.around {
            area &= &area.like(self.places[place.0].iter().copied()).with_rim();
        } else if part.spacing.0 > 0 {
            let mut shunned = self.taken.clone();
            shunned.insert(self.site.entrance);
            area -= &(1..part.spacing.0).fold(shunned, |cells, _| cells.with_rim());
        }
        if blocks(build, part) && !part.seals && part.on == Mount::Floor {
            let mut ground = rules::safe_ground(build.level.terrain.view(area.rect()));
            area = peel(&mut ground, &area, rng);
        }
        let cells = area.list();
        if cells.len() < part.least.map_or(1, |least| least.0 as usize) {
            return Err(Cause::NoCell);
        }
        Ok(cells)
    }

    /// A walk through the site between two places, over whatever a fill has put there.
    fn path(
        &self,
        build: &Build,
        part: &Part,
        ends: [Place; 2],
        rng: &mut Rng,
    ) -> Result<Vec<Pos>, Cause> {
        let ends = ends.map(|place| self.taken.like(self.places[place.0].iter().copied()));
        let rock = build.level.terrain.view(self.taken.rect()).having(Traits::SOLID);
        let filled = rock.like(self.places[Place::of_part(0).0..].iter().flatten().copied());
        let mut ground = (&self.site.cells - &self.taken - &(rock - &filled)) | &ends[0] | &ends[1];
        if part.winding {
            let loose = &ground - &ends[0] - &ends[1];
            peel(&mut ground, &loose, rng);
        }
        let path = ground.path(&ends[0], &ends[1]).ok_or(Cause::NoCell)?;
        Ok(path.into_iter().filter(|&pos| !ends.iter().any(|end| end.has(pos))).collect())
    }
}

fn blocks(build: &Build, part: &Part) -> bool {
    part.tile.is_some_and(|tile| build.content[tile].blocks())
        || part.monster.is_some_and(|monster| build.content[monster].is_fixed())
}

/// Takes cells of `loose` out of `ground` at random for as long as that parts nothing, which leaves
/// winding paths between the cells that stay. Gives the cells taken.
fn peel(ground: &mut Mask, loose: &Mask, rng: &mut Rng) -> Mask {
    let (before, mut left) = (ground.clone(), loose.list());
    rng.shuffle(&mut left);
    loop {
        let count = left.len();
        left.retain(|&pos| {
            let around = ground.around(pos);
            // A hole in open floor would leave a loop round it for good.
            let stays = around.is_neck() | around.all_around();
            if !stays {
                ground.remove(pos);
            }
            stays
        });
        if left.len() == count {
            return before - ground;
        }
    }
}
