//! Trying each plot on real levels, to find those that cannot be fitted.

use super::sample::Sample;
use crate::content::{Content, Id, PlotKind, Remark, Weighted};
use crate::level::{Level, Origin};
use crate::mapgen::{Event, describe_rejection};
use crate::{Dungeon, Error, Options};
use std::collections::BTreeMap;

/// How many levels a plot is forced onto.
const FORCED_LEVELS: usize = 4;

/// How one plot fared when it was forced onto levels.
pub struct PlotTrial {
    plot: Id<PlotKind>,
    /// A level that has it.
    pub example: Option<Level>,
    /// The seed of a level that could not be built, and why.
    failure: Option<(u64, Error)>,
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
        let mut trial =
            PlotTrial { plot, example: None, failure: None, rejections: BTreeMap::new() };
        for (dungeon, depth) in Sample::new(&dungeon, None, &depths).take(FORCED_LEVELS) {
            trial.build(&dungeon, depth);
        }
        Some(trial)
    }

    fn build(&mut self, dungeon: &Dungeon, depth: u8) {
        let own = Origin::Plot(self.plot);
        let outcome = dungeon.watch(depth, &mut |event, _| {
            if let Event::Rejected(origin, reason) = event
                && origin == own
            {
                let why = describe_rejection(dungeon.content(), origin, reason);
                *self.rejections.entry(why).or_default() += 1;
            }
        });
        match outcome {
            Ok(built) => {
                self.example.get_or_insert(built.level);
            }
            Err(error) => {
                self.failure.get_or_insert((dungeon.seed(), error));
            }
        }
    }

    /// What is wrong with the plot. A level is lost only to one that is `required`.
    pub fn remark(&self, content: &Content) -> Option<Remark> {
        let row = &content[self.plot];
        let (seed, Error::Unbuildable { depth, why, .. }) = self.failure.as_ref()? else {
            return None;
        };
        let commonest = self.rejections.iter().max_by_key(|&(_, count)| count);
        let why = commonest.map_or(why, |(why, _)| why);
        let how = if self.example.is_some() { "cannot always be" } else { "cannot be" };
        let cause = format!("it {how} fitted to a level: {why}");
        let mend = format!(
            "ask for fewer places or `steps`; `inspect --plot {} --seed {seed} --depth {depth}` shows the tries",
            row.key()
        );
        let is_drawn = content.depths().any(|depth| row.weight_at(depth) > 0);
        let is_error = is_drawn && (row.required || self.example.is_none());
        let remark = if is_error { Remark::error } else { Remark::warning };
        Some(remark(self.plot, "ways", cause, &mend))
    }
}
