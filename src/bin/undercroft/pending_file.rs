//! A file that gets its name only once it is whole.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::NamedTempFile;

/// The temporary names of the files that are being written.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// What to do about a file that is there already.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Keep,
    Replace,
}

/// A file that is being written under a temporary name. Dropping it leaves nothing behind.
pub struct PendingFile {
    file: NamedTempFile,
    path: PathBuf,
    existing: Existing,
}

impl PendingFile {
    /// Starts a file that is to be named `path`. It takes the mode and owner of the one that it
    /// replaces; a new one follows the umask.
    pub fn new(path: &Path, existing: Existing) -> io::Result<PendingFile> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut unfinished = unfinished();
        // The error names the temporary file, which would mean nothing to the user.
        let file = builder.tempfile_in(folder_of(path)).map_err(|error| error.kind())?;
        unfinished.push(file.path().to_owned());
        if existing == Existing::Replace
            && let Ok(old) = fs::metadata(path)
        {
            inherit(file.as_file(), &old);
        }
        Ok(PendingFile { file, path: path.to_owned(), existing })
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Waits for the disk, if a file is to be replaced. A power cut could otherwise lose both.
    pub fn prepare(&self) -> io::Result<()> {
        if self.existing == Existing::Replace && self.path.exists() {
            self.file().sync_data()?;
        }
        Ok(())
    }

    /// Gives the file its name.
    pub fn finish(self) -> io::Result<File> {
        self.prepare()?;
        let mut unfinished = unfinished();
        unfinished.retain(|path| path != self.file.path());
        let named = match self.existing {
            Existing::Keep => self.file.persist_noclobber(&self.path),
            Existing::Replace => self.file.persist(&self.path),
        };
        named.map_err(|refusal| refusal.error)
    }
}

/// Removes each of them, for a process that is about to end without dropping them. No other can be
/// started or finished while the result is held.
pub fn remove_all() -> impl Sized {
    let unfinished = unfinished();
    for path in unfinished.iter() {
        // One that was dropped is gone already.
        fs::remove_file(path).ok();
    }
    unfinished
}

/// The folder that a file is in.
pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Copies an owner and a mode, as far as this user may and the file system has them.
fn inherit(file: &File, old: &fs::Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        fchown(file, None, Some(old.gid())).ok();
        fchown(file, Some(old.uid()), None).ok();
    }
    file.set_permissions(old.permissions()).ok();
}
