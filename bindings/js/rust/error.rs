//! Errors, on their way to being thrown.

use crate::values::to_js;
use undercroft::run::RunError;
use undercroft_bindings::{self as core, ErrorKind};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../error.js")]
extern "C" {
    type UndercroftError;
    #[wasm_bindgen(constructor)]
    fn new(fields: JsValue) -> UndercroftError;
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What a call throws.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Engine(core::Error),
    /// What one of the program's own functions threw.
    #[error("{}", describe(.0))]
    Thrown(JsValue),
}

impl Error {
    pub fn usage(message: impl ToString) -> Error {
        Error::Engine(core::Error::new(ErrorKind::Usage, message))
    }

    pub fn of_run(error: RunError) -> Error {
        Error::Engine(core::Error::new(ErrorKind::File, format!("cannot read the run: {error}")))
    }
}

impl<E: Into<core::Error>> From<E> for Error {
    fn from(error: E) -> Error {
        Error::Engine(error.into())
    }
}

impl From<Error> for JsValue {
    fn from(error: Error) -> JsValue {
        match error {
            Error::Engine(error) => UndercroftError::new(to_js(&error)).into(),
            Error::Thrown(value) => value,
        }
    }
}

/// The words of something that was thrown.
pub fn describe(thrown: &JsValue) -> String {
    let message = thrown.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    message.or_else(|| thrown.as_string()).unwrap_or_else(|| "it failed".into())
}
