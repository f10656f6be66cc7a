//! The page that shows every plot and every machine.

use super::html::{document, picture_url, spaced};
use super::plot_picture::plot_picture;
use super::plot_trial::PlotTrial;
use super::plural;
use super::trial::Trial;
use crate::content::{Content, Depths, Id, Kind, MachineKind, PlotKind, Row, Weighted};
use crate::export::CELL;
use crate::grid::{Mask, Pos, Rect};
use crate::level::Level;
use maud::{Markup, html};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// A row that the gallery shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhibit {
    /// A plot.
    Plot(Id<PlotKind>),
    /// A machine.
    Machine(Id<MachineKind>),
}

impl Exhibit {
    /// Every machine and plot, but for those that need a mechanic which the pack leaves out.
    pub fn all(content: &Content) -> Vec<Exhibit> {
        let machines = content.machines.iter().filter(|(_, row)| row.depth != Depths::NONE);
        let plots = content.plots.iter().filter(|(_, row)| row.depth != Depths::NONE);
        let machines = machines.map(|(id, _)| Exhibit::Machine(id));
        machines.chain(plots.map(|(id, _)| Exhibit::Plot(id))).collect()
    }

    /// A level that holds it, or else a sentence that says it is left out.
    pub fn example(self, content: &Content) -> Result<Level, String> {
        // A seed for each, so that no two pictures have the same rooms.
        let (name, example) = match self {
            Exhibit::Plot(plot) => {
                let trial = PlotTrial::of(content, plot, plot.index() as u64 + 1);
                (content[plot].key(), trial.and_then(|trial| trial.example))
            }
            Exhibit::Machine(machine) => {
                let trial = Trial::of(content, machine, machine.index() as u64 + 1);
                (content[machine].key(), trial.and_then(|trial| trial.example))
            }
        };
        example.ok_or_else(|| {
            format!("Left out `{name}`, which could not be placed; `check` says why.")
        })
    }
}

/// Each plot as HTML, and then each machine, by role: its picture in a level that holds it, its
/// pitch, and the command that shows it, which ends in `options`.
pub fn gallery(content: &Content, options: &str, examples: &[(Exhibit, Level)]) -> String {
    let mut plots = Vec::new();
    let mut cards_by_role: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (exhibit, level) in examples {
        match *exhibit {
            Exhibit::Plot(plot) => {
                let picture = plot_picture(level, level.size().rect());
                plots.push(card(&content[plot], picture, level, options));
            }
            Exhibit::Machine(machine) => {
                let first_role = content[machine].role.split(' ').next().unwrap_or_default();
                let card = card(&content[machine], picture(level, machine), level, options);
                cards_by_role.entry(first_role).or_default().push(card);
            }
        }
    }
    let mut roles: Vec<_> = cards_by_role.into_iter().collect();
    roles.sort_by_key(|(_, cards)| Reverse(cards.len()));

    let body = html! {
        nav {
            @if !plots.is_empty() { a href="#the-plots" { "plots (" (plots.len()) ")" } }
            @for (role, cards) in &roles {
                a href={ "#" (role) } { (spaced(role)) " (" (cards.len()) ")" }
            }
        }
        @if !plots.is_empty() {
            h2 #the-plots { "Plots" }
            div.levels { @for card in &plots { (card) } }
        }
        @for (role, cards) in &roles {
            h2 #(role) { (spaced(role)) }
            div.cards { @for card in cards { (card) } }
        }
    };
    let mut shown = plural((examples.len() - plots.len()) as u64, "machine");
    if !plots.is_empty() {
        shown = format!("{} and {shown}", plural(plots.len() as u64, "plot"));
    }
    let lead = format!("{shown}, each as it was built once.");
    document(&format!("The gallery of {}", content.pack.title), &lead, body)
}

fn card<T: Kind + Weighted>(row: &Row<T>, picture: Markup, level: &Level, options: &str) -> Markup {
    let depths: Vec<_> =
        level.content().depths().filter(|&depth| row.weight_at(depth) > 0).collect();
    let depth = level.address().text(level.content());
    html! {
        figure data-table=(T::WORD) data-row=(row.key()) data-seed=(level.seed) data-depth=(depth) {
            (picture)
            figcaption {
                h3 { (spaced(row.key())) }
                p { (row.info().about()) }
                @if let (Some(first), Some(last)) = (depths.first(), depths.last()) {
                    p.note { "Depths " (first) " to " (last) }
                }
                code {
                    "undercroft "
                    span { "--" (T::WORD) " " (row.key()) } " "
                    span { "--seed " (level.seed) } " "
                    span { "--depth " (depth) }
                    (options)
                }
            }
        }
    }
}

/// A machine and its walls, with enough of the level round them, dimmed, to see how it sits.
fn picture(level: &Level, kind: Id<MachineKind>) -> Markup {
    let machine = level.machines.iter().find(|machine| machine.kind == kind);
    let mut window = level.size().rect();
    let mut dimmed = String::new();
    if let Some(machine) = machine {
        if let Some(bounds) = machine.cells.bounds() {
            window = surroundings(bounds).within(window);
        }
        dimmed = dimming_path(&machine.cells, window);
    }
    let width = window.size().width * CELL.width;
    let height = window.size().height * CELL.height;
    html! {
        svg.picture viewBox={ "0 0 " (width) " " (height) } role="img" {
            image width=(width) height=(height) href=(picture_url(level, window)) {}
            path transform={ "scale(" (CELL.width) " " (CELL.height) ")" } d=(dimmed) {}
        }
    }
}

/// A machine's bounds with a margin, and no smaller than a card.
fn surroundings(bounds: Rect) -> Rect {
    const HALF_CARD: Pos = Pos::new(11, 6);
    let card = Rect::spanning(bounds.center() - HALF_CARD, bounds.center() + HALF_CARD);
    bounds.grown(2).joined(card)
}

/// An SVG path with a square for each cell of `window` that is neither in `lit` nor next to it.
fn dimming_path(lit: &Mask, window: Rect) -> String {
    let mut path = String::new();
    for pos in window.cells() {
        if !lit.has(pos) && !pos.around().into_iter().any(|neighbour| lit.has(neighbour)) {
            let Pos { x, y } = pos - window.min;
            path += &format!("M{x} {y}h1v1h-1z");
        }
    }
    path
}
