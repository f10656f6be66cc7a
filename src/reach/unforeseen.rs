//! Wires whose outcome no search can foresee, and which are therefore taken for the worst.

use super::{Circuit, Fault, FaultKind, Scope};
use crate::content::{CreatureEffect, Cue, Effect, Tile, Traits};
use crate::grid::Pos;
use crate::level::{Act, Level, Trigger, Wire, WireId};
use crate::rules::{self, Teleport};

pub(super) fn check(level: &Level, circuit: &Circuit, scope: Scope) -> Result<(), Fault> {
    for (id, wire) in scope.wires_of(level) {
        FaultKind::ItemOutOfReach.unless(item_buried_unbidden(level, scope, id))?;
        FaultKind::ItemOutOfReach.unless(item_on_its_trap(level, scope, id))?;
        FaultKind::OpenerAtRisk.unless(lost_under_a_guardian(level, scope, wire))?;
        FaultKind::NotSure.unless(way_made_treacherous(level, circuit, wire))?;
        FaultKind::ItemOutOfReach.unless(item_drowned_and_dried(level, scope, wire))?;
        FaultKind::NotSure.unless(trap_sprung_by_revealing(level, scope, wire))?;
        FaultKind::Stranded.unless(floor_that_shoves_back(level, id))?;
    }
    Ok(())
}

/// The cell of an item on which a wire lays a tile that blocks, at a time that nobody can choose: by
/// the clock, or when something is noticed or killed in passing.
fn item_buried_unbidden(level: &Level, scope: Scope, id: WireId) -> Option<Pos> {
    let trigger = &level.wires[id].trigger;
    if !matches!(trigger, Trigger::Every { .. })
        && !matches!(trigger.cue(), Some(Cue::Found | Cue::Defeated))
    {
        return None;
    }
    let driven = rules::consequences(level, id).into_iter();
    let mut blocked = driven.flat_map(|later| cells_blocked_by(level, &level.wires[later.wire]));
    blocked.find(|&pos| holds_an_item(level, scope, pos))
}

/// The cell of an item that nobody can step up to: the step takes a way away or moves the player, or it
/// hurts each time.
fn item_on_its_trap(level: &Level, scope: Scope, id: WireId) -> Option<Pos> {
    let wire = &level.wires[id];
    if !wire.trigger.is_underfoot() {
        return None;
    }
    let mut cells = wire.trigger.cells().iter().copied();
    let at = cells.find(|&at| holds_an_item(level, scope, at))?;
    let toll = rules::toll_of(level, id);
    let moves = toll.teleport != Teleport::Never || toll.push + toll.pull > 0;
    let lasts = wire.repeats || !wire.logic.is_empty();
    let is_a_trap = moves
        || rules::takes_a_way_away(level, id)
        || (lasts && !rules::menace(level, id).is_empty());
    is_a_trap.then_some(at)
}

/// The cell of an item on which a wire lays a hazard, and another lays ground again. The search takes
/// the item to be still there, and it is gone.
fn item_drowned_and_dried(level: &Level, scope: Scope, wire: &Wire) -> Option<Pos> {
    let is_hazard = |tile: &Tile| tile.traits.contains(Traits::HAZARD);
    let is_dried = |pos: Pos| {
        let is_ground = |tile: &Tile| !tile.blocks();
        siblings(level, scope, wire).any(|it| cells_laid(level, it, is_ground).any(|at| at == pos))
    };
    let mut drowned = cells_laid(level, wire, is_hazard);
    drowned.find(|&pos| holds_an_item(level, scope, pos) && is_dried(pos))
}

/// The cell of a trigger that takes a way away once it is found, in a machine with a `wire` that
/// reveals secrets, and so may set it off unbidden.
fn trap_sprung_by_revealing(level: &Level, scope: Scope, wire: &Wire) -> Option<Pos> {
    if !wire.acts.iter().any(|act| matches!(act, Act::Effect(effect) if reveals(effect))) {
        return None;
    }
    let mut traps = siblings(level, scope, wire).filter(|it| it.trigger.cue() == Some(Cue::Found));
    traps.find_map(|trap| cells_blocked_by(level, trap).next())
}

fn reveals(effect: &Effect) -> bool {
    matches!(effect, Effect::OnCreatures(CreatureEffect::Reveal(_)))
        || effect.inner().iter().any(reveals)
}

/// Floor that a machine may take away, though its guardian must be led to this `plate`. That walk is
/// searched for on the floor as it starts.
fn lost_under_a_guardian(level: &Level, scope: Scope, plate: &Wire) -> Option<Pos> {
    if plate.trigger.cue() != Some(Cue::Weighed) {
        return None;
    }
    let mut blocked = siblings(level, scope, plate).flat_map(|wire| cells_blocked_by(level, wire));
    blocked.find(|&pos| !level.terrain.is(pos, Traits::UNSAFE))
}

/// A cell that can be walked at some time, and on which a wire lays a secret door, or ground whose own
/// rule takes it away.
fn way_made_treacherous(level: &Level, circuit: &Circuit, wire: &Wire) -> Option<Pos> {
    let is_treacherous = |tile: &Tile| {
        let changes_itself = || tile.on.values().flatten().any(|effect| effect.touches_cells());
        tile.traits.contains(Traits::SECRET)
            || (tile.blocks() && !tile.traits.contains(Traits::SOLID) && changes_itself())
    };
    cells_laid(level, wire, is_treacherous).find(|&pos| {
        !level.terrain.is(pos, Traits::UNSAFE) || circuit.changing_cells().any(|it| it == pos)
    })
}

/// One of several cells that each shove whoever steps there, every time. A player might be driven
/// from one to the next for ever.
fn floor_that_shoves_back(level: &Level, id: WireId) -> Option<Pos> {
    let wire = &level.wires[id];
    let &[first, _, ..] = wire.trigger.cells() else { return None };
    if !wire.repeats || !wire.trigger.is_underfoot() {
        return None;
    }
    let toll = rules::toll_of(level, id);
    (toll.push + toll.pull > 0).then_some(first)
}

fn holds_an_item(level: &Level, scope: Scope, pos: Pos) -> bool {
    level.items[scope.items..].iter().any(|item| item.at == pos)
}

/// The cells on which a wire lays a tile that cannot be walked on.
fn cells_blocked_by(level: &Level, wire: &Wire) -> impl Iterator<Item = Pos> {
    cells_laid(level, wire, Tile::blocks)
}

/// The cells on which a wire lays a tile that passes a test.
fn cells_laid(
    level: &Level,
    wire: &Wire,
    test: impl Fn(&Tile) -> bool,
) -> impl Iterator<Item = Pos> {
    let passes = move |act: &&Act| act.tile().is_some_and(|tile| test(&level.content()[tile]));
    wire.acts.iter().filter(passes).flat_map(Act::cells)
}

/// The wires of the machine that has a wire.
fn siblings<'a>(level: &'a Level, scope: Scope, wire: &Wire) -> impl Iterator<Item = &'a Wire> {
    level.wires[scope.wires..].iter().filter(|other| other.machine == wire.machine)
}
