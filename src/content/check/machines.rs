//! Checks on machines.

use super::{Checker, Extent};
use crate::content::problem::nearest;
use crate::content::*;

const MOST_PARTS: usize = 64;

impl Checker<'_, '_> {
    pub(super) fn require_gas(&mut self, tile: Id<Tile>, path: &str) {
        self.require_tile(tile, path, "in the gas layer", |tile| tile.layer == Layer::Gas);
    }

    /// Whether a role has machines, and they all `fit`.
    pub(super) fn require_cast(
        &mut self,
        role: &Role,
        path: &str,
        need: &str,
        fits: impl Fn(&MachineKind) -> bool,
    ) {
        let (tables, name) = (self.tables, &role.role);
        let hint = || nearest(name, tables.roles.keys().map(String::as_str));
        if self.extent == Extent::Whole && tables.cast(role).next().is_none() {
            self.require(
                false,
                path,
                format_args!(
                    "no machine has the role `{name}`; {}",
                    hint().unwrap_or("give one that role".into())
                ),
            );
        }
        if let Some((_, unfit)) = tables.cast(role).find(|(_, machine)| !fits(machine)) {
            self.require(
                false,
                path,
                format_args!(
                    "machine `{}` does not suit; those of role `{name}` must {need}",
                    unfit.key()
                ),
            );
        }
    }

    pub(super) fn require_guards(&mut self, role: &Role, path: &str) {
        self.require_cast(
            role,
            path,
            "receive an item, guard no door, and hold no loot",
            |guard| guard.receives.is_some() && guard.site != SiteKind::Door && !guard.has_prizes(),
        );
    }

    pub(super) fn quota(&mut self, quota: &Quota) {
        self.require_cast(&quota.machine, "machine.role", "stand alone", MachineKind::stands_alone);
    }

    pub(super) fn machine(&mut self, machine: &MachineKind) {
        let is_room = machine.site == SiteKind::Room;
        let complaint = format_args!("a machine has at most {MOST_PARTS} parts, and as many rules");
        self.require(machine.parts.len().max(machine.rules.len()) <= MOST_PARTS, "", complaint);
        let is_gentle = machine
            .prepare
            .iter()
            .all(|step| matches!(step, Preparation::Clear | Preparation::Drain));
        self.require(
            is_room || is_gentle,
            "prepare",
            "outside a room, a site can only be cleared or drained",
        );
        self.require(is_room || machine.rebuild.is_none(), "rebuild", "only a room can be rebuilt");
        machine.walls.into_iter().for_each(|walls| self.require_wall(walls, "walls"));
        if let Some(door) = &machine.door {
            self.require(is_room, "door", "only a room has a door to guard");
            self.require_cast(
                door,
                "door.role",
                "have `site = \"door\"`, no loot, and receive nothing",
                |door| door.site == SiteKind::Door && !door.has_prizes() && door.receives.is_none(),
            );
        }
        let holders = machine.parts.values().filter(|part| part.holds.is_some()).count();
        self.require(
            holders == usize::from(machine.receives.is_some()),
            "receives",
            "one part `holds` what the machine `receives`",
        );
        for (nth, (name, part)) in machine.parts.iter().enumerate() {
            let path = format!("parts.{name}");
            self.require(
                !Place::GIVEN.contains(&name.as_str()),
                &path,
                "every machine has a place of that name already",
            );
            self.part_place(machine, nth, part, &path);
            self.part_contents(machine, part, &path);
        }
        for (nth, (name, rule)) in machine.rules.iter().enumerate() {
            let when = format!("rules.{name}.when");
            let is_after = rule.when.rules().iter().all(|other| other.0 < nth);
            let waits = rule.when.cue().is_some() || !rule.when.rules().is_empty();
            self.require(
                is_after && waits,
                &when,
                "a rule can wait only on rules written before it",
            );
            if let When::Unlocked(place) = rule.when {
                let has_key =
                    place.part().is_some_and(|part| machine.parts[part].opens_with.is_some());
                self.require(has_key, &when, "that part has no `opens_with`");
            }
            let then = format!("rules.{name}.then");
            self.effects(&rule.then, &then);
            self.require(rule.then.iter().all(|effect| spares_cells(effect.inner())), &then, "the proof must know which cells change; move such effects out of `burst`, `maybe` and `itself`");
        }
    }

    fn part_place(&mut self, machine: &MachineKind, nth: usize, part: &Part, path: &str) {
        let [from, to] = part.between.map_or([None; 2], |ends| ends.map(Some));
        let guides = [part.at, part.around, part.near, part.far_from, part.in_view_of, from, to];
        let is_placed = |other: usize| other < nth && machine.parts[other].hand_to.is_none();
        let sound = guides.into_iter().flatten().filter_map(Place::part).all(is_placed);
        self.require(sound, path, "a part can be placed only by earlier parts that have cells");
        let shapes = [part.at.is_some(), part.around.is_some(), part.between.is_some(), part.fill];
        let shapes = shapes.into_iter().filter(|&shape| shape).count();
        self.require(shapes <= 1, path, "`at`, `around`, `between` and `fill` rule each other out");
        let is_guided =
            part.near.or(part.far_from).is_some() || part.anywhere || part.count.most() != 1;
        self.require(shapes == 0 || !is_guided, path, "with `at`, `around`, `between` or `fill`, a part has no `count`, `near`, `far_from` or `anywhere`");
        self.require(
            !part.winding || part.between.is_some(),
            path,
            "only a path `between` two places can be `winding`",
        );
    }

    fn part_contents(&mut self, machine: &MachineKind, part: &Part, path: &str) {
        let field = |name: &str| format!("{path}.{name}");
        let goods = [part.item.is_some(), part.loot.is_some(), part.holds.is_some()];
        self.require(
            goods.into_iter().filter(|&has| has).count() <= 1,
            path,
            "`item`, `loot` and `holds` rule each other out",
        );
        self.require(
            part.holds.is_none() || part.holds == machine.receives,
            &field("holds"),
            "that is not what the machine `receives`",
        );
        let is_single = !part.fill && part.around.is_none() && part.between.is_none();
        let is_sure = is_single && part.either.is_none() && part.least.is_none();
        self.require(
            part.loot.is_none() || is_sure && part.at.is_none(),
            &field("loot"),
            "every prize must be placed, so this part takes only a `count`",
        );
        let is_one = is_sure && (part.count.least(), part.count.most()) == (1, 1);
        self.require(
            part.holds.is_none() || is_one,
            &field("holds"),
            "this part must be built exactly once",
        );
        self.require(
            part.has_creatures() || !(part.dormant || part.captive),
            path,
            "nobody is there to be `dormant` or `captive`; add a `monster` or a `horde`",
        );
        self.part_creatures(machine, part, path);
        self.require(
            part.at != Some(Place::ENTRANCE) || machine.door.is_none(),
            &field("at"),
            "the entrance belongs to the machine's `door`",
        );
        if let Some(tile) = part.tile {
            self.require_tile(tile, &field("tile"), "one that a machine can lay", |tile| {
                tile.layer != Layer::Gas && !tile.is(Property::Stairs)
            });
            if part.on == Mount::Wall {
                self.require_tile(
                    tile,
                    &field("tile"),
                    "solid, so it cannot go in a wall",
                    |tile| tile.is(Property::Solid),
                );
            }
        }
        for tile in self.tables.poured(part.spread) {
            self.require_tile(
                tile,
                &field("spread"),
                "safe, so the part must say that it `seals`",
                |tile| part.seals || !tile.traits.intersects(Traits::UNSAFE),
            );
        }
        if let Some(role) = &part.hand_to {
            let has_item = part.item.is_some() || part.holds.is_some();
            self.require(
                has_item && part.tile.is_none(),
                &field("hand_to"),
                "a part that is handed on is an `item` or what the machine `holds`, alone",
            );
            self.require_guards(role, &field("hand_to.role"));
        }
        if part.item.is_some_and(|item| self.tables[item].vital) {
            let is_own =
                |key: Place| key.part().is_some_and(|key| std::ptr::eq(&machine.parts[key], part));
            let has_lock =
                machine.parts.values().filter(|lock| lock.opens_with.is_some_and(is_own)).count()
                    == 1;
            self.require(
                has_lock && is_one,
                &field("item"),
                "this key opens nothing, or is not built exactly once; have one part that `opens_with` it",
            );
        }
        if let Some(key) = part.opens_with {
            self.require(
                part.either.is_none(),
                &field("either"),
                "a lock is always built, since its key is",
            );
            let is_solid = part.tile.is_some_and(|tile| self.tables[tile].is(Property::Solid));
            self.require(
                is_solid,
                &field("tile"),
                "a lock is walked into, so it needs a solid `tile`",
            );
            let is_unlocked = |rule: &Rule| matches!(rule.when, When::Unlocked(lock) if lock.part().is_some_and(|lock| std::ptr::eq(&machine.parts[lock], part)));
            let does_something = part.tile.is_some_and(|tile| self.tables[tile].opens_to.is_some())
                || machine.rules.values().any(is_unlocked);
            self.require(does_something, path, "its key would do nothing; its tile needs `opens_to`, or a rule must wait for `unlocked`");
            let key = key.part().and_then(|key| machine.parts[key].item);
            let is_vital = key.is_some_and(|key| self.tables[key].vital);
            self.require(
                is_vital,
                &field("opens_with"),
                "that part must be an `item` that is `vital`, or it could be lost",
            );
        }
        if let Some(cage) = part.choose_one {
            let is_solid = |tile: Id<Tile>| self.tables[tile].is(Property::Solid);
            let is_stand = |tile: Id<Tile>| self.tables[tile].is(Property::Stand);
            let sound = part.loot.is_some()
                && is_solid(cage)
                && !is_stand(cage)
                && part.tile.is_some_and(|tile| is_solid(tile) && is_stand(tile));
            self.require(sound, &field("choose_one"), "it needs `loot` on a `tile` that is a solid stand, and a cage that is solid and no stand");
        }
    }
}

/// Whether some inner effects leave every cell alone.
fn spares_cells(effects: &[Effect]) -> bool {
    effects.iter().all(|effect| !effect.is_aimed() && spares_cells(effect.inner()))
}
