//! Drawing the floor of a room, or a lake's blob, on a grid of its own.

use crate::content::{Automaton, Length, Shape};
use crate::grid::{Dir, Mask, Pos, Rect, Size};
use crate::rng::Rng;

/// A connected shape on the least grid that holds it. A cave is drawn no larger than `limit`.
pub(super) fn draw(shape: &Shape, depth: u8, limit: Size, rng: &mut Rng) -> Option<Mask> {
    let mut size = |width: &Length, height: &Length| {
        Size::new(width.roll(depth, rng), height.roll(depth, rng))
    };
    match shape {
        Shape::Box { width, height } => Some(!Mask::new(size(width, height))),
        Shape::Cross { width, height, bar_width, bar_height, centered } => {
            Some(cross([size(width, height), size(bar_width, bar_height)], *centered, rng))
        }
        Shape::Disc { radius, hole } => {
            let radius = radius.roll(depth, rng);
            let hole = hole.as_ref().map(|hole| hole.roll(depth, rng).min(radius - 2));
            Some(disc(radius, hole.filter(|&hole| hole >= 0)))
        }
        Shape::Lumps { count, radius } => {
            let radii: Vec<_> =
                (0..count.roll(depth, rng)).map(|_| radius.roll(depth, rng)).collect();
            Some(lumps(&radii, rng))
        }
        Shape::Cave { width, height, least, automaton } => {
            const TRIES: usize = 8;
            let grid = size(width, height).within(limit);
            let large = |blob: &Mask| blob.count() * 100 >= grid.area() * least.at(depth) as usize;
            (0..TRIES).map(|_| blob(automaton, depth, grid, rng)).find(large)?.trimmed()
        }
    }
}

/// The largest blob that an automaton leaves on a grid. It may be empty.
pub(super) fn blob(automaton: &Automaton, depth: u8, grid: Size, rng: &mut Rng) -> Mask {
    let Automaton { fill, rounds, birth, survival } = automaton;
    let noise = Mask::noise(grid, fill.at(depth), rng);
    noise.smoothed(rounds.at(depth), birth.at(depth), survival.at(depth)).largest_part()
}

fn cross(bars: [Size; 2], centered: bool, rng: &mut Rng) -> Mask {
    let whole = bars[0].rect().joined(bars[1].rect());
    let mut floor = Mask::new(whole.size());
    // Along each axis one bar is as long as the whole, so the two always overlap.
    for bar in bars {
        let slack = whole.end - bar.rect().end;
        let middle = Pos::new(slack.x / 2, slack.y / 2);
        floor.insert_rect(Rect::new(
            if centered { middle } else { whole.pick_corner(bar, rng) },
            bar,
        ));
    }
    floor
}

fn disc(radius: i32, hole: Option<i32>) -> Mask {
    let mut floor = Mask::disc(radius);
    if let Some(hole) = hole {
        floor.erase(&Mask::disc(hole), Pos::new(radius - hole, radius - hole));
    }
    floor
}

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
        let (radius, disc) = (alike[0].1, Mask::disc(alike[0].1));
        alike.iter().for_each(|&(center, _)| {
            floor.stamp(&disc, Rect::around(center, radius).min - bounds.min)
        });
    }
    floor
}
