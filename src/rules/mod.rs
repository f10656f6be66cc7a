//! The one set of rules that the generator, the proof and the game all call.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod editing;
mod effects;
mod escape;
mod fire;
mod footing;
mod guardian;
mod hazards;
mod menace;
mod prospects;
mod sight;
mod spread;
mod still_monsters;
mod toll;
mod wading;
mod wires;

pub(crate) use effects::{Aim, can_lay, laid};
pub(crate) use escape::{WaysOut, crossed_in_need, is_pit, pits};
pub(crate) use fire::{FireReach, always_catches, burnt, fire_reach, fuel};
pub(crate) use footing::DistanceSearch;
pub use footing::{Distances, Footing, can_step, landing, walking_distances};
pub(crate) use footing::{
    cells_of_class, is_clear_of_doors, is_of_class, is_open_ground, open_ground, passable,
    safe_ground,
};
pub use guardian::{Lure, march};
pub(crate) use hazards::{carries_over, touches};
pub(crate) use menace::{is_momentous, menace, shifting_cells, takes_a_way_away, toll_of};
pub(crate) use prospects::{are_kin, is_pledged, openings, prospects};
pub use sight::{
    can_reach, exposed, has_clear_throw, lamps, light, line, reach_of_lamps, shine, view,
    view_window,
};
pub(crate) use spread::{pour, pour_near};
pub(crate) use still_monsters::Traffic;
pub(crate) use toll::{Blast, Teleport, Toll};
pub(crate) use wading::wadeable;
pub(crate) use wires::{
    busy_turns, can_fire, consequences, firing_turn, has_part_in_logic, takes_a_hand,
};
