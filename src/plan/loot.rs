//! Drawing a depth's loot: supplies, rubber bands and the food floor.

use super::Scale;
use crate::content::{Content, Id, ItemKind, Loot, Stock, Supply};
use crate::level::{Goods, ItemSource};
use crate::rng::{Rng, Seed};

/// What a run has been given so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Ledger {
    /// For each metered item, what its rubber band adds to its weight.
    bands: Vec<i32>,
    nutrition: i64,
    /// For each quota, how many machines.
    pub quotas: Vec<i32>,
}

/// A ledger, open at one depth.
pub(super) struct Draw<'a> {
    pub ledger: &'a mut Ledger,
    pub content: &'a Content,
    pub stock: &'a Stock,
    pub depth: u8,
    pub loot: &'a mut Vec<(Goods, ItemSource)>,
}

impl Ledger {
    /// Starts a run.
    pub fn open(&mut self, content: &Content) {
        for (list, count) in [
            (&mut self.bands, content.stock(1).stretch.len()),
            (&mut self.quotas, content.quotas.iter().len()),
        ] {
            list.clear();
            list.resize(count, 0);
        }
        self.nutrition = 0;
    }
}

/// Prizes from a bag, of different kinds as far as may be. No ledger counts them, so none is metered.
pub(super) fn prizes(
    content: &Content,
    bag: Id<Loot>,
    count: i32,
    depth: u8,
    rng: &mut Rng,
) -> Vec<Goods> {
    const TRIES: usize = 6;
    let mut prizes = Vec::<Goods>::with_capacity(count as usize);
    for _ in 0..count {
        let mut kinds = (1..=TRIES)
            .map_while(|tried| Some((tried, content.stock(depth).draw(bag, None, rng)?)));
        if let Some((_, kind)) = kinds
            .find(|&(tried, kind)| tried == TRIES || prizes.iter().all(|goods| goods.kind != kind))
        {
            prizes.push(roll(content, kind, Some(&content[bag]), depth, rng));
        }
    }
    prizes
}

/// The quantity and the enchantment of one find.
#[inline]
fn roll(
    content: &Content,
    kind: Id<ItemKind>,
    bag: Option<&Loot>,
    depth: u8,
    rng: &mut Rng,
) -> Goods {
    let category = &content[content[kind].category];
    let enchantment =
        match (category.enchanted.at(depth), bag.and_then(|bag| bag.enchantment.as_ref())) {
            (0, _) => 0,
            (_, Some(amount)) => amount.roll(depth, rng),
            (chance, None) if rng.chance(chance) => category.enchantment.roll(depth, rng),
            (_, None) => 0,
        };
    Goods { kind, quantity: content[kind].quantity.roll(depth, rng), enchantment }
}

impl Draw<'_> {
    /// Draws the depth's loot from the supplies that are `wanted`, and books it.
    #[inline]
    pub fn all(&mut self, seed: Seed, scale: Scale, wanted: impl Fn(Id<Supply>) -> bool) {
        let (content, stock) = (self.content, self.stock);
        self.ledger
            .bands
            .iter_mut()
            .zip(&stock.stretch)
            .for_each(|(band, (_, more))| *band += more);
        for &supply in stock.supplies.iter().filter(|&&supply| wanted(supply)) {
            self.supply(&content[supply], scale, &mut content[supply].rng(seed));
        }
        if self.is_hungry() {
            let rng = &mut seed.named("food floor").rng();
            while self.feed(rng) {}
        }
    }

    fn supply(&mut self, supply: &Supply, scale: Scale, rng: &mut Rng) {
        let more = supply.more.at(self.depth);
        let count =
            supply.count.roll(self.depth, rng) + if more > 0 { rng.streak(more) } else { 0 };
        let bag = Some(&*self.content[supply.loot]);
        for _ in 0..count {
            if supply.feeds && self.feed(rng) {
                continue;
            }
            // A draw that the rubber bands care about stands once. Any other stands as many times
            // as the map is large, each time drawn anew.
            let Some(first) = self.stock.draw(supply.loot, Some(&self.ledger.bands), rng) else {
                continue;
            };
            let is_fixed =
                scale.is_usual() || !supply.scales || self.content[first].meter.is_some();
            for nth in 0..if is_fixed { 1 } else { scale.count(1, rng) } {
                if let Some(kind) =
                    if nth == 0 { Some(first) } else { self.stock.draw(supply.loot, None, rng) }
                {
                    self.give(kind, bag, supply.carried, rng);
                }
            }
        }
    }

    fn is_hungry(&self) -> bool {
        self.ledger.nutrition < self.stock.food_floor
    }

    /// Gives food if the run is under the floor, and says whether it did.
    #[inline]
    fn feed(&mut self, rng: &mut Rng) -> bool {
        let food = self.is_hungry().then(|| self.stock.foods.draw(rng)).flatten();
        food.map(|food| self.give(food, None, false, rng)).is_some()
    }

    #[inline]
    fn give(&mut self, kind: Id<ItemKind>, bag: Option<&Loot>, carried: bool, rng: &mut Rng) {
        let (item, goods) = (&self.content[kind], roll(self.content, kind, bag, self.depth, rng));
        let source = match (carried, item.even) {
            (true, _) => ItemSource::Carried,
            (false, true) => ItemSource::Even,
            (false, false) => ItemSource::Lottery,
        };
        if !carried {
            self.ledger.nutrition += i64::from(item.nutrition.0) * i64::from(goods.quantity);
        }
        if let Some(meter) = &item.meter
            && let Ok(band) = self.stock.stretch.binary_search_by_key(&kind, |band| band.0)
        {
            self.ledger.bands[band] =
                self.ledger.bands[band].saturating_sub(meter.per_item.at(self.depth));
        }
        self.loot.push((goods, source));
    }
}
