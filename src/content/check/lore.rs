//! Checks on what is hidden about items, on curses, and on runes.

use super::Checker;
use crate::content::*;
use std::collections::BTreeSet;

impl Checker<'_, '_> {
    pub(super) fn category(&mut self, category: &Category) {
        let looks: BTreeSet<&str> = category.looks.iter().map(|look| &**look).collect();
        self.require(
            looks.len() == category.looks.len() && !looks.contains(""),
            "looks",
            "two kinds would look the same, or one like nothing",
            "give each look words of its own",
        );
        let is_worn = category.slots.0 > 0;
        let mend = "give the category `slots`";
        let cause = "a curse keeps an item on, and these are never worn";
        self.require(is_worn || category.curse.is_none(), "curse", cause, mend);
        let is_tried_by_wear = match category.known_after {
            Some(Trial::Kills(_) | Trial::Turns(_)) => true,
            Some(Trial::Uses(_)) | None => false,
        };
        let cause = "these are never worn, so they would never be known";
        let mend = "give the category `slots`, or count `uses`";
        self.require(is_worn || !is_tried_by_wear, "known_after", cause, mend);
    }

    pub(super) fn rune(&mut self, rune: &Rune) {
        self.reactions(&rune.on);
        self.lasting_states(&rune.states);
        let does_something = !rune.states.is_empty() || !rune.on.is_empty();
        self.require(does_something, "", "this rune does nothing", "give it `states` or `on`");
        for category in rune.categories.iter().map(|&category| &self.tables[category]) {
            let cause = format!("a rune works only while worn, and no `{}` is", category.key());
            self.require(category.slots.0 > 0, "categories", cause, "give that category `slots`");
        }
    }

    pub(super) fn smoke(&mut self) {
        if let Some(smoke) = self.tables.pack.smoke {
            let wanted = "a gas that does no harm, hides nothing and does not burn";
            self.require_tile(smoke, "smoke", wanted, |tile| {
                tile.layer == Layer::Gas && tile.traits.is_empty() && tile.gives.is_none()
            });
        }
    }
}
