//! Each word-level trick, against a version that goes cell by cell.

use super::*;
use crate::rng::{Rng, Seed};
use std::collections::{BTreeMap, VecDeque};

/// Runs `check` on random masks whose widths lie on both sides of each word's end.
fn for_masks(mut check: impl FnMut(&Mask, &mut Rng)) {
    for seed in 0..240 {
        let rng = &mut Seed(seed).rng();
        let width = [1, 5, 30, 31, 32, 33, 63, 64, 65, 79, 96, 130, 200, 700][seed as usize % 14];
        let size = Size::new(width, rng.between(1, 14));
        check(&Mask::noise(size, rng.between(0, 100), rng), rng);
    }
}

fn plain(size: Size, test: impl Fn(Pos) -> bool) -> Mask {
    Mask::of(size, size.rect().cells().filter(|&pos| test(pos)))
}

fn plain_steps(mask: &Mask, start: Pos, ways: usize) -> BTreeMap<Pos, i32> {
    let mut steps = BTreeMap::new();
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((pos, far)) = queue.pop_front() {
        if mask.has(pos) && !steps.contains_key(&pos) {
            steps.insert(pos, far);
            queue.extend(pos.around()[..ways].iter().map(|&next| (next, far + 1)));
        }
    }
    steps
}

fn blob(rng: &mut Rng) -> Mask {
    let size = Size::new(rng.between(1, 40), rng.between(1, 5));
    let mut noise = Mask::noise(size, rng.between(30, 80), rng);
    noise.insert(Pos::ZERO);
    let part = noise.largest_part();
    part.crop(part.bounds().unwrap())
}

impl Mask {
    /// Whether straight steps join all the cells.
    pub(crate) fn is_connected(&self) -> bool {
        self.first().is_none_or(|start| self.flood(start) == *self)
    }
}

#[test]
fn set_operations() {
    for_masks(|a, rng| {
        let size = a.size();
        let b = &Mask::noise(a.size(), 30, rng);
        assert_eq!(a & b, plain(size, |pos| a.has(pos) && b.has(pos)));
        assert_eq!(a | b, plain(size, |pos| a.has(pos) || b.has(pos)));
        assert_eq!(a - b, plain(size, |pos| a.has(pos) && !b.has(pos)));
        assert_eq!(!a.clone(), plain(size, |pos| !a.has(pos)));
        assert_eq!(a.meets(b), a.cells().any(|pos| b.has(pos)));
    });
}

#[test]
fn noise_is_as_dense_as_asked_and_has_no_grain() {
    let rng = &mut Seed(1).rng();
    for percent in [0, 25, 55, 62, 100] {
        let noise = Mask::noise(Size::new(500, 400), percent, rng);
        let is_near = |mask: Mask, share: i32| (mask.count() as i32 / 20 - share).abs() <= 100;
        assert!(is_near(noise.clone(), percent * 100), "{percent}");
        for way in [Dir::East, Dir::South] {
            let pairs = noise.select(|cell| cell.here & cell.facing(way).n);
            assert!(is_near(pairs, percent * percent), "{percent}");
        }
    }
}

#[test]
fn a_disc_holds_the_cells_within_its_radius() {
    for radius in 1..40 {
        let disc = Mask::disc(radius);
        let middle = Pos::new(radius, radius);
        assert_eq!(
            disc,
            plain(disc.size(), |pos| pos.distance_squared(middle) < radius * (radius + 1))
        );
    }
}

#[test]
fn listing_cells() {
    for_masks(|mask, rng| {
        let cells: Vec<_> = mask.size().rect().cells().filter(|&pos| mask.has(pos)).collect();
        assert_eq!(mask.cells().collect::<Vec<_>>(), cells);
        assert_eq!((mask.count(), mask.is_empty()), (cells.len(), cells.is_empty()));
        let bounds = Rect::bounding(cells.iter().copied());
        assert_eq!(mask.bounds(), bounds);
        assert_eq!(mask.pick(rng).is_some_and(|pos| mask.has(pos)), !cells.is_empty());
        let mut toggled = Mask::new(mask.size());
        for strip in mask.strips() {
            toggled.toggle(strip);
        }
        let spans = mask
            .strips()
            .flat_map(Strip::spans)
            .flat_map(|span| Rect::new(span.start, Size::new(span.len, 1)).cells());
        assert_eq!(spans.collect::<Vec<_>>(), cells);
        assert_eq!(
            mask.filter(|pos| pos.x % 3 == 0),
            plain(mask.size(), |pos| mask.has(pos) && pos.x % 3 == 0)
        );
        assert_eq!(&toggled, mask);
    });
}

#[test]
fn picking_from_a_sparse_mask_is_even() {
    let cells = [Pos::new(0, 0), Pos::new(1, 0), Pos::new(78, 28)];
    let mask = Mask::of(Size::new(79, 29), cells);
    let rng = &mut Seed(1).rng();
    for cell in cells {
        let hits = (0..3000).filter(|_| mask.pick(rng) == Some(cell)).count();
        assert!((900..1100).contains(&hits), "{cell}: {hits}");
    }
}

#[test]
fn cropping_and_stamping() {
    for_masks(|mask, rng| {
        let size = mask.size();
        let shape = blob(rng);
        let at = size.rect().grown(8).pick(rng);
        let rect = Rect::new(at, shape.size());
        assert_eq!(mask.crop(rect), plain(shape.size(), |pos| mask.has(pos + at)));
        assert_eq!(Mask::of_rect(size, rect), plain(size, |pos| rect.contains(pos)));
        let mut inner = mask.clone();
        inner.clear_border();
        assert_eq!(inner, plain(size, |pos| mask.has(pos) && size.rect().grown(-1).contains(pos)));
        let mut more = mask.clone();
        let mut less = mask.clone();
        more.stamp(&shape, at);
        less.erase(&shape, at);
        assert_eq!(more, plain(size, |pos| mask.has(pos) || shape.has(pos - at)));
        assert_eq!(less, plain(size, |pos| mask.has(pos) && !shape.has(pos - at)));
    });
}

#[test]
fn neighbourhoods() {
    for_masks(|mask, rng| {
        let size = mask.size();
        let near = |cells: &[Pos]| cells.iter().filter(|&&pos| mask.has(pos)).count() as i32;
        assert_eq!(mask.widened(), plain(size, |pos| mask.has(pos) || near(&pos.beside()) > 0));
        assert_eq!(mask.with_rim(), plain(size, |pos| mask.has(pos) || near(&pos.around()) > 0));
        let birth = rng.between(0, 9);
        let survival = rng.between(0, 9);
        let lives = |pos: Pos| near(&pos.around()) >= if mask.has(pos) { survival } else { birth };
        assert_eq!(mask.clone().smoothed(1, birth, survival), plain(size, lives));
        let pos = size.rect().pick(rng);
        let among = Mask::noise(size, 50, rng);
        assert_eq!(
            mask.select_among(&among, |cell| !cell.ne),
            mask.select(|cell| !cell.ne) & &among
        );
        let Around { nw, n, ne, w, here, e, sw, s, se } = mask.around(pos);
        let block = Rect::around(pos, 1).cells().map(|pos| mask.has(pos));
        assert!(block.eq([nw, n, ne, w, here, e, sw, s, se]));
        for dir in Dir::ALL {
            let ahead_right = plain(size, |pos| mask.has(pos + dir + dir.sides()[0]));
            assert_eq!(mask.select(|cell| cell.facing(dir).ne), ahead_right);
            let line = (-700..700).map(|steps| pos + dir.opposite() * steps);
            let mut met =
                line.filter(|&pos| mask.has(pos) || near(&dir.sides().map(|side| pos + side)) > 0);
            assert_eq!(mask.first_cell_from(dir, pos), met.next().filter(|&pos| mask.has(pos)));
        }
    });
}

#[test]
fn floods_and_regions() {
    for_masks(|mask, rng| {
        let Some(start) = mask.pick(rng) else { return };
        for (by, ways) in [(By::Sides, 4), (By::Corners, 8)] {
            let part = Mask::of(mask.size(), plain_steps(mask, start, ways).into_keys());
            assert_eq!(mask.flood_from([start], by), part);
            let regions = mask.regions(by);
            assert_eq!(plain(mask.size(), |pos| regions.at(pos) == regions.at(start)), part);
        }
        let regions = mask.regions(By::Sides);
        let among = Mask::noise(mask.size(), 70, rng);
        let mut grid = Grid::new(mask.size(), 0);
        let sums = regions.fill(&among, &mut grid, |region| region as u32 + 1);
        let value = |pos| regions.at(pos).filter(|_| among.has(pos)).map_or(0, |at| at as u32 + 1);
        assert_eq!(grid, Grid::from_fn(mask.size(), value));
        assert!(grid.rows().map(|row| u64::from(row.iter().sum::<u32>())).eq(sums));
        let largest = mask.clone().largest_part();
        assert!(largest.is_connected());
        assert_eq!(Some(largest.count()), mask.cells().map(|pos| mask.flood(pos).count()).max());
    });
}

#[test]
fn a_flood_goes_on_through_what_is_opened() {
    for_masks(|ground, rng| {
        let starts = Mask::noise(ground.size(), 2, rng) & ground;
        let mut flood = Flood::beyond(starts.clone(), ground);
        assert_eq!(flood.reached(), Flood::new(ground.clone(), starts.cells()).reached());
        let opened = Mask::noise(ground.size(), 10, rng);
        flood.open(opened.cells());
        assert_eq!(flood.into_reached(), (opened | ground).flood_from(starts.cells(), By::Sides));
    });
}

#[test]
fn a_dead_end_is_what_one_neck_cuts_off() {
    for_masks(|ground, rng| {
        let necks = Mask::noise(ground.size(), 8, rng) & ground;
        let mut found = Vec::new();
        for (entrance, inward) in necks.cells().flat_map(|pos| Dir::ALL.map(|way| (pos, way))) {
            let behind = (ground - &ground.like([entrance])).flood(entrance + inward);
            let sides = entrance.beside().into_iter().filter(|&side| behind.has(side));
            if sides.count() == 1 && !necks.has(entrance + inward) {
                found.push(DeadEnd { entrance, inward, size: behind.count() });
            }
        }
        assert_eq!(ground.dead_ends(&necks), found);
    });
}

#[test]
fn a_patch_grows_a_step_with_each_wave() {
    for_masks(|mask, rng| {
        let Some(start) = mask.pick(rng) else { return };
        let mut grow = |odds| Mask::grow_patch(mask.rect(), start, odds, |pos| mask.has(pos), rng);
        let near = plain_steps(mask, start, 4).into_iter().filter(|&(_, steps)| steps <= 9);
        assert_eq!(grow([900, 100]), mask.like(near.map(|(pos, _)| pos)));
        assert_eq!(grow([0, 1]), mask.like([start]));
        assert!(grow([70, 5]).is_connected());
    });
}

#[test]
fn an_outline_encloses_its_region() {
    for_masks(|mask, rng| {
        let regions = mask.regions(By::Corners);
        let rect = Rect::around(mask.rect().pick(rng), rng.between(0, 1));
        assert_eq!(mask.meets_rect(rect), rect.cells().any(|pos| mask.has(pos)));
        assert_eq!(mask.holds_rect(rect), rect.cells().all(|pos| mask.has(pos)));
        for (region, corners) in regions.outlines().into_iter().enumerate() {
            let cells = regions.union(|own| own == region);
            assert_eq!(cells.count(), regions.sizes()[region]);
            // The shoelace area is that of the cells and of the holes among them.
            let sides = corners.iter().zip(corners.iter().cycle().skip(1));
            let area: i32 = sides.map(|(a, b)| a.x * b.y - b.x * a.y).sum();
            let round = !cells.crop(cells.rect().grown(1));
            assert_eq!(area as usize, 2 * (!round.flood(Pos::ZERO)).count());
        }
    });
}

#[test]
fn bounded_walks() {
    for_masks(|mask, rng| {
        let Some(from) = mask.pick(rng) else { return };
        for (to, steps) in plain_steps(mask, from, 4).into_iter().step_by(17) {
            assert!(mask.joins_within(from, to, steps));
            assert!(!mask.joins_within(from, to, steps - 1));
        }
    });
}

#[test]
fn a_window_keeps_the_positions_of_the_whole() {
    for_masks(|mask, rng| {
        let part = mask
            .window(Rect::around(mask.rect().pick(rng), rng.between(0, 40)).within(mask.rect()));
        let inside = plain(mask.size(), |pos| mask.has(pos) && part.rect().contains(pos));
        assert!(part.cells().eq(inside.cells()));
        assert_eq!((part.bounds(), part.window(mask.rect())), (inside.bounds(), inside.clone()));
        let Some(start) = part.pick(rng) else { return };
        assert!(part.flood(start).cells().eq(inside.flood(start).cells()));
        let steps = plain_steps(&inside, start, 4);
        let from = part.like([start]);
        for (wave, far) in part.waves(&from).zip(0..) {
            assert!(wave.cells().all(|pos| steps[&pos] == far));
            assert_eq!(part.path(&from, &wave).unwrap().len() as i32, far + 1);
        }
    });
}

#[test]
fn fitting() {
    let mut fitted = 0;
    for_masks(|mask, rng| {
        let shape = blob(rng);
        let anchors = Mask::noise(mask.size(), 20, rng);
        let handle = shape.size().rect().grown(2).pick(rng);
        let fits = |corner: Pos| shape.cells().all(|pos| mask.has(pos + corner));
        match mask
            .fitting(&shape)
            .and_then(|fitting| fitting.pick(handle, shape.pick(rng)?, &anchors, rng))
        {
            Some(corner) => {
                assert!(fits(corner) && anchors.has(corner + handle));
                fitted += 1;
            }
            None => assert!(!anchors.cells().any(|anchor| fits(anchor - handle))),
        }
    });
    assert!(fitted > 20);
}

#[test]
fn land_gives_up_exactly_the_shapes_that_leave_it_whole() {
    let mut verdicts = [0, 0];
    for seed in 0..60 {
        let rng = &mut Seed(seed).rng();
        let inner = Size::new(70, 16);
        let cells = Mask::noise(inner, rng.between(65, 100), rng).largest_part();
        let mut cells = cells.crop(inner.rect().grown(1));
        let mut land = Land::new(cells.clone());
        for _ in 0..60 {
            let shape = blob(rng);
            let corners =
                Rect::spanning(Pos::ZERO, cells.size().rect().end - shape.size().rect().end);
            let at = corners.pick(rng);
            let mut rest = cells.clone();
            rest.erase(&shape, at);
            let whole = rest.is_connected() && !rest.is_empty();
            let stencil = Stencil::new(&shape);
            assert!(
                whole || !stencil.spares(&cells.crop(stencil.window(at))),
                "{cells:?}{shape:?}\nat {at}"
            );
            let taken = land.take(&stencil, at);
            assert_eq!(taken, whole && rest != cells, "{cells:?}{shape:?}\nat {at}");
            verdicts[usize::from(taken)] += 1;
            if taken {
                cells = rest;
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 300), "{verdicts:?}");
}

#[test]
fn a_cell_is_a_neck_unless_its_sides_meet_round_it() {
    let size = Size::new(3, 3);
    let middle = Pos::new(1, 1);
    for pattern in 0..256 {
        let ring = middle.around().into_iter().enumerate();
        let ring =
            Mask::of(size, ring.filter(|(at, _)| pattern >> at & 1 == 1).map(|(_, pos)| pos));
        let sides: Vec<_> = middle.beside().into_iter().filter(|&pos| ring.has(pos)).collect();
        let meet = sides.iter().all(|&side| ring.flood(sides[0]).has(side));
        assert_eq!(!Around::of(middle, |pos| ring.has(pos)).is_neck(), meet, "{ring:?}");
    }
}

#[test]
fn sight_is_symmetric_and_stops_at_walls() {
    let view = |opaque: &Mask, eye| {
        let mut seen = Mask::new(opaque.size());
        cast_sight(opaque, eye, 200, |pos| seen.insert(pos));
        seen
    };
    for_masks(|opaque, rng| {
        let clear = !opaque.clone();
        let Some(eye) = clear.pick(rng) else { return };
        let seen = view(opaque, eye);
        for other in clear.cells().step_by(7) {
            assert_eq!(seen.has(other), view(opaque, other).has(eye));
        }
    });
    let size = Size::new(9, 5);
    let wall = Mask::of_rect(size, Rect::new(Pos::new(4, 0), Size::new(1, 5)));
    assert_eq!(view(&wall, Pos::new(1, 2)), plain(size, |pos| pos.x <= 4));
}
