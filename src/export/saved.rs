//! Levels, dungeons and games with plain serde, in any format.
//!
//! Each goes as a number and two strings: the rows that it needs, and itself with those rows by name.
//! Both strings are JSON. So the format need not describe itself, keep the order of keys, or have a
//! null, and what a later version adds has its default.

use super::ReadError;
use super::stamp::{CarriedRows, rows_to_edit_with};
use crate::content::{Content, Definitions, InputError, RowIds};
use crate::level::{Level, Stored};
use crate::plan::Page;
use crate::sim::{Floor, Game, Machinery, Scene};
use crate::{Dungeon, Options};
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};
use serde_json::value::RawValue;
use std::sync::Arc;

const SAVE_FORMAT: u32 = 1;
/// Stands for a save in messages.
const ORIGIN: &str = "the save";

/// Anything of yours that holds ids, levels or games, saved with one copy of their content.
///
/// A [`Level`], a [`Dungeon`], a [`Game`] and a [`Machinery`] can each be saved alone, and then carry
/// their own rows. An id cannot.
#[derive(Clone, Debug)]
pub struct WithContent<T> {
    /// The content that every id in the value is of.
    pub content: Content,
    /// The value.
    pub value: T,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    format: u32,
    rows: String,
    state: String,
}

#[derive(Serialize, Deserialize)]
struct Rows<'a, D> {
    digest: String,
    /// Whether levels can be built from them.
    is_whole: bool,
    ids: RowIds<'a>,
    definitions: D,
}

impl Saved {
    fn of(rows: Definitions, state: &impl Serialize) -> Result<Saved, serde_json::Error> {
        let content = rows.content();
        let rows = Rows {
            digest: format!("{:016x}", content.digest()),
            is_whole: rows.are_whole(),
            ids: rows.ids(),
            definitions: &rows,
        };
        let state = content.naming(|| serde_json::to_string(state))?;
        Ok(Saved { format: SAVE_FORMAT, rows: serde_json::to_string(&rows)?, state })
    }

    fn open<T: DeserializeOwned>(&self) -> Result<WithContent<T>, ReadError> {
        if self.format > SAVE_FORMAT {
            let cause = format!("the save is in format {}, which is newer", self.format);
            return Err(InputError::new(cause, "update Undercroft").into());
        }
        let rows: Rows<&RawValue> = serde_json::from_str(&self.rows).map_err(damaged)?;
        let carried = CarriedRows {
            digest: &rows.digest,
            definitions: rows.definitions.get(),
            ids: Some(rows.ids),
            whole_tables: &[],
        };
        let content =
            if rows.is_whole { carried.restore_whole(ORIGIN)? } else { carried.restore(ORIGIN)? };
        let value = content.naming(|| serde_json::from_str(&self.state)).map_err(damaged)?;
        Ok(WithContent { content, value })
    }
}

fn damaged(why: impl std::fmt::Display) -> InputError {
    InputError::new(format!("the save is damaged ({why})"), "load another copy")
}

/// Writes `state` with its `rows`; or alone, inside a [`Content::naming`] that stands for them.
fn write<'a, S: Serializer>(
    content: &Content,
    rows: impl FnOnce() -> Definitions<'a>,
    state: &impl Serialize,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match Content::in_force() {
        Ok(in_force) if in_force.digest() == content.digest() => state.serialize(serializer),
        Ok(_) => Err(ser::Error::custom("it is of other content than it is being saved with")),
        Err(_) => Saved::of(rows(), state).map_err(ser::Error::custom)?.serialize(serializer),
    }
}

fn read<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<WithContent<T>, D::Error> {
    match Content::in_force() {
        Ok(content) => Ok(WithContent { content, value: T::deserialize(deserializer)? }),
        Err(_) => Saved::deserialize(deserializer)?.open().map_err(de::Error::custom),
    }
}

impl<T: Serialize> Serialize for WithContent<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write(&self.content, || self.content.definitions(), &self.value, serializer)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for WithContent<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read(deserializer)
    }
}

impl Serialize for Level {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Stored::from(self);
        write(self.content(), || rows_to_edit_with(self, &stored), &stored, serializer)
    }
}

impl<'de> Deserialize<'de> for Level {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Level, D::Error> {
        let WithContent { content, value } = read::<D, Stored>(deserializer)?;
        value.restore(&content).map_err(de::Error::custom)
    }
}

/// The plan is kept, so that a later version still gives out the loot that this one had left.
#[derive(Serialize, Deserialize)]
struct StoredDungeon {
    seed: u64,
    options: Options,
    plan: Vec<Page>,
}

impl Serialize for Dungeon {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let plan = self.plan().pages().cloned().collect();
        let stored = StoredDungeon { seed: self.seed(), options: *self.options(), plan };
        write(self.content(), || self.content().definitions(), &stored, serializer)
    }
}

impl<'de> Deserialize<'de> for Dungeon {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Dungeon, D::Error> {
        let WithContent { content, value } = read::<D, StoredDungeon>(deserializer)?;
        if !content.definitions().are_whole() {
            return Err(de::Error::custom(damaged("it has too few rows to build levels from")));
        }
        let dungeon = Dungeon::with_options(&content, value.seed, &value.options);
        let planned = dungeon.map_err(de::Error::custom)?.with_pages(value.plan);
        planned.ok_or_else(|| de::Error::custom(damaged("its plan is not whole")))
    }
}

#[derive(Serialize, Deserialize)]
struct StoredGame<Source, Now> {
    source: Source,
    scene: Now,
    left: Vec<Arc<Floor>>,
}

impl<Source: Serialize> Serialize for Game<Source> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let left = self.floors_left().cloned().collect();
        let stored = StoredGame { source: self.source(), scene: self.scene(), left };
        let content = self.scene().content();
        write(content, || content.definitions(), &stored, serializer)
    }
}

impl<'de, Source: DeserializeOwned> Deserialize<'de> for Game<Source> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredGame::<Source, Scene> { source, scene, left } = read(deserializer)?.value;
        if !scene.is_sound() || !left.iter().all(|floor| floor.is_sound()) {
            return Err(de::Error::custom(damaged("it names what is not there")));
        }
        Ok(Game::resume(source, scene, left))
    }
}

impl Serialize for Machinery {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let content = self.level().content();
        write(content, || content.definitions(), &self.floor, serializer)
    }
}

impl<'de> Deserialize<'de> for Machinery {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Machinery, D::Error> {
        let floor: Floor = read(deserializer)?.value;
        if !floor.is_sound() {
            return Err(de::Error::custom(damaged("it names what is not there")));
        }
        Ok(Machinery { floor })
    }
}
