//! The loot of many runs, read with nothing kept and nothing else planned.

use super::loot::{Ledger, LootDraw};
use super::{Options, Scale, Vault, level_seeds, plots, vaults};
use crate::content::{Content, Id, ItemKind, MachineKind, PlotKind, Supply};
use crate::level::{Goods, ItemSource};

/// Reads what the plans of many seeds hold, as [`Plan`](super::Plan) would give it.
#[derive(Clone)]
pub struct Scout {
    content: Content,
    scale: Scale,
    forced: Option<Id<MachineKind>>,
    forced_plot: Option<Id<PlotKind>>,
    /// Whether the plots of the plan can add to its loot.
    has_plot_loot: bool,
    /// For each supply, whether it can bear on what is looked for.
    matters: Vec<bool>,
    ledger: Ledger,
    loot: Vec<(Goods, ItemSource)>,
    vaults: Vec<Vault>,
}

impl Scout {
    /// A scout that is sure to report every item that is `wanted`, and may leave others out.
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
            scale: Scale::of(options.size.unwrap_or(content.pack.size), content),
            forced: options.machine,
            forced_plot: options.plot,
            has_plot_loot: plots::may_add_loot(content, options.plot),
            matters: content.supplies.iter().map(|(_, supply)| matters(supply)).collect(),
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
        let Scout {
            content,
            scale,
            forced,
            forced_plot,
            has_plot_loot,
            matters,
            ledger,
            loot,
            vaults,
        } = self;
        ledger.reset(content);
        for (depth, seed) in content.depths().zip(level_seeds(master)) {
            loot.clear();
            vaults.clear();
            let wanted = |supply: Id<Supply>| matters[supply.index()];
            LootDraw::new(content, depth, ledger, loot).draw(seed, *scale, wanted);
            if *has_plot_loot {
                plots::draw(content, *forced_plot, depth, seed, loot);
            }
            vaults::draw(content, *forced, &mut ledger.quotas, depth, seed, *scale, vaults);
            if !visit(depth, loot, vaults) {
                break;
            }
        }
    }
}
