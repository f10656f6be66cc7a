//! Drawing a depth's loot: supplies, rubber bands and the food floor.

use super::Scale;
use crate::content::{Content, Id, ItemKind, Loot, Supply, Weighted};
use crate::level::{Goods, ItemSource};
use crate::rng::{Rng, Seed};

/// What a run has been given so far.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Ledger {
    /// For each metered item, what its rubber band adds to its weight.
    bands: Vec<(Id<ItemKind>, i32)>,
    nutrition: i64,
}

/// A ledger, open at one depth.
struct Draw<'a> {
    ledger: &'a mut Ledger,
    content: &'a Content,
    depth: u8,
    loot: Vec<(Goods, ItemSource)>,
}

impl Ledger {
    pub fn new(content: &Content) -> Ledger {
        let metered = content.items.iter().filter(|(_, item)| item.meter.is_some());
        Ledger { bands: metered.map(|(id, _)| (id, 0)).collect(), nutrition: 0 }
    }

    /// Prizes from a bag, of different kinds as far as may be. No ledger counts them, so none is metered.
    pub fn prizes(
        content: &Content,
        bag: &Loot,
        count: i32,
        depth: u8,
        rng: &mut Rng,
    ) -> Vec<Goods> {
        const TRIES: usize = 6;
        let ledger = &mut Ledger { bands: Vec::new(), nutrition: 0 };
        let mut draw = Draw { ledger, content, depth, loot: Vec::new() };
        for _ in 0..count {
            let is_new = |kind| draw.loot.iter().all(|(goods, _)| goods.kind != kind);
            let mut kinds =
                (1..=TRIES).map_while(|tried| Some((tried, draw.kind(bag, false, rng)?)));
            if let Some((_, kind)) = kinds.find(|&(tried, kind)| tried == TRIES || is_new(kind)) {
                draw.give(kind, Some(bag), false, rng);
            }
        }
        draw.loot.into_iter().map(|(goods, _)| goods).collect()
    }

    /// Draws the loot of the next depth, and books it.
    pub fn supply(
        &mut self,
        content: &Content,
        depth: u8,
        seed: Seed,
        scale: Scale,
    ) -> Vec<(Goods, ItemSource)> {
        for (item, band) in &mut self.bands {
            let meter =
                content[*item].meter.as_ref().filter(|_| content[*item].depth.contains(depth));
            *band += meter.map_or(0, |meter| meter.per_depth.at(depth));
        }
        let mut draw = Draw { ledger: self, content, depth, loot: Vec::with_capacity(16) };
        for (_, supply) in content.supplies.iter().filter(|(_, row)| row.depth.contains(depth)) {
            draw.supply(supply, scale, &mut supply.rng(seed));
        }
        if draw.is_hungry() {
            let rng = &mut seed.named("food floor").rng();
            while draw.feed(rng) {}
        }
        draw.loot
    }
}

impl Draw<'_> {
    fn supply(&mut self, supply: &Supply, scale: Scale, rng: &mut Rng) {
        let count = supply.count.roll(self.depth, rng) + rng.streak(supply.more.at(self.depth));
        for _ in 0..count {
            if supply.feeds && self.feed(rng) {
                continue;
            }
            // A draw that the rubber bands care about stands once. Any other stands as many times
            // as the map is large, each time drawn anew.
            let bag = &self.content[supply.loot];
            let Some(first) = self.kind(bag, true, rng) else { continue };
            let fixed = !supply.scales || self.content[first].meter.is_some();
            for nth in 0..if fixed { 1 } else { scale.count(1, rng) } {
                if let Some(kind) = if nth == 0 { Some(first) } else { self.kind(bag, false, rng) }
                {
                    self.give(kind, Some(bag), supply.carried, rng);
                }
            }
        }
    }

    fn is_hungry(&self) -> bool {
        self.ledger.nutrition < self.content.plan.food_floor.at(self.depth).into()
    }

    /// Gives food if the run is under the floor, and says whether it did.
    fn feed(&mut self, rng: &mut Rng) -> bool {
        let foods = self.content.items.iter().filter(|(_, item)| item.nutrition.0 > 0);
        let foods = foods.map(|(id, item)| (id, item.weight_at(self.depth)));
        let food = self.is_hungry().then(|| rng.weighted(foods)).flatten();
        food.map(|food| self.give(food, None, false, rng)).is_some()
    }

    /// One kind of item from a bag. A category with nothing in stock is drawn again, a few times.
    fn kind(&self, bag: &Loot, metered_too: bool, rng: &mut Rng) -> Option<Id<ItemKind>> {
        const TRIES: usize = 20;
        let weight = |id: Id<ItemKind>| match self.content[id].meter {
            None => self.content[id].weight_at(self.depth),
            Some(_) if metered_too => self.metered_weight(id),
            Some(_) => 0,
        };
        let allowed = |&(id, _): &(Id<ItemKind>, i32)| {
            let item = &self.content[id];
            item.depth.contains(self.depth) && (metered_too || item.meter.is_none())
        };
        let categories = bag.categories.at(self.depth).map(|(id, weight)| (Err(id), weight));
        let items = bag.items.at(self.depth).filter(allowed).map(|(id, weight)| (Ok(id), weight));
        let choices = categories.chain(items);
        (0..TRIES).find_map(|_| match rng.weighted(choices.clone())? {
            Ok(item) => Some(item),
            Err(category) => {
                rng.weighted(self.content[category].items.iter().map(|&id| (id, weight(id))))
            }
        })
    }

    fn metered_weight(&self, id: Id<ItemKind>) -> i32 {
        let item = &self.content[id];
        let band = self.ledger.bands.iter().find(|(metered, _)| *metered == id);
        let band = band.filter(|_| item.depth.contains(self.depth));
        band.map_or(0, |(_, band)| item.weight.at(self.depth) + band)
    }

    fn give(&mut self, kind: Id<ItemKind>, bag: Option<&Loot>, carried: bool, rng: &mut Rng) {
        let (item, depth) = (&self.content[kind], self.depth);
        let category = &self.content[item.category];
        let enchantment =
            match (category.enchanted.at(depth), bag.and_then(|bag| bag.enchantment.as_ref())) {
                (0, _) => 0,
                (_, Some(amount)) => amount.roll(depth, rng),
                (chance, None) if rng.chance(chance) => category.enchantment.roll(depth, rng),
                (_, None) => 0,
            };
        let quantity = item.quantity.roll(depth, rng);
        let source = match (carried, item.even) {
            (true, _) => ItemSource::Carried,
            (false, true) => ItemSource::Even,
            (false, false) => ItemSource::Lottery,
        };
        if !carried {
            self.ledger.nutrition += i64::from(item.nutrition.0) * i64::from(quantity);
        }
        if let Some(meter) = &item.meter {
            let bands = self.ledger.bands.iter_mut().filter(|(metered, _)| *metered == kind);
            bands.for_each(|(_, band)| *band = band.saturating_sub(meter.per_item.at(depth)));
        }
        self.loot.push((Goods { kind, quantity, enchantment }, source));
    }
}
