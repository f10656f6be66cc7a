//! Where runs are kept: in whatever objects the program hands over.

use crate::error::{Error, Result, describe};
use crate::values::from_js;
use js_sys::{Date, Math, Uint8Array};
use serde::Deserialize;
use std::io;
use undercroft::run::{Recorder, ReplayCursor, Resumed, RunFile, Strictness, Summary, World};
use undercroft::sim::Scene;
use undercroft::viewer::{self, HostError, Play, Playback, SavedRun};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "T.RunStore")]
    pub type RunStore;
    #[wasm_bindgen(method, catch)]
    fn write(this: &RunStore, bytes: Uint8Array, code: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn finish(this: &RunStore) -> Result<(), JsValue>;
    #[wasm_bindgen(method, getter)]
    fn place(this: &RunStore) -> Option<String>;

    #[wasm_bindgen(typescript_type = "T.RunOptions")]
    pub type RunOptions;
    #[wasm_bindgen(method, getter)]
    fn store(this: &RunOptions) -> Option<RunStore>;
    #[wasm_bindgen(method, getter)]
    fn strict(this: &RunOptions) -> Option<bool>;

    #[wasm_bindgen(typescript_type = "T.Host")]
    pub type Host;
    #[wasm_bindgen(method, catch)]
    fn runs(this: &Host) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn read(this: &Host, name: &str) -> Result<Vec<u8>, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn store(this: &Host, resumed: Option<&str>) -> Result<RunStore, JsValue>;
}

/// The program's store. Without one, nothing is kept.
struct Store {
    store: Option<RunStore>,
    is_written: bool,
}

/// How a run is played and kept.
pub struct Terms {
    pub store: Box<dyn viewer::RunStore>,
    pub strictness: Strictness,
}

impl Terms {
    pub fn of(options: Option<RunOptions>) -> Terms {
        let is_strict = options.as_ref().and_then(RunOptions::strict) == Some(true);
        let strictness = if is_strict { Strictness::Strict } else { Strictness::Relaxed };
        Terms::new(options.as_ref().and_then(RunOptions::store), strictness)
    }

    fn new(store: Option<RunStore>, strictness: Strictness) -> Terms {
        Terms { store: Box::new(Store { store, is_written: false }), strictness }
    }

    /// Goes on with the run in some bytes.
    pub fn resume(self, bytes: Vec<u8>) -> Result<Play> {
        let run = read_run(bytes)?;
        let Resumed { mut game, recorder } = run.resume().map_err(Error::of_run)?;
        if let Some(notice) = run.damage_notice(&game) {
            game.scene_mut().say(notice);
        }
        let play = Play::resume(game, recorder, self.store);
        Ok(if self.strictness == Strictness::Strict { play.without_designers_keys() } else { play })
    }
}

pub fn read_run(bytes: Vec<u8>) -> Result<RunFile> {
    RunFile::read(bytes, "a run").map_err(Error::of_run)
}

pub fn playback(bytes: Vec<u8>) -> Result<Playback> {
    Ok(Playback::new(ReplayCursor::new(read_run(bytes)?).map_err(Error::of_run)?))
}

impl viewer::RunStore for Store {
    fn write(&mut self, run: &Recorder) -> io::Result<()> {
        let Some(store) = &self.store else { return Ok(()) };
        let outcome = store.write(run.bytes().into(), &run.code().to_string());
        self.is_written |= outcome.is_ok();
        outcome.map_err(|thrown| io::Error::other(describe(&thrown)))
    }

    fn finish(&mut self, run: Recorder) -> io::Result<()> {
        let written = self.write(&run);
        self.is_written = false;
        let finished = self.store.as_ref().map_or(Ok(()), RunStore::finish);
        written.and(finished.map_err(|thrown| io::Error::other(describe(&thrown))))
    }

    fn place(&self) -> Option<String> {
        if self.is_written { self.store.as_ref()?.place() } else { None }
    }

    fn farewell(&self, _: &Scene) -> Option<String> {
        None
    }
}

/// The program's host, with the world that new runs are played in.
pub struct HostOfWorld {
    pub host: Host,
    pub world: World,
}

/// A run, as a host lists it.
#[derive(Deserialize)]
struct ListedRun {
    name: String,
    date: String,
    summary: Summary,
}

impl HostOfWorld {
    /// A run that is opened from the first screen has no editor beside it, and so is strict.
    fn terms(&self, resumed: Option<&str>) -> Result<Terms> {
        Ok(Terms::new(Some(self.host.store(resumed).map_err(Error::Thrown)?), Strictness::Strict))
    }
}

impl viewer::Host for HostOfWorld {
    fn runs(&mut self) -> Vec<SavedRun> {
        let listed = self.host.runs().ok().and_then(|runs| from_js::<Vec<_>>(&runs, "runs").ok());
        let saved = |ListedRun { name, date, summary }| SavedRun { name, date, summary };
        listed.into_iter().flatten().map(saved).collect()
    }

    fn random_seed(&mut self) -> u64 {
        // Short enough to read out.
        1 + (Math::random() * 999_999_999.0) as u64
    }

    fn today(&mut self) -> u64 {
        let now = Date::new_0();
        (now.get_utc_full_year() * 10_000 + (now.get_utc_month() + 1) * 100 + now.get_utc_date())
            .into()
    }

    fn start(&mut self, seed: u64, _: Strictness) -> Result<Play, HostError> {
        let Terms { store, strictness } = self.terms(None)?;
        Ok(Play::new(self.world.with_seed(seed).start(1)?, strictness, store))
    }

    fn resume(&mut self, name: &str) -> Result<Play, HostError> {
        let bytes = self.host.read(name).map_err(Error::Thrown)?;
        Ok(self.terms(Some(name))?.resume(bytes)?)
    }

    fn watch(&mut self, name: &str) -> Result<Playback, HostError> {
        Ok(playback(self.host.read(name).map_err(Error::Thrown)?)?)
    }
}
