//! Finding and reading the TOML files of a pack or a mod on disk.

use super::InputError;
use super::input::{decode_utf8, refuse_utf16};
use super::problem::Problem;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

const MOST_BYTES: usize = 16 << 20;
const MOST_ENTRIES: usize = 10_000;
/// The file that makes a folder a pack.
const PACK_FILE: &str = "pack.toml";

/// What a walk has found.
#[derive(Default)]
pub(super) struct Found {
    /// The path and the text of each TOML file.
    pub files: Vec<(String, String)>,
    /// Files that were meant to be read, and are not: see [`is_misnamed`].
    pub misnamed: Vec<PathBuf>,
    bytes: usize,
}

/// Reads one file, or every `.toml` file in and under a folder.
pub(super) fn read_tables(root: &Path) -> Result<Found, InputError> {
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let walk = walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path()));
    let mut found = Found::default();
    // The first entry is the root itself.
    for (nth, entry) in walk.enumerate() {
        if nth > MOST_ENTRIES {
            let cause = format!("it holds over {MOST_ENTRIES} files");
            let error = InputError::new(cause, "give the tables a folder of their own");
            return Err(unreadable(root, error));
        }
        match entry {
            Ok(entry) => found.add(&entry)?,
            Err(error) if is_idle_link(&error) => {}
            Err(error) => return Err(explain(error, root)),
        }
    }
    if !found.files.is_empty() {
        return Ok(found);
    }
    Err(match found.misnamed.first() {
        Some(path) => misnamed(path),
        None => unreadable(root, InputError::new("it holds no `.toml` file", "save one there")),
    })
}

impl Found {
    fn add(&mut self, entry: &DirEntry) -> Result<(), InputError> {
        let path = entry.path();
        let is_named_itself = entry.depth() == 0 && !entry.file_type().is_dir();
        if is_named_itself || has_ending(path, "toml") && entry.file_type().is_file() {
            let text = read_text(path, MOST_BYTES - self.bytes);
            let text = text.map_err(|error| unreadable(path, error))?;
            self.bytes += text.len();
            self.files.push((path.display().to_string(), text));
        } else if is_misnamed(path) {
            self.misnamed.push(path.into());
        }
        Ok(())
    }
}

/// Whether a folder has a `pack.toml`, in any letter case.
pub(super) fn is_pack(folder: &Path) -> bool {
    let is_pack_file =
        |path: &PathBuf| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(PACK_FILE));
    folder.join(PACK_FILE).is_file() || entries(folder).filter(is_pack_file).any(|it| it.is_file())
}

/// Why something on disk is no pack.
pub(super) fn not_a_pack(path: &Path) -> InputError {
    let is_meant = |path: &PathBuf| {
        is_misnamed(path) && path.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(PACK_FILE))
    };
    match entries(path).find(is_meant) {
        Some(path) => misnamed(&path),
        None => InputError::new(
            format!("`{}` is not a pack", path.display()),
            format!("a pack is a folder with a `{PACK_FILE}` in it"),
        ),
    }
}

pub(super) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

pub(super) fn warn_of_misnamed(path: &Path) -> Problem {
    let error = misnamed(path);
    Problem::new(error.cause(), error.mend()).into_warning()
}

/// Some editors add `.txt` to a name such as `lakes.toml`, and Windows then hides that ending.
fn is_misnamed(path: &Path) -> bool {
    has_ending(path, "txt") && has_ending(&path.with_extension(""), "toml")
}

fn misnamed(path: &Path) -> InputError {
    let cause = format!("`{}` is not read, since its name ends in `.txt`", path.display());
    InputError::new(cause, format!("rename it to `{}`", path.with_extension("").display()))
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn is_dangling_link(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}

/// Whether a walk has only met a link to nowhere that would not be read anyway, such as an
/// editor's lock file.
fn is_idle_link(error: &walkdir::Error) -> bool {
    let is_idle =
        |path: &Path| is_hidden(path) || is_dangling_link(path) && !has_ending(path, "toml");
    error.depth() > 0 && error.path().is_some_and(is_idle)
}

fn explain(error: walkdir::Error, root: &Path) -> InputError {
    let path = error.path().unwrap_or(root).to_owned();
    let as_text_file = path.with_added_extension("txt");
    if is_misnamed(&as_text_file) && as_text_file.is_file() {
        return misnamed(&as_text_file);
    }
    let error = match error.into_io_error() {
        _ if is_dangling_link(&path) => {
            InputError::new("it is a link to nowhere", "mend the link, or delete it")
        }
        Some(error) => io_error(error),
        None => InputError::new("it is a link to a folder that holds it", "delete the link"),
    };
    unreadable(&path, error)
}

fn io_error(error: io::Error) -> InputError {
    InputError::new(error.to_string(), "check its name, and that you may read it")
}

pub(super) fn unreadable(path: &Path, error: InputError) -> InputError {
    error.within(format_args!("cannot read `{}`", path.display()))
}

/// The text of a file that a row names.
pub(crate) fn read_named_file(path: &Path) -> Result<String, InputError> {
    if path.exists() && !path.is_file() {
        return Err(unreadable(path, InputError::new("it is no plain file", "name one")));
    }
    read_text(path, MOST_BYTES).map_err(|error| unreadable(path, error))
}

/// The text of a file, if it takes no more bytes than there is `room` for.
fn read_text(path: &Path, room: usize) -> Result<String, InputError> {
    let file = fs::File::open(path).map_err(io_error)?;
    let length = file.metadata().map_err(io_error)?.len();
    let mut bytes = Vec::with_capacity(length.min(room as u64) as usize + 1);
    file.take(room as u64 + 1).read_to_end(&mut bytes).map_err(io_error)?;
    if bytes.len() > room {
        let cause = format!("a pack or mod may hold {} MB of TOML at most", MOST_BYTES >> 20);
        return Err(InputError::new(cause, "move some of its rows into another mod"));
    }
    decode(bytes)
}

pub(super) fn decode(bytes: Vec<u8>) -> Result<String, InputError> {
    refuse_utf16(&bytes)?;
    decode_utf8(bytes, 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_of_too_many_files_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let add = |nth: usize| fs::write(folder.path().join(format!("{nth}.toml")), "").unwrap();
        (0..MOST_ENTRIES).for_each(add);
        assert_eq!(read_tables(folder.path()).unwrap().files.len(), MOST_ENTRIES);
        add(MOST_ENTRIES);
        let refusal = read_tables(folder.path()).err().unwrap().to_string();
        assert!(refusal.contains("over 10000 files"), "{refusal}");
    }
}
