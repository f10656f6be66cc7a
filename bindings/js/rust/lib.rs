//! Undercroft for JavaScript. These types only carry values across: what they do is the engine's,
//! or is shared with the other bindings in `undercroft_bindings`.
//!
//! Their comments become those of the package's types.

mod content;
mod dungeon;
mod error;
mod host;
mod key;
mod level;
mod reports;
mod values;
mod viewer;
#[cfg(feature = "whole")]
mod whole;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"import type * as T from "../types.js";"#;
