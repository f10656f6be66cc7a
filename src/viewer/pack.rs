//! The panels of the player's pack: the list, and the page of one item.

use super::describe::{self, item_look, item_name};
use super::menu::Menu;
use super::screen::{ACCENT, BRIGHT, FAINT, PLAIN, Words};
use super::{Choice, Key};
use crate::look::Look;
use crate::sim::{ChargesLeft, Discovery, Scene, Thing, Use};

/// What is to be done with an item from the pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Look,
    Apply,
    Equip,
    Drop,
    Throw,
    /// Have the item in this place used on it.
    Receive(usize),
}

impl Verb {
    /// Whether it makes sense for the item in a place of the pack.
    fn suits(self, scene: &Scene, slot: usize) -> bool {
        let content = scene.content();
        let thing = &scene.player.pack[slot];
        let kind = &content[thing.goods.kind];
        match self {
            Verb::Look | Verb::Drop | Verb::Throw => true,
            Verb::Apply => scene.use_of(thing) != Use::None,
            Verb::Equip => content[kind.category].slots.0 > 0,
            Verb::Receive(used) => scene.can_receive(used, slot),
        }
    }
}

/// The items that a verb makes sense for: what is in use first and treasure last, and otherwise by
/// their categories and their letters.
pub fn list(scene: &Scene, verb: Verb) -> Menu<Choice> {
    let content = scene.content();
    let player = &scene.player;
    let mut menu = Menu::new(match verb {
        Verb::Look => {
            format!("Your pack: {} of {}", player.load(content), content.player.capacity.0)
        }
        Verb::Apply => "Use what?".into(),
        Verb::Equip => "Wear, wield or put away what?".into(),
        Verb::Drop => "Put down what?".into(),
        Verb::Throw => "Throw what?".into(),
        Verb::Receive(used) => format!("Use the {} on what?", item_name(scene, &player.pack[used])),
    });
    let letters = player.letters(content);
    let mut slots = Vec::from_iter((0..player.pack.len()).filter(|&slot| verb.suits(scene, slot)));
    slots.sort_by_cached_key(|&slot| {
        let thing = &player.pack[slot];
        let category = content[content[thing.goods.kind].category].key();
        let group =
            (thing.is_mere_treasure(content), thing.is_for_a_puzzle(content), !thing.is_worn);
        (group, category, letters[slot])
    });
    for slot in slots {
        menu.add_choice(letters[slot], line(scene, &player.pack[slot]), Choice::Item(verb, slot));
    }
    if !menu.has_choices() {
        menu.add_text("You have nothing of the kind.", FAINT);
    }
    menu.with_width(60)
}

/// A thing's glyph and its name, with its charges.
pub fn line(scene: &Scene, thing: &Thing) -> Words {
    let look = item_look(scene, thing, Look::BLANK);
    let mut words =
        vec![(format!("{} ", look.glyph), look.color), (item_name(scene, thing), PLAIN)];
    if let Some(ChargesLeft { left, most }) = thing.charges(scene.content()) {
        let veil = scene.veil(thing);
        if !veil.numbers && veil.look.is_none() {
            words.push((format!(" [{left}/{most}]"), ACCENT));
        }
    }
    if thing.is_worn {
        words.push((" (in use)".into(), BRIGHT));
    }
    words
}

/// All that is known of the item in a place of the pack.
pub fn page(scene: &Scene, slot: usize) -> Menu<Choice> {
    let card = describe::item(scene, &scene.player.pack[slot], Some(slot));
    card.page().with_way_back(Choice::Key(Key::Char('i')))
}

/// The same, with a button for each thing that can be done with it.
pub fn page_with_verbs(scene: &Scene, slot: usize) -> Menu<Choice> {
    let is_worn = scene.player.pack[slot].is_worn;
    let verbs = [
        ('a', "use", Verb::Apply),
        ('e', if is_worn { "put away" } else { "equip" }, Verb::Equip),
        ('t', "throw", Verb::Throw),
        ('d', "put down", Verb::Drop),
    ];
    let mut menu = page(scene, slot);
    for (key, label, verb) in verbs.into_iter().filter(|(.., verb)| verb.suits(scene, slot)) {
        menu.add_button(Key::Char(key), label, Choice::Item(verb, slot));
    }
    menu
}

/// Each kind that goes by a look until it is learnt: those that have been, and then the rest.
pub fn discoveries(scene: &Scene) -> Menu<Choice> {
    let content = scene.content();
    let mut menu = Menu::new("What you have learnt");
    let all = scene.discoveries();
    for family in
        all.chunk_by(|one, other| content[one.kind].category == content[other.kind].category)
    {
        menu.add_gap();
        let category = &content[content[family[0].kind].category];
        let glyph = (format!("{} ", category.glyph.0), category.color);
        let mut unknown = Vec::new();
        for Discovery { kind, look } in family {
            let name = content[*kind].name();
            match look {
                Some(look) => menu.add_words(
                    vec![glyph.clone(), (name, BRIGHT), (format!(": {look}"), PLAIN)],
                    4,
                ),
                None => unknown.push(name),
            }
        }
        if !unknown.is_empty() {
            menu.add_words(
                vec![glyph, (format!("Yet to learn: {}.", unknown.join(", ")), FAINT)],
                2,
            );
        }
    }
    if all.is_empty() {
        menu.add_text("Here, everything is what it seems.", PLAIN);
    }
    menu
}
