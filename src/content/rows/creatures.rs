//! Monsters, the hordes that they come in, and their mutations.

use super::{Effect, State, Tile, usual_weight};
use crate::content::schema::Keyed;
use crate::content::{
    Amount, Bounded, Color, Depths, Glyph, Id, Light, Tables, Text, Themes, Weight,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// `[monster.NAME]`: one kind of creature.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MonsterKind {
    /// What players call it. The default is the row's name, with spaces.
    pub name: Option<Text>,
    /// What a player senses of it.
    #[serde(default)]
    pub text: Text,
    /// How it is drawn.
    pub glyph: Glyph,
    /// The glyph's colour.
    pub color: Color,
    /// Which cells it can be in.
    #[serde(default)]
    pub moves: Movement,
    /// Whether it may be given the level's carried loot.
    #[serde(default)]
    pub carries: bool,
    /// The light that it gives.
    pub light: Option<Light>,
    /// How much harm it can take.
    #[serde(default = "Bounded::<1, 100_000>::of::<1>")]
    pub health: Bounded<1, 100_000>,
    /// The turns that it takes to heal from nothing to full; 0 for never.
    #[serde(default)]
    pub heals_in: Bounded<0, 100_000>,
    /// The chance to hit something with no defence.
    #[serde(default = "Bounded::<0, 10_000>::of::<100>")]
    pub accuracy: Bounded<0, 10_000>,
    /// How hard it is to hit: at 100, half of all blows miss.
    #[serde(default)]
    pub defence: Bounded<0, 10_000>,
    /// The harm of its blow. Without this it strikes none.
    pub damage: Option<Amount<0, 10_000>>,
    /// How many turns it takes to the player's hundred.
    #[serde(default = "Bounded::<1, 400>::of::<100>")]
    pub speed: Bounded<1, 400>,
    /// How it behaves.
    #[serde(default)]
    pub does: Vec<Behaviour>,
    /// States that it is always in.
    #[serde(default)]
    pub states: Vec<Id<State>>,
    /// States that it cannot be put in.
    #[serde(default)]
    pub immune: Vec<Id<State>>,
    /// What it does at certain moments.
    #[serde(default)]
    #[schemars(with = "Keyed<Moment, Vec<Effect>>")]
    pub on: Reactions,
    /// What it can do from afar, in the order that it prefers.
    #[serde(default)]
    pub casts: Vec<Cast>,
}

impl MonsterKind {
    /// Whether its `does` list has the word.
    pub fn does(&self, behaviour: Behaviour) -> bool {
        self.does.contains(&behaviour)
    }

    /// Whether nothing moves it but its own rules.
    pub(crate) fn is_fixed(&self) -> bool {
        self.does(Behaviour::Stands) || self.does(Behaviour::Marches)
    }

    /// Whether it stays where it is put, and so would bar a way until it was killed. A guardian does
    /// not count, since it can be pushed past.
    pub(crate) fn never_moves(&self, tables: &Tables) -> bool {
        // One that only flees does not stir until it is nearly beaten.
        let roams = [Behaviour::Hunts, Behaviour::Wanders];
        let is_still = self.does(Behaviour::Stands)
            || !roams.into_iter().any(|behaviour| self.does(behaviour))
            || self.states.iter().any(|&state| tables[state].holds_fast());
        is_still && !self.does(Behaviour::Marches)
    }

    /// Whether a player on foot can always get at it and defeat it.
    pub(crate) fn can_be_cornered(&self) -> bool {
        self.moves == Movement::Walks && !self.does(Behaviour::Marches)
    }
}

/// A word in a monster's `does` list. With none, it waits where it is and strikes what comes near.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Behaviour {
    /// Starts asleep.
    Sleeps,
    /// Roams until it notices the player.
    Wanders,
    /// Goes after the player.
    Hunts,
    /// Runs when it is badly hurt.
    Flees,
    /// Backs away from the player, and fights only when cornered.
    KeepsAway,
    /// Spends some of its steps on going nowhere.
    Flits,
    /// Cannot be seen until it is beside the player or has been roused.
    Lurks,
    /// Never leaves the liquid that it starts in.
    Wallows,
    /// Never moves, and cannot be moved: a turret.
    Stands,
    /// A guardian. It cannot be hurt, and steps or strikes only at a `march` effect. A blow sends it
    /// back to where it began.
    Marches,
}

/// Effects, by the moment that sets them off.
pub type Reactions = BTreeMap<Moment, Vec<Effect>>;

/// Something that happens to a creature.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
pub enum Moment {
    /// Its blow lands. The effects fall on the victim.
    Hit,
    /// Its blow kills. The effects fall on the victim's cell.
    Kill,
    /// It is struck by a blow, and lives. The effects fall on the attacker.
    Hurt,
    /// It takes a step. The effects fall on the cell that it leaves.
    Step,
    /// It dies. The effects fall on its cell.
    Death,
}

/// A shot or a spell.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cast {
    /// What the player is told, after the monster's name: "spits a needle".
    pub does: Text,
    /// Whom it is aimed at.
    #[serde(default)]
    pub at: Target,
    /// How many cells away its target may be; for `itself`, its foe.
    pub range: Bounded<1, 50>,
    /// The fewest turns between two uses.
    pub every: Bounded<1, 10_000>,
    /// What it does to the target.
    pub then: Vec<Effect>,
}

/// Whom a cast is aimed at.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, Serialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// Its foe, along a clear line.
    #[default]
    Foe,
    /// The worst hurt of its friends, along a clear line.
    Friend,
    /// The caster.
    Itself,
}

/// How a creature gets about.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, Serialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Movement {
    /// On safe ground.
    #[default]
    Walks,
    /// In deep water too.
    Swims,
    /// Over anything that is not solid.
    Flies,
}

/// `[horde.NAME]`: monsters that are found together.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Horde {
    /// If given, only machines that ask for this role draw it.
    pub role: Option<Text>,
    /// The first of them.
    pub leader: Id<MonsterKind>,
    /// Whether the leader is the others' prisoner, and becomes an ally when freed.
    #[serde(default)]
    pub captive: bool,
    /// The others, and how many of each.
    #[serde(default)]
    #[schemars(with = "Keyed<Id<MonsterKind>, Amount<0, 50>>")]
    pub members: BTreeMap<Id<MonsterKind>, Amount<0, 50>>,
    /// A tile that they must all stand in. Without one, they stand on safe ground.
    pub within: Option<Id<Tile>>,
    /// Where it occurs.
    #[serde(default)]
    pub depth: Depths,
    /// The profiles that list one of these words draw it. The default is the pack's `theme`.
    #[serde(default)]
    pub theme: Themes,
    /// Whether a run has it once at most.
    #[serde(default)]
    pub unique: bool,
    /// Its share among the hordes there.
    #[serde(default = "usual_weight")]
    pub weight: Weight,
}

impl Horde {
    /// Its weight at a depth among the hordes of its role.
    pub(crate) fn weight_in_role(&self, depth: u8) -> i32 {
        if self.depth.contains(depth) { self.weight.at(depth) } else { 0 }
    }
}

/// `[mutation.NAME]`: a change that a whole horde may carry.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mutation {
    /// The word before the monster's name. The default is the row's name, with spaces.
    pub name: Option<Text>,
    /// What a player senses of it.
    #[serde(default)]
    pub text: Text,
    /// The colour that it gives the monster.
    pub color: Color,
    /// The monster's health, as a percentage of its kind's.
    #[serde(default = "Bounded::<1, 1000>::of::<100>")]
    pub health: Bounded<1, 1000>,
    /// States that the monster is always in.
    #[serde(default)]
    pub states: Vec<Id<State>>,
    /// Where it occurs.
    #[serde(default)]
    pub depth: Depths,
    /// Its share among the mutations there.
    #[serde(default = "usual_weight")]
    pub weight: Weight,
}

impl Movement {
    /// The traits of the cells that it cannot be in.
    pub(crate) fn barred(self) -> super::Traits {
        use super::Traits;
        Traits::STAIRS
            | match self {
                Movement::Walks => Traits::NO_FOOTING,
                Movement::Swims => Traits::NO_FOOTING - Traits::DEEP,
                Movement::Flies => Traits::SOLID,
            }
    }
}
