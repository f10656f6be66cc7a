//! A level as a PNG.

use crate::content::Color;
use crate::level::Level;
use crate::look;
use ibm437::framebuffer::FbFont;
use std::io::{self, Write};

/// Writes the whole level, lit, at 9 by 14 pixels a cell.
pub fn png(level: &Level, out: impl Write) -> io::Result<()> {
    let font = FbFont::regular_9x14();
    let width = level.size().width as usize * font.char_width();
    let height = level.size().height as usize * font.char_height();
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_filter(png::Filter::Up);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer()?;

    // One row of cells at a time, so that a large map needs little memory.
    let mut strip = vec![0; width * font.char_height()];
    let pixel = |Color([red, green, blue]): Color| u32::from_le_bytes([red, green, blue, 0]);
    for row in look::overview(level, true).rows() {
        for (column, look) in row.iter().enumerate() {
            let x = column * font.char_width();
            font.draw_char(
                &mut strip,
                width,
                x,
                0,
                look.glyph,
                pixel(look.color),
                Some(pixel(look.back)),
            );
        }
        let bytes: Vec<_> =
            strip.iter().map(|pixel| [0, 8, 16].map(|shift| (pixel >> shift) as u8)).collect();
        stream.write_all(bytes.as_flattened())?;
    }
    stream.finish()?;
    Ok(writer.finish()?)
}
