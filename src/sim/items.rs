//! What the player does with items.

use super::agenda::EffectContext;
use super::{CommandResult, Floor, GameEvent, ItemEvent, Refusal, Scene, Thing, Who};
use crate::content::Cue;
use crate::grid::Pos;
use crate::level::{ItemLabel, KeyTag, Wire, WireId};
use crate::rules;

impl Scene {
    /// A thing as the player tells it from others.
    pub fn label(&self, thing: &Thing) -> ItemLabel {
        let content = self.content();
        let kind = thing.goods.kind;
        let is_key = thing.is_prop && content[kind].vital && Some(kind) != content.pack.goal;
        let tag = match thing.origin {
            Some((depth, _)) if is_key && depth != self.depth() => Some(KeyTag::Depth(depth)),
            Some((_, id)) if is_key && id.0 < self.floor.level.items.len() => {
                self.floor.level.label(id).tag
            }
            Some(_) | None => None,
        };
        ItemLabel { goods: thing.goods, tag }
    }

    pub(super) fn tell_of_item(&mut self, thing: &Thing, event: ItemEvent) {
        self.tell(GameEvent::Item(self.label(thing), event));
    }

    /// Whether a machine of this level held a thing at a cell.
    pub(super) fn is_home(&self, thing: &Thing, at: Pos) -> bool {
        thing.home == Some(at) && thing.id_at(self.depth()).is_some()
    }

    pub(super) fn take(&mut self, at: Pos) -> CommandResult {
        let Some(uppermost) = self.floor.things.iter().rposition(|(pos, _)| *pos == at) else {
            return self.refuse(Refusal::NothingToTake);
        };
        let (_, thing) = self.floor.things[uppermost];
        if !self.player.has_room_for(self.content(), &thing) {
            return self.refuse(Refusal::NoRoomFor(self.label(&thing)));
        }
        self.floor.things.remove(uppermost);
        self.floor.moved.extend(thing.id_at(self.depth()));
        self.tell_of_item(&thing, ItemEvent::Taken);
        self.player.stow(self.floor.level.content(), Thing { is_cast_off: false, ..thing });
        if self.is_home(&thing, at) {
            self.cue(Cue::TakenFrom, at, Some(Who::Player));
        }
        CommandResult::Done
    }

    pub(super) fn drop(&mut self, slot: usize, at: Pos, event: ItemEvent) -> CommandResult {
        let thing = self.player.give_up(self.floor.level.content(), slot);
        self.tell_of_item(&thing, event);
        self.put_down(Thing { is_cast_off: true, ..thing }, at);
        CommandResult::Done
    }

    pub(super) fn put_down(&mut self, thing: Thing, at: Pos) {
        self.floor.add_thing(at, Thing { is_known: false, ..thing });
        self.floor.moved.extend(thing.id_at(self.depth()));
        self.floor.is_disturbed = true;
        if self.is_home(&thing, at) {
            self.cue(Cue::ReturnedTo, at, Some(Who::Player));
        }
        if !self.is_solid(at) {
            self.cue(Cue::Pressed, at, self.who_is_at(at));
        }
    }

    pub(super) fn equip(&mut self, slot: usize) -> CommandResult {
        let content = self.floor.level.content();
        let thing = self.player.pack[slot];
        let kind = &content[thing.goods.kind];
        if content[kind.category].slots.0 == 0 {
            return self.refuse(Refusal::CannotEquip(self.label(&thing)));
        }
        let event = if thing.is_worn {
            self.player.take_off(content, slot);
            ItemEvent::Unequipped
        } else {
            self.player.put_on(content, slot);
            ItemEvent::Equipped { is_too_heavy: kind.strength.0 > self.player.might(content) }
        };
        self.tell_of_item(&thing, event);
        CommandResult::Done
    }

    pub(super) fn apply(&mut self, slot: usize, mut chosen: Option<usize>) -> CommandResult {
        let content = self.content().clone();
        let thing = self.player.pack[slot];
        let kind = &content[thing.goods.kind];
        if kind.applied.is_empty() && kind.nutrition.0 == 0 {
            return self.refuse(Refusal::CannotApply(self.label(&thing)));
        }
        if chosen.is_some_and(|chosen| !self.player.pack[chosen].can_be_enchanted(&content)) {
            return self.refuse(Refusal::CannotEnchant);
        }
        if let Some(pledged) = chosen.filter(|&chosen| self.player.pack[chosen].is_pledged) {
            return self.refuse(Refusal::Pledged(self.label(&self.player.pack[pledged])));
        }
        let stacks_before = self.player.pack.len();
        let Some(context) = self.spend(slot) else { return CommandResult::Refused };
        // If the stack is gone, those after it have moved up.
        if let Some(chosen) = &mut chosen
            && *chosen > slot
            && self.player.pack.len() < stacks_before
        {
            *chosen -= 1;
        }
        self.tell_of_item(&thing, ItemEvent::Applied);
        self.feed(kind.nutrition.0);
        self.set_off(&kind.applied, EffectContext { on: Some(Who::Player), chosen, ..context });
        CommandResult::Done
    }

    pub(super) fn zap(&mut self, slot: usize, target: Pos) -> CommandResult {
        let content = self.content().clone();
        let thing = self.player.pack[slot];
        let kind = &content[thing.goods.kind];
        if kind.zapped.is_empty() {
            return self.refuse(Refusal::CannotAim(self.label(&thing)));
        }
        let Some(context) = self.spend(slot) else { return CommandResult::Refused };
        self.tell_of_item(&thing, ItemEvent::Zapped);
        self.shoot(&kind.zapped, target, content.player.throw_range.0, context);
        CommandResult::Done
    }

    /// Uses up a charge of an item, or else one of its stack. None if that is refused.
    fn spend(&mut self, slot: usize) -> Option<EffectContext> {
        let content = self.content().clone();
        let thing = self.player.pack[slot];
        let kind = &content[thing.goods.kind];
        if thing.is_pledged {
            self.refuse(Refusal::Pledged(self.label(&thing)));
            return None;
        }
        if thing.is_spent(&content) {
            self.refuse(Refusal::Spent(self.label(&thing)));
            return None;
        }
        if let Some(charges) = &kind.charges {
            let used = &mut self.player.pack[slot];
            if used.spent == 0 {
                used.recharges = self.turn + charges.every.0 as u32;
            }
            used.spent += 1;
            // It is no longer what was lent.
            used.home = None;
        } else {
            self.player.draw_one(&content, slot);
        }
        let context = EffectContext::new(Some(Who::Player), None, self.here(), &kind.name());
        Some(EffectContext { force: self.player.force(&content, &thing.goods), ..context })
    }

    /// After a wire has fired: a prop is pledged just while a wire waits for it to be put back.
    pub(super) fn renew_pledges(&mut self, wire: WireId) {
        let wire = &self.floor.level.wires[wire];
        if wire.trigger.cue() != Some(Cue::ReturnedTo) && wire.logic.resets.is_empty() {
            return;
        }
        let Floor { level, fired, things, .. } = &mut self.floor;
        let lying = things.iter_mut().map(|(_, thing)| thing);
        for thing in lying.chain(&mut self.player.pack).filter(|thing| thing.is_prop) {
            let Some(id) = thing.id_at(level.depth).filter(|id| id.0 < level.items.len()) else {
                continue;
            };
            let waits = |(wire, &has_fired): (&Wire, &bool)| {
                !has_fired && wire.trigger.is_cued(Cue::ReturnedTo, level.items[id].at)
            };
            thing.is_pledged =
                level.wires.iter().zip(&*fired).any(waits) && rules::is_pledged(level, id);
        }
    }

    /// Gives back the charges that are due.
    pub(super) fn recharge(&mut self) {
        let content = self.floor.level.content();
        for thing in &mut self.player.pack {
            let is_due = thing.spent > 0 && thing.recharges <= self.turn;
            if is_due
                && let Some(charges) = &content[thing.goods.kind].charges
                && charges.every.0 > 0
            {
                thing.spent -= 1;
                thing.recharges = self.turn + charges.every.0 as u32;
            }
        }
    }
}
