//! What the stages tell an observer. Watching a level being built cannot change it.

use crate::content::{Id, MachineKind, Place, PlaceId, PlotKind, Quota, WayId};
use crate::grid::Grid;
use crate::level::{Level, Origin};
use crate::reach::FaultKind;

/// Hears of each step, with the level as it then stands.
pub type Observer<'a> = &'a mut dyn FnMut(Event, &Level);

/// One step in the building of a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event<'a> {
    /// An attempt begins, in solid rock.
    Begun,
    /// A room, lake or other feature was added.
    Placed(Origin),
    /// One was tried, and is left out. A machine is still there as far as it got.
    Rejected(Origin, Reason),
    /// A blob found no place as a lake.
    LakeRejected,
    /// Loot is about to be placed, by these tickets.
    Lottery(&'a Grid<u32>),
    /// A stage is over.
    Finished(Stage),
}

/// The stages, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Chooses drawings, and sets rock aside for them.
    Drawings,
    /// Lays out rooms in the rock.
    Layout,
    /// Opens walls whose two sides are a long walk apart.
    Loops,
    /// Hangs doors in some doorways.
    Doors,
    /// Pours lakes.
    Lakes,
    /// Mends the flaws that rooms and lakes leave where they meet.
    CleanUp,
    /// Bridges lakes.
    Bridges,
    /// Cuts the stairs into the walls.
    Stairs,
    /// Hides some of the doors.
    SecretDoors,
    /// Furnishes rooms.
    Furnishings,
    /// Scatters growth, traps and other local features.
    Autogenerators,
    /// Gives the level its plot, and places the openers.
    Scenario,
    /// Builds machines.
    Machines,
    /// Places the tokens, prizes, entrances and portals of the run's branches.
    Branches,
    /// Mends the flaws that machines leave.
    SecondCleanUp,
    /// Gives the level a shell, and what lies beyond.
    Outside,
    /// Places the loot.
    Items,
    /// Places hordes.
    Monsters,
    /// Shuts the scenario's gates.
    Gates,
    /// Proves the guarantees.
    Proof,
}

impl Stage {
    /// What the stage is called. Its stream of random numbers is derived from this.
    pub fn name(self) -> &'static str {
        match self {
            Stage::Drawings => "drawings",
            Stage::Layout => "layout",
            Stage::Loops => "loops",
            Stage::Doors => "doors",
            Stage::Lakes => "lakes",
            Stage::CleanUp => "clean-up",
            Stage::Bridges => "bridges",
            Stage::Stairs => "stairs",
            Stage::SecretDoors => "secret doors",
            Stage::Furnishings => "furnishings",
            Stage::Outside => "outside",
            Stage::Autogenerators => "autogenerators",
            Stage::Scenario => "scenario",
            Stage::Gates => "gates",
            Stage::Machines => "machines",
            Stage::Branches => "branches",
            Stage::SecondCleanUp => "second clean-up",
            Stage::Items => "items",
            Stage::Monsters => "monsters",
            Stage::Proof => "proof",
        }
    }
}

/// Why something could not be placed, and which piece of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// The thing itself.
    Itself(Cause),
    /// One of a machine's parts, or the machine that it was handed to.
    Part(Place, Cause),
    /// The machine that was to guard its door.
    Door(Cause),
    /// A machine that the plan asks for.
    Vault(Id<MachineKind>, Cause),
    /// The vaults of a quota, which would each fit alone.
    Quota(Id<Quota>, Cause),
    /// One of a plot's ways.
    Way(WayId, Cause),
    /// One of a plot's places.
    Place(PlaceId, Cause),
    /// A plot that the plan asks for, or that was carved already.
    Plot(Id<PlotKind>, Cause),
}

impl Reason {
    /// What went wrong, whichever piece it was.
    pub fn cause(self) -> Cause {
        match self {
            Reason::Itself(cause)
            | Reason::Part(_, cause)
            | Reason::Door(cause)
            | Reason::Vault(_, cause)
            | Reason::Quota(_, cause)
            | Reason::Way(_, cause)
            | Reason::Place(_, cause)
            | Reason::Plot(_, cause) => cause,
        }
    }
}

impl From<Cause> for Reason {
    fn from(cause: Cause) -> Reason {
        Reason::Itself(cause)
    }
}

/// What went wrong with a placement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Cause {
    /// Too few cells met the demands of one of its parts.
    #[error("too few cells suit one of its parts")]
    NoCell,
    /// No machine of a role has weight at this depth.
    #[error("no machine of the role that it sends for occurs at this depth")]
    NoneToDraw,
    /// Too many machines were begun for the sake of one.
    #[error("its chain of machines did not end")]
    OutOfBudget,
    /// The solver found a fault in it.
    #[error("{0}")]
    Unsolved(FaultKind),
    /// The automaton gave no blob that was large enough.
    #[error("its automaton left too small a blob")]
    NoBlob,
    /// No wall had enough rock behind it.
    #[error("no wall has room for it")]
    NoRoom,
    /// The map was too small for a drawing.
    #[error("its drawing does not fit on the map")]
    TooLarge,
    /// No passage could be dug from a drawing's ways in to the ground that it was wanted on.
    #[error("no passage could join its drawing to the level")]
    NoJoin,
    /// A level that is drawn, or read from a file, lacked stairs that its depth needs.
    #[error("its map lacks the stairs that this depth needs")]
    NoStairs,
    /// No cell was of the class that it needs.
    #[error("no site suits it")]
    NoSite,
    /// It would have parted the floor.
    #[error("it would block the way")]
    BlocksTheWay,
    /// The walk round was too short to need it.
    #[error("the way round is short")]
    ShortDetour,
    /// No opening or tunnel gave a way of a plot the lengths that are wished for.
    #[error("no opening or tunnel lies where it is wanted")]
    NoLink,
    /// Both stairs are in one sector, so no way of a plot can part them.
    #[error("no doorway or neck parts the stairs")]
    StairsTogether,
    /// A place of a plot had too little ground.
    #[error("it has too little ground for what it holds")]
    TooSmall,
    /// The page had no loot of a place's bag.
    #[error("the level's loot has nothing from its bag")]
    NoLoot,
    /// The profile builds no plots.
    #[error("the profile has no `scenario`")]
    NoScenario,
    /// A plot has a `hidden` way.
    #[error("the profile has no secret doors")]
    NoSecretDoors,
    /// A plot has a `window`.
    #[error("the profile has no window tile")]
    NoWindowTile,
    /// A plot has a horde, guards or `danger`.
    #[error("the profile has no `monsters`")]
    NoMonsters,
    /// A plot has guards, and names no horde for them.
    #[error("the profile draws no horde that can stand guard")]
    NoGuards,
}
