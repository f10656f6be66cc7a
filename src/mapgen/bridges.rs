//! Bridges: straight crossings over a lake, where the walk round is long.

use super::{Build, Cause, Event};
use crate::content::{Bridges, Id, Lake, Traits};
use crate::grid::{Dir, Mask, Pos, Rect};
use crate::level::Origin;
use crate::rng::Seed;
use crate::rules;

pub(super) fn build(build: &mut Build, seed: Seed) {
    let Some(bridges) = &build.profile.bridges else { return };
    if build.level.terrain.mask(Traits::WET).is_empty() {
        return;
    }
    for &(lake, _) in &build.repertoire.lakes {
        bridge_lakes(build, bridges, lake, seed);
    }
}

/// Builds bridges over the lakes of one liquid.
fn bridge_lakes(build: &mut Build, bridges: &Bridges, lake: Id<Lake>, seed: Seed) {
    let row = &build.content[lake];
    let Some(planks) = row.bridge else { return };
    let mut liquid = build.level.terrain.holding(row.tile);
    if liquid.is_empty() {
        return;
    }
    let rng = &mut row.rng(seed);
    let origin = Origin::Bridge(lake);
    let mut ground = rules::open_ground(&build.level.terrain);
    let mut crossings = crossings(build, bridges, &liquid);
    for _ in 0..build.scale.count(bridges.tries.at(build.depth), rng) {
        let Some(crossing) = rng.take(&mut crossings) else { break };
        if !crossing.is_clear(&liquid) {
            continue;
        }
        let detour = bridges.detour.roll(build.depth, rng) * (crossing.length + 1);
        let [near, far] = crossing.banks();
        if ground.joins_within(near, far, detour) {
            build.tell(Event::Rejected(origin, Cause::ShortDetour.into()));
            continue;
        }
        for pos in crossing.rect().cells() {
            build.put(pos, planks, origin);
        }
        liquid.remove_rect(crossing.rect());
        ground.insert_rect(crossing.rect());
        build.tell(Event::Placed(origin));
    }
}

/// Where a bridge could lie.
struct Crossing {
    start: Pos,
    way: Dir,
    length: i32,
}

impl Crossing {
    fn rect(&self) -> Rect {
        Rect::spanning(self.start, self.start + self.way * (self.length - 1))
    }

    fn banks(&self) -> [Pos; 2] {
        [self.start + self.way * -1, self.start + self.way * self.length]
    }

    /// Whether the lake lies under it, and on both sides of its middle.
    fn is_clear(&self, liquid: &Mask) -> bool {
        let middle = self.start + self.way * (self.length / 2);
        let flanks = self.way.sides().map(|side| middle + side);
        flanks.iter().all(|&pos| liquid.has(pos)) && liquid.holds_rect(self.rect())
    }
}

/// Every straight line over `liquid` that runs from safe ground to safe ground, clear of walls.
fn crossings(build: &Build, bridges: &Bridges, liquid: &Mask) -> Vec<Crossing> {
    let terrain = &build.level.terrain;
    let lengths = bridges.shortest.at(build.depth)..=bridges.longest.at(build.depth);
    let mut crossings = Vec::new();
    let safe = rules::safe_ground(terrain);
    let solid = terrain.mask(Traits::SOLID);
    for way in [Dir::East, Dir::South] {
        let open = match way {
            Dir::East => solid.select_among(liquid, |wall| !(wall.n | wall.s)),
            _ => solid.select_among(liquid, |wall| !(wall.w | wall.e)),
        };
        let starts = match way {
            Dir::East => safe.select_among(&open, |bank| bank.w),
            _ => safe.select_among(&open, |bank| bank.n),
        };
        for start in starts.cells() {
            let line = (0..=*lengths.end()).map(|steps| start + way * steps);
            let length = line.take_while(|&pos| open.has(pos)).count() as i32;
            let crossing = Crossing { start, way, length };
            if lengths.contains(&length)
                && safe.has(crossing.banks()[1])
                && crossing.is_clear(liquid)
            {
                crossings.push(crossing);
            }
        }
    }
    crossings
}
