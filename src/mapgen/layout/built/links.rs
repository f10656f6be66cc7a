//! From separate rooms to one level: links, a spanning tree, passages and secret rooms.

use super::openings::{self, Opening};
use super::{Canvas, Floorplan};
use crate::content::{Id, Links, Tile};
use crate::grid::{By, Dir, Groups, Mask, Pos, Rect, Regions};
use crate::level::Origin;
use crate::rng::Rng;
use std::cmp::Reverse;

/// The least area of a group of rooms that is worth a passage round a drawing.
const LEAST_PARTED_GROUP: usize = 40;

/// Digs the rooms that are the parts of `floor`, and joins them. A site gets no secret rooms.
pub(super) fn connect(
    canvas: &mut Canvas,
    floor: &Mask,
    rules: &Links,
    rng: &mut Rng,
) -> Floorplan {
    let depth = canvas.build.depth;
    let rooms = floor.regions(By::Sides);
    let secret_door = if canvas.is_map() { canvas.profile.secret_doors() } else { None };
    let most_secrets = match secret_door {
        Some(_) => canvas.build.scale.count(rules.secret_rooms.roll(depth, rng), rng).max(1),
        None => 0,
    };
    let links = links(floor, &rooms);
    // What the rock of a drawing has parted is joined again afterwards.
    let is_parted = canvas.is_map() && !canvas.build.claims.walls.is_empty();
    let least_kept = if is_parted { LEAST_PARTED_GROUP } else { usize::MAX };
    let joins =
        Joins::draw(&rooms.sizes(), links, rules, most_secrets as usize, least_kept, depth, rng);

    let mut built = rooms.union(|room| joins.kept[room]);
    for link in &joins.passages {
        built.insert_rect(link.wall);
    }
    canvas.paint(&built, Pos::ZERO, canvas.profile.tiles.floor, Origin::Building);
    let mut floorplan = Floorplan { doorways: Vec::with_capacity(32), ..Floorplan::new(built) };
    for link in &joins.doors {
        open_wall(canvas, &mut floorplan, link.wall, rules, rng);
    }
    if let Some(secret_door) = secret_door {
        floorplan.secret_rooms = hide_rooms(canvas, &rooms, &joins.secrets, secret_door.tile);
    }
    floorplan
}

/// A stretch of wall that two rooms share.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub rooms: [usize; 2],
    pub wall: Rect,
}

/// For each two rooms that share a wall, its longest straight stretch.
pub(super) fn links(floor: &Mask, rooms: &Regions) -> Vec<Link> {
    let mut links = Vec::with_capacity(64);
    let upright = floor.select(|cell| !cell.here & cell.is_gap_across());
    let flat = floor.select(|cell| !cell.here & cell.is_gap_down());
    for (walls, through, along) in [(upright, Dir::East, Dir::South), (flat, Dir::South, Dir::East)]
    {
        for start in walls.cells().filter(|&pos| !walls.has(pos + along.opposite())) {
            let mut end = start;
            while walls.has(end + along) {
                end = end + along;
            }
            if let Some(a) = rooms.at(start + through)
                && let Some(b) = rooms.at(start + through.opposite())
                && a != b
            {
                links.push(Link { rooms: [a.min(b), a.max(b)], wall: Rect::spanning(start, end) });
            }
        }
    }
    links.sort_by_key(|link| (link.rooms, Reverse(link.wall.size().area())));
    links.dedup_by_key(|link| link.rooms);
    links
}

/// Which rooms are built, and how they are joined.
#[derive(Debug)]
pub(super) struct Joins {
    /// For each room, whether it is built.
    pub kept: Vec<bool>,
    /// Links that get doors and windows.
    pub doors: Vec<Link>,
    /// Links whose wall is taken out.
    pub passages: Vec<Link>,
    /// Secret rooms, each with its one link.
    pub secrets: Vec<(usize, Link)>,
}

impl Joins {
    /// `sizes` are the rooms' areas. The largest group of rooms is built, and any of `least_kept` cells.
    pub fn draw(
        sizes: &[usize],
        mut links: Vec<Link>,
        rules: &Links,
        most_secrets: usize,
        least_kept: usize,
        depth: u8,
        rng: &mut Rng,
    ) -> Joins {
        // A random spanning forest, with some of the other links put back.
        rng.shuffle(&mut links);
        let mut groups = Groups::new(sizes.len());
        links.retain(|link| {
            let is_in_tree = groups.merge(link.rooms[0], link.rooms[1]);
            is_in_tree || rng.chance(rules.restored.at(depth))
        });
        let kept = kept_groups(sizes, &mut groups, least_kept);
        links.retain(|link| kept[link.rooms[0]]);

        let mut link_counts = vec![0; sizes.len()];
        for room in links.iter().flat_map(|link| link.rooms) {
            link_counts[room] += 1;
        }
        let (passages, mut doors): (Vec<_>, Vec<_>) =
            links.into_iter().partition(|_| rng.chance(rules.passages.at(depth)));
        let secrets = smallest_dead_ends(sizes, &doors, &link_counts, most_secrets);
        doors.retain(|link| secrets.iter().all(|(_, secret)| secret.rooms != link.rooms));
        Joins { kept, doors, passages, secrets }
    }
}

/// For each room, whether it is in the group of greatest area, or in one of the `least` or more.
fn kept_groups(sizes: &[usize], groups: &mut Groups, least: usize) -> Vec<bool> {
    let mut areas = vec![0; sizes.len()];
    for (room, size) in sizes.iter().enumerate() {
        areas[groups.find(room)] += size;
    }
    let largest = (0..sizes.len()).max_by_key(|&group| areas[group]);
    let is_kept = |group: usize| Some(group) == largest || areas[group] >= least;
    (0..sizes.len()).map(|room| is_kept(groups.find(room))).collect()
}

/// Up to `most` rooms whose one link is among `doors`, each with that link.
fn smallest_dead_ends(
    sizes: &[usize],
    doors: &[Link],
    link_counts: &[usize],
    most: usize,
) -> Vec<(usize, Link)> {
    let mut dead_ends = Vec::new();
    for &link in doors {
        let [a, b] = link.rooms;
        for (room, other) in [(a, b), (b, a)] {
            // Two rooms alone are a level, not a room and its secret.
            if link_counts[room] == 1 && link_counts[other] > 1 {
                dead_ends.push((room, link));
            }
        }
    }
    dead_ends.sort_by_key(|&(room, _)| sizes[room]);
    let mut chosen: Vec<(usize, Link)> = Vec::new();
    for (room, link) in dead_ends {
        let door = link.wall.center();
        let touches_a_door =
            chosen.iter().any(|(_, other)| other.wall.center().steps_to(door) <= 1);
        if chosen.len() < most && !touches_a_door {
            chosen.push((room, link));
        }
    }
    chosen
}

/// Puts doorways and windows in a wall that two rooms share.
fn open_wall(
    canvas: &mut Canvas,
    floorplan: &mut Floorplan,
    wall: Rect,
    rules: &Links,
    rng: &mut Rng,
) {
    let along = if wall.size().width > 1 { Dir::East } else { Dir::South };
    let nth_cell = |nth: usize| wall.min + along * nth as i32;
    for (opening, span) in openings::along(wall.size().area(), rules, canvas.build.depth, rng) {
        let cells = Rect::spanning(nth_cell(span.start), nth_cell(span.end - 1));
        let tile = match opening {
            Opening::Door => Some(canvas.profile.tiles.floor),
            Opening::Window => canvas.profile.tiles.window,
        };
        let Some(tile) = tile else { continue };
        for pos in cells.cells() {
            canvas.put(pos, tile, Origin::Building);
        }
        match (opening, span.len()) {
            (Opening::Door, 1) => floorplan.doorways.push(cells.min),
            (Opening::Door, _) => floorplan.wide_doorways.push(cells),
            (Opening::Window, _) => {}
        }
    }
}

/// Gives each secret room its door, claims their walls, and gives their floor.
fn hide_rooms(
    canvas: &mut Canvas,
    rooms: &Regions,
    secrets: &[(usize, Link)],
    door: Id<Tile>,
) -> Mask {
    let mut is_secret = vec![false; rooms.count()];
    for &(room, link) in secrets {
        is_secret[room] = true;
        canvas.put(link.wall.center(), door, Origin::Building);
    }
    let floor = rooms.union(|room| is_secret[room]);
    canvas.build.claims.walls |= &(floor.with_rim() - &floor);
    floor
}
