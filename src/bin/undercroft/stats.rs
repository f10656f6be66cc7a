//! `undercroft stats`.

use crate::Failure;
use crate::console::{Visible, progress_bar, quoted};
use crate::output::Output;
use crate::selection::{Defaults, Levels, Selection};
use crate::sweep::{Sweep, caught};
use clap::{Args, ValueEnum};
use std::io::{self, Write};
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;
use undercroft::Content;
use undercroft::bot::Bot;
use undercroft::content::{AnyId, PlotKind};
use undercroft::report::range::seed_count;
use undercroft::report::tally::Tally;
use undercroft::report::way_down::Measure;
use undercroft::report::{self, Scatter, Sheet, stats};

#[derive(Args)]
#[command(after_help = "Without --seeds and --depth, it counts every depth of seeds 1-100. \
With --mod, each figure is shown without the mods and with them. With --chart or --rank, only the \
tables about plots are shown beside that.")]
pub struct Stats {
    /// One row to ask about, such as `ogre` or `horde.ogre`
    #[arg(conflicts_with_all = ["format", "bot", "chart", "rank"])]
    row: Option<String>,
    #[command(flatten)]
    selection: Selection,
    /// Also have the bot play those depths of each seed, and show how far it gets
    #[arg(long)]
    bot: bool,
    /// Have the bot go on past the goal to the last depth, before it turns back
    #[arg(long, requires = "bot")]
    delve: bool,
    /// Compare with another version of the pack, or of the last mod
    #[arg(long, value_name = "OTHER")]
    against: Option<PathBuf>,
    /// Chart two measures of the way down against each other, such as `steps,detour`
    #[arg(long, value_name = "X,Y", value_parser = two_measures)]
    chart: Option<[Measure; 2]>,
    /// List the best and the worst levels by one measure of the way down
    #[arg(long, value_name = "MEASURE", value_parser = measure)]
    rank: Option<Measure>,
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

/// Makes an empty tally, of one kind or the other.
type NewTally = for<'a> fn(&'a Content) -> Tally<'a>;

/// What the figures are compared with.
struct Baseline {
    levels: Levels,
    /// How the two are spoken of: "without the mods", and "with them".
    names: [String; 2],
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
        if self.chart.is_some() && matches!(format, Format::Json | Format::Csv) {
            return Err(Failure::usage("a chart is drawn as text or as HTML")
                .with_mend("leave out --chart, or choose one of those formats"));
        }
        let baseline = self.baseline(&levels)?;
        let is_plot = |row: &AnyId| row.typed::<PlotKind>().is_some();
        let is_about_plots = rows.as_ref().is_none_or(|rows| rows.iter().any(is_plot));
        let new_tally: NewTally = if is_about_plots {
            |content| Tally::measuring(content)
        } else {
            |content| Tally::new(content)
        };
        self.output.write(|out| {
            let now = self.count(&levels, new_tally)?;
            let before = match &baseline {
                Some(baseline) => Some(self.count(&baseline.levels, new_tally)?),
                None => None,
            };
            let names = baseline.as_ref().map(|baseline| &baseline.names);
            let Some(rows) = rows else {
                let versions = names.map(|names| names.each_ref().map(String::as_str));
                let lead = levels.runs().describe(&levels.options, versions);
                return Ok(self.write_sheets(
                    out,
                    format,
                    &levels,
                    &lead,
                    &now,
                    before.as_ref(),
                )?);
            };
            let before = before.as_ref().zip(names.map(|[before, _]| before.as_str()));
            for row in rows {
                write_answer(&mut Visible(&mut *out), row, &now, before)?;
            }
            Ok(())
        })
    }

    /// The same levels of another version, or else without the mods. There may be none of those: a
    /// forced machine may be one that a mod adds.
    fn baseline(&self, levels: &Levels) -> Result<Option<Baseline>, Failure> {
        let selection = self.selection.with_seed(0);
        let (other, names) = if let Some(path) = &self.against {
            let other = selection.with_other_version(path).open(Defaults::Sample)?;
            (other, [format!("with {}", quoted(path)), "now".into()])
        } else if let Some(Ok(other)) = selection.without_mods().map(|it| it.open(Defaults::Sample))
        {
            (other, report::WITHOUT_AND_WITH_MODS.map(String::from))
        } else {
            return Ok(None);
        };
        Ok(Some(Baseline { levels: Levels { seeds: levels.seeds.clone(), ..other }, names }))
    }

    fn count<'a>(&self, levels: &'a Levels, new_tally: NewTally) -> Result<Tally<'a>, Failure> {
        const CELLS_IN_A_CHUNK: usize = 700_000;
        let cells_in_a_run = levels.first.size().area() * levels.addresses.len();
        let each = if self.bot { 1 } else { (CELLS_IN_A_CHUNK / cells_in_a_run).max(1) };
        let mut all = Tally::new(levels.first.content());
        let progress = progress_bar(seed_count(&levels.seeds), "runs");
        let work = |seeds| self.count_seeds(levels, seeds, new_tally);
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
        new_tally: NewTally,
    ) -> Result<Tally<'a>, Failure> {
        let mut tally = new_tally(levels.first.content());
        for seed in seeds {
            let dungeon = levels.first.with_seed(seed);
            let counted = caught(|| {
                tally.count_run(&dungeon, levels.depths.clone());
                if self.bot {
                    let bot = if self.delve { Bot::delving() } else { Bot::default() };
                    tally.count_run_of(bot, &dungeon, levels.depths.clone());
                }
                Ok(())
            });
            counted.map_err(|cause| Failure::found(format!("seed {seed}: {cause}")))?;
        }
        Ok(tally)
    }

    fn write_sheets(
        &self,
        out: &mut dyn Write,
        format: Format,
        levels: &Levels,
        lead: &str,
        now: &Tally,
        before: Option<&Tally>,
    ) -> io::Result<()> {
        /// How many lines of rejections the text has.
        const COMMONEST: usize = 25;
        let is_about_plots = self.chart.is_some() || self.rank.is_some();
        let mut sheets = if is_about_plots {
            stats::plot_sheets(now, before)
        } else {
            stats::sheets(now, before)
        };
        sheets.extend(self.rank.into_iter().flat_map(|measure| stats::ranking(now, measure)));
        let [across, up] = self.chart.unwrap_or(Scatter::USUAL_MEASURES);
        let scatter = Scatter::new(now, across, up);
        match format {
            Format::Text => {
                let mut out = Visible(out);
                writeln!(out, "{lead}\n")?;
                for sheet in &sheets {
                    let most = if sheet.name == stats::REJECTIONS { COMMONEST } else { usize::MAX };
                    sheet.write_text(&mut out, most)?;
                }
                if self.chart.is_some() {
                    scatter.write_text(&mut out)?;
                }
            }
            Format::Json => {
                for sheet in &sheets {
                    sheet.write_json(out)?;
                }
            }
            Format::Csv => out.write_all(&csv(&sheets)?)?,
            Format::Html => {
                let page =
                    report::page(now.content, lead, &sheets, &scatter, &levels.runs().samples());
                out.write_all(page.as_bytes())?;
            }
        }
        Ok(())
    }
}

fn measure(name: &str) -> Result<Measure, String> {
    let word = name.trim().to_lowercase().replace(['-', ' '], "_");
    Measure::ALL.iter().copied().find(|measure| measure.name() == word).ok_or_else(|| {
        let names: Vec<_> = Measure::ALL.iter().map(|measure| measure.name()).collect();
        format!("the measures are {}", names.join(", "))
    })
}

fn two_measures(names: &str) -> Result<[Measure; 2], String> {
    let (across, up) = names.split_once(',').ok_or("name two measures, as in `steps,detour`")?;
    Ok([measure(across)?, measure(up)?])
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

fn write_answer(
    out: &mut dyn Write,
    row: AnyId,
    now: &Tally,
    before: Option<(&Tally, &str)>,
) -> io::Result<()> {
    let name = now.content.info(row).key();
    writeln!(out, "{} `{name}`: {}", row.word(), stats::answer(now, row))?;
    if let Some((before, version)) = before {
        let is_same =
            |&old: &AnyId| old.word() == row.word() && before.content.info(old).key() == name;
        if let Some(old) = before.content.rows().find(is_same) {
            writeln!(out, "  {version}: {}", stats::answer(before, old))?;
        }
    }
    if row.typed::<PlotKind>().is_some() {
        stats::measures_of(now, before.map(|(tally, _)| tally), name)
            .write_text(out, usize::MAX)?;
    }
    let rejections = stats::rejections_of(now, row);
    if !rejections.is_empty() {
        rejections.write_text(out, usize::MAX)?;
    }
    Ok(())
}
