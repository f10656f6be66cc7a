//! The eight ways to lay a rectangle down: four turns, each mirrored or not.

use super::{Pos, Size};

/// One way to lay a rectangle down. The default is as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    /// Whether left and right are exchanged first.
    pub is_mirrored: bool,
    /// How many quarter turns clockwise follow, up to 3.
    pub quarters: u8,
}

impl Turn {
    /// All eight.
    pub fn all() -> impl Iterator<Item = Turn> + Clone {
        (0..8).map(|nth| Turn { is_mirrored: nth >= 4, quarters: nth % 4 })
    }

    /// What becomes of a size.
    pub fn size(self, size: Size) -> Size {
        if self.quarters.is_multiple_of(2) { size } else { Size::new(size.height, size.width) }
    }

    /// Where a cell goes, in a rectangle that has some size before it is turned.
    pub fn cell(self, pos: Pos, size: Size) -> Pos {
        let from_left = if self.is_mirrored { size.width - 1 - pos.x } else { pos.x };
        let from_right = size.width - 1 - from_left;
        let from_bottom = size.height - 1 - pos.y;
        match self.quarters {
            0 => Pos::new(from_left, pos.y),
            1 => Pos::new(from_bottom, from_left),
            2 => Pos::new(from_right, from_bottom),
            _ => Pos::new(pos.y, from_right),
        }
    }
}
