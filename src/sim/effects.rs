//! Effects that fall on creatures.

use super::body::{MOST, percent_of};
use super::wires::Occasion;
use super::{Body, Creature, Mood, Scene, Side, Who};
use crate::content::{Amount, Effect, Id, MonsterKind, Property, State, Traits, Weighted};
use crate::grid::{By, Pos, Rect};
use crate::level::Monster;
use crate::rules;

impl Scene {
    pub(super) fn befall(&mut self, effect: &Effect, occasion: &Occasion) {
        match effect {
            Effect::Maybe { chance, then } if self.rng.chance(chance.0) => {
                self.set_off(then, occasion.clone())
            }
            Effect::Itself(then) => {
                let at =
                    occasion.by.and_then(|by| self.body(by)).map_or(occasion.at, |body| body.at);
                self.set_off(then, Occasion { on: occasion.by, at, ..occasion.clone() });
            }
            Effect::Burst { radius, then } => {
                for at in rules::view(&self.floor.level.terrain, occasion.at, radius.0).cells() {
                    if let Some(on) = self.who_is_at(at).filter(|&who| Some(who) != occasion.by) {
                        self.set_off(
                            then,
                            Occasion { on: Some(on), at, source: occasion.at, ..occasion.clone() },
                        );
                    }
                }
            }
            Effect::Alarm(radius) => {
                let near = self
                    .floor
                    .crowd
                    .iter()
                    .filter(|it| it.body.at.steps_to(occasion.at) <= radius.0);
                let near: Vec<_> = near.map(|creature| Who::Creature(creature.id)).collect();
                for who in near {
                    self.provoke(who);
                }
            }
            Effect::Summon { monster, count, turns } => {
                let fades =
                    turns.as_ref().map(|turns| self.turn + self.roll(turns, occasion) as u32);
                for _ in 0..count.roll(self.depth(), &mut self.rng) {
                    self.summon(*monster, fades, occasion);
                }
            }
            Effect::Split => self.split(occasion),
            Effect::Leap => self.leap(occasion),
            _ => {
                if let Some(subject) = occasion.on.filter(|&who| self.body(who).is_some()) {
                    self.affect(subject, effect, occasion);
                }
            }
        }
    }

    fn affect(&mut self, subject: Who, effect: &Effect, occasion: &Occasion) {
        let content = self.content().clone();
        if occasion.by == Some(Who::Player) {
            self.provoke(subject);
        }
        let is_movable = self.creature(subject).is_none_or(|it| !it.is_fixed(&content));
        match (effect, subject) {
            (Effect::Harm(amount), _) => {
                let harm = self.roll(amount, occasion);
                self.hurt(subject, harm, occasion.by, &occasion.blame);
            }
            (Effect::Heal(amount), _) => {
                let amount = self.roll(amount, occasion);
                if let Some(body) = self.body_mut(subject) {
                    body.heal(amount);
                }
            }
            (Effect::Give { state, turns }, _) => {
                let turns = self.roll(turns, occasion);
                self.give(subject, *state, turns);
            }
            (Effect::Cure(states), _) => {
                states.iter().for_each(|&state| self.end_state(subject, state))
            }
            (Effect::Toughen(amount), _) => {
                let amount = self.roll(amount, occasion);
                if let Some(body) = self.body_mut(subject) {
                    body.full = (body.full + amount).min(MOST);
                    body.heal(amount);
                }
            }
            (Effect::Teleport(distance), _) if is_movable => self.teleport(subject, distance.0),
            (Effect::Shove(cells), _) if is_movable => self.shove(subject, cells.0, occasion),
            (Effect::Tame, Who::Creature(id)) if is_movable => {
                self.tell_of(subject, ["", "comes"], " over to your side");
                self.enlist(id);
            }
            (Effect::Transform, Who::Creature(id)) if is_movable => self.transform(id),
            (_, Who::Player) => self.affect_player(effect, occasion),
            _ => {}
        }
    }

    fn affect_player(&mut self, effect: &Effect, occasion: &Occasion) {
        let (content, depth) = (self.content().clone(), self.depth());
        match effect {
            Effect::Strengthen(amount) => {
                self.player.strength = self
                    .player
                    .strength
                    .saturating_add(amount.roll(depth, &mut self.rng))
                    .min(MOST);
            }
            Effect::Feed(amount) => {
                let amount = amount.roll(depth, &mut self.rng);
                self.feed(amount);
            }
            Effect::Enchant(amount) => {
                let chosen = occasion
                    .chosen
                    .or_else(|| self.player.pack.iter().position(|thing| thing.is_worn));
                if let Some(thing) = chosen.and_then(|slot| self.player.pack.get_mut(slot)) {
                    let name = content[thing.goods.kind].name();
                    thing.goods.enchantment =
                        (thing.goods.enchantment + amount.roll(depth, &mut self.rng)).min(999);
                    // It is no longer what was lent.
                    thing.home = None;
                    self.player.refit(&content);
                    self.say(format!("Your {name} gleams."));
                }
            }
            Effect::Recharge => self.player.pack.iter_mut().for_each(|thing| thing.spent = 0),
            Effect::Reveal(knowledge) => self.reveal(*knowledge),
            Effect::Steal => {
                let is_loose = |&slot: &usize| {
                    let thing = &self.player.pack[slot];
                    !(thing.is_worn || thing.is_prop || content[thing.goods.kind].vital)
                };
                let mut loose: Vec<_> = (0..self.player.pack.len()).filter(is_loose).collect();
                if let Some(Who::Creature(id)) = occasion.by
                    && let Some(thief) =
                        self.floor.crowd.get_mut(id).filter(|thief| !thief.mind.has_stolen)
                    && let Some(slot) = self.rng.take(&mut loose)
                {
                    let thing = self.player.draw_one(&content, slot);
                    thief.pack.push(thing);
                    (thief.mind.has_stolen, thief.mood) = (true, Mood::Fleeing);
                    self.tell_of(
                        Who::Creature(id),
                        ["", "makes"],
                        &format!(" off with your {}", thing.goods.name(&content)),
                    );
                }
            }
            _ => {}
        }
    }

    fn roll<const LOW: i32, const HIGH: i32>(
        &mut self,
        amount: &Amount<LOW, HIGH>,
        occasion: &Occasion,
    ) -> i32 {
        percent_of(amount.roll(self.floor.level.depth, &mut self.rng), occasion.force).min(MOST)
    }

    pub(super) fn feed(&mut self, nutrition: i32) {
        self.player.nutrition =
            self.player.nutrition.saturating_add(nutrition).clamp(0, self.content().hunger.full.0);
    }

    /// Puts someone in a state, or keeps them in it for longer.
    pub(super) fn give(&mut self, who: Who, state: Id<State>, turns: i32) {
        let content = self.content().clone();
        let is_immune =
            self.creature(who).is_some_and(|it| it.kind(&content).immune.contains(&state));
        let ends = self.turn + turns.max(1) as u32;
        let Some(body) = self.body_mut(who).filter(|_| !is_immune) else { return };
        let before = body.states.get(&state).copied();
        body.states.insert(state, before.map_or(ends, |before| before.max(ends)));
        if before.is_none() {
            self.tell_of(who, ["are ", "is "], &content[state].name());
        }
    }

    /// Drives someone along a line. A pit or a hazard takes a monster; the player stops short of all
    /// but a pit, and of anywhere with no way back.
    fn shove(&mut self, who: Who, cells: i32, occasion: &Occasion) {
        let source =
            occasion.by.and_then(|by| self.body(by)).map_or(occasion.source, |body| body.at);
        let Some(mut at) = self.body(who).map(|body| body.at) else { return };
        // From right underfoot, it goes any way.
        let source = if source == at { at.any_around(&mut self.rng) } else { source };
        let way = Pos::new((at.x - source.x).signum(), (at.y - source.y).signum()) * cells.signum();
        let (start, firm) = (at, (who == Who::Player).then(|| self.firm_ground()));
        for _ in 0..cells.abs() {
            let (terrain, to) = (&self.floor.level.terrain, at + way);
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
            self.floor.is_disturbed = true;
            self.arrive(who, at);
        }
    }

    fn leap(&mut self, occasion: &Occasion) {
        let Some((who, from)) = occasion.by.and_then(|by| Some((by, self.body(by)?.at))) else {
            return;
        };
        let (firm, to) = (self.firm_ground(), occasion.at);
        let is_fixed = self.floor.crowd.at(to).is_some_and(|other| other.is_fixed(self.content()));
        if firm.has(to) && firm.has(from) && !is_fixed {
            self.floor.is_disturbed = true;
            self.arrive(who, to);
        } else if who == Who::Player {
            self.say("It finds nowhere to set you down.");
        }
    }

    fn transform(&mut self, id: u32) {
        let (content, depth) = (self.content().clone(), self.depth());
        let Some(old) = self.floor.crowd.get(id).cloned() else { return };
        let kinds = content.hordes.iter().map(|(_, horde)| (horde.leader, horde.weight_at(depth)));
        let suits =
            |kind: Id<MonsterKind>| kind != old.monster.kind && content[kind].can_be_cornered();
        if let Some(kind) = self.rng.weighted(kinds.filter(|&(kind, _)| suits(kind))) {
            let name = content[kind].name();
            self.tell_of(Who::Creature(id), ["", "turns"], &format!(" into: {name}"));
            let monster = Monster { kind, mutation: None, ..old.monster };
            let body = Body { at: old.body.at, ..Creature::new(&content, monster).body };
            self.floor.crowd.put(Creature { monster, body, ..old });
        }
    }

    fn split(&mut self, occasion: &Occasion) {
        let Some(Who::Creature(id)) = occasion.by else { return };
        let Some(mut twin) = self.floor.crowd.get(id).filter(|it| it.body.health > 1).cloned()
        else {
            return;
        };
        let Some(at) = self.room_near(twin.body.at, twin.monster.kind) else { return };
        (twin.body.at, twin.body.health, twin.monster.post) = (at, twin.body.health / 2, None);
        twin.pack.clear();
        if let Some(own) = self.floor.crowd.get_mut(id) {
            own.body.health -= twin.body.health;
        }
        self.floor.crowd.add(twin);
        self.tell_of(Who::Creature(id), ["", "splits"], " in two");
    }

    fn summon(&mut self, kind: Id<MonsterKind>, fades: Option<u32>, occasion: &Occasion) {
        let Some(at) = self.room_near(occasion.at, kind) else { return };
        let side = match occasion.by {
            Some(Who::Player) => Side::Ally,
            Some(Who::Creature(id)) => {
                self.floor.crowd.get(id).map_or(Side::Wild, |caller| caller.side)
            }
            None => Side::Wild,
        };
        let mut creature = Creature {
            side,
            mood: Mood::Hunting,
            ..Creature::new(self.content(), Monster::lone(kind, at))
        };
        (creature.mind.fades, creature.mind.scented) = (fades, self.turn);
        self.floor.crowd.add(creature);
    }

    /// The nearest free cell that a monster could walk to from `pos`, unless the level is full.
    pub(super) fn room_near(&self, pos: Pos, kind: Id<MonsterKind>) -> Option<Pos> {
        const RADIUS: i32 = 4;
        const CELLS_EACH: usize = 20;
        let level = &self.floor.level;
        let ground = level
            .terrain
            .view(Rect::around(pos, RADIUS))
            .lacking(self.content()[kind].moves.barred() | Traits::HAZARD);
        let near = ground.flood_from(pos.beside().into_iter().chain([pos]), By::Sides);
        let free = near.cells().filter(|&cell| self.who_is_at(cell).is_none());
        free.min_by_key(|cell| cell.distance_squared(pos)).filter(|_| {
            self.floor.crowd.iter().len() < level.monsters.len() + level.size().area() / CELLS_EACH
        })
    }
}
