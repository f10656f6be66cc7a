//! The machines that the plan holds, and their prizes.

use super::loot::Affixed;
use super::{Setting, loot, narrow};
use crate::content::{Content, Id, MachineKind, Quota, Role, Weighted};
use crate::level::Goods;
use crate::rng::{Odds, Rng};
use serde::{Deserialize, Serialize};

/// A machine that a level must hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vault {
    /// Which.
    pub machine: Id<MachineKind>,
    /// The quota that asked for it, unless it was forced or is `required`.
    pub quota: Option<Id<Quota>>,
    /// Its prizes, each with the number of its part.
    pub prizes: Vec<(usize, Goods)>,
    /// A forced machine that it must send for, directly or through others.
    pub leads_to: Option<Id<MachineKind>>,
}

/// What a run has had of vaults.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct VaultsHad {
    /// For each quota, how many machines.
    counts: Vec<i32>,
    uniques: Vec<Id<MachineKind>>,
    /// Whether one of them holds the goal.
    pub has_goal: bool,
}

impl VaultsHad {
    /// Starts a run. The lists keep their memory.
    pub fn reset(&mut self, content: &Content) {
        self.counts.clear();
        self.counts.resize(content.quotas.iter().len(), 0);
        self.uniques.clear();
        self.has_goal = false;
    }

    /// For a level of a branch, where no quota falls due.
    pub fn with_quotas_met(content: &Content) -> VaultsHad {
        const MORE_THAN_ANY: i32 = 1_000_000;
        VaultsHad {
            counts: vec![MORE_THAN_ANY; content.quotas.iter().len()],
            ..VaultsHad::default()
        }
    }

    /// One of some machines, but for the `unique` ones that the run has had.
    fn draw(
        &mut self,
        content: &Content,
        machines: &Odds<Id<MachineKind>>,
        rng: &mut Rng,
    ) -> Option<Id<MachineKind>> {
        let mut machine = machines.draw(rng)?;
        if self.uniques.contains(&machine) {
            let rest = machines.weights().filter(|(other, _)| !self.uniques.contains(other));
            machine = rng.weighted(rest)?;
        }
        if content[machine].unique {
            self.uniques.push(machine);
        }
        Some(machine)
    }
}

/// Draws a depth's vaults: a forced one, the `required` ones, and then those of the quotas.
#[inline]
pub(super) fn draw(setting: &Setting, had: &mut VaultsHad, vaults: &mut Vec<Vault>) {
    let &Setting { content, depth, seed, options, .. } = setting;
    if let Some(forced) = options.machine {
        vaults.extend(force(setting, forced));
    }
    let forced_count = vaults.len();
    let profile = &content[setting.profile];
    if let Some(drawing) = profile.drawing {
        vaults.push(with_prizes(
            content,
            drawing,
            depth,
            setting.affixed,
            &mut content[drawing].rng(seed),
        ));
    }
    let required = content.odds_at(depth).needs.machines.iter().copied();
    let required = required.filter(|&machine| profile.suits(&content[machine].theme));
    for machine in setting.appointments.machines_at(depth).chain(required) {
        if options.machine != Some(machine) {
            vaults.push(with_prizes(
                content,
                machine,
                depth,
                setting.affixed,
                &mut content[machine].rng(seed),
            ));
        }
    }
    for (quota, _) in content.quotas.iter() {
        fill_quota(setting, quota, had, vaults);
    }
    let mut prizes = vaults[forced_count..].iter().flat_map(|vault| &vault.prizes);
    had.has_goal |= prizes.any(|(_, prize)| Some(prize.kind) == content.pack.goal);
}

/// A quota with no machine in the profile's themes stays short, and so waits for a later level.
#[inline]
fn fill_quota(setting: &Setting, id: Id<Quota>, had: &mut VaultsHad, vaults: &mut Vec<Vault>) {
    /// A quota counts its machines in hundredths.
    const ONE: i32 = 100;
    let &Setting { content, depth, scale, .. } = setting;
    let quota = &content[id];
    let due = quota.due.at(depth);
    if due <= ONE * had.counts[id.index()] {
        return;
    }
    let rng = &mut quota.rng(setting.seed);
    let machines = &content.repertoire(setting.profile, depth).vaults[id.index()];
    while rng.chance(due - ONE * had.counts[id.index()])
        && let Some(first) = had.draw(content, machines, rng)
    {
        had.counts[id.index()] += 1;
        let times = if quota.scales && !scale.is_usual() { scale.count(1, rng) } else { 1 };
        // A small map keeps the first all the same: a run must have its early vault.
        vaults.push(Vault {
            quota: Some(id),
            ..with_prizes(content, first, depth, setting.affixed, rng)
        });
        for _ in 1..times {
            let Some(machine) = had.draw(content, machines, rng) else { break };
            vaults.push(Vault {
                quota: Some(id),
                ..with_prizes(content, machine, depth, setting.affixed, rng)
            });
        }
    }
}

/// A vault that is the `forced` machine, or else one that sends for it: with no rules, and of this
/// depth and these themes, if any is.
fn force(setting: &Setting, forced: Id<MachineKind>) -> Option<Vault> {
    let &Setting { content, depth, .. } = setting;
    let rng = &mut setting.seed.named("forced machine").rng();
    let mut hosts: Vec<_> = hosts(content, forced).into_iter().map(|host| (host, 1)).collect();
    // A host's own trap may rule out what it is made to send for, as a flood does a secret door.
    narrow(&mut hosts, |host| host == forced || content[host].rules.is_empty());
    narrow(&mut hosts, |host| content[host].weight_at(depth) > 0);
    narrow(&mut hosts, |host| content[host].theme.meets(&content[setting.profile].themes));
    let (host, _) = rng.take(&mut hosts)?;
    let leads_to = if host == forced { None } else { Some(forced) };
    Some(Vault { leads_to, ..with_prizes(content, host, depth, setting.affixed, rng) })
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
pub(super) fn with_prizes(
    content: &Content,
    machine: Id<MachineKind>,
    depth: u8,
    affixed: Affixed,
    rng: &mut Rng,
) -> Vault {
    let mut prizes = Vec::new();
    for (nth, part) in content[machine].parts.values().enumerate() {
        if let Some(bag) = part.loot {
            let count = part.roll_prizes(depth, rng);
            let drawn = loot::prizes(content, bag, count, depth, affixed, rng);
            for goods in drawn {
                let price = part.price.as_ref().map_or(0, |price| price.roll(depth, rng));
                prizes.push((nth, Goods { price, ..goods }));
            }
        }
    }
    Vault { machine, quota: None, prizes, leads_to: None }
}
