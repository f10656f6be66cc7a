//! Whether someone who has fallen past a level, and climbs into it from below, can get through it.

use super::{Circuit, Means};
use crate::content::Cue;
use crate::grid::{Flood, Mask, Pos};
use crate::level::{Level, Lock, WithIds};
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

/// As [`has_way_back`], for a finished level.
pub(super) fn opens_from_below(level: &Level, circuit: &Circuit, home: &Mask) -> bool {
    if level.wires.iter().all(|wire| wire.machine.is_some()) {
        return true;
    }
    // A gate whose switch is set beside it opens from wherever that can be worked.
    let mut switched = Vec::new();
    for (id, deed) in circuit.deeds.with_ids() {
        if deed.machine.is_some() || deed.means != Means::Cue(Cue::Bumped) {
            continue;
        }
        for outcome in circuit.outcomes_of(id).filter(|outcome| outcome.needs.len() == 1) {
            switched.push(Lock {
                far_side: deed.cells.iter().flat_map(|pos| pos.beside()).collect(),
                ..Lock::new(outcome.opens.clone(), Pos::ZERO)
            });
        }
    }
    let mut ground = rules::safe_ground(&level.terrain);
    for pos in circuit.blocks() {
        ground.remove(pos);
    }
    has_way_back(level, &ground, home, level.locks.iter().chain(&switched))
}
