//! Dungeons and levels.

use crate::convert::{Object, buffer, detached, detached_value};
use crate::tables::Content;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};
use undercroft::export;
use undercroft_bindings::{self as engine, JsonOptions, OptionNames};

/// The size, the layout, the machine, the plot and the profile.
type Forced = [Option<String>; 5];

#[pyfunction]
pub fn level_schema() -> String {
    export::json_schema().to_string()
}

#[pyfunction]
pub fn glyph(character: char) -> Vec<Vec<bool>> {
    export::glyph(character).rows().map(<[bool]>::to_vec).collect()
}

#[pyclass(frozen, module = "undercroft._native")]
pub struct Dungeon(pub undercroft::Dungeon);

#[pymethods]
impl Dungeon {
    #[staticmethod]
    fn of(py: Python, content: &Content, seed: &str, forced: Forced) -> PyResult<Dungeon> {
        let [size, layout, machine, plot, profile] = forced;
        let options = OptionNames { size, layout, machine, plot, profile };
        detached(py, || engine::dungeon(&content.0, seed, &options).map(Dungeon))
    }

    #[staticmethod]
    fn load(py: Python, text: &str) -> PyResult<Dungeon> {
        detached(py, || engine::load(text).map(Dungeon))
    }

    fn save(&self, py: Python) -> String {
        py.detach(|| engine::save(&self.0))
    }

    fn content(&self) -> Content {
        Content(self.0.content().clone())
    }

    fn seed(&self) -> u64 {
        self.0.seed()
    }

    fn share_code(&self) -> String {
        self.0.share_code().to_string()
    }

    fn addresses(&self) -> Vec<String> {
        engine::addresses(&self.0)
    }

    fn level(&self, py: Python, address: &str) -> PyResult<Level> {
        detached(py, || engine::level(&self.0, address).map(Level))
    }
}

#[pyclass(frozen, eq, module = "undercroft._native")]
#[derive(PartialEq)]
pub struct Level(pub undercroft::Level);

#[pymethods]
impl Level {
    #[staticmethod]
    fn from_json(py: Python, name: &str, text: &str) -> PyResult<Level> {
        detached(py, || engine::read_level(name, text).map(Level))
    }

    #[staticmethod]
    fn load(py: Python, text: &str) -> PyResult<Level> {
        detached(py, || engine::load(text).map(Level))
    }

    fn save(&self, py: Python) -> String {
        py.detach(|| engine::save(&self.0))
    }

    fn content(&self) -> Content {
        Content(self.0.content().clone())
    }

    fn seed(&self) -> u64 {
        self.0.seed
    }

    fn depth(&self) -> u8 {
        self.0.depth
    }

    fn address(&self) -> String {
        self.0.address().text(self.0.content())
    }

    fn profile(&self) -> &str {
        self.0.content()[self.0.profile].key()
    }

    fn shape(&self) -> (i32, i32) {
        (self.0.size().height, self.0.size().width)
    }

    fn up(&self) -> (i32, i32) {
        (self.0.up.x, self.0.up.y)
    }

    fn down(&self) -> Option<(i32, i32)> {
        self.0.down.map(|down| (down.x, down.y))
    }

    fn walkable<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &engine::walkable(&self.0))
    }

    fn transparent<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &engine::transparent(&self.0))
    }

    fn tiles<'py>(
        &self,
        py: Python<'py>,
        layer: Option<&str>,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        buffer(py, &detached(py, || engine::tiles(&self.0, layer))?, i32::to_ne_bytes)
    }

    fn picture<'py>(&self, py: Python<'py>) -> PyResult<[Bound<'py, PyByteArray>; 3]> {
        let picture = py.detach(|| engine::picture(&self.0));
        Ok([
            buffer(py, &picture.glyphs, u32::to_ne_bytes)?,
            PyByteArray::new(py, &picture.colors),
            PyByteArray::new(py, &picture.backs),
        ])
    }

    fn contents<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        detached_value(py, || Ok(engine::contents(&self.0)))
    }

    fn json(&self, py: Python, definitions: bool, resolved: bool) -> PyResult<String> {
        detached(py, || engine::json(&self.0, JsonOptions { definitions, resolved }))
    }

    fn text(&self, py: Python) -> String {
        py.detach(|| self.0.to_string())
    }

    fn png<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let mut bytes = Vec::new();
        py.detach(|| export::png(&self.0, &mut bytes))?;
        Ok(PyBytes::new(py, &bytes))
    }

    fn changed(&self, py: Python, tiles: Vec<([i32; 2], String)>) -> PyResult<Level> {
        detached(py, || {
            let mut level = self.0.clone();
            for (at, tile) in &tiles {
                engine::lay(&mut level, *at, tile)?;
            }
            Ok(Level(level))
        })
    }

    fn prove(&self, py: Python) -> PyResult<()> {
        detached(py, || engine::prove(&self.0))
    }
}
