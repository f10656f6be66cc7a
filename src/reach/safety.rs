//! What must hold whatever the player does: locks hold, openers survive, traps reach, machines keep
//! to their own cells, and nobody is left without a way out.

use super::{Circuit, Fault, FaultKind, Means, Scope};
use crate::content::{Cue, Mechanic, Traits};
use crate::grid::{Mask, Pos};
use crate::level::{Act, Level, Lock};
use crate::rules;

/// `reached` is all that a thorough player walks, and `outside` where they began.
pub(super) fn check(
    level: &Level,
    circuit: &Circuit,
    scope: Scope,
    reached: &Mask,
    outside: &Mask,
) -> Result<(), Fault> {
    let falls =
        level.down.is_none().then(|| level.terrain.view(scope.window).having(Traits::FALLS));
    FaultKind::NothingBelow.unless(falls.and_then(|falls| falls.first()))?;
    machines_keep_to_their_own(level, scope)?;
    openers_survive(level, circuit)?;
    locks_hold(level, circuit, scope, outside)?;
    nobody_is_stranded(level, circuit, scope, reached, outside)
}

/// Whether someone at the down stairs gets to the up stairs over `ground`, pushing gates open from
/// their far sides.
pub(crate) fn has_way_back<'a>(
    level: &Level,
    mut ground: Mask,
    locks: impl Iterator<Item = &'a Lock>,
) -> bool {
    let Some(down) = level.down else { return true };
    let (mut shut, mut reached): (Vec<_>, _) =
        (locks.collect(), ground.flood_from(down.beside(), false));
    while !reached.is_beside(level.up) {
        let Some(nth) =
            shut.iter().position(|lock| lock.far_side.iter().any(|&pos| reached.has(pos)))
        else {
            return false;
        };
        let cells = &shut.swap_remove(nth).cells;
        ground.extend(cells.iter().copied());
        reached |= &(&ground - &reached)
            .flood_from(cells.iter().copied().filter(|&pos| reached.is_beside(pos)), false);
    }
    true
}

/// As [`has_way_back`], for a finished level.
pub(super) fn opens_from_below(level: &Level, circuit: &Circuit) -> bool {
    if level.wires.iter().all(|wire| wire.machine.is_some()) {
        return true;
    }
    // A gate whose switch is set beside it opens from wherever that can be worked.
    let switched =
        circuit.openers.iter().enumerate().filter(|(_, opener)| {
            opener.machine.is_none() && opener.means == Means::Cue(Cue::Bumped)
        });
    let switched = switched.flat_map(|(id, opener)| {
        let far_side: Vec<_> = opener.cells.iter().flat_map(|pos| pos.beside()).collect();
        let alone = circuit.outcomes_of(id).filter(|outcome| outcome.needs.len() == 1);
        alone.map(move |outcome| Lock {
            far_side: far_side.clone(),
            ..Lock::new(outcome.opens.clone(), Pos::ZERO)
        })
    });
    let (switched, mut ground): (Vec<_>, _) =
        (switched.collect(), rules::safe_ground(&level.terrain));
    circuit.blocks().for_each(|pos| ground.remove(pos));
    has_way_back(level, ground, level.locks.iter().chain(&switched))
}

fn machines_keep_to_their_own(level: &Level, scope: Scope) -> Result<(), Fault> {
    let is_foreign = |machine: Option<usize>, pos: Pos| {
        machine.is_some_and(|id| !level.machines[id].cells.has(pos))
    };
    let wires = &level.wires[scope.wires..];
    for wire in wires {
        FaultKind::Trespass.unless(wire.cells().find(|&pos| is_foreign(wire.machine, pos)))?;
    }
    let monsters = &level.monsters[scope.monsters..];
    let items = level.items[scope.items..].iter().map(|item| (item.machine, item.at));
    let mut things = items.chain(monsters.iter().map(|monster| (monster.machine, monster.at)));
    FaultKind::Trespass
        .unless(things.find(|&(machine, at)| is_foreign(machine, at)).map(|(_, at)| at))?;

    let mut owned = Mask::over(scope.window);
    for machine in &level.machines[scope.machines..] {
        let own = owned.window(machine.cells.rect());
        FaultKind::Trespass.unless((own & &machine.cells).first())?;
        owned.absorb(&machine.cells);
    }

    let wakes = |at| {
        wires
            .iter()
            .flat_map(|wire| &wire.acts)
            .any(|act| matches!(act, Act::Wake(cells) if cells.contains(&at)))
    };
    let mut dormant = monsters.iter().filter(|monster| monster.dormant).map(|monster| monster.at);
    FaultKind::NeverWoken.unless(dormant.find(|&at| !wakes(at)))
}

fn openers_survive(level: &Level, circuit: &Circuit) -> Result<(), Fault> {
    for (id, opener) in circuit.openers.iter().enumerate() {
        if let Means::Unlock { key } = opener.means
            && let Means::Take(key) = circuit.openers[key].means
        {
            let key = &level.items[key];
            FaultKind::KeyAmongPrizes.unless(key.choice.map(|_| key.at))?;
            FaultKind::OpenerAtRisk
                .unless((!level.content()[key.goods.kind].vital).then_some(key.at))?;
        }
        let is_fixed = matches!(
            opener.means,
            Means::Unlock { .. } | Means::Cue(Cue::Bumped | Cue::Found | Cue::Pressed)
        );
        if is_fixed && circuit.outcomes_of(id).any(|outcome| !outcome.opens.is_empty()) {
            // One of several cells is enough, and a lock that burns has opened.
            let is_at_risk = |&pos: &Pos| {
                let mut others =
                    circuit.outcomes.iter().filter(|outcome| !outcome.needs.contains(&id));
                let burns =
                    level.terrain.is(pos, Traits::FUEL) && level.terrain.is(pos, Traits::SOLID);
                let only_opens =
                    circuit.outcomes_of(id).all(|outcome| outcome.opens == opener.cells);
                !only_opens
                    && (burns
                        || others
                            .any(|outcome| Circuit::changed_cells(outcome).any(|cell| cell == pos)))
            };
            FaultKind::OpenerAtRisk
                .unless(opener.cells.iter().all(is_at_risk).then(|| opener.cells[0]))?;
        }
    }
    Ok(())
}

/// With every other gate open, no walking or swimming gets from behind a lock to the outside, even
/// between two walls that meet at a corner.
fn locks_hold(level: &Level, circuit: &Circuit, scope: Scope, outside: &Mask) -> Result<(), Fault> {
    let Some(locks) = level.locks.get(scope.locks..).filter(|locks| !locks.is_empty()) else {
        return Ok(());
    };
    let view = level.terrain.view(scope.window);
    let passable = view.lacking(Traits::BARRIER) | &view.having(Traits::SECRET);
    let lasting = || circuit.outcomes.iter().filter(|outcome| !circuit.is_passing(outcome));
    let mut opened = passable;
    lasting()
        .for_each(|outcome| opened.extend(outcome.opens.iter().chain(&outcome.wades).copied()));
    for lock in locks {
        // The openers of later zones lie behind this lock, so their gates are still shut.
        let later = locks.iter().filter(|other| !lock.holds_alone && other.zone > lock.zone);
        let shut = opened.like(later.chain([lock]).flat_map(|lock| lock.cells.iter().copied()));
        let gates = shut & &view.having(Traits::SOLID);
        let is_bypassed = (&opened - &gates).flood_from([lock.behind], true).meets(outside);
        FaultKind::LockBypassed.unless(is_bypassed.then_some(lock.behind))?;
    }
    Ok(())
}

/// Once all is blocked and every frail bridge has burned, each cell that a player could be on still
/// leads outside, or to a pit to jump down.
fn nobody_is_stranded(
    level: &Level,
    circuit: &Circuit,
    scope: Scope,
    reached: &Mask,
    outside: &Mask,
) -> Result<(), Fault> {
    let view = level.terrain.view(scope.window);
    let mut lost = view.having(Traits::FRAIL);
    lost.extend(circuit.blocks());
    let (passing, lasting): (Vec<_>, Vec<_>) =
        circuit.outcomes.iter().partition(|outcome| circuit.is_passing(outcome));
    if lost.is_empty() && passing.is_empty() {
        return Ok(());
    }
    let mut ground = rules::open_ground(view);
    lasting.iter().for_each(|outcome| ground.extend(outcome.opens.iter().copied()));
    let trodden = ground.flood_from((reached.widened() & &lost).cells(), false) | reached;
    ground -= &lost;

    let hazards = view.having(Traits::HAZARD);
    let supports = |mechanic| level.content().pack.supports(mechanic);
    let swum = if supports(Mechanic::Swimming) { Traits::DEEP } else { Traits::empty() };
    let mut ways = (view.having(swum | Traits::TRAP) - &hazards) | &ground;
    let mut pits = view.having(Traits::FALLS) & &(hazards | &lost);
    for outcome in lasting {
        ways.extend(outcome.wades.iter().copied());
        pits.extend(outcome.pits.iter().copied());
    }
    let exits =
        if supports(Mechanic::Falling) { pits.widened() | outside } else { outside.clone() };
    let saved = &ways & &exits;
    let saved = (&ways - &saved).flood_from((saved.widened() - &saved).cells(), false) | &saved;
    FaultKind::Stranded.unless((trodden & &ground).filter(|pos| !saved.has(pos)).first())
}

/// Gas and fire that are let loose on a player can get to the cell where that player set them off.
/// `timing` gives the outcome of each wire.
pub(super) fn traps_reach(
    level: &Level,
    scope: Scope,
    circuit: &Circuit,
    timing: &[(usize, u32)],
) -> Result<(), Fault> {
    let view = level.terrain.view(scope.window);
    for (wire, &(outcome, _)) in level.wires[scope.wires..].iter().zip(timing) {
        let outcome = &circuit.outcomes[outcome];
        let opener = &circuit.openers[outcome.needs[0]];
        let is_trap =
            matches!(opener.means, Means::Take(_) | Means::Cue(Cue::Entered | Cue::Pressed))
                && outcome.opens.is_empty();
        for act in wire.acts.iter().filter(|_| is_trap) {
            let (sources, reach) = match act {
                Act::Gas { cells, volume, .. } => {
                    let air = view.lacking(Traits::SOLID | Traits::DOOR);
                    let vents = air.like(cells.iter().copied()).widened();
                    let waves = air.waves(&vents).take(volume.isqrt() as usize + 1);
                    (cells, waves.fold(vents, |all, wave| all | &wave))
                }
                Act::Ignite(cells) => {
                    let [mut may, _] =
                        rules::fire_reach(&level.terrain, &view.having(Traits::FUEL), cells);
                    may.extend(cells.iter().copied());
                    (cells, may)
                }
                _ => continue,
            };
            let reach = reach.with_rim();
            let misses = !opener.cells.iter().any(|&pos| reach.has(pos));
            FaultKind::TrapFallsShort
                .unless(misses.then(|| sources.first().copied().unwrap_or(opener.cells[0])))?;
        }
    }
    Ok(())
}
