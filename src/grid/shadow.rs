//! Symmetric shadowcasting, after Albert Ford's description of it: of two clear cells, each sees
//! the other or neither does.
//!
//! Each quarter of the view is scanned a row at a time, going away from the eye. A wall narrows the
//! slopes between which the next row is scanned, or splits them in two.

use super::{Dir, Mask, Pos};

/// Calls `see` for each cell in view of `eye` within `radius`, walls included. Cells on a diagonal
/// are seen twice.
pub fn cast_sight(opaque: &Mask, eye: Pos, radius: i32, mut see: impl FnMut(Pos)) {
    see(eye);
    let mut rows = Vec::with_capacity(16);
    for ahead in Dir::ALL {
        let [side, _] = ahead.sides();
        rows.push(ScanLine::FIRST);
        while let Some(mut row) = rows.pop() {
            let distance = row.distance;
            if distance > radius {
                continue;
            }
            let first = row.first_column();
            let widest_squared = radius * (radius + 1) - distance * distance;
            let mut pos = eye + ahead * distance + side * (first - 1);
            let mut was_wall = None;
            for column in first..row.last_column() + 1 {
                pos = pos + side;
                // These tests are cheap and hard to foresee, so `&` and `|` spare them their branches.
                let is_on_grid = opaque.size().contains(pos);
                let is_wall = !is_on_grid | opaque.has(pos);
                let is_in_range = column * column <= widest_squared;
                if is_on_grid & is_in_range & (is_wall | row.holds_middle_of(column)) {
                    see(pos);
                }
                let near_edge = Slope { across: 2 * column - 1, ahead: 2 * distance };
                match (was_wall, is_wall) {
                    (Some(true), false) => row.start = near_edge,
                    (Some(false), true) => rows.push(ScanLine { end: near_edge, ..row.next() }),
                    _ => {}
                }
                was_wall = Some(is_wall);
            }
            if was_wall == Some(false) {
                rows.push(row.next());
            }
        }
    }
}

/// A line from the eye, as a fraction: columns to the side over rows ahead.
#[derive(Clone, Copy)]
struct Slope {
    across: i32,
    ahead: i32,
}

/// The part of one row that lies between two slopes.
#[derive(Clone, Copy)]
struct ScanLine {
    /// From the eye, in rows.
    distance: i32,
    start: Slope,
    end: Slope,
}

impl ScanLine {
    const FIRST: ScanLine = ScanLine {
        distance: 1,
        start: Slope { across: -1, ahead: 1 },
        end: Slope { across: 1, ahead: 1 },
    };

    #[inline]
    fn next(self) -> ScanLine {
        ScanLine { distance: self.distance + 1, ..self }
    }

    /// Where the start crosses the row, with a half rounded up.
    #[inline]
    fn first_column(self) -> i32 {
        let Slope { across, ahead } = self.start;
        (2 * self.distance * across + ahead).div_euclid(2 * ahead)
    }

    /// Where the end crosses the row, with a half rounded down.
    #[inline]
    fn last_column(self) -> i32 {
        let Slope { across, ahead } = self.end;
        -(ahead - 2 * self.distance * across).div_euclid(2 * ahead)
    }

    /// A clear cell is seen only if its middle lies between the slopes. That makes sight symmetric.
    #[inline]
    fn holds_middle_of(self, column: i32) -> bool {
        column * self.start.ahead >= self.distance * self.start.across
            && column * self.end.ahead <= self.distance * self.end.across
    }
}
