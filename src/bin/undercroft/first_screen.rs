//! What the first screen is given by the command: the runs in the data folder, the date, and chance.

use crate::pending_file::{Existing, PendingFile};
use crate::play::watch_tables;
use crate::run_files::{self, FoundRun, RunFiles};
use crate::selection::{self, Defaults, Selection};
use crate::{Failure, files};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;
use undercroft::run::{ReplayCursor, Resumed, RunFile, Strictness, Summary, World};
use undercroft::viewer::{Host, HostError, Play, Playback, SavedRun};

/// The file in which summaries are kept, so that each run is read once. It may be deleted.
const INDEX: &str = ".summaries.json";

/// The user's runs, and the pack that new ones are played in.
pub struct DataFolder {
    selection: Selection,
    strictness: Strictness,
}

/// What was last read from a run file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Entry {
    /// The file's length and time then.
    stamp: (u64, SystemTime),
    /// None if it is no run that this version reads.
    summary: Option<Summary>,
}

impl DataFolder {
    pub fn new(selection: Selection, strictness: Strictness) -> DataFolder {
        DataFolder { selection, strictness }
    }
}

impl Host for DataFolder {
    fn runs(&mut self) -> Vec<SavedRun> {
        let Ok(folder) = run_files::data_folder() else { return Vec::new() };
        let stored = fs::read(folder.join(INDEX)).unwrap_or_default();
        let old: BTreeMap<String, Entry> = serde_json::from_slice(&stored).unwrap_or_default();
        let mut index = BTreeMap::new();
        let mut runs = Vec::new();
        for (path, stamp) in run_files::runs_in(&folder) {
            let Some(name) = path.file_name().and_then(|name| name.to_str()) else { continue };
            let known = old.get(name).filter(|entry| entry.stamp == stamp).cloned();
            let entry = known.unwrap_or_else(|| Entry { stamp, summary: summary_of(&path) });
            if let Some(summary) = entry.summary.clone() {
                runs.push(SavedRun { name: name.into(), date: date_of(stamp.1), summary });
            }
            index.insert(name.to_owned(), entry);
        }
        if index != old {
            // Without it, the runs are only read again.
            write_index(&folder.join(INDEX), &index).ok();
        }
        runs
    }

    fn random_seed(&mut self) -> u64 {
        selection::random_seed()
    }

    fn today(&mut self) -> u64 {
        date_of(SystemTime::now()).replace('-', "").parse().unwrap_or_default()
    }

    /// The tables are read again, since they may have been edited in the last run.
    fn start(&mut self, seed: u64, strictness: Strictness) -> Result<Play, HostError> {
        let strictness =
            if self.strictness == Strictness::Strict { self.strictness } else { strictness };
        let selection = self.selection.with_seed(seed);
        let dungeon = selection.open(Defaults::OneLevel)?.first;
        let reload = watch_tables(&selection, &dungeon);
        let store = Box::new(RunFiles::in_data_folder()?);
        Ok(Play::new(World::from(dungeon).start(1)?, strictness, store).with_reload(reload))
    }

    fn resume(&mut self, name: &str) -> Result<Play, HostError> {
        let found = FoundRun::open(&run_files::data_folder()?.join(name))?;
        let (Resumed { game, recorder }, store) = found.resume(|_| ())?;
        let play = Play::resume(game, recorder, Box::new(store));
        Ok(if self.strictness == Strictness::Strict { play.without_designers_keys() } else { play })
    }

    fn watch(&mut self, name: &str) -> Result<Playback, HostError> {
        let run = read(&run_files::data_folder()?.join(name))?;
        Ok(Playback::new(ReplayCursor::new(run)?))
    }
}

fn read(path: &Path) -> Result<RunFile, Failure> {
    let bytes = fs::read(path).map_err(|cause| files::unreadable(path, cause))?;
    RunFile::read(bytes, &path.display().to_string())
        .map_err(|cause| files::unreadable(path, cause))
}

fn summary_of(path: &Path) -> Option<Summary> {
    read(path).ok()?.into_summary().ok()
}

fn write_index(path: &Path, index: &BTreeMap<String, Entry>) -> io::Result<()> {
    let pending = PendingFile::new(path, Existing::Replace)?;
    pending.file().write_all(&serde_json::to_vec(index)?)?;
    pending.finish().map(drop)
}

/// "2027-01-04", in UTC. It is empty for a time before 1970 or after 9999.
fn date_of(time: SystemTime) -> String {
    use std::fmt::Write;
    let mut text = String::new();
    if time >= SystemTime::UNIX_EPOCH {
        write!(text, "{}", humantime::format_rfc3339_seconds(time)).ok();
    }
    text.truncate("2027-01-04".len());
    text
}
