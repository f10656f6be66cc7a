//! What a seed promises: the same level every time, and edits that stay in their own stage.

mod common;

use common::{dungeon, frozen, levels};
use proptest::prelude::*;
use serde_json::Value;
use undercroft::level::{Goods, ItemSource};
use undercroft::{DUNGEON_VERSION, Dungeon, Error, Level, Options, Seed, ShareCode, Size, export};

fn fields(level: &Level, names: &[&str]) -> Vec<Value> {
    let mut json: Value = serde_json::from_str(&export::json(level).unwrap()).unwrap();
    // An item's carrier is the monster on its cell, so this says nothing more.
    for item in json["items"].as_array_mut().unwrap() {
        item.as_object_mut().unwrap().shift_remove("carrier");
    }
    names.iter().map(|&name| json[name].clone()).collect()
}

/// A plot lays its prizes before the rest of the loot.
fn in_any_order(loot: impl Iterator<Item = Goods>) -> Vec<Goods> {
    let mut loot: Vec<_> = loot.collect();
    loot.sort_by_key(|goods| (goods.kind, goods.quantity, goods.enchantment));
    loot
}

/// If this fails, levels have changed. If that is meant, and the old ones were released, raise
/// `DUNGEON_VERSION` and say so in the changelog.
#[test]
fn the_frozen_pack_gives_the_levels_that_it_always_has() {
    let content = frozen(include_str!("packs/built.toml"));
    let digest = |names: &[&str]| {
        let texts =
            levels(&content, 40).map(|level| Value::from(fields(&level, names)).to_string());
        texts.fold(Seed(0), |digest, text| digest.named(&text)).0
    };
    assert_eq!(DUNGEON_VERSION, 2);
    assert_eq!(Dungeon::new(&content, 42).share_code().to_string(), "42@18ab39");
    let map = digest(&["stacks", "cells", "items", "monsters"]);
    let workings = digest(&["wiring", "locks", "gates"]);
    assert_eq!((map, workings), (16145532881497711450, 14861332236392763580));
}

#[test]
fn a_level_is_the_same_alone_or_after_others() {
    let content = dungeon("");
    for level in levels(&content, 2) {
        assert_eq!(Dungeon::new(&content, level.seed).level(level.depth).unwrap(), level);
    }
}

#[test]
fn horde_weights_move_no_wall_or_item() {
    let (before, after) = (
        dungeon(""),
        dungeon("[patch.horde]\nrat.weight = 900\nwyrm.weight = 0\nimp.depth = '1+'"),
    );
    let mut monsters_moved = false;
    for (before, after) in levels(&before, 10).zip(levels(&after, 10)) {
        let kept = ["stacks", "cells", "items"];
        assert_eq!(fields(&before, &kept), fields(&after, &kept));
        monsters_moved |= before.monsters != after.monsters;
    }
    assert!(monsters_moved);
}

#[test]
fn lakes_leave_the_loot_as_it_was() {
    let (before, after) =
        (dungeon(""), dungeon("[patch.profile.caves.lakes]\nblobs = 2\n[remove]\nlake = ['lava']"));
    let loot = |level: &Level| {
        let planned = level
            .items
            .iter()
            .filter(|item| item.source != ItemSource::Prop)
            .map(|item| item.goods);
        in_any_order(planned)
    };
    let mut walls_moved = false;
    for (before, after) in levels(&before, 10).zip(levels(&after, 10)) {
        assert_eq!(loot(&before), loot(&after));
        walls_moved |= fields(&before, &["walk"]) != fields(&after, &["walk"]);
    }
    assert!(walls_moved);
}

#[test]
fn the_food_floor_is_never_broken() {
    let content = dungeon("");
    for (seed, size) in (0..1500).zip(["79x29", "50x22", "120x50"].into_iter().cycle()) {
        let options = Options { size: Some(size.parse().unwrap()), ..Options::default() };
        let (run, mut nutrition) = (Dungeon::with_options(&content, seed, &options).unwrap(), 0);
        for depth in 1..=40 {
            let loot = run
                .plan()
                .page(depth)
                .unwrap()
                .loot
                .iter()
                .filter(|(_, source)| *source != ItemSource::Carried);
            nutrition += loot
                .map(|(goods, _)| content[goods.kind].nutrition.0 * goods.quantity)
                .sum::<i32>();
            let brogues = 200.0 * f64::from(depth).powf(1.35) - 600.0;
            assert!(nutrition >= content.plan.food_floor.at(depth), "seed {seed}, depth {depth}");
            assert!(f64::from(nutrition) >= brogues, "seed {seed}, depth {depth}");
        }
    }
}

#[test]
fn some_hordes_are_out_of_depth_and_deep_ones_are_mutated() {
    let content = dungeon("");
    let monsters: Vec<_> = levels(&content, 20)
        .flat_map(|level| level.monsters.into_iter().map(move |it| (level.depth, it)))
        .collect();
    let early = monsters.iter().filter(|(depth, it)| {
        it.horde_kind.is_some_and(|kind| !content[kind].depth.contains(*depth))
    });
    assert!((1..10).contains(&(early.count() * 200 / monsters.len())));
    let mutated = monsters.iter().filter(|(_, it)| it.mutation.is_some());
    assert!((11..=14).contains(&mutated.map(|(depth, _)| *depth).min().unwrap()));
}

#[test]
fn a_share_code_holds_only_for_the_same_content_and_size() {
    let code = |changes, size: Option<Size>| {
        Dungeon::with_options(&frozen(changes), 42, &Options { size, ..Options::default() })
            .unwrap()
            .share_code()
    };
    let usual = code("", None);
    assert_eq!(usual.to_string().parse(), Ok(usual));
    assert_eq!(usual.agree(code("# a comment", Some(Size::new(48, 20)))), Ok(42));
    assert!(usual.agree(code("[patch.horde.rats]\nweight = 11", None)).is_err());
    assert!(usual.agree(code("", Some(Size::new(49, 20)))).is_err());
    assert!(
        ["", "-1", "42@", "42@12345", "42@zzzzzz", "18446744073709551616"]
            .iter()
            .all(|text| text.parse::<ShareCode>().is_err())
    );
}

#[test]
fn a_level_that_cannot_be_built_is_a_typed_error() {
    let crowded = frozen(
        "[supply]\na = { loot = 'common', count = 200 }\nb.like = 'a'\nc.like = 'a'\nd.like = 'a'",
    );
    let error = Dungeon::new(&crowded, 1).level(1).unwrap_err();
    assert!(
        matches!(error, Error::Unbuildable { .. }) && error.to_string().contains("items stage"),
        "{error}"
    );
    assert!(matches!(Dungeon::new(&crowded, 1).level(9), Err(Error::NoSuchDepth { .. })));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_seed_and_size_gives_a_level_with_all_its_loot(seed: u64, depth in 1_u8..=40, width in 50..200, height in 22..70) {
        static CONTENT: std::sync::LazyLock<undercroft::Content> = std::sync::LazyLock::new(|| dungeon(""));
        let options = Options { size: Some(Size::new(width, height)), ..Options::default() };
        let run = Dungeon::with_options(&CONTENT, seed, &options).unwrap();
        let built = run.watch(depth, &mut |_, _| ()).unwrap();
        // About one plot in a thousand is carved so that only the proof finds a way round its gate.
        let disproved = built.failed_attempts.iter().filter(|failed| matches!(failed, undercroft::FailedAttempt::Proof(_)));
        prop_assert!(disproved.count() <= 1);
        let page = run.plan().page(depth).unwrap();
        let prizes = page.vaults.iter().flat_map(|vault| vault.prizes.iter().map(|&(_, goods)| goods));
        let placed = built.level.items.iter().filter(|item| item.source != ItemSource::Prop);
        let planned = prizes.chain(page.loot.iter().map(|&(goods, _)| goods));
        prop_assert_eq!(in_any_order(placed.map(|item| item.goods)), in_any_order(planned));
    }
}
