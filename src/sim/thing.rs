//! Items in play.

use crate::content::Content;
use crate::grid::Pos;
use crate::level::Goods;
use serde::{Deserialize, Serialize};

/// An item in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thing {
    /// What it is.
    pub goods: Goods,
    /// The depth that it comes from, and its id there.
    pub origin: Option<(u8, usize)>,
    /// The cell in which a machine held it.
    pub home: Option<Pos>,
    /// Whether it is a key or a tool that a machine made.
    pub is_prop: bool,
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
}

impl Thing {
    pub(super) fn new(goods: Goods) -> Thing {
        Thing {
            goods,
            origin: None,
            home: None,
            is_prop: false,
            is_worn: false,
            is_known: false,
            is_cast_off: false,
            spent: 0,
            recharges: 0,
        }
    }

    /// The charges that it has, and can have; none if it is used up at once.
    pub fn charges(&self, content: &Content) -> Option<[i32; 2]> {
        let most =
            (content[self.goods.kind].charges.as_ref()?.count.0 + self.goods.enchantment).max(1);
        Some([most - i32::from(self.spent), most])
    }

    pub(super) fn stacks_with(&self, content: &Content, other: &Thing) -> bool {
        let kind = &content[self.goods.kind];
        let is_single = |thing: &Thing| thing.is_prop || thing.home.is_some() && kind.value.0 == 0;
        (self.goods.kind, self.goods.enchantment) == (other.goods.kind, other.goods.enchantment)
            && !(is_single(self) || is_single(other) || kind.vital)
            && kind.charges.is_none()
            && content[kind.category].slots.0 == 0
    }

    pub(super) fn is_sound(&self) -> bool {
        self.goods.quantity > 0 && self.goods.enchantment.unsigned_abs() <= 1000
    }

    /// Whether enchantment would do anything for it.
    pub(crate) fn can_be_enchanted(&self, content: &Content) -> bool {
        let kind = &content[self.goods.kind];
        content[kind.category].slots.0 > 0 || kind.charges.is_some()
    }
}
