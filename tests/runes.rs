//! Runes and curses outside the game: in loot, searches, the catalog and exports, and what the loader
//! refuses of them.
#![cfg(feature = "cli")]

mod common;
#[path = "common/shell.rs"]
mod shell;

use common::frozen;
use shell::{Shell, objects};
use undercroft::level::ItemSource;
use undercroft::{Content, Dungeon, Source, export};

const RUNES: &str = "
    [patch.category.weapon]
    slots = 1
    runic = 50
    curse = { chance = 30, enchantment = -2 }
    [rune]
    gusts = { categories = ['weapon'], on.hit = [{ shove = 2 }] }
    woe   = { categories = ['weapon'], on.hit = [{ heal = 2 }], cursed = true }
";

#[test]
fn runes_suit_their_items_and_outlast_json_and_tiled() {
    let content = frozen(RUNES);
    let mut runic = 0;
    for level in (1..=4).flat_map(|seed| Vec::from_iter(Dungeon::new(&content, seed).levels())) {
        let level = level.unwrap();
        for item in &level.items {
            assert!(!item.goods.cursed || item.source != ItemSource::Reward);
            let Some(rune) = item.goods.rune else { continue };
            assert_eq!(content[rune].cursed, item.goods.cursed);
            assert_eq!(item.goods.enchantment > 0, !item.goods.cursed);
            runic += 1;
        }
        let from_json = export::read_json("a.json", &export::json(&level).unwrap()).unwrap();
        let from_tiled = export::read_tmx("a.tmx", &export::tmx(&level, "a.png").unwrap()).unwrap();
        assert_eq!([&from_json.items, &from_tiled.items], [&level.items; 2]);
    }
    assert!(runic > 5, "{runic}");
}

#[test]
fn what_find_finds_is_in_the_catalog() {
    let shell = Shell::plain();
    for term in ["sword of the adder +2", "rune of the adder", "runic armor"] {
        let hits = shell.printed("find --format json --seeds 1-400 --depth 1-5", &[term]);
        let hit = &objects(&hits)[0];
        let found = &hit["matches"][0];
        let seed = hit["seed"].as_str().unwrap();
        let listed = shell.printed("catalog --format json --depth 1-5 --seed", &[seed]);
        let is_it = |line: &serde_json::Value| {
            (&line["kind"], &line["runic"]) == (&found["kind"], &found["rune"])
        };
        assert!(found["rune"].is_string() && objects(&listed).iter().any(is_it), "{term}");
    }
    shell.check_fails("find", &["runic potion"], 2, "never occurs");
    shell.check_fails("find", &["sword of thundr"], 2, "did you mean `thunder`?");
}

#[test]
fn rows_that_could_never_work_are_refused() {
    for (changes, told) in [
        ("[rune.idle]\ncategories = []", "does nothing"),
        ("[rune.wet]\ncategories = ['potion']\non.hit = ['tame']", "only while worn"),
        ("[rune.light]\ncategories = []\nstates = ['floating']", "could leave its wearer stuck"),
        ("[patch.category.potion]\nlooks = ['vial', 'vial']", "look the same"),
        ("[patch.category.potion]\nknown_after = { kills = 3 }", "never be known"),
        ("[patch.category.potion]\ncurse = { chance = 5, enchantment = -1 }", "never worn"),
        ("[patch.item.tonic]\nzapped = [{ empower = 1 }]", "[combat.allies]"),
        ("[patch.item.tonic]\napplied = [{ swap.on = 'wall' }]", "put down on"),
        ("[patch.pack]\nsmoke = 'fumes'", "does no harm"),
    ] {
        let mods = [Source::from_text("mod.toml", changes)];
        let problems = Content::load(&Source::pack(common::FROZEN).unwrap(), &mods).unwrap_err();
        assert!(problems.to_string().contains(told), "{changes}: {problems}");
    }
}
