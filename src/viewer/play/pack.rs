//! The player's pack: choosing an item, using it, and the panels that show it.

use super::keys::{self, KeyAction, Verb};
use super::{Mode, Play, Purpose};
use crate::content::Help;
use crate::look::Look;
use crate::sim::{self, ChargesLeft, Command, Thing};
use crate::viewer::Key;
use crate::viewer::panels;
use crate::viewer::screen::{ACCENT, BRIGHT, PLAIN, Screen, Words};

/// The letters that name the slots of the pack.
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

impl Play {
    /// Does a verb to the item whose letter a key is.
    pub(super) fn choose_item(&mut self, verb: Verb, key: Key) {
        if let Key::Char(letter) = key
            && let Some(slot) = LETTERS.find(letter)
            && slot < self.scene().player.pack.len()
        {
            self.do_to_item(verb, slot);
        }
    }

    /// From an item's own panel, the key of any verb acts on it.
    pub(super) fn use_item(&mut self, slot: usize, key: Key) {
        match keys::players(key) {
            Some(KeyAction::Choose(verb)) if verb != Verb::Look => self.do_to_item(verb, slot),
            _ => self.mode = Mode::Pack(Verb::Look),
        }
    }

    fn do_to_item(&mut self, verb: Verb, slot: usize) {
        let scene = self.scene();
        let kind = &scene.content()[scene.player.pack[slot].goods.kind];
        let is_aimed = !kind.zapped.is_empty();
        let enchants = kind.applied.iter().any(|effect| effect.account().help == Help::Enchants);
        let mut command = None;
        match verb {
            Verb::Look => self.mode = Mode::Item(slot),
            Verb::Throw => self.aim(Purpose::Throw(slot)),
            Verb::Apply if is_aimed => self.aim(Purpose::Zap(slot)),
            Verb::Apply if enchants => self.mode = Mode::Pack(Verb::Receive(slot)),
            Verb::Apply => command = Some(Command::Apply(slot)),
            Verb::Receive(used) => command = Some(Command::ApplyTo(used, slot)),
            Verb::Equip => command = Some(Command::Equip(slot)),
            Verb::Drop => command = Some(Command::Drop(slot)),
        }
        if let Some(command) = command {
            self.obey(command);
        }
    }

    /// Whether a verb makes sense for an item.
    fn suits(&self, verb: Verb, slot: usize) -> bool {
        let content = self.scene().content();
        let thing = &self.scene().player.pack[slot];
        let kind = &content[thing.goods.kind];
        match verb {
            Verb::Look | Verb::Drop | Verb::Throw => true,
            Verb::Apply => {
                !kind.applied.is_empty() || !kind.zapped.is_empty() || kind.nutrition.0 > 0
            }
            Verb::Equip => content[kind.category].slots.0 > 0,
            Verb::Receive(used) => used != slot && thing.can_be_enchanted(content),
        }
    }

    /// Lists the items that a verb makes sense for.
    pub(super) fn draw_pack(&self, screen: &mut Screen, verb: Verb) {
        let title = match verb {
            Verb::Look => "Your pack",
            Verb::Apply => "Use what?",
            Verb::Equip => "Wear, wield or put away what?",
            Verb::Drop => "Put down what?",
            Verb::Throw => "Throw what?",
            Verb::Receive(_) => "Use it on what?",
        };
        let mut lines = Vec::new();
        let lettered = self.scene().player.pack.iter().zip(LETTERS.chars());
        for (slot, (thing, letter)) in lettered.enumerate() {
            if self.suits(verb, slot) {
                lines.push(self.pack_line(thing, letter));
            }
        }
        let footer = if lines.is_empty() {
            "You have nothing of the kind. Any key closes this."
        } else {
            "A letter chooses. Esc closes this."
        };
        panels::draw(screen, title, &lines, footer);
    }

    fn pack_line(&self, thing: &Thing, letter: char) -> Words {
        let content = self.scene().content();
        let look = Look::BLANK.with_item(&thing.goods, content);
        let mut name = self.scene().label(thing).name(content);
        if let Some(ChargesLeft { left, most }) = thing.charges(content) {
            name += &format!(" [{left}/{most}]");
        }
        let worn = if thing.is_worn { " (in use)" } else { "" };
        vec![
            (format!("{letter} "), ACCENT),
            (format!("{} ", look.glyph), look.color),
            (name, PLAIN),
            (worn.into(), BRIGHT),
        ]
    }

    /// Describes one item, and says what can be done with it.
    pub(super) fn draw_item(&self, screen: &mut Screen, slot: usize) {
        const OFFERS: [(Verb, &str); 4] = [
            (Verb::Apply, "a uses it. "),
            (Verb::Equip, "e wears it. "),
            (Verb::Throw, "t throws it. "),
            (Verb::Drop, "d puts it down."),
        ];
        let content = self.scene().content();
        let thing = &self.scene().player.pack[slot];
        let mut lines = panels::prose(&content[thing.goods.kind].text, PLAIN);
        lines.push(Vec::new());
        for figure in self.figures(thing) {
            lines.extend(panels::prose(&figure, ACCENT));
        }
        let mut footer = String::new();
        for (verb, offer) in OFFERS {
            if self.suits(verb, slot) {
                footer += offer;
            }
        }
        panels::draw(
            screen,
            &sim::capitalized(&self.scene().label(thing).name(content)),
            &lines,
            &footer,
        );
    }

    /// What an item is good for, in numbers.
    fn figures(&self, thing: &Thing) -> Vec<String> {
        let content = self.scene().content();
        let player = &self.scene().player;
        let goods = &thing.goods;
        let kind = &content[goods.kind];
        let mut figures = Vec::new();
        if let Some([least, most]) = player.harm_of(content, goods) {
            figures.push(format!("In your hands it does {least} to {most} harm."));
        }
        if kind.defence.0 > 0 {
            figures.push(format!("On you it gives {} armor.", player.defence_of(content, goods)));
        }
        if kind.strength.0 > 0 {
            let own = player.might(content);
            figures.push(format!("It asks for {} strength, and you have {own}.", kind.strength.0));
        }
        if !kind.states.is_empty() {
            let states = Vec::from_iter(kind.states.iter().map(|&state| content[state].name()));
            figures.push(format!("While it is in use, you are {}.", states.join(" and ")));
        }
        if let Some(ChargesLeft { left, most }) = thing.charges(content) {
            figures.push(format!("It has {left} of {most} charges."));
        }
        if let Some(charges) = &kind.charges
            && charges.every.0 > 0
        {
            figures.push(format!("One comes back every {} turns.", charges.every.0));
        }
        if kind.nutrition.0 > 0 {
            figures.push(format!("It would keep you going for {} turns.", kind.nutrition.0));
        }
        if kind.value.0 > 0 {
            let worth = i64::from(kind.value.0) * i64::from(goods.quantity);
            figures.push(format!("It adds {worth} to your score."));
        }
        figures
    }
}
