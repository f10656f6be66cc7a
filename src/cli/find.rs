//! `undercroft find`.

use super::Failure;
use super::selection::{Selection, Unsaid, seed_count};
use super::sweep::{Sweep, caught, progress_bar};
use crate::ShareCode;
use crate::report::search::{Hit, Search};
use crate::report::{plural, query};
use clap::{Args, ValueEnum};
use std::io::{self, Write};
use std::ops::{ControlFlow, RangeInclusive};

/// How many seeds a thread takes at a time, when it builds their levels and when it need not.
const CHUNK_OF_LEVELS: u64 = 16;
const CHUNK_OF_PLANS: u64 = 4096;

#[derive(Args)]
#[command(
    after_help = "A term is `[COUNT] NAME [+ENCHANTMENT] [by DEPTH]`, with alternatives joined by `or`. \
NAME is an item, a category, a machine or a monster. COUNT counts finds, not the size of a stack, and \
+3 means +3 or better.\n\n  undercroft find --depth 1-5 \"2 ring\" \"staff +3 by 2 or wand by 1\"\n\n\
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

/// What came of a few seeds in a row.
#[derive(Default)]
struct Chunk {
    lines: Vec<u8>,
    /// Each seed that matches, and where its line ends.
    hits: Vec<(u64, usize)>,
    /// Each seed that could not be searched, and why.
    failures: Vec<(u64, String)>,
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
        let levels = self.selection.open(Unsaid::Everything)?;
        let query = query::parse(&levels.first, &levels.depths, &self.terms)
            .map_err(|error| Failure::Usage(error.to_string()))?;
        query
            .warnings
            .iter()
            .for_each(|why| eprintln!("warning: {}", super::inert(&why.to_string())));
        let (search, code) = (Search::new(&levels.first, &query.terms), levels.first.share_code());
        let limit = if self.all { u64::MAX } else { self.limit };
        let mut headway =
            Headway { seeds: levels.seeds.clone(), limit, searched: 0, hits: 0, failures: 0 };
        let progress = progress_bar(seed_count(&levels.seeds), "seeds");
        let each = if search.builds() { CHUNK_OF_LEVELS } else { CHUNK_OF_PLANS };
        let work = |seeds| self.search(search.clone(), seeds, code, limit);
        let outcome = self.sweep.by_seeds(&levels.seeds, each, work, |seeds, chunk| {
            let mut report = || headway.report(&seeds, &chunk);
            let is_silent = chunk.hits.is_empty() && chunk.failures.is_empty();
            let flow = if is_silent { report() } else { progress.suspend(report) }?;
            progress.set_message(format!(", {}", headway.rate()));
            progress.set_position(headway.searched);
            Ok(flow)
        });
        progress.finish_and_clear();
        if !matches!(outcome, Err(Failure::Io(_))) {
            eprintln!("{}", headway.summary());
        }
        outcome.and_then(|()| headway.verdict())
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
            match caught(|| search.test(seed).map_err(|error| error.to_string())).flatten() {
                Ok(None) => {}
                Ok(Some(hit)) => {
                    self.write(&mut chunk.lines, ShareCode { seed, ..code }, &hit)
                        .expect("memory takes any text");
                    chunk.hits.push((seed, chunk.lines.len()));
                    if chunk.hits.len() as u64 == limit {
                        break;
                    }
                }
                Err(why) => chunk.failures.push((seed, why)),
            }
        }
        chunk
    }

    fn write(&self, out: &mut Vec<u8>, code: ShareCode, hit: &Hit) -> io::Result<()> {
        match self.format {
            Format::Json => serde_json::to_writer(&mut *out, hit)?,
            Format::Text => {
                write!(out, "{code}")?;
                let alike = hit.matches.chunk_by(|a, b| (&a.name, a.depth) == (&b.name, b.depth));
                for (nth, alike) in alike.enumerate() {
                    out.extend(if nth == 0 { b"  " } else { b", " });
                    if alike.len() > 1 {
                        write!(out, "{} x ", alike.len())?;
                    }
                    write!(out, "{} at depth {}", alike[0].name, alike[0].depth)?;
                }
            }
        }
        writeln!(out)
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
        let last_hit = chunk.hits[..wanted as usize].last();
        self.hits += wanted;
        let is_done = self.hits == self.limit;
        let end = last_hit.filter(|_| is_done).map_or(*seeds.end(), |&(seed, _)| seed);
        self.searched = seed_count(&(*self.seeds.start()..=end));
        for (seed, why) in chunk.failures.iter().filter(|&&(seed, _)| seed <= end) {
            self.failures += 1;
            eprintln!("seed {seed} could not be searched: {why}");
        }
        io::stdout().write_all(&chunk.lines[..last_hit.map_or(0, |&(_, length)| length)])?;
        Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn rate(&self) -> String {
        let Headway { hits, searched, .. } = *self;
        match hits {
            0 => "none found".into(),
            _ if hits == searched => "all match".into(),
            _ if searched / hits < 10 => format!("{hits} found, {}%", 100 * hits / searched),
            _ => format!("{hits} found, 1 in {}", searched / hits),
        }
    }

    fn summary(&self) -> String {
        let (first, last) = (*self.seeds.start(), *self.seeds.end());
        let next = first.checked_add(self.searched).filter(|&next| next <= last);
        let last = if last == u64::MAX { String::new() } else { last.to_string() };
        let resume =
            next.map(|next| format!(" To go on, repeat the command with --seeds {next}-{last}"));
        let searched = plural(self.searched, "seed");
        format!("Searched {searched}: {}.{}", self.rate(), resume.unwrap_or_default())
    }

    fn verdict(&self) -> Result<(), Failure> {
        let failed = |why| Err(Failure::Found(why));
        match (self.hits, self.failures) {
            (_, 1..) => failed(format!("{} could not be searched", plural(self.failures, "seed"))),
            (0, _) => failed("no seed matches".into()),
            _ => Ok(()),
        }
    }
}
