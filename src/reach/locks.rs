//! Locks hold: nothing but its opener gets a player past a shut gate.

use super::Scope;
use crate::content::Traits;
use crate::grid::{By, Mask, Pos};
use crate::level::{Act, Level};
use crate::rules;

/// A cell behind a lock from which, with every other gate open, one can walk, swim or wade to the
/// outside, even between two walls that meet at a corner.
pub(super) fn first_bypassed(level: &Level, scope: Scope, outside: &Mask) -> Option<Pos> {
    let locks = &level.locks[scope.locks..];
    if locks.is_empty() {
        return None;
    }
    let view = level.terrain.view(scope.window);
    let mut opened = rules::passable(view);
    for act in level.wires[scope.wires..].iter().flat_map(|wire| &wire.acts) {
        if let Act::Change { tile, .. } = act {
            let may_open = |&pos: &Pos| {
                let traits = rules::laid(level.content(), *level.terrain.cell(pos), *tile).traits();
                !traits.intersects(Traits::BARRIER) || traits.contains(Traits::MAY_OPEN)
            };
            let is_barrier = |&pos: &Pos| level.terrain.is(pos, Traits::BARRIER);
            opened.extend(act.cells().filter(is_barrier).filter(may_open));
        }
    }
    opened |= &rules::wadeable(view, &opened);
    let solid = view.having(Traits::SOLID);
    for lock in locks {
        let mut shut = opened.like(lock.cells.iter().copied());
        if let Some(before) = lock.before {
            shut.extend(lock.other_ways.iter().copied());
            if (&opened - &shut).flood_from([lock.behind], By::Corners).has(before) {
                return Some(lock.behind);
            }
            continue;
        }
        if !lock.holds_alone {
            // The openers of later zones lie behind this lock, so their gates are still shut.
            let later = locks.iter().filter(|other| other.zone > lock.zone);
            shut.extend(later.flat_map(|other| other.cells.iter().copied()));
        }
        let ways = &opened - &(shut & &solid);
        if ways.flood_from([lock.behind], By::Corners).meets(outside) {
            return Some(lock.behind);
        }
    }
    None
}
