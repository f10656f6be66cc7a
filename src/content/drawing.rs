//! Drawings: rows of marks, as they are typed in a `map`.

use super::InputError;
use super::reader::from_text;
use crate::grid::{By, Grid, Mask, Pos, Size, Turn};
use serde::{Deserialize, Deserializer};
use std::ops::Range;

/// One character of a [`Drawing`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub char);

impl Mark {
    /// No part of the drawing.
    pub const SPACE: Mark = Mark(' ');
    /// The profile's wall.
    pub const WALL: Mark = Mark('#');
    /// The profile's floor.
    pub const FLOOR: Mark = Mark('.');
    /// The profile's door.
    pub const DOOR: Mark = Mark('+');
    /// Where the level may join.
    pub const JOIN: Mark = Mark('@');
    /// The stairs up.
    pub const UP: Mark = Mark('<');
    /// The stairs down.
    pub const DOWN: Mark = Mark('>');

    /// Whether it stands for one of the profile's materials.
    pub(crate) fn is_material(self) -> bool {
        matches!(self, Mark::WALL | Mark::FLOOR | Mark::DOOR)
    }

    /// Whether it stands for stairs.
    pub(crate) fn is_stairs(self) -> bool {
        matches!(self, Mark::UP | Mark::DOWN)
    }

    /// Whether it means nothing until a part is given it.
    pub(crate) fn is_free(self) -> bool {
        !self.is_material() && !self.is_stairs() && !matches!(self, Mark::SPACE | Mark::JOIN)
    }
}

impl<'de> Deserialize<'de> for Mark {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Mark, D::Error> {
        from_text(deserializer, "one character in quotes", |text| {
            let mend = "write one, such as \"x\", and give any other a part of its own";
            text.parse().map(Mark).map_err(|_| InputError::new("a mark is one character", mend))
        })
    }
}

/// Rows of marks. Blank lines at either end, and the indentation that all rows share, are left out.
#[derive(Clone, Debug)]
pub struct Drawing {
    marks: Grid<Mark>,
}

impl Drawing {
    /// The most columns or rows.
    const LONGEST: i32 = 500;

    fn parse(text: &str) -> Result<Drawing, InputError> {
        let rows = rows_of(text);
        let width = rows.iter().map(|row| text[row.clone()].chars().count()).max().unwrap_or(0);
        if width == 0 {
            return Err(InputError::new("nothing is drawn", "draw it between `'''` and `'''`"));
        }
        if width.max(rows.len()) > Drawing::LONGEST as usize {
            let cause = format!("the drawing is over {} cells wide or high", Drawing::LONGEST);
            return Err(InputError::new(cause, "draw it smaller"));
        }
        let mut marks = Grid::new(Size::new(width as i32, rows.len() as i32), Mark::SPACE);
        for (row, y) in rows.into_iter().zip(0..) {
            for (mark, x) in text[row].chars().zip(0..) {
                marks[Pos::new(x, y)] = Mark(mark);
            }
        }
        Ok(Drawing { marks })
    }

    /// Its columns and rows.
    pub fn size(&self) -> Size {
        self.marks.size()
    }

    /// The mark of a cell; a space off the drawing.
    pub fn at(&self, pos: Pos) -> Mark {
        self.marks.get(pos).copied().unwrap_or(Mark::SPACE)
    }

    /// Every cell that is drawn, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = (Pos, Mark)> + '_ {
        let all = self.size().rect().cells().map(|pos| (pos, self.marks[pos]));
        all.filter(|&(_, mark)| mark != Mark::SPACE)
    }

    /// How many cells have a mark.
    pub(crate) fn count(&self, mark: Mark) -> usize {
        self.marks.rows().flatten().filter(|&&own| own == mark).count()
    }

    /// The cells whose marks pass a test.
    pub(crate) fn mask(&self, test: impl Fn(Mark) -> bool) -> Mask {
        Mask::of(self.size(), self.cells().filter(|&(_, mark)| test(mark)).map(|(pos, _)| pos))
    }

    /// The same marks turned, with a `margin` of spaces on every side.
    pub(crate) fn turned(&self, turn: Turn, margin: i32) -> Drawing {
        let size = turn.size(self.size()).rect().grown(margin).size();
        let mut marks = Grid::new(size, Mark::SPACE);
        for (pos, mark) in self.cells() {
            marks[turn.cell(pos, self.size()) + Pos::new(margin, margin)] = mark;
        }
        Drawing { marks }
    }

    /// The spaces that it does not enclose. It must have a margin.
    pub(crate) fn outside(&self) -> Mask {
        (!self.mask(|_| true)).flood_from([Pos::ZERO], By::Sides)
    }

    /// The one way to write the drawing that some text holds.
    pub(super) fn tidied(text: &str) -> String {
        rows_of(text).into_iter().flat_map(|row| [&text[row], "\n"]).collect()
    }

    /// The bytes of one cell, in the text of a drawing as it was typed.
    pub(super) fn bytes_of(text: &str, pos: Pos) -> Option<Range<usize>> {
        let row = rows_of(text).into_iter().nth(pos.y as usize)?;
        let (offset, mark) = text[row.clone()].char_indices().nth(pos.x as usize)?;
        Some(row.start + offset..row.start + offset + mark.len_utf8())
    }
}

impl<'de> Deserialize<'de> for Drawing {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Drawing, D::Error> {
        from_text(deserializer, "rows of marks between `'''` and `'''`", Drawing::parse)
    }
}

/// The bytes of each row of a drawing.
fn rows_of(text: &str) -> Vec<Range<usize>> {
    let mut rows = Vec::new();
    let mut start = 0;
    for line in text.split('\n') {
        let kept = if line.trim().is_empty() { "" } else { line.trim_end_matches([' ', '\r']) };
        if !kept.is_empty() || !rows.is_empty() {
            rows.push(start..start + kept.len());
        }
        start += line.len() + 1;
    }
    while rows.pop_if(|row| row.start == row.end).is_some() {}
    let indent_of = |row: &Range<usize>| text[row.clone()].find(|mark| mark != ' ');
    let indent = rows.iter().filter_map(indent_of).min().unwrap_or(0);
    rows.into_iter().map(|row| row.end.min(row.start + indent)..row.end).collect()
}
