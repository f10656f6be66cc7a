//! The panels that play, playback and the inspector have in common: help, errors and messages.

use super::menu::{Menu, TEXT_WIDTH};
use super::screen::{ACCENT, BRIGHT, FAINT, PANEL, PLAIN, Screen, WRONG, Words, line, wrap};
use super::{Key, ReloadError};
use crate::content::Severity;
use crate::grid::{Rect, Size};
use crate::sim::Scene;
use std::ops::Range;

/// One half of a panel of help.
pub struct HelpColumn {
    pub heading: &'static str,
    /// Some keys, and what they do.
    pub lines: Vec<(&'static str, &'static str)>,
}

/// Keys and what they do, under their headings. To click a line is to `choose` its first key.
pub fn help<T: Clone>(columns: [HelpColumn; 2], choose: fn(Key) -> T) -> Menu<T> {
    const KEYS_WIDTH: usize = 8;
    let mut menu = Menu::new("Help");
    for column in columns {
        menu.start_second_column();
        menu.add_text(column.heading, BRIGHT);
        for (keys, text) in column.lines {
            let words = vec![(format!("{keys:KEYS_WIDTH$}"), ACCENT), (text.into(), PLAIN)];
            match keys.split(' ').find_map(|key| key.parse().ok().filter(char::is_ascii)) {
                Some(key) => menu.add_link(words, KEYS_WIDTH, choose(Key::Char(key))),
                None => menu.add_words(words, KEYS_WIDTH),
            }
        }
    }
    menu
}

/// What is wrong with the files: of each problem its cause, its place, and its mend.
pub fn error<T: Clone>(error: &ReloadError) -> Menu<T> {
    let mut menu = Menu::new("The files were not loaded, so the last good level is kept");
    let ReloadError::Content(problems) = error else {
        for text in error.to_string().lines() {
            menu.add_text(text, WRONG);
        }
        return menu;
    };
    for problem in problems.iter() {
        menu.add_gap();
        let severity = if problem.severity() == Severity::Error { "error" } else { "warning" };
        menu.add_text(format!("{severity}: {}", problem.message()), WRONG);
        if let Some((file, line)) = problem.place() {
            menu.add_words(vec![(format!("  {file}:{line}"), FAINT)], 2);
        }
        if let Some((text, marked)) = problem.excerpt() {
            menu.add_words(excerpt(text, marked), 2);
        }
        menu.add_words(vec![(format!("  {}", problem.mend()), ACCENT)], 2);
    }
    menu
}

/// The part of a line round the bytes that are `marked`, with those picked out.
fn excerpt(text: &str, marked: Range<usize>) -> Words {
    const MOST_BESIDE: usize = TEXT_WIDTH as usize / 2;
    let start = text.ceil_char_boundary(marked.start.saturating_sub(MOST_BESIDE));
    let end = text.floor_char_boundary(marked.end + MOST_BESIDE);
    vec![
        (format!("  {}", &text[start..marked.start]), PLAIN),
        (text[marked.clone()].to_owned(), WRONG),
        (text[marked.end..end].to_owned(), PLAIN),
    ]
}

/// The messages that a scene keeps, at the last of them.
pub fn messages<T: Clone>(scene: &Scene) -> Menu<T> {
    let lines = scene.messages.iter().map(|message| vec![(message.to_string(), PLAIN)]);
    Menu::page("Messages", lines).scrolled_to_end()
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
