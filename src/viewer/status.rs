//! The bar at the foot of the screen.

use super::Key;
use super::screen::{ACCENT, BRIGHT, FAINT, PANEL, PLAIN, Screen, Target, Words, length};
use crate::ShareCode;
use crate::content::Color;
use crate::grid::Rect;

/// Draws some words, and the way to the help at the right.
pub fn draw(screen: &mut Screen, area: Rect, words: &[(String, Color)]) {
    draw_on(screen, area, words, PANEL);
}

/// As [`draw`], on a colour. The last words are left out, each with its label, until the rest fit.
pub fn draw_on(screen: &mut Screen, area: Rect, mut words: &[(String, Color)], back: Color) {
    const HELP: &str = " ? help ";
    let mut help_area = area;
    help_area.min.x = area.end.x - HELP.len() as i32;
    while let [rest @ .., (_, color)] = words
        && (length(words) > help_area.min.x - area.min.x || *color == FAINT)
    {
        words = rest;
    }
    screen.fill(area, back);
    screen.write_words(area, words);
    screen.write(help_area, HELP, ACCENT);
    screen.add_hotspot(help_area, Target::Key(Key::Char('?')));
}

/// The words for a seed.
pub fn seed(code: ShareCode) -> Words {
    vec![("  seed ".into(), FAINT), (code.to_string(), BRIGHT)]
}

/// The words for a seed, and for where its pack is.
pub fn seed_and_origin(code: ShareCode, origin: &str) -> Words {
    let mut words = seed(code);
    words.push(("  from ".into(), FAINT));
    words.push((shortened(origin).into(), PLAIN));
    words
}

/// Drops words and folders from the front of a long origin, since the end of a path says the most.
fn shortened(mut origin: &str) -> &str {
    const LONGEST: usize = 24;
    while origin.chars().count() > LONGEST {
        match origin.split_once(|letter| letter == ' ' || std::path::is_separator(letter)) {
            Some((_, rest)) if !rest.is_empty() => origin = rest,
            _ => break,
        }
    }
    origin
}
