//! The panels that are drawn over the map.

use super::screen::{ACCENT, BRIGHT, FAINT, PANEL, PLAIN, Screen, WRONG, line, wrap};
use crate::content::Color;
use crate::grid::{Pos, Rect, Size};
use crate::sim::{Ending, Scene};

const WIDTH: i32 = 80;
const EDGE: Color = Color::hex(0x4a4568);
/// The columns that a panel has for text.
pub const INSIDE: i32 = WIDTH - 4;

/// Words side by side, each in its colour.
pub type Words = Vec<(String, Color)>;

/// Draws lines in a panel in the middle of the screen, in as many columns as it takes to fit them.
pub fn draw(screen: &mut Screen, title: &str, lines: &[Words], footer: &str) {
    let area = screen.0.size().rect();
    let rows = (lines.len() as i32).min(most_lines(screen) as i32).max(1);
    let size = Size::new(WIDTH.min(area.size().width), rows + 4);
    let panel = Rect::new(area.center() - size.rect().center(), size);
    screen.fill(panel, PANEL);
    for y in 0..size.height {
        let [left, middle, right] = match y {
            0 => ["┌", "─", "┐"],
            _ if y == size.height - 1 => ["└", "─", "┘"],
            _ => ["│", " ", "│"],
        };
        screen.write(
            line(panel, y),
            &[left, &middle.repeat((size.width - 2).max(0) as usize), right].concat(),
            EDGE,
        );
    }
    let inside = Rect { min: panel.min + Pos::new(2, 0), end: panel.end - Pos::new(2, 0) };
    for (y, text, color) in [(0, title, BRIGHT), (rows + 3, footer, FAINT)] {
        screen.write(line(inside.grown(1), y + 1), &format!(" {text} "), color);
    }
    let width = inside.size().width / (lines.len() as u32).div_ceil(rows as u32).max(1) as i32;
    for (nth, words) in (0..).zip(lines) {
        let place = Rect::new(
            inside.min + Pos::new(nth / rows * width, 2 + nth % rows),
            Size::new(width.max(0), 1),
        );
        words.iter().fold(place, |rest, (text, color)| screen.write(rest, text, *color));
    }
}

/// How many lines fit in one column.
pub fn most_lines(screen: &Screen) -> usize {
    (screen.0.size().height - 4).max(1) as usize
}

/// Text in one colour, broken to fit a panel.
pub fn prose(text: &str, color: Color) -> Vec<Words> {
    wrap(text, INSIDE).into_iter().map(|text| vec![(text, color)]).collect()
}

/// Keys and what they do, in two columns under their headings.
pub fn draw_help(screen: &mut Screen, columns: [(&str, Vec<(&str, &str)>); 2]) {
    let rows = columns.iter().map(|(_, keys)| keys.len()).max().unwrap_or(0);
    let entry = |nth: usize| {
        columns.iter().flat_map(move |(_, keys)| {
            let (keys, text) = keys.get(nth).copied().unwrap_or_default();
            [(format!("{keys:9}"), ACCENT), (format!("{text:29}"), PLAIN)]
        })
    };
    let lines: Vec<_> = (0..rows).map(|nth| entry(nth).collect()).collect();
    draw(
        screen,
        &format!("{:─<37} {}", format!("{} ", columns[0].0), columns[1].0),
        &lines,
        "Any key closes this.",
    );
}

/// What is wrong with the files, as a compiler would show it.
pub fn draw_error(screen: &mut Screen, error: &str) {
    let color = |text: &str| match text {
        _ if text.starts_with("error") => WRONG,
        _ if text.contains('^') => ACCENT,
        _ => PLAIN,
    };
    // The mend follows the marks, and may be far to the right.
    let parted = error.replace("^ ", "^\n  = ");
    let lines = parted
        .lines()
        .flat_map(|text| prose(text, if text.starts_with("  = ") { ACCENT } else { color(text) }));
    let lines: Vec<_> = lines.take(most_lines(screen)).collect();
    draw(
        screen,
        "The files were not loaded",
        &lines,
        "The last good level is kept. Mend and save, or press any key.",
    );
}

pub fn draw_messages(screen: &mut Screen, scene: &Scene, scroll: usize) {
    let lines: Vec<_> = scene.messages.iter().flat_map(|message| prose(message, PLAIN)).collect();
    let end = lines.len().saturating_sub(scroll).max(most_lines(screen)).min(lines.len());
    draw(
        screen,
        "Messages",
        &lines[end.saturating_sub(most_lines(screen))..end],
        "Up and down scroll. Any other key closes this.",
    );
}

/// How the run ended, and what it was worth.
pub fn draw_ending(
    screen: &mut Screen,
    scene: &Scene,
    ending: &Ending,
    notes: &[String],
    footer: &str,
) {
    let (content, player) = (scene.content(), &scene.player);
    let title = match ending {
        Ending::Died(cause) => format!("You died at depth {}: {cause}", scene.floor.level.depth),
        Ending::Won => format!("You have escaped from {}", content.pack.title),
        Ending::Left => "You have left the level".into(),
    };
    let figures = [
        ("Score", scene.score()),
        ("Deepest", player.deepest.into()),
        ("Kills", player.kills.into()),
        ("Turns", scene.turn.into()),
    ];
    let mut lines: Vec<Words> = figures
        .map(|(name, figure)| vec![(format!("{name:10}"), PLAIN), (figure.to_string(), ACCENT)])
        .into();
    lines.push(Vec::new());
    let mark =
        player.is_marked.then(|| "A designer's keys were used, so this run is marked.".to_owned());
    lines.extend(mark.iter().chain(notes).flat_map(|note| prose(note, PLAIN)));
    draw(screen, &title, &lines, footer);
}

/// A few lines at the top or the bottom of `area`, whichever is further from its row `y`.
pub fn draw_note(screen: &mut Screen, area: Rect, y: i32, lines: &[String]) {
    let Size { width, height } = area.size();
    let lines: Vec<_> = lines.iter().flat_map(|text| wrap(text, width - 2)).collect();
    let top = if 2 * y < height { height + 1 - lines.len() as i32 } else { 0 };
    for (nth, text) in (0..).zip(&lines) {
        screen.fill(line(area, top + nth), PANEL);
        screen.write(
            line(area, top + nth),
            &format!(" {text}"),
            if nth == 0 { BRIGHT } else { PLAIN },
        );
    }
}
