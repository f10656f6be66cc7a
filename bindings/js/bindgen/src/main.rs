//! `undercroft-bindgen MODULE.wasm FOLDER` writes the module's JavaScript side.
//!
//! wasm-bindgen's tool must be of the same version as its crate. This one shares a lock file with
//! the bindings, so it always is.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else { bail!("give a wasm module and a folder") };
    Bindgen::new()
        .input_path(module)
        .out_name("undercroft")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate(folder)
}
