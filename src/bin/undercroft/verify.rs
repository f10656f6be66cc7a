//! `undercroft verify`.

use crate::Failure;
use crate::console::{self, Reader};
use crate::scorecard::{self, Scorecard};
use crate::selection::{Defaults, Selection};
use crate::sweep::{AnyError, Progress, Sweep};
use clap::Args;
use std::io;
use std::path::PathBuf;
use undercroft::report::plural;
use undercroft::{Built, Content, Dungeon, FailedAttempt, Level, proof};

#[derive(Args)]
#[command(after_help = "Without --seeds and --depth, it proves every depth of seeds 1-100.")]
pub struct Verify {
    /// Levels as JSON or TMX, in place of seeds
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// Also play each walkthrough, move by move, in the game
    #[arg(long)]
    play: bool,
    /// Also list the attempts that the generator threw away, by cause
    #[arg(long, conflicts_with = "files")]
    attempts: bool,
    #[command(flatten)]
    sweep: Sweep,
}

/// The attempts that were thrown away, by cause.
#[derive(Default)]
struct Attempts(Vec<LikeAttempts>);

/// Attempts that were thrown away for one cause, and the first level that had one.
struct LikeAttempts {
    example: FailedAttempt,
    seed: u64,
    depth: u8,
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
        let proved = plural(scorecard.levels - scorecard.faults, "level");
        let played = if self.play { " and played" } else { "" };
        let mut line = format!("{proved} proved{played}, {}", plural(scorecard.faults, "fault"));
        if scorecard.unreadable_files > 0 {
            line += &format!(", {} not read", plural(scorecard.unreadable_files, "file"));
        }
        console::print_verdict(line)?;
        scorecard.verdict()
    }

    fn verify_files(&self) -> Result<Scorecard, Failure> {
        scorecard::of_files(&self.files, |_, level| {
            if self.play {
                play(level)?;
            } else {
                proof::prove(level)?;
            }
            Ok(None)
        })
    }

    fn verify_seeds(&self) -> Result<Scorecard, Failure> {
        let mut levels = self.selection.open(Defaults::Sample)?;
        if self.play {
            levels.options += " --play";
        }
        let build = |dungeon: &Dungeon, depth| {
            let Built { level, failed_attempts } = dungeon.watch(depth, &mut |_, _| ())?;
            if self.play {
                play(&level)?;
            }
            Ok(failed_attempts)
        };
        let mut scorecard = Scorecard::default();
        let mut attempts = Attempts::default();
        self.sweep.by_levels(&levels, Progress::Shown, build, |done| {
            scorecard.levels += 1;
            match done.outcome {
                Ok(failed_attempts) => attempts.add(&failed_attempts, done.seed, done.depth),
                Err(failure) => {
                    scorecard.faults += 1;
                    // With nobody to read of more faults, the verdict is all that is left to give.
                    if console::print_verdict(format!("fault: {failure}"))? == Reader::Gone {
                        return scorecard.verdict();
                    }
                }
            }
            Ok(())
        })?;
        if self.attempts {
            attempts.print(levels.first.content())?;
        }
        Ok(scorecard)
    }
}

fn play(level: &Level) -> Result<(), AnyError> {
    Ok(proof::replay(level, &level.walkthrough()?)?)
}

impl Attempts {
    fn add(&mut self, failed_attempts: &[FailedAttempt], seed: u64, depth: u8) {
        for &example in failed_attempts {
            match self.0.iter_mut().find(|known| known.example.is_like(&example)) {
                Some(known) => known.count += 1,
                None => self.0.push(LikeAttempts { example, seed, depth, count: 1 }),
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
        for LikeAttempts { example, seed, depth, count } in &self.0 {
            let cause = example.describe(content);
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
