//! The shape of a run: branches, and the depths that give tokens or need them.

use super::{ItemKind, Loot, PlotKind, Profile, Role, Tile, TokenNames, yes};
use crate::content::{Amount, Bounded, Depths, Id, Row, Tables, Text};
use schemars::JsonSchema;
use serde::de::value::StrDeserializer;
use serde::{Deserialize, Deserializer, Serialize};

/// `[branch.NAME]`: levels off the trunk, reached by stairs of their own.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Branch {
    /// What players call it. The default is the row's name, with spaces.
    pub name: Option<Text>,
    /// The depths of which one has its entrance.
    pub from: Depths,
    /// The branch that those depths are of. The default is the trunk.
    pub on: Option<Id<Branch>>,
    /// How many levels it has: a number, or a range.
    #[serde(default = "Amount::<1, 100>::fixed::<1>")]
    pub depths: Amount<1, 100>,
    /// Its first level is as hard as the level of its entrance, and this. Each after that is one harder.
    #[serde(default = "Bounded::<-100, 100>::of::<1>")]
    pub harder: Bounded<-100, 100>,
    /// The chance that a run has it.
    #[serde(default = "Bounded::<0, 100>::of::<100>")]
    pub chance: Bounded<0, 100>,
    /// A word that it shares with other branches. A run has one of them, or as many as the plan's
    /// `groups` say.
    pub group: Option<Text>,
    /// Its share in its group.
    #[serde(default = "Bounded::<0, 10_000>::of::<10>")]
    pub weight: Bounded<0, 10_000>,
    /// What builds its levels. The default is any profile of their difficulty.
    pub profile: Option<Id<Profile>>,
    /// What builds its last level, if that is another.
    pub last: Option<Id<Profile>>,
    /// Whether its levels get loot from the supplies. They never get a metered item, or the goal.
    #[serde(default = "yes")]
    pub supplies: bool,
    /// The tokens without which its entrance stays shut.
    #[serde(default)]
    #[schemars(with = "TokenNames")]
    pub needs: Tokens,
    /// How many of those will do. The default is all.
    pub any: Option<Bounded<1, 64>>,
    /// The tile of its entrance while that is shut. The default is the plan's `stairs.shut`.
    pub gate: Option<Id<Tile>>,
    /// The tokens that lie on its last level. Each is the item of that name, or else a plain key.
    #[serde(default)]
    #[schemars(with = "TokenNames")]
    pub gives: Tokens,
    /// A bag from which a prize lies on its last level.
    pub loot: Option<Id<Loot>>,
    /// How many such prizes.
    #[serde(default = "Amount::<1, 20>::fixed::<1>")]
    pub prizes: Amount<1, 20>,
    /// A machine that its last level must have. One that `receives` guards the first token or prize.
    pub machine: Option<Role>,
    /// A horde that guards the tokens and prizes.
    pub horde: Option<Role>,
    /// How its last level is left.
    #[serde(default)]
    pub way_back: WayBack,
    /// Whether its entrance closes behind the player, so that the portal is the only way back.
    #[serde(default)]
    pub one_way: bool,
    /// The look and the place of its entrance.
    #[serde(default)]
    pub entrance: StairsLook,
    /// Those of its portal.
    #[serde(default)]
    pub portal: StairsLook,
}

/// `[depth.NAME]`: what one level of a run gives or needs, or is built with.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DepthRow {
    /// The depths of which it is one. The default is the row's name if that is a number, and else the last.
    pub at: Option<Depths>,
    /// The branch that those depths are of. The default is the trunk.
    pub on: Option<Id<Branch>>,
    /// What builds the level.
    pub profile: Option<Id<Profile>>,
    /// A plot that the level must have.
    pub plot: Option<Id<PlotKind>>,
    /// The tokens without which its stairs down stay shut.
    #[serde(default)]
    #[schemars(with = "TokenNames")]
    pub needs: Tokens,
    /// How many of those will do. The default is all.
    pub any: Option<Bounded<1, 64>>,
    /// The tile of those stairs while they are shut. The default is the plan's `stairs.shut`.
    pub gate: Option<Id<Tile>>,
    /// Whether a fall gets past the gate. Otherwise whoever falls while it is shut climbs out again.
    #[serde(default)]
    pub pits: bool,
    /// Whether its stairs down close behind the player, who can never climb back.
    #[serde(default)]
    pub one_way: bool,
    /// The tokens that lie there. Each is the item of that name, or else a plain key.
    #[serde(default)]
    #[schemars(with = "TokenNames")]
    pub gives: Tokens,
    /// A bag from which a prize lies there.
    pub loot: Option<Id<Loot>>,
    /// How many such prizes.
    #[serde(default = "Amount::<1, 20>::fixed::<1>")]
    pub prizes: Amount<1, 20>,
    /// A machine that the level must have. One that `receives` guards the first token or prize.
    pub machine: Option<Role>,
    /// A horde that guards the tokens and prizes.
    pub horde: Option<Role>,
    /// With `portal`, one leads from there to the branch's entrance, or to the trunk's first depth.
    #[serde(default)]
    pub way_back: WayBack,
}

/// How a level is left for the place where its branch began.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum WayBack {
    /// By the stairs up, level by level.
    #[default]
    Stairs,
    /// By those, or by a portal that leads straight there.
    Portal,
}

/// The look and the place of a branch's entrance or portal.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(default, deny_unknown_fields)]
pub struct StairsLook {
    /// Its tile, which is `stairs`. The default is in the plan's `stairs`.
    pub tile: Option<Id<Tile>>,
    /// If the level has this tile, as a drawing may, the stairs take the place of one.
    pub in_place_of: Option<Id<Tile>>,
}

/// The usual tiles of the stairs that branches bring. Each defaults to one of the profile's stairs.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StairsTiles {
    /// The entrance of a branch.
    pub entrance: Option<Id<Tile>>,
    /// A portal.
    pub portal: Option<Id<Tile>>,
    /// Stairs that need tokens, while they are shut.
    pub shut: Option<Id<Tile>>,
}

/// The items that are a row's tokens.
#[derive(Debug, Default)]
pub struct Tokens(pub Vec<Id<ItemKind>>);

impl<'de> Deserialize<'de> for Tokens {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Tokens, D::Error> {
        let names = TokenNames::deserialize(deserializer)?;
        let items = names.0.iter().map(|name| Id::deserialize(StrDeserializer::new(name)));
        items.collect::<Result<_, _>>().map(Tokens)
    }
}

/// What keeps some stairs shut until the player comes with enough tokens. None is spent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct StairGate {
    /// The tokens.
    pub needs: Vec<Id<ItemKind>>,
    /// How many of them will do.
    pub count: usize,
    /// Whether a fall gets past it.
    #[serde(default)]
    pub pits: bool,
    /// The tile of the stairs while they are shut, if they have one for that.
    pub tile: Option<Id<Tile>>,
}

impl StairGate {
    fn of(
        needs: &Tokens,
        any: Option<Bounded<1, 64>>,
        tile: Option<Id<Tile>>,
    ) -> Option<StairGate> {
        let count = any.map_or(needs.0.len(), |any| any.0 as usize);
        (!needs.0.is_empty()).then(|| StairGate {
            needs: needs.0.clone(),
            count,
            pits: false,
            tile,
        })
    }

    /// Whether it opens to someone who `has` some tokens.
    pub fn is_met(&self, has: impl Fn(Id<ItemKind>) -> bool) -> bool {
        self.needs.iter().filter(|&&token| has(token)).count() >= self.count
    }

    /// What it asks for, with each token called by `name`: "any 2 of a, b and c".
    pub fn words(&self, name: impl Fn(Id<ItemKind>) -> String) -> String {
        let names: Vec<_> = self.needs.iter().map(|&token| name(token)).collect();
        let list = match &names[..] {
            [others @ .., last] if !others.is_empty() => {
                format!("{} and {last}", others.join(", "))
            }
            _ => names.concat(),
        };
        if self.count < names.len() { format!("any {} of {list}", self.count) } else { list }
    }
}

/// What a branch puts on its last level, or a `[depth]` row on its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reward<'a> {
    pub gives: &'a [Id<ItemKind>],
    pub loot: Option<Id<Loot>>,
    pub prizes: &'a Amount<1, 20>,
    pub machine: Option<&'a Role>,
    pub horde: Option<&'a Role>,
}

impl Branch {
    /// The most branches in a pack.
    pub const MOST: usize = 64;

    pub(crate) fn stair_gate(&self) -> Option<StairGate> {
        StairGate::of(&self.needs, self.any, self.gate)
    }

    pub(crate) fn reward(&self) -> Reward<'_> {
        Reward {
            gives: &self.gives.0,
            loot: self.loot,
            prizes: &self.prizes,
            machine: self.machine.as_ref(),
            horde: self.horde.as_ref(),
        }
    }

    /// Whether it has any chance, and a depth for its entrance.
    pub(crate) fn can_occur(&self, tables: &Tables) -> bool {
        self.chance.0 > 0
            && (self.group.is_none() || self.weight.0 > 0)
            && (1..=tables.most_depths(self.on)).any(|depth| self.from.contains(depth))
    }

    /// Whether every run that has its `on` has it.
    pub(crate) fn is_sure(&self) -> bool {
        self.chance.0 == 100 && self.group.is_none()
    }
}

impl DepthRow {
    /// The most such rows in a pack.
    pub const MOST: usize = 1000;

    pub(crate) fn stair_gate(&self) -> Option<StairGate> {
        let gate = StairGate::of(&self.needs, self.any, self.gate)?;
        Some(StairGate { pits: self.pits, ..gate })
    }

    pub(crate) fn reward(&self) -> Reward<'_> {
        Reward {
            gives: &self.gives.0,
            loot: self.loot,
            prizes: &self.prizes,
            machine: self.machine.as_ref(),
            horde: self.horde.as_ref(),
        }
    }

    /// Whether it bears on its level's stairs down, which must then be there.
    pub(crate) fn bars_the_way(&self) -> bool {
        self.one_way || !self.needs.0.is_empty()
    }
}

impl Row<DepthRow> {
    /// Whether it has a depth to be at.
    pub(crate) fn can_occur(&self, tables: &Tables) -> bool {
        let last = tables.most_depths(self.on);
        (1..=last).any(|depth| self.may_be_at(depth, last))
    }

    /// Whether it may be at a depth, of a trunk or a branch that goes down to `last`.
    pub(crate) fn may_be_at(&self, depth: u8, last: u8) -> bool {
        match (self.at, self.key().parse::<u8>()) {
            (Some(depths), _) => depths.contains(depth),
            (None, Ok(named)) => depth == named,
            (None, Err(_)) => depth == last,
        }
    }
}
