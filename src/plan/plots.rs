//! The plot that a depth must have, and the prizes of its places.

use super::loot;
use crate::content::{Content, Id, PlotKind, Weighted};
use crate::level::{Goods, ItemSource};
use crate::rng::Seed;

/// The `forced` plot, or else one of the depth's `required` ones. Adds to `loot` a prize for each of
/// its places that names a bag, so that the builder is sure to find one.
pub(super) fn draw(
    content: &Content,
    forced: Option<Id<PlotKind>>,
    depth: u8,
    level_seed: Seed,
    loot: &mut Vec<(Goods, ItemSource)>,
) -> Option<Id<PlotKind>> {
    let rng = &mut level_seed.named("required plot").rng();
    let required = content.plots.iter().filter(|(_, plot)| plot.required);
    let weights = required.map(|(id, plot)| (id, plot.weight_at(depth)));
    let plot = forced.or_else(|| rng.weighted(weights))?;
    for bag in content[plot].places.iter().filter_map(|place| place.loot) {
        let prizes = loot::prizes(content, bag, 1, depth, rng);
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
