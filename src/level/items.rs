//! Items on a level, who carries them, and what players call them.

use super::{ItemId, Level, MachineId, MonsterId, Wire, WithIds};
use crate::content::{Address, Content, Id, ItemKind, Rune};
use crate::grid::Pos;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Some of one kind of item, wherever it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Goods {
    /// What it is.
    pub kind: Id<ItemKind>,
    /// How many.
    pub quantity: i32,
    /// Its enchantment; 0 for none.
    pub enchantment: i32,
    /// Its rune.
    #[serde(default)]
    pub rune: Option<Id<Rune>>,
    /// Whether it stays on, once it is worn.
    #[serde(default)]
    pub cursed: bool,
    /// What must be paid to take it, in the pack's `money`; 0 if it is not for sale.
    #[serde(default)]
    pub price: i32,
}

impl Goods {
    /// One of a kind, with no enchantment.
    pub fn one(kind: Id<ItemKind>) -> Goods {
        Goods { kind, quantity: 1, enchantment: 0, rune: None, cursed: false, price: 0 }
    }

    /// What players call a price: "250 gold".
    pub fn sum_of_money(amount: i32, content: &Content) -> String {
        match content.pack.money {
            Some(money) => format!("{amount} {}", content[money].name()),
            None => amount.to_string(),
        }
    }

    /// What players call it: "+2 sword of thunder", "dart (12)".
    pub fn name(&self, content: &Content) -> String {
        ItemLabel::plain(*self).name(content)
    }
}

/// An item in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
    /// What the player does not know of it.
    pub veil: Veil,
}

/// What the player does not know of an item. By default that is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Veil {
    /// If its kind is unknown: which of its category's looks it has. Past the last, they go round
    /// again, with a number.
    pub look: Option<u16>,
    /// Whether its enchantment and its charges are unknown.
    pub numbers: bool,
    /// Whether it is unknown if it has a rune, and which.
    pub rune: bool,
    /// Whether it is unknown if it is cursed.
    pub curse: bool,
    /// What has been sensed of it, while there is more to learn.
    pub aura: Option<Aura>,
}

/// Whether the magic in an item is for better or for worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aura {
    /// It is enchanted, or of a kind that helps.
    Good,
    /// It is cursed, enchanted below 0, or of a `harmful` kind.
    Bad,
}

/// A lock takes only its own key, so no two keys may go by one name, unless they are shared keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyTag {
    /// Which of its level's keys of that name it is, from 1.
    Number(usize),
    /// The level that it has been brought from.
    From(Address),
}

impl ItemLabel {
    /// With no tag, and nothing unknown.
    pub fn plain(goods: Goods) -> ItemLabel {
        ItemLabel { goods, tag: None, veil: Veil::default() }
    }

    /// What players call one of its kind: "potion of haste", or until they know it "amber potion".
    pub fn kind_name(&self, content: &Content) -> String {
        let kind = &content[self.goods.kind];
        let looks = &content[kind.category].looks;
        match self.veil.look.map(usize::from) {
            Some(nth) if nth < looks.len() => looks[nth].to_string(),
            Some(nth) if !looks.is_empty() => {
                format!("{} no. {}", looks[nth % looks.len()], nth / looks.len() + 1)
            }
            Some(_) | None => kind.name(),
        }
    }

    /// What players call it: "+2 sword", "untried sword", "amber potion (2, bad)", "iron key no. 2".
    pub fn name(&self, content: &Content) -> String {
        let ItemLabel { goods, veil, .. } = self;
        let mut name = self.kind_name(content);
        if veil.look.is_none() && veil.numbers {
            name = format!("untried {name}");
        } else if veil.look.is_none() && goods.enchantment != 0 {
            name = format!("{:+} {name}", goods.enchantment);
        }
        if goods.cursed && !veil.curse {
            name = format!("cursed {name}");
        }
        if let Some(rune) = goods.rune
            && !veil.rune
        {
            name = format!("{name} of {}", content[rune].name());
        }
        let aura = veil.aura.map(|aura| if aura == Aura::Good { "good" } else { "bad" });
        name = match (goods.quantity, aura) {
            (..=1, None) => name,
            (..=1, Some(aura)) => format!("{name} ({aura})"),
            (quantity, None) => format!("{name} ({quantity})"),
            (quantity, Some(aura)) => format!("{name} ({quantity}, {aura})"),
        };
        if goods.price > 0 {
            name = format!("{name} for {}", Goods::sum_of_money(goods.price, content));
        }
        match self.tag {
            Some(KeyTag::Number(number)) => format!("{name} no. {number}"),
            Some(KeyTag::From(level)) => format!("{name} of {}", level.name(content)),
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
            return ItemLabel::plain(goods);
        }
        let name = content[goods.kind].name();
        let is_namesake =
            |item: &Item| is_vital_prop(item) && content[item.goods.kind].name() == name;
        let namesakes: Vec<_> =
            self.items.with_ids().filter(|(_, item)| is_namesake(item)).map(|(id, _)| id).collect();
        let are_alike = |wire: &Wire| namesakes.iter().all(|key| wire.trigger.keys().contains(key));
        if self.wires.iter().any(are_alike) {
            return ItemLabel::plain(goods);
        }
        let number = namesakes.partition_point(|&other| other <= id);
        ItemLabel {
            goods,
            tag: (namesakes.len() > 1).then_some(KeyTag::Number(number)),
            ..ItemLabel::plain(goods)
        }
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
