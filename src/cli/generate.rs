//! `undercroft generate`.

use super::selection::{Levels, Selection, Unsaid};
use super::sweep::Sweep;
use super::{Failure, output};
use crate::look::Palette;
use crate::{Dungeon, export};
use clap::{Args, ValueEnum};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(after_help = "Without --seed and --depth, it writes depth 1 of a random seed.")]
pub struct Generate {
    #[command(flatten)]
    selection: Selection,
    /// How to write the levels [default: by the ending of -o, or else text]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// The file to write; a folder, for several pictures or maps [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Replace files that are there already
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    sweep: Sweep,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// The map, in colour on a terminal
    Text,
    /// One object a line
    Json,
    /// A picture of each level
    Png,
    /// A map of each level for the Tiled editor, with its tileset beside it
    Tmx,
    /// A Graphviz graph of zones, gates, openers and machines
    Dot,
}

impl Generate {
    pub fn run(&self) -> Result<(), Failure> {
        let levels = self.selection.open(Unsaid::OneLevel)?;
        let path = self.output.as_deref();
        let format = output::format(self.format, path)?;
        let to_terminal = path.is_none() && io::stdout().is_terminal();
        if path.is_some() || format != Format::Text {
            self.selection.announce(&levels);
        }
        if matches!(format, Format::Png | Format::Tmx) {
            let (is_several, is_file) =
                (levels.count() > 1, |path| self.format.is_none() && !output::names_folder(path));
            match path {
                Some(file) if is_several && is_file(file) => {
                    return Err(Failure::Usage(
                        "several levels go in a folder: name one with -o, and give --format".into(),
                    ));
                }
                Some(folder) if is_several || output::names_folder(folder) => {
                    return self.fill_folder(&levels, format, folder);
                }
                None if to_terminal || is_several || format == Format::Tmx => {
                    return Err(Failure::Usage(
                        "say where it goes with -o: a file for one level, a folder for several"
                            .into(),
                    ));
                }
                _ => {}
            }
        }
        let tileset =
            path.filter(|_| format == Format::Tmx).map(|path| path.with_extension("tiles.png"));
        if let Some((map, tileset)) = path.zip(tileset.as_deref()) {
            output::refuse_to_replace(map, self.force)?;
            write_tileset(&levels, *levels.depths.start(), tileset, self.force)?;
        }
        let tileset =
            tileset.as_deref().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        let palette = if path.is_none() { super::palette() } else { Palette::Plain };
        let render = |dungeon: &Dungeon, depth| render(dungeon, depth, format, palette, &tileset);
        output::write_to(path, self.force, |out| {
            self.sweep.run(&levels, path.is_some(), render, |done| {
                Ok(out.write_all(&done.outcome.map_err(Failure::Found)?)?)
            })
        })
    }

    fn fill_folder(&self, levels: &Levels, format: Format, folder: &Path) -> Result<(), Failure> {
        output::make_folder(folder)?;
        let tileset = |depth: u8| {
            format!("tiles-{:08x}-depth-{depth:02}.png", levels.first.content().digest() as u32)
        };
        for depth in levels.depths.clone().filter(|_| format == Format::Tmx) {
            // Its name says what is in it, so one that is there already, or that another process
            // is writing, is the same.
            let path = folder.join(tileset(depth));
            if !path.exists() {
                write_tileset(levels, depth, &path, true)?;
            }
        }
        let render = |dungeon: &Dungeon, depth| {
            render(dungeon, depth, format, Palette::Full, &tileset(depth))
        };
        let ending = if format == Format::Png { "png" } else { "tmx" };
        self.sweep.run(levels, true, render, |done| {
            let path = folder.join(format!("seed-{}-depth-{:02}.{ending}", done.seed, done.depth));
            let bytes = done.outcome.map_err(Failure::Found)?;
            output::write_to(Some(&path), self.force, |out| Ok(out.write_all(&bytes)?))
        })?;
        eprintln!("Levels written to {}: {}", folder.display(), levels.count());
        Ok(())
    }
}

fn write_tileset(levels: &Levels, depth: u8, path: &Path, force: bool) -> Result<(), Failure> {
    let content = levels.first.content();
    output::write_to(Some(path), force, |out| Ok(export::tileset(content, depth, out)?))
}

fn render(
    dungeon: &Dungeon,
    depth: u8,
    format: Format,
    palette: Palette,
    tileset: &str,
) -> Result<Vec<u8>, String> {
    let level = dungeon.level(depth).map_err(|error| error.to_string())?;
    Ok(match format {
        Format::Text => {
            let (code, map) = (dungeon.share_code(), export::text(&level, palette));
            let inventory = textwrap::fill(&export::inventory(&level), textwrap::Options::new(79));
            format!("Seed {code}, depth {depth}\n{map}{inventory}\n").into_bytes()
        }
        Format::Json => {
            (export::json(&level).map_err(|fault| fault.to_string())? + "\n").into_bytes()
        }
        Format::Tmx => {
            export::tmx(&level, tileset).map_err(|fault| fault.to_string())?.into_bytes()
        }
        Format::Dot => export::dot(&level).map_err(|fault| fault.to_string())?.into_bytes(),
        Format::Png => {
            let mut bytes = Vec::new();
            export::png(&level, &mut bytes).map_err(|error| error.to_string())?;
            bytes
        }
    })
}
