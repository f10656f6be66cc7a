//! The bot on drawn levels.

use super::Bot;
use crate::content::Cue;
use crate::level::Level;
use crate::level::sketch::{self, level, pos};
use crate::sim::{Ending, Game, Scene};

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
