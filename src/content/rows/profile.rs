//! Profiles: the parameters of every stage.

use super::{Automaton, Bsp, Growth, Length, Links, Role, Room, Scenario, Tile, usual_weight};
use super::{MachineKind, Part, Rule, Symmetry};
use crate::content::{Amount, Color, Curve, Depths, Id, Number, Percent, Themes, Weight, Weights};
use crate::content::{Drawing, Shuffle};
use crate::grid::Size;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// `[profile.NAME]`: one way to build a level. A stage whose table is left out does not run.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// Where it occurs.
    #[serde(default)]
    pub depth: Depths,
    /// Its share among the profiles there.
    #[serde(default = "usual_weight")]
    pub weight: Weight,
    /// Whether a run has it once at most.
    #[serde(default)]
    pub unique: bool,
    /// Whether its depths draw only such profiles; or, if it is `unique`, whether one level of its
    /// depths is sure to have it.
    #[serde(default)]
    pub required: bool,
    /// It draws only the lakes, autogenerators, furnishings, hordes, machines and plots that have one
    /// of these words in their `theme`. The default is `["common"]`.
    #[serde(default)]
    pub themes: Themes,
    /// The size of its maps, in place of the pack's. Under the pack's `least_size`, they get no machine
    /// of a quota.
    pub size: Option<Size>,
    /// The light that lies everywhere; `#808080` shows tiles in their own colours.
    pub ambient: Curve<Color>,
    /// How many cells away the player makes out a cell that no light falls on. The default is as far
    /// as they can see.
    pub gloom: Option<Number<1, 200>>,
    /// What it is built of.
    pub tiles: Materials,
    /// The whole level, drawn. The profile then has no layout, and the size of the drawing.
    pub(crate) map: Option<Drawing>,
    /// The parts of that drawing, as a machine has them.
    #[serde(default)]
    pub(crate) parts: IndexMap<String, Part>,
    /// Its rules.
    #[serde(default)]
    pub(crate) rules: IndexMap<String, Rule>,
    /// Its marks that change places.
    #[serde(default)]
    pub(crate) shuffle: Vec<Shuffle>,
    /// The machine that those four are moved into, as `NAME_map`. The loader writes this.
    pub drawing: Option<Id<MachineKind>>,
    /// In place of a `map`, a level that was exported for Tiled or as JSON: its path, from the folder
    /// of this file.
    pub file: Option<String>,
    /// The level of that file, as JSON. The loader writes this.
    pub(crate) stored: Option<String>,
    /// The stages that follow a `map` or a `file`. Loot is always placed.
    #[serde(default)]
    pub stages: Vec<LaterStage>,
    /// Which of the next three lays out its rooms.
    #[serde(default)]
    pub layout: Layout,
    /// Rooms, added one against another.
    pub accretion: Option<Accretion>,
    /// Rooms in the leaves of a split map.
    pub bsp: Option<Bsp>,
    /// Rooms that grow to fill an outline.
    pub growth: Option<Growth>,
    /// How the rooms of those last two are joined.
    pub links: Option<Links>,
    /// Whether that layout is mirrored.
    pub symmetry: Option<Symmetry>,
    /// The chance that a room draws a furnishing.
    #[serde(default)]
    pub furnished: Percent,
    /// What the rock round the level becomes, once it is built.
    pub outside: Option<Outside>,
    /// Zones, gates and openers.
    pub scenario: Option<Scenario>,
    /// Openings that shorten long walks.
    pub loops: Option<Loops>,
    /// What stands in the openings.
    pub doors: Option<Doors>,
    /// Where lakes go.
    pub lakes: Option<Lakes>,
    /// Where bridges go.
    pub bridges: Option<Bridges>,
    /// Where stairs go.
    #[serde(default)]
    pub stairs: Stairs,
    /// How machines find their sites. Left out, it has its defaults.
    #[serde(default)]
    pub machines: Siting,
    /// Where loot goes.
    #[serde(default)]
    pub lottery: Lottery,
    /// How many monsters there are.
    pub monsters: Option<Population>,
}

impl Profile {
    /// Whether its levels are all one drawing or file.
    pub(crate) fn is_whole_level(&self) -> bool {
        self.drawing.is_some() || self.file.is_some()
    }

    /// Whether a stage is not left out for being none of its `stages`.
    pub(crate) fn runs(&self, stage: LaterStage) -> bool {
        !self.is_whole_level() || self.stages.contains(&stage)
    }

    /// Whether its levels can be counted on to hold a machine or a plot of some themes.
    pub(crate) fn suits(&self, theme: &Themes) -> bool {
        theme.meets(&self.themes) && !self.is_whole_level()
    }

    /// The tables of its layout; none if one is missing.
    pub(crate) fn layout_settings(&self) -> Option<LayoutSettings<'_>> {
        let links = self.links.as_ref();
        Some(match self.layout {
            Layout::Accretion => LayoutSettings::Accretion(self.accretion.as_ref()?),
            Layout::Bsp => LayoutSettings::Bsp(self.bsp.as_ref()?, links?),
            Layout::Growth => LayoutSettings::Growth(self.growth.as_ref()?, links?),
        })
    }

    /// Its secret doors, if it has any.
    pub(crate) fn secret_doors(&self) -> Option<&SecretDoors> {
        self.doors.as_ref()?.secret.as_ref()
    }

    /// The role of the machines that may guard its scenario's keys.
    pub(crate) fn key_guards(&self) -> Option<&Role> {
        self.scenario.as_ref()?.hand_to.as_ref()
    }

    /// The role of the hordes that wait in the dangerous ways of its plots.
    pub(crate) fn fights(&self) -> Option<&Role> {
        self.scenario.as_ref()?.ways.fight.as_ref()
    }

    /// Whether a gate is to stand before its down stairs.
    pub(crate) fn wants_exit_switch(&self) -> bool {
        self.scenario.as_ref().is_some_and(|scenario| scenario.exit_switch)
    }
}

/// A stage that may follow a level that is drawn, or read from a file.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum LaterStage {
    /// Lakes and bridges, on open floor.
    Lakes,
    /// Growth, traps and other local features.
    Autogenerators,
    /// A plot, with its gates and openers.
    Scenario,
    /// The machines that autogenerators ask for.
    Machines,
    /// Hordes.
    Monsters,
}

/// An algorithm that lays out rooms.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, Serialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    /// Rooms added one against another.
    #[default]
    Accretion,
    /// Rooms in the leaves of a split map, with corridors.
    Bsp,
    /// Rooms that grow to fill an outline.
    Growth,
}

impl Layout {
    /// The tables that a profile needs for it, in words.
    pub(crate) fn tables(self) -> &'static str {
        match self {
            Layout::Accretion => "an `accretion` table",
            Layout::Bsp => "`bsp` and `links` tables",
            Layout::Growth => "`growth` and `links` tables",
        }
    }
}

/// A profile's layout, with the tables that it reads.
pub(crate) enum LayoutSettings<'a> {
    Accretion(&'a Accretion),
    Bsp(&'a Bsp, &'a Links),
    Growth(&'a Growth, &'a Links),
}

/// The tiles that a profile builds with.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Materials {
    /// Plain and solid.
    pub wall: Id<Tile>,
    /// What machines harden their walls to.
    pub hard_wall: Option<Id<Tile>>,
    /// Plain and safe.
    pub floor: Id<Tile>,
    /// Solid, but see-through. Without it there are no windows.
    pub window: Option<Id<Tile>>,
    /// The stairs up.
    pub up: Id<Tile>,
    /// The stairs down.
    pub down: Id<Tile>,
}

/// What lies round a level, such as space round a hull.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Outside {
    /// A wall that wraps the level's own.
    pub shell: Id<Tile>,
    /// All that is beyond. It is solid, and may be seen through.
    pub tile: Id<Tile>,
    /// The chance of a window through wall and shell, in each cell where one could be.
    #[serde(default)]
    pub portholes: Percent,
}

/// The accretion layout.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Accretion {
    /// How many rooms are drawn and slid over the level.
    pub tries: Number<0, 1000>,
    /// The first room, by weight.
    pub first: Weights<Room>,
    /// The other rooms, by weight.
    pub rooms: Weights<Room>,
    /// The hallways that rooms trail.
    pub hallways: Option<Hallways>,
    /// On a large map, how far rooms may reach into the next district, so that no seam shows.
    #[serde(default = "Number::<0, 20>::fixed::<4>")]
    pub overlap: Number<0, 20>,
}

/// The hallway that a room may trail.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hallways {
    /// The chance that a room has one.
    pub chance: Percent,
    /// Its length if it runs east or west.
    pub across: Length,
    /// Its length if it runs north or south.
    pub down: Length,
    /// The chance that its doorway is in a side wall.
    #[serde(default)]
    pub turn: Percent,
    /// How many of the last tries go without one, to fill the gaps.
    #[serde(default)]
    pub spare_tries: Number<0, 1000>,
}

/// The loops stage.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Loops {
    /// A wall is opened if its two sides are more straight steps apart than this.
    pub apart: Number<2, 200>,
    /// Once a cell of wall is tried, so many more on either side of it are not.
    #[serde(default = "Number::<0, 20>::fixed::<3>")]
    pub stretch: Number<0, 20>,
}

/// Doors and secret doors.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Doors {
    /// The door.
    pub tile: Id<Tile>,
    /// The chance that an opening has one.
    pub chance: Percent,
    /// What some of them become.
    pub secret: Option<SecretDoors>,
}

/// Secret doors.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SecretDoors {
    /// The secret door.
    pub tile: Id<Tile>,
    /// The chance that a door becomes one, unless the way between the stairs needs it.
    pub chance: Percent,
}

/// The lakes stage.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Lakes {
    /// How many blobs are drawn, each on a smaller grid than the last.
    pub blobs: Number<0, 50>,
    /// The first grid.
    pub largest: Size,
    /// The last grid.
    pub smallest: Size,
    /// What makes the blobs.
    pub automaton: Automaton,
    /// How many places are tried for each.
    pub tries: Number<1, 200>,
    /// Lakes with no more cells than this between them share a liquid.
    #[serde(default)]
    pub share_within: Number<0, 20>,
    /// How many cells lakes keep from the planned spots of the stairs.
    #[serde(default = "Number::<1, 20>::fixed::<1>")]
    pub stair_shore: Number<1, 20>,
}

/// The bridges stage.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bridges {
    /// How many crossings are looked at.
    pub tries: Number<0, 200>,
    /// The fewest cells in a bridge.
    pub shortest: Number<1, 100>,
    /// The most cells in a bridge.
    pub longest: Number<1, 100>,
    /// How many times longer the walk round must be.
    pub detour: Amount<1, 20>,
}

/// The stairs stage.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stairs {
    /// The longest passage that is dug to bring stairs to their planned spot.
    pub passage: Number<0, 30>,
}

/// How machines find and prepare their sites.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Siting {
    /// No more ground than this counts as a dead end, and so as a room.
    pub largest_dead_end: Number<1, 2000>,
    /// A machine that will `enlarge` its room takes one this many times smaller than its least `size`.
    pub enlargement: Number<1, 20>,
    /// With its lakes and obstacles, a room may be this many times its machine's greatest `size`.
    pub enclosure: Number<1, 20>,
    /// How many times a planned machine looks for a dead end, before it may dig a room.
    pub dig_after: Number<0, 10>,
    /// The height of a dug room, as a percentage of its width.
    pub dug_height: Amount<10, 200>,
    /// Of this many places for a dug room, it takes the one that buries the least floor.
    pub dig_choices: Number<1, 20>,
    /// How many layers of jutting wall `round_out` takes away.
    pub rounding: Number<0, 20>,
    /// A wall juts if the room is on this many of its eight sides.
    pub jutting: Number<1, 8>,
    /// The least part of a site that must be floor after a `rebuild`.
    pub rebuilt_floor: Percent,
    /// A part that is `near` or `far_from` another may miss the best cell by this many.
    pub blur: Number<0, 20>,
    /// A machine that is among the last this many built is drawn with a weight of 1.
    pub recent: Number<0, 50>,
    /// On a large map, how far a machine may reach into the next district.
    pub overlap: Number<0, 20>,
}

impl Default for Siting {
    fn default() -> Siting {
        Siting {
            largest_dead_end: Number::fixed::<250>(),
            enlargement: Number::fixed::<3>(),
            enclosure: Number::fixed::<2>(),
            dig_after: Number::fixed::<2>(),
            dug_height: Amount::between::<55, 85>(),
            dig_choices: Number::fixed::<3>(),
            rounding: Number::fixed::<4>(),
            jutting: Number::fixed::<5>(),
            rebuilt_floor: Number::fixed::<40>(),
            blur: Number::fixed::<2>(),
            recent: Number::fixed::<3>(),
            overlap: Number::fixed::<3>(),
        }
    }
}

/// The tickets that decide where loot lies.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Lottery {
    /// The tickets of any cell.
    pub cell: Number<1, 100_000>,
    /// More for each door between it and the up stairs.
    pub door: Number<0, 100_000>,
    /// More for each secret door.
    pub secret_door: Number<0, 100_000>,
    /// How far round an item tickets are taken away.
    pub nearby: Number<0, 30>,
    /// The percentage of their tickets that those cells keep.
    pub keep: Percent,
}

/// Any cell is as likely as the next, but for those near other loot.
impl Default for Lottery {
    fn default() -> Lottery {
        Lottery {
            cell: Number::fixed::<1>(),
            door: Number::fixed::<0>(),
            secret_door: Number::fixed::<0>(),
            nearby: Number::fixed::<5>(),
            keep: Number::fixed::<10>(),
        }
    }
}

/// The monsters stage.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Population {
    /// How many hordes.
    pub hordes: Amount<0, 200>,
    /// One more for each success in a row of this chance.
    #[serde(default)]
    pub more: Number<0, 95>,
    /// The chance that a horde comes from a deeper level.
    #[serde(default)]
    pub out_of_depth: Percent,
    /// How much deeper.
    #[serde(default = "Amount::<0, 255>::fixed::<1>")]
    pub deeper: Amount<0, 255>,
    /// The chance that a horde carries a mutation.
    #[serde(default)]
    pub mutated: Percent,
    /// How many cells from their leader the others may stand.
    #[serde(default = "Number::<1, 20>::fixed::<2>")]
    pub huddle: Number<1, 20>,
}
