//! Finding a site: a dead end for a room, or open floor for an area or before a door. A room that
//! finds none may dig one.

use super::builder::{Doorway, Request};
use super::{District, dead_end, dug_room};
use crate::content::{Id, MachineKind, SiteKind, Traits};
use crate::grid::{Dir, Mask, Pos, Rect};
use crate::level::Origin;
use crate::mapgen::drawings::Drawn;
use crate::mapgen::{Build, Cause};
use crate::rng::Rng;
use crate::rules;

/// From how many cells an area is grown before it is given up.
const AREA_TRIES: usize = 4;

/// Where a machine goes. Its masks are all on the window of its district.
pub(in crate::mapgen) struct Site {
    pub kind: SiteKind,
    /// Its floor, and for a room all else that its walls hold.
    pub cells: Mask,
    /// The chokepoint of a room or a door; the cell that an area grew from.
    pub entrance: Pos,
    /// The site's cell by the entrance.
    pub threshold: Pos,
    /// The number of cells that it was meant to have.
    pub size: usize,
    /// What more there is to know, if it is a drawing.
    pub drawn: Option<Drawn>,
}

pub(super) fn find(
    build: &mut Build,
    district: &mut District,
    kind: Id<MachineKind>,
    request: &Request,
    rng: &mut Rng,
) -> Result<Site, Cause> {
    let row = &build.content[kind];
    let window = district.window;
    let size = row.size.roll(build.depth, rng) as usize;
    let site = match (row.site, request.doorway) {
        (SiteKind::Room, _) => dead_end::find(build, district, row, request.zone, size, rng),
        (SiteKind::Door, Some(doorway)) => {
            before_door(build, &off_limits(build, window, request.zone), row, doorway, size)
        }
        (SiteKind::Area | SiteKind::Door, _) => {
            open_area(build, &off_limits(build, window, request.zone), row, size, rng)
        }
    };
    if site.is_none() && row.site == SiteKind::Room && request.may_dig {
        let off_limits = off_limits(build, window, request.zone);
        return dug_room::dig(build, Origin::Machine(kind), &off_limits, size, rng);
    }
    site.ok_or(Cause::NoSite)
}

impl Site {
    /// The cells round a room, but for its entrance.
    pub fn walls(&self) -> Mask {
        let mut walls = self.cells.with_rim() - &self.cells;
        walls.remove(self.entrance);
        walls
    }
}

/// The cells of a window that no site may take; with a `zone`, all ground outside that too.
pub(in crate::mapgen) fn off_limits(build: &Build, window: Rect, zone: Option<&Mask>) -> Mask {
    let mut cells = build.claims.all(window);
    let rim = cells.rect();
    for side in Dir::ALL {
        cells.insert_rect(window.edge(side).joined(rim.edge(side)));
    }
    // Stairs that a drawing is about to hold are walled up.
    for stairs in build.level.stairs().filter(|&at| build.level.terrain.is(at, Traits::STAIRS)) {
        cells.insert(stairs);
        cells.extend(stairs.beside());
    }
    if let Some(zone) = zone {
        cells |= &(rules::open_ground(build.level.terrain.view(window)) - &zone.window(window));
    }
    cells
}

fn before_door(
    build: &Build,
    off_limits: &Mask,
    row: &MachineKind,
    doorway: Doorway,
    size: usize,
) -> Option<Site> {
    let Doorway { entrance, inside } = doorway;
    let threshold = entrance + (entrance - inside);
    let view = build.level.terrain.view(off_limits.rect());
    let mut open = view.lacking(Traits::UNSAFE | Traits::FIXTURE) - off_limits;
    open.insert(threshold);
    let cells = grow(&open, threshold, size) - off_limits;
    // The entrance counts toward its size.
    if cells.count() + 1 < row.size.least() as usize {
        return None;
    }
    Some(Site { kind: row.site, cells, entrance, threshold, size, drawn: None })
}

fn open_area(
    build: &Build,
    off_limits: &Mask,
    row: &MachineKind,
    size: usize,
    rng: &mut Rng,
) -> Option<Site> {
    let view = build.level.terrain.view(off_limits.rect());
    let open = view.lacking(Traits::UNSAFE | Traits::FIXTURE)
        - off_limits
        - &view.having(Traits::DOOR | Traits::SECRET | Traits::FRAIL).widened();
    let roomy = open.select_among(&open, |cell| cell.n & cell.e & cell.s & cell.w);
    for _ in 0..AREA_TRIES {
        let start = roomy.pick(rng)?;
        let cells = grow(&open, start, size);
        if cells.count() >= row.size.least() as usize {
            return Some(Site {
                kind: row.site,
                cells,
                entrance: start,
                threshold: start,
                size,
                drawn: None,
            });
        }
    }
    None
}

/// The cells of `open` nearest to `start`, a whole wave at a time, until there are enough.
fn grow(open: &Mask, start: Pos, size: usize) -> Mask {
    let near = open.window(Rect::around(start, size.isqrt() as i32 + 2).within(open.rect()));
    let mut cells = near.like([start]);
    let mut count_before = 1;
    for wave in 0.. {
        // Every other wave turns corners too, which keeps the site round.
        cells = if wave % 2 == 0 {
            cells.select_among(&near, |cell| cell.here | cell.any_beside())
        } else {
            cells.select_among(&near, |cell| cell.here | cell.any_around())
        };
        let count = cells.count();
        if count == count_before || count >= size {
            break;
        }
        count_before = count;
    }
    cells.flood(start).window(open.rect())
}
