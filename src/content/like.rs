//! `like`: a row that starts from another, its model.

use super::hints::Hint;
use super::problem::{Entry, ProblemLog};
use super::syntax::{Fields, Node};
use super::tree::{RawRow, RawTable, add_it_first, no_such_row};

const LONGEST_CHAIN: usize = 32;
/// How much `like` may copy in one table. A small file could otherwise ask for any amount.
const MOST_BYTES_COPIED: usize = 128 << 20;

/// Replaces each row that is `like` another with the merge of its whole chain. Says whether that
/// stayed within its limit.
pub(super) fn apply_likes(word: &str, rows: &mut RawTable, log: &mut ProblemLog) -> bool {
    let mut merged = Vec::new();
    let mut copied = 0;
    for (name, row) in rows.iter().filter(|(_, row)| row.fields.get("like").is_some()) {
        let chain = chain_of_models(word, row, rows, log).unwrap_or_default();
        copied += chain.iter().map(|link| link.fields.size_in_bytes()).sum::<usize>();
        if copied > MOST_BYTES_COPIED {
            let cause = format!("`like` copies over {} MB of {word} rows", MOST_BYTES_COPIED >> 20);
            log.add(row.span.clone(), cause, "make their models smaller");
            return false;
        }
        let mut fields = Fields::default();
        for link in chain.iter().rev() {
            fields.merge(link.fields.clone());
        }
        fields.remove("like");
        merged.push((name.clone(), fields, chain.len()));
    }
    for (name, fields, chain_length) in merged {
        let row = rows.get_mut(&name).expect("the name is from this table");
        row.fields = fields;
        row.is_broken = chain_length == 0;
        row.models = chain_length.saturating_sub(1);
    }
    true
}

/// A row, the row that it is like, and so on; none if any of them is broken.
fn chain_of_models<'r, 'a>(
    word: &str,
    row: &'r RawRow<'a>,
    rows: &'r RawTable<'a>,
    log: &mut ProblemLog,
) -> Option<Vec<&'r RawRow<'a>>> {
    let mut chain = vec![row];
    while let Some(like) = chain[chain.len() - 1].fields.get("like") {
        let model = find_model(word, like, rows, log)?;
        if chain.iter().any(|link| link.span == model.span) {
            let name = like.text().unwrap_or_default();
            let cause = format!("`like` leads round in a circle, back to {word} `{name}`");
            log.add(like.span.clone(), cause, "write one row of the circle out in full");
            return None;
        }
        if chain.len() > LONGEST_CHAIN {
            let cause = format!("`like` chains over {LONGEST_CHAIN} rows");
            log.add(like.span.clone(), cause, "name a row nearer the start of the chain");
            return None;
        }
        chain.push(model);
    }
    chain.iter().all(|link| !link.is_broken).then_some(chain)
}

fn find_model<'r, 'a>(
    word: &str,
    like: &Node,
    rows: &'r RawTable<'a>,
    log: &mut ProblemLog,
) -> Option<&'r RawRow<'a>> {
    let Some(name) = like.text() else {
        log.add(like.span.clone(), "`like` names one row", "write its name in quotes");
        return None;
    };
    let model = rows.get(name);
    if model.is_none() && !log.is_full() {
        let is_asking = |row: &RawRow| row.fields.get("like").and_then(Node::text) == Some(name);
        let others = rows.iter().filter(|(_, row)| !is_asking(row)).map(|(name, _)| name.as_str());
        let span = Some(like.span.clone());
        let entry = Entry::new(span, no_such_row(word, name), add_it_first(word, name));
        log.add_entry(Entry { hint: Hint::for_misspelt(name, others), ..entry });
    }
    model
}
