//! The machines that the plan holds, and their prizes.

use super::{Scale, loot};
use crate::content::{Content, Id, MachineKind, Quota, Role, Weighted};
use crate::level::Goods;
use crate::rng::{Rng, Seed};
use serde::{Deserialize, Serialize};

/// A machine that a level must hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vault {
    /// Which.
    pub machine: Id<MachineKind>,
    /// The quota that asked for it, unless it was forced.
    pub quota: Option<Id<Quota>>,
    /// Its prizes, each with the number of its part.
    pub prizes: Vec<(usize, Goods)>,
    /// A forced machine that it must send for, directly or through others.
    pub leads_to: Option<Id<MachineKind>>,
}

/// Draws a depth's vaults. `counts` holds, for each quota, how many the run has had.
#[inline]
pub(super) fn draw(
    content: &Content,
    forced: Option<Id<MachineKind>>,
    counts: &mut [i32],
    depth: u8,
    seed: Seed,
    scale: Scale,
    vaults: &mut Vec<Vault>,
) {
    /// A quota counts its machines in hundredths.
    const ONE: i32 = 100;
    if let Some(forced) = forced {
        vaults.extend(force(content, forced, depth, seed));
    }
    for ((id, quota), count) in content.quotas.iter().zip(counts) {
        let due = quota.due.at(depth);
        if due <= ONE * *count {
            continue;
        }
        let rng = &mut quota.rng(seed);
        let machines = &content.odds_at(depth).vaults[id.index()];
        while rng.chance(due - ONE * *count)
            && let Some(first) = machines.draw(rng)
        {
            *count += 1;
            let times = if quota.scales && !scale.is_usual() { scale.count(1, rng) } else { 1 };
            // A small map keeps the first all the same: a run must have its early vault.
            vaults.push(Vault { quota: Some(id), ..with_prizes(content, first, depth, rng) });
            for _ in 1..times {
                let machine = machines.draw(rng).unwrap_or(first);
                vaults.push(Vault { quota: Some(id), ..with_prizes(content, machine, depth, rng) });
            }
        }
    }
}

/// A vault that is the `forced` machine, or else one that sends for it: with no rules and of this
/// depth, if any is.
fn force(content: &Content, forced: Id<MachineKind>, depth: u8, seed: Seed) -> Option<Vault> {
    let rng = &mut seed.named("forced machine").rng();
    let mut hosts = hosts(content, forced);
    // A host's own trap may rule out what it is made to send for, as a flood does a secret door.
    let is_plain = |&host: &Id<MachineKind>| host == forced || content[host].rules.is_empty();
    if hosts.iter().any(is_plain) {
        hosts.retain(is_plain);
    }
    let occurs = |&host: &Id<MachineKind>| content[host].weight_at(depth) > 0;
    if hosts.iter().any(occurs) {
        hosts.retain(occurs);
    }
    let host = rng.take(&mut hosts)?;
    let leads_to = if host == forced { None } else { Some(forced) };
    Some(Vault { leads_to, ..with_prizes(content, host, depth, rng) })
}

/// The machines that stand alone and are, or most directly send for, a machine.
pub(super) fn hosts(content: &Content, machine: Id<MachineKind>) -> Vec<Id<MachineKind>> {
    let alone = content.machines.iter().filter(|(_, row)| row.stands_alone());
    nearest_to(content, alone.map(|(id, _)| id), machine)
}

/// The machines of a role that are, or most directly send for, `goal`.
pub(crate) fn leading_to(
    content: &Content,
    role: &Role,
    goal: Id<MachineKind>,
) -> Vec<Id<MachineKind>> {
    nearest_to(content, content.machines_with(role).map(|(id, _)| id), goal)
}

/// Those of some machines that are `goal`, or else send for it through the fewest others.
fn nearest_to(
    content: &Content,
    among: impl Iterator<Item = Id<MachineKind>> + Clone,
    goal: Id<MachineKind>,
) -> Vec<Id<MachineKind>> {
    let mut leading = vec![goal];
    loop {
        let found: Vec<_> = among.clone().filter(|id| leading.contains(id)).collect();
        if !found.is_empty() {
            return found;
        }
        let callers = callers_of(content, &leading);
        if callers.is_empty() {
            return Vec::new();
        }
        leading.extend(callers);
    }
}

/// The other machines that can send for one of some machines.
fn callers_of(content: &Content, machines: &[Id<MachineKind>]) -> Vec<Id<MachineKind>> {
    let is_caller = |row: &MachineKind| {
        let mut called = row.calls().flat_map(|role| content.machines_with(role));
        called.any(|(id, _)| machines.contains(&id))
    };
    let others = content.machines.iter().filter(|(id, _)| !machines.contains(id));
    others.filter(|(_, row)| is_caller(row)).map(|(id, _)| id).collect()
}

/// A vault of no quota, with a prize drawn for each cell of its parts that hold loot.
fn with_prizes(content: &Content, machine: Id<MachineKind>, depth: u8, rng: &mut Rng) -> Vault {
    let mut prizes = Vec::new();
    for (nth, part) in content[machine].parts.values().enumerate() {
        if let Some(bag) = part.loot {
            let count = part.count.roll(depth, rng);
            let drawn = loot::prizes(content, bag, count, depth, rng);
            prizes.extend(drawn.into_iter().map(|goods| (nth, goods)));
        }
    }
    Vault { machine, quota: None, prizes, leads_to: None }
}
