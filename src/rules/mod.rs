//! The one set of rules that the generator, the proof and the game all call.

mod effects;
mod fire;
mod footing;
mod guardian;
mod sight;
mod spread;

pub(crate) use effects::{Aim, can_lay, laid};
pub(crate) use fire::{burnt, fire_reach, fuel};
pub use footing::{Footing, can_step, landing, walking_distances};
pub(crate) use footing::{
    cells_of_class, is_clear_of_doors, is_of_class, open_ground, passable, safe_ground,
};
pub use guardian::{Lure, march};
pub use sight::{can_reach, exposed, flight, lamps, light, line, view};
pub(crate) use spread::{pour, pour_near};
