//! A pack may list the mechanics that its game has. Rows that need any other are left out.

use super::*;

impl Tables {
    /// Takes out of every draw the rows that need what the pack's game lacks.
    pub(super) fn leave_out_unsupported(&mut self) {
        if self.pack.mechanics.is_none() {
            return;
        }
        let lacks = |needs: Vec<Mechanic>| needs.into_iter().any(|need| !self.pack.supports(need));
        let mut machines: Vec<_> =
            self.machines.iter().map(|(_, row)| lacks(self.machine_needs(row))).collect();
        // A machine goes with the last of those that it could send for.
        while let Some((id, _)) = self.machines.iter().find(|(id, row)| {
            !machines[id.index()]
                && row.calls().any(|role| self.cast(role).all(|(other, _)| machines[other.index()]))
        }) {
            machines[id.index()] = true;
        }
        let scattered = |row: &Autogenerator| {
            let tiles = self.poured(row.spread).chain(row.tile);
            tiles.flat_map(|tile| self.tile_needs(tile)).collect()
        };
        let features: Vec<_> =
            self.autogenerators.iter().map(|(_, row)| lacks(scattered(row))).collect();
        let filled = |row: &Lake| {
            let tiles = row.wreath.iter().map(|wreath| wreath.tile).chain(row.bridge);
            tiles.chain([row.tile]).flat_map(|tile| self.tile_needs(tile)).collect()
        };
        let lakes: Vec<_> = self.lakes.iter().map(|(_, row)| lacks(filled(row))).collect();
        let [keys, searching, creatures, fire] =
            [Mechanic::Keys, Mechanic::Searching, Mechanic::Creatures, Mechanic::Fire]
                .map(|mechanic| self.pack.supports(mechanic));

        let depths = self.machines.rows_mut().map(|row| &mut row.depth).zip(machines);
        let depths =
            depths.chain(self.autogenerators.rows_mut().map(|row| &mut row.depth).zip(features));
        let depths = depths.chain(self.lakes.rows_mut().map(|row| &mut row.depth).zip(lakes));
        depths.filter(|&(_, is_out)| is_out).for_each(|(depths, _)| *depths = Depths::NONE);
        for profile in self.profiles.rows_mut() {
            profile.monsters.take_if(|_| !creatures);
            for doors in profile.doors.iter_mut().filter(|_| !searching) {
                doors.secret = None;
            }
            for scenario in profile.scenario.iter_mut().filter(|_| !keys) {
                scenario.keys = Amount::default();
            }
        }
        for tile in self.tiles.rows_mut().filter(|_| !fire) {
            tile.burns = None;
            tile.traits -= Traits::FUEL | Traits::FRAIL;
        }
    }

    fn tile_needs(&self, tile: Id<Tile>) -> Vec<Mechanic> {
        let tile = &self[tile];
        let own = [
            (Mechanic::Searching, tile.disguise.is_some()),
            (Mechanic::Traps, tile.traits.contains(Traits::TRAP) || !tile.on.is_empty()),
            (Mechanic::Falling, tile.traits.contains(Traits::FALLS)),
            (Mechanic::Fire, tile.traits.contains(Traits::SOLID | Traits::FUEL)),
            (Mechanic::Gas, tile.layer == Layer::Gas),
        ];
        held(own).chain(tile.on.values().flatten().flat_map(effect_needs)).collect()
    }

    fn machine_needs(&self, machine: &MachineKind) -> Vec<Mechanic> {
        let mut needs = Vec::new();
        for part in machine.parts.values() {
            let tool = part.item.map(|item| &self[item]).filter(|item| !item.vital);
            needs.extend(held([
                (Mechanic::Keys, part.opens_with.is_some()),
                (Mechanic::Choices, part.choose_one.is_some()),
                (Mechanic::Creatures, part.has_creatures()),
                (Mechanic::Potions, tool.is_some_and(|tool| !tool.applied.is_empty())),
                (Mechanic::Throwing, tool.is_some_and(|tool| tool.applied.is_empty())),
            ]));
            needs.extend(tool.iter().flat_map(|tool| &tool.thrown).flat_map(effect_needs));
            needs.extend(
                self.poured(part.spread).chain(part.tile).flat_map(|tile| self.tile_needs(tile)),
            );
        }
        for rule in machine.rules.values() {
            needs.push(match rule.when {
                When::Unlocked(_) => Mechanic::Keys,
                When::Bumped(_) | When::Pressed(_) | When::Entered(_) | When::All(_) => {
                    Mechanic::Switches
                }
                When::TakenFrom(_) | When::ReturnedTo(_) => Mechanic::Traps,
                When::Burned(_) => Mechanic::Fire,
                When::Found(_) => Mechanic::Searching,
                When::Weighed(_) => Mechanic::Creatures,
                When::After { .. } => Mechanic::Shifting,
            });
            for effect in &rule.then {
                needs.extend(effect_needs(effect));
                let (tile, is_slow) = match *effect {
                    Effect::Change { to, delay, pace, .. } => (to, delay.0 + pace.0 > 0),
                    Effect::Pour { spread, .. } => (self[spread].tile, true),
                    _ => continue,
                };
                let traits = self[tile].traits;
                needs.extend(self.tile_needs(tile));
                needs.extend(held([
                    (
                        Mechanic::Shifting,
                        is_slow || traits.intersects(Traits::HAZARD | Traits::DEEP),
                    ),
                    (Mechanic::Swimming, traits.contains(Traits::DEEP)),
                ]));
            }
        }
        needs
    }
}

fn held<const N: usize>(tests: [(Mechanic, bool); N]) -> impl Iterator<Item = Mechanic> {
    tests.into_iter().filter_map(|(mechanic, holds)| holds.then_some(mechanic))
}

fn effect_needs(effect: &Effect) -> Vec<Mechanic> {
    let own = match effect {
        Effect::Say(_) | Effect::Change { .. } | Effect::Pour { .. } => None,
        Effect::Ignite(_) | Effect::IgniteBeside(_) => Some(Mechanic::Fire),
        Effect::Gas { .. } => Some(Mechanic::Gas),
        Effect::Wake(_) | Effect::March(_) | Effect::Summon { .. } | Effect::Alarm(_) => {
            Some(Mechanic::Creatures)
        }
        _ => Some(Mechanic::Traps),
    };
    effect.inner().iter().flat_map(effect_needs).chain(own).collect()
}
