//! The rows of a pack and its mods, merged, with every key and value still pointing into its file.

use super::hints::{Hint, nearest, one_of};
use super::like::apply_likes;
use super::node::shifted;
use super::problem::{Entry, ProblemLog};
use super::source::File;
use super::syntax::{Field, Fields, Node, Span, Value};
use super::{AnyId, Drawing, KINDS, PACK_FORMAT, SETTINGS, Source, Tables, whole_levels};
use std::collections::{BTreeMap, BTreeSet};

pub(super) const MOST_ROWS: usize = 50_000;
const LONGEST_NAME: usize = 64;

/// Rows by the word of their table, and by name.
pub(super) struct Tree<'a> {
    tables: BTreeMap<&'static str, RawTable<'a>>,
    /// Whether rows are missing, because some file is not TOML or is past a limit.
    pub is_incomplete: bool,
}

pub(super) type RawTable<'a> = BTreeMap<String, RawRow<'a>>;

/// A row as written. A table that stands once in a pack is a row with an empty name.
#[derive(Default)]
pub(super) struct RawRow<'a> {
    /// Where its name stands.
    pub span: Span,
    /// Where its last patch names it.
    pub patch: Option<Span>,
    pub fields: Fields<'a>,
    /// Whether a problem has left it without some of its fields.
    pub is_broken: bool,
    /// How many rows it is `like`, one through another.
    pub models: usize,
}

impl<'a> RawRow<'a> {
    /// A row that no file has written.
    pub fn implied(span: Span, fields: Fields<'a>) -> RawRow<'a> {
        RawRow { span, fields, ..RawRow::default() }
    }
}

/// A field to take out of a row once `like` is applied, since only its model may have it.
struct LateRemoval {
    word: &'static str,
    name: String,
    field: String,
    span: Span,
}

impl<'a> Tree<'a> {
    /// Applies each source in turn: its rows, then its patches, then its removals.
    pub fn merge(sources: &'a [Source], log: &mut ProblemLog) -> Tree<'a> {
        let tables = table_words().map(|word| (word, RawTable::new())).collect();
        let mut tree = Tree { tables, is_incomplete: false };
        let mut files_read = 0;
        let mut late_removals = Vec::new();
        for source in sources {
            let mut entries = Vec::new();
            for file in source.files.iter() {
                entries.extend(tree.parse(file, log.start_of(files_read), log).0);
                files_read += 1;
            }
            entries.sort_by_key(|entry| (entry.key == "remove", entry.key == "patch"));
            for entry in entries {
                match &*entry.key {
                    "format" => check_format(&entry.node, log),
                    "patch" => tree.patch(entry.node, log),
                    "remove" => tree.remove(entry.node, &mut late_removals, log),
                    _ => tree.add(entry, log),
                }
            }
        }
        for (word, rows) in &mut tree.tables {
            if !apply_likes(word, rows, log) {
                tree.is_incomplete = true;
            }
        }
        for removal in late_removals {
            tree.remove_late(removal, log);
        }
        tree.lift_drawings();
        tree.tidy_drawings();
        tree.add_token_items();
        tree
    }

    fn lift_drawings(&mut self) {
        let mut profiles = std::mem::take(self.table_mut("profile"));
        let machines = self.table_mut("machine");
        let lifted = whole_levels::lift_drawings(&mut profiles, |name| machines.contains_key(name));
        machines.extend(lifted);
        *self.table_mut("profile") = profiles;
    }

    /// Writes each drawing in one way, so that how it is indented changes no digest or export.
    fn tidy_drawings(&mut self) {
        for (word, path) in [("machine", "map"), ("room", "shape.map")] {
            for row in self.table_mut(word).values_mut() {
                if let Some(Node { value: Value::Text(text), .. }) = row.fields.at_mut(path) {
                    *text = Drawing::tidied(text).into();
                }
            }
        }
    }

    /// The field of a row at a dotted path of keys.
    pub fn field(&self, [word, name]: [&str; 2], path: &str) -> Option<&Node<'a>> {
        self.table(word).get(name)?.fields.at(path)
    }

    pub fn table(&self, word: &str) -> &RawTable<'a> {
        &self.tables[word]
    }

    pub fn table_mut(&mut self, word: &str) -> &mut RawTable<'a> {
        self.tables.get_mut(word).expect("every word has a table")
    }

    /// How many named rows there are.
    pub fn row_count(&self) -> usize {
        KINDS.iter().map(|word| self.table(word).len()).sum()
    }

    /// Takes out the rows that `partial` lacks, and all rows that name one of those in turn.
    pub fn keep_unbroken_rows(&mut self, partial: &Tables) {
        let mut kept: BTreeSet<AnyId> = partial.rows().collect();
        loop {
            let is_whole = |row: &AnyId| partial.info(*row).uses.iter().all(|id| kept.contains(id));
            let still_kept: BTreeSet<_> = kept.iter().copied().filter(is_whole).collect();
            if still_kept.len() == kept.len() {
                break;
            }
            kept = still_kept;
        }
        let kept: BTreeSet<_> =
            kept.into_iter().map(|row| (row.word(), partial.info(row).key())).collect();
        // Without its profile, the drawing of a whole level would be judged as that of a room.
        let lost = self
            .table("profile")
            .iter()
            .filter(|(name, _)| !kept.contains(&("profile", name.as_str())));
        let drawings =
            lost.filter_map(|(_, row)| Some(row.fields.get("drawing")?.text()?.to_owned()));
        for name in Vec::from_iter(drawings) {
            self.table_mut("machine").remove(&name);
        }
        for &word in KINDS {
            self.table_mut(word).retain(|name, _| kept.contains(&(word, name.as_str())));
        }
    }

    /// A problem at the dotted `path` of a row, or else at the nearest thing that holds it.
    pub fn blame(&self, [word, name]: [&str; 2], path: &str, cause: &str, mend: &str) -> Entry {
        let row = self.table(word).get(name);
        let entry = Entry::new(row.map(|row| row.span_of(path)), cause, mend);
        entry.in_row(title(word, name), row.map_or(0, |row| row.models))
    }

    /// As [`Tree::blame`], at one character of a drawing. If that cannot be pointed at, the cause says
    /// where it is.
    pub fn blame_cell(
        &self,
        log: &ProblemLog,
        row: [&str; 2],
        (path, pos): (&str, crate::grid::Pos),
        cause: &str,
        mend: &str,
    ) -> Entry {
        use super::Drawing;
        let entry = self.blame(row, path, cause, mend);
        let span = entry.span.as_ref().and_then(|span| {
            let typed = log.text_at(span);
            let quotes =
                if typed.starts_with("'''") || typed.starts_with("\"\"\"") { 3 } else { 1 };
            let text = typed.get(quotes..typed.len().checked_sub(quotes)?)?;
            let is_as_read = Some(&*Drawing::tidied(text)) == self.field(row, path)?.text();
            let bytes = Drawing::bytes_of(text, pos).filter(|_| is_as_read)?;
            Some(span.start + quotes + bytes.start..span.start + quotes + bytes.end)
        });
        if span.is_some() {
            return Entry { span, ..entry };
        }
        let cause = format!("{cause}, in row {} and column {}", pos.y + 1, pos.x + 1);
        self.blame(row, path, &cause, mend)
    }

    /// The top-level entries of a file, with their spans moved on to its `start`.
    fn parse(&mut self, file: &'a File, start: usize, log: &mut ProblemLog) -> Fields<'a> {
        let parsed = file.parse();
        for error in parsed.errors {
            log.add(shifted(&error.span, start), error.cause, error.mend);
        }
        let Some(mut fields) = parsed.fields else {
            self.is_incomplete = true;
            return Fields::default();
        };
        fields.shift(start);
        fields
    }

    fn add(&mut self, table: Field<'a>, log: &mut ProblemLog) {
        let Some(word) = table_word(&table, log) else { return };
        for (name, row) in split_rows(word, table, log) {
            let rows = self.table_mut(word);
            if !SETTINGS.contains(&word) && !is_fit_name(&name) {
                let mend = format!("use 1 to {LONGEST_NAME} letters, digits, `_` and `-`");
                log.add(row.span, format!("this cannot name a {word}"), mend);
            } else if let Some(first) = rows.get(&name) {
                let first = log.place(&first.span);
                let cause = format!("{} is already defined, at {first}", title(word, &name));
                let header = format!("patch.{word}.{name}");
                let mend = format!("to change it, write `[{}]`", header.trim_end_matches('.'));
                log.add(row.span, cause, mend);
            } else if rows.len() >= MOST_ROWS {
                self.is_incomplete = true;
                log.add(
                    row.span,
                    format!("there are over {MOST_ROWS} {word} rows"),
                    "take some out",
                );
                return;
            } else {
                rows.insert(name, row);
            }
        }
    }

    fn patch(&mut self, patches: Node<'a>, log: &mut ProblemLog) {
        for table in into_table(patches, "[patch.KIND.NAME]", log).unwrap_or_default().0 {
            let Some(word) = table_word(&table, log) else { continue };
            let rows = self.table_mut(word);
            for (name, patch) in split_rows(word, table, log) {
                if let Some(row) = rows.get_mut(&name) {
                    row.fields.merge(patch.fields);
                    row.patch = Some(patch.span);
                } else if SETTINGS.contains(&word) {
                    // A table of settings that the pack left out has its defaults to change.
                    rows.insert(name, patch);
                } else if !log.is_full() {
                    let mend = nearest(&name, rows.keys().map(String::as_str));
                    let mend = mend.unwrap_or_else(|| add_it_first(word, &name));
                    log.add(patch.span, no_such_row(word, &name), mend);
                }
            }
        }
    }

    /// `[remove]` lists, for each table, rows or the dotted paths of fields in them.
    fn remove(&mut self, lists: Node<'a>, late: &mut Vec<LateRemoval>, log: &mut ProblemLog) {
        for list in into_table(lists, "[remove]", log).unwrap_or_default().0 {
            let Some(word) = table_word(&list, log) else { continue };
            if let Value::List(paths) = &list.node.value
                && paths.iter().all(|path| path.text().is_some())
            {
                for path in paths {
                    late.extend(self.remove_path(word, path, log));
                }
            } else {
                let mend = format!("write `{word} = [\"name\"]`");
                log.add(list.node.span, "a list of names belongs here", mend);
            }
        }
    }

    fn remove_path(
        &mut self,
        word: &'static str,
        path: &Node,
        log: &mut ProblemLog,
    ) -> Option<LateRemoval> {
        let span = path.span.clone();
        let (name, field) = split_path(word, path.text()?);
        let rows = self.table_mut(word);
        let Some(row) = rows.get_mut(name) else {
            if !log.is_full() {
                let entry = Entry::new(Some(span), no_such_row(word, name), TAKE_IT_OUT);
                let hint = Hint::for_misspelt(name, rows.keys().map(String::as_str));
                log.add_entry(Entry { hint, ..entry });
            }
            return None;
        };
        let Some(field) = field else {
            rows.remove(name);
            return None;
        };
        if row.fields.remove(field) {
            return None;
        }
        Some(LateRemoval { word, name: name.into(), field: field.into(), span })
    }

    fn remove_late(&mut self, removal: LateRemoval, log: &mut ProblemLog) {
        let LateRemoval { word, name, field, span } = removal;
        let Some(row) = self.table_mut(word).get_mut(&name) else { return };
        let was_there = row.fields.remove(&field);
        if !was_there && !row.is_broken {
            log.add(
                span,
                format!("{} has no `{field}` to remove", title(word, &name)),
                TAKE_IT_OUT,
            );
        }
    }
}

impl RawRow<'_> {
    fn span_of(&self, path: &str) -> Span {
        let mut span = self.patch.as_ref().unwrap_or(&self.span);
        let mut holder: Option<&Node> = None;
        for key in path.split('.') {
            let inner = match holder.map(|node| &node.value) {
                None => self.fields.get(key),
                Some(Value::Table(fields)) => fields.get(key),
                Some(Value::List(nodes)) => key.parse().ok().and_then(|nth: usize| nodes.get(nth)),
                Some(_) => None,
            };
            let Some(node) = inner else { break };
            span = &node.span;
            holder = inner;
        }
        span.clone()
    }
}

const TAKE_IT_OUT: &str = "take it out of this list";

/// The name of the row, and the path of any field in it, from an entry in `[remove]`.
fn split_path<'p>(word: &str, path: &'p str) -> (&'p str, Option<&'p str>) {
    if SETTINGS.contains(&word) {
        return ("", Some(path));
    }
    match path.split_once('.') {
        Some((name, field)) => (name, Some(field)),
        None => (path, None),
    }
}

fn table_words() -> impl Iterator<Item = &'static str> {
    SETTINGS.iter().chain(KINDS).copied()
}

/// The table that a top-level key names.
fn table_word(entry: &Field, log: &mut ProblemLog) -> Option<&'static str> {
    let given = &*entry.key;
    if let Some(word) = table_words().find(|&word| word == given) {
        return Some(word);
    }
    let known: Vec<_> = table_words().chain(["patch", "remove", "format"]).collect();
    let mend = match nearest(given, known.iter().copied()) {
        Some(mend) => mend,
        None if entry.node.table().is_some() => one_of(&known),
        None => "put it under the header of its row, such as `[tile.NAME]`".into(),
    };
    log.add(entry.span.clone(), format!("there is no table named `{given}`"), mend);
    None
}

/// Whether a row may have this name.
pub(super) fn is_fit_name(name: &str) -> bool {
    let is_fit = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    (1..=LONGEST_NAME).contains(&name.len()) && name.chars().all(is_fit)
}

/// How messages speak of a row: "tile `grass`", or "`[pack]`".
pub(super) fn title(word: &str, name: &str) -> String {
    if name.is_empty() { format!("`[{word}]`") } else { format!("{word} `{name}`") }
}

pub(super) fn no_such_row(word: &str, name: &str) -> String {
    format!("there is no {word} named `{name}`")
}

pub(super) fn add_it_first(word: &str, name: &str) -> String {
    if is_fit_name(name) {
        format!("add it first, as `[{word}.{name}]`")
    } else {
        format!("name another {word}")
    }
}

fn check_format(node: &Node, log: &mut ProblemLog) {
    let format = match &node.value {
        Value::Whole(format) => Some(*format),
        _ => node.text().and_then(|text| text.trim().parse().ok()),
    };
    if format != Some(PACK_FORMAT.into()) {
        let mend = format!("write `format = {PACK_FORMAT}`, or use a newer Undercroft");
        log.add(node.span.clone(), "this version cannot read that format", mend);
    }
}

fn into_table<'a>(node: Node<'a>, header: &str, log: &mut ProblemLog) -> Option<Fields<'a>> {
    let mend = match node.value {
        Value::Table(fields) => return Some(fields),
        Value::List(_) => format!("write `{header}`, in single brackets"),
        _ => format!("put this under a `{header}` header"),
    };
    log.add(node.span, "a table belongs here", mend);
    None
}

/// The rows under one table's key, with their names.
fn split_rows<'a>(word: &str, table: Field<'a>, log: &mut ProblemLog) -> Vec<(String, RawRow<'a>)> {
    if SETTINGS.contains(&word) {
        return vec![(String::new(), into_row(table, &format!("[{word}]"), log))];
    }
    let header = format!("[{word}.NAME]");
    let rows = into_table(table.node, &header, log).unwrap_or_default().0;
    rows.into_iter().map(|row| (row.key.to_string(), into_row(row, &header, log))).collect()
}

fn into_row<'a>(row: Field<'a>, header: &str, log: &mut ProblemLog) -> RawRow<'a> {
    let fields = into_table(row.node, header, log);
    RawRow {
        span: row.span,
        is_broken: fields.is_none(),
        fields: fields.unwrap_or_default(),
        ..RawRow::default()
    }
}
