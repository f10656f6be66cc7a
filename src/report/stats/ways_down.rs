//! The sheets that judge plots: the measures of the way down, and how often each plot fits.

use super::{ALL_DEPTHS, example, percent};
use crate::content::{Content, PlotKind, Weighted};
use crate::level::{LevelPlot, Origin};
use crate::mapgen::describe_rejection;
use crate::report::sheet::{Line, Sheet};
use crate::report::tally::{MeasuredLevel, Occurrences, PlotOf, Tally, add_to};
use crate::report::way_down::Measure;
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub(in crate::report) const WAY_DOWN: &str = "way_down";
/// The key of the line that sums up every level that has a plot.
const ANY_PLOT: &str = "(any plot)";
/// How many levels are listed at each end of a ranking.
const RANKED: usize = 10;

/// The measures for each plot, for the levels with any and with none, and for all.
pub(super) fn by_plot(tally: &Tally) -> Sheet {
    let mut groups: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    let mut plotted = Vec::new();
    let mut unplotted = Vec::new();
    for level in &tally.measured {
        if level.plot.is_some() {
            groups.entry(level.plot_name(tally.content)).or_default().push(level);
            plotted.push(level);
        } else {
            unplotted.push(level);
        }
    }
    let mut groups = Vec::from_iter(groups);
    groups.extend([(ANY_PLOT, plotted), (MeasuredLevel::NO_PLOT, unplotted)]);
    groups.push(("(all)", tally.measured.iter().collect()));
    groups.retain(|(_, levels)| !levels.is_empty());
    let line = |(name, levels): (&str, Vec<_>)| {
        line_of(name, percent(levels.len() as u64, tally.measured.len() as u64), &levels)
    };
    let lines = groups.into_iter().map(line).collect();
    Sheet::new("plots", "The shortest way down, by plot", &["plot"], &columns("levels_%"), lines)
}

/// The measures for each depth.
pub(super) fn by_depth(tally: &Tally) -> Sheet {
    let mut by_depth: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for level in &tally.measured {
        by_depth.entry(level.depth).or_default().push(level);
    }
    let mut groups: Vec<_> =
        by_depth.into_iter().map(|(depth, all)| (depth.to_string(), all)).collect();
    if !groups.is_empty() {
        groups.push((ALL_DEPTHS.into(), tally.measured.iter().collect()));
    }
    let line = |(key, levels): (String, Vec<&MeasuredLevel>)| {
        let plotted = levels.iter().filter(|level| level.plot.is_some()).count();
        line_of(&key, percent(plotted as u64, levels.len() as u64), &levels)
    };
    let lines = groups.into_iter().map(line).collect();
    Sheet::new(
        WAY_DOWN,
        "The shortest way down, by depth",
        &["depth"],
        &columns("plotted_%"),
        lines,
    )
}

fn columns(share: &'static str) -> Vec<&'static str> {
    let measures = Measure::ALL.iter().map(|measure| measure.column());
    [share, "median_steps"].into_iter().chain(measures).collect()
}

fn line_of(key: &str, share: Option<f64>, levels: &[&MeasuredLevel]) -> Line {
    let measured = levels.iter().filter_map(|level| level.measures.as_ref());
    let mut steps: Vec<_> = measured.clone().map(|measures| measures.steps).collect();
    steps.sort_unstable();
    let median = steps.get(steps.len() / 2).map(|&steps| f64::from(steps));
    let means = Measure::ALL.iter().map(|measure| measure.mean(measured.clone()));
    Line::new([key.to_owned()], [share, median].into_iter().chain(means))
}

/// For each plot that was tried, how often it fitted, and the commonest reason that it did not.
pub(super) fn fits(tally: &Tally) -> Sheet {
    let content = tally.content;
    let mut lines = Vec::new();
    for (id, plot) in content.plots.iter() {
        let built = tally.rows.get(&id.into()).map_or(0, |appearances| appearances.levels);
        let mut by_reason: BTreeMap<_, Occurrences> = BTreeMap::new();
        for (&(_, reason), &tries) in
            tally.rejections.iter().filter(|((row, _), _)| *row == id.into())
        {
            add_to(&mut by_reason, describe_rejection(content, Origin::Plot(id), reason), tries);
        }
        let missed: u64 = by_reason.values().map(|tries| tries.times).sum();
        if built + missed == 0 && !is_due(content, plot, tally) {
            continue;
        }
        let figures =
            [Some((built + missed) as f64), Some(built as f64), percent(built, built + missed)];
        let mut line = Line::new([plot.key().to_owned()], figures);
        if let Some((why, tries)) = by_reason.iter().min_by_key(|(_, tries)| Reverse(tries.times)) {
            let share = percent(tries.times, missed).unwrap_or_default();
            line = line.with_note(format!(
                "{share:.0}% of misses: {why} ({})",
                example(tally.content, *tries)
            ));
        }
        lines.push(line);
    }
    Sheet::new("fits", "How often each plot fits", &["plot"], &["tries", "built", "fits_%"], lines)
}

fn is_due(content: &Content, plot: &PlotKind, tally: &Tally) -> bool {
    content.depths().any(|depth| tally.depths.contains_key(&depth) && plot.weight_at(depth) > 0)
}

/// The levels whose way down could not be found, by why.
pub(super) fn unmeasured(tally: &Tally) -> Sheet {
    let line = |(why, &levels): (&_, &Occurrences)| {
        Line::new([ToString::to_string(why)], [Some(levels.times as f64)])
            .with_note(example(tally.content, levels))
    };
    let lines = tally.unmeasured.iter().map(line).collect();
    Sheet::new("unmeasured", "Levels that were not measured", &["why"], &["levels"], lines)
}

/// The best levels by one measure, and the worst. Only those with a plot are ranked, if any has one.
pub fn ranking(tally: &Tally, measure: Measure) -> [Sheet; 2] {
    let sign = if measure.is_virtue() { -1.0 } else { 1.0 };
    let mut ranked: Vec<_> = tally
        .judged_levels()
        .filter_map(|level| Some((sign * level.figure(measure)?, level)))
        .collect();
    let mut sheet = |name, title, order: fn(&f64, &f64) -> std::cmp::Ordering| {
        // The sort is stable, and levels that tie keep the order of their seeds.
        ranked.sort_by(|(one, _), (other, _)| order(one, other));
        let lines = ranked.iter().take(RANKED).map(|(_, level)| ranked_line(tally.content, level));
        let columns: Vec<_> = Measure::ALL.iter().map(|measure| measure.column()).collect();
        let title = format!("The {title} levels by {}", measure.name().replace('_', " "));
        Sheet::new(name, title, &["seed", "depth", "plot"], &columns, lines.collect())
    };
    [
        sheet("best", "best", f64::total_cmp),
        sheet("worst", "worst", |one, other| other.total_cmp(one)),
    ]
}

fn ranked_line(content: &Content, level: &MeasuredLevel) -> Line {
    let depth = level.address.text(content);
    let keys = [level.seed.to_string(), depth.clone(), level.plot_name(content).into()];
    let figures = Measure::ALL.iter().map(|&measure| level.figure(measure));
    Line::new(keys, figures).with_note(format!("--seed {} --depth {depth}", level.seed))
}

impl MeasuredLevel {
    const NO_PLOT: &'static str = "(none)";

    /// The name of its plot, or a word that no plot can have.
    pub(in crate::report) fn plot_name<'a>(&self, content: &'a Content) -> &'a str {
        match self.plot {
            Some(PlotOf::Row(id)) => content[id].key(),
            Some(PlotOf::Peeled) => LevelPlot::PEELED,
            None => MeasuredLevel::NO_PLOT,
        }
    }
}
