//! The way in: plan a run, then build, prove and if need be retry each level.

mod error;
mod extended;
mod share_code;

pub use error::{Error, FailedAttempt};
pub use extended::Extended;
pub use share_code::{ShareCode, ShareCodeError};

use crate::content::{Address, Content, Depths, Outline, Profile, Row};
use crate::grid::Size;
use crate::level::Level;
use crate::mapgen::{self, Event, Extension, Observer, Reason, Stage};
use crate::plan::{Options, Page, Plan, ProfileDraw};
use crate::proof;
use crate::rng::Seed;
use crate::sim::{Game, LevelSource};

/// Raised by any release that gives other levels for the same content, seed and options.
pub const DUNGEON_VERSION: u32 = 2;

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

/// A proved level, and the attempts that came before it.
#[derive(Clone, Debug)]
pub struct Built {
    /// The level.
    pub level: Level,
    /// Why each earlier attempt was thrown away.
    pub failed_attempts: Vec<FailedAttempt>,
}

impl Dungeon {
    /// The dungeon of a master seed.
    pub fn new(content: &Content, seed: u64) -> Dungeon {
        Dungeon::planned(content, seed, Options::default())
    }

    /// As [`Dungeon::new`], with options.
    pub fn with_options(content: &Content, seed: u64, options: &Options) -> Result<Dungeon, Error> {
        let plot = options.plot.or_else(|| crate::plan::host_plot(content, options.machine?));
        let options = Options { plot, ..*options };
        check_options(content, options)?;
        Ok(Dungeon::planned(content, seed, options))
    }

    /// The dungeon of another seed, with the same content and options.
    pub fn with_seed(&self, seed: u64) -> Dungeon {
        Dungeon::planned(&self.content, seed, self.options)
    }

    fn planned(content: &Content, seed: u64, options: Options) -> Dungeon {
        Dungeon { content: content.clone(), options, seed, plan: Plan::new(content, seed, options) }
    }

    /// The dungeon with a plan that was stored, if that is a whole one.
    pub(crate) fn with_pages(self, pages: Vec<Page>) -> Option<Dungeon> {
        Some(Dungeon { plan: self.plan.with_pages(pages)?, ..self })
    }

    /// Every level of the trunk, from the first, each built when it is asked for.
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

    /// Builds and proves one level of the trunk.
    pub fn level(&self, depth: u8) -> Result<Level, Error> {
        self.level_at(depth.into())
    }

    /// As [`Dungeon::level`], for a level of the trunk or of any branch.
    pub fn level_at(&self, address: Address) -> Result<Level, Error> {
        Ok(self.watch_at(address, &mut |_, _| ())?.level)
    }

    /// As [`Dungeon::level`], telling an observer of each step.
    pub fn watch(&self, depth: u8, observer: Observer) -> Result<Built, Error> {
        self.watch_at(depth.into(), observer)
    }

    /// As [`Dungeon::watch`], for a level of the trunk or of any branch.
    pub fn watch_at(&self, address: Address, observer: Observer) -> Result<Built, Error> {
        self.build(address, None, observer)
    }

    fn build(
        &self,
        address: Address,
        extension: Option<&dyn Extension>,
        observer: Observer,
    ) -> Result<Built, Error> {
        let page = self.plan.page(address).ok_or_else(|| self.lack_of(address))?;
        let mut failed_attempts = Vec::new();
        for attempt in 0..ATTEMPTS {
            match self.attempt_with(page, attempt, extension, observer) {
                Ok(level) => return Ok(Built { level, failed_attempts }),
                Err(failed) => failed_attempts.push(failed),
            }
        }
        let times = |one: &&FailedAttempt| {
            failed_attempts.iter().filter(|other| one.is_like(other)).count()
        };
        let commonest = *failed_attempts.iter().max_by_key(times).expect("there was an attempt");
        let commonest = self.overcrowding(page, commonest).unwrap_or(commonest);
        let level = address.text(&self.content);
        Err(Error::Unbuildable {
            address,
            level,
            commonest,
            why: commonest.describe(&self.content),
        })
    }

    /// Why the run has no level at an address.
    pub fn lack_of(&self, Address { branch, depth }: Address) -> Error {
        let last = self.outline().depths_of(branch);
        match branch {
            Some(id) => {
                Error::NoSuchLevel { branch: self.content[id].key().to_owned(), depth, last }
            }
            None => Error::NoSuchDepth { depth, last },
        }
    }

    /// One attempt to build and prove the level of a page.
    pub(crate) fn attempt(
        &self,
        page: &Page,
        attempt: u32,
        observer: Observer,
    ) -> Result<Level, FailedAttempt> {
        self.attempt_with(page, attempt, None, observer)
    }

    fn attempt_with(
        &self,
        page: &Page,
        attempt: u32,
        extension: Option<&dyn Extension>,
        observer: Observer,
    ) -> Result<Level, FailedAttempt> {
        let level = mapgen::build(&self.content, self.seed, page, attempt, extension, observer)
            .map_err(|(stage, reason)| FailedAttempt::Stage(stage, reason))?;
        proof::prove_built(&level).map_err(FailedAttempt::Proof)?;
        observer(Event::Finished(Stage::Proof), &level);
        Ok(level)
    }

    /// A vault that fits when it is the only one is not at fault. The quota that fills the level is.
    fn overcrowding(&self, page: &Page, failed: FailedAttempt) -> Option<FailedAttempt> {
        const ATTEMPTS_ALONE: u32 = 6;
        let FailedAttempt::Stage(stage, Reason::Vault(machine, cause)) = failed else {
            return None;
        };
        let crowded_out = page.vaults.iter().skip(1).find(|vault| vault.machine == machine)?;
        let mut alone = page.clone();
        alone.vaults = vec![crowded_out.clone()];
        let fits = |attempt| {
            let outcome = self.attempt(&alone, attempt, &mut |_, _| ());
            !matches!(outcome, Err(FailedAttempt::Stage(_, Reason::Vault(..))))
        };
        if !(0..ATTEMPTS_ALONE).any(fits) {
            return None;
        }
        let count = |quota| page.vaults.iter().filter(|vault| vault.quota == Some(quota)).count();
        let quotas = self.content.quotas.iter().map(|(quota, _)| (count(quota), quota));
        let (count, quota) = quotas.max()?;
        (count > 1).then_some(FailedAttempt::Stage(stage, Reason::Quota(quota, cause)))
    }

    /// Its master seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// What is settled for each depth before its map is made.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Which levels it has, and how they are joined.
    pub fn outline(&self) -> &Outline {
        self.plan.outline()
    }

    /// The level that stands here for one of another run, whose content is `other`: the same if there
    /// is one, or else the last of its branch. For a branch that this run lacks, it is the first level.
    pub fn counterpart(&self, address: Address, other: &Content) -> Address {
        let Some(own) = address.in_other(other, &self.content) else { return Address::FIRST };
        match self.outline().depths_of(own.branch) {
            0 => Address::FIRST,
            last => own.with_depth(own.depth.clamp(1, last)),
        }
    }

    /// The tables that it is built from.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// The size of one level's map.
    pub fn size_at(&self, address: impl Into<Address>) -> Size {
        self.plan.page(address).map_or(self.size(), |page| page.size)
    }

    /// The size of its maps, where their profile has none of its own.
    pub fn size(&self) -> Size {
        self.options.size.unwrap_or(self.content.pack.size)
    }

    /// Its seed, with a digest of all else that decides its levels.
    pub fn share_code(&self) -> ShareCode {
        let Size { width, height } = self.size();
        let mut digest = Seed(self.content.digest());
        for number in [DUNGEON_VERSION.into(), width as u64, height as u64] {
            digest = digest.nth(number);
        }
        let has_own_size = |(_, profile): (_, &Row<Profile>)| profile.size.is_some();
        if self.options.size.is_some() && self.content.profiles.iter().any(has_own_size) {
            digest = digest.named("one size");
        }
        if let Some(machine) = self.options.machine {
            digest = digest.named(self.content[machine].key());
        }
        if let Some(layout) = self.options.layout {
            digest = digest.nth(layout as u64);
        }
        if let Some(plot) = self.options.plot {
            digest = digest.named("plot").named(self.content[plot].key());
        }
        if let Some(profile) = self.options.profile {
            digest = digest.named("profile").named(self.content[profile].key());
        }
        // The tail is the top 24 bits: six hex digits.
        ShareCode { seed: self.seed, tail: Some((digest.0 >> 40) as u32) }
    }
}

/// Whether some options can give levels with some content.
fn check_options(content: &Content, options: Options) -> Result<(), Error> {
    let size = options.size.unwrap_or(content.pack.size);
    let least = content.pack.least_size;
    if !size.holds(least) || !Size::new(Size::LONGEST, Size::LONGEST).holds(size) {
        return Err(Error::BadSize { size, least });
    }
    if ProfileDraw::new(content, Options { machine: None, ..options }).is_empty() {
        return Err(match options.profile {
            Some(profile) => Error::OtherLayout { profile: content[profile].key().to_owned() },
            None => Error::NoSuchLayout,
        });
    }
    if let Some(plot) = options.plot
        && content[plot].depth == Depths::NONE
    {
        return Err(Error::UnsupportedPlot { plot: content[plot].key().to_owned() });
    }
    let Some(machine) = options.machine else { return Ok(()) };
    let name = || content[machine].key().to_owned();
    if content[machine].depth == Depths::NONE {
        return Err(Error::Unsupported { machine: name() });
    }
    if ProfileDraw::new(content, options).is_empty() {
        return Err(Error::Unwanted { machine: name() });
    }
    Ok(())
}

impl LevelSource for Dungeon {
    type Error = Error;
    fn level(&self, depth: u8) -> Result<Option<Level>, Error> {
        LevelSource::level_at(self, depth.into())
    }

    fn level_at(&self, address: Address) -> Result<Option<Level>, Error> {
        self.outline().contains(address).then(|| Dungeon::level_at(self, address)).transpose()
    }

    fn outline(&self) -> Option<&Outline> {
        Some(Dungeon::outline(self))
    }
}
