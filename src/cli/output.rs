//! Where results go: standard output, or a file that is written whole or not at all.

use super::Failure;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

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
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            let mut builder = tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            let mut file = builder
                .tempfile_in(folder.unwrap_or(Path::new(".")))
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
