//! The proof that a level keeps its guarantees, and the walkthrough that shows it. It reads only
//! the finished level.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod cells;
mod guide;
mod replay;
#[cfg(test)]
#[rustfmt::skip]
mod search_tests;
#[cfg(test)]
#[rustfmt::skip]
mod tests;
mod walkthrough;

pub use crate::reach::{Fault, FaultKind};
pub(crate) use guide::Guide;
pub use guide::StepError;
pub use replay::{ReplayError, replay};
pub(crate) use replay::{follow, without_roamers};
pub use walkthrough::{Action, Step};
pub(crate) use walkthrough::{step_of, walkthrough};

use crate::level::{Gap, Level};
use crate::reach::{self, Reliance, Solution};

/// Checks a level against the guarantees. It may have been changed in any way.
pub fn prove(level: &Level) -> Result<(), Fault> {
    level.check_integrity().map_err(as_fault)?;
    prove_built(level)
}

/// As [`prove`], for a level straight from the builder, whose ids and cells are all in range.
pub(crate) fn prove_built(level: &Level) -> Result<(), Fault> {
    cells::are_legal(level)?;
    reach::solve(level, Reliance::AllWays)?;
    Ok(())
}

/// As [`prove`], and gives the way through.
pub(crate) fn solve(level: &Level) -> Result<Solution, Fault> {
    level.check_integrity().map_err(as_fault)?;
    cells::are_legal(level)?;
    reach::solve(level, Reliance::AllWaysWithSearches)
}

fn as_fault(gap: Gap) -> Fault {
    match gap {
        Gap::OffTheMap(pos) => FaultKind::OffTheMap.at(pos),
        Gap::UnknownId { at, .. } => FaultKind::UnknownId.at(at),
        Gap::UnsoundWire { at, .. } => FaultKind::UnsoundWire.at(at),
    }
}
