//! Checks on what is for sale. A player may have no money, so nothing may depend on a purchase.

use super::Checker;
use crate::content::*;

impl Checker<'_, '_> {
    pub(super) fn prices(&mut self, machine: &MachineKind) {
        for (nth, (name, part)) in machine.parts.iter().enumerate() {
            if part.price.is_some() {
                self.price(machine, Place::of_part(nth), part, &format!("parts.{name}.price"));
            }
        }
    }

    fn price(&mut self, machine: &MachineKind, place: Place, part: &Part, path: &str) {
        let tables = self.tables;
        let cause = "the pack has no money to pay it in";
        self.require(
            tables.pack.money.is_some(),
            path,
            cause,
            "name an item as `money` in `[pack]`",
        );
        let Some(bag) = part.loot else {
            let cause = "only loot can be sold, since a key or a tool may be needed";
            return self.report(
                path,
                cause,
                "give this part `loot`; a bag may hold one item",
                None,
            );
        };
        let mut wares = tables.depths().flat_map(|depth| tables.items_in_bag(bag, depth));
        if let Some(item) = wares.find(|&item| tables[item].vital) {
            let cause =
                format_args!("item `{}` is vital, and must be had for nothing", tables[item].key());
            self.report(path, cause, "take it out of this bag", None);
        }
        let cause = "what is sold cannot be one of a choice, or be carried by a monster";
        let is_laid_out = part.choose_one.is_none() && !part.has_creatures();
        self.require(is_laid_out, path, cause, "give it a part of its own");
        let waits = |rule: &Rule| matches!(rule.when.cue(), Some((Cue::TakenFrom | Cue::ReturnedTo, own)) if own == place);
        let cause = "a rule waits for it to be taken, and the player may have no money";
        self.require(
            !machine.rules.values().any(waits),
            path,
            cause,
            "have that rule wait on another part",
        );
    }
}
