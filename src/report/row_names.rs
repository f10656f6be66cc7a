//! Finding the rows that a user means by a name, in the singular or the plural and in any letter case.

use crate::content::{AnyId, Content, nearest};
use std::collections::BTreeSet;
use std::fmt;

/// The rows of any table with a name, or with `table.name` the one.
pub fn rows_named(content: &Content, name: &str) -> Result<Vec<AnyId>, UnknownRow> {
    let mut known = Vec::new();
    for row in content.rows() {
        let key = normalized(content.info(row).key());
        known.push((format!("{}.{key}", row.word()), row));
        known.push((key, row));
    }
    rows_among(&known, name)
}

/// The items, machines, monsters, branches, plots and profiles that a name stands for, in order: by their rows'
/// names, by category, or as players see them. Where a name is shared, `plot ring` is the plot alone.
pub(super) fn findable_rows_named(content: &Content, name: &str) -> Result<Vec<AnyId>, UnknownRow> {
    let mut known = Vec::new();
    for (id, item) in content.items.iter() {
        for name in [item.key(), content[item.category].key(), &item.name()] {
            known.push((normalized(name), id.into()));
        }
    }
    for (id, machine) in content.machines.iter() {
        known.push((normalized(machine.key()), id.into()));
    }
    for (id, monster) in content.monsters.iter() {
        for name in [monster.key(), &monster.name()] {
            known.push((normalized(name), id.into()));
        }
    }
    let plots = content.plots.iter().map(|(id, _)| AnyId::from(id));
    let mut taken: BTreeSet<_> = known.iter().map(|(name, _)| name.clone()).collect();
    // A branch often shares its name with its profile, and is the likelier to be meant.
    for (id, branch) in content.branches.iter() {
        let key = normalized(branch.key());
        known.extend(['_', '.'].map(|joint| (format!("branch{joint}{key}"), id.into())));
        if taken.insert(key.clone()) {
            known.push((key, id.into()));
        }
    }
    for row in plots.chain(content.profiles.iter().map(|(id, _)| id.into())) {
        let key = normalized(content.info(row).key());
        known.extend(['_', '.'].map(|joint| (format!("{}{joint}{key}", row.word()), row)));
        if !taken.contains(&key) {
            known.push((key, row));
        }
    }
    let mut rows = rows_among(&known, name)?;
    rows.sort_unstable();
    Ok(rows)
}

/// No table has a row of the name that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct UnknownRow {
    /// The name that was asked for.
    pub name: String,
    /// A question that offers a name like it, if there is one.
    pub mend: Option<String>,
}

impl fmt::Display for UnknownRow {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "no row is named `{}`", self.name)?;
        match &self.mend {
            Some(mend) => write!(f, "; {mend}"),
            None => Ok(()),
        }
    }
}

/// The rows that a name stands for, of some that are listed under [`normalized`] names, with each
/// row's names together. A name that is spelt exactly so is never taken for a plural.
fn rows_among(known: &[(String, AnyId)], name: &str) -> Result<Vec<AnyId>, UnknownRow> {
    let given = normalized(name);
    let rows_where = |matches: fn(&str, &str) -> bool| -> Vec<AnyId> {
        known.iter().filter(|(known, _)| matches(&given, known)).map(|&(_, row)| row).collect()
    };
    let mut rows = rows_where(|given, known| given == known);
    if rows.is_empty() {
        rows = rows_where(is_plural_of_name);
    }
    if rows.is_empty() {
        let mend = nearest(&given, known.iter().map(|(known, _)| known.as_str()));
        return Err(UnknownRow { name: name.to_owned(), mend });
    }
    rows.dedup();
    Ok(rows)
}

/// In lower case, with `_` between words.
pub(super) fn normalized(name: &str) -> String {
    name.to_lowercase().replace([' ', '-'], "_")
}

/// Whether `given` is `name` with any of its words in the plural: "potions_of_life", "cave_rats".
fn is_plural_of_name(given: &str, name: &str) -> bool {
    given.split('_').count() == name.split('_').count()
        && given.split('_').zip(name.split('_')).all(|(given, word)| is_form_of_word(given, word))
}

/// The endings of English nouns, each in the singular and the plural. More than one may fit a word,
/// as with "staffs" and "staves", and a wrong guess such as "staffes" does no harm.
const ENDINGS: [(&str, &str); 21] = [
    ("", "s"),
    ("", "es"),
    ("y", "ies"),
    ("f", "ves"),
    ("fe", "ves"),
    ("ff", "ves"),
    ("z", "zzes"),
    ("a", "ae"),
    ("us", "i"),
    ("is", "es"),
    ("um", "a"),
    ("on", "a"),
    ("ex", "ices"),
    ("ix", "ices"),
    ("eau", "eaux"),
    ("man", "men"),
    ("ox", "oxen"),
    ("child", "children"),
    ("ouse", "ice"),
    ("oot", "eet"),
    ("ooth", "eeth"),
];

/// Whether `given` is `word`, or its plural.
fn is_form_of_word(given: &str, word: &str) -> bool {
    let has_ending = |&(singular, plural): &(&str, &str)| {
        word.strip_suffix(singular).is_some_and(|stem| given.strip_suffix(plural) == Some(stem))
    };
    given == word || ENDINGS.iter().any(has_ending)
}

#[cfg(test)]
mod tests {
    use super::is_plural_of_name;

    #[test]
    fn any_word_of_a_name_may_be_in_any_of_its_plurals() {
        for (given, name) in [
            ("staffs", "staff"),
            ("staves_of_gales", "staff_of_gales"),
            ("gale_staves", "gale_staff"),
            ("lending_libraries", "lending_library"),
            ("keys", "key"),
            ("torches", "torch"),
            ("knives", "knife"),
            ("wolves", "wolf"),
            ("fungi", "fungus"),
            ("larvae", "larva"),
            ("dormice", "dormouse"),
            ("men_at_arms", "man_at_arms"),
        ] {
            assert!(is_plural_of_name(given, name), "{given}");
        }
        for (given, name) in [("rats", "rat_king"), ("s", "rat"), ("bats", "rat"), ("rat", "rats")]
        {
            assert!(!is_plural_of_name(given, name), "{given}");
        }
    }
}
