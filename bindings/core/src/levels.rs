//! Dungeons and their levels.

use crate::words::{cell, written};
use crate::{Error, ErrorKind, JsonOptions, OptionNames, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use undercroft::content::{Address, InputError};
use undercroft::{Content, Dungeon, Level, ShareCode, export, proof};

/// The dungeon of a seed, or of a share code that was made with this content and these options.
pub fn dungeon(content: &Content, seed: &str, options: &OptionNames) -> Result<Dungeon> {
    let code: ShareCode = seed.parse()?;
    let dungeon = Dungeon::with_options(content, code.seed, &options.find(content)?)?;
    code.agree(dungeon.share_code())?;
    Ok(dungeon)
}

/// An address as it is typed: `7`, or `warren:2`.
pub fn address(content: &Content, text: &str) -> Result<Address> {
    let (branch, depth) = match text.split_once(':') {
        Some((name, depth)) => (Some(content.branches.find(name.trim())?), depth),
        None => (None, text),
    };
    let Ok(depth @ 1..) = depth.trim().parse() else {
        let mend = "give a depth from 1 to the pack's last, or one of a branch, as warren:2";
        return Err(InputError::new(format!("`{text}` names no level"), mend).into());
    };
    Ok(Address { branch, depth })
}

/// The address of each level of a run: the trunk's, and then those of its branches.
pub fn addresses(dungeon: &Dungeon) -> Vec<String> {
    dungeon.outline().addresses().map(|address| address.text(dungeon.content())).collect()
}

/// Builds and proves the level at an address.
pub fn level(dungeon: &Dungeon, at: &str) -> Result<Level> {
    Ok(dungeon.level_at(address(dungeon.content(), at)?)?)
}

/// A level's JSON, as the command writes it.
pub fn json(level: &Level, options: JsonOptions) -> Result<String> {
    Ok(export::json_with(level, options)?)
}

/// That JSON as a value, with no rows.
pub fn document(level: &Level) -> Result<Value> {
    let text = json(level, JsonOptions { definitions: false, resolved: false })?;
    Ok(serde_json::from_str(&text).expect("it is JSON"))
}

/// As [`document`], even for a level that breaks a guarantee. That lacks what comes of the proof: its
/// `walk`, `sight`, `gates`, `openers` and `walkthrough`, and where to stand for each item.
pub fn contents(level: &Level) -> Value {
    document(level).unwrap_or_else(|_| written(level.content(), level))
}

/// A level from its JSON. `name` stands for the file in messages. The level is not proved.
pub fn read_level(name: &str, text: &str) -> Result<Level> {
    Ok(export::read_json(name, text)?)
}

/// Lays a tile in its layer.
pub fn lay(level: &mut Level, at: [i32; 2], tile: &str) -> Result<()> {
    level.lay(cell(level, at)?, level.content().tiles.find(tile)?);
    Ok(())
}

/// Checks a level against the guarantees.
pub fn prove(level: &Level) -> Result<()> {
    Ok(proof::prove(level)?)
}

/// A dungeon, a level, a [`Machinery`](crate::Machinery) or a [`Play`](crate::Play) as text, with the
/// rows that it needs.
pub fn save(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

/// What [`save`] wrote.
pub fn load<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|why| Error::new(ErrorKind::File, format!("the save cannot be read: {why}")))
}
