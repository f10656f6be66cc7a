//! The game, a command at a time.

use crate::error::Result;
use crate::level::Level;
use crate::values::{from_js, object, to_js};
use js_sys::Int32Array;
use undercroft_bindings::{self as core, View};
use wasm_bindgen::prelude::*;

/// A game in progress. The same seed and commands give the same game.
#[wasm_bindgen]
pub struct Game(pub(crate) core::Play);

#[wasm_bindgen]
impl Game {
    /// What `save` wrote.
    pub fn load(text: &str) -> Result<Game> {
        Ok(Game(core::load(text)?))
    }

    /// Carries out a command, and lets the world take its turn. Says whether it could be done.
    pub fn step(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "T.Command")] command: JsValue,
    ) -> Result<bool> {
        Ok(self.0.step(&from_js(&command, "command")?)?)
    }

    /// What the bot would do now; null once it has nothing more to try, or the run has ended.
    #[wasm_bindgen(js_name = botCommand, unchecked_return_type = "T.Command | null")]
    pub fn bot_command(&mut self) -> JsValue {
        to_js(&self.0.bot_command())
    }

    /// All that the player knows, but for the map.
    #[wasm_bindgen(unchecked_return_type = "T.GameState")]
    pub fn state(&self) -> JsValue {
        to_js(&self.0.state())
    }

    /// What the player knows of the cells within a radius of them; with none, of the whole map.
    #[wasm_bindgen(unchecked_return_type = "T.GameView")]
    pub fn view(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "number")] radius: JsValue,
    ) -> Result<JsValue> {
        let View { width, height, cells } = self.0.view(from_js(&radius, "radius")?)?;
        let area = width * height;
        let plane = |nth: usize| Int32Array::from(&cells[nth * area..][..area]).into();
        Ok(object([
            ("width", width.into()),
            ("height", height.into()),
            ("tiles", plane(0)),
            ("items", plane(1)),
            ("creatures", plane(2)),
            ("visible", plane(3)),
        ]))
    }

    /// A copy of the player's level as it now is, with nothing hidden.
    pub fn level(&self) -> Level {
        Level(self.0.level().clone())
    }

    /// A game of its own, which stands as this one does.
    #[wasm_bindgen(js_name = clone)]
    pub fn copy(&self) -> Game {
        Game(self.0.clone())
    }

    /// The game as text, with the rows that it needs.
    pub fn save(&self) -> String {
        core::save(&self.0)
    }
}
