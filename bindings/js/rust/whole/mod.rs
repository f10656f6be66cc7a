//! What the slim engine leaves out: the calls for a game of one's own, and saves. With the schemas
//! and the readers that they need, they are much of the engine's size.

mod game;
mod machinery;

use crate::content::Content;
use crate::dungeon::Dungeon;
use crate::error::Result;
use crate::level::Level;
use crate::values::{self, address_or_first, from_js, to_js};
use game::Game;
use machinery::Machinery;
use undercroft::export;
use undercroft_bindings as core;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Content {
    /// A row with every field, as it is at a depth: by default, the first.
    #[wasm_bindgen(unchecked_return_type = "Record<string, unknown>")]
    pub fn row(
        &self,
        table: &str,
        name: &str,
        #[wasm_bindgen(unchecked_optional_param_type = "number")] depth: JsValue,
    ) -> Result<JsValue> {
        let depth: Option<u8> = values::from_js(&depth, "depth")?;
        Ok(to_js(&core::row(&self.inner, table, name, depth.unwrap_or(1))?))
    }
}

#[wasm_bindgen]
impl Dungeon {
    /// A new game, at the first level unless another is named.
    pub fn play(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "T.Address")] address: JsValue,
    ) -> Result<Game> {
        Ok(Game(core::Play::new(&self.inner, &address_or_first(&address)?)?))
    }
}

#[wasm_bindgen]
impl Level {
    /// What `save` wrote.
    pub fn load(text: &str) -> Result<Level> {
        Ok(Level(core::load(text)?))
    }

    /// Its JSON, byte for byte as the command writes it, with no line break at the end.
    pub fn json(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "T.JsonOptions")] options: JsValue,
    ) -> Result<String> {
        Ok(core::json(&self.0, values::options(&options)?)?)
    }

    /// That JSON as an object, without the rows: items, monsters, gates, openers and the rest.
    #[wasm_bindgen(unchecked_return_type = "T.LevelData")]
    pub fn data(&self) -> Result<JsValue> {
        Ok(to_js(&core::document(&self.0)?))
    }

    /// Lays a tile in its layer. Call `prove` after your changes.
    pub fn lay(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "T.Position")] at: JsValue,
        tile: &str,
    ) -> Result<()> {
        Ok(core::lay(&mut self.0, position(&at)?, tile)?)
    }

    /// Throws an error of the kind `fault` if the level breaks a guarantee.
    pub fn prove(&self) -> Result<()> {
        Ok(core::prove(&self.0)?)
    }

    /// Its wires, to be run by a game with its own rules. The level itself does not change.
    pub fn machinery(&self) -> Machinery {
        Machinery(core::Machinery::new(&self.0))
    }

    /// A new game on this level alone.
    pub fn play(&self) -> Game {
        Game(core::Play::on(&self.0))
    }

    /// The level as text, with the rows that it needs. Unlike `json`, it need not be sound.
    pub fn save(&self) -> String {
        core::save(&self.0)
    }
}

/// A JSON Schema for a level's JSON.
#[wasm_bindgen(js_name = levelSchema, unchecked_return_type = "Record<string, unknown>")]
pub fn level_schema() -> JsValue {
    to_js(&export::json_schema())
}

fn position(value: &JsValue) -> Result<[i32; 2]> {
    from_js(value, "position")
}
