//! TOML values that still point into their file. Serde reads them by reference (see `reader`), so a
//! load makes no copy of a row.

use super::problem::{Report, Span};
use crate::rng::Seed;
use serde::{Serialize, Serializer};
use std::borrow::Cow;
use std::collections::BTreeMap;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// An exported level holds its rows, and readers of JSON refuse to go much deeper than this.
const DEEPEST: usize = 48;

/// A value, and where it stands.
#[derive(Clone)]
pub(super) struct Node<'a> {
    pub span: Span,
    pub value: Value<'a>,
    /// Whether it is a table in braces, which replaces another where a header would merge.
    in_braces: bool,
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
pub(super) enum Value<'a> {
    Text(Cow<'a, str>),
    Whole(i64),
    Real(f64),
    Flag(bool),
    List(Vec<Node<'a>>),
    Table(Fields<'a>),
}

/// The entries of a table, in the order written.
#[derive(Clone, Default)]
pub(super) struct Fields<'a>(pub Vec<Field<'a>>);

#[derive(Clone)]
pub(super) struct Field<'a> {
    pub key: Cow<'a, str>,
    /// Where the key stands.
    pub span: Span,
    pub node: Node<'a>,
}

/// The top-level entries of a file whose spans start at `offset`. None if it is not TOML.
pub(super) fn parse<'a>(text: &'a str, offset: usize, report: &mut Report) -> Option<Fields<'a>> {
    let mut file = File { text, offset, report };
    match DeTable::parse(text) {
        Ok(table) => Some(file.fields(table.into_inner(), 0)),
        Err(error) => {
            let span = error.span().unwrap_or_default();
            let (cause, mend) =
                explain(error.message(), text.get(span.clone()).unwrap_or_default());
            file.report.add(file.shifted(span), cause, mend);
            None
        }
    }
}

/// The cause and the mend of a mistake of syntax, in the text that is `marked`.
fn explain(message: &str, marked: &str) -> (String, String) {
    let (cause, wanted) = message.split_once(", expected ").unzip();
    let cause = cause.unwrap_or(message);
    // To TOML, a range without its quotes looks like a date.
    if cause.starts_with("invalid date") {
        return ("a range must be in quotes".into(), "write it as \"2-5\"".into());
    }
    let mend = match wanted {
        // Word processors and web pages put these in, and they look right.
        _ if marked.contains('\u{a0}') => "type a plain space in place of this no-break one".into(),
        _ if marked.contains(['“', '”', '‘', '’']) => {
            "use straight quotes, not curly ones".into()
        }
        _ if cause == "string values must be quoted" => "put it in double quotes".into(),
        _ if cause == "duplicate key" => "keep one of the two".into(),
        _ if cause.starts_with("cannot extend value") => "write all of it in one place".into(),
        Some(wanted) => format!("expected {wanted}"),
        None => "write a number, or put it in double quotes".into(),
    };
    (format!("this is not TOML: {cause}"), mend)
}

struct File<'a, 'r, 's> {
    text: &'a str,
    offset: usize,
    report: &'r mut Report<'s>,
}

impl<'a> File<'a, '_, '_> {
    fn shifted(&self, span: Span) -> Span {
        span.start + self.offset..span.end + self.offset
    }

    fn fields(&mut self, table: DeTable<'a>, depth: usize) -> Fields<'a> {
        let fields = table.into_iter().map(|(key, value)| Field {
            span: self.shifted(key.span()),
            key: key.into_inner(),
            node: self.node(value, depth + 1),
        });
        Fields(fields.collect())
    }

    fn node(&mut self, value: Spanned<DeValue<'a>>, depth: usize) -> Node<'a> {
        let in_braces = self.text.as_bytes().get(value.span().start) == Some(&b'{');
        let span = self.shifted(value.span());
        let value = self.value(value.into_inner(), depth).unwrap_or_else(|(cause, mend)| {
            self.report.add(span.clone(), cause, mend);
            Value::Whole(0)
        });
        Node { span, value, in_braces }
    }

    fn value(
        &mut self,
        value: DeValue<'a>,
        depth: usize,
    ) -> Result<Value<'a>, (String, &'static str)> {
        let unfit =
            || ("this number cannot be stored".into(), "write a plain one, or put it in quotes");
        Ok(match value {
            _ if depth > DEEPEST => {
                return Err((format!("values nest over {DEEPEST} deep"), "flatten them"));
            }
            DeValue::String(text) => Value::Text(text),
            DeValue::Datetime(time) => Value::Text(time.to_string().into()),
            DeValue::Boolean(flag) => Value::Flag(flag),
            DeValue::Integer(number) => {
                let whole = i64::from_str_radix(number.as_str(), number.radix());
                Value::Whole(whole.map_err(|_| unfit())?)
            }
            DeValue::Float(number) => {
                let real = number.as_str().parse().ok().filter(|real: &f64| real.is_finite());
                Value::Real(real.ok_or_else(unfit)?)
            }
            DeValue::Array(list) => {
                Value::List(list.into_iter().map(|value| self.node(value, depth + 1)).collect())
            }
            DeValue::Table(table) => Value::Table(self.fields(table, depth)),
        })
    }
}

impl<'a> Node<'a> {
    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub fn table(&self) -> Option<&Fields<'a>> {
        if let Value::Table(fields) = &self.value { Some(fields) } else { None }
    }

    /// About how many bytes a copy takes.
    fn bulk(&self) -> usize {
        size_of::<Field>()
            + match &self.value {
                Value::Text(text) => text.len(),
                Value::List(nodes) => nodes.iter().map(Node::bulk).sum(),
                Value::Table(fields) => fields.bulk(),
                _ => 0,
            }
    }

    fn digest(&self, seed: Seed, is_ordered: bool) -> Seed {
        match &self.value {
            Value::Table(fields) => fields.digest(seed, is_ordered),
            Value::List(nodes) => {
                nodes.iter().fold(seed.nth(3), |seed, node| node.digest(seed, false)).nth(4)
            }
            // A number in quotes means what it does without them.
            Value::Text(text) => seed.named(text),
            plain => seed.named(&serde_json::to_string(plain).expect("it is finite")),
        }
    }

    fn remove_at(&mut self, span: &Span) -> bool {
        match &mut self.value {
            Value::Table(fields) => fields.remove_at(span),
            Value::List(nodes) => match nodes.iter().position(|node| node.span == *span) {
                Some(nth) => nodes.drain(nth..=nth).count() > 0,
                None => nodes.iter_mut().any(|node| node.remove_at(span)),
            },
            _ => false,
        }
    }
}

impl<'a> Fields<'a> {
    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        self.0.iter().find(|field| field.key == key).map(|field| &field.node)
    }

    pub fn bulk(&self) -> usize {
        self.0.iter().map(|field| field.key.len() + field.node.bulk()).sum()
    }

    /// Lays `new` over these: headers and dotted keys merge, and any other value replaces the old
    /// one whole. Whatever `new` touches then points to it.
    pub fn merge(&mut self, new: Fields<'a>) {
        let places: BTreeMap<_, _> = self.0.iter().map(|field| &*field.key).zip(0..).collect();
        let places: Vec<Option<usize>> =
            new.0.iter().map(|field| places.get(&*field.key).copied()).collect();
        for (field, place) in new.0.into_iter().zip(places) {
            let Some(old) = place.map(|nth| &mut self.0[nth]) else {
                self.0.push(field);
                continue;
            };
            match (&mut old.node.value, field.node.value) {
                (Value::Table(inner), Value::Table(new)) if !field.node.in_braces => {
                    inner.merge(new)
                }
                (_, value) => (old.node.value, old.node.in_braces) = (value, field.node.in_braces),
            }
            (old.span, old.node.span) = (field.span, field.node.span);
        }
    }

    /// Takes out the field at a dotted path. Says whether there was one.
    pub fn remove(&mut self, path: &str) -> bool {
        let (key, rest) =
            path.split_once('.').map_or((path, None), |(key, rest)| (key, Some(rest)));
        let Some(nth) = self.0.iter().position(|field| field.key == key) else { return false };
        match (&mut self.0[nth].node.value, rest) {
            (_, None) => self.0.drain(nth..=nth).count() > 0,
            (Value::Table(inner), Some(rest)) => inner.remove(rest),
            _ => false,
        }
    }

    /// Takes out the key, value or element of a list that stands at `span`.
    pub fn remove_at(&mut self, span: &Span) -> bool {
        let count = self.0.len();
        self.0.retain(|field| field.span != *span && field.node.span != *span);
        self.0.len() < count || self.0.iter_mut().any(|field| field.node.remove_at(span))
    }

    /// Folds these into `seed`. The order of keys counts only among a machine's parts and rules.
    pub fn digest(&self, seed: Seed, is_ordered: bool) -> Seed {
        let each = self.0.iter().map(|Field { key, node, .. }| {
            node.digest(Seed(0).named(key), matches!(&**key, "parts" | "rules")).0
        });
        match is_ordered {
            true => each.fold(seed.nth(1), Seed::nth),
            false => seed.nth(2).nth(each.fold(0, u64::wrapping_add)),
        }
    }
}

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value.serialize(serializer)
    }
}

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|field| (&field.key, &field.node)))
    }
}
