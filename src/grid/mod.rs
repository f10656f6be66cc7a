//! Positions, grids of values and grids of bits. Nothing here knows of dungeons.
//!
//! A [`Mask`] works on 32 cells or more at a time. Building a level is mostly this code, so it is
//! written for speed. Each trick says why it is there, and is tested against a plain version that
//! goes cell by cell. `mask.rs` draws the layout of the words that they all rely on.

mod buffer;
mod cut;
mod dead_ends;
mod drain;
mod fit;
mod flood;
mod geometry;
mod graph;
mod groups;
mod lanes;
mod list;
mod mask;
mod neighbours;
mod patch;
mod pick;
mod regions;
mod sets;
mod shadow;
mod stamp;
mod strip;
#[cfg(test)]
mod tests;
mod turn;
mod values;

pub use cut::{Land, Stencil};
pub use dead_ends::DeadEnd;
pub use drain::By;
pub use flood::Flood;
pub use geometry::{Dir, Pos, Rect, Size, SizeError};
pub use graph::{CheapestRoutes, Edge, Graph};
pub use groups::Groups;
pub use mask::Mask;
pub use neighbours::Around;
pub use pick::Picker;
pub use regions::Regions;
pub use shadow::cast_sight;
pub use strip::{Span, Strip};
pub(crate) use turn::Turn;
pub use values::Grid;
