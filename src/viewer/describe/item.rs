//! An item in words: its numbers, what wearing it would change, and what enchanting it would.

use super::effects::Wording;
use super::player::{as_known, figures};
use super::{Card, counted, listed, span};
use crate::level::{Goods, ItemLabel};
use crate::look::Look;
use crate::sim::{ChargesLeft, Scene, Thing};
use crate::viewer::screen::PLAIN;

/// What the player calls a thing.
pub fn item_name(scene: &Scene, thing: &Thing) -> String {
    scene.label(thing).name(scene.content())
}

/// A cell with a thing lying in it.
pub fn item_look(scene: &Scene, thing: &Thing, under: Look) -> Look {
    let goods = thing.goods;
    under.with_label(
        &ItemLabel { veil: scene.veil(thing), ..ItemLabel::plain(goods) },
        scene.content(),
    )
}

/// The card of a thing, which is in the player's pack if it has a `slot`.
pub fn item(scene: &Scene, thing: &Thing, slot: Option<usize>) -> Card {
    let content = scene.content();
    let mut card = Card::new(&item_name(scene, thing));
    let purse = (thing.goods.price > 0).then(|| {
        let money = Goods::sum_of_money(scene.player.money(content), content);
        format!("It is for sale, and you have {money}.")
    });
    card.add_prose([scene.text_of(thing)].into_iter().chain(purse));
    let are_numbers_hidden = scene.veil(thing).numbers;
    let is_stuck = scene.stuck_for(thing).is_some();
    let Some(thing) = &scene.as_known(thing) else { return card };
    let scene = &as_known(scene);
    let caveat = are_numbers_hidden.then(|| "If it has no enchantment:".to_owned());
    let facts = [numbers(scene, thing), uses(scene, thing)].concat();
    card.add_figures(caveat.into_iter().chain(facts));

    let trial = Trial { scene, slot };
    let mut changes = Vec::new();
    if content[content[thing.goods.kind].category].slots.0 > 0 && !is_stuck {
        changes.push(trial.wearing(thing));
    }
    if thing.can_be_enchanted(content) {
        let otherwise = match are_numbers_hidden {
            true => "What one more enchantment would do depends on how many it has.",
            false => "One more enchantment would change none of its figures.",
        };
        changes.push(trial.enchanting(thing).unwrap_or_else(|| otherwise.into()));
    }
    card.add_lines(PLAIN, changes);
    card
}

fn numbers(scene: &Scene, thing: &Thing) -> Vec<String> {
    let content = scene.content();
    let player = &scene.player;
    let goods = &thing.goods;
    let kind = &content[goods.kind];
    let mut sentences = Vec::new();
    if let Some([least, most]) = player.harm_of(content, goods) {
        sentences.push(format!("In your hands it does {} harm.", span(least, most)));
    }
    if kind.reach.0 > 1 {
        sentences.push(format!("It strikes {} cells in a line.", kind.reach.0));
    }
    if kind.sweeps {
        sentences.push("It strikes every foe beside you.".into());
    }
    if kind.defence.0 > 0 {
        sentences.push(format!("On you it gives {} armor.", player.defence_of(content, goods)));
    }
    if kind.strength.0 > 0 {
        let own = player.might(content);
        sentences.push(format!("It asks for {} strength, and you have {own}.", kind.strength.0));
        let loss = goods.enchantment - player.mastery(content, goods);
        if loss > 0 {
            sentences.push(format!("So it works as if it had {loss} less enchantment."));
        }
    }
    if let Some(ChargesLeft { left, most }) = thing.charges(content) {
        sentences.push(format!("It has {left} of {}.", counted(most, "charge")));
    }
    if let Some(charges) = kind.charges.as_ref().filter(|charges| charges.every.0 > 0) {
        sentences.push(format!("One comes back every {}.", counted(charges.every.0, "turn")));
    }
    if kind.nutrition.0 > 0 {
        sentences.push(format!("It feeds you for {}.", counted(kind.nutrition.0, "turn")));
    }
    if kind.value.0 > 0 {
        let worth = i64::from(kind.value.0) * i64::from(goods.quantity);
        sentences.push(format!("It adds {worth} to your score."));
    }
    sentences
}

/// What it does when it is used, aimed, thrown or worn.
fn uses(scene: &Scene, thing: &Thing) -> Vec<String> {
    let content = scene.content();
    let kind = &content[thing.goods.kind];
    let wording = Wording::of(scene, "you").with_force(scene.player.force(content, &thing.goods));
    let at_target = wording.on("its target");
    let ways = [
        ("Used", wording.effects(&kind.applied)),
        ("Aimed", at_target.effects(&kind.zapped)),
        ("Thrown", at_target.with_force(100).effects(&kind.thrown)),
    ];
    let mut sentences = Vec::new();
    for (way, phrase) in ways {
        sentences.extend(phrase.map(|phrase| format!("{way}, it {phrase}.")));
    }
    let states = Vec::from_iter(thing.states(content));
    if !states.is_empty() {
        let names =
            Vec::from_iter(states.iter().map(|&(state, times)| wording.state(state, times.into())));
        sentences.push(format!("While it is in use, you are {}.", listed(&names)));
    }
    sentences.extend(wording.reactions(&kind.on, "your foe"));
    if let Some(rune) = thing.goods.rune.map(|rune| &content[rune]) {
        let chance = rune.chance_at(thing.goods.enchantment);
        let reactions = wording.reactions(&rune.on, "your foe");
        if chance < 100 && !reactions.is_empty() {
            sentences.push(format!("Its rune works {chance}% of the time:"));
        }
        sentences.extend(reactions);
    }
    for (state, times) in states {
        let wording = wording.with_force(100 * i32::from(times));
        sentences.extend(wording.reactions(&content[state].on, "your foe"));
    }
    sentences
}

/// Tries a thing out on a copy of the player.
struct Trial<'a> {
    scene: &'a Scene,
    slot: Option<usize>,
}

impl Trial<'_> {
    fn wearing(&self, thing: &Thing) -> String {
        let (opening, is_worn) = match thing.is_worn {
            true => ("Putting it away", false),
            false if self.scene.content()[thing.goods.kind].damage.is_some() => {
                ("Wielding it", true)
            }
            false => ("Wearing it", true),
        };
        match differences(&figures(self.scene), &figures(&self.with(thing, is_worn))) {
            Some(changes) => format!("{opening} would take {changes}."),
            None => format!("{opening} would change none of your figures."),
        }
    }

    /// None if one more enchantment would change nothing.
    fn enchanting(&self, thing: &Thing) -> Option<String> {
        let content = self.scene.content();
        let mut better = *thing;
        better.goods.enchantment += 1;
        let [before, after] = [thing, &better].map(|thing| {
            let mut figures = figures(&self.with(thing, true));
            figures.extend(thing.charges(content).map(|it| ("its charges", it.most.to_string())));
            figures
        });
        let old_uses = uses(self.scene, thing);
        let mut new_uses = uses(self.scene, &better);
        new_uses.retain(|sentence| !old_uses.contains(sentence));
        let opening = match differences(&before, &after) {
            Some(changes) => format!("One more enchantment would take {changes}."),
            None if new_uses.is_empty() => return None,
            None => "One more enchantment would strengthen it.".into(),
        };
        if new_uses.is_empty() {
            Some(opening)
        } else {
            Some(format!("{opening} Then: {}", new_uses.join(" ")))
        }
    }

    /// The scene with a thing in the pack, in use or not.
    fn with(&self, thing: &Thing, is_worn: bool) -> Scene {
        let mut scene = self.scene.clone();
        scene.player.try_out(self.scene.content(), *thing, self.slot, is_worn);
        scene
    }
}

/// "your harm from 1-2 to 3-5"; none if no figure differs.
fn differences(before: &[(&str, String)], after: &[(&str, String)]) -> Option<String> {
    let changed = before.iter().zip(after).filter(|(old, new)| old != new);
    let phrases = Vec::from_iter(
        changed.map(|((name, old), (_, new))| format!("{name} from {old} to {new}")),
    );
    (!phrases.is_empty()).then(|| listed(&phrases))
}
