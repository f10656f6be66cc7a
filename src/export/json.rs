//! A level as one JSON object. `docs/formats.md` describes each field.

use super::routes::{Gate, Opener, routes};
use super::wiring::wiring;
use crate::DUNGEON_VERSION;
use crate::content::{Id, Kind, Layer, Layout, SiteKind, Table, Tile};
use crate::grid::{Mask, Pos};
use crate::level::{Act, ItemSource, Level};
use crate::proof::{self, Fault, Step};
use crate::reach::Solution;
use crate::rules::Footing;
use serde::Serialize;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// The format number of exported levels.
pub const LEVEL_FORMAT: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    format: u32,
    dungeon_version: u32,
    content: String,
    seed: String,
    depth: u8,
    width: i32,
    height: i32,
    layout: Layout,
    profile: &'a str,
    up: Pos,
    down: Option<Pos>,
    walk: Vec<String>,
    gates: Vec<Gate<'a>>,
    openers: Vec<Opener>,
    items: Vec<Item<'a>>,
    monsters: Vec<Monster<'a>>,
    machines: Vec<Machine<'a>>,
    sectors: Vec<Sector>,
    walkthrough: Vec<Step>,
    wiring: Vec<Value>,
    stacks: Vec<BTreeMap<&'static str, &'a str>>,
    cells: Vec<Vec<usize>>,
    definitions: Definitions<'a>,
}

#[derive(Serialize)]
struct Item<'a> {
    id: usize,
    kind: &'a str,
    category: &'a str,
    at: Pos,
    from: Option<Pos>,
    quantity: i32,
    enchantment: i32,
    source: ItemSource,
    choice: Option<usize>,
    machine: Option<usize>,
}

#[derive(Serialize)]
struct Monster<'a> {
    kind: &'a str,
    at: Pos,
    horde: Option<usize>,
    horde_kind: Option<&'a str>,
    mutation: Option<&'a str>,
    dormant: bool,
    machine: Option<usize>,
}

#[derive(Serialize)]
struct Machine<'a> {
    id: usize,
    name: &'a str,
    kind: SiteKind,
    parent: Option<usize>,
    cells: Vec<Pos>,
}

#[derive(Serialize)]
struct Sector {
    id: usize,
    zone: usize,
    secret: bool,
    outline: Vec<Pos>,
}

/// Rows as written, by kind and name.
type Definitions<'a> = BTreeMap<&'static str, BTreeMap<&'a str, &'a Value>>;

type Stack = [Option<Id<Tile>>; 4];

/// The level on one line, with no line break at its end. Only a sound level has the walkthrough
/// that goes in it.
pub fn json(level: &Level) -> Result<String, Fault> {
    let solution = proof::solve(level)?;
    let (gates, openers) = routes(level, &solution);
    let content = level.content();
    let (stacks, cells) = stacks(level);
    let named = |stack: &Stack| {
        let layers = Layer::ALL.into_iter().zip(*stack);
        layers.filter_map(|(layer, tile)| Some((layer.word(), content[tile?].key()))).collect()
    };
    let document = Document {
        format: LEVEL_FORMAT,
        dungeon_version: DUNGEON_VERSION,
        content: format!("{:016x}", content.digest()),
        seed: level.seed.to_string(),
        depth: level.depth,
        width: level.size().width,
        height: level.size().height,
        layout: content[level.profile].layout,
        profile: content[level.profile].key(),
        up: level.up,
        down: level.down,
        walk: walk(level, &gates),
        gates,
        openers,
        machines: machines(level),
        sectors: sectors(level),
        walkthrough: proof::walkthrough(level, &solution),
        wiring: wiring(level),
        items: items(level, &solution),
        monsters: monsters(level),
        stacks: stacks.iter().map(named).collect(),
        cells,
        definitions: definitions(level, &stacks),
    };
    Ok(serde_json::to_string(&document).expect("every key is a string"))
}

fn machines(level: &Level) -> Vec<Machine<'_>> {
    let machines = level.machines.iter().enumerate().map(|(id, machine)| {
        let row = &level.content()[machine.kind];
        Machine {
            id,
            name: row.key(),
            kind: row.site,
            parent: machine.parent,
            cells: machine.cells.cells().collect(),
        }
    });
    machines.collect()
}

fn sectors(level: &Level) -> Vec<Sector> {
    let all = level
        .sectors
        .iter()
        .flat_map(|sectors| sectors.list.iter().zip(sectors.regions.outlines()));
    all.enumerate()
        .map(|(id, (sector, outline))| Sector {
            id,
            zone: sector.zone,
            secret: sector.secret,
            outline,
        })
        .collect()
}

fn walk(level: &Level, gates: &[Gate]) -> Vec<String> {
    let shut = Mask::of(
        level.size(),
        gates.iter().filter(|gate| !gate.passing).flat_map(|gate| gate.cells).copied(),
    );
    let sign = |pos| match Footing::of(level.terrain.traits(pos)) {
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

/// The different stacks of tiles, and for each cell the number of its own.
fn stacks(level: &Level) -> (Vec<Stack>, Vec<Vec<usize>>) {
    let mut stacks = Vec::new();
    let mut number = |pos| {
        let stack = Layer::ALL.map(|layer| level.terrain.cell(pos).tile(layer));
        stacks.iter().position(|&known| known == stack).unwrap_or_else(|| {
            stacks.push(stack);
            stacks.len() - 1
        })
    };
    let size = level.size();
    let rows = (0..size.height).map(|y| (0..size.width).map(|x| number(Pos::new(x, y))).collect());
    let cells = rows.collect();
    (stacks, cells)
}

fn items<'a>(level: &'a Level, solution: &Solution) -> Vec<Item<'a>> {
    let content = level.content();
    let items = level.items.iter().enumerate().map(|(id, item)| Item {
        id,
        kind: content[item.goods.kind].key(),
        category: content[content[item.goods.kind].category].key(),
        at: item.at,
        from: (item.source != ItemSource::Carried).then(|| solution.stances[id]),
        quantity: item.goods.quantity,
        enchantment: item.goods.enchantment,
        source: item.source,
        choice: item.choice,
        machine: item.machine,
    });
    items.collect()
}

fn monsters(level: &Level) -> Vec<Monster<'_>> {
    let content = level.content();
    let monsters = level.monsters.iter().map(|monster| Monster {
        kind: content[monster.kind].key(),
        at: monster.at,
        horde: monster.horde.map(|(number, _)| number),
        horde_kind: monster.horde.map(|(_, kind)| content[kind].key()),
        mutation: monster.mutation.map(|mutation| content[mutation].key()),
        dormant: monster.dormant,
        machine: monster.machine,
    });
    monsters.collect()
}

fn definitions<'a>(level: &'a Level, stacks: &[Stack]) -> Definitions<'a> {
    fn rows<T: Kind>(
        table: &Table<T>,
        used: impl Iterator<Item = Id<T>>,
    ) -> (&'static str, BTreeMap<&str, &Value>) {
        (T::WORD, used.map(|id| (table[id].key(), table[id].definition())).collect())
    }
    let content = level.content();
    let mut tiles = BTreeSet::new();
    let mut pending: Vec<_> = stacks.iter().flatten().flatten().copied().collect();
    let acts = level.wires.iter().flat_map(|wire| &wire.acts);
    pending.extend(content.pack.flame.into_iter().chain(acts.filter_map(Act::tile)));
    while let Some(tile) = pending.pop() {
        if tiles.insert(tile) {
            pending.extend(content[tile].relatives());
        }
    }
    let (items, monsters) = (level.items.iter().map(|item| item.goods.kind), level.monsters.iter());
    BTreeMap::from([
        rows(&content.tiles, tiles.into_iter()),
        rows(&content.categories, items.clone().map(|item| content[item].category)),
        rows(&content.items, items),
        rows(&content.machines, level.machines.iter().map(|machine| machine.kind)),
        rows(&content.states, content.states.iter().map(|(id, _)| id)),
        rows(&content.monsters, monsters.clone().map(|monster| monster.kind)),
        rows(&content.hordes, monsters.clone().filter_map(|monster| Some(monster.horde?.1))),
        rows(&content.mutations, monsters.filter_map(|monster| monster.mutation)),
    ])
}
