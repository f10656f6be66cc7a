//! A tally laid out as sheets, and put in a sentence for one row.

mod expected;
mod ways_down;

pub(super) use ways_down::WAY_DOWN;
pub use ways_down::ranking;

use super::plural;
use super::sheet::{Line, Sheet};
use super::tally::{Appearances, DepthSums, FIGURES, Fate, Occurrences, Tally, add_to};
use crate::content::{AnyId, Content, Kind, MachineKind};
use crate::level::Origin;
use crate::mapgen::describe_rejection;
use expected::{expected_times, is_drawn, is_in_counted_themes};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The name of the sheet of tries that were left out, which can be very long.
pub const REJECTIONS: &str = "rejections";
pub(super) const DEPTHS: &str = "depths";
pub(super) const BOT: &str = "bot";
pub(super) const ROWS: &str = "rows";
const UNUSED: &str = "unused";
/// The key of the line that sums up every depth.
pub(super) const ALL_DEPTHS: &str = "all";

/// The tables whose rows are counted, in the order that they are listed.
const COUNTED_TABLES: [&str; 12] = [
    "machine",
    "plot",
    "horde",
    "monster",
    "mutation",
    "item",
    "rune",
    "profile",
    "room",
    "lake",
    "autogenerator",
    "tile",
];

type SheetMaker = fn(&Tally) -> Sheet;

const PLOT_SHEETS: [SheetMaker; 4] =
    [ways_down::by_plot, ways_down::fits, ways_down::by_depth, ways_down::unmeasured];

/// The sheets that have something to say, each with the figures of `before` beside its own.
pub fn sheets(tally: &Tally, before: Option<&Tally>) -> Vec<Sheet> {
    let mut makers: Vec<SheetMaker> = vec![means_by_depth];
    makers.extend(PLOT_SHEETS);
    makers.extend([bot_depths, bot_endings, rows, metered, rejections, unused]);
    compared_sheets(&makers, tally, before)
}

/// Those of the [`sheets`] that are about plots and the way down.
pub fn plot_sheets(tally: &Tally, before: Option<&Tally>) -> Vec<Sheet> {
    compared_sheets(&PLOT_SHEETS, tally, before)
}

fn compared_sheets(makers: &[SheetMaker], tally: &Tally, before: Option<&Tally>) -> Vec<Sheet> {
    let mut sheets = Vec::new();
    for make in makers {
        let mut sheet = make(tally);
        if let Some(before) = before {
            sheet.compare(make(before));
            if sheet.name == ROWS {
                sheets.insert(0, modded_rows(&sheet, tally.content, before.content));
            }
        }
        sheets.push(sheet);
    }
    sheets.retain(|sheet| !sheet.is_empty() || sheet.name == UNUSED);
    sheets
}

/// How often one row appears, in a sentence.
pub fn answer(tally: &Tally, row: AnyId) -> String {
    let Some(appearances) = tally.rows.get(&row) else {
        if table_order(row.word()).is_none() {
            return "not counted; ask for the rows that it leads to".into();
        }
        return format!("never, in {}", plural(tally.runs, "run"));
    };
    let share = percent(appearances.runs(), tally.runs).unwrap_or_default();
    // Rounded down, so that 100% means every run.
    let share = if share < 1.0 { format!("{share:.1}") } else { format!("{:.0}", share.floor()) };
    let first = appearances.median_first_depth().unwrap_or_default();
    let per_run = ratio(appearances.times, tally.runs).unwrap_or_default();
    let mut text =
        format!("in {share}% of runs, first at depth {first} on median; {per_run:.2} a run");
    if let Some(expected) = expected_times(tally).get(&row) {
        let of_weight = 100.0 * appearances.times as f64 / expected;
        text += &format!(", {of_weight:.0}% of what its weight asks for");
    }
    text
}

/// The measures of the way down, for the levels of one plot.
pub fn measures_of(tally: &Tally, before: Option<&Tally>, plot: &str) -> Sheet {
    let mut sheet = ways_down::by_plot(tally);
    if let Some(before) = before {
        sheet.compare(ways_down::by_plot(before));
    }
    sheet.lines.retain(|line| line.keys[0] == plot);
    sheet
}

/// The tries of one row that were left out.
pub fn rejections_of(tally: &Tally, row: AnyId) -> Sheet {
    let mut sheet = rejections(tally);
    let title = row_title(tally.content, row);
    sheet.lines.retain(|line| line.keys[0] == title);
    for line in &mut sheet.lines {
        line.keys.remove(0);
    }
    Sheet::new(sheet.name, sheet.title, &sheet.keys[1..], &sheet.figures, sheet.lines)
}

/// The place of a table among those that are counted.
pub(super) fn table_order(table: &str) -> Option<usize> {
    COUNTED_TABLES.iter().position(|&counted| counted == table)
}

fn means_by_depth(tally: &Tally) -> Sheet {
    let line = |key: String, depth: &DepthSums| {
        Line::new([key], depth.sums.map(|sum| ratio(sum, depth.levels)))
    };
    let mut lines = Vec::new();
    let mut total = DepthSums::default();
    for (depth, sums) in &tally.depths {
        lines.push(line(depth.to_string(), sums));
        total += *sums;
    }
    lines.push(line(ALL_DEPTHS.into(), &total));
    Sheet::new(DEPTHS, "Means for a level", &["depth"], &FIGURES.map(|figure| figure.name), lines)
}

fn bot_depths(tally: &Tally) -> Sheet {
    let deepest_of_all = tally.endings.keys().map(|(deepest, _)| *deepest).max().unwrap_or(0);
    let first = tally.depths.keys().next().copied().unwrap_or(1);
    let mut lines = Vec::new();
    for depth in first..=deepest_of_all {
        let mut reached = 0;
        let mut died = 0;
        for ((deepest, fate), runs) in &tally.endings {
            if *deepest >= depth {
                reached += runs.times;
            }
            if *deepest == depth && matches!(fate, Fate::Died(_)) {
                died += runs.times;
            }
        }
        let figures = [percent(reached, tally.runs), percent(died, tally.runs)];
        lines.push(Line::new([depth.to_string()], figures));
    }
    Sheet::new(BOT, "How far the bot gets", &["depth"], &["reached_%", "died_%"], lines)
}

fn bot_endings(tally: &Tally) -> Sheet {
    let mut by_text = BTreeMap::new();
    for ((_, fate), &runs) in &tally.endings {
        add_to(&mut by_text, fate.to_string(), runs);
    }
    let mut endings: Vec<_> = by_text.into_iter().collect();
    endings.sort_by_key(|(_, runs)| Reverse(runs.times));
    let mut lines = Vec::new();
    for (text, runs) in endings {
        lines.push(
            Line::new([text], [percent(runs.times, tally.runs)])
                .with_note(example(tally.content, runs)),
        );
    }
    Sheet::new("endings", "How the bot's runs end", &["ending"], &["runs_%"], lines)
}

fn rows(tally: &Tally) -> Sheet {
    let expected = expected_times(tally);
    let levels = tally.depths.values().map(|depth| depth.levels).sum();
    let mut listed: Vec<_> = tally.content.rows().collect();
    listed.retain(|row| tally.rows.contains_key(row) || expected.contains_key(row));
    listed.sort_by_key(|row| table_order(row.word()));

    let never = Appearances::default();
    let mut lines = Vec::new();
    for row in listed {
        let appearances = tally.rows.get(&row).unwrap_or(&never);
        let of_weight = |expected: &f64| (100.0 * appearances.times as f64 / expected).round();
        let figures = [
            ratio(appearances.times, tally.runs),
            percent(appearances.levels, levels),
            percent(appearances.runs(), tally.runs),
            appearances.median_first_depth().map(f64::from),
            expected.get(&row).map(of_weight),
        ];
        lines.push(Line::new(row_keys(tally.content, row), figures));
    }
    let title = "How often each row appears (at 100% of weight, as often as its weight asks)";
    let figures = ["per_run", "levels_%", "runs_%", "first_depth", "of_weight_%"];
    Sheet::new(ROWS, title, &["table", "row"], &figures, lines)
}

/// The lines of `rows` whose definitions differ between two contents.
fn modded_rows(rows: &Sheet, now: &Content, before: &Content) -> Sheet {
    let [now, before] = [now, before].map(|content| {
        let entry = |row| (row_keys(content, row), content.info(row).definition());
        content.rows().map(entry).collect::<BTreeMap<_, _>>()
    });
    let mut lines = Vec::new();
    for line in &rows.lines {
        let note = match (before.get(&line.keys), now.get(&line.keys)) {
            (None, _) => "added",
            (_, None) => "removed",
            (old, new) if old != new => "changed",
            _ => continue,
        };
        lines.push(line.clone().with_note(note));
    }
    let mut sheet = Sheet::new("mods", "Rows that differ", &rows.keys, &rows.figures, lines);
    sheet.is_comparison = true;
    sheet
}

fn metered(tally: &Tally) -> Sheet {
    let mut runs_by_item: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (&(item, count), &runs) in &tally.metered {
        runs_by_item.entry(item).or_default().push((count as f64, runs as f64));
    }
    let all_runs = tally.runs as f64;
    let mut lines = Vec::new();
    for (item, runs_by_count) in runs_by_item {
        let total: f64 = runs_by_count.iter().map(|(count, runs)| count * runs).sum();
        let mean = total / all_runs;
        let squares: f64 =
            runs_by_count.iter().map(|(count, runs)| (count - mean).powi(2) * runs).sum();
        let deviation = (squares / all_runs).sqrt();
        let least = runs_by_count.first().map(|&(count, _)| count);
        let most = runs_by_count.last().map(|&(count, _)| count);
        let name = tally.content[item].key().into();
        lines.push(Line::new([name], [Some(mean), Some(deviation), least, most]));
    }
    let figures = ["mean", "deviation", "least", "most"];
    Sheet::new("metered", "Metered items and food, for a run", &["item"], &figures, lines)
}

fn rejections(tally: &Tally) -> Sheet {
    const LEVEL: &str = "level";
    let content = tally.content;
    let mut by_text = BTreeMap::new();
    for (&(row, reason), &tries) in &tally.rejections {
        let origin = row.typed().map(Origin::Machine).or(row.typed().map(Origin::Plot));
        let origin = origin.unwrap_or(Origin::Rock);
        add_to(
            &mut by_text,
            [row_title(content, row), describe_rejection(content, origin, reason)],
            tries,
        );
    }
    for (why, &tries) in &tally.failed_attempts {
        by_text.insert([LEVEL.into(), why.clone()], tries);
    }
    let mut listed: Vec<_> = by_text.into_iter().collect();
    // Rooms and features are tried many times by design. A whole level or a machine costs more.
    listed.sort_by_key(|([row, _], tries)| {
        Reverse((row == LEVEL, row.starts_with(MachineKind::WORD), tries.times))
    });
    let mut lines = Vec::new();
    for (keys, tries) in listed {
        lines.push(
            Line::new(keys, [ratio(tries.times, tally.runs)])
                .with_note(example(tally.content, tries)),
        );
    }
    let title = "Tries that were left out, each with an example";
    Sheet::new(REJECTIONS, title, &["row", "reason"], &["per_run"], lines)
}

/// The rows that should have appeared and did not, and those that nothing leads to.
fn unused(tally: &Tally) -> Sheet {
    let content = tally.content;
    let in_use = content.rows_in_use();
    let mut lines = Vec::new();
    for row in content.rows().filter(|row| !tally.rows.contains_key(row)) {
        let is_due = tally.depths.keys().any(|&depth| is_drawn(content, row, depth));
        if !in_use.contains(&row) || is_due && is_in_counted_themes(tally, row) {
            lines.push(Line::new(row_keys(content, row), []).with_note(content.place(row)));
        }
    }
    Sheet::new(UNUSED, "Rows that never appeared", &["table", "row"], &[], lines)
}

/// The options that show the first of some occurrences.
fn example(content: &Content, occurrences: Occurrences) -> String {
    format!("--seed {} --depth {}", occurrences.first_seed, occurrences.first_level.text(content))
}

/// A row's table and its name.
fn row_keys(content: &Content, row: AnyId) -> Vec<String> {
    vec![row.word().into(), content.info(row).key().into()]
}

/// "machine vault".
fn row_title(content: &Content, row: AnyId) -> String {
    row_keys(content, row).join(" ")
}

fn ratio(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

fn percent(part: u64, whole: u64) -> Option<f64> {
    ratio(100 * part, whole)
}
