//! The options that say which levels are meant. They mean the same in every command.

use super::Failure;
use crate::content::Layout;
use crate::grid::Size;
use crate::{Content, Dungeon, Error, Options, ShareCode, Source};
use clap::{Args, ValueEnum};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

const DEFAULT_PACK: &str = "dungeon";

#[derive(Args)]
pub struct Selection {
    /// A master seed, a share code such as 42@9f3a1c, or a range such as 1-1000
    #[arg(long = "seed", visible_alias = "seeds", value_name = "SEED", value_parser = seeds)]
    seeds: Option<RangeInclusive<ShareCode>>,
    /// A depth, or a range such as 1-26
    #[arg(long = "depth", value_name = "DEPTH", value_parser = depths)]
    depths: Option<RangeInclusive<u8>>,
    /// A built-in pack, or a folder that holds one
    #[arg(long, value_name = "NAME_OR_DIR", default_value = DEFAULT_PACK)]
    pack: PathBuf,
    /// A file or folder to lay over the pack; repeat it for more, applied in order
    #[arg(long = "mod", value_name = "PATH")]
    mods: Vec<PathBuf>,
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

/// What a command does without `--seed` and `--depth`.
pub enum Unsaid {
    /// The first level of a random seed.
    OneLevel,
    /// Every depth of the first hundred seeds.
    Sample,
}

/// The levels that a selection names.
pub struct Levels {
    /// The dungeon of the first seed.
    pub first: Dungeon,
    pub seeds: RangeInclusive<u64>,
    pub depths: RangeInclusive<u8>,
    /// The options, other than seed and depth, that name these levels again.
    pub options: String,
}

impl Selection {
    pub fn open(&self, unsaid: Unsaid) -> Result<Levels, Failure> {
        let content = self.content()?;
        let last = content.pack.last_depth();
        let (seeds, depths) = match unsaid {
            Unsaid::OneLevel => {
                // Short enough to read out.
                let seed = rand::random_range(1..1_000_000_000);
                (seed..=seed, 1..=1)
            }
            Unsaid::Sample => (1..=100, 1..=last),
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
        Ok(Levels { first, seeds, depths, options: self.options() })
    }

    fn content(&self) -> Result<Content, Failure> {
        // Naming something that is not there is a wrong call; anything else is bad content.
        let blame = |path: &Path| {
            let exists = path.exists();
            move |problems: crate::content::Problems| match exists {
                true => Failure::Content(problems),
                false => Failure::Usage(problems.to_string().replacen("error: ", "", 1)),
            }
        };
        let pack = Source::pack(&self.pack).map_err(blame(&self.pack))?;
        let mods = self.mods.iter().map(|path| Source::read(path).map_err(blame(path)));
        Ok(Content::load(&pack, &mods.collect::<Result<Vec<_>, _>>()?)?)
    }

    fn options(&self) -> String {
        let path = |option, path: &Path| {
            let text = path.to_string_lossy();
            format!(" --{option} {}", shlex::try_quote(&text).unwrap_or_default())
        };
        let pack = (self.pack != Path::new(DEFAULT_PACK)).then(|| path("pack", &self.pack));
        let mods = self.mods.iter().map(|file| path("mod", file));
        pack.into_iter()
            .chain(mods)
            .chain(self.size.map(|size| format!(" --size {size}")))
            .chain(self.layout.and_then(|layout| {
                Some(format!(" --layout {}", layout.to_possible_value()?.get_name()))
            }))
            .chain(self.machine.as_ref().map(|name| format!(" --machine {name}")))
            .collect()
    }
}

impl Levels {
    /// How many there are, as far as 64 bits count.
    pub fn count(&self) -> u64 {
        (self.seeds.end() - self.seeds.start())
            .saturating_add(1)
            .saturating_mul(self.depths.len() as u64)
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
    range(text, str::parse, |code: &ShareCode| code.seed)
}

fn depths(text: &str) -> Result<RangeInclusive<u8>, String> {
    let depth = |text: &str| text.trim().parse::<u8>().ok().filter(|&depth| depth > 0);
    range(
        text,
        |text| depth(text).ok_or("a depth is a number from 1 to the pack's last".into()),
        |&depth| depth.into(),
    )
}
