//! Tries random mods, and counts what came of them. Each is refused, or must give levels that pass
//! `verify --play --sabotage`.
//!
//!     cargo run --release --example random_mods -- FIRST LAST [FOLDER]
//!
//! Each failing mod is written to the folder, by default `target/random_mods`, with the command that
//! shows its fault. The first few of each kind are shrunk.

#[path = "../tests/random_mods/generator/mod.rs"]
mod generator;
#[path = "../tests/random_mods/trial.rs"]
mod trial;

use generator::RandomMod;
use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;
use trial::{Failure, Outcome, as_file, try_mod};

const LEVELS_PER_MOD: u64 = 2;
/// How many mods of each kind of fault are shrunk.
const SHRUNK_PER_KIND: usize = 20;
/// A mod that takes longer than this hangs.
const PATIENCE: Duration = Duration::from_secs(60);

/// What came of some mods.
#[derive(Default)]
struct Counts {
    placed: usize,
    /// By the first line of what was said.
    refused: BTreeMap<String, usize>,
    never_placed: BTreeMap<String, usize>,
    /// The mods with each kind of fault.
    failed: BTreeMap<String, Vec<u64>>,
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [first, last, rest @ ..] = &arguments[..] else {
        return Err("usage: random_mods FIRST LAST [FOLDER]".into());
    };
    let folder = Path::new(rest.first().map_or("target/random_mods", String::as_str));
    std::fs::create_dir_all(folder)?;
    let mut counts = Counts::default();
    for seed in first.parse::<u64>()?..=last.parse()? {
        let random = generator::generate(seed);
        let failure = match try_in_time(&random) {
            Outcome::Failed(failure) => failure,
            outcome => {
                counts.add(outcome);
                continue;
            }
        };
        let alike = counts.failed.entry(failure.kind.clone()).or_default();
        alike.push(seed);
        let has_hung = failure.kind == "hang";
        let is_shrunk = alike.len() <= SHRUNK_PER_KIND && !has_hung;
        let (random, failure) = if is_shrunk { shrink(random, failure) } else { (random, failure) };
        std::fs::write(folder.join(format!("{seed}.toml")), as_file(&random, &failure))?;
        // Its thread cannot be stopped, and would slow the rest.
        if has_hung {
            break;
        }
    }
    counts.print();
    Ok(if counts.failed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn try_in_time(random: &RandomMod) -> Outcome {
    let (sender, receiver) = mpsc::channel();
    let random = random.clone();
    std::thread::spawn(move || sender.send(try_mod(&random, LEVELS_PER_MOD)));
    receiver.recv_timeout(PATIENCE).unwrap_or_else(|_| {
        let detail = format!("one of the first {LEVELS_PER_MOD} seeds took over {PATIENCE:?}");
        Outcome::Failed(Failure { kind: "hang".into(), seed: 1, detail })
    })
}

/// Leaves out each line that the fault does not need, from the last to the first.
fn shrink(mut random: RandomMod, mut failure: Failure) -> (RandomMod, Failure) {
    for nth in (0..random.text.lines().count()).rev() {
        let kept = random.text.split_inclusive('\n').enumerate().filter(|&(line, _)| line != nth);
        let shorter = RandomMod { text: kept.map(|(_, line)| line).collect(), ..random };
        if let Outcome::Failed(again) = try_in_time(&shorter)
            && again.kind == failure.kind
        {
            random = shorter;
            failure = again;
        }
    }
    (random, failure)
}

impl Counts {
    fn add(&mut self, outcome: Outcome) {
        let (reasons, words) = match &outcome {
            Outcome::Refused(words) => (&mut self.refused, words),
            Outcome::NeverPlaced(words) => (&mut self.never_placed, words),
            Outcome::Placed | Outcome::Failed(_) => {
                self.placed += 1;
                return;
            }
        };
        // What comes after the last colon is the cause, with the fewest names in it.
        let first_line = words.trim().lines().next().unwrap_or_default();
        let cause = first_line.rsplit(": ").next().unwrap_or_default();
        *reasons.entry(cause.into()).or_default() += 1;
    }

    fn print(&self) {
        for (title, reasons) in [("refused", &self.refused), ("never placed", &self.never_placed)] {
            println!("{:6} {title}", reasons.values().sum::<usize>());
            let mut commonest = Vec::from_iter(reasons);
            commonest.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            for (reason, count) in commonest.into_iter().take(8) {
                println!("{count:12} {reason}");
            }
        }
        println!("{:6} placed, with no fault", self.placed);
        println!("{:6} failed", self.failed.values().map(Vec::len).sum::<usize>());
        for (kind, mods) in &self.failed {
            println!("{:12} {kind}: mods {:?}", mods.len(), &mods[..mods.len().min(12)]);
        }
    }
}
