//! Numbers as tables write them: plain, as dice, as ranges of depth, and as curves over depth.
//!
//! Each type carries its limits, so a value out of range is refused where it stands.

use super::problem::HINT;
use crate::grid::Size;
use crate::rng::Rng;
use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};
use serde::{Serialize, Serializer};
use std::fmt;
use std::marker::PhantomData;

/// Why a curve is refused. It may follow from the taking out of a bad point.
pub(super) const NO_POINTS: &str = "a curve needs one point or more, one to a depth";

/// A whole number from `LOW` to `HIGH`, which may change with depth.
pub type Number<const LOW: i32, const HIGH: i32> = Curve<Bounded<LOW, HIGH>>;
/// A chance in a hundred, which may change with depth.
pub type Percent = Number<0, 100>;
/// A share in a draw, which may change with depth.
pub type Weight = Number<0, 1_000_000>;
/// A roll such as `3`, `"2-5"` or `"2d4+1"`, which may change with depth.
pub type Amount<const LOW: i32, const HIGH: i32> = Curve<Dice<LOW, HIGH>>;

/// One value, or `{ depth = value }` points. Between two points it runs straight; before the first
/// and after the last it stays level.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve<P> {
    first: (u8, P),
    rest: Vec<(u8, P)>,
}

/// A value that a curve can hold.
pub trait Point: Copy {
    /// How it is written, for messages.
    const WRITTEN: &str;
    /// Reads a value that was written as a number or as text.
    fn parse(text: &str) -> Result<Self, String>;

    /// The message for text that is no such value.
    fn refusal(text: &str) -> String {
        format!("`{text}` cannot be read{HINT}write {}", Self::WRITTEN)
    }
}

impl<P: Point> Curve<P> {
    /// The same at every depth.
    pub(super) fn level(value: P) -> Curve<P> {
        Curve { first: (1, value), rest: Vec::new() }
    }

    /// The point at or before `depth`; and, if that is not all, the next and how far toward it.
    #[inline]
    pub(super) fn bracket(&self, depth: u8) -> (P, Option<(P, i32, i32)>) {
        let (mut start, mut from) = self.first;
        for &(end, to) in &self.rest {
            if depth <= start {
                break;
            } else if depth < end {
                return (from, Some((to, (depth - start).into(), (end - start).into())));
            }
            (start, from) = (end, to);
        }
        (from, None)
    }

    fn points(&self) -> impl Iterator<Item = P> {
        std::iter::once(&self.first).chain(&self.rest).map(|&(_, point)| point)
    }
}

/// A whole number within limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Bounded<const LOW: i32, const HIGH: i32>(pub i32);

impl<const LOW: i32, const HIGH: i32> Point for Bounded<LOW, HIGH> {
    const WRITTEN: &str = "a whole number";
    fn parse(text: &str) -> Result<Self, String> {
        let number = text.trim().parse().ok().filter(|number| (LOW..=HIGH).contains(number));
        number.map(Bounded).ok_or_else(|| {
            format!("`{text}` is out of range{HINT}write a whole number from {LOW} to {HIGH}")
        })
    }
}

impl<const LOW: i32, const HIGH: i32> Bounded<LOW, HIGH> {
    pub(super) fn of<const VALUE: i32>() -> Self {
        Bounded(VALUE)
    }
}

impl<const LOW: i32, const HIGH: i32> Number<LOW, HIGH> {
    /// The same number at every depth.
    pub(super) fn fixed<const VALUE: i32>() -> Self {
        Curve::level(Bounded(VALUE))
    }

    /// What a running total gains at a depth.
    pub(super) fn rise(&self, depth: u8) -> i32 {
        self.at(depth) - if depth > 1 { self.at(depth - 1) } else { 0 }
    }

    /// The value at a depth, to the nearest whole number.
    #[inline]
    pub fn at(&self, depth: u8) -> i32 {
        match self.bracket(depth) {
            (from, None) => from.0,
            (from, Some((to, gone, span))) => {
                from.0 + ((to.0 - from.0) * gone + span / 2).div_euclid(span)
            }
        }
    }
}

impl<const LOW: i32, const HIGH: i32> Default for Number<LOW, HIGH> {
    fn default() -> Self {
        Self::fixed::<0>()
    }
}

/// `plus`, and `count` dice that each show 0 to `top`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dice<const LOW: i32, const HIGH: i32> {
    count: i32,
    top: i32,
    plus: i32,
}

impl<const LOW: i32, const HIGH: i32> Dice<LOW, HIGH> {
    #[inline]
    fn roll(self, rng: &mut Rng) -> i32 {
        self.plus + (0..self.count).map(|_| rng.between(0, self.top)).sum::<i32>()
    }
}

impl<const LOW: i32, const HIGH: i32> Point for Dice<LOW, HIGH> {
    const WRITTEN: &str = "an amount such as 3, \"2-5\" or \"2d4+1\"";
    fn parse(written: &str) -> Result<Self, String> {
        const MOST_DICE: i64 = 100;
        let text = if written.is_ascii() { written } else { &written.replace('–', "-") };
        let number = |text: &str| text.trim().parse::<i32>().ok().map(i64::from);
        let read = || {
            if let Some((count, rest)) = text.split_once(['d', 'D']) {
                let (sides, plus) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
                let count = if count.trim().is_empty() { 1 } else { number(count)? };
                let plus = if plus.is_empty() { 0 } else { number(&plus.replace(' ', ""))? };
                let sides = number(sides)?;
                let sound = (1..=MOST_DICE).contains(&count) && sides > 0;
                return sound.then_some((count, sides - 1, plus + count));
            }
            // A dash at the very start is a minus sign.
            match text.trim_start().match_indices('-').find(|&(at, _)| at > 0) {
                Some((at, _)) => {
                    let (low, high) = text.trim_start().split_at(at);
                    Some((1, number(&high[1..])? - number(low)?, number(low)?))
                }
                None => Some((0, 0, number(text)?)),
            }
        };
        match read() {
            None => Err(Self::refusal(written)),
            Some((_, ..0, _)) => Err(format!("`{written}` runs backward{HINT}put the least first")),
            Some((count, top, plus)) if plus < LOW.into() || plus + count * top > HIGH.into() => {
                Err(format!("`{written}` is out of range{HINT}keep it within {LOW} to {HIGH}"))
            }
            Some((count, top, plus)) => {
                Ok(Dice { count: count as i32, top: top as i32, plus: plus as i32 })
            }
        }
    }
}

impl<const LOW: i32, const HIGH: i32> Amount<LOW, HIGH> {
    /// The same number at every depth.
    pub(super) fn fixed<const VALUE: i32>() -> Self {
        Curve::level(Dice { count: 0, top: 0, plus: VALUE })
    }

    /// Rolls the amount. Between two points both are rolled, and the mean lies on the line.
    #[inline]
    pub(crate) fn roll(&self, depth: u8, rng: &mut Rng) -> i32 {
        match self.bracket(depth) {
            (from, None) => from.roll(rng),
            (from, Some((to, gone, span))) => {
                let (from, to) = (from.roll(rng), to.roll(rng));
                from + rng.share(i64::from(to - from) * i64::from(gone), span.into())
            }
        }
    }

    /// The least that it gives at any depth.
    pub fn least(&self) -> i32 {
        self.points().map(|dice| dice.plus).fold(HIGH, i32::min)
    }

    /// The least that it gives at one depth.
    pub fn least_at(&self, depth: u8) -> i32 {
        match self.bracket(depth) {
            (from, None) => from.plus,
            (from, Some((to, gone, span))) => {
                from.plus + ((to.plus - from.plus) * gone).div_euclid(span)
            }
        }
    }

    /// The most that it gives at any depth.
    pub fn most(&self) -> i32 {
        self.points().map(|dice| dice.plus + dice.count * dice.top).fold(LOW, i32::max)
    }
}

impl<const LOW: i32, const HIGH: i32> Default for Amount<LOW, HIGH> {
    fn default() -> Self {
        Self::fixed::<0>()
    }
}

/// A range of depths: `5`, `"2-12"`, or `"17+"` for all from there down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Depths {
    first: u8,
    last: u8,
}

impl Depths {
    /// No depth at all.
    pub const NONE: Depths = Depths { first: 1, last: 0 };

    /// Whether the depth is in the range.
    pub fn contains(self, depth: u8) -> bool {
        (self.first..=self.last).contains(&depth)
    }
}

impl Default for Depths {
    fn default() -> Depths {
        Depths { first: 1, last: u8::MAX }
    }
}

impl Point for Depths {
    const WRITTEN: &str = "depths such as 5, \"2-12\" or \"17+\"";
    fn parse(text: &str) -> Result<Depths, String> {
        if text.contains(['d', 'D']) {
            return Err(Self::refusal(text));
        }
        let open = text.trim_end().strip_suffix('+');
        let range = Dice::<1, 255>::parse(open.unwrap_or(text))
            .map_err(|why| why.replace(Dice::<1, 255>::WRITTEN, Self::WRITTEN))?;
        let last = if open.is_some() { u8::MAX } else { (range.plus + range.top) as u8 };
        Ok(Depths { first: range.plus as u8, last })
    }
}

impl Point for Size {
    const WRITTEN: &str = "a size such as \"79x29\"";
    fn parse(text: &str) -> Result<Size, String> {
        text.parse().map_err(|why| format!("`{text}` cannot be read{HINT}{why}"))
    }
}

/// Reads a string, so that an error in it points at the string.
pub(super) fn from_text<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    written: &'static str,
    parse: impl FnOnce(&str) -> Result<T, String>,
) -> Result<T, D::Error> {
    struct TextVisitor<F>(&'static str, F);
    impl<T, F: FnOnce(&str) -> Result<T, String>> Visitor<'_> for TextVisitor<F> {
        type Value = T;
        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str(self.0)
        }
        fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
            self.visit_str(&number.to_string())
        }
        fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
            self.visit_str(&number.to_string())
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
            self.1(text).map_err(E::custom)
        }
    }
    deserializer.deserialize_any(TextVisitor(written, parse))
}

/// A point where no curve is allowed, or inside one.
struct Single<P>(P);

impl<'de, P: Point> Deserialize<'de> for Single<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Single<P>, D::Error> {
        from_text(deserializer, P::WRITTEN, P::parse).map(Single)
    }
}

macro_rules! deserialize_as_point {
    ($([$($generics:tt)*] $Type:ty),*) => {$(
        impl<'de, $($generics)*> Deserialize<'de> for $Type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Ok(Single::deserialize(deserializer)?.0)
            }
        }
    )*};
}
deserialize_as_point!(
    [] Depths, [] Size, [] super::Color, [const LOW: i32, const HIGH: i32] Bounded<LOW, HIGH>
);

impl<'de, P: Point> Deserialize<'de> for Curve<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Curve<P>, D::Error> {
        deserializer.deserialize_any(CurveVisitor(PhantomData))
    }
}

impl<P: Serialize> Serialize for Curve<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.rest[..] {
            [] => self.first.1.serialize(serializer),
            _ => serializer.collect_map(
                [&self.first].into_iter().chain(&self.rest).map(|(depth, point)| (depth, point)),
            ),
        }
    }
}

impl<const LOW: i32, const HIGH: i32> Serialize for Dice<LOW, HIGH> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Dice { count: 0, plus, .. } => serializer.serialize_i32(plus),
            Dice { count: 1, top, plus } => {
                serializer.collect_str(&format_args!("{plus}-{}", plus + top))
            }
            Dice { count, top, plus } => {
                serializer.collect_str(&format_args!("{count}d{}{:+}", top + 1, plus - count))
            }
        }
    }
}

impl Serialize for Size {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

struct CurveVisitor<P>(PhantomData<P>);

impl<'de, P: Point> Visitor<'de> for CurveVisitor<P> {
    type Value = Curve<P>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, or a curve of `{{ depth = value }}` points", P::WRITTEN)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Curve<P>, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Curve<P>, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Curve<P>, E> {
        P::parse(text).map(Curve::level).map_err(E::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Curve<P>, A::Error> {
        let mut points = Vec::new();
        while let Some((Bounded::<1, 255>(depth), Single(point))) = map.next_entry()? {
            points.push((depth as u8, point));
        }
        points.sort_by_key(|&(depth, _)| depth);
        if points.is_empty() || points.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return Err(de::Error::custom(format!(
                "{NO_POINTS}{HINT}write `{{ 1 = 10, 26 = 30 }}`"
            )));
        }
        Ok(Curve { first: points.remove(0), rest: points })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Seed;

    fn read<T: de::DeserializeOwned>(text: &str) -> Result<T, toml::de::Error> {
        T::deserialize(toml::de::ValueDeserializer::parse(text)?)
    }

    #[test]
    fn amounts_roll_over_their_whole_range() {
        let cases = [("3", 3, 3), ("'2-5'", 2, 5), ("'2d4+1'", 3, 9), ("'-3--1'", -3, -1)];
        let typed = [("' 2 – 5 '", 2, 5), ("'D6 - 2'", -1, 4), ("'7'", 7, 7)];
        for (text, least, most) in cases.into_iter().chain(typed) {
            let (amount, rng) = (read::<Amount<-9, 9>>(text).unwrap(), &mut Seed(1).rng());
            let rolls: Vec<_> = (0..500).map(|_| amount.roll(1, rng)).collect();
            assert_eq!((rolls.iter().min(), rolls.iter().max()), (Some(&least), Some(&most)));
        }
    }

    #[test]
    fn bad_amounts_are_refused() {
        for text in ["''", "'5-2'", "'2d'", "'0d4'", "'1d0'", "'1 2'", "'3-10'", "1.5", "{}", "[1]"]
        {
            assert!(read::<Amount<0, 9>>(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_curve_runs_straight_between_points_and_level_beyond() {
        let curve: Percent = read("{ 6 = 30, 2 = 10, 8 = 0 }").unwrap();
        assert_eq!(
            [1, 2, 3, 6, 7, 8, 200].map(|depth| curve.at(depth)),
            [10, 10, 15, 30, 15, 0, 0]
        );
        let (amount, rng) = (read::<Amount<0, 9>>("{ 1 = 0, 5 = 1 }").unwrap(), &mut Seed(1).rng());
        let total: i32 = (0..4000).map(|_| amount.roll(2, rng)).sum();
        assert!((900..1100).contains(&total), "{total}");
    }

    #[test]
    fn depths() {
        let listed = |text| {
            let depths: Depths = read(text).unwrap();
            (1..=6).filter(|&depth| depths.contains(depth)).collect::<Vec<_>>()
        };
        assert_eq!(
            [listed("2"), listed("'2-3'"), listed("'5+'")],
            [vec![2], vec![2, 3], vec![5, 6]]
        );
        assert!(["0", "'2d4'", "'3-'"].iter().all(|text| read::<Depths>(text).is_err()));
    }
}
