//! What the stages tell an observer. Watching a level being built cannot change it.

use crate::level::{Level, Origin};

/// Hears of each step, with the level as it then stands.
pub type Observer<'a> = &'a mut dyn FnMut(Event, &Level);

/// One step in the building of a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A room, lake or other feature was added.
    Placed(Origin),
    /// One was tried and left out.
    Rejected(Origin, Reason),
    /// A blob found no place as a lake.
    LakeRejected,
    /// A stage is over.
    Finished(Stage),
}

/// The stages, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Stage {
    Layout,
    Loops,
    Doors,
    Lakes,
    CleanUp,
    Bridges,
    Stairs,
    SecretDoors,
    Autogenerators,
    Items,
    Monsters,
    Proof,
}

impl Stage {
    /// What the stage is called. Its stream of random numbers is derived from this.
    pub fn name(self) -> &'static str {
        match self {
            Stage::Layout => "layout",
            Stage::Loops => "loops",
            Stage::Doors => "doors",
            Stage::Lakes => "lakes",
            Stage::CleanUp => "clean-up",
            Stage::Bridges => "bridges",
            Stage::Stairs => "stairs",
            Stage::SecretDoors => "secret doors",
            Stage::Autogenerators => "autogenerators",
            Stage::Items => "items",
            Stage::Monsters => "monsters",
            Stage::Proof => "proof",
        }
    }
}

/// Why something could not be placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Reason {
    /// The automaton gave no blob that was large enough.
    #[error("its automaton left too small a blob")]
    NoBlob,
    /// No wall had enough rock behind it.
    #[error("no wall has room for it")]
    NoRoom,
    /// No cell was of the class that it needs.
    #[error("no cell suits it")]
    NoSite,
    /// It would have parted the floor.
    #[error("it would block the way")]
    BlocksTheWay,
    /// The walk round was too short to need it.
    #[error("the way round is short")]
    ShortDetour,
}
