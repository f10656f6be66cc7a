//! Monsters, the hordes that they come in, and their mutations.

use super::{Tile, usual_weight};
use crate::content::{Amount, Color, Depths, Glyph, Id, Text, Weight};
use serde::Deserialize;
use std::collections::BTreeMap;

/// `[monster.NAME]`: one kind of creature.
#[derive(Debug, Deserialize)]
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
}

/// How a creature gets about.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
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
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Horde {
    /// The first of them.
    pub leader: Id<MonsterKind>,
    /// The others, and how many of each.
    #[serde(default)]
    pub members: BTreeMap<Id<MonsterKind>, Amount<0, 50>>,
    /// A tile that they must all stand in. Without one, they stand on safe ground.
    pub within: Option<Id<Tile>>,
    /// Where it occurs.
    #[serde(default)]
    pub depth: Depths,
    /// Its share among the hordes there.
    #[serde(default = "usual_weight")]
    pub weight: Weight,
}

/// `[mutation.NAME]`: a change that a whole horde may carry.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mutation {
    /// The word before the monster's name. The default is the row's name, with spaces.
    pub name: Option<Text>,
    /// What a player senses of it.
    #[serde(default)]
    pub text: Text,
    /// The colour that it gives the monster.
    pub color: Color,
    /// Where it occurs.
    #[serde(default)]
    pub depth: Depths,
    /// Its share among the mutations there.
    #[serde(default = "usual_weight")]
    pub weight: Weight,
}

impl Movement {
    /// The traits of the cells that it cannot be in.
    pub fn barred(self) -> super::Traits {
        use super::Traits;
        Traits::STAIRS
            | match self {
                Movement::Walks => Traits::NO_FOOTING,
                Movement::Swims => Traits::NO_FOOTING - Traits::DEEP,
                Movement::Flies => Traits::SOLID,
            }
    }
}
