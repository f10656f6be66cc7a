//! The one vocabulary of triggers and effects, shared by tiles, items and machines.

use super::{MonsterKind, Spread, State, Tile};
use crate::content::names::{part_name, rule_name};
use crate::content::{Amount, Bounded, Id, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Some cells, by name. In a machine: `entrance`, `site`, or one of its parts. Elsewhere: `here`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(pub usize);

impl Place {
    /// A machine's way in; for an area, the cell that it grew from.
    pub const ENTRANCE: Place = Place(0);
    /// All of a machine's site.
    pub const SITE: Place = Place(1);
    /// The names that every machine has, before those of its parts.
    pub(in crate::content) const GIVEN: [&str; 2] = ["entrance", "site"];

    /// The one name that other rows have.
    pub(in crate::content) const HERE: &str = "here";

    /// The place of a machine's `nth` part.
    pub(crate) fn of_part(nth: usize) -> Place {
        Place(nth + Place::GIVEN.len())
    }

    /// Which of a machine's parts this is, if it is one.
    pub fn part(self) -> Option<usize> {
        self.0.checked_sub(Place::GIVEN.len())
    }
}

impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Place, D::Error> {
        part_name(deserializer).map(Place)
    }
}

/// An effect that is stored has been aimed already, or else falls on the cell where it happens.
impl Serialize for Place {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(Place::HERE)
    }
}

/// One of a machine's rules, by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleName(pub usize);

impl<'de> Deserialize<'de> for RuleName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<RuleName, D::Error> {
        rule_name(deserializer).map(RuleName)
    }
}

/// Something that happens at a cell.
#[derive(
    Clone, Copy, Debug, Deserialize, JsonSchema, Serialize, PartialEq, Eq, PartialOrd, Ord,
)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    /// A creature comes in, on foot or not.
    Entered,
    /// A creature steps on it, or an item lands on it.
    Pressed,
    /// A creature walks into it while it is solid, or a thrown item strikes it.
    Bumped,
    /// An item is lifted from it.
    TakenFrom,
    /// The item that was lifted is put back.
    ReturnedTo,
    /// Its key is used on it.
    Unlocked,
    /// It catches fire.
    Burned,
    /// A search sees through its disguise.
    Found,
    /// The last of the guards posted there is gone.
    Defeated,
    /// A guardian steps on it.
    Weighed,
}

/// `[machine.NAME.rules.NAME]`: a cause and its effects.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// The cause.
    pub when: When,
    /// The effects.
    #[serde(default)]
    pub then: Vec<Effect>,
    /// Whether it fires every time, and not just the first.
    #[serde(default)]
    pub repeats: bool,
}

/// What fires a rule: something that happens at any cell of a part, or other rules.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub enum When {
    /// The player comes in, on foot or not.
    Entered(Place),
    /// A creature steps on it, or an item lands on it.
    Pressed(Place),
    /// The player walks into it while it is solid, or a thrown item strikes it.
    Bumped(Place),
    /// Its item is lifted.
    TakenFrom(Place),
    /// Its item is put back.
    ReturnedTo(Place),
    /// Its key is used on it.
    Unlocked(Place),
    /// It catches fire.
    Burned(Place),
    /// A search sees through its disguise.
    Found(Place),
    /// A guardian steps on it.
    Weighed(Place),
    /// Some turns after another rule fires.
    After {
        /// The rule.
        rule: RuleName,
        /// How many turns.
        #[serde(default)]
        turns: Bounded<0, 1000>,
    },
    /// Once each of these rules has fired.
    All(Vec<RuleName>),
}

impl When {
    /// The cue and its place, unless it waits on other rules.
    pub(crate) fn cue(&self) -> Option<(Cue, Place)> {
        Some(match *self {
            When::Entered(place) => (Cue::Entered, place),
            When::Pressed(place) => (Cue::Pressed, place),
            When::Bumped(place) => (Cue::Bumped, place),
            When::TakenFrom(place) => (Cue::TakenFrom, place),
            When::ReturnedTo(place) => (Cue::ReturnedTo, place),
            When::Unlocked(place) => (Cue::Unlocked, place),
            When::Burned(place) => (Cue::Burned, place),
            When::Found(place) => (Cue::Found, place),
            When::Weighed(place) => (Cue::Weighed, place),
            When::After { .. } | When::All(_) => return None,
        })
    }

    /// The rules that it waits on.
    pub(crate) fn rules(&self) -> &[RuleName] {
        match self {
            When::After { rule, .. } => std::slice::from_ref(rule),
            When::All(rules) => rules,
            _ => &[],
        }
    }
}

/// Something that a rule, a tile, an item or a creature does. Its subject is whoever set it off in
/// person, or was struck by it. Outside a machine, the only part is `here`.
#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize, PartialEq)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub enum Effect {
    /// Tells the player.
    Say(Text),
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
}

impl Effect {
    /// The effects that it holds.
    pub(crate) fn inner(&self) -> &[Effect] {
        match self {
            Effect::Burst { then, .. } | Effect::Maybe { then, .. } | Effect::Itself(then) => then,
            _ => &[],
        }
    }

    /// Whether it passes a test, or any effect inside it does.
    pub(crate) fn any(&self, test: &impl Fn(&Effect) -> bool) -> bool {
        test(self) || self.inner().iter().any(|effect| effect.any(test))
    }

    /// Whether it works on cells, and not on creatures.
    pub(crate) fn is_aimed(&self) -> bool {
        use Effect::*;
        matches!(
            self,
            Change { .. }
                | Pour { .. }
                | Ignite(_)
                | IgniteBeside(_)
                | Gas { .. }
                | Wake(_)
                | March(_)
        )
    }

    /// Whether it makes a cell that does it no place to tread.
    pub(in crate::content) fn is_hostile(&self) -> bool {
        use Effect::*;
        match self {
            Say(_) | Heal(_) | Cure(_) | Change { .. } | Pour { .. } | Reveal(_) | Recharge => {
                false
            }
            Maybe { then, .. } => then.iter().any(Effect::is_hostile),
            _ => true,
        }
    }
}
