//! Getting round a gate that is still shut: on foot, by swimming, by wading, or by a tile's own change.

use super::deed::Deed;
use super::finding::FindingKind;
use super::playthrough::Playthrough;
use super::ways;
use crate::content::Traits;
use crate::grid::{By, Mask};
use crate::level::{Level, Lock};

/// Tries each lock from the last point of a trail at which it had never been opened, and so with as
/// much else open as can be.
pub(super) fn find(level: &Level, trail: &[Playthrough]) -> Option<(Playthrough, FindingKind)> {
    let first = trail.first()?;
    let walls = level.terrain.mask(Traits::SOLID).filter(|pos| ways::has_rules(first, pos));
    for (nth, lock) in level.locks.iter().enumerate() {
        let Some(run) = trail.iter().take_while(|run| holds(level, lock, run)).last() else {
            continue;
        };
        if !may_get_round(lock, run, &walls) {
            continue;
        }
        let mut run = run.clone();
        run.perform(Deed::Trespass(lock.behind));
        if is_behind(level, nth, &run) {
            return Some((run, FindingKind::LockBypassed(nth)));
        }
    }
    None
}

/// Whether the player is alive behind the lock at some place in the level's list, with it still shut.
pub(super) fn is_behind(level: &Level, nth: usize, run: &Playthrough) -> bool {
    let lock = &level.locks[nth];
    let is_there = if run.terrain().is(lock.behind, Traits::SOLID) {
        lock.behind.beside().contains(&run.here())
    } else {
        lock.behind == run.here()
    };
    is_there && run.is_alive() && holds(level, lock, run)
}

/// Whether a lock's promise is in force.
fn holds(level: &Level, lock: &Lock, run: &Playthrough) -> bool {
    let is_shut = |lock: &Lock| {
        let barrier = |level: &Level, pos| level.terrain.traits(pos) & Traits::BARRIER;
        lock.cells.iter().all(|&pos| barrier(level, pos) == barrier(run.level(), pos))
    };
    let mut later = level.locks.iter().filter(|other| other.zone > lock.zone);
    !run.has_left_the_ground && is_shut(lock) && (lock.holds_alone || later.all(is_shut))
}

/// A quick look, which errs toward yes.
fn may_get_round(lock: &Lock, run: &Playthrough, walls_with_rules: &Mask) -> bool {
    let terrain = run.terrain();
    let mut ground =
        terrain.lacking(Traits::SOLID) | terrain.mask(Traits::SECRET) | walls_with_rules;
    for &pos in &lock.cells {
        ground.remove(pos);
    }
    let reached = ground.flood_from([run.here()], By::Sides);
    reached.has(lock.behind) || reached.is_beside(lock.behind)
}
