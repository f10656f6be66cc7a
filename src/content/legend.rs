//! What the marks of a drawing may come to be, worked out once from its machine's parts.

use super::reader::from_text;
use super::*;
use crate::grid::{Mask, Turn};
use serde::{Deserialize, Deserializer};
use std::collections::{BTreeMap, BTreeSet};

/// Marks that change places: `"abc"` one by one, or `"Aa/Bb"` in groups.
#[derive(Clone, Debug)]
pub struct Shuffle {
    /// The groups, which are all as long as each other.
    pub groups: Vec<Vec<Mark>>,
}

impl Shuffle {
    fn parse(text: &str) -> Result<Shuffle, InputError> {
        let text = text.replace(' ', "");
        let groups: Vec<Vec<Mark>> = if text.contains('/') {
            text.split('/').map(|group| group.chars().map(Mark).collect()).collect()
        } else {
            text.chars().map(|mark| vec![Mark(mark)]).collect()
        };
        if groups.len() < 2 || groups.iter().any(|group| group.len() != groups[0].len()) {
            let mend = "write marks such as \"abc\", or groups of one length such as \"Aa/Bb\"";
            return Err(InputError::new("these marks cannot change places", mend));
        }
        Ok(Shuffle { groups })
    }

    /// All its marks.
    pub(crate) fn marks(&self) -> impl Iterator<Item = Mark> + '_ {
        self.groups.iter().flatten().copied()
    }
}

impl<'de> Deserialize<'de> for Shuffle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Shuffle, D::Error> {
        from_text(deserializer, "marks in quotes, such as \"abc\"", Shuffle::parse)
    }
}

bitflags::bitflags! {
    /// What a cell of a drawing may be. With chance or a shuffle, it may be any of several.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Fates: u8 {
        /// Safe ground.
        const GROUND = 1;
        /// Not solid, and not safe.
        const PERIL = 1 << 1;
        /// Solid.
        const WALL = 1 << 2;
        /// A door: plain, secret or locked.
        const DOOR = 1 << 3;
        /// Something that a key or a rule makes into a way.
        const OPENED = 1 << 4;
        /// Something that a search, a fire, a branch or its own rules may make into one.
        const MAY_OPEN = 1 << 5;
    }
}

/// What is known of a drawing at load.
#[derive(Debug, Default)]
pub(crate) struct Legend {
    /// For each mark that a part has, or that a shuffle may give to one.
    fates: BTreeMap<Mark, Fates>,
    /// Whether it has no rim, and so stands in open floor.
    pub is_open: bool,
}

impl Legend {
    fn of(tables: &Tables, machine: &MachineKind, map: &Drawing) -> Legend {
        let marks = machine.parts.values().filter_map(|part| part.mark);
        let marks =
            BTreeSet::from_iter(marks.chain(machine.shuffle.iter().flat_map(Shuffle::marks)));
        let own: BTreeMap<_, _> =
            marks.iter().map(|&mark| (mark, fates_of(tables, machine, map, mark))).collect();
        let mut legend = Legend::default();
        for mark in marks {
            legend
                .fates
                .insert(mark, machine.marks_like(mark).iter().map(|other| own[other]).collect());
        }
        if machine.level_of.is_some() {
            return legend;
        }
        let drawing = map.turned(Turn::default(), 1);
        let edge = drawing.outside().widened() & &drawing.mask(|_| true);
        let gaps = legend.gaps(&drawing) & &edge;
        let is_way_in = |mark| mark == Mark::JOIN || legend.is_door(mark);
        let has_way_in = drawing.mask(is_way_in).meets(&edge);
        legend.is_open = !gaps.is_empty() && (!has_way_in || gaps.count() * 2 >= edge.count());
        legend
    }

    /// What a cell with a mark may be.
    pub fn fates(&self, mark: Mark) -> Fates {
        self.fates.get(&mark).copied().unwrap_or_else(|| bare_fates(mark))
    }

    /// Whether a cell with a mark is always safe ground.
    pub fn is_sure(&self, mark: Mark) -> bool {
        self.fates(mark) - Fates::DOOR == Fates::GROUND
    }

    /// Whether a cell with a mark may be a door of any kind.
    pub fn is_door(&self, mark: Mark) -> bool {
        self.fates(mark).contains(Fates::DOOR)
    }

    /// Whether a cell with a mark is always the wall that `#` stands for.
    pub fn is_rock(&self, mark: Mark) -> bool {
        mark == Mark::WALL && self.fates(mark) == Fates::WALL
    }

    /// The cells of a drawing that would be gaps in its rim.
    pub fn gaps(&self, drawing: &Drawing) -> Mask {
        drawing.mask(|mark| {
            mark != Mark::JOIN
                && !self.is_door(mark)
                && self.fates(mark).intersects(Fates::GROUND | Fates::PERIL)
        })
    }
}

/// What a cell is that no part takes.
fn bare_fates(mark: Mark) -> Fates {
    match mark {
        Mark::SPACE | Mark::WALL | Mark::UP | Mark::DOWN => Fates::WALL,
        Mark::DOOR => Fates::GROUND | Fates::DOOR,
        _ => Fates::GROUND,
    }
}

/// What the parts that have one mark may make of its cells.
fn fates_of(tables: &Tables, machine: &MachineKind, map: &Drawing, mark: Mark) -> Fates {
    let mut fates = Fates::empty();
    let mut is_any_left = true;
    let counts = machine.marks_like(mark).into_iter().map(|other| map.count(other) as i32);
    let most_cells = counts.max().unwrap_or(0);
    for (nth, part) in machine.parts.values().enumerate().filter(|(_, it)| it.mark == Some(mark)) {
        fates |= match part.tile.map(|tile| &tables[tile]) {
            Some(tile) => fates_of_tile(tile),
            None => bare_fates(part.material.unwrap_or(mark)),
        };
        if part.tile.is_some_and(|tile| may_become_stairs(tables, tile)) {
            fates |= Fates::MAY_OPEN;
        }
        if part.opens_with.is_some() {
            fates |= Fates::DOOR | Fates::OPENED;
        }
        let opens = |effect: &Effect| {
            matches!(effect.account().terrain, TerrainChange::Lays { tile, part, .. }
                if part == Place::of_part(nth) && !tables[tile].blocks())
        };
        if machine.rules.values().flat_map(Rule::effects).any(opens) {
            fates |= Fates::OPENED;
        }
        let takes_all = |other: &Part| {
            let is_enough =
                other.chance.is_none() && other.spacing.0 == 0 && other.count.least() >= most_cells;
            other.mark == Some(mark) && (other.takes_all_marked() || is_enough)
        };
        let mut alternatives = machine.parts.values().filter(|other| other.either == part.either);
        is_any_left &= !(takes_all(part) && (part.either.is_none() || alternatives.all(takes_all)));
    }
    if is_any_left { fates | bare_fates(mark) } else { fates }
}

/// Whether a branch's entrance or portal may take the place of a tile.
fn may_become_stairs(tables: &Tables, tile: Id<Tile>) -> bool {
    let mut looks = tables.branches.iter().flat_map(|(_, branch)| [branch.entrance, branch.portal]);
    looks.any(|look| look.in_place_of == Some(tile))
}

fn fates_of_tile(tile: &Tile) -> Fates {
    let mut fates = match (tile.is(Property::Solid), tile.blocks()) {
        (true, _) => Fates::WALL,
        (false, true) => Fates::PERIL,
        (false, false) => Fates::GROUND,
    };
    fates.set(Fates::MAY_OPEN, tile.traits.contains(Traits::MAY_OPEN));
    fates.set(Fates::DOOR, tile.traits.intersects(Traits::DOOR | Traits::SECRET));
    fates
}

impl MachineKind {
    /// The marks that a shuffle may exchange with one, itself included.
    pub(crate) fn marks_like(&self, mark: Mark) -> Vec<Mark> {
        let mut alike = vec![mark];
        // Each shuffle works on what the one before it has left, so one pass may not find all.
        for shuffle in self.shuffle.iter().chain(self.shuffle.iter().rev()) {
            for nth in 0..shuffle.groups[0].len() {
                let column = shuffle.groups.iter().map(|group| group[nth]);
                if column.clone().any(|other| alike.contains(&other)) {
                    alike.extend(column);
                    alike.sort_unstable();
                    alike.dedup();
                }
            }
        }
        alike
    }

    /// The fewest cells that a mark may have, once they are shuffled.
    pub(crate) fn fewest_marked(&self, map: &Drawing, mark: Mark) -> i32 {
        self.marks_like(mark).into_iter().map(|other| map.count(other)).min().unwrap_or(0) as i32
    }

    /// How many cells of its mark are sure to be left for a part, as far as that can be known.
    fn cells_left_for(&self, map: &Drawing, nth: usize, mark: Mark) -> i32 {
        let mut left = self.fewest_marked(map, mark);
        for part in self.parts.values().take(nth).filter(|part| part.mark == Some(mark)) {
            let offered = part.written_count.as_ref().map_or(part.usual_count(left), Amount::most);
            left -= offered.min(left) * part.chance.as_ref().map_or(100, |it| it.at(1)) / 100;
        }
        left
    }
}

impl Tables {
    /// Gives each part its count, and each drawing its legend.
    pub(super) fn read_legends(&mut self) {
        let ids: Vec<_> = self.machines.iter().map(|(id, _)| id).collect();
        for id in ids {
            self.note_single_parts(id);
            let machine = &*self.machines[id];
            if machine.is_past_limits() {
                continue;
            }
            let count_of = |(nth, part): (usize, &Part)| {
                let usual = match machine.map.as_ref().zip(part.mark) {
                    Some((map, mark)) => part.usual_count(machine.cells_left_for(map, nth, mark)),
                    None => 1,
                };
                part.written_count.clone().unwrap_or_else(|| Amount::exactly(usual))
            };
            let counts: Vec<_> = machine.parts.values().enumerate().map(count_of).collect();
            for (part, count) in self.machines.row_mut(id).parts.values_mut().zip(counts) {
                part.count = count;
            }
            let machine = &*self.machines[id];
            let legend = machine.map.as_ref().map(|map| Legend::of(self, machine, map));
            self.machines.row_mut(id).legend = legend.unwrap_or_default();
        }
    }

    fn note_single_parts(&mut self, id: Id<MachineKind>) {
        for nth in 0..self[id].parts.len() {
            let part = &self[id].parts[nth];
            let is_single = part.holds.is_some() || part.item.is_some_and(|item| self[item].vital);
            self.machines.row_mut(id).parts[nth].is_single = is_single;
        }
    }
}
