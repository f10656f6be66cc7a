//! One level: its grids, its JSON, and changes to its terrain.

use crate::error::Result;
use crate::values::{picture_object, to_js};
use undercroft::export;
use undercroft::look::Palette;
use undercroft::report::PlotGraph;
use undercroft_bindings as core;
use wasm_bindgen::prelude::*;

/// A level as it starts. In each of its grids, cell `[x, y]` is at `y * width + x`.
#[wasm_bindgen]
pub struct Level(pub(crate) undercroft::Level);

#[wasm_bindgen]
impl Level {
    /// A level from its JSON. It is not proved. `name` stands for the file in messages.
    #[wasm_bindgen(js_name = fromJson)]
    pub fn from_json(text: &str, name: Option<String>) -> Result<Level> {
        Ok(Level(core::read_level(name.as_deref().unwrap_or("the level"), text)?))
    }

    /// Its columns.
    #[wasm_bindgen(getter)]
    pub fn width(&self) -> i32 {
        self.0.size().width
    }

    /// Its rows.
    #[wasm_bindgen(getter)]
    pub fn height(&self) -> i32 {
        self.0.size().height
    }

    /// Which level of its run it is: `"7"`, or `"warren:2"`.
    #[wasm_bindgen(getter)]
    pub fn address(&self) -> String {
        self.0.address().text(self.0.content())
    }

    /// The cell of its stairs up.
    #[wasm_bindgen(getter, unchecked_return_type = "T.Position")]
    pub fn up(&self) -> JsValue {
        to_js(&self.0.up)
    }

    /// The cell of its stairs down, if it has any.
    #[wasm_bindgen(getter, unchecked_return_type = "T.Position | null")]
    pub fn down(&self) -> JsValue {
        to_js(&self.0.down)
    }

    /// A grid with 1 where someone on foot can stand.
    pub fn walkable(&self) -> Vec<u8> {
        core::walkable(&self.0)
    }

    /// A grid with 1 where sight passes.
    pub fn transparent(&self) -> Vec<u8> {
        core::transparent(&self.0)
    }

    /// A grid of the tile in one layer, or -1; with no layer, of the uppermost. `names("tile")` has
    /// their names.
    pub fn tiles(&self, layer: Option<String>) -> Result<Vec<i32>> {
        Ok(core::tiles(&self.0, layer.as_deref())?)
    }

    /// The names of a table's rows, each at the number that grids have for it.
    pub fn names(&self, table: &str) -> Result<Vec<String>> {
        Ok(core::names(self.0.content(), table)?)
    }

    /// The terrain as a player would take it to be: unlit, with no item or monster.
    #[wasm_bindgen(unchecked_return_type = "T.Picture")]
    pub fn picture(&self) -> JsValue {
        picture_object(self.0.size(), &core::picture(&self.0))
    }

    /// Its map, with a line for each row.
    #[wasm_bindgen(js_name = toString)]
    pub fn text(&self) -> String {
        export::text(&self.0, Palette::Plain)
    }

    /// Its JSON, byte for byte as the command writes it, with no line break at the end.
    #[cfg(not(feature = "whole"))]
    pub fn json(&self) -> Result<String> {
        Ok(export::json(&self.0)?)
    }

    /// The steps that get every key and prize, and then leave.
    #[wasm_bindgen(unchecked_return_type = "T.Step[]")]
    pub fn walkthrough(&self) -> Result<JsValue> {
        let steps = self.0.walkthrough()?;
        Ok(self.0.content().naming(|| to_js(&steps)))
    }

    /// Its plot, in the words and colours that it is drawn with; null if it has none.
    #[wasm_bindgen(js_name = plotGraph, unchecked_return_type = "T.PlotGraph | null")]
    pub fn plot_graph(&self) -> JsValue {
        to_js(&PlotGraph::of(&self.0))
    }
}
