//! A level as a PNG, and the drawing of glyphs.

use crate::content::Color;
use crate::grid::{Grid, Pos, Rect, Size};
use crate::level::Level;
use crate::look;
use ibm437::framebuffer::FbFont;
use std::io::{self, Write};

/// The pixels of one cell.
pub(crate) const CELL: Size = Size::new(9, 14);

/// Red, green, blue and opacity, from the lowest byte up.
pub(super) type Pixel = u32;

/// Writes the whole level, lit, at 9 by 14 pixels a cell.
pub fn png(level: &Level, out: impl Write) -> io::Result<()> {
    png_of(level, level.size().rect(), out)
}

/// As [`png()`], for a part of the level.
pub fn png_of(level: &Level, window: Rect, out: impl Write) -> io::Result<()> {
    let looks = look::lit_overview(level);
    let window = window.within(level.size().rect());
    write_rows(window.size(), CELL, png::ColorType::Rgb, out, |row, strip| {
        for x in 0..window.size().width {
            let look = looks[window.min + Pos::new(x, row as i32)];
            draw_glyph(strip, x as usize, look.glyph, opaque(look.color), opaque(look.back));
        }
    })
}

/// A character of the pictures' font, 9 by 14 pixels: true where there is ink. The font has every
/// glyph that a row may have.
pub fn glyph(character: char) -> Grid<bool> {
    let mut pixels = vec![0; CELL.area()];
    draw_glyph(&mut pixels, 0, character, 1, 0);
    Grid::from_fn(CELL, |pos| pixels[(pos.y * CELL.width + pos.x) as usize] == 1)
}

/// Writes a picture of some cells, each of `cell` pixels, one row of them at a time, so that a large map needs little
/// memory. `draw` fills the strip of pixels of each row.
pub(super) fn write_rows(
    cells: Size,
    cell: Size,
    colors: png::ColorType,
    out: impl Write,
    draw: impl Fn(usize, &mut [Pixel]),
) -> io::Result<()> {
    let width = cells.width * cell.width;
    let height = cells.height * cell.height;
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(colors);
    encoder.set_filter(png::Filter::Up);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer()?;

    let mut strip = vec![0; (width * cell.height) as usize];
    for row in 0..cells.height as usize {
        draw(row, &mut strip);
        let has_alpha = colors == png::ColorType::Rgba;
        let bytes = if has_alpha { channels::<4>(&strip) } else { channels::<3>(&strip) };
        stream.write_all(&bytes)?;
    }
    stream.finish()?;
    Ok(writer.finish()?)
}

/// The first `N` channels of each pixel, as bytes.
fn channels<const N: usize>(strip: &[Pixel]) -> Vec<u8> {
    let split = |pixel: &Pixel| std::array::from_fn::<_, N, _>(|nth| (pixel >> (8 * nth)) as u8);
    Vec::from_iter(strip.iter().map(split)).into_flattened()
}

pub(super) fn draw_glyph(strip: &mut [Pixel], column: usize, glyph: char, ink: Pixel, back: Pixel) {
    let width = strip.len() / CELL.height as usize;
    let x = column * CELL.width as usize;
    FbFont::regular_9x14().draw_char(strip, width, x, 0, glyph, ink, Some(back));
}

pub(super) fn opaque(Color([red, green, blue]): Color) -> Pixel {
    Pixel::from_le_bytes([red, green, blue, u8::MAX])
}
