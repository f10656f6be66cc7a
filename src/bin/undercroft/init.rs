//! `undercroft init` and `undercroft schema`.

use crate::console::{self, quoted};
use crate::pending_file::Existing;
use crate::{Failure, output};
use clap::{Args, ValueEnum};
use std::path::{Path, PathBuf};
use undercroft::{Source, content};

const SCHEMA: &str = "schema.json";
const MINIMAL: &str = include_str!("minimal.toml");

#[derive(Args)]
pub struct Init {
    /// The folder to put the pack in. No file in it is ever replaced
    dir: PathBuf,
    /// The pack to copy
    #[arg(long, value_name = "NAME_OR_DIR", default_value = "dungeon")]
    pack: PathBuf,
    /// Start from the least pack that works
    #[arg(long, conflicts_with = "pack")]
    minimal: bool,
}

impl Init {
    pub fn run(&self) -> Result<(), Failure> {
        let files = self.files()?;
        if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            let cause = format!("`{}` is there already, so nothing was written", path.display());
            return Err(Failure::usage(cause).with_mend("name a new folder"));
        }
        for (path, text) in &files {
            if let Some(folder) = path.parent() {
                output::make_folder(folder)?;
            }
            output::write_file(path, Existing::Keep, text.as_bytes())?;
        }
        let dir = self.dir_to_type();
        console::tell(format!(
            "Wrote {} files.\n  \
             To play them, and see each change that you save:  undercroft --pack {dir}\n  \
             To look for mistakes in them:                     undercroft check --pack {dir}",
            files.len()
        ));
        Ok(())
    }

    /// The path and the text of each file to write.
    fn files(&self) -> Result<Vec<(PathBuf, String)>, Failure> {
        let source = Source::pack(&self.pack)?;
        let tables = if self.minimal {
            vec![(Path::new("pack.toml"), MINIMAL)]
        } else {
            source.files().collect()
        };
        let mut files = Vec::new();
        for (path, text) in tables {
            files.push((self.dir.join(path), with_schema_line(path, text)));
        }
        files.push((self.dir.join(SCHEMA), format!("{:#}\n", content::schema())));
        Ok(files)
    }

    /// The folder as `--pack` needs it, which would take a bare `dungeon` for the built-in pack.
    fn dir_to_type(&self) -> String {
        let is_builtin = Source::builtin_names().any(|name| self.dir == Path::new(name));
        if is_builtin { quoted(&Path::new(".").join(&self.dir)) } else { quoted(&self.dir) }
    }
}

/// Editors that know TOML take their schema from a file's first line. `path` is within the pack.
fn with_schema_line(path: &Path, text: &str) -> String {
    if text.starts_with("#:schema") {
        return text.to_owned();
    }
    let way_up = "../".repeat(path.iter().count().saturating_sub(1));
    format!("#:schema ./{way_up}{SCHEMA}\n{text}")
}

#[derive(Args)]
pub struct Schema {
    #[arg(long, ignore_case = true, default_value = "json")]
    format: Format,
    /// Describe the JSON of a level, and not the tables
    #[arg(long, conflicts_with = "format")]
    level: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A JSON Schema, for completion and help in an editor
    Json,
    /// The table reference
    Markdown,
}

impl Schema {
    pub fn run(&self) -> Result<(), Failure> {
        output::print(|out| match self.format {
            _ if self.level => Ok(writeln!(out, "{:#}", undercroft::export::json_schema())?),
            Format::Json => Ok(writeln!(out, "{:#}", content::schema())?),
            Format::Markdown => Ok(out.write_all(content::reference().as_bytes())?),
        })
    }
}
