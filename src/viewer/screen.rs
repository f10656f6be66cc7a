//! The grid that the viewer draws into.

use super::Key;
use crate::content::{Color, Glyph};
use crate::grid::{Grid, Pos, Rect, Size};
use crate::look::Look;

pub const BRIGHT: Color = Color::hex(0xf0ecdf);
pub const PLAIN: Color = Color::hex(0xb4b0c0);
pub const FAINT: Color = Color::hex(0x77738a);
pub const ACCENT: Color = Color::hex(0xf2c14e);
pub const WRONG: Color = Color::hex(0xff8870);
pub const PANEL: Color = Color::hex(0x1b1830);
/// Behind what is selected or pointed at.
pub const POINTED: Color = Color::hex(0x3a3460);
pub const FRAME: Color = Color::hex(0x4a4568);

/// Pieces of text side by side, each in its colour.
pub type Words = Vec<(String, Color)>;

/// What a part of the screen stands for, to the mouse.
#[derive(Clone, Copy)]
pub enum Target {
    Key(Key),
    /// A cell of the map.
    Cell(Pos),
}

/// One frame of the viewer. Whatever is drawn outside it is dropped.
pub struct Screen {
    cells: Grid<Look>,
    hotspots: Vec<(Rect, Target)>,
}

impl Screen {
    /// What each cell shows.
    pub fn cells(&self) -> &Grid<Look> {
        &self.cells
    }

    /// A blank screen.
    pub(super) fn new(size: Size) -> Screen {
        Screen { cells: Grid::new(size, Look::BLANK), hotspots: Vec::new() }
    }

    pub(super) fn add_hotspot(&mut self, area: Rect, target: Target) {
        self.hotspots.push((area, target));
    }

    pub(super) fn take_hotspots(&mut self) -> Vec<(Rect, Target)> {
        std::mem::take(&mut self.hotspots)
    }

    pub(super) fn size(&self) -> Size {
        self.cells.size()
    }

    pub(super) fn change(&mut self, pos: Pos, change: impl FnOnce(Look) -> Look) {
        if let Some(look) = self.cells.get_mut(pos) {
            *look = change(*look);
        }
    }

    pub(super) fn put(&mut self, pos: Pos, look: Look) {
        self.change(pos, |_| look);
    }

    /// Clears a rectangle to a colour.
    pub(super) fn fill(&mut self, rect: Rect, back: Color) {
        for pos in rect.cells() {
            self.put(pos, Look { back, ..Look::BLANK });
        }
    }

    /// Writes on the first line of `rect`, and gives what is left of that line.
    pub(super) fn write(&mut self, mut rect: Rect, text: &str, color: Color) -> Rect {
        for letter in text.chars().take(rect.size().width.max(0) as usize) {
            let glyph = Glyph::nearest(letter).0;
            self.change(rect.min, |look| Look { glyph, color, ..look });
            rect.min.x += 1;
        }
        rect
    }

    /// Writes pieces of text side by side on the first line of `rect`.
    pub(super) fn write_words(&mut self, mut rect: Rect, words: &[(String, Color)]) {
        for (text, color) in words {
            rect = self.write(rect, text, *color);
        }
    }

    /// Writes lines from the top of `rect` down, as many as fit.
    pub(super) fn write_lines(&mut self, rect: Rect, lines: &[(String, Color)]) {
        for (y, (text, color)) in (0..rect.size().height).zip(lines) {
            self.write(line(rect, y), text, *color);
        }
    }
}

/// The `nth` line of a rectangle.
pub fn line(rect: Rect, nth: i32) -> Rect {
    Rect::new(rect.min + Pos::new(0, nth), Size::new(rect.size().width, 1))
}

/// Text broken at spaces into lines of at most `width`.
pub fn wrap(text: &str, width: i32) -> Vec<String> {
    textwrap::wrap(text, breaking(width)).into_iter().map(String::from).collect()
}

/// Lines are not broken at hyphens, so that "3-5" stays whole.
fn breaking(width: i32) -> textwrap::Options<'static> {
    textwrap::Options::new(width.max(1) as usize)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
}

/// As [`wrap`], with a colour for the lines.
pub fn wrap_in_color(text: &str, width: i32, color: Color) -> Vec<(String, Color)> {
    wrap(text, width).into_iter().map(|line| (line, color)).collect()
}

/// How many cells some words take.
pub fn length(words: &[(String, Color)]) -> i32 {
    words.iter().map(|(text, _)| text.chars().count() as i32).sum()
}

/// As [`wrap`], for text in several colours. The lines after the first are set in by `indent`.
pub fn wrap_words(words: &[(String, Color)], width: i32, indent: usize) -> Vec<Words> {
    if length(words) <= width {
        return vec![words.to_vec()];
    }
    let whole: String = words.iter().map(|(text, _)| text.as_str()).collect();
    let margin = " ".repeat(indent);
    let options = breaking(width).subsequent_indent(&margin);
    let mut letters = words.iter().flat_map(|(text, color)| text.chars().map(|own| (own, *color)));
    let mut lines = Vec::new();
    for text in textwrap::wrap(&whole, options) {
        let mut line = Words::new();
        for letter in text.chars() {
            // Only spaces are ever added or dropped.
            let source = (letter != ' ').then(|| letters.find(|&(own, _)| own == letter)).flatten();
            match (line.last_mut(), source) {
                (Some((text, _)), None) => text.push(letter),
                (Some((text, last)), Some((_, color))) if *last == color => text.push(letter),
                _ => line.push((letter.into(), source.map_or(PLAIN, |(_, color)| color))),
            }
        }
        lines.push(line);
    }
    lines
}
