//! The player's body and belongings, and the figures that follow from them.

use super::body::percent_of;
use super::{Body, Fallen, Learning, Thing};
use crate::content::{Address, Content, Id, ItemKind, Light, State};
use crate::grid::Pos;
use crate::level::{Goods, ItemId};
use serde::{Deserialize, Serialize};

/// The player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    /// Where they are, and how they fare.
    pub body: Body,
    /// What they carry.
    pub pack: Vec<Thing>,
    /// Their own strength, without what states add.
    pub strength: i32,
    /// The turns that they can go without food.
    pub nutrition: i32,
    /// The deepest level of the trunk that they have been on.
    pub deepest: u8,
    /// How many monsters they have killed.
    pub kills: i32,
    /// What cannot touch them.
    pub ward: Ward,
    /// Whether the whole map is shown.
    pub is_all_seeing: bool,
    /// Whether a designer's powers have been used.
    pub is_marked: bool,
    /// Whether they rested on their last turn, in a game where that hides them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_resting: bool,
    /// What they have learnt of kinds of item.
    #[serde(default, skip_serializing_if = "Learning::is_blank")]
    pub learning: Learning,
    /// Their dead allies, the best first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fallen: Vec<Fallen>,
}

/// What cannot touch the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ward {
    /// Anything can.
    None,
    /// Nothing takes away health.
    Harm,
    /// Monsters do nothing but move, and fall at a blow. Walkthroughs are tested this way.
    Monsters,
}

impl Player {
    pub(super) fn new(content: &Content, at: Pos, level: Address) -> Player {
        let mut player = Player {
            body: Body::new(at, content.player.health.0),
            pack: Vec::new(),
            strength: content.player.strength.0,
            nutrition: content.hunger.full.0,
            deepest: if level.branch.is_none() { level.depth } else { 1 },
            kills: 0,
            ward: Ward::None,
            is_all_seeing: false,
            is_marked: level != Address::FIRST,
            is_resting: false,
            learning: Learning::default(),
            fallen: Vec::new(),
        };
        for (&kind, quantity) in &content.player.kit {
            let is_worn = player.free_slots(content, kind) > 0;
            let thing = Thing::new(Goods { quantity: quantity.0, ..Goods::one(kind) });
            player.pack.push(Thing { is_worn, ..thing });
        }
        player.know_pack(content);
        player.refit(content);
        player
    }

    /// Where in their pack the item with an id on a level is.
    pub(crate) fn holding(&self, level: Address, item: ItemId) -> Option<usize> {
        self.pack.iter().position(|thing| thing.origin == Some((level, item)))
    }

    /// Whether they carry an item of a kind.
    pub fn has(&self, kind: Id<ItemKind>) -> bool {
        self.pack.iter().any(|thing| thing.goods.kind == kind)
    }

    /// Whether they carry what wins the game.
    pub(crate) fn has_goal(&self, content: &Content) -> bool {
        content.pack.goal.is_some_and(|goal| self.has(goal))
    }

    /// What they wear and wield.
    pub fn worn(&self) -> impl Iterator<Item = &Thing> {
        self.pack.iter().filter(|thing| thing.is_worn)
    }

    /// What they strike with, if not a bare hand.
    pub fn weapon(&self, content: &Content) -> Option<&Thing> {
        self.worn().find(|thing| content[thing.goods.kind].damage.is_some())
    }

    /// Their strength, with what states add.
    pub fn might(&self, content: &Content) -> i32 {
        self.strength + self.body.bonus(content, |state| state.strength.0)
    }

    /// An item's enchantment, less what it loses for being too heavy for them.
    pub(crate) fn mastery(&self, content: &Content, goods: &Goods) -> i32 {
        let lack = (content[goods.kind].strength.0 - self.might(content)).max(0);
        (goods.enchantment - lack * content.combat.too_heavy.0).clamp(-1000, 1000)
    }

    /// The percentage of its written amounts that an item has in their hands.
    pub(crate) fn force(&self, content: &Content, goods: &Goods) -> i32 {
        let combat = &content.combat;
        (100 + self.mastery(content, goods) * combat.enchantment.0).max(combat.least_force.0)
    }

    /// The defence that an item gives them when it is worn.
    pub(crate) fn defence_of(&self, content: &Content, goods: &Goods) -> i32 {
        let written = content[goods.kind].defence.0;
        if written == 0 {
            return 0;
        }
        (written + self.mastery(content, goods) * content.combat.enchanted_defence.0).max(0)
    }

    /// The defence of all that they wear, without what states add.
    pub fn armor(&self, content: &Content) -> i32 {
        self.worn().map(|thing| self.defence_of(content, &thing.goods)).sum()
    }

    /// The least and the most harm that an item does in their hands.
    pub(crate) fn harm_of(&self, content: &Content, goods: &Goods) -> Option<[i32; 2]> {
        let damage = content[goods.kind].damage.as_ref()?;
        let force = self.force(content, goods);
        // A part of a point is rounded either way by chance.
        let most = (i64::from(damage.most()) * i64::from(force) + 99) / 100;
        Some([percent_of(damage.least(), force), most as i32])
    }

    /// The light that they carry.
    pub(crate) fn light(&self, content: &Content) -> Option<Light> {
        let mut light = content.player.light?;
        light.radius.0 =
            (light.radius.0 + self.body.bonus(content, |state| state.light.0)).clamp(0, 30);
        Some(light)
    }

    /// Whether their stomach has begun to complain.
    pub fn is_hungry(&self, content: &Content) -> bool {
        self.nutrition < content.hunger.hungry.0
    }

    /// Whether they have no nutrition left, in a game where that matters.
    pub fn is_starving(&self, content: &Content) -> bool {
        self.nutrition <= 0 && content.hunger.full.0 > 0
    }

    /// Whether the pack can take a thing. Keys, tools and treasure always fit.
    pub(crate) fn has_room_for(&self, content: &Content, thing: &Thing) -> bool {
        !thing.is_bulky(content)
            || self.pack.iter().any(|other| other.stacks_with(content, thing))
            || self.load(content) < content.player.capacity.0 as usize
    }

    /// How much of the pack's capacity is taken.
    pub fn load(&self, content: &Content) -> usize {
        self.pack.iter().filter(|thing| thing.is_bulky(content)).count()
    }

    /// Puts a thing in the pack, in place of that in a `slot` if it has one, and in use or not. It is
    /// for working out what gear would change, and asks nothing of the rules.
    pub fn try_out(&mut self, content: &Content, thing: Thing, slot: Option<usize>, is_worn: bool) {
        let slot = slot.unwrap_or(self.pack.len());
        self.pack.splice(slot..(slot + 1).min(self.pack.len()), [thing]);
        self.take_off(content, slot);
        if is_worn && content[content[thing.goods.kind].category].slots.0 > 0 {
            self.put_on(content, slot);
        }
    }

    /// How many more items of this one's category could be worn.
    pub(crate) fn free_slots(&self, content: &Content, kind: Id<ItemKind>) -> i32 {
        let category = content[kind].category;
        let worn = self.worn().filter(|thing| content[thing.goods.kind].category == category);
        content[category].slots.0 - worn.count() as i32
    }

    /// Where in their pack the thing is that must come off for one of a kind to go on: the first of
    /// its category that is worn, and not cursed if there is a choice.
    pub fn rival(&self, content: &Content, kind: Id<ItemKind>) -> Option<usize> {
        if self.free_slots(content, kind) > 0 {
            return None;
        }
        let rivals = self.pack.iter().enumerate().filter(|(_, thing)| {
            thing.is_worn && content[thing.goods.kind].category == content[kind].category
        });
        rivals.min_by_key(|(_, thing)| thing.goods.cursed).map(|(slot, _)| slot)
    }

    /// Puts an item on, in place of any [rival](Player::rival).
    pub(super) fn put_on(&mut self, content: &Content, slot: usize) {
        if let Some(rival) = self.rival(content, self.pack[slot].goods.kind) {
            self.take_off(content, rival);
        }
        self.pack[slot].is_worn = true;
        self.refit(content);
    }

    pub(super) fn take_off(&mut self, content: &Content, slot: usize) {
        self.pack[slot].is_worn = false;
        self.refit(content);
    }

    /// Brings their lasting states into line with what they wear.
    pub(super) fn refit(&mut self, content: &Content) {
        self.body.lasting = self.worn().flat_map(|thing| thing.states(content)).collect();
    }

    /// Puts a thing in the pack. Plain loot joins its like.
    pub(super) fn stow(&mut self, content: &Content, thing: Thing) {
        match self.pack.iter_mut().find(|other| other.stacks_with(content, &thing)) {
            Some(stack) => {
                stack.goods.quantity = stack.goods.quantity.saturating_add(thing.goods.quantity)
            }
            None => self.pack.push(thing),
        }
        self.keep_letters(content);
    }

    /// Takes a whole stack out of the pack.
    pub(super) fn give_up(&mut self, content: &Content, slot: usize) -> Thing {
        self.keep_letters(content);
        let thing = self.pack.remove(slot);
        self.refit(content);
        Thing { is_worn: false, letter: None, ..thing }
    }

    /// Takes one of a stack out of the pack. Part of a prize can no longer be put back.
    pub(super) fn draw_one(&mut self, content: &Content, slot: usize) -> Thing {
        let stack = &mut self.pack[slot];
        if stack.goods.quantity == 1 {
            return self.give_up(content, slot);
        }
        stack.goods.quantity -= 1;
        stack.home = None;
        Thing {
            goods: Goods { quantity: 1, ..stack.goods },
            is_worn: false,
            letter: None,
            ..*stack
        }
    }
}

impl Thing {
    /// The states that it puts its wearer in, each with what its numbers are multiplied by.
    pub(crate) fn states(&self, content: &Content) -> impl Iterator<Item = (Id<State>, i16)> {
        // Enchantment adds to the harm or defence of arms, and multiplies the states of all else.
        // Where there are curses, it may turn those states against the wearer.
        let kind = &content[self.goods.kind];
        let least = if content[kind.category].curse.is_some() { -1000 } else { 1 };
        let times = match self.goods.enchantment {
            0 => 1,
            _ if self.is_arms(content) => 1,
            enchantment => enchantment.clamp(least, 1000),
        };
        let of_rune = self.goods.rune.iter().flat_map(|&rune| &content[rune].states);
        let of_kind = kind.states.iter().map(move |&state| (state, times as i16));
        of_kind.chain(of_rune.map(|&state| (state, 1)))
    }

    /// Whether it takes up room in the pack.
    fn is_bulky(&self, content: &Content) -> bool {
        !self.is_for_a_puzzle(content) && content[self.goods.kind].value.0 == 0
    }
}
