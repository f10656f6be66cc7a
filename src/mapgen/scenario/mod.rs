//! The scenario: the level is cut into sectors, those are peeled into zones, and each zone's
//! opener is put in the zone before it.
//!
//! Until the last stage a gate's cells stay open floor, claimed against any other use. The stages
//! between then see one connected level, as it will be once the player has opened it all.

mod gates;
mod openers;
mod sectors;
#[cfg(test)]
#[rustfmt::skip]
mod tests;
mod zones;

pub(super) use gates::shut_gates;

use super::{Build, Cause, Reason};
use crate::content::Scenario;
use crate::level::{Sector, Sectors, ZoneId};
use crate::rng::{Rng, Seed};
use openers::{Flaw, Plot};
use sectors::Graph;

/// How many times zones are drawn before the level goes without.
const TRIES: usize = 4;

pub(super) fn write_scenario(build: &mut Build, seed: Seed) -> Result<(), Reason> {
    let rng = &mut seed.rng();
    let graph = Graph::of(build, rng);
    let drawn = build.profile.scenario.as_ref().and_then(|rules| {
        let (zones, plot) = draw_plot(build, &graph, rules, rng)?;
        Some((rules, zones, plot))
    });
    if let (None, Some(machine)) = (&drawn, build.page.key_guard) {
        return Err(Reason::Vault(machine, Cause::NoSite));
    }
    if drawn.is_none() && build.exit_passage.is_some() {
        return Err(Cause::NoSite.into());
    }
    let zones =
        drawn.as_ref().map_or_else(|| vec![0; graph.sizes.len()], |(_, zones, _)| zones.clone());
    let list = zones
        .iter()
        .zip(&graph.is_secret)
        .map(|(&zone, &secret)| Sector { zone: ZoneId(zone), secret })
        .collect();
    build.level.sectors = Some(Sectors { regions: graph.regions.clone(), list });
    if let Some((rules, _, plot)) = drawn {
        gates::claim(build, &graph, &zones, rules, rng);
        plot.stage(build, rules, rng)?;
    }
    Ok(())
}

/// The zone of each sector, and how they are opened.
fn draw_plot(
    build: &Build,
    graph: &Graph,
    rules: &Scenario,
    rng: &mut Rng,
) -> Option<(Vec<usize>, Plot)> {
    let (mut zones, mut flaw) = (Vec::new(), Flaw::Whole);
    for tried in 0.. {
        if tried < TRIES {
            zones = zones::peel(graph, rules, build.depth, build.scale, rng);
        } else if let Flaw::Zone(flawed) = flaw
            && build.exit_passage.is_some()
            && zones.iter().any(|&zone| zone > flawed + 1)
        {
            // A level with an exit gate cannot go without, so the zone joins the next.
            zones.iter_mut().for_each(|zone| *zone -= usize::from(*zone > flawed));
        } else {
            break;
        }
        match Plot::of(build, graph, &zones) {
            Ok(plot) => return Some((zones, plot)),
            Err(found) => flaw = found,
        }
    }
    None
}
