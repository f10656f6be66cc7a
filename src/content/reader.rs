//! Serde's way into a [`Node`]. Each error has a place, a cause and a mend.

use super::InputError;
use super::hints::{Hint, nearest, one_of};
use super::syntax::{Field, Node, Span, Value};
use serde::de::value::{MapAccessDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{
    self, DeserializeSeed, Deserializer, Expected, IntoDeserializer, Unexpected, Visitor,
};
use std::cell::Cell;
use std::fmt;

/// Why a value cannot be read.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{error}")]
pub(super) struct FieldError {
    pub error: InputError,
    pub span: Option<Span>,
    pub hint: Option<Box<Hint>>,
    /// Whether something is absent, and not wrong.
    pub is_lack: bool,
    /// Whether it is of an unknown word that is near to none of those expected.
    is_far_off: bool,
}

thread_local! {
    /// An error on its way through `de::Error::custom`, which would keep only its text.
    static IN_TRANSIT: Cell<Option<FieldError>> = const { Cell::new(None) };
}

impl FieldError {
    pub fn new(cause: impl AsRef<str>, mend: impl AsRef<str>) -> FieldError {
        InputError::new(cause, mend).into()
    }

    pub fn lack(cause: impl AsRef<str>, mend: impl AsRef<str>) -> FieldError {
        FieldError { is_lack: true, ..FieldError::new(cause, mend) }
    }

    pub fn with_hint(self, hint: Option<Hint>) -> FieldError {
        FieldError { hint: hint.map(Box::new), ..self }
    }

    /// As the error of any deserializer. That of a [`Node`] gets it whole, and others its text.
    pub fn into_serde<E: de::Error>(self) -> E {
        IN_TRANSIT.set(Some(self.clone()));
        let error = E::custom(self);
        IN_TRANSIT.set(None);
        error
    }

    fn unknown(noun: &str, given: &str, known: &[&str]) -> FieldError {
        let cause = format!("there is no {noun} `{given}` here");
        match nearest(given, known.iter().copied()) {
            Some(mend) => FieldError::new(cause, mend),
            None => FieldError { is_far_off: true, ..FieldError::new(cause, one_of(known)) },
        }
    }

    /// The innermost place is the one that is kept.
    fn at(self, span: &Span) -> FieldError {
        FieldError { span: self.span.or(Some(span.clone())), ..self }
    }
}

impl From<InputError> for FieldError {
    fn from(error: InputError) -> FieldError {
        FieldError { error, span: None, hint: None, is_lack: false, is_far_off: false }
    }
}

impl de::Error for FieldError {
    fn custom<T: fmt::Display>(message: T) -> FieldError {
        IN_TRANSIT
            .take()
            .unwrap_or_else(|| FieldError::new(message.to_string(), "see the reference"))
    }

    fn invalid_type(given: Unexpected, wanted: &dyn Expected) -> FieldError {
        let given = match given {
            Unexpected::UnitVariant => {
                return FieldError::new("this word needs a value", "write `{ word = value }`");
            }
            Unexpected::Str(_) => "text",
            Unexpected::Bool(_) => "`true` or `false`",
            Unexpected::Float(_) => "a fraction",
            Unexpected::Seq => "a list",
            Unexpected::Map => "a table",
            _ => "a number",
        };
        let wanted = wanted.to_string();
        let wanted = match &*wanted {
            "a sequence" => "a list in brackets, even of one",
            "a boolean" => "`true` or `false`, without quotes",
            "a map" => "a table in braces",
            "unit" => "the word alone, in quotes",
            other => other,
        };
        FieldError::new(format!("{given} does not belong here"), format!("write {wanted}"))
    }

    fn invalid_length(given: usize, wanted: &dyn Expected) -> FieldError {
        let wanted: String = wanted.to_string().matches(char::is_numeric).collect();
        FieldError::lack(format!("this list is {given} long"), format!("give it exactly {wanted}"))
    }

    fn unknown_variant(given: &str, known: &'static [&'static str]) -> FieldError {
        FieldError::unknown("word", given, known)
    }

    fn unknown_field(given: &str, known: &'static [&'static str]) -> FieldError {
        FieldError::unknown("field", given, known)
    }

    fn missing_field(field: &'static str) -> FieldError {
        FieldError::lack(format!("`{field}` is missing"), format!("add `{field} = …`"))
    }
}

/// Reads a string, or a whole number as its digits, so that an error points at that value.
/// `written` says how it should be written.
pub(super) fn from_text<'de, D: Deserializer<'de>, T, Why: Into<FieldError>>(
    deserializer: D,
    written: &'static str,
    parse: impl FnOnce(&str) -> Result<T, Why>,
) -> Result<T, D::Error> {
    deserializer.deserialize_any(TextVisitor { written, parse })
}

struct TextVisitor<F> {
    written: &'static str,
    parse: F,
}

impl<T, Why: Into<FieldError>, F: FnOnce(&str) -> Result<T, Why>> Visitor<'_> for TextVisitor<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.written)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        (self.parse)(text).map_err(|why| why.into().into_serde())
    }
}

/// A table's entries, without those whose keys are `skipped`.
pub(super) struct Entries<'n> {
    fields: std::slice::Iter<'n, Field<'n>>,
    skipped: &'static [&'static str],
    value: Option<&'n Node<'n>>,
}

impl<'n> Entries<'n> {
    pub fn new(fields: &'n [Field<'n>], skipped: &'static [&'static str]) -> Entries<'n> {
        Entries { fields: fields.iter(), skipped, value: None }
    }

    /// An unknown key may be a misspelling of a skipped one, which the row's type does not list.
    fn explain_key(&self, mut error: FieldError, field: &Field) -> FieldError {
        if error.is_far_off
            && let Some(mend) = nearest(&field.key, self.skipped.iter().copied())
        {
            error = FieldError::new(error.error.cause(), mend);
        }
        error.at(&field.span)
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = FieldError;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, FieldError> {
        let Some(field) = self.fields.find(|field| !self.skipped.contains(&&*field.key)) else {
            return Ok(None);
        };
        self.value = Some(&field.node);
        let key = seed.deserialize(StrDeserializer::<FieldError>::new(&field.key));
        key.map(Some).map_err(|error| self.explain_key(error, field))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(
        &mut self,
        seed: V,
    ) -> Result<V::Value, FieldError> {
        seed.deserialize(self.value.take().expect("serde asks for a key first"))
    }
}

impl<'de> Deserializer<'de> for &Node<'_> {
    type Error = FieldError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        let read: Result<_, FieldError> = match &self.value {
            Value::Text(text) => visitor.visit_str(text),
            Value::Whole(number) => visitor.visit_i64(*number),
            Value::Real(number) => visitor.visit_f64(*number),
            Value::Flag(flag) => visitor.visit_bool(*flag),
            Value::List(nodes) => SeqDeserializer::new(nodes.iter()).deserialize_any(visitor),
            Value::Table(fields) => visitor.visit_map(Entries::new(&fields.0, &[])),
        };
        read.map_err(|error| error.at(&self.span))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        visitor.visit_some(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, FieldError> {
        if self.table().is_some() {
            return self.deserialize_any(visitor);
        }
        let fields: Vec<_> = fields.iter().take(3).map(|field| format!("{field} = …")).collect();
        let mend = format!("write `{{ {} }}`", fields.join(", "));
        Err(FieldError::new("a table belongs here", mend).at(&self.span))
    }

    /// A struct in an enum is read as a map, so both are here.
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        match self.table() {
            Some(_) => self.deserialize_any(visitor),
            None => {
                Err(FieldError::new("a table belongs here", "write `{ name = value }`")
                    .at(&self.span))
            }
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        words: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, FieldError> {
        let read = match &self.value {
            Value::Text(word) => visitor.visit_enum(StrDeserializer::new(word)),
            Value::Table(fields) => match &fields.0[..] {
                [_] => visitor.visit_enum(MapAccessDeserializer::new(Entries::new(&fields.0, &[]))),
                [] => Err(FieldError::lack("these braces are empty", one_of(words))),
                _ => Err(FieldError::lack(
                    "these braces hold more than one word",
                    "keep one, or in a list give each its own: `[{ a = … }, { b = … }]`",
                )),
            },
            _ => Err(FieldError::new("a word belongs here", one_of(words))),
        };
        read.map_err(|error| error.at(&self.span))
    }

    serde::forward_to_deserialize_any! {
        bool u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 f32 f64 char str string seq bytes byte_buf unit
        ignored_any unit_struct newtype_struct tuple_struct tuple identifier
    }
}

impl IntoDeserializer<'_, FieldError> for &Node<'_> {
    type Deserializer = Self;
    fn into_deserializer(self) -> Self {
        self
    }
}
