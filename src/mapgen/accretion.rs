//! The accretion layout: each room is slid over the level until it sits against one already there.
//!
//! A large map is built one district at a time, each about the pack's usual size, so that a try
//! costs the same on any map and every part is as full as the next.

use super::{Build, Cause, Reason, shapes};
use crate::content::{Accretion, Hallways, Id, Room, Traits};
use crate::grid::{Dir, Mask, Pos, Rect};
use crate::level::Origin;
use crate::plan::Scale;
use crate::rng::{Odds, Rng, Seed};

/// How far rooms may reach into the next district, so that no seam shows.
const OVERLAP: i32 = 4;

pub(super) fn accrete(build: &mut Build, seed: Seed) -> Result<(), Reason> {
    let (rng, map) = (&mut seed.rng(), build.level.size().rect());
    let mut floor: Vec<Pos> = Vec::new();
    for district in map.tiled(build.content.pack.size) {
        let nearest =
            floor.iter().copied().min_by_key(|pos| pos.distance_squared(district.center()));
        floor.extend(first_room(build, district, nearest, rng));
        let mut rock = Rock::new(build, district.grown(OVERLAP).within(map));
        let tries = Scale::of(district.size(), build.content)
            .count(settings(build).tries.at(build.depth), rng);
        add_rooms(build, &mut rock, tries, None, rng);
    }
    if floor.is_empty() { Err(Cause::NoRoom.into()) } else { Ok(()) }
}

/// Accretes rooms in the rock of a machine's site, from its one cell of floor.
pub(super) fn accrete_within(
    build: &mut Build,
    site: &Mask,
    start: Pos,
    origin: Origin,
    rng: &mut Rng,
) {
    let Some(window) = site.bounds().map(|bounds| bounds.grown(1)) else { return };
    let floor = Mask::of(window.size(), [start - window.min]);
    let mut rock = Rock { window, free: site.crop(window) - &floor.with_rim(), floor };
    add_rooms(build, &mut rock, settings(build).tries.at(build.depth), Some(origin), rng);
}

fn settings<'a>(build: &Build<'a>) -> &'a Accretion {
    build.profile.accretion.as_ref().expect("the loader checks that a layout has its table")
}

/// Tries rooms one after another. Those of a machine are put down to it, and not reported.
fn add_rooms(
    build: &mut Build,
    rock: &mut Rock,
    tries: i32,
    machine: Option<Origin>,
    rng: &mut Rng,
) {
    let (rules, depth) = (settings(build), build.depth);
    let rooms = Odds::new(rules.rooms.at(depth));
    for left in (0..tries).rev() {
        let Some(room) = rooms.draw(rng) else { return };
        let hallway = rules.hallways.as_ref();
        let hallway = hallway.filter(|rules| {
            left >= rules.spare_tries.at(depth) && rng.chance(rules.chance.at(depth))
        });
        let origin = machine.unwrap_or(Origin::Room(room));
        let outcome = attach(build, rock, room, origin, hallway, rng);
        if machine.is_none() {
            build.report(origin, outcome);
        }
    }
}

/// Puts a room anywhere in the district's free rock, with a tunnel toward any `earlier` floor.
/// Gives one of its cells.
fn first_room(
    build: &mut Build,
    district: Rect,
    earlier: Option<Pos>,
    rng: &mut Rng,
) -> Option<Pos> {
    const TRIES: usize = 10;
    let (inside, depth) = (district.size().rect().grown(-1), build.depth);
    let free = Rock::new(build, district).free;
    let (room, floor) = (0..TRIES).find_map(|_| {
        let room = settings(build).first.draw(depth, rng)?;
        let shape = shapes::draw(&build.content[room].shape, depth, inside.size(), rng)?;
        let mut floor = Mask::new(district.size());
        floor.stamp(&shape, inside.pick_corner(shape.size(), rng));
        floor &= &free;
        let floor = if floor.count() == shape.count() { floor } else { floor.largest_part() };
        (!floor.is_empty()).then_some((room, floor))
    })?;
    let start = floor.pick(rng)? + district.min;
    if let Some(goal) = earlier {
        tunnel(build, start, goal, Origin::Room(room));
    }
    carve(build, room, Origin::Room(room), &floor, district.min);
    build.placed(Origin::Room(room));
    Some(start)
}

/// Digs from `start` toward `goal` until it meets floor.
fn tunnel(build: &mut Build, start: Pos, goal: Pos, origin: Origin) {
    let is_joined =
        |pos: Pos| pos.beside().iter().any(|&pos| !build.level.terrain.is(pos, Traits::SOLID));
    let path = std::iter::successors(Some(start), |&pos| {
        let (across, down) = ((goal.x - pos.x).signum(), (goal.y - pos.y).signum());
        let step = if across != 0 { Pos::new(across, 0) } else { Pos::new(0, down) };
        (!is_joined(pos)).then_some(pos + step)
    });
    for pos in path.collect::<Vec<_>>() {
        build.dig(pos, origin);
    }
}

fn carve(build: &mut Build, room: Id<Room>, origin: Origin, shape: &Mask, at: Pos) {
    let floor = build.content[room].floor.unwrap_or(build.profile.tiles.floor);
    build.level.terrain.paint(shape, at, &[floor], origin);
}

/// The part of the level that rooms are being added to.
struct Rock {
    window: Rect,
    floor: Mask,
    /// Where new floor may go without touching the old.
    free: Mask,
}

impl Rock {
    fn new(build: &Build, window: Rect) -> Rock {
        let floor = build.level.terrain.lacking_in(window, Traits::SOLID);
        let mut free = floor.select(|cell| !(cell.here | cell.any_around()));
        free.clear_border();
        // Rock is left at each planned spot, for the stairs to be cut into.
        build.level.stairs().for_each(|spot| free.remove_rect(Rect::around(spot - window.min, 1)));
        Rock { window, floor, free }
    }

    fn add(&mut self, shape: &Mask, corner: Pos, doorway: Pos) {
        self.floor.stamp(shape, corner);
        self.floor.insert(doorway);
        self.free = self.floor.select_among(&self.free, |cell| !(cell.here | cell.any_around()));
    }

    /// Where the corner of `shape` goes for the first of some `doors` that can open onto floor.
    fn fit(
        &self,
        shape: &Mask,
        mut doors: impl FnMut(&mut Rng) -> Option<Door>,
        rng: &mut Rng,
    ) -> Option<(Pos, Door)> {
        let fitting = self.free.fitting(shape)?;
        loop {
            let door = doors(rng)?;
            // No floor touches a shape that fits, so the doorway has a wall on either hand.
            let (outside, inside) = (door.at + door.out, door.at + door.out.opposite());
            if let Some(corner) = fitting.pick(outside, inside, &self.floor, rng) {
                return Some((corner, door));
            }
        }
    }
}

/// A doorway in a shape's wall: its cell, counted from the shape's corner, and the way out.
#[derive(Clone, Copy)]
struct Door {
    at: Pos,
    out: Dir,
}

fn attach(
    build: &mut Build,
    rock: &mut Rock,
    room: Id<Room>,
    origin: Origin,
    hallway: Option<&Hallways>,
    rng: &mut Rng,
) -> Result<(), Cause> {
    let shape = shapes::draw(&build.content[room].shape, build.depth, rock.window.size(), rng);
    let mut shape = shape.ok_or(Cause::NoBlob)?;
    let mut ways = Dir::ALL;
    rng.shuffle(&mut ways);
    let mut ways = ways.into_iter();
    let mut next_door = |shape: &Mask, rng: &mut Rng| ways.find_map(|out| door_in(shape, out, rng));
    let placed = match hallway {
        None => rock.fit(&shape, |rng| next_door(&shape, rng), rng),
        Some(rules) => next_door(&shape, rng).and_then(|door| {
            let mut door = Some(add_hallway(&mut shape, door, rules, build.depth, rng));
            rock.fit(&shape, |_| door.take(), rng)
        }),
    };
    let inside = |&(corner, door): &(Pos, Door)| {
        rock.window.grown(-1).contains(rock.window.min + corner + door.at)
    };
    let (corner, door) = placed.filter(inside).ok_or(Cause::NoRoom)?;
    let window = rock.window;
    rock.add(&shape, corner, corner + door.at);
    carve(build, room, origin, &shape, window.min + corner);
    build.dig(window.min + corner + door.at, origin);
    build.doorways.push(window.min + corner + door.at);
    Ok(())
}

/// A doorway on one side of a shape, from which a straight hallway would touch none of its floor.
fn door_in(shape: &Mask, out: Dir, rng: &mut Rng) -> Option<Door> {
    const TRIES: usize = 4;
    let any = |_| shape.landfall(out, shape.rect().pick(rng));
    (0..TRIES).find_map(any).map(|pos| Door { at: pos + out, out })
}

/// Trails a hallway from `door`, and gives the doorway at its end.
fn add_hallway(shape: &mut Mask, door: Door, rules: &Hallways, depth: u8, rng: &mut Rng) -> Door {
    let length = if door.out.is_across() { &rules.across } else { &rules.down }.roll(depth, rng);
    let end = door.at + door.out * (length - 1);
    let hallway = Rect::spanning(door.at, end);
    let whole = shape.size().rect().joined(hallway);
    *shape = shape.crop(whole);
    shape.insert_rect(hallway.moved(-whole.min));
    let turns =
        rng.chance(rules.turn.at(depth)) && !shape_is_near(shape, end - whole.min, door.out);
    let out = if turns { door.out.sides()[rng.below(2)] } else { door.out };
    Door { at: end - whole.min + out, out }
}

/// Whether the room comes so near the hallway's end that a side doorway would touch it.
fn shape_is_near(shape: &Mask, end: Pos, along: Dir) -> bool {
    let flank = |side: Dir| Rect::spanning(end - along * 1 + side, end + along + side * 2);
    along.sides().into_iter().any(|side| shape.meets_rect(flank(side)))
}
