//! Every speed figure of `docs/figures.md`.
//!
//! `cargo bench --bench speed -- [PATH_OF_BROGUE] [levels] [packs] [commands] [game]`
//!
//! Things that are compared take turns, round after round, and each figure is the median of its
//! rounds. A busy machine then slows both sides of a ratio alike.

mod commands;
mod game;
mod levels;
mod packs;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Instant, SystemTime};
use undercroft::Content;

/// The same as the command's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ROUNDS: u64 = 7;

/// A name to ask for, and the work.
type Part = (&'static str, fn(&Bench));

const PARTS: [Part; 4] = [
    ("levels", levels::run),
    ("packs", packs::run),
    ("commands", commands::run),
    ("game", game::run),
];

struct Bench {
    content: Content,
    /// Fresh each time, so that nothing is tuned to the seeds.
    first_seed: u64,
    brogue: Option<PathBuf>,
}

fn main() {
    let mut chosen = Vec::new();
    let mut brogue = None;
    // Cargo adds options of its own.
    for argument in std::env::args().skip(1).filter(|argument| !argument.starts_with('-')) {
        match PARTS.into_iter().find(|(name, _)| *name == argument) {
            Some(part) => chosen.push(part),
            None => brogue = Some(PathBuf::from(argument)),
        }
    }
    if chosen.is_empty() {
        chosen = PARTS.into();
    }
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let first_seed = 1 + now % 10_000 * 100_000;
    let content = Content::builtin("dungeon").expect("the built-in pack loads");
    let bench = Bench { content, first_seed, brogue };
    println!("Seeds from {first_seed}. Without the path of Brogue CE, its ratios are left out.");
    for (name, run) in chosen {
        println!("\n{name}");
        run(&bench);
    }
}

impl Bench {
    /// Seeds that no other round has.
    fn seeds(&self, round: u64, count: u64) -> Range<u64> {
        self.first_seed + round * count..self.first_seed + (round + 1) * count
    }

    /// The seconds that Brogue CE takes to catalogue each of some seeds, down to a depth.
    fn catalogue(&self, brogue: &Path, round: u64, count: u64, depth: u8) -> f64 {
        let numbers =
            [self.seeds(round, count).start, count, depth.into()].map(|number| number.to_string());
        time_command(Command::new(brogue).args(["--csv", "--print-seed-catalog"]).args(numbers))
            / count as f64
    }
}

/// One line of the table: what was done, how long it took, and how that compares.
fn report(work: &str, seconds: f64, ratio: impl std::fmt::Display) {
    let time = if seconds < 0.002 {
        format!("{:.1} us", seconds * 1e6)
    } else {
        format!("{:.1} ms", seconds * 1e3)
    };
    println!("  {work:44}{time:>10}   {ratio}");
}

fn time<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64()
}

fn time_command(command: &mut Command) -> f64 {
    time(|| {
        let status = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
            .expect("the command starts");
        assert!(matches!(status.code(), Some(0 | 1)), "{command:?} failed");
    })
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

fn mean(figures: &[f64]) -> f64 {
    figures.iter().sum::<f64>() / figures.len() as f64
}

/// The medians of two times, and of the second over the first.
struct Comparison {
    first: f64,
    second: f64,
    ratio: f64,
}

fn side_by_side(first: impl Fn(u64) -> f64, second: impl Fn(u64) -> f64) -> Comparison {
    let rounds = Vec::from_iter((0..ROUNDS).map(|round| (first(round), second(round))));
    Comparison {
        first: median(rounds.iter().map(|(first, _)| *first).collect()),
        second: median(rounds.iter().map(|(_, second)| *second).collect()),
        ratio: median(rounds.iter().map(|(first, second)| second / first).collect()),
    }
}
