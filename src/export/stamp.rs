//! What every exported level says of itself, and the rows that it carries.

use super::ReadError;
use super::error::refuse;
use crate::DUNGEON_VERSION;
use crate::content::{
    AnyId, Content, Definitions, InputError, ItemKind, Kind, MonsterKind, RowIds, Tile,
};
use crate::level::{Act, Level, Links, Stored, Trigger, Wire};
use schemars::JsonSchema;
use serde::Serialize;

/// The newest format of exported levels. A level is written in the oldest that holds it.
pub const LEVEL_FORMAT: u32 = 2;
/// The tables whose rows can be put in a cell.
pub(super) const PLACEABLE: [&str; 3] = [Tile::WORD, ItemKind::WORD, MonsterKind::WORD];
/// Four times what a pack may hold.
const MOST_BYTES_OF_ROWS: usize = 64 << 20;

#[derive(Serialize, JsonSchema)]
pub(super) struct Stamp {
    /// The format of this object.
    format: u32,
    /// The version of the generator that built the level.
    dungeon_version: u32,
    /// A digest of the pack and its mods.
    content: String,
}

impl Stamp {
    pub fn of(level: &Level) -> Stamp {
        let content = format!("{:016x}", level.content().digest());
        Stamp { format: format_of(level), dungeon_version: DUNGEON_VERSION, content }
    }
}

/// Format 2 adds what a reader cannot pass over and still finish the level.
fn format_of(level: &Level) -> u32 {
    let is_new = |wire: &Wire| {
        !wire.logic.is_empty()
            || matches!(wire.trigger, Trigger::Use { .. } | Trigger::Every { .. })
    };
    let is_on_a_plain_trunk = level.links == Links::default();
    if is_on_a_plain_trunk && level.one_ways.is_empty() && !level.wires.iter().any(is_new) {
        1
    } else {
        2
    }
}

/// This comes first, since another format may lay out all else differently.
pub(super) fn check_format(format: u32) -> Result<(), ReadError> {
    if (1..=LEVEL_FORMAT).contains(&format) { Ok(()) } else { Err(ReadError::Format(format)) }
}

/// The rows that a level names.
pub(super) fn rows_used(level: &Level, stored: &Stored) -> Vec<AnyId> {
    let mut rows = vec![level.profile.into()];
    let tiles_laid = stored.stacks.iter().flat_map(|stack| stack.values().copied());
    let tiles_to_come = level.wires.iter().flat_map(|wire| &wire.acts).filter_map(Act::tile);
    rows.extend(tiles_laid.chain(tiles_to_come).map(AnyId::from));
    rows.extend(level.items.iter().map(|item| AnyId::from(item.goods.kind)));
    rows.extend(level.items.iter().filter_map(|item| item.goods.rune).map(AnyId::from));
    rows.extend(level.machines.iter().map(|machine| AnyId::from(machine.kind)));
    rows.extend(level.address().branch.map(AnyId::from));
    rows.extend(level.links.gives.iter().copied().map(AnyId::from));
    for exit in level.exits() {
        rows.push(exit.tile.into());
        rows.extend(exit.to.and_then(|to| to.branch).map(AnyId::from));
        for gate in exit.gates {
            rows.extend(
                gate.needs.iter().copied().map(AnyId::from).chain(gate.tile.map(AnyId::from)),
            );
        }
    }
    for monster in &level.monsters {
        rows.push(monster.kind.into());
        rows.extend(monster.horde_kind.map(AnyId::from));
        rows.extend(monster.mutation.map(AnyId::from));
    }
    rows
}

/// The rows that a level names, and every tile, item and monster that could be put in it.
pub(super) fn rows_to_edit_with<'a>(level: &'a Level, stored: &Stored) -> Definitions<'a> {
    let content = level.content();
    let placeable = content.rows().filter(|row| PLACEABLE.contains(&row.word()));
    content.definitions_of(placeable.chain(rows_used(level, stored)))
}

/// The content that a file names by its digest, for one that carries no rows.
pub(super) fn content_at_hand(digest: &str) -> Result<Content, InputError> {
    u64::from_str_radix(digest, 16).ok().and_then(Content::with_digest).ok_or_else(|| {
        let cause = "it has no `definitions`, and is not of a built-in pack as it is now";
        InputError::new(cause, "export it again, with its definitions")
    })
}

/// The rows in a file, as it has them.
pub(super) struct CarriedRows<'a> {
    /// Of the content that they were taken from.
    pub digest: &'a str,
    /// As JSON.
    pub definitions: &'a str,
    /// Version 0.1 wrote none.
    pub ids: Option<RowIds<'a>>,
    /// The tables of which this kind of file carries every row.
    pub whole_tables: &'a [&'a str],
}

impl CarriedRows<'_> {
    /// `origin` stands for the file in messages.
    pub fn restore(self, origin: &str) -> Result<Content, ReadError> {
        let (digest, definitions) = self.parse()?;
        let origin = format!("the definitions in {origin}");
        Ok(Content::restore_for_play(&origin, &definitions, digest, self.ids, self.whole_tables)?)
    }

    /// As [`CarriedRows::restore`], for every row of a pack. That pack is shared, if it is loaded.
    pub fn restore_whole(self, origin: &str) -> Result<Content, ReadError> {
        match content_at_hand(self.digest) {
            Ok(content) => Ok(content),
            Err(_) => Ok(Content::restore(origin, &self.parse()?.1)?),
        }
    }

    fn parse(&self) -> Result<(u64, serde_json::Value), InputError> {
        const MEND: &str = "restore it, or export the level again";
        let Ok(digest) = u64::from_str_radix(self.digest, 16) else {
            return refuse("`content` is not a digest", MEND);
        };
        if self.definitions.len() > MOST_BYTES_OF_ROWS {
            let cause = format!("`definitions` is over {} MB long", MOST_BYTES_OF_ROWS >> 20);
            return refuse(cause, "export the level from a smaller pack");
        }
        match serde_json::from_str(self.definitions) {
            Ok(definitions) => Ok((digest, definitions)),
            Err(why) => refuse(format!("`definitions` is damaged ({why})"), MEND),
        }
    }
}
