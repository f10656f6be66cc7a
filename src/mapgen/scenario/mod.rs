//! The scenario: the level is cut into sectors, and given a plot over them. A written plot is fitted
//! to the sectors, or they are peeled into a chain of zones. Either maker gives a [`PlotGraph`], from
//! which the same code builds the gates and their openers.
//!
//! Until the last stage a gate's cells stay open floor, claimed against any other use. The stages
//! between then see one connected level, as it will be once the player has opened it all.

mod gates;
mod graph;
mod looks;
mod openers;
mod peeled;
mod prizes;
mod sectors;
mod spots;
#[cfg(test)]
#[rustfmt::skip]
mod tests;
mod wiring;
mod written;
mod zones;

pub(super) use gates::{Gates, Post};

use super::layout::Floorplan;
use super::machines::District;
use super::{Build, Cause, Reason};
use crate::content::Scenario;
use crate::grid::Pos;
use crate::level::{Origin, ZoneId};
use crate::rng::{Rng, Seed};
use graph::PlotGraph;
use openers::OpenerPlacer;
use sectors::SectorMap;

/// A level's sectors, with all that the scenario has made of them so far.
struct Setting<'s, 'a> {
    build: &'s mut Build<'a>,
    rules: &'a Scenario,
    sectors: SectorMap,
    gates: Gates,
    /// The cell before the down stairs where a gate must stand, if one must.
    exit_gate: Option<Pos>,
}

pub(super) fn write(
    build: &mut Build,
    seed: Seed,
    floorplan: &Floorplan,
    exit_gate: Option<Pos>,
    districts: &mut [District],
) -> Result<Gates, Reason> {
    // A level from a file has its own.
    if build.level.sectors.is_some() {
        return Ok(Gates::new(build.level.size()));
    }
    let rng = &mut seed.rng();
    let sectors = SectorMap::of(build, floorplan, exit_gate, rng);
    let gates = Gates::new(build.level.size());
    let can_part_stairs = !build.drawings.hold_stairs_together();
    let Some(rules) = build.profile.scenario.as_ref().filter(|_| can_part_stairs) else {
        return go_without(build, sectors, gates);
    };
    let mut setting = Setting { build, rules, sectors, gates, exit_gate };
    match make_graph(&mut setting, floorplan, rng)? {
        Some(graph) => furnish(setting, graph, floorplan, districts, rng),
        None if exit_gate.is_some() => Err(Cause::NoSite.into()),
        None => go_without(setting.build, setting.sectors, setting.gates),
    }
}

/// The plan's plot, or a written one that fits, or a peeled chain, or none.
fn make_graph<'a>(
    setting: &mut Setting<'_, 'a>,
    floorplan: &Floorplan,
    rng: &mut Rng,
) -> Result<Option<PlotGraph<'a>>, Reason> {
    let page = setting.build.page;
    if let Some(plot) = page.plot {
        return written::insist_on(setting, floorplan, plot, rng).map(Some);
    }
    if page.key_guard.is_none()
        && rng.chance(setting.rules.plotted.at(page.depth))
        && let Some(graph) = written::draw(setting, floorplan, rng)
    {
        return Ok(Some(graph));
    }
    let must_peel = page.key_guard.is_some() || setting.exit_gate.is_some();
    if must_peel || rng.chance(setting.rules.peeled.at(page.depth)) {
        return peeled::peel(setting, rng);
    }
    Ok(None)
}

/// Builds the bulkheads, windows, openers and gates of a graph.
fn furnish<'a>(
    mut setting: Setting<'_, 'a>,
    mut graph: PlotGraph<'a>,
    floorplan: &Floorplan,
    districts: &mut [District],
    rng: &mut Rng,
) -> Result<Gates, Reason> {
    gates::add_bulkheads(&mut setting, &graph.zones, floorplan);
    gates::add_windows(&mut setting, &graph.zones, rng);
    let Setting { build, rules, sectors, mut gates, .. } = setting;
    build.level.sectors = Some(sectors.with_zones(&graph.zones));

    let placer = OpenerPlacer::new(build, rules, &mut gates, districts, &graph);
    let outcome = placer.place_all(rng);
    if let Some(plot) = graph.row {
        build.report(Origin::Plot(plot), outcome.as_ref().map(drop).map_err(|&reason| reason));
    }
    let openers = outcome.map_err(|reason| match (graph.row, reason) {
        (None, _) | (_, Reason::Vault(..)) => reason,
        (Some(plot), _) => Reason::Plot(plot, reason.cause()),
    })?;
    wiring::wire(build, &mut gates, &graph, &openers);
    graph.description.tokens = openers.described;
    build.level.plot = Some(graph.description);
    Ok(gates)
}

/// Leaves the level as one zone, unless the plan asks for what only a plot can give.
fn go_without(build: &mut Build, sectors: SectorMap, gates: Gates) -> Result<Gates, Reason> {
    if let Some(machine) = build.page.key_guard {
        return Err(Reason::Vault(machine, Cause::NoSite));
    }
    if let Some(plot) = build.page.plot {
        let has_scenario = build.profile.scenario.is_some();
        let cause = if has_scenario { Cause::StairsTogether } else { Cause::NoScenario };
        return Err(Reason::Plot(plot, cause));
    }
    let zones = vec![ZoneId(0); sectors.count()];
    build.level.sectors = Some(sectors.with_zones(&zones));
    Ok(gates)
}
