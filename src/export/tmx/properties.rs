//! JSON values as Tiled's custom properties, and back.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tiled::{Properties, PropertyValue};

/// Named values, in the order that they are written.
pub(super) type Fields = Map<String, Value>;

/// The fields of a struct.
pub(super) fn fields(of: impl Serialize) -> Fields {
    match serde_json::to_value(of) {
        Ok(Value::Object(fields)) => fields,
        other => unreachable!("a struct is an object, not {other:?}"),
    }
}

/// Each field as a property. Tables are flattened to dotted names, and nulls are left out.
pub(super) fn flatten(fields: &Fields) -> Vec<(String, PropertyValue)> {
    let mut all = Vec::new();
    for (name, value) in fields {
        match value {
            Value::Null => {}
            Value::Object(inner) => all.extend(
                (flatten(inner).into_iter())
                    .map(|(rest, value)| (format!("{}.{rest}", legible(name)), value)),
            ),
            plain => all.push((legible(name), property(plain))),
        }
    }
    all
}

/// What Tiled has no type for, or would round, is JSON text.
fn property(value: &Value) -> PropertyValue {
    let whole = value.as_i64().and_then(|number| i32::try_from(number).ok());
    let real = value.as_f64().filter(|_| value.is_f64());
    let real = real.filter(|&real| (real as f32).to_string() == real.to_string());
    match (value, whole, real) {
        (Value::Bool(truth), ..) => PropertyValue::BoolValue(*truth),
        (Value::String(text), ..) => PropertyValue::StringValue(legible(text)),
        (_, Some(whole), _) => PropertyValue::IntValue(whole),
        (.., Some(real)) => PropertyValue::FloatValue(real as f32),
        _ => PropertyValue::StringValue(json_text(value)),
    }
}

/// Text without the characters that XML cannot hold, or that its readers change.
pub(super) fn legible(text: &str) -> String {
    let is_unfit =
        |c: char| c < ' ' && c != '\n' && c != '\t' || c == '\u{fffe}' || c == '\u{ffff}';
    text.replace('\r', "").replace(is_unfit, "\u{fffd}")
}

/// JSON that [`legible`] leaves as it is.
pub(super) fn json_text(value: &impl Serialize) -> String {
    let text = serde_json::to_string(value).expect("every key is a string");
    text.replace('\u{fffe}', "\\ufffe").replace('\u{ffff}', "\\uffff")
}

/// The first name under which `given` is not what `fields` was written as.
pub(super) fn difference(fields: &Fields, given: &Properties) -> Option<String> {
    let written: Properties = flatten(fields).into_iter().collect();
    let names = written.keys().chain(given.keys());
    names.filter(|&name| written.get(name) != given.get(name)).min().cloned()
}

/// `plain`, with each property in place of the field of its name. The `fixed` fields have none.
pub(super) fn overlay<T: Serialize + DeserializeOwned>(
    plain: T,
    fixed: &[&str],
    given: &Properties,
) -> Result<T, String> {
    let (mut all, mut result) = (fields(&plain), plain);
    let mut names: Vec<_> = given.keys().collect();
    names.sort_unstable();
    for name in names {
        let Some(field) = all.get_mut(name).filter(|_| !fixed.contains(&name.as_str())) else {
            let known = all.keys().map(String::as_str).filter(|name| !fixed.contains(name));
            let known = Vec::from_iter(known).join(", ");
            return Err(format!("`{name}` is none of its properties ({known}); remove it"));
        };
        *field = match &given[name] {
            PropertyValue::BoolValue(truth) => (*truth).into(),
            PropertyValue::IntValue(whole) => (*whole).into(),
            PropertyValue::StringValue(text) if text.starts_with('[') => {
                serde_json::from_str(text).map_err(|why| format!("mend its `{name}`: {why}"))?
            }
            PropertyValue::StringValue(text) => text.as_str().into(),
            _ => return Err(format!("make its `{name}` a bool, an int or a string")),
        };
        // One at a time, since serde does not say which field it refuses.
        result = T::deserialize(Value::Object(all.clone()))
            .map_err(|why| format!("mend its `{name}`: {why}"))?;
    }
    Ok(result)
}
