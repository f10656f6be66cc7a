//! Exploring and travelling on drawn levels.

use super::{Mode, Play};
use crate::content::{Bounded, Content, CreatureEffect, Cue, Effect};
use crate::level::sketch::{self, on, pos};
use crate::level::{Act, ItemId, Level, MonsterId, OneWay, Trigger, WireId};
use crate::sim::{Cheat, Command, Mood};
use crate::viewer::tests::{check, click_on, play_drawn, press, world};
use crate::viewer::{App, FULL_SIZE, Key, SMALLEST_SIZE};

fn rows() -> Content {
    sketch::content(
        "tile.plate = { like = 'floor', glyph = '_', is = [] }
        item.map = { category = 'potion', weight = 0, applied = [{ reveal = 'map' }] }
        patch.player.kit = { map = 1 }
        patch.combat.pursuit = 50
        patch.combat.sleeper_notices = 0
        patch.monster.rat = { glyph = 'r', color = '#808080', health = 9, damage = 1, does = ['hunts'] }
        patch.monster.ogre = { glyph = 'O', color = '#808080', health = 9, does = ['sleeps', 'hunts'] }",
    )
}

fn drawn(picture: &str) -> Level {
    sketch::level_of(&rows(), picture)
}

#[test]
fn exploring_goes_through_what_is_known_only_from_a_map() {
    let play = &mut play_drawn(drawn("########## <.+..+..;# ##########"));
    check(play, "aax", &["You take the bread."]);
}

#[test]
fn exploring_leads_to_a_lever_and_then_through_whatever_it_opens_out_of_sight() {
    let hall = drawn("############ L.+...G.+.;# ####<####### ############");
    let hall = hall.changing(Cue::Bumped, [0, 1], "floor", &[[6, 1]], 0);
    // A zone's gate, a vault's, and a wall that no lock names.
    for level in
        [hall.clone().locking([6, 1], [7, 1]), hall.clone().locking([6, 1], [7, 1]).owned(), hall]
    {
        let play = &mut play_drawn(level);
        check(play, "x", &["Left to try: lever and up."]);
        check(play, "x", &["Enter works the lever."]);
        check(play, "\nx", &["bread"]);
        assert!(play.scene().here().x > 6);
    }
}

#[test]
fn exploring_offers_a_key_then_its_door_and_then_the_stairs() {
    let level = drawn("########## <..k..G.># ##########").keyed([3, 1], [6, 1]).owned();
    let play = &mut play_drawn(level);
    check(play, "x", &["Enter takes the key."]);
    check(play, "\nx", &["Enter unlocks the gate."]);
    check(play, "\nx", &["Enter takes the down to depth 3."]);
}

#[test]
fn a_tool_is_offered_by_its_name() {
    let mut level = drawn("########## <..k..G.># ##########").keyed([3, 1], [6, 1]).owned();
    let cells = vec![pos([6, 1])];
    level.wires[WireId(0)].trigger = Trigger::Use { items: vec![ItemId(0)], cells, is_kept: true };
    check(&mut play_drawn(level), "x\nx", &["Enter uses the key on the gate."]);
}

#[test]
fn stairs_that_close_behind_say_so_beforehand() {
    let rows = "depth.1.one_way = true\ndepth.bottom.way_back = 'portal'";
    let play = &mut super::tests::play_in(world(rows));
    press(play, "r", FULL_SIZE);
    let down = play.scene().floor.level.down.unwrap();
    play.mode = Mode::Offer(play.scene().lead_at(down).unwrap());
    check(play, "", &["to depth 2, and the way closes behind you"]);
}

#[test]
fn exploring_offers_a_prize_with_its_card() {
    let play = &mut play_drawn(drawn("###### <...¡# ######").owned());
    check(play, "x", &["Enter takes the map.", "shows you the map"]);
}

#[test]
fn a_fight_can_be_gone_through_with_enter_alone() {
    let play = &mut play_drawn(drawn("########### <.+......r# ###########"));
    check(play, "x", &["You stop for the rat", "Enter goes for the rat."]);
    check(play, "\n\n\n\nx", &["Not with a foe upon you.", "Enter strikes the rat."]);
    check(play, &"\n".repeat(9), &["You kill the rat."]);
}

#[test]
fn exploring_afloat_takes_what_it_comes_to() {
    let content = sketch::content("patch.player.kit = { wings = 1 }");
    let play = &mut play_drawn(sketch::level_of(&content, "######## <..;.).# ########"));
    check(play, "aax", &["You take the bread.", "You take the dart.", "You have seen all"]);
}

#[test]
fn a_poison_that_is_known_of_stops_a_walk_only_below_half_health() {
    let content = sketch::content(
        "state.ill = { harm = 1 }
        item.bane = { category = 'potion', applied = [{ give = { state = 'ill', turns = 99 } }] }
        patch.player = { kit = { bane = 1 }, heals_in = 0 }",
    );
    let [wall, hall] = ["#", "."].map(|cell| cell.repeat(30));
    let play = &mut play_drawn(sketch::level_of(&content, &format!("#{wall}# <{hall}# #{wall}#")));
    check(play, "aaL", &["You stop, as you are losing health.", "health 14/30"]);
}

#[test]
fn a_walk_asks_before_it_goes_into_fumes() {
    let play = &mut play_drawn(drawn("####### <.░..;# #######"));
    check(play, "x", &["Step into the fumes?", "health 30/30"]);
}

#[test]
fn no_fight_is_offered_with_a_foe_that_cannot_be_walked_to() {
    let content = sketch::content(
        "monster.bat = { glyph = 'b', color = '#808080', moves = 'flies', does = ['sleeps', 'hunts'] }\ncombat.sleeper_notices = 0",
    );
    let play = &mut play_drawn(sketch::level_of(&content, "########## <.+.::::b# ##########"));
    let screen = press(play, "x", FULL_SIZE);
    assert!(screen.contains("You stop for the bat") && !screen.contains("Enter"), "{screen}");
}

#[test]
fn exploring_passes_on_from_one_offer_to_the_next_and_does_none_of_them() {
    let level = drawn("##L###L## <.......# #.......# #.......# #.......# #########");
    let level = level.changing(Cue::Bumped, [2, 0], "floor", &[], 0).changing(
        Cue::Bumped,
        [6, 0],
        "floor",
        &[],
        0,
    );
    let play = &mut play_drawn(level);
    let mut stops = Vec::new();
    for _ in 0..4 {
        if press(play, "x", FULL_SIZE).contains("Enter works") {
            stops.push(play.scene().here().x);
        }
    }
    stops.sort_unstable();
    assert_eq!(stops, [2, 6]);
    assert!(play.scene().floor.fired.iter().all(|has_fired| !has_fired));
}

#[test]
fn only_what_can_be_reached_is_listed_and_tab_comes_to_it() {
    let level =
        drawn("####### <.W.k.L #######").changing(Cue::Bumped, [6, 1], "floor", &[], 0).owned();
    let screen = press(&mut play_drawn(level.clone()), "", FULL_SIZE);
    assert!(!screen.contains("lever") && !screen.contains("k key"), "{screen}");

    let play = &mut play_drawn(level);
    let floor = play.scene().content().tiles.id("floor").unwrap();
    play.obey(Command::Cheat(Cheat::Tile(floor, pos([2, 1]))));
    check(play, "", &["L lever", "k key"]);
    check(play, "\t\t", &["Enter takes the key."]);
    check(play, "\t", &["Enter works the lever."]);
}

/// A plate that flings whoever steps off it, with a chasm to the east and none to the west.
fn kicking_plate(picture: &str) -> Level {
    let level = drawn(picture).wired(on(Cue::Pressed, [4, 1]), Vec::new());
    let kick = Effect::OnCreatures(CreatureEffect::Shove(Bounded(3)));
    let mut level =
        level.wired(Trigger::After { wire: WireId(0), turns: 1 }, vec![Act::Effect(kick)]);
    level.wires.iter_mut().for_each(|wire| wire.repeats = true);
    level
}

#[test]
fn no_walk_treads_on_a_plate_that_is_seen_to_fling_and_a_step_asks_first() {
    let play = &mut play_drawn(kicking_plate(
        "########### <..._..:#.# #.......+;# ########.># ###########",
    ));
    check(play, "xxx", &["bread"]);
    assert!(!play.scene().floor.fired[0]);

    let play = &mut play_drawn(kicking_plate(
        "########### <..._..:..# #########.# #########># ###########",
    ));
    check(play, "Ll", &["Step onto the plate?"]);
    check(play, "\nl", &["you would be flung into the chasm"]);
    check(play, "zh", &["You are flung away."]);
    assert!(play.scene().ending.is_none());
}

#[test]
fn exploring_from_a_sprung_plate_does_not_step_toward_a_pit() {
    let play = &mut play_drawn(kicking_plate(
        "############ <..._..:.+;# #...###.#### #.......#### ######>#####",
    ));
    play.obey(Command::Cheat(Cheat::Teleport(pos([3, 1]))));
    press(play, "l\nxxxx", FULL_SIZE);
    assert!(play.scene().floor.fired[1] && play.scene().ending.is_none());
}

#[test]
fn a_walk_names_the_foe_that_stops_it_though_that_is_off_a_small_screen() {
    let shaft = format!("##<# ##.# ##+# {} ##O# ####", "##.# ".repeat(30));
    let screen = press(&mut play_drawn(drawn(&shaft)), "x", SMALLEST_SIZE);
    for wanted in ["You stop for the ogre: asleep, 31 cells south.", "O ogre 9/9 asleep ↓"] {
        assert!(screen.contains(wanted), "{screen}");
    }
}

#[test]
fn a_walk_goes_past_a_foe_that_cannot_come_and_stops_for_one_that_can() {
    let walk = |barrier: &str| {
        let picture = format!("############ <.+.......;# ###{barrier}## ###..r....## ############");
        press(&mut play_drawn(drawn(&picture)), "x", FULL_SIZE)
    };
    for barrier in [":::::::", "WWWWWWW", "~~~~~~~"] {
        assert!(walk(barrier).contains("You take the bread."), "{}", walk(barrier));
    }
    assert!(walk("::::::.").contains("You stop for the rat"));
}

#[test]
fn going_for_a_hunter_does_not_stop_at_each_step_that_it_takes() {
    let play = &mut play_drawn(drawn("################ <+...........r;# ################"));
    check(play, "x", &["You stop for the rat"]);
    let screen = press(play, "\n\n\n", FULL_SIZE);
    assert!(screen.contains("You hit the rat") || screen.contains("You miss the rat"), "{screen}");
    assert!(!screen.contains("3 cells east") && !screen.contains("2 cells east"), "{screen}");
}

#[test]
fn looking_has_help_and_offers_to_work_only_what_is_wired() {
    let play = &mut play_drawn(drawn("##L## <...# #####"));
    check(play, ";lk", &["Enter goes up to the lever"]);
    press(play, "?", FULL_SIZE);
    assert!(matches!(play.mode, Mode::Menu(_)));
}

#[test]
fn a_gate_that_burns_asks_for_fire() {
    let content =
        sketch::content("patch.tile.gate.burns = { chance = 100, turns = 2, leaves = 'floor' }");
    let level = sketch::level_of(&content, "###### <.G.># ######").locking([2, 1], [3, 1]);
    check(&mut play_drawn(level.owned()), "m", &["gate: needs fire"]);
}

#[test]
fn a_walk_strikes_no_sleeper() {
    let play = &mut play_drawn(drawn("######### <..O.+.;# #########"));
    check(play, "xx", &["The ogre is in the way.", "asleep 9/9"]);
}

#[test]
fn a_click_goes_there_and_does_the_deed() {
    let level = drawn("######L### <....k..G# ##########").changing(
        Cue::Bumped,
        [6, 0],
        "water",
        &[[8, 1]],
        0,
    );
    let play = &mut play_drawn(level.owned());
    click_on(play, "k key");
    check(play, "", &["You take the key."]);
    click_on(play, "L lever");
    assert!(play.scene().floor.fired[0]);
}

#[test]
fn the_way_to_the_cursor_is_shown() {
    check(&mut play_drawn(drawn("######## <......# ########")), ";llll", &["<@***X.#"]);
}

#[test]
fn a_journey_that_is_cut_short_can_be_gone_on_with() {
    let play = &mut play_drawn(drawn("########## <.+.....># #####.#### #####O#### ##########"));
    check(play, "aa>", &["You stop for the ogre", "G goes on."]);
    check(play, "G", &["You have left the level"]);
}

#[test]
fn a_thief_that_has_run_off_with_a_key_is_left_to_try() {
    let mut level = sketch::level("######## <.+.+r.# ########").with_prop("key", [5, 1]);
    level.items[ItemId(0)].carrier = Some(MonsterId(0));
    let play = &mut play_drawn(level);
    let scene = play.game.scene_mut();
    let thief = scene.floor.crowd.iter().next().unwrap().id;
    scene.floor.crowd.get_mut(thief).unwrap().mood = Mood::Fleeing;
    check(play, "xxx", &["Enter strikes the rat."]);
}

fn with_ledge(picture: &str) -> Level {
    let mut level = sketch::level(picture);
    let [from, at, to] = [2, 3, 4].map(|x| pos([x, 1]));
    level.one_ways.push(OneWay { at, from, to });
    level
}

#[test]
fn a_one_way_is_offered_only_if_it_leads_somewhere_new() {
    let play = &mut play_drawn(with_ledge("######### <..L....# #########"));
    check(play, "", &["L lever"]);
    check(play, "x", &["Enter goes past the lever, which lets nobody back."]);
    let screen = press(
        &mut play_drawn(with_ledge("######### <..L....# #.......# #########")),
        "xx",
        FULL_SIZE,
    );
    assert!(!screen.contains("lever"), "{screen}");
}

#[test]
fn travel_takes_a_ledge_that_has_been_seen() {
    check(&mut play_drawn(with_ledge("######### <..L....> #########")), ">", &["<..L@***>"]);
}

#[test]
fn the_levels_screen_says_what_a_gate_needs_and_travels_to_it() {
    let level = drawn("########## <..k..G.># ##########")
        .keyed([3, 1], [6, 1])
        .locking([6, 1], [7, 1])
        .owned();
    let play = &mut play_drawn(level);
    check(play, "m", &["Depth 2  you are here", "down to depth 3: untried", "gate: needs the key"]);
    play.press(Key::Escape);
    check(play, "x\nm", &["needs the key, which you have"]);
    click_on(play, "gate: needs");
    check(play, "", &["You use the key on the gate."]);
}

#[test]
fn a_journey_goes_by_stairs_out_of_a_branch_and_back_into_it() {
    let play = &mut super::tests::play_in(world("branch.den = { from = 2, depths = 2 }"));
    let is_at = |play: &Play, name: &str| play.game.address().name(play.scene().content()) == name;
    press(play, "F", FULL_SIZE);
    // Exploring, and doing all that it offers, comes to the end of the branch.
    for _ in 0..400 {
        if !is_at(play, "den 2") {
            let has_offer = press(play, "x", FULL_SIZE).contains("Enter ");
            let is_onward = press(play, "", FULL_SIZE).contains("to depth 3.");
            press(play, if has_offer && !is_onward { "\n" } else { "" }, FULL_SIZE);
        }
    }
    check(play, "m", &["    Den 2  you are here"]);
    for (row, name) in [("Depth 1", "depth 1"), ("Den 2", "den 2")] {
        click_on(play, row);
        for _ in 0..50 {
            let is_barred = press(play, "G", FULL_SIZE).contains("is in the way");
            press(play, if is_barred { "\n" } else { "" }, FULL_SIZE);
        }
        assert!(is_at(play, name), "{}", press(play, "", FULL_SIZE));
        press(play, "m", FULL_SIZE);
    }
    check(play, "\n", &["Den 2"]);
}

#[test]
fn exploring_never_stops_in_silence_and_with_what_it_offers_finds_the_way_down() {
    for seed in 1..=4 {
        let play = &mut super::tests::play_in(world("").with_seed(seed));
        play.press(Key::Char('F'));
        for _ in 0..600 {
            let told = play.scene().told;
            play.press(Key::Char('x'));
            let is_asking = matches!(play.mode, Mode::Offer(_) | Mode::Confirm(..));
            assert!(is_asking || play.scene().told > told, "{}", press(play, "", FULL_SIZE));
            if matches!(play.mode, Mode::Offer(_)) {
                play.press(Key::Enter);
            }
            if play.game.depth() == 3 {
                break;
            }
        }
        assert_eq!(play.game.depth(), 3, "seed {seed}\n{}", press(play, "", FULL_SIZE));
    }
}
