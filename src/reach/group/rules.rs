//! A group's rules: its wires, and the deeds that change cells with no wire.

use super::{Bits, Unit};
use crate::content::Cue;
use crate::level::{Act, Level, Trigger, WireId};
use crate::reach::outcome::{CellChange, ChangeKind, add_changes};
use crate::reach::{Circuit, DeedId, Fault, FaultKind, Means};

/// Something that fires in a group.
pub(super) struct Rule {
    pub source: Source,
    /// What it does to cells, in turns after it fires.
    pub changes: Vec<CellChange>,
    /// The rules that wait on it.
    pub followers: Bits,
    /// The rules that its fire is sure to set off.
    pub lights: Bits,
    /// The patches that it changes.
    pub patches: Bits,
}

/// What a rule stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Wire(WireId),
    /// A tool is thrown at some fuel.
    Burn(DeedId),
    /// The gate of the lock at this place in the level's list is pushed open from its far side.
    Push(usize),
}

/// The rules of a unit. Its wires come first, in their order.
pub(super) fn of(level: &Level, circuit: &Circuit, unit: &Unit) -> Result<Vec<Rule>, Fault> {
    let rule = |source, acts: &[Act]| {
        let mut changes = Vec::new();
        for act in acts {
            add_changes(&mut changes, level, unit.window, act, 0);
        }
        Rule { source, changes, followers: Bits::NONE, lights: Bits::NONE, patches: Bits::NONE }
    };
    let mut rules: Vec<_> =
        unit.wires.iter().map(|&id| rule(Source::Wire(id), &level.wires[id].acts)).collect();
    for &id in &unit.deeds {
        let deed = &circuit.deeds[id];
        if let Means::Burn { .. } = deed.means {
            rules.push(rule(Source::Burn(id), &[Act::Ignite(vec![deed.cells[0]])]));
        }
    }
    for (nth, lock) in unit.locks.iter().map(|&nth| (nth, &level.locks[nth])) {
        let opening = lock.wire.and_then(|wire| level.wires[wire].acts.last());
        rules.extend(opening.map(|act| rule(Source::Push(nth), std::slice::from_ref(act))));
    }
    if rules.len() > Bits::MOST {
        return Err(FaultKind::TooIntricate.at(unit.at));
    }
    link(level, unit, &mut rules)?;
    Ok(rules)
}

/// Notes which rules each one sets off.
fn link(level: &Level, unit: &Unit, rules: &mut [Rule]) -> Result<(), Fault> {
    for (nth, &id) in unit.wires.iter().enumerate() {
        let wire = &level.wires[id];
        let foreign = FaultKind::Trespass.at(unit.at);
        if wire.logic.wires().any(|other| unit.rule_of(other).is_none()) {
            return Err(foreign);
        }
        for &cause in wire.trigger.causes() {
            rules[unit.rule_of(cause).ok_or(foreign)?].followers.insert(nth);
        }
        if let Trigger::On { cue: Cue::Burned, cells } = &wire.trigger {
            let burns =
                |change: &CellChange| change.kind == ChangeKind::Burn && cells.contains(&change.at);
            for rule in rules.iter_mut().filter(|rule| rule.source != Source::Wire(id)) {
                if rule.changes.iter().any(burns) {
                    rule.lights.insert(nth);
                }
            }
            if wire.repeats && lights_a_fire(level, id) {
                // Two such wires could set each other off without end.
                return Err(FaultKind::TooIntricate.at(unit.at));
            }
        }
    }
    Ok(())
}

/// Whether a wire, or one that fires because of it, sets anything alight.
fn lights_a_fire(level: &Level, id: WireId) -> bool {
    let driven = crate::rules::consequences(level, id).into_iter();
    driven.flat_map(|later| &level.wires[later.wire].acts).any(|act| matches!(act, Act::Ignite(_)))
}

/// The rules whose firing is part of the state, since it is asked after.
pub(super) fn remembered(level: &Level, unit: &Unit) -> Bits {
    let mut remembered = Bits::NONE;
    for (nth, &id) in unit.wires.iter().enumerate() {
        let wire = &level.wires[id];
        if !wire.repeats {
            remembered.insert(nth);
        }
        let all = if let Trigger::All { wires } = &wire.trigger { &wires[..] } else { &[] };
        let asked = wire.logic.if_fired.iter().chain(&wire.logic.unless).chain(all);
        remembered |= asked.filter_map(|&other| unit.rule_of(other)).collect();
    }
    remembered
}

/// The rules that bear on where one can walk, or on another rule that does. The rest, such as a
/// trap that only says something, are left out of the search.
pub(super) fn that_matter(level: &Level, unit: &Unit, rules: &[Rule]) -> Bits {
    let mut matter = Bits::of(rules, |rule| !rule.patches.is_empty());
    for (nth, &id) in unit.wires.iter().enumerate() {
        let wire = &level.wires[id];
        if !wire.logic.is_empty() || !wire.trigger.keys().is_empty() {
            matter.insert(nth);
        }
        matter |= wire.logic.wires().filter_map(|other| unit.rule_of(other)).collect();
    }
    loop {
        let leading = Bits::of(rules, |rule| (rule.followers | rule.lights).meets(matter));
        if matter.holds(leading) {
            return matter;
        }
        matter |= leading;
    }
}

impl Rule {
    /// The turns of its first and last changes.
    pub fn span(&self) -> [u32; 2] {
        let turns = || self.changes.iter().map(|change| change.turn);
        [turns().min().unwrap_or(0), turns().max().unwrap_or(0)]
    }
}
