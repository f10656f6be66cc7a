//! `undercroft stats`.

use super::Failure;
use super::output::{self, Output};
use super::selection::{Levels, Selection, Unsaid, seed_count};
use super::sweep::{Sweep, caught, progress_bar};
use crate::content::{AnyId, Content, suggestion};
use crate::level::Level;
use crate::report::tally::Tally;
use crate::report::{self, Sheet, plural, stats};
use clap::{Args, ValueEnum};
use std::io::{self, Write};
use std::ops::ControlFlow;

#[derive(Args)]
#[command(after_help = "Without --seeds and --depth, it counts every depth of seeds 1-100. \
With --mod, each figure is shown without the mods and with them.")]
pub struct Stats {
    /// One row to ask about, such as `ogre` or `horde.ogre`
    #[arg(conflicts_with_all = ["format", "bot"])]
    row: Option<String>,
    #[command(flatten)]
    selection: Selection,
    /// Also have the bot play each seed, and show how far it gets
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
        let levels = self.selection.open(Unsaid::Sample)?;
        let rows =
            self.row.as_ref().map(|name| rows_named(levels.first.content(), name)).transpose()?;
        let format = output::format(self.format, self.output.path.as_deref())?;
        let mut plain = self.selection.with_seed(0);
        plain.tables.mods.clear();
        // What the mods add, such as a forced machine, may leave nothing to compare with.
        let plain = (!self.selection.tables.mods.is_empty())
            .then(|| plain.open(Unsaid::Sample).ok())
            .flatten();
        let plain = plain.map(|plain| Levels { seeds: levels.seeds.clone(), ..plain });
        self.output.write(|out| {
            let (now, before) =
                (self.count(&levels)?, plain.as_ref().map(|plain| self.count(plain)).transpose()?);
            match rows {
                Some(rows) => Ok(rows
                    .into_iter()
                    .try_for_each(|row| write_answer(out, row, &now, before.as_ref()))?),
                None => Stats::write(out, format, &levels, &now, before.as_ref()),
            }
        })
    }

    fn count<'a>(&self, levels: &'a Levels) -> Result<Tally<'a>, Failure> {
        const CELLS_IN_A_CHUNK: usize = 700_000;
        let mut all = Tally::new(levels.first.content());
        let progress = progress_bar(seed_count(&levels.seeds), "runs");
        let each = if self.bot {
            1
        } else {
            (CELLS_IN_A_CHUNK / levels.first.size().area() / levels.depths.len()).max(1)
        };
        let work = |seeds: std::ops::RangeInclusive<u64>| {
            let mut tally = Tally::new(levels.first.content());
            for dungeon in seeds.map(|seed| levels.first.with_seed(seed)) {
                caught(|| {
                    tally.count_run(&dungeon, levels.depths.clone());
                    self.bot.then(|| tally.count_bot(&dungeon));
                })
                .map_err(|why| Failure::Found(format!("seed {}: {why}", dungeon.seed())))?;
            }
            Ok::<_, Failure>(tally)
        };
        self.sweep.by_seeds(&levels.seeds, each as u64, work, |seeds, tally| {
            progress.inc(seeds.count() as u64);
            all.absorb(tally?);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(all)
    }

    fn write(
        out: &mut dyn Write,
        format: Format,
        levels: &Levels,
        now: &Tally,
        before: Option<&Tally>,
    ) -> Result<(), Failure> {
        let (sheets, lead) = (stats::sheets(now, before), lead(levels, now.runs, before.is_some()));
        match format {
            Format::Text => {
                writeln!(out, "{lead}\n")?;
                sheets.iter().try_for_each(|sheet| {
                    sheet.write_text(
                        out,
                        if sheet.name == stats::REJECTIONS { 25 } else { usize::MAX },
                    )
                })?;
            }
            Format::Json => sheets.iter().try_for_each(|sheet| sheet.write_json(out))?,
            Format::Csv => {
                let mut out = csv::Writer::from_writer(out);
                let written = out
                    .write_record(Sheet::CSV_HEAD)
                    .and_then(|()| sheets.iter().try_for_each(|sheet| sheet.write_csv(&mut out)));
                written.map_err(output::csv_error)?;
                out.flush()?;
            }
            Format::Html => {
                out.write_all(
                    report::page(now.content, &lead, &sheets, &samples(levels)).as_bytes(),
                )?;
            }
        }
        Ok(())
    }
}

/// What was counted, in a sentence or two.
fn lead(levels: &Levels, runs: u64, is_comparison: bool) -> String {
    let Levels { seeds, depths, options, .. } = levels;
    let (seeds, depths) = ([seeds.start(), seeds.end()], [depths.start(), depths.end()]);
    let ranges = format!("--seeds {}-{} --depth {}-{}", seeds[0], seeds[1], depths[0], depths[1]);
    let key =
        if is_comparison { " A changed figure reads: without the mods → with them." } else { "" };
    format!("{} of {ranges}{options}.{key}", plural(runs, "run"))
}

/// A few levels, from the first depth to the last.
fn samples(levels: &Levels) -> Vec<Level> {
    const SAMPLES: usize = 8;
    let depth = |nth: usize| {
        levels.depths.start() + (nth * (levels.depths.len() - 1) / (SAMPLES - 1)) as u8
    };
    let places = levels.seeds.clone().cycle().zip(0..SAMPLES.min(levels.count() as usize));
    places.filter_map(|(seed, nth)| levels.first.with_seed(seed).level(depth(nth)).ok()).collect()
}

/// The rows of any table with a name, or with `table.name` the one.
fn rows_named(content: &Content, name: &str) -> Result<Vec<AnyId>, Failure> {
    let is_named = |row: &AnyId| {
        [
            content.head(*row).key().to_owned(),
            format!("{}.{}", row.word(), content.head(*row).key()),
        ]
        .iter()
        .any(|own| own.eq_ignore_ascii_case(name))
    };
    let rows: Vec<_> = content.rows().filter(is_named).collect();
    let hint = || suggestion(name, content.rows().map(|row| content.head(row).key()));
    if rows.is_empty() {
        Err(Failure::Usage(format!("no row is named `{name}`{}", hint())))
    } else {
        Ok(rows)
    }
}

fn write_answer(
    out: &mut dyn Write,
    row: AnyId,
    now: &Tally,
    before: Option<&Tally>,
) -> io::Result<()> {
    let name = now.content.head(row).key();
    writeln!(out, "{} `{name}`: {}", row.word(), stats::answer(now, row))?;
    if let Some(before) = before {
        let is_same =
            |old: &AnyId| old.word() == row.word() && before.content.head(*old).key() == name;
        if let Some(old) = before.content.rows().find(is_same) {
            writeln!(out, "  without the mods: {}", stats::answer(before, old))?;
        }
    }
    let rejections = stats::rejections_of(now, row);
    if rejections.is_empty() { Ok(()) } else { rejections.write_text(out, usize::MAX) }
}
