//! What the player knows of items, and how they learn more.
//!
//! Nothing here changes a level or its loot: a run's looks follow from its seed alone.

use super::{GameEvent, ItemEvent, Player, Scene, Thing};
use crate::content::{Category, Content, Id, ItemKind, Trial};
use crate::level::{Aura, Goods, ItemLabel, Veil};
use crate::rng::Seed;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// What the player has learnt of one thing. It counts only where its category hides something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lore {
    /// Whether it is on show as what it is: a tool, or a prize on a stand.
    pub kind: bool,
    /// Whether its enchantment, its charges and its rune are known.
    pub numbers: bool,
    /// Whether its rune has been seen to work.
    pub rune: bool,
    /// Whether it is known to be cursed or not.
    pub curse: bool,
    /// Whether its aura has been sensed.
    pub aura: bool,
    /// The kills or the uses that count toward knowing it.
    pub tries: u16,
    /// The turn on which it was put on, or was cursed while it was worn.
    pub worn_since: u32,
}

impl Lore {
    /// Of a thing about which there is nothing to learn.
    pub const WHOLE: Lore = Lore {
        kind: true,
        numbers: true,
        rune: true,
        curse: true,
        aura: true,
        tries: 0,
        worn_since: 0,
    };

    pub(super) fn is_blank(&self) -> bool {
        *self == Lore::default()
    }
}

/// What the player has learnt of whole kinds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Learning {
    /// The kinds that they have seen through the looks of.
    pub kinds: BTreeSet<Id<ItemKind>>,
    /// The kinds whose auras they have sensed.
    pub auras: BTreeSet<Id<ItemKind>>,
}

impl Learning {
    pub(super) fn is_blank(&self) -> bool {
        self.kinds.is_empty() && self.auras.is_empty()
    }
}

/// A kind that has a look in this run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Discovery {
    /// The kind.
    pub kind: Id<ItemKind>,
    /// What it looks like, if the player has found that out.
    pub look: Option<String>,
}

/// Whether a kind goes by a look until it is learnt.
fn has_look(content: &Content, kind: Id<ItemKind>) -> bool {
    let row = &content[kind];
    !content[row.category].looks.is_empty() && !row.known && !row.vital
}

/// The kinds of a category that go by looks, in order.
fn kinds_with_looks(
    content: &Content,
    category: Id<Category>,
) -> impl Iterator<Item = Id<ItemKind>> {
    content[category].items.iter().copied().filter(|&kind| has_look(content, kind))
}

/// Whether anything about the things of a kind can be unknown.
pub(super) fn has_secrets(content: &Content, kind: Id<ItemKind>) -> bool {
    let category = &content[content[kind].category];
    has_look(content, kind) || category.known_after.is_some() || category.curse.is_some()
}

fn aura_of(content: &Content, goods: &Goods) -> Option<Aura> {
    if goods.cursed || goods.enchantment < 0 || content[goods.kind].harmful {
        Some(Aura::Bad)
    } else if goods.enchantment > 0 || has_look(content, goods.kind) {
        Some(Aura::Good)
    } else {
        None
    }
}

impl Scene {
    /// Whether the player knows a kind when they see it.
    pub fn knows_kind(&self, kind: Id<ItemKind>) -> bool {
        self.player.is_all_seeing
            || !has_look(self.content(), kind)
            || self.player.learning.kinds.contains(&kind)
    }

    /// What the player does not know of a thing.
    pub fn veil(&self, thing: &Thing) -> Veil {
        let content = self.content();
        let Thing { goods, lore, .. } = thing;
        if self.player.is_all_seeing || thing.is_for_a_puzzle(content) {
            return Veil::default();
        }
        let category = &content[content[goods.kind].category];
        let is_disguised = !lore.kind && !self.knows_kind(goods.kind);
        let numbers = category.known_after.is_some() && !lore.numbers;
        let curse = (numbers || is_disguised) && !lore.curse && !lore.aura;
        // A cursed ring says nothing of the other rings of its kind.
        let is_sensed = lore.aura || self.player.learning.auras.contains(&goods.kind);
        let is_news = (numbers || is_disguised) && (curse || !goods.cursed);
        Veil {
            look: is_disguised.then(|| self.look_of(goods.kind)),
            numbers,
            rune: (numbers || is_disguised) && !lore.rune,
            curse: curse && category.curse.is_some(),
            aura: if is_sensed && is_news { aura_of(content, goods) } else { None },
        }
    }

    /// Which of its category's looks a kind has in this run.
    fn look_of(&self, kind: Id<ItemKind>) -> u16 {
        let content = self.content();
        let category = content[kind].category;
        let kinds = Vec::from_iter(kinds_with_looks(content, category));
        let mut looks = Vec::from_iter(0..kinds.len().max(content[category].looks.len()) as u16);
        content[category].rng(Seed(self.floor.level.seed).named("looks")).shuffle(&mut looks);
        looks[kinds.partition_point(|&other| other < kind)]
    }

    /// A thing as the player takes it to be, with no enchantment, rune or curse that they do not know
    /// of. None if they do not know its kind.
    pub fn as_known(&self, thing: &Thing) -> Option<Thing> {
        let veil = self.veil(thing);
        if veil.look.is_some() {
            return None;
        }
        let mut known = *thing;
        if veil.numbers {
            known.goods.enchantment = 0;
            known.spent = 0;
        }
        known.goods.rune.take_if(|_| veil.rune);
        known.goods.cursed &= !veil.curse;
        Some(known)
    }

    /// The player as they take themselves to be: what they wear is [as they know it](Scene::as_known).
    pub fn player_as_known(&self) -> Player {
        let mut player = self.player.clone();
        for thing in player.pack.iter_mut().filter(|thing| thing.is_worn) {
            *thing = self.as_known(thing).unwrap_or(*thing);
        }
        player.refit(self.content());
        player
    }

    /// Every kind that has a look, by category, with what the player has found out.
    pub fn discoveries(&self) -> Vec<Discovery> {
        let content = self.content();
        let categories = content.categories.iter();
        let kinds = categories.flat_map(|(category, _)| kinds_with_looks(content, category));
        let look = |kind| {
            let veil = Veil { look: Some(self.look_of(kind)), ..Veil::default() };
            ItemLabel { veil, ..ItemLabel::plain(Goods::one(kind)) }.kind_name(content)
        };
        kinds
            .map(|kind| Discovery { kind, look: self.knows_kind(kind).then(|| look(kind)) })
            .collect()
    }

    /// Has the player know all about what they carry, without a word.
    pub fn identify_pack(&mut self) {
        self.player.know_pack(self.floor.level.content());
    }

    /// Has the player know a thing's kind, and tells them if that is news. The last kind of a
    /// category is then known too.
    pub(super) fn learn_kind(&mut self, thing: &Thing) {
        let content = self.content().clone();
        let kind = thing.goods.kind;
        let was = self.label(thing);
        if !has_look(&content, kind) || !self.player.learning.kinds.insert(kind) {
            return;
        }
        if was.veil.look.is_some() {
            self.tell(GameEvent::Item(was, ItemEvent::Recognised));
        }
        let known = &mut self.player.learning.kinds;
        let all = kinds_with_looks(&content, content[kind].category);
        if let [last] = Vec::from_iter(all.filter(|other| !known.contains(other)))[..] {
            known.insert(last);
        }
    }

    /// Has the player know all about the thing in a place of their pack.
    pub(super) fn learn_all(&mut self, slot: usize) {
        let thing = self.player.pack[slot];
        self.learn_kind(&thing);
        if self.veil(&thing) == Veil::default() {
            return;
        }
        let lore = &mut self.player.pack[slot].lore;
        *lore = Lore { worn_since: lore.worn_since, ..Lore::WHOLE };
        let known = self.player.pack[slot];
        self.tell_of_item(&known, ItemEvent::Identified);
    }

    /// Shows all about the thing in a place of the pack, or else the first that is not known.
    pub(super) fn identify(&mut self, chosen: Option<usize>) {
        let pack = &self.player.pack;
        let first_unknown = || pack.iter().position(|thing| self.veil(thing) != Veil::default());
        if let Some(slot) = chosen.filter(|&slot| slot < pack.len()).or_else(first_unknown) {
            self.learn_all(slot);
        }
    }

    /// Shows the auras of all in the pack and on the level, and where those things lie.
    pub(super) fn sense_auras(&mut self) {
        let content = self.content().clone();
        for (_, thing) in &mut self.floor.things {
            thing.is_known |= aura_of(&content, &thing.goods).is_some();
        }
        let lying = self.floor.things.iter_mut().map(|(_, thing)| thing);
        for thing in lying.chain(&mut self.player.pack) {
            let kind = thing.goods.kind;
            let varies = content[content[kind].category].known_after.is_some();
            if has_look(&content, kind) && !varies {
                self.player.learning.auras.insert(kind);
            } else if has_secrets(&content, kind) {
                thing.lore.aura = true;
                // With no aura at all, it is plain.
                thing.lore.numbers |= aura_of(&content, &thing.goods).is_none();
            }
        }
    }

    /// The trial that will show a thing's numbers; none if they are known.
    pub fn trial_of(&self, thing: &Thing) -> Option<Trial> {
        let content = self.content();
        let trial = content[content[thing.goods.kind].category].known_after?;
        (!thing.lore.numbers && !thing.is_for_a_puzzle(content)).then_some(trial)
    }

    /// How many more kills, turns or uses that trial takes.
    pub fn rest_of_trial(&self, thing: &Thing, trial: Trial) -> i32 {
        match trial {
            Trial::Kills(count) | Trial::Uses(count) => count.0 - i32::from(thing.lore.tries),
            Trial::Turns(turns) if thing.is_worn => turns.0 - self.turns_worn(thing),
            Trial::Turns(turns) => turns.0,
        }
    }

    pub(super) fn turns_worn(&self, thing: &Thing) -> i32 {
        self.turn.saturating_sub(thing.lore.worn_since).try_into().unwrap_or(i32::MAX)
    }

    /// Counts a kill toward knowing what is worn.
    pub(super) fn try_by_kill(&mut self) {
        for slot in 0..self.player.pack.len() {
            let thing = &self.player.pack[slot];
            if thing.is_worn && matches!(self.trial_of(thing), Some(Trial::Kills(_))) {
                let tries = &mut self.player.pack[slot].lore.tries;
                *tries = tries.saturating_add(1);
            }
        }
    }

    /// Counts a charge toward knowing the thing in a place of the pack.
    pub(super) fn try_by_use(&mut self, slot: usize) {
        if matches!(self.trial_of(&self.player.pack[slot]), Some(Trial::Uses(_))) {
            let tries = &mut self.player.pack[slot].lore.tries;
            *tries = tries.saturating_add(1);
        }
    }

    /// Shows the numbers of all that has been through its trial, or has run out of charges.
    pub(super) fn finish_trials(&mut self) {
        for slot in 0..self.player.pack.len() {
            let thing = &self.player.pack[slot];
            let Some(trial) = self.trial_of(thing) else { continue };
            if self.rest_of_trial(thing, trial) <= 0 || thing.is_spent(self.content()) {
                self.learn_all(slot);
            }
        }
    }

    /// Has the player know the rune of the thing in a place of their pack.
    pub(super) fn learn_rune(&mut self, slot: usize) {
        if self.veil(&self.player.pack[slot]).rune {
            self.player.pack[slot].lore.rune = true;
            let thing = self.player.pack[slot];
            self.tell_of_item(&thing, ItemEvent::RuneShown);
        }
    }
}

impl Player {
    /// Knows all about what they carry.
    pub(super) fn know_pack(&mut self, content: &Content) {
        for thing in self.pack.iter_mut().filter(|thing| has_secrets(content, thing.goods.kind)) {
            thing.lore = Lore { worn_since: thing.lore.worn_since, ..Lore::WHOLE };
            if has_look(content, thing.goods.kind) {
                self.learning.kinds.insert(thing.goods.kind);
            }
        }
    }
}
