//! `undercroft._native`: the calls of `undercroft-bindings`, with the GIL released while they work.
//! The Python package beside this makes arrays and classes of them, and `_native.pyi` has their types.

mod convert;
mod levels;
mod machinery;
mod play;
mod tables;

use pyo3::prelude::*;

/// The command's allocator. With the system's, a level takes longer to build.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("DUNGEON_VERSION", undercroft::DUNGEON_VERSION)?;
    module.add_function(wrap_pyfunction!(levels::glyph, module)?)?;
    module.add_function(wrap_pyfunction!(levels::level_schema, module)?)?;
    module.add_class::<tables::Source>()?;
    module.add_class::<tables::Content>()?;
    module.add_class::<levels::Dungeon>()?;
    module.add_class::<levels::Level>()?;
    module.add_class::<machinery::Machinery>()?;
    module.add_class::<play::Command>()?;
    module.add_class::<play::Game>()
}
