//! Embeds the packs under `data/`.
//!
//! The text is copied into generated source, not named with `include_str!`: Cargo watches included
//! files, and would rebuild a checkout at every edit of a table.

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
            writeln!(files, "({name:?}, {:?}),", fs::read_to_string(&path)?)?;
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("packs.rs"), format!("&[{files}]"))?;
    Ok(())
}
