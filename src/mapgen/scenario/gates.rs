//! Gates, the switches that work them, and windows between zones.

use super::sectors::{Cut, Graph};
use crate::content::{CellClass, Cue, Id, LockKind, Scenario, Tile, Traits};
use crate::grid::{Dir, Pos, Rect};
use crate::level::{Act, Origin, Trigger, Wire, WireId};
use crate::mapgen::{Build, Reason};
use crate::rng::{Rng, Seed};
use crate::rules;

/// Clears and claims the cells of every gate. Wide doorways within a zone get bulkheads.
pub(super) fn claim(
    build: &mut Build,
    graph: &Graph,
    zones: &[usize],
    rules: &Scenario,
    rng: &mut Rng,
) {
    let (between, within): (Vec<&Cut>, Vec<_>) =
        graph.cuts.iter().partition(|cut| zones[cut.sectors[0]] != zones[cut.sectors[1]]);
    for cut in between {
        reserve(build, cut.cells, cut.through);
    }
    if let Some(kind) = rules.bulkhead {
        for cut in within
            .into_iter()
            .filter(|cut| build.wide_doorways.contains(&cut.cells))
            .collect::<Vec<_>>()
        {
            // Its switch is in the wall beside it, and can be worked from either face.
            let faces = |at: Pos| [at + cut.through, at + cut.through.opposite()];
            let terrain = &build.level.terrain;
            let suits = |&at: &Pos| {
                rules::is_of_class(terrain.traits(at), CellClass::Wall)
                    && !build.claims.walls.has(at)
                    && faces(at).iter().all(|&pos| !terrain.is(pos, Traits::UNSAFE))
            };
            if let Some(at) = cut
                .through
                .sides()
                .map(|side| cut.cells.edge(side).min + side)
                .into_iter()
                .find(suits)
            {
                reserve(build, cut.cells, cut.through);
                let (trigger, acts) = switch(build, at, &faces(at), kind);
                wire(
                    build,
                    &cut.cells.cells().collect::<Vec<_>>(),
                    build.content[kind].gate,
                    trigger,
                    acts,
                );
            }
        }
    }
    add_windows(build, graph, zones, rules, rng);
}

fn reserve(build: &mut Build, cells: Rect, through: Dir) {
    cells.cells().for_each(|pos| build.dig(pos, Origin::Scenario));
    build.gates.insert_rect(cells);
    build.claims.owned.insert_rect(cells);
    build.claims.footing.insert_rect(cells.moved(through * 1).joined(cells.moved(through * -1)));
    for side in through.sides() {
        build.claims.walls.insert_rect(cells.edge(side).moved(side * 1));
    }
}

/// Sets a switch in a wall, to be worked from `stands`.
pub(super) fn switch(
    build: &mut Build,
    at: Pos,
    stands: &[Pos],
    kind: Id<LockKind>,
) -> (Trigger, Vec<Act>) {
    let row = &build.content[kind];
    build.put(at, row.switch, Origin::Scenario);
    build.claims.walls.insert(at);
    build.claims.footing.extend(stands.iter().copied());
    let news = format!(
        "You work the {}, and the {} opens.",
        build.content[row.switch].name(),
        build.content[row.gate].name()
    );
    let acts = vec![
        Act::Say(news.as_str().into()),
        Act::Change { tile: row.thrown, cells: vec![(at, 0)] },
    ];
    (Trigger::On { cue: Cue::Bumped, cells: vec![at] }, acts)
}

/// Adds the wire that opens a gate, and gives its id. The gate's `tile` is laid in the last stage.
pub(super) fn wire(
    build: &mut Build,
    cells: &[Pos],
    tile: Id<Tile>,
    trigger: Trigger,
    mut acts: Vec<Act>,
) -> WireId {
    let open = build.content[tile].opens_to.unwrap_or(build.profile.tiles.floor);
    acts.push(Act::Change { tile: open, cells: cells.iter().map(|&pos| (pos, 0)).collect() });
    build.shut.extend(cells.iter().map(|&pos| (pos, tile)));
    build.level.wires.push(Wire { machine: None, trigger, acts, repeats: false });
    WireId(build.level.wires.len() - 1)
}

/// Windows in thin walls between zones show what lies ahead.
fn add_windows(build: &mut Build, graph: &Graph, zones: &[usize], rules: &Scenario, rng: &mut Rng) {
    let Some(window) = build.profile.tiles.window else { return };
    let terrain = &build.level.terrain;
    let walls = rules::cells_of_class(terrain, CellClass::Wall) - &build.claims.walls;
    let thin = rules::safe_ground(terrain).select_among(&walls, |cell| cell.is_gap());
    let zone = |pos: Pos| graph.regions.at(pos).map(|sector| zones[sector]);
    let parts_zones = |&wall: &Pos| {
        [Dir::East, Dir::South].iter().any(|&way| {
            zone(wall + way).zip(zone(wall + way.opposite())).is_some_and(|(a, b)| a != b)
        })
    };
    let mut walls = thin.list();
    for _ in 0..build.scale.count(rules.windows.roll(build.depth, rng), rng) {
        let Some(wall) = std::iter::from_fn(|| rng.take(&mut walls)).find(parts_zones) else {
            break;
        };
        build.put(wall, window, Origin::Scenario);
    }
}

/// The last stage: lays the gates' tiles.
pub fn shut_gates(build: &mut Build, _: Seed) -> Result<(), Reason> {
    for (pos, tile) in std::mem::take(&mut build.shut) {
        build.put(pos, tile, Origin::Scenario);
    }
    Ok(())
}
