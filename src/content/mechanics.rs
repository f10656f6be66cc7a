//! A pack may list the mechanics that its game has. Rows that need any other are left out.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use super::*;
use std::collections::BTreeSet;

impl Tables {
    /// Takes out of every draw the rows that need what the pack's game lacks.
    pub(super) fn leave_out_unsupported(&mut self) {
        if self.pack.mechanics.is_none() {
            return;
        }
        for id in self.unsupported_machines() {
            self.machines.row_mut(id).depth = Depths::NONE;
        }
        for id in self.unsupported(&self.autogenerators, Tables::autogenerator_needs) {
            self.autogenerators.row_mut(id).depth = Depths::NONE;
        }
        for id in self.unsupported(&self.furnishings, Tables::furnishing_needs) {
            self.furnishings.row_mut(id).depth = Depths::NONE;
        }
        for id in self.unsupported(&self.lakes, Tables::lake_needs) {
            self.lakes.row_mut(id).depth = Depths::NONE;
        }
        for id in self.unsupported(&self.plots, Tables::plot_needs) {
            self.plots.row_mut(id).depth = Depths::NONE;
        }
        for id in self.plots_without_machines() {
            self.plots.row_mut(id).depth = Depths::NONE;
        }
        for profile in self.profiles.rows_mut() {
            leave_out_of_profile(profile, &self.pack);
        }
        if !self.pack.supports(Mechanic::Fire) {
            for tile in self.tiles.rows_mut() {
                tile.burns = None;
            }
            self.imply_traits();
        }
    }

    /// The rows of a table that need something that the game lacks.
    fn unsupported<T>(&self, table: &Table<T>, needs: fn(&Tables, &T) -> Needs) -> Vec<Id<T>> {
        let lacks = |row: &T| needs(self, row).0.iter().any(|&need| !self.pack.supports(need));
        table.iter().filter(|(_, row)| lacks(row)).map(|(id, _)| id).collect()
    }

    /// A machine is also left out with the last of those that it could send for.
    fn unsupported_machines(&self) -> BTreeSet<Id<MachineKind>> {
        let mut left_out =
            BTreeSet::from_iter(self.unsupported(&self.machines, Tables::machine_needs));
        loop {
            let is_unfilled =
                |role| self.machines_with(role).all(|(other, _)| left_out.contains(&other));
            let mut kept = self.machines.iter().filter(|(id, _)| !left_out.contains(id));
            let Some((id, _)) = kept.find(|(_, row)| row.calls().any(is_unfilled)) else {
                return left_out;
            };
            left_out.insert(id);
        }
    }

    /// The plots with a place whose machines have all been left out.
    fn plots_without_machines(&self) -> Vec<Id<PlotKind>> {
        let is_unfilled = |role| self.machines_with(role).all(|(_, row)| row.depth == Depths::NONE);
        let plots = self.plots.iter().filter(|(_, plot)| plot.machine_roles().any(is_unfilled));
        plots.map(|(id, _)| id).collect()
    }

    fn plot_needs(&self, plot: &PlotKind) -> Needs {
        let mut needs = Needs::default();
        for way in &plot.ways {
            needs.add_if(Mechanic::OneWays, way.one_way);
            needs.add_if(Mechanic::Searching, way.hidden);
            needs.add_if(Mechanic::Creatures, way.danger);
        }
        needs.add_if(Mechanic::Creatures, plot.horde_roles().next().is_some());
        for kind in plot.tokens.iter().filter_map(|token| token.is) {
            needs.0.push(match kind {
                TokenKind::Key => Mechanic::Keys,
                TokenKind::Switch => Mechanic::Switches,
                TokenKind::Guards => Mechanic::Creatures,
                TokenKind::SharedKey => Mechanic::SharedKeys,
                TokenKind::Toggle => Mechanic::Toggles,
                TokenKind::Tool => Mechanic::Tools,
            });
        }
        needs
    }

    fn autogenerator_needs(&self, row: &Autogenerator) -> Needs {
        let mut needs = Needs::default();
        for tile in self.poured(row.spread).chain(row.tile) {
            needs.add_tile(&self[tile]);
        }
        needs
    }

    fn furnishing_needs(&self, row: &Furnishing) -> Needs {
        let mut needs = Needs::default();
        for piece in &row.pieces {
            needs.add_tile(&self[piece.tile]);
        }
        needs
    }

    fn lake_needs(&self, row: &Lake) -> Needs {
        let mut needs = Needs::default();
        let wreath = row.wreath.iter().map(|wreath| wreath.tile);
        for tile in wreath.chain(row.bridge).chain([row.tile]) {
            needs.add_tile(&self[tile]);
        }
        needs
    }

    fn machine_needs(&self, machine: &MachineKind) -> Needs {
        let mut needs = Needs::default();
        for part in machine.parts.values() {
            needs.add_if(Mechanic::Keys, part.opens_with.is_some());
            needs.add_if(Mechanic::Prices, part.price.is_some());
            needs.add_if(Mechanic::Choices, part.choose_one.is_some());
            needs.add_if(Mechanic::Creatures, part.has_creatures());
            if let Some(item) = part.item
                && !self[item].vital
            {
                needs.add_tool(&self[item]);
            }
            for tile in self.poured(part.spread).chain(part.tile) {
                needs.add_tile(&self[tile]);
            }
        }
        for rule in machine.rules.values() {
            needs.add_trigger(&rule.when);
            needs.add_if(Mechanic::Logic, rule.has_logic());
            for effect in rule.effects() {
                needs.add_effects(std::slice::from_ref(effect));
                needs.add_terrain_change(self, effect.account().terrain);
            }
        }
        needs
    }
}

fn leave_out_of_profile(profile: &mut Profile, pack: &PackSettings) {
    if !pack.supports(Mechanic::Creatures) {
        profile.monsters = None;
    }
    if let Some(doors) = &mut profile.doors
        && !pack.supports(Mechanic::Searching)
    {
        doors.secret = None;
    }
    if let Some(scenario) = &mut profile.scenario
        && !pack.supports(Mechanic::Traps)
    {
        scenario.ways.hazard = None;
    }
    if let Some(scenario) = &mut profile.scenario
        && !pack.supports(Mechanic::Keys)
    {
        scenario.keys = Amount::default();
    }
}

/// The mechanics that one row needs.
#[derive(Default)]
struct Needs(Vec<Mechanic>);

impl Needs {
    fn add_if(&mut self, mechanic: Mechanic, is_needed: bool) {
        if is_needed {
            self.0.push(mechanic);
        }
    }

    fn add_tile(&mut self, tile: &Tile) {
        self.add_if(Mechanic::Searching, tile.disguise.is_some());
        self.add_if(Mechanic::Traps, tile.traits.contains(Traits::TRAP) || !tile.on.is_empty());
        self.add_if(Mechanic::Falling, tile.traits.contains(Traits::FALLS));
        self.add_if(Mechanic::Fire, tile.traits.contains(Traits::SOLID | Traits::FUEL));
        self.add_if(Mechanic::Gas, tile.layer == Layer::Gas);
        for effects in tile.on.values() {
            self.add_effects(effects);
        }
    }

    fn add_tool(&mut self, tool: &ItemKind) {
        self.0.push(if tool.applied.is_empty() { Mechanic::Throwing } else { Mechanic::Potions });
        self.add_effects(&tool.thrown);
    }

    fn add_trigger(&mut self, when: &When) {
        self.0.push(match when.cue() {
            Some((cue, _)) => cue.account().mechanic,
            None if matches!(when, When::After { .. }) => Mechanic::Shifting,
            None => Mechanic::Switches,
        });
    }

    fn add_effects(&mut self, effects: &[Effect]) {
        for effect in effects {
            self.0.extend(effect.account().mechanic);
            self.add_effects(effect.inner());
        }
    }

    /// What the tile needs that a machine's rule lays, and the laying of it.
    fn add_terrain_change(&mut self, tables: &Tables, change: TerrainChange) {
        let (tile, is_slow) = match change {
            TerrainChange::Lays { tile, is_slow, .. } => (&tables[tile], is_slow),
            TerrainChange::Pours(spread) => (&tables[tables[spread].tile], true),
            TerrainChange::None
            | TerrainChange::Ignites
            | TerrainChange::IgnitesBeside
            | TerrainChange::Vents(_) => return,
        };
        self.add_tile(tile);
        let is_for_the_worse = tile.traits.intersects(Traits::HAZARD | Traits::DEEP);
        self.add_if(Mechanic::Shifting, is_slow || is_for_the_worse);
        self.add_if(Mechanic::Swimming, tile.traits.contains(Traits::DEEP));
    }
}
