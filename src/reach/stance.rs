//! Where a player stands to take, pull or throw, and how they get away afterwards.

use super::Circuit;
use crate::content::{Mechanic, Property, Traits};
use crate::grid::{Around, Mask, Pos, Rect};
use crate::level::{Level, Terrain};
use crate::rules;

/// Where to stand, among `ground`, to reach what is at a cell: on it, or beside it if it is a stand.
pub(super) fn standing_place(terrain: &Terrain, ground: &Mask, at: Pos) -> Option<Pos> {
    let is_stand = || terrain.has_property(at, Property::Stand);
    if ground.has(at) { Some(at) } else { beside(ground, at).filter(|_| is_stand()) }
}

pub(super) fn beside(ground: &Mask, at: Pos) -> Option<Pos> {
    at.beside().into_iter().find(|&pos| ground.has(pos))
}

/// A cell of `ground` with a clear throw at `target`; if it can be, not one that touches it.
pub(super) fn throwing_place(terrain: &Terrain, ground: &Mask, target: Pos) -> Option<Pos> {
    let radii = (2..=terrain.content().player.throw_range.0).chain([1]);
    let mut cells = radii.flat_map(|radius| Rect::ring(target, radius));
    cells.find(|&from| ground.has(from) && rules::flight(terrain, from, target).0 == target)
}

/// The first cell of `haven` that someone at `from` can walk or swim to, keeping ahead of what an
/// opener sets off. They may pass over `ground`.
pub(super) fn retreat(
    level: &Level,
    circuit: &Circuit,
    opener: usize,
    from: Pos,
    ground: &Mask,
    haven: &Mask,
) -> Option<Pos> {
    let outcomes = circuit.outcomes_of(opener);
    let mut deadlines: Vec<_> = outcomes.flat_map(|outcome| &outcome.deadlines).collect();
    deadlines.sort_unstable_by_key(|&&(_, turn)| std::cmp::Reverse(turn));
    let swum = level.terrain.view(ground.rect());
    let can_swim = level.content().pack.supports(Mechanic::Swimming);
    let deep = swum.having(if can_swim { Traits::DEEP } else { Traits::empty() });
    let mut open = (deep - &swum.having(Traits::HAZARD)) | ground;
    let mut wave = open.like([from]);
    // The turn on which the opener is used is turn 0, and a cell changes at the end of its turn.
    for turn in 0.. {
        while let Some(&(pos, _)) = deadlines.pop_if(|&mut &(_, deadline)| deadline <= turn) {
            open.remove(pos);
        }
        wave &= &open;
        if wave.is_empty() || wave.meets(haven) {
            break;
        }
        open -= &wave;
        wave = wave.select_among(&open, Around::any_beside);
    }
    (wave & haven).first()
}
