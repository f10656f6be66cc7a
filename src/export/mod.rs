//! Levels as text, JSON, Tiled maps, pictures and graphs, and read back from JSON and Tiled.

mod dot;
mod error;
mod json;
mod level_files;
#[cfg(feature = "png")]
mod picture;
mod plot_map;
mod routes;
mod run_dot;
mod saved;
mod stamp;
mod stream;
mod text;
#[cfg(feature = "tmx")]
mod tmx;

pub use dot::dot;
pub use error::ReadError;
pub use json::{JsonOptions, json, json_schema, json_with, read_json};
#[cfg(feature = "report")]
pub(crate) use picture::{CELL, png_of};
#[cfg(feature = "png")]
pub use picture::{glyph, png};
#[cfg(feature = "viewer")]
pub(crate) use plot_map::hue;
#[cfg(any(feature = "report", feature = "viewer"))]
pub(crate) use plot_map::{PlotMap, WayOnMap, token_title};
pub use routes::{Gate, GateId, GateRole, Opener, OpenerId, OpenerKind, Routes};
pub use run_dot::run_dot;
pub use saved::WithContent;
pub use stamp::LEVEL_FORMAT;
pub use stream::read_levels;
pub use text::{inventory, text};
#[cfg(feature = "tmx")]
pub use tmx::{Art, TmxStyle, read_tmx, tileset, tileset_with, tmx, tmx_with};

/// Editors on Windows may start a file with a byte-order mark.
fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}
