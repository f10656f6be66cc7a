//! What must hold whatever the player does: locks hold, openers survive, traps reach, machines keep
//! to their own cells, and nobody is left without a way out.

use super::{Circuit, Fault, FaultKind, Means, Scope};
use crate::content::{Cue, Mechanic, Traits};
use crate::grid::{By, Flood, Mask, Pos, Rect};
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
/// their far sides. `home` is all of the ground that joins the up stairs.
pub(crate) fn has_way_back<'a>(
    level: &Level,
    ground: &Mask,
    home: &Mask,
    locks: impl Iterator<Item = &'a Lock>,
) -> bool {
    let Some(down) = level.down.filter(|&down| !home.is_beside(down)) else { return true };
    let (mut shut, mut walked): (Vec<_>, _) =
        (locks.collect(), Flood::new(ground - home, down.beside()));
    let mut opened: Vec<Pos> = Vec::with_capacity(16);
    loop {
        let is_met = |lock: &&Lock| lock.far_side.iter().any(|&pos| walked.reached().has(pos));
        let Some(nth) = shut.iter().position(is_met) else { return false };
        let cells = &shut.swap_remove(nth).cells;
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
    has_way_back(level, &ground, home, level.locks.iter().chain(&switched))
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
                !only_opens && (burns || others.any(|outcome| outcome.changes(pos)))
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
    let lasting = || circuit.outcomes.iter().filter(|outcome| !circuit.is_passing(outcome));
    let mut opened = rules::passable(view);
    lasting()
        .for_each(|outcome| opened.extend(outcome.opens.iter().chain(&outcome.wades).copied()));
    let solid = view.having(Traits::SOLID);
    for lock in locks {
        // The openers of later zones lie behind this lock, so their gates are still shut.
        let later = locks.iter().filter(|other| !lock.holds_alone && other.zone > lock.zone);
        let shut = opened.like(later.chain([lock]).flat_map(|lock| lock.cells.iter().copied()));
        let gates = shut & &solid;
        let is_bypassed = (&opened - &gates).flood_from([lock.behind], By::Corners).meets(outside);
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
    let trodden = Flood::beyond(reached.clone(), &ground).into_reached();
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
    let saved = Flood::beyond(exits & &ways, &ways);
    FaultKind::Stranded.unless(((trodden & &ground) - saved.reached()).first())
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
            let (sources, reaches) = match act {
                Act::Gas { cells, volume, .. } => {
                    (cells, gas_reaches(level, scope, cells, *volume, &opener.cells))
                }
                Act::Ignite(cells) => {
                    let [mut may, _] =
                        rules::fire_reach(&level.terrain, &view.having(Traits::FUEL), cells);
                    may.extend(cells.iter().copied());
                    (cells, opener.cells.iter().any(|&pos| may.meets_rect(Rect::around(pos, 1))))
                }
                _ => continue,
            };
            FaultKind::TrapFallsShort
                .unless((!reaches).then(|| sources.first().copied().unwrap_or(opener.cells[0])))?;
        }
    }
    Ok(())
}

/// Whether some gas from `vents` gets to a cell that touches one of `targets`.
fn gas_reaches(level: &Level, scope: Scope, vents: &[Pos], volume: i32, targets: &[Pos]) -> bool {
    let steps = volume.isqrt() + 1;
    let near = Rect::bounding(vents.iter().copied()).map(|vents| vents.grown(steps));
    let Some(near) =
        near.map(|near| near.within(scope.window)).filter(|near| near.size().area() > 0)
    else {
        return false;
    };
    let air = level.terrain.view(near).lacking(Traits::SOLID | Traits::DOOR);
    let vents = air.like(vents.iter().copied()).widened();
    let touches = |gas: &Mask| targets.iter().any(|&pos| gas.meets_rect(Rect::around(pos, 1)));
    touches(&vents) || air.waves(&vents).take(steps as usize).any(|wave| touches(&wave))
}
