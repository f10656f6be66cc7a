//! One level as it is being played, with what the player knows of it.

use super::agenda::Agenda;
use super::elements::Clouds;
use super::lore::has_secrets;
use super::senses::Sight;
use super::triggers::TriggerIndex;
use super::{Creature, Crowd, Lore, Thing};
use crate::content::{Content, Id, Layer, Property, Row, Tile, Traits};
use crate::grid::{Grid, Mask, Pos, Size};
use crate::level::{Cell, ItemId, ItemSource, Level, Origin, Stacks, Wire, WireId, WithIds};
use crate::rules;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

/// A level in play.
#[derive(Clone, Serialize, Deserialize)]
pub struct Floor {
    /// The level as it now is; but its lists of items and monsters stay as they started.
    pub level: Level,
    /// The items that lie about now.
    pub things: Vec<(Pos, Thing)>,
    /// The creatures.
    pub crowd: Crowd,
    /// What the player sees now.
    #[serde(skip)]
    pub sight: Sight,
    /// Each cell as the player last saw it.
    #[serde(serialize_with = "write_memory", deserialize_with = "read_memory")]
    pub memory: Grid<Option<Cell>>,
    /// The open cells that the player knows only from a map, and so has yet to explore.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) only_mapped: BTreeSet<Pos>,
    /// The cells whose disguises the player has seen through.
    pub found: BTreeSet<Pos>,
    /// For each wire, whether it has fired.
    pub fired: Vec<bool>,
    /// How many times any has.
    #[serde(default)]
    pub(super) firings: u32,
    /// The items that have been lifted or dropped, and so are no longer where the proof left them.
    #[serde(default)]
    pub(super) moved: BTreeSet<ItemId>,
    /// How many times the whole map has been revealed.
    pub(super) mapped: u32,
    /// The turns that have passed on this level.
    pub(super) clock: u32,
    /// What is yet to happen.
    #[serde(rename = "pending")]
    pub(super) agenda: Agenda,
    /// Burning cells, each with the turns that it has left.
    #[serde(serialize_with = "write_pairs", deserialize_with = "read_pairs")]
    pub(super) fires: BTreeMap<Pos, i32>,
    /// Gas, and how much of it.
    #[serde(serialize_with = "write_pairs", deserialize_with = "read_pairs")]
    pub(super) gas: Clouds,
    /// Whether anything has moved or changed that could put an item or a guard out of reach.
    pub(super) is_disturbed: bool,
    /// Made when it is first asked for, and shared by every copy.
    #[serde(skip)]
    triggers: Arc<OnceLock<TriggerIndex>>,
}

impl Floor {
    pub(super) fn new(level: Level) -> Floor {
        let content = level.content();
        let mut creatures: Vec<_> =
            level.monsters.iter().map(|&monster| Creature::new(content, monster)).collect();
        let mut things = Vec::new();
        for (id, item) in level.items.with_ids() {
            let is_on_show = item.goods.price > 0
                || item.choice.is_some()
                || item.source == ItemSource::Prop
                || level.terrain.has_property(item.at, Property::Stand);
            let thing = Thing {
                lore: Lore {
                    kind: is_on_show && has_secrets(content, item.goods.kind),
                    ..Lore::default()
                },
                origin: Some((level.address(), id)),
                is_prop: item.source == ItemSource::Prop,
                is_pledged: rules::is_pledged(&level, id),
                ..Thing::new(item.goods)
            };
            match level.carrier(id) {
                Some(carrier) => creatures[carrier.0].pack.push(thing),
                None => {
                    let home = item.machine.is_some().then_some(item.at);
                    things.push((item.at, Thing { home, ..thing }));
                }
            }
        }
        let mut crowd = Crowd::default();
        for creature in creatures {
            crowd.add(creature);
        }
        Floor {
            things,
            crowd,
            sight: Sight::default(),
            memory: Grid::new(level.size(), None),
            only_mapped: BTreeSet::new(),
            found: BTreeSet::new(),
            fired: vec![false; level.wires.len()],
            firings: 0,
            moved: BTreeSet::new(),
            mapped: 0,
            clock: 0,
            agenda: Agenda::default(),
            fires: BTreeMap::new(),
            gas: BTreeMap::new(),
            is_disturbed: false,
            triggers: Arc::default(),
            level,
        }
    }

    /// Whether anything is burning, drifting or about to happen. While a wire goes by the clock that may
    /// never end, so then only what someone has set off counts.
    pub fn is_restless(&self) -> bool {
        if self.clockwork().iter().any(|&wire| self.can_fire(wire)) {
            let suspect = &self.triggers().suspect;
            return self.agenda.has_more_than_routine()
                || self.fires.keys().any(|&pos| !suspect.has(pos));
        }
        !(self.agenda.is_empty() && self.fires.is_empty() && self.gas.is_empty())
    }

    /// Whether any rule or change is due on a later turn.
    pub(crate) fn has_tasks(&self) -> bool {
        !self.agenda.is_empty()
    }

    /// The uppermost tile of a cell, as the player takes it to be.
    pub fn top_tile(&self, pos: Pos) -> &Row<Tile> {
        &self.level.content()[self.seeming(pos, self.level.terrain.cell(pos).top())]
    }

    /// The tile that the player takes one at `pos` for.
    pub fn seeming(&self, pos: Pos, tile: Id<Tile>) -> Id<Tile> {
        let guise = self.level.guise(tile);
        if guise == tile || self.found.contains(&pos) { tile } else { guise }
    }

    /// The traits that the player takes a cell to have, if they have ever seen it.
    #[inline]
    pub(crate) fn known(&self, pos: Pos) -> Option<Traits> {
        let cell = if self.sight.has(pos) {
            *self.level.terrain.cell(pos)
        } else {
            (*self.memory.get(pos)?)?
        };
        let may_be_disguised = cell.traits().intersects(Traits::FIXTURE | Traits::TRAP);
        if !may_be_disguised {
            return Some(cell.traits());
        }
        let content = self.level.content();
        Some(cell.tiles().map(|tile| content[self.seeming(pos, tile)].traits).collect())
    }

    /// A cell as it is remembered: gas passes.
    pub(super) fn without_gas(&self, pos: Pos) -> Cell {
        let cell = *self.level.terrain.cell(pos);
        match cell.tile(Layer::Gas) {
            Some(_) => cell.without(self.level.content(), Layer::Gas),
            None => cell,
        }
    }

    /// Whether a cell passes for something that it is not.
    pub(crate) fn hides_something(&self, pos: Pos) -> bool {
        self.level.terrain.is_disguised(pos) && !self.found.contains(&pos)
    }

    /// The cells on which the proof follows the player.
    pub(super) fn proven_ground(&self) -> Mask {
        rules::safe_ground(&self.level.terrain) - &self.menaced()
    }

    /// Whether a cell is one of those.
    pub(crate) fn is_proven(&self, pos: Pos) -> bool {
        let is_menaced = || self.triggers().suspect.has(pos) && self.menaced().has(pos);
        !self.level.terrain.is(pos, Traits::UNSAFE) && !is_menaced()
    }

    /// The cells that wires now make into traps.
    fn menaced(&self) -> Mask {
        let index = self.triggers();
        let mut menaced = index.shifting.clone();
        for (_, cells) in index.menaces.iter().filter(|(wire, _)| self.can_fire(*wire)) {
            menaced.absorb(cells);
        }
        menaced
    }

    /// Those, and the cells where a step would take a way away or bear on a puzzle.
    pub(super) fn cells_to_keep_off(&self) -> Mask {
        let mut cells = self.menaced();
        for &wire in self.triggers().momentous.iter().filter(|&&wire| self.can_fire(wire)) {
            cells.extend(self.level.wires[wire].trigger.cells().iter().copied());
        }
        cells
    }

    /// The uppermost item in a cell.
    pub fn thing_at(&self, pos: Pos) -> Option<&Thing> {
        self.things.iter().rev().find(|(at, _)| *at == pos).map(|(_, thing)| thing)
    }

    /// The wires that have yet to fire, and whose logic lets them.
    pub fn armed_wires(&self) -> impl Iterator<Item = &Wire> {
        let armed = self.level.wires.with_ids().filter(|&(id, _)| self.is_wire_armed(id));
        armed.map(|(_, wire)| wire)
    }

    fn is_wire_armed(&self, id: WireId) -> bool {
        !self.has_fired(id) && self.can_fire(id)
    }

    /// Whether a wire fires if its trigger comes now.
    pub(crate) fn can_fire(&self, id: WireId) -> bool {
        rules::can_fire(&self.level.wires[id], id, |other| self.has_fired(other))
    }

    pub(super) fn triggers(&self) -> &TriggerIndex {
        self.triggers.get_or_init(|| TriggerIndex::new(&self.level))
    }

    /// Of all that a wire waits on, the first that stands in its way; itself, if it waits on no other.
    pub(super) fn wire_awaited_by(&self, wire: WireId) -> &Wire {
        let level = &self.level;
        let mut wire = &level.wires[wire];
        while let Some(&first) = wire.trigger.causes().first() {
            let needed = wire.trigger.causes().iter().chain(&wire.logic.if_fired);
            let lacking = needed.copied().filter(|&id| !self.has_fired(id));
            let barring = wire.logic.unless.iter().copied().filter(|&id| self.has_fired(id));
            let is_earlier = |id: &WireId| level.wires[*id].trigger.causes().is_empty();
            wire = &level.wires[lacking.chain(barring).find(is_earlier).unwrap_or(first)];
        }
        wire
    }

    /// The wires that go by the clock.
    pub(crate) fn clockwork(&self) -> &[WireId] {
        &self.triggers().clockwork
    }

    /// The cells at which any wire is set off.
    pub(crate) fn wired_cells(&self) -> &Mask {
        &self.triggers.get_or_init(|| TriggerIndex::new(&self.level)).cells
    }

    /// The wires that are set off at a cell.
    pub(crate) fn wires_at(&self, pos: Pos) -> &[WireId] {
        let index = self.triggers();
        if index.cells.has(pos) { &index.wires[&pos] } else { &[] }
    }

    /// Those of them that are armed.
    pub(super) fn armed_wires_at(&self, pos: Pos) -> impl Iterator<Item = &Wire> {
        let armed = self.wires_at(pos).iter().filter(|&&id| self.is_wire_armed(id));
        armed.map(|&id| &self.level.wires[id])
    }

    /// Whether there is any such.
    pub(crate) fn is_armed(&self, pos: Pos) -> bool {
        self.armed_wires_at(pos).next().is_some()
    }

    pub(super) fn has_fired(&self, wire: WireId) -> bool {
        self.fired[wire.0]
    }

    /// Lays a thing on top of whatever lies in a cell.
    pub(super) fn add_thing(&mut self, at: Pos, thing: Thing) {
        self.things.push((at, thing));
        self.sight.note_new_thing();
    }

    /// Sees through a cell's disguise, and gives the uppermost tile that was hidden.
    pub(super) fn unmask(&mut self, pos: Pos) -> Option<Id<Tile>> {
        let content = self.level.content().clone();
        let mut hidden = None;
        let old = *self.level.terrain.cell(pos);
        self.found.insert(pos);
        for tile in self.level.terrain.cell(pos).tiles() {
            if content[tile].disguise.is_some() {
                hidden = Some(tile);
                self.level.terrain.put(pos, content[tile].found.as_slice(), Origin::Play);
            }
        }
        let new = *self.level.terrain.cell(pos);
        self.memory[pos] = Some(new);
        self.sight.note_change(&content, pos, &old, &new);
        hidden
    }

    /// Lays a tile on a cell, if it can lie there.
    pub(super) fn lay(&mut self, pos: Pos, tile: Id<Tile>) {
        self.set(pos, rules::laid(self.level.content(), *self.level.terrain.cell(pos), tile));
    }

    /// Replaces a cell, and notes what that may have changed.
    pub(super) fn set(&mut self, pos: Pos, cell: Cell) {
        let old = *self.level.terrain.cell(pos);
        if old != cell {
            self.is_disturbed |= (old.traits() ^ cell.traits()).intersects(Traits::UNSAFE);
            self.sight.note_change(self.level.content(), pos, &old, &cell);
            self.level.terrain.set(pos, cell);
            if self.memory[pos].is_some() && self.is_heard_of(pos, &old) {
                self.memory[pos] = Some(self.without_gas(pos));
            }
        }
    }

    /// Whether all that a stored floor names is there.
    pub(crate) fn is_sound(&self) -> bool {
        let size = self.level.size();
        let inside = self.level.terrain.interior();
        let is_sound = |it: &Creature| {
            it.body.is_sound(size)
                && it.monster.post.iter().chain([&it.monster.at]).all(|&pos| size.contains(pos))
                && it.pack.iter().all(Thing::is_sound)
                && it.monster.machine.is_none_or(|machine| machine.0 < self.level.machines.len())
        };
        self.memory.size() == size
            && self.fired.len() == self.level.wires.len()
            && self.clock < u32::MAX / 2
            && self.things.iter().all(|(at, thing)| size.contains(*at) && thing.is_sound())
            && self.crowd.iter().all(is_sound)
            && self.fires.keys().chain(self.gas.keys()).all(|&pos| inside.contains(pos))
            && self.agenda.is_sound(&self.level, self.clock)
    }
}

fn write_memory<S: Serializer>(memory: &Grid<Option<Cell>>, out: S) -> Result<S::Ok, S::Error> {
    Stacks::of(memory.size(), |pos| memory[pos]).serialize(out)
}

fn read_memory<'de, D: Deserializer<'de>>(input: D) -> Result<Grid<Option<Cell>>, D::Error> {
    let stacks = Stacks::deserialize(input)?;
    let content = Content::in_force().map_err(de::Error::custom)?;
    let size =
        Size::new(stacks.cells.first().map_or(0, Vec::len) as i32, stacks.cells.len() as i32);
    stacks.restore(&content, size).map_err(de::Error::custom)
}

// JSON has only strings for keys.
fn write_pairs<S: Serializer, T: Serialize>(
    map: &BTreeMap<Pos, T>,
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_seq(map)
}

fn read_pairs<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    input: D,
) -> Result<BTreeMap<Pos, T>, D::Error> {
    Ok(Vec::deserialize(input)?.into_iter().collect())
}
