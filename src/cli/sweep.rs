//! Work on many levels: on every core, with results in order and memory flat.

use super::Failure;
use super::selection::Levels;
use crate::Dungeon;
use clap::Args;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rayon::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// About how many cells are built between two handings-over of results.
const CELLS_IN_A_BATCH: usize = 2_000_000;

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
    /// Does `work` on each level, and gives the results to `take` by seed and depth. A progress bar
    /// is drawn if that `is_quiet` on the terminal.
    pub fn run<T: Send>(
        &self,
        levels: &Levels,
        is_quiet: bool,
        work: impl Fn(&Dungeon, u8) -> Result<T, String> + Sync,
        mut take: impl FnMut(Done<T>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let threads = if levels.count() == 1 { 1 } else { self.threads.unwrap_or(0).into() };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| Failure::Found(error.to_string()))?;
        let batch = (CELLS_IN_A_BATCH / levels.first.size().area()).max(pool.current_num_threads());
        let attempt = |dungeon: &Dungeon, depth| {
            let seed = dungeon.seed();
            let outcome = catch_unwind(AssertUnwindSafe(|| work(dungeon, depth)));
            let outcome =
                outcome.unwrap_or_else(|_| Err("the generator panicked".into())).map_err(|why| {
                    format!(
                        "seed {seed}, depth {depth}: {why}\n  to see it again: {}",
                        levels.command("verify", seed, depth)
                    )
                });
            Done { seed, depth, outcome }
        };
        let progress = progress_bar(levels.count(), is_quiet);
        let mut seeds = levels.seeds.clone().peekable();
        while seeds.peek().is_some() {
            let some = seeds.by_ref().take(batch.div_ceil(levels.depths.len()));
            let dungeons: Vec<_> = some.map(|seed| levels.first.with_seed(seed)).collect();
            let jobs = dungeons
                .iter()
                .flat_map(|dungeon| levels.depths.clone().map(move |depth| (dungeon, depth)));
            for jobs in jobs.collect::<Vec<_>>().chunks(batch + levels.depths.len().min(batch)) {
                let done: Vec<_> = pool.install(|| {
                    jobs.par_iter().map(|&(dungeon, depth)| attempt(dungeon, depth)).collect()
                });
                match done.iter().all(|done| done.outcome.is_ok()) {
                    true => done.into_iter().try_for_each(&mut take)?,
                    false => progress.suspend(|| done.into_iter().try_for_each(&mut take))?,
                }
                progress.inc(jobs.len() as u64);
            }
        }
        Ok(())
    }
}

fn progress_bar(levels: u64, is_shown: bool) -> ProgressBar {
    let target = if is_shown && levels > 1 {
        ProgressDrawTarget::stderr()
    } else {
        ProgressDrawTarget::hidden()
    };
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} levels, {eta} left");
    let bar = ProgressBar::with_draw_target(Some(levels), target);
    bar.with_style(style.expect("the template is sound"))
        .with_finish(indicatif::ProgressFinish::AndClear)
}
