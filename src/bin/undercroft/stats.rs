//! `undercroft stats`.

use crate::Failure;
use crate::console::{Visible, progress_bar};
use crate::output::Output;
use crate::selection::{Defaults, Levels, Selection, seed_count};
use crate::sweep::{Sweep, caught};
use clap::{Args, ValueEnum};
use std::io::{self, Write};
use std::ops::{ControlFlow, RangeInclusive};
use undercroft::content::AnyId;
use undercroft::level::Level;
use undercroft::report::tally::Tally;
use undercroft::report::{self, Sheet, plural, stats};

#[derive(Args)]
#[command(after_help = "Without --seeds and --depth, it counts every depth of seeds 1-100. \
With --mod, each figure is shown without the mods and with them.")]
pub struct Stats {
    /// One row to ask about, such as `ogre` or `horde.ogre`
    #[arg(conflicts_with_all = ["format", "bot"])]
    row: Option<String>,
    #[command(flatten)]
    selection: Selection,
    /// Also have the bot play those depths of each seed, and show how far it gets
    #[arg(long)]
    bot: bool,
    /// How to write the figures [default: by the ending of -o, or else text]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    sweep: Sweep,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Tables in columns
    Text,
    /// One object a line
    Json,
    /// One record for each figure
    Csv,
    /// One page, with charts and sample levels
    Html,
}

impl Stats {
    pub fn run(&self) -> Result<(), Failure> {
        let levels = self.selection.open(Defaults::Sample)?;
        let rows = match &self.row {
            Some(name) => {
                Some(report::rows_named(levels.first.content(), name).map_err(Failure::usage)?)
            }
            None => None,
        };
        let format = self.output.format(self.format)?;
        let unmodded = self.without_mods(&levels);
        self.output.write(|out| {
            let now = self.count(&levels)?;
            let before = match &unmodded {
                Some(unmodded) => Some(self.count(unmodded)?),
                None => None,
            };
            let Some(rows) = rows else {
                return Ok(write_sheets(out, format, &levels, &now, before.as_ref())?);
            };
            for row in rows {
                write_answer(&mut Visible(&mut *out), row, &now, before.as_ref())?;
            }
            Ok(())
        })
    }

    /// The same levels without the mods, to compare with. There may be none: a forced machine may be
    /// one that a mod adds.
    fn without_mods(&self, levels: &Levels) -> Option<Levels> {
        let unmodded = self.selection.with_seed(0).without_mods()?.open(Defaults::Sample).ok()?;
        Some(Levels { seeds: levels.seeds.clone(), ..unmodded })
    }

    fn count<'a>(&self, levels: &'a Levels) -> Result<Tally<'a>, Failure> {
        const CELLS_IN_A_CHUNK: usize = 700_000;
        let cells_in_a_run = levels.first.size().area() * levels.depths.len();
        let each = if self.bot { 1 } else { (CELLS_IN_A_CHUNK / cells_in_a_run).max(1) };
        let mut all = Tally::new(levels.first.content());
        let progress = progress_bar(seed_count(&levels.seeds), "runs");
        let work = |seeds| self.count_seeds(levels, seeds);
        self.sweep.by_seeds(&levels.seeds, each as u64, work, |seeds, tally| {
            progress.inc(seed_count(&seeds));
            all.absorb(tally?);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(all)
    }

    fn count_seeds<'a>(
        &self,
        levels: &'a Levels,
        seeds: RangeInclusive<u64>,
    ) -> Result<Tally<'a>, Failure> {
        let mut tally = Tally::new(levels.first.content());
        for seed in seeds {
            let dungeon = levels.first.with_seed(seed);
            let counted = caught(|| {
                tally.count_run(&dungeon, levels.depths.clone());
                if self.bot {
                    tally.count_bot(&dungeon, levels.depths.clone());
                }
                Ok(())
            });
            counted.map_err(|cause| Failure::found(format!("seed {seed}: {cause}")))?;
        }
        Ok(tally)
    }
}

fn write_sheets(
    out: &mut dyn Write,
    format: Format,
    levels: &Levels,
    now: &Tally,
    before: Option<&Tally>,
) -> io::Result<()> {
    /// How many lines of rejections the text has.
    const COMMONEST: usize = 25;
    let sheets = stats::sheets(now, before);
    let mut lead = describe(levels, now.runs);
    if before.is_some() {
        lead += " A changed figure reads: without the mods → with them.";
    }
    match format {
        Format::Text => {
            let mut out = Visible(out);
            writeln!(out, "{lead}\n")?;
            for sheet in &sheets {
                let most = if sheet.name == stats::REJECTIONS { COMMONEST } else { usize::MAX };
                sheet.write_text(&mut out, most)?;
            }
        }
        Format::Json => {
            for sheet in &sheets {
                sheet.write_json(out)?;
            }
        }
        Format::Csv => out.write_all(&csv(&sheets)?)?,
        Format::Html => {
            let page = report::page(now.content, &lead, &sheets, &samples(levels));
            out.write_all(page.as_bytes())?;
        }
    }
    Ok(())
}

fn csv(sheets: &[Sheet]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut out = csv::Writer::from_writer(&mut bytes as &mut dyn Write);
    out.write_record(Sheet::CSV_HEAD)?;
    for sheet in sheets {
        sheet.write_csv(&mut out)?;
    }
    out.flush()?;
    drop(out);
    Ok(bytes)
}

/// What was counted, in a sentence.
fn describe(levels: &Levels, runs: u64) -> String {
    let seeds = format!("{}-{}", levels.seeds.start(), levels.seeds.end());
    let depths = format!("{}-{}", levels.depths.start(), levels.depths.end());
    format!("{} of --seeds {seeds} --depth {depths}{}.", plural(runs, "run"), levels.options)
}

/// A few levels, from the first depth to the last.
fn samples(levels: &Levels) -> Vec<Level> {
    const SAMPLES: usize = 8;
    let count = levels.count().min(SAMPLES as u64) as usize;
    let mut samples = Vec::new();
    for (nth, seed) in levels.seeds.clone().cycle().take(count).enumerate() {
        let below_first = nth * (levels.depths.len() - 1) / (SAMPLES - 1);
        let depth = levels.depths.start() + below_first as u8;
        if let Ok(level) = levels.first.with_seed(seed).level(depth) {
            samples.push(level);
        }
    }
    samples
}

fn write_answer(
    out: &mut dyn Write,
    row: AnyId,
    now: &Tally,
    before: Option<&Tally>,
) -> io::Result<()> {
    let name = now.content.info(row).key();
    writeln!(out, "{} `{name}`: {}", row.word(), stats::answer(now, row))?;
    if let Some(before) = before {
        let is_same =
            |&old: &AnyId| old.word() == row.word() && before.content.info(old).key() == name;
        if let Some(old) = before.content.rows().find(is_same) {
            writeln!(out, "  without the mods: {}", stats::answer(before, old))?;
        }
    }
    let rejections = stats::rejections_of(now, row);
    if !rejections.is_empty() {
        rejections.write_text(out, usize::MAX)?;
    }
    Ok(())
}
