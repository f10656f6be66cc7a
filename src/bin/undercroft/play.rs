//! `undercroft play` and `undercroft inspect`.

use crate::first_screen::DataFolder;
use crate::presenter::Presenter;
use crate::run_files::{FoundRun, RunFiles};
use crate::selection::{Defaults, Selection, without_ranges};
use crate::{Failure, console, files, reload};
use clap::Args;
use std::io::Read;
use std::path::{Path, PathBuf};
use undercroft::Dungeon;
use undercroft::run::{self, Recorder, Resumed, Strictness, World};
use undercroft::sim::Game;
use undercroft::viewer::{self, FirstScreen, Inspector, Reload};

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
        let Some(file) = &self.file else { return self.play_seed() };
        self.selection.refuse_beside(file)?;
        if is_run_file(file)? { self.resume(file) } else { self.play_level(file) }
    }

    fn play_seed(&self) -> Result<(), Failure> {
        let levels = self.selection.open(Defaults::OneLevel)?;
        if self.save.is_none() && !self.selection.names_a_level() {
            let host = DataFolder::new(self.selection.clone(), self.strictness());
            return self
                .presenter
                .show(|| Ok(FirstScreen::new(World::from(levels.first), Box::new(host))));
        }
        let depth = levels.single_depth()?;
        name_on_panic(levels.command("play", levels.first.seed(), depth));
        let reload = watch_tables(&self.selection, &levels.first);
        self.start(World::from(levels.first).start(depth)?, reload)
    }

    fn play_level(&self, file: &Path) -> Result<(), Failure> {
        let path = file.to_owned();
        let reload = reload::watch(vec![path.clone()], move || one_level(&path));
        self.start(one_level(file)?.start(0)?, reload)
    }

    fn strictness(&self) -> Strictness {
        if self.strict { Strictness::Strict } else { Strictness::Relaxed }
    }

    fn start(&self, game: Game<World>, reload: Reload) -> Result<(), Failure> {
        let strictness = self.strictness();
        self.presenter.show(|| {
            let play = match &self.save {
                Some(path) => {
                    let recorder = Recorder::new(&game, strictness);
                    let store = RunFiles::create(path, &recorder)?;
                    viewer::Play::resume(game, recorder, Box::new(store))
                }
                None => viewer::Play::new(game, strictness, Box::new(RunFiles::in_data_folder()?)),
            };
            Ok(play.with_reload(reload).with_head_start())
        })
    }

    fn resume(&self, file: &Path) -> Result<(), Failure> {
        if self.save.is_some() {
            let failure = Failure::usage("a run goes on in its own file");
            return Err(failure.with_mend("to branch it, copy the file"));
        }
        let found = FoundRun::open(file)?;
        self.presenter.show(|| {
            let (Resumed { game, recorder }, store) =
                found.resume(|notice| console::tell(notice))?;
            let play = viewer::Play::resume(game, recorder, Box::new(store));
            Ok(if self.strict { play.without_designers_keys() } else { play })
        })
    }
}

impl Inspect {
    pub fn run(&self) -> Result<(), Failure> {
        let levels = self.selection.open(Defaults::OneLevel)?;
        let mut depth = levels.single_depth()?;
        if !self.selection.has_depth() {
            depth = first_depth_of_forced_rows(&levels.first).map_or(depth, Into::into);
        }
        name_on_panic(levels.command("inspect", levels.first.seed(), depth));
        let reload = watch_tables(&self.selection, &levels.first);
        self.presenter.show(|| Ok(Inspector::new(levels.first, depth, Some(reload))))
    }
}

/// What is forced is best seen at a depth of its own.
fn first_depth_of_forced_rows(dungeon: &Dungeon) -> Option<u8> {
    let content = dungeon.content();
    let options = dungeon.options();
    content.depths().find(|&depth| {
        options.machine.is_none_or(|machine| content[machine].depth.contains(depth))
            && options.plot.is_none_or(|plot| content[plot].depth.contains(depth))
            && options.profile.is_none_or(|profile| content[profile].depth.contains(depth))
    })
}

fn is_run_file(path: &Path) -> Result<bool, Failure> {
    const ENOUGH: u64 = 32;
    let mut start = Vec::new();
    let read = files::open(path)?.take(ENOUGH).read_to_end(&mut start);
    read.map_err(|error| files::unreadable(path, error))?;
    Ok(run::is_run_file(&start))
}

fn one_level(file: &Path) -> Result<World, Failure> {
    let mut levels = files::levels(file)?;
    let Some(level) = levels.next().transpose()? else {
        return Err(files::unreadable(file, "it holds no level"));
    };
    if levels.next().is_some() {
        let cause = format!("`{}` holds several levels", file.display());
        return Err(Failure::usage(cause).with_mend("play takes one"));
    }
    Ok(World::from(level))
}

pub fn watch_tables(selection: &Selection, dungeon: &Dungeon) -> Reload {
    let sources = dungeon.content().sources().iter();
    let paths = sources.filter_map(|source| source.path()).map(Path::to_owned).collect();
    let selection = selection.with_seed(dungeon.seed()).without_depth();
    reload::watch(paths, move || Ok(World::from(selection.open(Defaults::OneLevel)?.first)))
}

fn name_on_panic(command: String) {
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report_panic(panic);
        console::tell(format!("This began as: {command}"));
    }));
}
