//! The proof that a level keeps its guarantees, and the walkthrough that shows it. It reads only
//! the finished level.

mod cells;
mod guide;
mod replay;
#[cfg(test)]
#[rustfmt::skip]
mod tests;
mod walkthrough;

pub use crate::reach::{Fault, FaultKind};
pub(crate) use guide::Guide;
pub use replay::{Mishap, replay};
pub(crate) use walkthrough::walkthrough;
pub use walkthrough::{Action, Step};

use crate::level::Level;
use crate::reach::{self, Licence, Solution};

/// Checks a level against the guarantees.
pub fn prove(level: &Level) -> Result<(), Fault> {
    cells::are_legal(level)?;
    reach::solve(level, Licence::Thorough).map(drop)
}

/// As [`prove`], and gives the way through.
#[doc(hidden)]
pub fn solve(level: &Level) -> Result<Solution, Fault> {
    cells::are_legal(level)?;
    reach::solve(level, Licence::Narrated)
}
