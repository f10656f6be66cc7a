//! Whether someone who has fallen past a level, and climbs into it from below, can get through it.

use super::explore::Explorer;
use super::{Circuit, Fault, Reliance};
use crate::grid::{Flood, Mask, Pos};
use crate::level::{Level, Lock};
use crate::rules;

/// Whether someone at the down stairs gets to the up stairs over `ground`, pushing gates open from
/// their far sides. `home` is all of the ground that joins the up stairs.
pub(crate) fn has_way_back<'a>(
    level: &Level,
    ground: &Mask,
    home: &Mask,
    locks: impl Iterator<Item = &'a Lock>,
) -> bool {
    let Some(down) = level.down else { return true };
    if home.is_beside(down) {
        return true;
    }
    let mut shut: Vec<_> = locks.collect();
    let mut walked = Flood::new(ground - home, down.beside());
    let mut opened: Vec<Pos> = Vec::with_capacity(16);
    loop {
        let is_met = |lock: &&Lock| lock.far_side.iter().any(|&pos| walked.reached().has(pos));
        let Some(met) = shut.iter().position(is_met) else { return false };
        let cells = &shut.swap_remove(met).cells;
        walked.open(cells.iter().copied());
        opened.extend(cells);
        // Only an opened cell can lead home.
        let leads_home = |pos: Pos| home.is_beside(pos) || level.up.beside().contains(&pos);
        if opened.iter().any(|&pos| walked.reached().has(pos) && leads_home(pos)) {
            return true;
        }
    }
}

/// As [`has_way_back`], for a finished level. Most need nothing but pushes, and this is quick.
pub(super) fn is_plain_to_see(level: &Level, circuit: &Circuit, home: &Mask) -> bool {
    let is_in_a_machine = |stairs| level.machine_at(stairs).is_some();
    if level.wires.iter().all(|wire| wire.machine.is_some()) && !level.stairs().any(is_in_a_machine)
    {
        return true;
    }
    let mut ground = rules::safe_ground(&level.terrain);
    for pos in circuit.blocks() {
        ground.remove(pos);
    }
    has_way_back(level, &ground, home, level.locks.iter())
}

/// Whether an explorer who starts at the down stairs gets to those up, by pushes and any sure deeds.
pub(super) fn is_found_by(mut explorer: Explorer) -> Result<bool, Fault> {
    let level = explorer.level;
    let mut shut: Vec<_> = level.locks.iter().filter(|lock| !lock.far_side.is_empty()).collect();
    loop {
        explorer.go(Reliance::SureWays)?;
        if explorer.reached().is_beside(level.up) {
            return Ok(true);
        }
        let is_met = |lock: &&Lock| lock.far_side.iter().any(|&pos| explorer.reached().has(pos));
        let Some(met) = shut.iter().position(is_met) else { return Ok(false) };
        explorer.walk_over(shut.swap_remove(met).cells.iter().copied());
    }
}
