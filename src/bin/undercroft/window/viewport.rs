//! How many cells a window shows, how large, and where.

use undercroft::viewer::FULL_SIZE;
use undercroft::{Pos, Size};

/// The pixels of one letter of the font. No cell is drawn smaller, since it would lose strokes.
pub const GLYPH: Size = Size::new(8, 16);

/// The part of a window that is drawn in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// The columns and rows.
    pub grid: Size,
    /// The pixels of one cell.
    pub cell: Size,
    /// The top left pixel.
    pub corner: Pos,
}

impl Viewport {
    /// The full grid, as large as fits in a window of some pixels. A window too small for that has
    /// fewer cells, as a terminal would.
    pub fn in_window(window: Size) -> Viewport {
        let widest = (window.width / FULL_SIZE.width).max(GLYPH.width);
        let highest = (window.height / FULL_SIZE.height).max(GLYPH.height);
        // A cell may stretch to fill the window, from 5 by 8 to 4 by 9.
        let cell = Size::new(widest.min(highest * 5 / 8), highest.min(widest * 9 / 4));

        let columns = (window.width / cell.width).min(FULL_SIZE.width);
        let rows = (window.height / cell.height).min(FULL_SIZE.height);
        let left = (window.width - columns * cell.width) / 2;
        let top = (window.height - rows * cell.height) / 2;
        Viewport { grid: Size::new(columns, rows), cell, corner: Pos::new(left, top) }
    }

    /// The cell that a pixel of the window is in, if any.
    pub fn cell_at(self, pixel: Pos) -> Option<Pos> {
        let offset = pixel - self.corner;
        let column = offset.x.div_euclid(self.cell.width);
        let row = offset.y.div_euclid(self.cell.height);
        let cell = Pos::new(column, row);
        self.grid.contains(cell).then_some(cell)
    }

    /// The pixels that all the cells take.
    fn size(self) -> Size {
        Size::new(self.grid.width * self.cell.width, self.grid.height * self.cell.height)
    }
}

/// The pixels of a new window: most of a monitor, with room left for a title bar and a task bar.
pub fn opening_size(monitor: Size) -> Size {
    let room = Size::new(monitor.width * 90 / 100, monitor.height * 85 / 100);
    Viewport::in_window(room).size()
}

#[cfg(test)]
mod tests {
    use super::*;
    use undercroft::viewer::SMALLEST_SIZE;

    fn window_sizes() -> impl Iterator<Item = Size> {
        let heights = (384..2200).step_by(29);
        heights
            .flat_map(|height| (640..3900).step_by(37).map(move |width| Size::new(width, height)))
    }

    #[test]
    fn a_new_window_shows_the_full_grid_and_suits_its_monitor() {
        for (width, height) in [(1280, 720), (1366, 768), (1920, 1080), (3840, 2160), (5120, 1440)]
        {
            let size = opening_size(Size::new(width, height));
            assert_eq!(Viewport::in_window(size).grid, FULL_SIZE);
            assert!(size.width <= width && size.height + 100 <= height, "{size}");
            assert!(size.height * 4 >= height * 3, "{size}");
        }
    }

    #[test]
    fn at_any_size_the_cells_fit_and_no_letter_is_shrunk() {
        for window in window_sizes() {
            let viewport = Viewport::in_window(window);
            let Viewport { grid, cell, corner } = viewport;
            assert!(cell.width >= GLYPH.width && cell.height >= GLYPH.height, "{window}");
            assert!(grid.width >= SMALLEST_SIZE.width && grid.height >= SMALLEST_SIZE.height);
            let last_pixel = corner + viewport.size().rect().end - Pos::new(1, 1);
            assert!(window.contains(corner) && window.contains(last_pixel), "{window}");
        }
    }

    #[test]
    fn the_mouse_points_at_the_cell_that_is_drawn_under_it() {
        for viewport in window_sizes().map(Viewport::in_window) {
            let back = Pos::new(-1, -1);
            let end = viewport.corner + viewport.size().rect().end;
            assert_eq!(viewport.cell_at(viewport.corner), Some(Pos::ZERO));
            assert_eq!(viewport.cell_at(viewport.corner + back), None);
            assert_eq!(viewport.cell_at(end + back), Some(viewport.grid.rect().end + back));
            assert_eq!(viewport.cell_at(end), None);
        }
    }
}
