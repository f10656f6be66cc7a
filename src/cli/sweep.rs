//! Work on many levels or seeds: on every core, with results in order and memory flat.

use super::Failure;
use super::selection::Levels;
use crate::Dungeon;
use clap::Args;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use signal_hook::consts::TERM_SIGNALS;
use std::ops::{ControlFlow, RangeInclusive};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, mpsc};

/// About how many cells are built between two handings-over of results.
const CELLS_IN_A_CHUNK: usize = 100_000;

/// Set by the first Ctrl-C. A second one ends the process at once.
static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::new(AtomicBool::new(false));
    for &signal in TERM_SIGNALS {
        // Without these a signal still stops the process, only less tidily.
        let _ = signal_hook::flag::register_conditional_shutdown(signal, 130, flag.clone());
        let _ = signal_hook::flag::register(signal, flag.clone());
    }
    flag
});

#[derive(Args)]
pub struct Sweep {
    /// How many threads to use; the output is the same for any [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

/// What became of one level.
pub struct Done<T> {
    pub seed: u64,
    pub depth: u8,
    /// The work's result, or why there is none, with the command that shows it again.
    pub outcome: Result<T, String>,
}

impl Sweep {
    /// Does `work` for each number under `count`, and gives the results to `take` in order.
    pub fn in_order<T: Send>(
        &self,
        count: u128,
        work: impl Fn(u128) -> T + Sync,
        mut take: impl FnMut(T) -> Result<ControlFlow<()>, Failure>,
    ) -> Result<(), Failure> {
        /// How many results a thread may be ahead by.
        const LEAD: usize = 8;
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = count.min(self.threads.map_or_else(cores, usize::from) as u128) as usize;
        let is_interrupted = &**IS_INTERRUPTED;
        let mut take_all = |results: &mut dyn Iterator<Item = T>| {
            for result in results {
                if take(result)?.is_break() {
                    break;
                } else if is_interrupted.load(Ordering::Relaxed) {
                    return Err(Failure::Interrupted);
                }
            }
            Ok(())
        };
        if threads <= 1 {
            return take_all(&mut (0..count).map(work));
        }
        std::thread::scope(|scope| {
            // Each thread takes every so-many-th number, so reading them in turn keeps the order.
            let start = |first: usize| {
                let ((sender, receiver), work) = (mpsc::sync_channel(LEAD), &work);
                scope.spawn(move || {
                    (first as u128..count)
                        .step_by(threads)
                        .try_for_each(|nth| sender.send(work(nth)))
                        .is_ok()
                });
                receiver
            };
            let receivers: Vec<_> = (0..threads).map(start).collect();
            take_all(&mut receivers.iter().cycle().map_while(|receiver| receiver.recv().ok()))
        })
    }

    /// As [`Sweep::in_order`], over some seeds, `each` at a time.
    pub fn by_seeds<T: Send>(
        &self,
        seeds: &RangeInclusive<u64>,
        each: u64,
        work: impl Fn(RangeInclusive<u64>) -> T + Sync,
        mut take: impl FnMut(RangeInclusive<u64>, T) -> Result<ControlFlow<()>, Failure>,
    ) -> Result<(), Failure> {
        let chunk = |nth: u128| {
            let first = seeds.start() + nth as u64 * each;
            let some = first..=first.saturating_add(each - 1).min(*seeds.end());
            (some.clone(), work(some))
        };
        self.in_order(
            u128::from((seeds.end() - seeds.start()) / each) + 1,
            chunk,
            |(some, result)| take(some, result),
        )
    }

    /// Does `work` on each level, and gives the results to `take` by seed and depth. A progress bar
    /// is drawn if that `is_quiet` on the terminal.
    pub fn run<T: Send>(
        &self,
        levels: &Levels,
        is_quiet: bool,
        work: impl Fn(&Dungeon, u8) -> Result<T, String> + Sync,
        mut take: impl FnMut(Done<T>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let depths = levels.depths.len() as u128;
        let count = (u128::from(levels.seeds.end() - levels.seeds.start()) + 1) * depths;
        // Whole runs where they fit, so that each is planned once.
        let each = (CELLS_IN_A_CHUNK / levels.first.size().area()).max(1) as u128;
        let each = if each >= depths { each / depths * depths } else { each };
        let chunk = |nth: u128| {
            let mut dungeon: Option<Dungeon> = None;
            let attempt = |nth: u128| {
                let (seed, depth) = (
                    levels.seeds.start() + (nth / depths) as u64,
                    levels.depths.start() + (nth % depths) as u8,
                );
                dungeon.take_if(|dungeon| dungeon.seed() != seed);
                let dungeon = dungeon.get_or_insert_with(|| levels.first.with_seed(seed));
                let outcome = caught(|| work(dungeon, depth)).flatten();
                let again = |why| {
                    let (again, check) = (levels.command("verify", seed, depth), &levels.check);
                    format!("seed {seed}, depth {depth}: {why}\n  to see it again: {again}{check}")
                };
                Done { seed, depth, outcome: outcome.map_err(again) }
            };
            (nth * each..count.min((nth + 1) * each)).map(attempt).collect::<Vec<_>>()
        };
        let progress =
            if is_quiet { progress_bar(levels.count(), "levels") } else { ProgressBar::hidden() };
        self.in_order(count.div_ceil(each), chunk, |done| {
            progress.inc(done.len() as u64);
            match done.iter().all(|done| done.outcome.is_ok()) {
                true => done.into_iter().try_for_each(&mut take),
                false => progress.suspend(|| done.into_iter().try_for_each(&mut take)),
            }
            .map(ControlFlow::Continue)
        })
    }
}

/// Turns a panic into a fault, so that the seed which caused it can be named.
pub fn caught<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| "the generator panicked".into())
}

/// A bar on standard error, if that is a terminal. A count too large to mean anything is left out.
pub fn progress_bar(count: u64, noun: &str) -> ProgressBar {
    let target =
        if count > 1 { ProgressDrawTarget::stderr() } else { ProgressDrawTarget::hidden() };
    let template = match count < 1 << 48 {
        true => format!("{{wide_bar}} {{human_pos}} of {{human_len}} {noun}, {{eta}} left{{msg}}"),
        false => format!("{{human_pos}} {noun} in {{elapsed}}{{msg}}"),
    };
    let style = ProgressStyle::with_template(&template).expect("the template is sound");
    ProgressBar::with_draw_target(Some(count), target)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
}
