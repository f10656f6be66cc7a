//! `verify --sabotage`, as a command.
#![cfg(feature = "cli")]

mod common;
#[path = "common/shell.rs"]
mod shell;

use shell::Shell;
use undercroft::content::Cue;
use undercroft::level::{Act, Trigger, Wire};
use undercroft::{Dungeon, export, landing};

/// A level whose stairs down are walled up by the first step away from the stairs up.
fn spoilable_level() -> String {
    let content = common::frozen("");
    let level = Dungeon::new(&content, 1).level(1).unwrap();
    let first = landing(&level.terrain, level.up).unwrap();
    let last = landing(&level.terrain, level.down.unwrap()).unwrap();
    let trigger = Trigger::On { cue: Cue::Entered, cells: first.around().to_vec() };
    let act = Act::Change { tile: content.tiles.id("wall").unwrap(), cells: vec![(last, 0)] };
    let wire = content.naming(|| serde_json::to_value(Wire::new(None, trigger, vec![act])));
    let mut json: serde_json::Value = export::json(&level).unwrap().parse().unwrap();
    json["wiring"].as_array_mut().unwrap().push(wire.unwrap());
    json.to_string()
}

#[test]
fn sound_levels_pass_and_leave_no_file() {
    let shell = Shell::frozen("");
    let told = shell.printed("verify --sabotage --play --seed 2 --depth 1-4", &[]);
    assert_eq!(told, "4 levels proved, played and sabotaged, 0 faults\n");
    assert_eq!(shell.file_count(), 1);
}

#[test]
fn a_fault_comes_with_its_command_and_a_new_run_file() {
    let shell = Shell::with(&[("level.json", &spoilable_level()), ("sabotage-1-1-1.run", "mine")]);
    let again = "to see it again: undercroft verify level.json --sabotage";
    let ran = shell.check_fails("verify level.json --sabotage", &[], 1, again);
    assert!(ran.out.contains("to watch it: undercroft replay sabotage-1-1-2.run"), "{ran:?}");
    assert_eq!(shell.read("sabotage-1-1-1.run"), "mine");
    assert!(shell.printed("replay --verify sabotage-1-1-2.run", &[]).contains("verified"));

    shell.check_fails("verify level.json --sabotage --save runs", &[], 1, "replay runs");
    shell.check_fails("verify level.json --sabotage --save level.json", &[], 1, "not be written");
}
