//! Giving a machine its wires and locks, now that its parts have cells.

use super::draft::Draft;
use super::rule_wires;
use crate::content::{Cue, Part, Place, Traits};
use crate::grid::Pos;
use crate::level::{Act, ItemId, Level, Lock, Trigger, Wire};
use crate::mapgen::{Build, change_at_once};
use crate::rng::Rng;

pub(super) fn wire(build: &mut Build, draft: &Draft, rng: &mut Rng) {
    let level = &mut build.level;
    for (nth, part) in draft.row.parts.values().enumerate() {
        let cells = draft.cells_of(Place::of_part(nth));
        if !cells.is_empty() {
            wire_keyhole(level, draft, part, cells);
            wire_cages(level, draft, part, cells);
            add_lock(level, draft, part, cells);
        }
    }
    rule_wires::wire(level, draft, rng);
}

/// The item that unlocks a part.
pub(super) fn key_of(draft: &Draft, part: &Part) -> Option<ItemId> {
    draft.items[part.opens_with?.part()?]
}

/// The wire of a part that `opens_with` a key.
fn wire_keyhole(level: &mut Level, draft: &Draft, part: &Part, cells: &[Pos]) {
    let Some(key) = key_of(draft, part) else { return };
    let open = part.tile.and_then(|tile| level.content()[tile].opens_to);
    let trigger = Trigger::Key { key, cells: cells.to_vec() };
    let acts = Vec::from_iter(open.map(|tile| change_at_once(tile, cells)));
    level.wires.push(Wire::new(Some(draft.id), trigger, acts));
}

/// The wires of a part where one may `choose_one`: a prize that is lifted cages the rest, until it is
/// put back.
fn wire_cages(level: &mut Level, draft: &Draft, part: &Part, cells: &[Pos]) {
    let Some((cage, stand)) = part.choose_one.zip(part.tile) else { return };
    let shut = Act::Cage { tile: cage, cells: cells.to_vec() };
    for (cue, act) in [(Cue::TakenFrom, shut), (Cue::ReturnedTo, change_at_once(stand, cells))] {
        let trigger = Trigger::On { cue, cells: cells.to_vec() };
        level.wires.push(Wire { repeats: true, ..Wire::new(Some(draft.id), trigger, vec![act]) });
    }
}

/// The lock of a part that `locks` another, or that bars the entrance.
fn add_lock(level: &mut Level, draft: &Draft, part: &Part, cells: &[Pos]) {
    let bars_entrance = part.at == Some(Place::ENTRANCE)
        && level.terrain.is(cells[0], Traits::SOLID)
        && !level.terrain.is(cells[0], Traits::SECRET);
    let behind = match part.locks.and_then(|place| draft.cells_of(place).first()) {
        Some(&guarded) => guarded,
        None if bars_entrance => draft.behind,
        None => return,
    };
    match level.locks.iter_mut().find(|lock| lock.behind == behind && lock.zone.is_none()) {
        Some(lock) => lock.cells.extend(cells),
        None => level.locks.push(Lock::new(cells.to_vec(), behind)),
    }
}
