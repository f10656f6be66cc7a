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
/// The one key that serde_json would not read back as it was written.
const RESERVED_KEY: &str = "$serde_json::private::RawValue";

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
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SyntaxError {
    pub span: Span,
    pub cause: String,
    pub mend: String,
}

/// What a file holds.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Parsed<'a> {
    /// Its top-level entries; none if it is not TOML.
    #[serde(borrow)]
    pub fields: Option<Fields<'a>>,
    pub errors: Vec<SyntaxError>,
}

pub(super) fn parse(text: &str) -> Parsed<'_> {
    match DeTable::parse(text) {
        Ok(table) => {
            let mut converter = Converter { text, errors: Vec::new() };
            let fields = converter.fields(table.into_inner(), 0);
            Parsed { fields: Some(fields), errors: converter.errors }
        }
        Err(error) => Parsed { fields: None, errors: vec![explain(&error, text)] },
    }
}

/// The parser's error in a designer's words.
fn explain(error: &toml::de::Error, text: &str) -> SyntaxError {
    let span = error.span().unwrap_or_default();
    // The parser may take an odd character for a key, and stop only at the next.
    let marked = text.get(text.floor_char_boundary(span.start.saturating_sub(1))..span.end);
    let marked = marked.unwrap_or_default();
    let (cause, wanted) = error.message().split_once(", expected ").unzip();
    let cause = cause.unwrap_or(error.message());
    // To TOML, a range without its quotes looks like a date.
    if cause.starts_with("invalid date") {
        let cause = "a range must be in quotes".into();
        return SyntaxError { span, cause, mend: "write it as \"2-5\"".into() };
    }
    let line_start =
        text[..text.floor_char_boundary(span.start)].rfind('\n').map_or(0, |at| at + 1);
    if text[line_start..].trim_start().starts_with("```") {
        let cause = "this line is Markdown, and not TOML".into();
        return SyntaxError { span, cause, mend: "take out each line of backticks".into() };
    }
    let mend = match (usual_mend(cause, marked), wanted) {
        (Some(mend), _) => mend.into(),
        (None, Some(wanted)) => format!("expected {wanted}"),
        (None, None) => "write a number, or put it in double quotes".into(),
    };
    SyntaxError { span, cause: format!("this is not TOML: {cause}"), mend }
}

fn usual_mend(cause: &str, marked: &str) -> Option<&'static str> {
    // Word processors and web pages put in the first three, and they look right.
    if marked.contains('\u{a0}') {
        Some("type a plain space in place of this no-break one")
    } else if marked.contains(['“', '”', '‘', '’']) {
        Some("use straight quotes, not curly ones")
    } else if marked.contains(|c| matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')) {
        Some("there is an invisible character here; type the line again")
    } else if cause == "string values must be quoted" {
        Some("put it in double quotes")
    } else if cause == "duplicate key" {
        Some("keep one of the two")
    } else if cause.starts_with("cannot extend value") {
        Some("write all of it in one place")
    } else {
        None
    }
}

/// Turns the parser's values into [`Node`]s.
struct Converter<'a> {
    text: &'a str,
    errors: Vec<SyntaxError>,
}

impl<'a> Converter<'a> {
    fn fields(&mut self, table: DeTable<'a>, depth: usize) -> Fields<'a> {
        let mut fields = Vec::with_capacity(table.len());
        for (key, value) in table {
            if key.get_ref() == RESERVED_KEY {
                self.refuse(key.span(), "this key is reserved".into(), "call it something else");
            }
            let node = self.node(value, depth + 1);
            fields.push(Field { span: key.span(), key: key.into_inner(), node });
        }
        Fields(fields)
    }

    fn node(&mut self, value: Spanned<DeValue<'a>>, depth: usize) -> Node<'a> {
        let span = value.span();
        let written = self.text.get(span.clone()).unwrap_or_default();
        let value = if depth > DEEPEST {
            self.refuse(span.clone(), format!("values nest over {DEEPEST} deep"), "flatten them");
            Value::Whole(0)
        } else {
            self.value(value.into_inner(), written, depth)
        };
        Node { span, value, in_braces: written.starts_with('{') }
    }

    /// What JSON cannot hold becomes text: a date, `inf`, `nan`, or a number past 64 bits.
    fn value(&mut self, value: DeValue<'a>, written: &'a str, depth: usize) -> Value<'a> {
        match value {
            DeValue::String(text) => Value::Text(text),
            DeValue::Datetime(time) => Value::Text(time.to_string().into()),
            DeValue::Boolean(flag) => Value::Flag(flag),
            DeValue::Integer(number) => {
                match i64::from_str_radix(number.as_str(), number.radix()) {
                    Ok(whole) => Value::Whole(whole),
                    Err(_) => Value::Text(written.into()),
                }
            }
            DeValue::Float(number) => match number.as_str().parse::<f64>() {
                Ok(real) if real.is_finite() => Value::Real(real),
                _ => Value::Text(written.into()),
            },
            DeValue::Array(list) => {
                Value::List(list.into_iter().map(|value| self.node(value, depth + 1)).collect())
            }
            DeValue::Table(table) => Value::Table(self.fields(table, depth)),
        }
    }

    fn refuse(&mut self, span: Span, cause: String, mend: &str) {
        self.errors.push(SyntaxError { span, cause, mend: mend.into() });
    }
}
