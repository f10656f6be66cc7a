//! From how far away the player can be noticed.

use super::Scene;
use crate::content::{Light, Property, Quality, Stealth};
use crate::grid::{Mask, Rect};
use crate::rules;

impl Scene {
    /// The most steps away that a monster can be, and notice the player.
    pub fn stealth_range(&self) -> i32 {
        let content = self.content();
        let body = &self.player.body;
        if body.is(content, Quality::Unseen) {
            return 1;
        }
        let usual = content.combat.noticed_within.0;
        let range = match &content.combat.stealth {
            Some(stealth) => self.softened(usual, stealth) + self.weight() * stealth.per_weight.0,
            None => usual,
        };
        (range - body.bonus(content, |state| state.stealth.0)).max(1)
    }

    /// The cells from which a monster can notice the player.
    pub fn exposure(&self) -> Mask {
        let here = self.here();
        let range = self.stealth_range();
        let level = &self.floor.level;
        let near = Rect::around(here, range).within(level.size().rect()).cells();
        Mask::of(level.size(), near.filter(|&pos| self.floor.sight.is_in_line(pos)))
    }

    /// What darkness and rest leave of a range, rounded up.
    fn softened(&self, range: i32, stealth: &Stealth) -> i32 {
        let is_in_dark = self.floor.level.terrain.has_property(self.here(), Property::Dark);
        let causes = [
            (is_in_dark, stealth.in_dark.0),
            (self.is_unlit(), stealth.unlit.0),
            (self.player.is_resting, stealth.resting.0),
        ];
        let percents = causes.into_iter().filter(|&(applies, _)| applies);
        percents.fold(range, |range, (_, percent)| (range * percent + 99) / 100)
    }

    /// Whether the level has gloom, and none of its lamps shines on the player.
    fn is_unlit(&self) -> bool {
        let level = &self.floor.level;
        let here = self.here();
        let shines_here = |(source, light): (_, Light)| {
            let mut is_lit = false;
            if here.steps_to(source) <= light.radius.0 {
                rules::shine(&level.terrain, source, light, |pos| is_lit |= pos == here);
            }
            is_lit
        };
        self.content()[level.profile].gloom.is_some()
            && !rules::lamps(&level.terrain, Rect::around(here, 0)).any(shines_here)
    }

    /// How much more strength the player's armor asks for than they started with.
    fn weight(&self) -> i32 {
        let content = self.content();
        let worn = self.player.worn().map(|thing| &content[thing.goods.kind]);
        let armor = worn.filter(|kind| kind.defence.0 > 0);
        armor.map(|kind| (kind.strength.0 - content.player.strength.0).max(0)).sum()
    }
}
