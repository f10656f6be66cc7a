//! The shape of the source: a module imports only from the lines above its own, and the engine
//! names no content.

use std::fs;
use undercroft::{Content, Source};

const LAYERS: &[&[&str]] = &[
    &["rng"],
    &["grid", "search"],
    &["content"],
    &["level"],
    &["rules"],
    &["plan", "reach", "look"],
    &["mapgen", "sim"],
    &["proof"],
    &["bot", "dungeon"],
    &["export", "run"],
    &["sabotage"],
    &["journey"],
    &["report"],
    &["viewer"],
];

/// Each source file's module and text, without its tests.
fn sources() -> impl Iterator<Item = (String, String)> {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/src");
    walkdir::WalkDir::new(root).into_iter().map(Result::unwrap).filter_map(move |entry| {
        let path = entry.path().strip_prefix(root).unwrap().with_extension("");
        let is_test =
            path.iter().any(|part| part.to_string_lossy().ends_with("tests") || part == "sketch");
        let text = fs::read_to_string(entry.path()).ok().filter(|_| !is_test)?;
        let code = text.split("#[cfg(test)]\nmod tests {").next()?.to_owned();
        Some((path.iter().next()?.to_str()?.to_owned(), code))
    })
}

#[test]
fn a_module_imports_only_from_above() {
    let line = |module: &str| LAYERS.iter().position(|line| line.contains(&module));
    for (module, code) in sources().filter(|(module, _)| module != "lib" && module != "bin") {
        for path in code.split("crate::").skip(1) {
            let used = path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            // What the crate's root exports counts as `dungeon`.
            let is_above = line(used).or(line("dungeon"))
                < Some(line(&module).expect("every module has a line"));
            assert!(used == module || is_above, "{module} imports {used}");
        }
    }
}

#[test]
fn the_saboteur_shares_no_reasoning_with_the_proof() {
    for (_, code) in sources().filter(|(module, _)| module == "sabotage") {
        for word in ["crate::reach", "crate::proof", "crate::search", "walkthrough", "prospects"] {
            assert!(!code.contains(word), "sabotage uses {word}");
        }
    }
}

#[test]
fn the_engine_names_no_creature_item_or_lake() {
    for content in Source::builtin_names().map(|name| Content::builtin(name).unwrap()) {
        let monsters = content.monsters.iter().map(|(_, row)| row.key());
        let items = content.items.iter().map(|(_, row)| row.key());
        let names: Vec<_> =
            monsters.chain(items).chain(content.lakes.iter().map(|(_, row)| row.key())).collect();
        for (module, code) in sources() {
            let named = names.iter().find(|name| code.contains(&format!("\"{name}\"")));
            assert_eq!(named, None, "in {module}");
        }
    }
}
