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
    assert!(2 * placed >= others.len(), "under a third were placed: {others:#?}");
}

/// With fewer, the share that is placed is mostly chance.
#[test]
fn the_first_mods_are_refused_or_safe() {
    check(1..=100);
}
