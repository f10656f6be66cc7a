//! The shortest way down a level, in four directions and by sure ways, and the measures of it.
//!
//! Most of a level's wires have no bearing on that way, and a search over them all would never end.
//! So it begins with every gate open, and plays the walk that it finds. Wherever a cell turns out to
//! be shut, it takes in the deeds that bear on that cell, and searches again. Each search is of an
//! easier level than the real one, so the first walk that can be played is the shortest.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod deeds;
mod measures;
mod search;
#[cfg(test)]
mod tests;

pub use measures::{Measure, Measures};

use crate::grid::Pos;
use crate::level::Level;
use deeds::{Deed, Progress, Workings};
use search::Search;
use std::collections::BTreeSet;

/// The shortest way from a level's stairs up to its stairs down, or at the last depth to the goal.
#[derive(Clone, Debug, PartialEq)]
pub struct WayDown {
    /// Every cell of it, from the one stairs to the other. Each is beside the last.
    pub route: Vec<Pos>,
    /// What it is like.
    pub measures: Measures,
}

/// Why a level's way down cannot be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum WayDownError {
    /// It is the last depth, and holds no goal.
    #[error("it has no stairs down, and no goal")]
    NoEnd,
    /// The end cannot be reached by sure ways. Of a built level, only the goal may be like that.
    #[error("no sure way leads to its end")]
    NoWay,
    /// The search met its bound.
    #[error("it has too many gates for the shortest way to be found")]
    TooManyGates,
}

/// A route, and what is done on it.
struct Walk {
    route: Vec<Pos>,
    /// Each deed, with the place in the route of the cell that it is done from.
    deeds: Vec<(usize, Deed)>,
}

impl WayDown {
    /// Finds it, for a level that has been [proved](crate::proof::prove).
    pub fn of(level: &Level) -> Result<WayDown, WayDownError> {
        let goal = level.items.iter().find(|item| level.is_needed(item));
        let end = level.down.or(goal.map(|item| item.at)).ok_or(WayDownError::NoEnd)?;
        let workings = Workings::of(level, end);
        let mut work_left = search::most_work(level.size());
        let mut watched = BTreeSet::new();
        let mut steps_with_gates_open = None;
        loop {
            let walk = Search::new(&workings, &mut watched, &mut work_left).run()?;
            let direct_steps = *steps_with_gates_open.get_or_insert(walk.route.len() - 1);
            let shut = cells_found_shut(&workings, &walk);
            if shut.is_empty() {
                let measures = Measures::of(&workings, &walk, direct_steps);
                return Ok(WayDown { route: walk.route, measures });
            }
            watched.extend(gates_of_earlier_zones(level, &shut));
            watched.extend(shut);
        }
    }

    /// How many steps it takes.
    pub fn steps(&self) -> usize {
        self.route.len().saturating_sub(1)
    }
}

/// The cells of a walk that are shut when it comes to them. The search heeds the cells that it
/// watches, so none of these is one, and each round watches more.
fn cells_found_shut(workings: &Workings, walk: &Walk) -> Vec<Pos> {
    let mut progress = Progress::default();
    let mut deeds = walk.deeds.iter().peekable();
    let mut shut = Vec::new();
    for (step, &pos) in walk.route.iter().enumerate() {
        if !workings.is_open(&progress, pos) && !workings.is_in_one_way(pos) {
            shut.push(pos);
        }
        while let Some(&(_, deed)) = deeds.next_if(|&&(own, _)| own == step) {
            workings.perform(deed, &mut progress);
        }
    }
    shut
}

/// The gates that are opened before those of some cells. If those were taken to be open, the later
/// ones could be opened in any order, and every order would be searched.
fn gates_of_earlier_zones(level: &Level, cells: &[Pos]) -> Vec<Pos> {
    let met = level.locks.iter().filter(|lock| lock.cells.iter().any(|pos| cells.contains(pos)));
    let last_zone = met.filter_map(|lock| lock.zone).max();
    let earlier = level.locks.iter().filter(|lock| lock.zone.is_some() && lock.zone < last_zone);
    earlier.flat_map(|lock| lock.cells.iter().copied()).collect()
}
