//! A large map is worked through a district at a time, so that its walkthrough does not zigzag. The
//! walk then grows with the map's area, and no faster.

use crate::grid::{Pos, Rect};
use crate::level::{Level, MachineId};

/// Districts of the pack's usual size that cover a map: down the first column, up the next, and so on.
pub(super) fn districts(level: &Level) -> Vec<Rect> {
    let map = level.size();
    let usual = level.content().pack.size;
    let mut districts = Vec::new();
    for (column, x) in (0..map.width).step_by(usual.width as usize).enumerate() {
        let first = districts.len();
        for y in (0..map.height).step_by(usual.height as usize) {
            districts.push(Rect::new(Pos::new(x, y), usual).within(map.rect()));
        }
        if column % 2 == 1 {
            districts[first..].reverse();
        }
    }
    districts
}

/// The cell that decides the district of something at `pos`. All that belongs to one machine, and to
/// those that it sent for, is of one district: so among themselves, its deeds keep their order.
pub(super) fn anchor(level: &Level, machine: Option<MachineId>, pos: Pos) -> Pos {
    let senders = std::iter::successors(machine, |&id| level.machines[id].parent);
    let first_sender = senders.last().and_then(|id| level.machines[id].cells.first());
    first_sender.unwrap_or(pos)
}
