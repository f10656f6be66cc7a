//! Watching the files that a world came from.

use super::Failure;
use crate::run::World;
use crate::viewer::Reload;
use notify::{EventKind, RecursiveMode, Watcher};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

/// An editor may save in several steps, and this is how long the next is waited for.
const SETTLING: Duration = Duration::from_millis(8);

/// Calls `load` whenever one of some files, or a TOML file in one of some folders, is saved.
pub fn watch<'a>(
    paths: impl Iterator<Item = &'a Path>,
    load: impl Fn() -> Result<World, Failure> + 'static,
) -> notify::Result<Reload> {
    let roots: Vec<PathBuf> = paths.map(Path::canonicalize).collect::<Result<_, _>>()?;
    let ((sender, saves), watched) = (mpsc::channel(), roots.clone());
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let is_table =
            |path: &Path| path.extension().is_none_or(|ending| ending.eq_ignore_ascii_case("toml"));
        let matters = |path: &PathBuf| {
            watched.iter().any(|root| path == root || path.starts_with(root) && is_table(path))
        };
        if event.is_ok_and(|event| {
            !matches!(event.kind, EventKind::Access(_)) && event.paths.iter().any(matters)
        }) {
            let _ = sender.send(());
        }
    })?;
    for root in &roots {
        // Saving by renaming replaces a file, so it is its folder that is watched.
        match root.parent().filter(|_| !root.is_dir()) {
            Some(folder) if roots.iter().any(|other| folder.starts_with(other)) => {}
            Some(folder) => watcher.watch(folder, RecursiveMode::NonRecursive)?,
            None => watcher.watch(root, RecursiveMode::Recursive)?,
        }
    }
    Ok(Box::new(move || {
        // It watches only for as long as it lives.
        let _ = &watcher;
        saves.try_recv().ok()?;
        while saves.recv_timeout(SETTLING).is_ok() {}
        Some(load().map_err(|failure| match failure {
            Failure::Content(problems) => problems.to_string(),
            other => format!("error: {other}"),
        }))
    }))
}
