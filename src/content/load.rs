//! The steps of a load: merge the files, read the rows, check them against each other.

use super::check::{self, Extent};
use super::problem::ProblemLog;
use super::row_ids::RowIds;
use super::tree::Tree;
use super::{Problems, Source, Tables, hints};

/// The tables of a pack and its mods. Without `ids`, the rows of each table are numbered from 0.
pub(super) fn load(
    sources: &[Source],
    extent: Extent,
    ids: Option<&RowIds>,
) -> Result<Tables, Problems> {
    let mut log = ProblemLog::new(sources);
    let tables = read_and_check(sources, extent, ids, &mut log);
    if let Some(mut tables) = tables
        && log.entries().is_empty()
    {
        tables.leave_out_unsupported();
        tables.digest = tables.digest_rows();
        tables.sources = sources.to_vec();
        return Ok(tables);
    }

    let problems_in = |sources: &[Source]| {
        let mut log = ProblemLog::new(sources);
        read_and_check(sources, extent, ids, &mut log);
        log.into_problems()
    };
    for (nth, mend) in hints::try_hints(&log, sources, problems_in) {
        log.set_mend(nth, &mend);
    }
    // A file that was passed over may be why a row is missing.
    let warnings = sources.iter().flat_map(Source::warnings).collect();
    Err(Problems::of(warnings, log.into_problems()).expect("whatever cannot be read is logged"))
}

/// If anything is logged, the tables are not to be used.
fn read_and_check<'a>(
    sources: &'a [Source],
    mut extent: Extent,
    ids: Option<&RowIds>,
    log: &mut ProblemLog<'a>,
) -> Option<Tables> {
    let mut tree = Tree::merge(sources, log);
    // A file that does not parse would make every name in it look misspelt elsewhere.
    if tree.is_incomplete {
        return None;
    }
    let mut tables = Tables::read(&tree, ids, log)?;
    if tables.row_count() < tree.row_count() {
        // The rows that owe nothing to a broken one can still be checked against each other.
        tree.keep_unbroken_rows(&tables);
        tables = Tables::read(&tree, ids, &mut ProblemLog::new(sources))?;
        extent = extent.min(Extent::Fragment);
    }
    if tables.row_count() < tree.row_count() {
        return None;
    }
    tables.link_rows();
    check::check(&tables, &tree, extent, log);
    Some(tables)
}
