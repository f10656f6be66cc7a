//! The rows of a pack and its mods, merged, with every key and value still pointing into its file.

use super::node::shifted;
use super::problem::{Report, nearest, one_of};
use super::syntax::{Field, Fields, Node, Parsed, Slip, Span, Value};
use super::{AnyId, KINDS, PACK_FORMAT, SETTINGS, Source, Tables};
use std::collections::BTreeMap;

const MOST_ROWS: usize = 50_000;
const LONGEST_NAME: usize = 64;
const LONGEST_LIKE_CHAIN: usize = 32;
/// How much `like` may copy in one table. A small file could otherwise ask for any amount.
const MOST_COPIED: usize = 128 << 20;

/// A row as written. A table that stands once in a pack is a row with an empty name.
#[derive(Default)]
pub(super) struct RawRow<'a> {
    /// Where its name stands.
    pub span: Span,
    /// Where its last patch names it.
    patch: Option<Span>,
    pub fields: Fields<'a>,
    /// Whether a mistake has left it without some of its fields.
    pub is_broken: bool,
    /// How many rows it is `like`, one through another.
    pub models: usize,
}

impl RawRow<'_> {
    fn span_of(&self, path: &str) -> Span {
        let mut span = self.patch.as_ref().unwrap_or(&self.span);
        let mut fields = Some(&self.fields);
        for key in path.split('.') {
            let Some(node) = fields.and_then(|fields| fields.get(key)) else { break };
            (span, fields) = (&node.span, node.table());
        }
        span.clone()
    }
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
    /// Whether some file is not TOML, or is past a limit.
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
                let (Parsed { fields, slips }, start) = (file.parse(), report.start_of(nth));
                for Slip { span, cause, mend } in slips {
                    report.add(shifted(&span, start), cause, mend);
                }
                tree.is_torn |= fields.is_none();
                let mut fields = fields.unwrap_or_default();
                fields.shift(start);
                entries.extend(fields.0);
            }
            entries.sort_by_key(|entry| {
                ["patch", "remove"].iter().position(|&word| entry.key == word)
            });
            for entry in entries {
                match &*entry.key {
                    "format" => check_format(&entry.node, report),
                    "patch" => tree.patch(entry.node, report),
                    "remove" => inherited.extend(tree.remove(entry.node, report)),
                    _ => tree.add(entry, report),
                }
            }
        }
        for (word, rows) in &mut tree.tables {
            tree.is_torn |= !resolve_likes(word, rows, report);
        }
        for Removal { word, name, field, span } in inherited {
            let row = tree.tables.get_mut(word).and_then(|rows| rows.get_mut(&name));
            if row.is_some_and(|row| !row.fields.remove(&field) && !row.is_broken) {
                let cause = format!("{} has no `{field}` to remove", title(word, &name));
                report.add(span, cause, "take it out of this list");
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
            tainted.iter().for_each(|row| _ = sound.remove(row));
        }
        for (word, rows) in self.tables.iter_mut().filter(|(word, _)| KINDS.contains(word)) {
            rows.retain(|name, _| sound.contains_key(&(*word, name.as_str())));
        }
    }

    /// Reports the dotted `path` of a row, or else the nearest thing that holds it.
    pub fn blame(
        &self,
        [word, name]: [&str; 2],
        path: &str,
        cause: &str,
        mend: &str,
        report: &mut Report,
    ) {
        let row = self.table(word).get(name);
        let (span, models) = (row.map(|row| row.span_of(path)), row.map_or(0, |row| row.models));
        report.add_in(&title(word, name), models, span, cause, mend);
    }

    fn add(&mut self, kind: Field<'a>, report: &mut Report) {
        let Some((word, rows)) = self.kind(&kind, report) else { return };
        for (name, row) in split_rows(word, kind, report) {
            let sound = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
            let unnamed = name.is_empty() && !SETTINGS.contains(&word);
            if unnamed || name.len() > LONGEST_NAME || !name.chars().all(sound) {
                let mend = format!("use 1 to {LONGEST_NAME} letters, digits, `_` and `-`");
                report.add(row.span, format!("this cannot name a {word}"), mend);
            } else if let Some(first) = rows.get(&name) {
                let (title, first) = (title(word, &name), report.place(&first.span));
                let header = format!("patch.{word}.{name}");
                let mend = format!("to change it, write `[{}]`", header.trim_end_matches('.'));
                report.add(row.span, format!("{title} is already defined, at {first}"), mend);
            } else if rows.len() >= MOST_ROWS {
                self.is_torn = true;
                let cause = format!("there are over {MOST_ROWS} {word} rows");
                return report.add(row.span, cause, "take some out");
            } else {
                rows.insert(name, row);
            }
        }
    }

    fn patch(&mut self, patches: Node<'a>, report: &mut Report) {
        for kind in into_table(patches, "[patch.KIND.NAME]", report).unwrap_or_default().0 {
            let Some((word, rows)) = self.kind(&kind, report) else { continue };
            for (name, patch) in split_rows(word, kind, report) {
                // A table of settings that the pack left out has its defaults to change.
                if SETTINGS.contains(&word) && rows.is_empty() {
                    rows.insert(name, patch);
                } else if let Some(row) = rows.get_mut(&name) {
                    row.fields.merge(patch.fields);
                    row.patch = Some(patch.span);
                } else {
                    no_such_row(word, &name, rows, patch.span, report);
                }
            }
        }
    }

    /// `[remove]` lists, for each kind, rows or the dotted paths of fields in them. Gives the fields
    /// that their rows do not have yet, but may get from a model.
    fn remove(&mut self, lists: Node<'a>, report: &mut Report) -> Vec<Removal> {
        let mut inherited = Vec::new();
        for kind in into_table(lists, "[remove]", report).unwrap_or_default().0 {
            let Some((word, rows)) = self.kind(&kind, report) else { continue };
            let paths = match &kind.node.value {
                Value::List(paths) if paths.iter().all(|path| path.text().is_some()) => paths,
                _ => {
                    let mend = format!("write `{word} = [\"name\"]`");
                    report.add(kind.node.span, "a list of names belongs here".into(), mend);
                    continue;
                }
            };
            for path in paths {
                let (span, path) = (path.span.clone(), path.text().unwrap_or_default());
                let (name, field) = match path.split_once('.') {
                    _ if SETTINGS.contains(&word) => ("", Some(path)),
                    Some((name, field)) => (name, Some(field)),
                    None => (path, None),
                };
                match (rows.get_mut(name), field) {
                    (None, _) => no_such_row(word, name, rows, span, report),
                    (Some(_), None) => drop(rows.remove(name)),
                    (Some(row), Some(field)) => {
                        let later =
                            || Removal { word, name: name.into(), field: field.into(), span };
                        inherited.extend((!row.fields.remove(field)).then(later));
                    }
                }
            }
        }
        inherited
    }

    fn kind(
        &mut self,
        kind: &Field,
        report: &mut Report,
    ) -> Option<(&'static str, &mut RawTable<'a>)> {
        let given = &*kind.key;
        let found = self.tables.iter_mut().find(|(word, _)| **word == given);
        if found.is_none() {
            let known = || words().chain(["patch", "remove", "format"]);
            let mend = nearest(given, known()).unwrap_or_else(|| match kind.node.table() {
                Some(_) => one_of(&Vec::from_iter(known())),
                None => "put it under the header of its row, such as `[tile.NAME]`".into(),
            });
            report.add(kind.span.clone(), format!("there is no table named `{given}`"), mend);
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
        let mend = nearest(name, rows.keys().map(String::as_str));
        let mend = mend.unwrap_or_else(|| format!("add it first, as `[{word}.{name}]`"));
        report.add(span, format!("there is no {word} named `{name}`"), mend);
    }
}

fn check_format(node: &Node, report: &mut Report) {
    if !matches!(node.value, Value::Whole(format) if format == i64::from(PACK_FORMAT)) {
        let mend = format!("write `format = {PACK_FORMAT}`, or use a newer Undercroft");
        report.add(node.span.clone(), "this version cannot read that format".into(), mend);
    }
}

fn into_table<'a>(node: Node<'a>, header: &str, report: &mut Report) -> Option<Fields<'a>> {
    let mend = match node.value {
        Value::Table(fields) => return Some(fields),
        Value::List(_) => format!("write `{header}`, in single brackets"),
        _ => format!("put this under a `{header}` header"),
    };
    report.add(node.span, "a table belongs here".into(), mend);
    None
}

/// The rows under one kind's key.
fn split_rows<'a>(word: &str, kind: Field<'a>, report: &mut Report) -> Vec<(String, RawRow<'a>)> {
    let row = |field: Field<'a>, header: &str, report: &mut Report| {
        let fields = into_table(field.node, header, report);
        let is_broken = fields.is_none();
        RawRow {
            span: field.span,
            fields: fields.unwrap_or_default(),
            is_broken,
            ..RawRow::default()
        }
    };
    if SETTINGS.contains(&word) {
        return vec![(String::new(), row(kind, &format!("[{word}]"), report))];
    }
    let header = format!("[{word}.NAME]");
    let rows = into_table(kind.node, &header, report).unwrap_or_default().0.into_iter();
    rows.map(|field| (field.key.to_string(), row(field, &header, report))).collect()
}

/// Replaces each row that is `like` another with the merge of its whole chain. Says whether that
/// stayed within its limit.
fn resolve_likes(word: &str, rows: &mut RawTable, report: &mut Report) -> bool {
    let (mut resolved, mut copied) = (Vec::new(), 0);
    for (name, row) in rows.iter().filter(|(_, row)| row.fields.get("like").is_some()) {
        let (mut fields, chain) = (Fields::default(), models(word, row, rows, report));
        for link in chain.iter().flatten().rev() {
            copied += link.fields.bulk();
            if copied > MOST_COPIED {
                let cause = format!("`like` copies over {} MB of {word} rows", MOST_COPIED >> 20);
                report.add(row.span.clone(), cause, "make their models smaller");
                return false;
            }
            fields.merge(link.fields.clone());
        }
        let models = chain.as_ref().map_or(0, |chain| chain.len() - 1);
        resolved.push((name.clone(), chain.map(|_| fields), models));
    }
    for (name, fields, models) in resolved {
        rows.entry(name).and_modify(|row| {
            (row.is_broken, row.fields) = (fields.is_none(), fields.unwrap_or_default());
            row.models = models;
            row.fields.remove("like");
        });
    }
    true
}

/// A row, the row that it is like, and so on.
fn models<'r, 'a>(
    word: &str,
    row: &'r RawRow<'a>,
    rows: &'r RawTable<'a>,
    report: &mut Report,
) -> Option<Vec<&'r RawRow<'a>>> {
    let mut chain = vec![row];
    while let Some(like) = chain[chain.len() - 1].fields.get("like") {
        let (name, span) = (like.text().unwrap_or_default(), like.span.clone());
        let (cause, mend) = match rows.get(name) {
            _ if like.text().is_none() => {
                ("`like` names one row".into(), "write its name in quotes")
            }
            None => {
                no_such_row(word, name, rows, span, report);
                return None;
            }
            Some(model) if chain.iter().any(|link| link.span == model.span) => (
                format!("`like` leads round in a circle, back to {word} `{name}`"),
                "write one row of the circle out in full",
            ),
            Some(_) if chain.len() > LONGEST_LIKE_CHAIN => (
                format!("`like` chains over {LONGEST_LIKE_CHAIN} rows"),
                "name a row nearer the start of the chain",
            ),
            Some(model) => {
                chain.push(model);
                continue;
            }
        };
        report.add(span, cause, mend);
        return None;
    }
    chain.iter().all(|link| !link.is_broken).then_some(chain)
}
