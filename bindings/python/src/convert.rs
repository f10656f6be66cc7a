//! Values, grids and errors, on their way to Python.

use pyo3::IntoPyObjectExt;
use pyo3::marker::Ungil;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict, PyTuple};
use serde::Serialize;
use serde_json::Value;
use undercroft_bindings::Error;

/// Any Python value.
pub type Object<'py> = Bound<'py, PyAny>;

/// Does some work with the GIL released, and raises its error.
pub fn detached<T: Send>(
    py: Python,
    work: impl Ungil + FnOnce() -> Result<T, Error>,
) -> PyResult<T> {
    py.detach(work).map_err(|error| exception(py, &error))
}

/// As [`detached`], for work that gives a plain value.
pub fn detached_value(
    py: Python<'_>,
    work: impl Ungil + FnOnce() -> Result<Value, Error>,
) -> PyResult<Object<'_>> {
    plain(py, &detached(py, work)?)
}

/// The exception of `undercroft.errors` that stands for an error.
pub fn exception(py: Python, error: &Error) -> PyErr {
    let make = || py.import("undercroft.errors")?.call_method1("_make", (data(py, error)?,));
    make().map_or_else(|failure| failure, PyErr::from_value)
}

/// Anything that holds no ids, as [`plain`] gives it.
pub fn data<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Object<'py>> {
    plain(py, &serde_json::to_value(value).expect("every key is a string"))
}

/// A list becomes a tuple, so that a position can be compared with one and be a key.
pub fn plain<'py>(py: Python<'py>, value: &Value) -> PyResult<Object<'py>> {
    match value {
        Value::Null => Ok(py.None().into_bound(py)),
        Value::Bool(truth) => truth.into_bound_py_any(py),
        Value::String(text) => text.into_bound_py_any(py),
        Value::Number(number) => match number.as_i128() {
            Some(whole) => whole.into_bound_py_any(py),
            None => number.as_f64().into_bound_py_any(py),
        },
        Value::Array(list) => {
            let elements = list.iter().map(|element| plain(py, element));
            Ok(PyTuple::new(py, elements.collect::<PyResult<Vec<_>>>()?)?.into_any())
        }
        Value::Object(fields) => {
            let dict = PyDict::new(py);
            for (key, field) in fields {
                dict.set_item(key, plain(py, field)?)?;
            }
            Ok(dict.into_any())
        }
    }
}

/// Numbers of 32 bits, as memory for numpy to read in place. `bytes` gives each in this machine's order.
pub fn buffer<'py, T: Copy>(
    py: Python<'py>,
    numbers: &[T],
    bytes: impl Fn(T) -> [u8; 4],
) -> PyResult<Bound<'py, PyByteArray>> {
    PyByteArray::new_with(py, 4 * numbers.len(), |memory| {
        for (place, &number) in memory.as_chunks_mut().0.iter_mut().zip(numbers) {
            *place = bytes(number);
        }
        Ok(())
    })
}
