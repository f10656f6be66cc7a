//! A chart of two measures of the way down against each other, for a terminal or a page.

use super::html::spaced;
use super::page::round_number_from;
use super::plural;
use super::tally::{MeasuredLevel, Tally};
use super::way_down::Measure;
use maud::{Markup, html};
use std::collections::BTreeMap;
use std::io::{self, Write};

/// Levels as points. Only those with a plot are shown, if any has one.
pub struct Scatter<'a> {
    across: Axis,
    up: Axis,
    points: Vec<Point<'a>>,
}

struct Axis {
    measure: Measure,
    /// The figure at its far end.
    top: f64,
}

struct Point<'a> {
    /// From 0 to 1 along each axis.
    across: f64,
    up: f64,
    plot: &'a str,
    seed: u64,
    depth: String,
}

impl<'a> Scatter<'a> {
    /// What is charted, across and up, unless something else is asked for.
    pub const USUAL_MEASURES: [Measure; 2] = [Measure::Steps, Measure::Retrodden];

    /// Of the levels that have both measures.
    pub fn new(tally: &Tally<'a>, across: Measure, up: Measure) -> Scatter<'a> {
        let figures_of = |level: &MeasuredLevel| level.figure(across).zip(level.figure(up));
        let mut points = Vec::new();
        for level in tally.judged_levels() {
            if let Some((across, up)) = figures_of(level) {
                let plot = level.plot_name(tally.content);
                points.push(Point {
                    across,
                    up,
                    plot,
                    seed: level.seed,
                    depth: level.address.text(tally.content),
                });
            }
        }
        let across = Axis::over(across, points.iter().map(|point| point.across));
        let up = Axis::over(up, points.iter().map(|point| point.up));
        for point in &mut points {
            point.across /= across.top;
            point.up /= up.top;
        }
        Scatter { across, up, points }
    }

    pub(super) fn title(&self) -> String {
        let levels = plural(self.points.len() as u64, "level");
        format!("{} against {}, for {levels}", self.up.name(), self.across.name())
    }

    /// In characters, the denser for more levels.
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        const COLUMNS: usize = 61;
        const ROWS: usize = 21;
        const MARKS: [char; 5] = ['·', '░', '▒', '▓', '█'];
        let mut counts = [[0_usize; COLUMNS]; ROWS];
        for point in &self.points {
            counts[nearest(point.up, ROWS)][nearest(point.across, COLUMNS)] += 1;
        }
        let most = counts.iter().flatten().copied().max().unwrap_or(0);
        // Each mark stands for so many times more levels than the last.
        let ratio = (most as f64).powf(1.0 / MARKS.len() as f64).ceil().max(2.0) as usize;
        let mark_of = |count: usize| match count.checked_ilog(ratio) {
            Some(power) => MARKS[(power as usize).min(MARKS.len() - 1)],
            None => ' ',
        };

        let mut title = self.title();
        title[..1].make_ascii_uppercase();
        writeln!(out, "{title}")?;
        for (row, counts) in counts.iter().enumerate().rev() {
            let marks: String = counts.iter().map(|&count| mark_of(count)).collect();
            let has_tick = row % (ROWS / 2) == 0;
            let edge = if has_tick {
                format!("{:>7} ┤", self.up.top * row as f64 / (ROWS - 1) as f64)
            } else {
                format!("{:>7} │", "")
            };
            writeln!(out, "{edge}{}", marks.trim_end())?;
        }
        let half = "─".repeat(COLUMNS / 2 - 1);
        writeln!(out, "{:8}└┬{half}┬{half}┬", "")?;
        let Axis { top, .. } = self.across;
        let gap = COLUMNS / 2;
        writeln!(out, "{:9}{:<gap$}{:<gap$}{top}  {}", "", 0, top / 2.0, self.across.name())?;
        let leasts = std::iter::successors(Some(1), |least| Some(least * ratio));
        let key = MARKS.iter().zip(leasts).take_while(|&(_, least)| least <= most);
        let key: Vec<_> = key.map(|(mark, least)| format!("{mark} {least}+")).collect();
        writeln!(out, "{:9}levels: {}\n", "", key.join("   "))
    }

    /// As SVG, with a colour for each plot. A dot stands for all of a plot's levels that are near it,
    /// so that the page does not grow with their number.
    pub(super) fn markup(&self) -> Markup {
        const LEFT: f64 = 50.0;
        const WIDTH: f64 = 620.0;
        const FLOOR: f64 = 350.0;
        const HEIGHT: f64 = 330.0;
        const COLUMNS: usize = 101;
        const ROWS: usize = 51;
        let mut dots: BTreeMap<_, BTreeMap<_, (&Point, u64)>> = BTreeMap::new();
        for point in &self.points {
            let bin = (nearest(point.across, COLUMNS), nearest(point.up, ROWS));
            dots.entry(point.plot).or_default().entry(bin).or_insert((point, 0)).1 += 1;
        }
        let colour = |nth: usize| format!("hsl({} 70% 65%)", (45 + nth * 360 / dots.len()) % 360);
        let x = |share: f64| format!("{:.1}", LEFT + WIDTH * share);
        let y = |share: f64| format!("{:.1}", FLOOR - HEIGHT * share);
        html! {
            figure.scatter {
                svg viewBox="0 0 700 390" role="img" {
                    @for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
                        line x1=(x(0.0)) x2=(x(1.0)) y1=(y(share)) y2=(y(share)) {}
                        line x1=(x(share)) x2=(x(share)) y1=(y(0.0)) y2=(y(1.0)) {}
                        text x=(LEFT - 6.0) y=(y(share - 0.01)) text-anchor="end" { (self.up.top * share) }
                        text x=(x(share)) y=(FLOOR + 15.0) text-anchor="middle" { (self.across.top * share) }
                    }
                    text x=(x(0.5)) y="384" text-anchor="middle" { (self.across.name()) }
                    text x=(LEFT) y="11" { (self.up.name()) }
                    @for (nth, (plot, dots)) in dots.iter().enumerate() {
                        g fill=(colour(nth)) {
                            @for &(point, count) in dots.values() {
                                @let radius = format!("{:.1}", (1.8 * (count as f64).powf(0.25)).min(6.0));
                                circle cx=(x(point.across)) cy=(y(point.up)) r=(radius) {
                                    title { (plot) ": --seed " (point.seed) " --depth " (point.depth) }
                                }
                            }
                        }
                    }
                }
                figcaption {
                    @for (nth, plot) in dots.keys().enumerate() {
                        span style={ "color:" (colour(nth)) } { "● " (spaced(plot)) } " "
                    }
                }
            }
        }
    }
}

impl Axis {
    fn over(measure: Measure, figures: impl Iterator<Item = f64>) -> Axis {
        Axis { measure, top: round_number_from(figures.fold(1.0, f64::max)) }
    }

    fn name(&self) -> String {
        spaced(self.measure.column())
    }
}

/// The nearest of some evenly spaced marks, the first at 0 and the last at 1.
fn nearest(share: f64, marks: usize) -> usize {
    (share * (marks - 1) as f64).round() as usize
}
