//! Where results go: standard output, a stream, or a file that is written whole or not at all.

use crate::Failure;
use crate::console::Visible;
use crate::pending_file::{self, Existing, PendingFile};
use std::fs;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

/// Something that fills an output.
pub trait Fill: FnOnce(&mut dyn Write) -> Result<(), Failure> {}

impl<F: FnOnce(&mut dyn Write) -> Result<(), Failure>> Fill for F {}

/// The options that say where a command's result goes.
#[derive(clap::Args)]
pub struct Output {
    /// The file to write, or - for standard output [default: -]
    #[arg(short = 'o', long = "output", value_name = "PATH")]
    path: Option<PathBuf>,
    /// Replace a file that is there already
    #[arg(long)]
    force: bool,
}

/// What a path stands for.
#[derive(PartialEq)]
pub enum Destination {
    StandardOutput,
    /// A device, a pipe, or a file that the shell has opened. It is added to, and never replaced.
    Stream(PathBuf),
    /// A plain file, which need not be there yet. No link is left to follow.
    File(PathBuf),
    Folder(PathBuf),
}

impl Output {
    /// Lets `fill` write the result.
    pub fn write(&self, fill: impl Fill) -> Result<(), Failure> {
        self.destination().write(self.existing(), fill)
    }

    /// The path as it was given.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn destination(&self) -> Destination {
        match self.path() {
            Some(path) if path != Path::new("-") => Destination::of(path),
            _ => Destination::StandardOutput,
        }
    }

    pub fn existing(&self) -> Existing {
        if self.force { Existing::Replace } else { Existing::Keep }
    }

    /// The format that was asked for, or else the one that the file's ending names, or else text.
    pub fn format<F: clap::ValueEnum>(&self, asked: Option<F>) -> Result<F, Failure> {
        if let Some(format) = asked {
            return Ok(format);
        }
        let ending = match self.destination() {
            Destination::Folder(_) => None,
            _ => self.path().and_then(Path::extension),
        };
        let ending = ending.map(|ending| ending.to_string_lossy().to_lowercase());
        let name = match ending.as_deref() {
            None | Some("txt") => "text",
            Some("jsonl") => "json",
            Some(other) => other,
        };
        F::from_str(name, true).map_err(|_| {
            Failure::usage(format!("the ending `.{name}` names no format of this command"))
                .with_mend("change it, or give --format")
        })
    }
}

impl Destination {
    pub fn of(path: &Path) -> Destination {
        /// Past this many, the links are taken to go round in a circle.
        const MOST_LINKS: usize = 40;
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Destination::Folder(path.to_owned());
        }
        // Links are followed one at a time, since `/dev/stdout` leads to a descriptor, and that to
        // whatever file the shell has put behind it.
        let mut target = path.to_owned();
        for _ in 0..MOST_LINKS {
            if is_descriptor(&target) {
                let is_output = target.ends_with("1");
                return if is_output {
                    Destination::StandardOutput
                } else {
                    Destination::Stream(target)
                };
            }
            match fs::read_link(&target) {
                Ok(next) => target = pending_file::folder_of(&target).join(next),
                Err(_) if target.exists() && !target.is_file() => {
                    return Destination::Stream(target);
                }
                Err(_) => return Destination::File(target),
            }
        }
        // Opening it gives the system's own words for that.
        Destination::Stream(path.to_owned())
    }

    /// Lets `fill` write to it.
    pub fn write(&self, existing: Existing, fill: impl Fill) -> Result<(), Failure> {
        match self {
            Destination::StandardOutput => print(fill),
            Destination::Stream(path) => {
                let stream = fs::OpenOptions::new().append(true).open(path);
                write_to_stream(stream.map_err(|error| unwritable(path, error))?, fill)
            }
            Destination::File(path) => NewFile::start(path, existing)?.fill(fill)?.finish(),
            Destination::Folder(path) => Err(not_a_file(path)),
        }
    }
}

/// Whether a path names one of this process's open files, as `/dev/fd/3` does.
fn is_descriptor(path: &Path) -> bool {
    let is_number = |name: &str| name.parse::<u32>().is_ok();
    if !path.file_name().and_then(|name| name.to_str()).is_some_and(is_number) {
        return false;
    }
    let Ok(descriptors) = fs::canonicalize("/dev/fd") else { return false };
    fs::canonicalize(pending_file::folder_of(path)).is_ok_and(|folder| folder == descriptors)
}

/// Lets `fill` write to standard output.
pub fn print(fill: impl Fill) -> Result<(), Failure> {
    write_to_stream(io::stdout().lock(), fill)
}

fn write_to_stream(stream: impl Write + IsTerminal, fill: impl Fill) -> Result<(), Failure> {
    let is_terminal = stream.is_terminal();
    let mut out = buffered(stream);
    if is_terminal {
        fill(&mut Visible(&mut out))?;
    } else {
        fill(&mut out)?;
    }
    Ok(out.flush()?)
}

fn buffered<W: Write>(sink: W) -> BufWriter<W> {
    BufWriter::with_capacity(1 << 16, sink)
}

/// A plain file that is being written. Nothing is changed until it is finished, so files that belong
/// together are all filled first.
pub struct NewFile {
    pending: PendingFile,
    path: PathBuf,
}

impl NewFile {
    /// Fails at once if the file could not be finished.
    pub fn start(path: &Path, existing: Existing) -> Result<NewFile, Failure> {
        let Destination::File(target) = Destination::of(path) else { return Err(not_a_file(path)) };
        if existing == Existing::Keep && target.exists() {
            let cause = format!("`{}` is there already", path.display());
            return Err(Failure::usage(cause).with_mend("--force replaces it"));
        }
        require_folder_of(&target)?;
        let pending =
            PendingFile::new(&target, existing).map_err(|error| unwritable(path, error))?;
        Ok(NewFile { pending, path: path.to_owned() })
    }

    pub fn fill(self, fill: impl Fill) -> Result<NewFile, Failure> {
        let mut out = buffered(self.pending.file());
        let filled = fill(&mut out).and_then(|()| Ok(out.flush()?));
        drop(out);
        match filled {
            Ok(()) => Ok(self),
            Err(Failure::Io(error)) => Err(unwritable(&self.path, error)),
            Err(failure) => Err(failure),
        }
    }

    pub fn finish(self) -> Result<(), Failure> {
        self.pending.finish().map_err(|error| unwritable(&self.path, error))?;
        Ok(())
    }

    /// Finishes files that belong together, with no wait for the disk between one and the next.
    pub fn finish_together(files: [NewFile; 2]) -> Result<(), Failure> {
        for file in &files {
            file.pending.prepare().map_err(|error| unwritable(&file.path, error))?;
        }
        for file in files {
            file.finish()?;
        }
        Ok(())
    }
}

/// Writes some bytes as a plain file.
pub fn write_file(path: &Path, existing: Existing, bytes: &[u8]) -> Result<(), Failure> {
    NewFile::start(path, existing)?.fill(|out| Ok(out.write_all(bytes)?))?.finish()
}

pub fn make_folder(folder: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder).map_err(|error| {
        Failure::found(format!("cannot make the folder `{}`: {error}", folder.display()))
    })
}

/// Fails unless the folder that a new file would go in is there.
pub fn require_folder_of(path: &Path) -> Result<(), Failure> {
    let folder = pending_file::folder_of(path);
    if !folder.is_dir() {
        return Err(unwritable(path, format!("there is no folder `{}`", folder.display())));
    }
    Ok(())
}

pub fn unwritable(path: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure::found(format!("cannot write `{}`: {cause}", path.display()))
}

fn not_a_file(path: &Path) -> Failure {
    let what = match Destination::of(path) {
        Destination::Folder(_) => "a folder",
        _ => "not a plain file",
    };
    Failure::usage(format!("`{}` is {what}", path.display())).with_mend("name a file")
}
