//! Where new run files go.

use crate::run::{Recorder, RunError, Terms, World};
use crate::sim::Game;
use std::path::{Path, PathBuf};

/// A folder, and how the files in it are named.
pub struct Archive {
    folder: PathBuf,
    /// The name that the user chose. Without one, files go by their seeds.
    stem: Option<String>,
}

impl Archive {
    pub const ENDING: &str = "run";

    /// Files named by seed, such as `42-1.run`.
    pub fn in_folder(folder: PathBuf) -> Archive {
        Archive { folder, stem: None }
    }

    /// Files beside one, and named after it.
    pub fn beside(path: &Path) -> Archive {
        let stem = path.file_stem().map(|stem| stem.to_string_lossy().into_owned());
        Archive { folder: path.parent().unwrap_or(Path::new("")).into(), stem }
    }

    /// Starts a file, under the first number that is free.
    pub(super) fn start(&self, game: &Game<World>, terms: Terms) -> Result<Recorder, RunError> {
        std::fs::create_dir_all(&self.folder)?;
        let stem = self.stem.clone().unwrap_or_else(|| game.source().share_code().seed.to_string());
        let paths = (1..).map(|nth| self.folder.join(format!("{stem}-{nth}.{}", Archive::ENDING)));
        let mut tries = paths
            .filter(|path| path.symlink_metadata().is_err())
            .map(|path| Recorder::create(&path, game, terms));
        // Another game may take a name first.
        tries
            .find(|outcome| !outcome.as_ref().is_err_and(RunError::is_name_taken))
            .expect("there is no last number")
    }
}
