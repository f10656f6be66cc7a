//! Fire and gas, turn by turn. Both show in the gas layer, where flame drives gas out.

use super::Scene;
use crate::content::{Cue, Id, Layer, Property, Tile, Traits};
use crate::grid::Pos;
use crate::level::Terrain;
use crate::rules;
use std::collections::{BTreeMap, BTreeSet};

/// Gas is counted in hundredths of a cell's worth.
const CELL_OF_GAS: i32 = 100;
/// No cell holds more, so that a percentage of it can be taken.
const MOST_GAS: i32 = i32::MAX / 200;
/// How many times a turn gas evens out. With two, a cloud keeps up with someone walking.
const DRIFTS_PER_TURN: usize = 2;

/// For each cell with gas: which, and how much.
pub(super) type Clouds = BTreeMap<Pos, (Id<Tile>, i32)>;

impl Scene {
    pub(super) fn ignite(&mut self, pos: Pos) {
        let content = self.content().clone();
        let terrain = &self.floor.level.terrain;
        if !terrain.interior().contains(pos) || self.floor.fires.contains_key(&pos) {
            return;
        }
        let cell = *terrain.cell(pos);
        let fuel = rules::fuel(&content, &cell);
        if fuel.is_none() && self.is_solid(pos) {
            return;
        }
        let Some(flame) = fuel.and_then(|fuel| fuel.flame).or(content.pack.flame) else { return };
        let turns = match fuel {
            Some(fuel) => fuel.turns.roll(self.depth(), &mut self.rng),
            None => content.pack.flash_turns.0,
        };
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
        self.spread_fire();
        let content = self.content().clone();
        for turns in self.floor.fires.values_mut() {
            *turns -= 1;
        }
        let spent: Vec<_> = self.floor.fires.extract_if(.., |_, turns| *turns <= 0).collect();
        for (pos, _) in spent {
            let cell = self.floor.level.terrain.cell(pos).without(&content, Layer::Gas);
            self.floor.set(pos, rules::burnt(&content, cell));
            if let Some(smoke) = content.pack.smoke
                && cell.traits().contains(Traits::FUEL)
            {
                mix(&mut self.floor.gas, pos, smoke, CELL_OF_GAS);
            }
        }
    }

    fn spread_fire(&mut self) {
        let content = self.content().clone();
        let mut sparks: Vec<_> = self.floor.fires.keys().flat_map(|pos| pos.beside()).collect();
        let is_hot = |&pos: &Pos| self.floor.level.terrain.has_property(pos, Property::Hot);
        sparks.extend(self.floor.gas.keys().copied().filter(is_hot));
        while let Some(pos) = sparks.pop() {
            let fuel = rules::fuel(&content, self.floor.level.terrain.cell(pos));
            let catches = !self.floor.fires.contains_key(&pos)
                && fuel.is_some_and(|fuel| self.rng.chance(fuel.chance.0));
            if !catches {
                continue;
            }
            // Gas goes up all at once.
            let has_burning_gas = |pos: &Pos| {
                self.floor.gas.get(pos).is_some_and(|&(gas, _)| content[gas].burns.is_some())
            };
            if has_burning_gas(&pos) {
                sparks.extend(pos.beside().into_iter().filter(has_burning_gas));
            }
            self.ignite(pos);
            // It starts to burn down next turn, once it has had its chance to spread.
            self.floor.fires.entry(pos).and_modify(|turns| *turns += 1);
        }
    }

    /// Lets gas out at a cell; from a wall, into the cells beside it.
    pub(super) fn vent(&mut self, pos: Pos, gas: Id<Tile>, volume: i32) {
        let mut outlets = if self.is_solid(pos) { pos.beside().to_vec() } else { vec![pos] };
        outlets.retain(|&pos| !self.is_solid(pos));
        if let Some(thickest) = self.content().pack.thickest_gas {
            let room = volume * CELL_OF_GAS / thickest.0;
            widen(&mut outlets, room as usize, &self.floor.level.terrain);
        }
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
        let content = self.content().clone();
        let terrain = &self.floor.level.terrain;
        let before = std::mem::take(&mut self.floor.gas);
        let mut after = before.clone();
        for _ in 0..DRIFTS_PER_TURN {
            after = evened_out(&after, terrain);
        }
        after.retain(|&pos, (gas, volume)| {
            *volume = *volume * (100 - content[*gas].fades.0) / 100 - 1;
            *volume > 0 && !terrain.is(pos, Traits::SOLID)
        });
        for &pos in before.keys().chain(after.keys()) {
            if self.floor.fires.contains_key(&pos) {
                continue;
            }
            let mut cell = self.floor.level.terrain.cell(pos).without(&content, Layer::Gas);
            if let Some(&(gas, volume)) = after.get(&pos)
                && volume >= content.pack.least_gas.0
            {
                cell = cell.with(&content, gas);
            }
            self.floor.set(pos, cell);
        }
        self.floor.gas = after;
    }
}

/// Adds the nearest cells that gas can get to, until there are `count`.
fn widen(cells: &mut Vec<Pos>, count: usize, terrain: &Terrain) {
    let mut met = BTreeSet::from_iter(cells.iter().copied());
    let mut nth = 0;
    while nth < cells.len() && cells.len() < count {
        let sides = cells[nth].beside().into_iter();
        cells.extend(sides.filter(|&side| !holds_gas_back(terrain, side) && met.insert(side)));
        nth += 1;
    }
}

fn holds_gas_back(terrain: &Terrain, pos: Pos) -> bool {
    terrain.is(pos, Traits::SOLID | Traits::DOOR)
}

/// Each cell keeps a fifth of its gas, and passes a fifth to each side that is open.
fn evened_out(clouds: &Clouds, terrain: &Terrain) -> Clouds {
    let mut evened = Clouds::new();
    for (&pos, &(gas, volume)) in clouds {
        for side in pos.beside() {
            let is_shut = holds_gas_back(terrain, side);
            mix(&mut evened, if is_shut { pos } else { side }, gas, volume / 5);
        }
        mix(&mut evened, pos, gas, volume / 5);
    }
    evened.retain(|_, (_, volume)| *volume > 0);
    evened
}

/// Adds gas to a cell. Of two kinds, the thicker takes over.
fn mix(clouds: &mut Clouds, pos: Pos, gas: Id<Tile>, volume: i32) {
    let (kind, held) = clouds.entry(pos).or_insert((gas, 0));
    if volume > *held {
        *kind = gas;
    }
    *held = (*held + volume).min(MOST_GAS);
}
