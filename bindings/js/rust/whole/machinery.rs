//! A level's wires, for a game with its own rules.

use super::position;
use crate::error::Result;
use crate::level::Level;
use crate::values::{from_js, to_js};
use undercroft_bindings as core;
use wasm_bindgen::prelude::*;

/// Runs a level's wires without Undercroft's game. Tell it what happens, and it says what changes.
/// A deed is the player's unless `byPlayer` is false.
#[wasm_bindgen]
pub struct Machinery(pub(crate) core::Machinery);

#[wasm_bindgen]
impl Machinery {
    /// What `save` wrote.
    pub fn load(text: &str) -> Result<Machinery> {
        Ok(Machinery(core::load(text)?))
    }

    /// A copy of the level as it now is.
    pub fn level(&self) -> Level {
        Level(self.0.level().clone())
    }

    /// How many turns have ended.
    #[wasm_bindgen(getter)]
    pub fn turn(&self) -> u32 {
        self.0.turn()
    }

    /// Whether anything that has been set off is yet to happen.
    #[wasm_bindgen(getter, js_name = isBusy)]
    pub fn is_busy(&self) -> bool {
        self.0.is_busy()
    }

    /// Something happens at a cell, such as `"bumped"`.
    #[wasm_bindgen(unchecked_return_type = "T.Happening[]")]
    pub fn cue(
        &mut self,
        cue: &str,
        #[wasm_bindgen(unchecked_param_type = "T.Position")] at: JsValue,
        #[wasm_bindgen(js_name = byPlayer)] by_player: Option<bool>,
    ) -> Result<JsValue> {
        Ok(to_js(&self.0.cue(cue, position(&at)?, by_player.unwrap_or(true))?))
    }

    /// All that would come of a cue, now and later. Nothing changes.
    #[wasm_bindgen(unchecked_return_type = "T.Happening[]")]
    pub fn foresee(
        &self,
        cue: &str,
        #[wasm_bindgen(unchecked_param_type = "T.Position")] at: JsValue,
        #[wasm_bindgen(js_name = byPlayer)] by_player: Option<bool>,
    ) -> Result<JsValue> {
        Ok(to_js(&self.0.foresee(cue, position(&at)?, by_player.unwrap_or(true))?))
    }

    /// Someone steps into a cell on foot.
    #[wasm_bindgen(js_name = stepOn, unchecked_return_type = "T.Happening[]")]
    pub fn step_on(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "T.Position")] at: JsValue,
        #[wasm_bindgen(js_name = byPlayer)] by_player: Option<bool>,
    ) -> Result<JsValue> {
        Ok(to_js(&self.0.step_on(position(&at)?, by_player.unwrap_or(true))?))
    }

    /// The player walks into a solid cell: a lever, or a gate from its far side.
    #[wasm_bindgen(unchecked_return_type = "T.Happening[]")]
    pub fn bump(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "T.Position")] at: JsValue,
        #[wasm_bindgen(unchecked_param_type = "T.Position")] from: JsValue,
    ) -> Result<JsValue> {
        Ok(to_js(&self.0.bump(position(&at)?, position(&from)?)?))
    }

    /// The player uses an item, named by its id, on a cell.
    #[wasm_bindgen(unchecked_return_type = "T.Happening[]")]
    pub fn unlock(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] key: JsValue,
        #[wasm_bindgen(unchecked_param_type = "T.Position")] at: JsValue,
    ) -> Result<JsValue> {
        Ok(to_js(&self.0.unlock(from_js(&key, "key")?, position(&at)?)?))
    }

    /// Fire consumes a cell.
    #[wasm_bindgen(unchecked_return_type = "T.Happening[]")]
    pub fn burn(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "T.Position")] at: JsValue,
    ) -> Result<JsValue> {
        Ok(to_js(&self.0.burn(position(&at)?)?))
    }

    /// Lays a tile in its layer.
    #[wasm_bindgen(unchecked_return_type = "T.Happening[]")]
    pub fn lay(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "T.Position")] at: JsValue,
        tile: &str,
    ) -> Result<JsValue> {
        Ok(to_js(&self.0.lay(position(&at)?, tile)?))
    }

    /// The ids of the items, any one of which would now unlock a cell.
    #[wasm_bindgen(js_name = keysFor, unchecked_return_type = "number[]")]
    pub fn keys_for(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.Position")] at: JsValue,
    ) -> Result<JsValue> {
        Ok(to_js(&self.0.keys_for(position(&at)?)?))
    }

    /// Ends one turn, or so many.
    #[wasm_bindgen(unchecked_return_type = "T.Happening[]")]
    pub fn advance(
        &mut self,
        #[wasm_bindgen(unchecked_optional_param_type = "number")] turns: JsValue,
    ) -> Result<JsValue> {
        Ok(to_js(&self.0.advance(from_js::<Option<u16>>(&turns, "turns")?.unwrap_or(1))))
    }

    /// The level and all that is under way in it, as text.
    pub fn save(&self) -> String {
        core::save(&self.0)
    }
}
