//! Whether the built-in packs are read from a checkout's `data/`, so that an edit needs no rebuild.
//!
//! They are if the program was built in the checkout, and is also being run there. A copy that has
//! been installed is neither started by Cargo nor in its build folder, and uses the embedded packs.
//! So does anything that is built with the `embedded` feature.

use std::env;
use std::path::{Path, PathBuf};

/// A checkout's `.cargo/config.toml` sets it, both to build a program and to run one.
const VARIABLE: &str = "UNDERCROFT_DATA";

/// The folder of the built-in packs, if they are to be read from disk.
pub(super) fn data_folder() -> Option<PathBuf> {
    if cfg!(feature = "embedded") {
        return None;
    }
    let when_built = option_env!("UNDERCROFT_DATA").filter(|folder| !folder.is_empty())?;
    match env::var_os(VARIABLE) {
        Some(folder) if folder.is_empty() => None,
        Some(folder) => Some(folder.into()),
        None if is_in_build_folder() => Some(when_built.into()),
        None => None,
    }
}

/// Whether this program is where Cargo built it, as `target/debug/undercroft` is.
fn is_in_build_folder() -> bool {
    // That is `target/debug/build/undercroft-HASH/out`.
    let Some(build_folder) = Path::new(env!("OUT_DIR")).ancestors().nth(3) else { return false };
    match (
        env::current_exe().and_then(|program| program.canonicalize()),
        build_folder.canonicalize(),
    ) {
        (Ok(program), Ok(build_folder)) => program.starts_with(build_folder),
        _ => false,
    }
}
