//! `undercroft check` and `undercroft gallery`, which both try every machine.

use super::Failure;
use super::output::Output;
use super::selection::ContentOptions;
use super::sweep::{Sweep, progress_bar};
use crate::content::{Id, MachineKind};
use crate::report::trial::Trial;
use crate::report::{self, plural};
use crate::{Content, Dungeon};
use clap::Args;
use std::io::Write;
use std::ops::ControlFlow;

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    tables: ContentOptions,
    #[command(flatten)]
    sweep: Sweep,
}

impl Check {
    pub fn run(&self) -> Result<(), Failure> {
        let content = self.tables.load()?;
        let (mut remarks, mut tried) = (content.review(), 0);
        try_machines(
            &content,
            &self.sweep,
            |_| 1,
            |_, trial| {
                tried += 1;
                remarks.extend(trial.remark(&content));
            },
        )?;
        content.blame(remarks)?;
        let again = |error| {
            format!("{error}\n  to see it: undercroft inspect --seed 1{}", self.tables.options())
        };
        Dungeon::new(&content, 1)
            .levels()
            .try_for_each(|level| level.map(drop))
            .map_err(|error| Failure::Found(again(error)))?;
        let (rows, depths) = (content.rows().count() as u64, content.depths().len() as u64);
        Ok(writeln!(
            std::io::stdout(),
            "No problems: {} read, {} placed, {} built.",
            plural(rows, "row"),
            plural(tried, "machine"),
            plural(depths, "depth")
        )?)
    }
}

#[derive(Args)]
pub struct Gallery {
    #[command(flatten)]
    tables: ContentOptions,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    sweep: Sweep,
}

impl Gallery {
    pub fn run(&self) -> Result<(), Failure> {
        let (content, mut examples) = (self.tables.load()?, Vec::new());
        self.output.write(|out| {
            // A seed for each, so that no two pictures have the same rooms.
            let first_seed = |machine: Id<MachineKind>| machine.index() as u64 + 1;
            try_machines(&content, &self.sweep, first_seed, |machine, trial| {
                match trial.example {
                    Some(level) => examples.push((machine, level)),
                    None => eprintln!(
                        "Left out `{}`, which could not be placed; `check` says why.",
                        content[machine].key()
                    ),
                }
            })?;
            Ok(out.write_all(
                report::gallery(&content, &self.tables.options(), &examples).as_bytes(),
            )?)
        })
    }
}

fn try_machines(
    content: &Content,
    sweep: &Sweep,
    first_seed: impl Fn(Id<MachineKind>) -> u64 + Sync,
    mut take: impl FnMut(Id<MachineKind>, Trial),
) -> Result<(), Failure> {
    let machines: Vec<_> = content.machines.iter().map(|(id, _)| id).collect();
    let progress = progress_bar(machines.len() as u64, "machines");
    let work = |nth: u128| {
        let machine = machines[nth as usize];
        (machine, Trial::of(content, machine, first_seed(machine)))
    };
    sweep.in_order(machines.len() as u128, work, |(machine, trial)| {
        progress.inc(1);
        if let Some(trial) = trial {
            take(machine, trial);
        }
        Ok(ControlFlow::Continue(()))
    })
}
