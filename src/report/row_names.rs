//! Finding the rows that a user means by a name.

use crate::content::{AnyId, Content, nearest};

/// No table has a row of the name that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no row is named `{name}`{}", mend.as_ref().map(|mend| format!("; {mend}")).unwrap_or_default())]
pub struct UnknownRow {
    /// The name that was asked for.
    pub name: String,
    /// A question that offers a name like it, if there is one.
    pub mend: Option<String>,
}

/// The rows of any table with a name, or with `table.name` the one. Letter case does not count.
pub fn rows_named(content: &Content, name: &str) -> Result<Vec<AnyId>, UnknownRow> {
    let key = |row: AnyId| content.head(row).key();
    let is_named = |&row: &AnyId| {
        let full_name = format!("{}.{}", row.word(), key(row));
        key(row).eq_ignore_ascii_case(name) || full_name.eq_ignore_ascii_case(name)
    };
    let rows = Vec::from_iter(content.rows().filter(is_named));
    if rows.is_empty() {
        let mend = nearest(name, content.rows().map(key));
        return Err(UnknownRow { name: name.to_owned(), mend });
    }
    Ok(rows)
}
