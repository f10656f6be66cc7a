//! Serde's way into a [`Node`]. Each refusal has a place, a cause and a mend.

use super::number::NO_POINTS;
use super::problem::{HINT, nearest, one_of};
use super::syntax::{Field, Node, Span, Value};
use serde::de::value::{MapAccessDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, Expected, IntoDeserializer, Unexpected, Visitor};

/// Why a value cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(super) struct Mistake {
    pub cause: String,
    pub mend: String,
    pub span: Option<Span>,
    /// Whether something is absent, and not wrong.
    pub is_lack: bool,
}

impl Mistake {
    fn new(cause: impl Into<String>, mend: impl Into<String>) -> Mistake {
        Mistake { cause: cause.into(), mend: mend.into(), span: None, is_lack: false }
    }

    fn lack(cause: impl Into<String>, mend: impl Into<String>) -> Mistake {
        Mistake { is_lack: true, ..Mistake::new(cause, mend) }
    }

    fn unknown(noun: &str, given: &str, known: &[&str]) -> Mistake {
        let mend = nearest(given, known.iter().copied()).unwrap_or_else(|| one_of(known));
        Mistake::new(format!("there is no {noun} `{given}` here"), mend)
    }

    /// The innermost place is the one that is kept.
    fn at(self, span: &Span) -> Mistake {
        Mistake { span: self.span.or(Some(span.clone())), ..self }
    }
}

impl de::Error for Mistake {
    fn custom<T: std::fmt::Display>(message: T) -> Mistake {
        let message = message.to_string();
        let (cause, mend) = message.split_once(HINT).unwrap_or((&message, "see the reference"));
        Mistake { is_lack: cause == NO_POINTS, ..Mistake::new(cause, mend) }
    }

    fn invalid_type(given: Unexpected, wanted: &dyn Expected) -> Mistake {
        let given = match given {
            Unexpected::UnitVariant => {
                return Mistake::new("this word needs a value", "write `{ word = value }`");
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
        Mistake::new(format!("{given} does not belong here"), format!("write {wanted}"))
    }

    fn invalid_length(given: usize, wanted: &dyn Expected) -> Mistake {
        let wanted: String = wanted.to_string().matches(char::is_numeric).collect();
        Mistake::lack(format!("this list is {given} long"), format!("give it exactly {wanted}"))
    }

    fn unknown_variant(given: &str, known: &'static [&'static str]) -> Mistake {
        Mistake::unknown("word", given, known)
    }

    fn unknown_field(given: &str, known: &'static [&'static str]) -> Mistake {
        Mistake::unknown("field", given, known)
    }

    fn missing_field(field: &'static str) -> Mistake {
        Mistake::lack(format!("`{field}` is missing"), format!("add `{field} = …`"))
    }
}

/// A table's entries, without those whose keys are `apart`.
pub(super) struct Entries<'n> {
    fields: std::slice::Iter<'n, Field<'n>>,
    apart: &'static [&'static str],
    value: Option<&'n Node<'n>>,
}

impl<'n> Entries<'n> {
    pub fn new(fields: &'n [Field<'n>], apart: &'static [&'static str]) -> Entries<'n> {
        Entries { fields: fields.iter(), apart, value: None }
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Mistake;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Mistake> {
        let Some(field) = self.fields.find(|field| !self.apart.contains(&&*field.key)) else {
            return Ok(None);
        };
        self.value = Some(&field.node);
        seed.deserialize(StrDeserializer::<Mistake>::new(&field.key)).map(Some).map_err(
            |mut mistake| {
                if let Some(near) = nearest(&field.key, self.apart.iter().copied())
                    && mistake.mend.starts_with("expected")
                {
                    mistake.mend = near;
                }
                mistake.at(&field.span)
            },
        )
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Mistake> {
        seed.deserialize(self.value.take().expect("serde asks for a key first"))
    }
}

impl<'de> de::Deserializer<'de> for &Node<'_> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        let read: Result<_, Mistake> = match &self.value {
            Value::Text(text) => visitor.visit_str(text),
            Value::Whole(number) => visitor.visit_i64(*number),
            Value::Real(number) => visitor.visit_f64(*number),
            Value::Flag(flag) => visitor.visit_bool(*flag),
            Value::List(nodes) => SeqDeserializer::new(nodes.iter()).deserialize_any(visitor),
            Value::Table(fields) => visitor.visit_map(Entries::new(&fields.0, &[])),
        };
        read.map_err(|mistake| mistake.at(&self.span))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_some(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        if self.table().is_some() {
            return self.deserialize_any(visitor);
        }
        let fields: Vec<_> = fields.iter().take(3).map(|field| format!("{field} = …")).collect();
        let mend = format!("write `{{ {} }}`", fields.join(", "));
        Err(Mistake::new("a table belongs here", mend).at(&self.span))
    }

    /// A struct in an enum is read as a map, so both are here.
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match self.table() {
            Some(_) => self.deserialize_any(visitor),
            None => {
                Err(Mistake::new("a table belongs here", "write `{ name = value }`").at(&self.span))
            }
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        words: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        let read = match &self.value {
            Value::Text(word) => visitor.visit_enum(StrDeserializer::new(word)),
            Value::Table(fields) => match &fields.0[..] {
                [_] => visitor.visit_enum(MapAccessDeserializer::new(Entries::new(&fields.0, &[]))),
                [] => Err(Mistake::lack("these braces are empty", one_of(words))),
                _ => Err(Mistake::lack(
                    "these braces hold more than one word",
                    "keep one, or in a list give each its own: `[{ a = … }, { b = … }]`",
                )),
            },
            _ => Err(Mistake::new("a word belongs here", one_of(words))),
        };
        read.map_err(|mistake| mistake.at(&self.span))
    }

    serde::forward_to_deserialize_any! {
        bool u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 f32 f64 char str string seq bytes byte_buf unit
        ignored_any unit_struct newtype_struct tuple_struct tuple identifier
    }
}

impl IntoDeserializer<'_, Mistake> for &Node<'_> {
    type Deserializer = Self;
    fn into_deserializer(self) -> Self {
        self
    }
}
