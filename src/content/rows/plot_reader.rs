//! A plot as it is written, with names, and the numbering of those names.

use super::{LockKind, Loot, Role, usual_weight};
use super::{PlaceId, PlotKind, PlotPlace, Token, TokenId, TokenKind, Way};
use crate::content::{Depths, Id, Steps, Text, Themes, Weight};
use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::OnceLock;

/// A [`PlotKind`] whose places and tokens go by name.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub(super) struct WrittenPlot {
    /// Where it occurs.
    #[serde(default)]
    depth: Depths,
    /// The profiles that list one of these words draw it. The default is the pack's `theme`.
    #[serde(default)]
    theme: Themes,
    /// Whether a run has it once at most.
    #[serde(default)]
    unique: bool,
    /// Its share among the plots there.
    #[serde(default = "usual_weight")]
    weight: Weight,
    /// Whether it is always built. Each level of a depth that has such plots gets one of them.
    /// If it is `unique`, one level of its depths does.
    #[serde(default)]
    required: bool,
    /// What joins its places.
    ways: Vec<WrittenWay>,
    /// What is in its places. One that only ways name needs no entry.
    #[serde(default)]
    places: BTreeMap<String, WrittenPlace>,
    /// What its tokens are. One with no entry is a key, a switch or guards.
    #[serde(default)]
    tokens: BTreeMap<String, WrittenToken>,
}

/// What joins two places of a plot. With only `from` and `to`, it is open both ways.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Way")]
struct WrittenWay {
    /// The place at one end.
    from: Text,
    /// The place at the other.
    to: Text,
    /// Tokens that must be had, and toggles that must be on.
    #[serde(default)]
    needs: TokenNames,
    /// Toggles that must be off.
    #[serde(default)]
    unless: TokenNames,
    /// A drop or a valve: it can never be taken from `to`.
    #[serde(default)]
    one_way: bool,
    /// Shut until it is opened from its `from` side.
    #[serde(default)]
    shortcut: bool,
    /// A secret door. It may be taken, and is not counted on.
    #[serde(default)]
    hidden: bool,
    /// A hazard or a hard fight. It may be taken, and is not counted on.
    #[serde(default)]
    danger: bool,
    /// No way at all: `to` can be seen from `from`.
    #[serde(default)]
    window: bool,
    /// How long the walk is: `"40+"`, or `"10-30"`.
    steps: Option<Steps>,
}

/// What is in one place of a plot.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "PlotPlace")]
struct WrittenPlace {
    /// The tokens that can be had here. Name a shared key once for each copy.
    #[serde(default)]
    gives: TokenNames,
    /// A machine that must be here. It guards what the place gives.
    machine: Option<Role>,
    /// A horde that must be here.
    horde: Option<Role>,
    /// A bag from which a prize must lie here.
    loot: Option<Id<Loot>>,
}

/// Something that a place of a plot gives, and a way needs.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Token")]
struct WrittenToken {
    /// What it is. Left out, it is a key, a switch or guards.
    is: Option<TokenKind>,
    /// The look of it and its gates.
    lock: Option<Id<LockKind>>,
}

impl From<WrittenPlot> for PlotKind {
    /// Ids follow the list of ways, and not the order of any table's keys, which no digest counts.
    fn from(written: WrittenPlot) -> PlotKind {
        let WrittenPlot { depth, theme, unique, weight, required, ways, mut places, mut tokens } =
            written;
        let mut place_names = Numbering::default();
        let mut token_names = Numbering::default();
        place_names.number("start");
        place_names.number("goal");

        let number_way = |way: WrittenWay| way.numbered(&mut place_names, &mut token_names);
        let ways = ways.into_iter().map(number_way).collect();

        place_names.0.extend(places.keys().cloned());
        let place_of = |name: &String| {
            let WrittenPlace { gives, machine, horde, loot } =
                places.remove(name).unwrap_or_default();
            let gives = token_names.tokens(&gives);
            PlotPlace { name: name.as_str().into(), gives, machine, horde, loot }
        };
        let places = place_names.0.iter().map(place_of).collect();

        token_names.0.extend(tokens.keys().cloned());
        let token_of = |name: &String| {
            let WrittenToken { is, lock } = tokens.remove(name).unwrap_or_default();
            Token { name: name.as_str().into(), is, lock }
        };
        let tokens = token_names.0.iter().map(token_of).collect();
        PlotKind {
            depth,
            theme,
            unique,
            weight,
            required,
            places,
            ways,
            tokens,
            proof: OnceLock::new(),
        }
    }
}

impl WrittenWay {
    fn numbered(self, places: &mut Numbering, tokens: &mut Numbering) -> Way {
        Way {
            from: PlaceId(places.number(&self.from)),
            to: PlaceId(places.number(&self.to)),
            needs: tokens.tokens(&self.needs),
            unless: tokens.tokens(&self.unless),
            one_way: self.one_way,
            // A way that is only ever taken from `from` is none the different for being opened there.
            shortcut: self.shortcut && !self.one_way,
            hidden: self.hidden,
            danger: self.danger,
            window: self.window,
            steps: self.steps,
        }
    }
}

/// Names, in the order that they were first met.
#[derive(Default)]
struct Numbering(IndexSet<String>);

impl Numbering {
    fn number(&mut self, name: &str) -> usize {
        self.0.get_index_of(name).unwrap_or_else(|| self.0.insert_full(name.to_owned()).0)
    }

    fn tokens(&mut self, names: &TokenNames) -> Vec<TokenId> {
        names.0.iter().map(|name| TokenId(self.number(name))).collect()
    }
}

/// One name, or a list of them.
#[derive(Default)]
pub(in crate::content) struct TokenNames(pub(super) Vec<Text>);

impl<'de> Deserialize<'de> for TokenNames {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<TokenNames, D::Error> {
        deserializer.deserialize_any(TokenNamesVisitor).map(TokenNames)
    }
}

struct TokenNamesVisitor;

impl<'de> Visitor<'de> for TokenNamesVisitor {
    type Value = Vec<Text>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the name of a token in quotes, or a list of such names")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Vec<Text>, E> {
        Ok(vec![Text::deserialize(de::value::StrDeserializer::new(name))?])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, names: A) -> Result<Vec<Text>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(names))
    }
}
