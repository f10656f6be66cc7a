//! When a wire fires, and what follows from it.

use crate::content::Cue;
use crate::level::{Act, Level, Trigger, Wire, WireId};

/// Whether a wire fires if its trigger comes now.
pub(crate) fn can_fire(wire: &Wire, id: WireId, has_fired: impl Fn(WireId) -> bool) -> bool {
    (wire.repeats || !has_fired(id))
        && wire.logic.if_fired.iter().all(|&other| has_fired(other))
        && !wire.logic.unless.iter().any(|&other| has_fired(other))
}

/// Whether a wire answers only to the player in person. A lever that works both ways must not be
/// worked by a dart from beyond its own gate, nor a puzzle's plate by a passing rat.
pub(crate) fn takes_a_hand(level: &Level, id: WireId) -> bool {
    let can_be_remote = matches!(level.wires[id].trigger.cue(), Some(Cue::Bumped | Cue::Pressed));
    can_be_remote
        && consequences(level, id).iter().any(|later| has_part_in_logic(level, later.wire))
}

/// Whether a wire has logic, or is named in another's.
pub(crate) fn has_part_in_logic(level: &Level, id: WireId) -> bool {
    let machine = level.wires[id].machine;
    let is_near = |wire: &&Wire| machine.is_none() || wire.machine == machine;
    let (before, after) = level.wires.split_at(id.0);
    let mut others =
        before.iter().rev().take_while(is_near).chain(after.iter().take_while(is_near));
    !level.wires[id].logic.is_empty() || others.any(|wire| wire.logic.wires().any(|it| it == id))
}

/// The turn on which a wire fires because of the wires that it waits on: its own wait, after the
/// last of them. `fired_on` gives the turn of each. None until all have fired, and for a wire that
/// waits on no other.
pub(crate) fn firing_turn(
    trigger: &Trigger,
    fired_on: impl Fn(WireId) -> Option<u32>,
) -> Option<u32> {
    let wait = match *trigger {
        Trigger::After { turns, .. } => turns,
        Trigger::All { .. } => 0,
        Trigger::On { .. } | Trigger::Key { .. } | Trigger::Use { .. } | Trigger::Every { .. } => {
            return None;
        }
    };
    let mut last = 0;
    for &cause in trigger.causes() {
        last = last.max(fired_on(cause)?);
    }
    Some(last.saturating_add(wait))
}

/// A wire that may fire because of another, and at most how many turns after it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Consequence {
    pub wire: WireId,
    pub turn: u32,
}

/// A wire, and all that may fire because of it. A machine's wires lie together in the list.
pub(crate) fn consequences(level: &Level, first: WireId) -> Vec<Consequence> {
    let machine = level.wires[first].machine;
    let mut found = vec![Consequence { wire: first, turn: 0 }];
    for (nth, wire) in level.wires.iter().enumerate().skip(first.0 + 1) {
        if machine.is_some() && wire.machine != machine {
            break;
        }
        let turn_of = |cause: WireId| {
            let place = found.binary_search_by_key(&cause, |it| it.wire).ok()?;
            Some(found[place].turn)
        };
        if wire.trigger.causes().iter().any(|&cause| turn_of(cause).is_some())
            && let Some(turn) = firing_turn(&wire.trigger, |cause| turn_of(cause).or(Some(0)))
        {
            found.push(Consequence { wire: WireId(nth), turn });
        }
    }
    found
}

/// For how many turns after a wire fires its trigger is deaf: until it has laid its last tile, and
/// its last wire with a part in any logic is due. So the proof never meets two runs of one timer.
pub(crate) fn busy_turns(level: &Level, id: WireId) -> u32 {
    let mut busy = 0;
    for Consequence { wire, turn } in consequences(level, id) {
        if turn > busy && has_part_in_logic(level, wire) {
            busy = turn;
        }
        for act in &level.wires[wire].acts {
            if let Act::Change { cells, .. } = act {
                let last = cells.iter().map(|&(_, delay)| delay).max().unwrap_or(0);
                busy = busy.max(turn.saturating_add(last));
            }
        }
    }
    busy
}
