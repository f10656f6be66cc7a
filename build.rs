//! Embeds the packs under `data/`, both as text and parsed.
//!
//! The text is copied into generated source, not named with `include_str!`: Cargo watches included
//! files, and would rebuild a checkout at every edit of a table.

#[path = "src/content/syntax.rs"]
mod syntax;

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    // A debug build in a checkout reads `data/` as it runs, so an edit there need not rebuild it. A
    // release build must follow every edit: `cargo install --path .` copies the very program that
    // `cargo run --release` runs, and nothing here can tell which of the two is asking.
    let is_checkout = env::var_os("UNDERCROFT_DATA").is_some_and(|folder| !folder.is_empty());
    let may_be_installed =
        env::var("PROFILE")? == "release" || env::var_os("CARGO_FEATURE_EMBEDDED").is_some();
    let watched = if is_checkout && !may_be_installed { "src" } else { "data" };
    println!("cargo::rerun-if-changed={watched}");
    println!("cargo::rerun-if-env-changed=UNDERCROFT_DATA");

    // A page would take longer to fetch the parsed files than to parse them.
    let is_parsed_ahead = env::var("CARGO_CFG_TARGET_ARCH")? != "wasm32";
    let mut files = String::new();
    for entry in walkdir::WalkDir::new("data").sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() && path.extension().is_some_and(|extension| extension == "toml") {
            let name = path.strip_prefix("data")?.to_string_lossy().replace('\\', "/");
            let text = fs::read_to_string(&path)?;
            let parsed = if is_parsed_ahead {
                postcard::to_stdvec(&syntax::parse(&text))?
            } else {
                Vec::new()
            };
            writeln!(files, "({name:?}, {text:?}, b\"{}\"),", parsed.escape_ascii())?;
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("packs.rs"), format!("&[{files}]"))?;
    Ok(())
}
