//! The proof that a level keeps its guarantees. It reads only the finished level.

mod cells;
#[cfg(test)]
#[rustfmt::skip]
mod tests;

use crate::content::Traits;
use crate::grid::Pos;
use crate::level::Level;
use crate::rules;

/// A broken guarantee, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind}, at {at}")]
pub struct Fault {
    /// What is wrong.
    pub kind: FaultKind,
    /// The cell that shows it.
    pub at: Pos,
}

/// The ways in which a level can break a guarantee.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[allow(missing_docs)]
pub enum FaultKind {
    #[error("no safe way leads to the stairs")]
    NoWayThrough,
    #[error("an item cannot be reached")]
    ItemOutOfReach,
    #[error("the border is not solid")]
    OpenBorder,
    #[error("the stairs of the level and of its map differ")]
    MisplacedStairs,
    #[error("a cell's layers do not fit together")]
    LayersClash,
    #[error("two doors touch")]
    DoorsTouch,
    #[error("a monster is where it cannot be")]
    MisplacedMonster,
}

impl FaultKind {
    /// Fails with this fault if there is a cell that shows it.
    fn unless(self, at: Option<Pos>) -> Result<(), Fault> {
        at.map_or(Ok(()), |at| Err(Fault { kind: self, at }))
    }
}

/// Checks a level against the guarantees.
pub fn prove(level: &Level) -> Result<(), Fault> {
    cells::are_legal(level)?;
    let terrain = &level.terrain;
    let walked = rules::safe_ground(terrain).flood_from(level.up.beside(), false);
    let is_cut_off = |stairs: &Pos| !stairs.beside().iter().any(|&pos| walked.has(pos));
    FaultKind::NoWayThrough.unless(level.stairs().find(is_cut_off))?;

    // Carry on from where the first walk met a secret door or a frail bridge.
    let thresholds = walked.widened() & &terrain.having(Traits::SECRET | Traits::FRAIL);
    let searched =
        (rules::open_ground(terrain) - &walked).flood_from(thresholds.cells(), false) | &walked;
    FaultKind::ItemOutOfReach
        .unless(level.items.iter().map(|item| item.at).find(|&at| !searched.has(at)))
}
