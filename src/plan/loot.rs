//! Drawing a depth's loot: supplies, rubber bands and the food floor.

use super::vaults::VaultsHad;
use super::{Scale, Setting};
use crate::content::{Content, DepthOdds, Id, ItemKind, Loot, Supply};
use crate::level::{Goods, ItemSource};
use crate::rng::{Rng, Seed};

/// How many times a prize is drawn before a second of one kind is accepted.
const PRIZE_DRAWS: usize = 6;

/// What a run has been given so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Ledger {
    /// For each metered item, what its rubber band adds to its weight.
    bands: Vec<i32>,
    nutrition: i64,
    pub vaults: VaultsHad,
}

impl Ledger {
    /// Starts a run. The lists keep their memory, for a search that goes through many.
    pub fn reset(&mut self, content: &Content) {
        self.bands.clear();
        self.bands.resize(content.odds_at(1).stretch.len(), 0);
        self.vaults.reset(content);
        self.nutrition = 0;
    }
}

/// The items whose curses and runes are rolled.
#[derive(Clone, Copy)]
pub(super) enum Affixed<'a> {
    All,
    /// For each item, whether it is one. A search has no use for those of the rest.
    Only(&'a [bool]),
}

impl Affixed<'_> {
    #[inline]
    fn has(self, item: Id<ItemKind>) -> bool {
        match self {
            Affixed::All => true,
            Affixed::Only(items) => items[item.index()],
        }
    }
}

/// The drawing of one depth's loot.
pub(super) struct LootDraw<'a> {
    content: &'a Content,
    depth: u8,
    odds: &'a DepthOdds,
    affixed: Affixed<'a>,
    ledger: &'a mut Ledger,
    loot: &'a mut Vec<(Goods, ItemSource)>,
}

impl<'a> LootDraw<'a> {
    /// What is drawn is added to `loot`, and booked in the `ledger`.
    #[inline]
    pub fn new(
        setting: &Setting<'a>,
        ledger: &'a mut Ledger,
        loot: &'a mut Vec<(Goods, ItemSource)>,
    ) -> LootDraw<'a> {
        let &Setting { content, depth, affixed, .. } = setting;
        LootDraw { content, depth, affixed, odds: content.odds_at(depth), ledger, loot }
    }

    /// Draws from the supplies that are `wanted`, and then any goal or food that the run lacks.
    #[inline]
    pub fn draw(mut self, seed: Seed, scale: Scale, wanted: impl Fn(Id<Supply>) -> bool) {
        for (band, (_, more)) in self.ledger.bands.iter_mut().zip(&self.odds.stretch) {
            *band += more;
        }
        for &id in self.odds.supplies.iter().filter(|&&id| wanted(id)) {
            let supply = &self.content[id];
            self.draw_supply(supply, scale, &mut supply.rng(seed));
        }
        if let Some(goal) = self.odds.spare_goal
            && !self.ledger.vaults.has_goal
        {
            self.loot.push((Goods::one(goal), ItemSource::Even));
        }
        if self.is_hungry() {
            let rng = &mut seed.named("food floor").rng();
            while let Some(food) = self.food_if_hungry(rng) {
                self.give(food, None, rng);
            }
        }
    }

    /// Draws from the supplies for a level of a branch: no metered item, no goal, and no food for the
    /// floor. The ledger is a new one, which has no rubber bands.
    pub fn draw_for_branch(mut self, seed: Seed, scale: Scale) {
        self.ledger.nutrition = self.odds.food_floor;
        for &id in &self.odds.supplies {
            let supply = &self.content[id];
            self.draw_supply(supply, scale, &mut supply.rng(seed));
        }
        let goal = self.content.pack.goal;
        self.loot.retain(|(goods, _)| Some(goods.kind) != goal);
    }

    fn draw_supply(&mut self, supply: &Supply, scale: Scale, rng: &mut Rng) {
        let mut count = supply.count.roll(self.depth, rng);
        let more = supply.more.at(self.depth);
        if more > 0 {
            count += rng.streak(more);
        }
        for _ in 0..count {
            if supply.feeds
                && let Some(food) = self.food_if_hungry(rng)
            {
                self.give(food, None, rng);
            } else {
                self.draw_find(supply, scale, rng);
            }
        }
    }

    /// One draw from a supply. A metered item, or the goal, is given once. Any other draw is made as many times as
    /// the map is large.
    #[inline]
    fn draw_find(&mut self, supply: &Supply, scale: Scale, rng: &mut Rng) {
        let has_bands = self.ledger.bands.len() == self.odds.stretch.len();
        let Some(first) = self.odds.draw(supply.loot, has_bands.then_some(&self.ledger.bands), rng)
        else {
            return;
        };
        let is_counted = self.content[first].meter.is_some() || self.is_goal(first);
        let is_once = scale.is_usual() || !supply.scales || is_counted;
        let times = if is_once { 1 } else { scale.count(1, rng) };
        if times > 0 {
            self.give(first, Some(supply), rng);
        }
        for _ in 1..times {
            if let Some(kind) = self.odds.draw(supply.loot, None, rng) {
                self.give(kind, Some(supply), rng);
            }
        }
    }

    fn is_goal(&self, kind: Id<ItemKind>) -> bool {
        self.content.pack.goal == Some(kind)
    }

    fn is_hungry(&self) -> bool {
        self.ledger.nutrition < self.odds.food_floor
    }

    #[inline]
    fn food_if_hungry(&self, rng: &mut Rng) -> Option<Id<ItemKind>> {
        if self.is_hungry() { self.odds.foods.draw(rng) } else { None }
    }

    /// Adds a find, from a supply or else for the food floor.
    #[inline]
    fn give(&mut self, kind: Id<ItemKind>, supply: Option<&Supply>, rng: &mut Rng) {
        let item = &self.content[kind];
        let bag = supply.map(|supply| &*self.content[supply.loot]);
        let mut goods = roll(self.content, kind, bag, self.depth, rng);
        let is_choice = bag.is_some_and(|bag| bag.enchantment.is_some()) || item.vital;
        let luck = if is_choice { Luck::NeverCursed } else { Luck::Any };
        if self.affixed.has(kind) {
            roll_affixes(self.content, &mut goods, luck, self.depth, rng);
        }
        let source = if supply.is_some_and(|supply| supply.carried) {
            ItemSource::Carried
        } else if item.even || self.is_goal(kind) {
            ItemSource::Even
        } else {
            ItemSource::Lottery
        };
        // What a monster carries may never be won.
        if source != ItemSource::Carried {
            self.ledger.nutrition += i64::from(item.nutrition.0) * i64::from(goods.quantity);
        }
        if let Some(meter) = &item.meter
            && let Ok(nth) = self.odds.stretch.binary_search_by_key(&kind, |&(metered, _)| metered)
        {
            let band = &mut self.ledger.bands[nth];
            *band = band.saturating_sub(meter.per_item.at(self.depth));
        }
        self.loot.push((goods, source));
    }
}

/// Prizes from a bag, of different kinds as far as may be. No ledger counts them, so none is metered.
pub(super) fn prizes(
    content: &Content,
    bag: Id<Loot>,
    count: i32,
    depth: u8,
    affixed: Affixed,
    rng: &mut Rng,
) -> Vec<Goods> {
    let mut prizes: Vec<Goods> = Vec::with_capacity(count as usize);
    for _ in 0..count {
        for draw in 1..=PRIZE_DRAWS {
            let Some(kind) = content.odds_at(depth).draw(bag, None, rng) else { break };
            if draw == PRIZE_DRAWS || prizes.iter().all(|prize| prize.kind != kind) {
                let mut prize = roll(content, kind, Some(&content[bag]), depth, rng);
                if affixed.has(kind) {
                    roll_affixes(content, &mut prize, Luck::NeverCursed, depth, rng);
                }
                prizes.push(prize);
                break;
            }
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
    let chance = category.enchanted.at(depth);
    let enchantment = if chance == 0 {
        0
    } else if let Some(amount) = bag.and_then(|bag| bag.enchantment.as_ref()) {
        amount.roll(depth, rng)
    } else if rng.chance(chance) {
        category.enchantment.roll(depth, rng)
    } else {
        0
    };
    Goods { quantity: content[kind].quantity.roll(depth, rng), enchantment, ..Goods::one(kind) }
}

/// How a find may turn out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Luck {
    Any,
    NeverCursed,
}

/// Gives a find its curse and its rune. They are rolled apart from the stream that it was drawn
/// from, so that neither changes what else a run holds.
#[inline]
fn roll_affixes(content: &Content, goods: &mut Goods, luck: Luck, depth: u8, drawn_from: &Rng) {
    let category = content[goods.kind].category;
    let row = &content[category];
    if !row.has_affixes(depth) {
        return;
    }
    let rng = &mut drawn_from.clone().seed().rng();
    if let Some(curse) = &row.curse
        && luck == Luck::Any
        && rng.chance(curse.chance.at(depth))
    {
        goods.cursed = true;
        goods.enchantment = curse.enchantment.roll(depth, rng);
    }
    if (goods.cursed || goods.enchantment > 0) && rng.chance(row.runic.at(depth)) {
        let cursed = goods.cursed;
        let runes = content.runes.iter().filter(|(_, rune)| rune.cursed == cursed);
        goods.rune =
            rng.weighted(runes.map(|(id, rune)| (id, content.rune_weight(rune, category, depth))));
    }
}
