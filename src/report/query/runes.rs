//! Names that ask for a rune: `sword of thunder`, `runic armor`, or `thunder` by itself.

use crate::content::{AnyId, Content, Id, ItemKind, Rune, nearest};
use crate::report::row_names::{UnknownRow, findable_rows_named, normalized};

/// Some items, and the runes of which each must have one.
type RunicItems = (Vec<AnyId>, Vec<Id<Rune>>);

/// What some words ask for; none if they say nothing of a rune.
pub fn runic_items(content: &Content, words: &[&str]) -> Option<Result<RunicItems, UnknownRow>> {
    let all_runes = || Vec::from_iter(content.runes.iter().map(|(id, _)| id));
    let all_items = || Vec::from_iter(content.items.iter().map(|(id, _)| AnyId::from(id)));
    if content.runes.iter().len() == 0 {
        return None;
    }
    let name = normalized(&words.join("_"));
    if name == "runic" {
        return Some(Ok((all_items(), all_runes())));
    }
    if let Some(item) = name.strip_prefix("runic_") {
        return Some(findable_rows_named(content, item).map(|rows| (rows, all_runes())));
    }
    let alone = runes_named(content, name.strip_prefix("rune_of_").unwrap_or(&name));
    if !alone.is_empty() {
        return Some(Ok((all_items(), alone)));
    }
    let mut misspelt = None;
    for (at, joint) in name.match_indices("_of_") {
        let Ok(rows) = findable_rows_named(content, &name[..at]) else { continue };
        let rune = &name[at + joint.len()..];
        let runes = runes_named(content, rune);
        if !runes.is_empty() {
            return Some(Ok((rows, runes)));
        }
        let suited = content.runes.iter().filter(|(_, rune)| {
            let mut items = rows.iter().filter_map(|row| row.typed::<ItemKind>());
            items.any(|item| rune.categories.contains(&content[item].category))
        });
        misspelt = nearest(rune, suited.map(|(_, rune)| rune.key()));
    }
    Some(Err(UnknownRow { name, mend: Some(misspelt?) }))
}

fn runes_named(content: &Content, name: &str) -> Vec<Id<Rune>> {
    let named = content
        .runes
        .iter()
        .filter(|(_, rune)| normalized(rune.key()) == name || normalized(&rune.name()) == name);
    named.map(|(id, _)| id).collect()
}
