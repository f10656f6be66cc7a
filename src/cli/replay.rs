//! `undercroft replay`.

use super::play::{Presenter, runs_folder};
use super::selection::{Selection, Unsaid, without_ranges};
use super::sweep::{Sweep, progress_bar};
use super::{Failure, files, inert};
use crate::ShareCode;
use crate::report::plural;
use crate::run::{Reel, RunFile, Verdict};
use crate::sim::Ending;
use crate::viewer::{Archive, Playback};
use clap::Args;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(
    mut_args = without_ranges,
    after_help = "With no file, it takes the latest run in your data folder; with --seed, the latest of that seed.\n\
With --verify and --seed, it ranks the files, and rejects any that is marked or is of another seed or content."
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

impl Replay {
    pub fn run(&self) -> Result<(), Failure> {
        let files = if self.files.is_empty() {
            vec![latest(self.selection.code())?]
        } else {
            self.files.clone()
        };
        if let Some(file) =
            self.files.first().filter(|_| !self.verify || self.selection.code().is_none())
        {
            self.selection.yield_to(file)?;
        }
        match &files[..] {
            _ if self.verify => self.judge(&files),
            [file] => {
                files::open(file)?;
                let reel = RunFile::read(file)
                    .and_then(Reel::new)
                    .map_err(|why| files::unreadable(file, why))?;
                self.presenter.show(|| Ok(Playback::new(reel)))
            }
            _ => Err(Failure::Usage("one run is watched at a time; --verify takes several".into())),
        }
    }

    fn judge(&self, files: &[PathBuf]) -> Result<(), Failure> {
        // A bare seed is that seed of the content which the other options name.
        let contest = match self.selection.code().filter(|_| !self.files.is_empty()) {
            Some(ShareCode { tail: None, .. }) => {
                Some(self.selection.open(Unsaid::OneLevel)?.first.share_code())
            }
            code => code,
        };
        let (mut sound, mut rejected) = (Vec::new(), Vec::new());
        let progress = progress_bar(files.len() as u64, "runs");
        let work =
            |nth: u128| (files[nth as usize].display(), judge_one(&files[nth as usize], contest));
        self.sweep.in_order(files.len() as u128, work, |(file, verdict)| {
            progress.inc(1);
            match verdict {
                Ok(verdict) => sound.push((file, verdict)),
                Err(why) => rejected.push(format!("{file}: rejected: {why}")),
            }
            Ok(ControlFlow::Continue(()))
        })?;
        progress.finish_and_clear();
        if contest.is_some() {
            sound.sort_by_key(|(_, verdict)| (std::cmp::Reverse(verdict.score), verdict.turns));
        }
        let sound = sound.iter().zip(1..).map(|((file, verdict), rank)| {
            let rank = contest.map(|_| format!("{rank}. ")).unwrap_or_default();
            format!("{rank}{file}: {}", summary(verdict))
        });
        sound
            .chain(rejected.iter().cloned())
            .try_for_each(|line| writeln!(std::io::stdout(), "{}", inert(&line)))?;
        if rejected.is_empty() {
            Ok(())
        } else {
            Err(Failure::Found(format!("{} rejected", plural(rejected.len() as u64, "run"))))
        }
    }
}

fn judge_one(file: &Path, contest: Option<ShareCode>) -> Result<Verdict, String> {
    let run = RunFile::read(file).map_err(|why| why.to_string())?;
    // Worked out from the rows in the file, and not from what it says of them.
    let own = run.world.share_code();
    match contest {
        Some(code) if code.seed != own.seed => return Err(format!("it is of seed {}", own.seed)),
        Some(code) if code != own || code != run.code => {
            return Err(format!(
                "it was played on other content, options or version, as {}",
                run.code
            ));
        }
        _ => {}
    }
    match run.verify().map_err(|why| why.to_string())? {
        Verdict { differs_at: Some(turn), .. } => {
            Err(format!("turn {turn} is the first that differs"))
        }
        Verdict { is_marked: true, .. } if contest.is_some() => Err("it is marked".into()),
        verdict => Ok(verdict),
    }
}

fn summary(verdict: &Verdict) -> String {
    let ending = match &verdict.ending {
        Some(Ending::Died(cause)) => format!("died ({cause})"),
        Some(Ending::Won) => "won".into(),
        Some(Ending::Left) => "left the level".into(),
        None => "not finished".into(),
    };
    let mark = if verdict.is_marked { ", marked" } else { "" };
    format!(
        "verified{mark}; score {}, {ending}, depth {}, {}",
        verdict.score,
        verdict.deepest,
        plural(verdict.turns.into(), "turn")
    )
}

/// The run in the data folder that was last written, of any seed or of one.
fn latest(code: Option<ShareCode>) -> Result<PathBuf, Failure> {
    let (folder, start) =
        (runs_folder()?, code.map(|code| format!("{}-", code.seed)).unwrap_or_default());
    let entries = std::fs::read_dir(&folder).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| {
        entry.file_name().to_string_lossy().starts_with(&start)
            && entry.path().extension().is_some_and(|ending| ending == Archive::ENDING)
    });
    let mut runs: Vec<_> = entries
        .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
        .collect();
    runs.sort();
    let is_meant = |path: &PathBuf| {
        code.is_none_or(|code| {
            code.tail.is_none() || RunFile::read(path).is_ok_and(|run| run.code == code)
        })
    };
    let of = code.map(|code| format!(" of seed {code}")).unwrap_or_default();
    runs.into_iter()
        .rev()
        .map(|(_, path)| path)
        .find(is_meant)
        .ok_or_else(|| Failure::Found(format!("there is no run{of} in `{}`", folder.display())))
}
