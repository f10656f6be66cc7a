//! Pages that need no other file: the figures with their charts, and the gallery of machines.

use super::sheet::Sheet;
use super::stats::{BOT, DEPTHS};
use crate::content::{Content, Id, MachineKind, Weighted};
use crate::export;
use crate::grid::Rect;
use crate::level::Level;
use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};

const STYLE: &str = include_str!("page.css");

fn frame(title: &str, lead: &str, body: Markup) -> String {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body { h1 { (title) } p.lead { (lead) } (body) }
        }
    }
    .into_string()
}

fn picture(level: &Level, window: Rect) -> Markup {
    let mut bytes = Vec::new();
    export::png_of(level, window, &mut bytes).expect("memory can be written to");
    html! { img alt={ "Seed " (level.seed) ", depth " (level.depth) } src={ "data:image/png;base64," (BASE64_STANDARD.encode(bytes)) }; }
}

/// The figures, with a chart for each that goes by depth, and some levels to look at.
pub fn page(content: &Content, lead: &str, sheets: &[Sheet], samples: &[Level]) -> String {
    let body = html! {
        nav { @for sheet in sheets { a href={ "#" (sheet.name) } { (sheet.name) } } a href="#samples" { "samples" } }
        @for sheet in sheets {
            h2 #(sheet.name) { (sheet.title) }
            @if [DEPTHS, BOT].contains(&sheet.name) {
                div.charts { @for nth in 0..sheet.figures.len() { (chart(sheet, nth)) } }
                details { summary { "The figures" } (table(sheet)) }
            } @else if sheet.lines.is_empty() {
                p { "None." }
            } @else {
                div.scroll { (table(sheet)) }
            }
        }
        h2 #samples { "Sample levels" }
        div.levels {
            @for level in samples {
                figure { (picture(level, level.size().rect().within(content.pack.size.rect().grown(80)))) figcaption { "Seed " (level.seed) ", depth " (level.depth) } }
            }
        }
    };
    frame(&format!("Figures for {}", content.pack.title), lead, body)
}

fn table(sheet: &Sheet) -> Markup {
    html! {
        table {
            thead { tr {
                @for key in &sheet.keys { th { (key) } }
                @for figure in &sheet.figures { th.figure { (figure.replace('_', " ")) } }
                th {}
            } }
            @for line in &sheet.lines {
                tr {
                    @for key in &line.keys { td { (key) } }
                    @for nth in 0..sheet.figures.len() {
                        @let shown = sheet.shown(line, nth);
                        td.figure.changed[shown.contains('>')] { (shown.replace('>', "→")) }
                    }
                    td.note { (line.note) }
                }
            }
        }
    }
}

/// One figure against depth. The dashed line is the figure without the mods.
fn chart(sheet: &Sheet, nth: usize) -> Markup {
    const LEFT: f64 = 38.0;
    const WIDTH: f64 = 212.0;
    const FLOOR: f64 = 110.0;
    const HEIGHT: f64 = 100.0;
    let points: Vec<(f64, _)> = sheet
        .lines
        .iter()
        .filter_map(|line| Some((line.keys[0].parse().ok()?, line.pair(nth))))
        .collect();
    let most = points
        .iter()
        .flat_map(|(_, pair)| pair.iter().flatten())
        .fold(1.0, |most, &figure| f64::max(most, figure));
    // The first round number that holds it, so that the half-way line is round too.
    let top = (0..)
        .flat_map(|power| [1.0, 2.0, 4.0, 6.0].map(|step| step * 10f64.powi(power)))
        .find(|&top| top >= most)
        .unwrap_or(most);
    let (first, last) =
        (points.first().map_or(0.0, |point| point.0), points.last().map_or(0.0, |point| point.0));
    let place = |depth: f64, figure: f64| {
        (LEFT + WIDTH * (depth - first) / (last - first).max(1.0), FLOOR - HEIGHT * figure / top)
    };
    let line = |side: usize| {
        let places = points.iter().filter_map(|(depth, pair)| Some(place(*depth, pair[side]?)));
        places.map(|(x, y)| format!("{x:.1},{y:.1} ")).collect::<String>()
    };
    html! {
        figure {
            figcaption { (sheet.figures[nth].replace('_', " ")) }
            svg viewBox="0 0 260 130" role="img" {
                @for figure in [0.0, top / 2.0, top] {
                    @let (_, y) = place(first, figure);
                    line x1=(LEFT) x2=(LEFT + WIDTH) y1=(y) y2=(y) {}
                    text x=(LEFT - 5.0) y=(y + 3.0) text-anchor="end" { (figure) }
                }
                text x=(LEFT) y="125" { "depth " (first) }
                text x=(LEFT + WIDTH) y="125" text-anchor="end" { (last) }
                polyline.before points=(line(0)) {}
                polyline points=(line(1)) {}
            }
        }
    }
}

/// Each machine with its picture, its pitch, and the options that show it, by role.
pub fn gallery(content: &Content, options: &str, examples: &[(Id<MachineKind>, Level)]) -> String {
    let role =
        |machine: Id<MachineKind>| content[machine].role.split(' ').next().unwrap_or_default();
    let mut examples: Vec<_> = examples.iter().collect();
    examples.sort_by_key(|(machine, _)| role(*machine));
    let groups = || examples.chunk_by(|a, b| role(a.0) == role(b.0));
    let body = html! {
        nav { @for group in groups() { a href={ "#" (role(group[0].0)) } { (role(group[0].0).replace('_', " ")) } } }
        @for group in groups() {
            h2 #(role(group[0].0)) { (role(group[0].0).replace('_', " ")) }
            div.cards {
                @for (machine, level) in group {
                    @let row = &content[*machine];
                    @let mut depths = content.depths().filter(|&depth| row.weight_at(depth) > 0);
                    figure {
                        div.picture { (picture(level, surroundings(level, *machine))) }
                        figcaption {
                            h3 { (row.key().replace('_', " ")) }
                            p { (row.head().about()) }
                            @if let Some(first) = depths.next() { p.note { "Depths " (first) " to " (depths.last().unwrap_or(first)) } }
                            code { "undercroft --machine " (row.key()) " --seed " (level.seed) " --depth " (level.depth) (options) }
                        }
                    }
                }
            }
        }
    };
    frame(
        &format!("The machines of {}", content.pack.title),
        &format!("{}, each as it was built once.", super::plural(examples.len() as u64, "machine")),
        body,
    )
}

/// A machine's cells, and enough round them to see how it sits.
fn surroundings(level: &Level, machine: Id<MachineKind>) -> Rect {
    let own = level
        .machines
        .iter()
        .find(|other| other.kind == machine)
        .and_then(|machine| machine.cells.bounds());
    own.map_or(level.size().rect(), |own| {
        own.grown(2).joined(Rect::around(own.center(), 6)).within(level.size().rect())
    })
}
