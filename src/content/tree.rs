//! The rows of a pack and its mods, merged, with every key and value still pointing into its file.
//!
//! `like` and `patch` share one merge: headers and dotted keys merge, and a value in braces or
//! brackets replaces the old one whole.

use super::problem::{Report, Span, nearest};
use super::{AnyId, KINDS, PACK_FORMAT, SETTINGS, Source, Tables};
use std::collections::BTreeMap;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

type Key<'a> = Spanned<DeString<'a>>;
pub(super) type Value<'a> = Spanned<DeValue<'a>>;

const MOST_ROWS: usize = 50_000;
const LONGEST_NAME: usize = 64;
const LONGEST_LIKE_CHAIN: usize = 32;

/// A row as written. A table that stands once in a pack is a row with an empty name.
#[derive(Clone)]
pub(super) struct RawRow<'a> {
    /// Where its name stands.
    pub span: Span,
    pub fields: DeTable<'a>,
}

pub(super) type RawTable<'a> = BTreeMap<String, RawRow<'a>>;

/// A field to take out of a row.
struct Removal {
    word: &'static str,
    name: String,
    field: String,
    span: Span,
}

/// Rows by kind and name.
pub(super) struct Tree<'a> {
    tables: BTreeMap<&'static str, RawTable<'a>>,
    /// Whether some file is not TOML.
    pub is_torn: bool,
}

impl<'a> Tree<'a> {
    /// Applies each source in turn: its rows, then its patches, then its removals.
    pub fn merge(sources: impl Iterator<Item = &'a Source>, report: &mut Report) -> Tree<'a> {
        let tables = words().map(|word| (word, RawTable::new())).collect();
        let mut tree = Tree { tables, is_torn: false };
        let (mut file_numbers, mut inherited) = (0.., Vec::new());
        for source in sources {
            let mut entries = Vec::new();
            for (file, nth) in source.files.iter().zip(&mut file_numbers) {
                let parsed = parse(&file.text, report.start_of(nth), report);
                tree.is_torn |= parsed.is_none();
                entries.extend(parsed.into_iter().flatten());
            }
            let turn =
                |key: &Key| ["patch", "remove"].iter().position(|word| key.get_ref() == word);
            entries.sort_by_key(|(key, _)| turn(key));
            for (key, value) in entries {
                match key.get_ref().as_ref() {
                    "format" => check_format(&value, report),
                    "patch" => tree.patch(value, report),
                    "remove" => inherited.extend(tree.remove(value, report)),
                    _ => tree.add(&key, value, report),
                }
            }
        }
        tree.tables.iter_mut().for_each(|(word, rows)| resolve_likes(word, rows, report));
        for Removal { word, name, field, span } in inherited {
            let row = tree.tables.get_mut(word).and_then(|rows| rows.get_mut(&name));
            if row.is_some_and(|row| !remove_field(&mut row.fields, &field)) {
                let hint = "take it out of this list".into();
                report.add(span, format!("{} has no `{field}`", title(word, &name)), Some(hint));
            }
        }
        tree
    }

    pub fn table(&self, word: &str) -> &RawTable<'a> {
        &self.tables[word]
    }

    /// How many named rows there are.
    pub fn row_count(&self) -> usize {
        KINDS.iter().map(|word| self.table(word).len()).sum()
    }

    /// Takes out the rows that `partial` lacks, and all rows that name one of those in turn.
    pub fn keep_sound(&mut self, partial: &Tables) {
        let mut sound: BTreeMap<_, _> = partial
            .rows()
            .map(|row| ((row.word(), partial.head(row).key()), partial.head(row)))
            .collect();
        loop {
            let is_sound =
                |&used: &AnyId| sound.contains_key(&(used.word(), partial.names.name(used)));
            let tainted = sound.iter().filter(|(_, head)| !head.uses.iter().all(is_sound));
            let tainted: Vec<_> = tainted.map(|(&row, _)| row).collect();
            if tainted.is_empty() {
                break;
            }
            sound.retain(|row, _| !tainted.contains(row));
        }
        for (word, rows) in self.tables.iter_mut().filter(|(word, _)| KINDS.contains(word)) {
            rows.retain(|name, _| sound.contains_key(&(*word, name.as_str())));
        }
    }

    /// Where the dotted `path` of a row stands, or else the nearest thing that holds it.
    pub fn span(&self, word: &str, name: &str, path: &str) -> Option<Span> {
        let row = self.table(word).get(name)?;
        let (mut span, mut fields) = (row.span.clone(), Some(&row.fields));
        for key in path.split('.') {
            let Some(value) = fields.and_then(|fields| fields.get(key)) else { break };
            (span, fields) = (value.span(), value.get_ref().as_table());
        }
        Some(span)
    }

    fn add(&mut self, kind: &Key<'a>, value: Value<'a>, report: &mut Report) {
        let Some((word, rows)) = self.kind(kind, report) else { return };
        for (name, row) in split_rows(word, kind, value, report) {
            let sound = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
            let unnamed = name.is_empty() && !SETTINGS.contains(&word);
            if unnamed || name.len() > LONGEST_NAME || !name.chars().all(sound) {
                let hint = format!("use 1 to {LONGEST_NAME} letters, digits, `_` and `-`");
                report.add(row.span, format!("this cannot name a {word}"), Some(hint));
            } else if let Some(first) = rows.get(&name) {
                let (title, first) = (title(word, &name), report.place(&first.span));
                let header = format!("patch.{word}.{name}");
                let hint = format!("to change it, write `[{}]`", header.trim_end_matches('.'));
                report.add(row.span, format!("{title} is already defined, at {first}"), Some(hint));
            } else if rows.len() >= MOST_ROWS {
                return report.add(row.span, format!("over {MOST_ROWS} {word} rows"), None);
            } else {
                rows.insert(name, row);
            }
        }
    }

    fn patch(&mut self, patches: Value<'a>, report: &mut Report) {
        for (kind, value) in into_table(patches, "[patch.KIND.NAME]", report) {
            let Some((word, rows)) = self.kind(&kind, report) else { continue };
            for (name, patch) in split_rows(word, &kind, value, report) {
                match rows.get_mut(&name) {
                    Some(row) => merge(&mut row.fields, patch.fields, report),
                    None => no_such_row(word, &name, rows, patch.span, report),
                }
            }
        }
    }

    /// `[remove]` lists, for each kind, rows or the dotted paths of fields in them. Gives the fields
    /// that their rows do not have yet, but may get from a model.
    fn remove(&mut self, lists: Value<'a>, report: &mut Report) -> Vec<Removal> {
        let mut inherited = Vec::new();
        for (kind, list) in into_table(lists, "[remove]", report) {
            let Some((word, rows)) = self.kind(&kind, report) else { continue };
            let names = list.get_ref().as_array().and_then(|names| {
                let named = |name: &Value| Some((name.get_ref().as_str()?.to_owned(), name.span()));
                names.iter().map(named).collect::<Option<Vec<_>>>()
            });
            let Some(names) = names else {
                let hint = format!("write `{word} = [\"name\"]`");
                report.add(list.span(), "expected a list of names".into(), Some(hint));
                continue;
            };
            for (path, span) in names {
                let full = if SETTINGS.contains(&word) { format!(".{path}") } else { path.clone() };
                let (name, field) = full.split_once('.').unzip();
                let name = name.unwrap_or(&full);
                match (rows.get_mut(name), field) {
                    (None, _) => no_such_row(word, name, rows, span, report),
                    (Some(_), None) => drop(rows.remove(name)),
                    (Some(row), Some(field)) => {
                        if !remove_field(&mut row.fields, field) {
                            inherited.push(Removal {
                                word,
                                name: name.into(),
                                field: field.into(),
                                span,
                            });
                        }
                    }
                }
            }
        }
        inherited
    }

    fn kind(
        &mut self,
        key: &Key,
        report: &mut Report,
    ) -> Option<(&'static str, &mut RawTable<'a>)> {
        let given = key.get_ref().as_ref();
        let found = self.tables.iter_mut().find(|(word, _)| **word == given);
        if found.is_none() {
            let known = || words().chain(["patch", "remove", "format"]);
            let all = || format!("expected one of: {}", known().collect::<Vec<_>>().join(", "));
            let hint = nearest(given, known()).unwrap_or_else(all);
            report.add(key.span(), format!("there is no table named `{given}`"), Some(hint));
        }
        found.map(|(word, rows)| (*word, rows))
    }
}

fn words() -> impl Iterator<Item = &'static str> {
    SETTINGS.iter().chain(KINDS).copied()
}

/// How messages speak of a row: "tile `grass`", or "`[pack]`".
pub(super) fn title(word: &str, name: &str) -> String {
    if name.is_empty() { format!("`[{word}]`") } else { format!("{word} `{name}`") }
}

fn no_such_row(word: &str, name: &str, rows: &RawTable, span: Span, report: &mut Report) {
    if !report.is_full() {
        let hint = nearest(name, rows.keys().map(String::as_str));
        let hint = hint.or_else(|| Some(format!("add it first, as `[{word}.{name}]`")));
        report.add(span, format!("there is no {word} named `{name}`"), hint);
    }
}

/// The top-level entries of a file whose spans start at `offset`.
fn parse<'a>(text: &'a str, offset: usize, report: &mut Report) -> Option<DeTable<'a>> {
    match DeTable::parse(text) {
        Ok(table) => Some(shift_table(table.into_inner(), offset)),
        Err(error) => {
            let span = error.span().unwrap_or_default();
            let (cause, hint) = match error.message().split_once(", expected ") {
                Some((cause, wanted)) => (cause, format!("expected {wanted}")),
                None if error.message() == "duplicate key" => {
                    (error.message(), "keep one of the two".into())
                }
                None => (error.message(), "this is not TOML".into()),
            };
            report.add(span.start + offset..span.end + offset, cause.into(), Some(hint));
            None
        }
    }
}

fn shift_table(table: DeTable<'_>, offset: usize) -> DeTable<'_> {
    let entry = |(key, value)| (shift(key, offset, |key| key), shift_value(value, offset));
    table.into_iter().map(entry).collect()
}

fn shift_value(value: Value<'_>, offset: usize) -> Value<'_> {
    shift(value, offset, |value| match value {
        DeValue::Table(table) => DeValue::Table(shift_table(table, offset)),
        DeValue::Array(list) => {
            DeValue::Array(list.into_iter().map(|value| shift_value(value, offset)).collect())
        }
        plain => plain,
    })
}

fn shift<T>(spanned: Spanned<T>, offset: usize, inner: impl FnOnce(T) -> T) -> Spanned<T> {
    let span = spanned.span();
    Spanned::new(span.start + offset..span.end + offset, inner(spanned.into_inner()))
}

fn check_format(value: &Value, report: &mut Report) {
    let given = value.get_ref().as_integer().map(ToString::to_string);
    if given != Some(PACK_FORMAT.to_string()) {
        let hint = format!("it reads `format = {PACK_FORMAT}`");
        report.add(value.span(), "this version cannot read that format".into(), Some(hint));
    }
}

fn into_table<'a>(value: Value<'a>, header: &str, report: &mut Report) -> DeTable<'a> {
    let span = value.span();
    match value.into_inner() {
        DeValue::Table(table) => table,
        other => {
            let message = format!("expected a table, not this {}", other.type_str());
            report.add(span, message, Some(format!("put fields under a `{header}` header")));
            DeTable::new()
        }
    }
}

/// The rows under one kind's key.
fn split_rows<'a>(
    word: &str,
    kind: &Key,
    value: Value<'a>,
    report: &mut Report,
) -> Vec<(String, RawRow<'a>)> {
    if SETTINGS.contains(&word) {
        let fields = into_table(value, &format!("[{word}]"), report);
        return vec![(String::new(), RawRow { span: kind.span(), fields })];
    }
    let header = format!("[{word}.NAME]");
    let rows = into_table(value, &header, report).into_iter().map(|(name, row)| {
        let row = RawRow { span: name.span(), fields: into_table(row, &header, report) };
        (name.into_inner().into_owned(), row)
    });
    rows.collect()
}

fn merge<'a>(old: &mut DeTable<'a>, new: DeTable<'a>, report: &Report) {
    for (key, value) in new {
        let (span, in_braces) = (value.span(), report.text_from(&value.span()).starts_with('{'));
        match (old.get_mut(key.get_ref().as_ref()).map(Spanned::get_mut), value.into_inner()) {
            (Some(DeValue::Table(old)), DeValue::Table(new)) if !in_braces => {
                merge(old, new, report)
            }
            (_, value) => drop(old.insert(key, Spanned::new(span, value))),
        }
    }
}

fn remove_field(fields: &mut DeTable, path: &str) -> bool {
    match path.split_once('.') {
        None => fields.remove(path).is_some(),
        Some((key, rest)) => match fields.get_mut(key).map(Spanned::get_mut) {
            Some(DeValue::Table(inner)) => remove_field(inner, rest),
            _ => false,
        },
    }
}

/// Takes out the key, value or element of a list that stands at `span`.
pub(super) fn remove_at(fields: &mut DeTable, span: &Span) -> bool {
    fn within(value: &mut Value, span: &Span) -> bool {
        match value.get_mut() {
            DeValue::Table(fields) => remove_at(fields, span),
            DeValue::Array(list) => {
                let count = list.len();
                *list = list.iter().filter(|value| value.span() != *span).cloned().collect();
                list.len() < count || list.as_mut().iter_mut().any(|value| within(value, span))
            }
            _ => false,
        }
    }
    let found = fields.iter().find(|(key, value)| key.span() == *span || value.span() == *span);
    match found.map(|(key, _)| key.get_ref().to_string()) {
        Some(key) => fields.remove(key.as_str()).is_some(),
        None => fields.iter_mut().any(|(_, value)| within(value, span)),
    }
}

/// Replaces each row that is `like` another with the merge of its whole chain.
fn resolve_likes(word: &str, rows: &mut RawTable, report: &mut Report) {
    let mut resolved = Vec::new();
    for (name, row) in rows.iter().filter(|(_, row)| row.fields.contains_key("like")) {
        let mut chain = vec![row];
        while let Some(like) = chain[chain.len() - 1].fields.get("like") {
            let model = like.get_ref().as_str().unwrap_or_default();
            match rows.get(model) {
                None => no_such_row(word, model, rows, like.span(), report),
                Some(model) if chain.iter().any(|link| link.span == model.span) => {
                    let hint = "write one of them out in full".into();
                    report.add(
                        like.span(),
                        format!("these {word} rows are like each other"),
                        Some(hint),
                    );
                }
                Some(_) if chain.len() > LONGEST_LIKE_CHAIN => {
                    let message = format!("over {LONGEST_LIKE_CHAIN} `like` rows in a chain");
                    report.add(like.span(), message, None);
                }
                Some(model) => {
                    chain.push(model);
                    continue;
                }
            }
            break;
        }
        let mut fields = DeTable::new();
        chain.iter().rev().for_each(|link| merge(&mut fields, link.fields.clone(), report));
        fields.remove("like");
        resolved.push((name.clone(), RawRow { span: row.span.clone(), fields }));
    }
    rows.extend(resolved);
}
