//! Placing a machine's parts in its site, one after another.

use super::prepare::walls;
use super::site::Site;
use super::works::Order;
use crate::content::{MachineKind, Part, Place, SiteKind, Traits};
use crate::grid::{Mask, Pos, Rect};
use crate::level::{ItemId, MachineId, Origin};
use crate::mapgen::{Build, Cause, Reason};
use crate::rng::Rng;
use crate::rules;

/// A machine being built.
pub struct Draft<'a> {
    pub id: MachineId,
    pub row: &'a MachineKind,
    pub site: Site,
    /// The cells of each [`Place`].
    pub places: Vec<Vec<Pos>>,
    /// For each part: whether it is built, and not passed over for an alternative.
    pub built: Vec<bool>,
    /// For each part: its first item.
    pub items: Vec<Option<ItemId>>,
    /// The item that the machine received, once it lies somewhere.
    pub adopted: Option<ItemId>,
    /// For a door machine, the cell behind its entrance.
    pub behind: Pos,
    /// Cells that hold a part, other than a fill.
    pub(super) taken: Mask,
    /// Cells that must stay walkable.
    pub(super) footing: Mask,
    pub(super) origin: Origin,
}

impl<'a> Draft<'a> {
    pub fn furnish(
        build: &mut Build<'a>,
        id: MachineId,
        site: Site,
        order: &Order,
        rng: &mut Rng,
    ) -> Result<Draft<'a>, Reason> {
        let kind = build.level.machines[id].kind;
        let (row, window) = (&*build.content[kind], site.cells.rect());
        let ways = build.level.terrain.view(window).having(Traits::THRESHOLD);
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
                    .place(build, nth, order, rng)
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
        let wires_entrance = self.row.listens_at(Place::ENTRANCE);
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

    /// Chooses a part's cells, and puts on them all that it has.
    fn place(
        &mut self,
        build: &mut Build,
        nth: usize,
        order: &Order,
        rng: &mut Rng,
    ) -> Result<Vec<Pos>, Cause> {
        let part = &self.row.parts[nth];
        let cells = self.choose_cells(build, nth, order, rng)?;
        self.lay(build, part, &cells);
        if !part.fill {
            self.taken.extend(cells.iter().copied());
        }
        self.pour(build, part, &cells, rng);
        self.stock(build, nth, order, &cells, rng);
        Ok(cells)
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
            for spread in content.chain(part.spread) {
                let blocks = content[spread.tile].blocks();
                let allowed = |pos| {
                    self.site.cells.has(pos)
                        && !(blocks
                            && (self.footing.has(pos) || pos != start && self.taken.has(pos)))
                };
                if let Some((shape, at)) =
                    rules::pour_near(terrain, spread, build.depth, start, allowed, rng)
                {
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
            for other in group {
                built[other] = other == chosen;
            }
        }
    }
    built
}
