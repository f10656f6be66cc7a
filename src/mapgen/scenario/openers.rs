//! Placing the key, switch or guards that open each zone.

use super::gates::{self, GateWiring, Gates};
use super::plot::{Plot, ShutZone};
use crate::content::{CellClass, Cue, Id, LockKind, MachineKind, Mechanic, Scenario, Traits};
use crate::grid::{Around, Mask, Picker, Pos};
use crate::level::{Act, Goods, Item, ItemId, ItemSource, Lock, Trigger, WithIds};
use crate::mapgen::machines::{District, MachineBuilder, Request};
use crate::mapgen::{Build, Cause, Reason};
use crate::rng::Rng;
use crate::rules;

/// Gives each zone of a plot its lock and its opener.
pub(super) struct OpenerPlacer<'p, 'a> {
    pub build: &'p mut Build<'a>,
    pub rules: &'a Scenario,
    pub gates: &'p mut Gates,
    pub districts: &'p mut [District],
    pub exit_gate: Option<Pos>,
}

/// How a zone is first meant to be opened.
#[derive(Clone, Copy)]
enum Choice {
    Key,
    /// A key, with a machine that the plan forces to guard it.
    GuardedKey(Id<MachineKind>),
    Guards,
    Switch,
}

impl OpenerPlacer<'_, '_> {
    pub fn place(mut self, plot: &Plot, rng: &mut Rng) -> Result<(), Reason> {
        let zones = &plot.shut_zones;
        if self.exit_gate.is_some() && !zones.iter().any(|zone| self.is_exit(zone)) {
            return Err(Cause::NoSite.into());
        }
        let keyed = self.draw_keyed_zones(zones, rng)?;
        let mut unused_locks = Vec::new();
        for (nth, zone) in zones.iter().enumerate() {
            let kind = self.draw_lock(zone, &mut unused_locks, rng)?;
            let has_guards = !self.is_exit(zone)
                && self.build.profile.monsters.is_some()
                && rng.chance(self.rules.guarded.at(self.build.depth));
            let choice = match self.build.page.key_guard {
                Some(machine) if keyed.first() == Some(&nth) => Choice::GuardedKey(machine),
                _ if keyed.contains(&nth) => Choice::Key,
                _ if has_guards => Choice::Guards,
                _ => Choice::Switch,
            };
            let wiring = self.place_opener(zone, &zones[..nth], kind, choice, rng)?;
            let wire = self.gates.wire(self.build, &zone.lock.cells, wiring);
            self.build.level.locks.push(Lock { wire: Some(wire), ..zone.lock.clone() });
        }
        Ok(())
    }

    fn is_exit(&self, zone: &ShutZone) -> bool {
        self.exit_gate.is_some_and(|gate| zone.lock.cells == [gate])
    }

    fn can_take_key(&self, zone: &ShutZone) -> bool {
        !zone.has_wide_gate && !self.is_exit(zone)
    }

    /// The places in `zones` of those that are to open with a key.
    fn draw_keyed_zones(&self, zones: &[ShutZone], rng: &mut Rng) -> Result<Vec<usize>, Reason> {
        let mut keyed: Vec<_> =
            (0..zones.len()).filter(|&nth| self.can_take_key(&zones[nth])).collect();
        rng.shuffle(&mut keyed);
        let mut count = self.rules.keys.roll(self.build.depth, rng) as usize;
        if let Some(machine) = self.build.page.key_guard {
            if keyed.is_empty() {
                return Err(Reason::Vault(machine, Cause::NoSite));
            }
            count = count.max(1);
        }
        keyed.truncate(count);
        Ok(keyed)
    }

    /// No lock is used twice until all have been.
    fn draw_lock(
        &self,
        zone: &ShutZone,
        unused: &mut Vec<Id<LockKind>>,
        rng: &mut Rng,
    ) -> Result<Id<LockKind>, Cause> {
        if unused.is_empty() {
            unused.clone_from(&self.rules.locks);
        }
        match self.rules.exit_lock {
            Some(kind) if self.is_exit(zone) => Ok(kind),
            _ => rng.take(unused).ok_or(Cause::NoneToDraw),
        }
    }

    /// The chosen opener if there is room for it; or else a key; or else a switch on earlier ground.
    fn place_opener(
        &mut self,
        zone: &ShutZone,
        earlier: &[ShutZone],
        kind: Id<LockKind>,
        choice: Choice,
        rng: &mut Rng,
    ) -> Result<GateWiring, Reason> {
        let chosen = match choice {
            Choice::Key => None,
            Choice::GuardedKey(machine) => {
                let key = self.hand_key_over(zone, kind, Some(machine), rng);
                let key = key.map_err(|cause| Reason::Vault(machine, cause))?;
                Some(self.keyhole(zone, kind, key))
            }
            Choice::Guards => self.post_guards(zone, kind, rng),
            Choice::Switch => self.place_switch(zone, kind, rng),
        };
        if let Some(wiring) = chosen {
            return Ok(wiring);
        }
        if self.can_take_key(zone)
            && self.build.content.pack.supports(Mechanic::Keys)
            && let Some(key) = self.place_key(zone, kind, rng)
        {
            return Ok(self.keyhole(zone, kind, key));
        }
        // The gate can then be opened out of turn, and must be no way round another.
        for earlier in earlier.iter().rev().take_while(|earlier| earlier.lock.holds_alone) {
            if let Some(wiring) = self.place_switch(earlier, kind, rng) {
                return Ok(wiring);
            }
        }
        Err(Cause::NoSite.into())
    }

    fn keyhole(&self, zone: &ShutZone, kind: Id<LockKind>, key: ItemId) -> GateWiring {
        let trigger = Trigger::Key { key, cells: zone.lock.cells.clone() };
        GateWiring { tile: self.build.content[kind].door, trigger, acts: Vec::new() }
    }

    /// Hands a key to a machine, by chance, or else leaves it on the floor.
    fn place_key(&mut self, zone: &ShutZone, kind: Id<LockKind>, rng: &mut Rng) -> Option<ItemId> {
        if self.rules.hand_to.is_some()
            && rng.chance(self.rules.handed.at(self.build.depth))
            && let Ok(key) = self.hand_key_over(zone, kind, None, rng)
        {
            return Some(key);
        }
        let at = self.claim_free_cell(zone, rng)?;
        let goods = Goods::one(self.build.content[kind].key);
        let key = self.build.level.items.next_id();
        self.build.level.items.push(Item::loose(goods, at, ItemSource::Prop));
        Some(key)
    }

    /// Gives a key to a machine on the zone's ground, which yields it with no secret door or tool.
    fn hand_key_over(
        &mut self,
        zone: &ShutZone,
        kind: Id<LockKind>,
        forced: Option<Id<MachineKind>>,
        rng: &mut Rng,
    ) -> Result<ItemId, Cause> {
        let role = self.rules.hand_to.as_ref().ok_or(Cause::NoneToDraw)?;
        let at = zone.ground.pick(rng).ok_or(Cause::NoSite)?;
        let district = self.districts.iter_mut().find(|district| district.window.contains(at));
        let request = Request {
            gift: Some(Goods::one(self.build.content[kind].key)),
            zone: Some(&zone.ground),
            leads_to: forced,
            may_dig: forced.is_some(),
            ..Request::default()
        };
        let builder =
            MachineBuilder::new(self.build, district.ok_or(Cause::NoSite)?, &self.gates.cells);
        builder.build_any(role, request, rng).map_err(Reason::cause)?.ok_or(Cause::NoCell)
    }

    /// Sets a switch in a wall of the ground that lies before a zone.
    fn place_switch(
        &mut self,
        zone: &ShutZone,
        kind: Id<LockKind>,
        rng: &mut Rng,
    ) -> Option<GateWiring> {
        let level = &self.build.level;
        let terrain = &level.terrain;
        let floor = self.free_floor(zone);
        let mut rock = rules::cells_of_class(terrain, CellClass::Wall);
        rock -= &self.build.claims.all(floor.rect());
        rock.clear_border();
        let facing = floor.select_among(&rock, Around::any_beside);
        let out_of_reach_of = |cells: &Mask| cells.select_among(&facing, |cell| !cell.any_beside());
        // It must not be within reach of anyone who has yet to get here.
        let elsewhere =
            (terrain.lacking(Traits::SOLID) | terrain.mask(Traits::MAY_OPEN)) - &zone.ground;
        let mut walls = out_of_reach_of(&elsewhere);
        if walls.is_empty()
            && let Some(sectors) = &level.sectors
        {
            // A room amid others shares every wall. Whoever is in a later zone has been here.
            let is_later = |sector: usize| Some(sectors.list[sector].zone) >= zone.lock.zone;
            walls = out_of_reach_of(&(elsewhere - &sectors.regions.union(is_later)));
        }
        let at = self.far_cell(walls, zone, rng)?;
        let footing = at.beside().into_iter().find(|&pos| floor.has(pos))?;
        Some(gates::add_switch(self.build, at, &[footing], kind))
    }

    /// Chooses the cell that the monsters stage must give guards to.
    fn post_guards(
        &mut self,
        zone: &ShutZone,
        kind: Id<LockKind>,
        rng: &mut Rng,
    ) -> Option<GateWiring> {
        let post = self.claim_free_cell(zone, rng)?;
        self.gates.guard_posts.push(post);
        let content = self.build.content;
        let tile = content[kind].gate;
        let news = format!("The last guard is gone, and the {} opens.", content[tile].name());
        let trigger = Trigger::On { cue: Cue::Defeated, cells: vec![post] };
        Some(GateWiring { tile, trigger, acts: vec![Act::Say(news.as_str().into())] })
    }

    fn claim_free_cell(&mut self, zone: &ShutZone, rng: &mut Rng) -> Option<Pos> {
        let floor = self.free_floor(zone);
        let roomy = floor.select_among(&floor, |cell| !cell.is_neck());
        let at = self.far_cell(if roomy.is_empty() { floor } else { roomy }, zone, rng)?;
        self.build.claims.owned.insert(at);
        self.build.claims.footing.insert(at);
        Some(at)
    }

    /// The ground before a zone that nothing else has a claim on.
    fn free_floor(&self, zone: &ShutZone) -> Mask {
        let terrain = &self.build.level.terrain;
        &zone.ground
            - &self.build.claims.all(zone.ground.rect())
            - &terrain.having(Traits::UNSAFE | Traits::FIXTURE)
            - &terrain.mask(Traits::STAIRS).widened()
    }

    /// Of a few of some cells, the one furthest from the gate and from the stairs.
    fn far_cell(&self, cells: Mask, zone: &ShutZone, rng: &mut Rng) -> Option<Pos> {
        let stairs = self.build.level.up;
        let distance =
            |pos: &Pos| pos.distance_squared(zone.lock.behind).min(pos.distance_squared(stairs));
        let mut cells = Picker::new(cells);
        let choices = self.rules.opener_choices.at(self.build.depth);
        (0..choices).filter_map(|_| cells.pick(rng)).max_by_key(distance)
    }
}
