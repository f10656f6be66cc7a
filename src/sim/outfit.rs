//! A head start: the player as they might be after some depths, for a designer who starts below them.

use super::{Scene, Thing};
use crate::content::{Content, Help, ItemKind};
use crate::level::Goods;

/// What is used up is kept only from this many of the last depths.
const DEPTHS_OF_SUPPLIES: usize = 3;
/// How many things with charges are kept, the last found first.
const MOST_WITH_CHARGES: usize = 4;
/// This much of the pack is left free.
const ROOM_TO_SPARE: usize = 4;

impl Scene {
    /// Makes the most of the `finds` of each depth above, the deepest last, as a careful player would
    /// have. They have grown by all that helps them grow, wear the best gear that they can, have
    /// spent their enchantments on it, and know what they carry. No time passes, and the run is marked.
    pub fn outfit(&mut self, finds: &[Vec<Goods>]) {
        let content = self.content().clone();
        let is_wanted = |goods: &&Goods| {
            let kind = &content[goods.kind];
            !kind.vital && !kind.harmful && !goods.cursed && goods.enchantment >= 0
        };
        let all = Vec::from_iter(finds.iter().flatten().filter(is_wanted).copied());
        let recent = finds.iter().rev().take(DEPTHS_OF_SUPPLIES).flatten().filter(is_wanted);
        let doing = |help| {
            all.iter()
                .filter(|goods| helps(&content[goods.kind], help))
                .copied()
                .collect::<Vec<_>>()
        };

        // Using things may do more than to the player, so it is done on a copy.
        let mut trial = self.clone();
        for goods in doing(Help::Grows) {
            trial.use_up(goods, |_| None);
        }
        trial.dress(&all);
        for goods in doing(Help::Enchants) {
            trial.use_up(goods, Scene::least_enchanted_arms);
        }
        trial.pack_supplies(&all, recent.copied());

        let player = &mut self.player;
        player.pack = trial.player.pack;
        player.strength = trial.player.strength;
        player.body.full = trial.player.body.full;
        player.body.health = player.body.full;
        player.is_marked = true;
        player.refit(&content);
        player.know_pack(&content);
        let kinds = trial.player.learning.kinds;
        player.learning.kinds.extend(kinds);
        self.look();
    }

    /// Applies each of some goods, to the thing that `target` picks if it picks any.
    fn use_up(&mut self, goods: Goods, target: fn(&Scene) -> Option<usize>) {
        let content = self.content().clone();
        for _ in 0..goods.quantity {
            let slot = self.player.pack.len();
            self.player.pack.push(Thing::new(Goods { quantity: 1, ..goods }));
            self.player.know_pack(&content);
            self.apply(slot, target(self));
            self.resolve();
            self.player.pack.truncate(slot);
        }
    }

    fn least_enchanted_arms(&self) -> Option<usize> {
        let pack = self.player.pack.iter().enumerate();
        let arms = pack.filter(|(_, thing)| thing.is_worn && thing.is_arms(self.content()));
        arms.min_by_key(|(_, thing)| thing.goods.enchantment).map(|(slot, _)| slot)
    }

    /// Puts on each find that is better than what it would take off, which is then left behind.
    fn dress(&mut self, finds: &[Goods]) {
        let content = self.content().clone();
        for &goods in finds {
            let kind = &content[goods.kind];
            if content[kind.category].slots.0 == 0 || kind.strength.0 > self.player.might(&content)
            {
                continue;
            }
            if let Some(rival) = self.player.rival(&content, goods.kind) {
                if self.worth(&self.player.pack[rival].goods) >= self.worth(&goods) {
                    continue;
                }
                self.player.give_up(&content, rival);
            }
            self.player.pack.push(Thing::new(goods));
            self.player.put_on(&content, self.player.pack.len() - 1);
        }
    }

    /// A figure by which to compare gear of one category.
    fn worth(&self, goods: &Goods) -> (i32, i32) {
        let content = self.content();
        let harm = self.player.harm_of(content, goods).map_or(0, |[least, most]| least + most);
        (harm + self.player.defence_of(content, goods), goods.enchantment)
    }

    /// Packs all the treasure, a few things with charges, and what is left of the `recent` supplies.
    fn pack_supplies(&mut self, all: &[Goods], recent: impl Iterator<Item = Goods>) {
        let content = self.content().clone();
        let treasure = all.iter().filter(|&&goods| Thing::new(goods).is_mere_treasure(&content));
        let charged = all.iter().rev().filter(|goods| content[goods.kind].charges.is_some());
        let kept = treasure.chain(charged.take(MOST_WITH_CHARGES)).copied();
        let room = (content.player.capacity.0 as usize).saturating_sub(ROOM_TO_SPARE);
        for goods in kept.chain(recent.filter(|goods| is_a_supply(&content, goods))) {
            let thing = Thing::new(goods);
            if thing.is_mere_treasure(&content) || self.player.load(&content) < room {
                self.player.stow(&content, thing);
            }
        }
    }
}

fn helps(kind: &ItemKind, help: Help) -> bool {
    kind.charges.is_none()
        && kind.applied.iter().any(|effect| effect.may(|account| account.help == help))
}

/// Whether something is kept until it is needed, and is then used up.
fn is_a_supply(content: &Content, goods: &Goods) -> bool {
    let kind = &content[goods.kind];
    let is_lasting = kind.charges.is_some() || content[kind.category].slots.0 > 0;
    let is_used_at_once = helps(kind, Help::Grows) || helps(kind, Help::Enchants);
    !is_lasting && !is_used_at_once && !Thing::new(*goods).is_mere_treasure(content)
}
