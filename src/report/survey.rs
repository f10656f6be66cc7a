//! Building some levels of each profile, to find what it asks for and does not get.

use super::plural;
use super::sample::Sample;
use crate::content::{Address, AnyId, Content, Id, Profile, Remark, Scenario, Severity, Weighted};
use crate::level::{Level, LevelPlot, Lock, Origin};
use crate::mapgen::{Event, Reason, Stage};
use crate::{Dungeon, Error, FailedAttempt, proof};
use std::collections::BTreeMap;

/// How many levels of a profile are built; and how many if those leave something to report.
const FEW_LEVELS: u64 = 24;
const MANY_LEVELS: u64 = 200;
/// A survey ends at this many levels that cannot be built, since each costs every attempt.
const MOST_FAILURES: u64 = 4;
/// What a scenario asks for is reported if it is missing from one level in this many.
const NOTABLE: u64 = 10;
/// A room or an autogenerator is reported if it had this many tries, and none succeeded.
const FAIR_TRIES: u64 = 100;

/// What some levels of one profile were like.
pub struct Survey {
    profile: Id<Profile>,
    levels: u64,
    failures: u64,
    /// The first level that could not be built: its seed, its depth, and why.
    first_failure: Option<(u64, u8, FailedAttempt)>,
    zones: Shortfall,
    keys: Shortfall,
    /// The tries of each room and autogenerator.
    tries: BTreeMap<AnyId, Tries>,
}

/// How many levels have less of something than they asked for, and how many of those have none.
#[derive(Default)]
struct Shortfall {
    fewer: u64,
    none: u64,
}

#[derive(Clone, Copy, Default)]
struct Tries {
    placed: u64,
    rejected: u64,
    last_reason: Option<Reason>,
}

impl Survey {
    /// Builds levels of a profile, over the depths where it is drawn.
    pub fn of(content: &Content, profile: Id<Profile>) -> Survey {
        let mut survey = Survey {
            profile,
            levels: 0,
            failures: 0,
            first_failure: None,
            zones: Shortfall::default(),
            keys: Shortfall::default(),
            tries: BTreeMap::new(),
        };
        let is_drawn = |&depth: &u8| content[profile].weight_at(depth) > 0;
        let depths: Vec<_> = content.depths().filter(is_drawn).collect();
        for (dungeon, depth) in Sample::new(&Dungeon::new(content, 1), Some(profile), &depths) {
            survey.build(&dungeon, depth);
            if survey.is_over() {
                break;
            }
        }
        survey
    }

    /// What is wrong with the profiles of some surveys, and with the rooms and features that they try.
    pub fn remarks(content: &Content, surveys: &[Survey]) -> Vec<Remark> {
        let mut remarks = Vec::new();
        let mut totals = BTreeMap::<AnyId, Tries>::new();
        for survey in surveys {
            remarks.extend(survey.failure(content));
            remarks.extend(survey.shortfall(&survey.zones, "zones"));
            remarks.extend(survey.shortfall(&survey.keys, "keys"));
            for (&row, tries) in &survey.tries {
                let total = totals.entry(row).or_default();
                total.placed += tries.placed;
                total.rejected += tries.rejected;
                total.last_reason = total.last_reason.or(tries.last_reason);
            }
        }
        remarks.extend(totals.into_iter().filter_map(|(row, tries)| misfit(row, tries)));
        remarks
    }

    fn is_over(&self) -> bool {
        let has_news =
            self.failures > 0 || self.is_notable(&self.zones) || self.is_notable(&self.keys);
        let wanted = if has_news { MANY_LEVELS } else { FEW_LEVELS };
        self.levels >= wanted || self.failures >= MOST_FAILURES
    }

    fn is_notable(&self, shortfall: &Shortfall) -> bool {
        shortfall.fewer > 0 && shortfall.fewer * NOTABLE >= self.levels
    }

    fn build(&mut self, dungeon: &Dungeon, depth: u8) {
        self.levels += 1;
        match dungeon.watch(depth, &mut |event, _| self.note(event)) {
            Ok(built) => {
                let plot = built.level.plot.as_ref();
                if let Some(rules) = &dungeon.content()[self.profile].scenario
                    && plot.map_or(rules.peeled.at(depth) == 100, |plot| {
                        plot.name == LevelPlot::PEELED
                    })
                {
                    self.count_locks(&built.level, rules);
                }
            }
            Err(error) => {
                self.failures += 1;
                if let Error::Unbuildable { commonest, .. } = error {
                    self.first_failure.get_or_insert((dungeon.seed(), depth, commonest));
                }
            }
        }
    }

    fn note(&mut self, event: Event) {
        let (origin, reason) = match event {
            Event::Placed(origin) => (origin, None),
            Event::Rejected(origin, reason) => (origin, Some(reason)),
            _ => return,
        };
        let row = match origin {
            Origin::Room(room) => room.into(),
            Origin::Autogenerator(feature) => feature.into(),
            _ => return,
        };
        let tries = self.tries.entry(row).or_default();
        match reason {
            None => tries.placed += 1,
            Some(_) => tries.rejected += 1,
        }
        tries.last_reason = reason.or(tries.last_reason);
    }

    fn count_locks(&mut self, level: &Level, rules: &Scenario) {
        let gates = || level.locks.iter().filter(|lock| lock.zone.is_some());
        let takes_key = |lock: &&Lock| {
            lock.wire.is_some_and(|wire| !level.wires[wire].trigger.keys().is_empty())
        };
        let exit_gates = usize::from(rules.exit_switch && level.down.is_some());
        let sectors = level.sectors.as_ref().map_or(0, |sectors| sectors.list.len());
        // To ask for more than the level has sectors is to ask for as many as will fit.
        let asked = |least: i32| if least as usize > sectors { 1 } else { least as usize };
        let zones = gates().count().saturating_sub(exit_gates);
        self.zones.count(zones, asked(rules.zones.least_at(level.depth)));
        self.keys.count(gates().filter(takes_key).count(), asked(rules.keys.least_at(level.depth)));
    }

    fn shortfall(&self, shortfall: &Shortfall, field: &str) -> Option<Remark> {
        if !self.is_notable(shortfall) {
            return None;
        }
        let percent = |count: u64| (count * 100 + self.levels / 2) / self.levels;
        let cause = format!(
            "{}% of its levels have fewer {field} than it asks for, and {}% have none",
            percent(shortfall.fewer),
            percent(shortfall.none)
        );
        let mend = if field == "keys" {
            "ask for fewer, or for more `zones`, with fewer loops and wide doors: a wide gate takes no key"
        } else {
            "ask for fewer, or lower `least_area` and `grow`"
        };
        Some(Remark::warning(self.profile, &format!("scenario.{field}"), cause, mend))
    }

    /// A warning if some levels could not be built, or an error if a quarter or more could not.
    fn failure(&self, content: &Content) -> Option<Remark> {
        let (seed, depth, failed) = self.first_failure?;
        let cause = format!(
            "{} of {} of profile `{}` could not be built: {}",
            self.failures,
            plural(self.levels, "level"),
            content[self.profile].key(),
            failed.describe(content)
        );
        let remark = blame(self.profile, failed, cause, seed, depth);
        let is_common = self.failures * 4 >= self.levels;
        Some(if is_common { remark } else { Remark { severity: Severity::Warning, ..remark } })
    }
}

/// Builds the trunk of the first seed. Then builds and plays the levels of each branch and `[depth]` row,
/// in the first few runs that have it. Reports the first level that fails.
pub fn first_run(content: &Content) -> Option<Remark> {
    const RUNS_OF_A_ROW: usize = 4;
    const MOST_SEEDS: u64 = 1000;
    let first = Dungeon::new(content, 1);
    let failure_of = |row: AnyId| {
        let runs = (1..=MOST_SEEDS).map(|seed| first.with_seed(seed));
        let with_it =
            runs.map(|run| (levels_of(&run, row), run)).filter(|(levels, _)| !levels.is_empty());
        let mut with_it = with_it.take(RUNS_OF_A_ROW);
        with_it.find_map(|(levels, run)| {
            levels.into_iter().find_map(|level| try_out(&run, level, row))
        })
    };
    let branches = content.branches.iter().filter(|(_, row)| row.can_occur(content));
    let depths = content.depth_rows.iter().filter(|(_, row)| row.can_occur(content));
    let mut rows = branches.map(|(id, _)| AnyId::from(id)).chain(depths.map(|(id, _)| id.into()));
    match first.levels().find_map(Result::err) {
        Some(error) => unbuilt(&first, &error),
        None => rows.find_map(failure_of),
    }
}

/// The levels of a run that a branch or a `[depth]` row bears on, with that of any entrance.
fn levels_of(run: &Dungeon, row: AnyId) -> Vec<Address> {
    let outline = run.outline();
    let branch = row.typed().and_then(|id| outline.branch(id));
    let is_own = |&level: &Address| {
        branch.is_some_and(|branch| level.branch == Some(branch.id) || level == branch.entrance)
            || outline.depth_rows_at(level).any(|own| row == own.into())
    };
    outline.addresses().filter(is_own).collect()
}

fn try_out(run: &Dungeon, address: Address, row: AnyId) -> Option<Remark> {
    let level = match run.level_at(address) {
        Ok(level) => level,
        Err(error) => return unbuilt(run, &error),
    };
    let failure = proof::replay(&level, &level.walkthrough().ok()?).err()?;
    let depth = address.text(run.content());
    let cause = format!("the walkthrough of depth {depth} cannot be played: {failure}");
    let see = format!("`verify --play --seed {} --depth {depth}` shows it again", run.seed());
    Some(Remark::error(row, "", cause, &see))
}

fn unbuilt(run: &Dungeon, error: &Error) -> Option<Remark> {
    let &Error::Unbuildable { address, commonest, .. } = error else { return None };
    let profile = run.plan().page(address)?.profile;
    Some(blame(profile, commonest, error.to_string(), run.seed(), address.text(run.content())))
}

/// An error on the row that is to answer for a level that could not be built.
fn blame(
    profile: Id<Profile>,
    failed: FailedAttempt,
    cause: String,
    seed: u64,
    depth: impl std::fmt::Display,
) -> Remark {
    let see = format!("`inspect --seed {seed} --depth {depth}` shows the tries");
    match failed {
        FailedAttempt::Stage(_, Reason::Quota(quota, _)) => {
            Remark::error(quota, "due", cause, "let it rise by less at each depth")
        }
        FailedAttempt::Stage(_, Reason::Vault(machine, _)) => {
            Remark::error(machine, "", cause, &see)
        }
        FailedAttempt::Stage(Stage::Layout, _) => Remark::error(profile, "layout", cause, &see),
        FailedAttempt::Stage(Stage::Stairs, _) => Remark::error(profile, "stairs", cause, &see),
        FailedAttempt::Stage(Stage::Scenario, _) => Remark::error(profile, "scenario", cause, &see),
        FailedAttempt::Stage(Stage::Branches, Reason::Itself(_)) => {
            let mend = "give it more open floor, or a tile for the branch's `in_place_of`";
            Remark::error(profile, "", cause, mend)
        }
        FailedAttempt::Stage(Stage::Items, _) => {
            let mend = "lower the `count` of a `[supply]`, or give the level more rooms";
            Remark::error(profile, "", cause, mend)
        }
        FailedAttempt::Stage(..) | FailedAttempt::Proof(_) => {
            Remark::error(profile, "", cause, &see)
        }
    }
}

impl Shortfall {
    fn count(&mut self, built: usize, asked: usize) {
        if built < asked {
            self.fewer += 1;
            self.none += u64::from(built == 0);
        }
    }
}

/// A remark on a room or an autogenerator that was often tried, and never placed.
fn misfit(row: AnyId, tries: Tries) -> Option<Remark> {
    if tries.placed > 0 || tries.rejected < FAIR_TRIES {
        return None;
    }
    let cause =
        format!("it was never placed in {} tries: {}", tries.rejected, tries.last_reason?.cause());
    Some(Remark::warning(row, "", cause, "make it smaller, or ask less of its cells"))
}
