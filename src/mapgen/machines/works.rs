//! Building one machine, with those that it sends for, or else leaving no trace of it.

use super::parts::Draft;
use super::site::Site;
use super::{prepare, site, wiring};
use crate::content::{Id, MachineKind, Place, Role, SiteKind, Traits, Weighted};
use crate::grid::{DeadEnd, Mask, Pos, Rect};
use crate::level::{Goods, ItemId, Machine, MachineId, MonsterId, Origin, WithIds};
use crate::mapgen::{Build, Cause, Reason};
use crate::plan;
use crate::reach::{self, Circuit, Reliance, Scope};
use crate::rng::Rng;
use crate::rules;

/// How many machines may be begun for the sake of one. This alone bounds the nesting.
const BUDGET: u32 = 60;
/// How many machines of a role are tried before the caller gives up.
const CASTINGS: usize = 8;

/// What a machine is asked for.
#[derive(Clone, Copy, Default)]
pub struct Order<'a> {
    pub parent: Option<MachineId>,
    /// The planned prizes, each with its part.
    pub prizes: &'a [(usize, Goods)],
    /// An item to adopt.
    pub gift: Option<Goods>,
    /// For a door machine: the entrance, and the cell just inside it.
    pub doorway: Option<(Pos, Pos)>,
    /// Whether a room may be dug if none is found.
    pub digs: bool,
    /// A machine that this one must send for, directly or through others.
    pub toward: Option<Id<MachineKind>>,
    /// If set, it must lie in these cells and be solved from them with no secret door or tool.
    pub zone: Option<&'a Mask>,
}

/// The building of machines in one window.
pub struct Works {
    pub window: Rect,
    /// Dead ends that might hold a room, once they are looked for.
    pub pockets: Option<Vec<DeadEnd>>,
    budget: u32,
}

impl Works {
    pub fn new(window: Rect) -> Works {
        Works { window, pockets: None, budget: 0 }
    }

    /// Builds a machine, and gives the id of any item that it adopted.
    pub fn start(
        &mut self,
        build: &mut Build,
        kind: Id<MachineKind>,
        order: Order,
        rng: &mut Rng,
    ) -> Result<Option<ItemId>, Reason> {
        self.afresh(build, |works, build| works.attempt(build, kind, order, rng))
    }

    /// As [`Works::start`], for any machine of a role.
    pub fn start_any(
        &mut self,
        build: &mut Build,
        role: &Role,
        order: Order,
        rng: &mut Rng,
    ) -> Result<Option<ItemId>, Reason> {
        self.afresh(build, |works, build| works.cast(build, role, order, rng))
    }

    fn afresh<T>(
        &mut self,
        build: &mut Build,
        work: impl FnOnce(&mut Works, &mut Build) -> T,
    ) -> T {
        self.budget = BUDGET;
        let outcome = work(self, build);
        build.level.terrain.commit();
        outcome
    }

    /// Tries machines of a role, by weight, each once.
    fn cast(
        &mut self,
        build: &mut Build,
        role: &Role,
        order: Order,
        rng: &mut Rng,
    ) -> Result<Option<ItemId>, Reason> {
        let content = build.content;
        let mut cast: Vec<_> = match order.toward {
            Some(goal) => {
                plan::leading_to(content, role, goal).into_iter().map(|id| (id, 1)).collect()
            }
            None => {
                // The same machine twice running is dull, so it is left to last.
                let recent = &build.level.machines[build.level.machines.len().saturating_sub(3)..];
                let is_stale =
                    |id| order.parent.is_none() && recent.iter().any(|machine| machine.kind == id);
                let weight = |id, weight: i32| if is_stale(id) { weight.min(1) } else { weight };
                let mut cast = Vec::with_capacity(64);
                let rows = content.cast(role).map(|(id, row)| (id, row.weight_at(build.depth)));
                rows.filter(|&(_, usual)| usual > 0)
                    .for_each(|(id, usual)| cast.push((id, weight(id, usual))));
                cast
            }
        };
        let mut outcome = Err(Cause::NoneToDraw.into());
        for _ in 0..CASTINGS {
            let Some(nth) = rng.weighted(cast.iter().map(|&(_, weight)| weight).enumerate()) else {
                break;
            };
            let kind = if order.toward.is_some() { cast[nth].0 } else { cast.swap_remove(nth).0 };
            outcome = self.attempt(
                build,
                kind,
                Order { toward: order.toward.filter(|&goal| goal != kind), ..order },
                rng,
            );
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    /// Builds a machine, or rolls the level back to how it was.
    fn attempt(
        &mut self,
        build: &mut Build,
        kind: Id<MachineKind>,
        order: Order,
        rng: &mut Rng,
    ) -> Result<Option<ItemId>, Reason> {
        self.budget = self.budget.checked_sub(1).ok_or(Cause::OutOfBudget)?;
        let (scope, checkpoint) =
            (Scope::from_now(&build.level, self.window), build.level.terrain.checkpoint());
        let site = site::find(self, build, kind, &order, rng);
        let claims = site.is_ok().then(|| build.claims.save(self.window));
        let outcome = site
            .map_err(Reason::from)
            .and_then(|site| self.construct(build, kind, site, order, scope, rng));
        build.report(Origin::Machine(kind), outcome.map(drop));
        if outcome.is_err() {
            let level = &mut build.level;
            level.terrain.roll_back(checkpoint);
            level.machines.truncate(scope.machines);
            level.wires.truncate(scope.wires);
            level.items.truncate(scope.items);
            level.monsters.truncate(scope.monsters);
            level.locks.truncate(scope.locks);
            if let Some(claims) = claims {
                build.claims.restore(claims);
            }
        }
        outcome
    }

    fn construct(
        &mut self,
        build: &mut Build,
        kind: Id<MachineKind>,
        mut site: Site,
        order: Order,
        scope: Scope,
        rng: &mut Rng,
    ) -> Result<Option<ItemId>, Reason> {
        let row = &build.content[kind];
        let was_safe = rules::safe_ground(build.level.terrain.view(self.window))
            - &build.gates.window(self.window);
        prepare::prepare(build, kind, &mut site, rng)?;
        let id = build.level.machines.next_id();
        build.level.machines.push(Machine {
            kind,
            parent: order.parent,
            cells: site.cells.clone(),
        });
        let mut draft = Draft::furnish(build, id, site, &order, rng)?;
        build.level.hand_out_items(ItemId(scope.items), MonsterId(scope.monsters));
        draft.claim(build);
        self.send_for_others(build, &mut draft, &order, rng)?;
        wiring::wire(build, &draft, rng);

        let level = &build.level;
        let is_inert = level.wires.len() == scope.wires
            && level.items.len() == scope.items
            && level.down.is_some();
        let seals = row.parts.values().any(|part| part.seals);
        if !is_inert || seals || level.monsters.len() > scope.monsters {
            let circuit =
                Circuit::trace(level, scope).map_err(|fault| Cause::Unsolved(fault.kind))?;
            if seals || circuit.blocks().any(|pos| level.machines[id].cells.has(pos)) {
                leaves_ways_open(
                    build,
                    &draft.site,
                    &level.machines[id].cells,
                    &was_safe,
                    &circuit,
                )?;
            }
            let mut start = rules::open_ground(level.terrain.view(self.window))
                - &build.claims.owned.window(self.window);
            if let Some(zone) = order.zone {
                start &= &zone.window(self.window);
            }
            let reliance =
                if order.zone.is_some() { Reliance::SureWays } else { Reliance::AllWays };
            let solved = reach::check(level, &circuit, scope, &start, reliance);
            solved.map_err(|fault| Cause::Unsolved(fault.kind))?;
        }
        Ok(draft.adopted)
    }

    /// Sends for the machine's door guard, and hands on the items that it does not keep.
    fn send_for_others(
        &mut self,
        build: &mut Build,
        draft: &mut Draft,
        order: &Order,
        rng: &mut Rng,
    ) -> Result<(), Reason> {
        let (content, row) = (build.content, draft.row);
        let leads = |role: &&Role| {
            order.toward.is_some_and(|goal| !plan::leading_to(content, role, goal).is_empty())
        };
        let mut lead = row.calls().position(|role| leads(&role));
        let mut child = || {
            let toward = order.toward.filter(|_| lead == Some(0));
            lead = lead.and_then(|nth| nth.checked_sub(1));
            Order {
                parent: Some(draft.id),
                toward,
                digs: order.toward.is_some(),
                zone: order.zone,
                ..Order::default()
            }
        };
        if let Some(role) = &row.door {
            let doorway = Some((draft.site.entrance, draft.site.threshold));
            self.cast(build, role, Order { doorway, ..child() }, rng)
                .map_err(|reason| Reason::Door(reason.cause()))?;
        }
        for (nth, part) in row.parts.values().enumerate() {
            let Some(role) = &part.hand_to else { continue };
            let order_for = child();
            if draft.built[nth] {
                let gift = part.item.map(Goods::one).or(order.gift);
                let item = self.cast(build, role, Order { gift, ..order_for }, rng);
                let item =
                    item.map_err(|reason| Reason::Part(Place::of_part(nth), reason.cause()))?;
                draft.items[nth] = item;
                draft.adopted = draft.adopted.or(item.filter(|_| part.holds.is_some()));
            }
        }
        Ok(())
    }
}

/// Whatever a machine seals or may block, only its own cells are cut off by it.
fn leaves_ways_open(
    build: &Build,
    site: &Site,
    own: &Mask,
    was_safe: &Mask,
    circuit: &Circuit,
) -> Result<(), Cause> {
    let view = build.level.terrain.view(was_safe.rect());
    let own = own.window(was_safe.rect());
    let mut after = rules::safe_ground(view)
        - &was_safe.like(circuit.blocks())
        - &build.gates.window(was_safe.rect());
    // A gate in the entrance is meant to shut off what lies behind it.
    after.extend((site.kind != SiteKind::Area).then_some(site.entrance));
    // Other machines answer for their own cells, but must not lose the floor that leads to them.
    let others = was_safe - &build.claims.owned.window(was_safe.rect());
    let mut near = own.widened() & &others & &after;
    while let Some(anchor) = near.first() {
        let (before, now) = (was_safe.flood(anchor), after.flood(anchor));
        let lost = &before - &now;
        let doorsteps = view.having(Traits::STAIRS | Traits::SECRET | Traits::FRAIL).widened();
        let needed = &others | &(build.claims.footing.window(was_safe.rect()) - &own);
        if lost.meets(&needed) || site.kind != SiteKind::Room && lost.meets(&doorsteps) {
            return Err(Cause::BlocksTheWay);
        }
        near -= &(before | &now);
    }
    Ok(())
}
