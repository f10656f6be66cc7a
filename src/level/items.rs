//! Items on a level, who carries them, and what players call them.

use super::{ItemId, Level, MachineId, MonsterId, Wire, WithIds};
use crate::content::{Content, Id, ItemKind};
use crate::grid::Pos;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Some of one kind of item, wherever it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Goods {
    /// What it is.
    pub kind: Id<ItemKind>,
    /// How many.
    pub quantity: i32,
    /// Its enchantment; 0 for none.
    pub enchantment: i32,
}

impl Goods {
    /// One of a kind, with no enchantment.
    pub(crate) fn one(kind: Id<ItemKind>) -> Goods {
        Goods { kind, quantity: 1, enchantment: 0 }
    }

    /// What players call it: "+2 sword", "dart (12)".
    pub fn name(&self, content: &Content) -> String {
        let mut name = content[self.kind].name();
        if self.enchantment != 0 {
            name = format!("{:+} {name}", self.enchantment);
        }
        if self.quantity > 1 {
            name = format!("{name} ({})", self.quantity);
        }
        name
    }
}

/// An item in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    /// What it is.
    #[serde(flatten)]
    pub goods: Goods,
    /// Its cell, or that of the monster that carries it.
    pub at: Pos,
    /// How it came to be there.
    pub source: ItemSource,
    /// The group, named by its first item, of which only one may be held.
    pub choice: Option<ItemId>,
    /// The machine that holds it.
    pub machine: Option<MachineId>,
    /// The monster that starts with it.
    pub carrier: Option<MonsterId>,
}

impl Item {
    /// An item that no machine or monster holds.
    pub(crate) fn loose(goods: Goods, at: Pos, source: ItemSource) -> Item {
        Item { goods, at, source, choice: None, machine: None, carrier: None }
    }
}

/// How an item's place is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ItemSource {
    /// By tickets, which favour hidden places.
    Lottery,
    /// Anywhere that needs no secret door.
    Even,
    /// A monster carries it.
    Carried,
    /// It is a machine's prize.
    Reward,
    /// It is a key or a tool that a machine made, and not loot.
    Prop,
}

/// An item as players tell it from others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ItemLabel {
    /// What it is.
    pub goods: Goods,
    /// For a key, what sets it apart from others of its name.
    pub tag: Option<KeyTag>,
}

/// A lock takes only its own key, so no two keys may go by one name, unless they are shared keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyTag {
    /// Which of its level's keys of that name it is, from 1.
    Number(usize),
    /// The depth that it has been brought from.
    Depth(u8),
}

impl ItemLabel {
    /// What players call it: "+2 sword", "iron key no. 2".
    pub fn name(&self, content: &Content) -> String {
        let name = self.goods.name(content);
        match self.tag {
            Some(KeyTag::Number(number)) => format!("{name} no. {number}"),
            Some(KeyTag::Depth(depth)) => format!("{name} of depth {depth}"),
            None => name,
        }
    }
}

impl Level {
    /// Whether some lock takes an item.
    pub fn is_key(&self, item: ItemId) -> bool {
        self.wires.iter().any(|wire| wire.trigger.keys().contains(&item))
    }

    /// The monster that starts with an item. If that has been moved or taken out, there is none, and
    /// the item lies on the floor.
    pub fn carrier(&self, item: ItemId) -> Option<MonsterId> {
        let item = &self.items[item];
        let carrier = item.carrier?;
        (self.monsters.get(carrier.0)?.at == item.at).then_some(carrier)
    }

    /// An item as players tell it from the level's others.
    pub fn label(&self, id: ItemId) -> ItemLabel {
        let content = self.content();
        let goods = self.items[id].goods;
        let is_vital_prop =
            |item: &Item| item.source == ItemSource::Prop && content[item.goods.kind].vital;
        if !is_vital_prop(&self.items[id]) {
            return ItemLabel { goods, tag: None };
        }
        let name = content[goods.kind].name();
        let is_namesake =
            |item: &Item| is_vital_prop(item) && content[item.goods.kind].name() == name;
        let namesakes: Vec<_> =
            self.items.with_ids().filter(|(_, item)| is_namesake(item)).map(|(id, _)| id).collect();
        let are_alike = |wire: &Wire| namesakes.iter().all(|key| wire.trigger.keys().contains(key));
        if self.wires.iter().any(are_alike) {
            return ItemLabel { goods, tag: None };
        }
        let number = namesakes.partition_point(|&other| other <= id);
        ItemLabel { goods, tag: (namesakes.len() > 1).then_some(KeyTag::Number(number)) }
    }

    /// Gives each item from `first_item` on, if it is a machine's or is meant to be carried, to the
    /// monster in its cell that can carry it. Monsters before `first_monster` are passed over.
    pub(crate) fn hand_out_items(&mut self, first_item: ItemId, first_monster: MonsterId) {
        let content = self.terrain.content();
        let mut carriers = BTreeMap::new();
        for (id, monster) in self.monsters.with_ids().skip(first_monster.0) {
            if !monster.dormant && content[monster.kind].carries {
                carriers.entry(monster.at).or_insert(id);
            }
        }
        for item in &mut self.items[first_item.0..] {
            let is_held = item.source == ItemSource::Carried || item.machine.is_some();
            item.carrier = if is_held { carriers.get(&item.at).copied() } else { None };
        }
    }
}
