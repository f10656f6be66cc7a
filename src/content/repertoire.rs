//! What one profile may draw at one depth, worked out once for all the levels that it builds there.

use super::*;
use crate::rng::{Odds, Rng};
use std::sync::OnceLock;

/// The rows of a profile's themes that occur at a depth, with their weights there.
///
/// It has no machine or plot that would send for something outside those themes, and none that is
/// `required`, since the plan holds those.
#[derive(Debug)]
pub(crate) struct Repertoire {
    pub lakes: Vec<(Id<Lake>, i32)>,
    /// By their `order`.
    pub autogenerators: Vec<Id<Autogenerator>>,
    pub furnishings: Vec<(Id<Furnishing>, i32)>,
    /// The roaming hordes that are not `unique`.
    pub hordes: Odds<Id<Horde>>,
    /// Those of them that can stand on any floor, and whose leader is free and can carry things.
    pub guards: Odds<Id<Horde>>,
    /// The plots that are not `unique`.
    pub plots: Vec<(Id<PlotKind>, i32)>,
    /// For each quota, its machines. A map under the pack's least size has none.
    pub vaults: Vec<Odds<Id<MachineKind>>>,
    /// The `unique` hordes, machines and plots that a level draws for itself, in order.
    pub uniques: Vec<(AnyId, i32)>,
    /// The weight of each machine of the pack.
    machines: Vec<i32>,
}

/// The repertoires of one profile, each made when it is first asked for.
#[derive(Debug, Default)]
pub(super) struct Repertoires(OnceLock<Vec<OnceLock<Box<Repertoire>>>>);

impl Tables {
    /// What a profile may draw at a depth.
    #[inline]
    pub(crate) fn repertoire(&self, profile: Id<Profile>, depth: u8) -> &Repertoire {
        let empty = || (0..=u8::MAX).map(|_| OnceLock::new()).collect();
        let by_depth = self.repertoires[profile.index()].0.get_or_init(empty);
        by_depth[usize::from(depth)]
            .get_or_init(|| Box::new(Repertoire::new(self, &self[profile], depth)))
    }

    /// A horde of a role in a profile's themes. What asks for it may have been forced onto a depth that
    /// has none, and the nearest above that then serves.
    pub(crate) fn draw_own_horde(
        &self,
        role: &Role,
        profile: Id<Profile>,
        depth: u8,
        rng: &mut Rng,
    ) -> Option<Id<Horde>> {
        let themes = &self[profile].themes;
        self.draw_horde_where(role, |horde| horde.theme.meets(themes), depth, rng)
    }

    /// As [`Tables::draw_own_horde`], for a machine or a plot that cannot do without. One that was
    /// forced into other themes than its own gets a horde of any.
    pub(crate) fn draw_horde(
        &self,
        role: &Role,
        profile: Id<Profile>,
        depth: u8,
        rng: &mut Rng,
    ) -> Option<Id<Horde>> {
        self.draw_own_horde(role, profile, depth, rng)
            .or_else(|| self.draw_horde_where(role, |_| true, depth, rng))
    }

    fn draw_horde_where(
        &self,
        role: &Role,
        suits: impl Fn(&Horde) -> bool + Copy,
        depth: u8,
        rng: &mut Rng,
    ) -> Option<Id<Horde>> {
        let hordes = self.hordes_with(role).filter(|(_, row)| suits(row));
        let draw_at =
            |depth| rng.weighted(hordes.clone().map(|(id, row)| (id, row.weight_in_role(depth))));
        (1..=depth).rev().chain(self.depths()).find_map(draw_at)
    }

    /// Whether some themes have a horde of a role.
    pub(super) fn has_horde_in(&self, themes: &Themes, role: &Role) -> bool {
        self.hordes_with(role).any(|(_, horde)| horde.theme.meets(themes))
    }

    /// Whether a quota asks for a machine.
    pub(crate) fn is_in_a_quota(&self, machine: &MachineKind) -> bool {
        let mut quotas = self.quotas.iter();
        quotas.any(|(_, quota)| machine.role.split(' ').any(|role| role == &*quota.machine.role))
    }
}

impl Repertoire {
    fn new(tables: &Tables, profile: &Profile, depth: u8) -> Repertoire {
        let themes = &profile.themes;
        let machines = machine_weights(tables, themes, depth);

        let lakes = tables.lakes.iter().filter(|(_, lake)| lake.theme.meets(themes));
        let furnishings = tables.furnishings.iter().filter(|(_, row)| row.theme.meets(themes));
        let mut autogenerators = Vec::new();
        for (id, row) in tables.autogenerators.iter() {
            let stage = if row.machine.is_some() {
                LaterStage::Machines
            } else {
                LaterStage::Autogenerators
            };
            if row.theme.meets(themes) && row.depth.contains(depth) && profile.runs(stage) {
                autogenerators.push(id);
            }
        }
        autogenerators.sort_by_key(|&id| tables[id].order.0);

        let hordes = tables.hordes.iter().filter(|(_, horde)| horde.theme.meets(themes));
        let hordes = weights(hordes, depth);
        let plots = tables.plots.iter().filter(|(_, plot)| {
            plot.theme.meets(themes)
                && !plot.required
                && plot.machine_roles().all(|role| is_answered(tables, &machines, role))
                && plot.horde_roles().all(|role| tables.has_horde_in(themes, role))
        });
        let plots = weights(plots, depth);

        let mut uniques = Vec::new();
        uniques.extend(hordes.iter().filter(|&&(id, _)| tables[id].unique).map(with_any_id));
        uniques.extend(plots.iter().filter(|&&(id, _)| tables[id].unique).map(with_any_id));
        for ((id, row), &weight) in tables.machines.iter().zip(&machines) {
            if weight > 0 && row.unique && !tables.is_in_a_quota(row) {
                uniques.push((id.into(), weight));
            }
        }
        uniques.sort_unstable();

        let usual_hordes = hordes.into_iter().filter(|&(id, _)| !tables[id].unique);
        let has_hands = |horde: &Horde| {
            horde.within.is_none() && !horde.captive && tables[horde.leader].carries
        };
        let has_room = !profile.is_whole_level()
            && profile.size.is_none_or(|size| size.holds(tables.pack.least_size));
        let vault_odds = |quota: &Quota| {
            let of_role = tables.machines_with(&quota.machine).filter(|_| has_room);
            Odds::new(of_role.map(|(id, _)| (id, machines[id.index()])))
        };
        Repertoire {
            lakes: weights(lakes, depth),
            autogenerators,
            furnishings: weights(furnishings, depth),
            hordes: Odds::new(usual_hordes.clone()),
            guards: Odds::new(usual_hordes.filter(|&(id, _)| has_hands(&tables[id]))),
            plots: plots.into_iter().filter(|&(id, _)| !tables[id].unique).collect(),
            vaults: tables.quotas.iter().map(|(_, quota)| vault_odds(quota)).collect(),
            uniques,
            machines,
        }
    }

    /// A machine's weight; 0 if it is not in the repertoire.
    #[inline]
    pub fn weight_of(&self, machine: Id<MachineKind>) -> i32 {
        self.machines[machine.index()]
    }

    /// Whether it has a machine of a role that is not `unique`, and so can always be sent for.
    pub(super) fn answers(&self, tables: &Tables, role: &Role) -> bool {
        is_answered(tables, &self.machines, role)
    }
}

/// Those of some rows that have a weight at a depth.
fn weights<'t, T: Weighted + 't>(
    rows: impl Iterator<Item = (Id<T>, &'t Row<T>)>,
    depth: u8,
) -> Vec<(Id<T>, i32)> {
    rows.map(|(id, row)| (id, row.weight_at(depth))).filter(|&(_, weight)| weight > 0).collect()
}

fn with_any_id<T: Kind>(&(id, weight): &(Id<T>, i32)) -> (AnyId, i32) {
    (id.into(), weight)
}

/// The weight of each machine. One is left out with the last of those that it could send for.
fn machine_weights(tables: &Tables, themes: &Themes, depth: u8) -> Vec<i32> {
    let weight = |machine: &MachineKind| {
        let mut horde_roles = machine.parts.values().filter_map(|part| part.horde.as_ref());
        let is_offered = machine.theme.meets(themes)
            && !machine.required
            && horde_roles.all(|role| tables.has_horde_in(themes, role));
        if is_offered { machine.weight_at(depth) } else { 0 }
    };
    let mut weights: Vec<_> = tables.machines.iter().map(|(_, machine)| weight(machine)).collect();
    let mut has_changed = true;
    while has_changed {
        has_changed = false;
        for (id, machine) in tables.machines.iter() {
            if weights[id.index()] > 0
                && !machine.calls().all(|role| is_answered(tables, &weights, role))
            {
                weights[id.index()] = 0;
                has_changed = true;
            }
        }
    }
    weights
}

fn is_answered(tables: &Tables, weights: &[i32], role: &Role) -> bool {
    tables.machines_with(role).any(|(id, machine)| weights[id.index()] > 0 && !machine.unique)
}
