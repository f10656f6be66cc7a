//! `undercroft play` and `undercroft inspect`, and the choice of a presenter.

use super::selection::{Selection, Unsaid, without_ranges};
use super::{Failure, files, output, reload};
use crate::run::{self, Recorder, Terms, World};
use crate::viewer::{self, App, Archive, Inspector, Reload, terminal};
use clap::Args;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Args)]
pub struct Presenter {
    /// Stay in the terminal, even where there is a display
    #[arg(long)]
    terminal: bool,
}

#[derive(Args)]
#[command(mut_args = without_ranges)]
pub struct Play {
    /// A saved run to go on with, or a level as JSON or TMX
    file: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// The run file to start [default: a new one in your data folder]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Turn off the designer's keys and live reload, for the whole of the run
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    presenter: Presenter,
}

#[derive(Args)]
#[command(mut_args = without_ranges)]
pub struct Inspect {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    presenter: Presenter,
}

impl Play {
    pub fn run(&self) -> Result<(), Failure> {
        let (world, depth, reload) = match &self.file {
            Some(file) => {
                self.selection.yield_to(file)?;
                let mut start = Vec::new();
                files::open(file)?
                    .take(32)
                    .read_to_end(&mut start)
                    .map_err(|why| files::unreadable(file, why))?;
                if run::is_run_file(&start) {
                    return self.resume(file);
                }
                let path = file.clone();
                (
                    one_level(file)?,
                    0,
                    reload::watch([file.as_path()].into_iter(), move || one_level(&path)),
                )
            }
            None => {
                let levels = self.selection.open(Unsaid::OneLevel)?;
                let depth = levels.single()?;
                name_on_panic(levels.command("play", levels.first.seed(), depth));
                (
                    World::from(levels.first.clone()),
                    depth,
                    watch_tables(&self.selection, &levels.first),
                )
            }
        };
        let (game, reload) = (world.start(depth)?, or_warn(reload).filter(|_| !self.strict));
        self.presenter.show(|| {
            let start = |path: &PathBuf| {
                output::folder_of(path)?;
                let terms = Terms { is_strict: self.strict, is_cut: false };
                Recorder::create(path, &game, terms).map_err(|error| match error {
                    _ if error.is_name_taken() => Failure::Usage(format!(
                        "`{0}` is there already; `undercroft play {0}` goes on with it",
                        path.display()
                    )),
                    _ => Failure::Found(format!("cannot write `{}`: {error}", path.display())),
                })
            };
            let recorder = self.save.as_ref().map(start).transpose()?;
            let archive = self.save.as_deref().map_or_else(
                || runs_folder().map(Archive::in_folder),
                |path| Ok(Archive::beside(path)),
            )?;
            Ok(viewer::Play::new(game, recorder, archive, self.strict, reload))
        })
    }

    fn resume(&self, file: &Path) -> Result<(), Failure> {
        if self.save.is_some() {
            return Err(Failure::Usage(
                "a run goes on in its own file; to branch it, copy the file".into(),
            ));
        }
        let (recorder, game) =
            Recorder::resume(file).map_err(|why| files::unreadable(file, why))?;
        self.presenter.show(|| {
            Ok(viewer::Play::new(game, Some(recorder), Archive::beside(file), self.strict, None))
        })
    }
}

impl Inspect {
    pub fn run(&self) -> Result<(), Failure> {
        let levels = self.selection.open(Unsaid::OneLevel)?;
        let (mut depth, content) = (levels.single()?, levels.first.content());
        // A forced machine is best seen at a depth of its own.
        if let Some(machine) =
            levels.first.options().machine.filter(|_| !self.selection.has_depth())
        {
            depth = content
                .depths()
                .find(|&depth| content[machine].depth.contains(depth))
                .unwrap_or(depth);
        }
        name_on_panic(levels.command("inspect", levels.first.seed(), depth));
        let reload = or_warn(watch_tables(&self.selection, &levels.first));
        self.presenter.show(|| Ok(Inspector::new(levels.first.clone(), depth, reload)))
    }
}

impl Presenter {
    /// Runs an app, which is made only once there is somewhere to show it.
    pub fn show<A: App + 'static>(
        &self,
        make: impl FnOnce() -> Result<A, Failure>,
    ) -> Result<(), Failure> {
        #[cfg(feature = "window")]
        if !self.terminal && viewer::window::has_display() {
            match viewer::window::Window::open() {
                Ok(window) => {
                    return window
                        .run(make()?, print_farewell)
                        .map_err(|error| Failure::Found(error.to_string()));
                }
                Err(why) => eprintln!("No window could be opened: {why}."),
            }
        }
        if !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
            return Err(Failure::Usage(
                "this needs a display or a terminal; `undercroft generate` prints levels".into(),
            ));
        }
        let mut app = make()?;
        let outcome = terminal::run(&mut app, super::palette());
        print_farewell(&app.close());
        Ok(outcome?)
    }
}

fn print_farewell(message: &str) {
    // The terminal may be gone.
    writeln!(io::stderr(), "{}", super::inert(message)).ok();
}

/// Where runs are kept unless the player says otherwise.
pub fn runs_folder() -> Result<PathBuf, Failure> {
    let folder = dirs::data_dir()
        .ok_or(Failure::Usage("you have no data folder; name a run file with --save".into()))?;
    Ok(folder.join("undercroft").join("runs"))
}

fn one_level(file: &Path) -> Result<World, Failure> {
    let mut levels = files::levels(file)?;
    match (levels.next().transpose()?, levels.next()) {
        (Some(level), None) => Ok(World::Level(Arc::new(level))),
        _ => Err(Failure::Usage(format!(
            "`{}` holds several levels; play takes one",
            file.display()
        ))),
    }
}

fn watch_tables(selection: &Selection, first: &crate::Dungeon) -> notify::Result<Reload> {
    let selection = selection.with_seed(first.seed());
    let paths = first.content().sources().iter().filter_map(|source| source.path());
    reload::watch(paths, move || Ok(World::from(selection.open(Unsaid::OneLevel)?.first)))
}

fn or_warn(reload: notify::Result<Reload>) -> Option<Reload> {
    reload.inspect_err(|why| eprintln!("The files will not be reloaded: {why}.")).ok()
}

fn name_on_panic(command: String) {
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report_panic(panic);
        eprintln!("This began as: {command}");
    }));
}
