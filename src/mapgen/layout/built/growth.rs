//! The growth layout: rooms are sown in a building's outline, and grow until they fill it.

use super::{Area, Canvas, Floorplan, area_to_share, build_on_lots, lot_of};
use crate::content::{Growth, Links};
use crate::grid::{Dir, Mask, Picker, Rect, Size};
use crate::mapgen::Build;
use crate::rng::Rng;
use std::collections::VecDeque;

/// How many places are tried for one wing of the outline.
const WING_TRIES: usize = 8;

pub(in crate::mapgen::layout) fn lay_out(
    canvas: &mut Canvas,
    rules: &Growth,
    links: &Links,
    rng: &mut Rng,
) -> Floorplan {
    let area = area_to_share(canvas);
    let mut free = match canvas.area {
        Area::Map { .. } => outline(canvas.build, &area, rules, rng) & &area,
        Area::Site { .. } => area.clone(),
    };
    let mut rooms = sow(&mut free, rules, canvas.build.depth, rng);
    grow_rectangles(&mut rooms, &mut free);
    let lots = grow_annexes(rooms, &mut free).iter().map(|rects| lot_of(rects)).collect();
    build_on_lots(canvas, &area, lots, links, rng)
}

/// A union of wings: rectangles that each overlap an earlier one.
fn outline(build: &Build, area: &Mask, rules: &Growth, rng: &mut Rng) -> Mask {
    let mut outline = area.like([]);
    let Some(bounds) = area.bounds() else { return outline };
    for district in bounds.tiled(build.content.pack.size) {
        let wings = add_wings(&mut outline, district, rules, build.depth, rng);
        if district != bounds {
            for gallery in galleries(district, &wings) {
                outline.insert_rect(gallery.grown(rules.gallery_margin.at(build.depth)));
            }
        }
    }
    outline
}

fn add_wings(
    outline: &mut Mask,
    district: Rect,
    rules: &Growth,
    depth: u8,
    rng: &mut Rng,
) -> Vec<Rect> {
    let overlap = Size::new(rules.wing_overlap.at(depth), rules.wing_overlap.at(depth));
    let mut wings: Vec<Rect> = Vec::new();
    for _ in 0..rules.wings.roll(depth, rng) {
        let width = rules.wing_width.roll(depth, rng);
        let height = rules.wing_height.roll(depth, rng);
        let size = Size::new(width, height).within(district.size());
        let is_joined = |wing: &Rect| {
            wings.is_empty() || wings.iter().any(|other| other.within(*wing).size().holds(overlap))
        };
        let added_area = |wing: &Rect| size.area() - outline.crop(*wing).count();
        let tries = (0..WING_TRIES).map(|_| Rect::new(district.pick_corner(size, rng), size));
        let choices = tries.filter(is_joined).take(rules.wing_choices.at(depth) as usize);
        if let Some(wing) = choices.max_by_key(added_area) {
            outline.insert_rect(wing);
            wings.push(wing);
        }
    }
    wings
}

/// What joins one district of a large map to the next: a cross through its middle, and a way from
/// there to its first wing.
fn galleries(district: Rect, wings: &[Rect]) -> [Rect; 3] {
    let middle = district.center();
    let hub = wings.first().map_or(middle, |wing| wing.center());
    [
        Rect::spanning(hub, middle),
        district.edge(Dir::North).moved(Dir::South * (middle.y - district.min.y)),
        district.edge(Dir::West).moved(Dir::East * (middle.x - district.min.x)),
    ]
}

/// Takes the first 3 x 3 cells of each room out of `free`.
fn sow(free: &mut Mask, rules: &Growth, depth: u8, rng: &mut Rng) -> Vec<Rect> {
    let count = free.count().div_ceil(rules.room_area.at(depth) as usize);
    let mut centers = Picker::new(free.select(|cell| cell.here & cell.all_around()));
    // Rooms that begin well apart grow into rooms, and not into slots.
    let mut uncrowded = free.clone();
    let mut rooms = Vec::with_capacity(count);
    for _ in 0..count {
        if let Some(center) = centers.find(rng, |pos| uncrowded.has(pos)) {
            uncrowded.remove_rect(Rect::around(center, rules.rooms_apart.at(depth)));
            free.remove_rect(Rect::around(center, 1));
            rooms.push(Rect::around(center, 1));
        }
    }
    rooms
}

/// The rooms take turns, each pushing its longest side that is still free out by one cell.
pub(super) fn grow_rectangles(rooms: &mut [Rect], free: &mut Mask) {
    let mut growing: Vec<_> = rooms.iter_mut().map(|room| (room, Dir::ALL.map(Some))).collect();
    while !growing.is_empty() {
        growing.retain_mut(|(room, sides)| push_longest_side(room, sides, free));
    }
}

/// Says whether the room grew. `sides` are those not yet found blocked, the one pushed longest ago
/// last; of two of a length, that one is pushed.
fn push_longest_side(room: &mut Rect, sides: &mut [Option<Dir>; 4], free: &mut Mask) -> bool {
    let Size { width, height } = room.size();
    let length = |side: Dir| if side.is_across() { height } else { width };
    loop {
        let open = (0..sides.len()).filter_map(|nth| Some((nth, sides[nth]?)));
        let Some((nth, side)) = open.max_by_key(|&(_, side)| length(side)) else { return false };
        let strip = strip_beyond(*room, side);
        if free.holds_rect(strip) {
            free.remove_rect(strip);
            *room = room.joined(strip);
            sides[..=nth].rotate_right(1);
            return true;
        }
        sides[nth] = None;
    }
}

/// Each room pushes any free part of a side as far as it will go in one move, until none is left.
/// Gives the rectangles of each room.
pub(super) fn grow_annexes(rooms: Vec<Rect>, free: &mut Mask) -> Vec<Vec<Rect>> {
    let mut queue: VecDeque<_> = rooms.iter().copied().enumerate().collect();
    let mut rooms: Vec<_> = rooms.into_iter().map(|room| vec![room]).collect();
    while let Some((room, rect)) = queue.pop_front() {
        for side in Dir::ALL {
            let strip = strip_beyond(rect, side);
            if !free.meets_rect(strip) {
                continue;
            }
            let cells: Vec<_> = strip.cells().filter(|&pos| free.has(pos)).collect();
            for stretch in cells.chunk_by(|a, b| a.steps_to(*b) == 1) {
                let mut annex = Rect::spanning(stretch[0], stretch[stretch.len() - 1]);
                while free.holds_rect(strip_beyond(annex, side)) {
                    annex = annex.joined(strip_beyond(annex, side));
                }
                free.remove_rect(annex);
                rooms[room].push(annex);
                queue.push_back((room, annex));
            }
        }
    }
    rooms
}

/// The line of cells just outside one side of a rectangle.
fn strip_beyond(rect: Rect, side: Dir) -> Rect {
    rect.edge(side).moved(side * 1)
}
