//! Monsters in play.

use super::body::{LARGEST_FIGURE, percent_of};
use super::{Body, Thing};
use crate::content::{Behaviour, Content, Id, MonsterKind, Movement, Quality, State};
use crate::grid::Pos;
use crate::level::{Monster, id_type};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

id_type! {
    /// One creature of a level, for as long as it is there.
    CreatureId
}

/// A monster in play.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Creature {
    /// Its id on its level.
    pub id: CreatureId,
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
    /// How many times it has grown stronger.
    #[serde(default)]
    pub rank: u8,
    pub(super) mind: Mind,
}

/// Whose side a creature is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// Against the player.
    Wild,
    /// A prisoner, until the player frees it.
    Captive,
    /// With the player.
    Ally,
}

/// What a creature is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mood {
    /// Hidden until it is woken. It takes up no cell.
    Dormant,
    /// It does nothing until it notices the player.
    Asleep,
    /// It is awake, and does not know of the player.
    Unaware,
    /// It is after its foe.
    Hunting,
    /// It runs from its foe.
    Fleeing,
}

impl Mood {
    /// Whether it knows of the player.
    pub(crate) fn is_aware(self) -> bool {
        matches!(self, Mood::Hunting | Mood::Fleeing)
    }

    /// Whether it is there to be surprised.
    pub(super) fn is_unready(self) -> bool {
        matches!(self, Mood::Asleep | Mood::Unaware)
    }
}

/// What goes on in a creature that does not show.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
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
    /// Whether it was summoned, or split off another.
    pub is_conjured: bool,
    /// Whether it came to the level during play, and so keeps on the move.
    pub is_wanderer: bool,
    /// Whether it is still making its way toward the player's part of the level.
    pub prowls: bool,
    /// The foes that it has helped to kill, as an ally.
    pub kills: u32,
    /// The states that it has learnt from them.
    pub learnt: Vec<Id<State>>,
}

impl Creature {
    pub(super) fn new(content: &Content, monster: Monster) -> Creature {
        let kind = &content[monster.kind];
        let mutation = monster.mutation.map(|id| &content[id]);
        let full = percent_of(kind.health.0, mutation.map_or(100, |mutation| mutation.health.0));
        let mut body = Body::new(monster.at, full.clamp(1, LARGEST_FIGURE));
        let states =
            kind.states.iter().chain(mutation.into_iter().flat_map(|mutation| &mutation.states));
        body.lasting = states.map(|&state| (state, 1)).collect();
        let mood = if monster.dormant {
            Mood::Dormant
        } else if kind.does(Behaviour::Sleeps) && !monster.captive {
            Mood::Asleep
        } else {
            Mood::Unaware
        };
        let side = if monster.captive { Side::Captive } else { Side::Wild };
        Creature {
            id: CreatureId::default(),
            monster,
            body,
            side,
            mood,
            pack: Vec::new(),
            rank: 0,
            mind: Mind::default(),
        }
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

    /// Whether a gate, a vital item or a machine's prize depends on the player getting at it.
    pub(crate) fn is_needed(&self, content: &Content) -> bool {
        let has_a_prize =
            self.monster.machine.is_some() && !self.pack.is_empty() && !self.mind.has_stolen;
        self.monster.post.is_some()
            || has_a_prize
            || self.pack.iter().any(|thing| thing.is_vital(content))
    }

    /// Whether it stays where it is put, and nobody has to fight it.
    pub(super) fn may_be_in_a_way(&self, content: &Content) -> bool {
        let can_be_passed = self.side != Side::Wild && !self.is_fixed(content);
        let has_fled = self.mood == Mood::Fleeing && self.body.at != self.monster.at;
        self.mood != Mood::Dormant
            && !has_fled
            && self.monster.never_moves(content)
            && !can_be_passed
            && !self.is_needed(content)
    }

    /// Whether the two differ in nothing that shows but place, health and mood.
    pub(super) fn is_like(&self, other: &Creature) -> bool {
        self.monster == other.monster
            && self.side == other.side
            && self.pack == other.pack
            && self.rank == other.rank
            && self.body.lasting == other.body.lasting
            && self.body.full == other.body.full
            && self.body.states == other.body.states
    }
}
