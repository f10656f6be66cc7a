//! What the weights in the tables ask for, to set beside what was counted.

use crate::content::{
    AnyId, Autogenerator, Content, Furnishing, Horde, Id, ItemKind, Kind, Lake, MachineKind,
    Mutation, PlotKind, Profile, Weighted,
};
use crate::report::tally::{Pool, Tally};
use std::collections::BTreeMap;

/// How many of each row its weight asks for, given how many draws there were.
pub fn expected_times(tally: &Tally) -> BTreeMap<AnyId, f64> {
    let mut expected = BTreeMap::new();
    for (&(pool, depth), &draws) in &tally.draws {
        let weights = pool_weights(tally.content, pool, depth);
        let total: f64 = weights.iter().map(|&(_, weight)| f64::from(weight)).sum();
        for (row, weight) in weights {
            if weight > 0 {
                *expected.entry(row).or_default() += draws as f64 * f64::from(weight) / total;
            }
        }
    }
    expected
}

fn pool_weights(content: &Content, pool: Pool, depth: u8) -> Vec<(AnyId, i32)> {
    match pool {
        Pool::Profiles => {
            let profiles = content.odds_at(depth).needs.profiles.weights();
            with_any_ids(profiles.filter(|&(id, _)| !content[id].unique))
        }
        Pool::Plots(profile) => {
            // A level that can have a required plot draws no others.
            let themes = &content[profile].themes;
            let required = content.odds_at(depth).needs.plots.iter().copied();
            let required =
                with_any_ids(required.filter(|&(id, _)| content[id].theme.meets(themes)));
            if !required.is_empty() {
                return required;
            }
            with_any_ids(content.repertoire(profile, depth).plots.iter().copied())
        }
        Pool::Lakes(profile) => {
            with_any_ids(content.repertoire(profile, depth).lakes.iter().copied())
        }
        Pool::Hordes(profile) => with_any_ids(content.repertoire(profile, depth).hordes.weights()),
        Pool::Mutations => {
            with_any_ids(content.mutations.iter().map(|(id, row)| (id, row.weight_at(depth))))
        }
        Pool::Items(category) => {
            let items = content[category].items.iter().map(|&id| (id, &content[id]));
            let drawn = items.filter(|(_, item)| item.meter.is_none() && !item.vital);
            drawn.map(|(id, item)| (id.into(), item.weight_at(depth))).collect()
        }
        Pool::Rooms(profile) => {
            let Some(accretion) = &content[profile].accretion else { return Vec::new() };
            accretion.rooms.at(depth).map(|(id, weight)| (id.into(), weight)).collect()
        }
        Pool::Machines { profile, role } => {
            let repertoire = content.repertoire(profile, depth);
            let machines = content.machines.iter().filter(|(_, row)| !row.unique);
            let with_role = machines.filter(|(_, row)| row.role.split(' ').any(|own| own == role));
            with_any_ids(with_role.map(|(id, _)| (id, repertoire.weight_of(id))))
        }
    }
}

fn with_any_ids<T: Kind>(weights: impl Iterator<Item = (Id<T>, i32)>) -> Vec<(AnyId, i32)> {
    weights.map(|(id, weight)| (id.into(), weight)).collect()
}

/// Whether a profile of the counted levels has a row in its themes.
pub fn is_in_counted_themes(tally: &Tally, row: AnyId) -> bool {
    let content = tally.content;
    let mut counted =
        content.profiles.iter().filter(|&(id, _)| tally.rows.contains_key(&id.into()));
    content.theme_of(row).is_none_or(|theme| counted.any(|(_, it)| it.themes.meets(theme)))
}

/// Whether a row is one that is drawn by chance at a depth, so that to miss it is worth a mention.
pub fn is_drawn(content: &Content, row: AnyId, depth: u8) -> bool {
    if let Some(id) = row.typed::<MachineKind>() {
        content[id].weight_at(depth) > 0
    } else if let Some(id) = row.typed::<PlotKind>() {
        content[id].weight_at(depth) > 0
    } else if let Some(id) = row.typed::<Lake>() {
        content[id].weight_at(depth) > 0
    } else if let Some(id) = row.typed::<Furnishing>() {
        content[id].weight_at(depth) > 0
    } else if let Some(id) = row.typed::<Mutation>() {
        content[id].weight_at(depth) > 0
    } else if let Some(id) = row.typed::<Profile>() {
        content[id].weight_at(depth) > 0
    } else if let Some(id) = row.typed::<ItemKind>() {
        content[id].weight_at(depth) > 0 && !content.player.kit.contains_key(&id)
    } else if let Some(id) = row.typed::<Horde>() {
        content[id].weight_in_role(depth) > 0
    } else if let Some(id) = row.typed::<Autogenerator>() {
        content[id].machine.is_none() && content[id].depth.contains(depth)
    } else {
        false
    }
}
