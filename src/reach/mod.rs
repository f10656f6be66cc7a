//! What opens what, and what is left afterwards. It is worked out from a level's wires alone, so a
//! new machine needs no written solution.
//!
//! Most deeds only ever open, so their order cannot matter, and one explorer who does them all shows
//! what can be had. The rest are in groups, and every state of each group is searched.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod circuit;
mod explore;
mod fault;
mod group;
mod locks;
mod outcome;
mod safety;
mod stance;
mod survival;
mod tour;
mod trace;
mod traps;
mod unforeseen;
mod visit;
mod way_back;

pub(crate) use circuit::{Circuit, DeedId, Means};
pub(crate) use explore::{DoneDeed, Move, Reliance};
pub use fault::{Fault, FaultKind};
pub(crate) use way_back::has_way_back;

use crate::grid::{Mask, Pos, Rect};
use crate::level::{Item, ItemId, Level, Wire, WireId};
use explore::Explorer;
use group::Group;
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

/// Solves a whole level from its up stairs. The way to the other stairs and the goal must be sure; all
/// else may use what `reliance` allows.
pub(crate) fn solve(level: &Level, reliance: Reliance) -> Result<Solution, Fault> {
    let scope = Scope::whole(level);
    let circuit = Circuit::trace(level, scope)?;
    let groups = Group::all(level, &circuit, scope)?;
    let start = Mask::of(level.size(), level.up.beside());
    let new_explorer = |start: &Mask| Explorer::new(level, &circuit, &groups, scope, start);
    let mut explorer = new_explorer(&start);
    let home = explorer.reached().clone();

    explorer.go(Reliance::SureWays)?;
    if let Some(unreached) = explorer.first_unreached_need() {
        let can_be_spoiled = groups.iter().any(|group| !group.is_reliable);
        let kind = if can_be_spoiled { FaultKind::DeadEnd } else { FaultKind::NoWayThrough };
        return Err(kind.at(unreached));
    }
    // If the level's own gates are a group, its search has begun from both stairs.
    if let Some(down) = level.down
        && groups.iter().all(|group| group.machine().is_some())
        && !way_back::is_plain_to_see(level, &circuit, &home)
        && !way_back::is_found_by(new_explorer(&Mask::of(level.size(), down.beside())))?
    {
        return Err(FaultKind::NoWayBack.at(down));
    }

    if reliance == Reliance::AllWaysWithSearches && tour::is_needed(level) {
        explorer = new_explorer(&start);
        set_out_on_tour(&mut explorer)?;
    }
    explorer.go(reliance)?;
    explorer.leave()?;
    let (moves, stances) = explorer.finish(&start)?;
    drop(groups);
    Ok(Solution { circuit, moves, stances })
}

/// Has a fresh player open the way down by sure ways, and leave all else for the tour.
fn set_out_on_tour(explorer: &mut Explorer) -> Result<(), Fault> {
    let stops = tour::stops(explorer.level, explorer.circuit);
    explorer.tour = Some(tour::on_the_way_down(explorer.level, explorer.circuit, &stops));
    explorer.go(Reliance::SureWays)?;
    // With no stop to call at, the loot must still be looked for.
    explorer.tour = if stops.is_empty() { None } else { Some(stops) };
    // In a level that has been edited, a machine may stand in the way down.
    if explorer.first_unreached_need().is_some() {
        explorer.go(Reliance::SureWays)?;
    }
    Ok(())
}

/// What of a machine the way down counts on.
#[derive(Clone, Copy)]
pub(crate) enum Need {
    Nothing,
    /// Its vital items.
    Items,
    /// Those, and the way to a cell behind it.
    ItemsAnd(Pos),
}

/// Checks what was added since `scope` began, for a player who can walk all of `start`.
pub(crate) fn check(
    level: &Level,
    circuit: &Circuit,
    scope: Scope,
    start: &Mask,
    need: Need,
) -> Result<(), Fault> {
    let groups = Group::all(level, circuit, scope)?;
    let mut explorer = Explorer::new(level, circuit, &groups, scope, start);
    if !matches!(need, Need::Nothing) {
        explorer.go(Reliance::SureWays)?;
        let is_vital = |item: ItemId| level.content()[level.items[item].goods.kind].vital;
        FaultKind::NotSure.unless(explorer.first_item_left(is_vital))?;
    }
    if let Need::ItemsAnd(behind) = need
        && !explorer.has_reached(behind)
    {
        return Err(FaultKind::NotSure.at(behind));
    }
    explorer.go(Reliance::AllWays)?;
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
    /// Whether nothing is left out.
    is_whole: bool,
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
            is_whole: true,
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
            is_whole: false,
        }
    }

    fn wires_of(self, level: &Level) -> impl Iterator<Item = (WireId, &Wire)> + Clone {
        (self.wires..level.wires.len()).map(WireId).map(|id| (id, &level.wires[id]))
    }

    fn items_of(self, level: &Level) -> impl Iterator<Item = (ItemId, &Item)> + Clone {
        (self.items..level.items.len()).map(ItemId).map(|id| (id, &level.items[id]))
    }
}
