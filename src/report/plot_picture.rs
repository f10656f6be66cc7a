//! A picture of a level with its plot drawn over it, as SVG.

use super::html::picture_url;
use crate::export::{CELL, PlotMap, WayOnMap, token_title};
use crate::grid::{Mask, Pos, Rect};
use crate::level::Level;
use maud::{Markup, html};

/// Some of a level, with each place tinted and named, and a line along each way.
pub(super) fn plot_picture(level: &Level, window: Rect) -> Markup {
    let corner = in_pixels(window.min);
    let size = in_pixels(window.end - window.min);
    html! {
        svg.plot viewBox={ (corner.x) " " (corner.y) " " (size.x) " " (size.y) } role="img" {
            image x=(corner.x) y=(corner.y) width=(size.x) height=(size.y) href=(picture_url(level, window)) {}
            @if let Some(plot) = PlotMap::of(level) { (overlay(&plot, window)) }
        }
    }
}

fn overlay(plot: &PlotMap, window: Rect) -> Markup {
    html! {
        @for place in &plot.places {
            path.place fill=(place.color) d=(cells_path(&place.cells.window(window))) {}
        }
        @for way in &plot.ways { (way_line(plot, way)) }
        @for token in &plot.plot.tokens {
            @let middle = middle_of(token.at);
            circle cx=(middle.x) cy=(middle.y) r="9" {}
            text.token x=(middle.x) y=(middle.y - 13) { (token_title(token)) }
        }
        @for way in &plot.ways {
            @let middle = middle_of(way.at);
            text x=(middle.x) y=(middle.y + 22) { (way.terms()) }
        }
        @for place in &plot.places {
            @let middle = middle_of(place.heart);
            text.name x=(middle.x) y=(middle.y + 5) style={ "fill:" (place.color) } { (place.name) }
        }
    }
}

/// A line from one place to the other through the way's own cell, and there an arrow or a dot.
fn way_line(plot: &PlotMap, way: &WayOnMap) -> Markup {
    /// How far the line keeps to the way's own direction, in pixels.
    const STRAIGHT: i32 = 30;
    let [from, to] = way.ends.map(|end| middle_of(plot.places[end].heart));
    let at = middle_of(way.at);
    let point = |pos: Pos| format!("{} {}", pos.x, pos.y);
    let [before, after] = [-STRAIGHT, STRAIGHT].map(|ahead| point(at + way.heading * ahead));
    let line = format!("M{}Q{before} {}Q{after} {}", point(from), point(at), point(to));
    let across = Pos::new(way.heading.y, way.heading.x);
    let mark = if way.is_directed() {
        let back = at - way.heading * 5;
        vec![at + way.heading * 9, back + across * 7, back - across * 7]
    } else {
        Pos::STEPS[..4].iter().map(|&step| at + step * 5).collect()
    };
    let mark: Vec<_> = mark.into_iter().map(point).collect();
    html! {
        path.way.unseen[way.way.window || way.way.hidden] d=(line) {}
        path.mark d={ "M" (mark.join("L")) "z" } {}
    }
}

fn cells_path(cells: &Mask) -> String {
    let mut path = String::new();
    for run in cells.list().chunk_by(|left, right| *right == *left + Pos::new(1, 0)) {
        let Pos { x, y } = in_pixels(run[0]);
        let width = run.len() as i32 * CELL.width;
        path += &format!("M{x} {y}h{width}v{}h-{width}z", CELL.height);
    }
    path
}

fn in_pixels(pos: Pos) -> Pos {
    Pos::new(pos.x * CELL.width, pos.y * CELL.height)
}

fn middle_of(cell: Pos) -> Pos {
    in_pixels(cell) + Pos::new(CELL.width / 2, CELL.height / 2)
}
