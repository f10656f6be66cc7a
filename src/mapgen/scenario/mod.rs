//! The scenario: the level is cut into sectors, those are peeled into zones, and each zone's
//! opener is put in the zone before it.
//!
//! Until the last stage a gate's cells stay open floor, claimed against any other use. The stages
//! between then see one connected level, as it will be once the player has opened it all.

mod gates;
mod openers;
mod plot;
mod sectors;
#[cfg(test)]
#[rustfmt::skip]
mod tests;
mod zones;

pub(super) use gates::Gates;

use super::layout::Floorplan;
use super::machines::District;
use super::{Build, Cause, Reason};
use crate::content::Scenario;
use crate::grid::Pos;
use crate::level::ZoneId;
use crate::rng::{Rng, Seed};
use openers::OpenerPlacer;
use plot::{Plot, PlotError};
use sectors::SectorMap;

/// How many times zones are drawn before the level goes without.
const TRIES: usize = 4;

/// `exit_gate` is the cell before the down stairs where a gate must stand, if one must.
pub(super) fn write(
    build: &mut Build,
    seed: Seed,
    floorplan: &Floorplan,
    exit_gate: Option<Pos>,
    districts: &mut [District],
) -> Result<Gates, Reason> {
    let rng = &mut seed.rng();
    let sectors = SectorMap::of(build, floorplan, exit_gate, rng);
    let mut gates = Gates::new(build.level.size());
    if let Some(rules) = &build.profile.scenario
        && let Some(plot) = draw_plot(build, &sectors, rules, exit_gate, rng)
    {
        gates.claim_between_zones(build, &sectors, &plot.zones);
        gates.add_bulkheads(build, &sectors, &plot.zones, floorplan, rules);
        gates::add_windows(build, &sectors, &plot.zones, rules, rng);
        build.level.sectors = Some(sectors.with_zones(&plot.zones));
        OpenerPlacer { build, rules, gates: &mut gates, districts, exit_gate }.place(&plot, rng)?;
        return Ok(gates);
    }
    if let Some(machine) = build.page.key_guard {
        return Err(Reason::Vault(machine, Cause::NoSite));
    }
    if exit_gate.is_some() {
        return Err(Cause::NoSite.into());
    }
    let zones = vec![ZoneId(0); sectors.count()];
    build.level.sectors = Some(sectors.with_zones(&zones));
    Ok(gates)
}

fn draw_plot(
    build: &Build,
    sectors: &SectorMap,
    rules: &Scenario,
    exit_gate: Option<Pos>,
    rng: &mut Rng,
) -> Option<Plot> {
    let mut outcome = Err(PlotError::NoGate);
    for _ in 0..TRIES {
        let zones = zones::peel(sectors, rules, build.depth, build.scale, rng);
        outcome = Plot::of(&build.level, sectors, zones, rules);
        if outcome.is_ok() {
            break;
        }
    }
    // A level with an exit gate cannot go without, so a zone that is at fault joins the next.
    while exit_gate.is_some()
        && let Err(PlotError::BadZone { zone, zones }) = &outcome
        && zones.iter().any(|later| later.0 > zone.0 + 1)
    {
        let merged = |&own: &ZoneId| if own > *zone { ZoneId(own.0 - 1) } else { own };
        outcome = Plot::of(&build.level, sectors, zones.iter().map(merged).collect(), rules);
    }
    outcome.ok()
}
