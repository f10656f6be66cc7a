//! The cells of gates, bulkheads within a zone, and windows between zones.

use super::sectors::Cut;
use super::spots::SwitchSite;
use super::{Setting, wiring};
use crate::content::{CellClass, Horde, Id, LockKind, Tile, Traits};
use crate::grid::{Dir, Mask, Pos, Size};
use crate::level::{Origin, ZoneId};
use crate::mapgen::Build;
use crate::mapgen::layout::Floorplan;
use crate::rng::Rng;
use crate::rules;

/// What the scenario leaves for later stages.
pub(in crate::mapgen) struct Gates {
    /// The cells of all gates, and of all else that is floor until the last stage.
    pub cells: Mask,
    /// Where the monsters stage must put hordes.
    pub posts: Vec<Post>,
    /// The places in the page's loot of the items that have their cells already.
    pub prizes: Vec<usize>,
    /// What the last stage lays on each cell.
    tiles: Vec<(Pos, Id<Tile>)>,
}

/// A cell that a horde guards.
pub(in crate::mapgen) struct Post {
    pub at: Pos,
    /// None if any will do.
    pub horde: Option<Id<Horde>>,
}

impl Gates {
    pub fn new(size: Size) -> Gates {
        Gates { cells: Mask::new(size), posts: Vec::new(), prizes: Vec::new(), tiles: Vec::new() }
    }

    /// The last stage: lays the gates' tiles.
    pub fn shut(self, build: &mut Build) {
        for (pos, tile) in self.tiles {
            build.put(pos, tile, Origin::Scenario);
        }
    }

    /// Clears and claims a cut for a gate.
    pub(super) fn claim(&mut self, build: &mut Build, cut: Cut) {
        for pos in cut.cells.cells() {
            build.dig(pos, Origin::Scenario);
        }
        self.cells.insert_rect(cut.cells);
        cut.claim(&mut build.claims);
    }

    /// Has the last stage lay a tile on some cells.
    pub(super) fn lay_at_last(&mut self, cells: &[Pos], tile: Id<Tile>) {
        self.tiles.extend(cells.iter().map(|&pos| (pos, tile)));
    }
}

/// Shuts the wide doorways within a zone, each with a switch in the wall beside it. One that would
/// save too few steps stays open.
pub(super) fn add_bulkheads(setting: &mut Setting, zones: &[ZoneId], floorplan: &Floorplan) {
    let Setting { build, sectors, rules, gates, .. } = setting;
    let Some(look) = rules.bulkhead else { return };
    let least_saving = rules.fitting.least_saving.at(build.depth);
    for edge in sectors.graph.edges() {
        let cut = edge.label;
        if zones[edge.ends[0]] == zones[edge.ends[1]]
            && floorplan.wide_doorways.contains(&cut.cells)
            && !build.claims.owned.has(cut.cells.min)
            && cut.saves(least_saving, &rules::safe_ground(&build.level.terrain))
        {
            add_bulkhead(build, gates, cut, look);
        }
    }
}

fn add_bulkhead(build: &mut Build, gates: &mut Gates, cut: Cut, look: Id<LockKind>) {
    let terrain = &build.level.terrain;
    // The switch can be worked from either face of the wall.
    let faces = |at: Pos| [at + cut.through, at + cut.through.opposite()];
    let suits = |&at: &Pos| {
        rules::is_of_class(terrain.traits(at), CellClass::Wall)
            && !build.claims.walls.has(at)
            && faces(at).iter().all(|&pos| !terrain.is(pos, Traits::UNSAFE))
    };
    let jambs = cut.through.sides().map(|side| cut.cells.edge(side).min + side);
    let Some(at) = jambs.into_iter().find(suits) else { return };
    gates.claim(build, cut);
    let [footing, other_footing] = faces(at);
    SwitchSite { at, footing }.build(build, look);
    build.claims.footing.insert(other_footing);
    let cells: Vec<_> = cut.cells.cells().collect();
    gates.lay_at_last(&cells, build.content[look].gate);
    wiring::wire_bulkhead(build, at, &cells, look);
}

/// Windows in thin walls between zones show what lies ahead.
pub(super) fn add_windows(setting: &mut Setting, zones: &[ZoneId], rng: &mut Rng) {
    let Setting { build, sectors, rules, .. } = setting;
    let Some(window) = build.profile.tiles.window else { return };
    let terrain = &build.level.terrain;
    let walls = rules::cells_of_class(terrain, CellClass::Wall) - &build.claims.walls;
    let mut thin_walls =
        rules::safe_ground(terrain).select_among(&walls, |cell| cell.is_gap()).list();
    let zone_at = |pos: Pos| sectors.regions.at(pos).map(|sector| zones[sector]);
    let parts_zones =
        |wall: Pos, way: Dir| match [way, way.opposite()].map(|way| zone_at(wall + way)) {
            [Some(one), Some(other)] => one != other,
            _ => false,
        };
    let mut wanted = build.scale.count(rules.windows.roll(build.depth, rng), rng);
    while wanted > 0
        && let Some(wall) = rng.take(&mut thin_walls)
    {
        if parts_zones(wall, Dir::East) || parts_zones(wall, Dir::South) {
            build.put(wall, window, Origin::Scenario);
            wanted -= 1;
        }
    }
}
