//! The parts of `[combat]` that a pack may leave out: stealth, wanderers, and allies that grow.

use super::State;
use crate::content::{Bounded, Id, Number};
use schemars::JsonSchema;
use serde::Deserialize;

/// `[combat.stealth]`: what changes the distance at which monsters notice the player. The
/// percentages multiply `noticed_within`. Armor is then added, and states are taken off.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stealth {
    /// The percentage of it on a `dark` tile.
    #[serde(default = "Bounded::<0, 100>::of::<100>")]
    pub in_dark: Bounded<0, 100>,
    /// The percentage of it where no lamp of the level shines, if its profile has `gloom`.
    #[serde(default = "Bounded::<0, 100>::of::<100>")]
    pub unlit: Bounded<0, 100>,
    /// The percentage of it on a turn of rest.
    #[serde(default = "Bounded::<0, 100>::of::<100>")]
    pub resting: Bounded<0, 100>,
    /// The cells added for each point of strength that the armor worn asks for, beyond what the
    /// player starts with.
    #[serde(default)]
    pub per_weight: Bounded<0, 20>,
}

/// `[combat.wanderers]`: hordes that come to a level while it is played. Each is of a kind that
/// roamed the level at first, and comes awake and out of view.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wanderers {
    /// One comes at some time in every so many turns on a level, after the first so many.
    pub every: Number<1, 100_000>,
    /// The fewest cells between it and the player.
    #[serde(default = "Bounded::<1, 200>::of::<20>")]
    pub beyond: Bounded<1, 200>,
    /// None comes while this many monsters that came so are alive on the level.
    #[serde(default = "Bounded::<1, 200>::of::<10>")]
    pub most: Bounded<1, 200>,
}

/// `[combat.allies]`: how creatures gain ranks, by fighting for the player or by an `empower` effect.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ranks {
    /// An ally gains a rank for every so many foes that it or the player kills, while it is in the
    /// player's view; 0 for never. Whatever was summoned or split off does not count.
    #[serde(default)]
    pub kills: Bounded<0, 1000>,
    /// The percentage of its kind's health that each rank adds.
    #[serde(default)]
    pub health: Bounded<0, 1000>,
    /// The percentage that each adds to the harm and the accuracy of its blows, and to its casts.
    #[serde(default)]
    pub force: Bounded<0, 1000>,
    /// The highest rank.
    #[serde(default = "Bounded::<1, 100>::of::<10>")]
    pub most: Bounded<1, 100>,
    /// The states that an ally may learn for good from a foe that had them, one for each rank.
    #[serde(default)]
    pub learns: Vec<Id<State>>,
}
