//! A picture of a level with its plot drawn over it, as SVG.

use super::html::picture_url;
use crate::export::{CELL, PlotMap, WayOnMap, token_title};
use crate::grid::{Mask, Pos, Rect, Size};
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
    const BELOW_OR_ABOVE: [i32; 4] = [22, -12, 36, -26];
    let picture = Rect { min: in_pixels(window.min), end: in_pixels(window.end) };
    let mut labels = Labels { picture, taken: Vec::new() };
    html! {
        @for place in &plot.places {
            path.place fill=(place.color) d=(cells_path(&place.cells.window(window))) {}
        }
        @for way in &plot.ways { (way_line(plot, way)) }
        @for place in &plot.places {
            @let at = labels.place(place.name, middle_of(place.heart), &[5]);
            text.name x=(at.x) y=(at.y) style={ "fill:" (place.color) } { (place.name) }
        }
        @for way in plot.ways.iter().filter(|way| !way.terms().is_empty()) {
            @let at = labels.place(&way.terms(), middle_of(way.at), &BELOW_OR_ABOVE);
            text x=(at.x) y=(at.y) { (way.terms()) }
        }
        @for token in &plot.plot.tokens {
            @let middle = middle_of(token.at);
            @let at = labels.place(&token_title(token), middle, &BELOW_OR_ABOVE);
            circle cx=(middle.x) cy=(middle.y) r="9" {}
            text.token x=(at.x) y=(at.y) { (token_title(token)) }
        }
    }
}

/// The room that has been taken by words, in pixels.
struct Labels {
    picture: Rect,
    taken: Vec<Rect>,
}

impl Labels {
    /// The middle of the baseline for some words: inside the picture, at the first of some `drops`
    /// below a point where they cover no others.
    fn place(&mut self, words: &str, point: Pos, drops: &[i32]) -> Pos {
        const LETTER: Size = Size::new(8, 14);
        let half = (words.chars().count() as i32 * LETTER.width).min(self.picture.size().width) / 2;
        let x = point.x.clamp(self.picture.min.x + half, self.picture.end.x - half);
        let room = |drop: &i32| {
            Rect::new(
                Pos::new(x - half, point.y + drop - LETTER.height),
                Size::new(2 * half, LETTER.height),
            )
        };
        let is_free = |room: &Rect| {
            let is_clear_of = |other: &Rect| {
                room.end.x <= other.min.x
                    || other.end.x <= room.min.x
                    || room.end.y <= other.min.y
                    || other.end.y <= room.min.y
            };
            room.within(self.picture) == *room && self.taken.iter().all(is_clear_of)
        };
        let chosen = drops.iter().map(room).find(is_free).unwrap_or(room(&drops[0]));
        self.taken.push(chosen);
        Pos::new(x, chosen.end.y)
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
