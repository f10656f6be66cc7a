//! The pages of branches, and what the run's outline adds to any page.
//!
//! A branch draws from streams of its own and keeps no ledger, so the trunk is the same without it.

use super::loot::{self, Affixed, Ledger, LootDraw};
use super::set_pieces::Appointments;
use super::vaults::{self, VaultsHad};
use super::{Page, Plan, Turns, narrow, plots, size_of};
use crate::content::{Address, Branch, Content, Horde, Id, ItemKind, MachineKind, Reward, Role};
use crate::content::{Depths, StairsKind, Weighted};
use crate::level::{Goods, WayUp};
use crate::rng::{Rng, Seed};

/// What one branch or `[depth]` row lays on a level.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hoard {
    /// Its tokens.
    pub tokens: Vec<Id<ItemKind>>,
    /// Its prizes.
    pub prizes: Vec<Goods>,
    /// The machines of which one holds the first of all those, each with its weight.
    pub guards: Vec<(Id<MachineKind>, i32)>,
    /// The horde that stands by them.
    pub horde: Option<Id<Horde>>,
}

impl Plan {
    pub(super) fn write_branch_page(&self, branch: Id<Branch>, address: Address) -> Page {
        let Plan { content, options, .. } = self;
        let outline = self.outline();
        let seed = content[branch].rng(Seed(self.master).nth(address.depth.into())).seed();
        let depth = outline.difficulty(address);

        let appointments = &Appointments::of_level(content, outline, address);
        let profile = self.profiles.draw_for_branch(content, depth, seed, appointments);
        let size = size_of(content, options, profile);
        let setting = self.setting(appointments, depth, seed, profile);
        let (up, down) = self.stair_spots_of(address, size, seed);

        let mut vaults = Vec::new();
        vaults::draw(&setting, &mut VaultsHad::with_quotas_met(content), &mut vaults);
        let mut loot = Vec::new();
        if content[branch].supplies {
            LootDraw::new(&setting, &mut Ledger::default(), &mut loot)
                .draw_for_branch(seed, setting.scale);
        }
        let plot = plots::draw(&setting, &mut loot);
        Page {
            depth,
            seed,
            profile,
            size,
            up,
            down,
            loot,
            vaults,
            plot,
            turns: Turns::default(),
            key_guard: self.profiles.key_guard,
            links: Default::default(),
            side_stairs: Vec::new(),
            hoards: Vec::new(),
            ledger: Ledger::default(),
        }
    }

    /// Adds the stairs and the hoards that the outline gives a level. A stored page lacks these.
    pub(super) fn link(&self, address: Address, page: &mut Page) {
        let content = &self.content;
        let outline = self.outline();
        page.links.in_branch = address.branch.map(|_| address);
        if address != Address::FIRST {
            page.links.way_up = WayUp::Closed;
        }
        for stairway in outline.stairways(content, address) {
            match stairway.kind {
                StairsKind::Up if address.depth == 1 => page.links.way_up = WayUp::To(stairway.to),
                StairsKind::Up => page.links.way_up = WayUp::Above,
                StairsKind::Down => page.links.gates = stairway.gates,
                StairsKind::Entrance | StairsKind::Portal => page.side_stairs.push(stairway),
            }
        }
        for (row, reward) in outline.rewards(content, address) {
            let rng = &mut page.seed.named(row.word()).named(content.info(row).key()).rng();
            let hoard = draw_hoard(content, reward, page, rng);
            page.links.gives.extend(&hoard.tokens);
            if hoard != Hoard::default() {
                page.hoards.push(hoard);
            }
        }
    }
}

/// A machine that guards nothing joins the page's vaults, unless a stored page has it there already.
fn draw_hoard(content: &Content, reward: Reward, page: &mut Page, rng: &mut Rng) -> Hoard {
    let depth = page.depth;
    let count = reward.prizes.roll(depth, rng);
    let prizes = reward.loot.map(|bag| loot::prizes(content, bag, count, depth, Affixed::All, rng));
    let horde = reward.horde.and_then(|role| content.draw_horde(role, page.profile, depth, rng));
    let mut guards = reward.machine.map_or(Vec::new(), |role| machines_for(content, role, page));
    if guards.iter().all(|&(machine, _)| content[machine].receives.is_none())
        && let Some(machine) = rng.weighted(std::mem::take(&mut guards).into_iter())
        && !page.vaults.iter().any(|vault| vault.machine == machine && vault.quota.is_none())
    {
        page.vaults.push(vaults::with_prizes(content, machine, depth, Affixed::All, rng));
    }
    Hoard { tokens: reward.gives.to_vec(), prizes: prizes.unwrap_or_default(), guards, horde }
}

/// The machines of a role, with their weights: those that suit the page, if any does.
fn machines_for(content: &Content, role: &Role, page: &Page) -> Vec<(Id<MachineKind>, i32)> {
    let supported = content.machines_with(role).filter(|(_, row)| row.depth != Depths::NONE);
    let mut machines: Vec<_> =
        supported.map(|(id, row)| (id, row.weight_at(page.depth).max(1))).collect();
    if page.down.is_none() {
        narrow(&mut machines, |machine| !content.names_a_pit(machine));
    }
    narrow(&mut machines, |machine| content[machine].weight_at(page.depth) > 0);
    narrow(&mut machines, |machine| content[machine].theme.meets(&content[page.profile].themes));
    machines
}
