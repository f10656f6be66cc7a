//! Furnishings: each room may be given a purpose, and the pieces that go with it.
//!
//! A room here is a part of the layout's floor that is three cells wide or more. The rest is corridor.

use super::autogenerators::{self, Feature};
use super::layout::Floorplan;
use super::{Build, Event};
use crate::content::{CellClass, Furnished, Furnishing, Id, Pattern, Piece, Traits};
use crate::grid::{By, Dir, Mask, Pos, Rect};
use crate::level::Origin;
use crate::rng::{Rng, Seed};
use crate::rules;
use std::collections::BTreeMap;

/// Each use of a furnishing divides its weight on the level by this, down to 1.
const RARER: i32 = 4;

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
    let thresholds = autogenerators::thresholds(&build.level.terrain, floorplan, exit_gate);
    let thresholds =
        &(thresholds | &Mask::of(build.level.size(), floorplan.doorways.clone()).widened());
    let floor = &floorplan.rooms - &build.claims.owned - &build.claims.walls;
    let gallery = floorplan
        .gallery
        .map_or(floor.like([]), |gallery| Mask::of_rect(build.level.size(), gallery) & &floor);
    let floor = floor - &gallery;
    let wide = floor.select(|cell| cell.here & cell.all_around()).with_rim();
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
            lay(build, purpose, &Room { floor, bounds }, thresholds, rng);
        }
    }
}

/// The floor of one room, on a window that holds its walls.
struct Room {
    floor: Mask,
    bounds: Rect,
}

fn rooms(floor: &Mask) -> Vec<Room> {
    let regions = floor.regions(By::Sides);
    let mut found: Vec<Option<(Pos, Rect)>> = vec![None; regions.count()];
    regions.split(floor, |strip, region| {
        for span in strip.spans() {
            let cells = Rect::spanning(span.start, span.start + Dir::East * (span.len - 1));
            let (_, bounds) = found[region].get_or_insert((span.start, cells));
            *bounds = bounds.joined(cells);
        }
    });
    let room = |(cell, bounds): (Pos, Rect)| Room {
        floor: floor.window(bounds.grown(1)).flood(cell),
        bounds,
    };
    found.into_iter().flatten().map(room).collect()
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
    let origin = Origin::Furnishing(id);
    for piece in &content[id].pieces {
        let cells = free_cells(build, piece, room);
        let chance = piece.chance.at(build.depth);
        let terrain = &mut build.level.terrain;
        if piece.count.is_none() && !content[piece.tile].blocks() {
            let cells = if chance == 100 { cells } else { cells.filter(|_| rng.chance(chance)) };
            terrain.paint(&cells, Pos::ZERO, &[piece.tile], origin);
            continue;
        }
        let mut feature =
            Feature { content, terrain, thresholds, drawn: &build.claims.owned, origin };
        match &piece.count {
            Some(count) => {
                let mut left = count.roll(build.depth, rng);
                let mut cells = cells.list();
                while left > 0
                    && let Some(pos) = rng.take(&mut cells)
                {
                    left -= i32::from(feature.put_if_it_fits(piece.tile, pos));
                }
            }
            None => {
                for pos in cells.cells().filter(|_| chance == 100 || rng.chance(chance)) {
                    feature.put_if_it_fits(piece.tile, pos);
                }
            }
        }
    }
    build.tell(Event::Placed(origin));
}

/// The cells of a piece's pattern that are still plain floor, or for one in the walls plain wall.
fn free_cells(build: &Build, piece: &Piece, room: &Room) -> Mask {
    let window = room.floor.rect();
    let view = build.level.terrain.view(window);
    let cells = room.cells_of(piece.at, piece.every.0, build.level.size().rect().center());
    if piece.at == Pattern::Walls {
        let walls = cells & &rules::cells_of_class(view, CellClass::Wall);
        walls - &build.claims.all(window)
    } else {
        cells & &view.lacking(Traits::SOLID | Traits::FIXTURE | Traits::WET)
    }
}

impl Room {
    /// The cells of a pattern.
    fn cells_of(&self, pattern: Pattern, every: i32, map_middle: Pos) -> Mask {
        let floor = &self.floor;
        let within = |cells: &Mask| cells.select(|cell| cell.here & cell.all_around());
        let middle = self.bounds.center();
        let along = self.direction_of_head(map_middle);
        let is_due = |steps: i32| steps % every == 0;
        // How far a cell is along the room and across it, from its middle.
        let offsets = |pos: Pos| {
            let Pos { x, y } = pos - middle;
            if along.is_across() { (x, y) } else { (y, x) }
        };
        let spaced = |cells: Mask| {
            if every == 1 {
                return cells;
            }
            cells.filter(|pos| is_due((pos.x - middle.x).abs() + (pos.y - middle.y).abs()))
        };
        let mut aisle = self.bounds;
        if along.is_across() {
            (aisle.min.y, aisle.end.y) = (middle.y, middle.y + 1);
        } else {
            (aisle.min.x, aisle.end.x) = (middle.x, middle.x + 1);
        }
        match pattern {
            Pattern::Floor => spaced(floor.clone()),
            Pattern::Edge => spaced(floor - &within(floor)),
            Pattern::Corners => {
                floor.select(|cell| cell.here & !(cell.n & cell.s) & !(cell.e & cell.w))
            }
            Pattern::Inside => spaced(within(floor)),
            Pattern::Ring => spaced(within(floor) - &within(&within(floor))),
            Pattern::Heart => spaced(within(&within(floor))),
            Pattern::Middle => floor.like([middle]) & floor,
            Pattern::Aisle => spaced(floor.like(aisle.cells()) & &within(floor)),
            Pattern::Head => floor.like([aisle.edge(along).min]) & floor,
            Pattern::Rows => {
                within(floor).filter(|pos| is_due(offsets(pos).0) && offsets(pos).1 != 0)
            }
            Pattern::Grid => {
                within(floor).filter(|pos| is_due(offsets(pos).0) && is_due(offsets(pos).1))
            }
            Pattern::Walls => spaced(floor.widened() - floor),
        }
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
