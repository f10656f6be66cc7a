//! Keeping runs in files: naming them, locking them, and writing them again if they are lost.

use crate::pending_file::{self, Existing, PendingFile};
use crate::{Failure, console, files, output};
use same_file::Handle;
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use undercroft::run::{Recorder, Resumed, RunFile};
use undercroft::sim::Scene;
use undercroft::viewer::RunStore;

pub const ENDING: &str = "run";

/// The files of one sitting: that of the run in play, and of each run that it goes on to.
pub struct RunFiles {
    names: RunNames,
    current: Option<OpenRun>,
    /// Earlier runs that could not be saved, to be tried again.
    unsaved: Vec<(Option<OpenRun>, Recorder)>,
}

/// Where new files go, and what they are called.
struct RunNames {
    folder: PathBuf,
    /// The name that the user chose. Without one, files go by their seeds.
    stem: Option<String>,
}

/// A run file that this process holds locked.
struct OpenRun {
    path: PathBuf,
    handle: Handle,
    /// Its length and time after the last write that worked. While it has those, it need not be read.
    as_written: Option<(u64, SystemTime)>,
}

/// A run file that has been read, and is held locked, but has not been changed.
pub struct FoundRun {
    file: OpenRun,
    bytes: Vec<u8>,
    run: RunFile,
}

impl RunFiles {
    /// Files in the data folder, named by seed, such as `42-1.run`.
    pub fn in_data_folder() -> Result<RunFiles, Failure> {
        let names = RunNames { folder: data_folder()?, stem: None };
        Ok(RunFiles { names, current: None, unsaved: Vec::new() })
    }

    /// Starts a run in a new file. Later runs go beside it, and are named after it.
    pub fn create(path: &Path, run: &Recorder) -> Result<RunFiles, Failure> {
        output::require_folder_of(path)?;
        match OpenRun::create(path, run.bytes()) {
            Ok(file) => Ok(RunFiles::holding(file)),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                let mend = format!("`undercroft play {}` goes on with it", console::quoted(path));
                let cause = format!("`{}` is there already", path.display());
                Err(Failure::usage(cause).with_mend(mend))
            }
            Err(error) => Err(output::unwritable(path, error)),
        }
    }

    fn holding(file: OpenRun) -> RunFiles {
        let names = RunNames {
            folder: file.path.parent().unwrap_or(Path::new("")).to_owned(),
            stem: file.path.file_stem().map(|stem| stem.to_string_lossy().into_owned()),
        };
        RunFiles { names, current: Some(file), unsaved: Vec::new() }
    }

    fn save_earlier_runs(&mut self) -> io::Result<()> {
        while let Some((file, run)) = self.unsaved.first_mut() {
            self.names.save(file, run)?;
            self.unsaved.remove(0);
        }
        Ok(())
    }
}

impl RunStore for RunFiles {
    fn write(&mut self, run: &Recorder) -> io::Result<()> {
        let earlier = self.save_earlier_runs();
        self.names.write(&mut self.current, run)?;
        earlier
    }

    fn save(&mut self, run: &Recorder) -> io::Result<()> {
        let earlier = self.save_earlier_runs();
        self.names.save(&mut self.current, run)?;
        earlier
    }

    fn finish(&mut self, run: Recorder) -> io::Result<()> {
        self.unsaved.push((self.current.take(), run));
        self.save_earlier_runs()
    }

    fn place(&self) -> Option<String> {
        self.current.as_ref().map(|file| file.path.display().to_string())
    }

    fn farewell(&self, scene: &Scene) -> Option<String> {
        let path = console::quoted(&self.current.as_ref()?.path);
        Some(match scene.ending {
            Some(_) => format!("To watch it: undercroft replay {path}"),
            None => format!("To go on: undercroft play {path}"),
        })
    }
}

impl RunNames {
    /// Brings a run's file up to date. A run that has none, or whose name now belongs to some other
    /// file, gets a new one.
    fn write(&self, file: &mut Option<OpenRun>, run: &Recorder) -> io::Result<()> {
        if let Some(file) = file {
            match file.update(run.bytes()) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                outcome => return outcome,
            }
        }
        let stem = self.stem.clone().unwrap_or_else(|| run.code().seed.to_string());
        let name = |nth| self.folder.join(format!("{stem}-{nth}.{ENDING}"));
        *file = Some(create_numbered(name, run.bytes())?);
        Ok(())
    }

    /// As [`RunNames::write`], but it reads the file through, and waits for the disk.
    fn save(&self, file: &mut Option<OpenRun>, run: &Recorder) -> io::Result<()> {
        if let Some(file) = file {
            file.as_written = None;
        }
        self.write(file, run)?;
        file.as_ref().map_or(Ok(()), |file| file.handle.as_file().sync_data())
    }
}

/// Writes a whole run to a new file in a folder, named `stem` and the first number that is free.
pub fn save_new(folder: &Path, stem: &str, bytes: &[u8]) -> io::Result<PathBuf> {
    let name = |nth| folder.join(format!("{stem}-{nth}.{ENDING}"));
    Ok(create_numbered(name, bytes)?.path)
}

/// Writes a new file, under the first number that is free.
fn create_numbered(name: impl Fn(u64) -> PathBuf, bytes: &[u8]) -> io::Result<OpenRun> {
    let mut nth = 0;
    loop {
        nth += 1;
        let path = name(nth);
        if path.symlink_metadata().is_ok() {
            continue;
        }
        match OpenRun::create(&path, bytes) {
            // Another game has just taken the name.
            Err(_) if path.symlink_metadata().is_ok() => {}
            outcome => return outcome,
        }
    }
}

impl OpenRun {
    /// Writes a new file. It fails with `AlreadyExists` if the name is taken.
    fn create(path: &Path, bytes: &[u8]) -> io::Result<OpenRun> {
        fs::create_dir_all(pending_file::folder_of(path))?;
        let pending = PendingFile::new(path, Existing::Keep)?;
        pending.file().try_lock()?;
        pending.file().write_all(bytes)?;
        let file = pending.finish()?;
        let as_written = Some(length_and_time(&file)?);
        Ok(OpenRun { path: path.to_owned(), handle: Handle::from_file(file)?, as_written })
    }

    /// Opens a file that is there. It fails with `WouldBlock` if another game has it.
    fn open(path: &Path) -> io::Result<OpenRun> {
        let file = OpenOptions::new().read(true).write(true).open(path)?;
        file.try_lock()?;
        Ok(OpenRun { path: path.to_owned(), handle: Handle::from_file(file)?, as_written: None })
    }

    /// Makes the file at this path hold `bytes`. It fails with `AlreadyExists`, and changes nothing,
    /// if what is there now is anything but an earlier part of them.
    fn update(&mut self, bytes: &[u8]) -> io::Result<()> {
        if !self.path.is_file() {
            *self = OpenRun::create(&self.path, bytes)?;
            return Ok(());
        }
        if !Handle::from_path(&self.path).is_ok_and(|there| there == self.handle) {
            *self = OpenRun::open(&self.path).map_err(|_| ErrorKind::AlreadyExists)?;
        }
        let mut file = self.handle.as_file();
        let (length, time) = length_and_time(file)?;
        let is_as_written = self.as_written.take() == Some((length, time));
        let is_earlier_part =
            is_as_written || (length <= bytes.len() as u64 && bytes.starts_with(&read(file)?));
        if !is_earlier_part {
            return Err(ErrorKind::AlreadyExists.into());
        }
        file.seek(SeekFrom::Start(length))?;
        file.write_all(&bytes[length as usize..])?;
        self.as_written = Some(length_and_time(file)?);
        Ok(())
    }
}

fn length_and_time(file: &File) -> io::Result<(u64, SystemTime)> {
    let metadata = file.metadata()?;
    Ok((metadata.len(), metadata.modified()?))
}

fn read(mut file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl FoundRun {
    pub fn open(path: &Path) -> Result<FoundRun, Failure> {
        let file = OpenRun::open(path).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => files::unreadable(path, "another game is writing it"),
            _ => files::unreadable(path, error),
        })?;
        let bytes = read(file.handle.as_file()).map_err(|error| files::unreadable(path, error))?;
        let run = RunFile::read(bytes.clone(), &path.display().to_string());
        Ok(FoundRun { file, bytes, run: run.map_err(|error| files::unreadable(path, error))? })
    }

    /// Takes up the run, and readies its file to be added to. A damaged file is first copied aside,
    /// and that is told to the player and to `tell`.
    pub fn resume(self, tell: fn(&str)) -> Result<(Resumed, RunFiles), Failure> {
        let path = &self.file.path;
        let mut resumed = self.run.resume().map_err(|error| files::unreadable(path, error))?;
        if let Some(notice) = self.run.damage_notice(&resumed.game) {
            let copy = self.copy_aside().map_err(|error| output::unwritable(path, error))?;
            let notice = format!("{notice} The damaged file is kept as `{}`.", copy.display());
            tell(&notice);
            resumed.game.scene_mut().say(notice);
        }
        let pairs = self.bytes.iter().zip(resumed.recorder.bytes());
        let good = pairs.take_while(|(found, wanted)| found == wanted).count();
        if good < self.bytes.len() {
            let cut = self.file.handle.as_file().set_len(good as u64);
            cut.map_err(|error| output::unwritable(path, error))?;
        }
        Ok((resumed, RunFiles::holding(self.file)))
    }

    fn copy_aside(&self) -> io::Result<PathBuf> {
        let name = |nth| self.file.path.with_added_extension(format!("damaged-{nth}"));
        let copy = create_numbered(name, &self.bytes)?;
        copy.handle.as_file().sync_data()?;
        Ok(copy.path)
    }
}

/// Where runs are kept unless the player says otherwise.
pub fn data_folder() -> Result<PathBuf, Failure> {
    let Some(folder) = dirs::data_dir() else {
        let failure = Failure::usage("you have no data folder");
        return Err(failure.with_mend("name a run file with --save"));
    };
    Ok(folder.join("undercroft").join("runs"))
}

/// The run files in a folder, the last written first. A folder that cannot be read holds none.
pub fn runs_in(folder: &Path) -> Vec<(PathBuf, (u64, SystemTime))> {
    let mut runs = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if path.extension().is_some_and(|ending| ending == ENDING)
            && let Ok(metadata) = fs::metadata(&path)
            && let Ok(time) = metadata.modified()
            && metadata.is_file()
        {
            runs.push((path, (metadata.len(), time)));
        }
    }
    runs.sort_by(|(one, (_, its)), (other, (_, time))| (time, one).cmp(&(its, other)));
    runs
}
