//! States: all that makes one creature differ from its kind, for a time or for good.

use super::Reactions;
use crate::content::schema::Keyed;
use crate::content::{Bounded, Number, Text};
use schemars::JsonSchema;
use serde::Deserialize;

/// A change of so many in a hundred.
pub type Change = Bounded<-100, 10_000>;

/// `[state.NAME]`: something that a creature can be. Effects give one for a time; monsters,
/// mutations and worn items have them for good. On an item that is neither weapon nor armor, enchantment
/// multiplies their numbers.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct State {
    /// What players call it. The default is the row's name, with spaces.
    pub name: Option<Text>,
    /// What the player is told when it ends.
    #[serde(default)]
    pub ends: Text,
    /// What it makes of them.
    #[serde(default)]
    pub is: Vec<Quality>,
    /// Harm each turn; healing, if it is negative.
    #[serde(default)]
    pub harm: Number<-1000, 1000>,
    /// How many cells away they can see, at most.
    pub sight: Option<Number<1, 200>>,
    /// The percentage added to their speed.
    #[serde(default)]
    pub speed: Change,
    /// The percentage added to their accuracy.
    #[serde(default)]
    pub accuracy: Change,
    /// The percentage added to the harm of their blows.
    #[serde(default)]
    pub damage: Change,
    /// The percentage added to the pace of their healing.
    #[serde(default)]
    pub healing: Change,
    /// The percentage added to the pace of the player's hunger.
    #[serde(default)]
    pub hunger: Change,
    /// Added to their defence.
    #[serde(default)]
    pub defence: Bounded<-1000, 1000>,
    /// Added to the player's strength.
    #[serde(default)]
    pub strength: Bounded<-100, 100>,
    /// Cells taken off the distance at which monsters notice the player.
    #[serde(default)]
    pub stealth: Bounded<-200, 200>,
    /// Cells added to the reach of the player's light.
    #[serde(default)]
    pub light: Bounded<-30, 30>,
    /// Cells added to the distance at which the player may notice hidden things without a search.
    #[serde(default)]
    pub awareness: Bounded<0, 30>,
    /// What they do at certain moments.
    #[serde(default)]
    #[schemars(with = "Keyed<super::Moment, Vec<super::Effect>>")]
    pub on: Reactions,
}

/// A word in a state's `is` list.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Quality {
    /// Clear of the ground and all liquid.
    Flying,
    /// Unharmed by hot tiles.
    Fireproof,
    /// Unaffected by any gas but flame.
    Breathless,
    /// Seen or noticed only from the next cell.
    Unseen,
    /// Cannot step.
    Rooted,
    /// Cannot do anything, until a blow lands on them.
    Stunned,
    /// Some of their steps go astray, though never into a hazard that the player knows of.
    Confused,
    /// A monster runs from its foe.
    Afraid,
    /// The player knows where every creature is.
    Sensing,
    /// Shots and spells come back on whoever cast them.
    Reflecting,
}

impl State {
    /// Whether its `is` list has the word.
    pub fn is(&self, quality: Quality) -> bool {
        self.is.contains(&quality)
    }

    /// Whether it gets a creature across some hazard.
    pub(crate) fn carries(&self) -> bool {
        self.is(Quality::Flying) || self.is(Quality::Fireproof)
    }

    /// Whether it keeps a creature from stepping.
    pub(crate) fn holds_fast(&self) -> bool {
        self.is(Quality::Rooted) || self.is(Quality::Stunned) || self.speed.0 <= -100
    }

    /// Whether a creature is the worse for it.
    pub(crate) fn is_ill(&self) -> bool {
        let hampers = [Quality::Rooted, Quality::Stunned, Quality::Confused, Quality::Afraid];
        let benefits = [
            self.speed.0,
            self.accuracy.0,
            self.damage.0,
            self.healing.0,
            -self.hunger.0,
            self.defence.0,
            self.strength.0,
            self.stealth.0,
            self.light.0,
            -self.harm.at(1),
        ];
        let takes_more_than_it_gives = benefits.into_iter().map(i32::signum).sum::<i32>() < 0;
        takes_more_than_it_gives
            || self.sight.is_some()
            || hampers.into_iter().any(|quality| self.is(quality))
    }
}
