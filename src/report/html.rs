//! Pages that need no other file: the figures with their charts, and the gallery of machines.

use super::sheet::{ARROW, Line, Sheet};
use super::stats::{BOT, DEPTHS, ROWS, rank};
use super::tally::FIGURES;
use crate::content::{Content, Id, MachineKind, Weighted};
use crate::export::{self, CELL};
use crate::grid::{Pos, Rect};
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

/// Some of a level as a picture, in the form of an address.
fn picture(level: &Level, window: Rect) -> String {
    let mut bytes = Vec::new();
    export::png_of(level, window, &mut bytes).expect("memory can be written to");
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(bytes))
}

fn words(name: &str) -> String {
    name.replace('_', " ")
}

/// The figures, with a chart for each that goes by depth, and some levels to look at.
pub fn page(content: &Content, lead: &str, sheets: &[Sheet], samples: &[Level]) -> String {
    let body = html! {
        nav { @for sheet in sheets { a href={ "#" (sheet.name) } { (sheet.name) } } a href="#samples" { "samples" } }
        @for sheet in sheets {
            h2 #(sheet.name) { (sheet.title) }
            (section(sheet))
        }
        h2 #samples { "Sample levels" }
        div.levels { @for level in samples { (sample(content, level)) } }
    };
    frame(&format!("Figures for {}", content.pack.title), lead, body)
}

fn section(sheet: &Sheet) -> Markup {
    let mut lines = Vec::from_iter(&sheet.lines);
    if sheet.name == ROWS {
        lines.sort_by_key(|line| rank(&line.keys[0]));
    }
    html! {
        @if [DEPTHS, BOT].contains(&sheet.name) {
            @if sheet.is_comparison { p.legend { span.before { "╌╌ without the mods" } span { "━ with them" } } }
            div.charts.(sheet.name) { @for nth in 0..sheet.figures.len() { (chart(sheet, nth)) } }
            details { summary { "The figures" } (table(sheet, &lines, 0)) }
        } @else if sheet.name == ROWS {
            @for (nth, own) in lines.chunk_by(|a, b| a.keys[0] == b.keys[0]).enumerate() {
                details open[nth == 0] name=(ROWS) {
                    summary { (super::plural(own.len() as u64, &own[0].keys[0])) }
                    (table(sheet, own, 1))
                }
            }
        } @else if lines.is_empty() {
            p { "None." }
        } @else {
            (table(sheet, &lines, 0))
        }
    }
}

fn sample(content: &Content, level: &Level) -> Markup {
    let name = format!("Seed {}, depth {}", level.seed, level.depth);
    let window = level.size().rect().within(content.pack.size.rect().grown(80));
    let machines: Vec<_> = level.machines.iter().map(|it| words(content[it.kind].key())).collect();
    html! {
        figure {
            img alt=(name) src=(picture(level, window));
            figcaption { (name) ": " (words(content[level.profile].key())) p.note { (machines.join(", ")) } }
        }
    }
}

/// Some lines of a sheet, without their first `skipped` keys. A share of runs has a bar behind it.
fn table(sheet: &Sheet, lines: &[&Line], skipped: usize) -> Markup {
    let bar = |line: &Line, nth: usize| {
        let share =
            line.pair(nth)[1].filter(|_| ["runs_%", "levels_%"].contains(&sheet.figures[nth]));
        share.map(|share| format!("--share:{share:.0}%"))
    };
    html! {
        div.scroll { table {
            thead { tr {
                @for key in &sheet.keys[skipped..] { th { (key) } }
                @for figure in &sheet.figures { th.figure { (words(figure)) } }
                th {}
            } }
            @for line in lines {
                tr {
                    @for key in &line.keys[skipped..] { td { (key) } }
                    @for nth in 0..sheet.figures.len() {
                        @let shown = sheet.shown(line, nth);
                        td.figure.changed[shown.contains(ARROW)] style=[bar(line, nth)] { (shown) }
                    }
                    td.note { (line.note) }
                }
            }
        } }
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
        .flat_map(|power| [1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0].map(|step| step * 10f64.powi(power)))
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
    let caption = FIGURES.iter().find(|(name, ..)| *name == sheet.figures[nth]);
    let overall = sheet.lines.iter().find(|line| line.keys[0] == "all");
    html! {
        figure {
            figcaption {
                (caption.map_or_else(|| words(sheet.figures[nth]), |(_, caption, _)| (*caption).into()))
                @if let Some(overall) = overall { b { (sheet.shown(overall, nth)) } }
            }
            svg viewBox="0 0 260 130" role="img" {
                @for figure in [0.0, top / 2.0, top] {
                    @let (_, y) = place(first, figure);
                    line x1=(LEFT) x2=(LEFT + WIDTH) y1=(y) y2=(y) {}
                    text x=(LEFT - 5.0) y=(y + 3.0) text-anchor="end" { (figure) }
                }
                text x=(LEFT) y="125" { "depth " (first) }
                text x=(LEFT + WIDTH) y="125" text-anchor="end" { (last) }
                polygon points={ (LEFT) "," (FLOOR) " " (line(1)) (place(last, 0.0).0) "," (FLOOR) } {}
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
    let mut groups: Vec<_> = examples.chunk_by(|a, b| role(a.0) == role(b.0)).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let body = html! {
        nav { @for group in &groups { a href={ "#" (role(group[0].0)) } { (words(role(group[0].0))) " (" (group.len()) ")" } } }
        @for group in &groups {
            h2 #(role(group[0].0)) { (words(role(group[0].0))) }
            div.cards { @for (machine, level) in *group { (card(content, options, *machine, level)) } }
        }
    };
    let lead =
        format!("{}, each as it was built once.", super::plural(examples.len() as u64, "machine"));
    frame(&format!("The machines of {}", content.pack.title), &lead, body)
}

fn card(content: &Content, options: &str, machine: Id<MachineKind>, level: &Level) -> Markup {
    let row = &content[machine];
    let mut depths = content.depths().filter(|&depth| row.weight_at(depth) > 0);
    html! {
        figure {
            (spotlit(level, machine))
            figcaption {
                h3 { (words(row.key())) }
                p { (row.head().about()) }
                @if let Some(first) = depths.next() { p.note { "Depths " (first) " to " (depths.last().unwrap_or(first)) } }
                code {
                    "undercroft " span { "--machine " (row.key()) } " " span { "--seed " (level.seed) }
                    " " span { "--depth " (level.depth) } (options)
                }
            }
        }
    }
}

/// A machine and its walls, with enough of the level round them, dimmed, to see how it sits.
fn spotlit(level: &Level, machine: Id<MachineKind>) -> Markup {
    let own = level.machines.iter().find(|other| other.kind == machine).map(|it| &it.cells);
    let window = own.and_then(|own| own.bounds()).map_or(level.size().rect(), |own| {
        let reach = Pos::new(11, 6);
        own.grown(2).joined(Rect::spanning(own.center() - reach, own.center() + reach))
    });
    let window = window.within(level.size().rect());
    let is_lit = |pos: Pos| {
        own.is_none_or(|own| own.has(pos) || pos.around().into_iter().any(|pos| own.has(pos)))
    };
    let dimmed = window.cells().filter(|&pos| !is_lit(pos)).map(|pos| pos - window.min);
    let dimmed: String = dimmed.map(|pos| format!("M{} {}h1v1h-1z", pos.x, pos.y)).collect();
    let far = window.end - window.min;
    html! {
        svg.picture viewBox={ "0 0 " (far.x * CELL.width) " " (far.y * CELL.height) } role="img" {
            image width=(far.x * CELL.width) height=(far.y * CELL.height) href=(picture(level, window)) {}
            path transform={ "scale(" (CELL.width) " " (CELL.height) ")" } d=(dimmed) {}
        }
    }
}
