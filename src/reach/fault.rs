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
pub enum FaultKind {
    /// Guarantee 1: no safe way leads to the stairs.
    #[error("no safe way leads to the stairs")]
    NoWayThrough,
    /// Guarantee 1: a monster that never moves stands in a way.
    #[error("a monster that never moves stands in a way")]
    MonsterInTheWay,
    /// Guarantee 1: what the way down needs of a machine takes a search or a tool, or can be spoiled.
    #[error("what the way down needs of it takes a search or a tool, or can be spoiled")]
    NotSure,
    /// Guarantee 2: an item cannot be reached.
    #[error("an item cannot be reached")]
    ItemOutOfReach,
    /// Guarantee 2: a key cannot be reached.
    #[error("a key cannot be reached")]
    KeyOutOfReach,
    /// Guarantee 2: a key would be forfeited by choosing a prize.
    #[error("a key would be forfeited by choosing a prize")]
    KeyAmongPrizes,
    /// Guarantee 2: something that may be needed has a price.
    #[error("an item that may be needed has a price")]
    PriceOnANeed,
    /// Guarantee 3: a trigger can cut the way to the stairs.
    #[error("a trigger can cut the way to the stairs")]
    DeadEnd,
    /// Guarantee 3: a trigger can leave the player with no way out.
    #[error("a trigger can leave the player with no way out")]
    Stranded,
    /// Guarantee 4: a trigger cannot be set off.
    #[error("a trigger cannot be set off")]
    TriggerOutOfReach,
    /// Guarantee 4: a player with starting health may not live through a trigger.
    #[error("a player with starting health may not live through a trigger")]
    Lethal,
    /// Guarantee 4: a trap cannot reach what it guards.
    #[error("a trap cannot reach what it guards")]
    TrapFallsShort,
    /// Guarantee 4: a hidden monster cannot be woken.
    #[error("a hidden monster cannot be woken")]
    NeverWoken,
    /// Guarantee 5: there is a way round a shut gate.
    #[error("there is a way round a shut gate")]
    LockBypassed,
    /// Guarantee 6: a lever or a lock can be destroyed.
    #[error("a lever or a lock can be destroyed")]
    OpenerAtRisk,
    /// Guarantee 7: the gates cannot be opened by someone who comes from below.
    #[error("the gates cannot be opened by someone who comes from below")]
    NoWayBack,
    /// Guarantee 7: there is a fall, and no depth below.
    #[error("there is a fall, and no depth below")]
    NothingBelow,
    /// Guarantee 8: a machine uses a cell that is not its own.
    #[error("a machine uses a cell that is not its own")]
    Trespass,
    /// Guarantee 9: the border is not solid.
    #[error("the border is not solid")]
    OpenBorder,
    /// Guarantee 9: the stairs of the level and of its map differ.
    #[error("the stairs of the level and of its map differ")]
    MisplacedStairs,
    /// Guarantee 9: a cell's layers do not fit together.
    #[error("a cell's layers do not fit together")]
    LayersClash,
    /// Guarantee 9: two doors touch.
    #[error("two doors touch")]
    DoorsTouch,
    /// Guarantee 9: a monster is where it cannot be.
    #[error("a monster is where it cannot be")]
    MisplacedMonster,
    /// Guarantee 10: a key opens nothing.
    #[error("a key opens nothing")]
    StrayKey,
    /// Guarantee 10: an id names an item, a machine or a wire that the level does not have.
    #[error("an item, a machine or a wire is named that the level does not have")]
    UnknownId,
    /// Guarantee 9: something lies off the map.
    #[error("something lies off the map")]
    OffTheMap,
    /// Guarantee 11: some wires have more states than the proof looks at.
    #[error("its wires have more states than the proof looks at")]
    TooIntricate,
    /// Guarantee 11: a wire has no cause, or holds what no machine could have put in it.
    #[error("a wire has no cause, or a number or an effect that it cannot have")]
    UnsoundWire,
}

impl FaultKind {
    /// This fault, at the cell that shows it.
    pub(crate) fn at(self, at: Pos) -> Fault {
        Fault { kind: self, at }
    }

    /// Fails with this fault if there is a cell that shows it.
    pub(crate) fn unless(self, at: Option<Pos>) -> Result<(), Fault> {
        match at {
            Some(at) => Err(self.at(at)),
            None => Ok(()),
        }
    }
}
