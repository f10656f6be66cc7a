//! What the weights in the tables ask for, to set beside what was counted.

use crate::content::{
    AnyId, Autogenerator, Content, Horde, ItemKind, Kind, Lake, MachineKind, Mutation, PlotKind,
    Profile, Table, Weighted,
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
        Pool::Profiles => table_weights(&content.profiles, depth),
        Pool::Plots => {
            // A depth that has required plots draws no others.
            let due = content.plots.iter().filter(|(_, plot)| plot.weight_at(depth) > 0);
            let is_required = due.clone().any(|(_, plot)| plot.required);
            let drawn = due.filter(|(_, plot)| plot.required == is_required);
            drawn.map(|(id, plot)| (id.into(), plot.weight_at(depth))).collect()
        }
        Pool::Lakes => table_weights(&content.lakes, depth),
        Pool::Hordes => table_weights(&content.hordes, depth),
        Pool::Mutations => table_weights(&content.mutations, depth),
        Pool::Items(category) => {
            let items = content[category].items.iter().map(|&id| (id, &content[id]));
            let drawn = items.filter(|(_, item)| item.meter.is_none() && !item.vital);
            drawn.map(|(id, item)| (id.into(), item.weight_at(depth))).collect()
        }
        Pool::Rooms(profile) => {
            let Some(accretion) = &content[profile].accretion else { return Vec::new() };
            accretion.rooms.at(depth).map(|(id, weight)| (id.into(), weight)).collect()
        }
        Pool::Machines { role } => {
            let machines = content.machines.iter();
            let with_role = machines.filter(|(_, row)| row.role.split(' ').any(|own| own == role));
            with_role.map(|(id, row)| (id.into(), row.weight_at(depth))).collect()
        }
    }
}

fn table_weights<T: Kind + Weighted>(table: &Table<T>, depth: u8) -> Vec<(AnyId, i32)> {
    table.iter().map(|(id, row)| (id.into(), row.weight_at(depth))).collect()
}

/// Whether a row is one that is drawn by chance at a depth, so that to miss it is worth a mention.
pub fn is_drawn(content: &Content, row: AnyId, depth: u8) -> bool {
    if let Some(id) = row.typed::<MachineKind>() {
        content[id].weight_at(depth) > 0
    } else if let Some(id) = row.typed::<PlotKind>() {
        content[id].weight_at(depth) > 0
    } else if let Some(id) = row.typed::<Lake>() {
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
