//! Curses. One keeps a thing on, but never a key or a tool, and never for good: so whatever a cursed
//! thing does to its wearer, they are not stranded by it.

use super::{ItemEvent, Refusal, Scene, Thing};
use crate::content::{Content, Curse};

/// The curse that a thing can have.
fn curse_for<'a>(content: &'a Content, thing: &Thing) -> Option<&'a Curse> {
    if thing.is_for_a_puzzle(content) || thing.is_pledged {
        return None;
    }
    content[content[thing.goods.kind].category].curse.as_ref()
}

impl Scene {
    /// For how many more turns a thing cannot come off; none if it can.
    pub fn stuck_for(&self, thing: &Thing) -> Option<i32> {
        if !thing.is_worn || !thing.goods.cursed {
            return None;
        }
        Some(curse_for(self.content(), thing)?.turns.0 - self.turns_worn(thing))
    }

    /// Why the thing in a place of the pack cannot be taken off or let go of; none if it can.
    pub(super) fn hold_of_curse(&self, slot: usize) -> Option<Refusal> {
        let thing = &self.player.pack[slot];
        self.stuck_for(thing).map(|_| Refusal::Cursed(self.label(thing)))
    }

    /// Curses all that is worn and can be.
    pub(super) fn curse(&mut self) {
        for slot in 0..self.player.pack.len() {
            let thing = self.player.pack[slot];
            if thing.is_worn && !thing.goods.cursed && curse_for(self.content(), &thing).is_some() {
                self.tell_of_item(&thing, ItemEvent::Cursed);
                let thing = &mut self.player.pack[slot];
                thing.goods.cursed = true;
                thing.lore.curse = true;
                thing.lore.worn_since = self.turn;
            }
        }
    }

    /// Lifts every curse in the pack.
    pub(super) fn uncurse(&mut self) {
        for slot in 0..self.player.pack.len() {
            self.lift_curse(slot);
        }
    }

    pub(super) fn lift_curse(&mut self, slot: usize) {
        if curse_for(self.content(), &self.player.pack[slot]).is_none() {
            return;
        }
        let thing = &mut self.player.pack[slot];
        thing.lore.curse = true;
        if std::mem::take(&mut thing.goods.cursed) {
            let thing = *thing;
            self.tell_of_item(&thing, ItemEvent::Uncursed);
        }
    }

    /// Lifts the curses that have had their time.
    pub(super) fn wear_out_curses(&mut self) {
        for slot in 0..self.player.pack.len() {
            if self.stuck_for(&self.player.pack[slot]).is_some_and(|turns| turns <= 0) {
                self.lift_curse(slot);
            }
        }
    }
}
