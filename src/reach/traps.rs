//! Gas and fire that are let loose on a player must be able to get to where that player set them off.

use super::{Circuit, Fault, FaultKind, Outcome, Scope};
use crate::content::Traits;
use crate::grid::{Mask, Pos, Rect};
use crate::level::{Act, Level, Wire};
use crate::rules;

/// Checks one wire, which is part of `outcome`.
pub(super) fn check_reach(
    level: &Level,
    scope: Scope,
    circuit: &Circuit,
    wire: &Wire,
    outcome: &Outcome,
) -> Result<(), Fault> {
    let deed = &circuit.deeds[outcome.needs[0]];
    let is_sprung = deed.means.taken().is_some() || deed.means.is_underfoot();
    if !is_sprung || !outcome.opens.is_empty() {
        return Ok(());
    }
    for act in &wire.acts {
        let (sources, reaches) = match act {
            Act::Gas { cells, volume, .. } => {
                (cells, gas_reaches(level, scope, cells, *volume, &deed.cells))
            }
            Act::Ignite(cells) => (cells, fire_reaches(level, scope, cells, &deed.cells)),
            Act::Say(_)
            | Act::Change { .. }
            | Act::Cage { .. }
            | Act::Wake(_)
            | Act::March(_)
            | Act::Effect(_) => continue,
        };
        if !reaches {
            return Err(FaultKind::TrapFallsShort.at(*sources.first().unwrap_or(&deed.cells[0])));
        }
    }
    Ok(())
}

fn fire_reaches(level: &Level, scope: Scope, sparks: &[Pos], targets: &[Pos]) -> bool {
    let mut flames = rules::fire_reach(level.terrain.view(scope.window), sparks).may_burn;
    flames.extend(sparks.iter().copied());
    touches_any(&flames, targets)
}

fn gas_reaches(level: &Level, scope: Scope, vents: &[Pos], volume: i32, targets: &[Pos]) -> bool {
    let steps = volume.isqrt() + 1;
    let Some(bounds) = Rect::bounding(vents.iter().copied()) else { return false };
    let near = bounds.grown(steps).within(scope.window);
    if near.size().area() == 0 {
        return false;
    }
    let air = level.terrain.view(near).lacking(Traits::SOLID | Traits::DOOR);
    let outlets = air.like(vents.iter().copied()).widened();
    touches_any(&outlets, targets)
        || air.waves(&outlets).take(steps as usize).any(|wave| touches_any(&wave, targets))
}

fn touches_any(cells: &Mask, targets: &[Pos]) -> bool {
    targets.iter().any(|&pos| cells.meets_rect(Rect::around(pos, 1)))
}
