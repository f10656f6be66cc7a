//! Symmetric shadowcasting, after Albert Ford's description of it: of two clear cells, each sees
//! the other or neither does.

use super::{Dir, Mask, Pos};

/// A slope as a fraction: columns to the side over rows ahead.
type Slope = (i32, i32);

/// Calls `see` for each cell in view of `eye` within `radius`, walls included. Cells on a diagonal
/// are seen twice.
pub fn cast_sight(opaque: &Mask, eye: Pos, radius: i32, mut see: impl FnMut(Pos)) {
    see(eye);
    let mut rows: Vec<(i32, Slope, Slope)> = Vec::with_capacity(16);
    for ahead in Dir::ALL {
        let [side, _] = ahead.sides();
        rows.push((1, (-1, 1), (1, 1)));
        while let Some((depth, mut start, end)) = rows.pop() {
            if depth > radius {
                continue;
            }
            let first = (2 * depth * start.0 + start.1).div_euclid(2 * start.1);
            let last = -(end.1 - 2 * depth * end.0).div_euclid(2 * end.1);
            // A clear cell is seen only if its middle lies between the slopes.
            let is_centered = |column: i32, start: Slope| {
                column * start.1 >= depth * start.0 && column * end.1 <= depth * end.0
            };
            let (mut was_wall, mut pos) = (None, eye + ahead * depth + side * (first - 1));
            let widest = radius * (radius + 1) - depth * depth;
            for column in first..last + 1 {
                pos = pos + side;
                let on_grid = opaque.size().contains(pos);
                let wall = !on_grid | opaque.has(pos);
                if on_grid & (column * column <= widest) & (wall | is_centered(column, start)) {
                    see(pos);
                }
                let edge = (2 * column - 1, 2 * depth);
                match (was_wall, wall) {
                    (Some(true), false) => start = edge,
                    (Some(false), true) => rows.push((depth + 1, start, edge)),
                    _ => {}
                }
                was_wall = Some(wall);
            }
            if was_wall == Some(false) {
                rows.push((depth + 1, start, end));
            }
        }
    }
}
