//! Choosing the drawings of a level before its layout, and setting rock aside for each.

use super::{Reserve, Stairs};
use crate::content::{Figure, Id, MachineKind, Role};
use crate::grid::{Pos, Rect, Size, Turn};
use crate::level::Origin;
use crate::mapgen::{Build, Cause, Reason, Stage, autogenerators};
use crate::rng::{Rng, Seed};

/// How many places are tried for a drawing's rock.
const TRIES: usize = 40;
/// An open drawing of no more cells than this finds floor to stand on, and needs no rock.
const SMALL: usize = 40;
/// A drawing that the plan does not ask for is left out once this percentage of the map is set aside.
const MOST_SET_ASIDE: usize = 15;
/// The layout needs this many cells to get by on one side of a drawing.
const ELBOW_ROOM: i32 = 7;
/// The rock that is left between a drawing and the planned spot of any stairs.
const STAIR_ROOM: i32 = 3;
/// How far from its rock a drawing's machine may reach, on a large map.
const REACH: i32 = 16;

pub(in crate::mapgen) fn choose(build: &mut Build, seed: Seed) -> Result<(), Reason> {
    let content = build.content;
    if !content.has_drawings() || build.profile.is_whole_level() {
        return Ok(());
    }
    let rng = &mut seed.rng();
    let page = build.page;
    let planned = page.vaults.iter().flat_map(|vault| [Some(vault.machine), vault.leads_to]);
    for kind in planned.chain([page.key_guard]).flatten() {
        if content[kind].map.is_some() && !reserve(build, kind, rng) {
            build.report(Origin::Machine(kind), Err(Cause::TooLarge));
            return Err(Reason::Vault(kind, Cause::TooLarge));
        }
    }
    let unforced = page.vaults.iter().filter(|vault| vault.leads_to.is_none());
    let calls = unforced.flat_map(|vault| content[vault.machine].calls());
    let in_plot = page.plot.into_iter().flat_map(|plot| content[plot].machine_roles());
    for role in calls.chain(in_plot) {
        if let Some(kind) = draw_drawing(build, role, rng) {
            reserve(build, kind, rng);
        }
    }
    for hoard in &page.hoards {
        let guard = rng.weighted(hoard.guards.iter().copied());
        if let Some(kind) = guard.filter(|&kind| content[kind].map.is_some()) {
            reserve(build, kind, rng);
        }
    }
    choose_scattered(build, rng);
    Ok(())
}

/// Draws the machines of the autogenerators, and keeps those that are drawings.
fn choose_scattered(build: &mut Build, rng: &mut Rng) {
    let content = build.content;
    let machines_seed = build.seed.named(Stage::Machines.name());
    for &id in &build.repertoire.autogenerators {
        let row = &content[id];
        let Some(role) = row.machine.as_ref().filter(|role| content.role_has_drawings(role)) else {
            continue;
        };
        for _ in 0..autogenerators::count(build, row, &mut row.rng(machines_seed)) {
            let Some(kind) = draw_drawing(build, role, rng) else { continue };
            let set_aside = build.claims.walls.count() * 100 / build.level.size().area();
            if finds_floor(&content[kind])
                || set_aside < MOST_SET_ASIDE && reserve(build, kind, rng)
            {
                build.drawings.scattered.push((id, kind));
            }
        }
    }
}

/// Draws a machine of a role. Gives it if it is a drawing that the level does not have yet, and that
/// can have any stairs that it shows.
fn draw_drawing(build: &Build, role: &Role, rng: &mut Rng) -> Option<Id<MachineKind>> {
    if !build.content.role_has_drawings(role) {
        return None;
    }
    let kind = rng.weighted(build.machines_to_draw(role))?;
    let is_chosen = build.reserve_for(kind).is_some()
        || build.drawings.scattered.iter().any(|&(_, other)| other == kind);
    let figure = build.content[kind].figure(Turn::default())?;
    let has_its_stairs = Stairs::for_figure(build, figure) == Stairs::shown_in(figure);
    (!is_chosen && has_its_stairs).then_some(kind)
}

fn finds_floor(row: &MachineKind) -> bool {
    let is_small = |figure: &Figure| figure.cells.count() <= SMALL && figure.stairs.is_empty();
    row.legend.is_open && row.figure(Turn::default()).is_some_and(is_small)
}

/// Sets rock aside for a drawing. Says whether there was any.
fn reserve(build: &mut Build, kind: Id<MachineKind>, rng: &mut Rng) -> bool {
    let row = &build.content[kind];
    let Some(map) = &row.map else { return false };
    let Some(turn) = choose_turn(row, map.size(), build.bounds().size(), rng) else { return false };
    let Some(figure) = row.figure(turn) else { return false };
    let stairs = Stairs::for_figure(build, figure);
    let Some(corner) = choose_corner(build, figure, stairs, rng) else { return false };
    let rock = figure.bounds.moved(corner);
    let whole = build.level.size().rect();
    let is_one_district = whole.tiled(build.content.pack.size).len() == 1;
    let window = if is_one_district { whole } else { rock.grown(REACH).within(whole) };
    let approaches = figure.joins.iter().map(|join| join.doorstep() + join.out * 1 + corner);
    let approach =
        approaches.min_by_key(|pos| pos.distance_squared(whole.center())).unwrap_or(rock.min);
    build.claims.walls.insert_rect(rock);
    build.drawings.reserves.push(Reserve { kind, turn, rock, corner, window, stairs, approach });
    true
}

/// A turn that leaves the layout room to get by, or else any that fits the map.
fn choose_turn(row: &MachineKind, drawn: Size, map: Size, rng: &mut Rng) -> Option<Turn> {
    [ELBOW_ROOM + 2, 0].into_iter().find_map(|slack| {
        let room = Size::new(map.width - slack, map.height - slack);
        rng.weighted(row.turns().map(|turn| (turn, i32::from(room.holds(turn.size(drawn))))))
    })
}

/// The best of some places for the corner of a figure.
fn choose_corner(build: &Build, figure: &Figure, stairs: Stairs, rng: &mut Rng) -> Option<Pos> {
    let map = build.bounds();
    let bounds = figure.bounds;
    if !map.size().holds(bounds.size()) {
        return None;
    }
    let spots = stairs.sort_spots(build, figure);
    let mut best: Option<(Flaws, Pos)> = None;
    for _ in 0..TRIES {
        let corner = map.pick_corner(bounds.size(), rng) - bounds.min;
        let rock = bounds.moved(corner);
        if build.claims.walls.meets_rect(rock.grown(2)) {
            continue;
        }
        let is_facing_out = |at: Pos| !map.grown(-2).contains(at + corner);
        let ways_out = figure.joins.iter().filter(|join| is_facing_out(join.doorstep())).count();
        let off_spot = |&(drawn, spot): &(Pos, Pos)| (drawn + corner).steps_to(spot);
        let flaws = Flaws {
            is_unjoinable: ways_out == figure.joins.len(),
            covers_a_spot: spots.left.iter().any(|&spot| rock.grown(STAIR_ROOM).contains(spot)),
            is_in_the_way: is_in_the_way(rock, map),
            faces_the_border: ways_out > 0 && figure.apron.is_empty(),
            steps_off_spot: spots.held.iter().map(off_spot).sum(),
        };
        if flaws == Flaws::default() {
            return Some(corner);
        }
        if best.is_none_or(|(least, _)| flaws < least) {
            best = Some((flaws, corner));
        }
    }
    best.filter(|(flaws, _)| !flaws.is_unjoinable).map(|(_, corner)| corner)
}

/// What is wrong with a place for a drawing, worst first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Flaws {
    is_unjoinable: bool,
    covers_a_spot: bool,
    is_in_the_way: bool,
    faces_the_border: bool,
    /// How far its own stairs are from where the plan wants them.
    steps_off_spot: i32,
}

/// Whether some rock leaves the layout too little room to get from one side of it to the other.
fn is_in_the_way(rock: Rect, map: Rect) -> bool {
    let before = rock.min - map.min;
    let after = map.end - rock.end;
    before.x.max(after.x).min(before.y.max(after.y)) < ELBOW_ROOM
}
