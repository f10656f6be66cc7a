//! Items, and how many of them a run is given.

use super::{Effect, Reactions, State, usual_weight, yes};
use crate::content::schema::Keyed;
use crate::content::{Amount, Bounded, Color, Depths, Glyph, Id, Number, Percent};
use crate::content::{Text, Weight, Weights};
use schemars::JsonSchema;
use serde::Deserialize;

/// `[category.NAME]`: a family of items that look alike.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Category {
    /// How its items are drawn.
    pub glyph: Glyph,
    /// The glyph's colour.
    pub color: Color,
    /// The chance that one of its items is enchanted.
    #[serde(default)]
    pub enchanted: Percent,
    /// By how much.
    #[serde(default)]
    pub enchantment: Amount<-99, 99>,
    /// How many of its items can be worn or wielded at once.
    #[serde(default)]
    pub slots: Bounded<0, 10>,
    /// What its kinds are called until the player learns them: "amber potion". Each run deals these
    /// out afresh. With none, every kind is known.
    #[serde(default)]
    pub looks: Vec<Text>,
    /// What shows an item's enchantment, charges and rune. Without this they show at once.
    pub known_after: Option<Trial>,
    /// How its items may be cursed. Without this none ever is.
    pub curse: Option<Curse>,
    /// The chance that an item which is enchanted or cursed has a rune as well.
    #[serde(default)]
    pub runic: Percent,
    /// The items that name it.
    #[serde(skip)]
    pub items: Vec<Id<ItemKind>>,
}

impl Category {
    /// Whether anything about its items is rolled beyond their enchantment.
    pub(crate) fn has_affixes(&self, depth: u8) -> bool {
        self.curse.is_some() || self.runic.at(depth) > 0
    }
}

/// How much use it takes to know an item's numbers.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub enum Trial {
    /// So many kills while it is worn or wielded.
    Kills(Bounded<1, 1000>),
    /// So many turns on end of being worn.
    Turns(Bounded<1, 100_000>),
    /// So many charges used, or all that it has.
    Uses(Bounded<1, 1000>),
}

/// The curses of a category. A cursed item cannot come off, until its curse is lifted or wears out.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Curse {
    /// The chance that a find is cursed. No prize is, nor anything from a bag with an `enchantment`.
    pub chance: Percent,
    /// The enchantment that it then has.
    pub enchantment: Amount<-99, 0>,
    /// The turns of wear in which the curse wears out, so that nobody is held for good.
    #[serde(default = "Bounded::<1, 5000>::of::<1000>")]
    pub turns: Bounded<1, 5000>,
}

/// `[rune.NAME]`: a power that an item may be found with, on top of those of its kind.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rune {
    /// The words after the item's name and "of". The default is the row's name, with spaces.
    pub name: Option<Text>,
    /// What it does, in words.
    #[serde(default)]
    pub text: Text,
    /// The categories whose items can have it.
    pub categories: Vec<Id<Category>>,
    /// Whether it comes on cursed items, in place of enchanted ones.
    #[serde(default)]
    pub cursed: bool,
    /// States that whoever wears the item is in.
    #[serde(default)]
    pub states: Vec<Id<State>>,
    /// What it does at certain moments, while the item is worn. The player knows it from then on.
    #[serde(default)]
    #[schemars(with = "Keyed<super::Moment, Vec<Effect>>")]
    pub on: Reactions,
    /// The chance that it works at such a moment.
    #[serde(default = "Bounded::<1, 100>::of::<100>")]
    pub chance: Bounded<1, 100>,
    /// Added to that for each point of enchantment above 0.
    #[serde(default)]
    pub per_point: Bounded<-100, 100>,
    /// Where it occurs.
    #[serde(default)]
    pub depth: Depths,
    /// Its share among the runes of a category there.
    #[serde(default = "usual_weight")]
    pub weight: Weight,
}

impl Rune {
    /// The chance that it works, on an item with some enchantment.
    pub fn chance_at(&self, enchantment: i32) -> i32 {
        (self.chance.0 + self.per_point.0 * enchantment.max(0)).clamp(0, 100)
    }
}

/// `[item.NAME]`: one kind of item.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ItemKind {
    /// What players call it. The default is the row's name, with spaces.
    pub name: Option<Text>,
    /// What a player senses of it.
    #[serde(default)]
    pub text: Text,
    /// Its family.
    pub category: Id<Category>,
    /// Its colour, in place of the category's.
    pub color: Option<Color>,
    /// Where it occurs.
    #[serde(default)]
    pub depth: Depths,
    /// Its share in its category. With a `meter`, this is the share that it starts with.
    #[serde(default = "usual_weight")]
    pub weight: Weight,
    /// A rubber band that evens out how many a run holds.
    pub meter: Option<Meter>,
    /// How many make one find.
    #[serde(default = "Amount::<1, 100_000>::fixed::<1>")]
    pub quantity: Amount<1, 100_000>,
    /// How many turns of hunger each one ends when it is eaten. It counts toward the food floor.
    #[serde(default)]
    pub nutrition: Bounded<0, 100_000>,
    /// Whether it ignores the lottery's bias toward hidden places.
    #[serde(default)]
    pub even: bool,
    /// Whether it can never be lost, as keys and the goal must not be.
    #[serde(default)]
    pub vital: bool,
    /// Whether its kind is known from the start, though its category has `looks`.
    #[serde(default)]
    pub known: bool,
    /// Whether its aura is bad, as that of anything cursed is.
    #[serde(default)]
    pub harmful: bool,
    /// What it does when it is applied, which uses up the item or a charge.
    #[serde(default)]
    pub applied: Vec<Effect>,
    /// What it does where it strikes when it is thrown, which uses it up.
    #[serde(default)]
    pub thrown: Vec<Effect>,
    /// What it does to the first creature or cell in the line that it is aimed along, which uses up
    /// the item or a charge.
    #[serde(default)]
    pub zapped: Vec<Effect>,
    /// Lets it be applied or zapped more than once.
    pub charges: Option<Charges>,
    /// The harm that it does when it is wielded, or thrown at a creature.
    pub damage: Option<Amount<0, 10_000>>,
    /// How many cells in a line its blow strikes.
    #[serde(default = "Bounded::<1, 10>::of::<1>")]
    pub reach: Bounded<1, 10>,
    /// Whether its blow strikes every foe beside the wielder.
    #[serde(default)]
    pub sweeps: bool,
    /// The defence that it gives when it is worn.
    #[serde(default)]
    pub defence: Bounded<0, 10_000>,
    /// The strength that it takes to use it well.
    #[serde(default)]
    pub strength: Bounded<0, 1000>,
    /// States that whoever wears it is in.
    #[serde(default)]
    pub states: Vec<Id<State>>,
    /// What it does at certain moments, while it is worn.
    #[serde(default)]
    #[schemars(with = "Keyed<super::Moment, Vec<Effect>>")]
    pub on: Reactions,
    /// What each adds to the score. Such treasure takes no room in the pack.
    #[serde(default)]
    pub value: Bounded<0, 1_000_000>,
}

/// How often an item can be used.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Charges {
    /// How many it holds. Each point of enchantment adds one.
    #[serde(default)]
    pub count: Bounded<0, 100>,
    /// The turns in which one comes back; 0 for never.
    #[serde(default)]
    pub every: Bounded<0, 100_000>,
}

/// How a metered item's weight moves over a run.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Meter {
    /// Added at each depth.
    pub per_depth: Number<0, 10_000>,
    /// Taken away each time one appears.
    pub per_item: Number<0, 10_000>,
}

/// `[loot.NAME]`: a bag to draw items from.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Loot {
    /// Categories, by weight. An item is then drawn by its weight in the category.
    #[serde(default)]
    pub categories: Weights<Category>,
    /// Single items, by weight, in the same draw as the categories.
    #[serde(default)]
    pub items: Weights<ItemKind>,
    /// The enchantment of whatever can have one, in place of its category's roll.
    pub enchantment: Option<Amount<-99, 99>>,
}

/// `[supply.NAME]`: loot that the plan gives to each level in a range.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Supply {
    /// The bag that it is drawn from.
    pub loot: Id<Loot>,
    /// Where it occurs.
    #[serde(default)]
    pub depth: Depths,
    /// How many draws.
    pub count: Amount<0, 200>,
    /// One more for each success in a row of this chance.
    #[serde(default)]
    pub more: Number<0, 95>,
    /// Whether a larger map gets more. Metered items never do.
    #[serde(default = "yes")]
    pub scales: bool,
    /// Whether food that the floor asks for takes the place of its draws. Otherwise that is extra.
    #[serde(default)]
    pub feeds: bool,
    /// Whether monsters carry it.
    #[serde(default)]
    pub carried: bool,
}
