//! Levels as text, JSON, pictures and graphs.

mod dot;
mod json;
#[cfg(feature = "png")]
mod picture;
mod routes;
mod text;
mod wiring;

pub use dot::dot;
pub use json::{LEVEL_FORMAT, json};
#[cfg(feature = "png")]
pub use picture::png;
pub use text::{inventory, text};
