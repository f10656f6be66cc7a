//! Options as people type them.

use super::Options;
use crate::content::{Content, Id, InputError, Kind, Layout, Table};
use serde::Deserialize;
use serde::de::value::{Error as WordError, StrDeserializer};

/// [`Options`] as text, with rows by name.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OptionNames {
    /// The size of every map, such as `250x92`.
    pub size: Option<String>,
    /// A layout to force onto every level.
    pub layout: Option<String>,
    /// A machine to force onto every level.
    pub machine: Option<String>,
    /// A plot to force onto every level.
    pub plot: Option<String>,
    /// A profile to build every level with.
    pub profile: Option<String>,
}

impl OptionNames {
    /// The options that they name in some content.
    pub fn find(&self, content: &Content) -> Result<Options, InputError> {
        Ok(Options {
            size: self.size.as_deref().map(size).transpose()?,
            layout: self.layout.as_deref().map(layout).transpose()?,
            machine: row(&content.machines, &self.machine)?,
            plot: row(&content.plots, &self.plot)?,
            profile: row(&content.profiles, &self.profile)?,
        })
    }
}

fn size(text: &str) -> Result<crate::grid::Size, InputError> {
    text.parse().map_err(|why| InputError::new(format!("`{text}` is no size"), format!("{why}")))
}

fn layout(name: &str) -> Result<Layout, InputError> {
    let word = name.to_lowercase();
    Layout::deserialize(StrDeserializer::<WordError>::new(&word)).map_err(|why| {
        let why = why.to_string();
        let words = why.rsplit_once("expected ").map_or(why.as_str(), |(_, words)| words);
        InputError::new(format!("there is no layout named `{name}`"), format!("name {words}"))
    })
}

fn row<T: Kind>(table: &Table<T>, name: &Option<String>) -> Result<Option<Id<T>>, InputError> {
    name.as_deref().map(|name| table.find(name)).transpose()
}
