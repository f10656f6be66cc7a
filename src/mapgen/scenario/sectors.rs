//! The sector graph: all that can be walked or swum, cut at its doorways and necks.

use crate::content::{Layout, Traits};
use crate::grid::{By, Dir, Mask, Pos, Rect, Regions};
use crate::level::Terrain;
use crate::mapgen::Build;
use crate::rng::Rng;
use crate::rules;

/// A straight line of up to three cells from wall to wall, where a gate could stand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    pub cells: Rect,
    /// The way from its first sector to its second.
    pub through: Dir,
    pub sectors: [usize; 2],
}

pub(super) struct Graph {
    pub regions: Regions,
    /// Each sector's area.
    pub sizes: Vec<usize>,
    /// For each sector, whether only secret doors lead to it.
    pub is_secret: Vec<bool>,
    pub cuts: Vec<Cut>,
    /// The sector at the other end of each cut, sector by sector; and where each sector's begin.
    others: Vec<usize>,
    starts: Vec<usize>,
    /// The sectors before the stairs.
    pub up: usize,
    pub down: Option<usize>,
}

impl Graph {
    pub fn of(build: &Build, rng: &mut Rng) -> Graph {
        let (level, terrain) = (&build.level, &build.level.terrain);
        let (open, lines) = cut_lines(build, rng);
        let regions = open.regions(By::Corners);
        let sides = |&(cells, through): &(Rect, Dir)| {
            let [a, b] = [through.opposite(), through].map(|side| regions.at(cells.min + side));
            Some(Cut { cells, through, sectors: [a?, b?] }).filter(|_| a != b)
        };
        let mut cuts = Vec::with_capacity(lines.len());
        cuts.extend(lines.iter().filter_map(sides));
        let (mut starts, mut is_secret) =
            (vec![0; regions.count() + 1], vec![true; regions.count()]);
        for cut in &cuts {
            for own in cut.sectors {
                starts[own] += 1;
                is_secret[own] &= terrain.is(cut.cells.min, Traits::SECRET);
            }
        }
        // Each sector's count becomes its end, and then steps back to its start.
        (1..starts.len()).for_each(|sector| starts[sector] += starts[sector - 1]);
        let mut others = vec![0; 2 * cuts.len()];
        for &Cut { sectors: [a, b], .. } in cuts.iter().rev() {
            for (own, other) in [(a, b), (b, a)] {
                starts[own] -= 1;
                others[starts[own]] = other;
            }
        }
        let before = |stairs| regions.at(rules::landing(terrain, stairs)?);
        let (up, down) = (before(level.up).unwrap_or(0), level.down.and_then(before));
        [up].into_iter().chain(down).for_each(|sector| is_secret[sector] = false);
        Graph { sizes: regions.sizes(), regions, is_secret, cuts, others, starts, up, down }
    }

    /// The sector at the other end of each of a sector's cuts.
    pub fn neighbours(&self, sector: usize) -> &[usize] {
        &self.others[self.starts[sector]..self.starts[sector + 1]]
    }
}

/// The lines where a gate could stand, each with the way through it; and the ground without them.
fn cut_lines(build: &Build, rng: &mut Rng) -> (Mask, Vec<(Rect, Dir)>) {
    let (level, terrain) = (&build.level, &build.level.terrain);
    let mut open = rules::passable(terrain);
    // No gate may stand where someone arrives by the stairs.
    let mut spare = open.clone();
    level.stairs().flat_map(Pos::beside).for_each(|pos| spare.remove(pos));
    let mut lines = Vec::with_capacity(48);
    let mut cut = |cells: Rect, apart: i32| {
        if spare.has(cells.min)
            && spare.holds_rect(cells)
            && let Some(through) = way_through(terrain, cells)
        {
            spare.remove_rect(cells.grown(apart));
            open.remove_rect(cells);
            lines.push((cells, through));
        }
    };
    let doorways = build
        .exit_passage
        .iter()
        .chain(&build.doorways)
        .copied()
        .chain(terrain.mask(Traits::SECRET).cells());
    doorways
        .map(|pos| Rect::around(pos, 0))
        .chain(build.wide_doorways.iter().copied())
        .for_each(|cells| cut(cells, 1));
    if build.profile.layout == Layout::Accretion && build.profile.scenario.is_some() {
        let mut necks = necks(terrain);
        rng.shuffle(&mut necks);
        for cells in necks {
            cut(cells, NECKS_APART);
        }
    }
    (open, lines)
}

/// Necks nearer to each other than this would only make slivers of sectors.
const NECKS_APART: i32 = 4;

/// The way through a line of cells, if it runs from wall to wall with safe ground on both faces.
fn way_through(terrain: &Terrain, cells: Rect) -> Option<Dir> {
    let is_wall = |pos| terrain.traits(pos) & (Traits::SOLID | Traits::SECRET) == Traits::SOLID;
    let is_dry = |pos| !terrain.is(pos, Traits::UNSAFE) || terrain.is(pos, Traits::SECRET);
    [Dir::East, Dir::South].into_iter().find(|&through| {
        let is_clear = |pos: Pos| {
            [through, through.opposite()]
                .iter()
                .all(|&way| !terrain.is(pos + way, Traits::UNSAFE | Traits::DOOR))
        };
        cells.edge(through) == cells
            && through.sides().iter().all(|&side| is_wall(cells.edge(side).min + side))
            && cells.cells().all(|pos| is_dry(pos) && is_clear(pos))
    })
}

/// Lines of one to three cells between two walls, at the places where the ground widens again.
fn necks(terrain: &Terrain) -> Vec<Rect> {
    let (ground, walls) = (rules::safe_ground(terrain), terrain.mask(Traits::SOLID));
    let mut necks = Vec::with_capacity(64);
    for along in [Dir::East, Dir::South] {
        let ahead = |mask: &Mask| match along {
            Dir::East => mask.select_among(&ground, |cell| cell.e),
            _ => mask.select_among(&ground, |cell| cell.s),
        };
        // The first cell has a wall behind it that ends there.
        let starts = match along {
            Dir::East => walls.select_among(&ground, |wall| wall.w & !(wall.nw & wall.sw)),
            _ => walls.select_among(&ground, |wall| wall.n & !(wall.nw & wall.ne)),
        };
        let mut ends = walls.clone();
        for length in 0..3 {
            ends = ahead(&ends);
            necks.extend(
                (&ends & &starts)
                    .cells()
                    .map(|start| Rect::spanning(start, start + along * length)),
            );
        }
    }
    necks
}
