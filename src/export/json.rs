//! A level as one JSON object. `docs/formats.md` describes each field.

use super::routes::{Gate, Opener, Routes, routes};
use super::{ReadError, Stamp, without_bom};
use crate::content::{AnyId, Definitions, Layout};
use crate::grid::{Mask, Pos};
use crate::level::{Act, ItemSource, Level, Stored};
use crate::proof::{self, Fault, Step};
use crate::rules::Footing;
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    stamp: Stamp,
    layout: Layout,
    walk: Vec<String>,
    gates: Vec<Gate>,
    openers: Vec<Opener>,
    walkthrough: Vec<Step>,
    #[serde(flatten)]
    level: Stored,
    definitions: Definitions<'a>,
}

/// The level on one line, with no line break at its end. Only a sound level has the walkthrough
/// that goes in it.
pub fn json(level: &Level) -> Result<String, Fault> {
    let (content, solution) = (level.content(), proof::solve(level)?);
    let Routes { gates, openers } = routes(level, &solution);
    let mut stored = Stored::from(level);
    for (item, &from) in stored.items.iter_mut().zip(&solution.stances) {
        item.from = (item.item.source != ItemSource::Carried).then_some(from);
    }
    let document = Document {
        stamp: Stamp::of(content),
        layout: content[level.profile].layout,
        walk: walk(level, &gates),
        gates,
        openers,
        walkthrough: proof::walkthrough(level, &solution),
        definitions: content.definitions_of(rows_used(level, &stored)),
        level: stored,
    };
    Ok(content.naming(|| serde_json::to_string(&document)).expect("every key is a string"))
}

/// A level from its JSON, with the rows that it carries as its content. `origin` stands for the
/// file in messages. The level is not proved.
pub fn read_json(origin: &str, text: &str) -> Result<Level, ReadError> {
    #[derive(Deserialize)]
    struct Summary {
        walk: Vec<String>,
    }
    let text = without_bom(text);
    let content = Stamp::content(origin, text)?;
    let level: Level = content.naming(|| serde_json::from_str(text))?;
    // `walk` is the first thing that someone would edit, and nothing is built from it.
    let (given, own) = (serde_json::from_str::<Summary>(text)?.walk, walk(&level, &[]));
    let rows =
        own.iter().zip(given.iter().map(String::as_str).chain(std::iter::repeat(""))).zip(0..);
    for ((own, given), y) in rows {
        let mut signs = own.chars().zip(given.chars().map(Some).chain([None])).zip(0..);
        if let Some((_, x)) =
            signs.find(|&((own, given), _)| given != Some(own) && given != Some('G'))
        {
            let why = format!(
                "`walk` and `cells` differ at {}; a level is built from `cells`, so change both",
                Pos::new(x, y)
            );
            return Err(ReadError::Level(why));
        }
    }
    Ok(level)
}

/// The rows that a level names.
pub(super) fn rows_used(level: &Level, stored: &Stored) -> Vec<AnyId> {
    let mut rows = vec![level.profile.into()];
    rows.extend(
        stored.tiles.stacks.iter().flat_map(|stack| stack.values()).map(|&tile| AnyId::from(tile)),
    );
    rows.extend(
        level.wires.iter().flat_map(|wire| &wire.acts).filter_map(Act::tile).map(AnyId::from),
    );
    rows.extend(level.items.iter().map(|item| AnyId::from(item.goods.kind)));
    rows.extend(level.machines.iter().map(|machine| AnyId::from(machine.kind)));
    for monster in &level.monsters {
        rows.push(monster.kind.into());
        rows.extend(
            monster
                .horde_kind
                .map(AnyId::from)
                .into_iter()
                .chain(monster.mutation.map(AnyId::from)),
        );
    }
    rows
}

fn walk(level: &Level, gates: &[Gate]) -> Vec<String> {
    let shut = Mask::of(
        level.size(),
        gates.iter().filter(|gate| !gate.passing).flat_map(|gate| &gate.cells).copied(),
    );
    let sign = |pos| match level.footing(pos) {
        _ if shut.has(pos) => 'G',
        Footing::Wall => '#',
        Footing::Window => 'W',
        Footing::SecretDoor => 'S',
        Footing::Hazard => '!',
        Footing::Deep => '~',
        Footing::Trap => '^',
        Footing::FrailBridge => '=',
        Footing::Stairs if pos == level.up => '<',
        Footing::Stairs => '>',
        Footing::Door => '+',
        Footing::Ground => '.',
    };
    let size = level.size();
    (0..size.height).map(|y| (0..size.width).map(|x| sign(Pos::new(x, y))).collect()).collect()
}
