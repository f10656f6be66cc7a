//! Symmetry: any layout is run on a half or a quarter of the map, which is then mirrored.
//!
//! The halves are joined where rooms lie by the axis: into one room, or else through a gallery.
//!
//! ```text
//!   #....#      #.........#       #....#      #....#...#....#
//!   #....#  ->  #.........#       #....#  ->  #....+...+....#
//!   ######      ###########       ######      ######...######
//! ```

use super::{Area, Floorplan, lay_out};
use crate::content::{CellClass, Mirror, Symmetry, Traits};
use crate::grid::{Dir, Mask, Pos, Rect, Size};
use crate::level::Origin;
use crate::mapgen::Build;
use crate::rng::{Rng, Seed};
use crate::rules;

/// A room with more rock than this between it and the axis is joined only if no other is.
const LONGEST_PASSAGE: i32 = 4;

pub(super) fn lay_out_mirrored(
    build: &mut Build,
    symmetry: &Symmetry,
    mut bounds: Rect,
    seed: Seed,
) -> Floorplan {
    let size = build.level.size();
    let axes = Axis::all(symmetry, size, build.depth);
    for axis in &axes {
        bounds = bounds.within(axis.near_side());
    }

    // The layout leaves rock for the stairs, whichever side they are to be on.
    let spots = (build.level.up, build.level.down);
    build.level.up = symmetry.mirror.fold(spots.0, size);
    build.level.down = spots.1.map(|spot| symmetry.mirror.fold(spot, size));
    let mut floorplan = lay_out(build, build.profile, Area::Map { seed, bounds }, &mut seed.rng());
    (build.level.up, build.level.down) = spots;

    let rng = &mut seed.named("mirror").rng();
    for axis in &axes {
        if !axis.join(build, &mut floorplan, symmetry, rng) {
            return Floorplan::new(Mask::new(size));
        }
    }
    for axis in &axes {
        axis.reflect(build, &mut floorplan);
    }
    let secret_rooms = &floorplan.secret_rooms;
    build.claims.walls |= &(secret_rooms.with_rim() - secret_rooms);
    floorplan
}

/// A line through the middle of the map. The near side is the left or the top.
struct Axis {
    mirror: Mirror,
    size: Size,
    /// The way across it, from the near side.
    across: Dir,
    /// The width of the gallery along it; 0 for none.
    gallery: i32,
}

/// A stretch of a room's side, from which straight steps through rock lead to the axis.
struct Frontage {
    cells: Rect,
    /// The cells of rock before the gallery, or else before the middle of the map.
    rock: i32,
}

impl Axis {
    /// With two, the gallery runs along the map's width.
    fn all(symmetry: &Symmetry, size: Size, depth: u8) -> Vec<Axis> {
        // A gallery must leave room for rooms.
        let gallery = |side: i32| symmetry.gallery.at(depth).min(side - 12).max(0);
        let upright =
            |gallery| Axis { mirror: Mirror::LeftRight, size, across: Dir::East, gallery };
        let flat = |gallery| Axis { mirror: Mirror::TopBottom, size, across: Dir::South, gallery };
        match symmetry.mirror {
            Mirror::LeftRight => vec![upright(gallery(size.width))],
            Mirror::TopBottom => vec![flat(gallery(size.height))],
            Mirror::Both => vec![upright(0), flat(gallery(size.height))],
        }
    }

    /// The number of cells across the map.
    fn span(&self) -> i32 {
        if self.across.is_across() { self.size.width } else { self.size.height }
    }

    fn along(&self) -> Dir {
        if self.across.is_across() { Dir::South } else { Dir::East }
    }

    /// How many cells from the near edge the gallery begins, or else the far side.
    fn start(&self) -> i32 {
        if self.gallery > 0 { (self.span() - self.gallery) / 2 } else { (self.span() + 1) / 2 }
    }

    /// Where the layout may dig, with its last wall.
    fn near_side(&self) -> Rect {
        let edge = self.size.rect().edge(self.across.opposite());
        edge.joined(edge.moved(self.across * (self.start() - 1)))
    }

    fn image(&self, pos: Pos) -> Pos {
        self.mirror.image(pos, self.size)
    }

    fn image_of_rect(&self, rect: Rect) -> Rect {
        Rect::spanning(self.image(rect.min), self.image(rect.end - Pos::new(1, 1)))
    }

    fn image_of(&self, cells: &Mask) -> Mask {
        let mut image = cells.like([]);
        for span in cells.strips().flat_map(|strip| strip.spans()) {
            image.insert_rect(self.image_of_rect(span.rect()));
        }
        image
    }

    /// Opens ways from the near side to the axis. Says whether there is one.
    fn join(
        &self,
        build: &mut Build,
        floorplan: &mut Floorplan,
        symmetry: &Symmetry,
        rng: &mut Rng,
    ) -> bool {
        let mut frontages = self.frontages(build, floorplan);
        let Some(least) = frontages.iter().map(|frontage| frontage.rock).min() else {
            return false;
        };
        let is_merged = self.gallery == 0 && least == 1;
        let longest = if is_merged { 1 } else { least.max(LONGEST_PASSAGE) };
        frontages.retain(|frontage| frontage.rock <= longest);
        let last = frontages.len() - 1;
        let mut gallery: Option<Rect> = None;
        for (nth, frontage) in frontages.iter().enumerate() {
            let is_end = nth == 0 || nth == last && self.gallery > 0;
            if !is_end && !rng.chance(symmetry.joined.at(build.depth)) {
                continue;
            }
            let from =
                if is_merged { frontage.cells } else { Rect::around(frontage.cells.center(), 0) };
            let mouth = from.moved(self.across * frontage.rock);
            let passage = from.moved(self.across * 1).joined(mouth);
            dig(build, floorplan, passage);
            if self.gallery > 0 {
                floorplan.rooms.remove(mouth.min);
                floorplan.doorways.push(mouth.min);
                let beyond = mouth.min + self.across;
                let ends = [beyond - self.along() * 1, self.image(beyond) + self.along()];
                let part = Rect::spanning(ends[0], ends[1]).within(build.level.terrain.interior());
                gallery = Some(gallery.map_or(part, |gallery| gallery.joined(part)));
            }
        }
        if let Some(mut gallery) = gallery {
            if symmetry.mirror == Mirror::Both {
                gallery.end.x = gallery.end.x.max((self.size.width + 1) / 2);
            }
            dig(build, floorplan, gallery);
            let image = symmetry.mirror.image(gallery.min, self.size);
            floorplan.gallery = Some(gallery.joined(Rect::around(image, 0)));
        }
        true
    }

    /// In order along the axis. No passage from one could touch any other floor.
    fn frontages(&self, build: &Build, floorplan: &Floorplan) -> Vec<Frontage> {
        let terrain = &build.level.terrain;
        let plain_wall = rules::cells_of_class(terrain, CellClass::Wall);
        let is_rock = |pos| plain_wall.has(pos);
        let back = self.across.opposite();
        let mut frontages: Vec<Frontage> = Vec::new();
        for wall in self.near_side().edge(self.across).cells() {
            let Some(rock) = (0..self.start()).find(|&steps| !is_rock(wall + back * steps)) else {
                continue;
            };
            let cell = wall + back * rock;
            let is_walled =
                |steps| back.sides().iter().all(|&side| is_rock(wall + back * steps + side));
            let is_plain = floorplan.rooms.has(cell) && !floorplan.secret_rooms.has(cell);
            if !is_plain || !(0..rock).all(is_walled) {
                continue;
            }
            let cells = Rect::around(cell, 0);
            match frontages.last_mut() {
                Some(last) if last.cells.contains(cell + self.along().opposite()) => {
                    last.cells = last.cells.joined(cells);
                }
                _ => frontages.push(Frontage { cells, rock }),
            }
        }
        frontages
    }

    /// Copies the near side onto the far one.
    fn reflect(&self, build: &mut Build, floorplan: &mut Floorplan) {
        let terrain = &mut build.level.terrain;
        let floor = build.profile.tiles.floor;
        let plain = terrain.holding(floor);
        let others = (terrain.lacking(Traits::SOLID) | terrain.mask(Traits::FIXTURE)) - &plain;
        for pos in others.cells() {
            terrain.set(self.image(pos), *terrain.cell(pos));
        }
        terrain.paint(&(self.image_of(&plain) - &plain), Pos::ZERO, &[floor], Origin::Building);
        floorplan.rooms |= &self.image_of(&floorplan.rooms);
        floorplan.secret_rooms |= &self.image_of(&floorplan.secret_rooms);
        let doorways = Vec::from_iter(floorplan.doorways.iter().map(|&pos| self.image(pos)));
        floorplan.doorways.extend(doorways);
        let wide_doorways = floorplan.wide_doorways.iter().map(|&way| self.image_of_rect(way));
        let wide_doorways = Vec::from_iter(wide_doorways);
        floorplan.wide_doorways.extend(wide_doorways);
    }
}

fn dig(build: &mut Build, floorplan: &mut Floorplan, cells: Rect) {
    let shape = !Mask::new(cells.size());
    build.level.terrain.paint(&shape, cells.min, &[build.profile.tiles.floor], Origin::Building);
    floorplan.rooms.insert_rect(cells);
}
