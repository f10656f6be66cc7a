//! The plan of a run: all that the master seed settles before any map is made.
//!
//! A page depends only on the pages above it, and is written when it is first asked for.

mod branches;
mod loot;
mod option_names;
mod plots;
mod profiles;
mod scout;
mod set_pieces;
mod vaults;

pub use branches::Hoard;
pub(crate) use profiles::{ProfileDraw, host_plot};
pub use scout::Scout;
pub use set_pieces::Turns;
pub use vaults::Vault;
pub(crate) use vaults::leading_to;

pub use option_names::OptionNames;

use crate::content::{
    Address, Content, Id, Layout, MachineKind, Outline, PlotKind, Profile, Stairway,
};
use crate::grid::{Pos, Rect, Size};
use crate::level::{Goods, ItemSource, Links};
use crate::rng::{Rng, Seed};
use loot::{Affixed, Ledger, LootDraw};
use serde::{Deserialize, Serialize};
use set_pieces::Appointments;
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// Choices that change the levels of a seed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// The size of every map, in place of the pack's and the profiles' own.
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
    master: u64,
    options: Options,
    profiles: ProfileDraw,
    seeds: Vec<Seed>,
    trunk: OnceLock<Trunk>,
    outline: OnceLock<Outline>,
    /// The trunk's.
    pages: Vec<OnceLock<Page>>,
    branch_pages: OnceLock<BTreeMap<Address, OnceLock<Page>>>,
}

/// What the plan holds for one depth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page {
    /// How hard the level is. On the trunk, that is its depth.
    pub depth: u8,
    /// The level's seed.
    #[serde(skip)]
    pub seed: Seed,
    /// The profile that builds it.
    pub profile: Id<Profile>,
    /// The size of its map.
    #[serde(skip)]
    pub size: Size,
    /// Where the stairs up should be: the spot of the stairs down above, scaled to this map.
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
    /// The `unique` rows that this level may draw.
    #[serde(default, skip_serializing_if = "Turns::is_empty")]
    pub turns: Turns,
    /// A forced machine that only a scenario sends for. It must guard a key, or be in a place of the plot.
    #[serde(skip)]
    pub key_guard: Option<Id<MachineKind>>,
    /// Its address, where its stairs up lead, and what its stairs down need.
    #[serde(skip)]
    pub links: Links,
    /// The entrances and the portal that it must have.
    #[serde(skip)]
    pub side_stairs: Vec<Stairway>,
    /// The tokens and prizes that branches and `[depth]` rows lay on it.
    #[serde(skip)]
    pub hoards: Vec<Hoard>,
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

    /// Whether it is under the usual area.
    pub fn is_small(self) -> bool {
        self.area < self.usual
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

/// Keeps only those of some choices that `suit`, unless none does.
fn narrow<T: Copy>(choices: &mut Vec<(T, i32)>, suits: impl Fn(T) -> bool) {
    if choices.iter().any(|&(choice, _)| suits(choice)) {
        choices.retain(|&(choice, _)| suits(choice));
    }
}

/// The size of a profile's maps.
#[inline]
fn size_of(content: &Content, options: &Options, profile: Id<Profile>) -> Size {
    let forced = options.size.filter(|_| !content[profile].is_whole_level());
    forced.or(content[profile].size).unwrap_or(content.pack.size)
}

/// Where stairs may be: inside the map's border, with room for the wall of their recess.
fn stair_spots(size: Size) -> Rect {
    size.rect().grown(-2)
}

/// What the draws for one level go by.
struct Setting<'a> {
    content: &'a Content,
    options: &'a Options,
    appointments: &'a Appointments,
    depth: u8,
    seed: Seed,
    profile: Id<Profile>,
    scale: Scale,
    affixed: Affixed<'a>,
}

/// What is settled for the whole trunk before its first page is written.
#[derive(Clone, Debug)]
struct Trunk {
    appointments: Appointments,
    /// Each depth, with its profile.
    levels: Vec<(u8, Id<Profile>)>,
    turns: Vec<Turns>,
}

impl Plan {
    /// The plan that a master seed gives.
    pub(crate) fn new(content: &Content, master: u64, options: Options) -> Plan {
        let seeds: Vec<_> = level_seeds(master).take(content.depths().len()).collect();
        let pages = seeds.iter().map(|_| OnceLock::new()).collect();
        let profiles = ProfileDraw::new(content, options);
        let trunk = OnceLock::new();
        Plan {
            content: content.clone(),
            master,
            options,
            profiles,
            seeds,
            trunk,
            outline: OnceLock::new(),
            pages,
            branch_pages: OnceLock::new(),
        }
    }

    /// The profile that a depth would have under another master seed. No page is written.
    #[cfg(feature = "report")]
    pub(crate) fn profile_under(&self, master: u64, depth: u8) -> Option<Id<Profile>> {
        let mut appointments = Appointments::default();
        appointments.draw(&self.content, master);
        // Only a `unique` profile makes one level's draw depend on those above it.
        let has_uniques = self.content.profiles.iter().any(|(_, profile)| profile.unique);
        let first = if has_uniques { 1 } else { depth };
        let mut levels = self.levels_under(master, first, &appointments);
        levels.find(|&(own, _)| own == depth).map(|(_, profile)| profile)
    }

    /// Each depth from the `first`, with the profile that it has under a master seed.
    fn levels_under(
        &self,
        master: u64,
        first: u8,
        appointments: &Appointments,
    ) -> impl Iterator<Item = (u8, Id<Profile>)> {
        let mut had = Vec::new();
        let levels = self.content.depths().zip(level_seeds(master));
        levels.filter(move |&(depth, _)| depth >= first).map(move |(depth, seed)| {
            (depth, self.profiles.draw(&self.content, depth, seed, appointments, &mut had))
        })
    }

    fn trunk(&self) -> &Trunk {
        self.trunk.get_or_init(|| {
            let mut appointments = Appointments::default();
            appointments.draw(&self.content, self.master);
            let levels: Vec<_> = self.levels_under(self.master, 1, &appointments).collect();
            let turns = Turns::deal(&self.content, self.master, &levels);
            Trunk { appointments, levels, turns }
        })
    }

    /// Which levels the run has, and how they are joined.
    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::draw(&self.content, self.master))
    }

    /// Every page of the trunk.
    pub fn pages(&self) -> impl Iterator<Item = &Page> {
        self.content.depths().filter_map(|depth| self.page(depth))
    }

    /// The plan with stored pages in place of its own, if they are a whole plan for this size of map.
    pub(crate) fn with_pages(self, pages: Vec<Page>) -> Option<Plan> {
        let is_whole = pages.iter().map(|page| page.depth).eq(self.content.depths());
        if !is_whole || !pages.iter().all(|page| self.can_build(page)) {
            return None;
        }
        let key_guard = self.profiles.key_guard;
        let restore = |(page, &seed): (Page, _)| {
            let size = size_of(&self.content, &self.options, page.profile);
            let mut page = Page { seed, size, key_guard, ..page };
            self.link(page.depth.into(), &mut page);
            OnceLock::from(page)
        };
        let pages = pages.into_iter().zip(&self.seeds).map(restore).collect();
        Some(Plan { pages, ..self })
    }

    /// Whether a stored page has its stairs on the map, and its prizes in parts that exist.
    fn can_build(&self, page: &Page) -> bool {
        let has_parts = |vault: &Vault| {
            vault.prizes.iter().all(|&(part, _)| part < self.content[vault.machine].parts.len())
        };
        let spots = stair_spots(size_of(&self.content, &self.options, page.profile));
        spots.contains(page.up)
            && page.down.is_none_or(|spot| spots.contains(spot))
            && page.vaults.iter().all(has_parts)
    }

    /// The page for a level, if the run has it.
    pub fn page(&self, address: impl Into<Address>) -> Option<&Page> {
        let address: Address = address.into();
        let page = match address.branch {
            None => self.pages.get(usize::from(address.depth).checked_sub(1)?)?,
            Some(_) => self.branch_pages().get(&address)?,
        };
        Some(page.get_or_init(|| {
            let mut page = match address.branch {
                None => self.write_page(address.depth),
                Some(branch) => self.write_branch_page(branch, address),
            };
            self.link(address, &mut page);
            page
        }))
    }

    fn branch_pages(&self) -> &BTreeMap<Address, OnceLock<Page>> {
        self.branch_pages.get_or_init(|| {
            let addresses = self.outline().addresses().filter(|address| address.branch.is_some());
            addresses.map(|address| (address, OnceLock::new())).collect()
        })
    }

    /// What the draws for a page go by.
    fn setting<'a>(
        &'a self,
        appointments: &'a Appointments,
        depth: u8,
        seed: Seed,
        profile: Id<Profile>,
    ) -> Setting<'a> {
        let Plan { content, options, .. } = self;
        let scale = Scale::of(size_of(content, options, profile), content);
        let affixed = Affixed::All;
        Setting { content, options, appointments, depth, seed, profile, scale, affixed }
    }

    fn write_page(&self, depth: u8) -> Page {
        let Plan { content, options, .. } = self;
        let Trunk { appointments, levels, turns } = self.trunk();
        let nth = usize::from(depth) - 1;
        let seed = self.seeds[nth];
        let (_, profile) = levels[nth];
        let size = size_of(content, options, profile);
        let setting = self.setting(appointments, depth, seed, profile);
        let above = self.page(depth - 1);

        let (up, down) = self.stair_spots_of(depth.into(), size, seed);

        let mut ledger = Ledger::default();
        match above {
            Some(page) => ledger.clone_from(&page.ledger),
            None => ledger.reset(content),
        }
        let mut vaults = Vec::new();
        vaults::draw(&setting, &mut ledger.vaults, &mut vaults);
        let mut loot = Vec::with_capacity(16);
        LootDraw::new(&setting, &mut ledger, &mut loot).draw(seed, setting.scale, |_| true);
        let plot = plots::draw(&setting, &mut loot);

        let turns = turns[nth].clone();
        let key_guard = self.profiles.key_guard;
        Page {
            depth,
            seed,
            profile,
            size,
            up,
            down,
            loot,
            vaults,
            plot,
            turns,
            key_guard,
            links: Links::default(),
            side_stairs: Vec::new(),
            hoards: Vec::new(),
            ledger,
        }
    }

    /// Where a level's stairs up should be, and any stairs down.
    fn stair_spots_of(&self, address: Address, size: Size, seed: Seed) -> (Pos, Option<Pos>) {
        let rng = &mut seed.named("stair spots").rng();
        let spots = stair_spots(size);
        let up = match self.page(address.with_depth(address.depth - 1)) {
            Some(&Page { down: Some(spot), size, .. }) => stair_spots(size).scale_to(spots, spot),
            _ => spots.pick(rng),
        };
        let outline = self.outline();
        let has_stairs_down = address.depth < outline.depths_of(address.branch);
        (
            up,
            has_stairs_down.then(|| self.spot_far_from(up, size, outline.difficulty(address), rng)),
        )
    }

    /// The first spot that is far enough from `other`, or else the furthest tried.
    fn spot_far_from(&self, other: Pos, size: Size, depth: u8, rng: &mut Rng) -> Pos {
        const TRIES: usize = 200;
        let apart = (size.width * self.content.plan.stairs_apart.at(depth) + 99) / 100;
        let mut best = other;
        for _ in 0..TRIES {
            let spot = stair_spots(size).pick(rng);
            best = std::cmp::max_by_key(best, spot, |spot| spot.distance_squared(other));
            if best.distance_squared(other) >= apart * apart {
                break;
            }
        }
        best
    }
}
