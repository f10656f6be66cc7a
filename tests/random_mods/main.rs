//! Random content: each mod is refused, or gives levels that cannot be spoiled. This is a quick slice.
//! `cargo run --release --example random_mods -- 1 5000` tries any range of seeds.

mod found;
mod generator;
mod trial;

use std::ops::RangeInclusive;
use trial::{Outcome, as_file, try_mod};

#[track_caller]
fn check(seeds: RangeInclusive<u64>) {
    let mut placed = 0;
    let mut others = Vec::new();
    for seed in seeds {
        let random = generator::generate(seed);
        match try_mod(&random, 1) {
            Outcome::Placed => placed += 1,
            Outcome::Refused(why) | Outcome::NeverPlaced(why) => others.push(why),
            Outcome::Failed(failure) => panic!("mod {seed}\n{}", as_file(&random, &failure)),
        }
    }
    // About a third of all mods are placed. Of a hundred, that may be ten more or fewer by chance.
    assert!(3 * placed >= others.len(), "under a quarter were placed: {others:#?}");
}

#[test]
fn the_first_mods_are_refused_or_safe() {
    check(1..=100);
}

/// Their faults depend on the map: loot behind a secret door, beyond a plate that works both ways.
#[test]
fn a_level_that_is_proved_has_a_walkthrough() {
    for (seed, levels) in [(200_458, 1), (201_760, 2)] {
        let outcome = try_mod(&generator::generate(seed), levels);
        assert!(matches!(outcome, Outcome::Placed), "mod {seed}: {outcome:?}");
    }
}
