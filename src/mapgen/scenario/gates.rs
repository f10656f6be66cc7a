//! Gates, the switches that work them, and windows between zones.

use super::sectors::{Cut, SectorMap};
use crate::content::{CellClass, Cue, Id, LockKind, Scenario, Tile, Traits};
use crate::grid::{Dir, Mask, Pos, Size};
use crate::level::{Act, Origin, Trigger, Wire, WireId, WithIds, ZoneId};
use crate::mapgen::layout::Floorplan;
use crate::mapgen::{Build, change_at_once};
use crate::rng::Rng;
use crate::rules;

/// What the scenario leaves for later stages.
pub(in crate::mapgen) struct Gates {
    /// The cells of all gates.
    pub cells: Mask,
    /// The cells that the monsters stage must give guards to.
    pub guard_posts: Vec<Pos>,
    /// What the last stage lays on each cell.
    tiles: Vec<(Pos, Id<Tile>)>,
}

/// How a gate looks and works.
pub(super) struct GateWiring {
    /// The gate while it is shut.
    pub tile: Id<Tile>,
    pub trigger: Trigger,
    /// What happens besides its opening.
    pub acts: Vec<Act>,
}

impl Gates {
    pub fn new(size: Size) -> Gates {
        Gates { cells: Mask::new(size), guard_posts: Vec::new(), tiles: Vec::new() }
    }

    /// The last stage: lays the gates' tiles.
    pub fn shut(self, build: &mut Build) {
        for (pos, tile) in self.tiles {
            build.put(pos, tile, Origin::Scenario);
        }
    }

    /// Clears and claims every cut between two zones.
    pub(super) fn claim_between_zones(
        &mut self,
        build: &mut Build,
        sectors: &SectorMap,
        zones: &[ZoneId],
    ) {
        for edge in sectors.graph.edges() {
            if zones[edge.ends[0]] != zones[edge.ends[1]] {
                self.claim(build, edge.label);
            }
        }
    }

    /// Shuts the wide doorways within a zone, each with a switch in the wall beside it.
    pub(super) fn add_bulkheads(
        &mut self,
        build: &mut Build,
        sectors: &SectorMap,
        zones: &[ZoneId],
        floorplan: &Floorplan,
        rules: &Scenario,
    ) {
        let Some(kind) = rules.bulkhead else { return };
        for edge in sectors.graph.edges() {
            let cut = edge.label;
            if zones[edge.ends[0]] == zones[edge.ends[1]]
                && floorplan.wide_doorways.contains(&cut.cells)
            {
                self.add_bulkhead(build, cut, kind);
            }
        }
    }

    fn add_bulkhead(&mut self, build: &mut Build, cut: Cut, kind: Id<LockKind>) {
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
        self.claim(build, cut);
        let wiring = add_switch(build, at, &faces(at), kind);
        self.wire(build, &cut.cells.cells().collect::<Vec<_>>(), wiring);
    }

    fn claim(&mut self, build: &mut Build, Cut { cells, through }: Cut) {
        for pos in cells.cells() {
            build.dig(pos, Origin::Scenario);
        }
        self.cells.insert_rect(cells);
        let claims = &mut build.claims;
        claims.owned.insert_rect(cells);
        claims.footing.insert_rect(cells.moved(through * 1).joined(cells.moved(through * -1)));
        for side in through.sides() {
            claims.walls.insert_rect(cells.edge(side).moved(side * 1));
        }
    }

    /// Adds the wire that opens the gates on some cells.
    pub(super) fn wire(&mut self, build: &mut Build, cells: &[Pos], wiring: GateWiring) -> WireId {
        let GateWiring { tile, trigger, mut acts } = wiring;
        let open = build.content[tile].opens_to.unwrap_or(build.profile.tiles.floor);
        acts.push(change_at_once(open, cells));
        self.tiles.extend(cells.iter().map(|&pos| (pos, tile)));
        let wire = build.level.wires.next_id();
        build.level.wires.push(Wire::new(None, trigger, acts));
        wire
    }
}

/// Sets a switch in a wall, to be worked from the cells of its `footing`.
pub(super) fn add_switch(
    build: &mut Build,
    at: Pos,
    footing: &[Pos],
    kind: Id<LockKind>,
) -> GateWiring {
    let content = build.content;
    let lock = &content[kind];
    build.put(at, lock.switch, Origin::Scenario);
    build.claims.walls.insert(at);
    build.claims.footing.extend(footing.iter().copied());
    let switch = content[lock.switch].name();
    let gate = content[lock.gate].name();
    let news = format!("You work the {switch}, and the {gate} opens.");
    GateWiring {
        tile: lock.gate,
        trigger: Trigger::On { cue: Cue::Bumped, cells: vec![at] },
        acts: vec![Act::Say(news.as_str().into()), change_at_once(lock.thrown, &[at])],
    }
}

/// Windows in thin walls between zones show what lies ahead.
pub(super) fn add_windows(
    build: &mut Build,
    sectors: &SectorMap,
    zones: &[ZoneId],
    rules: &Scenario,
    rng: &mut Rng,
) {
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
