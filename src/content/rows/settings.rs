//! The tables that stand once in a pack.

use super::{ItemKind, Ranks, Stealth, Tile, Wanderers};
use crate::content::schema::Keyed;
use crate::content::{Amount, Bounded, Color, Glyph, Id, Light, Number, Percent, Text, Themes};
use crate::grid::Size;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

/// `[pack]`: what the pack is, and how large.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PackSettings {
    /// What players call it.
    pub title: Text,
    /// How many levels deep it goes.
    pub depths: Bounded<1, 255>,
    /// The usual size of a map. Counts in the other tables are for a map of this size.
    pub size: Size,
    /// The smallest map that its rooms and machines fit.
    pub least_size: Size,
    /// The tile that shows where something burns. Without one there is no fire.
    pub flame: Option<Id<Tile>>,
    /// The gas that is left where something has burnt.
    pub smoke: Option<Id<Tile>>,
    /// For how many turns a flame lasts with nothing to burn.
    #[serde(default = "Bounded::<1, 100>::of::<2>")]
    pub flash_turns: Bounded<1, 100>,
    /// The percentage of a cell that gas must fill before it shows or harms.
    #[serde(default = "Bounded::<1, 100>::of::<12>")]
    pub least_gas: Bounded<1, 100>,
    /// The percentage of a cell that gas fills as it is let out. More than that bursts at once into
    /// the nearest cells, up to any door. Without this it all starts in one cell.
    pub thickest_gas: Option<Bounded<100, 100_000>>,
    /// The item that wins the game, once it is carried up the first stairs. Unless a vault holds it, or a
    /// supply is sure to give it, one lies on the last depth.
    pub goal: Option<Id<ItemKind>>,
    /// The `theme` of each row that states none. The default is `common`.
    #[serde(default)]
    pub theme: Themes,
    /// The item in which a `price` is paid.
    pub money: Option<Id<ItemKind>>,
    /// All that the host game can do. Machines, lakes and autogenerators that need more are left
    /// out, and the proof relies on nothing else. The default is everything.
    pub mechanics: Option<Vec<Mechanic>>,
}

impl PackSettings {
    /// The deepest level.
    pub fn last_depth(&self) -> u8 {
        self.depths.0 as u8
    }

    /// Whether the host game has a mechanic.
    pub fn supports(&self, mechanic: Mechanic) -> bool {
        self.mechanics.as_ref().is_none_or(|all| all.contains(&mechanic))
    }
}

/// Something that a host game may or may not be able to do.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Mechanic {
    /// A key opens its lock.
    Keys,
    /// A lever or a plate opens a gate. Any scenario needs this.
    Switches,
    /// A rule waits on a condition, an order or the clock, or is undone.
    Logic,
    /// Secret doors, and all else that is disguised.
    Searching,
    /// Items are thrown at plates and levers.
    Throwing,
    /// A tool is applied, to float or to wade through fire.
    Potions,
    /// Things burn.
    Fire,
    /// Gas drifts.
    Gas,
    /// Deep water can be crossed. Without this it is only an obstacle.
    Swimming,
    /// A pit leads to the depth below.
    Falling,
    /// Tiles and machines do things to whoever sets them off.
    Traps,
    /// Terrain changes over time, or for the worse.
    Shifting,
    /// Of some prizes only one may be taken.
    Choices,
    /// An item is had only by paying for it.
    Prices,
    /// Monsters.
    Creatures,
    /// A solid cell is passed in one direction: a ledge, or a valve.
    OneWays,
    /// Any one of some keys opens any one of some doors, and is spent.
    SharedKeys,
    /// A lever works both ways, and its gates shut again.
    Toggles,
    /// An item opens a way, and is kept.
    Tools,
    /// Stairs lead into branches, need tokens from other levels, or close behind the player.
    Branches,
}

/// `[plan]`: what is settled for a whole run before any map is made. It may be left out.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlanSettings {
    /// The least distance between a level's two stairs, as a percentage of the map's width.
    #[serde(default)]
    pub stairs_apart: Number<0, 50>,
    /// The least nutrition that a run holds by each depth.
    #[serde(default)]
    pub food_floor: Number<0, 1_000_000>,
    /// For each `group` of branches, how many of them a run has: a number, or a range. The default is 1.
    #[serde(default)]
    pub groups: BTreeMap<String, Amount<0, 64>>,
    /// The usual tiles of the stairs that branches bring.
    #[serde(default)]
    pub stairs: super::StairsTiles,
}

/// `[player]`: who walks the dungeon.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlayerSettings {
    /// How the player is drawn.
    pub glyph: Glyph,
    /// The glyph's colour.
    pub color: Color,
    /// The light that the player carries.
    pub light: Option<Light>,
    /// The percentage of that light's reach at which `dark` tiles show.
    #[serde(default = "Bounded::<0, 100>::of::<25>")]
    pub light_in_dark: Bounded<0, 100>,
    /// How many cells away the player can see.
    pub sight: Number<1, 200>,
    /// How many cells away a search finds hidden things.
    #[serde(default = "Number::<1, 30>::fixed::<1>")]
    pub search_radius: Number<1, 30>,
    /// The chance each turn to notice a hidden thing in the next cell.
    #[serde(default)]
    pub notice: Percent,
    /// How much harm the player can take at first.
    #[serde(default = "Bounded::<1, 100_000>::of::<1>")]
    pub health: Bounded<1, 100_000>,
    /// The turns that it takes to heal from nothing to full; 0 for never.
    #[serde(default)]
    pub heals_in: Bounded<0, 100_000>,
    /// The harm of falling one depth.
    #[serde(default)]
    pub fall_harm: Amount<0, 1000>,
    /// How many cells the player can throw or zap.
    #[serde(default = "Bounded::<1, 50>::of::<1>")]
    pub throw_range: Bounded<1, 50>,
    /// The chance to hit something with no defence.
    #[serde(default = "Bounded::<0, 10_000>::of::<100>")]
    pub accuracy: Bounded<0, 10_000>,
    /// The harm of a bare hand.
    #[serde(default = "Amount::<0, 10_000>::fixed::<1>")]
    pub damage: Amount<0, 10_000>,
    /// Strength at first, to set against what weapons and armor ask.
    #[serde(default)]
    pub strength: Bounded<0, 1000>,
    /// How many stacks the pack holds. Keys, tools and treasure come on top of that.
    #[serde(default = "Bounded::<1, 40>::of::<26>")]
    pub capacity: Bounded<1, 40>,
    /// What the player starts with, and how many of each. What can be worn is.
    #[serde(default)]
    #[schemars(with = "Keyed<Id<ItemKind>, Bounded<1, 1000>>")]
    pub kit: BTreeMap<Id<ItemKind>, Bounded<1, 1000>>,
}

/// `[combat]`: the figures of fighting and sneaking. It may be left out.
///
/// A blow lands `100 * accuracy / (100 + defence)` times in a hundred.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CombatSettings {
    /// The percentage that each point of enchantment adds to a weapon's harm and accuracy, and to
    /// the amounts in an item's effects.
    #[serde(default)]
    pub enchantment: Bounded<0, 1000>,
    /// The defence that each point adds to armor.
    #[serde(default)]
    pub enchanted_defence: Bounded<0, 1000>,
    /// The points of enchantment that gear loses for each point of strength that its user lacks.
    #[serde(default)]
    pub too_heavy: Bounded<0, 100>,
    /// The percentage added to a blow against someone asleep, unaware or stunned. It cannot miss.
    #[serde(default)]
    pub sneak: Bounded<0, 1000>,
    /// How many cells away a monster can notice the player.
    #[serde(default = "Bounded::<1, 200>::of::<200>")]
    pub noticed_within: Bounded<1, 200>,
    /// The chance each turn that a sleeper does.
    #[serde(default = "Percent::fixed::<100>")]
    pub sleeper_notices: Percent,
    /// The chance each turn that a waking monster does.
    #[serde(default = "Percent::fixed::<100>")]
    pub watcher_notices: Percent,
    /// For how many turns a hunter keeps on after losing sight of the player.
    #[serde(default)]
    pub pursuit: Bounded<0, 10_000>,
    /// The percentage of its health under which a monster that `flees` does.
    #[serde(default)]
    pub flight_below: Bounded<0, 100>,
    /// The speed of a monster that runs off with something, as a percentage of its own. Under 100,
    /// so that a thief can be caught.
    #[serde(default = "Bounded::<1, 99>::of::<75>")]
    pub laden_speed: Bounded<1, 99>,
    /// The least percentage of its written amounts that gear has, however heavy it is.
    #[serde(default = "Bounded::<0, 100>::of::<10>")]
    pub least_force: Bounded<0, 100>,
    /// From how many cells away a hunter finds its way round obstacles to the player.
    #[serde(default = "Bounded::<1, 200>::of::<30>")]
    pub scent: Bounded<1, 200>,
    /// How near a monster that `keeps_away` lets its foe come.
    #[serde(default = "Bounded::<1, 50>::of::<2>")]
    pub keep_away: Bounded<1, 50>,
    /// How far an ally lets the player go before it follows.
    #[serde(default = "Bounded::<1, 50>::of::<2>")]
    pub follow_beyond: Bounded<1, 50>,
    /// The chance that a step of someone who is `confused` goes astray.
    #[serde(default = "Bounded::<0, 90>::of::<50>")]
    pub stagger_chance: Bounded<0, 90>,
    /// The chance that a monster that `flits` wastes a step.
    #[serde(default = "Bounded::<0, 100>::of::<33>")]
    pub flit_chance: Bounded<0, 100>,
    /// The chance that a monster that `wanders` turns, with nothing in its way.
    #[serde(default = "Bounded::<0, 100>::of::<10>")]
    pub turn_chance: Bounded<0, 100>,
    /// How many cells from its cause a summoned or split monster may appear.
    #[serde(default = "Bounded::<1, 30>::of::<4>")]
    pub summon_radius: Bounded<1, 30>,
    /// What light, rest and armor do to `noticed_within`. Without this they do nothing.
    pub stealth: Option<Stealth>,
    /// Hordes that come during play. Without this none does.
    pub wanderers: Option<Wanderers>,
    /// How allies grow. Without this nothing has ranks.
    pub allies: Option<Ranks>,
}

/// `[hunger]`: nutrition, of which each turn uses one. Without this table nobody eats.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HungerSettings {
    /// The most that the player can hold, and what they start with.
    #[serde(default)]
    pub full: Bounded<0, 1_000_000>,
    /// Under this much, the player is warned.
    #[serde(default)]
    pub hungry: Bounded<0, 1_000_000>,
    /// With none left, the turns between two points of harm. Wounds then do not heal.
    #[serde(default = "Bounded::<1, 1000>::of::<1>")]
    pub starves_every: Bounded<1, 1000>,
}

/// `[score]`: what a run is worth, on top of the `value` of all that is carried. It may be left out.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScoreSettings {
    /// For each depth down to the deepest reached.
    #[serde(default)]
    pub depth: Bounded<0, 1_000_000>,
    /// For each monster that the player kills.
    #[serde(default)]
    pub kill: Bounded<0, 1_000_000>,
    /// For getting out with the goal.
    #[serde(default)]
    pub victory: Bounded<0, 1_000_000>,
}
