//! TOML text as values that still point into it. The build script has this file too, to parse the
//! built-in packs ahead of time, so it uses nothing else of the crate.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Bytes in a file; or, once a file has its place, in those of a pack and its mods laid end to end.
pub(super) type Span = Range<usize>;

/// An exported level holds its rows, and readers of JSON refuse to go much deeper than this.
const DEEPEST: usize = 48;

/// A value, and where it stands.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Node<'a> {
    pub span: Span,
    #[serde(borrow)]
    pub value: Value<'a>,
    /// Whether it is a table in braces, which replaces another where a header would merge.
    pub in_braces: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Value<'a> {
    Text(#[serde(borrow)] Cow<'a, str>),
    Whole(i64),
    Real(f64),
    Flag(bool),
    List(Vec<Node<'a>>),
    Table(Fields<'a>),
}

/// The entries of a table, in the order written.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Fields<'a>(#[serde(borrow)] pub Vec<Field<'a>>);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Field<'a> {
    #[serde(borrow)]
    pub key: Cow<'a, str>,
    /// Where the key stands.
    pub span: Span,
    pub node: Node<'a>,
}

/// A mistake of syntax, or a value past a limit.
#[derive(Serialize, Deserialize)]
pub(super) struct Slip {
    pub span: Span,
    pub cause: String,
    pub mend: String,
}

/// What a file holds.
#[derive(Serialize, Deserialize)]
pub(super) struct Parsed<'a> {
    /// Its top-level entries; none if it is not TOML.
    #[serde(borrow)]
    pub fields: Option<Fields<'a>>,
    pub slips: Vec<Slip>,
}

pub(super) fn parse(text: &str) -> Parsed<'_> {
    match DeTable::parse(text) {
        Ok(table) => {
            let mut file = File { text, slips: Vec::new() };
            Parsed { fields: Some(file.fields(table.into_inner(), 0)), slips: file.slips }
        }
        Err(error) => {
            let span = error.span().unwrap_or_default();
            let (cause, mend) =
                explain(error.message(), text.get(span.clone()).unwrap_or_default());
            Parsed { fields: None, slips: vec![Slip { span, cause, mend }] }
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

struct File<'a> {
    text: &'a str,
    slips: Vec<Slip>,
}

impl<'a> File<'a> {
    fn fields(&mut self, table: DeTable<'a>, depth: usize) -> Fields<'a> {
        let fields = table.into_iter().map(|(key, value)| Field {
            span: key.span(),
            key: key.into_inner(),
            node: self.node(value, depth + 1),
        });
        Fields(fields.collect())
    }

    fn node(&mut self, value: Spanned<DeValue<'a>>, depth: usize) -> Node<'a> {
        let in_braces = self.text.as_bytes().get(value.span().start) == Some(&b'{');
        let span = value.span();
        let value = self.value(value.into_inner(), depth).unwrap_or_else(|(cause, mend)| {
            self.slips.push(Slip { span: span.clone(), cause, mend: mend.into() });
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
