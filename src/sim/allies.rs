//! Allies that grow, and that can be raised from the dead.

use super::body::{LARGEST_FIGURE, percent_of};
use super::{Creature, CreatureEvent, CreatureId, GameEvent, Mood, Scene, Side, Who};
use crate::content::{Content, Id, MonsterKind, Mutation, State};
use crate::grid::Pos;
use crate::level::Monster;
use serde::{Deserialize, Serialize};

/// How many dead allies are remembered. The best are kept.
const MOST_FALLEN: usize = 8;

/// An ally that has died.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fallen {
    /// What it was.
    pub kind: Id<MonsterKind>,
    /// Its mutation.
    pub mutation: Option<Id<Mutation>>,
    /// Its rank.
    pub rank: u8,
    /// Its health when it was unhurt.
    pub full: i32,
    /// The states that it had learnt.
    pub learnt: Vec<Id<State>>,
}

impl Creature {
    /// The percentage of their written amounts that its blows and casts have.
    pub fn force(&self, content: &Content) -> i32 {
        let each = content.combat.allies.as_ref().map_or(0, |ranks| ranks.force.0);
        100 + each * i32::from(self.rank)
    }

    /// Whether it fights for the player, and is there to stay.
    fn is_companion(&self) -> bool {
        self.side == Side::Ally && !self.mind.is_conjured && self.mind.fades.is_none()
    }

    fn learn(&mut self, state: Id<State>) {
        self.mind.learnt.push(state);
        self.body.lasting.push((state, 1));
    }
}

impl Scene {
    /// Gives a creature some ranks, as far as there are any more, and heals it.
    pub(super) fn empower(&mut self, id: CreatureId, gain: i32) {
        let content = self.content().clone();
        let Some(ranks) = &content.combat.allies else { return };
        let Some(creature) = self.floor.crowd.get_mut(id) else { return };
        let gain = gain.min(ranks.most.0 - i32::from(creature.rank)).max(0);
        creature.rank += gain as u8;
        let each = percent_of(creature.kind(&content).health.0, ranks.health.0);
        creature.body.toughen(each.saturating_mul(gain).min(LARGEST_FIGURE));
        creature.body.heal(creature.body.full);
        if gain > 0 {
            self.tell_of(Who::Creature(id), CreatureEvent::Grew);
        }
    }

    /// Notes a creature's death: an ally's for raising it, and a foe's for the allies who saw to it.
    pub(super) fn note_death(&mut self, id: CreatureId, by: Option<Who>) {
        let Some(dead) = self.floor.crowd.get(id).cloned() else { return };
        let is_ally = |who| self.creature(who).is_some_and(|it| it.side == Side::Ally);
        let is_won = by.is_some_and(|who| who == Who::Player || is_ally(who));
        if dead.is_companion() {
            self.remember(dead);
        } else if is_won && dead.side == Side::Wild && !dead.mind.is_conjured {
            let sight = &self.floor.sight;
            let is_there = |it: &Creature| it.is_companion() && sight.is_in_line(it.body.at);
            for ally in self.floor.crowd.ids_where(is_there) {
                self.season(ally, &dead);
            }
        }
    }

    /// Counts a kill for an ally, which may gain a rank by it, and learn from the foe.
    fn season(&mut self, id: CreatureId, foe: &Creature) {
        let content = self.content().clone();
        let Some(ranks) = &content.combat.allies else { return };
        let Some(ally) = self.floor.crowd.get_mut(id) else { return };
        let is_new = |state: &Id<State>| ally.body.lasting.iter().all(|(own, _)| own != state);
        let mut lessons = foe.body.lasting.iter().map(|&(state, _)| state);
        let lesson = lessons.find(|state| ranks.learns.contains(state) && is_new(state));
        let lesson = lesson.filter(|_| ally.mind.learnt.len() < ally.rank.into());
        ally.mind.kills += 1;
        let has_grown = ranks.kills.0 > 0 && ally.mind.kills.is_multiple_of(ranks.kills.0 as u32);
        if let Some(state) = lesson {
            ally.learn(state);
            self.tell_of(Who::Creature(id), CreatureEvent::Learnt(state));
        }
        if has_grown {
            self.empower(id, 1);
        }
    }

    fn remember(&mut self, ally: Creature) {
        let Monster { kind, mutation, .. } = ally.monster;
        let fallen = &mut self.player.fallen;
        let full = ally.body.full;
        fallen.push(Fallen { kind, mutation, rank: ally.rank, full, learnt: ally.mind.learnt });
        fallen.sort_by_key(|it| std::cmp::Reverse(it.full));
        fallen.truncate(MOST_FALLEN);
    }

    /// Brings back the best of the dead allies, near a cell. Says whether there was one.
    pub(super) fn raise(&mut self, near: Pos) -> bool {
        let best = self.player.fallen.first();
        let Some(at) = best.and_then(|best| self.free_cell_near(near, best.kind)) else {
            self.tell(GameEvent::NobodyToRaise);
            return false;
        };
        let Fallen { kind, mutation, rank, full, learnt } = self.player.fallen.remove(0);
        let mut ally =
            Creature::new(self.content(), Monster { mutation, ..Monster::lone(kind, at) });
        ally.side = Side::Ally;
        ally.mood = Mood::Unaware;
        ally.rank = rank;
        ally.body.full = full.clamp(1, LARGEST_FIGURE);
        ally.body.health = ally.body.full;
        for state in learnt {
            ally.learn(state);
        }
        self.add_creature(ally);
        if let Some(who) = self.who_is_at(at) {
            self.tell_of(who, CreatureEvent::Raised);
        }
        true
    }
}
