//! Checks on branches and `[depth]` rows, and the proof of the runs that they give.

use super::{Checker, Extent};
use crate::content::*;
use std::collections::BTreeSet;

impl Checker<'_, '_> {
    pub(super) fn runs(&mut self) {
        let tables = self.tables;
        let problems = self.log.entries().len();
        self.plan_of_branches();
        if self.log.entries().len() > problems {
            return;
        }
        self.each(&tables.branches, Checker::branch);
        for (_, row) in tables.depth_rows.iter() {
            (self.word, self.name) = (DepthRow::WORD, row.key());
            self.depth_row(row);
        }
        let can_prove = self.extent == Extent::Whole && self.log.entries().len() == problems;
        if can_prove
            && tables.has_branching()
            && let Err(fault) = outline::prove(tables)
        {
            (self.word, self.name) =
                fault.row.map_or(("pack", ""), |row| (row.word(), tables.info(row).key()));
            self.report(fault.field, fault.cause, fault.mend, None);
        }
    }

    fn plan_of_branches(&mut self) {
        let tables = self.tables;
        (self.word, self.name) = ("plan", "");
        for (count, most, rows) in [
            (tables.branches.iter().len(), Branch::MOST, "branches"),
            (tables.depth_rows.iter().len(), DepthRow::MOST, "`[depth]` rows"),
        ] {
            let cause = format_args!("there are {count} {rows}, and a pack may have {most}");
            self.require(count <= most, "", cause, "take some out");
        }
        let groups = || tables.branches.iter().filter_map(|(_, row)| row.group.as_deref());
        let is_stray =
            |name: &&String| self.extent == Extent::Whole && !groups().any(|own| own == *name);
        // A mod may take every branch out, and leave the plan as it was.
        if let Some(name) =
            tables.plan.groups.keys().find(is_stray).filter(|_| groups().next().is_some())
        {
            let mend = nearest(name, groups()).unwrap_or("take it out".into());
            self.report(
                &format!("groups.{name}"),
                format_args!("no branch is in the group `{name}`"),
                mend,
                None,
            );
        }
        let StairsTiles { entrance, portal, shut } = tables.plan.stairs;
        self.require_stairs(entrance, "stairs.entrance");
        self.require_stairs(portal, "stairs.portal");
        self.require_stairs(shut, "stairs.shut");
    }

    fn branch(&mut self, branch: &Branch) {
        let tables = self.tables;
        let name = self.name;
        let is_taken = name.eq_ignore_ascii_case("all")
            || name.starts_with(|first: char| first.is_ascii_digit() || first == '-');
        let cause = format_args!("`--depth {name}` would not mean this branch");
        self.require(
            !is_taken,
            "",
            cause,
            "begin its name with a letter, and do not call it `all`",
        );

        let mut hosts = std::iter::successors(branch.on, |&on| tables[on].on);
        let cause = "following `on` leads round in a circle, and never to the trunk";
        self.require(
            hosts.nth(Branch::MOST).is_none(),
            "on",
            cause,
            "leave `on` out of one of them",
        );
        self.require(
            branch.group.is_none() || matches!(branch.chance.0, 0 | 100),
            "chance",
            "a branch in a `group` is drawn by its `weight`",
            "take `chance` out, or `group`",
        );
        if let Some(group) = branch.group.as_deref() {
            self.misspelt_group(group);
        }
        self.require_stairs(branch.entrance.tile, "entrance.tile");
        self.require_stairs(branch.portal.tile, "portal.tile");
        self.gate(&branch.needs, branch.any, branch.gate);
        self.reward(branch.reward(), branch.last.or(branch.profile));
    }

    /// A branch may name a new group. But one with no other branch, and nearly another's name, is a slip.
    fn misspelt_group(&mut self, group: &str) {
        let tables = self.tables;
        let groups = || tables.branches.iter().filter_map(|(_, row)| row.group.as_deref());
        let is_shared = |name: &str| {
            tables.plan.groups.contains_key(name) || groups().filter(|&it| it == name).count() > 1
        };
        if self.extent == Extent::Whole
            && !is_shared(group)
            && let Some(mend) = nearest(group, groups().filter(|&other| is_shared(other)))
        {
            self.report("group", format_args!("no other branch is in `{group}`"), mend, None);
        }
    }

    fn depth_row(&mut self, row: &Row<DepthRow>) {
        let last = self.tables.most_depths(row.on);
        let is_only_last =
            row.may_be_at(last, last) && !(1..last).any(|depth| row.may_be_at(depth, last));
        self.require(
            !(row.bars_the_way() && is_only_last),
            if row.one_way { "one_way" } else { "needs" },
            "this is for the stairs down, and the last level has none",
            "write `at` with a depth above the last",
        );
        let cause = "`pits` says whether a fall gets past a gate, and there is none here";
        self.require(
            !row.pits || !row.needs.0.is_empty(),
            "pits",
            cause,
            "take it out, or add `needs`",
        );
        self.gate(&row.needs, row.any, row.gate);
        self.reward(row.reward(), row.profile);
    }

    fn require_stairs(&mut self, tile: Option<Id<Tile>>, path: &str) {
        if let Some(tile) = tile {
            self.require_tile(tile, path, "stairs", |tile| tile.is(Property::Stairs));
        }
    }

    fn gate(&mut self, needs: &Tokens, any: Option<Bounded<1, 64>>, tile: Option<Id<Tile>>) {
        let tables = self.tables;
        self.require_stairs(tile, "gate");
        let count = BTreeSet::from_iter(&needs.0).len();
        self.require(count == needs.0.len(), "needs", "this names a token twice", "name each once");
        if let Some(Bounded(any)) = any {
            let cause = format_args!("it takes any {any} of its `needs`, and those are {count}");
            self.require(any as usize <= count, "any", cause, "name more tokens, or take fewer");
        }
        if self.extent != Extent::Whole || !tables.has_branching() {
            return;
        }
        for &token in needs.0.iter().filter(|&&token| !tables.is_token(token)) {
            let name = tables[token].key();
            let given = tables.rewards().flat_map(|reward| reward.gives);
            let mend = nearest(name, given.map(|&other| tables[other].key()));
            let mend = mend
                .unwrap_or(format!("write `gives = \"{name}\"` in a `[branch]` or a `[depth]`"));
            self.report("needs", format_args!("nothing gives `{name}`"), mend, None);
        }
    }

    /// `profile` is that of its level, if the row names one.
    fn reward(&mut self, reward: Reward, profile: Option<Id<Profile>>) {
        let tables = self.tables;
        for &token in reward.gives {
            let name = tables[token].key();
            let cause = format_args!("`{name}` could be lost");
            self.require(tables[token].vital, "gives", cause, "give that item `vital = true`");
            let cause = format_args!("`{name}` is also a key, and would be spent in its lock");
            self.require(
                !is_spent_in_a_lock(tables, token),
                "gives",
                cause,
                "give an item of its own",
            );
        }
        if let Some(role) = reward.horde {
            self.require_posted_hordes(role, "horde.role");
            let has_monsters = profile.is_none_or(|profile| tables[profile].monsters.is_some());
            let cause = "the profile of this level places no hordes";
            let mend = "give it `monsters`; or if it is drawn, draw the horde as a part";
            self.require(has_monsters, "horde.role", cause, mend);
        }
        let Some(role) = reward.machine else { return };
        if tables.machines_with(role).any(|(_, machine)| machine.receives.is_some()) {
            self.require_guards(role, "machine.role");
            let has_something = !reward.gives.is_empty() || reward.loot.is_some();
            let cause = "a machine of this role guards an item, and there is none here";
            self.require(has_something, "machine.role", cause, "add `gives` or `loot`");
        } else {
            self.require_role(role, "machine.role", "stand alone", MachineKind::stands_alone);
        }
    }
}

/// A lock's key is spent, unless the lock is a tool's.
fn is_spent_in_a_lock(tables: &Tables, item: Id<ItemKind>) -> bool {
    let scenarios = || tables.profiles.iter().filter_map(|(_, profile)| profile.scenario.as_ref());
    let of_scenarios =
        scenarios().flat_map(|it| it.locks.iter().chain(&it.ways.shared_keys)).copied();
    let tokens = tables.plots.iter().flat_map(|(_, plot)| &plot.tokens);
    let of_plots =
        tokens.filter(|token| token.is != Some(TokenKind::Tool)).filter_map(|token| token.lock);
    let turns_in = |machine: &MachineKind| {
        let mut keys = machine.parts.values().filter_map(|part| part.opens_with?.part());
        keys.any(|key| machine.parts[key].item == Some(item))
    };
    of_scenarios.chain(of_plots).any(|lock| tables[lock].key == item)
        || tables.machines.iter().any(|(_, machine)| turns_in(machine))
}
