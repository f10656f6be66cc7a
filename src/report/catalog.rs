//! What a level holds that a seed hunter cares about: loot, keys and what they open, machines and captives.

use super::spreadsheet_safe;
use crate::DUNGEON_VERSION;
use crate::content::{Branch, Id, StairsKind};
use crate::level::{Exit, ItemId, ItemSource, Level, MachineId, Monster, WithIds, ZoneId};
use serde::Serialize;
use std::borrow::Cow;

/// The lines of the catalog for a level: its items, its machines, its branches and its captives. `seed` is the
/// level's seed as text.
pub fn entries<'a>(level: &'a Level, seed: &'a str) -> Vec<Entry<'a>> {
    let content = level.content();
    let blank = Entry {
        dungeon_version: DUNGEON_VERSION,
        seed,
        depth: level.address().depth,
        branch: level.address().branch.map(|branch| content[branch].key().into()),
        quantity: 1,
        ..Entry::default()
    };
    let mut entries = Vec::with_capacity(level.items.len() + level.machines.len());
    for (id, item) in level.items.with_ids() {
        let kind = &content[item.goods.kind];
        let category = &content[kind.category];
        let can_be_enchanted = category.enchanted.at(level.depth) > 0 || item.goods.cursed;
        let carrier = level.carrier(id).map(|carrier| &level.monsters[carrier]);
        let opens = opened_by(level, id);
        entries.push(Entry {
            quantity: item.goods.quantity,
            category: category.key().into(),
            kind: kind.key().into(),
            enchantment: can_be_enchanted.then_some(item.goods.enchantment),
            runic: item.goods.rune.map(|rune| content[rune].key().into()),
            vault_number: item.machine.map(vault_number),
            opens_vault_number: opens.machine.map(vault_number),
            carried_by_monster_name: carrier.map(|carrier| content[carrier.kind].key().into()),
            opens_zone: opens.zone,
            choice: item.choice,
            source: Some(item.source),
            price: (item.goods.price > 0).then_some(item.goods.price),
            ..blank.clone()
        });
    }
    for (id, machine) in level.machines.with_ids() {
        entries.push(Entry {
            category: "machine".into(),
            kind: content[machine.kind].key().into(),
            vault_number: Some(vault_number(id)),
            ..blank.clone()
        });
    }
    for branch in entrances(level) {
        entries.push(Entry {
            category: "branch".into(),
            kind: content[branch].key().into(),
            ..blank.clone()
        });
    }
    for captive in captives(level) {
        entries.push(Entry {
            category: "ally".into(),
            kind: content[captive.kind].key().into(),
            vault_number: captive.machine.map(vault_number),
            ally_status_name: Some("captive"),
            mutation_name: captive.mutation.map(|mutation| content[mutation].key().into()),
            ..blank.clone()
        });
    }
    entries
}

/// The same for people to read.
pub fn text(level: &Level) -> String {
    let mut lines: Vec<_> =
        level.items.with_ids().map(|(id, _)| describe_item(level, id)).collect();
    for captive in captives(level) {
        lines.push(format!("a captive {}", captive.name(level.content())));
    }
    if !level.machines.is_empty() {
        let names: Vec<_> =
            level.machines.with_ids().map(|(id, _)| machine_name(level, id)).collect();
        lines.push(format!("Machines: {}", names.join(", ")));
    }
    for exit in level.exits().filter(Exit::is_remarkable) {
        lines.push(format!("Stairs {}", exit.words(level.content())));
    }
    let mut text = format!("  Depth {}\n", level.address().text(level.content()));
    for line in &lines {
        text.extend(["    ", line, "\n"]);
    }
    text
}

/// The first line of a catalog in CSV, which names the fields of an [`Entry`].
pub const CSV_HEAD: &str = "dungeon_version,seed,depth,quantity,category,kind,enchantment,runic,vault_number,\
opens_vault_number,carried_by_monster_name,ally_status_name,mutation_name,opens_zone,choice,source,branch,price\n";

/// One line of the catalog, to be serialized. The columns up to `mutation_name` mean what Brogue's do.
#[derive(Clone, Default, Serialize)]
pub struct Entry<'a> {
    dungeon_version: u32,
    seed: &'a str,
    depth: u8,
    quantity: i32,
    /// An item's category, or `machine`, `branch` or `ally`.
    category: Cow<'a, str>,
    kind: Cow<'a, str>,
    enchantment: Option<i32>,
    runic: Option<Cow<'a, str>>,
    /// The machine that it is or lies in.
    vault_number: Option<usize>,
    opens_vault_number: Option<usize>,
    carried_by_monster_name: Option<Cow<'a, str>>,
    ally_status_name: Option<&'static str>,
    mutation_name: Option<Cow<'a, str>>,
    opens_zone: Option<ZoneId>,
    /// The choose-one group that it is of.
    choice: Option<ItemId>,
    source: Option<ItemSource>,
    /// The branch that its `depth` is of.
    branch: Option<Cow<'a, str>>,
    price: Option<i32>,
}

impl Entry<'_> {
    /// With its names kept from being read as formulas.
    pub fn for_spreadsheet(mut self) -> Self {
        let names = [
            Some(&mut self.category),
            Some(&mut self.kind),
            self.runic.as_mut(),
            self.carried_by_monster_name.as_mut(),
            self.mutation_name.as_mut(),
            self.branch.as_mut(),
        ];
        for name in names.into_iter().flatten() {
            if let Cow::Owned(changed) = spreadsheet_safe(name) {
                *name = changed.into();
            }
        }
        self
    }
}

fn describe_item(level: &Level, id: ItemId) -> String {
    let content = level.content();
    let item = &level.items[id];
    let opens = opened_by(level, id);
    let mut text = level.label(id).name(content);
    if let Some(carrier) = level.carrier(id) {
        text += &format!(", carried by the {}", level.monsters[carrier].name(content));
    }
    if let Some(machine) = item.machine {
        text += &format!(", in {}", machine_name(level, machine));
    }
    if item.choice.is_some() {
        text += ", one of a choice";
    }
    if let Some(machine) = opens.machine {
        text += &format!(", opens {}", machine_name(level, machine));
    }
    if let Some(zone) = opens.zone {
        text += &format!(", opens zone {zone}");
    }
    text
}

/// What an item is the key to.
#[derive(Default)]
struct Opens {
    machine: Option<MachineId>,
    zone: Option<ZoneId>,
}

fn opened_by(level: &Level, item: ItemId) -> Opens {
    let Some(wire) = level.wires.find_id(|wire| wire.trigger.keys().contains(&item)) else {
        return Opens::default();
    };
    let lock = level.locks.iter().find(|lock| lock.wire == Some(wire));
    Opens {
        machine: level.wires[wire].machine.map(|machine| level.guarded_by(machine)),
        zone: lock.and_then(|lock| lock.zone),
    }
}

/// The branches that begin on a level.
fn entrances(level: &Level) -> impl Iterator<Item = Id<Branch>> {
    let stairs = level.exits().filter(|exit| exit.kind == StairsKind::Entrance);
    stairs.filter_map(|exit| exit.to?.branch)
}

fn captives(level: &Level) -> impl Iterator<Item = &Monster> {
    level.monsters.iter().filter(|monster| monster.captive)
}

/// The catalog counts machines from 1.
fn vault_number(machine: MachineId) -> usize {
    machine.0 + 1
}

/// "vault #2".
fn machine_name(level: &Level, id: MachineId) -> String {
    format!("{} #{}", level.content()[level.machines[id].kind].key(), vault_number(id))
}
