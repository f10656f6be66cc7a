//! Building one machine, with those that it sends for, or else leaving no trace of it.

use super::draft::Draft;
use super::site::Site;
use super::soundness::Surroundings;
use super::{District, prepare, site, wiring};
use crate::content::{Id, MachineKind, Place, Role, Weighted};
use crate::grid::{Mask, Pos};
use crate::level::{Goods, ItemId, Level, Machine, MachineId, MonsterId, Origin, WithIds};
use crate::mapgen::{Build, Cause, Reason, drawings};
use crate::plan;
use crate::reach::Scope;
use crate::rng::Rng;

/// How many machines may be begun for the sake of one. This alone bounds the nesting.
const BUDGET: u32 = 60;
/// How many machines of a role are tried before the caller gives up.
const ROLE_TRIES: usize = 8;
/// The weight of a drawing that has rock set aside for it.
const RESERVED_WEIGHT: i32 = 1_000_000;

/// What a machine is asked for.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// The machine that sends for it.
    pub parent: Option<MachineId>,
    /// The planned prizes, each with the number of its part.
    pub prizes: &'a [(usize, Goods)],
    /// An item to adopt.
    pub gift: Option<Goods>,
    /// For a door machine, the doorway that it is to guard.
    pub doorway: Option<Doorway>,
    /// Whether a room may be dug if none is found.
    pub may_dig: bool,
    /// A forced machine that this one must send for, directly or through others.
    pub leads_to: Option<Id<MachineKind>>,
    /// If set, it must lie in these cells and be solved from them with no secret door or tool.
    pub zone: Option<&'a Mask>,
    /// Whether drawings are passed over, as they have had their draw before the layout.
    pub has_no_drawing: bool,
}

/// The way into a room machine.
#[derive(Clone, Copy)]
pub struct Doorway {
    pub entrance: Pos,
    /// The cell just inside the entrance.
    pub inside: Pos,
}

/// The item that a machine adopted, if it was given one; or why it could not be built.
type BuildResult = Result<Option<ItemId>, Reason>;

/// Builds one machine in one district, with all those that it sends for.
pub(in crate::mapgen) struct MachineBuilder<'b, 'a> {
    build: &'b mut Build<'a>,
    district: &'b mut District,
    /// The cells of the scenario's gates, which are still open floor.
    gates: &'b Mask,
    /// How many more machines may be begun.
    budget: u32,
}

impl<'b, 'a> MachineBuilder<'b, 'a> {
    pub fn new(build: &'b mut Build<'a>, district: &'b mut District, gates: &'b Mask) -> Self {
        MachineBuilder { build, district, gates, budget: BUDGET }
    }

    /// Builds a machine.
    pub fn build(mut self, kind: Id<MachineKind>, request: Request, rng: &mut Rng) -> BuildResult {
        let outcome = self.try_machine(kind, request, rng);
        self.build.level.terrain.commit();
        outcome
    }

    /// Builds any machine of a role.
    pub fn build_any(mut self, role: &Role, request: Request, rng: &mut Rng) -> BuildResult {
        let outcome = self.try_role(role, request, rng);
        self.build.level.terrain.commit();
        outcome
    }

    /// Tries machines of a role, by weight. Each is tried once, unless it leads to a forced machine.
    fn try_role(&mut self, role: &Role, request: Request, rng: &mut Rng) -> BuildResult {
        let mut candidates = self.candidates(role, &request);
        if self.build.content.role_has_drawings(role) {
            self.weigh_drawings(&mut candidates, &request);
        }
        let mut outcome = Err(Cause::NoneToDraw.into());
        for _ in 0..ROLE_TRIES {
            let weights = candidates.iter().map(|&(_, weight)| weight);
            let Some(nth) = rng.weighted(weights.enumerate()) else { break };
            let (kind, _) = candidates[nth];
            if request.leads_to.is_none() {
                candidates.swap_remove(nth);
            }
            let leads_to = request.leads_to.filter(|&forced| forced != kind);
            outcome = self.try_machine(kind, Request { leads_to, ..request }, rng);
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    /// The machines of a role that may be drawn, with their weights.
    fn candidates(&self, role: &Role, request: &Request) -> Vec<(Id<MachineKind>, i32)> {
        let Build { content, profile, depth, level, .. } = &*self.build;
        if let Some(forced) = request.leads_to {
            return plan::leading_to(content, role, forced).into_iter().map(|id| (id, 1)).collect();
        }
        // The same machine twice running is dull, so it is left to last.
        let recent = match request.parent {
            None => profile.machines.recent.at(*depth) as usize,
            Some(_) => 0,
        };
        let is_recent = |kind| level.machines.iter().rev().take(recent).any(|it| it.kind == kind);
        let mut candidates = Vec::with_capacity(64);
        for (kind, weight) in self.build.machines_to_draw(role) {
            candidates.push((kind, if is_recent(kind) { 1 } else { weight }));
        }
        // What was forced into other themes than its own must still have what it sends for.
        if candidates.is_empty() && (request.parent.is_some() || request.may_dig) {
            let usual = content.machines_with(role).filter(|(_, row)| !row.unique && !row.required);
            candidates.extend(usual.map(|(kind, row)| (kind, row.weight_at(*depth))));
        }
        candidates
    }

    /// Puts first the drawings that have rock set aside, or takes all drawings out.
    fn weigh_drawings(&self, candidates: &mut Vec<(Id<MachineKind>, i32)>, request: &Request) {
        if request.has_no_drawing {
            candidates.retain(|&(kind, _)| self.build.content[kind].map.is_none());
        }
        // The rock of a forced drawing is kept for the vault that is to send for it.
        if request.leads_to.is_none() {
            let vaults = &self.build.page.vaults;
            let is_forced = |kind| vaults.iter().any(|vault| vault.leads_to == Some(kind));
            candidates
                .retain(|&(kind, _)| !is_forced(kind) || self.build.reserve_for(kind).is_none());
        }
        for (kind, weight) in candidates {
            if self.build.reserve_for(*kind).is_some() {
                *weight = RESERVED_WEIGHT;
            }
        }
    }

    /// Builds a machine, or rolls the level back to how it was.
    fn try_machine(
        &mut self,
        kind: Id<MachineKind>,
        request: Request,
        rng: &mut Rng,
    ) -> BuildResult {
        self.budget = self.budget.checked_sub(1).ok_or(Cause::OutOfBudget)?;
        let scope = Scope::from_now(&self.build.level, self.district.window);
        let checkpoint = self.build.level.terrain.checkpoint();
        let window = self.district.window;
        let saved_stairs = (self.build.level.up, self.build.level.down);
        let mut saved_claims = None;
        let site = match self.build.content[kind].map {
            Some(_) => {
                saved_claims = Some(self.build.claims.save(window));
                drawings::site(self.build, kind, window, self.gates, request.zone, rng)
            }
            None => site::find(self.build, self.district, kind, &request, rng),
        };
        let outcome = match site {
            Ok(site) => {
                saved_claims.get_or_insert_with(|| self.build.claims.save(window));
                self.build_on(site, kind, request, scope, rng)
            }
            Err(cause) => Err(cause.into()),
        };
        self.build.report(Origin::Machine(kind), outcome.map(drop));
        if outcome.is_err() {
            self.build.level.terrain.roll_back(checkpoint);
            remove_all_in(&mut self.build.level, scope);
            (self.build.level.up, self.build.level.down) = saved_stairs;
            if let Some(claims) = saved_claims {
                self.build.claims.restore(claims);
            }
        }
        outcome
    }

    fn build_on(
        &mut self,
        mut site: Site,
        kind: Id<MachineKind>,
        request: Request,
        scope: Scope,
        rng: &mut Rng,
    ) -> BuildResult {
        let surroundings = Surroundings::note(&self.build.level, self.district.window, self.gates);
        if site.drawn.is_none() {
            prepare::prepare(self.build, kind, &mut site, rng)?;
        }
        let machines = &mut self.build.level.machines;
        let id = machines.next_id();
        machines.push(Machine { kind, parent: request.parent, cells: site.cells.clone() });
        let mut draft = Draft::furnish(self.build, id, site, &request, rng)?;
        self.build.level.hand_out_items(ItemId(scope.items), MonsterId(scope.monsters));
        draft.claim(self.build);
        self.send_for_others(&mut draft, &request, rng)?;
        wiring::wire(self.build, &draft, rng);
        if draft.row.level_of.is_some() {
            // A whole level has no surroundings, and is left to the proof.
            drawings::claim_all_but_idle_ground(self.build, Mask::new(self.build.level.size()));
            self.build.level.machines[id].cells = self.build.claims.owned.clone();
        } else {
            surroundings.check(self.build, &draft, scope, request.zone)?;
        }
        if self.build.level.first_monster_in_a_way(scope.monsters).is_some() {
            return Err(Cause::BlocksTheWay.into());
        }
        if let Some(drawn) = draft.site.drawn.as_ref().filter(|drawn| !drawn.stairs.is_empty()) {
            drawings::extend_sector(&mut self.build.level, drawn);
            drawings::add_pushes(&mut self.build.level, scope.wires);
        }
        Ok(draft.adopted)
    }

    /// Sends for the machine's door guard, and hands on the items that it does not keep.
    fn send_for_others(
        &mut self,
        draft: &mut Draft,
        request: &Request,
        rng: &mut Rng,
    ) -> Result<(), Reason> {
        let content = self.build.content;
        let row = draft.row;
        // Only the first call that can lead to a forced machine has to.
        let leading_call = request.leads_to.and_then(|forced| {
            row.calls().find(|role| !plan::leading_to(content, role, forced).is_empty())
        });
        let parent = Some(draft.id);
        let request_for = |call: &Role| {
            let is_leading = leading_call.is_some_and(|leading| std::ptr::eq(leading, call));
            Request {
                parent,
                leads_to: if is_leading { request.leads_to } else { None },
                may_dig: request.leads_to.is_some(),
                zone: request.zone,
                ..Request::default()
            }
        };
        if let Some(role) = &row.door {
            let doorway = Doorway { entrance: draft.site.entrance, inside: draft.site.threshold };
            self.try_role(role, Request { doorway: Some(doorway), ..request_for(role) }, rng)
                .map_err(|reason| Reason::Door(reason.cause()))?;
        }
        for (nth, part) in row.parts.values().enumerate() {
            if let Some(role) = &part.hand_to
                && draft.is_built[nth]
            {
                let gift = part.item.map(Goods::one).or(request.gift);
                let item = self
                    .try_role(role, Request { gift, ..request_for(role) }, rng)
                    .map_err(|reason| Reason::Part(Place::of_part(nth), reason.cause()))?;
                draft.note_item(nth, item);
            }
        }
        Ok(())
    }
}

/// Takes out all that was added to a level's lists since a scope began.
fn remove_all_in(level: &mut Level, scope: Scope) {
    level.machines.truncate(scope.machines);
    level.wires.truncate(scope.wires);
    level.items.truncate(scope.items);
    level.monsters.truncate(scope.monsters);
    level.locks.truncate(scope.locks);
}
