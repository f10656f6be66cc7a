//! The grid that the viewer draws into.

use crate::content::{Color, Glyph};
use crate::grid::{Grid, Pos, Rect, Size};
use crate::look::Look;

pub const BRIGHT: Color = Color::hex(0xf0ecdf);
pub const PLAIN: Color = Color::hex(0xb4b0c0);
pub const FAINT: Color = Color::hex(0x77738a);
pub const ACCENT: Color = Color::hex(0xf2c14e);
pub const WRONG: Color = Color::hex(0xff8870);
pub const PANEL: Color = Color::hex(0x1b1830);

/// Whatever is drawn off the screen is dropped.
pub struct Screen(pub Grid<Look>);

impl Screen {
    pub fn new(size: Size) -> Screen {
        Screen(Grid::new(size, Look::BLANK))
    }

    pub fn put(&mut self, pos: Pos, look: Look) {
        if let Some(cell) = self.0.get_mut(pos) {
            *cell = look;
        }
    }

    pub fn fill(&mut self, rect: Rect, back: Color) {
        rect.cells().for_each(|pos| self.put(pos, Look { back, ..Look::BLANK }));
    }

    /// Writes on the first line of `rect`, and gives what is left of that line.
    pub fn write(&mut self, rect: Rect, text: &str, color: Color) -> Rect {
        let mut pos = rect.min;
        for glyph in text.chars().take(rect.size().width.max(0) as usize) {
            if let Some(cell) = self.0.get_mut(pos) {
                (cell.glyph, cell.color) = (Glyph::nearest(glyph).0, color);
            }
            pos.x += 1;
        }
        Rect { min: pos, end: rect.end }
    }
}

/// The `nth` line of a rectangle.
pub fn line(rect: Rect, nth: i32) -> Rect {
    Rect::new(rect.min + Pos::new(0, nth), Size::new(rect.size().width, 1))
}

/// Text broken at spaces into lines of at most `width`.
pub fn wrap(text: &str, width: i32) -> Vec<String> {
    textwrap::wrap(text, width.max(1) as usize).into_iter().map(String::from).collect()
}
