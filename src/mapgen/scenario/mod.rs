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
use crate::level::{Sector, Sectors};
use crate::rng::Seed;
use sectors::Graph;

/// How many times zones are drawn before the level goes without.
const TRIES: usize = 4;

pub(super) fn write_scenario(build: &mut Build, seed: Seed) -> Result<(), Reason> {
    let rng = &mut seed.rng();
    let graph = Graph::of(build, rng);
    let drawn = build.profile.scenario.as_ref().and_then(|rules| {
        (0..TRIES).find_map(|_| {
            let zones = zones::peel(&graph, rules, build.depth, build.scale, rng);
            openers::Plot::of(build, &graph, &zones).map(|plot| (rules, zones, plot))
        })
    });
    if drawn.is_none() && build.exit_passage.is_some() {
        return Err(Cause::NoSite.into());
    }
    let zones =
        drawn.as_ref().map_or_else(|| vec![0; graph.sizes.len()], |(_, zones, _)| zones.clone());
    let list = zones
        .iter()
        .zip(&graph.is_secret)
        .map(|(&zone, &secret)| Sector { zone, secret })
        .collect();
    build.level.sectors = Some(Sectors { regions: graph.regions.clone(), list });
    if let Some((rules, _, plot)) = drawn {
        gates::claim(build, &graph, &zones, rules, rng);
        plot.stage(build, rules, rng)?;
    }
    Ok(())
}
