//! What users stored with version 0.1 opens whole. That version made the files in `samples/0.1`,
//! and they are never written again.
#![cfg(feature = "cli")]

mod common;
#[path = "common/shell.rs"]
mod shell;

use serde_json::{Value, json};
use shell::{Shell, objects};
use std::fs;
use undercroft::level::ItemId;
use undercroft::run::RunFile;
use undercroft::{Content, Level, Source, export};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/0.1");
/// Of the pack with its mod.
const DIGEST: u64 = 0xaaec_a19e_0a00_67f4;

fn path(name: &str) -> String {
    format!("{FOLDER}/{name}")
}

fn text(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap()
}

fn modded_pack() -> Content {
    let pack = Source::pack(path("pack")).unwrap();
    let changes = Source::read(path("mod.toml")).unwrap();
    Content::load(&pack, &[changes]).unwrap()
}

#[test]
fn the_pack_holds_its_rows() {
    let content = Content::load(&Source::pack(path("pack")).unwrap(), &[]).unwrap();
    assert_eq!(&*content.pack.title, "the reliquary");
    assert_eq!(content.pack.extra().unwrap()["since"], "2026-05-27");
    assert_eq!(content[content.pack.goal.unwrap()].name(), "the Relic");
    assert_eq!(content.player.kit.len(), 7);

    let draught = &content[content.items.find("draught").unwrap()];
    assert_eq!(draught.applied.len(), 12);
    let chime = &content[content.tiles.find("chime").unwrap()];
    assert_eq!(chime.on.len(), 10);
    let clockwork = &content[content.machines.find("clockwork").unwrap()];
    let rules: Vec<_> = clockwork.rules.keys().collect();
    assert_eq!(rules, ["press", "pull", "find", "lift", "mend", "later", "both", "burn"]);
}

#[test]
fn the_mod_changes_the_pack_and_gives_the_same_digest() {
    let content = modded_pack();
    assert_eq!(content.digest(), DIGEST);
    assert!(content.lakes.id("lava").is_none());
    let king = &content[content.monsters.find("rat_king").unwrap()];
    assert_eq!((king.health.0, king.carries), (20, true));
    let extra = content[content.tiles.find("wall").unwrap()].extra().unwrap();
    assert_eq!(extra["scale"], 0.09090909090909091);
    assert_eq!(extra["a.b"], "<two> &\n\"lines\"");
}

#[test]
fn the_pack_and_its_mod_build_levels_that_can_be_played() {
    let tables = ["--pack", &path("pack"), "--mod", &path("mod.toml")];
    let printed = Shell::plain().printed("verify --play --seeds 1-5", &tables);
    assert!(printed.contains("20 levels proved and played, 0 faults"), "{printed}");
}

/// Whether `now` has all that `then` has. Later versions may add fields.
fn holds_all(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| holds_all(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds_all(now, then))
        }
        _ => now == then,
    }
}

/// Checks that a level, written again, says all that the release said of it.
#[track_caller]
fn check_whole(level: &Level, released: &Value) {
    let again: Value = serde_json::from_str(&export::json(level).unwrap()).unwrap();
    let fields = "content seed depth width height profile layout up down walk gates openers items \
                  monsters machines sectors wiring locks stacks cells definitions";
    for field in fields.split(' ') {
        assert!(holds_all(&again[field], &released[field]), "`{field}` is now {}", again[field]);
    }
}

#[test]
fn the_json_levels_open_whole() {
    let lines = text("levels.jsonl");
    let released = objects(&lines);
    assert_eq!(released[0]["wiring"][12]["when"], json!({ "after": { "wire": 7, "turns": 50 } }));
    for (line, released) in lines.lines().zip(&released) {
        check_whole(&export::read_json("levels.jsonl", line).unwrap(), released);
    }
    let printed = Shell::plain().printed("verify --play", &[&path("levels.jsonl")]);
    assert!(printed.contains("2 levels proved and played, 0 faults"), "{printed}");
}

#[test]
fn a_json_level_keeps_its_key_its_choice_and_what_a_monster_carries() {
    let lines = text("levels.jsonl");
    let level = export::read_json("levels.jsonl", lines.lines().next().unwrap()).unwrap();
    let listed = export::inventory(&level);
    assert!(listed.contains("beadles_door, clockwork, treasury"), "{listed}");
    assert!(listed.contains("barbed rat x5, barbed rat king, beadle"), "{listed}");
    let ids = 0..level.items.len();
    assert_eq!(Vec::from_iter(ids.clone().filter(|&id| level.is_key(ItemId(id)))), [0]);
    assert_eq!(
        Vec::from_iter(ids.filter_map(|id| Some((id, level.carrier(ItemId(id))?.0)))),
        [(12, 2)]
    );
    assert_eq!(level.items.iter().filter(|item| item.choice.is_some()).count(), 2);
}

#[test]
fn the_tiled_map_opens_whole() {
    let level = export::read_tmx("level.tmx", &text("level.tmx")).unwrap();
    check_whole(&level, &objects(&text("levels.jsonl"))[0]);
    let printed = Shell::plain().printed("verify --play", &[&path("level.tmx")]);
    assert!(printed.contains("1 level proved and played, 0 faults"), "{printed}");
}

#[test]
fn the_ids_of_a_level_name_the_right_rows_of_its_pack() {
    let content = modded_pack();
    for name in ["levels.jsonl", "level.tmx"] {
        let level = export::read_levels(name, text(name).as_bytes()).next().unwrap().unwrap();
        let king = level.monsters[2];
        assert_eq!(content[king.kind].key(), "rat_king");
        assert_eq!(content[king.horde_kind.unwrap()].key(), "court");
        assert_eq!(content[level.terrain.cell(level.up).top()].key(), "up");
    }
    let run = RunFile::read(fs::read(path("level.run")).unwrap(), "level.run").unwrap();
    assert_eq!(run.world.content().monsters.id("slime"), content.monsters.id("slime"));
}

/// The levels and the rules have changed since, and an honest run is not blamed for that.
#[test]
fn the_runs_are_said_to_be_of_another_version() {
    for name in ["marked.run", "strict.run"] {
        let told = "it was played under dungeon_version 1";
        Shell::plain().check_fails("replay --verify", &[&path(name)], 1, told);
    }
}

#[cfg(unix)]
mod on_screen {
    use super::*;
    use portable_pty::{CommandBuilder, PtySize, native_pty_system};
    use std::io::Read;
    use std::sync::mpsc;
    use std::time::{Duration, Instant};

    /// Opens a copy of a run with `play` or `replay`. For each step it types the keys, and waits
    /// until the screen has all of the texts.
    #[track_caller]
    fn check_shows(command: &str, run: &str, steps: &[(&str, &[&str])]) {
        let folder = tempfile::tempdir().unwrap();
        fs::copy(path(run), folder.path().join(run)).unwrap();
        let size = PtySize { cols: 100, rows: 34, ..PtySize::default() };
        let pty = native_pty_system().openpty(size).unwrap();
        let mut line = CommandBuilder::new(env!("CARGO_BIN_EXE_undercroft"));
        line.args([command, run, "--terminal"]);
        line.cwd(folder.path());
        let mut child = pty.slave.spawn_command(line).unwrap();
        let mut keyboard = pty.master.take_writer().unwrap();

        let (sender, output) = mpsc::channel();
        let mut reader = pty.master.try_clone_reader().unwrap();
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 14];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                sender.send(bytes[..count].to_vec()).ok();
            }
        });
        let mut screen = vt100::Parser::new(34.try_into().unwrap(), 100.try_into().unwrap(), 0);
        for (keys, texts) in steps {
            keyboard.write_all(keys.as_bytes()).unwrap();
            let deadline = Instant::now() + Duration::from_secs(20);
            while !texts.iter().all(|text| screen.screen().contents().contains(text)) {
                let time_left = deadline.saturating_duration_since(Instant::now());
                let Ok(bytes) = output.recv_timeout(time_left) else {
                    child.kill().unwrap();
                    panic!("{texts:?} are not all on:\n{}", screen.screen().contents());
                };
                screen.process(&bytes);
            }
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }

    #[test]
    fn the_marked_run_resumes_with_its_player_messages_and_floors() {
        let steps: [(&str, &[&str]); 4] = [
            ("", &["Depth 3", "marked", "405/405", "keen (10)", "warded (83)"]),
            ("M", &["Your mail gleams.", "Something begins to tick.", "Back to turn"]),
            (" i", &["+2 mail", "wand [2/3]", "smoke"]),
            (" [[", &["Depth 1"]),
        ];
        check_shows("play", "marked.run", &steps);
    }

    /// A plate was pressed shortly before the run was saved, and grass is to grow from it.
    #[test]
    fn the_marked_run_resumes_with_its_timers() {
        let rests = "z".repeat(60);
        check_shows("play", "marked.run", &[("", &["##,,°;■"]), (&rests, &["##,,,;■"])]);
    }

    #[test]
    fn the_strict_run_resumes_strict() {
        let steps: [(&str, &[&str]); 3] = [
            ("", &["Depth 1", "405/405", "warded (64)"]),
            ("rz", &["warded (63)"]),
            ("r?", &["Pointing"]),
        ];
        check_shows("play", "strict.run", &steps);
    }

    #[test]
    fn the_run_of_one_level_resumes() {
        let steps: [(&str, &[&str]); 2] =
            [("", &["Depth 3", "barbed rat"]), ("M", &["You throw the smoke."])];
        check_shows("play", "level.run", &steps);
    }

    #[test]
    fn the_marked_run_plays_back_to_its_end() {
        let steps: [(&str, &[&str]); 2] =
            [("", &["400/400"]), ("$", &["405/405", "You put down the dart (5)."])];
        check_shows("replay", "marked.run", &steps);
    }
}
