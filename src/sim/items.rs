//! What the player does with items.

use super::agenda::EffectContext;
use super::lore::has_secrets;
use super::{CommandResult, Floor, GameEvent, ItemEvent, Refusal, Scene, Thing, Who};
use crate::content::{Cue, Effect, Help, ItemKind};
use crate::grid::Pos;
use crate::level::{ItemLabel, KeyTag, Veil, Wire, WireId};
use crate::rules;

/// How a thing is used, as far as the player can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// It has no use but to be worn, thrown or kept.
    None,
    /// By [`Command::Apply`](super::Command::Apply). If that shows it to be of a kind that is used on
    /// another thing, it is not used up.
    Apply,
    /// By [`Command::Zap`](super::Command::Zap).
    Aim,
    /// By [`Command::ApplyTo`](super::Command::ApplyTo), on a thing that
    /// [can receive it](Scene::can_receive).
    Choose,
}

/// Whether applying an item may help in some way.
fn may_help(kind: &ItemKind, help: Help) -> bool {
    kind.applied.iter().any(|effect| effect.may(|account| account.help == help))
}

fn is_used_on_another(kind: &ItemKind) -> bool {
    may_help(kind, Help::Enchants) || may_help(kind, Help::Identifies)
}

impl Scene {
    /// How a thing is used.
    pub fn use_of(&self, thing: &Thing) -> Use {
        let kind = &self.content()[thing.goods.kind];
        if !kind.zapped.is_empty() {
            Use::Aim
        } else if is_used_on_another(kind) && self.veil(thing).look.is_none() {
            Use::Choose
        } else if !self.effects_of_applying(thing, kind).is_empty() || kind.nutrition.0 > 0 {
            Use::Apply
        } else {
            Use::None
        }
    }

    /// Whether the thing in one place of the pack would do anything for that in another.
    pub fn can_receive(&self, used: usize, other: usize) -> bool {
        let content = self.content();
        let pack = &self.player.pack;
        let (Some(source), Some(thing)) = (pack.get(used), pack.get(other)) else { return false };
        let kind = &content[source.goods.kind];
        let identifies = may_help(kind, Help::Identifies);
        let enchants = may_help(kind, Help::Enchants) || !identifies;
        used != other
            && ((enchants && thing.can_be_enchanted(content))
                || (identifies && self.veil(thing) != Veil::default()))
    }

    /// Whoever does not know that a flask is for throwing opens it, and it goes off in their hand.
    fn effects_of_applying<'a>(&self, thing: &Thing, kind: &'a ItemKind) -> &'a [Effect] {
        let is_opened = kind.applied.is_empty() && self.veil(thing).look.is_some();
        if is_opened { &kind.thrown } else { &kind.applied }
    }

    /// A thing as the player tells it from others.
    pub fn label(&self, thing: &Thing) -> ItemLabel {
        let content = self.content();
        let kind = thing.goods.kind;
        let is_key = thing.is_prop
            && content[kind].vital
            && Some(kind) != content.pack.goal
            && !content.is_token(kind);
        let tag = match thing.origin {
            Some((level, _)) if is_key && level != self.address() => Some(KeyTag::From(level)),
            Some((_, id)) if is_key && id.0 < self.floor.level.items.len() => {
                self.floor.level.label(id).tag
            }
            Some(_) | None => None,
        };
        ItemLabel { goods: thing.goods, tag, veil: self.veil(thing) }
    }

    pub(super) fn tell_of_item(&mut self, thing: &Thing, event: ItemEvent) {
        self.tell(GameEvent::Item(self.label(thing), event));
    }

    /// Whether a machine of this level held a thing at a cell.
    pub(super) fn is_home(&self, thing: &Thing, at: Pos) -> bool {
        thing.home == Some(at) && thing.id_at(self.address()).is_some()
    }

    pub(super) fn take(&mut self, at: Pos) -> CommandResult {
        let Some(uppermost) = self.floor.things.iter().rposition(|(pos, _)| *pos == at) else {
            return self.refuse(Refusal::NothingToTake);
        };
        let (_, thing) = self.floor.things[uppermost];
        if thing.goods.price > 0 {
            return self.refuse(self.refusal_of_ware(self.label(&thing)));
        }
        if !self.player.has_room_for(self.content(), &thing) {
            return self.refuse(Refusal::NoRoomFor(self.label(&thing)));
        }
        self.floor.things.remove(uppermost);
        self.floor.moved.extend(thing.id_at(self.address()));
        self.tell_of_item(&thing, ItemEvent::Taken);
        if thing.lore.kind {
            self.learn_kind(&thing);
        }
        self.player.stow(self.floor.level.content(), Thing { is_cast_off: false, ..thing });
        if self.is_home(&thing, at) {
            self.cue(Cue::TakenFrom, at, Some(Who::Player));
        }
        CommandResult::Done
    }

    pub(super) fn drop(&mut self, slot: usize, at: Pos, event: ItemEvent) -> CommandResult {
        if let Some(refusal) = self.hold_of_curse(slot) {
            return self.refuse(refusal);
        }
        let thing = self.player.give_up(self.floor.level.content(), slot);
        self.tell_of_item(&thing, event);
        self.put_down(Thing { is_cast_off: true, ..thing }, at);
        CommandResult::Done
    }

    pub(super) fn put_down(&mut self, thing: Thing, at: Pos) {
        self.floor.add_thing(at, Thing { is_known: false, ..thing });
        self.floor.moved.extend(thing.id_at(self.address()));
        self.floor.is_disturbed = true;
        if self.is_home(&thing, at) {
            self.cue(Cue::ReturnedTo, at, Some(Who::Player));
        }
        if !self.is_solid(at) {
            self.cue(Cue::Pressed, at, self.who_is_at(at));
        }
    }

    pub(super) fn equip(&mut self, slot: usize) -> CommandResult {
        let content = self.content().clone();
        let thing = self.player.pack[slot];
        let kind = &content[thing.goods.kind];
        if content[kind.category].slots.0 == 0 {
            return self.refuse(Refusal::CannotEquip(self.label(&thing)));
        }
        let coming_off =
            if thing.is_worn { Some(slot) } else { self.player.rival(&content, thing.goods.kind) };
        if let Some(refusal) = coming_off.and_then(|slot| self.hold_of_curse(slot)) {
            return self.refuse(refusal);
        }
        if thing.is_worn {
            self.player.take_off(&content, slot);
            self.tell_of_item(&thing, ItemEvent::Unequipped);
        } else {
            self.player.put_on(&content, slot);
            let is_too_heavy = kind.strength.0 > self.player.might(&content);
            self.tell_of_item(&thing, ItemEvent::Equipped { is_too_heavy });
            self.try_on(slot);
        }
        CommandResult::Done
    }

    /// What has just been put on shows its kind, and whether it is cursed.
    fn try_on(&mut self, slot: usize) {
        let thing = self.player.pack[slot];
        if !has_secrets(self.content(), thing.goods.kind) {
            return;
        }
        self.learn_kind(&thing);
        if self.stuck_for(&thing).is_some() {
            self.tell_of_item(&thing, ItemEvent::Cursed);
        }
        let lore = &mut self.player.pack[slot].lore;
        lore.curse = true;
        lore.worn_since = self.turn;
    }

    pub(super) fn apply(&mut self, slot: usize, mut chosen: Option<usize>) -> CommandResult {
        let content = self.content().clone();
        let thing = self.player.pack[slot];
        let kind = &content[thing.goods.kind];
        let effects = self.effects_of_applying(&thing, kind);
        if effects.is_empty() && kind.nutrition.0 == 0 {
            return self.refuse(Refusal::CannotApply(self.label(&thing)));
        }
        if is_used_on_another(kind) && self.veil(&thing).look.is_some() {
            self.learn_kind(&thing);
            return CommandResult::Done;
        }
        if chosen.is_some_and(|chosen| !self.can_receive(slot, chosen)) {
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
        self.learn_kind(&thing);
        self.feed(kind.nutrition.0);
        self.set_off(effects, EffectContext { on: Some(Who::Player), chosen, ..context });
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
        self.learn_kind(&thing);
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
            self.try_by_use(slot);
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
            let Some(id) = thing.id_at(level.address()).filter(|id| id.0 < level.items.len())
            else {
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
