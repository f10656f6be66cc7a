//! The prizes of places. Each is an item of the page's own loot, so the plan stays the whole truth
//! about what a level holds.

use crate::content::{Id, Loot};
use crate::level::ItemSource;
use crate::mapgen::Build;

/// The place in the page's loot of its best find that is not `taken`, and that any `bag` could give.
pub(super) fn choose(build: &Build, bag: Option<Id<Loot>>, taken: &[usize]) -> Option<usize> {
    let content = build.content;
    let finds = build.page.loot.iter().enumerate();
    let free = finds.filter(|&(nth, &(goods, source))| {
        source == ItemSource::Lottery
            && !taken.contains(&nth)
            && bag.is_none_or(|bag| content.bag_holds(bag, goods.kind, build.depth))
    });
    // A metered item is one that a run cannot do without.
    let best = free.max_by_key(|&(_, (goods, _))| {
        let is_heap = goods.quantity > 1;
        (goods.enchantment, !is_heap, content[goods.kind].meter.is_some())
    });
    best.map(|(nth, _)| nth)
}
