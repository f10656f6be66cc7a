//! Positions, grids of values and grids of bits. Nothing here knows of dungeons.
//!
//! A [`Mask`] works on 32 cells at a time. Each such trick is tested against a plain version that
//! goes cell by cell.

mod buffer;
mod cut;
mod field;
mod fit;
mod flood;
mod geometry;
mod groups;
mod lanes;
mod mask;
mod neighbours;
mod pick;
mod shadow;
mod strip;
#[cfg(test)]
mod tests;

pub use cut::{Land, Stencil};
pub use field::Grid;
pub use flood::Regions;
pub use geometry::{Dir, Pos, Rect, Size};
pub use groups::Groups;
pub use lanes::Lanes;
pub use mask::Mask;
pub use neighbours::Around;
pub use pick::Picker;
pub use shadow::cast_sight;
pub use strip::{Run, Strip};
