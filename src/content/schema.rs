//! The tables described for editors and for people: a JSON Schema, and a reference made from it.
//! Both take their words from the comments on the row types.

use super::number::Dice;
use super::*;
use crate::grid::Size;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};
use std::borrow::Cow;
use std::fmt::Write;

/// The keyword under which a schema says, in words, how its value is written.
const WRITTEN: &str = "x-written";

macro_rules! inline_schemas {
    ($([$($generics:tt)*] $Type:ty => |$generator:pat_param| $schema:expr;)*) => {$(
        impl<$($generics)*> JsonSchema for $Type {
            fn inline_schema() -> bool {
                true
            }
            fn schema_name() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }
            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    )*};
}

inline_schemas! {
    [const LOW: i32, const HIGH: i32] Bounded<LOW, HIGH> => |_| json_schema!({
        "type": "integer", "minimum": LOW, "maximum": HIGH, WRITTEN: format!("{LOW} to {HIGH}")
    });
    [const LOW: i32, const HIGH: i32] Dice<LOW, HIGH> => |_| json_schema!({
        "type": ["integer", "string"], WRITTEN: format!("amount, {LOW} to {HIGH}")
    });
    [P: JsonSchema] Curve<P> => |generator| {
        let point = generator.subschema_for::<P>();
        json_schema!({
            "anyOf": [point, { "type": "object", "additionalProperties": point }],
            WRITTEN: format!("{}, by depth", written(point.as_value()))
        })
    };
    [T: Kind] Weights<T> => |generator| json_schema!({
        "type": "object", "additionalProperties": generator.subschema_for::<Weight>(),
        WRITTEN: format!("weights, by {}", T::WORD)
    });
    [T: Kind] Id<T> => |_| json_schema!({ "type": "string", WRITTEN: format!("{} name", T::WORD) });
    [] Depths => |_| json_schema!({ "type": ["integer", "string"], WRITTEN: "depths" });
    [] Size => |_| json_schema!({ "type": "string", "examples": ["79x29"], WRITTEN: "size" });
    [] Color => |_| json_schema!({ "type": "string", "pattern": "^#[0-9a-fA-F]{6}$", WRITTEN: "colour" });
    [] Glyph => |_| json_schema!({ "type": "string", "minLength": 1, "maxLength": 1, WRITTEN: "glyph" });
    [] Text => |_| json_schema!({ "type": "string", WRITTEN: "text" });
    [] Place => |_| json_schema!({ "type": "string", WRITTEN: "part name" });
    [] RuleName => |_| json_schema!({ "type": "string", WRITTEN: "rule name" });
}

/// The name of each table's type, in the order of [`SETTINGS`] and [`KINDS`], and every type's schema.
fn types() -> (Vec<String>, serde_json::Map<String, Value>) {
    let mut generator = SchemaSettings::draft07().into_generator();
    let tables = Tables::schemas(&mut generator);
    let tables = tables.iter().filter_map(|table| named(table.as_value())).map(String::from);
    (tables.collect(), generator.take_definitions(true))
}

/// A JSON Schema for any file of a pack or a mod.
pub fn schema() -> Value {
    let (tables, mut types) = types();
    let (mut rows, mut lists) = (json!({}), json!({}));
    for (word, name) in SETTINGS.iter().chain(KINDS).zip(tables) {
        let (row, fields) = (json!({ "$ref": format!("#/definitions/{name}") }), &mut types[&name]);
        let text = |description: &str| json!({ "type": "string", "description": description });
        fields["properties"]["about"] = text("A note for designers.");
        fields["properties"]["extra"] =
            json!({ "type": "object", "description": "Data for a host game, passed on unread." });
        rows[word] = if SETTINGS.contains(word) {
            row
        } else {
            fields["properties"]["like"] = text("A row of the same table to start from.");
            json!({ "type": "object", "description": fields["description"], "additionalProperties": row })
        };
        lists[word] = json!({ "type": "array", "items": { "type": "string" } });
    }
    // Any field may come from `like`, or from the row that is patched.
    types.values_mut().filter_map(Value::as_object_mut).for_each(|it| drop(it.remove("required")));
    let table = |description: &str, fields: &Value| json!({ "type": "object", "description": description, "properties": fields, "additionalProperties": false });
    let mut file = rows.clone();
    file["patch"] = table("Changes to rows that are defined elsewhere.", &rows);
    file["remove"] = table("Rows, or dotted paths of their fields, to take out.", &lists);
    file["format"] = json!({ "description": "The format of this file.", "const": PACK_FORMAT });
    let mut schema = table("A file of an Undercroft pack or mod.", &file);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["definitions"] = types.into();
    schema
}

/// Every table and field, as Markdown.
pub fn reference() -> String {
    let (tables, types) = types();
    let mut page = String::from(
        "# Table reference\n\n`undercroft schema --format markdown` writes this page. \
         [Tables](tables.md) explains amounts, depths and values that go by depth. Any row may also \
         have `about`, `extra` and `like`. A field in bold must be given.\n",
    );
    let others = types.keys().filter(|name| !tables.contains(name));
    for name in tables.iter().chain(others) {
        let schema = &types[name];
        let _ = write!(page, "\n## {name}\n\n{}\n\n", described(schema));
        if let Some(choices) = schema["oneOf"].as_array() {
            page += "| Word | Takes | Meaning |\n|---|---|---|\n";
            choices.iter().for_each(|choice| write_choice(&mut page, choice));
        } else {
            page += "| Field | Value | Default | Meaning |\n|---|---|---|---|\n";
            for (key, field) in fields(schema) {
                let (key, default) = (key_of(schema, key), default_of(field));
                let _ = writeln!(
                    page,
                    "| {key} | {} | {default} | {} |",
                    written(field),
                    described(field)
                );
            }
        }
    }
    page
}

fn write_choice(page: &mut String, choice: &Value) {
    let (word, takes) = match fields(choice).next() {
        Some((word, takes)) => (word.as_str(), takes),
        None => (choice["const"].as_str().unwrap_or_default(), &Value::Null),
    };
    let _ = writeln!(page, "| `{word}` | {} | {} |", written(takes), described(choice));
    for (key, field) in fields(takes) {
        let _ = writeln!(
            page,
            "| … {} | {} | {} |",
            key_of(takes, key),
            written(field),
            described(field)
        );
    }
}

fn fields(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

fn key_of(table: &Value, key: &str) -> String {
    let is_needed = table["required"].as_array().is_some_and(|keys| keys.contains(&key.into()));
    if is_needed { format!("**`{key}`**") } else { format!("`{key}`") }
}

fn default_of(field: &Value) -> String {
    let default = field["default"].to_string();
    if ["null", "\"\"", "[]", "{}"].contains(&&*default) {
        String::new()
    } else {
        format!("`{default}`")
    }
}

fn described(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}

fn named(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.rsplit('/').next()
}

/// How a value is written, in a few words.
fn written(schema: &Value) -> String {
    let inner = schema["anyOf"].get(0).or(schema["allOf"].get(0));
    let kind = schema["type"].get(0).unwrap_or(&schema["type"]).as_str();
    match (schema[WRITTEN].as_str(), named(schema), inner, kind) {
        (Some(words), ..) => words.to_owned(),
        (_, Some(name), ..) => format!("[{name}](#{})", name.to_lowercase()),
        (_, _, Some(inner), _) => written(inner),
        (.., Some("array")) => format!("list of {}", written(&schema["items"])),
        (.., Some("boolean")) => "true or false".into(),
        (.., Some("integer")) => "number".into(),
        (.., Some("object")) if schema["additionalProperties"].is_object() => {
            format!("table of {}", written(&schema["additionalProperties"]))
        }
        (.., Some("object")) => "table".into(),
        _ => String::new(),
    }
}
