//! The table reference, in Markdown. It is made from the schema.

use super::schema::{Types, WRITTEN, type_name};
use serde_json::Value;

const OPENING: &str = "\
# Table reference

`undercroft schema --format markdown` writes this page. [Tables](tables.md) explains the notation and
how rows fit together, and [Machines](machines.md) how to write one.

- A field in **bold** must be given. Any row may also have `about`, `extra` and `like`.
- An *amount* is `3`, `\"2-5\"` or `\"2d4+1\"`. *Depths* are `5`, `\"2-12\"`, `\"17+\"` or a list such as
  `[5, 10, 15]`, and every depth if left out. A *size* is `\"79x29\"`, and a *colour* `\"#ff8000\"`.
- A value that goes *by depth* may also be a curve: `{ 1 = 90, 26 = 10 }`.
- A word that takes nothing is written `\"word\"`, and any other `{ word = value }`.
";

/// Every table and field, as Markdown.
pub fn reference() -> String {
    let Types { tables, schemas } = Types::all();
    // Each section is a title, and the name of its type.
    let tables: Vec<_> = tables.iter().map(|(word, name)| (word.to_string(), name)).collect();
    let is_value = |name: &&String| tables.iter().all(|(_, table)| table != name);
    let mut values: Vec<_> =
        schemas.keys().filter(is_value).map(|name| (spaced(name), name)).collect();
    values.sort();
    let chapters = [("Tables", tables), ("Values", values)];

    let mut page = String::from(OPENING);
    for (chapter, sections) in &chapters {
        let links: Vec<_> = sections.iter().map(|(title, _)| link(title)).collect();
        page += &format!("\n**{chapter}:** {}\n", links.join(", "));
    }
    for (chapter, sections) in &chapters {
        page += &format!("\n## {chapter}\n");
        for (title, name) in sections {
            page += &section(title, &schemas[*name]);
        }
    }
    page
}

fn section(title: &str, schema: &Value) -> String {
    let table = if let Some(words) = schema["oneOf"].as_array() {
        word_table(words)
    } else if let Some(lists) = schema["anyOf"].as_array() {
        list_table(lists)
    } else {
        field_table(schema)
    };
    format!("\n### {title}\n\n{}\n\n{table}", described(schema))
}

fn field_table(schema: &Value) -> String {
    let rows = fields(schema).map(|(key, field)| {
        [key_of(schema, key), written(field), default_of(field), described(field)]
    });
    markdown_table(["Field", "Value", "Default", "Meaning"], rows)
}

/// For a type whose words come from several lists.
fn list_table(lists: &[Value]) -> String {
    markdown_table(["List", "Meaning"], lists.iter().map(|list| [written(list), described(list)]))
}

fn word_table(choices: &[Value]) -> String {
    let mut rows = Vec::new();
    for choice in choices {
        let (word, takes) = match fields(choice).next() {
            Some((word, takes)) => (word.as_str(), takes),
            None => (choice["const"].as_str().unwrap_or_default(), &Value::Null),
        };
        rows.push([format!("`{word}`"), written(takes), described(choice)]);
        for (key, field) in fields(takes) {
            rows.push([format!("&emsp;{}", key_of(takes, key)), written(field), described(field)]);
        }
    }
    if rows.iter().all(|[_, takes, _]| takes.is_empty()) {
        let rows = rows.into_iter().map(|[word, _, meaning]| [word, meaning]);
        markdown_table(["Word", "Meaning"], rows)
    } else {
        markdown_table(["Word", "Takes", "Meaning"], rows.into_iter())
    }
}

fn markdown_table<const N: usize>(
    head: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let rows: String = rows.map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
    format!("| {} |\n|{}\n{rows}", head.join(" | "), "---|".repeat(N))
}

/// `SecretDoors` as "secret doors".
fn spaced(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.push(' ');
        }
        words.push(letter.to_ascii_lowercase());
    }
    words
}

fn link(title: &str) -> String {
    format!("[{title}](#{})", title.replace(' ', "-"))
}

fn fields(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

/// A key, in bold if its table must have it.
fn key_of(table: &Value, key: &str) -> String {
    let is_needed = table["required"].as_array().is_some_and(|keys| keys.contains(&key.into()));
    if is_needed { format!("**`{key}`**") } else { format!("`{key}`") }
}

fn default_of(field: &Value) -> String {
    let default = field["default"].to_string();
    let is_nothing = ["null", "\"\"", "[]", "{}"].contains(&default.as_str());
    if is_nothing { String::new() } else { format!("`{default}`") }
}

/// Its description, on one line.
fn described(schema: &Value) -> String {
    let description = schema["description"].as_str().unwrap_or_default();
    description.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// How a value is written, in a few words.
pub(super) fn written(schema: &Value) -> String {
    if let Some(words) = schema[WRITTEN].as_str() {
        return words.to_owned();
    }
    if let Some(name) = type_name(schema) {
        return link(&spaced(name));
    }
    if let Some(inner) = schema["anyOf"].get(0).or(schema["allOf"].get(0)) {
        return written(inner);
    }
    let each_value = &schema["additionalProperties"];
    match schema["type"].get(0).unwrap_or(&schema["type"]).as_str() {
        Some("array") => format!("list of {}", written(&schema["items"])),
        Some("boolean") => "true or false".into(),
        Some("integer") => "number".into(),
        Some("object") if each_value.is_object() => {
            format!("for each name: {}", written(each_value))
        }
        Some("object") => "table".into(),
        _ => String::new(),
    }
}
