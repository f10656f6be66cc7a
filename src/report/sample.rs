//! Choosing the levels on which a row is tried: all of its depths, and each profile of those.

use crate::Dungeon;
use crate::content::{Id, Profile};

/// A profile that fewer seeds than one in about this many draw at a depth is not tried there.
const SEEDS_SEARCHED: u64 = 2000;

/// Levels of some depths, each of another seed. It goes round the depths for ever, unless the profile
/// is found at none of them.
pub(super) struct Sample<'a> {
    dungeon: &'a Dungeon,
    profile: Option<Id<Profile>>,
    /// In the order that they are taken.
    depths: Vec<u8>,
    next_seed: u64,
    taken: usize,
}

impl<'a> Sample<'a> {
    /// The seeds begin at that of `dungeon`, whose options they keep. `depths` are in order.
    pub fn new(dungeon: &'a Dungeon, profile: Option<Id<Profile>>, depths: &[u8]) -> Sample<'a> {
        Sample { dungeon, profile, depths: spread(depths), next_seed: dungeon.seed(), taken: 0 }
    }

    /// Whether each depth has had a level.
    pub fn has_gone_round(&self) -> bool {
        self.taken >= self.depths.len()
    }
}

impl Iterator for Sample<'_> {
    type Item = (Dungeon, u8);

    fn next(&mut self) -> Option<(Dungeon, u8)> {
        while !self.depths.is_empty() {
            let nth = self.taken % self.depths.len();
            let depth = self.depths[nth];
            let suits = |&seed: &u64| {
                self.profile.is_none()
                    || self.profile == self.dungeon.plan().profile_under(seed, depth)
            };
            if let Some(seed) = (self.next_seed..self.next_seed + SEEDS_SEARCHED).find(suits) {
                self.next_seed = seed + 1;
                self.taken += 1;
                return Some((self.dungeon.with_seed(seed), depth));
            }
            self.depths.remove(nth);
        }
        None
    }
}

/// The middle depth, then the middles of the two halves, and so on: any first few lie far apart.
fn spread(depths: &[u8]) -> Vec<u8> {
    let mut order = Vec::with_capacity(depths.len());
    let mut stretches = std::collections::VecDeque::from([depths]);
    while let Some(stretch) = stretches.pop_front() {
        let middle = stretch.len() / 2;
        if let Some(&depth) = stretch.get(middle) {
            order.push(depth);
            stretches.extend([&stretch[..middle], &stretch[middle + 1..]]);
        }
    }
    order
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_depth_comes_once_and_the_first_lie_apart() {
        assert_eq!(super::spread(&[1, 2, 3, 4, 5, 6, 7]), [4, 2, 6, 1, 3, 5, 7]);
    }
}
