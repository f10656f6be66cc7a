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
/// `3`, `2-5` or `2d4+1`.
const AMOUNT_PATTERN: &str =
    "^ *([-–+]?[0-9]+( *[-–] *[-–+]?[0-9]+)?|[0-9]* *[dD] *[0-9]+( *[-–+] *[0-9]+)?) *$";
/// `5`, `2-12` or `17+`.
const DEPTHS_PATTERN: &str = "^ *[0-9]+ *([-–] *[0-9]+|[+])? *$";

/// Stands for a table whose keys are names or words of one type.
pub(super) struct Keyed<K, V>(std::marker::PhantomData<(K, V)>);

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
        "type": ["integer", "string"], "minimum": LOW, "maximum": HIGH, "pattern": AMOUNT_PATTERN,
        WRITTEN: format!("amount, {LOW} to {HIGH}")
    });
    [P: JsonSchema] Curve<P> => |generator| {
        let point = generator.subschema_for::<P>();
        json_schema!({
            "anyOf": [point, {
                "type": "object", "propertyNames": { "pattern": "^[0-9]+$" }, "additionalProperties": point
            }],
            WRITTEN: format!("{}, by depth", written(point.as_value()))
        })
    };
    [K: JsonSchema, V: JsonSchema] Keyed<K, V> => |generator| {
        let (key, value) = (generator.subschema_for::<K>(), generator.subschema_for::<V>());
        let words = format!("for each {}: {}", written(key.as_value()), written(value.as_value()));
        json_schema!({
            "type": "object", "propertyNames": key, "additionalProperties": value, WRITTEN: words
        })
    };
    [T: Kind] Weights<T> => |generator| Keyed::<Id<T>, Weight>::json_schema(generator);
    [T: Kind] Id<T> => |_| json_schema!({ "type": "string", WRITTEN: format!("{} name", T::WORD) });
    [] Depths => |_| json_schema!({
        "type": ["integer", "string"], "minimum": 1, "maximum": u8::MAX, "pattern": DEPTHS_PATTERN,
        WRITTEN: "depths"
    });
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
            json!({ "description": "Any data for a host game, passed on unread." });
        rows[word] = if SETTINGS.contains(word) {
            row
        } else {
            fields["properties"]["like"] = text("A row of the same table to start from.");
            json!({ "type": "object", "description": fields["description"], "additionalProperties": row })
        };
        lists[word] = json!({ "type": "array", "items": { "type": "string" } });
    }
    // Any field may come from `like`, or from the row that is patched.
    for own in types.values_mut() {
        let choices = own.get_mut("oneOf").and_then(Value::as_array_mut).into_iter().flatten();
        let words = choices.filter_map(|choice| choice.get_mut("properties")?.as_object_mut());
        words.flat_map(|word| word.values_mut()).for_each(require_nothing);
        require_nothing(own);
    }
    let table = |description: &str, fields: &Value| {
        json!({
            "type": "object",
            "description": description,
            "properties": fields,
            "additionalProperties": false,
        })
    };
    let mut file = rows.clone();
    file["patch"] = table("Changes to rows that are defined elsewhere.", &rows);
    file["remove"] = table("Rows, or dotted paths of their fields, to take out.", &lists);
    file["format"] = json!({ "description": "The format of this file.", "const": PACK_FORMAT });
    let mut schema = table("A file of an Undercroft pack or mod.", &file);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["definitions"] = types.into();
    schema
}

fn require_nothing(schema: &mut Value) {
    schema.as_object_mut().map(|schema| schema.remove("required"));
}

const OPENING: &str = "\
# Table reference

`undercroft schema --format markdown` writes this page. [Tables](tables.md) explains the notation and
how rows fit together, and [Machines](machines.md) how to write one.

- A field in **bold** must be given. Any row may also have `about`, `extra` and `like`.
- An *amount* is `3`, `\"2-5\"` or `\"2d4+1\"`. *Depths* are `5`, `\"2-12\"` or `\"17+\"`, and every depth if
  left out. A *size* is `\"79x29\"`, and a *colour* `\"#ff8000\"`.
- A value that goes *by depth* may also be a curve: `{ 1 = 90, 26 = 10 }`.
- A word that takes nothing is written `\"word\"`, and any other `{ word = value }`.
";

/// Every table and field, as Markdown.
pub fn reference() -> String {
    let (tables, types) = types();
    let words = SETTINGS.iter().chain(KINDS).map(|&word| word.to_owned());
    let tables: Vec<_> = words.zip(&tables).collect();
    let values = types.keys().filter(|name| tables.iter().all(|(_, table)| table != name));
    let mut values: Vec<_> = values.map(|name| (spaced(name), name)).collect();
    values.sort();
    let (mut page, chapters) = (String::from(OPENING), [("Tables", tables), ("Values", values)]);
    for (chapter, sections) in &chapters {
        let links: Vec<_> = sections.iter().map(|(title, _)| link(title)).collect();
        let _ = write!(page, "\n**{chapter}:** {}\n", links.join(", "));
    }
    for (chapter, sections) in &chapters {
        let _ = write!(page, "\n## {chapter}\n");
        for (title, name) in sections {
            let schema = &types[*name];
            let _ = write!(page, "\n### {title}\n\n{}\n\n", described(schema));
            page += &match (schema["oneOf"].as_array(), schema["anyOf"].as_array()) {
                (Some(words), _) => word_table(words),
                (None, Some(lists)) => list_table(lists),
                (None, None) => field_table(schema),
            };
        }
    }
    page
}

fn table<const N: usize>(head: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: String = rows.map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
    format!("| {} |\n|{}\n{rows}", head.join(" | "), "---|".repeat(N))
}

fn field_table(schema: &Value) -> String {
    let rows = fields(schema).map(|(key, field)| {
        [key_of(schema, key), written(field), default_of(field), described(field)]
    });
    table(["Field", "Value", "Default", "Meaning"], rows)
}

/// For a type whose words come from several lists.
fn list_table(lists: &[Value]) -> String {
    table(["List", "Meaning"], lists.iter().map(|list| [written(list), described(list)]))
}

fn word_table(choices: &[Value]) -> String {
    let mut lines = Vec::new();
    for choice in choices {
        let (word, takes) = match fields(choice).next() {
            Some((word, takes)) => (word.as_str(), takes),
            None => (choice["const"].as_str().unwrap_or_default(), &Value::Null),
        };
        lines.push([format!("`{word}`"), written(takes), described(choice)]);
        lines.extend(fields(takes).map(|(key, field)| {
            [format!("&emsp;{}", key_of(takes, key)), written(field), described(field)]
        }));
    }
    if lines.iter().all(|[_, takes, _]| takes.is_empty()) {
        table(["Word", "Meaning"], lines.into_iter().map(|[word, _, meaning]| [word, meaning]))
    } else {
        table(["Word", "Takes", "Meaning"], lines.into_iter())
    }
}

/// `SecretDoors` as "secret doors".
fn spaced(name: &str) -> String {
    let letters = name.chars().flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain([c]));
    letters.collect::<String>().trim().to_lowercase()
}

fn link(title: &str) -> String {
    format!("[{title}](#{})", title.replace(' ', "-"))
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
    schema["description"]
        .as_str()
        .unwrap_or_default()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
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
        (_, Some(name), ..) => link(&spaced(name)),
        (_, _, Some(inner), _) => written(inner),
        (.., Some("array")) => format!("list of {}", written(&schema["items"])),
        (.., Some("boolean")) => "true or false".into(),
        (.., Some("integer")) => "number".into(),
        (.., Some("object")) if schema["additionalProperties"].is_object() => {
            format!("for each name: {}", written(&schema["additionalProperties"]))
        }
        (.., Some("object")) => "table".into(),
        _ => String::new(),
    }
}
