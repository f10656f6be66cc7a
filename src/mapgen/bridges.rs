//! Bridges: straight spans over a lake, where the walk round is long.

use super::{Build, Cause, Reason};
use crate::content::{Bridges, Traits};
use crate::grid::{Dir, Mask, Pos, Rect};
use crate::level::Origin;
use crate::rng::Seed;
use crate::rules;

pub(super) fn build_bridges(build: &mut Build, seed: Seed) -> Result<(), Reason> {
    let Some(bridges) = &build.profile.bridges else { return Ok(()) };
    for (lake, row) in build.content.lakes.iter() {
        let Some(planks) = row.bridge else { continue };
        let (rng, origin) = (&mut row.rng(seed), Origin::Bridge(lake));
        let mut gulf = build.level.terrain.holding(row.tile);
        if gulf.is_empty() {
            continue;
        }
        let mut ground = rules::open_ground(&build.level.terrain);
        let mut spans = spans(build, bridges, &gulf);
        for _ in 0..build.scale.count(bridges.tries.at(build.depth), rng) {
            let Some(span) = rng.take(&mut spans) else { break };
            if !span.is_clear(&gulf) {
                continue;
            }
            let detour = bridges.detour.roll(build.depth, rng) * (span.length + 1);
            let [near, far] = span.banks();
            if ground.joins_within(near, far, detour) {
                build.report(origin, Err(Cause::ShortDetour));
                continue;
            }
            span.cells().cells().for_each(|pos| build.put(pos, planks, origin));
            gulf.remove_rect(span.cells());
            ground.insert_rect(span.cells());
            build.placed(origin);
        }
    }
    Ok(())
}

struct Span {
    start: Pos,
    way: Dir,
    length: i32,
}

impl Span {
    fn cells(&self) -> Rect {
        Rect::spanning(self.start, self.start + self.way * (self.length - 1))
    }

    fn banks(&self) -> [Pos; 2] {
        [self.start + self.way * -1, self.start + self.way * self.length]
    }

    /// Whether the lake lies under it, and on both sides of its middle.
    fn is_clear(&self, gulf: &Mask) -> bool {
        let middle = self.start + self.way * (self.length / 2);
        let flanks = self.way.sides().map(|side| middle + side);
        flanks.iter().all(|&pos| gulf.has(pos)) && gulf.holds_rect(self.cells())
    }
}

/// Every straight line over `gulf` that runs from safe ground to safe ground, clear of walls.
fn spans(build: &Build, bridges: &Bridges, gulf: &Mask) -> Vec<Span> {
    let terrain = &build.level.terrain;
    let lengths = bridges.shortest.at(build.depth)..=bridges.longest.at(build.depth);
    let mut spans = Vec::new();
    let (safe, solid) = (rules::safe_ground(terrain), terrain.mask(Traits::SOLID));
    for way in [Dir::East, Dir::South] {
        let (open, starts);
        if way == Dir::East {
            open = solid.select_among(gulf, |wall| !(wall.n | wall.s));
            starts = safe.select_among(&open, |bank| bank.w);
        } else {
            open = solid.select_among(gulf, |wall| !(wall.w | wall.e));
            starts = safe.select_among(&open, |bank| bank.n);
        }
        for start in starts.cells() {
            let line = (0..=*lengths.end()).map(|steps| start + way * steps);
            let length = line.take_while(|&pos| open.has(pos)).count() as i32;
            let span = Span { start, way, length };
            if lengths.contains(&length) && safe.has(span.banks()[1]) && span.is_clear(gulf) {
                spans.push(span);
            }
        }
    }
    spans
}
