//! The last resort for a plot that must be built: the level is filled in again, and dug to suit it.

use super::casting::{Casting, must_save_steps};
use super::lattice::{Digging, Lattice, crossing_ends};
use super::{Fit, Passage};
use crate::content::{PlaceId, Traits, Way};
use crate::grid::{Pos, Rect};
use crate::level::{OneWay, Origin, Terrain};
use crate::mapgen::claims::Claims;
use crate::mapgen::layout::Floorplan;
use crate::mapgen::scenario::Setting;
use crate::mapgen::scenario::sectors::{Cut, SectorMap};
use crate::mapgen::{Cause, Reason, autogenerators};
use crate::rng::Rng;
use crate::rules;

/// How many arrangements of the rooms are tried.
const TRIES: usize = 40;

pub(super) fn dig(setting: &mut Setting, casting: &Casting, rng: &mut Rng) -> Result<Fit, Reason> {
    let digging = arrange(setting, casting, rng).ok_or(Cause::NoRoom)?;
    let floorplan = carve(setting, casting, &digging);
    let Setting { build, exit_gate, .. } = setting;
    autogenerators::scatter(build, rng.seed(), &floorplan, *exit_gate);

    let origin = Origin::Plot(casting.id);
    for &pos in digging.passages.iter().flat_map(|it| it.tunnel.iter().chain(&it.mouths)) {
        if build.level.terrain.is(pos, Traits::UNSAFE) {
            build.dig(pos, origin);
        }
    }

    // A crossing is floor until the last stage, but joins no sectors.
    for pos in digging.crossings.iter().copied().flat_map(crossing_ends) {
        build.put(pos, build.profile.tiles.wall, origin);
    }
    setting.sectors = SectorMap::of(build, &floorplan, *exit_gate, rng);
    let fit = fit(setting, casting, digging.passages, &digging.landmarks)?;
    for &cut in &digging.crossings {
        add_crossing(setting, cut);
    }
    Ok(fit)
}

/// Of some arrangements, the one with the fewest crossings and ways that save or have too few steps.
fn arrange(setting: &Setting, casting: &Casting, rng: &mut Rng) -> Option<Digging> {
    let saving = setting.rules.fitting.least_saving.at(setting.build.depth);
    let flaws = |digging: &Digging| {
        let ways = casting.plot.ways_with_ids().zip(&digging.passages);
        let mut ground = digging.floor.clone();
        for (_, window) in ways.clone().filter(|((_, way), _)| way.window) {
            ground.remove_rect(window.stations[0].cells);
        }
        let pointless = ways.clone().filter(|&((id, _), it)| {
            must_save_steps(casting.plot, id) && !it.stations[0].saves(saving, &ground)
        });
        let is_short = |((_, way), it): &((_, &Way), &Passage)| {
            way.steps.is_some_and(|steps| it.tunnel.len() + 1 < steps.least.into())
        };
        (pointless.count() + ways.filter(is_short).count(), digging.crossings.len())
    };
    let mut best = None;
    for _ in 0..TRIES {
        let Some(digging) = Lattice::dig(setting, casting.plot, rng) else { continue };
        let own = flaws(&digging);
        if own == (0, 0) {
            return Some(digging);
        }
        if best.as_ref().is_none_or(|(least, _)| own < *least) {
            best = Some((own, digging));
        }
    }
    best.map(|(_, digging)| digging)
}

/// Makes the level anew, with nothing but the rooms, the tunnels and the stairs.
fn carve(setting: &mut Setting, casting: &Casting, digging: &Digging) -> Floorplan {
    let build = &mut *setting.build;
    let tiles = &build.profile.tiles;
    let size = build.level.size();
    build.level.terrain = Terrain::new(build.content, size, tiles.wall);
    build.claims = Claims::new(size);
    build.level.terrain.paint(&digging.floor, Pos::ZERO, &[tiles.floor], Origin::Plot(casting.id));
    build.level.up = digging.up;
    build.level.down = digging.down;
    build.put(digging.up, tiles.up, Origin::Stairs);
    if let Some(down) = digging.down {
        build.put(down, tiles.down, Origin::Stairs);
    }
    setting.exit_gate = digging.exit_gate;

    let mut floorplan = Floorplan::new(digging.floor.clone());
    let stations = digging.passages.iter().flat_map(|passage| &passage.stations);
    floorplan.doorways.extend(stations.map(|station| station.cells.min));
    floorplan.doorways.extend(digging.crossings.iter().copied().flat_map(crossing_ends));
    floorplan
}

/// Gives each sector to the place of a landmark in it, if every barrier does part two sectors.
fn fit(
    setting: &mut Setting,
    casting: &Casting,
    passages: Vec<Passage>,
    landmarks: &[(Pos, PlaceId)],
) -> Result<Fit, Cause> {
    let Setting { build, sectors, .. } = setting;
    let terrain = &build.level.terrain;
    let mut owners = vec![PlaceId::GOAL; sectors.count()];
    for &(pos, place) in landmarks {
        if let Some(sector) = sectors.regions.at(pos) {
            owners[sector] = place;
        }
    }
    let mut stations = passages.iter().flat_map(|passage| &passage.stations);
    if stations.any(|station| sectors.regions.at(station.cells.min).is_some()) {
        return Err(Cause::BlocksTheWay);
    }
    let safe = rules::safe_ground(terrain);
    let ground = |place| sectors.regions.union(|sector| owners[sector] == place) & &safe;
    let grounds = casting.plot.places_with_ids().map(|(place, _)| ground(place)).collect();
    for passage in &passages {
        build.claims.footing.extend(passage.mouths);
    }
    Ok(Fit { owners, grounds, passages })
}

/// One tunnel passes under others: whoever walks in at one end comes out beyond the other.
fn add_crossing(setting: &mut Setting, crossing: Cut) {
    let Setting { build, gates, rules, .. } = setting;
    for cut in [crossing, crossing.reversed()] {
        let [at, _] = crossing_ends(cut);
        gates.claim(build, Cut { cells: Rect::around(at, 0), ..cut });
        gates.lay_at_last(&[at], rules.crossing(build.content));
        build.level.one_ways.push(OneWay { at, from: cut.near_face().min, to: cut.far_face().min });
    }
}
