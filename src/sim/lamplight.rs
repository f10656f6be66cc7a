//! The cells that a level's own lamps shine on. They are worked out a patch at a time, when they are
//! first asked for, so that neither a large map nor a fire somewhere on it makes a turn slow.

use crate::grid::{Mask, Pos, Rect, Size};
use crate::level::Terrain;
use crate::rules;
use std::collections::BTreeSet;

const PATCH: Size = Size::new(32, 16);

#[derive(Clone)]
pub(super) struct Lamplight {
    lit: Mask,
    /// The top left corners of the patches that `lit` is right for.
    known: BTreeSet<Pos>,
    /// How far the brightest tile of the pack shines.
    reach: i32,
}

impl Lamplight {
    pub fn new(terrain: &Terrain) -> Lamplight {
        let reach = rules::reach_of_lamps(terrain.content());
        Lamplight { lit: Mask::new(terrain.size()), known: BTreeSet::new(), reach }
    }

    /// The lit cells. It is right for at least those of `needed`.
    pub fn within(&mut self, terrain: &Terrain, needed: Rect) -> &Mask {
        for corner in patches_of(needed) {
            if self.known.insert(corner) {
                self.work_out(terrain, Rect::new(corner, PATCH).within(terrain.size().rect()));
            }
        }
        &self.lit
    }

    /// Forgets all that a lamp or a wall at a cell could have a bearing on.
    pub fn forget_around(&mut self, pos: Pos) {
        for corner in patches_of(Rect::around(pos, self.reach).within(self.lit.rect())) {
            self.known.remove(&corner);
        }
    }

    fn work_out(&mut self, terrain: &Terrain, patch: Rect) {
        let mut lit = Mask::over(patch);
        for (source, light) in rules::lamps(terrain, patch) {
            if patch.grown(light.radius.0).contains(source) {
                rules::shine(terrain, source, light, |pos| lit.insert(pos));
            }
        }
        self.lit.remove_rect(patch);
        self.lit.absorb(&lit);
    }
}

/// The top left corner of each patch that a part of the map touches.
fn patches_of(rect: Rect) -> impl Iterator<Item = Pos> {
    let starts = |from: i32, end: i32, side: i32| (from - from % side..end).step_by(side as usize);
    starts(rect.min.y, rect.end.y, PATCH.height)
        .flat_map(move |y| starts(rect.min.x, rect.end.x, PATCH.width).map(move |x| Pos::new(x, y)))
}
