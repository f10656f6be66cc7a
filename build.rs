//! Embeds the packs under `data/`, both as text and parsed.
//!
//! The text is copied into generated source, not named with `include_str!`: Cargo watches included
//! files, and would rebuild a checkout at every edit of a table.

#[path = "src/content/syntax.rs"]
mod syntax;

use std::{env, error::Error, fmt::Write, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let reads_from_disk = env::var_os("UNDERCROFT_DATA").is_some_and(|path| !path.is_empty());
    println!("cargo::rerun-if-env-changed=UNDERCROFT_DATA");
    println!("cargo::rerun-if-changed={}", if reads_from_disk { "src" } else { "data" });

    let mut files = String::new();
    for entry in walkdir::WalkDir::new("data").sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() && path.extension().is_some_and(|extension| extension == "toml") {
            let name = path.strip_prefix("data")?.to_string_lossy().replace('\\', "/");
            let text = fs::read_to_string(&path)?;
            let parsed = postcard::to_stdvec(&syntax::parse(&text))?;
            writeln!(files, "({name:?}, {text:?}, b\"{}\"),", parsed.escape_ascii())?;
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("packs.rs"), format!("&[{files}]"))?;
    Ok(())
}
