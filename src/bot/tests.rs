//! The bot on drawn levels.

use super::Bot;
use crate::content::Cue;
use crate::level::Level;
use crate::level::sketch::{self, level, pos};
use crate::sim::{Command, Ending, Game, Scene};

/// The scene once the bot, starting at a cell, has left the level.
#[track_caller]
fn play(level: Level, start: [i32; 2]) -> Scene {
    let mut game = Game::new(level.clone(), level);
    game.scene_mut().player.body.at = pos(start);
    assert_eq!((Bot::play(&mut game, |_, _| ()), &game.scene().ending), (Ok(()), &Some(Ending::Left)));
    game.scene().clone()
}

#[test]
fn it_explores_behind_a_gate_that_opened_out_of_its_sight() {
    let content = sketch::content("[patch.item.tonic]\napplied = [{ heal = 5 }]");
    let hall = sketch::level_of(&content, "
        ##############################################
        L...+.......................................>#
        ########<##############G######################
        #######################¡######################
        ##############################################");
    let hall = hall.changing(Cue::Bumped, [0, 1], "floor", &[[23, 2]], 0);
    assert_eq!(play(hall, [10, 1]).player.pack.len(), 1);
}

#[test]
fn it_searches_its_way_out_from_behind_a_secret_door() {
    let pocket = level("
        ####################
        #<................>#
        #########S##########
        #..................#
        ####################");
    assert!(play(pocket, [1, 3]).floor.found.contains(&pos([9, 2])));
}

#[test]
fn it_does_not_know_of_a_lever_that_it_has_not_seen() {
    let first_steps = |lever: [i32; 2]| {
        let hall = level("
            #################
            L.+...........+.L
            ########<##G#####
            ###########>#####
            #################").changing(Cue::Bumped, lever, "floor", &[[11, 2]], 0);
        assert!(play(hall.clone(), [8, 1]).turn < 100);
        let mut game = Game::new(hall.clone(), hall);
        let mut commands = Vec::new();
        Bot::play(&mut game, |_, command| commands.push(command)).unwrap();
        commands[..6].to_vec()
    };
    assert_eq!(first_steps([0, 1]), first_steps([16, 1]));
}

#[test]
fn it_heals_only_with_what_it_knows_to_heal() {
    let drinks = |looks: &str| {
        let content = sketch::content(&format!("[patch.item.tonic]\napplied = [{{ heal = 20 }}]\n[patch.category.potion]\nlooks = [{looks}]"));
        let mut hall = sketch::level_of(&content, "######### #<¡....># #########");
        hall.items[0].goods.kind = content.items.id("tonic").unwrap();
        let mut game = Game::new(hall.clone(), hall);
        game.play(Command::Take).unwrap();
        game.scene_mut().player.body.health = 2;
        Bot::default().command(&game) == Ok(Command::Apply(0))
    };
    assert_eq!([drinks(""), drinks("'red vial', 'blue vial'")], [true, false]);
}
