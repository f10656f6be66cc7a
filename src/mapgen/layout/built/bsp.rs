//! The BSP layout: the map is split again and again, a room goes in each leaf, and corridors join
//! siblings. They are drawn behind the rooms, so a room that crosses one cuts it in two.

use super::{Canvas, Floorplan, area_to_share, build_on_lots, lot_of};
use crate::content::{Bsp, Links};
use crate::grid::{Mask, Pos, Rect};
use crate::rng::Rng;

pub(in crate::mapgen::layout) fn lay_out(
    canvas: &mut Canvas,
    rules: &Bsp,
    links: &Links,
    rng: &mut Rng,
) -> Floorplan {
    let area = area_to_share(canvas);
    let lots = lots(&area, rules, canvas.build.depth, rng);
    build_on_lots(canvas, &area, lots, links, rng)
}

/// A lot for each room, and one for all the corridors.
fn lots(area: &Mask, rules: &Bsp, depth: u8, rng: &mut Rng) -> Vec<Mask> {
    let Some(bounds) = area.bounds() else { return Vec::new() };
    let mut tree = SplitTree { rules, depth, bounds, rooms: Vec::new(), corridors: area.like([]) };
    tree.split(bounds, rng);
    let mut lots = Vec::with_capacity(tree.rooms.len() + 1);
    for &room in &tree.rooms {
        tree.corridors.remove_rect(room);
        lots.push(lot_of(&[room]) & &area.window(room));
    }
    lots.push(tree.corridors & area);
    lots
}

struct SplitTree<'a> {
    rules: &'a Bsp,
    depth: u8,
    bounds: Rect,
    rooms: Vec<Rect>,
    corridors: Mask,
}

impl SplitTree<'_> {
    fn split(&mut self, rect: Rect, rng: &mut Rng) {
        let Some([first, second]) = self.halves(rect, rng) else {
            return self.add_room(rect, rng);
        };
        let start = self.rooms.len();
        self.split(first, rng);
        let middle = self.rooms.len();
        self.split(second, rng);
        if let Some(from) = nearest_center(&self.rooms[start..middle], second.center())
            && let Some(to) = nearest_center(&self.rooms[middle..], from)
        {
            self.add_corridor(from, to, rng);
        }
    }

    /// The two parts of a rectangle, or none if it is to be a leaf.
    fn halves(&self, rect: Rect, rng: &mut Rng) -> Option<[Rect; 2]> {
        /// Lengths are in hundredths of the least leaf, so that a long rectangle is cut across.
        const LEAF: i32 = 100;
        let least = self.rules.least_leaf;
        let across = rect.size().width * LEAF / least.width;
        let down = rect.size().height * LEAF / least.height;
        let leaves = across.max(down) / LEAF;
        if leaves < 2 || leaves == 2 && rng.chance(self.rules.unsplit.at(self.depth)) {
            return None;
        }
        let splits_width =
            down < 2 * LEAF || across >= 2 * LEAF && rng.between(1, across + down) <= across;
        let mut first = rect;
        let mut second = rect;
        if splits_width {
            first.end.x = rng.between(rect.min.x + least.width, rect.end.x - least.width);
            second.min.x = first.end.x;
        } else {
            first.end.y = rng.between(rect.min.y + least.height, rect.end.y - least.height);
            second.min.y = first.end.y;
        }
        Some([first, second])
    }

    fn add_room(&mut self, leaf: Rect, rng: &mut Rng) {
        let mut size = leaf.size();
        if !rng.chance(self.rules.filled.at(self.depth)) {
            size.width = self.shrunk(size.width, rng);
            size.height = self.shrunk(size.height, rng);
        }
        self.rooms.push(Rect::new(leaf.pick_corner(size, rng), size));
    }

    fn shrunk(&self, side: i32, rng: &mut Rng) -> i32 {
        let least = side.min(self.rules.least_side.at(self.depth));
        (side * self.rules.shrunk.roll(self.depth, rng) / 100).max(least)
    }

    /// A corridor with one bend, which is as likely to be at one corner as at the other.
    fn add_corridor(&mut self, from: Pos, to: Pos, rng: &mut Rng) {
        let bend = if rng.chance(50) { Pos::new(from.x, to.y) } else { Pos::new(to.x, from.y) };
        for end in [from, to] {
            self.corridors.insert_rect(Rect::spanning(end, bend).grown(1).within(self.bounds));
        }
    }
}

fn nearest_center(rooms: &[Rect], to: Pos) -> Option<Pos> {
    rooms.iter().map(|room| room.center()).min_by_key(|center| center.distance_squared(to))
}
