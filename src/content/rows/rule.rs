//! The one vocabulary of triggers and effects, shared by tiles, items and machines.

use super::{Spread, Tile};
use crate::content::table::local_name;
use crate::content::{Amount, Bounded, Id, Number, Text};
use serde::{Deserialize, Deserializer, Serialize};

/// Some cells, by name. In a machine: `entrance`, `site`, or one of its parts. Elsewhere: `here`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place(pub usize);

impl Place {
    /// A machine's way in; for an area, the cell that it grew from.
    pub const ENTRANCE: Place = Place(0);
    /// All of a machine's site.
    pub const SITE: Place = Place(1);
    /// The names that every machine has, before those of its parts.
    pub(in crate::content) const GIVEN: [&str; 2] = ["entrance", "site"];

    /// The place of a machine's `nth` part.
    pub fn of_part(nth: usize) -> Place {
        Place(nth + Place::GIVEN.len())
    }

    /// Which of a machine's parts this is, if it is one.
    pub fn part(self) -> Option<usize> {
        self.0.checked_sub(Place::GIVEN.len())
    }
}

impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Place, D::Error> {
        local_name(deserializer, "part").map(Place)
    }
}

/// One of a machine's rules, by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleName(pub usize);

impl<'de> Deserialize<'de> for RuleName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<RuleName, D::Error> {
        local_name(deserializer, "rule").map(RuleName)
    }
}

/// Something that happens at a cell.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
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
}

/// `[machine.NAME.rules.NAME]`: a cause and its effects.
#[derive(Debug, Deserialize)]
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

/// What fires a rule: a [`Cue`] at any cell of a part, or other rules.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum When {
    Entered(Place),
    Pressed(Place),
    Bumped(Place),
    TakenFrom(Place),
    ReturnedTo(Place),
    Unlocked(Place),
    Burned(Place),
    Found(Place),
    /// Some turns after another rule fires.
    After {
        rule: RuleName,
        #[serde(default)]
        turns: Bounded<0, 1000>,
    },
    /// Once each of these rules has fired.
    All(Vec<RuleName>),
}

impl When {
    /// The cue and its place, unless it waits on other rules.
    pub fn cue(&self) -> Option<(Cue, Place)> {
        Some(match *self {
            When::Entered(place) => (Cue::Entered, place),
            When::Pressed(place) => (Cue::Pressed, place),
            When::Bumped(place) => (Cue::Bumped, place),
            When::TakenFrom(place) => (Cue::TakenFrom, place),
            When::ReturnedTo(place) => (Cue::ReturnedTo, place),
            When::Unlocked(place) => (Cue::Unlocked, place),
            When::Burned(place) => (Cue::Burned, place),
            When::Found(place) => (Cue::Found, place),
            When::After { .. } | When::All(_) => return None,
        })
    }

    /// The rules that it waits on.
    pub fn rules(&self) -> &[RuleName] {
        match self {
            When::After { rule, .. } => std::slice::from_ref(rule),
            When::All(rules) => rules,
            _ => &[],
        }
    }
}

/// Something that a rule, a tile or an item does.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub enum Effect {
    /// Tells the player.
    Say(Text),
    /// Lays a tile on cells.
    Change {
        /// The cells.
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
        /// Where it starts.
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
        /// Where it comes out.
        #[serde(default)]
        from: Place,
    },
    /// Brings dormant monsters out.
    Wake(Place),
    /// Hurts whoever set it off.
    Harm(Amount<0, 1000>),
    /// Heals whoever set it off.
    Heal(Amount<0, 1000>),
    /// Puts whoever set it off in a state for a time.
    Give {
        /// The state.
        state: Id<State>,
        /// For how long.
        turns: Amount<1, 10_000>,
    },
    /// Moves whoever set it off to a safe cell at least this far away, if there is one.
    Teleport(Bounded<0, 1000>),
}

impl Effect {
    /// Whether it makes a cell that does it no place to tread.
    pub(in crate::content) fn is_hostile(&self) -> bool {
        !matches!(
            self,
            Effect::Say(_) | Effect::Heal(_) | Effect::Change { .. } | Effect::Pour { .. }
        )
    }
}

/// `[state.NAME]`: something that a creature can be for a time.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    /// What players call it. The default is the row's name, with spaces.
    pub name: Option<Text>,
    /// What the player is told when it ends.
    #[serde(default)]
    pub ends: Text,
    /// Whether it lifts them clear of the ground and all liquid.
    #[serde(default)]
    pub flies: bool,
    /// Whether hot tiles do them no harm.
    #[serde(default)]
    pub fireproof: bool,
    /// Harm each turn.
    #[serde(default)]
    pub harm: Number<0, 1000>,
    /// How many cells away they can see, at most.
    pub sight: Option<Number<1, 200>>,
}

impl State {
    /// Whether it gets a creature across some hazard.
    pub fn carries(&self) -> bool {
        self.flies || self.fireproof
    }
}
