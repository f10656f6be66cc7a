//! The creatures of one level.

use super::{Creature, CreatureId, Mood};
use crate::grid::{Pos, Rect};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The creatures of a level, by id and by cell.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "(CreatureId, Vec<Creature>)", into = "(CreatureId, Vec<Creature>)")]
pub struct Crowd {
    last_id: CreatureId,
    all: BTreeMap<CreatureId, Creature>,
    /// Those that are not dormant.
    by_cell: BTreeMap<Pos, CreatureId>,
}

impl Crowd {
    /// Every creature, dormant ones too, by id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Creature> + Clone {
        self.all.values()
    }

    /// The creature with an id, if it is still there.
    pub fn get(&self, id: CreatureId) -> Option<&Creature> {
        self.all.get(&id)
    }

    /// The creature that takes up a cell.
    pub fn at(&self, pos: Pos) -> Option<&Creature> {
        self.get(*self.by_cell.get(&pos)?)
    }

    /// The ids of those that pass a test, for work that may change the crowd as it goes.
    pub(super) fn ids_where(&self, test: impl Fn(&Creature) -> bool) -> Vec<CreatureId> {
        self.iter().filter(|creature| test(creature)).map(|creature| creature.id).collect()
    }

    /// The ids of those within some steps of a cell that are not dormant, in order.
    pub(super) fn ids_near(&self, center: Pos, steps: i32) -> Vec<CreatureId> {
        let near = Rect::around(center, steps);
        let in_columns = self.by_cell.range(near.min..near.end);
        let mut ids: Vec<_> =
            in_columns.filter(|&(&at, _)| near.contains(at)).map(|(_, &id)| id).collect();
        ids.sort_unstable();
        ids
    }

    /// To change its cell, or to wake it, use [`Crowd::put`].
    pub(crate) fn get_mut(&mut self, id: CreatureId) -> Option<&mut Creature> {
        self.all.get_mut(&id)
    }

    /// Adds a newcomer, with the next id.
    pub(super) fn add(&mut self, creature: Creature) {
        self.put(Creature { id: CreatureId(self.last_id.0.wrapping_add(1)), ..creature });
    }

    /// Puts a creature in, in place of any with its id.
    pub(super) fn put(&mut self, creature: Creature) {
        self.remove(creature.id);
        self.last_id = self.last_id.max(creature.id);
        if creature.mood != Mood::Dormant {
            self.by_cell.insert(creature.body.at, creature.id);
        }
        self.all.insert(creature.id, creature);
    }

    pub(super) fn remove(&mut self, id: CreatureId) -> Option<Creature> {
        self.vacate(id);
        self.all.remove(&id)
    }

    pub(super) fn relocate(&mut self, id: CreatureId, to: Pos) {
        self.vacate(id);
        if let Some(creature) = self.all.get_mut(&id) {
            creature.body.at = to;
            if creature.mood != Mood::Dormant {
                self.by_cell.insert(to, id);
            }
        }
    }

    fn vacate(&mut self, id: CreatureId) {
        if let Some(creature) = self.all.get(&id)
            && self.by_cell.get(&creature.body.at) == Some(&id)
        {
            self.by_cell.remove(&creature.body.at);
        }
    }
}

impl From<(CreatureId, Vec<Creature>)> for Crowd {
    fn from((last_id, all): (CreatureId, Vec<Creature>)) -> Crowd {
        let mut crowd = Crowd { last_id, ..Crowd::default() };
        for creature in all {
            crowd.put(creature);
        }
        crowd
    }
}

impl From<Crowd> for (CreatureId, Vec<Creature>) {
    fn from(crowd: Crowd) -> (CreatureId, Vec<Creature>) {
        (crowd.last_id, crowd.all.into_values().collect())
    }
}
