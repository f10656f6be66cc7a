//! Packs, mods and content.

use crate::convert::{Object, data, detached, detached_value};
use pyo3::prelude::*;
use std::path::PathBuf;
use undercroft::WithContent;
use undercroft_bindings as engine;

#[pyclass(frozen, module = "undercroft._native")]
pub struct Source(undercroft::Source);

#[pymethods]
impl Source {
    #[staticmethod]
    fn pack(py: Python, name_or_folder: PathBuf) -> PyResult<Source> {
        detached(py, || Ok(Source(undercroft::Source::pack(name_or_folder)?)))
    }

    #[staticmethod]
    fn builtin(py: Python, name: &str) -> PyResult<Source> {
        detached(py, || engine::pack(name).map(Source))
    }

    #[staticmethod]
    fn read(py: Python, path: PathBuf) -> PyResult<Source> {
        detached(py, || Ok(Source(undercroft::Source::read(path)?)))
    }

    #[staticmethod]
    fn from_files(name: &str, files: Vec<(String, String)>) -> Source {
        Source(engine::source(name, &files))
    }
}

#[pyclass(frozen, module = "undercroft._native")]
pub struct Content(pub undercroft::Content);

#[pymethods]
impl Content {
    #[staticmethod]
    fn of(py: Python, pack: &Source, mods: Vec<PyRef<Source>>) -> PyResult<Content> {
        let mods: Vec<_> = mods.iter().map(|source| source.0.clone()).collect();
        detached(py, || engine::content(&pack.0, &mods).map(Content))
    }

    #[staticmethod]
    fn load(py: Python, text: &str) -> PyResult<Content> {
        detached(py, || Ok(Content(engine::load::<WithContent<()>>(text)?.content)))
    }

    fn save(&self, py: Python) -> String {
        py.detach(|| engine::save(&WithContent { content: self.0.clone(), value: () }))
    }

    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        data(py, &engine::warnings(&self.0))
    }

    fn digest(&self) -> String {
        format!("{:016x}", self.0.digest())
    }

    fn depths(&self) -> u8 {
        self.0.pack.last_depth()
    }

    fn names(&self, py: Python, table: &str) -> PyResult<Vec<String>> {
        detached(py, || engine::names(&self.0, table))
    }

    fn row<'py>(
        &self,
        py: Python<'py>,
        table: &str,
        name: &str,
        depth: u8,
    ) -> PyResult<Object<'py>> {
        detached_value(py, || engine::row(&self.0, table, name, depth))
    }
}
