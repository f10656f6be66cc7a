//! The ways in which a level can break a guarantee.

use crate::grid::Pos;

/// A broken guarantee, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind}, at {at}")]
pub struct Fault {
    /// What is wrong.
    pub kind: FaultKind,
    /// The cell that shows it.
    pub at: Pos,
}

/// What is wrong, in the order of the guarantees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[allow(missing_docs)]
pub enum FaultKind {
    #[error("no safe way leads to the stairs")]
    NoWayThrough,
    #[error("an item cannot be reached")]
    ItemOutOfReach,
    #[error("a key cannot be reached")]
    KeyOutOfReach,
    #[error("a key would be forfeited by choosing a prize")]
    KeyAmongPrizes,
    #[error("a trigger can cut the way to the stairs")]
    DeadEnd,
    #[error("a trigger can leave the player with no way out")]
    Stranded,
    #[error("a trigger cannot be set off")]
    TriggerOutOfReach,
    #[error("a trap cannot reach what it guards")]
    TrapFallsShort,
    #[error("a hidden monster cannot be woken")]
    NeverWoken,
    #[error("there is a way round a shut gate")]
    LockBypassed,
    #[error("a lever or a lock can be destroyed")]
    OpenerAtRisk,
    #[error("the gates cannot be opened by someone who comes from below")]
    NoWayBack,
    #[error("there is a fall, and no depth below")]
    NothingBelow,
    #[error("a machine uses a cell that is not its own")]
    Trespass,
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
    #[error("a key opens nothing")]
    StrayKey,
}

impl FaultKind {
    /// Fails with this fault if there is a cell that shows it.
    pub(crate) fn unless(self, at: Option<Pos>) -> Result<(), Fault> {
        at.map_or(Ok(()), |at| Err(Fault { kind: self, at }))
    }
}
