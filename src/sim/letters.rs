//! The letters of the player's pack. A thing keeps its letter for as long as it is carried, so that
//! using up one never changes what a key does to another.

use super::{Player, Thing};
use crate::content::Content;

const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

impl Player {
    /// The letter of each thing in the pack. Mere treasure has none. A thing that has yet to be
    /// given one takes the first that is free.
    pub fn letters(&self, content: &Content) -> Vec<Option<char>> {
        let is_taken = |letter| self.pack.iter().any(|thing| thing.letter == Some(letter));
        let mut free = LETTERS.chars().filter(|&letter| !is_taken(letter));
        let mut letters = Vec::new();
        for thing in &self.pack {
            let needs_one = thing.letter.is_none() && !thing.is_mere_treasure(content);
            letters.push(if needs_one { free.next() } else { thing.letter });
        }
        letters
    }

    /// Has each thing keep the letter that it now goes by.
    pub(super) fn keep_letters(&mut self, content: &Content) {
        let letters = self.letters(content);
        for (thing, letter) in self.pack.iter_mut().zip(letters) {
            thing.letter = letter;
        }
    }

    /// The same player as far as the rules go: no letter bears on them.
    pub(super) fn without_letters(mut self) -> Player {
        for thing in &mut self.pack {
            thing.letter = None;
        }
        self
    }
}

impl Thing {
    /// Whether it is worth something, and there is nothing to be done with it.
    pub(crate) fn is_mere_treasure(&self, content: &Content) -> bool {
        let kind = &content[self.goods.kind];
        let has_effects =
            [&kind.applied, &kind.thrown, &kind.zapped].iter().any(|it| !it.is_empty());
        let has_use = has_effects
            || kind.nutrition.0 > 0
            || kind.damage.is_some()
            || content[kind.category].slots.0 > 0
            || self.is_for_a_puzzle(content);
        kind.value.0 > 0 && !has_use
    }
}
