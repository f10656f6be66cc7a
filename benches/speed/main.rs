//! Every speed figure of `docs/figures.md`.
//!
//! `cargo bench --bench speed -- [PATH_OF_BROGUE] [levels] [commands] [game]`
//!
//! Things that are compared take turns, round after round, and each figure is the median of its
//! rounds. A busy machine then slows both sides of a ratio alike.

mod commands;
mod game;
mod levels;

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

struct Bench {
    content: Content,
    /// Fresh each time, so that nothing is tuned to the seeds.
    first_seed: u64,
    brogue: Option<PathBuf>,
}

fn main() {
    let parts: [Part; 3] =
        [("levels", levels::run), ("commands", commands::run), ("game", game::run)];
    let arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    let (chosen, brogue): (Vec<_>, Vec<_>) =
        arguments.partition(|argument| parts.iter().any(|(name, _)| name == argument));
    let bench = Bench {
        content: Content::builtin("dungeon").expect("the built-in pack loads"),
        first_seed: SystemTime::UNIX_EPOCH
            .elapsed()
            .map_or(1, |now| 1 + now.as_secs() % 10_000 * 100_000),
        brogue: brogue.first().map(PathBuf::from),
    };
    println!(
        "Seeds from {}. Without the path of Brogue CE, its ratios are left out.",
        bench.first_seed
    );
    for (name, run) in parts
        .into_iter()
        .filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|own| own == name))
    {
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

/// The medians of `a`, of `b`, and of `b` over `a`.
fn side_by_side(a: impl Fn(u64) -> f64, b: impl Fn(u64) -> f64) -> [f64; 3] {
    let rounds: Vec<_> =
        (0..ROUNDS).map(|round| (a(round), b(round))).map(|(a, b)| [a, b, b / a]).collect();
    [0, 1, 2].map(|column| median(rounds.iter().map(|round| round[column]).collect()))
}
