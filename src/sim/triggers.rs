//! Where a level's wires are set off, and which cells they make perilous.

use crate::grid::{Mask, Pos, Rect};
use crate::level::{Level, Trigger, WireId, WithIds};
use crate::rules;
use std::collections::BTreeMap;

/// What is worked out once from the wires of a level.
pub(super) struct TriggerIndex {
    /// The cells that have any. Most have none, and this says so at once.
    pub cells: Mask,
    pub wires: BTreeMap<Pos, Vec<WireId>>,
    /// The wires that go by the clock, which nobody sets off.
    pub clockwork: Vec<WireId>,
    /// The wires that make traps of some cells, for as long as they can fire.
    pub menaces: Vec<(WireId, Mask)>,
    /// The cells that the clock may have opened or shut.
    pub shifting: Mask,
    /// Those, and all that any wire may menace.
    pub suspect: Mask,
    /// The wires underfoot that may take a way away, or bear on others.
    pub momentous: Vec<WireId>,
}

impl TriggerIndex {
    pub fn new(level: &Level) -> TriggerIndex {
        let mut wires = BTreeMap::<Pos, Vec<WireId>>::new();
        let mut clockwork = Vec::new();
        let mut menaces = Vec::new();
        let mut shifting = Mask::new(level.size());
        let mut momentous = Vec::new();
        for (id, wire) in level.wires.with_ids() {
            let menaced = rules::menace(level, id);
            if let Some(bounds) = Rect::bounding(menaced.iter().copied()) {
                menaces.push((id, Mask::over(bounds).like(menaced)));
            }
            if wire.trigger.is_underfoot() && rules::is_momentous(level, id) {
                momentous.push(id);
            }
            if let Trigger::Every { .. } = wire.trigger {
                clockwork.push(id);
                shifting.extend(rules::shifting_cells(level, id));
                continue;
            }
            for &pos in wire.trigger.cells() {
                let here = wires.entry(pos).or_default();
                if here.last() != Some(&id) {
                    here.push(id);
                }
            }
        }
        let mut suspect = shifting.clone();
        for (_, cells) in &menaces {
            suspect.absorb(cells);
        }
        let cells = Mask::of(level.size(), wires.keys().copied());
        TriggerIndex { cells, wires, clockwork, menaces, shifting, suspect, momentous }
    }
}
