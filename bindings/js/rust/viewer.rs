//! The viewer: keys in, and a grid of cells out.

use crate::dungeon::Dungeon;
use crate::error::{Error, Result};
use crate::host::{self, Host, HostOfWorld, RunOptions, Terms};
use crate::key;
use crate::level::Level;
use crate::values::{address_or_first, picture_object, to_js};
use serde_json::json;
use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;
use undercroft::content::Address;
use undercroft::look::Palette;
use undercroft::run::World;
use undercroft::viewer::{App, FULL_SIZE, FirstScreen, Inspector, Key, Play, Reload};
use undercroft::{Pos, Size};
use undercroft_bindings::{self as core, Picture};
use wasm_bindgen::prelude::*;

/// The same viewer as the command's: the game, the inspector, a replay or the first screen. It takes
/// keys and the time, and gives a grid of cells to draw.
#[wasm_bindgen]
pub struct Viewer {
    shown: Shown,
    edits: Edits,
    /// The program's time at the first tick, in milliseconds.
    began: Option<f64>,
}

enum Shown {
    Play(Box<Play>),
    Inspector(Box<Inspector>),
    Other(Box<dyn App>),
}

/// The world of the last edit, until the viewer takes it up.
#[derive(Default)]
struct Edits(Rc<Cell<Option<World>>>);

impl Edits {
    fn reload(&self) -> Reload {
        let waiting = Rc::clone(&self.0);
        Box::new(move || waiting.take().map(Ok))
    }
}

#[wasm_bindgen]
impl Viewer {
    /// The columns and rows at which all of a usual map shows, with the sidebar.
    #[wasm_bindgen(js_name = fullSize, unchecked_return_type = "{ width: number; height: number }")]
    pub fn full_size() -> JsValue {
        to_js(&json!({ "width": FULL_SIZE.width, "height": FULL_SIZE.height }))
    }

    /// A new game. One that starts below the first level has what would be found on the way there.
    pub fn play(
        dungeon: &Dungeon,
        #[wasm_bindgen(unchecked_param_type = "T.Address")] address: JsValue,
        options: Option<RunOptions>,
    ) -> Result<Viewer> {
        let address = address_in(dungeon, &address)?;
        Viewer::new_game(World::from(dungeon.inner.clone()), address, options)
    }

    /// A new game on one level alone.
    #[wasm_bindgen(js_name = playLevel)]
    pub fn play_level(level: &Level, options: Option<RunOptions>) -> Result<Viewer> {
        Viewer::new_game(World::from(level.0.clone()), level.0.address(), options)
    }

    /// Goes on with the run in the bytes of a run file.
    pub fn resume(bytes: Vec<u8>, options: Option<RunOptions>) -> Result<Viewer> {
        Ok(Viewer::of_play(Terms::of(options).resume(bytes)?))
    }

    /// Plays back the run in the bytes of a run file.
    pub fn watch(bytes: Vec<u8>) -> Result<Viewer> {
        Ok(Viewer::of(Shown::Other(Box::new(host::playback(bytes)?)), Edits::default()))
    }

    /// Steps through the building of a level.
    pub fn inspect(
        dungeon: &Dungeon,
        #[wasm_bindgen(unchecked_optional_param_type = "T.Address")] address: JsValue,
    ) -> Result<Viewer> {
        let address = address_in(dungeon, &address)?;
        if !dungeon.inner.outline().contains(address) {
            return Err(dungeon.inner.lack_of(address).into());
        }
        let edits = Edits::default();
        let inspector = Inspector::new(dungeon.inner.clone(), address, Some(edits.reload()));
        Ok(Viewer::of(Shown::Inspector(Box::new(inspector)), edits))
    }

    /// A whole game's first screen: new runs, kept runs, replays and scores. Its runs are strict.
    #[wasm_bindgen(js_name = firstScreen)]
    pub fn first_screen(dungeon: &Dungeon, host: Host) -> Viewer {
        let world = World::from(dungeon.inner.clone());
        let screen = FirstScreen::new(world.clone(), Box::new(HostOfWorld { host, world }));
        Viewer::of(Shown::Other(Box::new(screen)), Edits::default())
    }

    /// Acts on a key, named as by `KeyboardEvent.key`. Says whether the viewer has such a key.
    pub fn press(&mut self, key: &str, shift: Option<bool>) -> bool {
        let key = key::named(key, shift == Some(true));
        key.map(|key| self.app().press(key)).is_some()
    }

    /// The mouse has moved to a cell of the screen.
    pub fn hover(&mut self, x: i32, y: i32) {
        self.app().press(Key::Hover(spot(x, y)));
    }

    /// A cell of the screen is clicked.
    pub fn click(&mut self, x: i32, y: i32) {
        self.app().press(Key::Click(spot(x, y)));
    }

    /// The wheel is turned by so many lines: down the page, if that is positive.
    pub fn wheel(&mut self, lines: i32) {
        self.app().press(Key::Wheel(lines.clamp(-Size::LONGEST, Size::LONGEST)));
    }

    /// Adds text to the line that is being typed, if there is one. It never acts as keys.
    pub fn paste(&mut self, text: &str) {
        self.app().paste(text);
    }

    /// Lets time pass, up to a time in milliseconds. Says whether the screen may have changed.
    pub fn tick(&mut self, now: f64) -> bool {
        let seconds = (now - *self.began.get_or_insert(now)) / 1000.0;
        self.app().tick(Duration::try_from_secs_f64(seconds).unwrap_or_default())
    }

    /// Draws a screen of so many columns and rows.
    #[wasm_bindgen(unchecked_return_type = "T.Picture")]
    pub fn draw(&mut self, width: i32, height: i32) -> Result<JsValue> {
        let sides = 1..=Size::LONGEST;
        if !sides.contains(&width) || !sides.contains(&height) {
            return Err(Error::usage(format!("a screen has 1 to {} cells a side", Size::LONGEST)));
        }
        let size = Size::new(width, height);
        let screen = self.app().draw(size, Palette::Full);
        Ok(picture_object(size, &Picture::of(screen.cells())))
    }

    /// Goes on in the tables of another dungeon, from the next tick, at the same seed and depth. A
    /// game is then a new run, and marked. A strict game and a replay stay as they are.
    pub fn reload(&mut self, dungeon: &Dungeon) {
        self.edits.0.set(Some(World::from(dungeon.inner.clone())));
    }

    /// Gives the store the run just as it stands. The viewer goes on.
    pub fn save(&mut self) {
        self.app().close();
    }

    /// Whether the user has asked to leave.
    #[wasm_bindgen(getter, js_name = hasQuit)]
    pub fn has_quit(&mut self) -> bool {
        self.app().has_quit()
    }

    /// The seed and the level that the game or the inspector has come to.
    #[wasm_bindgen(getter, unchecked_return_type = "{ seed: string; address: string } | null")]
    pub fn place(&self) -> JsValue {
        let (seed, address, content) = match &self.shown {
            Shown::Play(play) => {
                let world = play.game().source();
                (world.share_code().seed, play.game().address(), world.content())
            }
            Shown::Inspector(inspector) => {
                (inspector.dungeon().seed(), inspector.address(), inspector.dungeon().content())
            }
            Shown::Other(_) => return JsValue::NULL,
        };
        to_js(&json!({ "seed": seed.to_string(), "address": address.text(content) }))
    }
}

impl Viewer {
    fn of(shown: Shown, edits: Edits) -> Viewer {
        Viewer { shown, edits, began: None }
    }

    fn of_play(play: Play) -> Viewer {
        let edits = Edits::default();
        Viewer::of(Shown::Play(Box::new(play.with_reload(edits.reload()))), edits)
    }

    fn new_game(world: World, address: Address, options: Option<RunOptions>) -> Result<Viewer> {
        let Terms { store, strictness } = Terms::of(options);
        Ok(Viewer::of_play(Play::new(world.start(address)?, strictness, store).with_head_start()))
    }

    fn app(&mut self) -> &mut dyn App {
        match &mut self.shown {
            Shown::Play(play) => play.as_mut(),
            Shown::Inspector(inspector) => inspector.as_mut(),
            Shown::Other(app) => app.as_mut(),
        }
    }
}

/// How the run in the bytes of a run file stands, as the file says.
#[wasm_bindgen(js_name = summarizeRun, unchecked_return_type = "T.RunSummary")]
pub fn summarize_run(bytes: Vec<u8>) -> Result<JsValue> {
    Ok(to_js(&host::read_run(bytes)?.into_summary().map_err(Error::of_run)?))
}

fn address_in(dungeon: &Dungeon, address: &JsValue) -> Result<Address> {
    Ok(core::address(dungeon.inner.content(), &address_or_first(address)?)?)
}

/// A cell on any screen, or just off it.
fn spot(x: i32, y: i32) -> Pos {
    Pos::new(x.clamp(-1, Size::LONGEST), y.clamp(-1, Size::LONGEST))
}
