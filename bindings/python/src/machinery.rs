//! A level's wires, for a game with its own rules.

use crate::convert::{Object, detached, detached_value};
use crate::levels::Level;
use pyo3::prelude::*;
use undercroft_bindings as engine;

type Cell = [i32; 2];
type Happenings<'py> = PyResult<Object<'py>>;

#[pyclass(module = "undercroft._native")]
pub struct Machinery(engine::Machinery);

#[pymethods]
impl Machinery {
    #[staticmethod]
    fn of(level: &Level) -> Machinery {
        Machinery(engine::Machinery::new(&level.0))
    }

    #[staticmethod]
    fn load(py: Python, text: &str) -> PyResult<Machinery> {
        detached(py, || engine::load(text).map(Machinery))
    }

    fn save(&self, py: Python) -> String {
        py.detach(|| engine::save(&self.0))
    }

    fn copy(&self) -> Machinery {
        Machinery(self.0.clone())
    }

    fn level(&self) -> Level {
        Level(self.0.level().clone())
    }

    fn turn(&self) -> u32 {
        self.0.turn()
    }

    fn is_busy(&self) -> bool {
        self.0.is_busy()
    }

    fn keys_for(&self, py: Python, at: Cell) -> PyResult<Vec<usize>> {
        detached(py, || self.0.keys_for(at))
    }

    fn foresee<'py>(
        &self,
        py: Python<'py>,
        cue: &str,
        at: Cell,
        by_player: bool,
    ) -> Happenings<'py> {
        detached_value(py, || self.0.foresee(cue, at, by_player))
    }

    fn cue<'py>(
        &mut self,
        py: Python<'py>,
        cue: &str,
        at: Cell,
        by_player: bool,
    ) -> Happenings<'py> {
        detached_value(py, || self.0.cue(cue, at, by_player))
    }

    fn step_on<'py>(&mut self, py: Python<'py>, at: Cell, by_player: bool) -> Happenings<'py> {
        detached_value(py, || self.0.step_on(at, by_player))
    }

    fn bump<'py>(&mut self, py: Python<'py>, at: Cell, standing: Cell) -> Happenings<'py> {
        detached_value(py, || self.0.bump(at, standing))
    }

    fn unlock<'py>(&mut self, py: Python<'py>, key: usize, at: Cell) -> Happenings<'py> {
        detached_value(py, || self.0.unlock(key, at))
    }

    fn burn<'py>(&mut self, py: Python<'py>, at: Cell) -> Happenings<'py> {
        detached_value(py, || self.0.burn(at))
    }

    fn lay<'py>(&mut self, py: Python<'py>, at: Cell, tile: &str) -> Happenings<'py> {
        detached_value(py, || self.0.lay(at, tile))
    }

    fn advance<'py>(&mut self, py: Python<'py>, turns: u16) -> Happenings<'py> {
        detached_value(py, || Ok(self.0.advance(turns)))
    }
}
