//! Furnishings: each room may be given a purpose, and the pieces that go with it.
//!
//! A room here is a part of the layout's floor that is three cells wide or more. The rest is corridor.

use super::layout::Floorplan;
use super::{Build, Event, autogenerators};
use crate::content::{CellClass, Furnished, Furnishing, Id, Pattern, Piece, Tile, Traits};
use crate::grid::{By, Dir, Mask, Pos, Rect};
use crate::level::Origin;
use crate::rng::{Rng, Seed};
use crate::rules;
use std::collections::BTreeMap;

/// Each use of a furnishing divides its weight on the level by this, down to 1.
const RARER: i32 = 4;
/// What keeps any later piece off a cell.
const BUILT_ON: Traits = Traits::SOLID.union(Traits::FIXTURE).union(Traits::WET);

pub(super) fn furnish(
    build: &mut Build,
    seed: Seed,
    floorplan: &Floorplan,
    exit_gate: Option<Pos>,
) {
    let chance = build.profile.furnished.at(build.depth);
    if chance == 0 || build.repertoire.furnishings.is_empty() {
        return;
    }
    let mut ways = build.level.terrain.having(Traits::THRESHOLD);
    ways.extend(floorplan.doorways.iter().copied());
    let thresholds = &autogenerators::thresholds(ways, floorplan, exit_gate);
    let floor = &floorplan.rooms - &build.claims.owned - &build.claims.walls;
    let gallery = floorplan
        .gallery
        .map_or(floor.like([]), |gallery| Mask::of_rect(build.level.size(), gallery) & &floor);
    let floor = floor - &gallery;
    let wide = without_edge(&floor).with_rim();
    let mut weights = build.repertoire.furnishings.clone();
    // In a mirrored layout, rooms that are each other's image have one purpose.
    let mut purposes = BTreeMap::new();
    for room in rooms(&wide) {
        let place = build.profile.symmetry.as_ref().map_or(room.bounds, |symmetry| {
            symmetry.mirror.fold_rect(room.bounds, build.level.size())
        });
        let rng = &mut seed.nth(place.min.x as u64).nth(place.min.y as u64).rng();
        let is_furnished = rng.chance(chance);
        let draw_rng = &mut rng.seed().rng();
        let purpose = *purposes.entry((place.min, place.end)).or_insert_with(|| {
            is_furnished.then(|| draw(build, &mut weights, &room, draw_rng)).flatten()
        });
        if let Some(purpose) = purpose {
            lay(build, purpose, &room, thresholds, rng);
        }
    }
    for (site, floor) in [(Furnished::Corridors, floor - &wide), (Furnished::Gallery, gallery)] {
        let rng = &mut seed.nth(site as u64).rng();
        let suited = weights.iter().copied().filter(|&(id, _)| build.content[id].site == site);
        if let Some(purpose) = rng.weighted(suited)
            && let Some(bounds) = floor.bounds()
        {
            lay(build, purpose, &Room::new(floor, bounds), thresholds, rng);
        }
    }
}

/// One room. Its masks are on a window that holds its walls.
struct Room {
    floor: Mask,
    /// All its floor but the edge.
    inside: Mask,
    bounds: Rect,
}

fn rooms(floor: &Mask) -> Vec<Room> {
    let regions = floor.regions(By::Sides);
    let mut spans = Vec::with_capacity(256);
    regions.split(floor, |strip, region| {
        spans.extend(strip.spans().map(|span| (region, span.rect())));
    });
    let mut bounds: Vec<Option<Rect>> = vec![None; regions.count()];
    for &(region, span) in &spans {
        bounds[region] = Some(bounds[region].map_or(span, |so_far| so_far.joined(span)));
    }
    let with_floor = |bounds: Rect| (Mask::over(bounds.grown(1)), bounds);
    let mut rooms: Vec<_> = bounds.into_iter().flatten().map(with_floor).collect();
    for (region, span) in spans {
        rooms[region].0.insert_rect(span);
    }
    rooms.into_iter().map(|(floor, bounds)| Room::new(floor, bounds)).collect()
}

/// A furnishing that suits a room. It is the rarer for the next.
fn draw(
    build: &Build,
    weights: &mut [(Id<Furnishing>, i32)],
    room: &Room,
    rng: &mut Rng,
) -> Option<Id<Furnishing>> {
    let area = room.floor.count() as i32;
    let suits = |row: &Furnishing| {
        let sizes = row.size.as_ref().map(|it| it.least_at(build.depth)..=it.most_at(build.depth));
        row.site == Furnished::Room && sizes.is_none_or(|sizes| sizes.contains(&area))
    };
    let suited = weights.iter().enumerate().filter(|(_, (id, _))| suits(&build.content[*id]));
    let nth = rng.weighted(suited.map(|(nth, &(_, weight))| (nth, weight)))?;
    let (id, weight) = &mut weights[nth];
    *weight = (*weight / RARER).max(1);
    Some(*id)
}

fn lay(build: &mut Build, id: Id<Furnishing>, room: &Room, thresholds: &Mask, rng: &mut Rng) {
    let content = build.content;
    let window = room.floor.rect();
    let map_middle = build.level.size().rect().center();
    let view = build.level.terrain.view(window);
    let mut space = Space {
        bare: &room.floor - &view.having(BUILT_ON),
        safe: view.lacking(Traits::UNSAFE),
        thresholds: thresholds.window(window),
    };
    for piece in &content[id].pieces {
        let tile = &content[piece.tile];
        let mut cells = room.cells_of(piece.at, piece.every.0, map_middle);
        if piece.at == Pattern::Walls {
            cells &= &rules::cells_of_class(build.level.terrain.view(window), CellClass::Wall);
            cells.erase(&build.claims.walls, Pos::ZERO);
            cells.erase(&build.claims.owned, Pos::ZERO);
        } else {
            cells &= &space.bare;
        }
        let cells = space.take(cells, piece, tile, build.depth, rng);
        build.level.terrain.paint(&cells, Pos::ZERO, &[piece.tile], Origin::Furnishing(id));
    }
    build.tell(Event::Placed(Origin::Furnishing(id)));
}

/// What is left of a room as its pieces go in.
struct Space {
    /// The floor that is still plain and dry.
    bare: Mask,
    /// Where one can walk, in the room and just outside it.
    safe: Mask,
    /// The cells that nothing may block.
    thresholds: Mask,
}

impl Space {
    /// Those of some cells that a piece gets.
    fn take(
        &mut self,
        mut cells: Mask,
        piece: &Piece,
        tile: &Tile,
        depth: u8,
        rng: &mut Rng,
    ) -> Mask {
        if tile.blocks() {
            cells -= &self.thresholds;
        }
        let is_obstacle = tile.blocks() && piece.at != Pattern::Walls;
        let chance = piece.chance.at(depth);
        if let Some(count) = &piece.count {
            let mut left = count.roll(depth, rng);
            let mut chosen = cells.like([]);
            while left > 0
                && let Some(pos) = cells.pick(rng)
            {
                cells.remove(pos);
                if !is_obstacle || self.block(pos) {
                    chosen.insert(pos);
                    left -= 1;
                }
            }
            cells = chosen;
        } else {
            if chance < 100 {
                cells = cells.filter(|_| rng.chance(chance));
            }
            if is_obstacle {
                cells = cells.filter(|pos| self.block(pos));
            }
        }
        if tile.traits.intersects(BUILT_ON) {
            self.bare -= &cells;
        }
        cells
    }

    /// Takes a cell out of the ways, unless one needs it. Says whether it did.
    fn block(&mut self, pos: Pos) -> bool {
        let can_be_spared = !self.safe.around(pos).is_neck();
        if can_be_spared {
            self.safe.remove(pos);
        }
        can_be_spared
    }
}

fn without_edge(cells: &Mask) -> Mask {
    cells.select(|cell| cell.here & cell.all_around())
}

impl Room {
    fn new(floor: Mask, bounds: Rect) -> Room {
        Room { inside: without_edge(&floor), floor, bounds }
    }

    /// The cells of a pattern.
    fn cells_of(&self, pattern: Pattern, every: i32, map_middle: Pos) -> Mask {
        let Room { floor, inside, .. } = self;
        let middle = self.bounds.center();
        let along = self.direction_of_head(map_middle);
        let [across, _] = along.sides();
        let spaced = |cells: Mask| {
            let steps = |pos: Pos| (pos.x - middle.x).abs() + (pos.y - middle.y).abs();
            if every == 1 { cells } else { cells.filter(|pos| steps(pos) % every == 0) }
        };
        let aisle = self.line(middle, along);
        match pattern {
            Pattern::Floor => spaced(floor.clone()),
            Pattern::Edge => spaced(floor - inside),
            Pattern::Corners => {
                floor.select(|cell| cell.here & !(cell.n & cell.s) & !(cell.e & cell.w))
            }
            Pattern::Inside => spaced(inside.clone()),
            Pattern::Ring => spaced(inside - &without_edge(inside)),
            Pattern::Heart => spaced(without_edge(inside)),
            Pattern::Middle => floor.like([middle]),
            Pattern::Aisle => spaced(floor.like(aisle.cells()) & inside),
            Pattern::Head => floor.like([aisle.edge(along).min]),
            Pattern::Rows => {
                let mut rows = self.lines(across, every) & inside;
                rows.remove_rect(aisle);
                rows
            }
            Pattern::Grid => self.lines(across, every) & &self.lines(along, every) & inside,
            Pattern::Walls => spaced(floor.widened() - floor),
        }
    }

    /// The line from one side of its bounds to the other, through a cell.
    fn line(&self, through: Pos, way: Dir) -> Rect {
        let Rect { min, end } = self.bounds;
        if way.is_across() {
            Rect { min: Pos::new(min.x, through.y), end: Pos::new(end.x, through.y + 1) }
        } else {
            Rect { min: Pos::new(through.x, min.y), end: Pos::new(through.x + 1, end.y) }
        }
    }

    /// Such a line through its middle, and others `every` so many cells to either side.
    fn lines(&self, way: Dir, every: i32) -> Mask {
        let mut lines = self.floor.like([]);
        for side in way.sides() {
            let cells = (0..).map(|nth| self.bounds.center() + side * (nth * every));
            for pos in cells.take_while(|&pos| self.bounds.contains(pos)) {
                lines.insert_rect(self.line(pos, way));
            }
        }
        lines
    }

    /// The way along the room that leads away from the middle of the map.
    fn direction_of_head(&self, map_middle: Pos) -> Dir {
        let size = self.bounds.size();
        let middle = self.bounds.center();
        if size.width >= size.height {
            if middle.x < map_middle.x { Dir::West } else { Dir::East }
        } else if middle.y <= map_middle.y {
            Dir::North
        } else {
            Dir::South
        }
    }
}
