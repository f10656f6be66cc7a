//! Judging many levels: counting what fails, and going on to the end in spite of it.

use crate::console::{self, Reader};
use crate::sweep::AnyError;
use crate::{Failure, files, interrupt};
use std::path::{Path, PathBuf};
use undercroft::Level;
use undercroft::report::plural;

/// How many levels were judged, and what failed.
#[derive(Default)]
pub struct Scorecard {
    pub levels: u64,
    pub faults: u64,
    pub unreadable_files: u64,
}

/// Judges each level of some files, and prints each fault. `judge` may give some text to print.
pub fn of_files(
    paths: &[PathBuf],
    judge: impl Fn(&Path, &Level) -> Result<Option<String>, AnyError>,
) -> Result<Scorecard, Failure> {
    let mut scorecard = Scorecard::default();
    for path in paths {
        match scorecard.add_file(path, &judge) {
            Ok(Reader::Present) => {}
            Ok(Reader::Gone) => break,
            Err(failure @ (Failure::Interrupted | Failure::Io(_))) => return Err(failure),
            Err(failure) if paths.len() == 1 => return Err(failure),
            Err(failure) => {
                failure.tell();
                scorecard.unreadable_files += 1;
            }
        }
    }
    Ok(scorecard)
}

impl Scorecard {
    /// Stops early only at a fault that nobody is there to read of, since the verdict is then known.
    fn add_file(
        &mut self,
        path: &Path,
        judge: impl Fn(&Path, &Level) -> Result<Option<String>, AnyError>,
    ) -> Result<Reader, Failure> {
        for level in files::levels(path)? {
            interrupt::check()?;
            let level = level?;
            self.levels += 1;
            match judge(path, &level) {
                Ok(None) => {}
                Ok(Some(text)) => {
                    console::print_verdict(text)?;
                }
                Err(cause) => {
                    self.faults += 1;
                    let (seed, depth) = (level.seed, level.address().text(level.content()));
                    let file = console::path_in_line(path);
                    let line = format!("fault: seed {seed}, depth {depth}, in {file}: {cause}");
                    if console::print_verdict(line)? == Reader::Gone {
                        return Ok(Reader::Gone);
                    }
                }
            }
        }
        Ok(Reader::Present)
    }

    /// Fails if anything did.
    pub fn verdict(&self) -> Result<(), Failure> {
        if self.faults > 0 {
            return Err(Failure::found(format!("{} failed", plural(self.faults, "level"))));
        }
        if self.unreadable_files > 0 {
            let files = plural(self.unreadable_files, "file");
            return Err(Failure::found(format!("{files} could not be read")));
        }
        Ok(())
    }
}
