//! `undercroft generate`.

use crate::map_style::MapStyle;
use crate::output::{self, Destination, NewFile, Output};
use crate::pending_file::Existing;
use crate::selection::{Defaults, Levels, Selection};
use crate::sweep::{AnyError, Progress, Sweep};
use crate::{Failure, console};
use clap::{Args, ValueEnum};
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use undercroft::content::Addresses;
use undercroft::export::{JsonOptions, TmxStyle};
use undercroft::look::Palette;
use undercroft::{Address, Content, Dungeon, export};

#[derive(Args)]
#[command(
    mut_arg("path", |option| option.help(
        "The file to write; a folder, for several pictures or maps; - for standard output [default: -]"
    )),
    after_help = "Without --seed and --depth, it writes depth 1 of a random seed."
)]
pub struct Generate {
    #[command(flatten)]
    selection: Selection,
    /// How to write the levels [default: by the ending of -o, or else text]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// For JSON: leave out `definitions`, which are about half of the bytes
    #[arg(long)]
    no_definitions: bool,
    /// For JSON: add `rows`, each with every field and at the level's depth
    #[arg(long)]
    resolved: bool,
    #[command(flatten)]
    map_style: MapStyle,
    #[command(flatten)]
    output: Output,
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
    /// A Graphviz graph of zones, gates, openers and machines; with --depth all, that of the run first
    Dot,
}

/// How levels are turned into bytes.
struct Renderer {
    format: Format,
    /// The colours of text.
    palette: Palette,
    json: JsonOptions,
    map_style: TmxStyle,
}

impl Generate {
    pub fn run(&self) -> Result<(), Failure> {
        let levels = self.selection.open(Defaults::OneLevel)?;
        let format = self.output.format(self.format)?;
        self.check_options_suit(format)?;
        let destination = self.output.destination();
        // Text that is printed shows its own seed.
        if format != Format::Text || destination != Destination::StandardOutput {
            self.selection.announce(&levels);
        }
        match format {
            Format::Text | Format::Json | Format::Dot => self.write_together(&levels, format),
            Format::Png | Format::Tmx => self.write_apart(&levels, format),
        }
    }

    fn check_options_suit(&self, format: Format) -> Result<(), Failure> {
        if (self.no_definitions || self.resolved) && format != Format::Json {
            let failure = Failure::usage("--no-definitions and --resolved are for JSON");
            return Err(failure.with_mend("give --format json"));
        }
        if self.map_style.is_given() && format != Format::Tmx {
            let failure = Failure::usage("--tileset and --tile-size are for Tiled maps");
            return Err(failure.with_mend("give --format tmx"));
        }
        Ok(())
    }

    fn renderer(&self, format: Format, map_style: TmxStyle) -> Renderer {
        let json = JsonOptions { definitions: !self.no_definitions, resolved: self.resolved };
        Renderer { format, palette: Palette::Plain, json, map_style }
    }

    /// Writes levels one after another, to one place.
    fn write_together(&self, levels: &Levels, format: Format) -> Result<(), Failure> {
        let mut renderer = self.renderer(format, TmxStyle::default());
        let mut progress = Progress::Shown;
        if self.output.destination() == Destination::StandardOutput {
            renderer.palette = console::palette();
            progress = Progress::Hidden;
        }
        self.output.write(|out| self.render_all(levels, &renderer, progress, out))
    }

    fn render_all(
        &self,
        levels: &Levels,
        renderer: &Renderer,
        progress: Progress,
        out: &mut dyn Write,
    ) -> Result<(), Failure> {
        let shows_run = renderer.format == Format::Dot && levels.depths == Addresses::All;
        let render = |dungeon: &Dungeon, address| {
            let level = renderer.render(dungeon, address, "")?;
            let is_first = shows_run && address == Address::FIRST;
            Ok(if is_first {
                [export::run_dot(dungeon).into_bytes(), level].concat()
            } else {
                level
            })
        };
        self.sweep.by_levels(levels, progress, render, |done| Ok(out.write_all(&done.outcome?)?))
    }

    /// Writes levels in a format that has one level to a file.
    fn write_apart(&self, levels: &Levels, format: Format) -> Result<(), Failure> {
        let is_several = levels.count() > 1;
        let is_one_picture = format == Format::Png && !is_several;
        let path = self.output.path().unwrap_or(Path::new(""));
        match self.output.destination() {
            Destination::Folder(_) => self.fill_folder(levels, format, path),
            Destination::File(_) if is_several && self.format.is_some() => {
                self.fill_folder(levels, format, path)
            }
            Destination::File(_) if is_several => {
                let failure = Failure::usage("several levels go in a folder");
                Err(failure.with_mend("name one with -o, and give --format"))
            }
            Destination::File(_) if format == Format::Tmx => self.write_map(levels, path),
            Destination::File(_) | Destination::Stream(_) if is_one_picture => {
                self.write_together(levels, format)
            }
            Destination::StandardOutput if is_one_picture && !io::stdout().is_terminal() => {
                self.write_together(levels, format)
            }
            _ => Err(Failure::usage(
                "say where it goes with -o: a file for one level, a folder for several",
            )),
        }
    }

    /// Writes one map and its tileset, or neither.
    fn write_map(&self, levels: &Levels, path: &Path) -> Result<(), Failure> {
        let tileset_path = path.with_extension("tiles.png");
        let content = levels.first.content();
        let folder = path.parent().unwrap_or(Path::new(""));
        let style = self.map_style.open(content, folder, Some(&tileset_path))?;
        let map = NewFile::start(path, self.output.existing())?;
        let tileset = NewFile::start(&tileset_path, self.output.existing())?;

        let tileset_name = tileset_path.file_name().unwrap_or_default().to_string_lossy();
        let renderer = self.renderer(Format::Tmx, style);
        let render = |dungeon: &Dungeon, address| renderer.render(dungeon, address, &tileset_name);
        let map = map.fill(|out| {
            self.sweep.by_levels(levels, Progress::Hidden, render, |done| {
                Ok(out.write_all(&done.outcome?)?)
            })
        })?;
        let depth = levels.first.outline().difficulty(levels.addresses[0]);
        let tileset = tileset
            .fill(|out| Ok(export::tileset_with(content, depth, &renderer.map_style, out)?))?;
        NewFile::finish_together([tileset, map])
    }

    fn fill_folder(&self, levels: &Levels, format: Format, folder: &Path) -> Result<(), Failure> {
        let content = levels.first.content();
        let ending = if format == Format::Png { "png" } else { "tmx" };
        let renderer = self.renderer(format, self.map_style.open(content, folder, None)?);
        let style = &renderer.map_style;
        let render = |dungeon: &Dungeon, address| {
            let depth = dungeon.outline().difficulty(address);
            let tileset = shared_tileset_name(content, depth, style);
            Ok((renderer.render(dungeon, address, &tileset)?, depth))
        };
        let mut written = 0;
        self.sweep.by_levels(levels, Progress::Shown, render, |done| {
            let (bytes, depth) = done.outcome?;
            written += 1;
            output::make_folder(folder)?;
            let branch = done.address.branch.map_or("depth", |branch| content[branch].key());
            let path = folder
                .join(format!("seed-{}-{branch}-{:02}.{ending}", done.seed, done.address.depth));
            let file = NewFile::start(&path, self.output.existing())?;
            let file = file.fill(|out| Ok(out.write_all(&bytes)?))?;
            // A tileset's name says what is in it, so one that is there already, or that another
            // process is writing, is the same.
            let tileset_path = folder.join(shared_tileset_name(content, depth, style));
            if format != Format::Tmx || tileset_path.exists() {
                return file.finish();
            }
            let tileset = NewFile::start(&tileset_path, Existing::Replace)?;
            let tileset =
                tileset.fill(|out| Ok(export::tileset_with(content, depth, style, out)?))?;
            NewFile::finish_together([tileset, file])
        })?;
        console::tell(format!("Levels written to {}: {written}", folder.display()));
        Ok(())
    }
}

/// The name of the tileset that all maps of one depth in a folder use.
fn shared_tileset_name(content: &Content, depth: u8, style: &TmxStyle) -> String {
    let mut name = format!("tiles-{:08x}-depth-{depth:02}", content.digest() as u32);
    if style.tile_size() != TmxStyle::default().tile_size() {
        name += &format!("-{}", style.tile_size());
    }
    name + ".png"
}

impl Renderer {
    /// `tileset` is the file name of a map's own tileset.
    fn render(
        &self,
        dungeon: &Dungeon,
        address: Address,
        tileset: &str,
    ) -> Result<Vec<u8>, AnyError> {
        const WIDTH: usize = 79;
        let level = dungeon.level_at(address)?;
        let text = match self.format {
            Format::Text => {
                let map = export::text(&level, self.palette);
                let inventory =
                    textwrap::fill(&console::visible(&export::inventory(&level)), WIDTH);
                let depth = address.text(dungeon.content());
                format!("Seed {}, depth {depth}\n{map}{inventory}\n", dungeon.share_code())
            }
            Format::Json => export::json_with(&level, self.json)? + "\n",
            Format::Tmx => export::tmx_with(&level, tileset, &self.map_style)?,
            Format::Dot => export::dot(&level)?,
            Format::Png => {
                let mut bytes = Vec::new();
                export::png(&level, &mut bytes)?;
                return Ok(bytes);
            }
        };
        Ok(text.into_bytes())
    }
}
