//! The dungeon of a seed.

use crate::content::Content;
use crate::error::Result;
use crate::level::Level;
use crate::values::{self, text_of};
use undercroft::content::Address;
use undercroft_bindings::{self as core, OptionNames};
use wasm_bindgen::prelude::*;

/// The dungeon that one seed names. Its levels can be built in any order.
#[wasm_bindgen]
pub struct Dungeon {
    pub(crate) inner: undercroft::Dungeon,
    pub(crate) option_names: OptionNames,
    pub(crate) command_options: String,
}

#[wasm_bindgen]
impl Dungeon {
    /// The dungeon of a seed, or of a share code such as `"42@9f3a1c"`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        content: &Content,
        #[wasm_bindgen(unchecked_param_type = "T.Seed")] seed: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "T.DungeonOptions")] options: JsValue,
    ) -> Result<Dungeon> {
        let option_names: OptionNames = values::options(&options)?;
        let inner = core::dungeon(&content.inner, &text_of(&seed, "seed")?, &option_names)?;
        let OptionNames { size, layout, machine, plot, profile } = &option_names;
        let words = ["size", "layout", "machine", "plot", "profile"];
        let mut command_options = content.command_options.clone();
        for (word, value) in words.iter().zip([size, layout, machine, plot, profile]) {
            command_options.extend(value.iter().map(|value| format!(" --{word} {value}")));
        }
        Ok(Dungeon { inner, option_names, command_options })
    }

    /// Its seed, in decimal: a number would lose the digits of a large one.
    #[wasm_bindgen(getter)]
    pub fn seed(&self) -> String {
        self.inner.seed().to_string()
    }

    /// Its seed, with a digest of all else that decides its levels.
    #[wasm_bindgen(getter, js_name = shareCode)]
    pub fn share_code(&self) -> String {
        self.inner.share_code().to_string()
    }

    /// The address of each level: the trunk's, and then those of its branches.
    pub fn addresses(&self) -> Vec<String> {
        core::addresses(&self.inner)
    }

    /// An address if this dungeon has it, or else the last of its branch, or else the first of all.
    pub fn nearest(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.Address")] address: JsValue,
    ) -> Result<String> {
        let content = self.inner.content();
        let wanted = core::address(content, &text_of(&address, "depth")?).unwrap_or(Address::FIRST);
        Ok(self.inner.counterpart(wanted, content).text(content))
    }

    /// Builds and proves one level.
    pub fn level(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.Address")] address: JsValue,
    ) -> Result<Level> {
        Ok(Level(core::level(&self.inner, &text_of(&address, "depth")?)?))
    }
}
