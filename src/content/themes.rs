//! Themes: the words by which a profile says which rows it draws.

use super::{Tables, Text};
use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use std::collections::BTreeSet;
use std::fmt;

/// Some words, written in one text with spaces between or as a list. Letter case does not count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Themes {
    /// In order, each once.
    words: Vec<Box<str>>,
    /// A bit for each word that a profile lists, by its place among all such words.
    bits: u128,
    /// Whether they were written, and are not the default.
    is_stated: bool,
}

impl Themes {
    /// How many words the profiles of a pack may list between them.
    pub(super) const MOST: usize = u128::BITS as usize;

    /// The word of a row or a profile that states none.
    pub(super) const DEFAULT: &str = "common";

    /// The words, in order.
    pub fn words(&self) -> impl Iterator<Item = &str> + Clone {
        self.words.iter().map(|word| &**word)
    }

    /// Whether a profile's `themes` and a row's `theme` have a word in common.
    #[inline]
    pub fn meets(&self, other: &Themes) -> bool {
        self.bits & other.bits != 0
    }

    fn of<'t>(texts: impl Iterator<Item = &'t str>) -> Themes {
        let words = texts.flat_map(|text| text.split([' ', ','])).filter(|word| !word.is_empty());
        let words: BTreeSet<_> = words.map(str::to_lowercase).collect();
        Themes { words: words.into_iter().map(Box::from).collect(), bits: 0, is_stated: true }
    }

    /// `listed` are the words of all profiles, in order.
    fn link(&mut self, listed: &[Box<str>]) {
        let places = self.words.iter().filter_map(|word| listed.binary_search(word).ok());
        self.bits = places.fold(0, |bits, place| bits | 1 << place);
    }
}

impl Default for Themes {
    fn default() -> Themes {
        Themes { words: vec![Themes::DEFAULT.into()], bits: 0, is_stated: false }
    }
}

impl Tables {
    /// Every word that a profile lists.
    pub(super) fn listed_themes(&self) -> BTreeSet<&str> {
        self.profiles.iter().flat_map(|(_, profile)| profile.themes.words()).collect()
    }

    /// Gives the words their bits, and rows that state none the pack's. A pack with too many words is refused later.
    pub(super) fn link_themes(&mut self) {
        let listed = self.listed_themes().into_iter().take(Themes::MOST);
        let listed: Vec<Box<str>> = listed.map(Box::from).collect();
        for profile in self.profiles.rows_mut() {
            profile.themes.link(&listed);
        }
        let all = (self.lakes.rows_mut().map(|row| &mut row.theme))
            .chain(self.autogenerators.rows_mut().map(|row| &mut row.theme))
            .chain(self.furnishings.rows_mut().map(|row| &mut row.theme))
            .chain(self.hordes.rows_mut().map(|row| &mut row.theme))
            .chain(self.machines.rows_mut().map(|row| &mut row.theme))
            .chain(self.plots.rows_mut().map(|row| &mut row.theme));
        for theme in all {
            if !theme.is_stated {
                theme.clone_from(&self.pack.theme);
            }
            theme.link(&listed);
        }
    }

    /// A row's `theme`, if it is of a kind that has one.
    pub(crate) fn theme_of(&self, row: super::AnyId) -> Option<&Themes> {
        use super::{Autogenerator, Furnishing, Horde, Lake, MachineKind, PlotKind};
        (row.typed::<Lake>().map(|id| &self[id].theme))
            .or_else(|| row.typed::<Autogenerator>().map(|id| &self[id].theme))
            .or_else(|| row.typed::<Furnishing>().map(|id| &self[id].theme))
            .or_else(|| row.typed::<Horde>().map(|id| &self[id].theme))
            .or_else(|| row.typed::<MachineKind>().map(|id| &self[id].theme))
            .or_else(|| row.typed::<PlotKind>().map(|id| &self[id].theme))
    }
}

impl<'de> Deserialize<'de> for Themes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Themes, D::Error> {
        deserializer.deserialize_any(ThemesVisitor)
    }
}

struct ThemesVisitor;

impl<'de> Visitor<'de> for ThemesVisitor {
    type Value = Themes;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("words in quotes, or a list of such words")
    }

    fn visit_str<E: de::Error>(self, words: &str) -> Result<Themes, E> {
        let text = Text::deserialize(de::value::StrDeserializer::<E>::new(words))?;
        Ok(Themes::of(std::iter::once(&*text)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Themes, A::Error> {
        let texts = Vec::<Text>::deserialize(de::value::SeqAccessDeserializer::new(list))?;
        Ok(Themes::of(texts.iter().map(|text| &**text)))
    }
}
