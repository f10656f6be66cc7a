//! Loading content, with the levels that its profiles name as their `file`.
//!
//! Each such level is written into its profile as JSON, by one more mod. It then counts in the digest,
//! and travels in run files, like any other field.

use super::{ReadError, read_json};
use crate::content::{Content, Id, InputError, Problems, Profile, Remark, Source, read_named_file};
use crate::level::Level;
use crate::proof;
use serde_json::Value;
use std::path::Path;

impl Content {
    /// Loads a pack, and lays mods over it in order.
    pub fn load(pack: &Source, mods: &[Source]) -> Result<Content, Problems> {
        let tables = Content::load_tables(pack, mods)?;
        let files = tables.level_files();
        if files.is_empty() {
            return Ok(tables);
        }
        let mut mods = mods.to_vec();
        for (profile, path) in &files {
            let level = read_level(path).map_err(|error| blame(&tables, *profile, &error))?;
            mods.push(Source::standing_for(path, &as_patch(tables[*profile].key(), &level)));
        }
        let content = Content::load_tables(pack, &mods)?;
        for (profile, path) in files {
            let error = |error: InputError| blame(&content, profile, &error.within(path.display()));
            let level = Level::of_profile(&content, profile).map_err(error)?;
            let mend = "mend it in Tiled; `undercroft verify FILE` tries it alone";
            proof::prove(&level)
                .map_err(|fault| error(InputError::new(fault.to_string(), mend)))?;
        }
        Ok(content)
    }
}

fn read_level(path: &Path) -> Result<Level, InputError> {
    let text = read_named_file(path)?;
    let origin = path.display().to_string();
    let is_xml = super::without_bom(&text).trim_start().starts_with('<');
    let level = if is_xml { read_tiled(&origin, &text) } else { read_json(&origin, &text) };
    level.map_err(|error| match error {
        ReadError::Level(error) => error.within(&origin),
        other => InputError::new(format!("{origin}: {other}"), "export the level again"),
    })
}

#[cfg(feature = "tmx")]
use super::read_tmx as read_tiled;

#[cfg(not(feature = "tmx"))]
fn read_tiled(_: &str, _: &str) -> Result<Level, ReadError> {
    Err(InputError::new("this program cannot read Tiled maps", "export the level as JSON").into())
}

/// A mod that gives a profile a level, and its size.
fn as_patch(profile: &str, level: &Level) -> String {
    let stored = level.content().naming(|| serde_json::to_value(level));
    let mut stored = stored.expect("a level is stored as JSON");
    stored["profile"] = profile.into();
    let (name, stored) = (Value::from(profile), Value::from(stored.to_string()));
    format!("[patch.profile.{name}]\nsize = \"{}\"\nstored = {stored}\n", level.size())
}

fn blame(content: &Content, profile: Id<Profile>, error: &InputError) -> Problems {
    let remark = Remark::error(profile, "file", error.cause().into(), error.mend());
    content.locate(&[remark]).expect("there is a remark")
}
