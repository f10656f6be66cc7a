//! The cells that a wire makes into a trap, for as long as it can fire. No route counts on them.

use super::wires::{Consequence, consequences, has_part_in_logic};
use super::{Toll, view_window};
use crate::content::{Combinator, Effect, Traits};
use crate::grid::Pos;
use crate::level::{Act, Level, Trigger, WireId};

/// The cells that a wire menaces: its own, if to tread there harms, holds or moves the player each
/// time, or may be the end of them; and for one that goes by the clock, all that it keeps striking.
pub(crate) fn menace(level: &Level, id: WireId) -> Vec<Pos> {
    let wire = &level.wires[id];
    if let Trigger::Every { at, .. } = wire.trigger {
        return struck_cells(level, id, at);
    }
    if !wire.trigger.is_underfoot() {
        return Vec::new();
    }
    let toll = toll_of(level, id);
    let is_grave = toll.harm_with_blast() >= level.content().player.health.0 || toll.push > 0;
    if is_grave || (wire.repeats && toll.is_felt()) {
        wire.trigger.cells().to_vec()
    } else {
        Vec::new()
    }
}

/// The toll of a wire, and of all that may fire because of it.
pub(crate) fn toll_of(level: &Level, id: WireId) -> Toll {
    let mut toll = Toll::default();
    for later in consequences(level, id) {
        for act in &level.wires[later.wire].acts {
            toll.add_act(level, act, later.turn);
        }
    }
    toll
}

/// Whether a wire, or one that fires because of it, may take a way away or bear on other wires. A
/// route that is not bound for its trigger keeps off it, at almost any cost.
pub(crate) fn is_momentous(level: &Level, id: WireId) -> bool {
    let has_logic = |later: &Consequence| has_part_in_logic(level, later.wire);
    takes_a_way_away(level, id) || consequences(level, id).iter().any(has_logic)
}

/// Whether a wire, or one that fires because of it, lays a tile that blocks.
pub(crate) fn takes_a_way_away(level: &Level, id: WireId) -> bool {
    let takes_away = |act: &Act| match act {
        Act::Change { tile, .. } => level.content()[*tile].blocks(),
        Act::Say(_)
        | Act::Cage { .. }
        | Act::Ignite(_)
        | Act::Gas { .. }
        | Act::Wake(_)
        | Act::March(_)
        | Act::Effect(_) => false,
    };
    let mut wires = consequences(level, id).into_iter().map(|later| later.wire);
    wires.any(|wire| level.wires[wire].acts.iter().any(takes_away))
}

fn struck_cells(level: &Level, id: WireId, at: Pos) -> Vec<Pos> {
    let mut cells = Vec::new();
    for later in consequences(level, id) {
        for act in &level.wires[later.wire].acts {
            match act {
                Act::Ignite(sparks) => cells.extend(sparks),
                Act::Effect(effect) => {
                    let mut toll = Toll::default();
                    toll.add_act(level, act, 0);
                    if toll.is_felt()
                        && let radius @ 1.. = reach_of(effect)
                    {
                        cells.extend(view_window(&level.terrain, at, radius).cells());
                    }
                }
                // Gas drifts, so its toll is weighed and its cells are not.
                Act::Gas { .. } => {}
                Act::Say(_)
                | Act::Change { .. }
                | Act::Cage { .. }
                | Act::Wake(_)
                | Act::March(_) => {}
            }
        }
    }
    cells
}

/// The cells that a wire which goes by the clock may open or shut. Even once it has stopped, nobody
/// can say which they are.
pub(crate) fn shifting_cells(level: &Level, id: WireId) -> Vec<Pos> {
    let mut cells = Vec::new();
    for later in consequences(level, id) {
        for act in &level.wires[later.wire].acts {
            if let Act::Change { tile, .. } = act {
                let blocks = level.content()[*tile].blocks();
                cells.extend(
                    act.cells().filter(|&pos| blocks || level.terrain.is(pos, Traits::UNSAFE)),
                );
            }
        }
    }
    cells
}

/// How far from where it falls an effect can get at someone.
fn reach_of(effect: &Effect) -> i32 {
    let own = if let Effect::Combinator(Combinator::Burst { radius, .. }) = effect {
        radius.0
    } else {
        0
    };
    own + effect.inner().iter().map(reach_of).max().unwrap_or(0)
}
