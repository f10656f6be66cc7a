//! The game.

use crate::convert::{Object, buffer, data, detached, detached_value, exception};
use crate::levels::{Dungeon, Level};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use undercroft_bindings::{self as engine, Play, Status};

/// The fields of a [`Status`], in order. A tuple is much quicker to make than a dict.
type StatusTuple = (i32, i32, i32, i32, i32, i32, u8, u32, i64, Option<&'static str>);

#[pyclass(frozen, module = "undercroft._native")]
pub struct Command(undercroft::Command);

#[pymethods]
impl Command {
    #[staticmethod]
    fn from_json(py: Python, text: &str) -> PyResult<Command> {
        let value =
            serde_json::from_str(text).map_err(|why| PyValueError::new_err(why.to_string()))?;
        engine::command(&value).map(Command).map_err(|error| exception(py, &error))
    }

    fn data<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        data(py, &self.0)
    }
}

#[pyclass(module = "undercroft._native")]
pub struct Game(Play);

#[pymethods]
impl Game {
    #[staticmethod]
    fn in_dungeon(py: Python, dungeon: &Dungeon, address: &str) -> PyResult<Game> {
        detached(py, || Play::new(&dungeon.0, address).map(Game))
    }

    #[staticmethod]
    fn on_level(py: Python, level: &Level) -> Game {
        py.detach(|| Game(Play::on(&level.0)))
    }

    #[staticmethod]
    fn load(py: Python, text: &str) -> PyResult<Game> {
        detached(py, || engine::load(text).map(Game))
    }

    fn save(&self, py: Python) -> String {
        py.detach(|| engine::save(&self.0))
    }

    fn copy(&self) -> Game {
        Game(self.0.clone())
    }

    fn level(&self) -> Level {
        Level(self.0.level().clone())
    }

    fn step(&mut self, py: Python, command: &Command) -> PyResult<bool> {
        detached(py, || self.0.play(command.0))
    }

    fn bot_command<'py>(&mut self, py: Python<'py>) -> PyResult<Object<'py>> {
        detached_value(py, || Ok(self.0.bot_command().into()))
    }

    fn status(&self) -> StatusTuple {
        let Status { x, y, health, full_health, strength, nutrition, depth, turn, score, ending } =
            self.0.status();
        (x, y, health, full_health, strength, nutrition, depth, turn, score, ending)
    }

    fn messages(&self) -> Vec<String> {
        self.0.messages()
    }

    fn state<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        detached_value(py, || Ok(self.0.state()))
    }

    fn view<'py>(
        &self,
        py: Python<'py>,
        radius: Option<u32>,
    ) -> PyResult<(Bound<'py, PyByteArray>, (usize, usize, usize))> {
        let view = self.0.view(radius).map_err(|error| exception(py, &error))?;
        let shape = (engine::View::PLANES, view.height, view.width);
        Ok((buffer(py, &view.cells, i32::to_ne_bytes)?, shape))
    }
}
