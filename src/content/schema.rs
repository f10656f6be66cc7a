//! The tables described for editors, as a JSON Schema. Its words are the comments on the row types.

use super::reference::written;
use super::*;
use crate::grid::{Pos, Size};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};
use std::borrow::Cow;

/// The keyword under which a schema says, in words, how its value is written.
pub(super) const WRITTEN: &str = "x-written";
/// `3`, `2-5` or `2d4+1`.
const AMOUNT_PATTERN: &str =
    "^ *([-–+]?[0-9]+( *[-–] *[-–+]?[0-9]+)?|[0-9]* *[dD] *[0-9]+( *[-–+] *[0-9]+)?) *$";
/// `5`, `2-12` or `17+`.
const DEPTHS_PATTERN: &str = "^ *[0-9]+ *([-–] *[0-9]+|[+])? *$";

/// A JSON Schema for any file of a pack or a mod.
pub fn schema() -> Value {
    let Types { tables, mut schemas } = Types::all();
    let mut rows = json!({});
    let mut lists = json!({});
    for (word, name) in tables {
        rows[word] = table_schema(word, &name, &mut schemas[&name]);
        lists[word] = json!({ "type": "array", "items": { "type": "string" } });
    }
    for schema in schemas.values_mut() {
        require_no_field(schema);
    }
    let mut file = rows.clone();
    file["patch"] = closed_table("Changes to rows that are defined elsewhere.", rows);
    file["remove"] = closed_table("Rows, or dotted paths of their fields, to take out.", lists);
    file["format"] = json!({ "description": "The format of this file.", "const": PACK_FORMAT });
    let mut schema = closed_table("A file of an Undercroft pack or mod.", file);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["definitions"] = schemas.into();
    schema
}

/// The schema of one table. That of its type, `row`, gains the fields that any row may have.
fn table_schema(word: &str, type_name: &str, row: &mut Value) -> Value {
    let text = |description: &str| json!({ "type": "string", "description": description });
    row["properties"]["about"] = text("A note for designers.");
    row["properties"]["extra"] =
        json!({ "description": "Any data for a host game, passed on unread." });
    let one_row = json!({ "$ref": format!("#/definitions/{type_name}") });
    if SETTINGS.contains(&word) {
        return one_row;
    }
    row["properties"]["like"] = text("A row of the same table to start from.");
    json!({ "type": "object", "description": row["description"], "additionalProperties": one_row })
}

fn closed_table(description: &str, fields: Value) -> Value {
    json!({
        "type": "object",
        "description": description,
        "properties": fields,
        "additionalProperties": false,
    })
}

/// Any field may come from `like`, or from the row that is patched.
fn require_no_field(schema: &mut Value) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.remove("required");
    // A choice of words still needs its word, but none of the fields that the word takes.
    for choice in schema.get_mut("oneOf").and_then(Value::as_array_mut).into_iter().flatten() {
        let words = choice.get_mut("properties").and_then(Value::as_object_mut);
        for (_, taken) in words.into_iter().flatten() {
            require_no_field(taken);
        }
    }
}

/// The types of the rows, and of all values in them.
pub(super) struct Types {
    /// The word of each table, and the name of its type.
    pub tables: Vec<(&'static str, String)>,
    /// By the name of the type.
    pub schemas: serde_json::Map<String, Value>,
}

impl Types {
    pub fn all() -> Types {
        let mut generator = SchemaSettings::draft07().into_generator();
        let links = Tables::schemas(&mut generator);
        let names = links.iter().filter_map(|link| type_name(link.as_value())).map(String::from);
        let tables = SETTINGS.iter().chain(KINDS).copied().zip(names).collect();
        Types { tables, schemas: generator.take_definitions(true) }
    }
}

/// The type that a schema refers to, if that is all that it does.
pub(super) fn type_name(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.rsplit('/').next()
}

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
        let key = generator.subschema_for::<K>();
        let value = generator.subschema_for::<V>();
        let words = format!("for each {}: {}", written(key.as_value()), written(value.as_value()));
        json_schema!({
            "type": "object", "propertyNames": key, "additionalProperties": value, WRITTEN: words
        })
    };
    [T: Kind] Weights<T> => |generator| Keyed::<Id<T>, Weight>::json_schema(generator);
    [T: Kind] Id<T> => |_| json_schema!({ "type": "string", WRITTEN: format!("{} name", T::WORD) });
    [] Depths => |_| json_schema!({
        "type": ["integer", "string", "array"], "minimum": 1, "maximum": u8::MAX, "pattern": DEPTHS_PATTERN,
        "items": { "type": ["integer", "string"], "minimum": 1, "maximum": u8::MAX, "pattern": DEPTHS_PATTERN },
        WRITTEN: "depths"
    });
    [] Themes => |_| json_schema!({
        "type": ["string", "array"], "items": { "type": "string" }, WRITTEN: "words, or a list of them"
    });
    [] Steps => |_| json_schema!({
        "type": ["integer", "string"], "minimum": 0, "pattern": DEPTHS_PATTERN, WRITTEN: "steps"
    });
    [] TokenNames => |_| json_schema!({
        "type": ["string", "array"], "items": { "type": "string" },
        WRITTEN: "token name, or a list of them"
    });
    [] Pos => |_| json_schema!({
        "type": "array", "items": { "type": "integer" }, "minItems": 2, "maxItems": 2
    });
    [] Address => |_| json_schema!({ "type": "string", "examples": ["7", "warren:2"] });
    [] Size => |_| json_schema!({ "type": "string", "examples": ["79x29"], WRITTEN: "size" });
    [] Color => |_| json_schema!({ "type": "string", "pattern": "^#[0-9a-fA-F]{6}$", WRITTEN: "colour" });
    [] Glyph => |_| json_schema!({ "type": "string", "minLength": 1, "maxLength": 1, WRITTEN: "glyph" });
    [] Drawing => |_| json_schema!({ "type": "string", WRITTEN: "drawing" });
    [] Mark => |_| json_schema!({ "type": "string", "minLength": 1, "maxLength": 1, WRITTEN: "mark" });
    [] Shuffle => |_| json_schema!({ "type": "string", WRITTEN: "marks" });
    [] Text => |_| json_schema!({ "type": "string", WRITTEN: "text" });
    [] Place => |_| json_schema!({ "type": "string", WRITTEN: "part name" });
    [] RuleName => |_| json_schema!({ "type": "string", WRITTEN: "rule name" });
}
