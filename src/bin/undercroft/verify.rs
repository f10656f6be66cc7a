//! `undercroft verify`.

use crate::console::{self, Reader};
use crate::scorecard::{self, Scorecard};
use crate::selection::{Defaults, Levels, Selection};
use crate::sweep::{AnyError, Progress, Sweep, caught};
use crate::{Failure, run_files};
use clap::Args;
use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};
use undercroft::content::{Addresses, AnyId};
use undercroft::report::plural;
use undercroft::sabotage::{self, Finding};
use undercroft::{
    Address, Built, Content, Dungeon, FailedAttempt, Level, ShareCode, journey, proof,
};

/// One command writes no more run files than this.
const MOST_RUN_FILES: u32 = 10;

#[derive(Args)]
#[command(
    after_help = "Without --seeds and --depth, it proves every depth of the trunk of seeds 1-100. With --depth all it proves the branches too, and --play and --sabotage also take each run as a whole."
)]
pub struct Verify {
    /// Levels as JSON or TMX, in place of seeds
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// Also play each walkthrough, move by move, in the game
    #[arg(long)]
    play: bool,
    /// Also have a player try to spoil each level in the game, and then finish it
    #[arg(long)]
    sabotage: bool,
    /// With --depth all, play and sabotage only whole runs, and not each level apart
    #[arg(long, conflicts_with = "files")]
    runs_only: bool,
    /// Also turn this item on the machines of each level
    #[arg(long, value_name = "NAME", requires = "sabotage", conflicts_with = "files")]
    item: Option<String>,
    /// The folder for the run files that show spoiled levels [default: the current one]
    #[arg(long, value_name = "DIR", requires = "sabotage")]
    save: Option<PathBuf>,
    /// Also list the attempts that the generator threw away, by cause
    #[arg(long, conflicts_with = "files")]
    attempts: bool,
    #[command(flatten)]
    sweep: Sweep,
}

/// A level that was spoiled.
#[derive(Debug, thiserror::Error)]
#[error("{finding}")]
struct Spoiled {
    level: Level,
    finding: Box<Finding>,
}

/// Writes the run files that show spoiled levels.
struct Evidence<'a> {
    folder: &'a Path,
    files: Cell<u32>,
}

/// The attempts that were thrown away, by cause.
#[derive(Default)]
struct Attempts(Vec<LikeAttempts>);

/// Attempts that were thrown away for one cause, and the first level that had one.
struct LikeAttempts {
    example: FailedAttempt,
    seed: u64,
    address: Address,
    count: u64,
}

impl Verify {
    pub fn run(&self) -> Result<(), Failure> {
        let scorecard = match self.files.first() {
            Some(file) => {
                self.selection.refuse_beside(file)?;
                self.verify_files()?
            }
            None => self.verify_seeds()?,
        };
        let proved = plural(scorecard.levels.saturating_sub(scorecard.faults), "level");
        let tests = match (self.play && !self.runs_only, self.sabotage && !self.runs_only) {
            (false, false) => "proved",
            (true, false) => "proved and played",
            (false, true) => "proved and sabotaged",
            (true, true) => "proved, played and sabotaged",
        };
        let mut line = format!("{proved} {tests}, {}", plural(scorecard.faults, "fault"));
        if scorecard.unreadable_files > 0 {
            line += &format!(", {} not read", plural(scorecard.unreadable_files, "file"));
        }
        console::print_verdict(line)?;
        scorecard.verdict()
    }

    fn verify_files(&self) -> Result<Scorecard, Failure> {
        let evidence = self.evidence();
        scorecard::of_files(&self.files, |path, level| {
            let proved =
                if self.play { play(level) } else { proof::prove(level).map_err(AnyError::from) };
            // A level that the proof refuses is tried too, for a run that shows what is wrong.
            if self.sabotage
                && let Err(cause) = caught(|| spoil(level, &[]))
            {
                let verdict = proved.err().map_or(String::new(), |fault| format!("{fault}; and "));
                let again = format!("undercroft verify {} --sabotage", console::quoted(path));
                let run_file = evidence.save(&cause);
                return Err(
                    format!("{verdict}{cause}\n  to see it again: {again}{run_file}").into()
                );
            }
            proved.map(|()| None)
        })
    }

    fn evidence(&self) -> Evidence<'_> {
        Evidence { folder: self.save.as_deref().unwrap_or(Path::new("")), files: Cell::new(0) }
    }

    fn verify_seeds(&self) -> Result<Scorecard, Failure> {
        let mut levels = self.selection.open(Defaults::Sample)?;
        if self.play {
            levels.options += " --play";
        }
        if self.sabotage {
            levels.options += " --sabotage";
        }
        let mut favourites = Vec::from_iter(levels.first.options().machine.map(AnyId::from));
        if let Some(name) = &self.item {
            favourites
                .push(levels.first.content().items.find(name).map_err(Failure::usage)?.into());
            levels.options += &format!(" --item {name}");
        }
        if self.runs_only && levels.depths != Addresses::All {
            return Err(
                Failure::usage("--runs-only is about whole runs").with_mend("add --depth all")
            );
        }
        let evidence = self.evidence();
        let build = |dungeon: &Dungeon, address| {
            let Built { level, failed_attempts } = dungeon.watch_at(address, &mut |_, _| ())?;
            if self.play && !self.runs_only {
                play(&level)?;
            }
            if self.sabotage && !self.runs_only {
                spoil(&level, &favourites)?;
                // Once for each run.
                if levels.of_run(dungeon).next_back() == Some(address) {
                    sabotage::find_goal(dungeon)?;
                }
            }
            Ok(failed_attempts)
        };
        let mut scorecard = Scorecard::default();
        let mut attempts = Attempts::default();
        self.sweep.by_levels(&levels, Progress::Shown, build, |done| {
            scorecard.levels += 1;
            match done.outcome {
                Ok(failed_attempts) => attempts.add(&failed_attempts, done.seed, done.address),
                Err(failure) => {
                    scorecard.faults += 1;
                    let line = format!("fault: {failure}{}", evidence.save(&failure.cause));
                    // With nobody to read of more faults, the verdict is all that is left to give.
                    if console::print_verdict(line)? == Reader::Gone {
                        return scorecard.verdict();
                    }
                }
            }
            Ok(())
        })?;
        if self.attempts {
            attempts.print(levels.first.content())?;
        }
        if levels.depths == Addresses::All && (self.play || self.sabotage) {
            self.verify_runs(levels.once_a_run(), &mut scorecard)?;
        }
        Ok(scorecard)
    }

    /// Plays each run as a whole. A fault counts as one of its first level.
    fn verify_runs(&self, levels: Levels, scorecard: &mut Scorecard) -> Result<(), Failure> {
        let try_run = |dungeon: &Dungeon, _| {
            if self.play {
                journey::replay(dungeon, &journey::walkthrough(dungeon)?)?;
            }
            if self.sabotage {
                journey::sabotage(dungeon)?;
            }
            Ok(())
        };
        let mut won = 0;
        self.sweep.by_levels(&levels, Progress::Shown, try_run, |done| {
            let Err(failure) = done.outcome else {
                won += 1;
                return Ok(());
            };
            scorecard.faults += 1;
            let code = ShareCode { seed: done.seed, ..levels.first.share_code() };
            let again = format!(
                "undercroft verify --seed {code} --depth all --runs-only{}",
                levels.options
            );
            let line =
                format!("fault: seed {}: {}\n  to see it again: {again}", done.seed, failure.cause);
            if console::print_verdict(line)? == Reader::Gone { scorecard.verdict() } else { Ok(()) }
        })?;
        console::print_verdict(format!("{} won", plural(won, "whole run")))?;
        Ok(())
    }
}

fn play(level: &Level) -> Result<(), AnyError> {
    Ok(proof::replay(level, &level.walkthrough()?)?)
}

/// The usual spites, and then more for each of some rows.
fn spoil(level: &Level, favourites: &[AnyId]) -> Result<(), AnyError> {
    let for_favourites =
        |()| favourites.iter().try_for_each(|&row| sabotage::sabotage_row(level, row));
    let outcome = sabotage::sabotage(level).and_then(for_favourites);
    outcome.map_err(|finding| Spoiled { level: level.clone(), finding }.into())
}

impl Evidence<'_> {
    /// Writes a run file, if a fault is that of a spoiled level. Gives the line to add to the fault.
    fn save(&self, fault: &AnyError) -> String {
        let Some(Spoiled { level, finding }) = fault.downcast_ref() else { return String::new() };
        if self.files.get() >= MOST_RUN_FILES {
            return String::new();
        }
        self.files.set(self.files.get() + 1);
        let stem = format!(
            "sabotage-{}-{}",
            level.seed,
            level.address().text(level.content()).replace(':', "-")
        );
        match run_files::save_new(self.folder, &stem, &finding.run_file(level)) {
            Ok(path) => format!("\n  to watch it: undercroft replay {}", console::quoted(&path)),
            Err(error) => format!("\n  its run file could not be written: {error}"),
        }
    }
}

impl Attempts {
    fn add(&mut self, failed_attempts: &[FailedAttempt], seed: u64, address: Address) {
        for &example in failed_attempts {
            match self.0.iter_mut().find(|known| known.example.is_like(&example)) {
                Some(known) => known.count += 1,
                None => self.0.push(LikeAttempts { example, seed, address, count: 1 }),
            }
        }
    }

    fn print(&self, content: &Content) -> io::Result<()> {
        if self.0.is_empty() {
            console::print_verdict("No attempt was thrown away.")?;
            return Ok(());
        }
        console::print_verdict(
            "Attempts that were thrown away and built again, which are not faults:",
        )?;
        let mut rejected = 0;
        for LikeAttempts { example, seed, address, count } in &self.0 {
            let cause = example.describe(content);
            let depth = address.text(content);
            console::print_verdict(format!(
                "  {count}, as at seed {seed}, depth {depth}: {cause}"
            ))?;
            if matches!(example, FailedAttempt::Proof(_)) {
                rejected += count;
            }
        }
        console::print_verdict(format!("Of those, the proof rejected {rejected}."))?;
        Ok(())
    }
}
