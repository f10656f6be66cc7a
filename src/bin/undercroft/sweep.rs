//! Work on many levels or seeds: on every core, with results in order and memory flat.

use crate::console::progress_bar;
use crate::selection::Levels;
use crate::{Failure, interrupt};
use clap::Args;
use indicatif::ProgressBar;
use std::fmt;
use std::ops::{ControlFlow, Range, RangeInclusive};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use undercroft::{Address, Dungeon};

/// About how many cells are built between two handings-over of results.
const CELLS_IN_A_CHUNK: usize = 100_000;
/// How many results a thread may be ahead by.
const LEAD: usize = 8;

/// The option that says how work is spread.
#[derive(Args)]
pub struct Sweep {
    /// How many threads to use; the output is the same for any [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

/// Whatever went wrong in the work on one level or seed.
pub type AnyError = Box<dyn std::error::Error + Send + Sync>;

/// What became of one level.
pub struct Done<T> {
    pub seed: u64,
    pub address: Address,
    pub outcome: Result<T, Box<LevelFailure>>,
}

/// Why the work on one level failed, and how to see that again.
#[derive(Debug, thiserror::Error)]
pub struct LevelFailure {
    seed: u64,
    depth: String,
    pub cause: AnyError,
    verify_command: String,
    check_command: Option<String>,
}

/// Whether a sweep draws a progress bar. One would garble results that go to the same terminal.
#[derive(Clone, Copy)]
pub enum Progress {
    Shown,
    Hidden,
}

impl Sweep {
    /// Does `work` on each level, and gives the results to `take` by seed and depth.
    pub fn by_levels<T: Send>(
        &self,
        levels: &Levels,
        progress: Progress,
        work: impl Fn(&Dungeon, Address) -> Result<T, AnyError> + Sync,
        mut take: impl FnMut(Done<T>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let depths = levels.addresses.len() as u128;
        let count = (u128::from(levels.seeds.end() - levels.seeds.start()) + 1) * depths;
        let mut each = (CELLS_IN_A_CHUNK / levels.first.size().area()).max(1) as u128;
        // Whole runs where they fit, so that each is planned once.
        if each > depths {
            each -= each % depths;
        }
        let bar = match progress {
            Progress::Shown => progress_bar(levels.count(), "levels"),
            Progress::Hidden => ProgressBar::hidden(),
        };
        let chunk = |nth: u128| work_on(levels, nth * each..count.min((nth + 1) * each), &work);
        self.in_order(count.div_ceil(each), chunk, |results| {
            bar.set_position(levels.count().min(bar.position() + each as u64));
            for done in results {
                if done.outcome.is_ok() {
                    take(done)?;
                } else {
                    bar.suspend(|| take(done))?;
                }
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    /// Does `work` on some seeds, `each` at a time, and gives the results to `take` in order.
    pub fn by_seeds<T: Send>(
        &self,
        seeds: &RangeInclusive<u64>,
        each: u64,
        work: impl Fn(RangeInclusive<u64>) -> T + Sync,
        mut take: impl FnMut(RangeInclusive<u64>, T) -> Result<ControlFlow<()>, Failure>,
    ) -> Result<(), Failure> {
        let chunks = u128::from((seeds.end() - seeds.start()) / each) + 1;
        let chunk = |nth: u128| {
            let first = seeds.start() + nth as u64 * each;
            let last = first.saturating_add(each - 1).min(*seeds.end());
            (first..=last, work(first..=last))
        };
        self.in_order(chunks, chunk, |(seeds, result)| take(seeds, result))
    }

    /// Does `work` for each number under `count`, and gives the results to `take` in order.
    pub fn in_order<T: Send>(
        &self,
        count: u128,
        work: impl Fn(u128) -> T + Sync,
        take: impl FnMut(T) -> Result<ControlFlow<()>, Failure>,
    ) -> Result<(), Failure> {
        let threads = count.min(self.threads() as u128) as usize;
        if threads <= 1 {
            return take_all((0..count).map(work), take);
        }
        let work = &work;
        std::thread::scope(|scope| {
            // Each thread takes every so-many-th number, so reading them in turn keeps the order.
            let mut receivers = Vec::new();
            for first in 0..threads {
                let (sender, receiver) = mpsc::sync_channel(LEAD);
                receivers.push(receiver);
                scope.spawn(move || {
                    for nth in (first as u128..count).step_by(threads) {
                        if sender.send(work(nth)).is_err() {
                            break;
                        }
                    }
                });
            }
            take_all(receivers.iter().cycle().map_while(|receiver| receiver.recv().ok()), take)
        })
    }

    fn threads(&self) -> usize {
        match self.threads {
            Some(threads) => threads.into(),
            None => std::thread::available_parallelism().map_or(1, usize::from),
        }
    }
}

fn take_all<T>(
    results: impl Iterator<Item = T>,
    mut take: impl FnMut(T) -> Result<ControlFlow<()>, Failure>,
) -> Result<(), Failure> {
    for result in results {
        if take(result)?.is_break() {
            break;
        }
        interrupt::check()?;
    }
    Ok(())
}

/// Does `work` on some levels, which are numbered by seed and then by depth. Any that its run
/// lacks is passed over.
fn work_on<T>(
    levels: &Levels,
    numbers: Range<u128>,
    work: impl Fn(&Dungeon, Address) -> Result<T, AnyError>,
) -> Vec<Done<T>> {
    let depths = levels.addresses.len() as u128;
    let seed_of = |nth: u128| levels.seeds.start() + (nth / depths) as u64;
    let mut dungeon = levels.first.with_seed(seed_of(numbers.start));
    let mut results = Vec::new();
    for nth in numbers {
        let seed = seed_of(nth);
        let address = levels.addresses[(nth % depths) as usize];
        if dungeon.seed() != seed {
            dungeon = levels.first.with_seed(seed);
        }
        if !dungeon.outline().contains(address) {
            continue;
        }
        let outcome = caught(|| work(&dungeon, address)).map_err(|cause| {
            let depth = address.text(dungeon.content());
            let verify_command = levels.command("verify", seed, address);
            let check_command = levels.check_command.clone();
            Box::new(LevelFailure { seed, depth, cause, verify_command, check_command })
        });
        results.push(Done { seed, address, outcome });
    }
    results
}

/// Turns a panic into an error, so that the seed which caused it can be named.
pub fn caught<T>(work: impl FnOnce() -> Result<T, AnyError>) -> Result<T, AnyError> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("the generator panicked".into()))
}

impl fmt::Display for LevelFailure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "seed {}, depth {}: {}", self.seed, self.depth, self.cause)?;
        write!(f, "\n  to see it again: {}", self.verify_command)?;
        if let Some(command) = &self.check_command {
            write!(f, "\n  to try the forced row alone: {command}")?;
        }
        Ok(())
    }
}
