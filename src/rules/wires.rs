//! When a wire fires.

use crate::level::{Trigger, WireId};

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
        Trigger::On { .. } | Trigger::Key { .. } => return None,
    };
    let mut last = 0;
    for &cause in trigger.causes() {
        last = last.max(fired_on(cause)?);
    }
    Some(last.saturating_add(wait))
}
