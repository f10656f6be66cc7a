//! `undercroft find`.

use crate::console::{self, progress_bar};
use crate::selection::{Defaults, Selection};
use crate::sweep::{AnyError, Sweep, caught};
use crate::{Failure, interrupt};
use clap::{Args, ValueEnum};
use std::io::{self, Write};
use std::ops::{ControlFlow, RangeInclusive};
use undercroft::ShareCode;
use undercroft::report::range::seed_count;
use undercroft::report::search::{self, Search};
use undercroft::report::{plural, query};

/// How many seeds a thread takes at a time, when it builds their levels and when it need not.
const CHUNK_OF_LEVELS: u64 = 16;
const CHUNK_OF_PLANS: u64 = 4096;

#[derive(Args)]
#[command(
    after_help = "A term is `[COUNT] NAME [+ENCHANTMENT] [by DEPTH]`, with alternatives joined by `or`. \
NAME is an item, a category, a machine, a monster, a branch, a plot or a profile. COUNT counts finds, not the size of a stack, and \
+3 means +3 or better.\n\n  undercroft find --depth 1-5 \"2 ring\" \"staff +3 by 2 or wand by 1\"\n\n\
Without --seeds it starts at 1 and goes on; without --depth it looks at every depth of the trunk."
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

/// What came of a few seeds in a row.
#[derive(Default)]
struct Chunk {
    lines: String,
    /// Each seed that matches, and where its line ends.
    hits: Vec<(u64, usize)>,
    /// Each seed that could not be searched, and why.
    failures: Vec<(u64, AnyError)>,
}

/// How far a search has come.
struct Headway {
    seeds: RangeInclusive<u64>,
    limit: u64,
    searched: u64,
    hits: u64,
    failures: u64,
}

impl Find {
    pub fn run(&self) -> Result<(), Failure> {
        let levels = self.selection.open(Defaults::Everything)?;
        let query = query::parse(&levels.first, &levels.depths, &self.terms);
        let query = query.map_err(Failure::usage)?;
        for warning in &query.warnings {
            console::tell(format!("warning: {warning}"));
        }
        let search = Search::new(&levels.first, &query.terms);
        let code = levels.first.share_code();
        let limit = if self.all { u64::MAX } else { self.limit };
        let each = if search.builds() { CHUNK_OF_LEVELS } else { CHUNK_OF_PLANS };

        let mut headway =
            Headway { seeds: levels.seeds.clone(), limit, searched: 0, hits: 0, failures: 0 };
        headway.keep_summary_ready();
        let progress = progress_bar(seed_count(&levels.seeds), "seeds");
        let work = |seeds| self.search(search.clone(), seeds, code, limit);
        let outcome = self.sweep.by_seeds(&levels.seeds, each, work, |seeds, chunk| {
            let mut report = || headway.report(&seeds, &chunk);
            let is_silent = chunk.hits.is_empty() && chunk.failures.is_empty();
            let flow = if is_silent { report()? } else { progress.suspend(report)? };
            headway.keep_summary_ready();
            progress.set_message(format!(", {}", search::rate(headway.hits, headway.searched)));
            progress.set_position(headway.searched);
            Ok(flow)
        });
        progress.finish_and_clear();

        let tell_summary = interrupt::on_forced_end(None);
        // A reader who has had enough has had a match, but some seeds may have failed before it.
        if outcome.as_ref().is_err_and(Failure::is_closed_pipe) {
            return headway.verdict();
        }
        if let Some(tell_summary) = tell_summary {
            tell_summary();
        }
        outcome?;
        headway.verdict()
    }

    /// Tests `seeds` in order, until `limit` of them match.
    fn search(
        &self,
        mut search: Search,
        seeds: RangeInclusive<u64>,
        code: ShareCode,
        limit: u64,
    ) -> Chunk {
        let mut chunk = Chunk::default();
        for seed in seeds {
            match caught(|| Ok(search.test(seed)?)) {
                Ok(None) => {}
                Ok(Some(hit)) => {
                    let line = match self.format {
                        Format::Text => format!("{}  {hit}", ShareCode { seed, ..code }),
                        Format::Json => serde_json::to_string(&hit).expect("every key is a string"),
                    };
                    chunk.lines += &console::visible(&line);
                    chunk.lines.push('\n');
                    chunk.hits.push((seed, chunk.lines.len()));
                    if chunk.hits.len() as u64 == limit {
                        break;
                    }
                }
                Err(cause) => chunk.failures.push((seed, cause)),
            }
        }
        chunk
    }
}

impl Headway {
    /// Prints a chunk as far as the limit allows, and says whether to go on.
    fn report(
        &mut self,
        seeds: &RangeInclusive<u64>,
        chunk: &Chunk,
    ) -> io::Result<ControlFlow<()>> {
        let wanted = (self.limit - self.hits).min(chunk.hits.len() as u64);
        self.hits += wanted;
        let is_done = self.hits == self.limit;
        let last_hit = chunk.hits[..wanted as usize].last();
        let last_seed = match last_hit {
            Some(&(seed, _)) if is_done => seed,
            _ => *seeds.end(),
        };
        self.searched = seed_count(&(*self.seeds.start()..=last_seed));
        for (seed, cause) in &chunk.failures {
            if *seed <= last_seed {
                self.failures += 1;
                console::tell(format!("seed {seed} could not be searched: {cause}"));
            }
        }
        if let Some(&(_, line_end)) = last_hit {
            io::stdout().write_all(&chunk.lines.as_bytes()[..line_end])?;
        }
        Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    /// Has the summary told even if a signal ends the process in the middle of a seed.
    fn keep_summary_ready(&self) {
        let summary = self.summary();
        interrupt::on_forced_end(Some(Box::new(|| console::tell(summary))));
    }

    /// How it went, and how to go on.
    fn summary(&self) -> String {
        let mut summary = search::summary(self.hits, self.searched);
        let last = *self.seeds.end();
        if let Some(next) = self.seeds.start().checked_add(self.searched)
            && next <= last
        {
            let last = if last == u64::MAX { String::new() } else { last.to_string() };
            summary += &format!(" To go on, repeat the command with --seeds {next}-{last}");
        }
        summary
    }

    fn verdict(&self) -> Result<(), Failure> {
        if self.failures > 0 {
            let seeds = plural(self.failures, "seed");
            return Err(Failure::found(format!("{seeds} could not be searched")));
        }
        if self.hits == 0 {
            return Err(Failure::found("no seed matches"));
        }
        Ok(())
    }
}
