//! The text of a pack or a mod, from disk or from the binary.

use super::folder::{self, is_hidden};
use super::hints::nearest;
use super::problem::{Problem, Problems};
use super::syntax::{self, Parsed, Span};
use super::{checkout, printable};
use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

/// Each file under `data/` as it was at build time: `pack/path.toml`, its text, and that text parsed.
/// On wasm32 the last is empty.
static EMBEDDED: &[(&str, &str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));

/// The TOML files of one pack or mod.
#[derive(Clone, Debug)]
pub struct Source {
    origin: String,
    /// The file or folder that it was read from.
    path: Option<PathBuf>,
    pub(super) files: Arc<[File]>,
    /// Files in that folder with names such as `lakes.toml.txt`.
    misnamed: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub(super) struct File {
    pub path: String,
    pub text: String,
}

impl Source {
    /// The names of the built-in packs.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        EMBEDDED.iter().filter_map(|(path, ..)| path.strip_suffix("/pack.toml"))
    }

    /// A pack that comes with the library. A program that is built and run in a checkout of this
    /// package reads the pack from that checkout's `data/`.
    pub fn builtin(name: &str) -> Result<Source, Problems> {
        if !Source::builtin_names().any(|builtin| builtin == name) {
            let all = Source::builtin_names().collect::<Vec<_>>().join(", ");
            let mend = nearest(name, Source::builtin_names());
            let mend = mend.unwrap_or_else(|| format!("name a folder, or one of: {all}"));
            return Err(Problem::new(format!("there is no pack named `{name}`"), mend).into());
        }
        if let Some(data) = checkout::data_folder()
            && data.join(name).is_dir()
        {
            return Source::read(data.join(name));
        }
        let is_own = |path: &Path| path.starts_with(name) && !is_hidden(path);
        let files = EMBEDDED.iter().filter(|(path, ..)| is_own(Path::new(path)));
        let files = files.map(|&(path, text, _)| (path, text));
        Ok(Source::from_files(&format!("built-in {name}"), files))
    }

    /// A built-in pack by its name, or else the pack in a folder.
    pub fn pack(name_or_folder: impl AsRef<Path>) -> Result<Source, Problems> {
        let path = name_or_folder.as_ref();
        let name = path.to_string_lossy();
        let is_builtin = Source::builtin_names().any(|builtin| builtin == name);
        let is_folder = folder::is_pack(path);
        if is_builtin && is_folder {
            let cause = format!("`{name}` is both a built-in pack and a folder here");
            Err(Problem::new(cause, format!("write `./{name}` for the folder")).into())
        } else if is_folder {
            Source::read(path)
        } else if !is_builtin && path.exists() {
            Err(folder::not_a_pack(path).into())
        } else {
            Source::builtin(&name)
        }
    }

    /// One file, or every `.toml` file in and under a folder. Names that begin with a dot are
    /// passed over.
    pub fn read(path: impl AsRef<Path>) -> Result<Source, Problems> {
        let root = path.as_ref();
        let found = folder::read_tables(root)?;
        let source = Source::from_files(&root.display().to_string(), found.files);
        Ok(Source { path: Some(root.to_owned()), misnamed: found.misnamed, ..source })
    }

    /// TOML held in memory. `name` stands for the file in messages.
    pub fn from_text(name: &str, text: &str) -> Source {
        Source::from_files(name, [(name, text)])
    }

    /// TOML that stands for a file of another kind.
    pub(crate) fn standing_for(path: &Path, text: &str) -> Source {
        Source {
            path: Some(path.to_owned()),
            ..Source::from_text(&path.display().to_string(), text)
        }
    }

    /// The text of a file's bytes, which are refused unless they are UTF-8.
    pub fn decode(name: &str, bytes: Vec<u8>) -> Result<String, Problems> {
        Ok(folder::decode(bytes).map_err(|error| folder::unreadable(Path::new(name), error))?)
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
    pub fn files(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.files.iter().map(|file| {
            let path = Path::new(&file.path);
            // An embedded file's path starts with the name of its pack.
            let root = self.path().or_else(|| path.iter().next().map(Path::new));
            let within = root.and_then(|root| path.strip_prefix(root).ok());
            (within.unwrap_or(path), file.text.as_str())
        })
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = Problem> {
        self.misnamed.iter().map(|path| folder::warn_of_misnamed(path))
    }

    pub(super) fn bytes(&self) -> usize {
        self.files.iter().map(|file| file.text.len()).sum()
    }

    /// Several files held in memory, each as its path and its text. `origin` stands for them all.
    pub fn from_files(
        origin: &str,
        files: impl IntoIterator<Item = (impl Into<String>, impl AsRef<str>)>,
    ) -> Source {
        let files = files.into_iter().map(|(path, text)| File::new(path.into(), text.as_ref()));
        Source {
            origin: printable(origin),
            path: None,
            files: files.collect(),
            misnamed: Vec::new(),
        }
    }
}

impl File {
    fn new(path: String, text: &str) -> File {
        let text = text.trim_start_matches('\u{feff}');
        if !text.contains('\r') {
            return File { path, text: text.to_owned() };
        }
        // TOML keeps CRLF inside multi-line strings, where it would change the digest.
        File { path, text: text.replace("\r\n", "\n").replace('\r', "\n") }
    }

    /// Parsing would be half of every start, so a file that is word for word a built-in one is not
    /// parsed again.
    pub fn parse(&self) -> Parsed<'_> {
        static PARSED_HERE: LazyLock<Vec<OnceLock<Parsed>>> =
            LazyLock::new(|| EMBEDDED.iter().map(|_| OnceLock::new()).collect());
        let Some(nth) = EMBEDDED.iter().position(|&(_, text, _)| text == self.text) else {
            return syntax::parse(&self.text);
        };
        let (_, text, parsed) = EMBEDDED[nth];
        if cfg!(target_arch = "wasm32") {
            PARSED_HERE[nth].get_or_init(|| syntax::parse(text)).clone()
        } else {
            postcard::from_bytes(parsed).expect("the build script wrote it")
        }
    }
}

/// Each file of some sources, with the offset at which its spans start.
pub(super) fn files_end_to_end(sources: &[Source]) -> Vec<(usize, &File)> {
    let mut files = Vec::new();
    let mut start = 0;
    for file in sources.iter().flat_map(|source| source.files.iter()) {
        files.push((start, file));
        start += file.text.len() + 1;
    }
    files
}

/// Copies of some sources, with other text in some spans. Of edits that overlap, one is made.
pub(super) fn edited(sources: &[Source], mut edits: Vec<(Span, &str)>) -> Vec<Source> {
    // From the end, so that no edit moves the text of the next.
    edits.sort_by_key(|(span, _)| Reverse(span.start));
    edits.dedup_by(|(earlier, _), (later, _)| earlier.end > later.start);
    let mut files = files_end_to_end(sources).into_iter().map(|(start, file)| {
        let mut copy = file.clone();
        for (span, text) in &edits {
            if start <= span.start && span.end <= start + file.text.len() {
                copy.text.replace_range(span.start - start..span.end - start, text);
            }
        }
        copy
    });
    let copy = |source: &Source| Source {
        files: files.by_ref().take(source.files.len()).collect(),
        ..source.clone()
    };
    sources.iter().map(copy).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_built_in_file_is_the_same_parsed_ahead_or_now() {
        for (path, text, _) in EMBEDDED {
            let file = File { path: path.to_string(), text: text.to_string() };
            let ahead = serde_json::to_string(&file.parse()).unwrap();
            let now = serde_json::to_string(&syntax::parse(text)).unwrap();
            assert!(ahead == now && now.contains("span"), "{path}");
        }
    }
}
