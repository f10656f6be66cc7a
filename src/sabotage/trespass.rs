//! Getting round a gate that is still shut: on foot, by swimming, by wading, or by a tile's own change.

use super::deed::Deed;
use super::finding::FindingKind;
use super::playthrough::Playthrough;
use super::walk::Walk;
use super::ways::{self, Daring};
use crate::content::Traits;
use crate::grid::{By, Mask, Pos};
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
        run.perform(Deed::GetRound(nth));
        if is_behind(level, nth, &run) {
            return Some((run, FindingKind::LockBypassed(nth)));
        }
    }
    None
}

/// Whether the player has just got round the lock at some place in the level's list, and is alive,
/// with the lock still shut.
pub(super) fn is_behind(level: &Level, nth: usize, run: &Playthrough) -> bool {
    run.got_round == Some(nth) && run.is_alive() && holds(level, &level.locks[nth], run)
}

impl Playthrough {
    /// Goes from before a lock to behind it, through neither its gate nor the ways that are meant to
    /// lead round that.
    pub fn get_round(&mut self, nth: usize) {
        let lock = self.level().locks[nth].clone();
        if let Some(before) = lock.before
            && !self.go(None, &|pos| pos == before)
        {
            return;
        }
        if self.trespass(lock.behind, [lock.cells, lock.other_ways].concat()) {
            self.got_round = Some(nth);
        }
    }

    /// Goes to a cell by any means that can be outlived, or beside it if it is solid. Neither the
    /// `barred` cells nor any shut gate is gone through. Says whether the player got there.
    pub fn trespass(&mut self, at: Pos, mut barred: Vec<Pos>) -> bool {
        let is_solid = self.terrain().is(at, Traits::SOLID);
        let is_end = |pos| if is_solid { at.beside().contains(&pos) } else { pos == at };
        let gates = self.level().locks.iter().flat_map(|lock| lock.cells.iter().copied());
        barred.extend(gates.filter(|&pos| self.terrain().is(pos, Traits::BARRIER)));
        self.daring = Daring::Wading;
        self.walk(None, Walk { is_end: &is_end, daring: Daring::Knocking, barred, last_steps: 1 })
    }
}

/// Whether a lock's promise is in force.
fn holds(level: &Level, lock: &Lock, run: &Playthrough) -> bool {
    let is_shut = |lock: &Lock| {
        let barrier = |level: &Level, pos| level.terrain.traits(pos) & Traits::BARRIER;
        lock.cells.iter().all(|&pos| barrier(level, pos) == barrier(run.level(), pos))
    };
    let mut later = level.locks.iter().filter(|other| other.zone > lock.zone);
    let holds_alone = lock.holds_alone || lock.before.is_some();
    !run.has_left_the_ground && is_shut(lock) && (holds_alone || later.all(is_shut))
}

/// A quick look, which errs toward yes.
fn may_get_round(lock: &Lock, run: &Playthrough, walls_with_rules: &Mask) -> bool {
    let terrain = run.terrain();
    let mut ground =
        terrain.lacking(Traits::SOLID) | terrain.mask(Traits::SECRET) | walls_with_rules;
    for &pos in lock.cells.iter().chain(&lock.other_ways) {
        ground.remove(pos);
    }
    let reached = ground.flood_from([lock.before.unwrap_or(run.here())], By::Sides);
    lock.makes_a_promise() && (reached.has(lock.behind) || reached.is_beside(lock.behind))
}
