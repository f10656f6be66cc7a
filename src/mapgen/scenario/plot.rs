//! The plot: the gates of each zone, and the ground on which their opener may lie.

use super::sectors::SectorMap;
use crate::content::Scenario;
use crate::grid::{Flood, Mask, Pos};
use crate::level::{Level, Lock, ZoneId};
use crate::reach;
use crate::rules;

/// Zones that can be opened one after another.
pub(super) struct Plot {
    /// The zone of each sector.
    pub zones: Vec<ZoneId>,
    /// Each zone but the start, in order.
    pub shut_zones: Vec<ShutZone>,
}

/// A zone that must be opened.
pub(super) struct ShutZone {
    /// All of its gates.
    pub lock: Lock,
    pub has_wide_gate: bool,
    /// Where its opener may lie: ground that is first reached, on foot, just before it is needed.
    pub ground: Mask,
}

/// Why some zones make no plot.
pub(super) enum PlotError {
    /// The start is the only zone.
    NoGate,
    /// One of the `zones` cannot be walked to in its turn, or has no ground for the next one's opener.
    BadZone { zone: ZoneId, zones: Vec<ZoneId> },
    /// Someone who arrives beyond a gate could not get back.
    NoWayBack,
}

impl Plot {
    /// The plot of a zone for each sector.
    pub fn of(
        level: &Level,
        sectors: &SectorMap,
        zones: Vec<ZoneId>,
        rules: &Scenario,
    ) -> Result<Plot, PlotError> {
        let locks = locks(sectors, &zones);
        let count = locks.len();
        if count == 0 {
            return Err(PlotError::NoGate);
        }
        let mut ground = rules::safe_ground(&level.terrain);
        for &pos in locks.iter().flat_map(|(lock, _)| &lock.cells) {
            ground.remove(pos);
        }
        let mut walk = Flood::new(ground.clone(), level.up.beside());
        let mut unvisited = ground.clone();
        let mut shut_zones = Vec::with_capacity(count);
        for (before, (lock, has_wide_gate)) in locks.into_iter().enumerate() {
            // A key is used on the gate, so one must be within reach.
            if !lock.cells.iter().any(|&pos| walk.reached().is_beside(pos)) {
                return Err(PlotError::BadZone { zone: ZoneId(before + 1), zones });
            }
            let new_ground = walk.reached() & &unvisited;
            if new_ground.count() < rules.least_ground.at(level.depth) as usize {
                return Err(PlotError::BadZone { zone: ZoneId(before), zones });
            }
            unvisited -= &new_ground;
            // No opener lies behind the last gate.
            if before + 1 < count {
                walk.open(lock.cells.iter().copied());
            }
            shut_zones.push(ShutZone { lock, has_wide_gate, ground: new_ground });
        }
        let locks = shut_zones.iter().map(|zone| &zone.lock);
        if !reach::has_way_back(level, &ground, &shut_zones[0].ground, locks) {
            return Err(PlotError::NoWayBack);
        }
        Ok(Plot { zones, shut_zones })
    }
}

/// The lock of each zone but the start, and whether any of its gates is wide.
fn locks(sectors: &SectorMap, zones: &[ZoneId]) -> Vec<(Lock, bool)> {
    let last = zones.iter().max().map_or(0, |zone| zone.0);
    let empty_lock = |zone| Lock { zone: Some(ZoneId(zone)), ..Lock::new(Vec::new(), Pos::ZERO) };
    let mut locks: Vec<_> = (1..=last).map(|zone| (empty_lock(zone), false)).collect();
    for edge in sectors.graph.edges() {
        let cut = edge.label;
        let [first, second] = edge.ends.map(|sector| zones[sector].0);
        if first == second {
            continue;
        }
        let outer = first.min(second);
        let inner = first.max(second);
        let inward = if second == inner { cut.through } else { cut.through.opposite() };
        let (lock, is_wide) = &mut locks[inner - 1];
        lock.cells.extend(cut.cells.cells());
        lock.far_side.extend(cut.cells.moved(inward * 1).cells());
        lock.behind = cut.cells.min + inward;
        *is_wide |= cut.cells.size().area() > 1;
        // Once open, this gate is a way round those of the zones between its two.
        for (skipped, _) in &mut locks[outer..inner - 1] {
            skipped.holds_alone = false;
        }
    }
    for (lock, _) in &mut locks {
        lock.cells.sort_unstable();
    }
    locks
}
