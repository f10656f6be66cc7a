//! The cells that earlier work depends on, and that later work must leave alone.

use crate::grid::{Mask, Pos, Rect, Size};

#[derive(Clone)]
pub(super) struct Claims {
    /// The cells of machines.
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
        let [owned, walls, footing] =
            [&self.owned, &self.walls, &self.footing].map(|mask| mask.window(window));
        Claims { owned, walls, footing }
    }

    pub fn restore(&mut self, saved: Claims) {
        if saved.owned.rect() == self.owned.rect() {
            *self = saved;
            return;
        }
        for (mask, saved) in [
            (&mut self.owned, &saved.owned),
            (&mut self.walls, &saved.walls),
            (&mut self.footing, &saved.footing),
        ] {
            mask.remove_rect(saved.rect());
            mask.stamp(saved, Pos::ZERO);
        }
    }

    /// Every claimed cell in a window.
    pub fn all(&self, window: Rect) -> Mask {
        let mut all = self.owned.window(window);
        all.absorb(&self.walls);
        all.absorb(&self.footing);
        all
    }
}
