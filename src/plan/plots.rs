//! The plot that a depth must have, and the prizes of its places.

use super::{Setting, loot};
use crate::content::{Content, Id, PlotKind};
use crate::level::{Goods, ItemSource};

/// The forced plot, or the one with an appointment here, or else one of the depth's `required` ones in
/// the profile's themes. Adds to `loot` a prize for each of its places that names a bag, so that the
/// builder is sure to find one.
pub(super) fn draw(setting: &Setting, loot: &mut Vec<(Goods, ItemSource)>) -> Option<Id<PlotKind>> {
    let &Setting { content, depth, .. } = setting;
    let rng = &mut setting.seed.named("required plot").rng();
    let themes = &content[setting.profile].themes;
    let required = content.odds_at(depth).needs.plots.iter().copied();
    let required = required.filter(|&(plot, _)| content[plot].theme.meets(themes));
    let settled = setting.options.plot.or(setting.appointments.plot_at(depth));
    let plot = settled.or_else(|| rng.weighted(required))?;
    for bag in content[plot].places.iter().filter_map(|place| place.loot) {
        let prizes = loot::prizes(content, bag, 1, depth, setting.affixed, rng);
        loot.extend(prizes.into_iter().map(|goods| (goods, ItemSource::Lottery)));
    }
    Some(plot)
}

/// Whether [`draw`] can add any loot.
pub(super) fn may_add_loot(content: &Content, forced: Option<Id<PlotKind>>) -> bool {
    let mut planned =
        content.plots.iter().filter(|&(id, plot)| plot.required || forced == Some(id));
    planned.any(|(_, plot)| plot.places.iter().any(|place| place.loot.is_some()))
}
