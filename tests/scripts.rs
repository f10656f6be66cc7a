//! What a script relies on: exit statuses, files that are whole or untouched, and signals.
#![cfg(all(feature = "cli", unix))]

mod common;
#[path = "common/shell.rs"]
mod shell;

use shell::{Shell, objects};
use std::fs::{self, File, Permissions};
use std::io::PipeWriter;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// More loot than any level has room for.
const UNBUILDABLE: &str =
    "[supply]\na = { loot = 'common', count = 200 }\nb.like = 'a'\nc.like = 'a'";

fn closed_pipe() -> PipeWriter {
    std::io::pipe().unwrap().1
}

#[test]
fn a_verdict_is_the_same_with_nobody_to_read_it() {
    let shell = Shell::with(&[("bad.toml", UNBUILDABLE), ("bad.run", "x"), ("bad.json", "{")]);
    shell.printed("generate --pack FROZEN --seed 1 -o good.json", &[]);
    for (line, status) in [
        ("verify --pack FROZEN --seed 1", 0),
        ("verify --pack FROZEN --mod bad.toml --seeds 1+ --depth 1", 1),
        ("verify good.json bad.json", 1),
        ("solve good.json", 0),
        ("solve good.json bad.json", 1),
        ("replay --verify bad.run", 1),
        ("check --pack FROZEN --mod bad.toml", 1),
        ("generate --pack FROZEN --format json", 0),
        ("generate --depth 0", 2),
    ] {
        let mut command = shell.command(line, &[]);
        let ended = command.stdout(closed_pipe()).stderr(closed_pipe()).status().unwrap();
        assert_eq!(ended.code(), Some(status), "{line}");
    }
}

#[test]
fn a_clean_verify_is_one_line() {
    let shell = Shell::frozen("");
    assert_eq!(
        shell.printed("verify --seeds 1..5 --depth 5+", &[]),
        "20 levels proved, 0 faults\n"
    );
    assert!(shell.printed("verify --seed 1 --attempts", &[]).contains("thrown away"));
}

#[test]
fn many_files_are_all_judged_whichever_of_them_fail() {
    let shell = Shell::with(&[("b.tmx", "")]);
    shell.printed("generate --pack FROZEN --seed 1 -o a.tmx", &[]);
    shell.printed("generate --pack FROZEN --seed 1 --depth 1-2 -o c.jsonl", &[]);
    assert_eq!(shell.printed("verify a.tmx c.jsonl", &[]), "3 levels proved, 0 faults\n");
    let ran = shell.check_fails("verify a.tmx b.tmx c.jsonl", &[], 1, "cannot read `b.tmx`");
    assert_eq!(ran.out, "3 levels proved, 0 faults, 1 file not read\n");
    assert_eq!(shell.printed("solve a.tmx c.jsonl", &[]).matches("c.jsonl: Seed 1").count(), 2);
}

#[test]
fn the_bot_plays_only_the_depths_that_are_asked_for() {
    let shell = Shell::frozen(include_str!("packs/game.toml"));
    let lines = objects(&shell.printed("stats --bot --seeds 1-2 --depth 2-3 --format json", &[]));
    let of_bot = lines.iter().filter(|line| line.get("reached_%").is_some());
    let depths = Vec::from_iter(of_bot.map(|line| line["depth"].to_string().replace('"', "")));
    assert_eq!(depths, ["2", "3"]);
}

#[test]
fn a_map_that_fails_leaves_its_tileset_as_it_was() {
    let shell = Shell::frozen(UNBUILDABLE);
    for output in ["-o map.tmx", "--format tmx -o maps/"] {
        shell.check_fails(&format!("generate --seed 1 {output}"), &[], 1, "could not be built");
        assert_eq!(shell.file_count(), 1, "only the mod is there");
    }
    fs::write(shell.path("map.tiles.png"), "mine").unwrap();
    shell.check_fails("generate --seed 1 -o map.tmx --force", &[], 1, "could not be built");
    assert_eq!(shell.read("map.tiles.png"), "mine");
}

#[test]
fn standard_output_by_any_name_is_added_to() {
    let shell = Shell::frozen("");
    let level = shell.printed("generate --seed 1", &[]);
    symlink("/dev/stdout", shell.path("link")).unwrap();
    for name in ["-", "/dev/stdout", "/dev/fd/1", "/dev/stderr", "link"] {
        fs::write(shell.path("log"), "earlier\n").unwrap();
        let log = || File::options().append(true).open(shell.path("log")).unwrap();
        let mut command = shell.command("generate --seed 1 --force -o", &[name]);
        assert!(command.stdout(log()).stderr(log()).status().unwrap().success());
        assert_eq!(shell.read("log"), format!("earlier\n{level}"), "{name}");
    }
}

#[test]
fn force_keeps_the_mode_of_a_file_and_a_link_to_it() {
    let shell = Shell::frozen("");
    symlink("level.json", shell.path("link.json")).unwrap();
    shell.printed("generate --seed 1 -o link.json", &[]);
    fs::set_permissions(shell.path("level.json"), Permissions::from_mode(0o640)).unwrap();
    shell.printed("generate --seed 2 -o link.json --force", &[]);
    assert_eq!(objects(&shell.read("level.json"))[0]["seed"], "2");
    assert_eq!(fs::metadata(shell.path("level.json")).unwrap().permissions().mode() & 0o777, 0o640);
    assert!(shell.path("link.json").is_symlink());
}

fn signal(child: &Child, name: &str) {
    let line = format!("kill -s {name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
}

fn wait_until(mut is_so: impl FnMut() -> bool) {
    while !is_so() {
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn a_signal_leaves_no_temporary_file() {
    for name in ["TERM", "HUP", "INT"] {
        let shell = Shell::frozen("");
        let mut child = shell.command("catalog --seeds 1+ -o all.csv", &[]).spawn().unwrap();
        wait_until(|| shell.file_count() > 1);
        signal(&child, name);
        // Tests that are run under `nohup` pass its deafness on.
        signal(&child, "TERM");
        assert_eq!((child.wait().unwrap().code(), shell.file_count()), (Some(130), 1), "{name}");
    }
}

#[test]
fn a_signal_ends_a_command_in_the_middle_of_one_piece_of_work() {
    let shell = Shell::plain();
    let mut command = shell.command("verify /dev/stdin", &[]);
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the command has begun to read. The rest never comes.
    let mut input = child.stdin.take().unwrap();
    std::io::Write::write_all(&mut input, format!("{{{}", " ".repeat(1 << 20)).as_bytes()).unwrap();
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_sweep_under_nohup_outlives_a_hang_up() {
    let shell = Shell::plain();
    let sweep = shell.command("catalog --pack FROZEN --seeds 1-300 -o all.csv", &[]);
    let mut command = Command::new("nohup");
    command.arg(sweep.get_program()).args(sweep.get_args()).current_dir(shell.path(""));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| shell.file_count() > 0);
    signal(&child, "HUP");
    assert!(child.wait().unwrap().success());
}

#[test]
fn no_direction_mark_is_printed() {
    const MARK: char = '\u{202e}';
    let shell = Shell::frozen("[patch.item.key]\nname = \"k\\u202eey\\u200b\"");
    let mut printed = String::new();
    for line in ["generate", "solve", "catalog", "find key", "stats"] {
        let ran = shell.run(&format!("{line} --machine vault --seed 5 --depth 2"), &[]);
        printed += &(ran.out + &ran.err);
    }
    let shell = shell.without_tables();
    for line in ["verify", "replay --verify", "generate --depth", "check --mod", "stats", ""] {
        let ran = shell.run(line, &[&format!("a{MARK}b")]);
        printed += &(ran.out + &ran.err);
    }
    assert!(!printed.contains([MARK, '\u{200b}']) && printed.contains("a\\u202eb"), "{printed}");
}

#[test]
fn a_copy_of_the_command_reads_no_checkout() {
    // A link is as good as a copy, and no other test's process can still have it open for writing.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let copy = folder.path().join("undercroft");
    fs::hard_link(env!("CARGO_BIN_EXE_undercroft"), &copy).unwrap();

    // A mistake that names a row of the pack shows where that row was read from.
    let shell = Shell::with(&[("twice.toml", "[monster.rat]")]);
    let place_of_rows = |program: &Path| {
        let mut command = Command::new(program);
        command.args(["check", "--mod"]).arg(shell.path("twice.toml"));
        let told = command.env_remove("UNDERCROFT_DATA").output().unwrap().stderr;
        String::from_utf8(told).unwrap()
    };
    let checkout = concat!(env!("CARGO_MANIFEST_DIR"), "/data");
    let of_copy = place_of_rows(&copy);
    assert!(of_copy.contains("dungeon/") && !of_copy.contains(checkout), "{of_copy}");
    if option_env!("UNDERCROFT_DATA").is_some_and(|folder| !folder.is_empty()) {
        assert!(place_of_rows(env!("CARGO_BIN_EXE_undercroft").as_ref()).contains(checkout));
    }
}
