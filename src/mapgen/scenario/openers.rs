//! Putting in each place what it gives and what must be there: keys, switches, guards, a machine, a
//! horde and a prize.

use super::gates::{Gates, Post};
use super::graph::{Place, PlotGraph, Spot, Winch};
use super::spots::SpotFinder;
use crate::content::{Id, MachineKind, Mechanic, PlaceId, Role, Scenario, TokenId, TokenKind};
use crate::grid::{Mask, Pos};
use crate::level::{Goods, Item, ItemId, ItemSource, LevelToken, WithIds};
use crate::mapgen::machines::{District, MachineBuilder, Request};
use crate::mapgen::{Build, Cause, Reason};
use crate::plan;
use crate::rng::Rng;

/// All that opens the gates of a plot.
pub(super) struct Openers {
    /// One for each token.
    pub tokens: Vec<Opener>,
    /// For each gate that is a shortcut, the cell of its winch.
    pub winches: Vec<Option<Pos>>,
    pub described: Vec<LevelToken>,
}

/// What a token has become.
pub(super) struct Opener {
    pub kind: TokenKind,
    /// Its keys or its tool.
    pub items: Vec<ItemId>,
    /// Its switches, or its guards' post.
    pub cells: Vec<Pos>,
}

pub(super) struct OpenerPlacer<'p, 'a> {
    build: &'p mut Build<'a>,
    rules: &'a Scenario,
    gates: &'p mut Gates,
    districts: &'p mut [District],
    graph: &'p PlotGraph<'a>,
    openers: Openers,
    /// A machine that the plan forces, until it has been sent for.
    forced: Option<Id<MachineKind>>,
}

/// What the place in hand is still owed, and has been given.
struct Progress<'a> {
    id: PlaceId,
    machine: Option<&'a Role>,
    horde: Option<&'a Role>,
    /// The cell of the first thing that was put there, which a horde is to stand by.
    treasure: Option<Pos>,
}

impl<'p, 'a> OpenerPlacer<'p, 'a> {
    pub fn new(
        build: &'p mut Build<'a>,
        rules: &'a Scenario,
        gates: &'p mut Gates,
        districts: &'p mut [District],
        graph: &'p PlotGraph<'a>,
    ) -> Self {
        let unplaced = |kind| Opener { kind, items: Vec::new(), cells: Vec::new() };
        let tokens = graph.tokens.iter().map(|token| unplaced(token.kind)).collect();
        let openers = Openers { tokens, winches: Vec::new(), described: Vec::new() };
        let forced = build.page.key_guard;
        OpenerPlacer { build, rules, gates, districts, graph, openers, forced }
    }

    pub fn place_all(mut self, rng: &mut Rng) -> Result<Openers, Reason> {
        let graph = self.graph;
        for gate in &graph.gates {
            let winch = gate.winch.map(|winch| self.place_winch(winch, rng)).transpose()?;
            self.openers.winches.push(winch);
        }
        for id in (0..graph.places.len()).map(PlaceId) {
            self.fill(id, rng).map_err(|reason| match reason {
                Reason::Vault(..) => reason,
                _ if graph.row.is_some() => Reason::Place(id, reason.cause()),
                _ => reason,
            })?;
        }
        if let Some(machine) = self.forced {
            return Err(Reason::Vault(machine, Cause::NoSite));
        }
        // No later machine may keep a key or a lever where it could be lost.
        for place in graph.places.iter().filter(|place| place.can_be_lost) {
            self.build.claims.footing |= &place.ground;
        }
        Ok(self.openers)
    }

    fn fill(&mut self, id: PlaceId, rng: &mut Rng) -> Result<(), Reason> {
        let place = self.place(id);
        let mut progress =
            Progress { id, machine: place.machine, horde: place.horde, treasure: None };
        for &token in &place.gives {
            if self.graph.gates_of(token).next().is_some() {
                self.give(token, &mut progress, rng)?;
            }
        }
        if let Some(prize) = place.prize {
            self.place_prize(prize, &mut progress, rng)?;
        }
        if let Some(role) = progress.machine {
            self.build_machine(place, role, Request::default(), rng)?;
        }
        if let Some(role) = progress.horde {
            let spot = progress.treasure.map_or(place.spot, Spot::InViewOf);
            self.post_horde(place, spot, Some(role), rng).ok_or(Cause::NoSite)?;
        }
        Ok(())
    }

    /// Places a token as what it is meant to be; or else, if it may differ, as a key or a switch.
    fn give(&mut self, id: TokenId, progress: &mut Progress, rng: &mut Rng) -> Result<(), Reason> {
        let token = &self.graph.tokens[id.0];
        let can_be_key = self.build.content.pack.supports(Mechanic::Keys)
            && self.graph.gates_of(id).all(|gate| !gate.is_wide);
        let mut kinds = [Some(token.kind), None, None];
        if token.may_differ {
            kinds[1] = can_be_key.then_some(TokenKind::Key);
            kinds[2] = Some(TokenKind::Switch);
        }
        for kind in kinds.into_iter().flatten() {
            let Some(at) = self.give_as(kind, id, progress, rng)? else { continue };
            progress.treasure.get_or_insert(at);
            let place = self.place(progress.id);
            let opener = &mut self.openers.tokens[id.0];
            opener.kind = kind;
            let is_in_machine = |&item: &ItemId| self.build.level.items[item].machine.is_some();
            let guarded = kind == TokenKind::Guards
                || place.horde.or(place.machine).is_some()
                || opener.items.last().is_some_and(is_in_machine);
            let place = self.graph.description.places[progress.id.0].name.clone();
            let name = token.name.clone();
            self.openers.described.push(LevelToken { name, is: kind, place, at, guarded });
            return Ok(());
        }
        Err(Cause::NoSite.into())
    }

    /// Places a token as one kind, and gives its cell; none if there is no room for that.
    fn give_as(
        &mut self,
        kind: TokenKind,
        id: TokenId,
        progress: &mut Progress,
        rng: &mut Rng,
    ) -> Result<Option<Pos>, Reason> {
        let place = self.place(progress.id);
        let at = match kind {
            TokenKind::Key | TokenKind::SharedKey | TokenKind::Tool => {
                let Some(item) = self.place_key(kind, id, progress, rng)? else { return Ok(None) };
                self.openers.tokens[id.0].items.push(item);
                return Ok(Some(self.build.level.items[item].at));
            }
            TokenKind::Switch | TokenKind::Toggle => self.place_switch(id, place, rng),
            TokenKind::Guards => self.post_horde(place, place.spot, progress.horde.take(), rng),
        };
        self.openers.tokens[id.0].cells.extend(at);
        Ok(at)
    }

    /// Hands a token's item to the machine that must guard it, or by chance to any, or else leaves it
    /// on the floor.
    fn place_key(
        &mut self,
        kind: TokenKind,
        id: TokenId,
        progress: &mut Progress,
        rng: &mut Rng,
    ) -> Result<Option<ItemId>, Reason> {
        let place = self.place(progress.id);
        let goods = Goods::one(self.build.content[self.graph.tokens[id.0].look].key);
        let request = Request { gift: Some(goods), ..Request::default() };
        if let Some(role) = &self.rules.hand_to
            && self.forced_through(role).is_some()
        {
            return self.build_machine(place, role, request, rng);
        }
        if let Some(role) = progress.machine.take_if(|role| self.build.content.role_receives(role))
        {
            return self.build_machine(place, role, request, rng);
        }
        let is_bare = place.machine.or(place.horde).is_none();
        if let Some(role) = &self.rules.hand_to
            && kind == TokenKind::Key
            && is_bare
            && !matches!(place.spot, Spot::InViewOf(_))
            && rng.chance(self.rules.handed.at(self.build.depth))
        {
            let ground = self.spots().machine_ground(place);
            if let Ok(Some(key)) = self.build_machine_on(&ground, role, request, rng) {
                return Ok(Some(key));
            }
        }
        Ok(self.lay_item(place, goods, ItemSource::Prop, rng))
    }

    fn place_prize(
        &mut self,
        prize: usize,
        progress: &mut Progress,
        rng: &mut Rng,
    ) -> Result<(), Reason> {
        let place = self.place(progress.id);
        let (goods, source) = self.build.page.loot[prize];
        let item = match progress.machine.take_if(|role| self.build.content.role_receives(role)) {
            Some(role) => {
                let request = Request { gift: Some(goods), ..Request::default() };
                self.build_machine(place, role, request, rng)?
            }
            None => self.lay_item(place, goods, source, rng),
        };
        let item = &mut self.build.level.items[item.ok_or(Cause::NoSite)?];
        item.source = source;
        progress.treasure.get_or_insert(item.at);
        self.gates.prizes.push(prize);
        Ok(())
    }

    fn lay_item(
        &mut self,
        place: &Place,
        goods: Goods,
        source: ItemSource,
        rng: &mut Rng,
    ) -> Option<ItemId> {
        let at = self.claim_free_cell(&place.ground, place.spot, rng)?;
        let item = self.build.level.items.next_id();
        self.build.level.items.push(Item::loose(goods, at, source));
        Some(item)
    }

    /// Builds a machine that must be in a place: by its spot if one fits there, or else anywhere in
    /// it. Either may be in a dug room. Gives the item that it adopted.
    fn build_machine(
        &mut self,
        place: &Place,
        role: &Role,
        request: Request,
        rng: &mut Rng,
    ) -> Result<Option<ItemId>, Reason> {
        let request = Request { may_dig: true, ..request };
        if let Some(machine) = self.forced_through(role) {
            self.forced = None;
            let request = Request { leads_to: Some(machine), ..request };
            let outcome = self.build_machine_on(&place.ground, role, request, rng);
            return outcome.map_err(|reason| Reason::Vault(machine, reason.cause()));
        }
        let near = self.spots().machine_ground(place);
        if let Ok(item) = self.build_machine_on(&near, role, request, rng) {
            return Ok(item);
        }
        self.build_machine_on(&place.ground, role, request, rng)
    }

    /// The forced machine, if it is still wanted and a role leads to it.
    fn forced_through(&self, role: &Role) -> Option<Id<MachineKind>> {
        self.forced
            .filter(|&machine| !plan::leading_to(self.build.content, role, machine).is_empty())
    }

    /// Builds a machine on some ground, from which it yields with no secret door or tool.
    fn build_machine_on(
        &mut self,
        ground: &Mask,
        role: &Role,
        request: Request,
        rng: &mut Rng,
    ) -> Result<Option<ItemId>, Reason> {
        let at = ground.pick(rng).ok_or(Cause::NoSite)?;
        let district = self.districts.iter_mut().find(|district| district.window.contains(at));
        let builder =
            MachineBuilder::new(self.build, district.ok_or(Cause::NoSite)?, &self.gates.cells);
        builder.build_any(role, Request { zone: Some(ground), ..request }, rng)
    }

    /// Sets a token's switch in its place, or else in one of its spare places.
    fn place_switch(&mut self, id: TokenId, place: &Place, rng: &mut Rng) -> Option<Pos> {
        let token = &self.graph.tokens[id.0];
        let spare_places = token.spare_places.iter().map(|&spare| self.place(spare));
        let mut places = std::iter::once(place).chain(spare_places);
        let site = places.find_map(|place| self.spots().switch_site(place, place.spot, rng))?;
        site.build(self.build, token.look);
        Some(site.at)
    }

    fn place_winch(&mut self, winch: Winch, rng: &mut Rng) -> Result<Pos, Reason> {
        let place = self.place(winch.place);
        let site = self.spots().switch_site(place, Spot::InViewOf(winch.near), rng);
        let site = site.ok_or(Reason::Place(winch.place, Cause::NoSite))?;
        site.build(self.build, winch.look);
        Ok(site.at)
    }

    /// Chooses a cell that the monsters stage must give a horde to: one of a role, or else any.
    fn post_horde(
        &mut self,
        place: &Place,
        spot: Spot,
        role: Option<&Role>,
        rng: &mut Rng,
    ) -> Option<Pos> {
        let horde = match role {
            Some(role) => Some(self.build.draw_horde(role, rng)?),
            None => None,
        };
        let at = self.claim_free_cell(&place.ground, spot, rng)?;
        self.gates.posts.push(Post { at, horde });
        Some(at)
    }

    fn claim_free_cell(&mut self, ground: &Mask, spot: Spot, rng: &mut Rng) -> Option<Pos> {
        let at = self.spots().free_cell(ground, spot, rng)?;
        self.build.claims.owned.insert(at);
        self.build.claims.footing.insert(at);
        Some(at)
    }

    fn place(&self, id: PlaceId) -> &'p Place<'a> {
        &self.graph.places[id.0]
    }

    fn spots(&self) -> SpotFinder<'_, 'a> {
        SpotFinder { build: self.build, rules: self.rules }
    }
}
