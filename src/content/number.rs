//! Numbers as tables write them: plain, as dice, and as ranges.
//!
//! Each type carries its limits, so a value out of range is refused where it stands.

use super::InputError;
use super::curve::{Curve, Point, Segment, read_point};
use crate::grid::Size;
use crate::rng::Rng;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A whole number from `LOW` to `HIGH`, which may change with depth.
pub type Number<const LOW: i32, const HIGH: i32> = Curve<Bounded<LOW, HIGH>>;
/// A chance in a hundred, which may change with depth.
pub type Percent = Number<0, 100>;
/// A share in a draw, which may change with depth.
pub type Weight = Number<0, 1_000_000>;
/// A roll such as `3`, `"2-5"` or `"2d4+1"`, which may change with depth.
pub type Amount<const LOW: i32, const HIGH: i32> = Curve<Dice<LOW, HIGH>>;

const MOST_DICE: i64 = 100;

/// A whole number within limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Bounded<const LOW: i32, const HIGH: i32>(pub i32);

impl<const LOW: i32, const HIGH: i32> Bounded<LOW, HIGH> {
    pub(super) fn of<const VALUE: i32>() -> Self {
        Bounded(VALUE)
    }
}

impl<const LOW: i32, const HIGH: i32> Point for Bounded<LOW, HIGH> {
    const WRITTEN: &str = "a whole number";

    fn parse(text: &str) -> Result<Self, InputError> {
        match text.trim().parse() {
            Ok(number) if (LOW..=HIGH).contains(&number) => Ok(Bounded(number)),
            _ => Err(out_of_range(text, format!("write a whole number from {LOW} to {HIGH}"))),
        }
    }
}

impl<'de, const LOW: i32, const HIGH: i32> Deserialize<'de> for Bounded<LOW, HIGH> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_point(deserializer)
    }
}

impl<const LOW: i32, const HIGH: i32> Number<LOW, HIGH> {
    /// The same number at every depth.
    pub(super) fn fixed<const VALUE: i32>() -> Self {
        Curve::constant(Bounded(VALUE))
    }

    /// What a running total gains at a depth.
    pub(super) fn rise(&self, depth: u8) -> i32 {
        let before = if depth > 1 { self.at(depth - 1) } else { 0 };
        self.at(depth) - before
    }

    /// The value at a depth, to the nearest whole number.
    #[inline]
    pub fn at(&self, depth: u8) -> i32 {
        match self.segment(depth) {
            Segment::Level(number) => number.0,
            Segment::Slope { from, to, gone, length } => {
                from.0 + ((to.0 - from.0) * gone + length / 2).div_euclid(length)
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

    fn parse(text: &str) -> Result<Self, InputError> {
        let read = if text.contains(['d', 'D']) { WideDice::of_dice } else { WideDice::of_range };
        read(text).ok_or_else(|| Self::unreadable(text))?.narrowed(text)
    }
}

impl<const LOW: i32, const HIGH: i32> Serialize for Dice<LOW, HIGH> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Dice { count, top, plus } = *self;
        match count {
            0 => serializer.serialize_i32(plus),
            1 => serializer.collect_str(&format_args!("{plus}-{}", plus + top)),
            _ => serializer.collect_str(&format_args!("{count}d{}{:+}", top + 1, plus - count)),
        }
    }
}

/// [`Dice`] as they were written, before any limit is applied.
struct WideDice {
    count: i64,
    top: i64,
    plus: i64,
}

impl WideDice {
    /// Word processors put the second of these in place of the first.
    const DASHES: [char; 2] = ['-', '–'];

    /// From `2d4+1`.
    fn of_dice(text: &str) -> Option<WideDice> {
        let (count, rest) = text.split_once(['d', 'D'])?;
        let sign = rest.find(|c| c == '+' || WideDice::DASHES.contains(&c));
        let (sides, plus) = rest.split_at(sign.unwrap_or(rest.len()));
        let count = if count.trim().is_empty() { 1 } else { whole_number(count)? };
        let plus = if plus.is_empty() { 0 } else { whole_number(&plus.replace(' ', ""))? };
        let sides = whole_number(sides)?;
        (count > 0 && sides > 0).then_some(WideDice { count, top: sides - 1, plus: plus + count })
    }

    /// From `2-5`, or one number.
    fn of_range(text: &str) -> Option<WideDice> {
        let text = text.trim_start();
        // A dash at the very start is a minus sign.
        let Some((at, dash)) = text.match_indices(WideDice::DASHES).find(|&(at, _)| at > 0) else {
            return Some(WideDice { count: 0, top: 0, plus: whole_number(text)? });
        };
        let least = whole_number(&text[..at])?;
        let most = whole_number(&text[at + dash.len()..])?;
        Some(WideDice { count: 1, top: most - least, plus: least })
    }

    fn narrowed<const LOW: i32, const HIGH: i32>(
        self,
        text: &str,
    ) -> Result<Dice<LOW, HIGH>, InputError> {
        let WideDice { count, top, plus } = self;
        if count > MOST_DICE {
            let cause = format!("`{text}` rolls over {MOST_DICE} dice");
            return Err(InputError::new(cause, "roll fewer, or write a range such as \"2-5\""));
        }
        if top < 0 {
            return Err(InputError::new(format!("`{text}` runs backward"), "put the least first"));
        }
        if plus < LOW.into() || plus + count * top > HIGH.into() {
            return Err(out_of_range(text, format!("keep it within {LOW} to {HIGH}")));
        }
        Ok(Dice { count: count as i32, top: top as i32, plus: plus as i32 })
    }
}

fn whole_number(text: &str) -> Option<i64> {
    let text = if text.is_ascii() { text } else { &text.replace('–', "-") };
    text.trim().parse::<i32>().ok().map(i64::from)
}

fn out_of_range(text: &str, mend: String) -> InputError {
    InputError::new(format!("`{text}` is out of range"), mend)
}

impl<const LOW: i32, const HIGH: i32> Amount<LOW, HIGH> {
    /// The same number at every depth.
    pub(super) fn fixed<const VALUE: i32>() -> Self {
        Curve::constant(Dice { count: 0, top: 0, plus: VALUE })
    }

    /// As [`Amount::fixed`], for a number that is worked out at load.
    pub(super) fn exactly(value: i32) -> Self {
        Curve::constant(Dice { count: 0, top: 0, plus: value })
    }

    /// Any number from `LEAST` to `MOST`, at every depth.
    pub(super) fn between<const LEAST: i32, const MOST: i32>() -> Self {
        Curve::constant(Dice { count: 1, top: MOST - LEAST, plus: LEAST })
    }

    /// Rolls the amount. Between two points both are rolled, and the mean lies on the line.
    #[inline]
    pub(crate) fn roll(&self, depth: u8, rng: &mut Rng) -> i32 {
        match self.segment(depth) {
            Segment::Level(dice) => dice.roll(rng),
            Segment::Slope { from, to, gone, length } => {
                let from = from.roll(rng);
                let to = to.roll(rng);
                from + rng.share(i64::from(to - from) * i64::from(gone), length.into())
            }
        }
    }

    /// The least that it gives at any depth.
    pub fn least(&self) -> i32 {
        self.points().map(|dice| dice.plus).fold(HIGH, i32::min)
    }

    /// The least that it gives at one depth.
    pub fn least_at(&self, depth: u8) -> i32 {
        match self.segment(depth) {
            Segment::Level(dice) => dice.plus,
            Segment::Slope { from, to, gone, length } => {
                from.plus + ((to.plus - from.plus) * gone).div_euclid(length)
            }
        }
    }

    /// The most that it gives at one depth.
    pub fn most_at(&self, depth: u8) -> i32 {
        let most = |dice: Dice<LOW, HIGH>| dice.plus + dice.count * dice.top;
        match self.segment(depth) {
            Segment::Level(dice) => most(dice),
            Segment::Slope { from, to, gone, length } => {
                most(to) - ((most(to) - most(from)) * (length - gone)).div_euclid(length)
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

/// The ends of `2-5`, of `5`, or of `5+`, which has no last. None if it is not written so.
pub(super) fn parse_range<const LOW: i32, const HIGH: i32>(
    text: &str,
) -> Option<Result<(i32, Option<i32>), InputError>> {
    let open_ended = text.trim_end().strip_suffix('+');
    let range = WideDice::of_range(open_ended.unwrap_or(text))?.narrowed::<LOW, HIGH>(text);
    Some(range.map(|range| (range.plus, open_ended.is_none().then_some(range.plus + range.top))))
}

/// The length of a walk: `"10-30"`, `"40+"` for that or more, or one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Steps {
    /// The fewest.
    pub least: u16,
    /// The most, if there is a limit.
    pub most: Option<u16>,
}

impl Steps {
    /// Whether a walk of this length will do.
    pub fn contains(self, steps: usize) -> bool {
        steps >= self.least.into() && self.most.is_none_or(|most| steps <= most.into())
    }
}

impl Point for Steps {
    const WRITTEN: &str = "steps such as \"40+\" or \"10-30\"";

    fn parse(text: &str) -> Result<Steps, InputError> {
        let (least, most) =
            parse_range::<0, 2000>(text).ok_or_else(|| Self::unreadable(text))??;
        Ok(Steps { least: least as u16, most: most.map(|most| most as u16) })
    }
}

impl<'de> Deserialize<'de> for Steps {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Steps, D::Error> {
        read_point(deserializer)
    }
}

impl Serialize for Steps {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl std::fmt::Display for Steps {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.most {
            None => write!(f, "{}+", self.least),
            Some(most) if most == self.least => write!(f, "{most}"),
            Some(most) => write!(f, "{}-{most}", self.least),
        }
    }
}

impl Point for Size {
    const WRITTEN: &str = "a size such as \"79x29\"";

    fn parse(text: &str) -> Result<Size, InputError> {
        let size = text.parse::<Size>();
        size.map_err(|why| InputError::new(format!("`{text}` cannot be read"), format!("{why}")))
    }
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Size, D::Error> {
        read_point(deserializer)
    }
}

impl Serialize for Size {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Seed;

    fn read<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, toml::de::Error> {
        T::deserialize(toml::de::ValueDeserializer::parse(text)?)
    }

    #[test]
    fn amounts_roll_over_their_whole_range() {
        let cases = [("3", 3, 3), ("'2-5'", 2, 5), ("'2d4+1'", 3, 9), ("'-3--1'", -3, -1)];
        let typed = [("' 2 – 5 '", 2, 5), ("'D6 - 2'", -1, 4), ("'7'", 7, 7)];
        for (text, least, most) in cases.into_iter().chain(typed) {
            let amount: Amount<-9, 9> = read(text).unwrap();
            let rng = &mut Seed(1).rng();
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
        let amount: Amount<0, 9> = read("{ 1 = 0, 5 = 1 }").unwrap();
        let rng = &mut Seed(1).rng();
        let total: i32 = (0..4000).map(|_| amount.roll(2, rng)).sum();
        assert!((900..1100).contains(&total), "{total}");
    }
}
