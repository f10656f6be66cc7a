//! The text of a pack or a mod, from disk or from the binary.

use super::problem::{Problem, Problems, nearest};
use super::syntax::{self, Parsed};
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::WalkDir;

/// Each file under `data/` as it was at build time: `pack/path.toml`, its text, and that text parsed.
static EMBEDDED: &[(&str, &str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));
/// Set by a checkout's `.cargo/config.toml`: where the built-in packs are edited.
const CHECKOUT_DATA: Option<&str> = option_env!("UNDERCROFT_DATA");

const MOST_BYTES: usize = 16 << 20;
const MOST_ENTRIES: usize = 10_000;
const CHECK_PATH: &str = "check its name, and that you may read it";

/// The TOML files of one pack or mod.
#[derive(Clone, Debug)]
pub struct Source {
    origin: String,
    /// The file or folder that it was read from.
    path: Option<PathBuf>,
    pub(super) files: Arc<[File]>,
}

#[derive(Clone, Debug)]
pub(super) struct File {
    pub path: String,
    pub text: String,
}

impl File {
    /// Parsing would be half of every start, so a file that is word for word a built-in one is not
    /// parsed again.
    pub fn parse(&self) -> Parsed<'_> {
        match EMBEDDED.iter().find(|&&(_, text, _)| text == self.text) {
            Some((.., parsed)) => postcard::from_bytes(parsed).expect("the build script wrote it"),
            None => syntax::parse(&self.text),
        }
    }
}

impl Source {
    /// The names of the built-in packs.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        EMBEDDED.iter().filter_map(|(path, ..)| path.strip_suffix("/pack.toml"))
    }

    /// A pack that comes with the library. What was built in a checkout reads that checkout's
    /// `data/` for as long as it is there.
    pub fn builtin(name: &str) -> Result<Source, Problems> {
        let checkout = CHECKOUT_DATA.filter(|data| !data.is_empty());
        let folder = checkout.map(|data| Path::new(data).join(name));
        if !Source::builtin_names().any(|builtin| builtin == name) {
            let all = || Source::builtin_names().collect::<Vec<_>>().join(", ");
            let hint = nearest(name, Source::builtin_names())
                .unwrap_or_else(|| format!("name a folder, or one of: {}", all()));
            return Err(Problem::new(format!("there is no pack named `{name}`"), hint).into());
        }
        if let Some(folder) = folder.filter(|folder| folder.is_dir()) {
            return Source::read(&folder);
        }
        let own = |path: &str| path.strip_prefix(name).is_some_and(|rest| rest.starts_with('/'));
        let files = EMBEDDED.iter().filter(|(path, ..)| own(path) && !is_hidden(Path::new(path)));
        Ok(Source::from_files(
            &format!("built-in {name}"),
            files.map(|&(path, text, _)| (path, text)),
        ))
    }

    /// A built-in pack by its name, or else the pack in a folder.
    pub fn pack(name_or_folder: impl AsRef<Path>) -> Result<Source, Problems> {
        let path = name_or_folder.as_ref();
        let name = path.to_string_lossy();
        let is_builtin = Source::builtin_names().any(|builtin| builtin == name);
        let has_pack = path.join("pack.toml").is_file();
        let refuse = |message, mend: String| Err(Problem::new(message, mend).into());
        match (is_builtin, has_pack) {
            (true, true) => refuse(
                format!("`{name}` is both a built-in pack and a folder here"),
                format!("write `./{name}` for the folder"),
            ),
            (false, true) => Source::read(path),
            (false, false) if path.exists() => refuse(
                format!("`{name}` is not a pack"),
                "a pack is a folder with a `pack.toml` in it".into(),
            ),
            (_, false) => Source::builtin(&name),
        }
    }

    /// One file, or every `.toml` file in and under a folder. Names that begin with a dot are
    /// passed over.
    pub fn read(path: impl AsRef<Path>) -> Result<Source, Problems> {
        let root = path.as_ref();
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        let (mut files, mut room) = (Vec::new(), MOST_BYTES);
        let mut walk = walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path()));
        // The first entry is the root itself.
        for entry in walk.by_ref().take(1 + MOST_ENTRIES) {
            let entry = match entry {
                Ok(entry) => entry,
                // An editor's lock file is a link to nowhere.
                Err(error) if error.depth() > 0 && error.path().is_some_and(is_hidden) => continue,
                Err(error) => {
                    let path = error.path().unwrap_or(root).to_owned();
                    let why = error.into_io_error().unwrap_or(io::Error::other("its links loop"));
                    return Err(unreadable(&path, why, CHECK_PATH));
                }
            };
            let path = entry.path();
            let is_toml =
                path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
            let is_named = entry.depth() == 0 && !entry.file_type().is_dir();
            if is_named || is_toml && entry.file_type().is_file() {
                let text = read_text(path, room)?;
                room -= text.len();
                files.push((path.display().to_string(), text));
            }
        }
        if walk.next().is_some() {
            let why = format!("it holds over {MOST_ENTRIES} files");
            return Err(unreadable(root, why, "give the tables a folder of their own"));
        }
        if files.is_empty() {
            return Err(unreadable(root, "it holds no `.toml` file", "save one there"));
        }
        Ok(Source {
            path: Some(root.to_owned()),
            ..Source::from_files(&root.display().to_string(), files)
        })
    }

    /// TOML held in memory. `name` stands for the file in messages.
    pub fn from_text(name: &str, text: &str) -> Source {
        Source::from_files(name, [(name, text)])
    }

    /// Where this came from, for people to read.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The file or folder that this was read from, unless it came from memory.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Each file's path within its pack or mod, and its text.
    #[doc(hidden)]
    pub fn files(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.files.iter().map(|file| {
            let path = Path::new(&file.path);
            // An embedded file's path starts with the name of its pack.
            let root = self.path().or_else(|| path.iter().next().map(Path::new));
            (root.and_then(|root| path.strip_prefix(root).ok()).unwrap_or(path), file.text.as_str())
        })
    }

    fn from_files(
        origin: &str,
        files: impl IntoIterator<Item = (impl Into<String>, impl AsRef<str>)>,
    ) -> Source {
        // TOML keeps CRLF inside multi-line strings, where it would change the digest.
        let clean = |text: &str| match text.trim_start_matches('\u{feff}') {
            text if text.contains('\r') => text.replace("\r\n", "\n"),
            text => text.to_owned(),
        };
        let files = files.into_iter();
        let files =
            files.map(|(path, text)| File { path: path.into(), text: clean(text.as_ref()) });
        Source { origin: origin.replace(char::is_control, "?"), path: None, files: files.collect() }
    }
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn unreadable(path: &Path, why: impl std::fmt::Display, mend: &str) -> Problems {
    Problem::new(format!("cannot read `{}`: {why}", path.display()), mend).into()
}

fn read_text(path: &Path, room: usize) -> Result<String, Problems> {
    let read = || {
        let file = fs::File::open(path)?;
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(room as u64) as usize + 1);
        file.take(room as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = read().map_err(|why| unreadable(path, why, CHECK_PATH))?;
    if bytes.len() > room {
        let why = format!("a pack or mod may hold {} MB of TOML at most", MOST_BYTES >> 20);
        return Err(unreadable(path, why, "move some of its rows into another mod"));
    }
    String::from_utf8(bytes).map_err(|error| {
        let sound = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = sound.split(|&byte| byte == b'\n').count();
        unreadable(path, format!("line {line} is not UTF-8"), "save the file as UTF-8")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_built_in_file_is_the_same_parsed_ahead_or_now() {
        for (path, text, _) in EMBEDDED {
            let file = File { path: path.to_string(), text: text.to_string() };
            let [ahead, now] = [file.parse(), syntax::parse(text)]
                .map(|parsed| serde_json::to_string(&parsed).unwrap());
            assert!(ahead == now && now.contains("span"), "{path}");
        }
    }

    #[test]
    fn a_folder_of_too_many_files_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let add = |nth: usize| fs::write(folder.path().join(format!("{nth}.toml")), "").unwrap();
        (0..MOST_ENTRIES).for_each(add);
        assert_eq!(Source::read(folder.path()).unwrap().files.len(), MOST_ENTRIES);
        add(MOST_ENTRIES);
        let refusal = Source::read(folder.path()).unwrap_err().to_string();
        assert!(refusal.contains("over 10000 files"), "{refusal}");
    }
}
