//! Watching the files that a world came from.
//!
//! The files are looked at by their paths, many times a second. So it makes no difference how one is
//! saved, or whether it is reached through links, or whether its folder was there a moment ago.

use crate::Failure;
use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};
use undercroft::run::World;
use undercroft::viewer::{Reload, ReloadError};
use walkdir::{DirEntry, WalkDir};

// An editor may save in several steps. These are how long the files must stay as they are before
// they are loaded: as a rule; if one has lost much of its length; and if one is empty or gone.
const SETTLING: Duration = Duration::from_millis(70);
const SETTLING_IF_SHRUNK: Duration = Duration::from_millis(500);
const SETTLING_IF_GONE: Duration = Duration::from_millis(1500);

/// Calls `load` whenever one of some files, or a TOML file in one of some folders, is saved.
pub fn watch(roots: Vec<PathBuf>, load: impl Fn() -> Result<World, Failure> + 'static) -> Reload {
    /// Looking takes no more than one part in this many of the time, however many files there are.
    const SHARE: u32 = 50;
    let mut watcher = Watcher::new(roots, Instant::now());
    let mut next_look = Instant::now();
    Box::new(move || {
        let now = Instant::now();
        if now < next_look {
            return None;
        }
        let has_settled = watcher.has_settled(now);
        next_look = now + now.elapsed() * SHARE;
        if !has_settled {
            return None;
        }
        let world = load();
        // If a file was saved again while it was being read, that save is waited for instead.
        if !watcher.confirm_loaded() {
            return None;
        }
        Some(world.map_err(|failure| match failure {
            Failure::Content(problems) => ReloadError::Content(problems),
            other => ReloadError::Other(other.into()),
        }))
    })
}

/// Tells when some files have been changed, and have then been left alone.
struct Watcher {
    roots: Vec<PathBuf>,
    /// The files as they were when they were last loaded.
    loaded: Listing,
    /// The files as they were last seen, and when they were first seen so.
    seen: Listing,
    seen_since: Instant,
}

type Listing = BTreeMap<PathBuf, Version>;

/// What tells one save of a file from another.
#[derive(Clone, PartialEq)]
struct Version {
    length: u64,
    modified: Option<SystemTime>,
    /// Which file it is, where the system says. Another may be put in its place with the same time.
    inode: u64,
}

impl Watcher {
    fn new(roots: Vec<PathBuf>, now: Instant) -> Watcher {
        let loaded = list(&roots);
        Watcher { roots, seen: loaded.clone(), loaded, seen_since: now }
    }

    /// Looks at the files. Says whether they are due to be loaded.
    fn has_settled(&mut self, now: Instant) -> bool {
        let listing = list(&self.roots);
        if listing != self.seen {
            self.seen = listing;
            self.seen_since = now;
        }
        self.seen != self.loaded && now - self.seen_since >= self.settling()
    }

    /// How long to wait for another step of the save that was last seen.
    fn settling(&self) -> Duration {
        let mut wait = SETTLING;
        for (path, old) in &self.loaded {
            let length = self.seen.get(path).map_or(0, |new| new.length);
            if length == 0 && old.length > 0 {
                return SETTLING_IF_GONE;
            }
            if length < old.length - old.length / 10 {
                wait = SETTLING_IF_SHRUNK;
            }
        }
        wait
    }

    /// Notes that the files have been loaded, unless they have changed again. Says which.
    fn confirm_loaded(&mut self) -> bool {
        let is_unchanged = list(&self.roots) == self.seen;
        if is_unchanged {
            self.loaded = self.seen.clone();
        }
        is_unchanged
    }
}

/// The files that a load would read.
fn list(roots: &[PathBuf]) -> Listing {
    /// A load refuses a folder of half as many.
    const MOST_ENTRIES: usize = 20_000;
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut listing = Listing::new();
    for root in roots {
        let walk = WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_shown);
        for entry in walk.take(MOST_ENTRIES).flatten() {
            let is_read = entry.depth() == 0 || is_toml(entry.path());
            if is_read
                && entry.file_type().is_file()
                && let Ok(metadata) = entry.metadata()
            {
                listing.insert(entry.into_path(), Version::of(&metadata));
            }
        }
    }
    listing
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
}

impl Version {
    fn of(metadata: &Metadata) -> Version {
        #[cfg(unix)]
        let inode = std::os::unix::fs::MetadataExt::ino(metadata);
        #[cfg(not(unix))]
        let inode = 0;
        Version { length: metadata.len(), modified: metadata.modified().ok(), inode }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    /// A folder with a mod in it, watched by a clock that the test moves.
    struct Desk {
        folder: tempfile::TempDir,
        watcher: Watcher,
        now: Instant,
    }

    impl Desk {
        fn new() -> Desk {
            let folder = tempfile::tempdir().unwrap();
            fs::create_dir(folder.path().join("mod")).unwrap();
            fs::write(folder.path().join("mod/a.toml"), "one = 1\ntwo = 2").unwrap();
            let now = Instant::now();
            Desk { watcher: Watcher::new(vec![folder.path().join("mod")], now), folder, now }
        }

        fn path(&self, name: &str) -> PathBuf {
            self.folder.path().join(name)
        }

        fn loads_within(&mut self, milliseconds: u32) -> usize {
            let mut loads = 0;
            for _ in 0..milliseconds / 25 {
                self.now += Duration::from_millis(25);
                if self.watcher.has_settled(self.now) && self.watcher.confirm_loaded() {
                    loads += 1;
                }
            }
            loads
        }
    }

    #[test]
    fn a_file_that_is_written_in_steps_is_loaded_once_it_is_whole() {
        let mut desk = Desk::new();
        for (text, pause) in [("", 1000), ("one = 1\n", 300), ("one = 1\ntwo = 22\n", 50)] {
            fs::write(desk.path("mod/a.toml"), text).unwrap();
            assert_eq!(desk.loads_within(pause), 0, "{text}");
        }
        fs::write(desk.path("mod/a.toml"), "one = 1\ntwo = 22\nthree = 3").unwrap();
        assert_eq!(desk.loads_within(100), 1);
        assert_eq!(desk.loads_within(2000), 0);
    }

    #[test]
    fn a_folder_that_is_deleted_and_made_again_is_still_watched() {
        let mut desk = Desk::new();
        fs::remove_dir_all(desk.path("mod")).unwrap();
        assert_eq!(desk.loads_within(2000), 1);
        fs::create_dir_all(desk.path("mod/deeper")).unwrap();
        for text in ["one = 1", "one = 11"] {
            fs::write(desk.path("mod/deeper/b.TOML"), text).unwrap();
            assert_eq!(desk.loads_within(100), 1);
        }
    }

    #[test]
    #[cfg(unix)]
    fn a_linked_file_is_watched_wherever_its_link_leads() {
        let mut desk = Desk::new();
        for name in ["here", "there"] {
            fs::write(desk.path(name), "one = 1").unwrap();
        }
        for name in ["here", "there"] {
            std::os::unix::fs::symlink(desk.path(name), desk.path("link")).unwrap();
            fs::rename(desk.path("link"), desk.path("mod/b.toml")).unwrap();
            assert_eq!(desk.loads_within(600), 1);
            fs::write(desk.path(name), "one = 11").unwrap();
            assert_eq!(desk.loads_within(100), 1);
        }
    }

    #[test]
    fn an_editors_own_files_are_passed_over() {
        let mut desk = Desk::new();
        for name in ["mod/.a.toml", "mod/a.toml~", "mod/4913"] {
            fs::write(desk.path(name), "x").unwrap();
        }
        assert_eq!(desk.loads_within(2000), 0);
    }
}
