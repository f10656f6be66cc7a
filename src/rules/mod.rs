//! The one set of rules that the generator, the proof and the game all call.

mod footing;
mod sight;
mod spread;

pub use footing::{Footing, can_step, landing, walking_distances};
pub(crate) use footing::{is_site, open_ground, safe_ground, sites};
pub use sight::{light, view};
pub(crate) use spread::pour;
