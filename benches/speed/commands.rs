//! The command, timed from outside.

use super::{Bench, levels, median, report, side_by_side, time_command};
use std::ops::Range;
use std::process::Command;

/// Each pack, with how many of its depths are timed.
const PACKS: [(&str, u64); 3] = [("dungeon", 26), ("station", 8), ("examples/temple", 2)];

/// Each kind of work on a level, with how many levels of the usual size are timed in a round.
const WORKS: [(&str, u64); 6] = [
    ("verify", 1000),
    ("verify --play", 200),
    ("verify --sabotage", 50),
    ("solve", 1000),
    ("generate --format png", 100),
    ("generate --format tmx", 100),
];

pub fn run(bench: &Bench) {
    for command in ["verify", "catalog --format csv", "stats", "generate --format json"] {
        sweep(bench, command);
    }
    for (pack, depths) in PACKS {
        each_kind_of_work(bench, pack, depths);
    }
    for terms in [&["staff +3"][..], &["2 ring", "staff +3 by 2 or wand by 1"], &["12 potion"]] {
        search(bench, terms);
    }
    start_up(bench);
}

/// A command over many levels, beside the library alone, and on two cores beside one.
fn sweep(bench: &Bench, command: &str) {
    const SEEDS: u64 = 150;
    let per_level = |round, threads| {
        let seeds = seeds_option(bench.seeds(round, SEEDS));
        let line = format!("{command} {seeds} --depth 1-26 --threads {threads}");
        undercroft(&line, &[]) / (26 * SEEDS) as f64
    };
    let library = |round| levels::usual(&bench.content, bench.seeds(round, SEEDS));
    let own = side_by_side(library, |round| per_level(round, 1));
    let gain = side_by_side(|round| per_level(round, 2), |round| per_level(round, 1)).ratio;
    let note = format!("{:.2} times generating; {gain:.2} times as fast on two cores", own.ratio);
    report(command, own.second, note);
}

/// Each work on a pack's levels, at the usual size and at ten times its area; and `check`. Starting up
/// is included.
fn each_kind_of_work(bench: &Bench, pack: &str, depths: u64) {
    println!("  {pack}");
    for (work, levels) in WORKS {
        let per_level = |round, levels: u64, size: &str| {
            let seeds = levels.div_ceil(depths);
            let folder = tempfile::tempdir().expect("there is room for a folder");
            let output = ["-o", folder.path().to_str().expect("its name is text")];
            let output = if work.starts_with("generate") { &output[..] } else { &[] };
            let range = seeds_option(bench.seeds(round, seeds));
            let line = format!("{work} --pack {pack} {range} --depth 1-{depths} --threads 1{size}");
            undercroft(&line, output) / (seeds * depths) as f64
        };
        let times = side_by_side(
            |round| per_level(round, levels, ""),
            |round| per_level(round, levels / 10, " --size 250x92"),
        );
        let note = format!("{:.1} times as long at 250x92", times.ratio);
        report(&format!("  {work}"), times.first, note);
    }
    let check = |_| undercroft("check --threads 1 --pack", &[pack]);
    report("  check", median((0..3).map(check).collect()), "");
}

fn search(bench: &Bench, terms: &[&str]) {
    const SEEDS: u64 = 400_000;
    let per_seed = |round, threads| {
        let seeds = seeds_option(bench.seeds(round, SEEDS));
        let line = format!("find --all --depth 1-5 {seeds} --threads {threads}");
        undercroft(&line, terms) / SEEDS as f64
    };
    let cores = side_by_side(|round| per_seed(round, 2), |round| per_seed(round, 1));
    let mut note = String::new();
    if let Some(brogue) = &bench.brogue {
        let theirs = |round| bench.catalogue(brogue, round, 6, 5);
        let ratio = side_by_side(|round| per_seed(round, 1), theirs).ratio;
        note += &format!("{ratio:.0} times Brogue's catalog; ");
    }
    note += &format!("{:.2} times as fast on two cores", cores.ratio);
    report(&format!("find {}", terms.join(", ")), cores.second, note);
}

fn start_up(bench: &Bench) {
    const STARTS: u64 = 10;
    let ours = |round| {
        let start = |seed| undercroft(&format!("generate --seed {seed}"), &[]);
        bench.seeds(round, STARTS).map(start).sum::<f64>() / STARTS as f64
    };
    let theirs = |round| {
        let Some(brogue) = &bench.brogue else { return f64::NAN };
        let start = |nth| bench.catalogue(brogue, STARTS * round + nth, 1, 1);
        (0..STARTS).map(start).sum::<f64>() / STARTS as f64
    };
    let starts = side_by_side(theirs, ours);
    let note = match bench.brogue {
        Some(_) => format!("{:.2} of Brogue's catalogue of one", starts.ratio),
        None => String::new(),
    };
    report("Starting up and printing one level", starts.second, note);
}

fn seeds_option(seeds: Range<u64>) -> String {
    format!("--seeds {}-{}", seeds.start, seeds.end - 1)
}

/// The seconds that a command takes. `line` is split at its spaces, and `more` is not.
fn undercroft(line: &str, more: &[&str]) -> f64 {
    time_command(Command::new(env!("CARGO_BIN_EXE_undercroft")).args(line.split(' ')).args(more))
}
