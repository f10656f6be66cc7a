//! The loot of many runs, read with nothing kept and nothing else planned.

use super::loot::{Affixed, Ledger, LootDraw};
use super::set_pieces::Appointments;
use super::{Options, ProfileDraw, Scale, Setting, Vault, level_seeds, plots, size_of, vaults};
use crate::content::{Content, Id, ItemKind, Supply};
use crate::level::{Goods, ItemSource};

/// Reads what the plans of many seeds hold, as [`Plan`](super::Plan) would give it.
#[derive(Clone)]
pub struct Scout {
    content: Content,
    options: Options,
    profiles: ProfileDraw,
    appointments: Appointments,
    /// Whether the plots of the plan can add to its loot.
    has_plot_loot: bool,
    /// For each supply, whether it can bear on what is looked for.
    matters: Vec<bool>,
    /// For each item, whether it is looked for.
    is_wanted: Vec<bool>,
    /// No row has an appointment above this depth.
    first_appointment: u8,
    ledger: Ledger,
    loot: Vec<(Goods, ItemSource)>,
    vaults: Vec<Vault>,
}

impl Scout {
    /// A scout that is sure to report every item that is `wanted`, and may leave others out, or their
    /// curses and runes.
    pub fn new(
        content: &Content,
        options: &Options,
        wanted: impl Fn(Id<ItemKind>) -> bool,
    ) -> Scout {
        let is_booked =
            |item: Id<ItemKind>| content[item].meter.is_some() || content[item].nutrition.0 > 0;
        let matters = |supply: &Supply| {
            let mut items =
                content.depths().flat_map(|depth| content.items_in_bag(supply.loot, depth));
            supply.feeds || items.any(|item| wanted(item) || is_booked(item))
        };
        Scout {
            content: content.clone(),
            options: *options,
            profiles: ProfileDraw::new(content, *options),
            appointments: Appointments::default(),
            has_plot_loot: plots::may_add_loot(content, options.plot),
            matters: content.supplies.iter().map(|(_, supply)| matters(supply)).collect(),
            is_wanted: content.items.iter().map(|(item, _)| wanted(item)).collect(),
            first_appointment: Appointments::first_depth(content),
            ledger: Ledger::default(),
            loot: Vec::new(),
            vaults: Vec::new(),
        }
    }

    /// Shows `visit` the loot and the vaults of each depth in turn, for as long as it returns true.
    #[inline]
    pub fn scan(
        &mut self,
        master: u64,
        mut visit: impl FnMut(u8, &[(Goods, ItemSource)], &[Vault]) -> bool,
    ) {
        let Scout { content, options, profiles, appointments, ledger, loot, vaults, .. } = self;
        ledger.reset(content);
        appointments.clear();
        let affixed = Affixed::Only(&self.is_wanted);
        let mut had = Vec::new();
        for (depth, seed) in content.depths().zip(level_seeds(master)) {
            loot.clear();
            vaults.clear();
            if depth == self.first_appointment {
                appointments.draw(content, master);
            }
            let profile = profiles.draw(content, depth, seed, appointments, &mut had);
            let scale = Scale::of(size_of(content, options, profile), content);
            let setting =
                Setting { content, options, appointments, depth, seed, profile, scale, affixed };
            vaults::draw(&setting, &mut ledger.vaults, vaults);
            let wanted = |supply: Id<Supply>| self.matters[supply.index()];
            LootDraw::new(&setting, ledger, loot).draw(seed, scale, wanted);
            if self.has_plot_loot {
                plots::draw(&setting, loot);
            }
            if !visit(depth, loot, vaults) {
                break;
            }
        }
    }
}
