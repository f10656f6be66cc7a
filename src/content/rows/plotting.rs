//! What a scenario builds the ways of a written plot from, and how it fits one to the terrain.

use super::{LockKind, Role, Scenario, Tile};
use crate::content::{Id, Number, Percent, Tables};
use schemars::JsonSchema;
use serde::Deserialize;

/// The forms that the ways and tokens of a written plot take.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WayForms {
    /// The lock of a shortcut: its `gate`, with its `switch` on the far side. The default is the
    /// `bulkhead`, or else one of `locks`.
    pub shortcut: Option<Id<LockKind>>,
    /// The locks of toggles, whose `switch` turns to `thrown` and back. The default is `locks`.
    pub toggles: Vec<Id<LockKind>>,
    /// The locks of shared keys. The default is `locks`.
    pub shared_keys: Vec<Id<LockKind>>,
    /// The locks of tools: the `key` is the tool, and the `door` is what it crosses. The default is
    /// `locks`.
    pub tools: Vec<Id<LockKind>>,
    /// The solid tile of a one-way. The default is the `gate` of the first of `locks`.
    pub ledge: Option<Id<Tile>>,
    /// The solid tile at each end of where one tunnel passes under another. The default is the `ledge`.
    pub crossing: Option<Id<Tile>>,
    /// What is strewn in a way with `danger`, if a plain way leads round it.
    pub hazard: Option<Id<Tile>>,
    /// The hordes that wait in a way with `danger`. The default is any.
    pub fight: Option<Role>,
}

/// How a written plot is fitted. Lengths are in straight steps.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Fitting {
    /// How many plots are drawn for a level, until one fits.
    pub draws: Number<1, 50>,
    /// How long the search for one goes on: the ways that it may bind, for each way of the plot.
    pub effort: Number<1, 200>,
    /// The longest tunnel that is dug.
    pub longest_tunnel: Number<0, 30>,
    /// In caves, the chance that a bite is taken out of each cell of a tunnel's sides.
    pub roughness: Percent,
    /// The fewest steps that a shortcut, a bulkhead or any other shut way saves over all other ways.
    pub least_saving: Number<0, 100>,
    /// The shortest walk that leaves a place and comes back to it by another way.
    pub shortest_arc: Number<0, 1000>,
    /// The longest such walk.
    pub longest_arc: Number<0, 1000>,
    /// The longest stretch of the walk in a place that it has been in before.
    pub retrodden: Number<0, 1000>,
    /// The longest walk from the place of a token to its gate.
    pub way_back: Number<0, 1000>,
    /// The walk passes within this many cells of the floor before its first gate, and before each
    /// window.
    pub in_sight: Number<0, 100>,
    /// The longest walk from a window to the stairs or the way that it shows.
    pub in_view: Number<0, 1000>,
    /// What a place holds lies within this many cells of where the walk leaves it.
    pub opener_within: Number<1, 100>,
    /// As does its machine, if one fits there.
    pub machine_within: Number<1, 100>,
    /// The fewest cells in a place that holds anything.
    pub place_area: Number<1, 1000>,
    /// The fewest in one that holds a machine.
    pub machine_area: Number<1, 1000>,
    /// The most cells of a shore that the walls between places may leave to swimmers.
    pub most_cut_off: Number<0, 1000>,
    /// The most cells of lake that are made fordable, so that no larger shore is.
    pub longest_ford: Number<0, 1000>,
}

#[expect(clippy::derivable_impls, reason = "a derived default would have the least of each number")]
impl Default for Fitting {
    fn default() -> Fitting {
        Fitting {
            draws: Number::fixed::<3>(),
            effort: Number::fixed::<4>(),
            longest_tunnel: Number::fixed::<12>(),
            roughness: Number::fixed::<55>(),
            least_saving: Number::fixed::<10>(),
            shortest_arc: Number::fixed::<20>(),
            longest_arc: Number::fixed::<80>(),
            retrodden: Number::fixed::<16>(),
            way_back: Number::fixed::<28>(),
            in_sight: Number::fixed::<4>(),
            in_view: Number::fixed::<12>(),
            opener_within: Number::fixed::<6>(),
            machine_within: Number::fixed::<13>(),
            place_area: Number::fixed::<14>(),
            machine_area: Number::fixed::<45>(),
            most_cut_off: Number::fixed::<24>(),
            longest_ford: Number::fixed::<12>(),
        }
    }
}

impl Scenario {
    /// The tile of a one-way.
    pub(crate) fn ledge(&self, tables: &Tables) -> Id<Tile> {
        self.ways.ledge.unwrap_or(tables[self.locks[0]].gate)
    }

    /// The tile where one tunnel passes under another.
    pub(crate) fn crossing(&self, tables: &Tables) -> Id<Tile> {
        self.ways.crossing.unwrap_or(self.ledge(tables))
    }
}
