//! Fire and gas, turn by turn. Both show in the gas layer, where flame drives gas out.

use super::Scene;
use crate::content::{Cue, Id, Layer, Property, Tile, Traits};
use crate::grid::Pos;
use crate::rules;
use std::collections::BTreeMap;

/// Gas is counted in parts of a cell's worth.
const CELL_OF_GAS: i32 = 100;
/// Less gas than this neither shows nor harms.
const WISP: i32 = 12;
/// How long a flame lasts with nothing to burn.
const FLASH: i32 = 2;

impl Scene {
    pub(super) fn ignite(&mut self, pos: Pos) {
        let (content, terrain) = (self.content().clone(), &self.floor.level.terrain);
        let Some(cell) = terrain.interior().contains(pos).then(|| *terrain.cell(pos)) else {
            return;
        };
        let fuel = rules::fuel(&content, &cell);
        let flame = fuel.and_then(|fuel| fuel.flame).or(content.pack.flame);
        let Some(flame) = flame.filter(|_| {
            !self.floor.fires.contains_key(&pos) && (fuel.is_some() || !self.is_solid(pos))
        }) else {
            return;
        };
        let turns =
            fuel.map_or(FLASH, |fuel| fuel.turns.roll(self.floor.level.depth, &mut self.rng));
        self.floor.fires.insert(pos, turns);
        self.floor.gas.remove(&pos);
        if fuel.is_some() {
            self.cue(Cue::Burned, pos, None);
        }
        self.floor.set(pos, cell.with(&content, flame));
    }

    /// Each fire tries the cells beside it, and burns down.
    pub(super) fn burn(&mut self) {
        if self.floor.fires.is_empty() && self.floor.gas.is_empty() {
            return;
        }
        let content = self.content().clone();
        let mut sparks: Vec<_> = self.floor.fires.keys().flat_map(|pos| pos.beside()).collect();
        let is_hot = |&pos: &Pos| self.floor.level.terrain.has_property(pos, Property::Hot);
        sparks.extend(self.floor.gas.keys().copied().filter(is_hot));
        // Gas goes up all at once.
        while let Some(pos) = sparks.pop() {
            let cell = *self.floor.level.terrain.cell(pos);
            if !self.floor.fires.contains_key(&pos)
                && rules::fuel(&content, &cell).is_some_and(|fuel| self.rng.chance(fuel.chance.0))
            {
                let is_gas = |pos: &Pos| {
                    self.floor.gas.get(pos).is_some_and(|&(gas, _)| content[gas].burns.is_some())
                };
                if is_gas(&pos) {
                    sparks.extend(pos.beside().into_iter().filter(is_gas));
                }
                self.ignite(pos);
                // It starts to burn down next turn, once it has had its chance to spread.
                self.floor.fires.entry(pos).and_modify(|turns| *turns += 1);
            }
        }
        self.floor.fires.values_mut().for_each(|turns| *turns -= 1);
        let spent: Vec<_> = self.floor.fires.extract_if(.., |_, turns| *turns <= 0).collect();
        for (pos, _) in spent {
            let cell = self.floor.level.terrain.cell(pos).without(&content, Layer::Gas);
            self.floor.set(pos, rules::burnt(&content, cell));
        }
    }

    /// Lets gas out at a cell; from a wall, into the cells beside it.
    pub(super) fn vent(&mut self, pos: Pos, gas: Id<Tile>, volume: i32) {
        let outlets = if self.is_solid(pos) { pos.beside().to_vec() } else { vec![pos] };
        let outlets: Vec<_> = outlets.into_iter().filter(|&pos| !self.is_solid(pos)).collect();
        for &pos in &outlets {
            mix(&mut self.floor.gas, pos, gas, volume * CELL_OF_GAS / outlets.len() as i32);
        }
        self.drift();
    }

    /// Gas evens out among open cells, and thins away. Doors hold it back.
    pub(super) fn drift(&mut self) {
        if self.floor.gas.is_empty() {
            return;
        }
        let (content, before) = (self.content().clone(), std::mem::take(&mut self.floor.gas));
        let terrain = &self.floor.level.terrain;
        let mut after = before.clone();
        // Two half steps a turn, so that a cloud keeps up with someone walking.
        for _ in 0..2 {
            for (pos, (gas, volume)) in std::mem::take(&mut after) {
                let open = pos
                    .beside()
                    .map(|to| if terrain.is(to, Traits::SOLID | Traits::DOOR) { pos } else { to });
                open.into_iter().chain([pos]).for_each(|to| mix(&mut after, to, gas, volume / 5));
            }
            after.retain(|_, (_, volume)| *volume > 0);
        }
        after
            .values_mut()
            .for_each(|(gas, volume)| *volume = *volume * (100 - content[*gas].fades.0) / 100 - 1);
        after.retain(|&pos, (_, volume)| *volume > 0 && !terrain.is(pos, Traits::SOLID));
        for &pos in before.keys().chain(after.keys()) {
            if !self.floor.fires.contains_key(&pos) {
                let clear = self.floor.level.terrain.cell(pos).without(&content, Layer::Gas);
                let shown = after.get(&pos).filter(|(_, volume)| *volume >= WISP);
                self.floor.set(pos, shown.map_or(clear, |&(gas, _)| clear.with(&content, gas)));
            }
        }
        self.floor.gas = after;
    }
}

/// Adds gas to a cell. Of two kinds, the thicker takes over.
fn mix(cells: &mut BTreeMap<Pos, (Id<Tile>, i32)>, pos: Pos, gas: Id<Tile>, volume: i32) {
    let (kind, held) = cells.entry(pos).or_insert((gas, 0));
    if volume > *held {
        *kind = gas;
    }
    *held = (*held + volume).min(i32::MAX / 200);
}
