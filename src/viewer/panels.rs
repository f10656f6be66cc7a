//! The panels that are drawn over the map.

use super::ReloadError;
use super::screen::{ACCENT, BRIGHT, FAINT, PANEL, PLAIN, Screen, WRONG, Words, line, wrap};
use crate::content::{Color, Severity};
use crate::grid::{Pos, Rect, Size};
use crate::sim::{Ending, Scene};
use std::ops::Range;

const WIDTH: i32 = 80;
/// The cells between each edge of a panel and its text, counting the frame.
const MARGIN: i32 = 2;
/// The columns that a panel has for text.
const TEXT_WIDTH: i32 = WIDTH - 2 * MARGIN;
const FRAME: Color = Color::hex(0x4a4568);

/// Draws lines in a panel in the middle of the screen, in as many columns as it takes to fit them.
pub fn draw(screen: &mut Screen, title: &str, lines: &[Words], footer: &str) {
    let rows = lines.len().clamp(1, most_lines(screen));
    let size = Size::new(WIDTH.min(screen.size().width), rows as i32 + 2 * MARGIN);
    let panel = Rect::new(screen.size().rect().center() - size.rect().center(), size);
    draw_frame(screen, panel, title, footer);

    let text_area = panel.grown(-MARGIN);
    let column_count = lines.len().div_ceil(rows).max(1);
    let column_size = Size::new(text_area.size().width / column_count as i32, rows as i32);
    for (nth, column_lines) in (0..).zip(lines.chunks(rows)) {
        let column = Rect::new(text_area.min + Pos::new(nth * column_size.width, 0), column_size);
        for (y, words) in (0..).zip(column_lines) {
            screen.write_words(line(column, y), words);
        }
    }
}

fn draw_frame(screen: &mut Screen, panel: Rect, title: &str, footer: &str) {
    let Size { width, height } = panel.size();
    let inner_width = (width - 2).max(0) as usize;
    let bottom = height - 1;
    screen.fill(panel, PANEL);
    screen.write(line(panel, 0), &format!("┌{:─<inner_width$}┐", ""), FRAME);
    for y in 1..bottom {
        screen.write(line(panel, y), &format!("│{:inner_width$}│", ""), FRAME);
    }
    screen.write(line(panel, bottom), &format!("└{:─<inner_width$}┘", ""), FRAME);

    let between_corners = Rect { min: panel.min + Pos::new(1, 0), end: panel.end - Pos::new(1, 0) };
    screen.write(line(between_corners, 0), &format!(" {title} "), BRIGHT);
    screen.write(line(between_corners, bottom), &format!(" {footer} "), FAINT);
}

/// How many lines fit in one column.
pub fn most_lines(screen: &Screen) -> usize {
    (screen.size().height - 2 * MARGIN).max(1) as usize
}

/// Text in one colour, broken to fit a panel.
pub fn prose(text: &str, color: Color) -> Vec<Words> {
    wrap(text, TEXT_WIDTH).into_iter().map(|text| vec![(text, color)]).collect()
}

/// One half of a panel of help.
pub struct HelpColumn {
    pub heading: &'static str,
    /// Some keys, and what they do.
    pub lines: Vec<(&'static str, &'static str)>,
}

/// Keys and what they do, in two columns under their headings.
pub fn draw_help(screen: &mut Screen, [left, right]: [HelpColumn; 2]) {
    const KEYS_WIDTH: usize = 9;
    const COLUMN_WIDTH: usize = TEXT_WIDTH as usize / 2;
    let mut lines = vec![Words::new(); left.lines.len().max(right.lines.len())];
    for (nth, words) in lines.iter_mut().enumerate() {
        for column in [&left, &right] {
            let (keys, text) = column.lines.get(nth).copied().unwrap_or_default();
            words.push((format!("{keys:KEYS_WIDTH$}"), ACCENT));
            words.push((format!("{text:0$}", COLUMN_WIDTH - KEYS_WIDTH), PLAIN));
        }
    }
    let left_heading = format!("{} ", left.heading);
    let title = format!("{left_heading:─<0$} {1}", COLUMN_WIDTH - 1, right.heading);
    draw(screen, &title, &lines, "Any key closes this.");
}

/// What is wrong with the files, as a compiler would show it.
pub fn draw_error(screen: &mut Screen, lines: &[Words]) {
    let lines = &lines[..lines.len().min(most_lines(screen))];
    let footer = "The last good level is kept. Mend and save, or press any key.";
    draw(screen, "The files were not loaded", lines, footer);
}

/// The lines for [`draw_error`]: of each problem its cause, its place, and its mend.
pub fn error_lines(error: &ReloadError) -> Vec<Words> {
    let ReloadError::Content(problems) = error else {
        return error.to_string().lines().flat_map(|text| prose(text, WRONG)).collect();
    };
    let mut lines = Vec::new();
    for problem in problems.iter() {
        if !lines.is_empty() {
            lines.push(Words::new());
        }
        let severity = if problem.severity() == Severity::Error { "error" } else { "warning" };
        lines.extend(prose(&format!("{severity}: {}", problem.message()), WRONG));
        if let Some((file, line)) = problem.place() {
            lines.extend(prose(&format!("  {file}:{line}"), FAINT));
        }
        if let Some((text, marked)) = problem.excerpt() {
            lines.push(excerpt(text, marked));
        }
        lines.extend(prose(&format!("  {}", problem.mend()), ACCENT));
    }
    lines
}

/// As much of a line as shows the bytes that are `marked`, with those picked out.
fn excerpt(text: &str, marked: Range<usize>) -> Words {
    const MOST_BEFORE: usize = TEXT_WIDTH as usize / 2;
    let start = text.ceil_char_boundary(marked.start.saturating_sub(MOST_BEFORE));
    vec![
        (format!("  {}", &text[start..marked.start]), PLAIN),
        (text[marked.clone()].to_owned(), WRONG),
        (text[marked.end..].to_owned(), PLAIN),
    ]
}

/// A page of messages that ends `scroll` lines before the last.
pub fn draw_messages(screen: &mut Screen, scene: &Scene, scroll: usize) {
    let lines: Vec<_> = scene.messages.iter().flat_map(|message| prose(message, PLAIN)).collect();
    let page_length = most_lines(screen).min(lines.len());
    let first = (lines.len() - page_length).saturating_sub(scroll);
    let footer = "Up and down scroll. Any other key closes this.";
    draw(screen, "Messages", &lines[first..first + page_length], footer);
}

/// How the run ended, and what it was worth.
pub fn draw_ending(
    screen: &mut Screen,
    scene: &Scene,
    ending: &Ending,
    notes: &[String],
    footer: &str,
) {
    let player = &scene.player;
    let title = match ending {
        Ending::Died(cause) => format!("You died at depth {}: {cause}", scene.floor.level.depth),
        Ending::Won => format!("You have escaped from {}", scene.content().pack.title),
        Ending::Left => "You have left the level".into(),
    };
    let figures = [
        ("Score", scene.score()),
        ("Deepest", player.deepest.into()),
        ("Kills", player.kills.into()),
        ("Turns", scene.turn.into()),
    ];
    let mut lines = Vec::new();
    for (name, figure) in figures {
        lines.push(vec![(format!("{name:10}"), PLAIN), (figure.to_string(), ACCENT)]);
    }
    lines.push(Words::new());
    if player.is_marked {
        lines.extend(prose("A designer's keys were used, so this run is marked.", PLAIN));
    }
    for note in notes {
        lines.extend(prose(note, PLAIN));
    }
    draw(screen, &title, &lines, footer);
}

/// A few lines at the top or the bottom of `area`, whichever is further from its row `avoided_y`.
pub fn draw_note(screen: &mut Screen, area: Rect, avoided_y: i32, lines: &[String]) {
    let Size { width, height } = area.size();
    let lines: Vec<_> = lines.iter().flat_map(|text| wrap(text, width - 2)).collect();
    // At the bottom, it also takes the line below the area.
    let top = if 2 * avoided_y < height { height + 1 - lines.len() as i32 } else { 0 };
    for (nth, text) in (0..).zip(&lines) {
        let place = line(area, top + nth);
        let color = if nth == 0 { BRIGHT } else { PLAIN };
        screen.fill(place, PANEL);
        screen.write(place, &format!(" {text}"), color);
    }
}
