//! The plan of a run: all that the master seed settles before any map is made.
//!
//! A page depends only on the pages above it, and is written when it is first asked for.

mod loot;
mod plots;
mod profiles;
mod scout;
mod vaults;

pub(crate) use profiles::ProfileDraw;
pub use scout::Scout;
pub use vaults::Vault;
pub(crate) use vaults::leading_to;

use crate::content::{Content, Id, Layout, MachineKind, PlotKind, Profile};
use crate::grid::{Pos, Rect, Size};
use crate::level::{Goods, ItemSource};
use crate::rng::{Rng, Seed};
use loot::{Ledger, LootDraw};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// Choices that change the levels of a seed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// The size of every map, in place of the pack's.
    pub size: Option<Size>,
    /// A layout to force onto every level, by drawing only the profiles that have it.
    pub layout: Option<Layout>,
    /// A machine to force onto every level, with whichever others it takes to send for it.
    pub machine: Option<Id<MachineKind>>,
    /// A plot to force onto every level.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plot: Option<Id<PlotKind>>,
    /// A profile to build every level with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile: Option<Id<Profile>>,
}

/// The plan for every depth.
#[derive(Clone, Debug)]
pub struct Plan {
    content: Content,
    size: Size,
    options: Options,
    profiles: ProfileDraw,
    seeds: Vec<Seed>,
    pages: Vec<OnceLock<Page>>,
}

/// What the plan holds for one depth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page {
    /// The depth, from 1.
    pub depth: u8,
    /// The level's seed.
    #[serde(skip)]
    pub seed: Seed,
    /// The profile that builds it.
    pub profile: Id<Profile>,
    /// Where the stairs up should be: the spot of the stairs down above.
    pub up: Pos,
    /// Where the stairs down should be; none at the last depth.
    pub down: Option<Pos>,
    /// The loot that the level must hold.
    pub loot: Vec<(Goods, ItemSource)>,
    /// The machines that the level must hold.
    pub vaults: Vec<Vault>,
    /// The plot that the level must have: a forced one, or one that is `required`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plot: Option<Id<PlotKind>>,
    /// A forced machine that only a scenario sends for. It must guard one of the level's keys.
    #[serde(skip)]
    pub key_guard: Option<Id<MachineKind>>,
    /// What the run has been given, this page included.
    #[serde(skip)]
    ledger: Ledger,
}

/// How a map's area compares with the pack's usual one, for which counts are written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    area: i64,
    usual: i64,
}

impl Scale {
    pub fn of(size: Size, content: &Content) -> Scale {
        Scale { area: size.area() as i64, usual: content.pack.size.area() as i64 }
    }

    #[inline]
    fn is_usual(self) -> bool {
        self.area == self.usual
    }

    /// A count for this area, right on average.
    pub fn count(self, usual: i32, rng: &mut Rng) -> i32 {
        rng.share(i64::from(usual) * self.area, self.usual)
    }
}

/// The seed of each level, from the first.
#[inline]
fn level_seeds(master: u64) -> impl Iterator<Item = Seed> {
    let mut rng = Seed(master).rng();
    std::iter::repeat_with(move || rng.seed())
}

impl Plan {
    /// The plan that a master seed gives.
    pub(crate) fn new(content: &Content, master: u64, options: Options) -> Plan {
        let size = options.size.unwrap_or(content.pack.size);
        let seeds: Vec<_> = level_seeds(master).take(content.depths().len()).collect();
        let pages = seeds.iter().map(|_| OnceLock::new()).collect();
        let profiles = ProfileDraw::new(content, options);
        Plan { content: content.clone(), size, options, profiles, seeds, pages }
    }

    /// The profile that a depth would have under another master seed. No page is written.
    #[cfg(feature = "report")]
    pub(crate) fn profile_under(&self, master: u64, depth: u8) -> Option<Id<Profile>> {
        let seed = level_seeds(master).nth(usize::from(depth).checked_sub(1)?)?;
        Some(self.profiles.draw(&self.content, depth, seed))
    }

    /// Every page.
    pub fn pages(&self) -> impl Iterator<Item = &Page> {
        self.content.depths().filter_map(|depth| self.page(depth))
    }

    /// The plan with stored pages in place of its own, if they are a whole plan for this size of map.
    #[cfg(feature = "viewer")]
    pub(crate) fn with_pages(self, pages: Vec<Page>) -> Option<Plan> {
        let is_whole = pages.iter().map(|page| page.depth).eq(self.content.depths());
        if !is_whole || !pages.iter().all(|page| self.can_build(page)) {
            return None;
        }
        let key_guard = self.profiles.key_guard;
        let restore = |(page, &seed)| OnceLock::from(Page { seed, key_guard, ..page });
        let pages = pages.into_iter().zip(&self.seeds).map(restore).collect();
        Some(Plan { pages, ..self })
    }

    /// Whether a stored page has its stairs on the map, and its prizes in parts that exist.
    #[cfg(feature = "viewer")]
    fn can_build(&self, page: &Page) -> bool {
        let has_parts = |vault: &Vault| {
            vault.prizes.iter().all(|&(part, _)| part < self.content[vault.machine].parts.len())
        };
        self.stair_spots().contains(page.up)
            && page.down.is_none_or(|spot| self.stair_spots().contains(spot))
            && page.vaults.iter().all(has_parts)
    }

    /// The page for a depth, if the dungeon has that depth.
    pub fn page(&self, depth: u8) -> Option<&Page> {
        let page = self.pages.get(usize::from(depth).checked_sub(1)?)?;
        Some(page.get_or_init(|| self.write_page(depth)))
    }

    fn write_page(&self, depth: u8) -> Page {
        let content = &self.content;
        let seed = self.seeds[usize::from(depth) - 1];
        let scale = Scale::of(self.size, content);
        let above = self.page(depth - 1);

        let rng = &mut seed.named("stair spots").rng();
        let up = above.and_then(|page| page.down).unwrap_or_else(|| self.stair_spots().pick(rng));
        let down = (depth < content.pack.last_depth()).then(|| self.spot_far_from(up, depth, rng));

        let mut ledger = Ledger::default();
        match above {
            Some(page) => ledger.clone_from(&page.ledger),
            None => ledger.reset(content),
        }
        let mut loot = Vec::with_capacity(16);
        LootDraw::new(content, depth, &mut ledger, &mut loot).draw(seed, scale, |_| true);
        let mut vaults = Vec::new();
        let forced = self.options.machine;
        vaults::draw(content, forced, &mut ledger.quotas, depth, seed, scale, &mut vaults);

        let profile = self.profiles.draw(content, depth, seed);
        let key_guard = self.profiles.key_guard;
        let plot = plots::draw(content, self.options.plot, depth, seed, &mut loot);
        Page { depth, seed, profile, up, down, loot, vaults, plot, key_guard, ledger }
    }

    /// Where stairs may be: inside the map's border, with room for the wall of their recess.
    fn stair_spots(&self) -> Rect {
        self.size.rect().grown(-2)
    }

    /// The first spot that is far enough from `other`, or else the furthest tried.
    fn spot_far_from(&self, other: Pos, depth: u8, rng: &mut Rng) -> Pos {
        const TRIES: usize = 200;
        let apart = (self.size.width * self.content.plan.stairs_apart.at(depth) + 99) / 100;
        let mut best = other;
        for _ in 0..TRIES {
            let spot = self.stair_spots().pick(rng);
            best = std::cmp::max_by_key(best, spot, |spot| spot.distance_squared(other));
            if best.distance_squared(other) >= apart * apart {
                break;
            }
        }
        best
    }
}
