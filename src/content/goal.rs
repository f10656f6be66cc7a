//! No run lacks its goal. Unless some row is sure to give it, it lies on the last depth.

use super::*;

/// A quota counts its machines in hundredths.
const ONE_MACHINE: i32 = 100;

impl Tables {
    /// The goal, if the plan must add it to the loot of this depth.
    pub(super) fn spare_goal_at(&self, depth: u8) -> Option<Id<ItemKind>> {
        let goal = self.pack.goal?;
        let is_needed =
            depth == self.pack.last_depth() && !GoalSources { tables: self, goal }.is_any_sure();
        is_needed.then_some(goal)
    }
}

/// The rows that may give a run its goal.
struct GoalSources<'a> {
    tables: &'a Tables,
    goal: Id<ItemKind>,
}

impl GoalSources<'_> {
    fn is_any_sure(&self) -> bool {
        let tables = self.tables;
        tables.player.kit.contains_key(&self.goal)
            || tables.quotas.iter().any(|(_, quota)| self.is_quota_sure(quota))
            || tables.supplies.iter().any(|(_, supply)| self.is_supply_sure(supply))
    }

    /// Whether a run is sure to have a first machine of a quota, and that to hold the goal, at
    /// whichever depth it is drawn.
    fn is_quota_sure(&self, quota: &Quota) -> bool {
        for depth in self.tables.depths().filter(|&depth| quota.due.at(depth) > 0) {
            let machines = self.tables.machines_with(&quota.machine);
            let drawn: Vec<_> = machines.filter(|(_, row)| row.weight_at(depth) > 0).collect();
            if !drawn.iter().all(|(_, machine)| self.holds_goal(machine, depth)) {
                return false;
            }
            if !drawn.is_empty() && quota.due.at(depth) >= ONE_MACHINE {
                return true;
            }
        }
        false
    }

    fn holds_goal(&self, machine: &MachineKind, depth: u8) -> bool {
        let is_prize = |part: &Part| {
            part.count.least_at(depth) > 0
                && part.loot.is_some_and(|bag| self.gives_only_goal(bag, depth))
        };
        // No prize is metered.
        self.tables[self.goal].meter.is_none() && machine.parts.values().any(is_prize)
    }

    fn is_supply_sure(&self, supply: &Supply) -> bool {
        let gives_goal = |depth| {
            supply.depth.contains(depth)
                && supply.count.least_at(depth) > 0
                && self.gives_only_goal(supply.loot, depth)
        };
        // Food may take the place of any draw of a supply that `feeds`.
        !supply.feeds && self.tables.depths().any(gives_goal)
    }

    fn gives_only_goal(&self, bag: Id<Loot>, depth: u8) -> bool {
        let tables = self.tables;
        let goal = &tables[self.goal];
        let items: Vec<_> = tables.items_in_bag(bag, depth).collect();
        // A category with nothing to give wastes the draw.
        let always_gives = |category| {
            category == goal.category && goal.meter.is_none() && goal.weight_at(depth) > 0
        };
        let mut categories = tables[bag].categories.at(depth).filter(|&(_, weight)| weight > 0);
        !items.is_empty()
            && items.iter().all(|&item| item == self.goal)
            && categories.all(|(category, _)| always_gives(category))
    }
}
