//! Checks on machines.

use super::{Checker, Extent};
use crate::content::hints::Hint;
use crate::content::*;

const BUILD_IT_ONCE: &str =
    "take out `count`, `chance`, `around`, `between`, `fill`, `either` and `least`";

impl Checker<'_, '_> {
    pub(super) fn no_such_role<'n>(
        &mut self,
        word: &str,
        Role { role }: &Role,
        known: impl Iterator<Item = &'n str>,
        path: &str,
    ) {
        if self.extent >= Extent::Stored {
            let cause = format_args!("no {word} has the role `{role}`");
            self.report(path, cause, "give one that role", Hint::for_misspelt(role, known));
        }
    }

    /// Whether a role has machines, and they all `fit`. If only some do not, the mistake is theirs.
    pub(super) fn require_role(
        &mut self,
        role: &Role,
        path: &str,
        need: &'static str,
        fits: impl Fn(&MachineKind) -> bool,
    ) {
        let tables = self.tables;
        let name = &role.role;
        if tables.machines_with(role).next().is_none() {
            return self.no_such_role(
                "machine",
                role,
                tables.machines_by_role.keys().map(String::as_str),
                path,
            );
        }
        let key = (name.to_string(), need);
        if self.checked_roles.contains(&key) {
            return;
        }
        let (fit, unfit): (Vec<_>, Vec<_>) = tables
            .machines_with(role)
            .map(|(_, machine)| machine)
            .partition(|machine| fits(machine));
        if fit.is_empty() {
            let cause = format_args!("no machine of role `{name}` suits it here");
            let mend = format_args!("name a role whose machines {need}");
            self.report(path, cause, mend, None);
            return;
        }
        let caller_word = self.word;
        let caller_name = self.name;
        for machine in unfit {
            self.word = MachineKind::WORD;
            self.name = machine.key();
            let cause = format_args!("it does not suit the role `{name}`");
            let mend = format_args!("give it another, or have it {need}");
            self.report("role", cause, mend, None);
        }
        self.word = caller_word;
        self.name = caller_name;
        self.checked_roles.insert(key);
    }

    pub(super) fn require_guards(&mut self, role: &Role, path: &str) {
        self.require_role(
            role,
            path,
            "receive an item, guard no door, and hold no loot",
            |guard| guard.receives.is_some() && guard.site != SiteKind::Door && !guard.has_prizes(),
        );
    }

    pub(super) fn quota(&mut self, quota: &Quota) {
        self.require_role(
            &quota.machine,
            "machine.role",
            "receive nothing and guard no door",
            MachineKind::stands_alone,
        );
    }

    pub(super) fn machine(&mut self, machine: &MachineKind) {
        if machine.is_past_limits() {
            let most = MachineKind::MOST_PARTS;
            let cause = format_args!("it has over {most} parts or rules, or shuffled marks");
            let mend = "split it in two machines";
            self.report("", cause, mend, None);
            return;
        }
        match &machine.map {
            Some(map) => self.drawn_machine(machine, map),
            None => self.searched_machine(machine),
        }
        self.machine_site(machine);
        let holders = machine.parts.values().filter(|part| part.holds.is_some()).count();
        if let Some(gift) = &machine.receives {
            let cause =
                format_args!("it receives one `{gift}`, and has {holders} parts to hold it");
            let mend = format_args!("give exactly one part `holds = \"{gift}\"`");
            self.require(holders == 1, "receives", cause, mend);
        }
        for (nth, (name, part)) in machine.parts.iter().enumerate() {
            let path = format!("parts.{name}");
            let cause = format_args!("every machine has a place named `{name}` already");
            let mend = "call this part something else";
            self.require(!Place::GIVEN.contains(&name.as_str()), &path, cause, mend);
            let cause = "this name cannot be shown";
            let mend = "use letters, digits, `_` and `-`";
            self.require(!name.contains(char::is_control), &path, cause, mend);
            if part.mark.is_none() {
                self.part_without_mark(part, &path);
            }
            self.part_place(machine, nth, part, &path);
            self.part_goods(machine, part, &path);
            self.part_creatures(machine, part, &path);
            self.part_terrain(part, &path);
            self.part_lock(machine, Place::of_part(nth), part, &path);
        }
        for (nth, (name, rule)) in machine.rules.iter().enumerate() {
            self.rule(machine, nth, rule, &format!("rules.{name}"));
        }
    }

    fn machine_site(&mut self, machine: &MachineKind) {
        let is_room = machine.site == SiteKind::Room || machine.map.is_some();
        let is_gentle = machine
            .prepare
            .iter()
            .all(|step| matches!(step, Preparation::Clear | Preparation::Drain));
        self.require(
            is_room || is_gentle,
            "prepare",
            "outside a room, a site can only be cleared or drained",
            "keep those two steps, or write `site = \"room\"`",
        );
        self.require(
            is_room || machine.rebuild.is_none(),
            "rebuild",
            "only a room can be rebuilt",
            "write `site = \"room\"`",
        );
        if let Some(walls) = machine.walls {
            self.require_wall(walls, "walls");
        }
        if let Some(door) = &machine.door {
            self.require(
                is_room,
                "door",
                "only a room has a door to guard",
                "write `site = \"room\"`",
            );
            self.require_role(
                door,
                "door.role",
                "take `site = \"door\"`, hold no loot and receive nothing",
                |door| door.site == SiteKind::Door && !door.has_prizes() && door.receives.is_none(),
            );
        }
    }

    fn part_place(&mut self, machine: &MachineKind, nth: usize, part: &Part, path: &str) {
        let [from, to] = part.between.map_or([None; 2], |ends| ends.map(Some));
        let guides = [part.at, part.around, part.near, part.far_from, part.in_view_of, from, to];
        for other in guides.into_iter().flatten().filter_map(Place::part) {
            let Some((name, guide)) = machine.parts.get_index(other) else { continue };
            let cause = "only earlier parts can guide this one";
            let mend = format_args!("write part `{name}` before it");
            self.require(other < nth, path, cause, mend);
            let cause = format_args!("part `{name}` is handed on, and has no cell");
            let mend = "go by another";
            self.require(guide.hand_to.is_none(), path, cause, mend);
        }
        let shapes = [part.at.is_some(), part.around.is_some(), part.between.is_some(), part.fill];
        let shapes = shapes.into_iter().filter(|&shape| shape).count();
        let cause = "`at`, `around`, `between` and `fill` rule each other out";
        let mend = "keep one";
        self.require(shapes <= 1, path, cause, mend);
        let is_guided =
            part.near.or(part.far_from).is_some() || part.anywhere || part.count.most() != 1;
        let cause = "`at`, `around`, `between` and `fill` settle every cell of a part";
        let mend = "take out `count`, `near`, `far_from` and `anywhere`";
        self.require(shapes == 0 || !is_guided, path, cause, mend);
        let cause = "only a path can be `winding`";
        let mend = "add `between = [FROM, TO]`";
        self.require(!part.winding || part.between.is_some(), path, cause, mend);
        let cause = "the entrance belongs to the machine's `door`";
        let mend = "take out one of the two";
        self.require(part.at != Some(Place::ENTRANCE) || machine.door.is_none(), path, cause, mend);
    }

    fn part_goods(&mut self, machine: &MachineKind, part: &Part, path: &str) {
        let goods = [part.item.is_some(), part.loot.is_some(), part.holds.is_some()];
        let cause = "`item`, `loot` and `holds` rule each other out";
        let mend = "give each a part of its own";
        self.require(goods.into_iter().filter(|&has| has).count() <= 1, path, cause, mend);
        if let Some(held) = &part.holds {
            let path = format!("{path}.holds");
            if let Some(own) = &machine.receives {
                let cause = format_args!("it receives `{own}`, and this part holds `{held}`");
                self.require(own == held, &path, cause, "use one word for both");
            } else {
                let mend = format_args!("give the machine `receives = \"{held}\"`");
                self.report(&path, format_args!("it receives no `{held}` to hold"), mend, None);
            }
            self.require(
                is_built_once(part),
                &path,
                format_args!("there is one `{held}`"),
                BUILD_IT_ONCE,
            );
        }
        let cause = "every prize must be placed";
        let mend = "say how many with `count`, and take out `at`, `around`, `between`, `fill`, `either` and `least`";
        self.require(
            part.loot.is_none() || has_exact_count(part) && part.at.is_none(),
            path,
            cause,
            mend,
        );
        if let Some(role) = &part.hand_to {
            let has_item = part.item.is_some() || part.holds.is_some();
            let cause = "only an item can be handed on";
            let mend = "give this part `item` or `holds`, and no `tile`";
            self.require(has_item && part.tile.is_none(), &format!("{path}.hand_to"), cause, mend);
            self.require_guards(role, &format!("{path}.hand_to.role"));
        }
        if let Some(cage) = part.choose_one {
            let path = format!("{path}.choose_one");
            let is_stand = |tile: &Tile| tile.is(Property::Solid) && tile.is(Property::Stand);
            let has_prizes =
                part.loot.is_some() && part.tile.is_some_and(|tile| is_stand(&self.tables[tile]));
            let cause = "there is nothing to cage";
            let mend = "give this part `loot`, and a `tile` that is a solid stand";
            self.require(has_prizes, &path, cause, mend);
            self.require_tile(cage, &path, "a cage: solid, and no stand", |cage| {
                cage.is(Property::Solid) && !is_stand(cage)
            });
        }
    }

    fn part_terrain(&mut self, part: &Part, path: &str) {
        if let Some(tile) = part.tile {
            let path = format!("{path}.tile");
            self.require_tile(
                tile,
                &path,
                "one that a part can lay, as gas and stairs are not",
                |tile| tile.layer != Layer::Gas && !tile.is(Property::Stairs),
            );
            self.require_tile(tile, &path, "solid, so it cannot go in a wall", |tile| {
                part.on != Mount::Wall || tile.is(Property::Solid)
            });
        }
        let tables = self.tables;
        for tile in tables.poured(part.spread).map(|tile| &tables[tile]) {
            let cause = format_args!("tile `{}` could block the way", tile.key());
            let mend = "allow that with `seals = true`";
            self.require(part.seals || !tile.blocks(), path, cause, mend);
        }
    }

    /// A part as a key, and as a lock.
    fn part_lock(&mut self, machine: &MachineKind, own: Place, part: &Part, path: &str) {
        let tables = self.tables;
        let is_key = |part: &Part| part.item.is_some_and(|item| tables[item].vital);
        if is_key(part) && !part.item.is_some_and(|item| tables.is_token(item)) {
            let path = format!("{path}.item");
            let locks = machine.parts.values().filter(|lock| lock.opens_with == Some(own)).count();
            let cause = "this key opens nothing";
            let mend = "name its part in another's `opens_with`";
            self.require(locks > 0, &path, cause, mend);
            self.require(
                locks < 2,
                &path,
                "a key opens one lock",
                "give each lock a key of its own",
            );
            self.require(is_built_once(part), &path, "a lock has one key", BUILD_IT_ONCE);
        }
        let Some(key) = part.opens_with else { return };
        let tile = part.tile.map(|tile| &tables[tile]);
        let cause = "a lock is always built, since its key is";
        let mend = "take `either` out";
        self.require(part.either.is_none(), &format!("{path}.either"), cause, mend);
        let cause = "a lock is walked into, so it needs a solid tile";
        let mend = "give it one";
        self.require(tile.is_some_and(|tile| tile.is(Property::Solid)), path, cause, mend);
        let is_awaited = machine
            .rules
            .values()
            .any(|rule| matches!(rule.when, When::Unlocked(lock) if lock == own));
        let cause = "its key would do nothing";
        let mend = "give its tile `opens_to`, or have a rule wait for `unlocked`";
        self.require(
            is_awaited || tile.is_some_and(|tile| tile.opens_to.is_some()),
            path,
            cause,
            mend,
        );
        let cause = "that part is no key, or could be lost";
        let mend = "give it an `item` that is `vital`";
        let has_key = key.part().is_some_and(|key| is_key(&machine.parts[key]));
        self.require(has_key, &format!("{path}.opens_with"), cause, mend);
    }
}

/// Whether a part has just the cells that its `count` asks for.
fn has_exact_count(part: &Part) -> bool {
    let is_shape = part.fill || part.around.is_some() || part.between.is_some();
    !is_shape && part.either.is_none() && part.least.is_none()
}

fn is_built_once(part: &Part) -> bool {
    has_exact_count(part)
        && part.chance.is_none()
        && (part.count.least(), part.count.most()) == (1, 1)
}
