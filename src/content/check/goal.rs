//! Checks on the pack's goal.

use super::{Checker, Extent};
use crate::content::load::load;
use crate::content::*;

impl Checker<'_, '_> {
    pub(super) fn goal(&mut self) {
        let tables = self.tables;
        let Some(goal) = tables.pack.goal else { return };
        if self.extent != Extent::Whole {
            return;
        }
        let name = tables[goal].key();
        let is_a_key = tables.locks.iter().any(|(_, lock)| lock.key == goal)
            || tables.machines.iter().any(|(_, machine)| machine.makes(goal));
        let cause = format_args!("`{name}` is also a key, and would be spent in its lock");
        self.require(!is_a_key, "goal", cause, "give the lock an item of its own");

        // A pack may leave its goal to the plan. If it had a place for it, a mod has lost that.
        let is_lost = !has_a_place_for_the_goal(tables) && self.had_a_place_before_mods();
        let cause = format_args!("with the mods, no bag of loot holds `{name}`, which is the goal");
        let mend = "put it in a `[loot]` bag, for a machine or a supply to draw";
        self.require(!is_lost, "goal", cause, mend);
    }

    fn had_a_place_before_mods(&self) -> bool {
        let [pack, _, ..] = self.log.sources() else { return false };
        let alone = load(std::slice::from_ref(pack), Extent::Play, None);
        alone.is_ok_and(|tables| has_a_place_for_the_goal(&tables))
    }
}

/// Whether the player starts with the goal, or some bag holds it.
fn has_a_place_for_the_goal(tables: &Tables) -> bool {
    let Some(goal) = tables.pack.goal else { return false };
    let holds_it =
        |bag| tables.depths().any(|depth| tables.items_in_bag(bag, depth).any(|item| item == goal));
    tables.player.kit.contains_key(&goal)
        || tables.is_token(goal)
        || tables.loot.iter().any(|(bag, _)| holds_it(bag))
}
