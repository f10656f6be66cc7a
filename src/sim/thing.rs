//! Items in play.

use super::Lore;
use crate::content::{Address, Content};
use crate::grid::Pos;
use crate::level::{Goods, ItemId};
use serde::{Deserialize, Serialize};

/// Enchantment adds up to no more than this.
pub(super) const MOST_ENCHANTMENT: i32 = 999;

/// The charges of an item that has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChargesLeft {
    /// How many it has now.
    pub left: i32,
    /// How many it can have.
    pub most: i32,
}

/// An item in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thing {
    /// What it is.
    pub goods: Goods,
    /// The level that it comes from, and its id there.
    pub origin: Option<(Address, ItemId)>,
    /// The cell in which a machine held it.
    pub home: Option<Pos>,
    /// Whether it is a key or a tool that a machine made.
    pub is_prop: bool,
    /// Whether a machine waits for it to be put back, so that nothing may happen to it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_pledged: bool,
    /// Whether the player wears or wields it.
    pub is_worn: bool,
    /// Whether the player knows where it lies.
    pub is_known: bool,
    /// Whether the player put it down on purpose, and so does not pick it up in passing.
    pub is_cast_off: bool,
    /// How many of its charges are used up.
    pub spent: u16,
    /// The turn on which the next of those comes back.
    pub recharges: u32,
    /// The letter that it keeps while it is in the player's pack. Ask [`Player::letters`](super::Player::letters).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) letter: Option<char>,
    /// What the player has learnt of it.
    #[serde(default, skip_serializing_if = "Lore::is_blank")]
    pub lore: Lore,
}

impl Thing {
    pub(super) fn new(goods: Goods) -> Thing {
        Thing {
            goods,
            origin: None,
            home: None,
            is_prop: false,
            is_pledged: false,
            is_worn: false,
            is_known: false,
            is_cast_off: false,
            spent: 0,
            recharges: 0,
            letter: None,
            lore: Lore::default(),
        }
    }

    /// Its charges; none if it is used up at once.
    pub fn charges(&self, content: &Content) -> Option<ChargesLeft> {
        let written = content[self.goods.kind].charges.as_ref()?.count.0;
        let most = (written + self.goods.enchantment).max(1);
        Some(ChargesLeft { left: most - i32::from(self.spent), most })
    }

    /// Whether it works by charges, and has none left.
    pub(crate) fn is_spent(&self, content: &Content) -> bool {
        self.charges(content).is_some_and(|charges| charges.left <= 0)
    }

    /// Its id in a level, if it comes from there.
    pub fn id_at(&self, level: Address) -> Option<ItemId> {
        let (own_level, id) = self.origin?;
        (own_level == level).then_some(id)
    }

    /// Whether it is picked up in passing, where it lies: no machine holds it there, the player did
    /// not put it down, and it is not for sale.
    pub(crate) fn is_loose_at(&self, at: Pos) -> bool {
        self.home != Some(at) && !self.is_cast_off && self.goods.price == 0
    }

    /// Whether it is a key, a tool or the goal, and not mere loot.
    pub(crate) fn is_for_a_puzzle(&self, content: &Content) -> bool {
        self.is_prop || content[self.goods.kind].vital
    }

    /// Whether it comes back when it is out of reach.
    pub(crate) fn is_vital(&self, content: &Content) -> bool {
        self.is_pledged || content[self.goods.kind].vital
    }

    pub(super) fn stacks_with(&self, content: &Content, other: &Thing) -> bool {
        let kind = &content[self.goods.kind];
        let is_gear = kind.charges.is_some() || content[kind.category].slots.0 > 0;
        // A prize stays apart so that it can be put back, unless it is treasure.
        let stays_apart = |thing: &Thing| {
            thing.is_for_a_puzzle(content) || (thing.home.is_some() && kind.value.0 == 0)
        };
        self.goods == Goods { quantity: self.goods.quantity, ..other.goods }
            && !is_gear
            && !stays_apart(self)
            && !stays_apart(other)
    }

    pub(super) fn is_sound(&self) -> bool {
        self.goods.quantity > 0 && self.goods.enchantment.unsigned_abs() <= 1000
    }

    /// Whether it is a weapon or armor.
    pub(crate) fn is_arms(&self, content: &Content) -> bool {
        let kind = &content[self.goods.kind];
        kind.damage.is_some() || kind.defence.0 > 0
    }

    /// Whether enchantment would do anything for it.
    pub(crate) fn can_be_enchanted(&self, content: &Content) -> bool {
        let kind = &content[self.goods.kind];
        content[kind.category].slots.0 > 0 || kind.charges.is_some()
    }
}
