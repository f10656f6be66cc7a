//! The growth layout: rooms grow from seeds until they fill a building's outline.

use super::sector_of;
use crate::content::Growth;
use crate::grid::{Dir, Mask, Picker, Rect, Size};
use crate::mapgen::Build;
use crate::rng::Rng;
use std::collections::VecDeque;

pub(super) fn sectors(
    build: &Build,
    area: &Mask,
    is_outline: bool,
    rules: &Growth,
    rng: &mut Rng,
) -> Vec<Mask> {
    let mut free = if is_outline { area.clone() } else { outline(build, area, rules, rng) & area };
    let mut rooms = seeds(&mut free, rules.room_area.at(build.depth) as usize, rng);
    grow_rectangles(&mut rooms, &mut free);
    grow_wings(rooms, &mut free).iter().map(|rects| sector_of(rects)).collect()
}

/// A union of rectangles, each overlapping one before it.
fn outline(build: &Build, area: &Mask, rules: &Growth, rng: &mut Rng) -> Mask {
    let (mut outline, depth) = (area.like([]), build.depth);
    let Some(bounds) = area.bounds() else { return outline };
    for district in bounds.tiled(build.content.pack.size) {
        let mut wings: Vec<Rect> = Vec::new();
        for _ in 0..rules.wings.roll(depth, rng) {
            let size =
                Size::new(rules.wing_width.roll(depth, rng), rules.wing_height.roll(depth, rng))
                    .within(district.size());
            let overlaps = |wing: &Rect| {
                wings.is_empty()
                    || wings.iter().any(|other| other.within(*wing).size().holds(Size::new(4, 4)))
            };
            let tries = (0..8).map(|_| Rect::new(district.pick_corner(size, rng), size));
            // Of a few places, the one that adds the most.
            let added = |wing: &Rect| size.area() - outline.crop(*wing).count();
            if let Some(wing) = tries.filter(overlaps).take(4).max_by_key(added) {
                outline.insert_rect(wing);
                wings.push(wing);
            }
        }
        // A gallery runs through each district of a large map, to join it to the next.
        if district != bounds {
            let (hub, middle) =
                (wings.first().map_or(district.center(), |wing| wing.center()), district.center());
            for gallery in [
                Rect::spanning(hub, middle),
                district.edge(Dir::North).moved(Dir::South * (middle.y - district.min.y)),
                district.edge(Dir::West).moved(Dir::East * (middle.x - district.min.x)),
            ] {
                outline.insert_rect(gallery.grown(2));
            }
        }
    }
    outline
}

fn seeds(free: &mut Mask, room_area: usize, rng: &mut Rng) -> Vec<Rect> {
    let count = free.count().div_ceil(room_area);
    let mut centers = Picker::new(free.select(|cell| cell.here & cell.all_around()));
    // Seeds that keep their distance grow into rooms, not slots.
    let mut clear = free.clone();
    let mut sow = || {
        let center = centers.find(rng, |pos| clear.has(pos))?;
        clear.remove_rect(Rect::around(center, 4));
        free.remove_rect(Rect::around(center, 1));
        Some(Rect::around(center, 1))
    };
    (0..count).filter_map(|_| sow()).collect()
}

/// The rooms take turns, each pushing its longest side that is still free out by one cell.
pub(super) fn grow_rectangles(rooms: &mut [Rect], free: &mut Mask) {
    // Each room's sides that are still free, the one pushed longest ago last.
    let mut growing: Vec<_> = rooms.iter_mut().map(|room| (room, Dir::ALL.map(Some))).collect();
    while !growing.is_empty() {
        growing.retain_mut(|(room, ways)| {
            let Size { width, height } = room.size();
            let length = |way: Dir| if way.is_across() { height } else { width };
            let open = |ways: &[Option<Dir>; 4]| {
                (0..4).filter_map(|nth| Some((nth, ways[nth]?))).max_by_key(|&(_, way)| length(way))
            };
            while let Some((nth, way)) = open(ways) {
                let strip = room.edge(way).moved(way * 1);
                if free.holds_rect(strip) {
                    free.remove_rect(strip);
                    **room = room.joined(strip);
                    ways[..=nth].rotate_right(1);
                    return true;
                }
                ways[nth] = None;
            }
            false
        });
    }
}

/// Each room pushes any free part of a side as far as it will go in one move, until none is left.
pub(super) fn grow_wings(rooms: Vec<Rect>, free: &mut Mask) -> Vec<Vec<Rect>> {
    let mut queue: VecDeque<_> = rooms.iter().copied().enumerate().collect();
    let mut rooms: Vec<_> = rooms.into_iter().map(|room| vec![room]).collect();
    while let Some((room, rect)) = queue.pop_front() {
        for way in Dir::ALL {
            if !free.meets_rect(rect.edge(way).moved(way * 1)) {
                continue;
            }
            let side: Vec<_> =
                rect.edge(way).moved(way * 1).cells().filter(|&pos| free.has(pos)).collect();
            for part in side.chunk_by(|a, b| a.steps_to(*b) == 1) {
                let mut wing = Rect::spanning(part[0], part[part.len() - 1]);
                while free.holds_rect(wing.edge(way).moved(way * 1)) {
                    wing = wing.joined(wing.moved(way * 1));
                }
                free.remove_rect(wing);
                rooms[room].push(wing);
                queue.push_back((room, wing));
            }
        }
    }
    rooms
}
