//! The designer's commands: `init`, `schema`, `check`, `stats`, `gallery` and `completions`.
#![cfg(feature = "cli")]

mod common;
#[path = "common/shell.rs"]
mod shell;

use serde_json::Value;
use shell::{Shell, objects};
use std::fs;
use std::process::{Command, Stdio};

const MORE_OGRES: &str = "[patch.horde.ogre]\ndepth = '2+'\n[horde.plague]\nlike = 'rats'\n\
    [remove]\nlake = ['lava']";

#[test]
fn init_copies_a_pack_that_gives_the_same_dungeons() {
    let shell = Shell::plain();
    shell.printed("init mine", &[]);
    let level = "generate --seed 1 --depth 3";
    assert_eq!(shell.printed(&format!("{level} --pack mine"), &[]), shell.printed(level, &[]));
    assert_eq!(shell.read("mine/schema.json"), shell.printed("schema", &[]));
    for entry in walkdir::WalkDir::new(shell.path("")).into_iter().map(Result::unwrap) {
        if entry.path().extension().is_some_and(|ending| ending == "toml") {
            let text = fs::read_to_string(entry.path()).unwrap();
            let schema = text.lines().next().unwrap().strip_prefix("#:schema ").unwrap();
            assert!(entry.path().with_file_name(schema).is_file(), "{entry:?}");
        }
    }
}

#[test]
fn init_never_overwrites() {
    for name in ["pack.toml", "schema.json"] {
        let shell = Shell::with(&[(name, "mine")]);
        shell.check_fails("init .", &[], 2, name);
        assert_eq!((&*shell.read(name), shell.file_count()), ("mine", 1));
    }
}

#[test]
fn the_minimal_pack_passes_check_and_can_be_walked() {
    let shell = Shell::plain();
    shell.printed("init least --minimal", &[]);
    assert!(shell.printed("check --pack least", &[]).starts_with("No problems"));
    let proved = shell.printed("verify --pack least --seeds 1-10 --play", &[]);
    assert!(proved.contains("50 levels proved and played, 0 faults"), "{proved}");
    assert!(shell.printed("stats --pack least --seeds 1-2 --bot", &[]).contains("finished"));
}

#[test]
fn the_built_in_packs_pass_check() {
    for pack in undercroft::Source::builtin_names() {
        assert!(
            Shell::plain().printed(&format!("check --pack {pack}"), &[]).starts_with("No problems")
        );
    }
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Shell::plain().printed(&format!("completions {shell}"), &[]);
        assert!(script.contains("gallery") && script.contains("minimal"), "{shell}");
    }
}

#[test]
fn stats_are_the_same_on_any_number_of_threads() {
    let shell = Shell::plain();
    // Enough runs for each thread to have some.
    let line = "stats --pack FROZEN --size 100x70 --seeds 1-150 --depth 1-2 --format json";
    let on = |threads| shell.printed(&format!("{line} --threads {threads}"), &[]);
    assert_eq!(on(1), on(3));
}

#[test]
fn stats_count_what_generate_writes() {
    let (shell, levels) = (Shell::plain(), "--pack FROZEN --seeds 1-20");
    let objects = |line: String| objects(&shell.printed(&line, &[]));
    let made = objects(format!("generate {levels} --depth 1-8 --format json"));
    let eels = |level: &Value| {
        level["monsters"].as_array().unwrap().iter().filter(|it| it["kind"] == "eel").count()
    };
    let per_run = made.iter().map(eels).sum::<usize>() as f64 / 20.0;
    let runs = made.chunks(8).filter(|run| run.iter().any(|level| eels(level) > 0)).count() * 5;
    let figures = objects(format!("stats {levels} --format json"));
    let eel =
        figures.iter().find(|line| line["table"] == "monster" && line["row"] == "eel").unwrap();
    assert_eq!([&eel["per_run"], &eel["runs_%"]], [per_run, runs as f64]);
    let answer = shell.printed(&format!("stats eel {levels}"), &[]);
    assert!(
        answer.starts_with(&format!("monster `eel`: in {runs}% of runs, first at depth")),
        "{answer}"
    );
}

#[test]
fn stats_of_one_row_give_its_rejections_or_a_near_name() {
    let shell = Shell::plain();
    let answer = shell.printed("stats machine.cistern --pack FROZEN --seeds 1-20", &[]);
    assert!(answer.contains("no site suits it") && answer.contains("--seed "), "{answer}");
    shell.check_fails("stats cistrn --pack FROZEN", &[], 2, "did you mean `cistern`?");
}

#[test]
fn stats_compare_a_mod_with_its_pack() {
    let (shell, line) = (Shell::with(&[("mod.toml", MORE_OGRES)]), "--pack FROZEN --seeds 1-10");
    let plain = shell.printed(&format!("stats horde.ogre {line}"), &[]);
    let both = shell.printed(&format!("stats horde.ogre {line} --mod mod.toml"), &[]);
    let (with, without) = both.split_once("  without the mods").unwrap();
    assert_eq!(Some(without), plain.strip_prefix("horde `ogre`"));
    assert!(with.contains("first at depth 2") && without.contains("first at depth 6"), "{both}");

    let records = shell.printed(&format!("stats {line} --mod mod.toml --format csv"), &[]);
    let touched =
        records.lines().filter(|line| line.starts_with("mods,") && line.contains("per_run"));
    let touched: Vec<_> = touched.map(|line| Vec::from_iter(line.split(','))).collect();
    assert_eq!(
        Vec::from_iter(touched.iter().map(|cells| (cells[1], cells[5]))),
        [("horde: ogre", "changed"), ("horde: plague", "added"), ("lake: lava", "removed")]
    );
}

const HOSTILE: &str = r#"
[patch.pack]
title = "</title><script>1</script>"
[patch.machine.vault]
about = "<script>2</script>"
[patch.tile.gate]
name = 'a" ]; evil [label=<<b>3</b>> x="\'
[patch.item.key]
name = "=cmd|4"
[horde.-2-A1]
leader = "rat"
[machine.nook]
like = "niche"
role = 'guard "><script>5</script>'
parts."<script>6</script>" = { tile = "lever", on = "wall", count = 3 }
[item.-3-A1]
like = "bread"
"#;

#[test]
fn text_from_a_pack_is_never_markup_or_a_formula() {
    let (shell, line) = (Shell::with(&[("mod.toml", HOSTILE)]), "--pack FROZEN --mod mod.toml");
    let pages = [format!("gallery {line}"), format!("stats {line} --seeds 1-10 --format html")];
    for (page, shown) in pages.iter().map(|line| shell.printed(line, &[])).zip(["2", "6"]) {
        assert!(!page.contains("<script") && page.contains(&format!("&lt;script&gt;{shown}")));
    }

    let graph =
        shell.printed(&format!("generate {line} --seed 1 --machine vault --format dot"), &[]);
    let unescaped = graph.replace("\\\\", "").replace("\\\"", "");
    let outside_quotes: String = unescaped.split('"').step_by(2).collect();
    assert!(graph.contains("evil") && !outside_quotes.contains(['<', '\\']), "{graph}");
    assert!(!outside_quotes.contains("evil"), "{graph}");

    let records = shell.printed(&format!("stats {line} --seeds 1-10 --format csv"), &[]);
    assert!(records.contains("'-3-A1"));
    for record in csv::Reader::from_reader(records.as_bytes()).records().map(Result::unwrap) {
        assert!(record.iter().all(|cell| !cell.starts_with(['=', '+', '-', '@'])), "{record:?}");
    }
}

#[test]
fn a_pack_cannot_send_escape_codes_to_the_terminal() {
    let mods = [
        "patch.pack.title = \"\\u001b]0;owned\\u0007\"",
        "patch.monster.rat.name = \"\\u009b2J\"",
        "patch.horde.rats.leader = \"\\u001b[2J\"",
        "patch.horde.rats.\"\\u001b[2J\" = 1",
        "horde.\"\\u001b[2J\".leader = 'rat'",
        "patch.machine.niche.parts.\"\\u001b[2J\" = { on = 'wall', count = 99 }",
        "patch.pack.title = 3.5 # \u{1b}[2J \u{9b}2J",
    ];
    for changes in mods {
        let shell = Shell::with(&[("mod.toml", changes)]);
        let mut command = shell.command("check --pack FROZEN --mod mod.toml", &[]);
        // In colour, nothing strips escape codes on the way out.
        let output = command.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(said.contains("mod.toml:1:"), "{said}");
        assert!(
            !["\u{1b}[2J", "\u{1b}]", "\u{9b}"].iter().any(|code| said.contains(code)),
            "{said:?}"
        );
    }
}

#[test]
fn the_gallery_shows_each_machine_with_a_command_that_builds_it() {
    let shell = Shell::plain();
    shell.printed("gallery --pack FROZEN -o all.html", &[]);
    let page = shell.read("all.html").replace("<span>", "").replace("</span>", "");
    let commands: Vec<_> = page.split("<code>undercroft ").skip(1).collect();
    assert_eq!((commands.len(), page.matches("data:image/png").count()), (3, 3));
    for options in commands.iter().map(|rest| rest.split(" --pack").next().unwrap()) {
        let machine = options.split(' ').nth(1).unwrap();
        assert!(shell.printed(&format!("generate {options} --pack FROZEN"), &[]).contains(machine));
    }
    shell.check_fails("gallery --pack FROZEN -o all.html", &[], 2, "is there already");
}

#[test]
#[cfg(unix)]
fn ctrl_c_in_a_sweep_leaves_no_file() {
    let shell = Shell::plain();
    let mut command =
        shell.command("stats --pack FROZEN --seeds 1-1000000000 --depth 1 -o figures.html", &[]);
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    // The file that is being written shows that the sweep is about to begin.
    while shell.file_count() == 0 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    std::thread::sleep(std::time::Duration::from_millis(500));
    let interrupt = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), &*output.stderr, shell.file_count()),
        (Some(130), &b""[..], 0)
    );
}

#[test]
fn a_closed_pipe_is_quiet() {
    let stats = ["text", "json", "csv", "html"]
        .map(|it| format!("stats --pack FROZEN --seed 1 --format {it}"));
    let shell = Shell::plain();
    let others = ["check --pack station", "gallery --pack FROZEN", "schema", "completions bash"];
    for line in stats.iter().map(String::as_str).chain(others) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = shell.command(line, &[]).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]), "{line}");
    }
}
