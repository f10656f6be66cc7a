//! The odds of every item at one depth, worked out once for all the runs that draw there.

use super::*;
use crate::rng::{Odds, Rng};

/// What can be drawn at one depth.
#[derive(Debug)]
pub(crate) struct Stock {
    /// The supplies that occur there.
    pub supplies: Vec<Id<Supply>>,
    /// For each bag, what it holds: without metered items, and with them.
    bags: Vec<[Odds<Pick>; 2]>,
    shelves: Vec<Shelf>,
    pub foods: Odds<Id<ItemKind>>,
    pub food_floor: i64,
    /// For each quota, its machines.
    pub vaults: Vec<Odds<Id<MachineKind>>>,
    /// For each metered item of the pack, what this depth adds to its rubber band.
    pub stretch: Vec<(Id<ItemKind>, i32)>,
}

#[derive(Clone, Copy, Debug)]
enum Pick {
    Item(Id<ItemKind>),
    Category(Id<Category>),
}

/// The items of one category.
#[derive(Debug)]
struct Shelf {
    plain: Odds<Id<ItemKind>>,
    plain_weight: u64,
    /// Each with its place among the rubber bands, and its own weight.
    metered: Vec<(Id<ItemKind>, usize, i32)>,
}

impl Tables {
    /// The items that a bag might give.
    pub(crate) fn bag(&self, bag: Id<Loot>, depth: u8) -> impl Iterator<Item = Id<ItemKind>> {
        let is_drawn = move |&item: &Id<ItemKind>| {
            self[item].weight_at(depth) > 0
                || self[item].meter.is_some() && self[item].depth.contains(depth)
        };
        let categories = self[bag].categories.at(depth).filter(|&(_, weight)| weight > 0);
        let shelved = categories
            .flat_map(|(category, _)| self[category].items.iter().copied())
            .filter(is_drawn);
        let single = self[bag]
            .items
            .at(depth)
            .filter(move |&(item, weight)| weight > 0 && self[item].depth.contains(depth));
        shelved.chain(single.map(|(item, _)| item))
    }

    #[inline]
    pub(crate) fn stock(&self, depth: u8) -> &Stock {
        self.stocks[usize::from(depth)].get_or_init(|| Box::new(Stock::new(self, depth)))
    }
}

impl Stock {
    fn new(tables: &Tables, depth: u8) -> Stock {
        let occurs = |item: Id<ItemKind>| tables[item].depth.contains(depth);
        let meters = tables.items.iter().filter_map(|(id, item)| Some((id, item.meter.as_ref()?)));
        let stretch: Vec<_> = meters
            .map(|(id, meter)| (id, if occurs(id) { meter.per_depth.at(depth) } else { 0 }))
            .collect();
        let shelf = |category: &Category| {
            let items = category.items.iter().map(|&id| (id, tables[id].weight_at(depth)));
            let plain = items.clone().filter(|&(id, _)| tables[id].meter.is_none());
            let band = |(id, weight)| {
                Some((id, stretch.binary_search_by_key(&id, |band| band.0).ok()?, weight))
            };
            Shelf {
                plain_weight: plain.clone().map(|(_, weight)| weight as u64).sum(),
                plain: Odds::new(plain),
                metered: items.filter(|&(id, _)| occurs(id)).filter_map(band).collect(),
            }
        };
        let bag = |bag: &Loot, metered_too: bool| {
            let items = bag
                .items
                .at(depth)
                .filter(|&(id, _)| occurs(id) && (metered_too || tables[id].meter.is_none()));
            let categories =
                bag.categories.at(depth).map(|(id, weight)| (Pick::Category(id), weight));
            Odds::new(categories.chain(items.map(|(id, weight)| (Pick::Item(id), weight))))
        };
        let foods = tables.items.iter().filter(|(_, item)| item.nutrition.0 > 0);
        Stock {
            supplies: tables
                .supplies
                .iter()
                .filter(|(_, row)| row.depth.contains(depth))
                .map(|(id, _)| id)
                .collect(),
            bags: tables.loot.iter().map(|(_, row)| [bag(row, false), bag(row, true)]).collect(),
            shelves: tables.categories.iter().map(|(_, category)| shelf(category)).collect(),
            foods: Odds::new(foods.map(|(id, item)| (id, item.weight_at(depth)))),
            food_floor: tables.plan.food_floor.at(depth).into(),
            vaults: tables
                .quotas
                .iter()
                .map(|(_, quota)| {
                    Odds::new(
                        tables.cast(&quota.machine).map(|(id, row)| (id, row.weight_at(depth))),
                    )
                })
                .collect(),
            stretch,
        }
    }

    /// One kind of item from a bag; a metered one only if there are `bands`. A category with nothing
    /// in stock is drawn again, a few times.
    #[inline]
    pub fn draw(
        &self,
        bag: Id<Loot>,
        bands: Option<&[i32]>,
        rng: &mut Rng,
    ) -> Option<Id<ItemKind>> {
        const TRIES: usize = 20;
        let picks = &self.bags[bag.index()][usize::from(bands.is_some())];
        (0..TRIES).find_map(|_| match picks.draw(rng)? {
            Pick::Item(item) => Some(item),
            Pick::Category(category) => self.shelves[category.index()].draw(bands, rng),
        })
    }
}

impl Shelf {
    #[inline]
    fn draw(&self, bands: Option<&[i32]>, rng: &mut Rng) -> Option<Id<ItemKind>> {
        if let Some(bands) = bands.filter(|_| !self.metered.is_empty()) {
            let metered = self
                .metered
                .iter()
                .map(|&(item, band, own)| (item, own.saturating_add(bands[band]).max(0) as u64));
            let ticket = rng.below_wide(
                self.plain_weight + metered.clone().map(|(_, weight)| weight).sum::<u64>(),
            );
            if let Some((item, _)) = crate::rng::holder(metered, ticket) {
                return Some(item);
            }
        }
        self.plain.draw(rng)
    }
}
