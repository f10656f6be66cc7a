//! Seeds, and the streams of numbers drawn from them.
//!
//! Ranges, shuffles and weighted choices are written here over the raw XorShift stream, which is
//! the only part of `rand` that promises never to change.

use rand::{Rng as _, SeedableRng};
use rand_xorshift::XorShiftRng;

/// A point in the tree of random streams. A child depends only on its parent and its name, so one
/// more roll in one stream shifts no other. The same mixing serves as the project's digest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seed(pub u64);

impl Seed {
    /// The child with this number (SplitMix64).
    pub const fn nth(self, n: u64) -> Seed {
        const fn mix(mut z: u64) -> u64 {
            z = z.wrapping_add(0x9e37_79b9_7f4a_7c15);
            z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
            z ^ (z >> 31)
        }
        Seed(mix(mix(self.0) ^ n))
    }

    /// The child with this name.
    pub fn named(self, name: &str) -> Seed {
        // The name is taken eight bytes at a time, after its length.
        let (whole_words, rest) = name.as_bytes().as_chunks();
        let mut seed = self.nth(name.len() as u64);
        for &bytes in whole_words {
            seed = seed.nth(u64::from_be_bytes(bytes));
        }
        if !rest.is_empty() {
            let last_word = rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
            seed = seed.nth(last_word);
        }
        seed
    }

    /// Starts this seed's stream.
    pub fn rng(self) -> Rng {
        let state = u128::from(self.nth(0).0) << 64 | u128::from(self.nth(1).0);
        Rng(XorShiftRng::from_seed(state.to_le_bytes()))
    }
}

/// One stream of random numbers.
#[derive(Clone, Debug)]
pub struct Rng(XorShiftRng);

impl Rng {
    /// Thirty-two random bits.
    #[inline]
    pub fn bits(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// The seed of a further stream.
    pub fn seed(&mut self) -> Seed {
        Seed(self.0.next_u64())
    }

    /// A number under `bound`, or 0 if that is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        // The bits are a fraction of 1, and scale the bound with no division.
        ((u64::from(self.bits()) * bound as u64) >> 32) as usize
    }

    /// As [`Rng::below`], for totals that may pass 32 bits.
    pub fn below_wide(&mut self, bound: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    /// A number from `low` to `high`, both included; `low` if `high` is under it.
    #[inline]
    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        low + self.below((high - low + 1).max(0) as usize) as i32
    }

    /// True `percent` times in a hundred.
    #[inline]
    pub fn chance(&mut self, percent: i32) -> bool {
        self.between(0, 99) < percent
    }

    /// How many rolls of `percent` succeed in a row.
    pub fn streak(&mut self, percent: i32) -> i32 {
        const LONGEST: i32 = 100;
        let mut successes = 0;
        while successes < LONGEST && self.chance(percent) {
            successes += 1;
        }
        successes
    }

    /// `amount / parts`, rounded up or down at random so that the mean is exact.
    pub fn share(&mut self, amount: i64, parts: i64) -> i32 {
        (amount + self.below(parts as usize) as i64).div_euclid(parts) as i32
    }

    /// Removes and returns any one of `items`.
    pub fn take<T>(&mut self, items: &mut Vec<T>) -> Option<T> {
        if items.is_empty() {
            return None;
        }
        Some(items.swap_remove(self.below(items.len())))
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// One of `choices`, by weight; none if no weight is above zero.
    pub fn weighted<T>(&mut self, choices: impl Iterator<Item = (T, i32)> + Clone) -> Option<T> {
        let choices = choices.map(|(choice, weight)| (choice, weight.max(0) as u64));
        let total = choices.clone().map(|(_, weight)| weight).sum();
        let (choice, _) = ticket_holder(choices, self.below_wide(total))?;
        Some(choice)
    }
}

/// Weighted choices, made ready for many draws.
#[derive(Clone, Debug)]
pub struct Odds<T> {
    /// Each choice, with the sum of the weights up to and including its own.
    running_totals: Vec<(T, u64)>,
}

impl<T: Copy> Odds<T> {
    /// Those of `choices` with a weight above zero.
    pub fn new(choices: impl Iterator<Item = (T, i32)>) -> Odds<T> {
        let mut running_totals = Vec::new();
        let mut total = 0;
        for (choice, weight) in choices {
            if weight > 0 {
                total += weight as u64;
                running_totals.push((choice, total));
            }
        }
        Odds { running_totals }
    }

    /// Each choice, with its weight.
    pub fn weights(&self) -> impl Iterator<Item = (T, i32)> + Clone {
        let before = std::iter::once(0).chain(self.running_totals.iter().map(|&(_, total)| total));
        let pairs = self.running_totals.iter().zip(before);
        pairs.map(|(&(choice, total), before)| (choice, (total - before) as i32))
    }

    /// Whether there is nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.running_totals.is_empty()
    }

    /// As [`Rng::weighted`].
    #[inline]
    pub fn draw(&self, rng: &mut Rng) -> Option<T> {
        let &(_, total) = self.running_totals.last()?;
        let ticket = rng.below_wide(total);
        let nth = self.running_totals.partition_point(|&(_, so_far)| so_far <= ticket);
        let (choice, _) = self.running_totals[nth];
        Some(choice)
    }
}

/// Who holds `ticket` when each entry holds as many as its number, and which of theirs it is. If `a`
/// holds 2 and `b` holds 5, ticket 3 is `(b, 1)`.
pub fn ticket_holder<T>(
    entries: impl Iterator<Item = (T, u64)>,
    mut ticket: u64,
) -> Option<(T, u64)> {
    for (entry, held) in entries {
        if ticket < held {
            return Some((entry, ticket));
        }
        ticket -= held;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean(mut roll: impl FnMut(&mut Rng) -> i32) -> f64 {
        let mut rng = Seed(1).rng();
        (0..20_000).map(|_| f64::from(roll(&mut rng))).sum::<f64>() / 20_000.0
    }

    #[test]
    fn rolls_have_the_stated_means() {
        let near = |got: f64, want: f64| assert!((got / want - 1.0).abs() < 0.03, "{got} {want}");
        near(mean(|rng| rng.between(-2, 8)), 3.0);
        near(mean(|rng| rng.chance(60).into()), 0.6);
        near(mean(|rng| rng.streak(60)), 1.5);
        near(mean(|rng| rng.share(-7, 4)), -1.75);
        let choices = [(9, 0), (1, 3), (9, -4), (5, 1)];
        near(mean(|rng| Odds::new(choices.into_iter()).draw(rng).unwrap()), 2.0);
        near(mean(|rng| rng.weighted(choices.into_iter()).unwrap()), 2.0);
    }

    #[test]
    fn nothing_is_drawn_where_nothing_has_weight() {
        assert_eq!(Seed(0).rng().weighted([((), 0)].into_iter()), None);
    }

    #[test]
    fn small_seeds_and_like_names_give_unlike_streams() {
        let names = ["", "a", "a\0", "lakes", "lakes_and_more", "lakes_and_mord"];
        let streams = (0..50).flat_map(|seed| names.map(|name| Seed(seed).named(name)));
        let firsts: std::collections::BTreeSet<_> = streams.map(|seed| seed.rng().bits()).collect();
        assert_eq!(firsts.len(), 50 * names.len());
    }
}
