//! Wires whose outcome no search can foresee, and which are therefore taken for the worst.

use super::{Circuit, Fault, FaultKind, Scope};
use crate::content::{Cue, Layer, Tile, Traits};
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
        FaultKind::NotSure.unless(way_lost_by_noticing(level, circuit, id))?;
        FaultKind::Lethal.unless(death_in_passing(level, id))?;
        FaultKind::Lethal.unless(fuel_laid_for_a_fire(level, scope, wire))?;
        FaultKind::Stranded.unless(floor_that_shoves_back(level, id))?;
    }
    Ok(())
}

/// The cell of an item on which a wire lays a tile that blocks, at a time that nobody can choose: by
/// the clock, or when something is noticed or killed in passing.
fn item_buried_unbidden(level: &Level, scope: Scope, id: WireId) -> Option<Pos> {
    let trigger = &level.wires[id].trigger;
    if !matches!(trigger, Trigger::Every { .. }) && !comes_in_passing(trigger) {
        return None;
    }
    cells_blocked_because_of(level, id).find(|&pos| holds_an_item(level, scope, pos))
}

/// The cell of a trigger that a player may set off in passing, and that starting health may not outlive.
fn death_in_passing(level: &Level, id: WireId) -> Option<Pos> {
    let trigger = &level.wires[id].trigger;
    let is_fatal = || rules::toll_of(level, id).harm() >= level.content().player.health.0;
    trigger.cells().first().copied().filter(|_| comes_in_passing(trigger) && is_fatal())
}

/// A secret may be noticed, and a guard killed, by someone who only meant to walk by.
fn comes_in_passing(trigger: &Trigger) -> bool {
    matches!(trigger.cue(), Some(Cue::Found | Cue::Defeated))
}

/// The cell of an item that nobody can step up to: the step takes a way away, moves the player or may
/// kill them, or it hurts each time.
fn item_on_its_trap(level: &Level, scope: Scope, id: WireId) -> Option<Pos> {
    let wire = &level.wires[id];
    if !wire.trigger.is_underfoot() {
        return None;
    }
    let mut cells = wire.trigger.cells().iter().copied();
    let at = cells.find(|&at| holds_an_item(level, scope, at))?;
    let toll = rules::toll_of(level, id);
    let moves = toll.teleport != Teleport::Never || toll.push + toll.pull > 0;
    let is_a_trap =
        moves || rules::takes_a_way_away(level, id) || !rules::menace(level, id).is_empty();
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

/// A cell that is lost once a secret is found. Any search nearby, or any magic, may find it.
fn way_lost_by_noticing(level: &Level, circuit: &Circuit, id: WireId) -> Option<Pos> {
    if level.wires[id].trigger.cue() != Some(Cue::Found) {
        return None;
    }
    cells_blocked_because_of(level, id).find(|&pos| is_ever_walked(level, circuit, pos))
}

/// A bare cell on which a wire lays fuel, in a machine that lights a fire. How far that gets, and how much
/// harm it does, is worked out on the fuel as it starts. Gas is weighed by its volume.
fn fuel_laid_for_a_fire(level: &Level, scope: Scope, wire: &Wire) -> Option<Pos> {
    if !wire.acts.iter().any(|act| matches!(act, Act::Ignite(_))) {
        return None;
    }
    let is_fuel = |tile: &Tile| tile.burns.is_some() && !tile.blocks() && tile.layer != Layer::Gas;
    let mut laid = siblings(level, scope, wire).flat_map(|other| cells_laid(level, other, is_fuel));
    laid.find(|&pos| !level.terrain.is(pos, Traits::FUEL))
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
    cells_laid(level, wire, is_treacherous).find(|&pos| is_ever_walked(level, circuit, pos))
}

fn is_ever_walked(level: &Level, circuit: &Circuit, pos: Pos) -> bool {
    !level.terrain.is(pos, Traits::UNSAFE) || circuit.changing_cells().any(|it| it == pos)
}

/// One of several cells that each shove whoever steps there, more than once. A player might be driven
/// from one to the next for ever.
fn floor_that_shoves_back(level: &Level, id: WireId) -> Option<Pos> {
    let wire = &level.wires[id];
    let &[first, _, ..] = wire.trigger.cells() else { return None };
    let comes_again = || wire.repeats || rules::has_part_in_logic(level, id);
    if !wire.trigger.is_underfoot() || !comes_again() {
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

/// The same, with those of each wire that may fire because of it.
fn cells_blocked_because_of(level: &Level, id: WireId) -> impl Iterator<Item = Pos> {
    let driven = rules::consequences(level, id).into_iter();
    driven.flat_map(|later| cells_blocked_by(level, &level.wires[later.wire]))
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
