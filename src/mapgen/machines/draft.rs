//! A machine while it is being built: placing its parts in its site, one after another.

use super::builder::Request;
use super::site::Site;
use crate::content::{MachineKind, Part, Place, SiteKind, Traits};
use crate::grid::{Mask, Pos};
use crate::level::{ItemId, MachineId, Origin};
use crate::mapgen::{Build, Cause, Reason, drawings};
use crate::rng::Rng;
use crate::rules;

/// A machine being built.
pub(super) struct Draft<'a> {
    pub id: MachineId,
    pub row: &'a MachineKind,
    pub origin: Origin,
    pub site: Site,
    /// The cells of each [`Place`].
    pub places: Vec<Vec<Pos>>,
    /// For each part: whether it is built, and not passed over for an alternative.
    pub is_built: Vec<bool>,
    /// For each part: its first item.
    pub items: Vec<Option<ItemId>>,
    /// The item that the machine received, once it lies somewhere.
    pub adopted: Option<ItemId>,
    /// The cell that a gate in its entrance shuts in.
    pub behind: Pos,
    /// Cells that hold a part, other than a fill.
    pub taken: Mask,
    /// Cells that must stay walkable.
    pub footing: Mask,
    /// In a drawing, for each part: the marked cells that it is still to be placed on.
    pub dealt: Vec<Vec<Pos>>,
}

impl<'a> Draft<'a> {
    /// Places all the parts that the machine keeps for itself.
    pub fn furnish(
        build: &mut Build<'a>,
        id: MachineId,
        site: Site,
        request: &Request,
        rng: &mut Rng,
    ) -> Result<Draft<'a>, Reason> {
        let mut draft = Draft::new(build, id, site, request, rng);
        draft.deal_marks(build, request, rng)?;
        for (nth, part) in draft.row.parts.values().enumerate() {
            let mut cells = Vec::new();
            if draft.is_built[nth] && part.hand_to.is_none() {
                cells = draft
                    .place(build, nth, request, rng)
                    .map_err(|cause| Reason::Part(Place::of_part(nth), cause))?;
            }
            draft.places.push(cells);
        }
        Ok(draft)
    }

    fn new(build: &Build<'a>, id: MachineId, site: Site, request: &Request, rng: &mut Rng) -> Self {
        let kind = build.level.machines[id].kind;
        let row = &*build.content[kind];
        let window = site.cells.rect();
        let ways = build.level.terrain.view(window).having(Traits::THRESHOLD);
        let mut footing = ways.widened() | &build.claims.footing.window(window);
        if site.kind != SiteKind::Area {
            footing.insert(site.threshold);
        }
        if let Some(drawn) = &site.drawn {
            footing.extend(drawn.ways_in.iter().copied());
        }
        let mut places = Vec::with_capacity(Place::of_part(row.parts.len()).0);
        places.extend([vec![site.entrance], site.cells.list()]);
        Draft {
            id,
            row,
            origin: Origin::Machine(kind),
            places,
            is_built: choose_alternatives(row, rng),
            items: vec![None; row.parts.len()],
            adopted: None,
            behind: request.doorway.map_or(site.threshold, |doorway| doorway.inside),
            taken: site.cells.like([]),
            footing,
            dealt: Vec::new(),
            site,
        }
    }

    /// Gives each marked part its cells and lays its tile, so that searched parts find them all there.
    fn deal_marks(
        &mut self,
        build: &mut Build,
        request: &Request,
        rng: &mut Rng,
    ) -> Result<(), Reason> {
        let Some(drawn) = &self.site.drawn else { return Ok(()) };
        let dealt =
            drawings::deal(self.row, drawn, &self.is_built, request.prizes, build.depth, rng)?;
        for (part, cells) in self.row.parts.values().zip(&dealt) {
            self.lay_tile(build, part, cells);
            if !part.covers_floor() {
                self.taken.extend(cells.iter().copied());
            }
        }
        self.dealt = dealt;
        Ok(())
    }

    /// The cells of a place. A part that is not built, or is handed on, has none.
    pub fn cells_of(&self, place: Place) -> &[Pos] {
        &self.places[place.0]
    }

    /// Records the first item of a part, whether it lies here or in another machine.
    pub fn note_item(&mut self, nth: usize, item: Option<ItemId>) {
        self.items[nth] = item;
        if self.row.parts[nth].holds.is_some() {
            self.adopted = item;
        }
    }

    /// Records the machine's cells, and what later work must leave alone.
    pub fn claim(&self, build: &mut Build) {
        let Site { kind, entrance, threshold, .. } = self.site;
        let mut cells = &self.site.cells | &self.taken;
        if let Some(drawn) = &self.site.drawn {
            cells |= &drawn.cells;
            cells.remove(entrance);
        }
        let owns_entrance = match kind {
            SiteKind::Door => true,
            SiteKind::Room => self.row.door.is_none(),
            SiteKind::Area => self.row.listens_at(Place::ENTRANCE),
        };
        if owns_entrance {
            cells.insert(entrance);
        }
        let claims = &mut build.claims;
        claims.owned.absorb(&cells);
        let footing = cells.select_among(&self.footing, |cell| cell.here | cell.any_beside());
        claims.footing.absorb(&footing);
        if kind == SiteKind::Room {
            claims.walls.absorb(&self.site.walls());
            claims.walls.insert(entrance);
            claims.footing.insert(entrance + (entrance - threshold));
        }
        build.level.machines[self.id].cells = match cells.bounds() {
            Some(bounds) => cells.window(bounds),
            None => cells,
        };
    }

    /// Chooses a part's cells, and puts on them all that it has.
    fn place(
        &mut self,
        build: &mut Build,
        nth: usize,
        request: &Request,
        rng: &mut Rng,
    ) -> Result<Vec<Pos>, Cause> {
        let part = &self.row.parts[nth];
        let cells = self.choose_cells(build, nth, request, rng)?;
        if part.mark.is_none() {
            self.lay_tile(build, part, &cells);
        }
        if !part.covers_floor() {
            self.taken.extend(cells.iter().copied());
        }
        self.pour_spread(build, part, &cells, rng);
        self.place_items(&mut build.level, nth, request, &cells);
        self.place_monsters(&mut build.level, part, &cells, rng);
        Ok(cells)
    }

    fn lay_tile(&self, build: &mut Build, part: &Part, cells: &[Pos]) {
        let material = part.material.map(|mark| drawings::tile_of(build, self.row, mark));
        let Some(tile) = part.tile.or(material) else { return };
        let terrain = &mut build.level.terrain;
        let fits = |pos: Pos| rules::can_lay(terrain.traits(pos), &build.content[tile]);
        match *cells {
            // Most parts have one cell, and need no mask.
            [pos] if fits(pos) => terrain.put(pos, &[tile], self.origin),
            _ => {
                let shape = self.taken.like(cells.iter().copied().filter(|&pos| fits(pos)));
                terrain.paint(&shape, Pos::ZERO, &[tile], self.origin);
            }
        }
    }

    fn pour_spread(&self, build: &mut Build, part: &Part, cells: &[Pos], rng: &mut Rng) {
        let terrain = &mut build.level.terrain;
        for &start in cells {
            for spread in build.content.spread_chain(part.spread) {
                let blocks = build.content[spread.tile].blocks();
                let is_needed = |pos| self.footing.has(pos) || pos != start && self.taken.has(pos);
                let allowed = |pos| self.site.cells.has(pos) && !(blocks && is_needed(pos));
                let poured = rules::pour_near(terrain, spread, build.depth, start, allowed, rng);
                if let Some((shape, at)) = poured {
                    terrain.paint(&shape, at, &[spread.tile], self.origin);
                }
            }
        }
    }
}

/// For each part, whether it is built: of those that share an `either` word, one is.
fn choose_alternatives(row: &MachineKind, rng: &mut Rng) -> Vec<bool> {
    let mut is_built = vec![true; row.parts.len()];
    for (first, part) in row.parts.values().enumerate().filter(|(_, part)| part.either.is_some()) {
        let shares_word = |&other: &usize| row.parts[other].either == part.either;
        let group: Vec<_> = (0..row.parts.len()).filter(shares_word).collect();
        if group[0] == first {
            let chosen = group[rng.below(group.len())];
            for other in group {
                is_built[other] = other == chosen;
            }
        }
    }
    is_built
}
