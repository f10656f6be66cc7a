//! What opens what, and what is left afterwards. It is worked out from a level's wires alone, so a
//! new machine needs no written solution.
//!
//! Effects are bounded, not simulated. Only a change that must happen opens a route, and every cell
//! that may ever be blocked is taken away from the start. That covers every order of play at once.

mod circuit;
mod explore;
mod fault;
mod safety;
mod stance;

pub use circuit::{Circuit, Means, Outcome};
pub(crate) use explore::Licence;
pub use explore::{Deed, Use};
pub use fault::{Fault, FaultKind};
pub(crate) use safety::has_way_back;

use crate::grid::{Mask, Pos, Rect};
use crate::level::Level;
use explore::Explorer;

/// The part of a level that is looked at: a window, and in each list all from some place on.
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
        let Level { machines, wires, items, monsters, locks, .. } = level;
        let [machines, wires, items, monsters, locks] =
            [machines.len(), wires.len(), items.len(), monsters.len(), locks.len()];
        Scope { window, machines, wires, items, monsters, locks }
    }
}

/// How a level is got through.
#[derive(Clone, Debug)]
pub struct Solution {
    /// Its openers, and what each does.
    pub circuit: Circuit,
    /// What a thorough player does, in an order that works.
    pub deeds: Vec<Deed>,
    /// For each item, where to stand to take it.
    pub stances: Vec<Pos>,
}

/// Solves a whole level from its up stairs. The way between them must be sure; all else may
/// rely on what the `licence` allows.
pub(crate) fn solve(level: &Level, licence: Licence) -> Result<Solution, Fault> {
    let scope = Scope::whole(level);
    let circuit = Circuit::trace(level, scope)?;
    let start = Mask::of(level.size(), level.up.beside());
    let cut_off =
        |explorer: &Explorer| level.stairs().find(|&stairs| !explorer.reached().is_beside(stairs));
    let mut explorer = Explorer::new(level, &circuit, scope, &start, circuit.blocks());
    let home = explorer.reached().clone();
    let sure = explorer.go(Licence::Sure);
    if let Some(stairs) = cut_off(&explorer) {
        let mut hopeful = Explorer::new(level, &circuit, scope, &start, []);
        let is_way_at_first = hopeful.go(Licence::Sure).is_ok() && cut_off(&hopeful).is_none();
        let kind = if is_way_at_first { FaultKind::DeadEnd } else { FaultKind::NoWayThrough };
        return Err(Fault { kind, at: stairs });
    }
    sure?;
    FaultKind::NoWayBack
        .unless(level.down.filter(|_| !safety::opens_from_below(level, &circuit, &home)))?;
    explorer.go(licence)?;
    let (deeds, stances) = explorer.finish(&start)?;
    Ok(Solution { circuit, deeds, stances })
}

/// Checks what was added since `scope` began, for a player who can walk all of `start`.
pub(crate) fn check(
    level: &Level,
    circuit: &Circuit,
    scope: Scope,
    start: &Mask,
    licence: Licence,
) -> Result<(), Fault> {
    let mut explorer = Explorer::new(level, circuit, scope, start, circuit.blocks());
    explorer.go(licence)?;
    explorer.finish(start).map(drop)
}
