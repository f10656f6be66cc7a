//! The game on drawn levels.

use super::*;
use crate::content::Cue;
use crate::level::sketch::{self, assert_drawn, level, on, pos};
use crate::level::Act;

/// Starts at depth 2, and plays steps as vi keys, `s` to search, `g` to take, `a` to apply, `t` to
/// throw far to the east, and `z` to rest.
fn play(level: Level, keys: &str) -> Game<Level> {
    let Ok(mut game) = Game::new(level, 2);
    for key in keys.chars() {
        let Ok(()) = game.play(match key {
            's' => Command::Search,
            'g' => Command::Take,
            'a' => Command::Apply(0),
            't' => Command::Throw(0, game.scene.player.at + Pos::new(20, 0)),
            'z' => Command::Rest,
            _ => Command::Step(Pos::STEPS["kljhunby".find(key).unwrap()]),
        });
    }
    game
}

fn place(game: &Game<Level>) -> (u8, [i32; 2]) {
    (game.depth(), [game.scene.player.at.x, game.scene.player.at.y])
}

#[test]
fn no_step_enters_a_wall_or_cuts_its_corner() {
    let game = play(level("##### #<.## ###.# #####"), "knl");
    assert_eq!((place(&game), game.scene.turn), ((2, [2, 1]), 0));
    assert_eq!(place(&play(level("##### #<.~# ##~.# #####"), "n")), (2, [3, 2]));
}

#[test]
fn a_door_hides_what_is_behind_it_and_what_was_seen_is_remembered() {
    let knowledge = |keys| {
        let floor = play(level("####### #<.+..# #######"), keys).scene.floor;
        (floor.in_view.has(pos([5, 1])), floor.memory[pos([5, 1])].is_some())
    };
    assert_eq!(["", "l", "lh"].map(knowledge), [(false, false), (true, true), (false, true)]);
}

#[test]
fn a_search_turns_a_secret_door_into_a_door() {
    let hall = || level("####### #<.S..# #######");
    assert_eq!([place(&play(hall(), "ll")), place(&play(hall(), "sll"))], [(2, [2, 1]), (2, [4, 1])]);
}

#[test]
fn stairs_lead_to_the_other_stairs_and_a_level_stays_as_it_was_left() {
    let hall = || level("###### #<..># ##S### ######");
    assert_eq!(place(&play(hall(), "sll")), (3, [2, 1]));
    let game = play(hall(), "sllh");
    assert_eq!(place(&game), (2, [3, 1]));
    assert_drawn(&game.scene.floor.level, "###### #<..># ##+### ######");
    assert_eq!(play(hall(), "hhhhh").depth(), 1);
}

#[test]
fn fire_runs_through_fuel_burns_bridges_and_goes_out() {
    let lit = || level("########## #<.,,B=.,# ##########").wired(on(Cue::Bumped, [2, 0]), vec![Act::Ignite(vec![pos([3, 1])])]);
    assert_drawn(&play(lit(), "kz").scene.floor.level, "########## #<.▲▲B=.,# ##########");
    let after = play(lit(), "kzzzzzzzzz").scene;
    assert_drawn(&after.floor.level, "########## #<....:.,# ##########");
    assert!(!after.floor.is_restless() && after.player.health == 30);
    assert!(play(lit(), "kl").scene.player.health < 30);
}

#[test]
fn gas_drifts_up_to_a_door_harms_and_thins_away() {
    let vented = |keys| {
        let level = level("######### #<....+.# #########");
        let tile = level.content().tiles.id("fumes").unwrap();
        play(level.wired(on(Cue::Bumped, [2, 0]), vec![Act::Gas { tile, volume: 12, cells: vec![pos([4, 1])] }]), keys).scene
    };
    assert_drawn(&vented("kzz").floor.level, "######### #░░░░░+.# #########");
    assert!(vented("kzz").player.health < 30);
    assert!(!vented(&format!("k{}", "z".repeat(90))).floor.is_restless());
}

#[test]
fn gas_that_burns_goes_up_all_at_once() {
    let content = sketch::content("[patch.tile.fumes]\nburns = { chance = 100, turns = 1 }");
    let (tile, level) = (content.tiles.id("fumes").unwrap(), sketch::level_of(&content, "########### #<.+.....!# ###########"));
    let level = level.wired(on(Cue::Bumped, [2, 0]), vec![Act::Gas { tile, volume: 30, cells: vec![pos([6, 1])] }]);
    assert_drawn(&play(level, "kzz").scene.floor.level, "########### #<.+▲▲▲▲▲▲# ###########");
}

#[test]
fn a_chasm_drops_all_but_those_who_float() {
    let gulf = || level("######## #<.:..># ########").with_prop("wings", [2, 1]);
    let fallen = play(gulf(), "l");
    assert_eq!((fallen.depth(), fallen.scene.player.health), (3, 27));
    assert_eq!(place(&play(gulf(), "gal")), (2, [3, 1]));
    assert_eq!(play(gulf(), &format!("gal{}", "z".repeat(60))).depth(), 3);
}

#[test]
fn a_fall_never_ends_in_a_locked_vault() {
    let mut game = play(level("######### #<.k.G..# ##>###### #########").keyed([3, 1], [5, 1]), "");
    game.scene.land_from_a_fall(pos([7, 1]));
    assert_eq!(place(&game), (2, [4, 1]));
}

#[test]
fn a_key_thrown_into_lava_or_onto_a_ledge_comes_back_and_other_things_do_not() {
    for (far, item, left) in [('!', 'k', 1), ('.', 'k', 1), ('!', '¡', 0)] {
        let floor = play(level(&format!("####### #<.{item}:{far}# #######")), "lt").scene.floor;
        assert_eq!(floor.things.iter().map(|(at, _)| *at).collect::<Vec<_>>(), vec![pos([3, 1]); left]);
    }
}

#[test]
fn a_gate_takes_only_its_own_key() {
    let gates = || level("######## #<.kG.k# ###G#### ########").keyed([3, 1], [4, 1]).keyed([6, 1], [3, 2]);
    assert_drawn(&play(gates(), "ljl").scene.floor.level, "######## #<.....# ###G#### ########");
}

#[test]
fn lava_kills_and_the_dead_stay_put() {
    let game = play(level("###### #<.!.# ######"), "lzll");
    assert!(game.scene.player.is_dead() && place(&game) == (2, [3, 1]));
}

#[test]
fn a_wall_that_rises_under_the_player_shoves_them_aside() {
    let closing = level("###### #<...# ######").changing(Cue::Entered, [4, 1], "wall", &[[4, 1]], 0);
    assert_eq!(place(&play(closing, "ll")), (2, [3, 1]));
}
