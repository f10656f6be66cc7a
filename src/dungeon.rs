//! The way in: plan a run, then build, prove and if need be retry each level.

use crate::content::{Content, Depths};
use crate::grid::Size;
use crate::level::Level;
use crate::mapgen::{self, Event, Observer, Reason, Stage};
use crate::plan::{Options, Page, Plan, ProfileDraw};
use crate::proof;
use crate::reach::Fault;
use crate::rng::Seed;
use crate::sim::{Game, LevelSource};
use std::fmt;
use std::str::FromStr;

/// Raised by any release that gives other levels for the same content, seed and options.
pub const DUNGEON_VERSION: u32 = 1;

/// How many times a level is built before it is given up.
const ATTEMPTS: u32 = 60;

/// The dungeon that one master seed names. Its levels can be built in any order, on any thread.
#[derive(Clone, Debug)]
pub struct Dungeon {
    content: Content,
    options: Options,
    seed: u64,
    plan: Plan,
}

/// Why there is no level.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("there is no depth {depth}: this dungeon goes from 1 to {last}")]
    NoSuchDepth { depth: u8, last: u8 },
    #[error(
        "a map of {size} is not between this pack's least, {least}, and {0}x{0}",
        Size::LONGEST
    )]
    BadSize { size: Size, least: Size },
    #[error("this pack has no profile with that layout")]
    NoSuchLayout,
    #[error("machine `{machine}` cannot stand alone, and no machine or scenario here sends for it")]
    Unwanted { machine: String },
    #[error("machine `{machine}` needs a mechanic that this pack does not list")]
    Unsupported { machine: String },
    #[error("depth {depth} could not be built in {ATTEMPTS} attempts; most often, {why}")]
    Unbuildable { depth: u8, commonest: Setback, why: String },
}

/// Why one attempt at a level was thrown away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setback {
    /// A stage could not place what it must.
    Stage(Stage, Reason),
    /// The proof refused the level.
    Proof(Fault),
}

/// A proved level, and the attempts that came before it.
#[derive(Clone, Debug)]
pub struct Built {
    /// The level.
    pub level: Level,
    /// Why each earlier attempt was thrown away.
    pub setbacks: Vec<Setback>,
}

impl Dungeon {
    /// The dungeon of a master seed.
    pub fn new(content: &Content, seed: u64) -> Dungeon {
        let plan = Plan::new(content, seed, Options::default());
        Dungeon { content: content.clone(), options: Options::default(), seed, plan }
    }

    /// As [`Dungeon::new`], with options.
    pub fn with_options(content: &Content, seed: u64, options: &Options) -> Result<Dungeon, Error> {
        let (size, least) = (options.size.unwrap_or(content.pack.size), content.pack.least_size);
        if !size.holds(least) || !Size::new(Size::LONGEST, Size::LONGEST).holds(size) {
            return Err(Error::BadSize { size, least });
        }
        if let Some(machine) =
            options.machine.filter(|&machine| content[machine].depth == Depths::NONE)
        {
            return Err(Error::Unsupported { machine: content[machine].key().to_owned() });
        }
        if ProfileDraw::new(content, Options { machine: None, ..*options }).is_empty() {
            return Err(Error::NoSuchLayout);
        }
        if let Some(machine) = options.machine
            && ProfileDraw::new(content, *options).is_empty()
        {
            return Err(Error::Unwanted { machine: content[machine].key().to_owned() });
        }
        let plan = Plan::new(content, seed, *options);
        Ok(Dungeon { content: content.clone(), options: *options, seed, plan })
    }

    /// The dungeon of another seed, with the same content and options.
    pub fn with_seed(&self, seed: u64) -> Dungeon {
        let plan = Plan::new(&self.content, seed, self.options);
        Dungeon { content: self.content.clone(), options: self.options, seed, plan }
    }

    /// The dungeon with a plan that was stored, if that is a whole one.
    #[cfg(feature = "viewer")]
    pub(crate) fn with_pages(self, pages: Vec<Page>) -> Option<Dungeon> {
        Some(Dungeon { plan: self.plan.with_pages(pages)?, ..self })
    }

    /// Every level, from the first, each built when it is asked for.
    pub fn levels(&self) -> impl Iterator<Item = Result<Level, Error>> {
        self.content.depths().map(|depth| self.level(depth))
    }

    /// A game that starts at the first stairs.
    pub fn play(self) -> Result<Game<Dungeon>, Error> {
        let first = self.level(1)?;
        Ok(Game::new(self, first))
    }

    /// The options that it was made with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Builds and proves one level.
    pub fn level(&self, depth: u8) -> Result<Level, Error> {
        Ok(self.watch(depth, &mut |_, _| ())?.level)
    }

    /// As [`Dungeon::level`], telling an observer of each step.
    pub fn watch(&self, depth: u8, observer: Observer) -> Result<Built, Error> {
        let last = self.content.pack.last_depth();
        let page = self.plan.page(depth).ok_or(Error::NoSuchDepth { depth, last })?;
        let mut setbacks = Vec::new();
        for attempt in 0..ATTEMPTS {
            match self.attempt(page, attempt, observer) {
                Ok(level) => return Ok(Built { level, setbacks }),
                Err(setback) => setbacks.push(setback),
            }
        }
        let times =
            |setback: &&Setback| setbacks.iter().filter(|other| setback.is_like(other)).count();
        let commonest = *setbacks.iter().max_by_key(times).expect("there was an attempt");
        let commonest = self.overcrowding(page, commonest).unwrap_or(commonest);
        Err(Error::Unbuildable { depth, commonest, why: commonest.describe(&self.content) })
    }

    /// One attempt to build and prove the level of a page.
    pub(crate) fn attempt(
        &self,
        page: &Page,
        attempt: u32,
        observer: Observer,
    ) -> Result<Level, Setback> {
        let level = mapgen::build(&self.content, self.seed, self.size(), page, attempt, observer)
            .map_err(|(stage, reason)| Setback::Stage(stage, reason))?;
        proof::prove_built(&level).map_err(Setback::Proof)?;
        observer(Event::Finished(Stage::Proof), &level);
        Ok(level)
    }

    /// A vault that fits when it is the only one is not at fault. The quota that fills the level is.
    fn overcrowding(&self, page: &Page, setback: Setback) -> Option<Setback> {
        const ATTEMPTS_ALONE: u32 = 6;
        let Setback::Stage(stage, Reason::Vault(machine, cause)) = setback else { return None };
        let crowded_out = page.vaults.iter().skip(1).find(|vault| vault.machine == machine)?;
        let mut alone = page.clone();
        alone.vaults = vec![crowded_out.clone()];
        let fits = |attempt| {
            let outcome = self.attempt(&alone, attempt, &mut |_, _| ());
            !matches!(outcome, Err(Setback::Stage(_, Reason::Vault(..))))
        };
        if !(0..ATTEMPTS_ALONE).any(fits) {
            return None;
        }
        let count = |quota| page.vaults.iter().filter(|vault| vault.quota == Some(quota)).count();
        let quotas = self.content.quotas.iter().map(|(quota, _)| (count(quota), quota));
        let (count, quota) = quotas.max()?;
        (count > 1).then_some(Setback::Stage(stage, Reason::Quota(quota, cause)))
    }

    /// Its master seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// What is settled for each depth before its map is made.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The tables that it is built from.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// The size of its maps.
    pub fn size(&self) -> Size {
        self.options.size.unwrap_or(self.content.pack.size)
    }

    /// Its seed, with a digest of all else that decides its levels.
    pub fn share_code(&self) -> ShareCode {
        let Size { width, height } = self.size();
        let parts = [DUNGEON_VERSION.into(), width as u64, height as u64];
        let digest = parts.into_iter().fold(Seed(self.content.digest()), Seed::nth);
        let digest = self
            .options
            .machine
            .iter()
            .fold(digest, |digest, &machine| digest.named(self.content[machine].key()));
        let digest =
            self.options.layout.iter().fold(digest, |digest, &layout| digest.nth(layout as u64));
        ShareCode { seed: self.seed, tail: Some((digest.0 >> 40) as u32) }
    }
}

impl LevelSource for Dungeon {
    type Error = Error;
    fn level(&self, depth: u8) -> Result<Option<Level>, Error> {
        self.content.depths().contains(&depth).then(|| Dungeon::level(self, depth)).transpose()
    }
}

impl Setback {
    /// In words, naming the row if there is one.
    pub fn describe(&self, content: &Content) -> String {
        match *self {
            Setback::Proof(fault) => format!("the proof found that {fault}"),
            Setback::Stage(_, Reason::Vault(machine, cause)) => {
                format!("machine `{}` could not be placed: {cause}", content[machine].key())
            }
            Setback::Stage(_, Reason::Quota(quota, _)) => {
                format!("quota `{}` asked for more machines than fit", content[quota].key())
            }
            Setback::Stage(stage, reason) => {
                format!("the {} stage could not place something: {}", stage.name(), reason.cause())
            }
        }
    }

    /// As [`Setback::describe`], without the cell where it showed.
    pub(crate) fn cause(&self, content: &Content) -> String {
        match self {
            Setback::Proof(fault) => format!("the proof found that {}", fault.kind),
            Setback::Stage(..) => self.describe(content),
        }
    }

    /// Whether the two have one cause, wherever it showed.
    pub fn is_like(&self, other: &Setback) -> bool {
        match (self, other) {
            (Setback::Proof(a), Setback::Proof(b)) => a.kind == b.kind,
            _ => self == other,
        }
    }
}

/// A master seed as people pass it on: `42@9f3a1c`, or a bare `42`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShareCode {
    /// The master seed.
    pub seed: u64,
    /// A digest of the content, the options and [`DUNGEON_VERSION`].
    pub tail: Option<u32>,
}

impl ShareCode {
    /// The seed, unless this code was made with other content or options than `local`.
    pub fn agree(self, local: ShareCode) -> Result<u64, String> {
        let here = ShareCode { seed: self.seed, ..local };
        if self.tail.is_some() && self != here {
            return Err(format!(
                "{self} needs another pack, mods, options or version; here that seed is {here}"
            ));
        }
        Ok(self.seed)
    }
}

impl fmt::Display for ShareCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.seed)?;
        self.tail.iter().try_for_each(|tail| write!(f, "@{tail:06x}"))
    }
}

impl FromStr for ShareCode {
    type Err = String;
    fn from_str(text: &str) -> Result<ShareCode, String> {
        let (seed, tail) =
            text.split_once('@').map_or((text, None), |(seed, tail)| (seed, Some(tail.trim())));
        let read_tail = |tail: &str| {
            let digits = u32::from_str_radix(tail, 16).ok().filter(|_| tail.len() == 6);
            digits.ok_or("a share code ends in six hex digits, as in 42@9f3a1c")
        };
        let seed = seed
            .trim()
            .parse()
            .map_err(|_| format!("a seed is a number from 0 to {}", u64::MAX))?;
        Ok(ShareCode { seed, tail: tail.map(read_tail).transpose()? })
    }
}
