//! The panels that are drawn over the map: the help, and the pack.

use super::keys::{BINDINGS, Verb};
use super::prompt::SLOTS;
use super::screen::{ACCENT, BRIGHT, FAINT, PANEL, PLAIN, Screen, line};
use crate::grid::{Pos, Rect, Size};
use crate::look::Look;
use crate::sim::Scene;

const WIDTH: i32 = 76;

/// Draws an empty panel with a title and a last line, and gives the `rows` between them.
fn panel(screen: &mut Screen, area: Rect, rows: i32, title: &str, footer: &str) -> Rect {
    let size = Size::new(WIDTH, rows + 6);
    let panel = Rect::new(area.center() - size.rect().center(), size);
    screen.fill(panel, PANEL);
    let inside = Rect { min: panel.min + Pos::new(2, 1), end: panel.end - Pos::new(2, 1) };
    screen.write(line(inside, 0), title, BRIGHT);
    screen.write(line(inside, rows + 3), footer, FAINT);
    Rect { min: inside.min + Pos::new(0, 2), ..inside }
}

/// The `nth` place in columns of `rows`, of which there are `columns`.
fn entry(inside: Rect, rows: i32, columns: i32, nth: i32) -> Rect {
    let width = inside.size().width / columns;
    Rect::new(inside.min + Pos::new(nth / rows * width, nth % rows), Size::new(width - 1, 1))
}

pub(super) fn draw_help(screen: &mut Screen, area: Rect) {
    const WALKING: [&str; 3] = [
        "y k u    7 8 9    Walk with these, or with the arrows. Walk into",
        "h @ l    4 @ 6    a door, a lock, a lever, a plinth or the stairs",
        "b j n    1 2 3    to use it.",
    ];
    let rows = BINDINGS.len().div_ceil(2) as i32;
    let inside = panel(screen, area, rows + 4, "Keys", "Any key closes this.");
    for (row, text) in (0..).zip(WALKING) {
        let (keys, words) = text.split_at(18);
        let rest = screen.write(line(inside, row), keys, ACCENT);
        screen.write(rest, words, PLAIN);
    }
    for (nth, (keys, _, text)) in (0..).zip(BINDINGS) {
        let keys: Vec<_> = keys.chars().map(String::from).collect();
        let place = entry(inside.moved(Pos::new(0, 4)), rows, 2, nth);
        let rest = screen.write(place, &format!("{:7}", keys.join(" ")), ACCENT);
        screen.write(rest, text, PLAIN);
    }
}

pub(super) fn draw_pack(screen: &mut Screen, area: Rect, scene: &Scene, verb: Verb) {
    let count = scene.player.pack.len().min(SLOTS.len()) as i32;
    let rows = count.clamp(1, (area.size().height - 6).max(1));
    let title = match verb {
        Verb::Look => "Your pack",
        Verb::Apply => "Use what?",
        Verb::Drop => "Put down what?",
        Verb::Throw => "Throw what?",
    };
    let footer = if count == 0 {
        "It is empty. Any key closes this."
    } else {
        "A letter chooses. Esc closes this."
    };
    let inside = panel(screen, area, rows, title, footer);
    for ((nth, letter), thing) in (0..).zip(SLOTS.chars()).zip(&scene.player.pack) {
        let place = entry(inside, rows, (count + rows - 1) / rows, nth);
        let rest = screen.write(place, &format!("{letter} "), ACCENT);
        let look = Look::BLANK.with_item(&thing.goods, scene.content());
        let rest = screen.write(rest, &format!("{} ", look.glyph), look.color);
        screen.write(rest, &thing.goods.name(scene.content()), PLAIN);
    }
}
