//! Trying each plot on real levels, to find those that cannot be fitted.

use super::sample::Sample;
use crate::content::{Content, Id, PlotKind, Profile, Remark, Weighted};
use crate::level::{Level, Origin};
use crate::mapgen::plot_needs::check_plot_needs;
use crate::mapgen::{Cause, Event, Reason, describe_rejection};
use crate::{Dungeon, Options};
use std::collections::BTreeMap;

/// A plot that none of this many levels takes is as good as absent.
const LEVELS: usize = 40;
/// How many levels a `required` plot is built on.
const REQUIRED_LEVELS: usize = 4;

/// How one plot fared when it was forced onto levels.
pub struct PlotTrial {
    plot: Id<PlotKind>,
    /// A level that has it.
    pub example: Option<Level>,
    /// The seed and depth of a level that did not take it.
    failure: Option<(u64, u8)>,
    /// For each level that did not take it, what its profile lacked, if anything.
    lacks: Vec<Option<(Id<Profile>, Reason)>>,
    /// How often it was left out, for each reason.
    rejections: BTreeMap<String, u64>,
}

impl PlotTrial {
    /// Forces a plot onto levels of its own depths, from `first_seed` on. None if the pack's
    /// `mechanics` rule it out.
    pub fn of(content: &Content, plot: Id<PlotKind>, first_seed: u64) -> Option<PlotTrial> {
        let options = Options { plot: Some(plot), ..Options::default() };
        let dungeon = Dungeon::with_options(content, first_seed, &options).ok()?;
        let mut depths: Vec<_> =
            content.depths().filter(|&depth| content[plot].weight_at(depth) > 0).collect();
        if depths.is_empty() {
            depths.push(1);
        }
        let mut trial = PlotTrial {
            plot,
            example: None,
            failure: None,
            lacks: Vec::new(),
            rejections: BTreeMap::new(),
        };
        let levels = Sample::new(&dungeon, None, &depths);
        if content[plot].required {
            for (dungeon, depth) in levels.take(REQUIRED_LEVELS) {
                trial.build(&dungeon, depth);
            }
        } else {
            for (dungeon, depth) in levels.take(LEVELS) {
                trial.attempt(&dungeon, depth);
                if trial.example.is_some() {
                    trial.failure = None;
                    break;
                }
            }
        }
        Some(trial)
    }

    /// Builds a level with all the search that it takes.
    fn build(&mut self, dungeon: &Dungeon, depth: u8) {
        let outcome = dungeon.watch(depth, &mut |event, _| self.note(dungeon, event));
        self.keep(
            dungeon,
            depth,
            outcome.map(|built| built.level).map_err(|error| error.to_string()),
        );
    }

    /// Makes only the first attempt, which asks of a fit what is asked of a plot that is drawn.
    fn attempt(&mut self, dungeon: &Dungeon, depth: u8) {
        let Some(page) = dungeon.plan().page(depth) else { return };
        let outcome = dungeon.attempt(page, 0, &mut |event, _| self.note(dungeon, event));
        self.keep(dungeon, depth, outcome.map_err(|failed| failed.cause(dungeon.content())));
    }

    fn note(&mut self, dungeon: &Dungeon, event: Event) {
        if let Event::Rejected(origin, reason) = event
            && origin == Origin::Plot(self.plot)
        {
            *self
                .rejections
                .entry(describe_rejection(dungeon.content(), origin, reason))
                .or_default() += 1;
        }
    }

    fn keep(&mut self, dungeon: &Dungeon, depth: u8, outcome: Result<Level, String>) {
        match outcome {
            Ok(level) => {
                self.example.get_or_insert(level);
            }
            Err(why) => {
                self.failure.get_or_insert((dungeon.seed(), depth));
                self.lacks.push(self.lack_at(dungeon, depth));
                // It counts for nothing beside a reason of the plot's own.
                self.rejections.entry(why).or_default();
            }
        }
    }

    fn lack_at(&self, dungeon: &Dungeon, depth: u8) -> Option<(Id<Profile>, Reason)> {
        let content = dungeon.content();
        let profile = dungeon.plan().page(depth)?.profile;
        let draws_guards = !content.repertoire(profile, depth).guards.is_empty();
        let reason =
            check_plot_needs(&content[profile], draws_guards, &content[self.plot]).err()?;
        Some((profile, reason))
    }

    /// Why no level took it, and the mend, if each had a profile that lacks something.
    fn lack(&self, content: &Content) -> Option<(String, String)> {
        let (profile, reason) =
            (*self.lacks.first()?).filter(|_| self.lacks.iter().all(Option::is_some))?;
        let wanted = match reason.cause() {
            Cause::NoScenario => {
                "`scenario = { locks = [\"NAME\"], peeled = 0 }`, which names a `[lock]`"
            }
            Cause::NoSecretDoors => "`doors.secret = { tile = \"NAME\", chance = 0 }`",
            Cause::NoWindowTile => "a `tiles.window`, which is solid and not opaque",
            Cause::NoMonsters => "`monsters = { hordes = \"2-4\" }`",
            Cause::NoGuards => {
                "a horde of its themes with no `role`, whose leader walks and `carries`"
            }
            _ => return None,
        };
        let name = content[profile].key();
        let why = describe_rejection(content, Origin::Plot(self.plot), reason);
        Some((format!("with profile `{name}`, {why}"), format!("give profile `{name}` {wanted}")))
    }

    /// What is wrong with the plot. For one that is never drawn, it is no worse than a warning.
    pub fn remark(&self, content: &Content) -> Option<Remark> {
        let row = &content[self.plot];
        let (seed, depth) = self.failure?;
        let (why, _) = self.rejections.iter().max_by_key(|&(_, count)| count)?;
        let how = if self.example.is_some() { "cannot always be" } else { "cannot be" };
        let or_insist = if row.required { "" } else { ", or make it `required`" };
        let mend = format!(
            "ask less of it{or_insist}; `inspect --plot {} --seed {seed} --depth {depth}` shows the tries",
            row.key()
        );
        let (why, mend) = self.lack(content).unwrap_or((why.clone(), mend));
        let cause = format!("it {how} fitted to a level: {why}");
        let is_drawn = content.depths().any(|depth| row.weight_at(depth) > 0);
        let remark = if is_drawn { Remark::error } else { Remark::warning };
        Some(remark(self.plot, "ways", cause, &mend))
    }
}
