//! What the tables could ever give within some depths, so that a hopeless term is refused at once.
//! Where it cannot be sure, it says that a thing is possible.

use super::{Alternative, Phrase, TermFault, is_key};
use crate::Dungeon;
use crate::content::{
    Addresses, AnyId, Branch, Content, DepthRow, Horde, Id, ItemKind, Loot, MachineKind,
    MonsterKind, Part, PlotKind, PlotPlace, Profile, Role, Rune, Weighted,
};
use crate::plan::Options;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// Where things can come from, within some depths.
pub struct Sources<'a> {
    content: &'a Content,
    options: &'a Options,
    depths: RangeInclusive<u8>,
    rows_in_use: &'a BTreeSet<AnyId>,
}

impl<'a> Sources<'a> {
    /// `first` gives the content and the options.
    pub fn new(
        first: &'a Dungeon,
        depths: RangeInclusive<u8>,
        rows_in_use: &'a BTreeSet<AnyId>,
    ) -> Sources<'a> {
        Sources { content: first.content(), options: first.options(), depths, rows_in_use }
    }

    /// What a phrase asks for, or why it can never be had.
    pub fn check(&self, phrase: Phrase, levels: &Addresses) -> Result<Alternative, TermFault> {
        let Phrase { count, name, mut rows, runes, enchantment, depths } = phrase;
        if levels.on_the_trunk().is_none()
            || rows.iter().any(|&row| self.may_come_from_the_outline(row))
        {
            if rows.iter().all(|&row| self.is_branch_out_of_reach(row, levels)) {
                return Err(TermFault::NeverOccurs { name, depths });
            }
            let needs_level = rows.iter().any(|&row| !self.is_planned(row));
            return Ok(Alternative {
                count,
                rows,
                runes,
                enchantment,
                depths,
                needs_outline: true,
                needs_level,
            });
        }
        if !runes.is_empty() {
            rows.retain(|&row| runes.iter().any(|&rune| self.may_have_rune(row, rune)));
        }
        let Some(best) = rows.iter().filter_map(|&row| self.best_enchantment(row)).max() else {
            return Err(TermFault::NeverOccurs { name, depths });
        };
        if enchantment.is_some_and(|enchantment| enchantment > best) {
            return Err(TermFault::NeverSoGood { name, best, depths });
        }
        rows.retain(|&row| self.best_enchantment(row).is_some());
        let needs_level = rows.iter().any(|&row| !self.is_planned(row));
        if !needs_level
            && let Some(most) = self.most_in_plan(&rows)
            && count > most
        {
            return Err(TermFault::NeverSoMany { name, most, depths });
        }
        Ok(Alternative {
            count,
            rows,
            runes,
            enchantment,
            depths,
            needs_outline: false,
            needs_level,
        })
    }

    /// Whether a row is a branch, or of a kind that some `[depth]` row may bring to the trunk.
    fn may_come_from_the_outline(&self, row: AnyId) -> bool {
        let content = self.content;
        let may_bring = |own: &DepthRow| {
            let is_in_its_bag =
                |bag| content.depths().any(|depth| self.holds_any(bag, &[row], depth));
            let is_built_otherwise =
                own.machine.is_some() || own.profile.is_some() || own.plot.is_some();
            is_built_otherwise
                || own.loot.is_some_and(is_in_its_bag)
                || (own.horde.is_some() && row.typed::<MonsterKind>().is_some())
        };
        row.typed::<Branch>().is_some()
            || content.depth_rows.iter().any(|(_, own)| own.on.is_none() && may_bring(own))
    }

    /// Whether a row is a branch whose entrance is never among the levels searched.
    fn is_branch_out_of_reach(&self, row: AnyId, levels: &Addresses) -> bool {
        let Some(branch) = row.typed::<Branch>().map(|id| &self.content[id]) else { return false };
        let can_begin_there = match levels {
            Addresses::Range(on, _) => {
                *on == branch.on && self.depths.clone().any(|depth| branch.from.contains(depth))
            }
            Addresses::All => true,
        };
        !(can_begin_there && branch.can_occur(self.content))
    }

    fn may_have_rune(&self, row: AnyId, rune: Id<Rune>) -> bool {
        let content = self.content;
        let Some(item) = row.typed::<ItemKind>() else { return false };
        let weight = |depth| content.rune_weight(&content[rune], content[item].category, depth);
        self.depths.clone().any(|depth| weight(depth) > 0)
    }

    /// The best enchantment that a row can have, which is 0 for all but an item; none if it
    /// cannot occur.
    fn best_enchantment(&self, row: AnyId) -> Option<i32> {
        let mut depths = self.depths.clone();
        if let Some(item) = row.typed() {
            depths.filter_map(|depth| self.best_enchantment_at(item, depth)).max()
        } else if let Some(monster) = row.typed() {
            depths.any(|depth| self.may_be_met(monster, depth)).then_some(0)
        } else if let Some(plot) = row.typed() {
            depths.any(|depth| self.may_have_plot(plot, depth)).then_some(0)
        } else if let Some(profile) = row.typed() {
            depths.any(|depth| self.may_have_profile(profile, depth)).then_some(0)
        } else {
            let machine = row.typed()?;
            depths.any(|depth| self.may_be_built(machine, depth)).then_some(0)
        }
    }

    fn best_enchantment_at(&self, item: Id<ItemKind>, depth: u8) -> Option<i32> {
        let content = self.content;
        let category = &content[content[item].category];
        let mut rolls = Vec::new();
        for loot in self.loot_drawn(depth) {
            if content.items_in_bag(loot, depth).any(|held| held == item) {
                rolls.push(content[loot].enchantment.as_ref().unwrap_or(&category.enchantment));
            }
        }
        if self.may_be_added(item, depth) {
            rolls.push(&category.enchantment);
        }
        let Some(best_roll) = rolls.iter().map(|roll| roll.most()).max() else {
            let is_made_as_key = is_key(content, item) && self.rows_in_use.contains(&item.into());
            return is_made_as_key.then_some(0);
        };
        let is_ever_enchanted = category.enchanted.at(depth) != 0;
        Some(if is_ever_enchanted { best_roll.max(0) } else { 0 })
    }

    /// The rows of loot that supplies and machines draw from at a depth.
    fn loot_drawn(&self, depth: u8) -> Vec<Id<Loot>> {
        let mut drawn = Vec::new();
        for (_, supply) in self.content.supplies.iter() {
            if supply.depth.contains(depth) {
                drawn.push(supply.loot);
            }
        }
        drawn.extend(self.machine_parts(depth).filter_map(|part| part.loot));
        drawn.extend(self.plot_places(depth).filter_map(|place| place.loot));
        drawn
    }

    /// The parts of every machine that might be built at a depth.
    fn machine_parts(&self, depth: u8) -> impl Iterator<Item = &Part> {
        let machines = self.content.machines.iter();
        let built = machines.filter(move |&(id, _)| self.may_be_built(id, depth));
        built.flat_map(|(_, machine)| machine.parts.values())
    }

    fn may_be_built(&self, machine: Id<MachineKind>, depth: u8) -> bool {
        // A forced machine or plot may bring any machine.
        if self.options.machine.is_some() || self.options.plot.is_some() {
            return true;
        }
        let content = self.content;
        if content[machine].weight_at(depth) <= 0 || !self.rows_in_use.contains(&machine.into()) {
            return false;
        }
        let mut quotas = content.quotas.iter().map(|(_, quota)| quota);
        content[machine].required
            || !self.is_planned(machine.into())
            || quotas.any(|quota| self.has_role(machine, &quota.machine) && quota.due.at(depth) > 0)
    }

    fn may_have_plot(&self, plot: Id<PlotKind>, depth: u8) -> bool {
        match self.options.plot {
            Some(forced) => forced == plot,
            None => self.content[plot].weight_at(depth) > 0,
        }
    }

    fn may_have_profile(&self, profile: Id<Profile>, depth: u8) -> bool {
        // A forced layout or machine may bring a profile from another depth.
        let is_borrowed = self.options.layout.is_some() || self.options.machine.is_some();
        match self.options.profile {
            Some(forced) => forced == profile,
            None => is_borrowed || self.content[profile].weight_at(depth) > 0,
        }
    }

    /// The places of every plot that a level of a depth might have.
    fn plot_places(&self, depth: u8) -> impl Iterator<Item = &PlotPlace> {
        let plots = self.content.plots.iter().filter(move |&(id, _)| self.may_have_plot(id, depth));
        plots.flat_map(|(_, plot)| &plot.places)
    }

    fn has_role(&self, machine: Id<MachineKind>, role: &Role) -> bool {
        self.content.machines_with(role).any(|(id, _)| id == machine)
    }

    /// Whether the plan might add an item: as the goal, or to keep a run's food above the least that
    /// is promised.
    fn may_be_added(&self, item: Id<ItemKind>, depth: u8) -> bool {
        let kind = &self.content[item];
        let odds = self.content.odds_at(depth);
        let is_food = kind.nutrition.0 > 0 && kind.weight_at(depth) > 0;
        odds.spare_goal == Some(item) || (is_food && odds.food_floor > 0)
    }

    /// Whether a monster might be met at a depth, roaming or in a machine.
    fn may_be_met(&self, monster: Id<MonsterKind>, depth: u8) -> bool {
        let parts: Vec<_> = self.machine_parts(depth).collect();
        if parts.iter().any(|part| part.monster == Some(monster)) {
            return true;
        }
        let roaming_depths = depth..=self.deepest_horde_drawn(depth);
        for (_, horde) in self.content.hordes.iter() {
            if horde.leader != monster && !horde.members.contains_key(&monster) {
                continue;
            }
            let may_roam = roaming_depths.clone().any(|depth| horde.weight_at(depth) > 0);
            let in_plots = self.plot_places(depth).filter_map(|place| place.horde.as_ref());
            let mut calls = parts.iter().filter_map(|part| part.horde.as_ref()).chain(in_plots);
            if may_roam || calls.any(|role| self.may_call(role, horde, depth)) {
                return true;
            }
        }
        false
    }

    /// The deepest depth that a level's hordes may come from.
    fn deepest_horde_drawn(&self, depth: u8) -> u8 {
        let mut most_deeper = 0;
        for (_, profile) in self.content.profiles.iter() {
            if let Some(monsters) = &profile.monsters
                && monsters.out_of_depth.at(depth) > 0
            {
                most_deeper = most_deeper.max(monsters.deeper.most());
            }
        }
        depth.saturating_add(most_deeper.try_into().unwrap_or(u8::MAX))
    }

    /// Whether a call for a role might be answered by a horde.
    fn may_call(&self, role: &Role, horde: &Horde, depth: u8) -> bool {
        if horde.role.as_ref() != Some(&role.role) {
            return false;
        }
        // A role with no horde at this depth borrows from another depth.
        horde.weight_in_role(depth) > 0
            || self.content.hordes_with(role).all(|(_, other)| other.weight_in_role(depth) == 0)
    }

    /// Whether every one of a row that a level holds is in the plan.
    fn is_planned(&self, row: AnyId) -> bool {
        let content = self.content;
        if let Some(item) = row.typed() {
            // The prize of a plot's place is one of its page's own items.
            return !is_key(content, item);
        }
        let Some(machine) = row.typed::<MachineKind>() else {
            return row.typed::<Branch>().is_some();
        };
        let in_plots = content.plots.iter().flat_map(|(_, plot)| plot.machine_roles());
        let mut scattered_roles = content
            .autogenerators
            .iter()
            .filter_map(|(_, row)| row.machine.as_ref())
            .chain(in_plots);
        content[machine].stands_alone() && !scattered_roles.any(|role| self.has_role(machine, role))
    }

    /// The most of some rows that a plan can hold, where the tables set a bound.
    fn most_in_plan(&self, rows: &[AnyId]) -> Option<usize> {
        let has_own_size = self.content.profiles.iter().any(|(_, row)| {
            row.size.is_some_and(|size| size.area() > self.content.pack.size.area())
        });
        if self.options.machine.is_some() || self.options.size.is_some() || has_own_size {
            return None;
        }
        for item in rows.iter().filter_map(|row| row.typed()) {
            if self.depths.clone().any(|depth| self.may_be_added(item, depth)) {
                return None;
            }
        }
        Some(
            self.most_from_supplies(rows)?
                + self.most_from_quotas(rows)
                + self.most_from_required(rows),
        )
    }

    /// None if a supply may roll for more without end.
    fn most_from_supplies(&self, rows: &[AnyId]) -> Option<usize> {
        let mut most = 0;
        for (_, supply) in self.content.supplies.iter() {
            for depth in self.depths.clone() {
                if !supply.depth.contains(depth) || !self.holds_any(supply.loot, rows, depth) {
                    continue;
                }
                if supply.more.at(depth) != 0 {
                    return None;
                }
                most += supply.count.most() as usize;
            }
        }
        Some(most)
    }

    fn most_from_quotas(&self, rows: &[AnyId]) -> usize {
        let mut most = 0;
        for (_, quota) in self.content.quotas.iter() {
            let hundredths_due = self.depths.clone().map(|depth| quota.due.at(depth) as usize);
            let most_machines = hundredths_due.max().unwrap_or(0).div_ceil(100);
            let machines = self.content.machines_with(&quota.machine);
            let most_in_each = machines.map(|(id, _)| self.most_in_machine(id, rows)).max();
            most += most_machines * most_in_each.unwrap_or(0);
        }
        most
    }

    fn most_from_required(&self, rows: &[AnyId]) -> usize {
        let mut most = 0;
        for (id, machine) in self.content.machines.iter().filter(|(_, row)| row.required) {
            let levels = self.depths.clone().filter(|&depth| machine.weight_at(depth) > 0).count();
            let times = if machine.unique { levels.min(1) } else { levels };
            most += times * self.most_in_machine(id, rows);
        }
        most
    }

    /// Counting the machine itself, if it is one of the rows.
    fn most_in_machine(&self, machine: Id<MachineKind>, rows: &[AnyId]) -> usize {
        let mut most = usize::from(rows.contains(&machine.into()));
        for part in self.content[machine].parts.values() {
            let Some(loot) = part.loot else { continue };
            if self.depths.clone().any(|depth| self.holds_any(loot, rows, depth)) {
                most += if part.choose_one.is_some() { 1 } else { part.count.most() as usize };
            }
        }
        most
    }

    fn holds_any(&self, loot: Id<Loot>, rows: &[AnyId], depth: u8) -> bool {
        self.content.items_in_bag(loot, depth).any(|item| rows.contains(&item.into()))
    }
}
