//! Machines: groups of parts, which are drawn, or fitted to the terrain as it is found.

use super::{
    CellEffect, Effect, ItemKind, Loot, MonsterKind, Place, Profile, Rule, RuleName, Spread, Tile,
    When, usual_weight, yes,
};
use crate::content::{
    Amount, Bounded, Depths, Drawing, Figures, Id, Legend, Mark, Number, Percent, Shuffle, Text,
    Themes, Weight,
};
use crate::grid::Turn;
use crate::rng::Rng;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// `[machine.NAME]`: parts and rules, which are drawn, or fitted to the terrain as it is found.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MachineKind {
    /// What it may be drawn as: one word, or several with spaces between. A quota, an autogenerator,
    /// a scenario or another machine must ask for each.
    pub role: Text,
    /// Where it occurs.
    #[serde(default)]
    pub depth: Depths,
    /// The profiles that list one of these words draw it. The default is the pack's `theme`.
    #[serde(default)]
    pub theme: Themes,
    /// Whether a run has it once at most.
    #[serde(default)]
    pub unique: bool,
    /// Whether it is in the plan of each level of its depths; or, if it is `unique`, of one of them.
    /// Nothing then has to ask for its role.
    #[serde(default)]
    pub required: bool,
    /// Its share among the machines of a role there.
    #[serde(default = "usual_weight")]
    pub weight: Weight,
    /// Its drawing. It then needs no `site`, `size` or `prepare`.
    pub map: Option<Drawing>,
    /// Marks of the drawing that change places: `"abc"` one by one, or `"Aa/Bb"` in groups.
    #[serde(default)]
    pub shuffle: Vec<Shuffle>,
    /// Whether the drawing may be turned.
    #[serde(default = "yes")]
    pub turn: bool,
    /// Whether the drawing may have its left and right exchanged.
    #[serde(default = "yes")]
    pub mirror: bool,
    /// The kind of site that it needs, unless it is drawn.
    #[serde(default)]
    #[schemars(!default)]
    pub site: SiteKind,
    /// The number of floor cells in that site.
    #[serde(default = "Amount::<1, 2000>::fixed::<1>")]
    #[schemars(!default)]
    pub size: Amount<1, 2000>,
    /// What is done to the site first, in order.
    #[serde(default)]
    pub prepare: Vec<Preparation>,
    /// What `harden` makes of the walls, in place of the profile's hard wall. In a drawing, what `#` is.
    pub walls: Option<Id<Tile>>,
    /// A profile whose layout is run inside the site, once it is razed.
    pub rebuild: Option<Id<Profile>>,
    /// The door machine that guards its entrance.
    pub door: Option<Role>,
    /// A name for the item that it adopts from another machine.
    pub receives: Option<Text>,
    /// Its parts, placed in the order written.
    #[serde(default)]
    pub parts: IndexMap<String, Part>,
    /// Its rules.
    #[serde(default)]
    pub rules: IndexMap<String, Rule>,
    /// What the marks of its drawing may be.
    #[serde(skip)]
    pub(crate) legend: Legend,
    #[serde(skip)]
    pub(crate) figures: Figures,
    /// The profile whose whole level it is.
    #[serde(skip)]
    pub(crate) level_of: Option<Id<Profile>>,
}

impl MachineKind {
    /// The most parts, rules or shuffled marks that one may have.
    pub(crate) const MOST_PARTS: usize = 64;

    /// Whether it has more than [`MachineKind::MOST_PARTS`] of anything.
    pub(crate) fn is_past_limits(&self) -> bool {
        let shuffled = self.shuffle.iter().flat_map(Shuffle::marks).count();
        self.parts.len().max(self.rules.len()).max(shuffled) > MachineKind::MOST_PARTS
    }

    /// The ways in which its drawing may lie.
    pub(crate) fn turns(&self) -> impl Iterator<Item = Turn> + Clone {
        Turn::all().filter(|it| (self.turn || it.quarters == 0) && (self.mirror || !it.is_mirrored))
    }

    /// Whether a door machine or one of its own parts stands in its entrance, which must then be the
    /// only way in.
    pub(crate) fn guards_entrance(&self) -> bool {
        self.door.is_some() || self.parts.values().any(|part| part.at == Some(Place::ENTRANCE))
    }

    /// The roles of the machines that it sends for.
    pub(crate) fn calls(&self) -> impl Iterator<Item = &Role> + Clone {
        self.door.iter().chain(self.parts.values().filter_map(|part| part.hand_to.as_ref()))
    }

    /// Whether it holds loot, and so must be in the plan.
    pub(crate) fn has_prizes(&self) -> bool {
        self.parts.values().any(|part| part.loot.is_some())
    }

    /// Whether one of its parts is this item.
    pub(crate) fn makes(&self, item: Id<ItemKind>) -> bool {
        self.parts.values().any(|part| part.item == Some(item))
    }

    /// Whether one of its rules waits for something to happen at a place.
    pub(crate) fn listens_at(&self, place: Place) -> bool {
        self.rules.values().any(|rule| rule.when.cue().is_some_and(|(_, own)| own == place))
    }

    /// The rules that wake the monsters of a place.
    pub(crate) fn rules_that_wake(&self, place: Place) -> impl Iterator<Item = RuleName> {
        let wake = Effect::OnCells(CellEffect::Wake(place));
        let rules = self.rules.values().enumerate();
        rules.filter(move |(_, rule)| rule.then.contains(&wake)).map(|(nth, _)| RuleName(nth))
    }

    /// Whether a rule waits on the clock, itself or through earlier rules.
    pub(crate) fn goes_by_the_clock(&self, name: RuleName) -> bool {
        let when = &self.rules[name.0].when;
        if let When::After { rule, .. } = *when {
            return rule.0 < name.0 && self.goes_by_the_clock(rule);
        }
        matches!(when, When::Every(_))
    }

    /// Whether it can be built with no other machine to send for it.
    pub(crate) fn stands_alone(&self) -> bool {
        self.site != SiteKind::Door && self.receives.is_none() && self.level_of.is_none()
    }
}

/// Asks for any machine or horde of a role, by weight.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Role {
    /// The role.
    pub role: Text,
}

/// Where a machine is built.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, Serialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum SiteKind {
    /// All that lies behind one chokepoint, its entrance.
    #[default]
    Room,
    /// The entrance of a room machine, and the floor before it.
    Door,
    /// Open floor, grown outward from any cell.
    Area,
}

/// One thing done to a site before its parts go in.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Preparation {
    /// Takes away growth, doors, traps and statues.
    Clear,
    /// Takes away liquid.
    Drain,
    /// Takes away pillars and jutting walls. Rooms only.
    RoundOut,
    /// Digs into the rock until the site is large enough, so a smaller one will do. Rooms only.
    Enlarge,
    /// Builds walls where the site lies open to a lake. Rooms only.
    WallIn,
    /// Makes the walls of a stone that nothing else is built in. Rooms only.
    Harden,
}

/// One part of a machine: what it is, where it goes, and how many. With nothing in it, it only
/// names cells for rules.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Part {
    /// A tile for each of its cells.
    pub tile: Option<Id<Tile>>,
    /// In place of that, in a drawing: `#`, `.` or `+`, for the profile's wall, floor or door.
    #[serde(rename = "as")]
    pub material: Option<Mark>,
    /// A spread, poured from each within the site.
    pub spread: Option<Id<Spread>>,
    /// A prop for each: a key or a tool, which is not loot.
    pub item: Option<Id<ItemKind>>,
    /// A prize for each, drawn in the plan.
    pub loot: Option<Id<Loot>>,
    /// What must be paid for each of those prizes, in the pack's `money`.
    pub price: Option<Amount<1, 1_000_000>>,
    /// The item that the machine `receives`.
    pub holds: Option<Text>,
    /// A monster for each. It carries any item of the same part.
    pub monster: Option<Id<MonsterKind>>,
    /// In place of that, the monsters of one horde of this role, drawn by depth: its leader first.
    pub horde: Option<Role>,
    /// Whether the monster is a prisoner, and becomes an ally when it is freed.
    #[serde(default)]
    pub captive: bool,
    /// Whether the monster lies hidden until it is woken.
    #[serde(default)]
    pub dormant: bool,

    /// Gives the item to another machine to guard. The part then has no cell.
    pub hand_to: Option<Role>,
    /// The part whose item unlocks this one.
    pub opens_with: Option<Place>,
    /// Lifting one prize shuts the others under this tile, until it is put back.
    pub choose_one: Option<Id<Tile>>,
    /// A part that cannot be reached until this one opens. The proof holds the machine to that.
    pub locks: Option<Place>,

    /// On the cells of the drawing that have this mark, as far as earlier parts have left them.
    pub mark: Option<Mark>,
    /// On the cells of an earlier part, or the entrance.
    pub at: Option<Place>,
    /// On the cells that touch an earlier part.
    pub around: Option<Place>,
    /// On a path from one place to another.
    pub between: Option<[Place; 2]>,
    /// Whether that path wanders.
    #[serde(default)]
    pub winding: bool,
    /// On all that earlier parts have left.
    #[serde(default)]
    pub fill: bool,
    /// Floor, or the wall round it.
    #[serde(default)]
    pub on: Mount,
    /// Whether it goes outside the site, anywhere on the level.
    #[serde(default)]
    pub anywhere: bool,
    /// Near this.
    pub near: Option<Place>,
    /// Far from this.
    pub far_from: Option<Place>,
    /// In view of this.
    pub in_view_of: Option<Place>,
    /// Whether it may go in a corridor.
    #[serde(default = "yes")]
    pub corridors: bool,
    /// How many cells of free floor it needs on every side.
    #[serde(default)]
    pub clearance: Bounded<0, 5>,
    /// Whether it may cut off floor within the site. Otherwise a way is always left.
    #[serde(default)]
    pub seals: bool,

    /// How many. The default is one; or with a `mark`, all.
    #[serde(rename = "count")]
    pub(crate) written_count: Option<Amount<0, 200>>,
    /// That, or its default.
    #[serde(skip)]
    pub count: Amount<0, 200>,
    /// With a `mark`, the chance that it takes each cell.
    pub chance: Option<Percent>,
    /// The fewest that will do. The default is the least that `count` can be.
    pub least: Option<Bounded<0, 200>>,
    /// The fewest steps between any two; for a `fill`, from the entrance and earlier parts.
    #[serde(default)]
    pub spacing: Bounded<0, 50>,
    /// Of the parts that share this word, one is built.
    pub either: Option<Text>,
    /// Whether it is a key or the machine's gift, of which there is one.
    #[serde(skip)]
    pub(crate) is_single: bool,
}

impl Part {
    /// Whether it puts an item on its cells.
    pub(crate) fn has_goods(&self) -> bool {
        self.item.is_some() || self.loot.is_some() || self.holds.is_some()
    }

    /// Whether it must have a cell for each of some items, whatever other parts take.
    pub(crate) fn is_owed_cells(&self) -> bool {
        self.is_single || self.loot.is_some()
    }

    /// Whether it takes every cell of its mark that is left.
    pub(crate) fn takes_all_marked(&self) -> bool {
        self.written_count.is_none()
            && self.chance.is_none()
            && self.spacing.0 == 0
            && !self.is_owed_cells()
    }

    /// Whether it is laid over all the floor that is left, which later parts may then still take.
    pub(crate) fn covers_floor(&self) -> bool {
        self.fill || self.mark == Some(Mark::FLOOR) && self.takes_all_marked()
    }

    /// Its count if none is written, when so many cells of its mark are left.
    pub(crate) fn usual_count(&self, left: i32) -> i32 {
        if self.is_single { 1 } else { left }
    }

    /// How many of some cells its `chance` leaves it.
    pub(crate) fn thin_by_chance(&self, cells: usize, depth: u8, rng: &mut Rng) -> usize {
        let Some(chance) = &self.chance else { return cells };
        (0..cells).filter(|_| rng.chance(chance.at(depth))).count()
    }

    /// How many prizes the plan draws for it.
    pub(crate) fn roll_prizes(&self, depth: u8, rng: &mut Rng) -> i32 {
        self.thin_by_chance(self.count.roll(depth, rng) as usize, depth, rng) as i32
    }

    /// The fewest separate cells that will do.
    pub(crate) fn fewest(&self) -> i32 {
        self.least.map_or(self.count.least(), |least| least.0)
    }

    /// Whether it puts monsters on its cells.
    pub(crate) fn has_creatures(&self) -> bool {
        self.monster.is_some() || self.horde.is_some()
    }
}

/// What a part is set in.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, Serialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Mount {
    /// Safe ground.
    #[default]
    Floor,
    /// A wall that faces it.
    Wall,
}

/// `[quota.NAME]`: machines that the plan gives a run, prizes and all.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Quota {
    /// Which machines.
    pub machine: Role,
    /// How many are due by each depth, in hundredths. What a run lacks of that is its chance of
    /// another, so at 100 short it is certain.
    pub due: Number<0, 100_000>,
    /// Whether a larger map gets more.
    #[serde(default = "yes")]
    pub scales: bool,
}
