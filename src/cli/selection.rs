//! The options that say which levels are meant. They mean the same in every command.

use super::Failure;
use crate::content::{Layout, Problems};
use crate::grid::Size;
use crate::{Content, Dungeon, Error, Options, ShareCode, Source};
use clap::{Arg, Args, ValueEnum};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

const DEFAULT_PACK: &str = "dungeon";

/// The options that say which content is meant.
#[derive(Args, Clone)]
pub struct ContentOptions {
    /// A built-in pack, or a folder that holds one [default: dungeon]
    #[arg(long, value_name = "NAME_OR_DIR")]
    pack: Option<PathBuf>,
    /// A file or folder to lay over the pack; repeat it for more, applied in order
    #[arg(long = "mod", value_name = "PATH")]
    pub mods: Vec<PathBuf>,
}

#[derive(Args, Clone)]
pub struct Selection {
    /// A master seed, a share code such as 42@9f3a1c, or a range such as 1-1000
    #[arg(long = "seed", visible_alias = "seeds", value_name = "SEED", value_parser = seeds)]
    seeds: Option<RangeInclusive<ShareCode>>,
    /// A depth, or a range such as 1-26
    #[arg(long = "depth", value_name = "DEPTH", value_parser = depths)]
    depths: Option<RangeInclusive<u8>>,
    #[command(flatten)]
    pub tables: ContentOptions,
    /// The size of the map, such as 250x92 [default: the pack's]
    #[arg(long)]
    size: Option<Size>,
    /// Force a layout onto every level
    #[arg(long, ignore_case = true)]
    layout: Option<Layout>,
    /// Force a machine onto every level
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
}

/// Words the help of a [`Selection`] for a command that takes no ranges.
pub fn without_ranges(option: Arg) -> Arg {
    match option.get_long() {
        Some("seed") => option.help("A master seed, or a share code such as 42@9f3a1c"),
        Some("depth") => option.help("The depth to start at"),
        _ => option,
    }
}

/// What a command does without `--seed` and `--depth`.
pub enum Unsaid {
    /// The first level of a random seed.
    OneLevel,
    /// Every depth of the first hundred seeds.
    Sample,
    /// Every depth of a random seed.
    OneRun,
    /// Every depth of every seed.
    Everything,
}

/// The levels that a selection names.
pub struct Levels {
    /// The dungeon of the first seed.
    pub first: Dungeon,
    pub seeds: RangeInclusive<u64>,
    pub depths: RangeInclusive<u8>,
    /// The options, other than seed and depth, that name these levels again.
    pub options: String,
    /// If a machine is forced, a line to end a failure with that says how to find its fault.
    pub check: String,
}

impl Selection {
    pub fn open(&self, unsaid: Unsaid) -> Result<Levels, Failure> {
        let content = self.tables.load()?;
        let last = content.pack.last_depth();
        // Short enough to read out.
        let any = rand::random_range(1..1_000_000_000);
        let (seeds, depths) = match unsaid {
            Unsaid::OneLevel => (any..=any, 1..=1),
            Unsaid::Sample => (1..=100, 1..=last),
            Unsaid::OneRun => (any..=any, 1..=last),
            Unsaid::Everything => (1..=u64::MAX, 1..=last),
        };
        let seeds =
            self.seeds.as_ref().map_or(seeds, |codes| codes.start().seed..=codes.end().seed);
        let depths = self.depths.clone().unwrap_or(depths);
        let usage = |error: Error| Failure::Usage(error.to_string());
        if *depths.end() > last {
            return Err(usage(Error::NoSuchDepth { depth: *depths.end(), last }));
        }
        let machine = self
            .machine
            .as_ref()
            .map(|name| content.machines.find(name))
            .transpose()
            .map_err(Failure::Usage)?;
        let first = Dungeon::with_options(
            &content,
            *seeds.start(),
            &Options { size: self.size, layout: self.layout, machine },
        )
        .map_err(usage)?;
        for code in self.seeds.iter().flat_map(|codes| [codes.start(), codes.end()]) {
            code.agree(first.share_code()).map_err(Failure::Usage)?;
        }
        let check = machine.map(|_| {
            format!("\n  to try the machine alone: undercroft check{}", self.tables.options())
        });
        Ok(Levels {
            first,
            seeds,
            depths,
            options: self.options(),
            check: check.unwrap_or_default(),
        })
    }

    /// The same selection with some seed, without the tail that ties a share code to its content.
    pub fn with_seed(&self, seed: u64) -> Selection {
        let code = ShareCode { seed, tail: None };
        Selection { seeds: Some(code..=code), ..self.clone() }
    }

    /// Says which seed was drawn, if none was asked for.
    pub fn announce(&self, levels: &Levels) {
        if self.seeds.is_none() {
            eprintln!("Seed {}", levels.first.share_code());
        }
    }

    pub fn has_depth(&self) -> bool {
        self.depths.is_some()
    }

    /// The seed that was asked for; the first, of a range.
    pub fn code(&self) -> Option<ShareCode> {
        self.seeds.as_ref().map(|codes| *codes.start())
    }

    /// Refuses any option beside a file, which says all of that for itself.
    pub fn yield_to(&self, file: &Path) -> Result<(), Failure> {
        match self.seeds.is_some() || self.depths.is_some() || !self.options().is_empty() {
            true => Err(Failure::Usage(format!(
                "`{}` holds its own seed, depth and content; leave those options out",
                file.display()
            ))),
            false => Ok(()),
        }
    }

    fn options(&self) -> String {
        let layout = self.layout.and_then(|layout| {
            Some(format!(" --layout {}", layout.to_possible_value()?.get_name()))
        });
        let machine = self.machine.as_ref().map(|name| format!(" --machine {name}"));
        self.size
            .map(|size| format!(" --size {size}"))
            .into_iter()
            .chain(layout)
            .chain(machine)
            .fold(self.tables.options(), |all, one| all + &one)
    }
}

impl ContentOptions {
    pub(crate) fn pack(&self) -> Result<Source, Failure> {
        let path = self.pack.as_deref().unwrap_or(Path::new(DEFAULT_PACK));
        Source::pack(path).map_err(|problems| blame(path, problems))
    }

    pub(crate) fn load(&self) -> Result<Content, Failure> {
        let mods = self
            .mods
            .iter()
            .map(|path| Source::read(path).map_err(|problems| blame(path, problems)));
        Ok(Content::load(&self.pack()?, &mods.collect::<Result<Vec<_>, _>>()?)?)
    }

    /// The options that name this content again.
    pub(crate) fn options(&self) -> String {
        let pack = self.pack.iter().map(|path| format!(" --pack {}", quoted(path)));
        pack.chain(self.mods.iter().map(|path| format!(" --mod {}", quoted(path)))).collect()
    }
}

/// Naming something that is not there is a wrong call; anything else is bad content.
fn blame(path: &Path, problems: Problems) -> Failure {
    match path.exists() {
        true => Failure::Content(problems),
        false => Failure::Usage(problems.to_string().replacen("error: ", "", 1)),
    }
}

/// A path as a shell would need it typed.
pub fn quoted(path: &Path) -> String {
    shlex::try_quote(&path.to_string_lossy().replace(char::is_control, "?"))
        .unwrap_or_default()
        .into_owned()
}

/// How many seeds there are in a range, as far as 64 bits count.
pub fn seed_count(seeds: &RangeInclusive<u64>) -> u64 {
    (seeds.end() - seeds.start()).saturating_add(1)
}

impl Levels {
    /// How many there are, as far as 64 bits count.
    pub fn count(&self) -> u64 {
        seed_count(&self.seeds).saturating_mul(self.depths.len() as u64)
    }

    /// Refuses a range, for a command that shows one level.
    pub fn single(&self) -> Result<u8, Failure> {
        match self.count() {
            1 => Ok(*self.depths.start()),
            _ => Err(Failure::Usage("this takes one seed and one depth, not a range".into())),
        }
    }

    /// The command line that runs `command` on one of them.
    pub fn command(&self, command: &str, seed: u64, depth: u8) -> String {
        let code = ShareCode { seed, ..self.first.share_code() };
        format!("undercroft {command} --seed {code} --depth {depth}{}", self.options)
    }
}

fn range<T>(
    text: &str,
    read: impl Fn(&str) -> Result<T, String>,
    key: impl Fn(&T) -> u64,
) -> Result<RangeInclusive<T>, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let (first, last) = (read(first)?, read(last)?);
    if key(&first) > key(&last) {
        return Err("a range goes from the lesser to the greater".into());
    }
    Ok(first..=last)
}

fn seeds(text: &str) -> Result<RangeInclusive<ShareCode>, String> {
    let last = if text.ends_with('-') { u64::MAX.to_string() } else { String::new() };
    range(&(text.to_owned() + &last), str::parse, |code: &ShareCode| code.seed)
}

fn depths(text: &str) -> Result<RangeInclusive<u8>, String> {
    let depth = |text: &str| text.trim().parse::<u8>().ok().filter(|&depth| depth > 0);
    range(
        text,
        |text| depth(text).ok_or("a depth is a number from 1 to the pack's last".into()),
        |&depth| depth.into(),
    )
}
