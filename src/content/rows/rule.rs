//! A machine's rules, and the names of the cells that rules and effects work on.

use super::{Cue, Effect};
use crate::content::Bounded;
use crate::content::names::{part_name, rule_name};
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
    /// It fires only if each of these rules has.
    #[serde(default, rename = "if")]
    pub if_fired: Vec<RuleName>,
    /// It fires only if none of these rules has.
    #[serde(default)]
    pub unless: Vec<RuleName>,
    /// Once it fires, these rules count as not having fired, and can fire again.
    #[serde(default)]
    pub resets: Vec<RuleName>,
    /// With this it works both ways: every second time, these effects happen in place of the others,
    /// and it counts as not having fired. For `in_order`, they happen at each mistake.
    pub undo: Option<Vec<Effect>>,
}

impl Rule {
    /// Its effects, and those that undo them.
    pub(crate) fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.then.iter().chain(self.undo.iter().flatten())
    }

    /// Whether it is more than a cause and its effects.
    pub(crate) fn has_logic(&self) -> bool {
        let names_others =
            !self.if_fired.is_empty() || !self.unless.is_empty() || !self.resets.is_empty();
        names_others
            || self.undo.is_some()
            || matches!(self.when, When::Every(_) | When::InOrder(_))
    }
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
    /// The last of its monsters is gone.
    Defeated(Place),
    /// Again and again, with this many turns between. Its effects fall at the `entrance`.
    Every(Bounded<1, 1000>),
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
    /// Once these rules have fired in this order. They then all repeat, and a mistake begins it again.
    InOrder(Vec<RuleName>),
}

impl When {
    /// The cue and its place, unless it waits on other rules or the clock.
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
            When::Defeated(place) => (Cue::Defeated, place),
            When::Every(_) | When::After { .. } | When::All(_) | When::InOrder(_) => return None,
        })
    }

    /// The rules that it waits on.
    pub(crate) fn rules(&self) -> &[RuleName] {
        match self {
            When::After { rule, .. } => std::slice::from_ref(rule),
            When::All(rules) | When::InOrder(rules) => rules,
            When::Entered(_)
            | When::Pressed(_)
            | When::Bumped(_)
            | When::TakenFrom(_)
            | When::ReturnedTo(_)
            | When::Unlocked(_)
            | When::Burned(_)
            | When::Found(_)
            | When::Weighed(_)
            | When::Defeated(_)
            | When::Every(_) => &[],
        }
    }
}
