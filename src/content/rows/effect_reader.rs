//! Reading an effect. It is written as one word, with no sign of which list that word is from.
//! Serde's `untagged` would find the list too, but would lose the place of any mistake.

use super::{CellEffect, Combinator, CreatureEffect, Effect};
use serde::Deserialize;
use serde::de::value::{EnumAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, VariantAccess, Visitor};
use std::fmt;
use std::sync::LazyLock;
use strum::VariantNames;

static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    [CellEffect::VARIANTS, CreatureEffect::VARIANTS, Combinator::VARIANTS].concat()
});

impl<'de> Deserialize<'de> for Effect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Effect, D::Error> {
        deserializer.deserialize_enum("Effect", &WORDS, EffectVisitor)
    }
}

struct EffectVisitor;

impl<'de> Visitor<'de> for EffectVisitor {
    type Value = Effect;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an effect")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, written: A) -> Result<Effect, A::Error> {
        let (Word(word), value) = written.variant()?;
        let written = EnumAccessDeserializer::new(WordAndValue { word, value });
        if CellEffect::VARIANTS.contains(&word) {
            CellEffect::deserialize(written).map(Effect::OnCells)
        } else if CreatureEffect::VARIANTS.contains(&word) {
            CreatureEffect::deserialize(written).map(Effect::OnCreatures)
        } else {
            Combinator::deserialize(written).map(Effect::Combinator)
        }
    }
}

/// One of [`WORDS`].
struct Word(&'static str);

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Word, D::Error> {
        deserializer.deserialize_identifier(WordVisitor)
    }
}

struct WordVisitor;

impl Visitor<'_> for WordVisitor {
    type Value = Word;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the word for an effect")
    }

    fn visit_str<E: de::Error>(self, given: &str) -> Result<Word, E> {
        match WORDS.iter().find(|&&word| word == given) {
            Some(word) => Ok(Word(word)),
            None => Err(E::unknown_variant(given, &WORDS)),
        }
    }
}

/// An effect whose word has been read already, and whose value has not.
struct WordAndValue<V> {
    word: &'static str,
    value: V,
}

impl<'de, V: VariantAccess<'de>> EnumAccess<'de> for WordAndValue<V> {
    type Error = V::Error;
    type Variant = V;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, V), V::Error> {
        let word = seed.deserialize(StrDeserializer::new(self.word))?;
        Ok((word, self.value))
    }
}
