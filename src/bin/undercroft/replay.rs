//! `undercroft replay`.

use crate::console::{self, progress_bar};
use crate::presenter::Presenter;
use crate::selection::{Defaults, Selection, without_ranges};
use crate::sweep::Sweep;
use crate::{Failure, files, run_files};
use clap::Args;
use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::{fs, io};
use undercroft::report::plural;
use undercroft::run::{ReplayCursor, RunError, RunFile, Strictness, Verdict};
use undercroft::sim::Ending;
use undercroft::viewer::Playback;
use undercroft::{DUNGEON_VERSION, ShareCode};

#[derive(Args)]
#[command(
    mut_args = without_ranges,
    mut_arg("depths", |option| option.hide(true)),
    after_help = "With no file, it takes the latest run in your data folder; with --seed, the latest of that seed.\n\
With --verify and --seed, it ranks the runs, and rejects any that is marked, is not strict, or is of another seed or content."
)]
pub struct Replay {
    /// Run files; several only with --verify
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Run the commands again, with no screen, and name the first turn that differs
    #[arg(long)]
    verify: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    presenter: Presenter,
    #[command(flatten)]
    sweep: Sweep,
}

/// A run that came out as its file says.
struct Verified {
    verdict: Verdict,
    strictness: Strictness,
}

/// Why a run does not count.
#[derive(Debug, thiserror::Error)]
enum Rejection {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error(transparent)]
    Unusable(#[from] RunError),
    #[error("it is of seed {0}")]
    OtherSeed(u64),
    #[error("it was played on other content, options or version, as {0}")]
    OtherContent(ShareCode),
    #[error("it was played under dungeon_version {0}, and only that version can verify it")]
    OtherVersion(u32),
    #[error("turn {0} is the first that differs")]
    Differs(u32),
    #[error("it is marked")]
    Marked,
    #[error("it was not begun with --strict")]
    NotStrict,
}

impl Replay {
    pub fn run(&self) -> Result<(), Failure> {
        let code = self.code()?;
        let files = if self.files.is_empty() { vec![latest(code)?] } else { self.files.clone() };
        if self.verify {
            return self.judge_all(&files, code);
        }
        let [file] = &files[..] else {
            let failure = Failure::usage("one run is watched at a time");
            return Err(failure.with_mend("--verify takes several"));
        };
        self.watch(file)
    }

    /// The share code that the runs must have. With no tail, it is that seed of any content.
    fn code(&self) -> Result<Option<ShareCode>, Failure> {
        let selection = &self.selection;
        let code = selection.single_code()?;
        if let Some(file) = self.files.first()
            && (!self.verify || code.is_none())
        {
            selection.refuse_beside(file)?;
        }
        if selection.has_depth() {
            let failure = Failure::usage("a run is not chosen or judged by its depth");
            return Err(failure.with_mend("leave out --depth"));
        }
        let Some(code) = code else {
            if selection.names_content() {
                let failure = Failure::usage("content alone chooses no run");
                return Err(failure.with_mend("give --seed as well"));
            }
            return Ok(None);
        };
        // A judge who has a whole share code need not have its pack.
        if selection.names_content() || (self.verify && code.tail.is_none()) {
            return Ok(Some(selection.open(Defaults::OneLevel)?.first.share_code()));
        }
        Ok(Some(code))
    }

    fn watch(&self, file: &Path) -> Result<(), Failure> {
        // A file that is not there is a wrong call.
        files::open(file)?;
        let run = read(file).map_err(|cause| files::unreadable(file, cause))?;
        let cursor = ReplayCursor::new(run).map_err(|cause| files::unreadable(file, cause))?;
        if cursor.run.damage.is_some() {
            console::tell(format!(
                "The end of `{}` is damaged, so the run is shown as far as turn {}.",
                file.display(),
                cursor.last_turn()
            ));
        }
        self.presenter.show(|| Ok(Playback::new(cursor)))
    }

    /// Prints a line for each run. With the code of a competition, they are ranked.
    fn judge_all(&self, files: &[PathBuf], competition: Option<ShareCode>) -> Result<(), Failure> {
        let mut accepted = Vec::new();
        let mut rejected = Vec::new();
        let progress = progress_bar(files.len() as u64, "runs");
        let work = |nth: u128| {
            let file = &files[nth as usize];
            (console::path_in_line(file), judge(file, competition))
        };
        self.sweep.in_order(files.len() as u128, work, |(file, outcome)| {
            progress.inc(1);
            match outcome {
                Ok(run) => accepted.push((file, run)),
                Err(rejection) => rejected.push((file, rejection)),
            }
            Ok(ControlFlow::Continue(()))
        })?;
        progress.finish_and_clear();

        if competition.is_some() {
            accepted.sort_by_key(|(_, run)| (Reverse(run.verdict.score), run.verdict.turns));
        }
        for ((file, run), rank) in accepted.iter().zip(1..) {
            let rank = if competition.is_some() { format!("{rank}. ") } else { String::new() };
            console::print_verdict(format!("{rank}{file}: {}", run.summary()))?;
        }
        for (file, rejection) in &rejected {
            console::print_verdict(format!("{file}: rejected: {rejection}"))?;
        }
        if !rejected.is_empty() {
            let runs = plural(rejected.len() as u64, "run");
            return Err(Failure::found(format!("{runs} rejected")));
        }
        Ok(())
    }
}

fn read(file: &Path) -> Result<RunFile, Rejection> {
    Ok(RunFile::read(fs::read(file)?, &file.display().to_string())?)
}

fn judge(file: &Path, competition: Option<ShareCode>) -> Result<Verified, Rejection> {
    let run = read(file)?;
    if let Some(code) = competition {
        // Worked out from the rows in the file, and not from what it says of them.
        let own = run.world.share_code();
        if own.seed != code.seed {
            return Err(Rejection::OtherSeed(own.seed));
        }
        if own != code || run.code != code {
            return Err(Rejection::OtherContent(run.code));
        }
    }
    let verdict = run.verify()?;
    if let Some(turn) = verdict.differs_at {
        if run.dungeon_version != DUNGEON_VERSION {
            return Err(Rejection::OtherVersion(run.dungeon_version));
        }
        return Err(Rejection::Differs(turn));
    }
    if competition.is_some() && verdict.is_marked {
        return Err(Rejection::Marked);
    }
    if competition.is_some() && run.strictness != Strictness::Strict {
        return Err(Rejection::NotStrict);
    }
    Ok(Verified { verdict, strictness: run.strictness })
}

impl Verified {
    fn summary(&self) -> String {
        let Verdict { score, deepest, .. } = self.verdict;
        let mark = if self.verdict.is_marked { ", marked" } else { "" };
        let ending = match &self.verdict.ending {
            Some(Ending::Died(cause)) => format!("died ({cause})"),
            Some(Ending::Won) => "won".into(),
            Some(Ending::Left) => "left the level".into(),
            None => "not finished".into(),
        };
        let turns = plural(self.verdict.turns.into(), "turn");
        let strictness = match self.strictness {
            Strictness::Strict => "strict",
            Strictness::Relaxed => "not strict",
        };
        format!("verified{mark}; score {score}, {ending}, depth {deepest}, {turns}; {strictness}")
    }
}

/// The run in the data folder that was last written: of any seed, or of one code.
fn latest(code: Option<ShareCode>) -> Result<PathBuf, Failure> {
    let folder = run_files::data_folder()?;
    let prefix = code.map(|code| format!("{}-", code.seed)).unwrap_or_default();
    let mut runs = run_files::runs_in(&folder);
    runs.retain(|(path, _)| {
        path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&prefix))
    });
    // One that cannot be read may be the one that is meant, so no older run is taken in its place.
    let is_meant = |path: &PathBuf| match code {
        Some(code @ ShareCode { tail: Some(_), .. }) => {
            !read(path).is_ok_and(|run| run.code != code)
        }
        _ => true,
    };
    runs.into_iter().map(|(path, _)| path).find(is_meant).ok_or_else(|| {
        let of_code = code.map(|code| format!(" of seed {code}")).unwrap_or_default();
        Failure::found(format!("there is no run{of_code} in `{}`", folder.display()))
    })
}
