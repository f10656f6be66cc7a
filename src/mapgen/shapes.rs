//! Drawing the floor of a room, or a lake's blob, on a grid of its own.

use crate::content::{Automaton, Length, Mark, Shape};
use crate::grid::{Dir, Mask, Pos, Rect, Size, Turn};
use crate::rng::Rng;

/// How many blobs are drawn for a cave before it is given up.
const CAVE_TRIES: usize = 8;

/// A connected shape on the least grid that holds it. A cave is drawn no larger than `limit`.
pub(super) fn draw(shape: &Shape, depth: u8, limit: Size, rng: &mut Rng) -> Option<Mask> {
    let mut roll_size = |width: &Length, height: &Length| {
        Size::new(width.roll(depth, rng), height.roll(depth, rng))
    };
    match shape {
        Shape::Box { width, height } => Some(!Mask::new(roll_size(width, height))),
        Shape::Cross { width, height, bar_width, bar_height, centered } => {
            let bars = [roll_size(width, height), roll_size(bar_width, bar_height)];
            if *centered {
                Some(cross(bars, centered_corner))
            } else {
                Some(cross(bars, |whole, bar| whole.pick_corner(bar, rng)))
            }
        }
        Shape::Disc { radius, hole } => {
            let radius = radius.roll(depth, rng);
            let hole = hole.as_ref().map(|hole| hole.roll(depth, rng).min(radius - 2));
            Some(disc(radius, hole.filter(|&hole| hole >= 0)))
        }
        Shape::Lumps { count, radius } => {
            let count = count.roll(depth, rng);
            let radii: Vec<_> = (0..count).map(|_| radius.roll(depth, rng)).collect();
            Some(lumps(&radii, rng))
        }
        Shape::Cave { width, height, least, automaton } => {
            let grid = roll_size(width, height).within(limit);
            let is_large =
                |blob: &Mask| blob.count() * 100 >= grid.area() * least.at(depth) as usize;
            let mut blobs = (0..CAVE_TRIES).map(|_| blob(automaton, depth, grid, rng));
            blobs.find(is_large)?.trimmed()
        }
        Shape::Map(map) => {
            let fits = |turn: Turn| i32::from(limit.holds(turn.size(map.size())));
            let turn = rng.weighted(Turn::all().map(|turn| (turn, fits(turn))))?;
            map.turned(turn, 0).mask(|mark| mark == Mark::FLOOR).trimmed()
        }
    }
}

/// The largest blob that an automaton leaves on a grid. It may be empty.
pub(super) fn blob(automaton: &Automaton, depth: u8, grid: Size, rng: &mut Rng) -> Mask {
    let Automaton { fill, rounds, birth, survival } = automaton;
    let noise = Mask::noise(grid, fill.at(depth), rng);
    noise.smoothed(rounds.at(depth), birth.at(depth), survival.at(depth)).largest_part()
}

/// Two bars, each with its corner where `place` puts it in the least rectangle that holds both.
fn cross(bars: [Size; 2], mut place: impl FnMut(Rect, Size) -> Pos) -> Mask {
    let whole = bars[0].rect().joined(bars[1].rect());
    let mut floor = Mask::new(whole.size());
    // Along each axis one bar is as long as the whole, so the two always overlap.
    for bar in bars {
        floor.insert_rect(Rect::new(place(whole, bar), bar));
    }
    floor
}

fn centered_corner(whole: Rect, bar: Size) -> Pos {
    let slack = whole.end - bar.rect().end;
    Pos::new(slack.x / 2, slack.y / 2)
}

fn disc(radius: i32, hole: Option<i32>) -> Mask {
    let mut floor = Mask::disc(radius);
    if let Some(hole) = hole {
        floor.erase(&Mask::disc(hole), Pos::new(radius - hole, radius - hole));
    }
    floor
}

/// Discs, each centred near the edge of one before it.
fn lumps(radii: &[i32], rng: &mut Rng) -> Mask {
    let mut discs = Vec::with_capacity(radii.len());
    discs.push((Pos::ZERO, radii[0]));
    for &radius in &radii[1..] {
        let (center, reach) = discs[rng.below(discs.len())];
        let way = Dir::ALL[rng.below(4)];
        let aside = way.sides()[0] * rng.between(-reach / 2, reach / 2);
        discs.push((center + way * reach + aside, radius));
    }
    let bounds = discs.iter().map(|&(center, radius)| Rect::around(center, radius));
    let bounds = bounds.fold(Rect::around(Pos::ZERO, 0), Rect::joined);
    let mut floor = Mask::new(bounds.size());
    for alike in discs.chunk_by(|a, b| a.1 == b.1) {
        let disc = Mask::disc(alike[0].1);
        for &(center, radius) in alike {
            floor.stamp(&disc, Rect::around(center, radius).min - bounds.min);
        }
    }
    floor
}
