//! Sets of depths, as tables write them.

use super::InputError;
use super::curve::Point;
use super::number::parse_range;
use super::reader::FieldError;
use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use std::fmt;
use std::ops::RangeInclusive;

/// Some depths: `5`, `"2-12"`, `"17+"` for all from there down, or a list such as `[5, "10-12"]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Depths {
    /// A bit for each depth.
    words: [u64; 4],
}

impl Depths {
    /// No depth at all.
    pub const NONE: Depths = Depths { words: [0; 4] };

    /// Whether the depth is one of them.
    #[inline]
    pub fn contains(self, depth: u8) -> bool {
        self.words[usize::from(depth / 64)] >> (depth % 64) & 1 == 1
    }

    /// Each of them, from the shallowest.
    pub fn iter(self) -> impl Iterator<Item = u8> + Clone {
        (1..=u8::MAX).filter(move |&depth| self.contains(depth))
    }

    fn of_range(range: RangeInclusive<u8>) -> Depths {
        let mut depths = Depths::NONE;
        for depth in range {
            depths.words[usize::from(depth / 64)] |= 1 << (depth % 64);
        }
        depths
    }

    fn with(self, more: Depths) -> Depths {
        Depths { words: std::array::from_fn(|nth| self.words[nth] | more.words[nth]) }
    }
}

impl Default for Depths {
    /// Every depth. There is no depth 0.
    fn default() -> Depths {
        Depths { words: [u64::MAX << 1, u64::MAX, u64::MAX, u64::MAX] }
    }
}

impl Point for Depths {
    const WRITTEN: &str = "depths such as 5, \"2-12\", \"17+\" or [5, 10, 15]";

    fn parse(text: &str) -> Result<Depths, InputError> {
        let (first, last) = parse_range::<1, 255>(text).ok_or_else(|| Self::unreadable(text))??;
        Ok(Depths::of_range(first as u8..=last.map_or(u8::MAX, |last| last as u8)))
    }
}

impl<'de> Deserialize<'de> for Depths {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Depths, D::Error> {
        deserializer.deserialize_any(DepthsVisitor)
    }
}

struct DepthsVisitor;

impl<'de> Visitor<'de> for DepthsVisitor {
    type Value = Depths;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(Depths::WRITTEN)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Depths, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Depths, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Depths, E> {
        Depths::parse(text).map_err(|error| FieldError::from(error).into_serde())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Depths, A::Error> {
        let mut depths = Depths::NONE;
        while let Some(more) = list.next_element()? {
            depths = depths.with(more);
        }
        if depths == Depths::NONE {
            let mend = "list a depth, or leave the field out for every depth";
            return Err(FieldError::lack("this list of depths is empty", mend).into_serde());
        }
        Ok(depths)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Depths, toml::de::Error> {
        Depths::deserialize(toml::de::ValueDeserializer::parse(text)?)
    }

    #[test]
    fn depths_are_one_a_range_or_a_list_of_those() {
        let listed = |text| read(text).unwrap().iter().collect::<Vec<_>>();
        assert_eq!(listed("2"), [2]);
        assert_eq!(listed("'63-65'"), [63, 64, 65]);
        assert_eq!(listed("'254+'"), [254, 255]);
        assert_eq!(listed("[15, 5, '9-10', 5]"), [5, 9, 10, 15]);
        assert_eq!(read("'1+'").unwrap(), Depths::default());
        for text in ["0", "256", "'2d4'", "'3-'", "[]", "[0]", "[1.5]", "{}"] {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
