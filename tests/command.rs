//! The `undercroft` command, run as scripts run it.
#![cfg(feature = "cli")]

mod common;

use common::FROZEN;
use serde_json::Value;
use std::fs;
use std::process::{Command, Output};

fn run(line: &str, paths: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_undercroft"));
    command.args(line.split_whitespace()).args(paths).env_remove("CLICOLOR_FORCE");
    command.output().unwrap()
}

#[track_caller]
fn printed(line: &str, paths: &[&str]) -> String {
    let output = run(line, paths);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn output_is_the_same_alone_or_in_a_range_on_any_number_of_threads() {
    let range = |threads| {
        printed(
            &format!("generate --seeds 1-30 --depth 1-40 --format json --threads {threads}"),
            &[],
        )
    };
    let all = range(1);
    assert_eq!(all, range(2));
    assert_eq!(
        all.lines().nth(40 + 25),
        printed("generate --seed 2 --depth 26 --format json", &[]).lines().next()
    );
}

#[test]
fn text_shows_a_share_code_that_gives_the_same_level() {
    let first = printed("generate", &[]);
    let code = first.split([' ', ',']).nth(1).unwrap();
    assert_eq!(printed("generate --seed", &[code]), first);
    assert!(!first.contains('\u{1b}'));
}

#[test]
fn json_has_the_documented_fields() {
    let text =
        printed("generate --seed 18446744073709551615 --depth 8 --format json --pack", &[FROZEN]);
    let level: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(level["seed"], "18446744073709551615");
    assert_eq!((&level["layout"], &level["down"]), (&"accretion".into(), &Value::Null));
    let [x, y] = [0, 1].map(|axis| level["up"][axis].as_u64().unwrap() as usize);
    assert_eq!(level["walk"][y].as_str().unwrap().as_bytes()[x], b'<');
    let stack = &level["stacks"][level["cells"][y][x].as_u64().unwrap() as usize];
    assert_eq!(level["definitions"]["tile"][stack["ground"].as_str().unwrap()]["glyph"], "<");
}

#[test]
fn only_force_replaces_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.png");
    let paths = [path.to_str().unwrap()];
    fs::write(&path, "mine").unwrap();
    assert_eq!(run("generate --format png -o", &paths).status.code(), Some(2));
    assert_eq!(fs::read(&path).unwrap(), b"mine");
    printed("generate --force -o", &paths);
    assert!(fs::read(&path).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn several_pictures_go_to_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    printed(
        "generate --seeds 4-5 --depth 1-2 --format png -o",
        &[folder.path().join("new").to_str().unwrap()],
    );
    assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 4);
    assert!(folder.path().join("new/seed-5-depth-02.png").is_file());
}

#[test]
fn verify_counts_levels_and_prints_the_command_for_a_fault() {
    assert!(printed("verify --seeds 1-25", &[]).contains("1000 levels proved, 0 faults"));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("too much.toml");
    fs::write(&path, "[supply]\na = { loot = 'common', count = 200 }\nb.like = 'a'\nc.like = 'a'")
        .unwrap();
    let output =
        run("verify --seed 3 --depth 2 --pack", &[FROZEN, "--mod", path.to_str().unwrap()]);
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        text.contains("undercroft verify --seed 3@") && text.contains("too much.toml'"),
        "{text}"
    );
}

#[test]
fn a_wrong_call_exits_with_2_and_bad_content_with_1() {
    let wrong = [
        "--seed 1@000000",
        "--seeds 9-1",
        "--depth 0",
        "--depth 41",
        "--size 9x9",
        "--size 2000x50",
        "--pack nowhere",
        "--threads 0",
    ];
    for options in wrong {
        assert_eq!(run(&format!("generate {options}"), &[]).status.code(), Some(2), "{options}");
    }
    assert_eq!(run("play --terminal", &[]).status.code(), Some(2));
    assert_eq!(
        run("generate --mod", &[concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml")]).status.code(),
        Some(1)
    );
}
