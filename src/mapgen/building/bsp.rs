//! The BSP layout: the map is split again and again, a room goes in each leaf, and corridors join
//! siblings. They are drawn behind the rooms, so a room that crosses one cuts it in two.

use super::sector_of;
use crate::content::Bsp;
use crate::grid::{Mask, Pos, Rect, Size};
use crate::rng::Rng;

pub(super) fn sectors(area: &Mask, rules: &Bsp, depth: u8, rng: &mut Rng) -> Vec<Mask> {
    let Some(bounds) = area.bounds() else { return Vec::new() };
    let mut tree = Tree { rules, depth, bounds, rooms: Vec::new(), corridors: area.like([]) };
    tree.split(bounds, rng);
    let Tree { rooms, mut corridors, .. } = tree;
    rooms.iter().for_each(|&room| corridors.remove_rect(room));
    let rooms = rooms.iter().map(|&room| sector_of(&[room]) & &area.window(room));
    rooms.chain([corridors & area]).collect()
}

struct Tree<'a> {
    rules: &'a Bsp,
    depth: u8,
    bounds: Rect,
    rooms: Vec<Rect>,
    corridors: Mask,
}

impl Tree<'_> {
    fn split(&mut self, rect: Rect, rng: &mut Rng) {
        let (size, least) = (rect.size(), self.rules.least_leaf);
        // In leaves, so that a long rectangle is cut across its length.
        let (across, down) = (size.width * 100 / least.width, size.height * 100 / least.height);
        let is_small = across.max(down) < 300;
        if across.max(down) < 200 || is_small && rng.chance(self.rules.unsplit.at(self.depth)) {
            return self.add_room(rect, rng);
        }
        let halves = if down < 200 || across >= 200 && rng.between(1, across + down) <= across {
            let x = rng.between(rect.min.x + least.width, rect.end.x - least.width);
            [
                Rect { end: Pos::new(x, rect.end.y), ..rect },
                Rect { min: Pos::new(x, rect.min.y), ..rect },
            ]
        } else {
            let y = rng.between(rect.min.y + least.height, rect.end.y - least.height);
            [
                Rect { end: Pos::new(rect.end.x, y), ..rect },
                Rect { min: Pos::new(rect.min.x, y), ..rect },
            ]
        };
        let [first, second] = halves.map(|half| {
            let start = self.rooms.len();
            self.split(half, rng);
            start..self.rooms.len()
        });
        let nearest = |rooms: &[Rect], to: Pos| {
            rooms.iter().map(|room| room.center()).min_by_key(|at| at.distance_squared(to))
        };
        let from = nearest(&self.rooms[first], halves[1].center());
        if let Some((from, to)) =
            from.and_then(|from| Some((from, nearest(&self.rooms[second], from)?)))
        {
            let bend = if rng.chance(50) { Pos::new(from.x, to.y) } else { Pos::new(to.x, from.y) };
            for end in [from, to] {
                self.corridors.insert_rect(Rect::spanning(end, bend).grown(1).within(self.bounds));
            }
        }
    }

    fn add_room(&mut self, leaf: Rect, rng: &mut Rng) {
        let fills = rng.chance(self.rules.filled.at(self.depth));
        let mut side = |full: i32| {
            if fills {
                full
            } else {
                (full * self.rules.shrunk.roll(self.depth, rng) / 100).max(full.min(4))
            }
        };
        let size = Size::new(side(leaf.size().width), side(leaf.size().height));
        self.rooms.push(Rect::new(leaf.pick_corner(size, rng), size));
    }
}
