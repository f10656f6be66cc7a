//! Positions, directions, sizes and rectangles.

use crate::rng::Rng;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};
use std::str::FromStr;

/// A cell, counted from the top left; or the offset between two cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Pos {
    /// The top left cell.
    pub const ZERO: Pos = Pos::new(0, 0);

    /// The offsets of the eight neighbours, the four straight ones first.
    pub const STEPS: [Pos; 8] = [
        Pos::new(0, -1),
        Pos::new(1, 0),
        Pos::new(0, 1),
        Pos::new(-1, 0),
        Pos::new(1, -1),
        Pos::new(1, 1),
        Pos::new(-1, 1),
        Pos::new(-1, -1),
    ];

    /// The cell in column `x` of row `y`.
    pub const fn new(x: i32, y: i32) -> Pos {
        Pos { x, y }
    }

    /// The four cells that share a side with this one.
    #[inline]
    pub fn beside(self) -> [Pos; 4] {
        [self + Dir::North, self + Dir::East, self + Dir::South, self + Dir::West]
    }

    /// All eight neighbours.
    pub fn around(self) -> [Pos; 8] {
        Pos::STEPS.map(|step| self + step)
    }

    /// Any one of the eight neighbours.
    pub(crate) fn any_around(self, rng: &mut Rng) -> Pos {
        self + Pos::STEPS[rng.below(Pos::STEPS.len())]
    }

    /// The square of the straight-line distance.
    pub fn distance_squared(self, other: Pos) -> i32 {
        let Pos { x, y } = self - other;
        x * x + y * y
    }

    /// The number of eight-way steps between two cells on open ground.
    pub fn steps_to(self, other: Pos) -> i32 {
        (self.x - other.x).abs().max((self.y - other.y).abs())
    }
}

impl Add for Pos {
    type Output = Pos;
    fn add(self, other: Pos) -> Pos {
        Pos::new(self.x + other.x, self.y + other.y)
    }
}

impl Mul<i32> for Pos {
    type Output = Pos;
    fn mul(self, times: i32) -> Pos {
        Pos::new(self.x * times, self.y * times)
    }
}

impl Neg for Pos {
    type Output = Pos;
    fn neg(self) -> Pos {
        Pos::new(-self.x, -self.y)
    }
}

impl Sub for Pos {
    type Output = Pos;
    fn sub(self, other: Pos) -> Pos {
        self + -other
    }
}

impl Add<Dir> for Pos {
    type Output = Pos;
    fn add(self, dir: Dir) -> Pos {
        self + dir * 1
    }
}

impl fmt::Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "[{}, {}]", self.x, self.y)
    }
}

impl Serialize for Pos {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.x, self.y].serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Pos {
    /// Sixteen bits hold any cell, and leave arithmetic on them room.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Pos, D::Error> {
        let [x, y] = <[i16; 2]>::deserialize(deserializer)?.map(|part| part.clamp(-9999, 9999));
        Ok(Pos::new(x.into(), y.into()))
    }
}

/// One of the four straight directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dir {
    /// Toward the top.
    North,
    /// Toward the right.
    East,
    /// Toward the bottom.
    South,
    /// Toward the left.
    West,
}

impl Dir {
    /// Clockwise from north.
    pub const ALL: [Dir; 4] = [Dir::North, Dir::East, Dir::South, Dir::West];

    /// The other way.
    pub fn opposite(self) -> Dir {
        Dir::ALL[(self as usize + 2) % 4]
    }

    /// The two directions at right angles.
    pub fn sides(self) -> [Dir; 2] {
        [Dir::ALL[(self as usize + 1) % 4], Dir::ALL[(self as usize + 3) % 4]]
    }

    /// Whether this is east or west.
    pub fn is_across(self) -> bool {
        matches!(self, Dir::East | Dir::West)
    }
}

impl Mul<i32> for Dir {
    type Output = Pos;
    fn mul(self, steps: i32) -> Pos {
        Pos::STEPS[self as usize] * steps
    }
}

/// A width and a height, written `79x29`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// Columns.
    pub width: i32,
    /// Rows.
    pub height: i32,
}

impl Size {
    /// The longest side that a map may have.
    pub const LONGEST: i32 = 1024;

    /// A size of `width` columns and `height` rows.
    pub const fn new(width: i32, height: i32) -> Size {
        Size { width, height }
    }

    /// The number of cells.
    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Whether a grid of this size has the cell.
    #[inline]
    pub fn contains(self, pos: Pos) -> bool {
        // A negative number becomes a very large one, so one test serves for both ends.
        (pos.x as u32) < self.width as u32 && (pos.y as u32) < self.height as u32
    }

    /// Whether `other` is neither wider nor higher.
    pub(crate) fn holds(self, other: Size) -> bool {
        other.width <= self.width && other.height <= self.height
    }

    /// As much of this size as `limit` holds.
    pub(crate) fn within(self, limit: Size) -> Size {
        Size::new(self.width.min(limit.width), self.height.min(limit.height))
    }

    /// Every cell of a grid of this size.
    pub fn rect(self) -> Rect {
        Rect::new(Pos::ZERO, self)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Why some text is not a [`Size`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SizeError {
    /// It is not two numbers with an `x` between them.
    #[error("a size is a width and a height, such as 79x29")]
    Malformed,
    /// A side is 0, or longer than [`Size::LONGEST`].
    #[error("each side must be from 1 to {}", Size::LONGEST)]
    OutOfRange,
}

impl FromStr for Size {
    type Err = SizeError;
    fn from_str(text: &str) -> Result<Size, SizeError> {
        let (width, height) = text.split_once(['x', 'X', '×']).ok_or(SizeError::Malformed)?;
        let number = |side: &str| side.trim().parse::<u32>().map_err(|_| SizeError::Malformed);
        let width = number(width)?;
        let height = number(height)?;
        if width.min(height) < 1 || width.max(height) > Size::LONGEST as u32 {
            return Err(SizeError::OutOfRange);
        }
        Ok(Size::new(width as i32, height as i32))
    }
}

/// The cells from `min` up to, but not including, the row and column of `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The top left cell.
    pub min: Pos,
    /// One step past the bottom right cell, on both axes.
    pub end: Pos,
}

impl Rect {
    /// A rectangle of `size` with its top left cell at `min`.
    pub fn new(min: Pos, size: Size) -> Rect {
        let end = min + Pos::new(size.width, size.height);
        Rect { min, end }
    }

    /// The square of cells within `radius` steps of `center`.
    pub fn around(center: Pos, radius: i32) -> Rect {
        Rect::new(center, Size::new(1, 1)).grown(radius)
    }

    /// The least rectangle that holds both cells.
    pub(crate) fn spanning(a: Pos, b: Pos) -> Rect {
        Rect::around(a, 0).joined(Rect::around(b, 0))
    }

    /// The least rectangle that holds all of some cells, if there are any.
    pub(crate) fn bounding(cells: impl IntoIterator<Item = Pos>) -> Option<Rect> {
        cells.into_iter().map(|pos| Rect::around(pos, 0)).reduce(Rect::joined)
    }

    /// Zero on an axis where the rectangle is empty.
    pub fn size(self) -> Size {
        let span = self.end - self.min;
        Size::new(span.x.max(0), span.y.max(0))
    }

    /// The middle cell.
    pub fn center(self) -> Pos {
        Pos::new((self.min.x + self.end.x) / 2, (self.min.y + self.end.y) / 2)
    }

    /// With `margin` more cells on every side; fewer if it is negative.
    pub(crate) fn grown(self, margin: i32) -> Rect {
        let margin = Pos::new(margin, margin);
        Rect { min: self.min - margin, end: self.end + margin }
    }

    /// The same rectangle, `offset` away.
    pub(crate) fn moved(self, offset: Pos) -> Rect {
        Rect { min: self.min + offset, end: self.end + offset }
    }

    /// The part that is also in `other`.
    pub(crate) fn within(self, other: Rect) -> Rect {
        let min = Pos::new(self.min.x.max(other.min.x), self.min.y.max(other.min.y));
        let end = Pos::new(self.end.x.min(other.end.x), self.end.y.min(other.end.y));
        Rect { min, end }
    }

    /// The least rectangle that holds both.
    pub(crate) fn joined(self, other: Rect) -> Rect {
        let min = Pos::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y));
        let end = Pos::new(self.end.x.max(other.end.x), self.end.y.max(other.end.y));
        Rect { min, end }
    }

    /// The rectangle cut into pieces of about `size`, in reading order.
    pub(crate) fn tiled(self, size: Size) -> impl ExactSizeIterator<Item = Rect> {
        let Size { width, height } = self.size();
        let count = |side: i32, piece: i32| ((side + piece / 2) / piece).max(1);
        let across = count(width, size.width);
        let down = count(height, size.height);
        let corner = move |x, y| self.min + Pos::new(width * x / across, height * y / down);
        let piece = move |x, y| Rect { min: corner(x, y), end: corner(x + 1, y + 1) };
        (0..across * down).map(move |nth| piece(nth % across, nth / across))
    }

    /// Its outermost row or column on one side.
    pub(crate) fn edge(self, side: Dir) -> Rect {
        let Rect { min, end } = self;
        match side {
            Dir::North => Rect { end: Pos::new(end.x, min.y + 1), min },
            Dir::East => Rect { min: Pos::new(end.x - 1, min.y), end },
            Dir::South => Rect { min: Pos::new(min.x, end.y - 1), end },
            Dir::West => Rect { end: Pos::new(min.x + 1, end.y), min },
        }
    }

    /// Whether the cell is inside.
    pub fn contains(self, pos: Pos) -> bool {
        self.size().contains(pos - self.min)
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Pos> + Clone {
        // Two ranges under `flat_map` would say the same, but make slower `for` loops.
        let mut next = if self.min.x < self.end.x { self.min } else { self.end };
        std::iter::from_fn(move || {
            let pos = next;
            next.x += 1;
            if next.x >= self.end.x {
                next = Pos::new(self.min.x, next.y + 1);
            }
            (pos.y < self.end.y).then_some(pos)
        })
    }

    /// The cells `radius` steps from `center`, and no nearer.
    pub(crate) fn ring(center: Pos, radius: i32) -> impl Iterator<Item = Pos> {
        (-radius..=radius).flat_map(move |y| {
            // Its top and bottom rows are whole, and the rest have only their ends.
            let step = if y.abs() == radius { 1 } else { 2 * radius as usize };
            (-radius..=radius).step_by(step).map(move |x| center + Pos::new(x, y))
        })
    }

    /// Any place for the corner of a rectangle of `size` that keeps it inside, as far as it fits.
    pub(crate) fn pick_corner(self, size: Size, rng: &mut Rng) -> Pos {
        Rect { end: self.end - Pos::new(size.width - 1, size.height - 1), ..self }.pick(rng)
    }

    /// The cell of another rectangle that lies as far across and down it as `pos` does in this one.
    pub fn scale_to(self, other: Rect, pos: Pos) -> Pos {
        let from = self.size();
        let to = other.size();
        let offset = pos - self.min;
        other.min + Pos::new(offset.x * to.width / from.width, offset.y * to.height / from.height)
    }

    /// Any cell; `min` on an axis where the rectangle is empty.
    pub fn pick(self, rng: &mut Rng) -> Pos {
        let x = rng.between(self.min.x, self.end.x - 1);
        let y = rng.between(self.min.y, self.end.y - 1);
        Pos::new(x, y)
    }
}
