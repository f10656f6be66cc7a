//! Items, and how many of them a run is given.

use super::{Effect, usual_weight, yes};
use crate::content::{Amount, Bounded, Color, Depths, Glyph, Id, Number, Percent};
use crate::content::{Text, Weight, Weights};
use serde::Deserialize;

/// `[category.NAME]`: a family of items that look alike.
#[derive(Debug, Deserialize)]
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
    /// The items that name it.
    #[serde(skip)]
    pub items: Vec<Id<ItemKind>>,
}

/// `[item.NAME]`: one kind of item.
#[derive(Debug, Deserialize)]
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
    #[serde(default = "Amount::fixed::<1>")]
    pub quantity: Amount<1, 100_000>,
    /// What each counts toward the food floor.
    #[serde(default)]
    pub nutrition: Bounded<0, 100_000>,
    /// Whether it ignores the lottery's bias toward hidden places.
    #[serde(default)]
    pub even: bool,
    /// Whether it can never be lost, as keys and the goal must not be.
    #[serde(default)]
    pub vital: bool,
    /// What it does when it is applied, which uses it up.
    #[serde(default)]
    pub applied: Vec<Effect>,
    /// What it does where it strikes when it is thrown, which uses it up.
    #[serde(default)]
    pub thrown: Vec<Effect>,
}

/// How a metered item's weight moves over a run.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Meter {
    /// Added at each depth.
    pub per_depth: Number<0, 10_000>,
    /// Taken away each time one appears.
    pub per_item: Number<0, 10_000>,
}

/// `[loot.NAME]`: a bag to draw items from.
#[derive(Debug, Deserialize)]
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
#[derive(Debug, Deserialize)]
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
