//! What a way down is like: how long, how roundabout, and how much of an errand.

use super::Walk;
use super::deeds::{Deed, Workings};
use super::search::Bulkhead;
use crate::content::Cue;
use crate::grid::Pos;
use crate::level::{Level, WireId};
use std::collections::BTreeSet;

/// A gate is met by a walk that comes within this many cells of it.
const MEETING_DISTANCE: i32 = 5;

/// The measures of one way down. A gate here is one of the plot's that hangs on a token, and not a
/// shortcut or a bulkhead, whose winch is part of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measures {
    /// Its length.
    pub steps: u32,
    /// Its length with every gate open.
    pub direct_steps: u32,
    /// How many of its steps are in a sector that it had already left.
    pub retrodden_steps: u32,
    /// Whether it meets its first gate before any opener of that gate; none if it has no gate.
    pub is_lock_met_first: Option<bool>,
    /// The steps to that gate from its last opener.
    pub way_back: Option<u32>,
    /// How many openers of gates it uses.
    pub openers: u32,
    /// How many of those no machine or fight guards.
    pub bare_openers: u32,
}

/// One of the [`Measures`], as a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Measure {
    /// The length of the way.
    Steps,
    /// That, over the length with every gate open.
    Detour,
    /// The percentage of its steps that are in a sector that it had already left.
    Retrodden,
    /// 100 if it meets its first gate before that gate's opener, or else 0.
    LockMetFirst,
    /// The steps from that opener to the gate.
    WayBack,
    /// The percentage of its openers that no machine or fight guards.
    Bare,
}

impl Measure {
    /// Every measure.
    pub const ALL: &[Measure] = <Measure as strum::VariantArray>::VARIANTS;

    /// Its word on the command line.
    pub fn name(self) -> &'static str {
        self.column().trim_end_matches("_%")
    }

    /// The name of its column of figures.
    pub fn column(self) -> &'static str {
        match self {
            Measure::Steps => "steps",
            Measure::Detour => "detour",
            Measure::Retrodden => "retrodden_%",
            Measure::LockMetFirst => "lock_met_first_%",
            Measure::WayBack => "way_back",
            Measure::Bare => "bare_%",
        }
    }

    /// Whether a level is the better for more of it.
    pub fn is_virtue(self) -> bool {
        self == Measure::LockMetFirst
    }

    /// Its figure for one way down; none if that has nothing to measure.
    pub fn of(self, measures: &Measures) -> Option<f64> {
        self.mean([measures])
    }

    /// Its figure for several. `Bare` is of all their openers, and the rest are means over levels.
    pub fn mean<'a>(self, all: impl IntoIterator<Item = &'a Measures>) -> Option<f64> {
        let mut sum = 0.0;
        let mut count = 0.0;
        for (figure, times) in all.into_iter().filter_map(|measures| self.share_of(measures)) {
            sum += figure;
            count += times;
        }
        (count > 0.0).then(|| sum / count)
    }

    /// What one level adds to the sum, and to the count that the sum is divided by.
    fn share_of(self, measures: &Measures) -> Option<(f64, f64)> {
        let steps = f64::from(measures.steps);
        let figure = match self {
            Measure::Steps => steps,
            Measure::Detour => steps / f64::from(measures.direct_steps.max(1)),
            Measure::Retrodden => 100.0 * f64::from(measures.retrodden_steps) / steps.max(1.0),
            Measure::LockMetFirst => 100.0 * f64::from(u8::from(measures.is_lock_met_first?)),
            Measure::WayBack => measures.way_back?.into(),
            Measure::Bare => {
                return Some((100.0 * f64::from(measures.bare_openers), measures.openers.into()));
            }
        };
        Some((figure, 1.0))
    }
}

/// A gate that a walk goes through.
struct GatePassed {
    /// Its place in the route.
    step: usize,
    /// The deeds that were done to open it, each with its place in the route.
    openers: Vec<(usize, Deed)>,
}

impl Measures {
    pub(super) fn of(workings: &Workings, walk: &Walk, direct_steps: usize) -> Measures {
        let level = workings.level;
        let steps = 0..walk.route.len();
        let gates: Vec<_> = steps.filter_map(|step| gate_at(workings, walk, step)).collect();
        let openers: BTreeSet<_> =
            gates.iter().flat_map(|gate| &gate.openers).map(|&(_, deed)| deed).collect();
        Measures {
            steps: walk.route.len() as u32 - 1,
            direct_steps: direct_steps as u32,
            retrodden_steps: retrodden_steps(level, &walk.route),
            is_lock_met_first: gates.first().map(|gate| gate.is_met_first(&walk.route)),
            way_back: gates.first().map(GatePassed::way_back),
            openers: openers.len() as u32,
            bare_openers: openers.iter().filter(|&&deed| is_bare(level, deed)).count() as u32,
        }
    }
}

fn gate_at(workings: &Workings, walk: &Walk, step: usize) -> Option<GatePassed> {
    let level = workings.level;
    let pos = walk.route[step];
    let is_of_the_plot = |&wire: &WireId| {
        level.wires[wire].machine.is_none() && Bulkhead::of(workings, wire).is_none()
    };
    if !workings.changers(pos).iter().any(is_of_the_plot) {
        return None;
    }
    let bearing = workings.bearing_on([pos]);
    let plot_wires = bearing.wires.iter().map(|&wire| &level.wires[wire]);
    let triggers = plot_wires.filter(|wire| wire.machine.is_none()).map(|wire| &wire.trigger);
    let is_opener = |deed: Deed| match deed {
        Deed::Take(item) => triggers.clone().any(|trigger| trigger.keys().contains(&item)),
        Deed::Cue(cue, at) => {
            triggers.clone().any(|trigger| trigger.is_cued(cue, at)) && gives_a_token(level, at)
        }
        Deed::Unlock(_) | Deed::Push(_) => false,
    };
    let mut openers = walk.deeds.clone();
    openers.retain(|&(done, deed)| done < step && is_opener(deed));
    (!openers.is_empty()).then_some(GatePassed { step, openers })
}

/// Of a plot's levers, only the winches of shortcuts give none.
fn gives_a_token(level: &Level, at: Pos) -> bool {
    level.plot.as_ref().is_none_or(|plot| {
        !plot.ways.iter().any(|way| way.shortcut) || plot.tokens.iter().any(|token| token.at == at)
    })
}

impl GatePassed {
    fn is_met_first(&self, route: &[Pos]) -> bool {
        let first_opener = self.openers.first().map_or(0, |&(step, _)| step);
        let gate = route[self.step];
        route[..=first_opener]
            .iter()
            .any(|pos| pos.distance_squared(gate) <= MEETING_DISTANCE.pow(2))
    }

    fn way_back(&self) -> u32 {
        self.openers.last().map_or(0, |&(step, _)| (self.step - step) as u32)
    }
}

fn is_bare(level: &Level, opener: Deed) -> bool {
    let (at, is_held) = match opener {
        Deed::Take(id) => {
            let item = &level.items[id];
            (item.at, item.machine.is_some() || level.carrier(id).is_some())
        }
        Deed::Cue(cue, at) => (at, cue == Cue::Defeated),
        Deed::Unlock(_) | Deed::Push(_) => return false,
    };
    let mut tokens = level.plot.iter().flat_map(|plot| &plot.tokens);
    !is_held && !tokens.any(|token| token.at == at && token.guarded)
}

/// A doorway counts with the sector before it.
fn retrodden_steps(level: &Level, route: &[Pos]) -> u32 {
    let Some(sectors) = &level.sectors else { return 0 };
    let mut left = BTreeSet::new();
    let mut current = None;
    let mut retrodden = 0;
    for &pos in &route[1..] {
        let sector = sectors.regions.at(pos).or(current);
        if sector != current {
            left.extend(current);
            current = sector;
        }
        if current.is_some_and(|sector| left.contains(&sector)) {
            retrodden += 1;
        }
    }
    retrodden
}
