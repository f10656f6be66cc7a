//! A table of figures, as text, CSV or JSON. With a mod, each figure has its earlier value beside it.

use super::spreadsheet_safe;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::io::{self, Write};

/// Stands between a figure without the mods and with them.
pub(super) const ARROW: char = '→';
/// Figures are rounded to this many decimals.
const MOST_DECIMALS: usize = 4;

/// A table of figures.
pub struct Sheet {
    /// One word, for scripts.
    pub name: &'static str,
    pub(super) title: String,
    /// The names of the columns that tell lines apart.
    pub(super) keys: Vec<&'static str>,
    /// The names of the columns of figures.
    pub(super) figures: Vec<&'static str>,
    pub(super) lines: Vec<Line>,
    /// Whether figures without the mods are shown too.
    pub(super) is_comparison: bool,
    /// For each column of figures, how many decimals are shown.
    decimals: Vec<usize>,
}

/// One line of a sheet.
#[derive(Clone)]
pub(super) struct Line {
    pub keys: Vec<String>,
    figures: Vec<Option<f64>>,
    /// The figures without the mods; empty if the line is new.
    before: Vec<Option<f64>>,
    /// Where to see it.
    pub note: String,
}

impl Line {
    pub fn new(
        keys: impl IntoIterator<Item = String>,
        figures: impl IntoIterator<Item = Option<f64>>,
    ) -> Line {
        let scale = 10f64.powi(MOST_DECIMALS as i32);
        let rounded = |figure: f64| (figure * scale).round() / scale;
        Line {
            keys: keys.into_iter().collect(),
            figures: figures.into_iter().map(|figure| figure.map(rounded)).collect(),
            before: Vec::new(),
            note: String::new(),
        }
    }

    pub fn with_note(self, note: impl Into<String>) -> Line {
        Line { note: note.into(), ..self }
    }

    /// The figure in a column.
    pub fn now(&self, column: usize) -> Option<f64> {
        *self.figures.get(column)?
    }

    /// The figure in a column, without the mods.
    pub fn before(&self, column: usize) -> Option<f64> {
        *self.before.get(column)?
    }
}

impl Sheet {
    /// The columns of [`Sheet::write_csv`].
    pub const CSV_HEAD: [&str; 6] = ["sheet", "key", "figure", "value", "before", "note"];

    pub(super) fn new(
        name: &'static str,
        title: impl Into<String>,
        keys: &[&'static str],
        figures: &[&'static str],
        lines: Vec<Line>,
    ) -> Sheet {
        Sheet {
            name,
            title: title.into(),
            keys: keys.into(),
            figures: figures.into(),
            decimals: (0..figures.len()).map(|column| decimals_for(&lines, column)).collect(),
            lines,
            is_comparison: false,
        }
    }

    /// Whether it has no lines.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Sets the figures of an earlier sheet beside this one's.
    pub(super) fn compare(&mut self, before: Sheet) {
        self.is_comparison = true;
        if self.figures.is_empty() {
            return;
        }
        let places: BTreeMap<_, usize> =
            self.lines.iter().map(|line| line.keys.clone()).zip(0..).collect();
        for old in before.lines {
            match places.get(&old.keys) {
                Some(&nth) => self.lines[nth].before = old.figures,
                None => self.lines.push(Line { before: old.figures, ..Line::new(old.keys, []) }),
            }
        }
    }

    /// A figure for people to read: `1.5`, or `1.2 → 1.5` if the mods changed it.
    pub(super) fn shown(&self, line: &Line, column: usize) -> String {
        let before = format_figure(line.before(column), self.decimals[column]);
        let now = format_figure(line.now(column), self.decimals[column]);
        if !self.is_comparison || before == now {
            now
        } else if line.before(column).is_none() {
            format!("{ARROW} {now}")
        } else {
            format!("{before} {ARROW} {now}")
        }
    }

    /// In columns, with at most `most_lines` lines.
    pub fn write_text(&self, out: &mut dyn Write, most_lines: usize) -> io::Result<()> {
        if self.is_empty() {
            return writeln!(out, "{}: none\n", self.title);
        }
        let names = self.keys.iter().chain(&self.figures);
        let head: Vec<_> = names.map(|name| name.replace('_', " ")).collect();
        let mut widths = vec![0; head.len()];
        let mut rows = vec![(head, "")];
        for line in self.lines.iter().take(most_lines) {
            let mut cells = line.keys.clone();
            cells.extend((0..self.figures.len()).map(|column| self.shown(line, column)));
            rows.push((cells, &line.note));
        }
        for (cells, _) in &rows {
            for (width, cell) in widths.iter_mut().zip(cells) {
                *width = cell.chars().count().max(*width);
            }
        }

        writeln!(out, "{}", self.title)?;
        for (cells, note) in &rows {
            let mut text = String::new();
            for (column, (cell, &width)) in cells.iter().zip(&widths).enumerate() {
                let is_key = column < self.keys.len();
                text += &if is_key { format!("{cell:width$}") } else { format!("{cell:>width$}") };
                text += "  ";
            }
            text += note;
            writeln!(out, "  {}", text.trim_end())?;
        }
        if self.lines.len() > most_lines {
            let more = self.lines.len() - most_lines;
            writeln!(out, "  and {more} more, which the other formats list")?;
        }
        writeln!(out)
    }

    /// One record for each figure; or for each line, if there are no figures.
    pub fn write_csv(&self, out: &mut csv::Writer<impl Write>) -> csv::Result<()> {
        for line in &self.lines {
            let key = line.keys.join(": ");
            for column in 0..self.figures.len().max(1) {
                out.serialize((
                    self.name,
                    spreadsheet_safe(&key),
                    self.figures.get(column),
                    line.now(column),
                    line.before(column),
                    spreadsheet_safe(&line.note),
                ))?;
            }
        }
        Ok(())
    }

    /// One object for each line.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        for line in &self.lines {
            let mut object = Map::new();
            object.insert("sheet".into(), json!(self.name));
            for (&name, key) in self.keys.iter().zip(&line.keys) {
                object.insert(name.into(), json!(key));
            }
            let mut before = Map::new();
            for (column, &name) in self.figures.iter().enumerate() {
                object.insert(name.into(), json!(line.now(column)));
                before.insert(name.into(), json!(line.before(column)));
            }
            if self.is_comparison {
                object.insert("before".into(), before.into());
            }
            if !line.note.is_empty() {
                object.insert("note".into(), json!(line.note));
            }
            writeln!(out, "{}", Value::from(object))?;
        }
        Ok(())
    }
}

/// The decimals that suit most of the figures in a column.
fn decimals_for(lines: &[Line], column: usize) -> usize {
    let figures: Vec<_> = lines.iter().filter_map(|line| line.now(column)).collect();
    let most_are = |test: fn(f64) -> bool| {
        2 * figures.iter().filter(|&&figure| test(figure)).count() > figures.len()
    };
    if figures.iter().all(|figure| figure.fract() == 0.0) || most_are(|figure| figure >= 100.0) {
        0
    } else if most_are(|figure| figure < 1.0) {
        2
    } else {
        1
    }
}

/// With some decimals, or with more if the figure would otherwise look like nothing.
fn format_figure(figure: Option<f64>, least_decimals: usize) -> String {
    let Some(figure) = figure else { return "-".into() };
    let shows = |&decimals: &usize| figure == 0.0 || figure * 10f64.powi(decimals as i32) >= 1.0;
    let decimals = (least_decimals..MOST_DECIMALS).find(shows).unwrap_or(MOST_DECIMALS);
    format!("{figure:.decimals$}")
}
