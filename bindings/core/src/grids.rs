//! A level's cells as flat lists.

use crate::{Result, words};
use undercroft::content::{Id, Layer};
use undercroft::level::Cell;
use undercroft::look::{self, Look};
use undercroft::{Grid, Level};

/// In a grid of rows, a cell that has none.
pub(crate) const NONE: i32 = -1;

/// The terrain as it is drawn, unlit.
pub struct Picture {
    /// The code point of each cell's glyph.
    pub glyphs: Vec<u32>,
    /// The red, green and blue of each glyph.
    pub colors: Vec<u8>,
    /// Those behind each glyph.
    pub backs: Vec<u8>,
}

impl Picture {
    /// Any grid of cells, such as the viewer's screen.
    pub fn of(looks: &Grid<Look>) -> Picture {
        let all = || looks.rows().flatten();
        Picture {
            glyphs: all().map(|look| look.glyph.into()).collect(),
            colors: all().flat_map(|look| look.color.0).collect(),
            backs: all().flat_map(|look| look.back.0).collect(),
        }
    }
}

/// 1 where someone on foot can stand.
pub fn walkable(level: &Level) -> Vec<u8> {
    grid(level, |cell| cell.is_walkable().into())
}

/// 1 where sight passes.
pub fn transparent(level: &Level) -> Vec<u8> {
    grid(level, |cell| cell.is_transparent().into())
}

/// The tile in one layer of each cell, or -1. With no layer, the uppermost.
pub fn tiles(level: &Level, layer: Option<&str>) -> Result<Vec<i32>> {
    let Some(layer) = layer else { return Ok(grid(level, |cell| number(cell.top()))) };
    let layer: Layer = words::read("layer", &layer.into())?;
    Ok(grid(level, |cell| cell.tile(layer).map_or(NONE, number)))
}

/// The terrain as a player would take it to be: with no item or monster, and its secrets in disguise.
pub fn picture(level: &Level) -> Picture {
    Picture::of(&look::terrain(level))
}

/// What a grid has for a row.
pub(crate) fn number<T>(row: Id<T>) -> i32 {
    row.index() as i32
}

fn grid<T>(level: &Level, value: impl Fn(&Cell) -> T) -> Vec<T> {
    let mut values = Vec::with_capacity(level.size().area());
    for row in level.terrain.rows() {
        values.extend(row.iter().map(&value));
    }
    values
}
