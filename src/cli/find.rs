//! `undercroft find`.

use super::Failure;
use super::selection::{Selection, Unsaid};
use super::sweep::{Sweep, caught, progress_bar};
use crate::ShareCode;
use crate::report::search::{Hit, Search};
use crate::report::{plural, query};
use clap::{Args, ValueEnum};
use std::io::{self, Write};
use std::ops::{ControlFlow, RangeInclusive};

#[derive(Args)]
#[command(
    after_help = "A term is `[COUNT] NAME [+ENCHANTMENT] [by DEPTH]`, with alternatives joined by `or`. \
NAME is an item, a category, a machine or a monster.\n\n  undercroft find --depth 1-5 \"2 ring\" \"staff +3 by 2 or wand by 1\"\n\n\
Without --seeds it starts at 1 and goes on; without --depth it looks at every depth."
)]
pub struct Find {
    /// What a seed must hold: all of these
    #[arg(required = true, value_name = "TERM")]
    terms: Vec<String>,
    #[command(flatten)]
    selection: Selection,
    /// Stop after this many seeds are found
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..))]
    limit: u64,
    /// Find every seed in the range
    #[arg(long, conflicts_with = "limit")]
    all: bool,
    /// How to write each seed
    #[arg(long, ignore_case = true, default_value = "text")]
    format: Format,
    #[command(flatten)]
    sweep: Sweep,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// One line, with its share code
    Text,
    /// One object a line
    Json,
}

impl Find {
    pub fn run(&self) -> Result<(), Failure> {
        let levels = self.selection.open(Unsaid::Everything)?;
        let terms = query::parse(
            levels.first.content(),
            levels.first.options(),
            &levels.depths,
            &self.terms,
        )
        .map_err(Failure::Usage)?;
        let search = Search::new(&levels.first, &terms);
        let limit = if self.all { u64::MAX } else { self.limit };
        let work = |seeds: RangeInclusive<u64>| {
            let mut search = search.clone();
            let mut test = |seed| {
                caught(|| search.test(seed).map_err(|error| error.to_string()))
                    .and_then(|outcome| outcome)
            };
            let found = seeds.filter_map(|seed| Some((seed, test(seed).transpose()?)));
            let lines = found.map(|(seed, hit)| {
                (
                    seed,
                    hit.map(|hit| self.line(ShareCode { seed, ..levels.first.share_code() }, &hit)),
                )
            });
            lines.take(limit.try_into().unwrap_or(usize::MAX)).collect::<Vec<_>>()
        };
        let (first, last) = (*levels.seeds.start(), *levels.seeds.end());
        let progress = progress_bar((last - first).saturating_add(1), "seeds", true);
        let (mut hits, mut failures, mut searched, mut out) =
            (0, 0, 0, io::BufWriter::new(io::stdout().lock()));
        let outcome = self.sweep.by_seeds(
            &levels.seeds,
            if search.builds() { 16 } else { 4096 },
            work,
            |seeds, found| {
                let (is_empty, mut found, mut end) =
                    (found.is_empty(), found.into_iter(), *seeds.end());
                let mut report = || {
                    while let Some((seed, line)) = found.next().filter(|_| hits < limit) {
                        match line {
                            Ok(line) => (hits, ()) = (hits + 1, writeln!(out, "{line}")?),
                            Err(why) => {
                                (failures, ()) = (
                                    failures + 1,
                                    eprintln!("seed {seed} could not be searched: {why}"),
                                )
                            }
                        }
                        end = if hits == limit { seed } else { end };
                    }
                    out.flush()
                };
                if !is_empty {
                    progress.suspend(&mut report)?;
                }
                searched = (end - first).saturating_add(1);
                progress.set_message(format!(", {}", rate(hits, searched)));
                progress.set_position(searched);
                Ok(if hits < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            },
        );
        progress.finish_and_clear();
        if !matches!(outcome, Err(Failure::Io(_))) {
            let rest = first.checked_add(searched).filter(|&next| next <= last);
            let resume = rest
                .map(|next| format!(" To go on, repeat the command with --seeds {next}-{last}"));
            eprintln!(
                "Searched {}: {}.{}",
                plural(searched, "seed"),
                rate(hits, searched),
                resume.unwrap_or_default()
            );
        }
        outcome?;
        match (hits, failures) {
            (_, 1..) => {
                Err(Failure::Found(format!("{} could not be searched", plural(failures, "seed"))))
            }
            (0, _) => Err(Failure::Found("no seed matches".into())),
            _ => Ok(()),
        }
    }

    fn line(&self, code: ShareCode, hit: &Hit) -> String {
        match self.format {
            Format::Json => serde_json::to_string(hit).expect("every key is a string"),
            Format::Text => {
                let matches: Vec<_> = hit
                    .matches
                    .iter()
                    .map(|it| format!("{} at depth {}", it.name, it.depth))
                    .collect();
                format!("{code}  {}", matches.join(", "))
            }
        }
    }
}

fn rate(hits: u64, searched: u64) -> String {
    match hits {
        0 => "none found".into(),
        _ => format!(
            "{hits} found, 1 in {:.*}",
            usize::from(searched / hits < 10),
            searched as f64 / hits as f64
        ),
    }
}
