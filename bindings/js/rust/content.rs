//! Packs, mods and the content that they load as.

use crate::error::{Error, Result};
use crate::values::{self, to_js};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use undercroft::Source;
use undercroft_bindings::{self as core, ProblemReport};
use wasm_bindgen::prelude::*;

/// A pack or a mod: one `text`, or `files` by their paths. Paths sort as a folder is walked.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Tables {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(default)]
    files: BTreeMap<PathBuf, String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ContentOptions {
    /// The name of a built-in pack, or [`Tables`].
    pack: Option<serde_json::Value>,
    mods: Vec<Tables>,
}

impl Tables {
    fn source(self) -> Source {
        let path_of = |path: PathBuf| format!("{}/{}", self.name, path.display());
        let files = self.files.into_iter().map(|(path, text)| (path_of(path), text));
        let alone = self.text.map(|text| (self.name.clone(), text));
        core::source(&self.name, &Vec::from_iter(alone.into_iter().chain(files)))
    }
}

/// A pack with its mods applied, checked and ready to build from.
#[wasm_bindgen]
pub struct Content {
    pub(crate) inner: undercroft::Content,
    /// The command's options for the same content, each with a space before it.
    pub(crate) command_options: String,
}

#[wasm_bindgen]
impl Content {
    /// Loads a pack, by default `dungeon`, and lays mods over it in order.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_optional_param_type = "T.ContentOptions")] options: JsValue,
    ) -> Result<Content> {
        const DEFAULT_PACK: &str = "dungeon";
        let ContentOptions { pack, mods } = values::options(&options)?;
        let (name, pack) = match pack.unwrap_or(DEFAULT_PACK.into()) {
            serde_json::Value::String(name) => (name.clone(), core::pack(&name)?),
            tables => {
                let refuse = |why| Error::usage(format!("wrong pack: {why}"));
                let tables = Tables::deserialize(tables).map_err(refuse)?;
                (tables.name.clone(), tables.source())
            }
        };
        let mut command_options = String::new();
        if name != DEFAULT_PACK {
            command_options += &format!(" --pack {name}");
        }
        command_options.extend(mods.iter().map(|tables| format!(" --mod {}", tables.name)));
        let mods: Vec<_> = mods.into_iter().map(Tables::source).collect();
        Ok(Content { inner: core::content(&pack, &mods)?, command_options })
    }

    /// What the pack calls itself.
    #[wasm_bindgen(getter)]
    pub fn title(&self) -> String {
        self.inner.pack.title.to_string()
    }

    /// The names of a table's rows, such as `"tile"`, each at the number that grids have for it.
    pub fn names(&self, table: &str) -> Result<Vec<String>> {
        Ok(core::names(&self.inner, table)?)
    }

    /// The mistakes that do not stop a level from being built, such as a row that nothing uses.
    #[wasm_bindgen(unchecked_return_type = "T.Problem[]")]
    pub fn review(&self) -> JsValue {
        let problems = self.inner.locate(&self.inner.review());
        to_js(&Vec::from_iter(problems.iter().flat_map(|all| all.iter().map(ProblemReport::from))))
    }
}

/// The names of the built-in packs.
#[wasm_bindgen(js_name = builtinPacks)]
pub fn builtin_packs() -> Vec<String> {
    Source::builtin_names().map(String::from).collect()
}

/// The files of a built-in pack, to read or to edit.
#[wasm_bindgen(js_name = builtinPack, unchecked_return_type = "T.Folder")]
pub fn builtin_pack(name: &str) -> Result<JsValue> {
    let source = core::pack(name)?;
    let files = source.files().map(|(path, text)| (path.to_owned(), text.to_owned())).collect();
    Ok(to_js(&Tables { name: name.into(), text: None, files }))
}

/// The text of a file of tables. Bytes that are not UTF-8 are refused, as the command refuses them.
#[wasm_bindgen(js_name = decodeTables)]
pub fn decode_tables(name: &str, bytes: Vec<u8>) -> Result<String> {
    Ok(Source::decode(name, bytes)?)
}
