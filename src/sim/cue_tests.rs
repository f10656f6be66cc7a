//! Each cue is raised by the game. A new one does not compile here until it has a way to happen.

use super::tests::play;
use crate::content::Cue;
use crate::level::sketch::{self, on, pos};
use crate::level::{Act, Level, MachineId};
use strum::VariantArray;

const GUARDIAN: &str = "[patch.monster.rat]\ndoes = ['marches']\ncarries = false";

/// A level whose `tile` says "Heard." at a cue.
fn listening(tile: &str, cue: Cue, changes: &str, picture: &str) -> Level {
    let word = serde_json::to_string(&cue).unwrap();
    let ear = format!("{changes}\n[patch.tile.{tile}]\non.{word} = [{{ say = 'Heard.' }}]");
    sketch::level_of(&sketch::content(&ear), picture)
}

/// A level, and the keys that make the cue happen there.
fn way_to_raise(cue: Cue) -> (Level, &'static str) {
    match cue {
        Cue::Entered | Cue::Pressed => (listening("grass", cue, "", "##### #<.,# #####"), "l"),
        Cue::Bumped => (listening("lever", cue, "", "##### #<.L# #####"), "l"),
        Cue::TakenFrom => (listening("plinth", cue, "", "##### #<.T# #####").with_prop("key", [3, 1]).owned(), "l"),
        Cue::ReturnedTo => (listening("plinth", cue, "", "##### #<.T# #####").with_prop("key", [3, 1]).owned(), "ll"),
        Cue::Unlocked => (listening("gate", cue, "", "###### #<..G# ######").with_prop("key", [3, 1]).keyed([3, 1], [4, 1]), "lgl"),
        Cue::Burned => {
            let level = listening("grass", cue, "", "###### #<..,# ######");
            (level.wired(on(Cue::Entered, [3, 1]), vec![Act::Ignite(vec![pos([4, 1])])]), "lz")
        }
        Cue::Found => (listening("secret", cue, "", "###### #<.S.# ######"), "s"),
        Cue::Defeated => {
            let mut level = listening("grass", cue, "[patch.monster.rat]\nhealth = 1\ndefence = 0", "###### #<.r,# ######");
            level.monsters[0].post = Some(pos([4, 1]));
            (level, "l")
        }
        Cue::Weighed => {
            let level = listening("grass", cue, GUARDIAN, "######## #<...,r# ########");
            let mut level = level.wired(on(Cue::Entered, [3, 1]), vec![Act::March(vec![pos([6, 1])])]).owned();
            level.monsters[0].machine = Some(MachineId(0));
            (level, "l")
        }
    }
}

#[test]
fn a_tile_hears_of_every_cue() {
    for &cue in Cue::VARIANTS {
        let (level, keys) = way_to_raise(cue);
        let hears = |keys| play(level.clone(), keys).scene.messages.iter().any(|message| &**message == "Heard.");
        assert!(hears(keys) && !hears(""), "{cue:?}");
    }
}
