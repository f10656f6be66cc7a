//! A drawing for the machine: a hall with a niche, whose cells its parts are given one after another.
//!
//! ```text
//!   #####@#####
//!   #.......###
//!   @.........#    the niche is at the right, and its neck before it
//!   #.......###
//!   ###########
//! ```

use undercroft::{Pos, Rng};

/// The fields that tell a part where to search, and that a mark takes the place of.
const GUIDES: [&str; 5] = [
    ", near = 'entrance'",
    ", far_from = 'entrance'",
    ", corridors = false",
    ", clearance = 1",
    ", on = 'wall'",
];

pub struct Canvas {
    rng: Rng,
    rows: Vec<Vec<char>>,
    /// The cells of the hall's floor, and of the walls that face it, that no mark has yet.
    floor: Vec<Pos>,
    walls: Vec<Pos>,
    neck: Pos,
    marks: std::ops::RangeInclusive<char>,
    /// Whether it is a whole level.
    pub is_level: bool,
}

impl Canvas {
    /// One that `may_hold_stairs` may also be a whole level.
    pub fn new(mut rng: Rng, may_hold_stairs: bool) -> Canvas {
        let (width, height) = (rng.between(5, 14), rng.between(3, 7));
        let mut rows = vec![vec!['#'; width as usize + 5]; height as usize + 2];
        let floor: Vec<_> =
            (1..=height).flat_map(|y| (1..=width).map(move |x| Pos::new(x, y))).collect();
        let neck = Pos::new(width + 1, rng.between(1, height));
        let niche = (0..3).map(|steps| neck + Pos::new(steps, 0));
        for pos in floor.iter().copied().chain(niche) {
            rows[pos.y as usize][pos.x as usize] = '.';
        }
        let long_walls = (1..=width).flat_map(|x| [Pos::new(x, 0), Pos::new(x, height + 1)]);
        let walls = long_walls.chain((1..=height).map(|y| Pos::new(0, y))).collect();
        let is_level = may_hold_stairs && rng.chance(25);
        let mut canvas = Canvas { rng, rows, floor, walls, neck, marks: 'a'..='z', is_level };
        if !is_level {
            canvas.on_walls('@', 3);
        }
        canvas.draw_stairs(may_hold_stairs);
        if canvas.rng.chance(40) {
            let mark = if canvas.rng.chance(70) { '#' } else { '+' };
            canvas.on_floor(mark, 3);
        }
        canvas
    }

    fn draw_stairs(&mut self, may_hold_stairs: bool) {
        if self.is_level || may_hold_stairs && self.rng.chance(20) {
            self.on_walls('<', 1);
        }
        if self.is_level || may_hold_stairs && self.rng.chance(40) {
            if self.rng.chance(60) {
                self.put(self.neck + Pos::new(2, 0), '>');
            } else {
                self.on_floor('>', 1);
            }
        }
    }

    /// The fields of a part in the niche, or in its neck.
    pub fn in_niche(&mut self, fields: &str) -> String {
        self.at(self.neck + Pos::new(1, 0), fields)
    }

    pub fn in_neck(&mut self, fields: &str) -> String {
        self.at(self.neck, fields)
    }

    /// The fields of a part, most often with a mark in place of those that guide it.
    pub fn mark(&mut self, fields: &str) -> String {
        let is_placed = ["mark", "around", "between", "fill", "at =", "anywhere", "in_view_of"];
        if is_placed.iter().any(|word| fields.contains(word)) || self.rng.chance(20) {
            return fields.to_owned();
        }
        let Some(mark) = self.marks.next() else { return fields.to_owned() };
        let is_single = ["item", "holds", "loot"].iter().any(|word| fields.contains(word));
        let most = if is_single { 1 } else { 4 };
        if fields.contains("on = 'wall'") {
            self.on_walls(mark, 1);
        } else {
            self.on_floor(mark, most);
            if fields.contains("count") {
                self.on_floor(mark, 1);
            }
        }
        let chance = if most > 1 && self.rng.chance(15) { ", chance = 60" } else { "" };
        let bare = GUIDES.iter().fold(fields.to_owned(), |rest, guide| rest.replace(guide, ""));
        format!("{bare}, mark = '{mark}'{chance}")
    }

    /// The `map` line.
    pub fn line(&self) -> String {
        format!("map = {:?}", Vec::from_iter(self.rows.iter().map(String::from_iter)).join("\n"))
    }

    fn at(&mut self, pos: Pos, fields: &str) -> String {
        let mark = self.marks.next().unwrap_or('z');
        self.put(pos, mark);
        format!("{fields}, mark = '{mark}'")
    }

    /// Draws a mark on up to `most` cells of the floor.
    fn on_floor(&mut self, mark: char, most: i32) {
        for _ in 0..self.rng.between(1, most) {
            let Some(pos) = self.rng.take(&mut self.floor) else { return };
            self.put(pos, mark);
        }
    }

    fn on_walls(&mut self, mark: char, most: i32) {
        for _ in 0..self.rng.between(1, most) {
            let Some(pos) = self.rng.take(&mut self.walls) else { return };
            self.put(pos, mark);
        }
    }

    fn put(&mut self, pos: Pos, mark: char) {
        self.rows[pos.y as usize][pos.x as usize] = mark;
    }
}
