//! The machines that the plan holds, and their prizes.

use super::Scale;
use super::loot::Ledger;
use crate::content::{Content, Id, MachineKind, Weighted};
use crate::level::Goods;
use crate::rng::{Rng, Seed};

/// A machine that a level must hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Vault {
    /// Which.
    pub machine: Id<MachineKind>,
    /// Its prizes, each with the number of its part.
    pub prizes: Vec<(usize, Goods)>,
    /// A forced machine that it must send for, directly or through others.
    pub leads_to: Option<Id<MachineKind>>,
}

/// Draws a depth's vaults. `counts` holds, for each quota, how many the run has had.
pub(super) fn draw(
    content: &Content,
    counts: &mut [i32],
    depth: u8,
    seed: Seed,
    scale: Scale,
) -> Vec<Vault> {
    let mut vaults = Vec::new();
    for ((_, quota), count) in content.quotas.iter().zip(counts) {
        let due = quota.due.at(depth);
        if due <= 100 * *count {
            continue;
        }
        let rng = &mut quota.rng(seed);
        let cast = content.cast(&quota.machine).map(|(id, row)| (id, row.weight_at(depth)));
        while cast.clone().any(|(_, weight)| weight > 0) && rng.chance(due - 100 * *count) {
            *count += 1;
            // A small map keeps its vaults: a run must have its early one.
            for _ in 0..if quota.scales { scale.count(1, rng).max(1) } else { 1 } {
                vaults.extend(
                    rng.weighted(cast.clone()).map(|machine| stocked(content, machine, depth, rng)),
                );
            }
        }
    }
    vaults
}

/// A vault that is the `forced` machine, or else one that sends for it.
pub(super) fn force(
    content: &Content,
    forced: Id<MachineKind>,
    depth: u8,
    seed: Seed,
) -> Option<Vault> {
    let rng = &mut seed.named("forced machine").rng();
    let host = rng.take(&mut hosts(content, forced))?;
    Some(Vault {
        leads_to: Some(forced).filter(|&forced| forced != host),
        ..stocked(content, host, depth, rng)
    })
}

/// The machines that stand alone and are, or most directly send for, a machine.
pub(crate) fn hosts(content: &Content, machine: Id<MachineKind>) -> Vec<Id<MachineKind>> {
    let alone = content.machines.iter().filter(|(_, row)| row.stands_alone());
    nearest_to(content, alone.map(|(id, _)| id), machine)
}

/// Those of some machines that are `goal`, or else send for it through the fewest others.
pub(crate) fn nearest_to(
    content: &Content,
    among: impl Iterator<Item = Id<MachineKind>> + Clone,
    goal: Id<MachineKind>,
) -> Vec<Id<MachineKind>> {
    let mut leading = vec![goal];
    loop {
        let found: Vec<_> = among.clone().filter(|id| leading.contains(id)).collect();
        let calls = |row: &MachineKind| {
            row.calls().flat_map(|role| content.cast(role)).any(|(id, _)| leading.contains(&id))
        };
        let more: Vec<_> = content
            .machines
            .iter()
            .filter(|(id, row)| !leading.contains(id) && calls(row))
            .map(|(id, _)| id)
            .collect();
        if !found.is_empty() || more.is_empty() {
            return found;
        }
        leading.extend(more);
    }
}

fn stocked(content: &Content, machine: Id<MachineKind>, depth: u8, rng: &mut Rng) -> Vault {
    let mut prizes = Vec::new();
    for (nth, part) in content[machine].parts.values().enumerate() {
        if let Some(bag) = part.loot {
            let count = part.count.roll(depth, rng);
            prizes.extend(
                Ledger::prizes(content, &content[bag], count, depth, rng)
                    .into_iter()
                    .map(|goods| (nth, goods)),
            );
        }
    }
    Vault { machine, prizes, leads_to: None }
}
