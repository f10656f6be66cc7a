//! JSON values as Tiled's custom properties, and back.

use super::xml::Element;
use crate::content::{InputError, printable_json};
use crate::export::error::refuse;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// Named values of any kind, in the order that they are written.
pub(super) type Fields = Map<String, Value>;
/// Properties as a map has them: each a bool, a number or a string.
pub(super) type Properties = BTreeMap<String, Value>;

/// The fields of a struct.
pub(super) fn fields(of: impl Serialize) -> Fields {
    match serde_json::to_value(of) {
        Ok(Value::Object(fields)) => fields,
        other => unreachable!("a struct is an object, not {other:?}"),
    }
}

/// Each field as a property. Tables are flattened to dotted names, and nulls are left out.
pub(super) fn flatten(fields: &Fields) -> Vec<(String, Value)> {
    let mut properties = Vec::new();
    for (name, value) in fields {
        let name = fit_for_xml(name);
        match value {
            Value::Null => {}
            Value::Object(inner) => {
                for (rest, value) in flatten(inner) {
                    properties.push((format!("{name}.{rest}"), value));
                }
            }
            Value::String(text) => properties.push((name, fit_for_xml(text).into())),
            _ if has_type_in_tiled(value) => properties.push((name, value.clone())),
            _ => properties.push((name, json_text(value).into())),
        }
    }
    properties
}

/// Readers of maps keep numbers in 32 bits. What they would round goes as JSON text, as lists do.
fn has_type_in_tiled(value: &Value) -> bool {
    if let Some(whole) = value.as_i64() {
        i32::try_from(whole).is_ok()
    } else if let Some(real) = value.as_f64() {
        (real as f32).to_string() == real.to_string()
    } else {
        value.is_boolean()
    }
}

/// Text without the characters that XML cannot hold, or that its readers change.
pub(super) fn fit_for_xml(text: &str) -> String {
    let is_unfit =
        |c: char| c < ' ' && c != '\n' && c != '\t' || c == '\u{fffe}' || c == '\u{ffff}';
    text.replace('\r', "").replace(is_unfit, "\u{fffd}")
}

/// JSON that [`fit_for_xml`] leaves as it is.
pub(super) fn json_text(value: &impl Serialize) -> String {
    printable_json(serde_json::to_string(value).expect("every key is a string"))
}

/// The properties of a map, a tile or an object. One that does not parse as its type stays text.
pub(super) fn read_properties(owner: &Element) -> Properties {
    let mut properties = Properties::new();
    for property in owner.children("properties").flat_map(|list| list.children("property")) {
        // Tiled saves text of several lines inside the element.
        let text = property.attribute("value").unwrap_or(&property.text);
        let typed = match property.attribute("type") {
            Some("bool") => text.parse::<bool>().ok().map(Value::from),
            Some("int") => text.parse::<i64>().ok().map(Value::from),
            Some("float") => text.parse::<f64>().ok().map(Value::from),
            _ => None,
        };
        properties.insert(property.name().into(), typed.unwrap_or_else(|| text.into()));
    }
    properties
}

/// The first property that `fields` was written as, and that `given` lacks or has changed.
pub(super) fn first_changed(fields: &Fields, given: &Properties) -> Option<String> {
    let written: Properties = flatten(fields).into_iter().collect();
    let is_kept = |name, written| given.get(name).is_some_and(|given| is_same(written, given));
    written.iter().find(|(name, value)| !is_kept(*name, *value)).map(|(name, _)| name.clone())
}

/// As [`first_changed`], or else the first property that was added.
pub(super) fn first_changed_or_added(fields: &Fields, given: &Properties) -> Option<String> {
    first_changed(fields, given).or_else(|| {
        let written: Properties = flatten(fields).into_iter().collect();
        given.keys().find(|name| !written.contains_key(*name)).cloned()
    })
}

/// A fraction may have lost its last digits, in an editor or in version 0.1. It then went as text
/// and not as a float, or the other way round.
fn is_same(written: &Value, given: &Value) -> bool {
    let parsed = |value: &Value| {
        let json = value.as_str().and_then(|text| serde_json::from_str(text).ok());
        json.unwrap_or_else(|| value.clone())
    };
    written == given || is_near(&parsed(written), &parsed(given))
}

fn is_near(a: &Value, b: &Value) -> bool {
    const TOLERANCE: f64 = 1e-6;
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_near(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_near(a, b)))
        }
        _ => match (a.as_f64(), b.as_f64()) {
            (Some(x), Some(y)) if a.is_f64() => (x - y).abs() <= x.abs() * TOLERANCE,
            _ => a == b,
        },
    }
}

/// `value`, with each property in place of the field of its name. The `fixed` fields have none.
pub(super) fn overlay<T: Serialize + DeserializeOwned + JsonSchema>(
    mut value: T,
    fixed: &[&str],
    given: &Properties,
) -> Result<T, InputError> {
    let mut all = fields(&value);
    let is_open = |name: &str| !fixed.contains(&name);
    for (name, property) in given {
        // A field that has its default may have been left out.
        if !is_open(name) || !(all.contains_key(name) || field_names::<T>().contains(name)) {
            let known: Vec<_> = field_names::<T>().into_iter().filter(|it| is_open(it)).collect();
            let cause = format!("`{name}` is none of its properties ({})", known.join(", "));
            return refuse(cause, "remove it");
        }
        let wrong = |why: serde_json::Error| {
            InputError::new(format!("its `{name}` is wrong ({why})"), "mend that property")
        };
        let field = match property.as_str() {
            Some(text) if text.starts_with('[') => serde_json::from_str(text).map_err(wrong)?,
            _ => property.clone(),
        };
        all.insert(name.clone(), field);
        // One at a time, since serde does not say which field it refuses.
        value = T::deserialize(&all).map_err(wrong)?;
    }
    Ok(value)
}

fn field_names<T: JsonSchema>() -> Vec<String> {
    let schema = schemars::schema_for!(T);
    let fields = schema.get("properties").and_then(Value::as_object);
    fields.into_iter().flat_map(Map::keys).cloned().collect()
}
