//! What must hold whatever the player does: locks hold, openers survive, machines keep to their own
//! cells, and nobody is left without a way out.

use super::group::Group;
use super::locks::first_bypassed;
use super::{Circuit, DeedId, Fault, FaultKind, Means, Scope, unforeseen};
use crate::content::Traits;
use crate::grid::{Flood, Mask, Pos};
use crate::level::{Act, Level, MachineId, WithIds};
use crate::rules::{self, WaysOut};

/// `reached` is all that a thorough player walks, and `outside` where they began.
pub(super) fn check(
    level: &Level,
    circuit: &Circuit,
    groups: &[Group],
    scope: Scope,
    reached: &Mask,
    outside: &Mask,
) -> Result<(), Fault> {
    FaultKind::Trespass.unless(first_trespass(level, scope))?;
    FaultKind::NeverWoken.unless(first_never_woken(level, scope))?;
    openers_survive(level, circuit, groups)?;
    unforeseen::check(level, circuit, scope)?;
    FaultKind::LockBypassed.unless(first_bypassed(level, scope, outside))?;
    FaultKind::Stranded.unless(first_stranded(level, circuit, scope, reached, outside))
}

/// Nothing may fall from the last depth.
pub(super) fn check_falls(level: &Level, scope: Scope) -> Result<(), Fault> {
    if level.down.is_none() {
        let falls = level.terrain.view(scope.window).having(Traits::FALLS);
        FaultKind::NothingBelow.unless(falls.first())?;
        let acts = level.wires[scope.wires..].iter().flat_map(|wire| &wire.acts);
        let falls = |act: &&Act| {
            act.tile().is_some_and(|it| level.content()[it].traits.contains(Traits::FALLS))
        };
        FaultKind::NothingBelow.unless(acts.filter(falls).flat_map(Act::cells).next())?;
    }
    Ok(())
}

/// A cell that a machine uses and does not own, or that two machines own.
fn first_trespass(level: &Level, scope: Scope) -> Option<Pos> {
    let is_foreign = |machine: Option<MachineId>, pos: Pos| {
        machine.is_some_and(|id| !level.machines[id].cells.has(pos))
    };
    for wire in &level.wires[scope.wires..] {
        if let Some(pos) = wire.cells().find(|&pos| is_foreign(wire.machine, pos)) {
            return Some(pos);
        }
    }
    let items = level.items[scope.items..].iter().map(|item| (item.machine, item.at));
    let monsters = level.monsters[scope.monsters..].iter().map(|it| (it.machine, it.at));
    if let Some((_, at)) = items.chain(monsters).find(|&(machine, at)| is_foreign(machine, at)) {
        return Some(at);
    }
    let mut owned = Mask::over(scope.window);
    for machine in &level.machines[scope.machines..] {
        if let Some(shared) = (owned.window(machine.cells.rect()) & &machine.cells).first() {
            return Some(shared);
        }
        owned.absorb(&machine.cells);
    }
    None
}

/// The cell of a dormant monster that no wire wakes.
fn first_never_woken(level: &Level, scope: Scope) -> Option<Pos> {
    let is_woken = |at: Pos| {
        let mut acts = level.wires[scope.wires..].iter().flat_map(|wire| &wire.acts);
        acts.any(|act| matches!(act, Act::Wake(cells) if cells.contains(&at)))
    };
    let mut monsters = level.monsters[scope.monsters..].iter();
    monsters.find(|monster| monster.dormant && !is_woken(monster.at)).map(|monster| monster.at)
}

fn openers_survive(level: &Level, circuit: &Circuit, groups: &[Group]) -> Result<(), Fault> {
    for (id, deed) in circuit.deeds.with_ids() {
        let keys = deed.means.lock().map_or(&[][..], |wire| level.wires[wire].trigger.keys());
        let goals = deed.means.taken().filter(|&item| level.is_needed(&level.items[item]));
        for key in keys.iter().copied().chain(goals).map(|key| &level.items[key]) {
            if key.choice.is_some() {
                return Err(FaultKind::KeyAmongPrizes.at(key.at));
            }
            if !level.content()[key.goods.kind].vital {
                return Err(FaultKind::OpenerAtRisk.at(key.at));
            }
        }
        let needs_its_tile = match deed.means {
            Means::Unlock { .. } => true,
            Means::Cue(cue) => cue.account().needs_its_tile,
            Means::Take(_) | Means::Burn { .. } | Means::Cross { .. } => false,
        };
        if needs_its_tile && circuit.may_open(id) && can_be_destroyed(level, circuit, groups, id) {
            return Err(FaultKind::OpenerAtRisk.at(deed.cells[0]));
        }
    }
    Ok(())
}

/// Whether every cell of a lever, plate or lock can burn, or be changed by some other deed.
fn can_be_destroyed(level: &Level, circuit: &Circuit, groups: &[Group], id: DeedId) -> bool {
    let cells = &circuit.deeds[id].cells;
    // A door that opens only itself has opened if it is destroyed.
    if circuit.outcomes_of(id).all(|outcome| outcome.opens == *cells) {
        return false;
    }
    // The search of a group follows all that its own wires do to its levers.
    let is_searched =
        || groups.iter().flat_map(Group::options).any(|it| it.what.own_deed() == Some(id));
    cells.iter().all(|&pos| {
        let burns = level.terrain.traits(pos).contains(Traits::FUEL | Traits::SOLID);
        let is_changed = circuit.outcomes_without(id).any(|outcome| outcome.changes(pos));
        burns || circuit.menaced.contains(&pos) || (is_changed && !is_searched())
    })
}

/// A cell that a player could be on, and that has no way out once every frail bridge has burned and
/// every potion has run out.
fn first_stranded(
    level: &Level,
    circuit: &Circuit,
    scope: Scope,
    reached: &Mask,
    outside: &Mask,
) -> Option<Pos> {
    let view = level.terrain.view(scope.window);
    let lost = view.having(Traits::FRAIL);
    let is_anyone_carried = circuit.outcomes.iter().any(|outcome| circuit.is_passing(outcome));
    if lost.is_empty() && !is_anyone_carried {
        return None;
    }
    let mut ground = rules::open_ground(view);
    for outcome in circuit.lasting_outcomes() {
        ground.extend(outcome.opens.iter().copied());
    }
    ground.extend(level.one_ways.iter().map(|way| way.at));
    ground.extend(circuit.outcomes.iter().flat_map(|outcome| outcome.fleeting.iter().copied()));
    let trodden = Flood::beyond(reached.clone(), &ground).into_reached();
    ground -= &lost;

    let pack = &level.content().pack;
    let mut ways_out = WaysOut::new(view, pack, &ground);
    ways_out.pits |= &(view.having(Traits::FALLS) & &lost);
    for outcome in circuit.lasting_outcomes() {
        ways_out.passable.extend(outcome.wades.iter().copied());
        ways_out.pits.extend(outcome.pits.iter().copied());
    }
    ((trodden & &ground) - &ways_out.escapable(pack, outside)).first()
}
