//! The odds of every item and profile at one depth, worked out once for all the runs that draw there.

use super::*;
use crate::rng::{Odds, Rng, ticket_holder};

/// What can be drawn at one depth.
#[derive(Debug)]
pub(crate) struct DepthOdds {
    /// The supplies that occur there.
    pub supplies: Vec<Id<Supply>>,
    bags: Vec<BagOdds>,
    categories: Vec<CategoryOdds>,
    pub foods: Odds<Id<ItemKind>>,
    pub food_floor: i64,
    /// The goal, if it must lie here in a run whose vaults have not held it.
    pub spare_goal: Option<Id<ItemKind>>,
    pub needs: DepthNeeds,
    /// For each metered item of the pack, what this depth adds to its meter.
    pub stretch: Vec<(Id<ItemKind>, i32)>,
}

#[derive(Debug)]
struct BagOdds {
    with_metered: Odds<Pick>,
    without_metered: Odds<Pick>,
}

#[derive(Clone, Copy, Debug)]
enum Pick {
    Item(Id<ItemKind>),
    Category(Id<Category>),
}

/// The items of one category.
#[derive(Debug)]
struct CategoryOdds {
    unmetered: Odds<Id<ItemKind>>,
    unmetered_weight: u64,
    metered: Vec<MeteredItem>,
}

#[derive(Debug)]
struct MeteredItem {
    item: Id<ItemKind>,
    /// Its place among the meters.
    meter: usize,
    /// Its weight with its meter at 0.
    weight: i32,
}

impl Tables {
    /// What can be drawn at a depth.
    #[inline]
    pub(crate) fn odds_at(&self, depth: u8) -> &DepthOdds {
        self.depth_odds[usize::from(depth)].get_or_init(|| Box::new(DepthOdds::new(self, depth)))
    }

    /// The items that a bag might give.
    pub(crate) fn items_in_bag(
        &self,
        bag: Id<Loot>,
        depth: u8,
    ) -> impl Iterator<Item = Id<ItemKind>> {
        let occurs = move |item: Id<ItemKind>| self[item].depth.contains(depth);
        let can_be_drawn = move |&item: &Id<ItemKind>| {
            self[item].weight_at(depth) > 0 || self[item].meter.is_some() && occurs(item)
        };
        let categories = self[bag].categories.at(depth).filter(|&(_, weight)| weight > 0);
        let by_category = categories.flat_map(|(category, _)| self[category].items.iter().copied());
        let named = self[bag].items.at(depth).filter(|&(_, weight)| weight > 0);
        let named = named.map(|(item, _)| item).filter(move |&item| occurs(item));
        by_category.filter(can_be_drawn).chain(named)
    }

    /// A rune's share among those of a category; 0 if no item of that category can have it there.
    pub(crate) fn rune_weight(&self, rune: &Rune, category: Id<Category>, depth: u8) -> i32 {
        let can_have_it = rune.categories.contains(&category)
            && self[category].runic.at(depth) > 0
            && (!rune.cursed || self[category].curse.is_some());
        if can_have_it { rune.weight_at(depth) } else { 0 }
    }

    /// Whether a bag names an item or its category, with some weight.
    pub(crate) fn bag_holds(&self, bag: Id<Loot>, item: Id<ItemKind>, depth: u8) -> bool {
        let Loot { categories, items, .. } = &*self[bag];
        categories.at(depth).any(|(own, weight)| own == self[item].category && weight > 0)
            || items.at(depth).any(|(own, weight)| own == item && weight > 0)
    }
}

impl DepthOdds {
    fn new(tables: &Tables, depth: u8) -> DepthOdds {
        let mut gains = Vec::new();
        for (id, item) in tables.items.iter() {
            if let Some(meter) = &item.meter {
                let gain = if item.depth.contains(depth) { meter.per_depth.at(depth) } else { 0 };
                gains.push((id, gain));
            }
        }
        let supplies = tables.supplies.iter().filter(|(_, row)| row.depth.contains(depth));
        let categories = tables.categories.iter();
        let categories = categories.map(|(_, row)| CategoryOdds::new(tables, row, &gains, depth));
        let foods = tables.items.iter().filter(|(_, item)| item.nutrition.0 > 0);
        DepthOdds {
            supplies: supplies.map(|(id, _)| id).collect(),
            bags: tables.loot.iter().map(|(_, bag)| BagOdds::new(tables, bag, depth)).collect(),
            categories: categories.collect(),
            foods: Odds::new(foods.map(|(id, item)| (id, item.weight_at(depth)))),
            food_floor: tables.plan.food_floor.at(depth).into(),
            spare_goal: tables.spare_goal_at(depth),
            needs: DepthNeeds::new(tables, depth),
            stretch: gains,
        }
    }

    /// One kind of item from a bag; a metered one only if the run's `meters` are given. After a
    /// category with nothing to give, it draws again, a few times.
    #[inline]
    pub fn draw(
        &self,
        bag: Id<Loot>,
        meters: Option<&[i32]>,
        rng: &mut Rng,
    ) -> Option<Id<ItemKind>> {
        const TRIES: usize = 20;
        let bag = &self.bags[bag.index()];
        let picks = if meters.is_some() { &bag.with_metered } else { &bag.without_metered };
        (0..TRIES).find_map(|_| match picks.draw(rng)? {
            Pick::Item(item) => Some(item),
            Pick::Category(category) => self.categories[category.index()].draw(meters, rng),
        })
    }
}

impl BagOdds {
    fn new(tables: &Tables, bag: &Loot, depth: u8) -> BagOdds {
        let categories = bag.categories.at(depth).map(|(id, weight)| (Pick::Category(id), weight));
        let items = bag.items.at(depth).filter(|&(id, _)| tables[id].depth.contains(depth));
        let unmetered = items.clone().filter(|&(id, _)| tables[id].meter.is_none());
        let as_pick = |(id, weight)| (Pick::Item(id), weight);
        BagOdds {
            with_metered: Odds::new(categories.clone().chain(items.map(as_pick))),
            without_metered: Odds::new(categories.chain(unmetered.map(as_pick))),
        }
    }
}

impl CategoryOdds {
    fn new(
        tables: &Tables,
        category: &Category,
        meters: &[(Id<ItemKind>, i32)],
        depth: u8,
    ) -> CategoryOdds {
        let mut unmetered = Vec::new();
        let mut metered = Vec::new();
        for &item in &category.items {
            let weight = tables[item].weight_at(depth);
            match meters.binary_search_by_key(&item, |&(item, _)| item) {
                Err(_) => unmetered.push((item, weight)),
                Ok(meter) if tables[item].depth.contains(depth) => {
                    metered.push(MeteredItem { item, meter, weight });
                }
                Ok(_) => {}
            }
        }
        CategoryOdds {
            unmetered_weight: unmetered.iter().map(|&(_, weight)| weight as u64).sum(),
            unmetered: Odds::new(unmetered.into_iter()),
            metered,
        }
    }

    #[inline]
    fn draw(&self, meters: Option<&[i32]>, rng: &mut Rng) -> Option<Id<ItemKind>> {
        if let Some(meters) = meters
            && !self.metered.is_empty()
        {
            let weights = self.metered.iter().map(|metered| {
                let weight = metered.weight.saturating_add(meters[metered.meter]);
                (metered.item, weight.max(0) as u64)
            });
            let metered_weight: u64 = weights.clone().map(|(_, weight)| weight).sum();
            let ticket = rng.below_wide(self.unmetered_weight + metered_weight);
            if let Some((item, _)) = ticket_holder(weights, ticket) {
                return Some(item);
            }
        }
        self.unmetered.draw(rng)
    }
}
