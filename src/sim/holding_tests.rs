//! The game holds the line: what loose effects cannot ruin, and what comes back.

use super::tests::{Copies, crowd, place, play, with_rat};
use super::*;
use crate::content::Cue;
use crate::level::sketch::{self, assert_drawn, level, on, pos};
use crate::level::{Act, ItemId, Level, MonsterId, OneWay};

fn with(changes: &str, picture: &str) -> Level {
    sketch::level_of(&sketch::content(changes), picture)
}

fn was_told(game: &Game<Copies>, test: impl Fn(&GameEvent) -> bool) -> bool {
    game.scene.messages.iter().any(|message| test(&message.event))
}

/// The cell of each item that lies about.
fn things(game: &Game<Copies>) -> Vec<[i32; 2]> {
    game.scene.floor.things.iter().map(|(at, _)| [at.x, at.y]).collect()
}

fn rests(keys: &str, turns: usize) -> String {
    keys.to_owned() + &"z".repeat(turns)
}

fn with_ledge(mut level: Level, x: i32) -> Level {
    level.one_ways.push(OneWay { at: pos([x, 1]), from: pos([x - 1, 1]), to: pos([x + 1, 1]) });
    level
}

const MOSS: &str = r##"
    tile.moss   = { layer = "surface", glyph = "m", color = "#00ff00" }
    spread.moss = { tile = "moss", chance = 1000, falloff = 50 }
    item.seeds  = { category = "potion", applied = [{ pour = { spread = "moss" } }] }
    patch.player.kit = { seeds = 1 }"##;

#[test]
fn a_loose_spread_covers_idle_fuel_but_no_fuse_and_no_trigger() {
    let fenced = with(MOSS, "########## #<.,..,,B# ##########").owned();
    let game = play(fenced, "a");
    assert_drawn(&game.scene.floor.level, "########## #<mmmm,,B# ##########");
    assert!(was_told(&game, |event| matches!(event, GameEvent::Resisted(_))));
    let wired = with(MOSS, "########## #<.,,....# ##########")
        .wired(on(Cue::Burned, [4, 1]), Vec::new())
        .wired(on(Cue::Pressed, [7, 1]), Vec::new());
    assert_drawn(&play(wired, "a").scene.floor.level, "########## #<m,,mm.m# ##########");
}

#[test]
fn a_late_rule_of_a_tile_does_not_wall_up_a_gate_that_has_opened_since() {
    let changes = r#"patch.tile.gate.on.bumped = [{ change = { to = "glass", delay = 3 } }]"#;
    let hall = with(changes, "###### #<.G.# ##L### ######").changing(Cue::Bumped, [2, 2], "floor", &[[3, 1]], 0);
    assert_drawn(&play(hall, "ljzzzz").scene.floor.level, "###### #<...# ##L### ######");
}

#[test]
fn a_stand_that_holds_an_item_stays_a_stand() {
    let changes = r#"patch.tile.plinth.on.returned_to = [{ change = { to = "glass" } }]"#;
    let hall = with(changes, "##### #<.T# #####").with_prop("tonic", [3, 1]).owned();
    assert_eq!(play(hall, "lll").scene.player.pack.len(), 1);
}

/// A prop on a stand, and a key behind the gate that opens when it is put back.
fn scales(prop: &str) -> Level {
    let hall = level("######## #<..!Gk# ##T##### ########").with_prop(prop, [2, 2]);
    hall.changing(Cue::ReturnedTo, [2, 2], "floor", &[[5, 1]], 0).owned()
}

#[test]
fn a_pledged_prop_is_not_used_up_until_it_has_been_put_back() {
    let held = |prop, keys| play(scales(prop), keys).scene.player.pack.len();
    assert_eq!([held("wings", "ja"), held("wisp", "jt")], [1, 1]);
    assert_eq!([held("wings", "jjja"), held("wisp", "jjjt")], [0, 0]);
    assert!(was_told(&play(scales("wings"), "ja"), |event| matches!(event, GameEvent::Refused(Refusal::Pledged(_)))));
    assert_eq!(things(&play(scales("tonic"), "jt")).len(), 2, "thrown into lava, it comes back");
    let mut idle = scales("wings");
    idle.items.remove(0);
    assert_eq!(play(idle.clone(), "ja").scene.player.pack.len(), 1, "its machine holds stairs");
    for stairs in Vec::from_iter(idle.stairs()) {
        idle.machines[0].cells.remove(stairs);
    }
    assert_eq!(play(idle, "ja").scene.player.pack.len(), 0, "nothing vital depends on it");
}

#[test]
fn a_key_that_was_lifted_and_put_back_comes_off_its_island() {
    let hall = level("######## #<....k# ########").changing(Cue::TakenFrom, [6, 1], "lava", &[[5, 1]], 5).owned();
    let mut game = play(hall, "llllg");
    let Ok(_) = game.play(Command::Drop(0));
    for step in [-1, -1, -1, 0, 0, 0] {
        let Ok(_) = game.play(if step == 0 { Command::Rest } else { Command::Step(pos([step, 0])) });
    }
    assert_eq!(things(&game), [[4, 1]]);
}

#[test]
fn a_key_that_was_never_lifted_comes_back_only_once_nothing_could_open_its_way() {
    let hall = || level("######## #<....k# ##L##L## ########").changing(Cue::Bumped, [2, 2], "chasm", &[[4, 1]], 0);
    assert_eq!(things(&play(hall(), "j")), [[3, 1]]);
    let mendable = hall().changing(Cue::Bumped, [5, 2], "floor", &[[4, 1]], 0);
    assert_eq!(things(&play(mendable, "j")), [[6, 1]]);
}

#[test]
fn a_key_follows_the_player_past_a_ledge_and_back_from_another_depth() {
    let mut game = play(with_ledge(level("######### #<.kW...# #########"), 4), "l");
    for command in [Command::Drop(0), Command::Step(pos([1, 0]))] {
        let Ok(_) = game.play(command);
    }
    assert_eq!(things(&game), [[6, 1]]);

    let mut game = play(level("####### #<.k.># #######"), "lll");
    for command in [Command::Drop(0), Command::Step(pos([-1, 0]))] {
        let Ok(_) = game.play(command);
    }
    assert_eq!((game.depth(), things(&game)), (2, vec![[2, 1]]));
}

/// A level whose rat carries a key.
fn with_thief(fields: &str, picture: &str) -> Level {
    let mut level = with_rat(fields, "[combat]\npursuit = 100", picture);
    level = level.clone().with_prop("key", [level.monsters[0].at.x, level.monsters[0].at.y]);
    level.items[ItemId(0)].carrier = Some(MonsterId(0));
    level
}

#[test]
fn a_thief_keeps_to_the_ground_though_it_flies_and_cannot_teleport() {
    let flier = with_thief("states = ['floating']\ndoes = ['flees']", "########## #<.r.::..# ##########");
    assert_eq!(crowd(&play(flier, "zzzzzzzz")), [[4, 1]]);
    let casts = "casts = [{ does = 'blinks', at = 'itself', range = 9, every = 1, then = [{ teleport = 3 }] }]";
    assert_eq!(crowd(&play(with_thief(casts, "########## #<..r....# ##########"), "z")), [[4, 1]]);
}

#[test]
fn a_quick_thief_that_keeps_away_is_slower_than_the_player() {
    let hall = format!("{0} #<.r{1}# {0}", "#".repeat(35), ".".repeat(30));
    let game = play(with_thief("speed = 300\ndoes = ['keeps_away']", &hall), &"l".repeat(16));
    assert_eq!(game.scene.player.kills, 1);
}

#[test]
fn whoever_flies_or_wades_to_an_island_is_told_and_then_carried_back() {
    let wings = "patch.item.wings.applied = [{ give = { state = 'floating', turns = 5 } }]\npatch.player.kit = { wings = 1 }";
    for keys in ["alll", "lll"] {
        let after = |turns| play(with(wings, "######## #<.!...# ########"), &rests(keys, turns));
        assert!(after(10).scene.is_astray() && was_told(&after(10), |event| *event == GameEvent::CutOff));
        assert_eq!([place(&after(10)), place(&after(25))], [(2, [5, 1]), (2, [2, 1])]);
    }
}

#[test]
fn a_diagonal_step_between_hazards_leads_astray_but_a_swim_with_a_way_back_does_not() {
    assert_eq!(place(&play(level("##### #<.!# ##!.# #####"), &rests("n", 25))), (2, [2, 1]));
    assert_eq!(place(&play(level("####### #<.~..# #######"), &rests("ll", 70))), (2, [4, 1]));
    let boiling = level("####### #<.~.L# #######").changing(Cue::Bumped, [5, 1], "lava", &[[3, 1]], 0);
    assert_eq!(place(&play(boiling, &rests("lll", 25))), (2, [2, 1]));
}

#[test]
fn nobody_is_carried_back_for_being_past_a_ledge_even_after_a_swim_there() {
    let pocket = || with_ledge(level("######## #<.W..~# ########"), 3);
    assert_eq!(place(&play(pocket(), &rests("l", 70))), (2, [4, 1]));
    assert_eq!(place(&play(pocket(), &rests("lllh", 70))), (2, [5, 1]));
}

#[test]
fn a_monster_that_never_moves_is_put_out_of_the_way_when_it_is_woken_or_summoned() {
    let picture = "######### #<..O..># #####..## #########";
    let mut hall = level(picture).wired(on(Cue::Entered, [3, 1]), vec![Act::Wake(vec![pos([4, 1])])]);
    hall.monsters[0].dormant = true;
    let row = |game: Game<Copies>| Vec::from_iter(game.scene.floor.crowd.iter().map(|it| it.body.at.y));
    assert_eq!(row(play(hall, "l")), [2]);
    let horn = "item.horn = { category = 'potion', applied = [{ summon = { monster = 'ogre', count = 1 } }] }
        patch.player.kit = { horn = 1 }
        patch.monster.ogre.does = ['stands']";
    assert_eq!(row(play(with(horn, "######### #<.....># #####..## #########"), "a")), [2]);
}

#[test]
fn a_key_does_not_stay_under_a_monster_that_never_moves() {
    assert_eq!(things(&play(level("####### #<.k.O# #######"), "lt")), [[4, 1]]);
}

#[test]
fn a_thief_that_never_moves_does_not_heal() {
    let statue = with_thief("health = 10\nheals_in = 1\ndoes = ['stands']", "###### #<.r.# ######");
    assert_eq!(play(statue, &"l".repeat(10)).scene.player.kills, 1);
}

#[test]
fn whoever_has_crossed_a_bridge_is_not_astray_when_a_gate_shuts_them_in() {
    let shut_in = level("######### #<.=....# #########").changing(Cue::Entered, [6, 1], "gate", &[[5, 1]], 0);
    assert_eq!(place(&play(shut_in, &rests("llll", 25))), (2, [6, 1]));
}
