//! The options that say which levels are meant. They mean the same in every command.

use crate::Failure;
use crate::console::quoted;
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, Args};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use undercroft::content::{Address, Addresses, Layout, Problems};
use undercroft::report::Runs;
use undercroft::report::range::{self, LevelRange, NumberRange, seed_count};
use undercroft::{Content, Dungeon, OptionNames, ShareCode, Size, Source};

const DEFAULT_PACK: &str = "dungeon";

/// The options that say which levels are meant.
#[derive(Args, Clone)]
pub struct Selection {
    /// A master seed, a share code such as 42@9f3a1c, or a range such as 1-1000 or 1000+
    #[arg(long = "seed", visible_alias = "seeds", value_name = "SEED", value_parser = range::seeds)]
    seeds: Option<NumberRange<ShareCode>>,
    /// A depth, or a range such as 1-26 or 5+; of a branch, as warren:2 or warren:1-3; or all
    #[arg(long = "depth", alias = "depths", value_name = "DEPTH", value_parser = range::levels)]
    depths: Option<LevelRange>,
    #[command(flatten)]
    tables: ContentOptions,
    /// The size of the map, such as 250x92 [default: the pack's]
    #[arg(long)]
    size: Option<Size>,
    /// Force a layout onto every level
    #[arg(long, ignore_case = true, value_parser = layout_names())]
    layout: Option<String>,
    /// Force a machine onto every level
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// Force a plot onto every level
    #[arg(long, value_name = "NAME")]
    plot: Option<String>,
    /// Build every level with one profile
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
}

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

/// What a command does without `--seed` and `--depth`.
pub enum Defaults {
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
    pub depths: Addresses,
    /// Those of them that some run may have. There is at least one.
    pub addresses: Vec<Address>,
    /// The options, other than seed and depth, that name these levels again.
    pub options: String,
    /// If a machine or a plot is forced, the command that tries it alone.
    pub check_command: Option<String>,
}

impl Selection {
    /// Loads the content, and checks the other options against it.
    pub fn open(&self, defaults: Defaults) -> Result<Levels, Failure> {
        let content = self.tables.load()?;
        let last_depth = content.pack.last_depth();
        let (mut seeds, depths) = defaults.ranges(last_depth);
        if let Some(range) = self.seeds {
            seeds = range.seeds();
        }
        let depths = match &self.depths {
            Some(range) => range.addresses(&content).map_err(Failure::usage)?,
            None => depths.into(),
        };
        let addresses = depths.list(&content);

        let options = self.option_names().find(&content).map_err(Failure::usage)?;
        let dungeon = Dungeon::with_options(&content, *seeds.start(), &options);
        let mut first = dungeon.map_err(Failure::usage)?;
        // A seed that is left to chance is one that has the branch.
        if self.seeds.is_none() && seeds.start() == seeds.end() {
            const TRIES: u64 = 10_000;
            let mut others = (0..TRIES).map(|more| first.with_seed(first.seed() + more));
            first = others
                .find(|other| other.outline().contains(addresses[0]))
                .unwrap_or(first.clone());
            seeds = first.seed()..=first.seed();
        }
        if let Some(range) = self.seeds {
            for code in [Some(range.first), range.last].into_iter().flatten() {
                code.agree(first.share_code()).map_err(Failure::usage)?;
            }
        }
        // In a range of seeds or of levels, those that a run lacks are passed over.
        let is_lacking = |&address: &Address| !first.outline().contains(address);
        if seeds.start() == seeds.end() && addresses.iter().all(is_lacking) {
            let error = first.lack_of(addresses[0]);
            return Err(Failure::usage(&error).with_mend(error.mend()));
        }
        let check_command = (self.machine.is_some() || self.plot.is_some())
            .then(|| format!("undercroft check{}", self.tables.options()));
        Ok(Levels { first, seeds, depths, addresses, options: self.options(), check_command })
    }

    fn option_names(&self) -> OptionNames {
        OptionNames {
            size: self.size.map(|size| size.to_string()),
            layout: self.layout.clone(),
            machine: self.machine.clone(),
            plot: self.plot.clone(),
            profile: self.profile.clone(),
        }
    }

    /// The same selection with some seed, without the tail that ties a share code to its content.
    pub fn with_seed(&self, seed: u64) -> Selection {
        let code = ShareCode { seed, tail: None };
        Selection { seeds: Some(NumberRange { first: code, last: Some(code) }), ..self.clone() }
    }

    pub fn without_depth(self) -> Selection {
        Selection { depths: None, ..self }
    }

    /// The same selection with no mods, if it has any.
    pub fn without_mods(mut self) -> Option<Selection> {
        if self.tables.mods.is_empty() {
            return None;
        }
        self.tables.mods.clear();
        Some(self)
    }

    /// The same selection with another version of its pack, if `other` is a pack, or else of its last
    /// mod. With no mod of its own, it gains that one.
    pub fn with_other_version(mut self, other: &Path) -> Selection {
        if Source::pack(other).is_ok() {
            self.tables.pack = Some(other.to_owned());
        } else {
            self.tables.mods.pop();
            self.tables.mods.push(other.to_owned());
        }
        self
    }

    /// Says which seed was drawn, if none was asked for.
    pub fn announce(&self, levels: &Levels) {
        if self.seeds.is_none() {
            crate::console::tell(format!("Seed {}", levels.first.share_code()));
        }
    }

    pub fn has_depth(&self) -> bool {
        self.depths.is_some()
    }

    /// Whether a seed or a depth was asked for, or a row that is to be tried out.
    pub fn names_a_level(&self) -> bool {
        let forced = [&self.machine, &self.plot, &self.profile];
        self.seeds.is_some() || self.has_depth() || forced.iter().any(|row| row.is_some())
    }

    /// Whether any option was given that goes into the tail of a share code.
    pub fn names_content(&self) -> bool {
        !self.options().is_empty()
    }

    /// The seed that was asked for. A range is refused.
    pub fn single_code(&self) -> Result<Option<ShareCode>, Failure> {
        match self.seeds {
            Some(NumberRange { first, last }) if last != Some(first) => {
                Err(Failure::usage("this takes one seed, not a range"))
            }
            seeds => Ok(seeds.map(|range| range.first)),
        }
    }

    /// Refuses any option beside a file, which says all of that for itself.
    pub fn refuse_beside(&self, file: &Path) -> Result<(), Failure> {
        if self.seeds.is_some() || self.has_depth() || self.names_content() {
            let cause = format!("`{}` holds its own seed, depth and content", file.display());
            return Err(Failure::usage(cause).with_mend("leave those options out"));
        }
        Ok(())
    }

    /// The options other than seed and depth, each with a space before it.
    fn options(&self) -> String {
        let mut options = self.tables.options();
        if let Some(size) = self.size {
            options += &format!(" --size {size}");
        }
        if let Some(layout) = &self.layout {
            options += &format!(" --layout {}", layout.to_lowercase());
        }
        if let Some(machine) = &self.machine {
            options += &format!(" --machine {machine}");
        }
        if let Some(plot) = &self.plot {
            options += &format!(" --plot {plot}");
        }
        if let Some(profile) = &self.profile {
            options += &format!(" --profile {profile}");
        }
        options
    }
}

/// The layouts, named and described as they are for the tables.
fn layout_names() -> PossibleValuesParser {
    let schema = schemars::schema_for!(Layout);
    let variants = schema.get("oneOf").and_then(|variants| variants.as_array());
    let mut names = Vec::new();
    for variant in variants.expect("each layout is described") {
        let text = |field: &str| variant[field].as_str().unwrap_or_default().to_owned();
        let help = text("description").trim_end_matches('.').to_owned();
        names.push(PossibleValue::new(text("const")).help(help));
    }
    PossibleValuesParser::new(names)
}

/// Words the help of a [`Selection`] for a command that takes no ranges.
pub fn without_ranges(option: Arg) -> Arg {
    match option.get_long() {
        Some("seed") => option.help("A master seed, or a share code such as 42@9f3a1c"),
        Some("depth") => option.help("The depth to start at, such as 3 or warren:2"),
        _ => option,
    }
}

/// A seed that is short enough to read out.
pub fn random_seed() -> u64 {
    rand::random_range(1..1_000_000_000)
}

impl Defaults {
    /// The seeds and the depths.
    fn ranges(&self, last_depth: u8) -> (RangeInclusive<u64>, RangeInclusive<u8>) {
        let random = random_seed();
        match self {
            Defaults::OneLevel => (random..=random, 1..=1),
            Defaults::Sample => (1..=100, 1..=last_depth),
            Defaults::OneRun => (random..=random, 1..=last_depth),
            Defaults::Everything => (1..=u64::MAX, 1..=last_depth),
        }
    }
}

impl ContentOptions {
    pub fn load(&self) -> Result<Content, Failure> {
        let path = self.pack.as_deref().unwrap_or(Path::new(DEFAULT_PACK));
        let pack = Source::pack(path).map_err(|problems| blame(path, problems))?;
        let mut mods = Vec::new();
        for path in &self.mods {
            mods.push(Source::read(path).map_err(|problems| blame(path, problems))?);
        }
        let content = Content::load(&pack, &mods)?;
        // Later loads are live reloads, and the screen is then the viewer's.
        static FIRST_LOAD: std::sync::Once = std::sync::Once::new();
        FIRST_LOAD.call_once(|| {
            if let Some(warnings) = content.warnings() {
                crate::console::tell_styled(&format!("{warnings:#}\n"));
            }
        });
        Ok(content)
    }

    /// The options that name this content again, each with a space before it.
    pub fn options(&self) -> String {
        let mut options = String::new();
        if let Some(pack) = &self.pack {
            options += &format!(" --pack {}", quoted(pack));
        }
        for path in &self.mods {
            options += &format!(" --mod {}", quoted(path));
        }
        options
    }
}

/// Naming something that is not there is a wrong call; anything else is bad content.
fn blame(path: &Path, problems: Problems) -> Failure {
    let first = problems.iter().next().cloned();
    match first {
        Some(problem) if !path.exists() => {
            Failure::usage(problem.message()).with_mend(problem.mend())
        }
        _ => Failure::Content(problems),
    }
}

impl Levels {
    /// How many there are at most, as far as 64 bits count.
    pub fn count(&self) -> u64 {
        seed_count(&self.seeds).saturating_mul(self.addresses.len() as u64)
    }

    /// The address, for a command that shows one level. A range is refused.
    pub fn single_depth(&self) -> Result<Address, Failure> {
        if self.count() > 1 {
            return Err(Failure::usage("this takes one seed and one depth, not a range"));
        }
        Ok(self.addresses[0])
    }

    /// The same, as reports take them.
    pub fn runs(&self) -> Runs<'_> {
        Runs { first: &self.first, seeds: &self.seeds, depths: &self.depths }
    }

    /// The same seeds with only the first level of each, for work that is done on a whole run.
    pub fn once_a_run(self) -> Levels {
        Levels { addresses: vec![Address::FIRST], ..self }
    }

    /// Those that one run has.
    pub fn of_run<'a>(&'a self, dungeon: &'a Dungeon) -> impl DoubleEndedIterator<Item = Address> {
        self.addresses.iter().copied().filter(|&address| dungeon.outline().contains(address))
    }

    /// The command line that runs `command` on one of them.
    pub fn command(&self, command: &str, seed: u64, address: Address) -> String {
        let depth = address.text(self.first.content());
        let code = ShareCode { seed, ..self.first.share_code() };
        format!("undercroft {command} --seed {code} --depth {depth}{}", self.options)
    }
}
