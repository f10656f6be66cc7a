//! Effects: the one vocabulary of what tiles, items, creatures and machines do. What each may do to
//! a level is in `effect_account`.

use super::{MonsterKind, Place, Spread, State, Tile};
use crate::content::{Amount, Bounded, Id, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantNames;

/// Something that a rule, a tile, an item or a creature does: a word from any of three lists. Its
/// subject is whoever set it off in person, or was struck by it. Outside a machine, the only part is
/// `here`.
#[derive(Clone, Debug, JsonSchema, Serialize, PartialEq)]
#[serde(untagged)]
pub enum Effect {
    /// It works on cells.
    OnCells(CellEffect),
    /// It works on creatures, the player among them.
    OnCreatures(CreatureEffect),
    /// It says when, or to whom, other effects are done.
    Combinator(Combinator),
}

/// An effect on cells.
#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize, PartialEq, VariantNames)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum CellEffect {
    /// Lays a tile on cells.
    Change {
        /// The cells. The default is `here`, or in a machine its `entrance`.
        #[serde(default)]
        part: Place,
        /// The tile.
        to: Id<Tile>,
        /// Turns before the first cell changes.
        #[serde(default)]
        delay: Bounded<0, 1000>,
        /// Turns for each step that the change takes away from the trigger.
        #[serde(default)]
        pace: Bounded<0, 100>,
    },
    /// Pours a spread. A machine's keeps to its own cells, and is rolled when the level is built.
    Pour {
        /// The spread.
        spread: Id<Spread>,
        /// Where it starts. The default is `here`, or in a machine its `entrance`.
        #[serde(default)]
        from: Place,
        /// Turns before the first cell changes.
        #[serde(default)]
        delay: Bounded<0, 1000>,
        /// Turns for each step outward.
        #[serde(default)]
        pace: Bounded<0, 100>,
    },
    /// Sets cells alight.
    Ignite(Place),
    /// Sets alight the four cells beside each.
    IgniteBeside(Place),
    /// Lets out a gas.
    Gas {
        /// The gas.
        tile: Id<Tile>,
        /// About how many cells it could fill.
        volume: Amount<1, 2000>,
        /// Where it comes out. The default is `here`, or in a machine its `entrance`.
        #[serde(default)]
        from: Place,
    },
    /// Brings dormant monsters out.
    Wake(Place),
    /// Has each guardian of a part take one step toward the player, or strike.
    March(Place),
}

/// An effect on creatures, the player among them.
#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize, PartialEq, VariantNames)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum CreatureEffect {
    /// Tells the player.
    Say(Text),
    /// Hurts the subject.
    Harm(Amount<0, 1000>),
    /// Heals the subject.
    Heal(Amount<0, 100_000>),
    /// Puts the subject in a state for a time.
    Give {
        /// The state.
        state: Id<State>,
        /// For how long.
        turns: Amount<1, 10_000>,
    },
    /// Ends some of the subject's states.
    Cure(Vec<Id<State>>),
    /// Moves the subject to a safe cell at least this far away, if there is one.
    Teleport(Bounded<0, 1000>),
    /// Drives the subject this many cells from its cause; if negative, toward it as far as any pit.
    Shove(Bounded<-50, 50>),
    /// Moves the user to where the effect falls, if one could walk back from there. Anyone who
    /// stands there changes places with them.
    Leap,
    /// Adds to the subject's full health, for good.
    Toughen(Amount<1, 1000>),
    /// Adds to the player's strength, for good.
    Strengthen(Amount<1, 100>),
    /// Adds to the player's nutrition, or takes from it.
    Feed(Amount<-100_000, 100_000>),
    /// Adds to the enchantment of an item that the player chooses; from a tile or a machine, of the
    /// first that they wear.
    Enchant(Amount<1, 20>),
    /// Shows the player all about an item that they choose; from a tile or a machine, about the first
    /// that they do not know.
    Identify,
    /// Curses all that the player wears, of the categories that have a `curse`.
    Curse,
    /// Lifts the curses from all that the player carries.
    Uncurse,
    /// Gives a creature ranks, as `[combat.allies]` describes them, and heals it.
    Empower(Amount<1, 100>),
    /// Fills the charges of all that the player carries.
    Recharge,
    /// Shows the player something of the level.
    Reveal(Knowledge),
    /// The cause takes one loose thing from the player's pack, never a whole stack, and runs.
    Steal,
    /// Makes the subject an ally of the player.
    Tame,
    /// Turns the subject into some other monster of this depth.
    Transform,
    /// The cause gives half of its health to a copy of itself.
    Split,
    /// Brings monsters to the cells nearby. They side with whoever called them.
    Summon {
        /// Which.
        monster: Id<MonsterKind>,
        /// How many.
        count: Amount<1, 50>,
        /// How many turns they last. The default is for good.
        turns: Option<Amount<1, 10_000>>,
    },
    /// Sets every monster within this many cells on the player's trail.
    Alarm(Bounded<1, 200>),
}

/// An effect that holds others.
#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize, PartialEq, VariantNames)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Combinator {
    /// Does more to each creature in view nearby, other than the cause.
    Burst {
        /// How many cells away.
        radius: Bounded<1, 50>,
        /// What is done to each.
        then: Vec<Effect>,
    },
    /// Does more, by chance.
    Maybe {
        /// The chance.
        chance: Bounded<1, 100>,
        /// What is done.
        then: Vec<Effect>,
    },
    /// Does more, to the cause and not the subject.
    Itself(Vec<Effect>),
    /// Brings back the best of the player's dead allies. If there is one, it then does more.
    Raise(Vec<Effect>),
    /// Exchanges the enchantments of two items that lie nearby. If it can, it then does more.
    Swap {
        /// The tile that each must lie on, within 12 cells.
        on: Id<Tile>,
        /// What is done after an exchange.
        #[serde(default)]
        then: Vec<Effect>,
    },
}

/// What a `reveal` shows.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, Serialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Knowledge {
    /// Every wall and floor.
    Map,
    /// Every trap, secret door and hidden lever.
    Secrets,
    /// Where the items lie.
    Items,
    /// Which of the items on the level and in the pack are good, and which are bad.
    Auras,
}

impl Effect {
    /// The effects that it holds.
    pub(crate) fn inner(&self) -> &[Effect] {
        match self {
            Effect::Combinator(
                Combinator::Burst { then, .. }
                | Combinator::Maybe { then, .. }
                | Combinator::Itself(then)
                | Combinator::Raise(then)
                | Combinator::Swap { then, .. },
            ) => then,
            Effect::OnCells(_) | Effect::OnCreatures(_) => &[],
        }
    }

    /// Whether it passes a test, or any effect inside it does.
    pub(crate) fn any(&self, test: &impl Fn(&Effect) -> bool) -> bool {
        test(self) || self.inner().iter().any(|effect| effect.any(test))
    }

    /// Whether it works on cells, or any effect inside it does.
    pub(crate) fn touches_cells(&self) -> bool {
        self.any(&|effect| matches!(effect, Effect::OnCells(_)))
    }
}
