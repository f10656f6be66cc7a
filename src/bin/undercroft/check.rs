//! `undercroft check` and `undercroft gallery`, which both try every machine and plot.

use crate::Failure;
use crate::console::{self, progress_bar};
use crate::output::Output;
use crate::selection::ContentOptions;
use crate::sweep::Sweep;
use clap::Args;
use std::ops::ControlFlow;
use undercroft::Content;
use undercroft::content::{Depths, Id, MachineKind, PlotKind, Remark, Severity};
use undercroft::report::playtest::Playtests;
use undercroft::report::plot_trial::PlotTrial;
use undercroft::report::survey::{self, Survey};
use undercroft::report::trial::Trial;
use undercroft::report::{self, Exhibit, plural};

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
        let mut remarks = content.review();
        let of_profiles = match survey::first_run(&content) {
            Some(failure) => vec![failure],
            None => Survey::remarks(&content, &self.survey_profiles(&content)?),
        };
        let mut placed = 0;
        let mut of_machines = Vec::new();
        // A machine cannot be tried on levels that fail without it.
        let is_obstacle =
            |remark: &Remark| is_error(remark) && remark.row.typed::<MachineKind>().is_none();
        if !of_profiles.iter().any(is_obstacle) {
            let mut trials = Vec::new();
            try_machines(&content, &self.sweep, |_, trial| trials.extend(trial))?;
            placed = trials.iter().filter(|trial| trial.was_placed()).count();
            of_machines = Trial::remarks(&content, &trials);
        }
        let mut of_plots = Vec::new();
        // A plot that is required and does not fit is what makes those levels fail.
        if !of_profiles.iter().any(is_obstacle)
            || content.plots.iter().any(|(_, plot)| plot.required)
        {
            try_plots(&content, &self.sweep, |_, trial| of_plots.extend(trial.remark(&content)))?;
        }
        // A trial says why a row fails, where a survey says only that it does.
        let is_explained = of_machines.iter().chain(&of_plots).any(is_error);
        remarks
            .extend(of_profiles.into_iter().filter(|remark| !(is_explained && is_error(remark))));
        remarks.extend(of_machines);
        remarks.extend(of_plots);
        if !remarks.iter().any(is_error) {
            remarks.extend(self.playtest(&content)?);
        }

        let mut warnings = content.warnings().map_or(0, |warnings| warnings.iter().count());
        if let Some(problems) = content.locate(&remarks) {
            if remarks.iter().any(is_error) {
                return Err(problems.into());
            }
            console::tell_styled(&format!("{problems:#}\n"));
            warnings += remarks.len();
        }
        let verdict = match warnings {
            0 => "No problems".to_owned(),
            _ => format!("No errors, {}", plural(warnings as u64, "warning")),
        };
        console::print_verdict(format!(
            "{verdict}: {} read, {} placed, {} built.",
            plural(content.rows().count() as u64, "row"),
            plural(placed as u64, "machine"),
            plural(content.depths().len() as u64, "depth")
        ))?;
        Ok(())
    }

    /// One error for each row that is at fault.
    fn playtest(&self, content: &Content) -> Result<Vec<Remark>, Failure> {
        let tests = Playtests::of(content);
        let mut remarks = Vec::from_iter(tests.missing_goal());
        let progress = progress_bar(tests.count() as u64, "playtests");
        let work = |nth: u128| tests.run(nth as usize);
        self.sweep.in_order(tests.count() as u128, work, |remark| {
            progress.inc(1);
            let is_new = |new: &Remark| remarks.iter().all(|old| old.row != new.row);
            remarks.extend(remark.filter(is_new));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(remarks)
    }

    fn survey_profiles(&self, content: &Content) -> Result<Vec<Survey>, Failure> {
        let profiles: Vec<_> = content.profiles.iter().map(|(id, _)| id).collect();
        let mut surveys = Vec::new();
        let work = |nth: u128| Survey::of(content, profiles[nth as usize]);
        self.sweep.in_order(profiles.len() as u128, work, |survey| {
            surveys.push(survey);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(surveys)
    }
}

fn is_error(remark: &Remark) -> bool {
    remark.severity == Severity::Error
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
        let content = self.tables.load()?;
        self.output.write(|out| {
            let mut examples = Vec::new();
            let example_of = |exhibit: Exhibit| exhibit.example(&content);
            let take = |exhibit, example| match example {
                Ok(level) => examples.push((exhibit, level)),
                Err(sentence) => console::tell(sentence),
            };
            try_each(&self.sweep, &Exhibit::all(&content), "rows", example_of, take)?;
            let page = report::gallery(&content, &self.tables.options(), &examples);
            Ok(out.write_all(page.as_bytes())?)
        })
    }
}

fn try_machines(
    content: &Content,
    sweep: &Sweep,
    take: impl FnMut(Id<MachineKind>, Option<Trial>),
) -> Result<(), Failure> {
    // A machine with no depths needs a mechanic that the pack leaves out.
    let supported = content.machines.iter().filter(|(_, row)| row.depth != Depths::NONE);
    let machines: Vec<_> = supported.map(|(id, _)| id).collect();
    let trial_of = |machine| Trial::of(content, machine, 1);
    try_each(sweep, &machines, "machines", trial_of, take)
}

fn try_plots(
    content: &Content,
    sweep: &Sweep,
    mut take: impl FnMut(Id<PlotKind>, PlotTrial),
) -> Result<(), Failure> {
    let plots: Vec<_> = content.plots.iter().map(|(id, _)| id).collect();
    let trial_of = |plot| PlotTrial::of(content, plot, 1);
    try_each(sweep, &plots, "plots", trial_of, |plot, trial| {
        if let Some(trial) = trial {
            take(plot, trial);
        }
    })
}

/// Tries some rows on all threads, and hands over each with its trial, in order.
fn try_each<R: Copy + Send + Sync, T: Send>(
    sweep: &Sweep,
    rows: &[R],
    noun: &'static str,
    trial_of: impl Fn(R) -> T + Sync,
    mut take: impl FnMut(R, T),
) -> Result<(), Failure> {
    let progress = progress_bar(rows.len() as u64, noun);
    let work = |nth: u128| {
        let row = rows[nth as usize];
        (row, trial_of(row))
    };
    sweep.in_order(rows.len() as u128, work, |(row, trial)| {
        progress.inc(1);
        take(row, trial);
        Ok(ControlFlow::Continue(()))
    })
}
