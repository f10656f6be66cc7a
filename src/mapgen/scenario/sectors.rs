//! The sector graph: all that can be walked, swum or waded, cut at its doorways and necks.

use crate::content::Traits;
use crate::grid::{By, Dir, Edge, Graph, Mask, Pos, Rect, Regions};
use crate::level::{Level, Sector, Sectors, Terrain, ZoneId};
use crate::mapgen::Build;
use crate::mapgen::claims::Claims;
use crate::mapgen::layout::Floorplan;
use crate::rng::Rng;
use crate::rules;

/// A short, straight line of cells from wall to wall, where a gate could stand. A tunnel is one too,
/// that is longer than it is wide.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    pub cells: Rect,
    /// The way from the first end of its edge to the second.
    pub through: Dir,
}

impl Cut {
    /// The same cells, taken the other way.
    pub fn reversed(self) -> Cut {
        Cut { through: self.through.opposite(), ..self }
    }

    /// The cells from which it is entered.
    pub fn near_face(self) -> Rect {
        self.reversed().far_face()
    }

    /// The cells to which it leads.
    pub fn far_face(self) -> Rect {
        self.cells.edge(self.through).moved(self.through * 1)
    }

    /// The number of cells that are trodden on the way through.
    pub fn length(self) -> i32 {
        let size = self.cells.size();
        if self.through.is_across() { size.width } else { size.height }
    }

    pub fn is_wide(self) -> bool {
        self.far_face().size().area() > 1
    }

    /// Whether every way round it, over some ground, is longer by at least `steps`.
    pub fn saves(self, steps: i32, ground: &Mask) -> bool {
        let mut round = ground.clone();
        round.remove_rect(self.cells);
        let direct = self.length() + 1;
        let is_short =
            |near: Pos| round.joins_within(near, near + self.through * direct, direct + steps - 1);
        !self.near_face().cells().any(is_short)
    }

    /// Claims its cells, the floor before and behind them, and the walls on either hand.
    pub fn claim(self, claims: &mut Claims) {
        claims.owned.insert_rect(self.cells);
        claims.footing.insert_rect(self.near_face().joined(self.far_face()));
        for side in self.through.sides() {
            claims.walls.insert_rect(self.cells.edge(side).moved(side * 1));
        }
    }
}

/// A level's sectors, and the cuts between them.
pub(super) struct SectorMap {
    pub regions: Regions,
    pub graph: Graph<Cut>,
    /// The cuts that have the same sector on both faces.
    pub inner_cuts: Vec<Cut>,
    /// Each sector's area.
    pub sizes: Vec<usize>,
    /// For each sector, whether only secret doors lead to it.
    pub is_secret: Vec<bool>,
    /// The sectors before the stairs.
    pub up: usize,
    pub down: Option<usize>,
}

impl SectorMap {
    pub fn of(
        build: &Build,
        floorplan: &Floorplan,
        exit_gate: Option<Pos>,
        rng: &mut Rng,
    ) -> SectorMap {
        let level = &build.level;
        let cutter = cut_up(build, floorplan, exit_gate, rng);
        let regions = cutter.uncut.regions(By::Corners);
        let mut edges = Vec::with_capacity(cutter.cuts.len());
        let mut inner_cuts = Vec::new();
        let mut is_secret = vec![true; regions.count()];
        for cut in cutter.cuts {
            let Some(first) = regions.at(cut.cells.min + cut.through.opposite()) else { continue };
            let Some(second) = regions.at(cut.cells.min + cut.through) else { continue };
            if first == second {
                inner_cuts.push(cut);
                continue;
            }
            edges.push(Edge { ends: [first, second], label: cut });
            if !level.terrain.is(cut.cells.min, Traits::SECRET) {
                is_secret[first] = false;
                is_secret[second] = false;
            }
        }
        let before = |stairs| regions.at(rules::landing(&level.terrain, stairs)?);
        let up = before(level.up).unwrap_or(0);
        let down = level.down.and_then(before);
        is_secret[up] = false;
        if let Some(down) = down {
            is_secret[down] = false;
        }
        let graph = Graph::new(regions.count(), edges);
        SectorMap { sizes: regions.sizes(), regions, graph, inner_cuts, is_secret, up, down }
    }

    pub fn count(&self) -> usize {
        self.graph.count()
    }

    /// The sectors as a level keeps them, given the zone of each.
    pub fn with_zones(self, zones: &[ZoneId]) -> Sectors {
        let list = zones.iter().zip(self.is_secret).map(|(&zone, secret)| Sector { zone, secret });
        Sectors { regions: self.regions, list: list.collect() }
    }
}

/// Cuts a level at its doorways, and then, if it has a scenario, at its necks.
fn cut_up<'a>(
    build: &'a Build,
    floorplan: &Floorplan,
    exit_gate: Option<Pos>,
    rng: &mut Rng,
) -> Cutter<'a> {
    let terrain = &build.level.terrain;
    let mut cutter = Cutter::new(&build.level);
    cutter.allowed -= &build.claims.owned;
    let doorways = exit_gate.into_iter().chain(floorplan.doorways.iter().copied());
    for doorway in doorways.chain(terrain.mask(Traits::SECRET).cells()) {
        cutter.try_cut(Rect::around(doorway, 0), 1);
    }
    for &doorway in &floorplan.wide_doorways {
        cutter.try_cut(doorway, 1);
    }
    if floorplan.has_necks
        && let Some(rules) = &build.profile.scenario
    {
        let apart = rules.necks_apart.at(build.depth);
        let mut necks = necks(terrain, rules.widest_neck.at(build.depth));
        rng.shuffle(&mut necks);
        for neck in necks {
            cutter.try_cut(neck, apart);
        }
    }
    cutter
}

struct Cutter<'a> {
    terrain: &'a Terrain,
    cuts: Vec<Cut>,
    /// All that can be passed, but for the cuts.
    uncut: Mask,
    /// Where further cuts may be.
    allowed: Mask,
}

impl Cutter<'_> {
    fn new(level: &Level) -> Cutter<'_> {
        let mut uncut = rules::passable(&level.terrain);
        uncut |= &rules::wadeable((&level.terrain).into(), &uncut);
        // No gate may stand where someone arrives by the stairs.
        let mut allowed = uncut.clone();
        for pos in level.stairs().flat_map(Pos::beside) {
            allowed.remove(pos);
        }
        Cutter { terrain: &level.terrain, cuts: Vec::with_capacity(48), uncut, allowed }
    }

    /// Cuts at some cells if a gate could stand there, and then allows no other cut within `apart`.
    #[inline]
    fn try_cut(&mut self, cells: Rect, apart: i32) {
        // Most lines fail at their first cell, which is quicker to ask of.
        if self.allowed.has(cells.min)
            && self.allowed.holds_rect(cells)
            && let Some(through) = way_through(self.terrain, cells)
        {
            self.allowed.remove_rect(cells.grown(apart));
            self.uncut.remove_rect(cells);
            self.cuts.push(Cut { cells, through });
        }
    }
}

/// The way through a line of cells, if it runs from wall to wall with safe ground on both faces.
fn way_through(terrain: &Terrain, cells: Rect) -> Option<Dir> {
    let is_wall = |pos| terrain.traits(pos) & (Traits::SOLID | Traits::MAY_OPEN) == Traits::SOLID;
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

/// Lines of up to `widest` cells between two walls, at the places where the ground widens again.
fn necks(terrain: &Terrain, widest: i32) -> Vec<Rect> {
    let ground = rules::safe_ground(terrain);
    let walls = terrain.mask(Traits::SOLID);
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
        for length in 0..widest {
            ends = ahead(&ends);
            for start in (&ends & &starts).cells() {
                necks.push(Rect::spanning(start, start + along * length));
            }
        }
    }
    necks
}
