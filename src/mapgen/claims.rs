//! The cells that earlier work depends on, and that later work must leave alone.

use crate::grid::{Mask, Pos, Rect, Size};

#[derive(Clone)]
pub(super) struct Claims {
    /// The cells of machines, and of gates and openers.
    pub owned: Mask,
    /// Walls that keep something shut in. They may be neither dug nor built in.
    pub walls: Mask,
    /// Floor that someone must be able to stand on. Nothing may block it.
    pub footing: Mask,
}

impl Claims {
    pub fn new(size: Size) -> Claims {
        Claims { owned: Mask::new(size), walls: Mask::new(size), footing: Mask::new(size) }
    }

    /// The claims in a window, as they are now.
    pub fn save(&self, window: Rect) -> Claims {
        Claims {
            owned: self.owned.window(window),
            walls: self.walls.window(window),
            footing: self.footing.window(window),
        }
    }

    /// Puts the claims in a window back as they were saved.
    pub fn restore(&mut self, saved: Claims) {
        if saved.owned.rect() == self.owned.rect() {
            *self = saved;
            return;
        }
        let restore = |mask: &mut Mask, saved: &Mask| {
            mask.remove_rect(saved.rect());
            mask.stamp(saved, Pos::ZERO);
        };
        restore(&mut self.owned, &saved.owned);
        restore(&mut self.walls, &saved.walls);
        restore(&mut self.footing, &saved.footing);
    }

    /// Every claimed cell in a window.
    pub fn all(&self, window: Rect) -> Mask {
        let mut all = self.owned.window(window);
        all.absorb(&self.walls);
        all.absorb(&self.footing);
        all
    }
}
