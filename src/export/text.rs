//! A level as lines of text.

use crate::level::{Exit, Level};
use crate::look::{self, Palette};
use std::collections::BTreeMap;
use std::fmt;

/// The map, one line to a row.
pub fn text(level: &Level, palette: Palette) -> String {
    let looks = if palette.has_color() { look::lit_overview(level) } else { look::overview(level) };
    looks.rows().map(|row| palette.line(row) + "\n").collect()
}

/// What the level holds, a line each for its machines, items and monsters, and for any stairs
/// that lead off the usual way or are shut.
pub fn inventory(level: &Level) -> String {
    let content = level.content();
    let items = tally(level.items.iter().map(|item| item.goods.name(content)));
    let monsters = tally(level.monsters.iter().map(|monster| monster.name(content)));
    let machines =
        tally(level.machines.iter().map(|machine| content[machine.kind].key().to_owned()));
    let mut text = format!("Machines: {machines}\nItems: {items}\nMonsters: {monsters}\n");
    for exit in level.exits().filter(Exit::is_remarkable) {
        text += &format!("Stairs at {}: {}\n", exit.at, exit.words(content));
    }
    text
}

fn tally(names: impl Iterator<Item = String>) -> String {
    let mut counts = BTreeMap::new();
    for name in names {
        *counts.entry(name).or_insert(0) += 1;
    }
    let entry = |(name, count)| if count == 1 { name } else { format!("{name} x{count}") };
    let entries: Vec<_> = counts.into_iter().map(entry).collect();
    if entries.is_empty() { "none".into() } else { entries.join(", ") }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&text(self, Palette::Plain))
    }
}
