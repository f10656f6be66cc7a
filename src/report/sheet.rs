//! A table of figures, as text, CSV or JSON. With a mod, each figure has its earlier value beside it.

use serde_json::{Map, Value, json};
use std::borrow::Cow;
use std::io::{self, Write};

/// Stands between a figure without the mods and with them.
pub const ARROW: char = '→';

/// A table of figures.
pub struct Sheet {
    /// One word, for scripts.
    pub name: &'static str,
    pub title: &'static str,
    /// The names of the columns that tell lines apart.
    pub keys: Vec<&'static str>,
    pub figures: Vec<&'static str>,
    pub lines: Vec<Line>,
    pub is_comparison: bool,
    /// For each figure, how many decimals are shown.
    decimals: Vec<usize>,
}

/// One line of a sheet.
#[derive(Clone)]
pub struct Line {
    pub keys: Vec<String>,
    pub figures: Vec<Option<f64>>,
    /// The figures without the mods; empty if the line is new.
    pub before: Vec<Option<f64>>,
    /// Where to see it.
    pub note: String,
}

impl Line {
    pub fn new(
        keys: impl IntoIterator<Item = String>,
        figures: impl IntoIterator<Item = Option<f64>>,
    ) -> Line {
        Line {
            keys: Vec::from_iter(keys),
            figures: Vec::from_iter(figures),
            before: Vec::new(),
            note: String::new(),
        }
    }

    /// One figure: before the mods, and now.
    pub fn pair(&self, nth: usize) -> [Option<f64>; 2] {
        [&self.before, &self.figures].map(|figures| {
            figures.get(nth).copied().flatten().map(|figure| (figure * 1e4).round() / 1e4)
        })
    }
}

impl Sheet {
    pub fn new(
        name: &'static str,
        title: &'static str,
        keys: &[&'static str],
        figures: &[&'static str],
        lines: impl Iterator<Item = Line>,
    ) -> Sheet {
        let lines: Vec<_> = lines.collect();
        let decimals = |nth: usize| {
            let column = || lines.iter().filter_map(|line| line.pair(nth)[1]);
            let most_are =
                |test: fn(&f64) -> bool| 2 * column().filter(test).count() > column().count();
            match column().all(|figure| figure.fract() == 0.0)
                || most_are(|&figure| figure >= 100.0)
            {
                true => 0,
                false => 1 + usize::from(most_are(|&figure| figure < 1.0)),
            }
        };
        let (keys, decimals) = (keys.into(), (0..figures.len()).map(decimals).collect());
        Sheet { name, title, keys, figures: figures.into(), lines, is_comparison: false, decimals }
    }

    /// Sets the figures of an earlier sheet beside this one's.
    pub fn compare(&mut self, before: Sheet) {
        self.is_comparison = true;
        let places: std::collections::BTreeMap<_, _> =
            self.lines.iter().map(|line| line.keys.clone()).zip(0..).collect();
        for old in before.lines.into_iter().filter(|_| !self.figures.is_empty()) {
            match places.get(&old.keys) {
                Some(&nth) => self.lines[nth as usize].before = old.figures,
                None => self.lines.push(Line { before: old.figures, ..Line::new(old.keys, []) }),
            }
        }
    }

    /// A figure for people to read: `1.5`, or `1.2 → 1.5` if the mods changed it.
    pub fn shown(&self, line: &Line, nth: usize) -> String {
        let [before, now] = line.pair(nth).map(|figure| {
            let Some(figure) = figure else { return "-".to_owned() };
            // What is rare must not look absent.
            let shows =
                |&decimals: &usize| figure == 0.0 || figure * 10f64.powi(decimals as i32) >= 1.0;
            format!("{figure:.*}", (self.decimals[nth]..4).find(shows).unwrap_or(4))
        });
        match &*before {
            _ if !self.is_comparison || before == now => now,
            "-" => format!("{ARROW} {now}"),
            _ => format!("{before} {ARROW} {now}"),
        }
    }

    /// In columns, with at most `most` lines.
    pub fn write_text(&self, out: &mut dyn Write, most: usize) -> io::Result<()> {
        let head =
            self.keys.iter().chain(&self.figures).map(|name| name.replace('_', " ")).collect();
        let cells = |line: &Line| {
            line.keys
                .iter()
                .cloned()
                .chain((0..self.figures.len()).map(|nth| self.shown(line, nth)))
                .chain([line.note.clone()])
                .collect()
        };
        let rows: Vec<Vec<String>> =
            std::iter::once(head).chain(self.lines.iter().take(most).map(cells)).collect();
        let columns = self.keys.len() + self.figures.len();
        let widths: Vec<_> = (0..columns)
            .map(|nth| rows.iter().map(|row| row[nth].chars().count()).max().unwrap_or(0))
            .chain([0])
            .collect();
        writeln!(out, "{}{}", self.title, if self.lines.is_empty() { ": none" } else { "" })?;
        for row in rows.iter().filter(|_| !self.lines.is_empty()) {
            let padded = row.iter().zip(&widths).enumerate().map(|(nth, (cell, &width))| {
                match nth < self.keys.len() {
                    true => format!("{cell:width$}"),
                    false => format!("{cell:>width$}"),
                }
            });
            writeln!(out, "  {}", padded.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        if self.lines.len() > most {
            writeln!(out, "  and {} more, which the other formats list", self.lines.len() - most)?;
        }
        writeln!(out)
    }

    /// The columns of [`Sheet::write_csv`].
    pub const CSV_HEAD: [&str; 6] = ["sheet", "key", "figure", "value", "before", "note"];

    /// One record for each figure.
    pub fn write_csv(&self, out: &mut csv::Writer<impl Write>) -> csv::Result<()> {
        for line in &self.lines {
            for nth in 0..self.figures.len().max(1) {
                let [before, now] = line.pair(nth);
                out.serialize((
                    self.name,
                    inert(&line.keys.join(": ")),
                    self.figures.get(nth),
                    now,
                    before,
                    inert(&line.note),
                ))?;
            }
        }
        Ok(())
    }

    /// One object for each line.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        for line in &self.lines {
            let figures = |side: usize| {
                Map::from_iter(
                    self.figures
                        .iter()
                        .enumerate()
                        .map(|(nth, &name)| (name.into(), json!(line.pair(nth)[side]))),
                )
            };
            let mut object = Map::from_iter([("sheet".to_owned(), Value::from(self.name))]);
            object.extend(
                self.keys
                    .iter()
                    .zip(&line.keys)
                    .map(|(&name, key)| (name.into(), key.as_str().into())),
            );
            object.extend(figures(1));
            object.extend(self.is_comparison.then(|| ("before".into(), figures(0).into())));
            object.extend(
                (!line.note.is_empty()).then(|| ("note".into(), line.note.as_str().into())),
            );
            writeln!(out, "{}", Value::from(object))?;
        }
        Ok(())
    }
}

/// Text that no spreadsheet takes for a formula.
pub fn inert(text: &str) -> Cow<'_, str> {
    match text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        true => format!("'{text}").into(),
        false => text.into(),
    }
}
