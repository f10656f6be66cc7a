//! A drawing may shut a gate between the stairs. Someone who has fallen past the level meets that gate
//! from behind, so from there it opens at a push, as a plot's gates do.

use crate::content::Traits;
use crate::grid::{By, Flood, Pos};
use crate::level::{Act, Level, Lock, WireId};
use crate::rules;

/// Gives a far side to each gate that parts the stairs, of those that the wires from `first` on open.
pub(in crate::mapgen) fn add_pushes(level: &mut Level, first: usize) {
    let Some(down) = level.down else { return };
    let ground = rules::safe_ground(&level.terrain);
    let mut gates: Vec<_> =
        (first..level.wires.len()).flat_map(|wire| gates_of(level, WireId(wire))).collect();
    let mut below = Flood::new(ground.clone(), down.beside());
    while !below.reached().is_beside(level.up) {
        // A gate to a side room is no way up, and must not be opened from the way.
        let mut onward = &ground - below.reached();
        onward.extend(gates.iter().flat_map(|gate| gate.cells.iter().copied()));
        let onward = onward.flood_from(level.up.beside(), By::Sides);
        let is_next = |gate: &Gate| {
            gate.cells.iter().any(|&pos| below.reached().is_beside(pos) && onward.has(pos))
        };
        let Some(nth) = gates.iter().position(is_next) else { return };
        let gate = gates.swap_remove(nth);
        let sides = gate.cells.iter().flat_map(|pos| pos.beside());
        let far_side = sides.filter(|&pos| below.reached().has(pos)).collect();
        below.open(gate.cells.iter().copied());
        gate.give(level, far_side);
    }
}

/// Solid cells that one act of a wire makes into safe ground.
struct Gate {
    wire: WireId,
    act: Act,
    cells: Vec<Pos>,
}

fn gates_of(level: &Level, wire: WireId) -> impl Iterator<Item = Gate> + '_ {
    level.wires[wire].acts.iter().filter_map(move |act| {
        let opens = matches!(act, Act::Change { tile, .. } if !level.content()[*tile].blocks());
        let cells: Vec<_> =
            act.cells().filter(|&pos| level.terrain.is(pos, Traits::SOLID)).collect();
        (opens && !cells.is_empty()).then(|| Gate { wire, act: act.clone(), cells })
    })
}

impl Gate {
    fn give(self, level: &mut Level, far_side: Vec<Pos>) {
        // A push performs the last act of a lock's wire.
        level.wires[self.wire].acts.sort_by_key(|act| *act == self.act);
        let own = level.locks.iter().position(|lock| lock.cells.contains(&self.cells[0]));
        let nth = own.unwrap_or(level.locks.len());
        if own.is_none() {
            level.locks.push(Lock::without_promise(self.cells));
        }
        level.locks[nth].far_side = far_side;
        level.locks[nth].wire = Some(self.wire);
    }
}
