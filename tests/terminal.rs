//! The real terminal presenter, driven through a pseudo-terminal.
#![cfg(all(feature = "cli", unix))]

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

const BINARY: &str = env!("CARGO_BIN_EXE_undercroft");
const FROZEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/packs/frozen");

struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    bytes: Vec<u8>,
    screen: vt100::Parser,
}

fn cells(count: u16) -> std::num::NonZeroU16 {
    count.try_into().unwrap()
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { cols, rows, ..PtySize::default() }
}

impl Terminal {
    /// Runs a command line in a folder, which is also the user's home.
    fn open(folder: &Path, line: &str, environment: &[(&str, &str)]) -> Terminal {
        let (pty, mut command) =
            (native_pty_system().openpty(size(100, 34)).unwrap(), CommandBuilder::new(BINARY));
        command.args(
            line.split(' ').map(|word| word.replace("FROZEN", FROZEN)).chain(["--terminal".into()]),
        );
        command.cwd(folder);
        command.env_clear();
        [("HOME", folder.to_str().unwrap()), ("TERM", "xterm-256color")]
            .iter()
            .chain(environment)
            .for_each(|(name, value)| command.env(name, value));
        let ((sender, output), mut reader) = (channel(), pty.master.try_clone_reader().unwrap());
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 14];
            while reader
                .read(&mut bytes)
                .is_ok_and(|count| count > 0 && sender.send(bytes[..count].to_vec()).is_ok())
            {
            }
        });
        let (child, keys) =
            (pty.slave.spawn_command(command).unwrap(), pty.master.take_writer().unwrap());
        Terminal {
            child,
            master: pty.master,
            keys,
            output,
            bytes: Vec::new(),
            screen: vt100::Parser::new(cells(34), cells(100), 0),
        }
    }

    /// Types, and waits until the screen has some text on it.
    #[track_caller]
    fn expect(&mut self, keys: &str, text: &str) {
        self.keys.write_all(keys.as_bytes()).unwrap();
        while !self.screen.screen().contents().contains(text) {
            let Ok(bytes) = self.output.recv_timeout(Duration::from_secs(60)) else {
                panic!("no `{text}` on:\n{}", self.screen.screen().contents())
            };
            self.screen.process(&bytes);
            self.bytes.extend(bytes);
        }
    }

    /// Sends a signal, and waits for the process to end.
    fn signal(&mut self, name: &str) {
        let line = format!("kill -s {name} {}", self.child.process_id().unwrap());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
        self.child.wait().unwrap();
    }

    #[track_caller]
    fn quit(mut self, keys: &str) {
        self.expect(keys, "That was seed");
        assert!(self.child.wait().unwrap().success());
        assert!(!self.screen.screen().alternate_screen() && !self.screen.screen().hide_cursor());
    }
}

fn verify(folder: &Path, line: &str) -> String {
    let words = line.split(' ').map(|word| word.replace("FROZEN", FROZEN));
    let output = Command::new(BINARY)
        .args(["replay", "--verify"])
        .args(words)
        .current_dir(folder)
        .env("HOME", folder)
        .env_remove("XDG_DATA_HOME")
        .output()
        .unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn fast_keys_all_count_and_a_run_resumes_where_it_was_left() {
    let folder = tempfile::tempdir().unwrap();
    for (line, turns) in
        [("play --pack FROZEN --seed 3 --save a.run", "300 turns"), ("play a.run", "600 turns")]
    {
        let mut terminal = Terminal::open(folder.path(), line, &[]);
        terminal.expect("", "Welcome");
        terminal.quit(&format!("{}Q", "z".repeat(300)));
        assert!(verify(folder.path(), "a.run").contains(turns));
    }
}

#[test]
fn the_first_screen_starts_a_run_continues_it_and_lists_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::open(folder.path(), "--pack FROZEN", &[]);
    terminal.expect("", "New run");
    terminal.expect("s3\r", "Welcome to");
    terminal.quit("zzQ");

    let data =
        if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
    let runs = folder.path().join(data).join("undercroft/runs");
    fs::write(runs.join("spoilt.run"), "not a run").unwrap();
    fs::write(runs.join(".summaries.json"), "{").unwrap();
    let mut terminal = Terminal::open(folder.path(), "--pack FROZEN", &[]);
    terminal.expect("", "depth 1, 2 turns");
    terminal.expect("r\r", "turn 2 of 2");
    terminal.expect("qc", "Welcome back");
    terminal.quit("zQ");

    let mut terminal = Terminal::open(folder.path(), "--pack FROZEN", &[]);
    terminal.expect("", "depth 1, 3 turns");
    terminal.expect("q", "Farewell");
}

#[test]
fn the_screen_follows_a_resize_and_ctrl_c_saves_and_gives_the_terminal_back() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::open(folder.path(), "--pack FROZEN --seed 3", &[]);
    terminal.expect("z", "health 30/30");
    terminal.master.resize(size(80, 24)).unwrap();
    terminal.screen.screen_mut().set_size(cells(24), cells(80));
    terminal.expect("", "Depth 1  30/30");
    terminal.quit("\u{3}");

    let mut terminal = Terminal::open(folder.path(), "replay --seed 3", &[]);
    terminal.expect("", "turn 1 of 1");
    terminal.quit("q");
}

#[test]
fn shifted_digits_shortcuts_and_pasted_text_do_not_mark_a_run() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::open(folder.path(), "--pack FROZEN --seed 3 --save a.run", &[]);
    terminal.expect("", "Welcome");
    assert!(terminal.screen.screen().bracketed_paste());
    let alt_r = "\u{1b}r";
    let ctrl_alt_r = "\u{1b}\u{12}";
    let paste = "\u{1b}[200~r]F\u{1b}[201~";
    terminal.expect(&format!("{alt_r}{ctrl_alt_r}{paste}!#s"), "You search");
    assert!(!terminal.screen.screen().contents().contains("marked"));
    terminal.expect("C\u{1b}[200~77\rr\u{1b}[201~", "Enter: 77_");
    terminal.quit("\u{3}");
}

#[test]
fn a_killed_game_leaves_a_file_that_opens() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::open(folder.path(), "--pack FROZEN --seed 3 --save a.run", &[]);
    terminal.expect("", "Welcome");
    terminal.expect(&format!("{}s", "z".repeat(110)), "You search");
    let mut second = Terminal::open(folder.path(), "play a.run", &[]);
    second.expect("", "another game is writing it");
    terminal.signal("KILL");
    let verdict = verify(folder.path(), "a.run");
    assert!(
        verdict.contains("verified")
            && (verdict.contains("100 turns") || verdict.contains("111 turns")),
        "{verdict}"
    );
}

#[test]
fn a_hang_up_saves_the_run_and_ends_the_process() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::open(folder.path(), "--pack FROZEN --seed 3 --save a.run", &[]);
    terminal.expect("zzs", "You search");
    terminal.signal("HUP");
    assert!(verify(folder.path(), "a.run").contains("3 turns"));
}

#[test]
fn colours_are_what_the_terminal_has() {
    let folder = tempfile::tempdir().unwrap();
    let codes = |environment: &[(&str, &str)]| {
        let mut terminal = Terminal::open(folder.path(), "--pack FROZEN --seed 3", environment);
        terminal.expect("", "? help");
        let text = String::from_utf8_lossy(&terminal.bytes).into_owned();
        terminal.quit("Q");
        ["[38;5;", "[38;2;"].map(|code| text.contains(code))
    };
    assert_eq!(
        [codes(&[]), codes(&[("COLORTERM", "truecolor")]), codes(&[("NO_COLOR", "1")])],
        [[true, false], [false, true], [false, false]]
    );
}

#[test]
fn saving_a_mod_by_renaming_reloads_it_and_the_run_outlives_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let save = |text: &str| {
        fs::write(folder.path().join("draft"), text).unwrap();
        fs::rename(folder.path().join("draft"), folder.path().join("mod.toml")).unwrap();
    };
    save("");
    let mut terminal =
        Terminal::open(folder.path(), "--pack FROZEN --mod mod.toml --seed 3 --save a.run", &[]);
    terminal.expect("", "Welcome");
    save("[patch.player]\nhelth = 77");
    terminal.expect("", "did you mean `health`?");
    save("[patch.tile.floor]\ntext = 'Fresh paint.'\n[patch.tile.grass]\ntext = 'Fresh paint.'");
    terminal.expect("", "Fresh paint.");
    terminal.quit("zQ");

    fs::remove_file(folder.path().join("mod.toml")).unwrap();
    let mut terminal = Terminal::open(folder.path(), "play a-1.run", &[]);
    terminal.expect("", "Fresh paint.");
    terminal.quit("Q");
}

#[test]
fn a_competition_ranks_fair_runs_and_rejects_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("easy.toml"), "[patch.player]\nhealth = 999").unwrap();
    for (name, options, keys) in [
        ("slow", "--seed 3 --strict", "zzQ"),
        ("quick", "--seed 3 --strict", "zQ"),
        ("lax", "--seed 3", "zQ"),
        ("cheat", "--seed 3", "rQ"),
        ("other", "--seed 4", "Q"),
        ("easy", "--seed 3 --mod easy.toml", "Q"),
    ] {
        let mut terminal =
            Terminal::open(folder.path(), &format!("--pack FROZEN {options} --save {name}"), &[]);
        terminal.expect("", "Welcome");
        terminal.quit(keys);
    }
    let ranking = verify(folder.path(), "--pack FROZEN --seed 3 slow quick lax cheat other easy");
    let wanted = [
        "1. quick: verified",
        "2. slow: verified",
        "lax: rejected: it was not begun with --strict",
        "cheat: rejected: it is marked",
        "other: rejected: it is of seed 4",
        "easy: rejected: it was played on other content",
        "error: 4 runs rejected",
    ];
    assert!(
        ranking.lines().count() == 7
            && ranking.lines().zip(wanted).all(|(line, start)| line.starts_with(start)),
        "{ranking}"
    );
}

/// Starts a run in `a.run`, and rests for thirty turns.
fn rested(folder: &Path) -> Terminal {
    let mut terminal = Terminal::open(folder, "--pack FROZEN --seed 3 --save a.run", &[]);
    terminal.expect("", "Welcome");
    terminal.expect(&format!("{}s", "z".repeat(29)), "You search");
    terminal
}

#[test]
fn a_run_file_that_is_removed_emptied_or_swapped_for_a_copy_is_written_again() {
    let harms: [fn(&Path); 3] = [
        |path| fs::remove_file(path).unwrap(),
        |path| fs::write(path, "").unwrap(),
        |path| {
            fs::copy(path, path.with_extension("copy")).unwrap();
            fs::rename(path.with_extension("copy"), path).unwrap();
        },
    ];
    for harm in harms {
        let folder = tempfile::tempdir().unwrap();
        let mut terminal = rested(folder.path());
        harm(&folder.path().join("a.run"));
        terminal.expect("zS", "Saved in a.run");
        let verdict = verify(folder.path(), "a.run");
        assert!(verdict.contains("verified;") && verdict.contains("31 turns"), "{verdict}");
        terminal.quit("Q");
    }
}

#[test]
fn another_file_that_takes_the_name_of_a_run_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = rested(folder.path());
    fs::write(folder.path().join("other"), "mine").unwrap();
    fs::rename(folder.path().join("other"), folder.path().join("a.run")).unwrap();
    terminal.expect("zS", "Saved in a-1.run");
    terminal.quit("Q");
    assert_eq!(fs::read(folder.path().join("a.run")).unwrap(), b"mine");
    assert!(verify(folder.path(), "a-1.run").contains("verified;"));
}

#[test]
fn a_run_with_a_zeroed_end_goes_on_from_its_last_good_record() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.run");
    rested(folder.path()).quit("Q");
    let mut bytes = fs::read(&path).unwrap();
    let last_block = bytes.len() - 512;
    bytes[last_block..].fill(0);
    fs::write(&path, &bytes).unwrap();
    assert!(verify(folder.path(), "a.run").contains("damaged at byte"));

    let mut terminal = Terminal::open(folder.path(), "play a.run", &[]);
    terminal.expect("", "goes on from turn 30");
    terminal.quit("zQ");
    assert!(fs::read(folder.path().join("a.run.damaged-1")).unwrap() == bytes);
    let verdict = verify(folder.path(), "a.run");
    assert!(verdict.contains("verified;") && verdict.contains("31 turns"), "{verdict}");
}

#[test]
fn a_run_file_has_the_mode_of_any_new_file() {
    let folder = tempfile::tempdir().unwrap();
    rested(folder.path()).quit("Q");
    fs::write(folder.path().join("plain"), "").unwrap();
    let mode = |name| fs::metadata(folder.path().join(name)).unwrap().permissions();
    assert_eq!(mode("a.run"), mode("plain"));
}

#[test]
fn the_latest_run_is_judged_as_a_named_one_is() {
    let folder = tempfile::tempdir().unwrap();
    let play = |options: &str, keys| {
        let mut terminal = Terminal::open(folder.path(), &format!("--pack FROZEN {options}"), &[]);
        terminal.expect("", "Welcome");
        terminal.quit(keys);
    };
    play("--seed 3", "rQ");
    play("--seed 4 --strict", "zQ");
    for (options, told) in [
        ("--pack FROZEN --seed 3", "rejected: it is marked"),
        ("--pack FROZEN --seed 4", "1 turn; strict"),
        ("--pack station --seed 4", "there is no run of seed 4@"),
        ("--pack FROZEN --seed 4@000000", "needs another pack"),
        ("--pack FROZEN --seed 4 --depth 2", "leave out --depth"),
        ("--pack FROZEN --seeds 3-4", "not a range"),
        ("--pack FROZEN", "give --seed"),
    ] {
        let verdict = verify(folder.path(), options);
        assert!(verdict.contains(told), "{options}: {verdict}");
    }
}
