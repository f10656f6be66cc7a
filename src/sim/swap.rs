//! Exchanging the enchantments of two things that lie on the floor.

use super::{GameEvent, ItemEvent, Lore, Scene, Thing};
use crate::content::{Id, Tile};
use crate::grid::Pos;

/// How many cells from its cause an exchange reaches.
const RANGE: i32 = 12;

impl Scene {
    /// Exchanges the enchantments of the two nearest things that lie on cells of a tile, one to a
    /// cell. Says whether it could.
    pub(super) fn swap(&mut self, near: Pos, tile: Id<Tile>) -> bool {
        let Some([first, second]) = self.offerings(near, tile) else {
            self.tell(GameEvent::NothingToSwap(tile));
            return false;
        };
        let enchantment = |nth: usize| self.floor.things[nth].1.goods.enchantment;
        let exchanged = [(first, enchantment(second)), (second, enchantment(first))];
        if exchanged[0].1 == exchanged[1].1 {
            self.tell(GameEvent::EvenSwap);
            return false;
        }
        for (nth, enchantment) in exchanged {
            let old = self.floor.things[nth].1;
            self.learn_kind(&old);
            let thing = &mut self.floor.things[nth].1;
            thing.goods.enchantment = enchantment;
            thing.goods.cursed &= enchantment < 0;
            thing.lore = Lore::WHOLE;
            // It is no longer what was lent.
            thing.home = None;
            if let Some(charges) = thing.charges(self.floor.level.content()) {
                thing.spent = thing.spent.min(charges.most as u16);
            }
            let thing = *thing;
            self.tell_of_item(&thing, ItemEvent::Swapped);
        }
        true
    }

    /// Their places among the things of the floor.
    fn offerings(&self, near: Pos, tile: Id<Tile>) -> Option<[usize; 2]> {
        let content = self.content();
        let is_offered = |at: Pos, thing: &Thing| {
            at.steps_to(near) <= RANGE
                && self.floor.level.terrain.cell(at).tiles().any(|own| own == tile)
                && thing.can_be_enchanted(content)
                && !thing.is_for_a_puzzle(content)
                && !thing.is_pledged
                && thing.goods.price == 0
        };
        // From the top of each pile down.
        let lying = self.floor.things.iter().enumerate().rev();
        let offered = lying.filter(|(_, (at, thing))| is_offered(*at, thing));
        let mut offered = Vec::from_iter(offered.map(|(nth, &(at, _))| (at, nth)));
        offered.sort_by_key(|&(at, _)| (at.distance_squared(near), at));
        offered.dedup_by_key(|&mut (at, _)| at);
        let [(_, first), (_, second), ..] = offered[..] else { return None };
        Some([first, second])
    }
}
