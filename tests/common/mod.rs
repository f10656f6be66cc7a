//! What the integration tests share.
#![allow(dead_code, reason = "each test crate uses its own part")]

use undercroft::content::Problems;
use undercroft::{Content, Dungeon, Level, Pos, Source, proof};

pub const FROZEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/packs/frozen");

/// The frozen pack, with a mod laid over it.
pub fn try_frozen(changes: &str) -> Result<Content, Problems> {
    Content::load(&Source::pack(FROZEN)?, &[Source::from_text("mod.toml", changes)])
}

pub fn frozen(changes: &str) -> Content {
    try_frozen(changes).unwrap()
}

/// The built-in dungeon, with a mod laid over it.
pub fn dungeon(changes: &str) -> Content {
    Content::load(&Source::builtin("dungeon").unwrap(), &[Source::from_text("mod.toml", changes)])
        .unwrap()
}

/// Every level of the first few seeds.
pub fn levels(content: &Content, seeds: u64) -> impl Iterator<Item = Level> {
    let last = content.pack.last_depth();
    let dungeons = (1..=seeds).map(|seed| Dungeon::new(content, seed));
    dungeons.flat_map(move |dungeon| (1..=last).map(move |depth| dungeon.level(depth).unwrap()))
}

/// Checks that a level's walkthrough can be played, and gives it.
#[track_caller]
pub fn play(level: &Level) -> Vec<proof::Step> {
    let steps = level.walkthrough().unwrap();
    assert_eq!(
        proof::replay(level, &steps),
        Ok(()),
        "seed {}, depth {}\n{level}",
        level.seed,
        level.depth
    );
    steps
}

/// The cells of a level's scenario gates.
pub fn gate_cells(level: &Level) -> impl Iterator<Item = Pos> {
    let wires = level.wires.iter().filter(|wire| wire.machine.is_none());
    wires.filter_map(|wire| wire.acts.last()).flat_map(|opening| opening.cells())
}
