//! What the run's outline asks of a level: its tokens and prizes, the entrances of branches, a portal,
//! and gates on its stairs. All go on ground that a player can always get back to.

use super::machines::{District, Request, build_in_place};
use super::scenario::{Gates, Post};
use super::stairs::Recess;
use super::{Build, Cause, Event, Reason};
use crate::content::{Id, MachineKind, StairGate, StairsKind, StairsLook, Stairway, Tile, Traits};
use crate::grid::{Around, By, Dir, Mask, Pos, Rect};
use crate::level::{Goods, Item, ItemSource, Origin, SideStairs, Trigger, Wire};
use crate::plan::Hoard;
use crate::rng::{Rng, Seed};
use crate::rules;

/// For this many attempts at a level, things may go behind its gates. The proof refuses that if such a
/// gate need not be opened, or not by sure ways.
const BOLD_ATTEMPTS: u32 = 2;
/// How many times the machine that guards a hoard is begun.
const GUARD_TRIES: usize = 12;
/// Of this many sites, an entrance takes the furthest from other stairs.
const SITES_COMPARED: usize = 4;

pub(super) fn furnish(
    build: &mut Build,
    seed: Seed,
    gates: &mut Gates,
    districts: &mut [District],
) -> Result<(), Reason> {
    let rng = &mut seed.rng();
    let page = build.page;
    let mut last_hoard = None;
    for hoard in &page.hoards {
        last_hoard = Some(place_hoard(build, hoard, gates, districts, rng)?);
    }
    for stairway in &page.side_stairs {
        let near = if stairway.kind == StairsKind::Portal { last_hoard } else { None };
        place_stairs(build, stairway, near, gates, rng)?;
    }
    let shut_tile = settle_tile(build, &page.links.gates);
    if let (Some(down), Some(tile)) = (build.level.down, shut_tile) {
        build.level.links.gates[0].tile = Some(tile);
        build.put(down, tile, Origin::Stairs);
    }
    Ok(())
}

/// The tile of stairs that some gates keep shut.
fn settle_tile(build: &Build, gates: &[StairGate]) -> Option<Id<Tile>> {
    let own = gates.iter().find_map(|gate| gate.tile);
    own.or(build.content.plan.stairs.shut).filter(|_| !gates.is_empty())
}

/// The ground that no play can cut off: what joins the stairs, and the plot's goal.
fn sure_ground(build: &Build, gates: &Gates) -> Mask {
    let level = &build.level;
    let mut ground = rules::safe_ground(&level.terrain) - &gates.cells;
    let only_opens = |wire: &Wire| {
        wire.logic.is_empty() && !matches!(wire.trigger, Trigger::Use { is_kept: false, .. })
    };
    let mut plot_wires = level.wires.iter().filter(|wire| wire.machine.is_none());
    if build.attempt < BOLD_ATTEMPTS && level.one_ways.is_empty() && plot_wires.all(only_opens) {
        let of_zones = level.locks.iter().filter(|lock| lock.zone.is_some());
        ground.extend(of_zones.flat_map(|lock| lock.cells.iter().copied()));
    }
    let mut sure =
        ground.flood_from(level.stairs().flat_map(Pos::beside), By::Sides) - &gates.cells;
    if let Some(goal) = goal_ground(build, gates) {
        sure |= &goal;
    }
    sure
}

/// On a last level with a plot, the largest stretch of ground in its goal.
fn goal_ground(build: &Build, gates: &Gates) -> Option<Mask> {
    let level = &build.level;
    let places = &level.plot.as_ref().filter(|_| level.down.is_none())?.places;
    let goal = places.iter().find(|place| place.name == "goal")?;
    let cells = level.sectors.as_ref()?.regions.union(|sector| goal.sectors.contains(&sector));
    let mut left = (rules::safe_ground(&level.terrain) & &cells) - &gates.cells;
    let mut stretches = Vec::new();
    while let Some(start) = left.first() {
        let stretch = left.flood(start);
        left -= &stretch;
        stretches.push(stretch);
    }
    stretches.into_iter().max_by_key(Mask::count)
}

/// The cells of some ground that nothing stands on or is wired to; and of no machine, if any are.
fn free_cells(build: &Build, ground: &Mask) -> Mask {
    let level = &build.level;
    let mut free = ground - &level.terrain.having(Traits::FIXTURE | Traits::FRAIL | Traits::DOOR);
    let occupied =
        level.items.iter().map(|item| item.at).chain(level.monsters.iter().map(|it| it.at));
    let landings = level.exits().flat_map(|exit| exit.at.beside());
    for pos in occupied.chain(landings).chain(level.wires.iter().flat_map(Wire::cells)) {
        free.remove(pos);
    }
    free -= &build.claims.footing;
    let unowned = &free - &build.claims.owned;
    if unowned.is_empty() { free } else { unowned }
}

/// The cell of a room that is the longest walk from the stairs up.
fn far_end(build: &Build, cells: &Mask) -> Option<Pos> {
    let level = &build.level;
    let ground = rules::safe_ground(&level.terrain);
    let distances = rules::walking_distances(&level.terrain, &ground, level.up);
    let roomy = ground.select_among(cells, Around::all_around);
    let choice = if roomy.is_empty() { cells } else { &roomy };
    choice.cells().max_by_key(|&pos| distances.to(pos))
}

/// Gives the cell round which it lies.
fn place_hoard(
    build: &mut Build,
    hoard: &Hoard,
    gates: &mut Gates,
    districts: &mut [District],
    rng: &mut Rng,
) -> Result<Pos, Reason> {
    // A plot or a drawing may have made a token already.
    let made = |kind| build.level.items.iter().find(|item| item.goods.kind == kind);
    let mut heart = hoard.tokens.iter().find_map(|&token| Some(made(token)?.at));
    let tokens = hoard.tokens.iter().filter(|&&token| made(token).is_none());
    let tokens = tokens.map(|&token| (Goods::one(token), ItemSource::Even));
    let prizes = hoard.prizes.iter().map(|&prize| (prize, ItemSource::Reward));
    let mut finds = Vec::from_iter(tokens.chain(prizes)).into_iter();

    let ground_for_it = |build: &Build, gates: &Gates| {
        let goal = goal_ground(build, gates).filter(|goal| !free_cells(build, goal).is_empty());
        goal.unwrap_or_else(|| sure_ground(build, gates))
    };
    if !hoard.guards.is_empty()
        && let Some(find) = finds.next()
    {
        let grounds = [ground_for_it(build, gates), sure_ground(build, gates)];
        heart = Some(build_guard(build, &hoard.guards, find, &grounds, gates, districts, rng)?);
    }
    let ground =
        if heart.is_some() { sure_ground(build, gates) } else { ground_for_it(build, gates) };
    let mut free = free_cells(build, &ground);
    let heart = heart.or_else(|| far_end(build, &free)).ok_or(Cause::NoSite)?;
    let mut claim_cell = |build: &mut Build| {
        let at = free.nearest(heart).ok_or(Cause::NoSite)?;
        free.remove(at);
        build.claims.owned.insert(at);
        Ok::<_, Cause>(at)
    };
    for (goods, source) in finds {
        let at = claim_cell(build)?;
        build.level.items.push(Item::loose(goods, at, source));
    }
    if hoard.horde.is_some() {
        gates.posts.push(Post { at: claim_cell(build)?, horde: hoard.horde });
    }
    Ok(heart)
}

/// Builds one of some machines round an item, on the first of some `grounds` where it fits. Gives the item's cell.
fn build_guard(
    build: &mut Build,
    machines: &[(Id<MachineKind>, i32)],
    (goods, source): (Goods, ItemSource),
    grounds: &[Mask],
    gates: &Gates,
    districts: &mut [District],
    rng: &mut Rng,
) -> Result<Pos, Reason> {
    let mut failure = Cause::NoSite.into();
    for ground in grounds.iter().flat_map(|ground| [ground; GUARD_TRIES / 2]) {
        let drawn =
            machines.iter().map(|&(kind, _)| kind).find(|&kind| build.reserve_for(kind).is_some());
        let machine =
            drawn.or_else(|| rng.weighted(machines.iter().copied())).ok_or(Cause::NoneToDraw)?;
        let Some(at) = ground.pick(rng) else { continue };
        let Some(district) = districts.iter_mut().find(|it| it.window.contains(at)) else {
            continue;
        };
        let request =
            Request { gift: Some(goods), may_dig: true, zone: Some(ground), ..Request::default() };
        match build_in_place(build, machine, district, &gates.cells, request, rng) {
            Ok(item) => {
                let item = &mut build.level.items[item.ok_or(Cause::NoSite)?];
                item.source = source;
                return Ok(item.at);
            }
            Err(reason) => failure = Reason::Vault(machine, reason.cause()),
        }
    }
    Err(failure)
}

fn place_stairs(
    build: &mut Build,
    stairway: &Stairway,
    near: Option<Pos>,
    gates: &Gates,
    rng: &mut Rng,
) -> Result<(), Reason> {
    let StairsLook { tile, in_place_of } = look_of(build, stairway);
    let marked = in_place_of.and_then(|tile| build.level.terrain.holding(tile).pick(rng));
    let at = marked
        .or_else(|| find_site(build, stairway.kind, near, gates, rng))
        .ok_or(Cause::NoSite)?;

    let usual = &build.content.plan.stairs;
    let tile = match stairway.kind {
        StairsKind::Portal => tile.or(usual.portal).unwrap_or(build.profile.tiles.up),
        _ => tile.or(usual.entrance).unwrap_or(build.profile.tiles.down),
    };
    let mut stairs = SideStairs {
        at,
        kind: stairway.kind,
        to: stairway.to,
        tile,
        gates: stairway.gates.clone(),
    };
    let shut_tile = settle_tile(build, &stairs.gates);
    if let Some(first) = stairs.gates.first_mut() {
        first.tile = shut_tile;
    }
    build.put(at, shut_tile.unwrap_or(tile), Origin::Stairs);
    build.claims.owned.insert(at);
    build.claims.footing.extend(rules::landing(&build.level.terrain, at));
    build.level.links.side_stairs.push(stairs);
    build.tell(Event::Placed(Origin::Stairs));
    Ok(())
}

fn look_of(build: &Build, stairway: &Stairway) -> StairsLook {
    let look = match stairway.kind {
        StairsKind::Portal => build.level.address().branch.map(|own| build.content[own].portal),
        _ => stairway.to.branch.map(|other| build.content[other].entrance),
    };
    look.unwrap_or_default()
}

/// A recess in a wall, or else a cell of floor that blocks no way.
fn find_site(
    build: &Build,
    kind: StairsKind,
    near: Option<Pos>,
    gates: &Gates,
    rng: &mut Rng,
) -> Option<Pos> {
    let level = &build.level;
    let free = free_cells(build, &sure_ground(build, gates));
    let mut in_use = gates.cells.clone();
    in_use.extend(
        level.wires.iter().flat_map(Wire::cells).chain(level.monsters.iter().map(|it| it.at)),
    );
    let recesses_clear_of = |taken: &Mask| {
        let is_recess = |at: Pos| {
            let opens = |&facing: &Dir| {
                free.has(at + facing) && Recess::at(&level.terrain, at, facing, 0).is_some()
            };
            Dir::ALL.iter().any(opens) && Rect::around(at, 1).cells().all(|pos| !taken.has(pos))
        };
        (free.widened() & level.terrain.mask(Traits::SOLID)).filter(is_recess)
    };
    let mut sites = recesses_clear_of(&(build.claims.all(level.size().rect()) | &in_use));
    if sites.is_empty() {
        sites = free.select_among(&free, Around::all_around);
    }
    // A drawn level has claimed all its walls, and may have no wide room.
    if sites.is_empty() {
        sites = recesses_clear_of(&in_use);
    }
    if sites.is_empty() {
        sites = rules::safe_ground(&level.terrain).select_among(&free, |cell| !cell.is_neck());
    }
    if kind == StairsKind::Portal {
        return sites.nearest(near.or_else(|| far_end(build, &free))?);
    }
    let room = |pos: &Pos| level.exits().map(|exit| exit.at.distance_squared(*pos)).min();
    (0..SITES_COMPARED).filter_map(|_| sites.pick(rng)).max_by_key(room)
}
