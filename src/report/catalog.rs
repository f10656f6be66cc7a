//! What a level holds that a seed hunter cares about: loot, keys and what they open, machines and captives.

use super::inert;
use crate::DUNGEON_VERSION;
use crate::level::{ItemSource, Level};
use serde::Serialize;
use std::borrow::Cow;
use std::fmt::Write;

/// One line of the catalog. The columns up to `mutation_name` mean what Brogue's do.
#[derive(Default, Serialize)]
pub struct Entry<'a> {
    dungeon_version: u32,
    seed: Cow<'a, str>,
    depth: u8,
    quantity: i32,
    /// An item's category, or `machine`, or `ally`.
    category: Cow<'a, str>,
    kind: Cow<'a, str>,
    enchantment: Option<i32>,
    runic: Option<()>,
    /// The machine that it is or lies in, counted from 1.
    vault_number: Option<usize>,
    opens_vault_number: Option<usize>,
    carried_by_monster_name: Option<Cow<'a, str>>,
    ally_status_name: Option<&'static str>,
    mutation_name: Option<Cow<'a, str>>,
    opens_zone: Option<usize>,
    /// The choose-one group that it is of.
    choice: Option<usize>,
    source: Option<ItemSource>,
}

pub const CSV_HEAD: &str = "dungeon_version,seed,depth,quantity,category,kind,enchantment,runic,vault_number,\
opens_vault_number,carried_by_monster_name,ally_status_name,mutation_name,opens_zone,choice,source\n";

/// The lines for a level. For a spreadsheet, names are kept from being read as formulas.
pub fn entries<'a>(level: &'a Level, seed: &'a str, for_spreadsheet: bool) -> Vec<Entry<'a>> {
    let content = level.content();
    let name = |key: &'a str| if for_spreadsheet { inert(key) } else { key.into() };
    let blank = || Entry {
        dungeon_version: DUNGEON_VERSION,
        seed: seed.into(),
        depth: level.depth,
        quantity: 1,
        ..Entry::default()
    };
    let number = |machine: Option<usize>| machine.map(|machine| machine + 1);
    let items = level.items.iter().enumerate().map(|(id, item)| {
        let (kind, carrier) =
            (&content[item.goods.kind], level.carrier(id).map(|carrier| &level.monsters[carrier]));
        let (vault, zone) = opened_by(level, id);
        Entry {
            quantity: item.goods.quantity,
            category: name(content[kind.category].key()),
            kind: name(kind.key()),
            enchantment: (content[kind.category].enchanted.at(level.depth) > 0)
                .then_some(item.goods.enchantment),
            vault_number: number(item.machine),
            opens_vault_number: number(vault),
            carried_by_monster_name: carrier.map(|carrier| name(content[carrier.kind].key())),
            opens_zone: zone,
            choice: item.choice,
            source: Some(item.source),
            ..blank()
        }
    });
    let machines = level.machines.iter().enumerate().map(|(id, machine)| Entry {
        category: "machine".into(),
        kind: name(content[machine.kind].key()),
        vault_number: number(Some(id)),
        ..blank()
    });
    let captives = level.monsters.iter().filter(|monster| monster.captive).map(|monster| Entry {
        category: "ally".into(),
        kind: name(content[monster.kind].key()),
        vault_number: number(monster.machine),
        ally_status_name: Some("captive"),
        mutation_name: monster.mutation.map(|mutation| name(content[mutation].key())),
        ..blank()
    });
    items.chain(machines).chain(captives).collect()
}

/// The machine, or else the zone, that an item is the key to. A door's machine stands for its room's.
fn opened_by(level: &Level, item: usize) -> (Option<usize>, Option<usize>) {
    let Some(wire) = level.wires.iter().position(|wire| wire.trigger.key() == Some(item)) else {
        return (None, None);
    };
    let room = |id: usize| {
        let machine = &level.machines[id];
        machine
            .parent
            .filter(|_| level.content()[machine.kind].site == crate::content::SiteKind::Door)
            .unwrap_or(id)
    };
    (
        level.wires[wire].machine.map(room),
        level.locks.iter().find(|lock| lock.wire == Some(wire)).and_then(|lock| lock.zone),
    )
}

/// The same for people to read.
pub fn text(level: &Level) -> String {
    let (content, mut text) = (level.content(), format!("  Depth {}\n", level.depth));
    let vault = |id: usize| format!("{} #{}", content[level.machines[id].kind].key(), id + 1);
    for (id, item) in level.items.iter().enumerate() {
        let (opens, zone) = opened_by(level, id);
        let notes = [
            level
                .carrier(id)
                .map(|carrier| format!("carried by the {}", level.monsters[carrier].name(content))),
            item.machine.map(|id| format!("in {}", vault(id))),
            item.choice.map(|_| "one of a choice".into()),
            opens.map(|id| format!("opens {}", vault(id))),
            zone.map(|zone| format!("opens zone {zone}")),
        ];
        text += "    ";
        text += &item.goods.name(content);
        notes.into_iter().flatten().for_each(|note| _ = write!(text, ", {note}"));
        text.push('\n');
    }
    for captive in level.monsters.iter().filter(|monster| monster.captive) {
        let _ = writeln!(text, "    a captive {}", captive.name(content));
    }
    if !level.machines.is_empty() {
        let _ = writeln!(
            text,
            "    Machines: {}",
            (0..level.machines.len()).map(vault).collect::<Vec<_>>().join(", ")
        );
    }
    text
}
