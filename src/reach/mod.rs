//! What opens what, and what is left afterwards. It is worked out from a level's wires alone, so a
//! new machine needs no written solution.
//!
//! Effects are bounded, not simulated. A cell counts as a route only if it must open, and every
//! cell that may ever be blocked is taken away from the start. So if one lever drops a bridge and
//! another floods a corridor, the way down may use the bridge, and never the corridor.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod circuit;
mod explore;
mod fault;
mod locks;
mod outcome;
mod safety;
mod stance;
mod tour;
mod trace;
mod traps;
mod way_back;

pub(crate) use circuit::{Circuit, DeedId, Means};
pub(crate) use explore::{DoneDeed, Move, Reliance};
pub use fault::{Fault, FaultKind};
pub(crate) use way_back::has_way_back;

use crate::grid::{Mask, Pos, Rect};
use crate::level::{Item, ItemId, Level};
use explore::Explorer;
use outcome::Outcome;

/// How a level is got through.
#[derive(Clone, Debug)]
pub(crate) struct Solution {
    /// Its deeds, and what each does.
    pub circuit: Circuit,
    /// What a thorough player does, in an order that works.
    pub moves: Vec<Move>,
    /// For each item, where to stand to take it.
    pub stances: Vec<Pos>,
}

/// Solves a whole level from its up stairs. The way between the stairs must be sure; all else may
/// use what `reliance` allows.
pub(crate) fn solve(level: &Level, reliance: Reliance) -> Result<Solution, Fault> {
    let scope = Scope::whole(level);
    let circuit = Circuit::trace(level, scope)?;
    let start = Mask::of(level.size(), level.up.beside());
    let mut explorer = Explorer::new(level, &circuit, scope, &start, circuit.blocks());
    let home = explorer.reached().clone();

    let sure_walk = explorer.go(Reliance::SureWays);
    if let Some(stairs) = explorer.unreached_stairs() {
        let mut unhindered = Explorer::new(level, &circuit, scope, &start, []);
        let is_way_at_first =
            unhindered.go(Reliance::SureWays).is_ok() && unhindered.unreached_stairs().is_none();
        let kind = if is_way_at_first { FaultKind::DeadEnd } else { FaultKind::NoWayThrough };
        return Err(kind.at(stairs));
    }
    sure_walk?;
    if let Some(down) = level.down
        && !way_back::opens_from_below(level, &circuit, &home)
    {
        return Err(FaultKind::NoWayBack.at(down));
    }

    if reliance == Reliance::AllWaysWithSearches && tour::is_needed(level) {
        explorer = set_out_on_tour(level, &circuit, &start)?;
    }
    explorer.go(reliance)?;
    let (moves, stances) = explorer.finish(&start)?;
    Ok(Solution { circuit, moves, stances })
}

/// A fresh player, who has opened the way down by sure ways, and has left all else for the tour.
fn set_out_on_tour<'a>(
    level: &'a Level,
    circuit: &'a Circuit,
    start: &Mask,
) -> Result<Explorer<'a>, Fault> {
    let stops = tour::stops(level, circuit);
    let mut explorer = Explorer::new(level, circuit, Scope::whole(level), start, circuit.blocks());
    explorer.tour = Some(tour::on_the_way_down(level, circuit, &stops));
    explorer.go(Reliance::SureWays)?;
    // With no stop to call at, the loot must still be looked for.
    explorer.tour = if stops.is_empty() { None } else { Some(stops) };
    // In a level that has been edited, a machine may stand in the way down.
    if explorer.unreached_stairs().is_some() {
        explorer.go(Reliance::SureWays)?;
    }
    Ok(explorer)
}

/// Checks what was added since `scope` began, for a player who can walk all of `start`.
pub(crate) fn check(
    level: &Level,
    circuit: &Circuit,
    scope: Scope,
    start: &Mask,
    reliance: Reliance,
) -> Result<(), Fault> {
    let mut explorer = Explorer::new(level, circuit, scope, start, circuit.blocks());
    explorer.go(reliance)?;
    explorer.finish(start)?;
    Ok(())
}

/// The part of a level that is looked at: a window, and for each list how many at its start are
/// left out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope {
    pub window: Rect,
    pub machines: usize,
    pub wires: usize,
    pub items: usize,
    pub monsters: usize,
    pub locks: usize,
}

impl Scope {
    pub fn whole(level: &Level) -> Scope {
        Scope {
            window: level.size().rect(),
            machines: 0,
            wires: 0,
            items: 0,
            monsters: 0,
            locks: 0,
        }
    }

    /// All that is added to the level from now on.
    pub fn from_now(level: &Level, window: Rect) -> Scope {
        Scope {
            window,
            machines: level.machines.len(),
            wires: level.wires.len(),
            items: level.items.len(),
            monsters: level.monsters.len(),
            locks: level.locks.len(),
        }
    }

    fn items_of(self, level: &Level) -> impl Iterator<Item = (ItemId, &Item)> + Clone {
        (self.items..level.items.len()).map(ItemId).map(|id| (id, &level.items[id]))
    }
}
