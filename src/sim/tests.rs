//! The game on drawn levels.

use super::*;
use crate::level::sketch;
use std::convert::Infallible;

/// The same level at every depth.
impl LevelSource for Level {
    type Error = Infallible;
    fn level(&self, depth: u8) -> Result<Level, Infallible> {
        Ok(Level { depth, ..self.clone() })
    }
}

/// Starts at depth 2, and plays steps as vi keys, and `s` to search.
fn play(picture: &str, keys: &str) -> Game<Level> {
    let Ok(mut game) = Game::new(sketch::level(picture), 2);
    for key in keys.chars() {
        let step = "kljhunby".find(key).map(|way| Command::Step(Pos::STEPS[way]));
        let Ok(()) = game.play(step.unwrap_or(Command::Search));
    }
    game
}

#[test]
fn no_step_enters_a_wall_or_cuts_its_corner() {
    let game = play("##### #<.## ###.# #####", "knl");
    assert_eq!((game.player(), game.turn()), (Pos::new(2, 1), 0));
    assert_eq!(play("##### #<.~# ##~.# #####", "n").player(), Pos::new(3, 2));
}

#[test]
fn a_door_hides_what_is_behind_it_and_what_was_seen_is_remembered() {
    let (picture, beyond) = ("####### #<.+..# #######", Pos::new(5, 1));
    let knowledge = |keys| {
        let game = play(picture, keys);
        (game.floor().in_view.has(beyond), game.floor().memory[beyond].is_some())
    };
    assert_eq!(["", "l", "lh"].map(knowledge), [(false, false), (true, true), (false, true)]);
}

#[test]
fn a_search_turns_a_secret_door_into_a_door() {
    let picture = "####### #<.S..# #######";
    assert_eq!(play(picture, "ll").player(), Pos::new(2, 1));
    let game = play(picture, "sll");
    assert_eq!(game.player(), Pos::new(4, 1));
    sketch::assert_drawn(&game.floor().level, "####### #<.+..# #######");
}

#[test]
fn stairs_lead_to_the_other_stairs_and_a_level_stays_as_it_was_left() {
    let picture = "###### #<..># ##S### ######";
    let game = play(picture, "sll");
    assert_eq!((game.depth(), game.player()), (3, Pos::new(2, 1)));
    let game = play(picture, "sllh");
    assert_eq!((game.depth(), game.player()), (2, Pos::new(3, 1)));
    sketch::assert_drawn(&game.floor().level, "###### #<..># ##+### ######");
    assert_eq!(play(picture, "hhhhh").depth(), 1);
}
