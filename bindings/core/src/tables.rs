//! Loading a pack and its mods, and looking rows up.

use crate::{ProblemReport, Result};
use serde_json::Value;
use std::collections::BTreeSet;
use undercroft::content::{AnyId, InputError, nearest};
use undercroft::{Content, Source};

/// A pack or a mod, from the path and the text of each file. `name` stands for it in messages.
pub fn source(name: &str, files: &[(String, String)]) -> Source {
    Source::from_files(name, files.iter().map(|(path, text)| (path.as_str(), text)))
}

/// A built-in pack.
pub fn pack(name: &str) -> Result<Source> {
    Ok(Source::builtin(name)?)
}

/// A pack with mods laid over it, in order.
pub fn content(pack: &Source, mods: &[Source]) -> Result<Content> {
    Ok(Content::load(pack, mods)?)
}

/// The files that look meant to be read, and were not.
pub fn warnings(content: &Content) -> Vec<ProblemReport> {
    content.warnings().iter().flat_map(|all| all.iter().map(ProblemReport::from)).collect()
}

/// The names of a table's rows, each at the number that grids have for it. A level from a file lacks
/// some rows, and their names are empty.
pub fn names(content: &Content, table: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for row in rows_of(content, table)? {
        names.resize(row.index(), String::new());
        names.push(content.info(row).key().to_owned());
    }
    Ok(names)
}

/// A row as it is at a depth, with every field.
pub fn row(content: &Content, table: &str, name: &str, depth: u8) -> Result<Value> {
    let rows = rows_of(content, table)?;
    let name_of = |row: &AnyId| content.info(*row).key();
    let Some(&row) = rows.iter().find(|row| name_of(row) == name) else {
        let mend = nearest(name, rows.iter().map(name_of));
        let mend = mend.as_deref().unwrap_or("name one that the tables have");
        return Err(InputError::new(format!("there is no {table} named `{name}`"), mend).into());
    };
    Ok(content.resolved(row, depth))
}

fn rows_of(content: &Content, table: &str) -> Result<Vec<AnyId>> {
    let tables = BTreeSet::from_iter(AnyId::words());
    if !tables.contains(table) {
        let mend = format!("name one of: {}", Vec::from_iter(tables).join(", "));
        return Err(InputError::new(format!("there is no table named `{table}`"), mend).into());
    }
    Ok(content.rows().filter(|row| row.word() == table).collect())
}
