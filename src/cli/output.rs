//! Where results go: standard output, or a file that is written whole or not at all.

use super::Failure;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Lets `write` fill standard output.
pub fn print(write: impl FnOnce(&mut dyn Write) -> Result<(), Failure>) -> Result<(), Failure> {
    write_to(None, false, write)
}

/// Lets `write` fill the file at `path`, or else standard output. A file that is there already is
/// replaced only by `force`.
pub fn write_to(
    path: Option<&Path>,
    force: bool,
    write: impl FnOnce(&mut dyn Write) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let buffered = |sink: &mut dyn Write| {
        let mut out = BufWriter::with_capacity(1 << 16, sink);
        write(&mut out)?;
        Ok(out.flush()?)
    };
    let Some(path) = path else { return buffered(&mut io::stdout().lock()) };
    let failed =
        |error: io::Error| Failure::Found(format!("cannot write `{}`: {error}", path.display()));
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => {
            Err(Failure::Usage(format!("`{}` is a folder; name a file", path.display())))
        }
        // A device or a pipe is written to, not replaced.
        Ok(found) if !found.is_file() => {
            buffered(&mut fs::OpenOptions::new().write(true).open(path).map_err(failed)?)
        }
        _ => {
            refuse_to_replace(path, force)?;
            let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
            let mut builder = tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            let mut file = builder
                .tempfile_in(folder_of(&path)?)
                .map_err(|error| failed(error.kind().into()))?;
            buffered(&mut file)?;
            let kept = if force { file.persist(&path) } else { file.persist_noclobber(&path) };
            kept.map(drop).map_err(|error| failed(error.error))
        }
    }
}

pub fn refuse_to_replace(path: &Path, force: bool) -> Result<(), Failure> {
    if !force && path.exists() {
        return Err(Failure::Usage(format!(
            "`{}` is there already; --force replaces it",
            path.display()
        )));
    }
    Ok(())
}

pub fn make_folder(folder: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder).map_err(|error| {
        Failure::Found(format!("cannot make the folder `{}`: {error}", folder.display()))
    })
}

/// The format that was asked for, or else the one that the file's ending names, or else text.
pub fn format<F: clap::ValueEnum>(asked: Option<F>, path: Option<&Path>) -> Result<F, Failure> {
    let ending =
        path.filter(|path| !names_folder(path)).and_then(Path::extension).unwrap_or("txt".as_ref());
    let name = match &*ending.to_string_lossy().to_lowercase() {
        "txt" => "text".to_owned(),
        "jsonl" => "json".to_owned(),
        other => other.to_owned(),
    };
    asked.or_else(|| F::from_str(&name, true).ok()).ok_or_else(|| {
        Failure::Usage(format!(
            "the ending `.{name}` names no format of this command; change it, or give --format"
        ))
    })
}

pub fn names_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

/// The folder that a new file goes in, if that is there.
pub fn folder_of(path: &Path) -> Result<&Path, Failure> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    folder.is_dir().then_some(folder).ok_or_else(|| {
        Failure::Found(format!(
            "cannot write `{}`: there is no folder `{}`",
            path.display(),
            folder.display()
        ))
    })
}

/// Where a command's one result goes.
#[derive(clap::Args)]
pub struct Output {
    /// The file to write [default: standard output]
    #[arg(short = 'o', long = "output", value_name = "PATH")]
    pub path: Option<std::path::PathBuf>,
    /// Replace a file that is there already
    #[arg(long)]
    force: bool,
}

impl Output {
    pub fn write(
        &self,
        write: impl FnOnce(&mut dyn Write) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        write_to(self.path.as_deref(), self.force, write)
    }
}

/// The error of the stream beneath, so that a closed pipe is still known for one.
pub fn csv_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
