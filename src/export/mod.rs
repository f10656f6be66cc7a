//! Levels as text, JSON, pictures and graphs, and read back from JSON.

mod dot;
mod json;
#[cfg(feature = "png")]
mod picture;
mod routes;
mod stamp;
mod text;

pub use dot::dot;
pub use json::{json, read_json};
#[cfg(feature = "png")]
pub use picture::png;
use stamp::Stamp;
pub use stamp::{LEVEL_FORMAT, ReadError};
pub use text::{inventory, text};
