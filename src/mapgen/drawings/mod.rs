//! Drawn machines. A full level has no spare rock, so they are chosen before the layout, and rock is
//! set aside for each. It stays rock until its machine is built: the drawing is then cut into it, and
//! joined to one stretch of ground, so that it can be no way round a gate.
//!
//! | File | Step |
//! |---|---|
//! | `choice.rs` | Chooses the drawings of a level, and sets rock aside |
//! | `clearing.rs` | Sees that the layout has left that rock whole, and the level joined round it |
//! | `siting.rs` | Finds a drawing its place: that rock, or whatever can be spared |
//! | `joining.rs` | Digs from its ways in to the level |
//! | `cutting.rs` | Lays its walls, floor, doors and stairs |
//! | `marks.rs` | Deals its marked cells out to its parts |
//! | `stairs.rs` | Moves the level's stairs into it |
//! | `pushes.rs` | Lets its gates open from behind, for someone who comes from below |
//! | `whole_level.rs` | Lays a level that is all one drawing or file |

mod choice;
mod clearing;
mod cutting;
mod joining;
mod marks;
mod pushes;
mod siting;
mod stairs;
mod whole_level;

pub(super) use choice::choose;
pub(super) use clearing::{clear, join_pieces};
pub(super) use cutting::Drawn;
pub(super) use marks::{deal, tile_of};
pub(super) use pushes::add_pushes;
pub(super) use siting::site;
pub(super) use stairs::{Stairs, extend_sector};
pub(super) use whole_level::{claim_all_but_idle_ground, lay_whole_level};

use super::Build;
use crate::content::{Autogenerator, Id, MachineKind};
use crate::grid::{Pos, Rect, Turn};

/// The drawings that were chosen for a level.
#[derive(Default)]
pub(super) struct Drawings {
    reserves: Vec<Reserve>,
    /// Those that autogenerators have drawn, with rock set aside or not.
    scattered: Vec<(Id<Autogenerator>, Id<MachineKind>)>,
}

/// Rock that is set aside for a drawing.
#[derive(Clone, Copy)]
pub(super) struct Reserve {
    kind: Id<MachineKind>,
    turn: Turn,
    /// The drawing, and the rock that must lie round it.
    rock: Rect,
    /// Where the corner of its figure goes.
    corner: Pos,
    /// The part of the map that its machine is built in.
    pub window: Rect,
    /// The level's stairs that it is to hold.
    stairs: Stairs,
    /// A cell before one of its ways in.
    approach: Pos,
}

impl Drawings {
    /// The drawings that an autogenerator has drawn.
    pub fn scattered_by(&self, row: Id<Autogenerator>) -> Vec<Id<MachineKind>> {
        self.scattered.iter().filter(|&&(own, _)| own == row).map(|&(_, kind)| kind).collect()
    }

    /// The level's stairs that drawings are to hold.
    pub fn stairs(&self) -> Stairs {
        self.reserves.iter().map(|reserve| reserve.stairs).collect()
    }

    /// Where to cut some stairs for the time being, if a drawing is to hold them.
    pub fn spot_for(&self, stairs: Stairs) -> Option<Pos> {
        self.reserves.iter().find(|it| it.stairs.contains(stairs)).map(|it| it.approach)
    }

    /// Whether one drawing is to hold both stairs, so that no gate can part them.
    pub fn hold_stairs_together(&self) -> bool {
        self.reserves.iter().any(|reserve| reserve.stairs.is_all())
    }
}

impl Build<'_> {
    /// Rock that is set aside for a machine, and not yet built in.
    pub(super) fn reserve_for(&self, kind: Id<MachineKind>) -> Option<Reserve> {
        self.drawings.reserves.iter().copied().find(|reserve| {
            reserve.kind == kind
                && self.claims.walls.holds_rect(reserve.rock)
                && !self.claims.owned.meets_rect(reserve.rock)
        })
    }

    /// Frees the rock that is set aside for a machine, unless it is to hold stairs. Says whether it did.
    pub(super) fn give_up_reserve(&mut self, kind: Id<MachineKind>) -> bool {
        let Some(reserve) = self.reserve_for(kind).filter(|it| it.stairs.is_empty()) else {
            return false;
        };
        self.claims.walls.remove_rect(reserve.rock);
        self.drawings.reserves.retain(|other| other.rock != reserve.rock);
        true
    }
}
