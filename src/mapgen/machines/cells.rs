//! Choosing the cells of one part.

use super::builder::Request;
use super::draft::Draft;
use super::queue::CellQueue;
use crate::content::{Effect, Mount, Part, Place, SiteKind, TerrainChange, Traits};
use crate::grid::{Around, Mask, Pos, Rect, Stencil, cast_sight};
use crate::level::Terrain;
use crate::mapgen::{Build, Cause};
use crate::rng::Rng;
use crate::rules;

impl Draft<'_> {
    pub(super) fn choose_cells(
        &mut self,
        build: &Build,
        nth: usize,
        request: &Request,
        rng: &mut Rng,
    ) -> Result<Vec<Pos>, Cause> {
        let part = &self.row.parts[nth];
        if part.mark.is_some() {
            return Ok(std::mem::take(&mut self.dealt[nth]));
        }
        if let Some(place) = part.at {
            return Ok(self.cells_of(place).to_vec());
        }
        if let Some(ends) = part.between {
            return self.path(build, part, ends, rng);
        }
        if part.fill || part.around.is_some() {
            return self.area(build, nth, request, rng);
        }
        let count = match part.loot {
            Some(_) => request.prizes.iter().filter(|&&(own, _)| own == nth).count(),
            None => part.count.roll(build.depth, rng) as usize,
        };
        let fewest = if part.loot.is_some() { count } else { count.min(part.fewest() as usize) };
        let cells = self.scatter(build, nth, request, count, rng);
        if cells.len() < fewest { Err(Cause::NoCell) } else { Ok(cells) }
    }

    /// The cells that a part might go on, before any is chosen.
    fn candidates(&self, build: &Build, nth: usize, request: &Request) -> Mask {
        let part = &self.row.parts[nth];
        let terrain = &build.level.terrain;
        let floor = self.free_floor(build, part, request.zone);
        let mut cells = match part.on {
            Mount::Floor if part.fill && !blocks(build, part) => floor,
            Mount::Floor => with_clearance(floor - &self.footing, part.clearance.0),
            Mount::Wall => self.walls_facing(build, nth, &floor),
        };
        if !part.corridors {
            let safe = rules::safe_ground(terrain.view(cells.rect()));
            cells -= &safe.select_among(&cells, |cell| cell.here & cell.is_neck());
        }
        if let Some(&eye) = part.in_view_of.and_then(|place| self.cells_of(place).first()) {
            let sight = build.content.player.sight.at(build.depth);
            let mut seen = cells.like([]);
            cast_sight(terrain.mask(Traits::OPAQUE), eye, sight, |pos| seen.insert(pos));
            cells &= &seen;
        }
        cells
    }

    /// The floor that no earlier part has taken: of the site, or for a part that goes `anywhere`, of the
    /// rest of the district.
    fn free_floor(&self, build: &Build, part: &Part, zone: Option<&Mask>) -> Mask {
        let window = self.site.cells.rect();
        let view = build.level.terrain.view(window);
        let mut floor = view.lacking(Traits::UNSAFE | Traits::DOOR) - &self.taken;
        if !part.anywhere {
            return floor & &self.site.cells;
        }
        floor -= &build.claims.owned.window(window);
        floor -= &self.site.cells;
        floor -= &view.having(Traits::FIXTURE);
        floor.remove(self.site.entrance);
        floor.clear_border();
        if let Some(zone) = zone {
            floor &= &zone.window(window);
        }
        floor
    }

    /// The walls beside some floor that a part may be set in.
    fn walls_facing(&self, build: &Build, nth: usize, floor: &Mask) -> Mask {
        let window = floor.rect();
        let view = build.level.terrain.view(window);
        let fixtures = view.having(Traits::FIXTURE) - &self.own_walls(build);
        let mut walls = floor.widened() & &(view.having(Traits::SOLID) - &fixtures);
        walls -= &build.claims.all(window);
        walls -= &self.taken;
        walls -= &view.having(Traits::DOOR | Traits::SECRET | Traits::STAIRS).with_rim();
        walls.remove_rect(Rect::around(self.site.entrance, 1));
        walls.clear_border();
        // A wall that will open must open on nothing but the site.
        if self.is_opened(build, nth) {
            let may_be_open = view.lacking(Traits::SOLID)
                | &view.having(Traits::MAY_OPEN)
                | &build.claims.owned.window(window);
            walls -= &(may_be_open - &self.site.cells).with_rim();
        }
        walls
    }

    /// The walls that the machine itself has hardened.
    fn own_walls(&self, build: &Build) -> Mask {
        let is_own = |pos| build.level.terrain.cell(pos).origin() == self.origin;
        if self.site.kind == SiteKind::Room {
            self.site.walls().filter(is_own)
        } else {
            self.taken.like([])
        }
    }

    /// Whether a part that is set in a wall can turn into a way through it.
    fn is_opened(&self, build: &Build, nth: usize) -> bool {
        let opens = |effect: &Effect| {
            matches!(effect.account().terrain, TerrainChange::Lays { tile, part, .. }
                if part == Place::of_part(nth) && !build.content[tile].traits.contains(Traits::SOLID))
        };
        let tile = self.row.parts[nth].tile.map(|tile| &build.content[tile]);
        self.row.rules.values().flat_map(|rule| rule.effects()).any(opens)
            || tile.is_some_and(|tile| {
                tile.opens_to.is_some() || tile.traits.intersects(Traits::FUEL | Traits::MAY_OPEN)
            })
    }

    /// Up to `count` separate cells.
    fn scatter(
        &mut self,
        build: &Build,
        nth: usize,
        request: &Request,
        count: usize,
        rng: &mut Rng,
    ) -> Vec<Pos> {
        let part = &self.row.parts[nth];
        let terrain = &build.level.terrain;
        let mut queue = self.queue(build, part, self.candidates(build, nth, request).list(), rng);
        let blocks = blocks(build, part);
        let fence = self.is_fenced(nth).then(|| Fence::new(terrain, self.taken.rect()));
        // What is to be taken or pulled keeps a cell to do that from.
        let needs_footing = self.is_handled(nth) && !(blocks && fence.is_some());
        let mut cells: Vec<Pos> = Vec::with_capacity(count);
        while cells.len() < count {
            let Some(pos) = queue.next(rng) else { break };
            let is_open =
                |pos| !(terrain.is(pos, Traits::UNSAFE) || blocks && cells.contains(&pos));
            let is_crowded = cells.iter().any(|other| other.steps_to(pos) < part.spacing.0);
            let is_a_way =
                || is_open(pos) && (self.footing.has(pos) || Around::of(pos, is_open).is_neck());
            if is_crowded || blocks && is_a_way() || fence.as_ref().is_some_and(|it| it.blocks(pos))
            {
                continue;
            }
            if needs_footing {
                let is_own =
                    |pos| part.anywhere != self.site.cells.has(pos) && !build.claims.owned.has(pos);
                let footing = if blocks || part.on == Mount::Wall {
                    pos.beside().into_iter().find(|&side| is_open(side) && is_own(side))
                } else {
                    Some(pos)
                };
                let Some(footing) = footing else { continue };
                self.footing.insert(footing);
            }
            cells.push(pos);
        }
        cells
    }

    fn queue(&self, build: &Build, part: &Part, cells: Vec<Pos>, rng: &mut Rng) -> CellQueue {
        if part.near.is_none() && part.far_from.is_none() {
            return CellQueue::shuffled(cells);
        }
        let cells_of = |place: Option<Place>| place.map_or(&[][..], |place| self.cells_of(place));
        let blur = build.profile.machines.blur.at(build.depth);
        CellQueue::ranked(cells, cells_of(part.near), cells_of(part.far_from), blur, rng)
    }

    /// Whether a later part will seal this one in.
    fn is_fenced(&self, nth: usize) -> bool {
        self.row
            .parts
            .values()
            .any(|other| other.seals && other.around == Some(Place::of_part(nth)))
    }

    /// Whether a player must get to the part.
    fn is_handled(&self, nth: usize) -> bool {
        let part = &self.row.parts[nth];
        self.row.listens_at(Place::of_part(nth))
            || part.has_goods()
            || part.has_creatures()
            || part.opens_with.is_some()
    }

    /// All that is left, or all that touches an earlier part.
    fn area(
        &self,
        build: &Build,
        nth: usize,
        request: &Request,
        rng: &mut Rng,
    ) -> Result<Vec<Pos>, Cause> {
        let part = &self.row.parts[nth];
        let mut area = self.candidates(build, nth, request);
        if let Some(place) = part.around {
            area &= &area.like(self.cells_of(place).iter().copied()).with_rim();
        } else if part.spacing.0 > 0 {
            let mut shunned = self.taken.clone();
            shunned.insert(self.site.entrance);
            for _ in 1..part.spacing.0 {
                shunned = shunned.with_rim();
            }
            area -= &shunned;
        }
        if blocks(build, part) && !part.seals && part.on == Mount::Floor {
            let mut ground = rules::safe_ground(build.level.terrain.view(area.rect()));
            area = thin_out(&mut ground, &area, rng);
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
        let ends = ends.map(|place| self.taken.like(self.cells_of(place).iter().copied()));
        let rock = build.level.terrain.view(self.taken.rect()).having(Traits::SOLID);
        let filled = rock.like(self.places[Place::of_part(0).0..].iter().flatten().copied());
        let mut ground = (&self.site.cells - &self.taken - &(rock - &filled)) | &ends[0] | &ends[1];
        if part.winding {
            let loose = &ground - &ends[0] - &ends[1];
            thin_out(&mut ground, &loose, rng);
        }
        let path = ground.path(&ends[0], &ends[1]).ok_or(Cause::NoCell)?;
        Ok(path.into_iter().filter(|&pos| !ends.iter().any(|end| end.has(pos))).collect())
    }
}

/// The eight cells round a part that is to be sealed in. There must be a way round them.
struct Fence {
    stencil: Stencil,
    safe: Mask,
}

impl Fence {
    fn new(terrain: &Terrain, window: Rect) -> Fence {
        let stencil = Stencil::new(&Mask::disc(1).with_rim());
        Fence { stencil, safe: rules::safe_ground(terrain.view(window)) }
    }

    fn blocks(&self, center: Pos) -> bool {
        let window = self.stencil.window(center - Pos::new(1, 1));
        !self.stencil.spares(&self.safe.crop(window))
    }
}

/// Those of some cells that have so many more of them on every side.
fn with_clearance(mut cells: Mask, clearance: i32) -> Mask {
    for _ in 0..clearance {
        cells = cells.select_among(&cells, Around::all_around);
    }
    cells
}

/// Whether a part stands in the way of walking.
fn blocks(build: &Build, part: &Part) -> bool {
    let content = build.content;
    let hordes = part.horde.iter().flat_map(|role| content.hordes_with(role));
    let members = hordes.flat_map(|(_, horde)| horde.members.keys().chain([&horde.leader]));
    let mut kinds = members.chain(&part.monster).map(|&kind| &content[kind]);
    part.tile.is_some_and(|tile| content[tile].blocks())
        || kinds.any(|kind| kind.is_fixed() || kind.never_moves(content))
}

/// Takes cells of `loose` out of `ground` at random for as long as that parts nothing, which leaves
/// winding paths between the cells that stay. Gives the cells taken.
fn thin_out(ground: &mut Mask, loose: &Mask, rng: &mut Rng) -> Mask {
    let before = ground.clone();
    let mut left = loose.list();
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
