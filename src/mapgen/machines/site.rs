//! Finding a site: a dead end for a room, or open floor for an area. A room that finds none may dig one.

use super::works::{Order, Works};
use crate::content::{CellClass, Id, MachineKind, Preparation, SiteKind, Traits};
use crate::grid::{By, DeadEnd, Dir, Mask, Pos, Rect, Size, Stencil};
use crate::level::{Origin, Terrain};
use crate::mapgen::{Build, Cause};
use crate::rng::Rng;
use crate::rules;

/// Where a machine goes. Its masks are all on the window of its works.
pub struct Site {
    pub kind: SiteKind,
    /// Its floor, and for a room all else that its walls hold.
    pub cells: Mask,
    /// The chokepoint of a room or a door; the cell that an area grew from.
    pub entrance: Pos,
    /// The site's cell by the entrance.
    pub threshold: Pos,
    /// The number of cells that it was meant to have.
    pub size: usize,
}

pub(super) fn find(
    works: &mut Works,
    build: &mut Build,
    kind: Id<MachineKind>,
    order: &Order,
    rng: &mut Rng,
) -> Result<Site, Cause> {
    let (row, window) = (&build.content[kind], works.window);
    let size = row.size.roll(build.depth, rng) as usize;
    let view = build.level.terrain.view(window);
    match (row.site, order.doorway) {
        (SiteKind::Room, _) => find_room(works, build, row, order, size, rng).or_else(|cause| {
            let off_limits = order.digs.then(|| off_limits(build, window, order)).ok_or(cause)?;
            dig_room(build, Origin::Machine(kind), &off_limits, size, rng)
        }),
        (SiteKind::Door, Some((entrance, inside))) => {
            let threshold = entrance + (entrance - inside);
            let off_limits = off_limits(build, window, order);
            let mut open = view.lacking(Traits::UNSAFE | Traits::FIXTURE) - &off_limits;
            open.insert(threshold);
            let cells = grow(&open, threshold, size) - &off_limits;
            let is_large = cells.count() + 1 >= row.size.least() as usize;
            is_large
                .then_some(Site { kind: row.site, cells, entrance, threshold, size })
                .ok_or(Cause::NoSite)
        }
        _ => {
            const TRIES: usize = 4;
            let open = view.lacking(Traits::UNSAFE | Traits::FIXTURE)
                - &off_limits(build, window, order)
                - &view.having(Traits::DOOR | Traits::SECRET | Traits::FRAIL).widened();
            let roomy = open.select_among(&open, |cell| cell.n & cell.e & cell.s & cell.w);
            let sites = std::iter::from_fn(|| roomy.pick(rng))
                .take(TRIES)
                .map(|at| (at, grow(&open, at, size)));
            let mut sites = sites.map(|(at, cells)| Site {
                kind: row.site,
                cells,
                entrance: at,
                threshold: at,
                size,
            });
            sites.find(|site| site.cells.count() >= row.size.least() as usize).ok_or(Cause::NoSite)
        }
    }
}

/// The cells of a window that no site may take.
fn off_limits(build: &Build, window: Rect, order: &Order) -> Mask {
    let mut cells = build.claims.all(window);
    let rim = cells.rect();
    for side in Dir::ALL {
        cells.insert_rect(window.edge(side).joined(rim.edge(side)));
    }
    for stairs in build.level.stairs() {
        cells.extend(stairs.beside().into_iter().chain([stairs]));
    }
    if let Some(zone) = order.zone {
        cells |= &(rules::open_ground(build.level.terrain.view(window)) - &zone.window(window));
    }
    cells
}

/// The cells of `open` nearest to `start`, a whole wave at a time, until there are enough.
fn grow(open: &Mask, start: Pos, size: usize) -> Mask {
    let near = open.window(Rect::around(start, size.isqrt() as i32 + 2).within(open.rect()));
    let mut cells = near.like([start]);
    let mut count = 1;
    for wave in 0.. {
        // Every other wave turns corners too, which keeps the site round.
        cells = match wave % 2 {
            0 => cells.select_among(&near, |cell| cell.here | cell.any_beside()),
            _ => cells.select_among(&near, |cell| cell.here | cell.any_around()),
        };
        if std::mem::replace(&mut count, cells.count()) == count || count >= size {
            break;
        }
    }
    cells.flood(start).window(open.rect())
}

fn pockets(build: &Build, window: Rect) -> Vec<DeadEnd> {
    let view = build.level.terrain.view(window);
    let (ground, walls) =
        (rules::open_ground(view), view.having(Traits::SOLID) - &view.having(Traits::SECRET));
    let necks = walls.select_among(&ground, |wall| wall.is_gap());
    let entrances = (&ground - &necks).select_among(&necks, |room| room.any_beside());
    let mut pockets = ground.dead_ends(&entrances);
    pockets.retain(|&DeadEnd { entrance, inward, size }| {
        size <= LARGEST_POCKET
            && !necks.has(entrance + inward)
            && ground.has(entrance + inward.opposite())
    });
    pockets
}

/// No more ground than this counts as a dead end.
const LARGEST_POCKET: usize = 250;

fn find_room(
    works: &mut Works,
    build: &Build,
    row: &MachineKind,
    order: &Order,
    size: usize,
    rng: &mut Rng,
) -> Result<Site, Cause> {
    let (window, terrain) = (works.window, &build.level.terrain);
    let least =
        row.size.least() as usize / if row.prepare.contains(&Preparation::Enlarge) { 3 } else { 1 };
    let sizes = least..=row.size.most() as usize;
    let all = works.pockets.get_or_insert_with(|| pockets(build, window));
    let is_near = |pocket: &&DeadEnd| order.zone.is_none_or(|zone| zone.has(pocket.entrance));
    let fitting = all.iter().filter(|pocket| sizes.contains(&pocket.size));
    let mut fitting: Vec<_> = fitting.filter(is_near).collect();
    if fitting.is_empty() {
        return Err(Cause::NoSite);
    }
    let view = terrain.view(window);
    let (ground, off_limits) = (rules::open_ground(view), &off_limits(build, window, order));
    let site = |pocket: &DeadEnd| {
        let (entrance, threshold) = (pocket.entrance, pocket.entrance + pocket.inward);
        let front = entrance + pocket.inward.opposite();
        if !can_be_doorway(terrain, &ground, pocket)
            || off_limits.has(entrance)
            || build.claims.owned.has(front)
        {
            return None;
        }
        let mut ground = ground.clone();
        ground.remove(entrance);
        let floor = ground.flood(threshold);
        if !sizes.contains(&floor.count()) || floor.meets(off_limits) || floor.has(front) {
            return None;
        }
        let mut unwalled = view.lacking(Traits::SOLID) | &ground;
        unwalled.remove(entrance);
        let enclosed = unwalled.flood_from([threshold], By::Corners);
        let is_enclosed = !enclosed.has(front)
            && !enclosed.meets(off_limits)
            && enclosed.count() <= 2 * sizes.end();
        // A lake can be walled off, but not floor that touches the room at a corner.
        let can_be_walled = || {
            row.prepare.contains(&Preparation::WallIn)
                && !(floor.with_rim() - &floor).meets(&(off_limits & &unwalled | &ground))
        };
        let cells = if is_enclosed { enclosed } else { can_be_walled().then(|| floor.clone())? };
        // What another machine has put up is no wall: it may open.
        let leans = cells.with_rim().meets(&build.claims.owned.window(window));
        (!leans).then_some(Site { kind: SiteKind::Room, cells, entrance, threshold, size })
    };
    std::iter::from_fn(|| rng.take(&mut fitting)).find_map(site).ok_or(Cause::NoSite)
}

/// Whether the way into a dead end lies between two walls, with safe ground before it.
fn can_be_doorway(terrain: &Terrain, ground: &Mask, pocket: &DeadEnd) -> bool {
    let DeadEnd { entrance, inward, .. } = *pocket;
    let is_wall = |pos| terrain.is(pos, Traits::SOLID) && !ground.has(pos);
    ground.has(entrance)
        && !terrain.is(entrance, Traits::FRAIL)
        && !terrain.is(entrance + inward.opposite(), Traits::UNSAFE | Traits::DOOR)
        && inward.sides().iter().all(|&side| is_wall(entrance + side))
        && rules::is_clear_of_doors(terrain, entrance)
}

/// Builds a walled room over whatever is there, wherever that parts nothing and it can have a door.
fn dig_room(
    build: &mut Build,
    origin: Origin,
    off_limits: &Mask,
    size: usize,
    rng: &mut Rng,
) -> Result<Site, Cause> {
    const TRIES: usize = 60;
    let window = off_limits.rect();
    let height = (rng.between(55, 85) as usize * size / 100).isqrt().max(2);
    let inner = Size::new(size.div_ceil(height) as i32, height as i32);
    let outer = inner.rect().grown(1).size();
    let (view, shape) = (build.level.terrain.view(window), !Mask::new(outer));
    let (stencil, safe) = (Stencil::new(&shape), rules::safe_ground(view));
    let taboo = view.having(Traits::THRESHOLD).with_rim() | off_limits;
    let (allowed, doorsteps) = (!taboo, rules::cells_of_class(view, CellClass::Floor) - off_limits);
    let spot = |corner: Pos| {
        let walls = Rect::new(corner, outer);
        let is_clear =
            allowed.holds_rect(walls) && stencil.spares(&safe.crop(stencil.window(corner)));
        let floor = is_clear.then(|| walls.grown(-1))?;
        let doors = Dir::ALL.into_iter().flat_map(|out| {
            floor.cells().filter(move |&pos| !floor.contains(pos + out)).map(move |pos| (pos, out))
        });
        let doors: Vec<_> = doors.filter(|&(pos, out)| doorsteps.has(pos + out * 2)).collect();
        (!doors.is_empty()).then(|| (safe.crop(walls).count(), walls, doors))
    };
    // Of a few places, the one that buries the least floor.
    let corners = (0..TRIES).map(|_| window.pick_corner(outer, rng));
    let (_, walls, mut doors) =
        corners.filter_map(spot).take(3).min_by_key(|spot| spot.0).ok_or(Cause::NoRoom)?;
    let (threshold, out) = rng.take(&mut doors).ok_or(Cause::NoRoom)?;
    let (tiles, mut cells) = (&build.profile.tiles, off_limits.like([]));
    cells.insert_rect(walls.grown(-1));
    build.level.terrain.paint(&shape, walls.min, &[tiles.wall], origin);
    build.level.terrain.paint(&cells, Pos::ZERO, &[tiles.floor], origin);
    build.dig(threshold + out, origin);
    Ok(Site { kind: SiteKind::Room, cells, entrance: threshold + out, threshold, size })
}
