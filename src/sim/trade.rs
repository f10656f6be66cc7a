//! Things that are for sale. A price stays on a thing wherever it goes, and only paying takes it off.

use super::{Command, CommandResult, ItemEvent, Player, Refusal, Scene};
use crate::content::{Content, Property};
use crate::grid::Pos;
use crate::level::ItemLabel;

/// A thing that the player could buy from where they stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offer {
    /// The cell to name in [`Command::Buy`].
    pub at: Pos,
    /// The thing, with its price.
    pub label: ItemLabel,
}

impl Player {
    /// How much they have of the pack's `money`.
    pub fn money(&self, content: &Content) -> i32 {
        let purses = self.pack.iter().filter(|thing| Some(thing.goods.kind) == content.pack.money);
        purses.map(|thing| thing.goods.quantity).fold(0, i32::saturating_add)
    }

    fn pay(&mut self, content: &Content, price: i32) {
        let mut owed = price;
        while owed > 0
            && let Some(slot) =
                self.pack.iter().position(|thing| Some(thing.goods.kind) == content.pack.money)
        {
            let purse = &mut self.pack[slot].goods.quantity;
            if *purse > owed {
                *purse -= owed;
                return;
            }
            owed -= self.give_up(content, slot).goods.quantity;
        }
    }
}

impl Scene {
    /// What a command would take, if that is for sale and the player can pay. The command itself is
    /// refused, so ask the player, and then give [`Command::Buy`].
    pub fn offer(&self, command: Command) -> Option<Offer> {
        let at = if let Command::Step(step) = command
            && step != Pos::ZERO
        {
            self.here() + step
        } else if command == Command::Take {
            self.here()
        } else {
            return None;
        };
        let label = self.label(self.floor.thing_at(at)?);
        let price = label.goods.price;
        let can_pay = price > 0 && price <= self.player.money(self.content());
        (can_pay && self.can_buy_from(at)).then_some(Offer { at, label })
    }

    /// Whether a cell is underfoot, or a stand beside the player.
    fn can_buy_from(&self, at: Pos) -> bool {
        let terrain = &self.floor.level.terrain;
        at == self.here()
            || self.here().beside().contains(&at) && terrain.has_property(at, Property::Stand)
    }

    /// Why a thing with a price is not simply taken.
    pub(super) fn refusal_of_ware(&self, label: ItemLabel) -> Refusal {
        Refusal::NotPaidFor { item: label, money: self.player.money(self.content()) }
    }

    pub(super) fn buy(&mut self, at: Pos) -> CommandResult {
        let content = self.content().clone();
        let uppermost = self.floor.things.iter().rposition(|(pos, _)| *pos == at);
        let Some(nth) = uppermost.filter(|_| self.can_buy_from(at)) else {
            return self.refuse(Refusal::NothingToTake);
        };
        let (_, ware) = self.floor.things[nth];
        let price = ware.goods.price;
        if price == 0 {
            return self.take(at);
        }
        if price > self.player.money(&content) {
            return self.refuse(self.refusal_of_ware(self.label(&ware)));
        }
        // It is the player's own from now on, and no longer the machine's.
        let mut bought = ware;
        bought.goods.price = 0;
        bought.home = None;
        if !self.player.has_room_for(&content, &bought) {
            return self.refuse(Refusal::NoRoomFor(self.label(&bought)));
        }
        self.player.pay(&content, price);
        self.floor.things[nth] = (at, bought);
        self.tell_of_item(&bought, ItemEvent::PaidFor(price));
        self.take(at)
    }
}
