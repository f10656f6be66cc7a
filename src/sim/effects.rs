//! Effects that fall on creatures, and those that hold others.

use super::agenda::EffectContext;
use super::body::{LARGEST_FIGURE, percent_of};
use super::thing::MOST_ENCHANTMENT;
use super::{
    Body, Creature, CreatureEvent, CreatureId, GameEvent, ItemEvent, Mood, Scene, Side, Who,
};
use crate::content::{
    Amount, Combinator, CreatureEffect, Effect, Id, MonsterKind, Property, State, Traits, Weighted,
};
use crate::grid::{By, Pos, Rect};
use crate::level::Monster;
use crate::rules;

/// Monsters that breed stop once a level has one more for this many of its cells.
const CELLS_FOR_EACH_NEWCOMER: usize = 20;

impl Scene {
    pub(super) fn apply_effect(&mut self, effect: &Effect, context: &EffectContext) {
        match effect {
            Effect::OnCells(_) => self.set_off(std::slice::from_ref(effect), context.clone()),
            Effect::OnCreatures(effect) => self.affect_creatures(effect, context),
            Effect::Combinator(combinator) => self.combine(combinator, context),
        }
    }

    fn combine(&mut self, combinator: &Combinator, context: &EffectContext) {
        match combinator {
            Combinator::Maybe { chance, then } => {
                if self.rng.chance(chance.0) {
                    self.set_off(then, context.clone());
                } else {
                    // The subject of a failed try still knows of it.
                    self.subject(context);
                }
            }
            Combinator::Itself(then) => {
                let at = self.place_of_cause(context).unwrap_or(context.at);
                self.set_off(then, EffectContext { on: context.by, at, ..context.clone() });
            }
            Combinator::Raise(then) => {
                if self.raise(context.at) {
                    self.set_off(then, context.clone());
                }
            }
            Combinator::Swap { on, then } => {
                if self.swap(context.at, *on) {
                    self.set_off(then, context.clone());
                }
            }
            Combinator::Burst { radius, then } => {
                self.blasts.push((context.at, radius.0));
                let blast = rules::view_window(&self.floor.level.terrain, context.at, radius.0);
                for at in blast.cells() {
                    let on = self.who_is_at(at);
                    if on.is_some() && on != context.by {
                        let source = context.at;
                        self.set_off(then, EffectContext { on, at, source, ..context.clone() });
                    }
                }
            }
        }
    }

    /// Each arm that ends early does so for want of someone that the effect works on.
    fn affect_creatures(&mut self, effect: &CreatureEffect, context: &EffectContext) {
        match effect {
            CreatureEffect::Say(text) => self.say_if_witnessed(text, context),
            CreatureEffect::Harm(amount) => {
                let Some(subject) = self.subject(context) else { return };
                let harm = self.roll(amount, context);
                self.hurt(subject, harm, context.by, &context.blame);
            }
            CreatureEffect::Heal(amount) => self.change_body(amount, context, Body::heal),
            CreatureEffect::Toughen(amount) => self.change_body(amount, context, Body::toughen),
            CreatureEffect::Give { state, turns } => {
                let Some(subject) = self.subject(context) else { return };
                let turns = self.roll(turns, context);
                self.give(subject, *state, turns);
            }
            CreatureEffect::Cure(states) => {
                let Some(subject) = self.subject(context) else { return };
                for &state in states {
                    self.end_state(subject, state);
                }
            }
            CreatureEffect::Teleport(distance) => {
                let Some(subject) = self.movable_subject(context) else { return };
                if self.can_displace(subject, context) {
                    self.teleport(subject, distance.0);
                }
            }
            CreatureEffect::Shove(cells) => {
                let Some(subject) = self.movable_subject(context) else { return };
                if self.can_displace(subject, context) {
                    self.shove(subject, cells.0, context);
                }
            }
            CreatureEffect::Tame => {
                let Some(Who::Creature(id)) = self.movable_subject(context) else { return };
                self.tell_of(Who::Creature(id), CreatureEvent::Tamed);
                self.enlist(id);
            }
            CreatureEffect::Transform => {
                let Some(Who::Creature(id)) = self.movable_subject(context) else { return };
                self.transform(id);
            }
            CreatureEffect::Strengthen(amount) => {
                let Some(Who::Player) = self.subject(context) else { return };
                let gain = amount.roll(self.depth(), &mut self.rng);
                self.player.strength =
                    self.player.strength.saturating_add(gain).min(LARGEST_FIGURE);
            }
            CreatureEffect::Feed(amount) => {
                let Some(Who::Player) = self.subject(context) else { return };
                let nutrition = amount.roll(self.depth(), &mut self.rng);
                self.feed(nutrition);
            }
            CreatureEffect::Enchant(amount) => {
                let Some(Who::Player) = self.subject(context) else { return };
                self.enchant(amount, context.chosen);
            }
            CreatureEffect::Identify => {
                let Some(Who::Player) = self.subject(context) else { return };
                self.identify(context.chosen);
            }
            CreatureEffect::Curse => {
                let Some(Who::Player) = self.subject(context) else { return };
                self.curse();
            }
            CreatureEffect::Uncurse => {
                let Some(Who::Player) = self.subject(context) else { return };
                self.uncurse();
            }
            CreatureEffect::Empower(amount) => {
                let Some(Who::Creature(id)) = self.subject(context) else { return };
                let ranks = amount.roll(self.depth(), &mut self.rng);
                self.empower(id, ranks);
            }
            CreatureEffect::Recharge => {
                let Some(Who::Player) = self.subject(context) else { return };
                for thing in &mut self.player.pack {
                    thing.spent = 0;
                }
            }
            CreatureEffect::Reveal(knowledge) => {
                let Some(Who::Player) = self.subject(context) else { return };
                self.reveal(*knowledge);
            }
            CreatureEffect::Steal => {
                let Some(Who::Player) = self.subject(context) else { return };
                let Some(Who::Creature(thief)) = context.by else { return };
                self.steal(thief);
            }
            CreatureEffect::Leap => self.leap(context),
            CreatureEffect::Split => self.split(context),
            CreatureEffect::Alarm(radius) => self.alarm(context.at, radius.0),
            CreatureEffect::Summon { monster, count, turns } => {
                let fades =
                    turns.as_ref().map(|turns| self.turn + self.roll(turns, context) as u32);
                for _ in 0..count.roll(self.depth(), &mut self.rng) {
                    self.summon(*monster, fades, context);
                }
            }
        }
    }

    /// Whoever an effect falls on, if they are still there. If the player is behind it, they are
    /// provoked.
    fn subject(&mut self, context: &EffectContext) -> Option<Who> {
        let subject = context.on?;
        self.body(subject)?;
        if context.by == Some(Who::Player) {
            self.provoke(subject);
        }
        Some(subject)
    }

    /// As [`Scene::subject`], unless that is a turret or a guardian.
    fn movable_subject(&mut self, context: &EffectContext) -> Option<Who> {
        let subject = self.subject(context)?;
        let is_fixed = self.creature(subject).is_some_and(|it| it.is_fixed(self.content()));
        if is_fixed { None } else { Some(subject) }
    }

    /// Says whether an effect may move someone. A creature that is needed must let itself be got at:
    /// it moves nobody, and only the player moves it.
    fn can_displace(&mut self, subject: Who, context: &EffectContext) -> bool {
        let is_needed =
            |&who: &Who| self.creature(who).is_some_and(|it| it.is_needed(self.content()));
        let bound = context.by.into_iter().chain([subject]).find(is_needed);
        let Some(bound) = bound else { return true };
        if context.by == Some(Who::Player) {
            return true;
        }
        self.tell_of(bound, CreatureEvent::Bound);
        false
    }

    fn place_of_cause(&self, context: &EffectContext) -> Option<Pos> {
        self.place_of(context.by?)
    }

    /// Rolls an amount, with the effect's force: for harm, healing and durations, which a staff's
    /// enchantment raises. Strength, nutrition and counts are rolled as written, with `Amount::roll`.
    fn roll<const LOW: i32, const HIGH: i32>(
        &mut self,
        amount: &Amount<LOW, HIGH>,
        context: &EffectContext,
    ) -> i32 {
        percent_of(amount.roll(self.depth(), &mut self.rng), context.force).min(LARGEST_FIGURE)
    }

    /// Changes the subject's body by a rolled amount.
    fn change_body<const LOW: i32, const HIGH: i32>(
        &mut self,
        amount: &Amount<LOW, HIGH>,
        context: &EffectContext,
        change: fn(&mut Body, i32),
    ) {
        let Some(subject) = self.subject(context) else { return };
        let amount = self.roll(amount, context);
        if let Some(body) = self.body_mut(subject) {
            change(body, amount);
        }
    }

    pub(super) fn feed(&mut self, nutrition: i32) {
        let full = self.content().hunger.full.0;
        self.player.nutrition = self.player.nutrition.saturating_add(nutrition).clamp(0, full);
    }

    /// Puts someone in a state, or keeps them in it for longer.
    pub(super) fn give(&mut self, who: Who, state: Id<State>, turns: i32) {
        if self.creature(who).is_some_and(|it| it.kind(self.content()).immune.contains(&state)) {
            return;
        }
        let ends = self.turn + turns.max(1) as u32;
        let Some(body) = self.body_mut(who) else { return };
        if let Some(old_end) = body.states.get_mut(&state) {
            *old_end = ends.max(*old_end);
        } else {
            body.states.insert(state, ends);
            self.tell_of(who, CreatureEvent::Entered(state));
        }
    }

    /// Enchants the item in a place of the pack, or else the first that is worn.
    fn enchant(&mut self, amount: &Amount<1, 20>, chosen: Option<usize>) {
        let depth = self.depth();
        let first_worn = || self.player.pack.iter().position(|it| it.is_worn && !it.is_pledged);
        let Some(slot) = chosen.or_else(first_worn) else { return };
        let Some(thing) = self.player.pack.get_mut(slot) else { return };
        let gain = amount.roll(depth, &mut self.rng);
        thing.goods.enchantment = (thing.goods.enchantment + gain).min(MOST_ENCHANTMENT);
        // It is no longer what was lent.
        thing.home = None;
        let thing = *thing;
        self.player.refit(self.floor.level.content());
        self.tell_of_item(&thing, ItemEvent::Enchanted);
        self.lift_curse(slot);
    }

    fn steal(&mut self, id: CreatureId) {
        let content = self.floor.level.content();
        let Some(thief) = self.floor.crowd.get_mut(id) else { return };
        if thief.mind.has_stolen {
            return;
        }
        let is_loose = |&slot: &usize| {
            let thing = &self.player.pack[slot];
            !thing.is_worn && !thing.is_for_a_puzzle(content)
        };
        let mut loose: Vec<_> = (0..self.player.pack.len()).filter(is_loose).collect();
        let Some(slot) = self.rng.take(&mut loose) else { return };
        let thing = self.player.draw_one(content, slot);
        thief.pack.push(thing);
        thief.mind.has_stolen = true;
        thief.mood = Mood::Fleeing;
        self.tell_of(Who::Creature(id), CreatureEvent::Stole(self.label(&thing)));
    }

    fn alarm(&mut self, at: Pos, radius: i32) {
        for id in self.floor.crowd.ids_where(|it| it.body.at.steps_to(at) <= radius) {
            self.provoke(Who::Creature(id));
        }
    }

    /// Drives someone along a line. A pit or a hazard takes a monster; the player stops short of all
    /// but a pit, and of anywhere with no way back.
    fn shove(&mut self, who: Who, cells: i32, context: &EffectContext) {
        let Some(start) = self.place_of(who) else { return };
        let mut source = self.place_of_cause(context).unwrap_or(context.source);
        if source == start {
            // From right underfoot, it goes any way.
            source = start.any_around(&mut self.rng);
        }
        let away = Pos::new((start.x - source.x).signum(), (start.y - source.y).signum());
        let firm = (who == Who::Player).then(|| self.firm_ground());
        let terrain = &self.floor.level.terrain;
        let mut at = start;
        for _ in 0..cells.abs() {
            let to = at + away * cells.signum();
            if !self.can_blunder(at, to) {
                break;
            }
            // A pull stops at a pit, or a puller beyond a chasm could close the way up for good.
            let may_go = if terrain.has_property(to, Property::Pit) {
                cells > 0
            } else {
                firm.as_ref().is_none_or(|firm| firm.has(to))
            };
            if !may_go {
                break;
            }
            at = to;
            if terrain.is(to, Traits::HAZARD) {
                break;
            }
        }
        if at != start {
            self.tell_of(
                who,
                if cells > 0 { CreatureEvent::Flung } else { CreatureEvent::Dragged },
            );
            self.displace(who, at);
        }
    }

    /// Moves someone otherwise than by a step.
    fn displace(&mut self, who: Who, to: Pos) {
        if who == Who::Player || to == self.here() {
            self.stray();
        }
        self.floor.is_disturbed = true;
        self.arrive(who, to);
    }

    fn leap(&mut self, context: &EffectContext) {
        let Some(who) = context.by else { return };
        let Some(from) = self.place_of(who) else { return };
        if !self.can_displace(who, context) {
            return;
        }
        let to = context.at;
        let firm = self.firm_ground();
        let is_held = self.floor.crowd.at(to).is_some_and(|other| other.is_fixed(self.content()));
        if firm.has(to) && firm.has(from) && !is_held {
            self.displace(who, to);
        } else if who == Who::Player {
            self.tell(GameEvent::NowhereToLeap);
        }
    }

    fn transform(&mut self, id: CreatureId) {
        let content = self.content().clone();
        let depth = self.depth();
        let Some(old) = self.floor.crowd.get(id).cloned() else { return };
        let hordes = content.hordes.iter().filter(|(_, horde)| !horde.unique);
        let kinds = hordes.map(|(_, horde)| (horde.leader, horde.weight_at(depth)));
        let suits =
            |kind: Id<MonsterKind>| kind != old.monster.kind && content[kind].can_be_cornered();
        let Some(kind) = self.rng.weighted(kinds.filter(|&(kind, _)| suits(kind))) else { return };
        self.tell_of(Who::Creature(id), CreatureEvent::TurnedInto(kind));
        let monster = Monster { kind, mutation: None, ..old.monster };
        let body = Body { at: old.body.at, ..Creature::new(&content, monster).body };
        self.floor.crowd.put(Creature { monster, body, rank: 0, ..old });
        self.floor.is_disturbed = true;
    }

    fn split(&mut self, context: &EffectContext) {
        let Some(Who::Creature(id)) = context.by else { return };
        let Some(mut twin) = self.floor.crowd.get(id).cloned() else { return };
        if twin.body.health <= 1 {
            return;
        }
        let Some(at) = self.free_cell_near(twin.body.at, twin.monster.kind) else { return };
        twin.body.at = at;
        twin.body.health /= 2;
        twin.monster.post = None;
        twin.pack.clear();
        twin.mind.is_conjured = true;
        if let Some(original) = self.floor.crowd.get_mut(id) {
            original.body.health -= twin.body.health;
        }
        self.add_creature(twin);
        self.tell_of(Who::Creature(id), CreatureEvent::Split);
    }

    fn summon(&mut self, kind: Id<MonsterKind>, fades: Option<u32>, context: &EffectContext) {
        let Some(at) = self.free_cell_near(context.at, kind) else { return };
        let mut creature = Creature::new(self.content(), Monster::lone(kind, at));
        creature.side = match context.by {
            Some(Who::Player) => Side::Ally,
            Some(Who::Creature(id)) => self.floor.crowd.get(id).map_or(Side::Wild, |it| it.side),
            None => Side::Wild,
        };
        creature.mood = Mood::Hunting;
        creature.mind.fades = fades;
        creature.mind.is_conjured = true;
        creature.mind.scented = self.turn;
        self.add_creature(creature);
    }

    /// Brings a creature into the level. If it is in a way for good, it is then moved aside.
    pub(super) fn add_creature(&mut self, creature: Creature) {
        self.floor.is_disturbed |= creature.may_be_in_a_way(self.content());
        self.floor.crowd.add(creature);
    }

    /// The nearest free cell that a monster could walk to from `pos`, unless the level is full.
    pub(super) fn free_cell_near(&self, pos: Pos, kind: Id<MonsterKind>) -> Option<Pos> {
        let level = &self.floor.level;
        let most = level.monsters.len() + level.size().area() / CELLS_FOR_EACH_NEWCOMER;
        if self.floor.crowd.iter().len() >= most {
            return None;
        }
        let near = level.terrain.view(Rect::around(pos, self.content().combat.summon_radius.0));
        let ground = near.lacking(self.content()[kind].moves.barred() | Traits::HAZARD);
        let reached = ground.flood_from(pos.beside().into_iter().chain([pos]), By::Sides);
        let free = reached.cells().filter(|&cell| self.who_is_at(cell).is_none());
        free.min_by_key(|cell| cell.distance_squared(pos))
    }
}
