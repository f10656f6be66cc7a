//! The page of figures, with its charts.

use super::html::{document, spaced};
use super::plot_picture::plot_picture;
use super::sheet::{ARROW, Line, Sheet};
use super::stats::{ALL_DEPTHS, BOT, DEPTHS, ROWS, WAY_DOWN, table_order};
use super::tally::FIGURES;
use super::{Scatter, plural};
use crate::content::Content;
use crate::level::Level;
use maud::{Markup, html};

/// The figures as HTML, with a chart for each that goes by depth, and some levels to look at.
pub fn page(
    content: &Content,
    lead: &str,
    sheets: &[Sheet],
    scatter: &Scatter,
    samples: &[Level],
) -> String {
    let body = html! {
        nav {
            @for sheet in sheets { a href={ "#" (sheet.name) } { (spaced(sheet.name)) } }
            a href="#chart" { "chart" }
            a href="#samples" { "samples" }
        }
        @for sheet in sheets {
            h2 #(sheet.name) { (sheet.title) }
            (section(sheet))
        }
        h2 #chart { (scatter.title()) }
        (scatter.markup())
        h2 #samples { "Sample levels" }
        div.levels { @for level in samples { (sample(content, level)) } }
    };
    document(&format!("Figures for {}", content.pack.title), lead, body)
}

fn section(sheet: &Sheet) -> Markup {
    let lines: Vec<_> = sheet.lines.iter().collect();
    match sheet.name {
        DEPTHS | BOT | WAY_DOWN => charts_section(sheet, &lines),
        ROWS => rows_section(sheet, lines),
        _ if lines.is_empty() => html! { p { "None." } },
        _ => table(sheet, &lines, 0),
    }
}

fn charts_section(sheet: &Sheet, lines: &[&Line]) -> Markup {
    html! {
        @if sheet.is_comparison {
            p.legend {
                span.before { "╌╌ before" }
                span { "━ now" }
            }
        }
        div.charts.(sheet.name) {
            @for column in 0..sheet.figures.len() { (chart(sheet, column)) }
        }
        details {
            summary { "The figures" }
            (table(sheet, lines, 0))
        }
    }
}

/// A fold for each of the pack's tables, with the first one open.
fn rows_section(sheet: &Sheet, mut lines: Vec<&Line>) -> Markup {
    lines.sort_by_key(|line| table_order(&line.keys[0]));
    let folds = lines.chunk_by(|a, b| a.keys[0] == b.keys[0]);
    html! {
        @for (nth, fold) in folds.enumerate() {
            details open[nth == 0] name=(ROWS) {
                summary { (plural(fold.len() as u64, &fold[0].keys[0])) }
                (table(sheet, fold, 1))
            }
        }
    }
}

/// Some lines of a sheet, without their first keys. A share of runs or levels has a bar behind it.
fn table(sheet: &Sheet, lines: &[&Line], skipped_keys: usize) -> Markup {
    let bar_style = |line: &Line, column: usize| {
        let share = line.now(column)?;
        let has_bar = ["runs_%", "levels_%"].contains(&sheet.figures[column]);
        has_bar.then(|| format!("--share:{share:.0}%"))
    };
    html! {
        div.scroll { table {
            thead { tr {
                @for key in &sheet.keys[skipped_keys..] { th { (key) } }
                @for figure in &sheet.figures { th.figure { (spaced(figure)) } }
                th {}
            } }
            @for line in lines {
                tr {
                    @for key in &line.keys[skipped_keys..] { td { (key) } }
                    @for column in 0..sheet.figures.len() {
                        @let shown = sheet.shown(line, column);
                        @let is_changed = shown.contains(ARROW);
                        td.figure.changed[is_changed] style=[bar_style(line, column)] { (shown) }
                    }
                    td.note { (line.note) }
                }
            }
        } }
    }
}

/// One figure against depth. The dashed line is the figure without the mods.
fn chart(sheet: &Sheet, column: usize) -> Markup {
    let name = sheet.figures[column];
    let caption = match FIGURES.iter().find(|figure| figure.name == name) {
        Some(figure) => figure.caption.into(),
        None => spaced(name),
    };
    let overall = sheet.lines.iter().find(|line| line.keys[0] == ALL_DEPTHS);
    let plot = ChartScale::new(sheet, column);
    let now = plot.points(|line| line.now(column));
    let before = plot.points(|line| line.before(column));
    html! {
        figure {
            figcaption {
                (caption)
                @if let Some(overall) = overall { b { (sheet.shown(overall, column)) } }
            }
            svg viewBox="0 0 260 130" role="img" {
                @for figure in [0.0, plot.top / 2.0, plot.top] {
                    @let y = plot.y(figure);
                    line x1=(ChartScale::LEFT) x2=(ChartScale::RIGHT) y1=(y) y2=(y) {}
                    text x=(ChartScale::LEFT - 5.0) y=(y + 3.0) text-anchor="end" { (figure) }
                }
                text x=(ChartScale::LEFT) y="125" { "depth " (plot.first_depth) }
                text x=(ChartScale::RIGHT) y="125" text-anchor="end" { (plot.last_depth) }
                polygon points={
                    (ChartScale::LEFT) "," (ChartScale::FLOOR) " "
                    (now)
                    (plot.x(plot.last_depth)) "," (ChartScale::FLOOR)
                } {}
                polyline.before points=(before) {}
                polyline points=(now) {}
            }
        }
    }
}

/// The scales of a chart.
struct ChartScale<'a> {
    /// The lines that are of one depth, with that depth.
    lines: Vec<(f64, &'a Line)>,
    first_depth: f64,
    last_depth: f64,
    /// The figure at the top of the chart.
    top: f64,
}

impl ChartScale<'_> {
    const LEFT: f64 = 38.0;
    const RIGHT: f64 = 250.0;
    const FLOOR: f64 = 110.0;
    const HEIGHT: f64 = 100.0;

    fn new(sheet: &Sheet, column: usize) -> ChartScale<'_> {
        let mut lines = Vec::new();
        let mut highest = 1.0;
        for line in &sheet.lines {
            let Ok(depth) = line.keys[0].parse() else { continue };
            lines.push((depth, line));
            let figures = [line.before(column), line.now(column)];
            highest = figures.into_iter().flatten().fold(highest, f64::max);
        }
        ChartScale {
            first_depth: lines.first().map_or(0.0, |&(depth, _)| depth),
            last_depth: lines.last().map_or(0.0, |&(depth, _)| depth),
            top: round_number_from(highest),
            lines,
        }
    }

    fn x(&self, depth: f64) -> f64 {
        let span = (self.last_depth - self.first_depth).max(1.0);
        ChartScale::LEFT
            + (ChartScale::RIGHT - ChartScale::LEFT) * (depth - self.first_depth) / span
    }

    fn y(&self, figure: f64) -> f64 {
        ChartScale::FLOOR - ChartScale::HEIGHT * figure / self.top
    }

    /// The SVG points of one figure of each line.
    fn points(&self, figure_of: impl Fn(&Line) -> Option<f64>) -> String {
        let mut points = String::new();
        for &(depth, line) in &self.lines {
            if let Some(figure) = figure_of(line) {
                points += &format!("{:.1},{:.1} ", self.x(depth), self.y(figure));
            }
        }
        points
    }
}

/// The first number from `least` up that is round, and whose half is round too.
pub(super) fn round_number_from(least: f64) -> f64 {
    const STEPS: [f64; 7] = [1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0];
    let mut round_numbers = (0..).flat_map(|power| STEPS.map(|step| step * 10f64.powi(power)));
    round_numbers.find(|&number| number >= least).unwrap_or(least)
}

fn sample(content: &Content, level: &Level) -> Markup {
    /// Of a map that is larger than the pack's by more cells than this, only a corner is shown.
    const MOST_EXTRA: i32 = 80;
    let name = format!("Seed {}, depth {}", level.seed, level.address().text(level.content()));
    let window = level.size().rect().within(content.pack.size.rect().grown(MOST_EXTRA));
    let machines: Vec<_> =
        level.machines.iter().map(|machine| spaced(content[machine.kind].key())).collect();
    html! {
        figure {
            (plot_picture(level, window))
            figcaption {
                (name) ": " (spaced(content[level.profile].key()))
                @if let Some(plot) = &level.plot { ", " (spaced(&plot.name)) }
                p.note { (machines.join(", ")) }
            }
        }
    }
}
