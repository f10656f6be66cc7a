//! A set of small numbers in one word: of a group's places, its rules or its options.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// A set of numbers under [`Bits::MOST`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::reach) struct Bits(u128);

impl Bits {
    pub const MOST: usize = 128;
    pub const NONE: Bits = Bits(0);

    pub fn one(nth: usize) -> Bits {
        Bits(1 << nth)
    }

    /// The places in a list of those that pass a test.
    pub fn of<T>(list: impl IntoIterator<Item = T>, mut test: impl FnMut(T) -> bool) -> Bits {
        list.into_iter().enumerate().filter_map(|(nth, it)| test(it).then_some(nth)).collect()
    }

    pub fn has(self, nth: usize) -> bool {
        self.meets(Bits::one(nth))
    }

    pub fn insert(&mut self, nth: usize) {
        *self |= Bits::one(nth);
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn meets(self, other: Bits) -> bool {
        !(self & other).is_empty()
    }

    pub fn holds(self, other: Bits) -> bool {
        (other - self).is_empty()
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub fn first(self) -> Option<usize> {
        if self.is_empty() { None } else { Some(self.0.trailing_zeros() as usize) }
    }

    /// Its numbers, least first.
    pub fn iter(mut self) -> impl Iterator<Item = usize> + Clone {
        std::iter::from_fn(move || {
            let first = self.first()?;
            self.0 &= self.0 - 1;
            Some(first)
        })
    }

    /// Those of its numbers that pass a test.
    pub fn filter(self, mut test: impl FnMut(usize) -> bool) -> Bits {
        self.iter().filter(|&nth| test(nth)).collect()
    }
}

impl FromIterator<usize> for Bits {
    fn from_iter<I: IntoIterator<Item = usize>>(numbers: I) -> Bits {
        numbers.into_iter().fold(Bits::NONE, |all, nth| all | Bits::one(nth))
    }
}

impl BitOr for Bits {
    type Output = Bits;
    fn bitor(self, other: Bits) -> Bits {
        Bits(self.0 | other.0)
    }
}

impl BitOrAssign for Bits {
    fn bitor_assign(&mut self, other: Bits) {
        self.0 |= other.0;
    }
}

impl BitAnd for Bits {
    type Output = Bits;
    fn bitand(self, other: Bits) -> Bits {
        Bits(self.0 & other.0)
    }
}

impl Sub for Bits {
    type Output = Bits;
    fn sub(self, other: Bits) -> Bits {
        Bits(self.0 & !other.0)
    }
}
