//! No run lacks its goal. Unless a vault holds it, or a supply is sure to give it, it lies
//! on the last depth.

use super::*;

impl Tables {
    /// The goal, if the plan must add it to the loot of this depth in a run with no vault that holds it.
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
            || tables.is_token(self.goal)
            || tables.supplies.iter().any(|(_, supply)| self.is_supply_sure(supply))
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
