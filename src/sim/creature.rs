//! Monsters in play, and the crowd of them on one level.

use super::body::{MOST, percent_of};
use super::{Body, Thing};
use crate::content::{Behaviour, Content, Id, MonsterKind, Movement, Mutation, Quality};
use crate::grid::Pos;
use crate::level::Monster;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A monster in play.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Creature {
    /// Its number on its level.
    pub id: u32,
    /// What it is, and how the level placed it: `at` is where it began.
    pub monster: Monster,
    /// Where it is now, and how it fares.
    pub body: Body,
    /// Whose side it is on.
    pub side: Side,
    /// What it is about.
    pub mood: Mood,
    /// What it carries.
    pub pack: Vec<Thing>,
    pub(super) mind: Mind,
}

/// Whose side a creature is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Side {
    Wild,
    Captive,
    Ally,
}

/// What a creature is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Mood {
    /// Hidden until it is woken. It takes up no cell.
    Dormant,
    Asleep,
    Unaware,
    Hunting,
    Fleeing,
}

/// What goes on in a creature that does not show.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Mind {
    /// Hundredths of a move.
    pub energy: u16,
    /// The step that it wanders by.
    pub heading: Pos,
    /// The turn on which it last knew where the player was.
    pub scented: u32,
    /// For each of its casts, the turn on which it is ready again.
    pub ready: BTreeMap<usize, u32>,
    /// Whether it is making off with something.
    pub has_stolen: bool,
    /// The turn on which it is gone, if it was summoned for a time.
    pub fades: Option<u32>,
}

impl Creature {
    pub(super) fn new(content: &Content, monster: Monster) -> Creature {
        let (kind, mutation) =
            (&content[monster.kind], monster.mutation.map(|id: Id<Mutation>| &content[id]));
        let full = percent_of(kind.health.0, mutation.map_or(100, |mutation| mutation.health.0));
        let mut body = Body::new(monster.at, full.clamp(1, MOST));
        let states =
            kind.states.iter().chain(mutation.into_iter().flat_map(|mutation| &mutation.states));
        body.lasting = states.map(|&state| (state, 1)).collect();
        let mood = match monster.dormant {
            true => Mood::Dormant,
            false if kind.does(Behaviour::Sleeps) && !monster.captive => Mood::Asleep,
            false => Mood::Unaware,
        };
        let side = if monster.captive { Side::Captive } else { Side::Wild };
        Creature { id: 0, monster, body, side, mood, pack: Vec::new(), mind: Mind::default() }
    }

    /// Its row.
    pub fn kind<'a>(&self, content: &'a Content) -> &'a MonsterKind {
        &content[self.monster.kind]
    }

    /// How it gets about now.
    pub(crate) fn moves(&self, content: &Content) -> Movement {
        if self.body.is(content, Quality::Flying) {
            Movement::Flies
        } else {
            self.kind(content).moves
        }
    }

    /// Whether it would do the player harm, and can be harmed.
    pub(crate) fn is_foe(&self, content: &Content) -> bool {
        self.side == Side::Wild && self.mood != Mood::Dormant && !self.is_guardian(content)
    }

    /// Whether it marches, and so cannot be hurt.
    pub(crate) fn is_guardian(&self, content: &Content) -> bool {
        self.kind(content).does(Behaviour::Marches)
    }

    /// Whether nothing moves it but its own rules.
    pub(crate) fn is_fixed(&self, content: &Content) -> bool {
        self.kind(content).is_fixed()
    }

    /// Whether a gate or a vital item depends on the player getting at it.
    pub(super) fn is_needed(&self, content: &Content) -> bool {
        self.monster.post.is_some() || self.pack.iter().any(|thing| content[thing.goods.kind].vital)
    }

    /// Whether the two differ in nothing that shows but place, health and mood.
    pub(super) fn is_like(&self, other: &Creature) -> bool {
        (self.monster, self.side, &self.pack) == (other.monster, other.side, &other.pack)
            && (self.body.full, &self.body.states) == (other.body.full, &other.body.states)
    }
}

/// The creatures of a level, by id and by cell.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "(u32, Vec<Creature>)", into = "(u32, Vec<Creature>)")]
pub struct Crowd {
    last_id: u32,
    all: BTreeMap<u32, Creature>,
    /// Those that are not dormant.
    by_cell: BTreeMap<Pos, u32>,
}

impl Crowd {
    /// Every creature, dormant ones too, by id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Creature> + Clone {
        self.all.values()
    }

    /// The creature with an id, if it is still there.
    pub fn get(&self, id: u32) -> Option<&Creature> {
        self.all.get(&id)
    }

    /// The creature that takes up a cell.
    pub fn at(&self, pos: Pos) -> Option<&Creature> {
        self.get(*self.by_cell.get(&pos)?)
    }

    /// To change its cell, or to wake it, use [`Crowd::put`].
    pub(super) fn get_mut(&mut self, id: u32) -> Option<&mut Creature> {
        self.all.get_mut(&id)
    }

    /// Adds a newcomer, and gives its id.
    pub(super) fn add(&mut self, creature: Creature) -> u32 {
        self.put(Creature { id: self.last_id.wrapping_add(1), ..creature });
        self.last_id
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

    pub(super) fn remove(&mut self, id: u32) -> Option<Creature> {
        self.vacate(id);
        self.all.remove(&id)
    }

    pub(super) fn relocate(&mut self, id: u32, to: Pos) {
        self.vacate(id);
        if let Some(creature) = self.all.get_mut(&id) {
            creature.body.at = to;
            self.by_cell.extend((creature.mood != Mood::Dormant).then_some((to, id)));
        }
    }

    fn vacate(&mut self, id: u32) {
        if let Some(at) = self
            .get(id)
            .map(|creature| creature.body.at)
            .filter(|at| self.by_cell.get(at) == Some(&id))
        {
            self.by_cell.remove(&at);
        }
    }
}

impl From<(u32, Vec<Creature>)> for Crowd {
    fn from((last_id, all): (u32, Vec<Creature>)) -> Crowd {
        let mut crowd = Crowd { last_id, ..Crowd::default() };
        for creature in all {
            crowd.put(creature);
        }
        crowd
    }
}

impl From<Crowd> for (u32, Vec<Creature>) {
    fn from(crowd: Crowd) -> (u32, Vec<Creature>) {
        (crowd.last_id, crowd.all.into_values().collect())
    }
}
