//! Counting what many runs hold.

mod census;

pub(super) use census::{FIGURES, Pool};

use super::way_down::{Measure, Measures, WayDown, WayDownError};
use crate::Dungeon;
use crate::bot::{Bot, Halt};
use crate::content::{Address, Addresses, AnyId, Content, Id, ItemKind, Outline, PlotKind};
use crate::level::{Level, Origin};
use crate::mapgen::{Event, Reason};
use crate::sim::{Ending, Game, LevelSource};
use census::Census;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::AddAssign;

/// What some runs held. [`stats`](super::stats) lays it out.
pub struct Tally<'a> {
    /// The content that they were built from.
    pub content: &'a Content,
    /// How many have been counted.
    pub runs: u64,
    pub(super) depths: BTreeMap<u8, DepthSums>,
    pub(super) rows: BTreeMap<AnyId, Appearances>,
    /// How many draws were made from each pool at each depth.
    pub(super) draws: BTreeMap<(Pool<'a>, u8), u64>,
    /// Tries that were left out, by row and reason.
    pub(super) rejections: BTreeMap<(AnyId, Reason), Occurrences>,
    /// Levels that were built again, or not at all, by why.
    pub(super) failed_attempts: BTreeMap<String, Occurrences>,
    /// For each metered item and each number of it, the runs that held that number.
    pub(super) metered: BTreeMap<(Id<ItemKind>, u64), u64>,
    /// The bot's runs, by their deepest level and how they ended.
    pub(super) endings: BTreeMap<(u8, Fate), Occurrences>,
    /// Whether the way down each level is measured. That takes longer than to build it.
    is_measuring: bool,
    /// Every level, if so.
    pub(super) measured: Vec<MeasuredLevel>,
    /// The levels whose way down was not found, by why.
    pub(super) unmeasured: BTreeMap<WayDownError, Occurrences>,
}

impl<'a> Tally<'a> {
    /// No runs yet.
    pub fn new(content: &'a Content) -> Tally<'a> {
        Tally {
            content,
            runs: 0,
            depths: BTreeMap::new(),
            rows: BTreeMap::new(),
            draws: BTreeMap::new(),
            rejections: BTreeMap::new(),
            failed_attempts: BTreeMap::new(),
            metered: BTreeMap::new(),
            endings: BTreeMap::new(),
            is_measuring: false,
            measured: Vec::new(),
            unmeasured: BTreeMap::new(),
        }
    }

    /// As [`Tally::new`], for one that also measures the way down each level.
    pub fn measuring(content: &'a Content) -> Tally<'a> {
        Tally { is_measuring: true, ..Tally::new(content) }
    }

    /// The measured levels that have a plot; or all, if none has.
    pub(super) fn judged_levels(&self) -> impl Iterator<Item = &MeasuredLevel> {
        let has_plots = self.measured.iter().any(|level| level.plot.is_some());
        self.measured.iter().filter(move |level| level.plot.is_some() == has_plots)
    }

    /// Builds some levels of a dungeon, and counts them. One of a branch counts for the depth that it
    /// is as hard as.
    pub fn count_run(&mut self, dungeon: &Dungeon, levels: impl Into<Addresses>) {
        let levels = levels.into();
        self.runs += 1;
        let mut loot = Vec::new();
        for address in dungeon.outline().addresses().filter(|&address| levels.contains(address)) {
            if let Some((level, placed)) = self.build(dungeon, address) {
                self.count_level(dungeon, &level, &placed);
                if self.is_measuring {
                    self.measure(&level);
                }
                loot.extend(level.items.iter().map(|item| item.goods.kind));
            }
        }
        for (id, item) in self.content.items.iter() {
            if item.meter.is_some() || item.nutrition.0 > 0 {
                let count = loot.iter().filter(|&&kind| kind == id).count();
                add_to(&mut self.metered, (id, count as u64), 1);
            }
        }
    }

    /// Builds a level, and counts what goes wrong. Gives it with all that was placed in it, in order.
    fn build(&mut self, dungeon: &Dungeon, address: Address) -> Option<(Level, Vec<Origin>)> {
        let once = Occurrences::once(dungeon.seed(), address);
        let mut placed = Vec::new();
        let outcome = dungeon.watch_at(address, &mut |event, _| match event {
            Event::Begun => placed.clear(),
            Event::Placed(origin) => placed.push(origin),
            Event::Rejected(origin, reason) => {
                if let Some(row) = origin.row() {
                    add_to(&mut self.rejections, (row, reason), once);
                }
            }
            _ => {}
        });
        match outcome {
            Ok(built) => {
                for failed in &built.failed_attempts {
                    let why = format!("built again: {}", failed.cause(self.content));
                    add_to(&mut self.failed_attempts, why, once);
                }
                Some((built.level, placed))
            }
            Err(error) => {
                add_to(&mut self.failed_attempts, error.to_string(), once);
                None
            }
        }
    }

    fn count_level(&mut self, dungeon: &Dungeon, level: &Level, placed: &[Origin]) {
        let sums = FIGURES.map(|figure| (figure.measure)(level) as u64);
        add_to(&mut self.depths, level.depth, DepthSums { levels: 1, sums });

        // Sorted first, so that each pool and row is looked up once.
        let mut census = Census::of(self.content, dungeon, level, placed);
        census.draws.sort_unstable();
        for same in census.draws.chunk_by(|a, b| a == b) {
            add_to(&mut self.draws, (same[0], level.depth), same.len() as u64);
        }
        census.rows.sort_unstable();
        for same in census.rows.chunk_by(|(a, _), (b, _)| a == b) {
            let (row, _) = same[0];
            let times = same.iter().map(|(_, times)| times).sum();
            self.rows.entry(row).or_default().add_level(level, times);
        }
    }

    fn measure(&mut self, level: &Level) {
        let (seed, address) = (level.seed, level.address());
        let measures = match WayDown::of(level) {
            Ok(way) => Some(way.measures),
            // Nothing is amiss with a last depth that has no goal, or that hides it.
            Err(WayDownError::NoEnd | WayDownError::NoWay) if level.down.is_none() => None,
            Err(why) => {
                add_to(&mut self.unmeasured, why, Occurrences::once(seed, address));
                None
            }
        };
        let plot = level
            .plot
            .as_ref()
            .map(|plot| self.content.plots.id(&plot.name).map_or(PlotOf::Peeled, PlotOf::Row));
        self.measured.push(MeasuredLevel { seed, address, depth: level.depth, plot, measures });
    }

    /// Has the bot play some depths of a dungeon. It starts at the first, and is done once it leaves
    /// them.
    pub fn count_bot(&mut self, dungeon: &Dungeon, levels: impl Into<Addresses>) {
        self.count_run_of(Bot::default(), dungeon, levels);
    }

    /// As [`Tally::count_bot`], for a bot of your choosing.
    pub fn count_run_of(&mut self, mut bot: Bot, dungeon: &Dungeon, levels: impl Into<Addresses>) {
        let levels = levels.into();
        let first = dungeon.outline().addresses().find(|&address| levels.contains(address));
        let Some(Ok(first)) = first.map(|address| dungeon.level_at(address)) else { return };
        let mut game = Game::new(SomeDepths { dungeon, levels }, first);
        let outcome = bot.play_on(&mut game, |_, _| ());
        let fate = match (outcome, &game.scene().ending) {
            (_, Some(Ending::Died(cause))) => Fate::Died(cause.clone()),
            (Ok(()) | Err(Halt::Bottom), _) => Fate::Finished,
            (Err(halt), _) => Fate::Halted(halt.to_string()),
        };
        let once = Occurrences::once(dungeon.seed(), game.address());
        add_to(&mut self.endings, (game.scene().player.deepest, fate), once);
    }

    /// Takes in the count of some later runs.
    pub fn absorb(&mut self, later: Tally<'a>) {
        self.runs += later.runs;
        add_all(&mut self.depths, later.depths);
        add_all(&mut self.rows, later.rows);
        add_all(&mut self.draws, later.draws);
        add_all(&mut self.rejections, later.rejections);
        add_all(&mut self.failed_attempts, later.failed_attempts);
        add_all(&mut self.metered, later.metered);
        add_all(&mut self.endings, later.endings);
        self.measured.extend(later.measured);
        add_all(&mut self.unmeasured, later.unmeasured);
    }
}

/// One level, and the measures of its way down if it has one.
pub(super) struct MeasuredLevel {
    pub seed: u64,
    pub address: Address,
    pub depth: u8,
    pub plot: Option<PlotOf>,
    pub measures: Option<Measures>,
}

/// Where a level's plot came from.
#[derive(Clone, Copy)]
pub(super) enum PlotOf {
    Row(Id<PlotKind>),
    Peeled,
}

impl MeasuredLevel {
    pub fn figure(&self, measure: Measure) -> Option<f64> {
        measure.of(self.measures.as_ref()?)
    }
}

/// A dungeon that has only some of its levels.
struct SomeDepths<'a> {
    dungeon: &'a Dungeon,
    levels: Addresses,
}

impl LevelSource for SomeDepths<'_> {
    type Error = crate::Error;

    fn level(&self, depth: u8) -> Result<Option<Level>, crate::Error> {
        self.level_at(depth.into())
    }

    fn level_at(&self, address: Address) -> Result<Option<Level>, crate::Error> {
        if self.levels.contains(address) {
            LevelSource::level_at(self.dungeon, address)
        } else {
            Ok(None)
        }
    }

    fn outline(&self) -> Option<&Outline> {
        Some(self.dungeon.outline())
    }
}

/// Adds a value to the sum for its key.
pub(super) fn add_to<K: Ord, V: AddAssign>(sums: &mut BTreeMap<K, V>, key: K, value: V) {
    match sums.get_mut(&key) {
        Some(sum) => *sum += value,
        None => {
            sums.insert(key, value);
        }
    }
}

fn add_all<K: Ord, V: AddAssign>(sums: &mut BTreeMap<K, V>, more: BTreeMap<K, V>) {
    for (key, value) in more {
        add_to(sums, key, value);
    }
}

/// The levels of one depth, added up.
#[derive(Clone, Copy, Default)]
pub(super) struct DepthSums {
    pub levels: u64,
    /// The sum of each of the [`FIGURES`].
    pub sums: [u64; FIGURES.len()],
}

impl AddAssign for DepthSums {
    fn add_assign(&mut self, more: DepthSums) {
        self.levels += more.levels;
        for (sum, more) in self.sums.iter_mut().zip(more.sums) {
            *sum += more;
        }
    }
}

/// How often one row appears.
#[derive(Clone, Default)]
pub(super) struct Appearances {
    pub times: u64,
    pub levels: u64,
    /// For each depth, the runs in which it first appears there.
    runs_by_first_depth: BTreeMap<u8, u64>,
    /// The last run that it appeared in, while those are being counted.
    last_seed: Option<u64>,
}

impl Appearances {
    pub fn runs(&self) -> u64 {
        self.runs_by_first_depth.values().sum()
    }

    /// Of the runs that it appears in.
    pub fn median_first_depth(&self) -> Option<u8> {
        let all_runs = self.runs();
        let mut runs_so_far = 0;
        for (&depth, runs) in &self.runs_by_first_depth {
            runs_so_far += runs;
            if 2 * runs_so_far >= all_runs {
                return Some(depth);
            }
        }
        None
    }

    fn add_level(&mut self, level: &Level, times: u64) {
        self.times += times;
        self.levels += 1;
        if self.last_seed != Some(level.seed) {
            self.last_seed = Some(level.seed);
            add_to(&mut self.runs_by_first_depth, level.depth, 1);
        }
    }
}

impl AddAssign for Appearances {
    fn add_assign(&mut self, later: Appearances) {
        self.times += later.times;
        self.levels += later.levels;
        add_all(&mut self.runs_by_first_depth, later.runs_by_first_depth);
    }
}

/// How often something happened, and where it first did.
#[derive(Clone, Copy)]
pub(super) struct Occurrences {
    pub times: u64,
    pub first_seed: u64,
    pub first_level: Address,
}

impl Occurrences {
    fn once(seed: u64, level: Address) -> Occurrences {
        Occurrences { times: 1, first_seed: seed, first_level: level }
    }
}

impl AddAssign for Occurrences {
    fn add_assign(&mut self, later: Occurrences) {
        self.times += later.times;
    }
}

/// How a run of the bot's ended.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fate {
    /// With the cause.
    Died(String),
    Finished,
    /// The bot could not go on, and says why.
    Halted(String),
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Fate::Died(cause) => write!(f, "died: {cause}"),
            Fate::Finished => f.write_str("finished"),
            Fate::Halted(why) => f.write_str(why),
        }
    }
}
