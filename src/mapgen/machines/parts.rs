//! Placing a machine's parts in its site, one after another.

use super::prepare::walls;
use super::queue::Queue;
use super::site::Site;
use super::works::Order;
use crate::content::{
    Behaviour, Effect, MachineKind, MonsterKind, Mount, Part, Place, SiteKind, Traits,
};
use crate::grid::{Around, Mask, Pos, Rect, Stencil};
use crate::level::Origin;
use crate::mapgen::{Build, Cause, Reason};
use crate::rng::Rng;
use crate::rules;

/// A machine being built.
pub struct Draft<'a> {
    pub id: usize,
    pub row: &'a MachineKind,
    pub site: Site,
    /// The cells of each [`Place`].
    pub places: Vec<Vec<Pos>>,
    /// For each part: whether it is built, and not passed over for an alternative.
    pub built: Vec<bool>,
    /// For each part: its first item.
    pub items: Vec<Option<usize>>,
    /// The item that the machine received, once it lies somewhere.
    pub adopted: Option<usize>,
    /// For a door machine, the cell behind its entrance.
    pub behind: Pos,
    /// Cells that hold a part, other than a fill.
    taken: Mask,
    /// Cells that must stay walkable.
    footing: Mask,
    origin: Origin,
}

impl<'a> Draft<'a> {
    pub fn furnish(
        build: &mut Build<'a>,
        id: usize,
        site: Site,
        order: &Order,
        rng: &mut Rng,
    ) -> Result<Draft<'a>, Reason> {
        let kind = build.level.machines[id].kind;
        let (row, window) = (&*build.content[kind], site.cells.rect());
        let ways = build
            .level
            .terrain
            .view(window)
            .having(Traits::DOOR | Traits::SECRET | Traits::STAIRS | Traits::FRAIL);
        let mut footing = ways.widened() | &build.claims.footing.window(window);
        footing.extend((site.kind != SiteKind::Area).then_some(site.threshold));
        let mut places = Vec::with_capacity(Place::of_part(row.parts.len()).0);
        places.extend([vec![site.entrance], site.cells.list()]);
        let mut draft = Draft {
            id,
            row,
            places,
            built: choose_alternatives(row, rng),
            items: vec![None; row.parts.len()],
            adopted: None,
            behind: order.doorway.map_or(site.threshold, |(_, inside)| inside),
            taken: site.cells.like([]),
            footing,
            origin: Origin::Machine(kind),
            site,
        };
        for (nth, part) in row.parts.values().enumerate() {
            let cells = match draft.built[nth] && part.hand_to.is_none() {
                true => draft
                    .place(build, nth, part, order, rng)
                    .map_err(|cause| Reason::Part(Place::of_part(nth), cause))?,
                false => Vec::new(),
            };
            draft.places.push(cells);
        }
        Ok(draft)
    }

    /// Records the machine's cells, and what later work must leave alone.
    pub fn claim(&self, build: &mut Build) {
        let mut cells = &self.site.cells | &self.taken;
        let wires_entrance = self
            .row
            .rules
            .values()
            .any(|rule| rule.when.cue().is_some_and(|(_, place)| place == Place::ENTRANCE));
        if self.site.kind == SiteKind::Door
            || self.row.door.is_none() && (self.site.kind == SiteKind::Room || wires_entrance)
        {
            cells.insert(self.site.entrance);
        }
        let claims = &mut build.claims;
        claims.owned.absorb(&cells);
        claims
            .footing
            .absorb(&cells.select_among(&self.footing, |cell| cell.here | cell.any_beside()));
        if self.site.kind == SiteKind::Room {
            claims.walls.absorb(&walls(&self.site));
            claims.walls.insert_rect(Rect::around(self.site.entrance, 0));
            claims.footing.insert(self.site.entrance + (self.site.entrance - self.site.threshold));
        }
        build.level.machines[self.id].cells =
            cells.bounds().map_or_else(|| cells.clone(), |bounds| cells.window(bounds));
    }

    fn place(
        &mut self,
        build: &mut Build,
        nth: usize,
        part: &Part,
        order: &Order,
        rng: &mut Rng,
    ) -> Result<Vec<Pos>, Cause> {
        let cells = if let Some(place) = part.at {
            self.places[place.0].clone()
        } else if let Some(ends) = part.between {
            self.path(build, part, ends, rng)?
        } else if part.fill || part.around.is_some() {
            self.area(build, nth, part, order, rng)?
        } else {
            let prizes = order.prizes.iter().filter(|(own, _)| *own == nth).count();
            let count = if part.loot.is_some() {
                prizes
            } else {
                part.count.roll(build.depth, rng) as usize
            };
            let least = if part.loot.is_some() {
                count
            } else {
                part.least.map_or(part.count.least(), |least| least.0) as usize
            };
            let cells = self.scatter(build, nth, part, order, count, rng);
            if cells.len() < least.min(count) {
                return Err(Cause::NoCell);
            }
            self.lay(build, part, &cells);
            cells
        };
        if part.at.is_some() || part.between.is_some() {
            self.lay(build, part, &cells);
        }
        if !part.fill {
            self.taken.extend(cells.iter().copied());
        }
        self.pour(build, part, &cells, rng);
        self.stock(build, nth, part, order, &cells, rng);
        Ok(cells)
    }

    /// The cells that a part might go on, before any is chosen.
    fn candidates(&self, build: &Build, nth: usize, part: &Part, order: &Order) -> Mask {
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
            order.zone.into_iter().for_each(|zone| floor &= &zone.window(window));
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
            cells = {
                let mut seen = cells.like([]);
                crate::grid::cast_sight(
                    terrain.mask(Traits::OPAQUE),
                    eye,
                    build.content.player.sight.at(build.depth),
                    |pos| seen.insert(pos),
                );
                seen & &cells
            };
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
        let opens = |effect: &Effect| matches!(*effect, Effect::Change { part, to, .. } if part == Place::of_part(nth) && !build.content[to].traits.contains(Traits::SOLID));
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
        part: &Part,
        order: &Order,
        count: usize,
        rng: &mut Rng,
    ) -> Vec<Pos> {
        let mut left =
            Queue::new(self.candidates(build, nth, part, order).list(), part, &self.places, rng);
        let (terrain, mut cells) = (&build.level.terrain, Vec::<Pos>::with_capacity(count));
        let (blocks, is_handled) = (blocks(build, part), self.is_handled(nth, part));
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
    fn is_handled(&self, nth: usize, part: &Part) -> bool {
        let is_trigger = self
            .row
            .rules
            .values()
            .any(|rule| rule.when.cue().is_some_and(|(_, place)| place == Place::of_part(nth)));
        is_trigger
            || part.item.is_some()
            || part.loot.is_some()
            || part.holds.is_some()
            || part.has_creatures()
            || part.opens_with.is_some()
    }

    /// All that is left, or all that touches an earlier part; and lays the tile there.
    fn area(
        &mut self,
        build: &mut Build,
        nth: usize,
        part: &Part,
        order: &Order,
        rng: &mut Rng,
    ) -> Result<Vec<Pos>, Cause> {
        let mut area = self.candidates(build, nth, part, order);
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
        self.lay(build, part, &cells);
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

    fn lay(&self, build: &mut Build, part: &Part, cells: &[Pos]) {
        let Some(tile) = part.tile else { return };
        let (terrain, row) = (&mut build.level.terrain, &build.content[tile]);
        let fits = |pos: Pos| rules::can_lay(terrain.traits(pos), row);
        match *cells {
            [pos] if fits(pos) => terrain.put(pos, &[tile], self.origin),
            _ => {
                let shape = self.taken.like(cells.iter().copied().filter(|&pos| fits(pos)));
                terrain.paint(&shape, Pos::ZERO, &[tile], self.origin);
            }
        }
    }

    fn pour(&self, build: &mut Build, part: &Part, cells: &[Pos], rng: &mut Rng) {
        let (content, terrain) = (build.content, &mut build.level.terrain);
        for &start in cells {
            for spread in std::iter::successors(part.spread, |&spread| content[spread].then)
                .map(|id| &content[id])
            {
                let blocks = content[spread.tile].traits.intersects(Traits::UNSAFE);
                let allowed = |pos| {
                    self.site.cells.has(pos)
                        && !(blocks
                            && (self.footing.has(pos) || pos != start && self.taken.has(pos)))
                };
                let mut starts = [start].into_iter().chain(start.beside());
                if let Some((shape, at)) = starts.find_map(|start| {
                    rules::pour(terrain, spread, build.depth, start, allowed, rng)
                }) {
                    terrain.paint(&shape, at, &[spread.tile], self.origin);
                }
            }
        }
    }
}

fn choose_alternatives(row: &MachineKind, rng: &mut Rng) -> Vec<bool> {
    let mut built = vec![true; row.parts.len()];
    for (first, part) in row.parts.values().enumerate().filter(|(_, part)| part.either.is_some()) {
        let group: Vec<_> =
            (0..built.len()).filter(|&other| row.parts[other].either == part.either).collect();
        if group[0] == first {
            let chosen = group[rng.below(group.len())];
            group.into_iter().for_each(|other| built[other] = other == chosen);
        }
    }
    built
}

fn blocks(build: &Build, part: &Part) -> bool {
    let is_rooted =
        |monster: &MonsterKind| monster.does(Behaviour::Marches) || monster.does(Behaviour::Stands);
    part.tile.is_some_and(|tile| build.content[tile].traits.intersects(Traits::UNSAFE))
        || part.monster.is_some_and(|monster| is_rooted(&build.content[monster]))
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
