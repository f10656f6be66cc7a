//! Tiles: what a cell is made of.

use super::{Cue, Effect, State, TerrainChange};
use crate::content::schema::Keyed;
use crate::content::{Amount, Bounded, Color, Curve, Glyph, Id, Light, Table, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// `[tile.NAME]`: one kind of terrain.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tile {
    /// What players call it. The default is the row's name, with spaces.
    pub name: Option<Text>,
    /// What a player senses there.
    #[serde(default)]
    pub text: Text,
    /// Which of a cell's four layers it lies in.
    #[serde(default)]
    pub layer: Layer,
    /// How it is drawn. Without one, the layer beneath shows.
    pub glyph: Option<Glyph>,
    /// The glyph's colour.
    pub color: Option<Curve<Color>>,
    /// The colour behind the glyph. Without one, that of the layer beneath shows.
    pub back: Option<Curve<Color>>,
    /// By what percentage its shade differs from cell to cell.
    #[serde(default)]
    pub mottle: Bounded<0, 100>,
    /// Whether that shade keeps shifting, as water and flame do.
    #[serde(default)]
    pub shimmers: bool,
    /// The light that it gives.
    pub light: Option<Light>,
    /// How it meets bodies and sight.
    #[serde(default)]
    pub is: Vec<Property>,
    /// The tile that it passes for until it is found. Any plain wall or floor stands for the level's own.
    pub disguise: Option<Id<Tile>>,
    /// The tile that it becomes when it is found.
    pub found: Option<Id<Tile>>,
    /// The tile that it becomes when its key is used on it.
    pub opens_to: Option<Id<Tile>>,
    /// Harm each turn to whoever is in it; healing, if it is negative.
    #[serde(default)]
    pub harm: Bounded<-1000, 1000>,
    /// How it burns, if it does.
    pub burns: Option<Burning>,
    /// For a gas, the percentage that is lost each turn.
    #[serde(default)]
    pub fades: Bounded<0, 100>,
    /// For a gas, a state that it puts creatures in for a few turns at a time.
    pub gives: Option<GasState>,
    /// What it does when something happens to it.
    #[serde(default)]
    #[schemars(with = "Keyed<Cue, Vec<Effect>>")]
    pub on: BTreeMap<Cue, Vec<Effect>>,
    /// All that follows from the fields above.
    #[serde(skip)]
    pub traits: Traits,
}

/// What breathing a gas does.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GasState {
    /// The state.
    pub state: Id<State>,
    /// For how long.
    pub turns: Amount<1, 1000>,
}

/// How a tile burns.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Burning {
    /// The chance each turn that it catches from a fire beside it. Only at 100 can a puzzle count on it.
    pub chance: Bounded<1, 100>,
    /// For how long it burns.
    pub turns: Amount<1, 100>,
    /// What is left. Ground must leave something.
    pub leaves: Option<Id<Tile>>,
    /// Its flame, in place of the pack's.
    pub flame: Option<Id<Tile>>,
}

/// The layers of a cell, lowest first.
#[derive(
    Clone, Copy, Debug, Default, Deserialize, JsonSchema, Serialize, PartialEq, Eq, PartialOrd, Ord,
)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    /// Floors, walls, doors and all else that is built. Every cell has one.
    #[default]
    Ground,
    /// Water, lava, chasms, and the bridges over them.
    Liquid,
    /// What grows or lies on top.
    Surface,
    /// What hangs in the air.
    Gas,
}

impl Layer {
    /// Lowest first.
    pub const ALL: [Layer; 4] = [Layer::Ground, Layer::Liquid, Layer::Surface, Layer::Gas];

    /// Its word in TOML and JSON.
    pub fn word(self) -> &'static str {
        ["ground", "liquid", "surface", "gas"][self as usize]
    }
}

/// A word in a tile's `is` list.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Property {
    /// Bare floor or wall, which later stages may build over.
    Plain,
    /// Stops bodies.
    Solid,
    /// Stops sight and light.
    Opaque,
    /// A door: it opens for whoever walks in.
    Door,
    /// Solid, but an item on it can be taken from beside it.
    Stand,
    /// Stairs.
    Stairs,
    /// Must be swum.
    Deep,
    /// Has no floor.
    Pit,
    /// Lights any gas over it. A fireproof creature takes no harm from it.
    Hot,
    /// No place to tread, though its own rules do no harm: a plate that a machine is wired to.
    Trap,
    /// Swallows light: what is in it shows only from close by, unless a lamp of the level shines there.
    Dark,
}

bitflags::bitflags! {
    /// What the rules need to know of a tile. A cell has the traits of all its layers.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u16 {
        /// Stops bodies.
        const SOLID = 1;
        /// Stops sight and light.
        const OPAQUE = 1 << 1;
        /// Ground that is not plain, and so is not built over.
        const FIXTURE = 1 << 2;
        /// Has a liquid layer.
        const WET = 1 << 3;
        /// Has a surface layer.
        const COVERED = 1 << 4;
        /// A door.
        const DOOR = 1 << 5;
        /// Solid until it is found.
        const SECRET = 1 << 6;
        /// Stairs.
        const STAIRS = 1 << 7;
        /// Must be swum.
        const DEEP = 1 << 8;
        /// A pit, or harmful.
        const HAZARD = 1 << 9;
        /// A trap.
        const TRAP = 1 << 10;
        /// A bridge that can burn.
        const FRAIL = 1 << 11;
        /// Can burn.
        const FUEL = 1 << 12;
        /// A pit, or able to become one.
        const FALLS = 1 << 13;
        /// Harmful gas, or flame. It passes, and so changes no route.
        const FUMES = 1 << 14;
        /// Solid or a hazard, but a search, a fire or its own rules may make a way of it. Locks hold
        /// against that, and no route counts on it.
        const MAY_OPEN = 1 << 15;
    }
}

impl Tile {
    /// Whether its `is` list has the word.
    pub fn is(&self, property: Property) -> bool {
        self.is.contains(&property)
    }

    /// Whether it keeps its cell off the way between the stairs.
    pub(crate) fn blocks(&self) -> bool {
        self.traits.intersects(Traits::UNSAFE)
    }

    fn is_impassable(&self) -> bool {
        self.is(Property::Solid)
            || self.is(Property::Deep)
            || self.is(Property::Pit)
            || self.is_harmful_ground()
    }

    fn is_harmful_ground(&self) -> bool {
        self.harm.0 > 0 && self.layer != Layer::Gas
    }

    /// The tiles that its own rules may lay in its place.
    pub(in crate::content) fn laid_by_its_rules(&self) -> Vec<Id<Tile>> {
        let mut laid = Vec::new();
        let mut effects = Vec::from_iter(self.on.values().flatten());
        while let Some(effect) = effects.pop() {
            if let TerrainChange::Lays { tile, .. } = effect.account().terrain {
                laid.push(tile);
            }
            effects.extend(effect.inner());
        }
        laid
    }

    fn ash(&self) -> Option<Id<Tile>> {
        self.burns.as_ref()?.leaves
    }

    /// Every tile that it may come to be, by its own rules, a search or a fire, one after another.
    fn futures<'a>(&self, tiles: &'a Table<Tile>) -> Vec<&'a Tile> {
        let next =
            |tile: &Tile| tile.laid_by_its_rules().into_iter().chain(tile.found).chain(tile.ash());
        let mut met = BTreeSet::new();
        let mut pending = Vec::from_iter(next(self));
        while let Some(tile) = pending.pop() {
            if met.insert(tile) {
                pending.extend(next(&tiles[tile]));
            }
        }
        met.into_iter().map(|tile| &*tiles[tile]).collect()
    }

    /// The loader refuses a safe tile whose rule lays a trap, so one link of a chain tells all.
    fn is_trap(&self, tiles: &Table<Tile>) -> bool {
        let underfoot = self.on.iter().filter(|(cue, _)| cue.account().is_underfoot);
        self.is(Property::Trap)
            || underfoot.flat_map(|(_, effects)| effects).any(Effect::makes_a_trap)
            || self.laid_by_its_rules().into_iter().any(|tile| tiles[tile].is_impassable())
    }

    /// Whether it bars the way now, and one of its `futures` would do so less.
    fn may_open(&self, futures: &[&Tile]) -> bool {
        let stops_all = |tile: &Tile| tile.is(Property::Solid) || tile.is(Property::Pit);
        let is_milder =
            |tile: &&Tile| !stops_all(tile) && (stops_all(self) || tile.harm.0 < self.harm.0);
        let burns_away = |tile: &Tile| tile.burns.is_some() && tile.ash().is_none();
        (stops_all(self) || self.is_harmful_ground())
            && (futures.iter().any(is_milder)
                || burns_away(self)
                || futures.iter().copied().any(burns_away))
    }

    /// The traits that follow from its fields.
    pub(in crate::content) fn implied(&self, tiles: &Table<Tile>) -> Traits {
        let opens = self.found.is_some_and(|found| !tiles[found].is(Property::Solid));
        let futures = self.futures(tiles);
        let may_be_a_pit =
            self.is(Property::Pit) || futures.iter().any(|tile| tile.is(Property::Pit));
        let ash = self.ash().map(|ash| &*tiles[ash]);
        let burns_to_peril = ash.is_some_and(|ash| ash.is_impassable() || ash.is_trap(tiles));
        let is_gas = self.layer == Layer::Gas;

        let mut traits = Traits::empty();
        traits.set(Traits::SOLID, self.is(Property::Solid));
        traits.set(Traits::OPAQUE, self.is(Property::Opaque));
        traits.set(Traits::FIXTURE, self.layer == Layer::Ground && !self.is(Property::Plain));
        traits.set(Traits::WET, self.layer == Layer::Liquid);
        traits.set(Traits::COVERED, self.layer == Layer::Surface);
        traits.set(Traits::DOOR, self.is(Property::Door));
        traits.set(Traits::SECRET, self.is(Property::Solid) && self.disguise.is_some() && opens);
        traits.set(Traits::STAIRS, self.is(Property::Stairs));
        traits.set(Traits::DEEP, self.is(Property::Deep));
        traits.set(Traits::HAZARD, self.is(Property::Pit) || self.is_harmful_ground());
        traits.set(Traits::TRAP, self.is_trap(tiles) && !self.is_impassable());
        traits.set(Traits::FRAIL, !self.is_impassable() && burns_to_peril);
        traits.set(Traits::FUEL, self.burns.is_some());
        traits.set(Traits::FALLS, may_be_a_pit);
        traits.set(Traits::FUMES, is_gas && (self.harm.0 > 0 || self.gives.is_some()));
        traits.set(Traits::MAY_OPEN, self.may_open(&futures));
        traits
    }
}

impl Traits {
    /// What makes a cell unfit to stand on.
    pub const NO_FOOTING: Traits =
        Traits::SOLID.union(Traits::DEEP).union(Traits::HAZARD).union(Traits::TRAP);

    /// What stops even someone who swims and steps on traps. Stairs end any path.
    pub(crate) const BARRIER: Traits = Traits::SOLID.union(Traits::HAZARD).union(Traits::STAIRS);

    /// What a way leads through, and so nothing may be put in front of.
    pub(crate) const THRESHOLD: Traits =
        Traits::DOOR.union(Traits::SECRET).union(Traits::STAIRS).union(Traits::FRAIL);
    /// What a missile cannot pass.
    pub(crate) const STOPS_MISSILES: Traits =
        Traits::SOLID.union(Traits::DOOR).union(Traits::STAIRS);
    /// What keeps a cell off the way between the stairs.
    pub const UNSAFE: Traits = Traits::NO_FOOTING.union(Traits::FRAIL).union(Traits::STAIRS);
}
