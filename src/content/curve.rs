//! Values that may change with depth.

use super::InputError;
use super::number::Bounded;
use super::reader::{FieldError, from_text};
use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};
use serde::{Serialize, Serializer};
use std::fmt;
use std::marker::PhantomData;

/// One value, or `{ depth = value }` points. Between two points it runs straight; before the first
/// and after the last it stays level.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve<P> {
    first: (u8, P),
    rest: Vec<(u8, P)>,
}

/// A value that is written as a number or as text, and so one that a curve can hold.
pub trait Point: Copy {
    /// How it is written, for messages.
    const WRITTEN: &str;

    /// Reads a value.
    fn parse(text: &str) -> Result<Self, InputError>;

    /// The error for text that is no such value.
    fn unreadable(text: &str) -> InputError {
        InputError::new(format!("`{text}` cannot be read"), format!("write {}", Self::WRITTEN))
    }
}

/// Where a depth lies on a curve.
pub(super) enum Segment<P> {
    Level(P),
    /// `gone` depths of the way from one point to the next, which are `length` depths apart.
    Slope {
        from: P,
        to: P,
        gone: i32,
        length: i32,
    },
}

impl<P: Point> Curve<P> {
    /// The same at every depth.
    pub(super) fn constant(value: P) -> Curve<P> {
        Curve { first: (1, value), rest: Vec::new() }
    }

    #[inline]
    pub(super) fn segment(&self, depth: u8) -> Segment<P> {
        let (mut start, mut from) = self.first;
        for &(end, to) in &self.rest {
            if depth <= start {
                break;
            }
            if depth < end {
                let gone = i32::from(depth - start);
                return Segment::Slope { from, to, gone, length: i32::from(end - start) };
            }
            start = end;
            from = to;
        }
        Segment::Level(from)
    }

    pub(super) fn points(&self) -> impl Iterator<Item = P> {
        std::iter::once(&self.first).chain(&self.rest).map(|&(_, point)| point)
    }
}

/// Reads a point where no curve is allowed, or inside one.
pub(super) fn read_point<'de, D: Deserializer<'de>, P: Point>(
    deserializer: D,
) -> Result<P, D::Error> {
    from_text(deserializer, P::WRITTEN, P::parse)
}

#[derive(serde::Deserialize)]
#[serde(transparent, bound = "")]
struct OnePoint<P: Point>(#[serde(deserialize_with = "read_point")] P);

impl<'de, P: Point> Deserialize<'de> for Curve<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Curve<P>, D::Error> {
        deserializer.deserialize_any(CurveVisitor(PhantomData))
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
        P::parse(text).map(Curve::constant).map_err(|error| FieldError::from(error).into_serde())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Curve<P>, A::Error> {
        let mut points = Vec::new();
        while let Some((Bounded::<1, 255>(depth), OnePoint(point))) = map.next_entry()? {
            points.push((depth as u8, point));
        }
        points.sort_by_key(|&(depth, _)| depth);
        if points.is_empty() || points.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            let cause = "a curve needs one point or more, one to a depth";
            return Err(FieldError::lack(cause, "write `{ 1 = 10, 26 = 30 }`").into_serde());
        }
        Ok(Curve { first: points.remove(0), rest: points })
    }
}

impl<P: Serialize> Serialize for Curve<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.rest.is_empty() {
            return self.first.1.serialize(serializer);
        }
        let points = std::iter::once(&self.first).chain(&self.rest);
        serializer.collect_map(points.map(|(depth, point)| (depth, point)))
    }
}
