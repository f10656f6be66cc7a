//! `undercroft init` and `undercroft schema`.

use crate::console::{self, quoted};
use crate::draft::Existing;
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
        let source = Source::pack(&self.pack)?;
        let files = if self.minimal {
            vec![(Path::new("pack.toml"), MINIMAL)]
        } else {
            source.files().collect()
        };
        // Editors that know TOML take their schema from this first line.
        let with_schema = |(path, text): (&Path, &str)| {
            let line = format!(
                "#:schema ./{}{SCHEMA}\n",
                "../".repeat(path.iter().count().saturating_sub(1))
            );
            (
                self.dir.join(path),
                if text.starts_with("#:schema") { text.to_owned() } else { line + text },
            )
        };
        let mut files: Vec<_> = files.into_iter().map(with_schema).collect();
        files.push((self.dir.join(SCHEMA), format!("{:#}\n", content::schema())));
        if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            return Err(Failure::usage(format!(
                "`{}` is there already, so nothing was written; name a new folder",
                path.display()
            )));
        }
        for (path, text) in &files {
            path.parent().map_or(Ok(()), output::make_folder)?;
            output::write_file(path, Existing::Keep, text.as_bytes())?;
        }
        let is_builtin = Source::builtin_names().any(|name| self.dir == Path::new(name));
        let dir =
            quoted(&if is_builtin { Path::new(".").join(&self.dir) } else { self.dir.clone() });
        console::tell(format!(
            "Wrote {} files.\n  \
             To play them, and see each change that you save:  undercroft --pack {dir}\n  \
             To look for mistakes in them:                     undercroft check --pack {dir}",
            files.len()
        ));
        Ok(())
    }
}

#[derive(Args)]
pub struct Schema {
    #[arg(long, ignore_case = true, default_value = "json")]
    format: Format,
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
            Format::Json => Ok(writeln!(out, "{:#}", content::schema())?),
            Format::Markdown => Ok(out.write_all(content::reference().as_bytes())?),
        })
    }
}
