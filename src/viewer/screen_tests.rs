//! The pack, the mouse, colours and what moves.

use super::play::tests::{MemoryStore, play_in};
use super::tests::{check, click_on, play_drawn, press, spot_of, world};
use super::*;
use crate::content::{Content, Cue, Effect, Property};
use crate::level::sketch;
use crate::run::{ReplayCursor, Resumed, Strictness};
use crate::sim::Frame;
use crate::{Dungeon, Pos};

const KIT: &str = "
    category.gold = { glyph = '$', color = '#ffff00' }
    item.coin = { category = 'gold', value = 1 }
    item.bomb = { category = 'potion', weight = 0, thrown = [{ burst = { radius = 2, then = [{ harm = 1 }] } }] }
    patch.player.kit = { bomb = 1, bread = 1, coin = 30, dart = 2, wings = 1 }";

fn play_with_kit(picture: &str) -> Play {
    play_drawn(sketch::level_of(&sketch::content(KIT), picture))
}

/// The lines of the pack, without their frame.
fn pack(app: &mut dyn App) -> Vec<String> {
    let screen = press(app, "i", FULL_SIZE);
    app.press(Key::Escape);
    let lines = screen.lines().filter_map(|line| line.split('│').nth(1));
    lines.map(|line| line.trim().to_owned()).filter(|line| !line.is_empty()).collect()
}

#[test]
fn letters_stay_put_through_use_and_saving_and_gold_has_none() {
    let store = MemoryStore::default();
    let level = sketch::level_of(&sketch::content(KIT), "##### <.;.# #####");
    let game = World::from(level).start(2).unwrap();
    let play = &mut Play::new(game, Strictness::Relaxed, Box::new(store.clone()));
    assert_eq!(pack(play), ["b ; bread", "a ¡ bomb", "d ¡ wings", "c ) dart (2)", "$ coin (30)"]);
    check(play, "abab", &["You eat the bread."]);
    let rest = ["a ¡ bomb", "d ¡ wings", "c ) dart (2)", "$ coin (30)"];
    assert_eq!(pack(play), rest);

    play.close();
    let Resumed { game, recorder } = store.run(0).resume().unwrap();
    let play = &mut Play::resume(game, recorder, Box::new(store));
    assert_eq!(pack(play), rest);
    press(play, "l", FULL_SIZE);
    assert_eq!(pack(play)[..2], ["b ; bread", "a ¡ bomb"]);
}

#[test]
fn the_mouse_opens_the_pack_chooses_an_item_and_uses_it() {
    let play = &mut play_with_kit("#### <..# ####");
    for text in ["i pack", "wings", "a use"] {
        click_on(play, text);
    }
    check(play, "", &["You are floating."]);
    for text in ["? help", "rest a turn"] {
        click_on(play, text);
    }
    check(play, "", &["floating (58)"]);
}

#[test]
fn pointing_at_the_sidebar_looks_at_what_is_listed() {
    let play = &mut play_with_kit("##### <..O# #####");
    let spot = spot_of(play, "O ogre");
    play.press(Key::Hover(spot));
    check(play, "", &["You hit it 100% of the time"]);
}

#[test]
fn an_unknown_scroll_goes_by_its_look_and_then_asks_for_an_item() {
    let rows = "
        category.scroll = { glyph = '?', color = '#ffffff', looks = ['old red scroll', 'old blue scroll'] }
        category.blade = { glyph = '(', color = '#ffffff', slots = 1 }
        item.honing = { category = 'scroll', applied = [{ enchant = 1 }] }
        item.mapping = { category = 'scroll', applied = [{ reveal = 'map' }] }
        item.knife = { category = 'blade', damage = 2 }
        patch.player.kit = { knife = 1 }";
    let play = &mut play_drawn(sketch::level_of(&sketch::content(rows), "##### <.?.# #####"));
    check(play, "\\", &["Yet to learn: honing, mapping."]);
    play.press(Key::Escape);
    check(play, "r", &["? honing"]);
    check(play, "r", &["? old "]);
    check(play, "lab", &["Use the honing on what?", "a ( knife"]);
    check(play, "a", &["Your knife gleams."]);
    check(play, "\\", &["honing: old "]);
}

#[test]
fn the_range_at_which_the_player_is_noticed_is_drawn() {
    let content = sketch::content("combat = { noticed_within = 3, stealth = {} }");
    let play = &mut play_drawn(sketch::level_of(&content, "######### <.......# #########"));
    check(play, "v", &["noticed within 3", "<@°°°...#"]);
}

#[test]
fn a_long_page_scrolls_to_its_end() {
    let play = &mut play_with_kit("#### <..# ####");
    press(play, &"s".repeat(60), SMALLEST_SIZE);
    assert!(!press(play, "M", SMALLEST_SIZE).contains("Welcome"));
    play.press(Key::HOME);
    assert!(press(play, "", SMALLEST_SIZE).contains("Welcome"));
    play.press(Key::Wheel(3));
    assert!(!press(play, "", SMALLEST_SIZE).contains("Welcome"));
}

#[test]
fn a_crowd_is_listed_with_its_health_on_the_smallest_screen() {
    let screen = press(&mut play_with_kit("########## <.rrrOOOO# ##########"), "", SMALLEST_SIZE);
    assert!(screen.contains("r 1/1 r 1/1 r 1/1 O 1/1 O 1/1 O 1/1 O 1/1"), "{screen}");
}

#[test]
fn low_health_is_plain_at_any_size() {
    let play = &mut play_with_kit("##### <.!.# #####");
    check(play, "l\n", &["health 10/30"]);
    let play = &mut play_drawn(sketch::level_of(
        &sketch::content("patch.tile.lava.harm = 25"),
        "##### <.!.# #####",
    ));
    check(play, "l\n", &["You are badly hurt!", "LOW HEALTH"]);
    assert!(press(play, "", SMALLEST_SIZE).contains("5/30 LOW HEALTH"));
}

#[test]
fn a_remembered_gate_keeps_its_colour() {
    let content =
        sketch::content("patch.tile.gate.back = '#c00000'\npatch.tile.glass.back = '#c00000'");
    let level = sketch::level_of(&content, "#GW##### <..+...# ########").locking([1, 0], [1, 0]);
    let play = &mut play_drawn(level);
    press(play, "llll", FULL_SIZE);
    let spot = spot_of(play, "GW");
    let screen = play.draw(FULL_SIZE, Palette::Full);
    let [gate, glass] = [spot, spot + Pos::new(1, 0)].map(|spot| screen.cells()[spot].back.0);
    assert!(gate[0] > 150 && gate[2] < 20 && glass[0] < 80, "{gate:?} {glass:?}");
}

#[test]
fn a_missile_flies_and_bursts_while_the_game_waits_for_nobody() {
    let play = &mut play_with_kit("############ <..........# ############");
    let row_at = |play: &mut Play, millis: u64| {
        play.tick(Duration::from_millis(millis));
        let screen = press(play, "", FULL_SIZE);
        let row = screen.lines().find_map(|line| line.split_once("<@"));
        row.unwrap().1.chars().take(9).collect::<String>()
    };
    press(play, "talllll\n", FULL_SIZE);
    assert_eq!(row_at(play, 0), "¡∙∙∙∙....");
    assert_eq!(row_at(play, 55), "∙∙¡∙∙....");
    assert_eq!(row_at(play, 230), "∙∙**∙**..");
    assert_eq!(row_at(play, 900), "∙∙∙∙∙....");
    assert!(!play.tick(Duration::from_millis(901)));

    check(play, "tcllll\nl", &["<.@"]);
    assert!(!play.tick(Duration::from_millis(902)));
}

#[test]
fn a_replay_has_look_the_pack_and_the_map() {
    let store = MemoryStore::default();
    let level = sketch::level_of(&sketch::content(KIT), "######### <.O.>#.;# #########");
    let mut play = Play::new(
        World::from(level).start(2).unwrap(),
        Strictness::Relaxed,
        Box::new(store.clone()),
    );
    press(&mut play, "abzS", FULL_SIZE);
    let replay = &mut Playback::new(ReplayCursor::new(store.run(0)).unwrap());
    assert!(pack(replay).contains(&"b ; bread".into()));
    check(replay, "l\t", &["You hit it"]);
    replay.press(Key::Escape);
    assert!(!pack(replay).contains(&"b ; bread".into()));
    check(replay, "id", &["Used, it leaves you floating"]);
    replay.press(Key::Escape);
    replay.press(Key::Escape);
    check(replay, "rl", &[">#.;#"]);
    check(replay, "m", &["to depth 3: untried"]);
}

#[test]
fn a_death_tells_the_story_of_the_run() {
    let rows = "patch.player.kit = { dart = 2 }";
    let play = &mut play_drawn(sketch::level_of(&sketch::content(rows), "###### <.r.!# ######"));
    let wanted = [
        "You died at depth 2: lava",
        "Kills 1",
        "Depth 2: 5 turns. The rat fell.",
        "You carried: dart (2).",
    ];
    check(play, "llll\nz", &wanted);
}

#[test]
fn a_deep_start_has_what_a_run_would_have_found_and_its_file_verifies() {
    let world = World::from(Dungeon::new(&Content::builtin("dungeon").unwrap(), 42));
    let bare = world.start(20).unwrap();
    let store = MemoryStore::default();
    let mut play =
        Play::new(bare.clone(), Strictness::Strict, Box::new(store.clone())).with_head_start();
    press(&mut play, "zQ", FULL_SIZE);
    let run = store.run(0);
    let verdict = run.verify().unwrap();
    assert_eq!(
        (verdict.differs_at, verdict.is_marked, run.strictness),
        (None, true, Strictness::Strict)
    );

    let game = run.resume().unwrap().game;
    let (scene, content) = (game.scene(), game.scene().content());
    let (player, start) = (&scene.player, &bare.scene().player);
    assert!(player.body.full > 3 * start.body.full / 2 && player.strength > start.strength);
    assert!(player.armor(content) > 2 * start.armor(content));
    assert!(player.weapon(content).unwrap().goods.enchantment >= 3);
    assert!(
        player
            .pack
            .iter()
            .all(|thing| scene.veil(thing) == Default::default() && !thing.goods.cursed)
    );
    assert!(player.load(content) <= content.player.capacity.0 as usize);
}

#[test]
fn a_start_at_the_top_has_no_head_start() {
    let mut play = play_in(world("")).with_head_start();
    let start = world("").start(1).unwrap();
    assert!(!press(&mut play, "", FULL_SIZE).contains("marked"));
    assert!(Frame::between(start.scene(), play.game().scene()).is_idle(start.scene()));
}

fn built_in_packs() -> [Content; 2] {
    ["dungeon", "station"].map(|name| Content::builtin(name).unwrap())
}

#[test]
fn no_captive_looks_like_the_player_and_no_switch_like_a_key() {
    for content in built_in_packs() {
        for (_, horde) in content.hordes.iter().filter(|(_, horde)| horde.captive) {
            assert_ne!(content[horde.leader].glyph.0, content.player.glyph.0, "{}", horde.key());
        }
        let keys = content.items.iter().filter(|(_, item)| item.vital);
        let keys = Vec::from_iter(keys.map(|(_, item)| content[item.category].glyph.0));
        for (_, lock) in content.locks.iter() {
            let glyph = content[lock.switch].glyph.unwrap().0;
            assert!(!keys.contains(&glyph), "{}", lock.key());
        }
    }
}

#[test]
fn no_built_in_trap_catches_someone_afloat() {
    for content in built_in_packs() {
        for (_, tile) in content.tiles.iter().filter(|(_, tile)| tile.is(Property::Trap)) {
            let effects: &[Effect] = tile.on.get(&Cue::Entered).map_or(&[], Vec::as_slice);
            assert!(effects.is_empty(), "{}", tile.key());
        }
        for (_, machine) in content.machines.iter() {
            let definition = machine.definition();
            for rule in definition["rules"].as_object().into_iter().flat_map(|rules| rules.values())
            {
                let Some(part) = rule["when"]["entered"].as_str() else { continue };
                let tile = definition["parts"][part]["tile"]
                    .as_str()
                    .and_then(|name| content.tiles.id(name));
                assert!(
                    !tile.is_some_and(|tile| content[tile].is(Property::Trap)),
                    "{}",
                    machine.key()
                );
            }
        }
    }
}
