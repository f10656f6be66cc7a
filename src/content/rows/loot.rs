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
    /// The items that name it.
    #[serde(skip)]
    pub items: Vec<Id<ItemKind>>,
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
