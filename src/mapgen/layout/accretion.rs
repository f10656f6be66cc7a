//! The accretion layout: each room is slid over the level until it sits against one already there.
//!
//! A large map is built one district at a time, each about the pack's usual size, so that a try
//! costs the same on any map and every part is as full as the next.

use super::{Area, Canvas, Floorplan};
use crate::content::{Accretion, Hallways, Id, Room, Traits};
use crate::grid::{Dir, Mask, Pos, Rect};
use crate::level::{Level, Origin};
use crate::mapgen::{Build, Cause, Event, shapes};
use crate::plan::Scale;
use crate::rng::{Odds, Rng};

/// How many rooms are drawn for the first of a district before it goes without.
const FIRST_ROOM_TRIES: usize = 10;
/// How many places are tried for a doorway in one side of a room.
const DOORWAY_TRIES: usize = 4;

pub(super) fn lay_out(canvas: &mut Canvas, rules: &Accretion, rng: &mut Rng) -> Floorplan {
    let mut doorways = Vec::with_capacity(32);
    let mut rooms = match canvas.area {
        Area::Map { bounds, .. } => {
            fill_map(canvas, bounds, rules, &mut doorways, rng);
            canvas.build.level.terrain.lacking(Traits::SOLID)
        }
        Area::Site { cells, start, .. } => {
            let mut rock = Rock::of_site(cells, start);
            let tries = rules.tries.at(canvas.build.depth);
            add_rooms(canvas, rules, &mut rock, tries, &mut doorways, rng);
            canvas.build.level.terrain.view(cells.rect()).lacking(Traits::SOLID) & cells
        }
    };
    for &doorway in &doorways {
        rooms.remove(doorway);
    }
    Floorplan { doorways, has_necks: true, ..Floorplan::new(rooms) }
}

fn fill_map(
    canvas: &mut Canvas,
    map: Rect,
    rules: &Accretion,
    doorways: &mut Vec<Pos>,
    rng: &mut Rng,
) {
    let content = canvas.build.content;
    let depth = canvas.build.depth;
    // A cell of each district's first room.
    let mut starts: Vec<Pos> = Vec::new();
    for district in map.tiled(content.pack.size) {
        let nearest =
            starts.iter().copied().min_by_key(|pos| pos.distance_squared(district.center()));
        starts.extend(add_first_room(canvas, rules, district, nearest, rng));
        let window = district.grown(rules.overlap.at(depth)).within(map);
        let mut rock = Rock::of_map(canvas.build, window);
        let tries = Scale::of(district.size(), content).count(rules.tries.at(depth), rng);
        add_rooms(canvas, rules, &mut rock, tries, doorways, rng);
    }
}

/// Puts a room anywhere in the district's free rock, with a tunnel toward any `earlier` floor.
/// Gives one of its cells.
fn add_first_room(
    canvas: &mut Canvas,
    rules: &Accretion,
    district: Rect,
    earlier: Option<Pos>,
    rng: &mut Rng,
) -> Option<Pos> {
    let content = canvas.build.content;
    let depth = canvas.build.depth;
    let inside = district.size().rect().grown(-1);
    let free = Rock::of_map(canvas.build, district).free;
    let (room, floor) = (0..FIRST_ROOM_TRIES).find_map(|_| {
        let room = rules.first.draw(depth, rng)?;
        let shape = shapes::draw(&content[room].shape, depth, inside.size(), rng)?;
        let mut floor = Mask::new(district.size());
        floor.stamp(&shape, inside.pick_corner(shape.size(), rng));
        floor &= &free;
        if floor.count() != shape.count() {
            floor = floor.largest_part();
        }
        (!floor.is_empty()).then_some((room, floor))
    })?;
    let start = floor.pick(rng)? + district.min;
    if let Some(goal) = earlier {
        for pos in tunnel(&canvas.build.level, start, goal) {
            canvas.dig(pos, Origin::Room(room));
        }
    }
    carve(canvas, room, &floor, district.min);
    canvas.build.tell(Event::Placed(Origin::Room(room)));
    Some(start)
}

/// The cells from `start` toward `goal`, across and then down, until one is beside floor.
fn tunnel(level: &Level, start: Pos, goal: Pos) -> Vec<Pos> {
    let is_open = |pos: Pos| !level.terrain.is(pos, Traits::SOLID);
    let mut cells = vec![start];
    let mut pos = start;
    while !pos.beside().into_iter().any(is_open) {
        if pos.x == goal.x {
            pos.y += (goal.y - pos.y).signum();
        } else {
            pos.x += (goal.x - pos.x).signum();
        }
        cells.push(pos);
    }
    cells
}

fn carve(canvas: &mut Canvas, room: Id<Room>, shape: &Mask, at: Pos) {
    let floor = canvas.build.content[room].floor.unwrap_or(canvas.profile.tiles.floor);
    canvas.paint(shape, at, floor, Origin::Room(room));
}

/// Tries rooms one after another. Those in a machine's site are not reported.
fn add_rooms(
    canvas: &mut Canvas,
    rules: &Accretion,
    rock: &mut Rock,
    tries: i32,
    doorways: &mut Vec<Pos>,
    rng: &mut Rng,
) {
    let depth = canvas.build.depth;
    let rooms = Odds::new(rules.rooms.at(depth));
    for tries_left in (0..tries).rev() {
        let Some(room) = rooms.draw(rng) else { return };
        let hallway = rules.hallways.as_ref().filter(|hallways| {
            tries_left >= hallways.spare_tries.at(depth) && rng.chance(hallways.chance.at(depth))
        });
        let outcome = attach(canvas, rock, room, hallway, rng);
        if let Ok(doorway) = outcome {
            doorways.push(doorway);
        }
        if canvas.is_map() {
            canvas.build.report(Origin::Room(room), outcome.map(drop));
        }
    }
}

/// Draws a room, digs it where it can open onto the floor, and gives its doorway.
fn attach(
    canvas: &mut Canvas,
    rock: &mut Rock,
    room: Id<Room>,
    hallway: Option<&Hallways>,
    rng: &mut Rng,
) -> Result<Pos, Cause> {
    let depth = canvas.build.depth;
    let shape = shapes::draw(&canvas.build.content[room].shape, depth, rock.window.size(), rng);
    let mut shape = shape.ok_or(Cause::NoBlob)?;
    let mut sides = Dir::ALL;
    rng.shuffle(&mut sides);
    let mut sides = sides.into_iter();
    let mut next_doorway =
        |shape: &Mask, rng: &mut Rng| sides.find_map(|out| doorway_in(shape, out, rng));
    let place = match hallway {
        None => rock.fit(&shape, |rng| next_doorway(&shape, rng), rng),
        Some(rules) => {
            let start = next_doorway(&shape, rng).ok_or(Cause::NoRoom)?;
            let mut end = Some(add_hallway(&mut shape, start, rules, depth, rng));
            rock.fit(&shape, |_| end.take(), rng)
        }
    };
    let (corner, doorway) = place.ok_or(Cause::NoRoom)?;
    let corner_on_map = rock.window.min + corner;
    let doorway_on_map = corner_on_map + doorway.at;
    if !rock.window.grown(-1).contains(doorway_on_map) {
        return Err(Cause::NoRoom);
    }
    rock.add(&shape, corner, corner + doorway.at);
    carve(canvas, room, &shape, corner_on_map);
    canvas.dig(doorway_on_map, Origin::Room(room));
    Ok(doorway_on_map)
}

/// The part of the level that rooms are being added to. Its masks count from the window's corner.
struct Rock {
    window: Rect,
    floor: Mask,
    /// Where new floor may go without touching the old.
    free: Mask,
}

impl Rock {
    fn of_map(build: &Build, window: Rect) -> Rock {
        let level = &build.level;
        let floor = level.terrain.lacking_in(window, Traits::SOLID);
        let mut free = floor.select(|cell| !(cell.here | cell.any_around()));
        free.clear_border();
        free.erase(&build.claims.walls, -window.min);
        // Rock is left at each planned spot, for the stairs to be cut into.
        for spot in level.stairs() {
            free.remove_rect(Rect::around(spot - window.min, 1));
        }
        Rock { window, floor, free }
    }

    fn of_site(cells: &Mask, start: Pos) -> Rock {
        let window = cells.bounds().unwrap_or(Rect::around(start, 0)).grown(1);
        let floor = Mask::of(window.size(), [start - window.min]);
        let free = cells.crop(window) - &floor.with_rim();
        Rock { window, floor, free }
    }

    fn add(&mut self, shape: &Mask, corner: Pos, doorway: Pos) {
        self.floor.stamp(shape, corner);
        self.floor.insert(doorway);
        self.free = self.floor.select_among(&self.free, |cell| !(cell.here | cell.any_around()));
    }

    /// Where the corner of `shape` goes for the first of some doorways that can open onto floor.
    fn fit(
        &self,
        shape: &Mask,
        mut next_doorway: impl FnMut(&mut Rng) -> Option<Doorway>,
        rng: &mut Rng,
    ) -> Option<(Pos, Doorway)> {
        let fitting = self.free.fitting(shape)?;
        loop {
            let doorway = next_doorway(rng)?;
            // No floor touches a shape that fits, so the doorway has a wall on either hand.
            let outside = doorway.at + doorway.out;
            let inside = doorway.at + doorway.out.opposite();
            if let Some(corner) = fitting.pick(outside, inside, &self.floor, rng) {
                return Some((corner, doorway));
            }
        }
    }
}

/// A doorway in a shape's wall: its cell, counted from the shape's corner, and the way out.
#[derive(Clone, Copy)]
struct Doorway {
    at: Pos,
    out: Dir,
}

/// A doorway on one side of a shape, from which a straight hallway would touch none of its floor.
fn doorway_in(shape: &Mask, out: Dir, rng: &mut Rng) -> Option<Doorway> {
    let edge =
        (0..DOORWAY_TRIES).find_map(|_| shape.first_cell_from(out, shape.rect().pick(rng)))?;
    Some(Doorway { at: edge + out, out })
}

/// Trails a hallway from a doorway, and gives the doorway at its end.
fn add_hallway(
    shape: &mut Mask,
    start: Doorway,
    rules: &Hallways,
    depth: u8,
    rng: &mut Rng,
) -> Doorway {
    let lengths = if start.out.is_across() { &rules.across } else { &rules.down };
    let end = start.at + start.out * (lengths.roll(depth, rng) - 1);
    let hallway = Rect::spanning(start.at, end);
    let whole = shape.size().rect().joined(hallway);
    *shape = shape.crop(whole);
    shape.insert_rect(hallway.moved(-whole.min));
    let end = end - whole.min;
    let turns = rng.chance(rules.turn.at(depth)) && !is_flanked(shape, end, start.out);
    let out = if turns { start.out.sides()[rng.below(2)] } else { start.out };
    Doorway { at: end + out, out }
}

/// Whether the room comes so near the hallway's end that a side doorway would touch it.
fn is_flanked(shape: &Mask, end: Pos, along: Dir) -> bool {
    let flank = |side: Dir| Rect::spanning(end - along * 1 + side, end + along + side * 2);
    along.sides().into_iter().any(|side| shape.meets_rect(flank(side)))
}
