//! Rows as a game wants them at one depth: with every field, and with no curve or dice left to read.
//!
//! It follows the schema, so a new field or effect needs nothing here.

use super::schema::{Types, WRITTEN, type_name};
use super::{Amount, AnyId, Color, Content, Curve, ItemKind, Number};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::sync::LazyLock;

/// Wider than the limits of any field.
const WIDEST: i32 = 1_000_000_000;

static TYPES: LazyLock<Types> = LazyLock::new(Types::all);

impl Content {
    /// A row as it is at a depth. It has every field: one that was left out has its default, or null.
    /// A curve is its value there, and an amount is `{"least": 2, "most": 5}`.
    pub fn resolved(&self, row: impl Into<AnyId>, depth: u8) -> Value {
        let row = row.into();
        let info = self.info(row);
        let table = TYPES.tables.iter().find(|(word, _)| *word == row.word());
        let (_, type_name) = table.expect("every table has a schema");
        let mut resolved = resolve(info.definition(), &TYPES.schemas[type_name], depth);
        if resolved.get("name").is_some_and(|name| name.is_null() || name == "") {
            resolved["name"] = info.key().replace('_', " ").into();
        }
        if let Some(item) = row.typed::<ItemKind>() {
            let category = self[self[item].category].definition();
            resolved["glyph"] = category["glyph"].clone();
            if resolved["color"].is_null() {
                resolved["color"] = category["color"].clone();
            }
        }
        resolved["extra"] = info.definition()["extra"].clone();
        resolved
    }
}

fn resolve(value: &Value, schema: &Value, depth: u8) -> Value {
    let schema = form_of(value, schema);
    if let Some(number) = resolve_number(value, schema, depth) {
        return number;
    }
    match value {
        Value::Array(list) => {
            list.iter().map(|one| resolve(one, &schema["items"], depth)).collect()
        }
        Value::Object(given) => resolve_table(given, schema, depth).into(),
        _ => value.clone(),
    }
}

fn resolve_table(given: &Map<String, Value>, schema: &Value, depth: u8) -> Map<String, Value> {
    let Some(fields) = schema["properties"].as_object() else {
        let each = &schema["additionalProperties"];
        return given.iter().map(|(key, one)| (key.clone(), resolve(one, each, depth))).collect();
    };
    let mut resolved = Map::new();
    for (key, field) in fields {
        let value = given.get(key).cloned().unwrap_or_else(|| default_of(field));
        resolved.insert(key.clone(), resolve(&value, field, depth));
    }
    resolved
}

fn default_of(field: &Value) -> Value {
    match field["type"].as_str() {
        _ if field.get("default").is_some() => field["default"].clone(),
        Some("array") => json!([]),
        Some("object") => json!({}),
        _ => Value::Null,
    }
}

/// The part of a schema that describes a value, past its references and its choices.
fn form_of<'a>(value: &Value, schema: &'a Value) -> &'a Value {
    if schema.get(WRITTEN).is_some() {
        return schema;
    }
    if let Some(name) = type_name(schema) {
        return form_of(value, &TYPES.schemas[name]);
    }
    let lists = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array());
    let mut forms = lists.flatten().map(|choice| form_of(value, choice));
    forms.find(|form| suits(value, form)).unwrap_or(schema)
}

/// Whether a value can be of one form. A word that takes something is a table of that one key.
fn suits(value: &Value, form: &Value) -> bool {
    let mut required = form["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let is_a_table = form.get("properties").is_some() || form.get("additionalProperties").is_some();
    form.get(WRITTEN).is_some()
        || (value.is_array() && form.get("items").is_some())
        || (value.is_object() && is_a_table && required.all(|key| value.get(key).is_some()))
}

/// None unless the value is an amount or a curve.
fn resolve_number(value: &Value, schema: &Value, depth: u8) -> Option<Value> {
    let written = schema[WRITTEN].as_str()?;
    if written.starts_with("amount") {
        let amount = Amount::<{ -WIDEST }, WIDEST>::deserialize(value).ok()?;
        return Some(json!({ "least": amount.least_at(depth), "most": amount.most_at(depth) }));
    }
    if let Some(points) = written.strip_suffix(", by depth")
        && schema.get("anyOf").is_some()
    {
        if points == "colour" {
            let [red, green, blue] = Curve::<Color>::deserialize(value).ok()?.at(depth).0;
            return Some(format!("#{red:02x}{green:02x}{blue:02x}").into());
        }
        return Some(Number::<{ -WIDEST }, WIDEST>::deserialize(value).ok()?.at(depth).into());
    }
    None
}
