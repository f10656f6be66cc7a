//! What `check` says of content that loads: errors, warnings, and which row it blames.
#![cfg(feature = "cli")]

mod common;
#[path = "common/shell.rs"]
mod shell;

use common::frozen;
use shell::{Ran, Shell};
use undercroft::{Dungeon, Options};

/// A scenario whose keys go to machines that nothing else sends for.
const SCENARIO: &str = "
    [lock.only]
    key = 'key'
    door = 'gate'
    switch = 'lever'
    thrown = 'glass'
    gate = 'gate'
    [patch.profile.plain.scenario]
    zones = '0-2'
    least_area = 40
    locks = ['only']
    keys = '0-1'
    hand_to.role = 'warden'
    handed = 50
    [machine.shelf]
    like = 'niche'
    role = 'warden'
";

/// Depth 4 is all corridors.
const MAZE: &str = "
    [room.dot]
    shape = { box = { width = 1, height = 1 } }
    [profile.maze]
    like = 'plain'
    depth = 4
    weight = 1000000
    accretion = { tries = 600, first = { dot = 1 }, rooms = { dot = 1 }, hallways = { chance = 100, across = '1-5', down = '1-3' } }
    lakes.blobs = 0
    loops.apart = 200
    [machine.lawn]
    role = 'landmark'
    depth = '3-5'
    site = 'area'
    size = '20-30'
    parts.middle = { tile = 'grass', clearance = 1 }
";

/// Runs `check`, and gives the first line of each error, and of each warning.
fn check(changes: &str) -> (Vec<String>, Vec<String>) {
    let Ran { status, out, err } = Shell::frozen(changes).run("check", &[]);
    let lines = |start: &'static str| {
        err.lines().filter_map(move |line| line.strip_prefix(start)).map(String::from)
    };
    let errors: Vec<_> = lines("error: ").collect();
    assert_eq!(status, Some(i32::from(!errors.is_empty())), "{err}");
    assert_eq!(out.starts_with("No "), errors.is_empty(), "{out}");
    (errors, lines("warning: ").collect())
}

#[track_caller]
fn check_error(changes: &str, told: &str) {
    let (errors, _) = check(changes);
    assert!(errors.len() == 1 && errors[0].contains(told), "{errors:#?}");
}

#[track_caller]
fn check_warning(changes: &str, words: &[&str]) {
    let (errors, warnings) = check(changes);
    let is_it = |warning: &String| words.iter().all(|word| warning.contains(word));
    assert!(errors.is_empty() && warnings.iter().any(is_it), "{errors:#?} {warnings:#?}");
}

#[test]
fn a_machine_that_only_the_scenario_sends_for_is_tried() {
    let changes = format!(
        "{SCENARIO}
        [machine.sealed]
        like = 'cistern'
        role = 'warden'
        parts.floor = {{ tile = 'glass', at = 'entrance' }}
        rules = {{}}"
    );
    check_error(&changes, "in machine `sealed`: it cannot be solved");
    let shell = Shell::frozen(&changes);
    shell.check_fails("generate --seed 1 --machine sealed", &[], 1, "machine `sealed`");
    let gallery = shell.run("gallery", &[]);
    assert!(gallery.out.contains("shelf") && gallery.err.contains("Left out `sealed`"));
}

#[test]
fn such_a_machine_is_forced_onto_every_level_whatever_profile_is_usual() {
    let content = frozen(&format!(
        "{SCENARIO}\n[profile.open]\nlike = 'plain'\nweight = 900\n[remove]\nprofile = ['open.scenario']"
    ));
    let machine = content.machines.id("shelf");
    for seed in 1..=5 {
        let options = Options { machine, ..Options::default() };
        for level in Dungeon::with_options(&content, seed, &options).unwrap().levels() {
            let level = level.unwrap();
            assert!(level.machines.iter().any(|built| Some(built.kind) == machine), "{level}");
            common::play(&level);
        }
    }
}

#[test]
fn a_machine_is_tried_at_all_of_its_depths() {
    let landmarks = "[autogenerator.landmarks]\nmachine.role = 'landmark'";
    let (errors, warnings) = check(&format!("{MAZE}{landmarks}"));
    assert!(errors.is_empty() && !warnings.concat().contains("lawn"), "{errors:?} {warnings:?}");
    let only_in_the_maze = MAZE.replace("'3-5'", "4");
    check_error(&format!("{only_in_the_maze}{landmarks}"), "`lawn`: it cannot be placed");
}

#[test]
fn a_planned_machine_that_one_profile_cannot_hold_is_a_warning() {
    let planned = MAZE.replace("'landmark'", "'reward'") + "[patch.machine.vault]\nweight = 100000";
    check_warning(&planned, &["machine `lawn`", "plans it in profile `maze`"]);
}

#[test]
fn a_row_that_is_no_longer_used_is_a_warning() {
    check_warning("[remove]\nquota = ['vaults']", &["machine `vault`", "nothing sends for"]);
    check_warning("[patch.horde.eels]\nweight = 0", &["monster `eel`", "never appears"]);
    check_warning(&SCENARIO.replace("handed = 50", ""), &["machine `shelf`", "never appears"]);
    let unused = "[machine.hangar]\nlike = 'cistern'\nsize = 900\nweight = 0";
    check_warning(unused, &["machine `hangar`", "cannot be placed"]);
}

#[test]
fn a_fall_that_a_shorter_pack_leaves_with_nothing_below_is_a_warning() {
    let pit = "
        [patch.pack]
        depths = 7
        [machine.pit]
        like = 'cistern'
        depth = '7+'
        parts.floor = { tile = 'chasm', far_from = 'shelf' }
        rules = {}";
    check_warning(pit, &["machine `pit`", "no depth below"]);
}

#[test]
fn it_says_how_often_a_scenario_gets_less_than_it_asks_for() {
    let greedy = SCENARIO.replace("'0-2'", "2").replace("'0-1'", "3");
    check_warning(&greedy, &["100% of its levels have fewer keys", "% have none"]);
    check_warning(&SCENARIO.replace("'0-2'", "5"), &["fewer zones"]);
    assert!(!check(SCENARIO).1.concat().contains("fewer"));
}

#[test]
fn a_feature_that_never_finds_a_cell_is_a_warning() {
    let changes = "[autogenerator.moss]\ntile = 'grass'\nwithin = 'lever'\ncount = 9";
    check_warning(changes, &["autogenerator `moss`", "never placed"]);
}

#[test]
fn a_level_that_is_too_full_is_not_blamed_on_a_machine() {
    let crowded = "[patch.quota.vaults]\ndue = 100000";
    check_error(crowded, "in quota `vaults`");
    let error = Dungeon::new(&frozen(crowded), 1).level(1).unwrap_err().to_string();
    assert!(error.contains("quota `vaults`") && !error.contains("machine `"), "{error}");
    let heaps =
        "[supply]\na = { loot = 'common', count = 200 }\nb.like = 'a'\nc.like = 'a'\nd.like = 'a'";
    check_error(heaps, "the items stage");
}

#[test]
fn a_machine_is_not_blamed_for_those_that_it_sends_for_or_that_send_for_it() {
    let guard = "[remove]\nmachine = ['cistern']\n[patch.machine.niche]\nsize = 2000";
    check_error(guard, "in machine `niche`");
    check_error("[patch.machine.vault]\nsize = 2000", "in machine `vault`");
}

#[test]
fn a_machine_is_not_blamed_for_one_host_that_never_suits_it() {
    let hosts: String = (0..5)
        .map(|nth| {
            format!("[machine.roomy{nth}]\nlike = 'cramped'\nsize = '20-30'\ndepth = '1-4'\n")
        })
        .collect();
    let changes = format!(
        "[machine.cramped]
        role = 'reward'
        depth = '5+'
        site = 'room'
        size = '6-30'
        prepare = ['wall_in', 'enlarge']
        door.role = 'door'
        [machine.arch]
        role = 'door'
        site = 'door'
        size = '4-12'
        parts.weeds = {{ tile = 'grass', count = {{ 4 = 1, 5 = 200 }}, least = 200 }}
        {hosts}"
    );
    let (errors, warnings) = check(&changes);
    assert!(!(errors.concat() + &warnings.concat()).contains("in machine `arch`"), "{errors:?}");
}
